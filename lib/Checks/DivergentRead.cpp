//===- DivergentRead.cpp - The divergent-read check -----------------------===//
//
// Constant memory serves one address at a time, so a warp that reads 32
// elements of a parameter waits for 32 reads. From a device buffer it gets
// them at once.
//
//===----------------------------------------------------------------------===//

#include "Checks/ParamCheck.h"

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
  Kernel.report(Check::DivergentRead, Index,
                "threads of a warp read different elements of " +
                    Kernel.nameOf(Index) +
                    ", which constant memory serves one at a time");
  Kernel.noteUse(Index, *Use.DivergentRead);
  Kernel.noteInstantiation();
  Kernel.request(RemedyKind::Buffer, Index, /*Automatic=*/false);
}

} // namespace launchlint
