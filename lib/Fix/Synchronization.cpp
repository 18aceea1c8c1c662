//===- Synchronization.cpp - Wait before the host's next access -----------===//
//
// From each launch the search reads on through the statements of its block,
// then of the blocks around it. It ends at a wait, and adds one before a host
// access, before a jump, or where a loop that has a host access starts over.
//
//===----------------------------------------------------------------------===//

#include "Fix/Synchronization.h"
#include "Fix/FunctionBody.h"
#include "Fix/PointerUses.h"
#include "Source/ParsedUnit.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace clang;

namespace launchlint {
namespace {

bool isLoop(const Stmt *S) {
  return isa<ForStmt, CXXForRangeStmt, WhileStmt, DoStmt>(S);
}

/// The variable that holds a stream, if the expression is no more than that.
const Decl *streamVariable(const Expr *Stream) {
  const auto *Ref = dyn_cast<DeclRefExpr>(Stream->IgnoreParenImpCasts());
  return Ref ? Ref->getDecl() : nullptr;
}

class WaitPlanner {
public:
  WaitPlanner(FunctionBody &Body, const PointerUses &Uses, SourceEditor &Editor)
      : Body(Body), Uses(Uses), Editor(Editor) {
    for (const auto *List : {&Uses.HostAccesses, &Uses.LibraryCalls})
      for (const Stmt *Access : *List)
        for (const Stmt *S = Access; S && HoldsAccess.insert(S).second;)
          S = Body.parent(S);
  }

  void planAfter(const Stmt *Work) {
    const Stmt *Current = Work;
    bool InLoop = false;
    for (const Stmt *Parent = Body.parent(Current); Parent;
         Current = std::exchange(Parent, Body.parent(Parent))) {
      if (isa<CompoundStmt>(Parent)) {
        auto Rest = llvm::drop_begin(llvm::make_range(
            llvm::find(Parent->children(), Current), Parent->child_end()));
        for (const Stmt *Next : Rest) {
          if (HoldsAccess.contains(Next) || (isHazard(Next) && !waits(Next)))
            return waitBefore(Next);
          if (isa<ReturnStmt>(Next) || waits(Next, InLoop ? nullptr : Work))
            return;
        }
      } else if (mayAccessAfter(Parent, Current, Work)) {
        return waitAtEnd(Current, Work);
      }
      InLoop |= isLoop(Parent);
    }
  }

  void apply() {
    std::string Wait = Body.checked("cudaDeviceSynchronize()");
    for (const Stmt *S : Before)
      Body.surround(Editor, S, Wait, {});
    for (const Stmt *S : After)
      Body.surround(Editor, S, {}, Wait);
  }

private:
  /// Whether Parent may run a host access once its part Child has ended.
  bool mayAccessAfter(const Stmt *Parent, const Stmt *Child,
                      const Stmt *Work) const {
    if (!HoldsAccess.contains(Parent))
      return false;
    if (isLoop(Parent))
      return Parent->getBeginLoc().isFileID() ||
             !Body.runsOnceIn(Child, Parent);
    if (const auto *If = dyn_cast<IfStmt>(Parent))
      return Child != If->getThen() && Child != If->getElse() &&
             (HoldsAccess.contains(If->getThen()) ||
              HoldsAccess.contains(If->getElse()));
    if (const auto *Binary = dyn_cast<BinaryOperator>(Parent))
      return (Binary->isCommaOp() || Binary->isLogicalOp()) &&
             Child == Binary->getLHS() &&
             HoldsAccess.contains(Binary->getRHS());
    return isa<CXXTryStmt>(Parent) && isa<CUDAKernelCallExpr>(Work) &&
           llvm::any_of(llvm::drop_begin(Parent->children()),
                        [&](const Stmt *S) { return HoldsAccess.contains(S); });
  }

  /// Whether a wait after S could be skipped, or be for another device.
  bool isHazard(const Stmt *S) const {
    bool Found = false;
    walk(S, [&](const Stmt *Inner) {
      if (isa<BreakStmt, ContinueStmt>(Inner))
        Found |= leaves(Inner, S);
      Found |= isa<GotoStmt, IndirectGotoStmt>(Inner) ||
               calleeName(Inner) == "cudaSetDevice";
      return !Found;
    });
    return Found;
  }

  bool leaves(const Stmt *Jump, const Stmt *Outer) const {
    for (const Stmt *S = Jump; S != Outer;) {
      S = Body.parent(S);
      if (!S || isLoop(S) || (isa<SwitchStmt>(S) && isa<BreakStmt>(Jump)))
        return false;
    }
    return true;
  }

  /// Whether S always waits for the device, or for the stream of Work.
  bool waits(const Stmt *S, const Stmt *Work = nullptr) const {
    const Decl *Stream = nullptr;
    if (const auto *Launch = dyn_cast_or_null<CUDAKernelCallExpr>(Work))
      if (Launch->getConfig()->getNumArgs() == 4)
        Stream = streamVariable(Launch->getConfig()->getArg(3));
    bool Found = false;
    walk(S, [&](const Stmt *Inner) {
      StringRef Name = calleeName(Inner);
      if (Name == "cudaDeviceSynchronize" || Name == "cudaThreadSynchronize" ||
          llvm::is_contained(Uses.Releases, Inner) ||
          (Stream && Name == "cudaStreamSynchronize" &&
           streamVariable(cast<CallExpr>(Inner)->getArg(0)) == Stream))
        Found |= Body.runsOnceIn(Inner, S);
      return !Found;
    });
    return Found;
  }

  void waitBefore(const Stmt *S) {
    if (Body.statementOf(S) != S)
      return Editor.refuse(S->getBeginLoc(),
                           "the host's next access is in the launch's macro");
    Before.insert(S);
  }

  void waitAtEnd(const Stmt *S, const Stmt *Work) {
    if (const auto *Block = dyn_cast<CompoundStmt>(S))
      S = Block->body_back();
    if (Body.statementOf(S) != S)
      return Editor.refuse(Work->getBeginLoc(),
                           "the host uses the memory in the same statement "
                           "as the launch");
    After.insert(S);
  }

  FunctionBody &Body;
  const PointerUses &Uses;
  SourceEditor &Editor;
  llvm::SmallPtrSet<const Stmt *, 32> HoldsAccess;
  llvm::SmallSetVector<const Stmt *, 4> Before;
  llvm::SmallSetVector<const Stmt *, 4> After;
};

} // namespace

void synchronizeHostAccesses(FunctionBody &Body, const PointerUses &Uses,
                             SourceEditor &Editor) {
  if (Uses.HostAccesses.empty() && Uses.LibraryCalls.empty())
    return;
  WaitPlanner Planner(Body, Uses, Editor);
  for (const auto *List : {&Uses.Launches, &Uses.LibraryCalls})
    for (const Stmt *Work : *List)
      Planner.planAfter(Work);
  Planner.apply();
}

bool waitsAlready(FunctionBody &Body, const PointerUses &Uses) {
  SourceEditor Trial(Body.unit().Context);
  synchronizeHostAccesses(Body, Uses, Trial);
  return !Trial.refused() && Trial.takeEdits().empty();
}

} // namespace launchlint
