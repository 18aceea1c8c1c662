//===- Explanation.cpp - Where a kernel's data lives ----------------------===//
//
// Joins descriptions, launches and evidence. A kernel that several units
// define is shown once, on the strictest of their targets.
//
//===----------------------------------------------------------------------===//

#include "Explain/Explanation.h"
#include "Checks/ParamCheck.h"
#include "llvm/ADT/StringExtras.h"
#include <map>
#include <set>

using namespace llvm;

namespace launchlint {

StringRef Explanation::paramMemory() const {
  return GPU.oldest().Number < 20 ? "shared" : "constant";
}

std::vector<unsigned> Explanation::blockSizes() const {
  std::set<unsigned> Sizes;
  for (const LaunchReport &Launch : Launches)
    if (Launch.Sizes.threadsPerBlock())
      Sizes.insert(Launch.Sizes.threadsPerBlock());
  if (Sizes.empty() && Kernel.MaxThreads)
    Sizes.insert(Kernel.MaxThreads);
  return {Sizes.begin(), Sizes.end()};
}

uint64_t Explanation::threadLimit() const {
  return Kernel.MaxThreads ? Kernel.MaxThreads : MaxThreadsInBlock;
}

uint64_t Explanation::staticSharedBytes() const {
  uint64_t Bytes = 0;
  for (const ValueDescription &Variable : Kernel.Shared)
    Bytes += Variable.Size;
  return Compiled ? Compiled->Before.Usage.Shared : Bytes;
}

static bool isCalled(const KernelDescription &Kernel, StringRef Name) {
  auto Fits = [&](StringRef Qualified) {
    return Qualified.consume_back(Name) &&
           (Qualified.empty() || Qualified.ends_with("::"));
  };
  return Name.empty() || Fits(Kernel.Name) || Fits(Kernel.InstanceName) ||
         Kernel.Symbol == Name;
}

/// Whether a launch names only members that this instance's parameters have.
/// That tells apart the instances for closures, which have no names.
static bool hasPathsOf(const KernelDescription &Kernel,
                       const LaunchReport &Launch) {
  return all_of(Launch.Arguments, [&](const ArgumentReport &Argument) {
    return none_of(Kernel.Params, [&](const ParamDescription &Param) {
      StringRef Path = Argument.Path;
      return Param.Lambda.isValid() &&
             Path.consume_front(Param.Value.Name + ".") &&
             none_of(Param.Members, [&](const ValueDescription &Member) {
               return Path.take_until([](char C) {
                 return C == '.' || C == '-' || C == '[';
               }) == StringRef(Member.Name).ltrim('*');
             });
    });
  });
}

static void addLaunches(MutableArrayRef<Explanation> Kernels,
                        ArrayRef<LaunchReport> Launches) {
  std::map<Location, std::vector<Explanation *>> ByPlace;
  for (Explanation &Next : Kernels)
    ByPlace[Next.Kernel.Where].push_back(&Next);
  for (const LaunchReport &Launch : Launches)
    for (Explanation *Next : ByPlace[Launch.KernelLocation])
      if ((Launch.Kernel == Next->Kernel.InstanceName ||
           !StringRef(Launch.Kernel).contains('<') ||
           ByPlace[Launch.KernelLocation].size() == 1) &&
          hasPathsOf(Next->Kernel, Launch))
        Next->Launches.push_back(Launch);
}

Expected<std::vector<Explanation>>
explainKernels(ArrayRef<UnitResult> Units, ArrayRef<LaunchReport> Launches,
               StringRef Name) {
  std::map<std::pair<std::string, std::string>, Explanation> Unique;
  for (const UnitResult &Unit : Units)
    for (const KernelDescription *Kernel : kernelsOf(Unit)) {
      Explanation Next{*Kernel, Unit.GPU, paramLimit(Unit.GPU, Unit.Options)};
      Explanation &Kept =
          Unique.try_emplace({Kernel->FamilyKey, Kernel->Symbol}, Next)
              .first->second;
      if (std::pair(!Kernel->HasBody, Next.Limit) <
          std::pair(!Kept.Kernel.HasBody, Kept.Limit))
        Kept = std::move(Next);
    }
  std::vector<Explanation> Kernels;
  std::set<std::string> Names;
  for (auto &[Key, Next] : Unique) {
    Names.insert(Next.Kernel.Name);
    Kernels.push_back(std::move(Next));
  }
  llvm::sort(Kernels, [](const Explanation &A, const Explanation &B) {
    return std::tie(A.Kernel.Where, A.Kernel.InstanceName, A.Kernel.Symbol) <
           std::tie(B.Kernel.Where, B.Kernel.InstanceName, B.Kernel.Symbol);
  });
  addLaunches(Kernels, Launches);
  erase_if(Kernels, [&](const Explanation &Next) {
    return !isCalled(Next.Kernel, Name);
  });
  if (Kernels.empty() && !Name.empty())
    return createStringError("there is no kernel '" + Name + "'; " +
                             (Names.empty()
                                  ? "the code defines none"
                                  : "the kernels are " + join(Names, ", ")));
  return Kernels;
}

void addEvidence(MutableArrayRef<Explanation> Kernels,
                 const Evidence &Compiled) {
  std::map<std::pair<StringRef, StringRef>, const KernelEvidence *> BySymbol;
  for (const KernelEvidence &Found : Compiled.Kernels)
    BySymbol.try_emplace({Found.Kernel->FamilyKey, Found.Kernel->Symbol},
                         &Found);
  for (Explanation &Next : Kernels) {
    Next.Compiled = BySymbol[{Next.Kernel.FamilyKey, Next.Kernel.Symbol}];
    if (!Next.Compiled)
      continue;
    const std::string &Callee = Next.Compiled->Before.Code.Callee;
    for (auto [Index, Param] : enumerate(Next.Kernel.Params)) {
      Residence Lives = Param.IsAggregate && Next.Compiled->Before.copies(Index)
                            ? Residence::Copied
                            : Residence::InPlace;
      if (std::exchange(Param.Lives, Lives) == Lives)
        continue;
      Param.ReasonWhere = {};
      if (Lives == Residence::InPlace)
        Param.Reason = "not copied in " + Next.Compiled->Compiler + "'s code";
      else if (Callee.empty())
        Param.Reason = "copied in " + Next.Compiled->Compiler + "'s code";
      else
        Param.Reason = "needed by '" + functionNameOf(Callee) + "', which " +
                       Next.Compiled->Compiler + " does not inline";
    }
  }
}

} // namespace launchlint
