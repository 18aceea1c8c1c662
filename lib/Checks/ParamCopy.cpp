//===- ParamCopy.cpp - The param-copy check -------------------------------===//
//
// Reports a by-value parameter that every thread copies into local memory.
// That is slow for any struct, and fatal for a CUtensorMap, which the hardware
// cannot read from there.
//
//===----------------------------------------------------------------------===//

#include "Checks/ParamCheck.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;

namespace launchlint {

void checkParamCopy(ParamCheck &Kernel, unsigned Index) {
  const ParamUse &Use = Kernel.Instance.Uses[Index];
  uint64_t Size = Kernel.Instance.Layout.Params[Index].Size;
  if ((!Use.Copy && !Use.TensorMap) || Size <= NegligibleSize ||
      Kernel.isAnnotated(Index))
    return;
  if (Use.TensorMap) {
    Kernel.report(Check::ParamCopy, Index,
                  "every thread copies " + Kernel.nameOf(Index) +
                      " into local memory, where a CUtensorMap does not work");
    Kernel.noteUse(Index, *Use.TensorMap);
    Kernel.noteInstantiation();
    Kernel.request(RemedyKind::AnnotateTensorMap, Index);
    return;
  }
  Kernel.report(Check::ParamCopy, Index,
                formatv("every thread copies {0} ({1} bytes) into local memory",
                        Kernel.nameOf(Index), Size));
  Kernel.noteUse(Index, *Use.Copy);
  Kernel.noteInstantiation();
  if (Use.CopyIsExplicit)
    Kernel.note(Use.Copy->Loc,
                "'__grid_constant__' alone would leave this copy; pass a const "
                "reference, and annotate the kernel's parameter");
  else
    Kernel.request(RemedyKind::Annotate, Index);
}

} // namespace launchlint
