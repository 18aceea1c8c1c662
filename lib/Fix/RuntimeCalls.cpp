//===- RuntimeCalls.cpp - One edit at a call of the runtime ---------------===//
//
// The direction of a copy, the function that releases, and a wait.
//
//===----------------------------------------------------------------------===//

#include "Fix/RuntimeCalls.h"
#include "Fix/FunctionBody.h"
#include "Fix/OriginFix.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace launchlint {

constexpr unsigned DirectionArgument = 3, StreamArgument = 4;

static bool callsOneOf(const Stmt *S, ArrayRef<StringRef> Names,
                       unsigned MinArguments) {
  return llvm::is_contained(Names, calleeName(S)) &&
         cast<CallExpr>(S)->getNumArgs() >= MinArguments &&
         cast<CallExpr>(S)->getDirectCallee()->isExternC();
}

bool isCopyWithDirection(const Stmt *S) {
  return callsOneOf(S, {"cudaMemcpy", "cudaMemcpyAsync"},
                    DirectionArgument + 1);
}

std::string changeDirection(FunctionBody &Body, const Expr &Copy,
                            SourceEditor &Editor) {
  Body.refuseUnparsedUses(Editor);
  const Expr *Given =
      cast<CallExpr>(Copy).getArg(DirectionArgument)->IgnoreParenImpCasts();
  if (const auto *Name = dyn_cast<DeclRefExpr>(Given);
      Name && isa<EnumConstantDecl>(Name->getDecl()))
    Editor.replace(Name->getLocation(), "the direction", Blank);
  else
    Editor.refuse(Given->getExprLoc(),
                  "the direction is not written at the call");
  return ("use " + Blank).str();
}

bool isRelease(const Stmt *S) {
  return isa<CXXDeleteExpr>(S) ||
         callsOneOf(S, {"free", "cudaFree", "cudaFreeHost"}, 1);
}

std::string changeRelease(FunctionBody &Body, const Expr &Release,
                          SourceEditor &Editor) {
  constexpr StringRef What = "the release";
  Body.refuseUnparsedUses(Editor);
  // The new function has a result.
  if (Release.getType()->isVoidType() &&
      (Body.statementOf(&Release) != &Release))
    Editor.refuse(Release.getExprLoc(),
                  "the release is part of a larger statement");
  if (const auto *Call = dyn_cast<CallExpr>(&Release)) {
    Editor.replace(Call->getCallee()->IgnoreParenImpCasts()->getSourceRange(),
                   What, Blank);
  } else {
    const auto &Delete = cast<CXXDeleteExpr>(Release);
    QualType Deleted = Delete.getDestroyedType();
    if (Deleted.isNull() || Deleted.isDestructedType() ||
        Deleted.hasQualifiers())
      Editor.refuse(Delete.getBeginLoc(),
                    "the objects have a destructor, or are const or volatile");
    Editor.replace(
        Delete.getSourceRange(), What,
        Blank + "(" +
            Editor.text(Delete.getArgument()->getSourceRange(), What) + ")");
  }
  return ("release it with " + Blank).str();
}

bool queuesWork(const Stmt *S) {
  return isa<CUDAKernelCallExpr>(S) ||
         callsOneOf(S, {"cudaMemcpyAsync"}, StreamArgument + 1);
}

std::string waitAfter(FunctionBody &Body, const Expr &Work,
                      SourceEditor &Editor) {
  const auto *Launch = dyn_cast<CUDAKernelCallExpr>(&Work);
  const CallExpr *Holder = Launch ? Launch->getConfig() : &cast<CallExpr>(Work);
  const Expr *Stream =
      Holder ? Holder->getArg(Holder->getNumArgs() - 1) : nullptr;
  const Stmt *Statement = Body.statementOf(&Work);
  if (!Stream || !Statement || !Body.runsOnceIn(&Work, Statement) ||
      isa<ReturnStmt>(Statement) || Body.capturesGraph()) {
    Editor.refuse(Work.getExprLoc(), "no wait can follow the statement");
    return {};
  }
  for (const Stmt *Outer = Body.parent(Statement); Outer;
       Outer = Body.parent(Outer))
    if (isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(Outer))
      Editor.refuse(
          Work.getExprLoc(),
          "the work is queued in a loop, and the wait may belong after that");
  if (Body.calls("cudaLaunchHostFunc") || Body.calls("cudaStreamAddCallback") ||
      Body.calls("cuStreamWaitValue"))
    Editor.refuse(Work.getExprLoc(), "the stream may be waiting for the host");
  Body.refuseUnparsedUses(Editor);
  bool IsDefault = isa<CXXDefaultArgExpr>(Stream);
  if (!IsDefault && !isRepeatable(*Stream))
    Editor.refuse(Stream->getExprLoc(),
                  "the stream cannot be named a second time");
  StringRef Name = IsDefault
                       ? "0"
                       : Editor.text(Stream->IgnoreImpCasts()->getSourceRange(),
                                     "the stream");
  Body.surround(Editor, Statement, {},
                {Body.checked("cudaStreamSynchronize(" + Name + ")")});
  return "wait for the stream";
}

} // namespace launchlint
