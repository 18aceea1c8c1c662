//===- DeviceWait.cpp - A wait after a call that uses the device ----------===//
//
// What is not known to be harmless stops the wait. So does any macro or
// directive that could mean something else in another build.
//
//===----------------------------------------------------------------------===//

#include "Fix/DeviceWait.h"
#include "Fix/FunctionBody.h"
#include "Models/Library.h"
#include "Source/ParsedUnit.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace launchlint {

bool mayUseDevice(const Stmt *S) {
  const auto *Call = dyn_cast<CallExpr>(S);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  return Call &&
         (!Callee || isa<CUDAKernelCallExpr>(Call) ||
          (!Callee->getBuiltinID() &&
           libraryOf(*Callee) != Library::Standard)) &&
         (isa<CXXMemberCallExpr, CUDAKernelCallExpr>(Call) ||
          llvm::any_of(Call->arguments(), [](const Expr *E) {
            return !E->getType()->isArithmeticType();
          }));
}

constexpr StringRef ErrorQueries[] = {"cudaGetLastError",
                                      "cudaPeekAtLastError"};

/// The variable that is the call's last argument; else null.
static const Decl *variableIn(const CallExpr &Call) {
  const auto *Name =
      Call.getNumArgs()
          ? dyn_cast<DeclRefExpr>(
                Call.getArg(Call.getNumArgs() - 1)->IgnoreParenImpCasts())
          : nullptr;
  return Name ? Name->getDecl() : nullptr;
}

namespace {

class WaitPlacer {
public:
  explicit WaitPlacer(FunctionBody &Body)
      : Body(Body), SM(Body.unit().Context.getSourceManager()) {}

  /// The statement that the wait follows; null if none is needed.
  const Stmt *placeAfter(const Expr &Call, const Stmt *Last) {
    // The stream's variable counts only until anything could have changed it.
    const auto *Launch = dyn_cast<CUDAKernelCallExpr>(&Call);
    const Decl *Stream = Launch ? variableIn(*Launch->getConfig()) : nullptr;
    for (;;) {
      const Stmt *Parent = Body.parent(Last);
      if (isa<CompoundStmt>(Parent)) {
        for (const Stmt *Next : llvm::drop_begin(llvm::make_range(
                 llvm::find(Parent->children(), Last), Parent->child_end()))) {
          if (hasDirective(Last->getEndLoc(), Next->getEndLoc()))
            return Last;
          if (plainlyCalls(Next,
                           {"cudaDeviceSynchronize", "cudaThreadSynchronize"}))
            return nullptr;
          if (const CallExpr *Wait =
                  plainlyCalls(Next, {"cudaStreamSynchronize"});
              Wait && Stream && variableIn(*Wait) == Stream)
            return nullptr;
          if (!isQuiet(Next))
            return Last;
          if (!isa<NullStmt>(Next) && !plainlyCalls(Next, ErrorQueries))
            Stream = nullptr;
          // The semicolon after a macro belongs to it.
          Last = isa<NullStmt>(Next) ? Last : Next;
        }
        Parent = Body.parent(Parent);
      }
      if (!isa_and_nonnull<ForStmt, WhileStmt, DoStmt, IfStmt>(Parent) ||
          Body.statementOf(Parent) != Parent || !isQuiet(Parent) ||
          hasDirective(Parent->getBeginLoc(), Parent->getEndLoc()))
        return Last;
      Last = Parent;
      Stream = nullptr;
    }
  }

  /// Whether it only launches, and computes with variables. Skipped is no part
  /// of it.
  bool isQuiet(const Stmt *Code, const Stmt *Skipped = nullptr) {
    bool Quiet = true;
    walk(Code, [&](const Stmt *S) {
      if (S == Skipped || isa<UnaryExprOrTypeTraitExpr>(S) ||
          (!Skipped && Body.statementOf(S) == S &&
           plainlyCalls(S, ErrorQueries)))
        return false;
      Quiet &= isQuietStep(S);
      return Quiet;
    });
    return Quiet;
  }

private:
  bool isQuietStep(const Stmt *S) const {
    // Another build may give an empty macro a meaning.
    if (const auto *Empty = dyn_cast<NullStmt>(S))
      return !Empty->hasLeadingEmptyMacro();
    if (S->getBeginLoc().isMacroID() && Body.statementOf(S) == S)
      return false;
    if (const auto *Unary = dyn_cast<UnaryOperator>(S))
      return Unary->getOpcode() != UO_Deref;
    if (const auto *Member = dyn_cast<MemberExpr>(S))
      return !Member->isArrow() &&
             !Member->getMemberDecl()->getType()->isReferenceType();
    if (const auto *Name = dyn_cast<DeclRefExpr>(S))
      return !Name->getDecl()->getType()->isReferenceType();
    if (const auto *Construct = dyn_cast<CXXConstructExpr>(S))
      return Construct->getConstructor()->isTrivial() ||
             Construct->getConstructor()->getParent()->getName() == "dim3";
    if (const auto *Call = dyn_cast<CallExpr>(S)) {
      const auto *Launch = dyn_cast_or_null<CUDAKernelCallExpr>(Body.parent(S));
      return isa<CUDAKernelCallExpr>(Call) ||
             (Launch && Launch->getConfig() == Call) ||
             (calleeName(Call) == "swap" &&
              Call->getDirectCallee()->isInStdNamespace() &&
              Call->getArg(0)->getType()->isPointerType());
    }
    return isa<CompoundStmt, DeclStmt, ForStmt, WhileStmt, DoStmt, IfStmt,
               BinaryOperator, ConditionalOperator, CastExpr, ParenExpr,
               IntegerLiteral, FloatingLiteral, CXXBoolLiteralExpr,
               CXXDefaultArgExpr, FullExpr, MaterializeTemporaryExpr,
               SubstNonTypeTemplateParmExpr>(S);
  }

  /// The call, if the statement is one of these: alone, checked, or with its
  /// result kept.
  const CallExpr *plainlyCalls(const Stmt *Statement,
                               ArrayRef<StringRef> Names) {
    const CallExpr *Call = nullptr;
    walk(Statement, [&](const Stmt *S) {
      Call = !Call && llvm::is_contained(Names, calleeName(S))
                 ? cast<CallExpr>(S)
                 : Call;
      return !Call && Body.statementOf(S) == Statement;
    });
    if (!Call || Body.statementOf(Call) != Statement)
      return nullptr;
    bool IsPlain = Call->getBeginLoc().isMacroID()
                       ? checkMacroAround(Body, Call).has_value()
                       : isa<Expr, DeclStmt>(Statement) &&
                             Body.runsOnceIn(Call, Statement) &&
                             isQuiet(Statement, Call);
    return IsPlain ? Call : nullptr;
  }

  bool hasDirective(SourceLocation From, SourceLocation To) const {
    unsigned Begin = SM.getFileOffset(SM.getExpansionLoc(From)),
             End = SM.getFileOffset(SM.getExpansionLoc(To));
    ArrayRef<RawToken> Tokens = Body.tokens();
    const RawToken *First = llvm::partition_point(
        Tokens, [&](const RawToken &T) { return T.Offset < Begin; });
    return llvm::any_of(
        ArrayRef(First, Tokens.end()).take_while([&](const RawToken &T) {
          return T.Offset < End;
        }),
        [](const RawToken &T) { return !T.Directive.empty(); });
  }

  FunctionBody &Body;
  const SourceManager &SM;
};

} // namespace

std::string waitForDevice(FunctionBody &Body, const Expr &Call,
                          SourceEditor &Editor) {
  WaitPlacer Placer(Body);
  const Stmt *Statement = Body.statementOf(&Call);
  bool IsChecked =
      Call.getBeginLoc().isMacroID() && checkMacroAround(Body, &Call);
  if (!IsChecked && (!isa_and_nonnull<Expr, DeclStmt>(Statement) ||
                     !Placer.isQuiet(Statement, &Call)))
    Editor.refuse(Call.getExprLoc(), "more happens in the same statement as "
                                     "the launch, so no wait can follow that");
  else if (const Stmt *Last = Placer.placeAfter(Call, Statement))
    Body.surround(Editor, Last, {}, Body.checked("cudaDeviceSynchronize()"));
  return {};
}

} // namespace launchlint
