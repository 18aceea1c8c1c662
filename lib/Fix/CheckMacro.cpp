//===- CheckMacro.cpp - The project's macro for checking a call -----------===//
//
// The expansion at hand shows what the macro does in this build. Its definition
// shows whether another build could differ.
//
//===----------------------------------------------------------------------===//

#include "Fix/CheckMacro.h"
#include "Fix/FunctionBody.h"
#include "Source/ParsedUnit.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace launchlint {

constexpr unsigned MaxDepth = 3;

/// An include guard, and a test for CUDA itself, hold in every build of the
/// file.
static bool isDefinedAlways(const MacroInfo &Macro, const ASTContext &Context) {
  auto [File, Offset] =
      Context.getSourceManager().getDecomposedLoc(Macro.getDefinitionLoc());
  if (!Context.getSourceManager().getFileEntryRefForID(File))
    return false;
  std::vector<RawToken> Tokens = rawTokens(Context, {File, 0, Offset});
  SmallVector<bool> Open;
  for (size_t I = 0; I + 2 < Tokens.size(); ++I) {
    StringRef Directive = Tokens[I].Text == "#" ? Tokens[I].Directive : "",
              Name = Tokens[I + 2].Text;
    if (Directive.starts_with("if"))
      Open.push_back(
          (Directive == "ifndef" && !I && Name != "NDEBUG" &&
           !Context.getSourceManager().isInMainFile(
               Macro.getDefinitionLoc())) ||
          (Directive == "ifdef" &&
           llvm::is_contained({"__CUDACC__", "__DRIVER_TYPES_H__"}, Name)));
    else if (Directive == "endif" && !Open.empty())
      Open.pop_back();
    else if (Directive.starts_with("el") && !Open.empty())
      Open.back() = false;
  }
  return !llvm::is_contained(Open, false);
}

/// Whether it, and each macro that it hands arguments to, is the same in every
/// build.
static bool isAlwaysTheSame(const MacroInfo &Macro, const ParsedUnit &Unit,
                            SourceLocation At, unsigned Depth = 0) {
  return Depth != MaxDepth && isDefinedAlways(Macro, Unit.Context) &&
         llvm::all_of(Macro.tokens(), [&](const Token &Next) {
           const IdentifierInfo *Name = Next.getIdentifierInfo();
           const MacroInfo *Inner =
               Name ? Unit.PP.getMacroDefinitionAtLoc(Name, At).getMacroInfo()
                    : nullptr;
           return !Inner || !Inner->isFunctionLike() ||
                  isAlwaysTheSame(*Inner, Unit, At, Depth + 1);
         });
}

bool variesByBuild(const ParsedUnit &Unit, StringRef Name, SourceLocation At) {
  const IdentifierTable &Names = Unit.PP.getIdentifierTable();
  auto Known = Names.find(Name);
  const MacroInfo *Macro =
      Known != Names.end() && Known->second &&
              Known->second->hadMacroDefinition()
          ? Unit.PP.getMacroDefinitionAtLoc(Known->second, At).getMacroInfo()
          : nullptr;
  return Macro && !Macro->isBuiltinMacro() &&
         !Unit.Context.getSourceManager().isInSystemHeader(
             Macro->getDefinitionLoc()) &&
         !isDefinedAlways(*Macro, Unit.Context);
}

/// Whether the code changes only variables of its own. Skipped is no part of
/// it.
static bool keepsState(const Stmt *Code, const Stmt *Skipped,
                       const ASTContext &Context, unsigned Depth = 0) {
  llvm::SmallPtrSet<const Decl *, 4> Own;
  bool Keeps = Depth != MaxDepth;
  walk(Code, [&](const Stmt *S) {
    const auto *Binary = dyn_cast<BinaryOperator>(S);
    const auto *Unary = dyn_cast<UnaryOperator>(S);
    const auto *Name = dyn_cast<DeclRefExpr>(S);
    const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
    const Expr *Changed = Binary && Binary->isAssignmentOp() ? Binary->getLHS()
                          : Unary && Unary->isIncrementDecrementOp()
                              ? Unary->getSubExpr()
                              : nullptr;
    if (const auto *Declaration = dyn_cast<DeclStmt>(S)) {
      for (const Decl *D : Declaration->decls())
        if (const auto *Local = dyn_cast<VarDecl>(D);
            Local && Local->hasLocalStorage())
          Own.insert(D);
    } else if (Changed) {
      Keeps &= Own.contains(Changed->getReferencedDeclOfCallee());
    } else if (Variable && !Own.contains(Variable)) {
      // A stream such as stderr, a constant, or the checking function's
      // parameter.
      Keeps &= Variable->hasLocalStorage()
                   ? Depth != 0 && !Variable->getType()->isReferenceType()
                   : Variable->getType().isConstQualified() ||
                         Context.getSourceManager().isInSystemHeader(
                             Variable->getLocation());
    } else if (const auto *Call = dyn_cast<CallExpr>(S); Call && S != Skipped) {
      const FunctionDecl *Callee = Call->getDirectCallee();
      Keeps &=
          Callee &&
          (Callee->getBuiltinID() ||
           Context.getSourceManager().isInSystemHeader(Callee->getLocation()) ||
           (Callee->getBody() &&
            keepsState(Callee->getBody(), nullptr, Context, Depth + 1)));
    }
    Keeps &=
        Depth ||
        !isa<ReturnStmt, GotoStmt, BreakStmt, ContinueStmt, CXXThisExpr>(S);
    return Keeps && S != Skipped;
  });
  return Keeps;
}

std::optional<CheckMacro> checkMacroAround(FunctionBody &Body,
                                           const Stmt *Call) {
  const ParsedUnit &Unit = Body.unit();
  const SourceManager &SM = Unit.Context.getSourceManager();
  const Stmt *Statement = Body.statementOf(Call);
  // A declaration would clash with itself at a second use.
  if (!SM.isMacroArgExpansion(Call->getBeginLoc()) || !Statement ||
      isa<DeclStmt>(Statement) || !Body.runsOnceIn(Call, Statement))
    return std::nullopt;
  SourceLocation Start = SM.getExpansionLoc(Statement->getBeginLoc());
  ArrayRef<RawToken> Written = Body.tokens().drop_while(
      [&](const RawToken &T) { return T.Offset < SM.getFileOffset(Start); });
  if (Written.size() < 3 || Written[2].Text != calleeName(Call))
    return std::nullopt;
  auto DefinitionAt = [&](SourceLocation Loc) -> const MacroInfo * {
    return Unit.PP
        .getMacroDefinitionAtLoc(
            Unit.PP.getIdentifierInfo(Written.front().Text),
            SM.getExpansionLoc(Loc))
        .getMacroInfo();
  };
  const Stmt *Block = Body.function().getBody();
  const MacroInfo *Macro = DefinitionAt(Block->getBeginLoc());
  if (!Macro || Macro != DefinitionAt(Block->getEndLoc()) ||
      Macro->getNumParams() != 1 || !keepsState(Statement, Call, Unit.Context))
    return std::nullopt;

  CheckMacro Found = {Written.front().Text};
  unsigned Evaluations = 0;
  // The macro may expand to several statements.
  for (const Stmt *Sibling : Body.parent(Statement)->children())
    if (Sibling && Sibling != Statement &&
        SM.getExpansionLoc(Sibling->getBeginLoc()) == Start)
      return std::nullopt;
  walk(Statement, [&](const Stmt *S) {
    Evaluations += isa<CallExpr>(S) && SM.getFileLoc(S->getBeginLoc()) ==
                                           SM.getFileLoc(Call->getBeginLoc());
    if (const auto *Declaration = dyn_cast<DeclStmt>(S))
      for (const Decl *D : Declaration->decls())
        if (const auto *Variable = dyn_cast<VarDecl>(D))
          Found.Declared.insert(Variable->getName());
    return S != Call;
  });
  return Evaluations == 1 && isAlwaysTheSame(*Macro, Unit, Start)
             ? std::optional(Found)
             : std::nullopt;
}

} // namespace launchlint
