//===- SizeForms.cpp - How the source writes a number of bytes ------------===//
//
// The size is read as a product, through the variables that keep their first
// value.
//
//===----------------------------------------------------------------------===//

#include "Lowering/SizeForms.h"
#include "Lowering/Types.h"
#include "Models/Library.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace launchlint {

static const ValueDecl *declarationIn(const Expr *E) {
  return E ? dyn_cast_or_null<ValueDecl>(
                 isa<DeclRefExpr, MemberExpr>(E->IgnoreParenCasts())
                     ? E->IgnoreParenCasts()->getReferencedDeclOfCallee()
                     : nullptr)
           : nullptr;
}

/// Whether nothing about a factor suggests that it counts bytes.
static bool looksLikeCount(const Expr &Factor, bool IsAlone) {
  if (const auto *Literal = dyn_cast<IntegerLiteral>(&Factor))
    return IsAlone || Literal->getValue().ugt(16);
  if (const auto *Call = dyn_cast<CXXMemberCallExpr>(&Factor))
    return Call->getMethodDecl() &&
           identifierOf(*Call->getMethodDecl()) == "size" &&
           libraryOf(*Call->getMethodDecl()) != Library::None;
  const ValueDecl *Named = declarationIn(&Factor);
  return Named &&
         llvm::none_of(ArrayRef<StringRef>{"byte", "size", "sz", "len", "pitch",
                                           "chunk", "mem", "part"},
                       [&](StringRef Word) {
                         return identifierOf(*Named).contains_insensitive(Word);
                       });
}

static bool hasSizeOf(const Expr &E) {
  const Expr *Bare = E.IgnoreParenCasts();
  const auto *Product = dyn_cast<BinaryOperator>(Bare);
  return llvm::any_of(
      Product
          ? SmallVector<const Expr *, 2>{Product->getLHS(), Product->getRHS()}
          : SmallVector<const Expr *, 2>{Bare},
      [](const Expr *Part) {
        return isa<UnaryExprOrTypeTraitExpr>(Part->IgnoreParenCasts());
      });
}

SizeForm formOfSize(const Expr &Size, ArrayRef<const Expr *> Pointers,
                    llvm::function_ref<bool(const VarDecl &)> KeepsValue,
                    const ASTContext &Context) {
  constexpr unsigned MaxSteps = 32;
  SmallVector<const Expr *> Pending = {&Size}, Factors;
  // A variable may use sizeof to count bits or passes.
  bool HasCountOfSizes = false;
  for (unsigned Steps = 0; !Pending.empty(); ++Steps) {
    if (Steps == MaxSteps)
      return SizeForm::Other;
    const Expr *E = Pending.pop_back_val()->IgnoreParenCasts();
    const auto *Variable = dyn_cast_or_null<VarDecl>(declarationIn(E));
    const Expr *First =
        Variable && !isa<ParmVarDecl>(Variable) &&
                (Variable->getType().isConstQualified() ||
                 (Variable->hasLocalStorage() && KeepsValue(*Variable)))
            ? Variable->getAnyInitializer()
            : nullptr;
    HasCountOfSizes |=
        First && looksLikeCount(*E, /*IsAlone=*/false) && hasSizeOf(*First);
    if (const auto *Product = dyn_cast<BinaryOperator>(E);
        Product && Product->getOpcode() == BO_Mul)
      Pending.append({Product->getLHS(), Product->getRHS()});
    // The name says more than an initializer that reads the input or shifts.
    else if (First &&
             !isa<CallExpr, ConditionalOperator>(First->IgnoreParenCasts()) &&
             !(isa<BinaryOperator>(First->IgnoreParenCasts()) &&
               cast<BinaryOperator>(First->IgnoreParenCasts())->getOpcode() ==
                   BO_Shl) &&
             !(isa<IntegerLiteral>(First->IgnoreParenCasts()) &&
               identifierOf(*Variable).contains_insensitive("byte")))
      Pending.push_back(First);
    else
      Factors.push_back(E);
  }

  SmallVector<int64_t, 2> Sizes;
  for (const Expr *Factor : Factors) {
    const auto *Of = dyn_cast<UnaryExprOrTypeTraitExpr>(Factor);
    if (!Of || Of->getKind() != UETT_SizeOf)
      continue;
    QualType Type = Of->getTypeOfArgument();
    if (int64_t Bytes = bytesOf(Type, Context); Bytes > 1)
      Sizes.push_back(Bytes);
    const ValueDecl *Named =
        Of->isArgumentType() ? nullptr : declarationIn(Of->getArgumentExpr());
    if (!Named || !Type->isPointerType() ||
        llvm::none_of(Pointers,
                      [&](const Expr *P) { return declarationIn(P) == Named; }))
      continue;
    if (Factors.size() == 1)
      return SizeForm::OfPointer;
    if (bytesOf(Type->getPointeeType(), Context) > bytesOf(Type, Context))
      return SizeForm::OfPointers;
  }
  if (Sizes.size() > 1 && llvm::all_equal(Sizes) && !HasCountOfSizes)
    return SizeForm::Squared;
  // What a void pointer once pointed to need not be what it is used for.
  if (llvm::all_of(Pointers, [](const Expr *P) {
        return !P || P->IgnoreParenCasts()->getType()->isVoidPointerType();
      }))
    return SizeForm::Other;
  return llvm::all_of(Factors,
                      [&](const Expr *Factor) {
                        return looksLikeCount(*Factor, Factors.size() == 1);
                      })
             ? SizeForm::Count
             : SizeForm::Other;
}

} // namespace launchlint
