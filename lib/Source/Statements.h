//===- Statements.h - Walks over statements -------------------------------===//
//
// A walk keeps its own list, since a deep expression would overflow the stack.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_SOURCE_STATEMENTS_H
#define LAUNCHLINT_SOURCE_STATEMENTS_H

#include "clang/AST/Stmt.h"

namespace launchlint {

/// Some may be null. llvm::append_range would go through them twice.
inline void addChildren(const clang::Stmt &Parent,
                        llvm::SmallVectorImpl<const clang::Stmt *> &Pending) {
  for (const clang::Stmt *Child : Parent.children())
    Pending.push_back(Child);
}

} // namespace launchlint

#endif // LAUNCHLINT_SOURCE_STATEMENTS_H
