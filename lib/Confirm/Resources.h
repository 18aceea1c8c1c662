//===- Resources.h - Launches against the compiled kernel -----------------===//
//
// Only the compiler knows a kernel's registers and its static shared memory.
// With them, launch-config finds the blocks that the GPU has no room for.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_CONFIRM_RESOURCES_H
#define LAUNCHLINT_CONFIRM_RESOURCES_H

#include "Confirm/Evidence.h"

namespace launchlint {

/// Whether the launch is of this kernel, and large enough to need the evidence.
bool mayExceed(const KernelDescription &Kernel, const LaunchReport &Launch);

void checkResources(const Evidence &Compiled,
                    llvm::ArrayRef<LaunchReport> Launches,
                    std::vector<Finding> &Findings);

} // namespace launchlint

#endif // LAUNCHLINT_CONFIRM_RESOURCES_H
