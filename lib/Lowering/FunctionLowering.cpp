//===- FunctionLowering.cpp - Turns one function into instructions --------===//
//
// The frame of a function, and the nodes that all lowering builds on.
//
//===----------------------------------------------------------------------===//

#include "Lowering/FunctionLowering.h"
#include "IR/GlobalUses.h"
#include "IR/Verifier.h"
#include "Lowering/ModelLowering.h"
#include "Lowering/Types.h"
#include "Models/Library.h"
#include "Source/Statements.h"
#include "Source/TypeParts.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace launchlint {

FunctionLowering::FunctionLowering(UnitLowering &Owner, Function &Target)
    : Owner(Owner), Context(Owner.unit().Context), Target(Target) {
  Target.Nodes.emplace_back();
}

/// Adds the variables that Root uses in any other way than reading their value.
static void
findVariablesInMemory(const Stmt *Root,
                      llvm::SmallPtrSetImpl<const ValueDecl *> &Found) {
  SmallVector<const Stmt *, 32> Pending = {Root};
  while (!Pending.empty()) {
    const Stmt *S = Pending.pop_back_val();
    if (!S)
      continue;
    const auto *Cast = dyn_cast<ImplicitCastExpr>(S);
    if (Cast && Cast->getCastKind() == CK_LValueToRValue &&
        isa<DeclRefExpr>(Cast->getSubExpr()->IgnoreParens()))
      continue;
    if (const auto *Use = dyn_cast<DeclRefExpr>(S))
      Found.insert(Use->getDecl());
    else if (const auto *Lambda = dyn_cast<LambdaExpr>(S))
      llvm::append_range(Pending, Lambda->capture_inits());
    else
      addChildren(*S, Pending);
  }
}

/// Clang leaves empty the function that a lambda's pointer leads to, and writes
/// it only when it generates code.
FunctionLowering::Id
FunctionLowering::forwardToLambda(const CXXMethodDecl &Invoker) {
  const FunctionDecl *Operator = Invoker.getParent()->getLambdaCallOperator();
  if (const TemplateArgumentList *Arguments =
          Invoker.getTemplateSpecializationArgs()) {
    void *Position = nullptr;
    Operator = Operator->getDescribedFunctionTemplate()->findSpecialization(
        Arguments->asArray(), Position);
  }
  if (!Operator || Operator->hasCXXExplicitFunctionObjectParameter())
    return abandon();
  Ids Operands = {unknown()};
  if (ResultAddress)
    Operands.push_back(ResultAddress);
  llvm::append_range(Operands, Parameters);
  return node(Op::Result,
              {invoke(*Operator, Operands, {}, Invoker.getLocation())});
}

void FunctionLowering::lowerFunction(const FunctionDecl &D) {
  Current = &D;
  const Stmt *Body = D.getBody();
  bool ComputesNumber = Owner.models().computesNumber(D);
  if ((!Body && !ComputesNumber) || D.isInvalidDecl() ||
      D.isDependentContext()) {
    return finish(abandon(D.hasSkippedBody() || !Body
                              ? "a body that was not parsed"
                              : "code that Clang rejects"));
  }
  auto NextArgument = [&] { return node(Op::Slot, {}, Target.NumSlots++); };
  if (Target.is(Function::IsMethod)) {
    This = NextArgument();
    if (const CXXRecordDecl *Class = llvm::cast<CXXMethodDecl>(D).getParent();
        Class->isLambda())
      Class->getCaptureFields(Captures, ThisCapture);
  }
  if (isAggregate(D.getReturnType()))
    ResultAddress = NextArgument();
  for (const ParmVarDecl *P : D.parameters()) {
    QualType Type = P->getType();
    uint64_t Bit = Target.NumSlots < 64 ? uint64_t{1} << Target.NumSlots : 0;
    if (Type->isArithmeticType() || Type->isEnumeralType())
      Target.NumericArguments |= Bit;
    else if (Type->isVoidPointerType() ||
             (Type->isPointerType() &&
              Type->getPointeeType()->isArithmeticType()))
      Target.DataArguments |= Bit;
    Parameters.push_back(NextArgument());
  }
  Target.NumArguments = Target.NumSlots;
  if (const auto *Method = dyn_cast<CXXMethodDecl>(&D);
      Method && Method->isLambdaStaticInvoker())
    return finish(forwardToLambda(*Method));
  if (ComputesNumber) {
    if (This)
      Parameters.insert(Parameters.begin(), This);
    return finish(
        node(Op::Result, {computeNumber(D, Parameters, ResultAddress)}));
  }

  const auto *Constructor = dyn_cast<CXXConstructorDecl>(&D);
  findVariablesInMemory(Body, InMemory);
  if (Constructor)
    for (const CXXCtorInitializer *Init : Constructor->inits())
      findVariablesInMemory(Init->getInit(), InMemory);

  const ArchRegions &Regions = Owner.unit().Regions;
  DependsOnPass = Context.getLangOpts().CUDA &&
                  Regions.differsWithin(Body->getSourceRange());
  Ids Steps;
  // The other pass may have a different function of this name.
  if (Context.getLangOpts().CUDA && !Target.is(Function::HostOnly) &&
      Regions.encloses(D.getLocation()) && !Target.is(Function::DeviceOnly) &&
      !Target.is(Function::IsKernel)) {
    Steps.push_back(node(Op::OtherPass));
    if (!Owner.isInSystemHeader(D))
      Owner.noteOtherPass();
  }
  for (auto [P, Slot] : llvm::zip(D.parameters(), Parameters)) {
    QualType Type = P->getType();
    if (isAggregate(Type) || Type->isReferenceType()) {
      Addresses[P] = Slot;
    } else if (!InMemory.contains(P)) {
      Values[P] = Slot;
    } else {
      int64_t Home = Target.NumSlots++;
      Addresses[P] = node(Op::Slot, {}, Home);
      Steps.push_back(store(at(node(Op::Variable, {}, Home, size(Type)),
                               P->getLocation(), identifierOf(*P)),
                            Slot, Type, P->getLocation()));
    }
  }
  if (D.isMain())
    Steps.push_back(startUp());
  if (Constructor)
    Steps.push_back(constructorPrologue(*Constructor));
  if (const auto *Destructor = dyn_cast<CXXDestructorDecl>(&D);
      Destructor && !D.hasTrivialBody() &&
      usableDefinition(Destructor->getParent()))
    Steps.push_back(setTable(*Destructor->getParent(), D.getLocation()));
  Steps.push_back(statement(Body));
  Steps.push_back(label({}));
  if (const auto *Destructor = dyn_cast<CXXDestructorDecl>(&D))
    Steps.push_back(destructorEpilogue(*Destructor));
  Steps.insert(Steps.begin(), markThis(D));
  finish(sequence(Steps));
}

void FunctionLowering::lowerInitializer(const VarDecl &D) {
  Id Address = node(Op::Global, {}, Owner.global(D));
  Id Zero =
      D.getType()->isReferenceType() ? clobber(Address, Context.VoidPtrTy)
      : D.getType()->isPointerType()
          ? store(Address,
                  flagged(at(constant(0), D.getLocation()), Node::IsPointer),
                  D.getType(), D.getLocation())
          : zero(Address, D.getType());
  Id Body =
      sequence({Zero, Owner.isInitializedInCode(D) ? 0 : fullExpression([&] {
                  return initialize(Address, D.getType(), D.getInit());
                })});
  llvm::append_range(Target.Mentions, std::exchange(Mentioned, {}));
  finish(Body);
}

void FunctionLowering::lowerModel(const FunctionDecl &D) {
  ModelLowering::Operands Arguments;
  for (const ParmVarDecl *P : D.parameters())
    Arguments.push_back(
        {node(Op::Slot, {}, Target.NumSlots++),
         P->getType().getNonReferenceType(),
         P->getType()->isReferenceType() || isAggregate(P->getType())});
  Target.NumArguments = Target.NumSlots;
  CallParts Call;
  Call.Callee = &D;
  Call.ResultType = D.getReturnType();
  std::optional<Id> Body = ModelLowering(*this, Call).lower(Arguments);
  finish(Body ? node(Op::Result, {*Body})
              : abandon("a call that its model does not fit"));
}

void FunctionLowering::finish(Id Body) {
  Target.Body = Body;
  // A copy has no spare room. Without exceptions, shrink_to_fit does nothing.
  Target.Nodes = std::vector(Target.Nodes);
  Target.Operands = std::vector(Target.Operands);
  for (const Node &N : Target.Nodes) {
    if (N.Code != Op::Global)
      continue;
    const Global &Named = Owner.unitIR().Globals[N.global()];
    if (Named.Initializer)
      Target.Mentions.push_back(Named.Initializer);
    Target.Flags |= Named.IsDynamic ? Function::UsesDynamicShared : 0;
  }
  llvm::sort(Target.Mentions);
  Target.Mentions.erase(llvm::unique(Target.Mentions), Target.Mentions.end());
  if (!Target.is(Function::HostOnly))
    Target.DevicePointers = devicePointersIn(Target, Owner.unitIR());
  weigh(Target, Mentioned);
  assert(verify(Target, Owner.unitIR()).empty() &&
         "the lowering made invalid IR");
}

FunctionLowering::Id FunctionLowering::abandon(StringRef What) {
  return at(node(Op::Abandon), Statement, What);
}

FunctionLowering::Id FunctionLowering::node(Op Code, ArrayRef<Id> Operands,
                                            int64_t Imm, int64_t Size) {
  Node &N = Target.Nodes.emplace_back();
  N.Code = Code;
  N.First = Operands.empty() ? 0 : Target.Operands.size();
  N.Count = Operands.size();
  N.Imm = Imm;
  N.Size = Size;
  llvm::append_range(Target.Operands, Operands);
  return Target.Nodes.size() - 1;
}

FunctionLowering::Id FunctionLowering::at(Id N, SourceLocation Loc,
                                          StringRef Text) {
  Target.Nodes[N].Place =
      Owner.place(InPlaceOf.isValid() && Loc.isValid() ? InPlaceOf : Loc);
  if (!Text.empty())
    Target.Nodes[N].Text = Owner.text(Text);
  return N;
}

FunctionLowering::Id FunctionLowering::flagged(Id N, uint8_t Flags) {
  Target.Nodes[N].Flags |= Flags;
  return N;
}

void FunctionLowering::flagAccesses(Id First, uint8_t Flags) {
  for (Node &N : llvm::drop_begin(Target.Nodes, First))
    if (llvm::is_contained(
            {Op::Load, Op::Store, Op::Copy, Op::Zero, Op::Access, Op::Transfer},
            N.Code))
      N.Flags |= Flags;
}

void FunctionLowering::noteDeviceUse() {
  if (Target.is(Function::HostOnly) || Target.is(Function::IsMain))
    Target.Flags |= Function::UsesDevice;
}

FunctionLowering::Id FunctionLowering::copy(Id To, Id From, QualType Type,
                                            SourceLocation Loc) {
  constexpr int64_t Narrowest = 8, Widest = 16;
  int64_t Size = dataBytesOf(Type, Context);
  bool IsVector =
      Size >= Narrowest && !Target.is(Function::HostOnly) &&
      Context.getTypeAlignInChars(Type).getQuantity() == std::min(Size, Widest);
  return flagged(at(node(Op::Copy, {To, From}, 0, Size), Loc),
                 IsVector ? Node::IsVector : 0);
}

FunctionLowering::Id FunctionLowering::sequence(ArrayRef<Id> Steps) {
  Ids Kept;
  bool HasLabel = false;
  for (Id Step : Steps) {
    const Node &N = Target.Nodes[Step];
    HasLabel |= N.Code == Op::Label ||
                (N.Code == Op::Sequence && (N.Flags & Node::HasLabel));
    if (Step)
      Kept.push_back(Step);
  }
  if (Kept.size() <= 1 && !HasLabel)
    return Kept.empty() ? 0 : Kept.front();
  return flagged(node(Op::Sequence, Kept), HasLabel ? Node::HasLabel : 0);
}

FunctionLowering::Id FunctionLowering::let(Id Value, Continuation Rest) {
  Op Code = Target.Nodes[Value].Code;
  if (!Value || Code == Op::Slot || Code == Op::Const || Code == Op::Global)
    return Rest(Value);
  int64_t Slot = Target.NumSlots++;
  Id Binding = node(Op::Bind, {Value}, Slot);
  return sequence({Binding, Rest(node(Op::Slot, {}, Slot))});
}

FunctionLowering::Id FunctionLowering::temporary(QualType Type,
                                                 SourceLocation Loc,
                                                 Continuation Fill) {
  int64_t Slot = Target.NumSlots++;
  Id Variable = at(node(Op::Variable, {}, Slot, size(Type)), Loc);
  Id Address = node(Op::Slot, {}, Slot);
  return sequence({Variable, Fill(Address), Address});
}

FunctionLowering::Id FunctionLowering::offset(Id Base, int64_t Bytes) {
  return Bytes ? node(Op::Field, {Base}, Bytes) : Base;
}

FunctionLowering::Id FunctionLowering::field(Id Base, const FieldDecl &Field) {
  std::optional<int64_t> Offset = offsetOf(Field);
  if (!Offset)
    return abandon();
  return at(node(Op::Field, {Base}, *Offset, size(Field.getType())),
            SourceLocation(), nameOf(Field));
}

FunctionLowering::Id FunctionLowering::load(Id Address, QualType Type,
                                            SourceLocation Loc) {
  bool IsPointer = Type->isPointerType() || Type->isReferenceType();
  return flagged(at(node(Op::Load, {Address}, 0, size(Type)), Loc),
                 (IsPointer ? Node::IsPointer : 0) |
                     (Type.isVolatileQualified() ? Node::IsSignal : 0));
}

FunctionLowering::Id FunctionLowering::store(Id Address, Id Value,
                                             QualType Type,
                                             SourceLocation Loc) {
  return flagged(at(node(Op::Store, {Address, Value}, 0, size(Type)), Loc),
                 Type.isVolatileQualified() ? Node::IsSignal : 0);
}

FunctionLowering::Id FunctionLowering::clobber(Id Address, QualType Type) {
  return node(Op::Clobber, {Address}, 0, size(Type));
}

uint32_t FunctionLowering::mention(const FunctionDecl &D) {
  uint32_t Index = Owner.function(D);
  (D.getMostRecentDecl()->hasAttr<CUDAGlobalAttr>() ? Target.Mentions
                                                    : Mentioned)
      .push_back(Index);
  return Index;
}

int64_t FunctionLowering::size(QualType Type) const {
  return bytesOf(Type, Context);
}

} // namespace launchlint
