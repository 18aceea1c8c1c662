//===- ManagedMemory.h - Move an allocation to managed memory -------------===//
//
// The edits for one allocation, and for one release. Which of them belong
// together, and where a wait must follow, Checks/Remedies decides.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_FIX_MANAGEDMEMORY_H
#define LAUNCHLINT_FIX_MANAGEDMEMORY_H

#include <string>

namespace clang {
class Expr;
class Stmt;
} // namespace clang

namespace launchlint {

class FunctionBody;
class SourceEditor;

/// Whether S is a new-expression, or a call of malloc or calloc.
bool isHostAllocation(const clang::Stmt *S);
/// Both return the description.
/// @{
std::string allocateManaged(FunctionBody &Body, const clang::Expr &Allocation,
                            SourceEditor &Editor);
std::string releaseManaged(FunctionBody &Body, const clang::Expr &Release,
                           SourceEditor &Editor);
/// @}

} // namespace launchlint

#endif // LAUNCHLINT_FIX_MANAGEDMEMORY_H
