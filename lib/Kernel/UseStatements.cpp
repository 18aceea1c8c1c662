//===- UseStatements.cpp - The walk over statements -----------------------===//
//
// Branches, loops, declarations and returns, and the variables that they
// change.
//
//===----------------------------------------------------------------------===//

#include "Kernel/UseWalker.h"
#include "Source/ArchRegions.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using llvm::SaveAndRestore;

namespace launchlint {

constexpr unsigned MaxSteps = 200000;
constexpr unsigned MaxDepth = 400;
constexpr unsigned MaxLoopPasses = 3;

std::vector<std::pair<const ValueDecl *, Alias>> UseWalker::run() {
  Frame Outermost;
  Top = &Outermost;
  Outermost.Function = &Kernel;
  for (auto [Index, Param] : llvm::enumerate(Kernel.parameters())) {
    UseValue &Value = Outermost.Locals[Param].Value;
    Value.Varies = AtRunTime;
    if (!Record.FollowsLocals)
      Value.Place = Record.storageOf(Index);
  }
  walkBody(Kernel);
  Top = nullptr;
  std::vector<std::pair<const ValueDecl *, Alias>> Names;
  for (const auto &[Variable, State] : Outermost.Locals)
    for (const Alias &A : {State.Value.Place, State.Value.Pointee})
      if (A && A.FollowsConst)
        Names.emplace_back(Variable, A);
  return Names;
}

bool UseWalker::spendStep() {
  if (++Steps <= MaxSteps && Depth <= MaxDepth)
    return true;
  Record.giveUp(~uint64_t{0});
  return false;
}

bool UseWalker::differsByPass(const FunctionDecl &Function) {
  auto [Known, IsNew] = DiffersByPass.try_emplace(&Function);
  if (IsNew)
    Known->second = Regions.differsWithin(Function.getBody()->getSourceRange());
  return Known->second;
}

void UseWalker::walkBody(const FunctionDecl &Function) {
  const Stmt *Body = Function.getBody();
  Top->Returning = &Function;
  Top->DependsOnPass =
      !Context.getLangOpts().CUDAIsDevice && differsByPass(Function);
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Function)) {
    UseValue &Object = Top->Result.emplace();
    for (const CXXCtorInitializer *Init : Constructor->inits()) {
      const Expr *Value = Init->getInit();
      if (Value && Init->isAnyMemberInitializer())
        initMember(Object, *Init->getAnyMember(), *Value);
      else if (Value)
        store(eval(Value), Value->getType(), Value->getExprLoc());
    }
  }
  markTailCalls(Body);
  walk(Body);
}

void UseWalker::markTailCalls(const Stmt *S) {
  for (SmallVector<const Stmt *, 4> Pending{S}; !Pending.empty();) {
    S = Pending.pop_back_val();
    if (const auto *E = dyn_cast_or_null<Expr>(S))
      S = E->IgnoreUnlessSpelledInSource();
    if (isa_and_nonnull<CallExpr>(S)) {
      Top->TailCalls.insert(S);
    } else if (const auto *Block = dyn_cast_or_null<CompoundStmt>(S)) {
      Pending.push_back(Block->body_back());
    } else if (const auto *If = dyn_cast_or_null<IfStmt>(S)) {
      Pending.append({If->getThen(), If->getElse()});
    } else if (const auto *Choice = dyn_cast_or_null<ConditionalOperator>(S)) {
      Pending.append({Choice->getTrueExpr(), Choice->getFalseExpr()});
    } else if (const auto *Op = dyn_cast_or_null<BinaryOperator>(S)) {
      // An integer sum or product of one call becomes an accumulator.
      if (Op->getType()->isIntegerType())
        Pending.push_back(isa<CallExpr>(Op->getRHS()->IgnoreParenImpCasts())
                              ? Op->getRHS()
                              : Op->getLHS());
    }
  }
}

void UseWalker::walk(const Stmt *S) {
  if (const auto *E = dyn_cast_or_null<Expr>(S)) {
    eval(E);
    return;
  }
  if (!S || !spendStep())
    return;
  SaveAndRestore Deeper(Depth, Depth + 1);
  if (const auto *Block = dyn_cast<CompoundStmt>(S)) {
    walkBlock(*Block);
  } else if (const auto *Declarations = dyn_cast<DeclStmt>(S)) {
    for (const Decl *D : Declarations->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(D))
        declare(*Variable);
  } else if (const auto *If = dyn_cast<IfStmt>(S)) {
    walk(If->getInit());
    walk(If->getConditionVariableDeclStmt());
    walkBranches(If->getCond(), [&](bool Taken) {
      walk(Taken ? If->getThen() : If->getElse());
    });
  } else if (const auto *For = dyn_cast<ForStmt>(S)) {
    walk(For->getInit());
    walkLoop(For->getCond(), {For->getConditionVariableDeclStmt(),
                              For->getBody(), For->getInc()});
  } else if (const auto *While = dyn_cast<WhileStmt>(S)) {
    walkLoop(While->getCond(),
             {While->getConditionVariableDeclStmt(), While->getBody()});
  } else if (const auto *Do = dyn_cast<DoStmt>(S)) {
    walkLoop(Do->getCond(), {Do->getBody()});
  } else if (const auto *Range = dyn_cast<CXXForRangeStmt>(S)) {
    walk(Range->getInit());
    for (const Stmt *Part :
         {Range->getRangeStmt(), Range->getBeginStmt(), Range->getEndStmt()})
      walk(Part);
    walkLoop(Range->getCond(),
             {Range->getLoopVarStmt(), Range->getBody(), Range->getInc()});
  } else if (const auto *Return = dyn_cast<ReturnStmt>(S)) {
    walkReturn(*Return);
  } else if (const auto *Asm = dyn_cast<GCCAsmStmt>(S)) {
    walkAsm(*Asm);
  } else {
    SaveAndRestore Nested(Top->Nesting, Top->Nesting + isa<SwitchStmt>(S));
    for (const Stmt *Child : S->children())
      walk(Child);
  }
}

void UseWalker::walkBlock(const CompoundStmt &Block) {
  for (const Stmt *S : Block.body()) {
    bool HostOnly = Top->DependsOnPass &&
                    (Regions.encloses(S->getBeginLoc()) ||
                     (S->getBeginLoc().isMacroID() && !isa<DeclStmt>(S) &&
                      Regions.differsWithin(S->getBeginLoc())));
    SaveAndRestore Inactive(Record.Inactive, Record.Inactive || HostOnly);
    walk(S);
  }
}

/// The operands of the == that a condition needs to be true.
static const BinaryOperator *equalityIn(const Expr *Condition) {
  const auto *Op = dyn_cast<BinaryOperator>(Condition->IgnoreParenImpCasts());
  while (Op && Op->getOpcode() == BO_LAnd) {
    const auto *Right =
        dyn_cast<BinaryOperator>(Op->getRHS()->IgnoreParenImpCasts());
    Op = Right && Right->getOpcode() == BO_EQ
             ? Right
             : dyn_cast<BinaryOperator>(Op->getLHS()->IgnoreParenImpCasts());
  }
  return Op && Op->getOpcode() == BO_EQ ? Op : nullptr;
}

void UseWalker::walkBranches(const Expr *Condition,
                             llvm::function_ref<void(bool)> WalkBranch) {
  bool Value = false;
  bool IsConstant = Condition && !(eval(Condition).Varies & InLoop) &&
                    !Condition->isInstantiationDependent() &&
                    Condition->EvaluateAsBooleanCondition(Value, Context);
  bool Single = false;
  if (const BinaryOperator *Equal =
          Condition ? equalityIn(Condition) : nullptr) {
    SaveAndRestore Quiet(Record.Inactive, true);
    Single = (eval(Equal->getLHS()).Varies ^ eval(Equal->getRHS()).Varies) &
             ByThread;
  }
  SaveAndRestore Nested(Top->Nesting, Top->Nesting + !IsConstant);
  for (bool Taken : {true, false}) {
    SaveAndRestore Inactive(Record.Inactive,
                            Record.Inactive || (IsConstant && Taken != Value));
    SaveAndRestore One(Record.SingleThread,
                       Record.SingleThread || (Single && Taken));
    WalkBranch(Taken);
  }
}

static bool isShortLoop(const Expr *Condition, const ASTContext &Context) {
  constexpr int64_t MaxRounds = 32;
  const auto *Test = dyn_cast_or_null<BinaryOperator>(Condition);
  Expr::EvalResult Bound;
  return Test && (Test->getOpcode() == BO_LT || Test->getOpcode() == BO_LE) &&
         !Test->isInstantiationDependent() &&
         Test->getRHS()->EvaluateAsInt(Bound, Context) &&
         Bound.Val.getInt() <= MaxRounds;
}

void UseWalker::walkLoop(const Expr *Condition, ArrayRef<const Stmt *> Parts) {
  // Macros wrap their statements in do { } while (0).
  if (Condition && isa<IntegerLiteral, CXXBoolLiteralExpr>(
                       Condition->IgnoreParenImpCasts())) {
    bool Repeats = true;
    if (Condition->EvaluateAsBooleanCondition(Repeats, Context) && !Repeats) {
      for (const Stmt *Part : Parts)
        walk(Part);
      return;
    }
  }
  SaveAndRestore Nested(Top->Nesting, Top->Nesting + 1);
  SaveAndRestore Loop(Top->LoopNesting, Top->Nesting);
  SaveAndRestore Rounds(Top->Rounds, InLoop);
  SaveAndRestore Repeats(Record.Repeats,
                         Record.Repeats || !isShortLoop(Condition, Context));
  bool Changed = Top->Changed;
  for (unsigned Pass = 0; Pass != MaxLoopPasses; ++Pass) {
    Top->Changed = false;
    // The threads that are still in a loop are all in the same round.
    Variance Bound = Condition ? eval(Condition).Varies : Unknown;
    Top->Rounds = InLoop | ((Bound & AtRunTime) ? AtRunTime : Bound & Unknown);
    for (const Stmt *Part : Parts)
      walk(Part);
    if (!Top->Changed)
      break;
    Changed = true;
  }
  Top->Changed = Changed;
}

void UseWalker::update(const VarDecl &Variable, UseValue Value) {
  auto *Found = Top->Locals.find(&Variable);
  if (Found == Top->Locals.end())
    return;
  Local &State = Found->second;
  Value.Variable = nullptr;
  if (State.Nesting >= Top->Nesting && !Record.Inactive) {
    State.Value = Value;
    return;
  }
  if (State.Nesting < Top->LoopNesting) {
    Value.Varies |= Top->Rounds;
    if (Value.Pointee.Walks) {
      Value.Pointee.Offset |= Top->Rounds;
      Value.Pointee.OffsetInCall |= Top->Rounds;
    }
  }
  auto Key = [&State] {
    const UseValue &V = State.Value;
    return std::make_tuple(V.Varies, V.Pointee.Params, V.Pointee.Offset,
                           V.Pointee.Walks, V.Reads);
  };
  auto Before = Key();
  State.Value.merge(Value);
  Top->Changed |= Before != Key();
}

UseValue UseWalker::bind(UseValue Value, QualType Type, bool Adapts,
                         SourceLocation Loc) {
  bool IsReference = Type->isReferenceType();
  if (!IsReference) {
    // An object is initialized in place, so it is the copy that was made.
    if (!Type->isRecordType() || !Record.isLocalCopy(Value.Place))
      Value.Place = {};
    Value.Variable = nullptr;
  }
  Alias &Bound = IsReference ? Value.Place : Value.Pointee;
  if (!allowsWrites(Type)) {
    Bound.FollowsConst = false;
    return Value;
  }
  if (Bound && !Adapts) {
    Record.needsNonConst(Bound, Loc,
                         IsReference ? "bound to a non-const reference"
                                     : "pointed to by a non-const pointer");
    Bound.FollowsConst = false;
  }
  return Value;
}

void UseWalker::store(const UseValue &Value, QualType Type,
                      SourceLocation Loc) {
  UseValue Bound = bind(Value, Type, /*Adapts=*/false, Loc);
  Record.lose(Bound.Place, Loc, allowsWrites(Type));
  Record.lose(Bound.Pointee, Loc, allowsWrites(Type.getNonReferenceType()));
}

void UseWalker::declare(const VarDecl &Variable) {
  if (Variable.isInvalidDecl()) {
    Record.giveUp(~uint64_t{0});
    return;
  }
  if (!Variable.hasLocalStorage())
    return;
  QualType Type = Variable.getType();
  UseValue Value = UseValue::of(0);
  if (const Expr *Init = Variable.getInit())
    Value = bind(eval(Init), Type, Type->getContainedAutoType() != nullptr,
                 Init->getExprLoc());
  if (Type->isRecordType() || Type->isArrayType()) {
    Alias Copy = Value.Place;
    uint64_t Reads = Value.Reads;
    Value = UseValue();
    Value.IsLocal = true;
    Value.Reads = Reads;
    Value.Place = Copy ? Copy : Record.storageOf(Variable);
  }
  Top->Locals[&Variable] = {Value, Top->Nesting};
  if (const auto *Decomposition = dyn_cast<DecompositionDecl>(&Variable))
    for (const BindingDecl *Binding : Decomposition->bindings())
      if (const VarDecl *Holder = Binding->getHoldingVar())
        declare(*Holder);
}

void UseWalker::walkReturn(const ReturnStmt &Return) {
  const Expr *Returned = Return.getRetValue();
  if (!Returned)
    return;
  markTailCalls(Returned);
  const FunctionDecl *Function = Top->Returning;
  const FunctionDecl *Pattern = Function->getTemplateInstantiationPattern();
  QualType Declared = (Pattern ? Pattern : Function)->getDeclaredReturnType();
  bool Adapts = Declared->getContainedAutoType() ||
                (Function->getPrimaryTemplate() && Declared->isDependentType());
  UseValue Value = bind(eval(Returned), Function->getReturnType(), Adapts,
                        Returned->getExprLoc());
  Value.Variable = nullptr;
  if (Top->Result)
    Top->Result->merge(Value);
  else
    Top->Result = Value;
}

void UseWalker::walkAsm(const GCCAsmStmt &Asm) {
  for (const Expr *Output : Asm.outputs()) {
    UseValue Place = eval(Output);
    Record.write(Place.Place, Output->getExprLoc());
    if (Place.Variable)
      update(*Place.Variable, UseValue());
  }
  std::string Text(Asm.generateAsmString(Context));
  bool Stores = false;
  for (StringRef Word : {"st.", "atom.", "red.", "tensormap.replace"})
    for (size_t At = Text.find(Word); At != std::string::npos;
         At = Text.find(Word, At + 1))
      Stores |= At == 0 || StringRef(" \t\n;{").contains(Text[At - 1]);
  for (unsigned I = 0; I != Asm.getNumInputs(); ++I) {
    const Expr *Input = Asm.getInputExpr(I);
    UseValue Value = eval(Input);
    // The host keeps an operand an lvalue if it does not know the constraint.
    if (!StringRef(Asm.getInputConstraint(I)).contains('m'))
      Value = load(Value, Input->getExprLoc());
    for (const Alias &A : {Value.Place, Value.Pointee}) {
      Record.escape(A, Input->getExprLoc(), "passed by address to inline asm");
      Record.lose(A, Input->getExprLoc(), Stores && !A.IsTensorMap);
    }
  }
}

} // namespace launchlint
