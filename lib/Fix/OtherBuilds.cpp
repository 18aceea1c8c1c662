//===- OtherBuilds.cpp - What a function may do in another build ----------===//
//
// Such code stands in an inactive branch, or in a macro that is defined under a
// condition. A macro that only wraps a call of the runtime is taken to check
// it.
//
//===----------------------------------------------------------------------===//

#include "Fix/OtherBuilds.h"
#include "Fix/FunctionBody.h"
#include "Source/ParsedUnit.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace launchlint {

/// The tokens in the parentheses that open Rest; none if it has none.
static ArrayRef<RawToken> argumentsIn(ArrayRef<RawToken> Rest) {
  int Open = 0;
  return Rest.take_while([&](const RawToken &T) {
    return (Open += (T.Text == "(") - (T.Text == ")")) > 0;
  });
}

std::string findUnparsedUse(FunctionBody &Body) {
  const ParsedUnit &Unit = Body.unit();
  const SourceManager &SM = Unit.Context.getSourceManager();
  llvm::StringSet<> Telling = {"cudaDeviceReset", "cudaSetDevice",
                               "cudaStreamBeginCapture", "fork", "goto"};
  llvm::DenseSet<unsigned> Parsed, Pointers;
  auto Note = [&](const ValueDecl &D, SourceLocation Loc) {
    Parsed.insert(SM.getFileOffset(SM.getFileLoc(Loc)));
    if (isa<VarDecl>(D) && D.getIdentifier() &&
        !D.getType()->isArithmeticType() &&
        !SM.isInSystemHeader(D.getLocation()))
      Telling.insert(D.getName());
  };
  for (const ParmVarDecl *Parameter : Body.function().parameters())
    Note(*Parameter, Parameter->getLocation());
  walk(Body.function().getBody(), [&](const Stmt *S) {
    if (const auto *Name = dyn_cast<DeclRefExpr>(S))
      Note(*Name->getDecl(), Name->getLocation());
    else if (const auto *Declaration = dyn_cast<DeclStmt>(S))
      for (const Decl *D : Declaration->decls())
        if (const auto *Variable = dyn_cast<VarDecl>(D))
          Note(*Variable, Variable->getLocation());
    // A stream or an allocation may come from a macro that names no variable.
    if (const auto *E = dyn_cast<Expr>(S);
        E && !E->getType().isNull() && E->getType()->isPointerType() &&
        E->getBeginLoc().isMacroID() &&
        !SM.isMacroArgExpansion(E->getBeginLoc()) &&
        !E->getType()->getPointeeType()->isCharType())
      Pointers.insert(SM.getFileOffset(SM.getExpansionLoc(E->getBeginLoc())));
    return true;
  });

  ArrayRef<RawToken> Written = Body.tokens();
  SourceLocation End =
      SM.getExpansionLoc(Body.function().getBody()->getEndLoc());
  for (auto [Index, Word] : llvm::enumerate(Written)) {
    if (Word.Depth && Telling.contains(Word.Text) &&
        namesFreely(Written, Index, Word.Text) && !Parsed.contains(Word.Offset))
      return "'" + Word.Text.str() +
             "' is used in code that this build leaves out";
    ArrayRef<RawToken> Arguments =
        Word.Directive.empty() && llvm::isAlpha(Word.Text.front())
            ? argumentsIn(Written.drop_front(Index + 1))
            : ArrayRef<RawToken>();
    bool Matters = Pointers.contains(Word.Offset) ||
                   llvm::any_of(Arguments, [&](const RawToken &T) {
                     return Telling.contains(T.Text);
                   });
    if (Matters &&
        !(Arguments.size() > 1 && Arguments[1].Text.starts_with("cu")) &&
        variesByBuild(Unit, Word.Text, End))
      return "another build may define '" + Word.Text.str() + "' otherwise";
  }
  return {};
}

} // namespace launchlint
