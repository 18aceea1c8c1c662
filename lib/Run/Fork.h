//===- Fork.h - A copy of this process that does one task -----------------===//
//
// Forking, unlike starting the program again, does not load LLVM anew, and
// shares what has been read with the child.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_RUN_FORK_H
#define LAUNCHLINT_RUN_FORK_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include <string>

namespace launchlint {

/// Like fork. The child ends with its parent, or after Seconds unless that is
/// zero, and says by its status if it ran out of memory.
int forkChild(unsigned Seconds, bool ShowStackTraces);

/// Runs a task on a stack that is deep enough for Clang.
void runOnLargeStack(llvm::function_ref<void()> Task);

/// Waits for a child to end. Returns how it failed, in words that follow its
/// name; empty if it did not.
std::string awaitChild(int Process, unsigned Seconds);

} // namespace launchlint

#endif // LAUNCHLINT_RUN_FORK_H
