//===- PointerUses.h - Everything a function does with a pointer ----------===//
//
// Changing where memory lives is safe only if every use of it is in sight. The
// trace follows a pointer from its origin through local variables, their
// fields, device lambdas and the functions it is passed to. It ignores control
// flow: a variable that holds the pointer anywhere holds it everywhere.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_FIX_POINTERUSES_H
#define LAUNCHLINT_FIX_POINTERUSES_H

#include "llvm/ADT/SmallVector.h"
#include <string>

namespace clang {
class Expr;
class Stmt;
} // namespace clang

namespace launchlint {

class FunctionBody;

/// What a callee does counts as done by the call.
struct PointerUses {
  llvm::SmallVector<const clang::Stmt *> HostAccesses;
  llvm::SmallVector<const clang::Stmt *> Launches;
  /// Calls of CUDA's runtime or Thrust, which may work on either side.
  llvm::SmallVector<const clang::Stmt *> LibraryCalls;
  /// Calls of free and cudaFree, and delete-expressions.
  llvm::SmallVector<const clang::Expr *> Releases;
  /// Allocations that share a variable with the pointer. Their uses are here
  /// too.
  llvm::SmallVector<const clang::Expr *> OtherAllocations;
  /// A variable that holds the pointer may hold yet another one at times.
  bool SharesVariable = false;
  /// It is passed where CUDA wants a symbol, as to cudaMemcpyToSymbol.
  bool NamesSymbol = false;
  /// How the pointer leaves sight; empty if it does not.
  std::string Escape;
};

PointerUses tracePointer(FunctionBody &Body, const clang::Expr &Pointer);

} // namespace launchlint

#endif // LAUNCHLINT_FIX_POINTERUSES_H
