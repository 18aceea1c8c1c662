//===- SizeForms.h - How the source writes a number of bytes --------------===//
//
// A value cannot say whether it counts bytes or elements, but its expression
// often does.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_LOWERING_SIZEFORMS_H
#define LAUNCHLINT_LOWERING_SIZEFORMS_H

#include "IR/Node.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace clang {
class ASTContext;
class Expr;
class VarDecl;
} // namespace clang

namespace launchlint {

/// Pointers are the call's other operands, and may be null. KeepsValue says
/// whether a local variable is never changed.
SizeForm formOfSize(const clang::Expr &Size,
                    llvm::ArrayRef<const clang::Expr *> Pointers,
                    llvm::function_ref<bool(const clang::VarDecl &)> KeepsValue,
                    const clang::ASTContext &Context);

} // namespace launchlint

#endif // LAUNCHLINT_LOWERING_SIZEFORMS_H
