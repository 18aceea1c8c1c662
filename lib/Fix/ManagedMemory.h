//===- ManagedMemory.h - Move an allocation to managed memory -------------===//
//
// malloc, calloc and new become cudaMallocManaged, their releases become
// cudaFree, and the host waits for the device before it next uses the memory.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_FIX_MANAGEDMEMORY_H
#define LAUNCHLINT_FIX_MANAGEDMEMORY_H

#include <string>

namespace clang {
class Expr;

} // namespace clang

namespace launchlint {

class FunctionBody;
class SourceEditor;

/// Returns what the edits do, unless the editor has refused.
std::string moveToManagedMemory(FunctionBody &Body,
                                const clang::Expr &Allocation,
                                SourceEditor &Editor);

} // namespace launchlint

#endif // LAUNCHLINT_FIX_MANAGEDMEMORY_H
