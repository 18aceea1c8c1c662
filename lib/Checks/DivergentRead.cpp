//===- DivergentRead.cpp - The divergent-read check -----------------------===//
//
// Constant memory serves one address at a time, so a warp that reads 32
// elements of a parameter waits for 32 reads. From a device buffer it gets
// them at once.
//
//===----------------------------------------------------------------------===//

#include "Checks/ParamCheck.h"
#include "Engine/LaunchReport.h"
#include "Source/Locations.h"
#include "clang/AST/ASTContext.h"
#include "llvm/Support/MathExtras.h"
#include <map>

namespace launchlint {

void checkDivergentRead(ParamCheck &Kernel, unsigned Index) {
  const ParamUse &Use = Kernel.Instance.Uses[Index];
  // A parameter that is written and copied is read from local memory, and one
  // on sm_1x from shared memory.
  if (!Use.DivergentRead || (Use.Copy && Use.Write) ||
      Kernel.Instance.Layout.Params[Index].Size <= NegligibleSize ||
      llvm::all_of(Kernel.Unit.GPU.Archs,
                   [](const Arch &A) { return A.Number < 20; }))
    return;
  ParamFinding &Found = Kernel.report(
      Check::DivergentRead, Index,
      "threads of a warp read different elements of " + Kernel.nameOf(Index) +
          ", which constant memory serves one at a time");
  Found.Diverges = {Found.What.Where, Found.What.Subject,
                    locate(writtenDecl(*Kernel.Instance.Decl).getLocation(),
                           Kernel.Unit.Context.getSourceManager()),
                    Use.DivergentSpread};
  Kernel.noteUse(Index, *Use.DivergentRead);
  Kernel.noteInstantiation();
  Kernel.request(RemedyKind::Buffer, Index, /*Automatic=*/false);
}

static bool isNarrow(const LaunchReport &Launch, Spread Index) {
  unsigned Threads = Launch.Sizes.threadsPerBlock();
  unsigned Run = Index == Spread::FourthX   ? 4
                 : Index == Spread::SecondX ? 2
                                            : 1;
  uint64_t Values =
      Index == Spread::EachThread
          ? Threads
          : llvm::divideCeil(static_cast<uint64_t>(Launch.Sizes.Block.front()),
                             Run);
  return Threads != 0 && Values < DivergentAddresses;
}

void dropNarrowReads(llvm::ArrayRef<Divergence> Divergences,
                     llvm::ArrayRef<LaunchReport> Launches,
                     std::vector<Finding> &Findings) {
  if (Divergences.empty())
    return;
  std::map<Location, std::vector<const LaunchReport *>> ByKernel;
  for (const LaunchReport &Launch : Launches)
    ByKernel[Launch.KernelLocation].push_back(&Launch);
  // A finding stands for all the instances and units that share its place.
  std::map<std::pair<Location, std::string>, bool> Narrow;
  for (const Divergence &Read : Divergences) {
    const std::vector<const LaunchReport *> &Own =
        ByKernel[Read.KernelLocation];
    Narrow.try_emplace({Read.Where, Read.Subject}, true).first->second &=
        !Own.empty() && llvm::all_of(Own, [&](const LaunchReport *Launch) {
          return isNarrow(*Launch, Read.Index);
        });
  }
  llvm::erase_if(Findings, [&](const Finding &Found) {
    return Found.Id == Check::DivergentRead &&
           Narrow[{Found.Where, Found.Subject}];
  });
}

} // namespace launchlint
