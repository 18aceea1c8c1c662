//===- LowerStatements.cpp - Lowers statements ----------------------------===//
//
// Branches and loops stay nested. A switch, break, continue, return or goto
// becomes a jump to a later label.
//
//===----------------------------------------------------------------------===//

#include "Lowering/FunctionLowering.h"
#include "Lowering/Types.h"
#include "Models/Library.h"
#include "Source/Statements.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/StmtOpenMP.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace launchlint {

using Id = uint32_t;

/// The part of a statement that is not itself made of statements.
static SourceRange headOf(const Stmt &S) {
  if (const auto *If = dyn_cast<IfStmt>(&S))
    return {S.getBeginLoc(), If->getThen()->getBeginLoc()};
  if (const auto *For = dyn_cast<ForStmt>(&S))
    return {S.getBeginLoc(), For->getRParenLoc()};
  if (const auto *While = dyn_cast<WhileStmt>(&S))
    return {S.getBeginLoc(), While->getRParenLoc()};
  return isa<CompoundStmt, AttributedStmt>(S) ? SourceRange(S.getBeginLoc())
                                              : S.getSourceRange();
}

Id FunctionLowering::passBarrier(SourceRange Range) {
  if (!DependsOnPass || !Owner.unit().Regions.differsWithin(Range))
    return 0;
  if (!Target.is(Function::HostOnly) && !Owner.isInSystemHeader(*Current))
    Owner.noteOtherPass();
  return node(Op::OtherPass);
}

Id FunctionLowering::statement(const Stmt *S) {
  if (!S)
    return 0;
  llvm::SaveAndRestore Nesting(Depth, Depth + 1);
  llvm::SaveAndRestore Where(Statement, S->getBeginLoc());
  if (Depth > MaxDepth)
    return abandon("code that is nested too deeply");
  OpenStatement Own{S, Cleanups.size(), Innermost};
  llvm::SaveAndRestore<const OpenStatement *> Entered(Innermost, &Own);
  Id Barrier = passBarrier(headOf(*S));
  auto Lowered = [&]() -> Id {
    if (const auto *E = dyn_cast<Expr>(S))
      return fullExpression([&] { return value(E); });
    // One thread runs the region as if the directive were not there.
    if (const auto *Directive = dyn_cast<OMPExecutableDirective>(S))
      return Directive->isStandaloneDirective()
                 ? 0
                 : statement(Directive->getRawStmt());
    switch (S->getStmtClass()) {
    case Stmt::NullStmtClass:
      return 0;
    case Stmt::CompoundStmtClass:
      return block(*llvm::cast<CompoundStmt>(S));
    case Stmt::DeclStmtClass: {
      Ids Steps;
      for (const Decl *D : llvm::cast<DeclStmt>(S)->decls())
        if (const auto *Variable = dyn_cast<VarDecl>(D))
          Steps.push_back(declare(*Variable));
      return sequence(Steps);
    }
    case Stmt::IfStmtClass:
      return scoped([&] { return ifStatement(*llvm::cast<IfStmt>(S)); });
    case Stmt::SwitchStmtClass:
      return scoped(
          [&] { return switchStatement(*llvm::cast<SwitchStmt>(S)); });
    case Stmt::WhileStmtClass: {
      const auto *While = llvm::cast<WhileStmt>(S);
      return loop(While->getConditionVariableDeclStmt(), While->getCond(),
                  {While->getBody()}, nullptr);
    }
    case Stmt::ForStmtClass:
      return scoped([&, For = llvm::cast<ForStmt>(S)] {
        Id Init = statement(For->getInit());
        return sequence(
            {Init, loop(For->getConditionVariableDeclStmt(), For->getCond(),
                        {For->getBody()}, For->getInc())});
      });
    case Stmt::CXXForRangeStmtClass:
      return scoped([&, For = llvm::cast<CXXForRangeStmt>(S)] {
        if (!For->getCond())
          return abandon();
        return sequence(
            {statement(For->getInit()), statement(For->getRangeStmt()),
             statement(For->getBeginStmt()), statement(For->getEndStmt()),
             loop(nullptr, For->getCond(),
                  {For->getLoopVarStmt(), For->getBody()}, For->getInc())});
      });
    case Stmt::DoStmtClass:
      return doLoop(*llvm::cast<DoStmt>(S));
    case Stmt::BreakStmtClass:
      return Breaks.empty() ? abandon() : jump(Breaks.back());
    case Stmt::ContinueStmtClass:
      return Continues.empty() ? abandon() : jump(Continues.back());
    case Stmt::ReturnStmtClass:
      return returnStatement(*llvm::cast<ReturnStmt>(S));
    case Stmt::GotoStmtClass:
      return gotoStatement(*llvm::cast<GotoStmt>(S)->getLabel());
    case Stmt::LabelStmtClass:
      return sequence({label({labelOf(llvm::cast<LabelStmt>(S)->getDecl())}),
                       statement(llvm::cast<LabelStmt>(S)->getSubStmt())});
    case Stmt::CaseStmtClass:
    case Stmt::DefaultStmtClass:
      return sequence({label({labelOf(S)}),
                       statement(llvm::cast<SwitchCase>(S)->getSubStmt())});
    case Stmt::AttributedStmtClass:
      return statement(llvm::cast<AttributedStmt>(S)->getSubStmt());
    case Stmt::CXXTryStmtClass:
      return tryStatement(*llvm::cast<CXXTryStmt>(S));
    case Stmt::CoroutineBodyStmtClass:
      return abandon("a coroutine's body");
    case Stmt::GCCAsmStmtClass:
      return assembly(*llvm::cast<GCCAsmStmt>(S));
    default:
      return abandon("a statement of a kind that is not followed");
    }
  }();
  return sequence({Barrier, Lowered});
}

Id FunctionLowering::scoped(llvm::function_ref<Id()> Body) {
  size_t Outer = Cleanups.size();
  Ids Steps = {Body()};
  while (Cleanups.size() > Outer)
    Steps.push_back(Cleanups.pop_back_val());
  return sequence(Steps);
}

static bool jumpsTo(const Stmt *Root, const LabelDecl *Label) {
  for (SmallVector<const Stmt *> Pending{Root}; !Pending.empty();)
    if (const Stmt *S = Pending.pop_back_val()) {
      if (const auto *Goto = dyn_cast<GotoStmt>(S);
          Goto && Goto->getLabel() == Label)
        return true;
      addChildren(*S, Pending);
    }
  return false;
}

/// The statements from a label to the last goto back to it are a loop.
Id FunctionLowering::loopBack(ArrayRef<Stmt *> Body, SourceLocation &Previous) {
  const auto &Head = *llvm::cast<LabelStmt>(Body.front());
  JumpTarget End = newTarget(), Next = Repeats[Head.getDecl()] = newTarget();
  Id First = statement(Head.getSubStmt());
  Previous = Head.getEndLoc();
  Id Rest = statements(Body.drop_front(), Previous);
  Repeats.erase(Head.getDecl());
  return sequence(
      {label({labelOf(Head.getDecl())}),
       node(Op::Loop, {0, sequence({First, Rest, node(Op::Goto, {}, End.Label),
                                    label(Next)})}),
       label(End)});
}

Id FunctionLowering::statements(ArrayRef<Stmt *> Body,
                                SourceLocation &Previous) {
  Ids Steps;
  while (!Body.empty()) {
    const Stmt *S = Body.front();
    Steps.push_back(passBarrier({Previous, S->getBeginLoc()}));
    const auto *Label = dyn_cast<LabelStmt>(S);
    size_t Length = Label ? Body.size() : 0;
    while (Length && !jumpsTo(Body[Length - 1], Label->getDecl()))
      --Length;
    const auto *Directive = dyn_cast<OMPExecutableDirective>(S);
    const Stmt *Governed = Directive && !Directive->isStandaloneDirective()
                               ? Directive->getRawStmt()
                               : S;
    size_t Outer = Remapped.size();
    Owner.addDeviceAddresses({Previous, Governed->getBeginLoc()}, Remapped);
    Steps.push_back(Length ? loopBack(Body.take_front(Length), Previous)
                           : statement(S));
    Remapped.truncate(Outer);
    Length = std::max<size_t>(Length, 1);
    Previous = Body[Length - 1]->getEndLoc();
    Body = Body.drop_front(Length);
  }
  return sequence(Steps);
}

Id FunctionLowering::block(const CompoundStmt &Block) {
  return scoped([&] {
    SourceLocation Previous = Block.getLBracLoc();
    Id Steps = statements({Block.body_begin(), Block.body_end()}, Previous);
    return sequence({Steps, passBarrier({Previous, Block.getRBracLoc()})});
  });
}

Id FunctionLowering::statementExpression(const StmtExpr &E) {
  const CompoundStmt &Block = *E.getSubStmt();
  const auto *Last = dyn_cast_or_null<Expr>(Block.body_back());
  if (!Last || !E.getType()->isPointerType())
    return sequence({block(Block), unknown()});
  int64_t Slot = Target.NumSlots++;
  Id Steps = scoped([&] {
    SourceLocation Previous = Block.getLBracLoc();
    Id First = statements({Block.body_begin(), Block.body_end() - 1}, Previous);
    return sequence(
        {First, passBarrier({Previous, Block.getRBracLoc()}),
         node(Op::Bind, {fullExpression([&] { return value(Last); })}, Slot)});
  });
  return sequence({Steps, node(Op::Slot, {}, Slot)});
}

Id FunctionLowering::gotoStatement(const LabelDecl &Label) {
  if (auto Back = Repeats.find(&Label); Back != Repeats.end())
    return jump(Back->second);
  JumpTarget Destination{labelOf(&Label), Cleanups.size()};
  for (const OpenStatement *Left = Innermost;
       Left && Label.getStmt() &&
       !Context.getSourceManager().isPointWithin(Label.getStmt()->getBeginLoc(),
                                                 Left->Whole->getBeginLoc(),
                                                 Left->Whole->getEndLoc());
       Left = Left->Outer)
    Destination.Cleanups = Left->Cleanups;
  return jump(Destination);
}

/// It runs the destructors of its own function, as far as a handler there.
Id FunctionLowering::throwExpression(const CXXThrowExpr &E) {
  Ids Steps;
  // A handler may change all that the exception leads to.
  if (const Expr *Thrown = E.getSubExpr())
    Steps.push_back(fullExpression([&] {
      QualType Type = Thrown->getType();
      if (isAggregate(Type))
        return temporary(Type, E.getThrowLoc(), [&](Id Address) {
          return sequence(
              {initialize(Address, Type, Thrown), clobber(Address, Type)});
        });
      return Type->isPointerType() ? node(Op::Clobber, {value(Thrown)})
                                   : value(Thrown);
    }));
  auto IsTryBlock = [](const OpenStatement &Open) {
    const auto *Outer =
        Open.Outer ? dyn_cast<CXXTryStmt>(Open.Outer->Whole) : nullptr;
    return Outer && Outer->getTryBlock() == Open.Whole;
  };
  const OpenStatement *Try = Innermost;
  while (Try && !IsTryBlock(*Try))
    Try = Try->Outer;
  Steps.push_back(leave(Try ? Try->Cleanups : 0, node(Op::Throw)));
  return sequence(Steps);
}

Id FunctionLowering::tryStatement(const CXXTryStmt &S) {
  Id Body = statement(S.getTryBlock()), Handlers = 0;
  for (unsigned I = S.getNumHandlers(); I-- != 0;) {
    Id Handler = statement(S.getHandler(I)->getHandlerBlock());
    Handlers = I + 1 == S.getNumHandlers()
                   ? Handler
                   : node(Op::If, {unknown(), Handler, Handlers});
  }
  return node(Op::Try, {Body, Handlers});
}

/// A static variable is initialized when control first passes it.
Id FunctionLowering::declareStatic(const VarDecl &D) {
  if (!D.isStaticLocal() || !Owner.isInitializedInCode(D))
    return 0;
  Id Guard = node(Op::Global, {}, Owner.guardOf(D));
  Id Setting = store(Guard, constant(1), Context.BoolTy, D.getLocation());
  Id Init = fullExpression([&] {
    return initialize(staticVariable(D, D.getLocation()), D.getType(),
                      D.getInit());
  });
  return node(Op::If, {load(Guard, Context.BoolTy, D.getLocation()), 0,
                       sequence({Setting, Init})});
}

Id FunctionLowering::declare(const VarDecl &D) {
  QualType Type = D.getType();
  if (D.isInvalidDecl() || Type->isDependentType() || Type->isUndeducedType())
    return abandon();
  // A static pointer that is only ever read keeps its first value.
  if (!D.hasLocalStorage() &&
      !(D.isStaticLocal() && Type->isPointerType() && D.getInit() &&
        isa<CallExpr, CXXNewExpr>(D.getInit()->IgnoreParenCasts()) &&
        !InMemory.contains(&D)))
    return declareStatic(D);
  const Expr *Init = D.getInit();
  int64_t Slot = Target.NumSlots++;
  Id Use = node(Op::Slot, {}, Slot);
  Ids Steps;
  const auto *Finalizer = D.getAttr<CleanupAttr>();
  if (Init && !isAggregate(Type) && !Finalizer &&
      (Type->isReferenceType() || !InMemory.contains(&D))) {
    Steps.push_back(
        node(Op::Bind, {fullExpression([&] { return value(Init); })}, Slot));
    if (Type->isReferenceType())
      Addresses[&D] = Use;
    else
      Values[&D] = Use;
  } else {
    bool IsResult = D.isNRVOVariable() && ResultAddress;
    if (Target.is(Function::HostOnly))
      Owner.classes().noteBuilt(Type->getAsCXXRecordDecl(), D.getLocation());
    Steps.push_back(IsResult ? node(Op::Bind, {ResultAddress}, Slot)
                             : at(node(Op::Variable, {}, Slot, size(Type)),
                                  D.getLocation(), identifierOf(D)));
    Addresses[&D] = Use;
    Steps.push_back(
        fullExpression([&] { return initialize(Use, Type, Init); }));
    if (Id Cleanup = IsResult ? 0 : destroy(Use, Type, D.getLocation()))
      Cleanups.push_back(Cleanup);
    if (Finalizer && Finalizer->getFunctionDecl())
      Cleanups.push_back(
          invoke(*Finalizer->getFunctionDecl(), {Use}, {}, D.getLocation()));
  }
  if (const auto *Tuple = dyn_cast<DecompositionDecl>(&D))
    for (const BindingDecl *Binding : Tuple->bindings())
      if (const VarDecl *Holder =
              Binding->getBinding() ? Binding->getHoldingVar() : nullptr)
        Steps.push_back(declare(*Holder));
  return sequence(Steps);
}

/// The next link of a chain of plain tests, or null.
static const IfStmt *elseIfOf(const IfStmt *S) {
  const auto *Next = dyn_cast_or_null<IfStmt>(S->getElse());
  return Next && !Next->getInit() && !Next->getConditionVariable() &&
                 !Next->isConstexpr() && !Next->isConsteval()
             ? Next
             : nullptr;
}

/// A long chain is flattened, as it would nest too deeply.
Id FunctionLowering::elseIfChain(const IfStmt &First) {
  JumpTarget End = newTarget();
  Ids Steps;
  const Stmt *Last = nullptr;
  for (const IfStmt *S = &First; S; S = elseIfOf(S)) {
    Steps.push_back(passBarrier(headOf(*S)));
    Id Test = fullExpression([&] { return value(S->getCond()); });
    Steps.push_back(node(
        Op::If,
        {Test,
         sequence({scoped([&] { return statement(S->getThen()); }), jump(End)}),
         0}));
    Last = S->getElse();
  }
  Steps.push_back(scoped([&] { return statement(Last); }));
  Steps.push_back(label(End));
  return sequence(Steps);
}

Id FunctionLowering::ifStatement(const IfStmt &S) {
  if (S.isConsteval())
    return statement(S.isNegatedConsteval() ? S.getThen() : S.getElse());
  Ids Steps = {statement(S.getInit()),
               statement(S.getConditionVariableDeclStmt())};
  constexpr unsigned LongChain = 16;
  unsigned Links = 0;
  for (const IfStmt *Link = &S; Link && Links != LongChain;
       Link = elseIfOf(Link))
    ++Links;
  if (Links == LongChain && !S.isConstexpr()) {
    Steps.push_back(elseIfChain(S));
    return sequence(Steps);
  }
  auto Arm = [&](const Stmt *Body) {
    return scoped([&] { return statement(Body); });
  };
  Id Test = fullExpression([&] { return value(S.getCond()); });
  if (const Node &Known = Target.Nodes[Test];
      Known.Code == Op::Const && S.isConstexpr()) {
    Steps.push_back(Arm(Known.number() ? S.getThen() : S.getElse()));
    return sequence(Steps);
  }
  Id Then = Arm(S.getThen());
  Steps.push_back(node(Op::If, {Test, Then, Arm(S.getElse())}));
  return sequence(Steps);
}

Id FunctionLowering::switchStatement(const SwitchStmt &S) {
  Ids Steps = {statement(S.getInit()),
               statement(S.getConditionVariableDeclStmt())};
  JumpTarget End = newTarget();
  Steps.push_back(
      let(fullExpression([&] { return value(S.getCond()); }), [&](Id Subject) {
        Ids Tests;
        int64_t Otherwise = End.Label;
        for (const SwitchCase *Entry = S.getSwitchCaseList(); Entry;
             Entry = Entry->getNextSwitchCase()) {
          const auto *Case = dyn_cast<CaseStmt>(Entry);
          if (!Case) {
            Otherwise = labelOf(Entry);
            continue;
          }
          Id Matches =
              Case->caseStmtIsGNURange()
                  ? unknown()
                  : binary(Operator::Equal, Subject, value(Case->getLHS()));
          Tests.push_back(
              node(Op::If, {Matches, node(Op::Goto, {}, labelOf(Entry)), 0}));
        }
        Tests.push_back(node(Op::Goto, {}, Otherwise));
        return sequence(Tests);
      }));
  Breaks.push_back(End);
  Steps.push_back(statement(S.getBody()));
  Breaks.pop_back();
  Steps.push_back(label(End));
  return sequence(Steps);
}

Id FunctionLowering::loop(const Stmt *Variable, const Expr *Test,
                          ArrayRef<const Stmt *> Body, const Expr *Step) {
  JumpTarget End = newTarget(), Next = newTarget();
  Id Declaration = scoped([&] { return Variable ? statement(Variable) : 0; });
  Id Exit = Test ? node(Op::If, {fullExpression([&] { return value(Test); }), 0,
                                 jump(End)})
                 : 0;
  Breaks.push_back(End);
  Continues.push_back(Next);
  Id Work = scoped([&] {
    Ids Steps;
    for (const Stmt *S : Body)
      Steps.push_back(statement(S));
    return sequence(Steps);
  });
  Breaks.pop_back();
  Continues.pop_back();
  return sequence(
      {node(Op::Loop, {sequence({Declaration, Exit}),
                       sequence({Work, label(Next), statement(Step)})}),
       label(End)});
}

Id FunctionLowering::doLoop(const DoStmt &S) {
  JumpTarget End = newTarget(), Next = newTarget();
  Breaks.push_back(End);
  Continues.push_back(Next);
  Id Work = scoped([&] { return statement(S.getBody()); });
  Breaks.pop_back();
  Continues.pop_back();
  Id Test = fullExpression([&] { return value(S.getCond()); });
  if (const Node &Known = Target.Nodes[Test];
      Known.Code == Op::Const && !Known.number())
    return sequence({Work, label(Next), label(End)});
  return sequence(
      {node(Op::Loop, {0, sequence({Work, label(Next),
                                    node(Op::If, {Test, 0, jump(End)})})}),
       label(End)});
}

Id FunctionLowering::returnStatement(const ReturnStmt &S) {
  const Expr *E = S.getRetValue();
  const VarDecl *Named = S.getNRVOCandidate();
  Id Result = 0;
  if (E && !ResultAddress)
    Result = node(Op::Result, {fullExpression([&] { return value(E); })});
  else if (E && !(Named && Named->isNRVOVariable()))
    Result = fullExpression(
        [&] { return initialize(ResultAddress, E->getType(), E); });
  return sequence({Result, jump({})});
}

/// Clang gives the text as a literal, or in newer versions as a string.
template <class T> static std::string assemblyText(const T &Text) {
  if constexpr (std::is_pointer_v<T>)
    return Text->getString().str();
  else
    return Text;
}

/// Whether the instruction reads or writes memory at operand Number.
static bool addressesMemory(StringRef Text, unsigned Number) {
  if (Text.contains("prefetch") || Text.contains("@"))
    return false;
  std::string Operand = "[%" + std::to_string(Number);
  size_t Found = Text.find(Operand);
  return Found != StringRef::npos && Found + Operand.size() < Text.size() &&
         !llvm::isDigit(Text[Found + Operand.size()]);
}

Id FunctionLowering::assembly(const GCCAsmStmt &S) {
  std::string Text = assemblyText(S.getAsmString());
  Ids Steps;
  for (unsigned I = 0; I != S.getNumInputs(); ++I) {
    // The host pass leaves operands with device constraints unconverted.
    const Expr *E = S.getInputExpr(I);
    Id Input =
        E->isGLValue() && E->getType()->isScalarType() ? read(*E) : value(E);
    if (addressesMemory(Text, S.getNumOutputs() + I))
      Input = flagged(at(node(Op::Access, {Input}), S.getAsmLoc()),
                      S.getNumOutputs() ? 0 : Node::Writes);
    Steps.push_back(Input);
  }
  for (unsigned I = 0; I != S.getNumOutputs(); ++I)
    Steps.push_back(store(value(S.getOutputExpr(I)), unknown(),
                          S.getOutputExpr(I)->getType(), S.getAsmLoc()));
  return sequence(Steps);
}

/// Runs all cleanups but the outermost Kept, and then Exit.
Id FunctionLowering::leave(size_t Kept, Id Exit) {
  Ids Steps(llvm::reverse(ArrayRef(Cleanups).drop_front(Kept)));
  Steps.push_back(Exit);
  return sequence(Steps);
}

Id FunctionLowering::jump(JumpTarget Destination) {
  return leave(Destination.Cleanups, node(Op::Goto, {}, Destination.Label));
}

int64_t FunctionLowering::labelOf(const void *Key) {
  int64_t &Label = Labels[Key];
  if (!Label)
    Label = ++LastLabel;
  return Label;
}

} // namespace launchlint
