//===- GlobalUses.h - What a unit ever does with its globals --------------===//
//
// A survey of every use of each global, in any order. It is the fallback where
// the path that set a variable is out of sight, as in a callback.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_IR_GLOBALUSES_H
#define LAUNCHLINT_IR_GLOBALUSES_H

#include "IR/UnitIR.h"

namespace launchlint {

/// Fills in the last members of each Global, from the functions that have been
/// lowered. Those include all that can run.
void surveyGlobals(UnitIR &Unit);

/// The device's variables that hold pointers, and that a function itself may
/// read.
std::vector<uint32_t> devicePointersIn(const Function &F, const UnitIR &Unit);

} // namespace launchlint

#endif // LAUNCHLINT_IR_GLOBALUSES_H
