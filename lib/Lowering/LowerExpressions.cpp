//===- LowerExpressions.cpp - Lowers scalar expressions and lvalues -------===//
//
// Integers and pointers keep their values. Of floating-point numbers only zero
// is kept, since kernels test for it to skip an operand.
//
//===----------------------------------------------------------------------===//

#include "Lowering/ModelLowering.h"
#include "Lowering/Types.h"
#include "Models/Library.h"
#include "Source/TypeParts.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/RecordLayout.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace launchlint {

using Id = uint32_t;

Id FunctionLowering::fullExpression(llvm::function_ref<Id()> Body) {
  llvm::SaveAndRestore Outer(Temporaries, Ids());
  llvm::SaveAndRestore Unconditional(ConditionalDepth, 0U);
  Id Value = Body();
  if (Temporaries.empty())
    return Value;
  return let(Value, [&](Id Result) {
    Ids Steps(Temporaries.rbegin(), Temporaries.rend());
    Steps.push_back(Result);
    return sequence(Steps);
  });
}

Id FunctionLowering::conditionally(llvm::function_ref<Id()> Body) {
  llvm::SaveAndRestore Nesting(ConditionalDepth, ConditionalDepth + 1);
  return Body();
}

Id FunctionLowering::value(const Expr *E) {
  llvm::SaveAndRestore Nesting(Depth, Depth + 1);
  if (Depth > MaxDepth)
    return abandon("code that is nested too deeply");
  if (!E || E->getType().isNull() || E->containsErrors() ||
      E->isInstantiationDependent())
    return rejected(E);
  if (E->isPRValue() && isAggregate(E->getType()))
    return materialize(*E, SD_FullExpression);
  return expression(*E);
}

std::optional<Id> FunctionLowering::folded(const Expr &E) {
  std::optional<int64_t> Number = constantOf(E, Context);
  return Number ? std::optional(constant(*Number)) : std::nullopt;
}

Id FunctionLowering::expression(const Expr &E) {
  if (const auto *Cast = dyn_cast<CastExpr>(&E))
    return cast(*Cast);
  if (const auto *Use = dyn_cast<DeclRefExpr>(&E))
    return isa<EnumConstantDecl>(Use->getDecl())
               ? folded(E).value_or(0)
               : reference(*Use->getDecl(), Use->getLocation());
  if (const auto *Call = dyn_cast<CallExpr>(&E))
    return call(*Call, 0);
  if (const auto *Binary = dyn_cast<BinaryOperator>(&E))
    return binaryExpression(*Binary);
  if (const auto *Conditional = dyn_cast<AbstractConditionalOperator>(&E))
    return choice(*Conditional, [&](const Expr *Arm) { return value(Arm); });

  switch (E.getStmtClass()) {
  case Stmt::ParenExprClass:
    return value(llvm::cast<ParenExpr>(E).getSubExpr());
  case Stmt::ExprWithCleanupsClass:
    return value(llvm::cast<FullExpr>(E).getSubExpr());
  case Stmt::ConstantExprClass:
    if (std::optional<Id> Known = E.isPRValue() ? folded(E) : std::nullopt)
      return *Known;
    return value(llvm::cast<FullExpr>(E).getSubExpr());
  case Stmt::SubstNonTypeTemplateParmExprClass:
    return value(llvm::cast<SubstNonTypeTemplateParmExpr>(E).getReplacement());
  case Stmt::CXXDefaultArgExprClass:
    return value(llvm::cast<CXXDefaultArgExpr>(E).getExpr());
  case Stmt::CXXDefaultInitExprClass:
    return value(llvm::cast<CXXDefaultInitExpr>(E).getExpr());
  case Stmt::CXXRewrittenBinaryOperatorClass:
    return value(llvm::cast<CXXRewrittenBinaryOperator>(E).getSemanticForm());
  case Stmt::MemberExprClass:
    return member(llvm::cast<MemberExpr>(E));
  case Stmt::ArraySubscriptExprClass:
    return subscript(llvm::cast<ArraySubscriptExpr>(E));
  case Stmt::UnaryOperatorClass:
    return unary(llvm::cast<UnaryOperator>(E));
  case Stmt::CXXThisExprClass:
    return thisPointer(E.getExprLoc());
  case Stmt::CXXNewExprClass:
    return newExpression(llvm::cast<CXXNewExpr>(E));
  case Stmt::CXXDeleteExprClass:
    return deleteExpression(llvm::cast<CXXDeleteExpr>(E));
  case Stmt::CXXThrowExprClass:
    return throwExpression(llvm::cast<CXXThrowExpr>(E));
  case Stmt::StringLiteralClass: {
    // Few enough bits to choose an element of a map.
    auto Text = static_cast<int64_t>(
        llvm::xxh3_64bits(llvm::cast<StringLiteral>(E).getBytes()) >> 24);
    return at(node(Op::Literal, {}, Text), E.getExprLoc());
  }
  case Stmt::PredefinedExprClass:
    return at(node(Op::Literal), E.getExprLoc());
  case Stmt::CXXNullPtrLiteralExprClass:
  case Stmt::GNUNullExprClass:
  case Stmt::ImplicitValueInitExprClass:
  case Stmt::CXXScalarValueInitExprClass:
    return flagged(at(constant(0), E.getExprLoc()),
                   E.getType()->hasPointerRepresentation() ? Node::IsPointer
                                                           : 0);
  case Stmt::FloatingLiteralClass:
    return llvm::cast<FloatingLiteral>(E).getValue().isZero()
               ? constant(0)
               : unknown({}, Traits::Free);
  case Stmt::InitListExprClass: {
    const auto &List = llvm::cast<InitListExpr>(E);
    return List.getNumInits() == 1 ? value(List.getInit(0))
           : List.getNumInits()    ? unknown()
                                   : constant(0);
  }
  case Stmt::MaterializeTemporaryExprClass: {
    const auto &Temporary = llvm::cast<MaterializeTemporaryExpr>(E);
    return materialize(*Temporary.getSubExpr(), Temporary.getStorageDuration());
  }
  case Stmt::CompoundLiteralExprClass:
    return E.isPRValue()
               ? unknown()
               : materialize(
                     *llvm::cast<CompoundLiteralExpr>(E).getInitializer(),
                     SD_Automatic);
  case Stmt::OpaqueValueExprClass:
    if (Id Bound = Values.lookup(&E))
      return Bound;
    return value(llvm::cast<OpaqueValueExpr>(E).getSourceExpr());
  case Stmt::StmtExprClass:
    return statementExpression(llvm::cast<StmtExpr>(E));
  case Stmt::PseudoObjectExprClass:
    // threadIdx.x and its kin are properties, read by a function.
    if (const auto *Getter = dyn_cast_or_null<CallExpr>(
            llvm::cast<PseudoObjectExpr>(E).getResultExpr()))
      return call(*Getter, 0);
    return abandon("a property");
  case Stmt::AtomicExprClass:
    // It may learn that the device has finished.
    return sequence({mayWait(), unknownEffects(E)});
  case Stmt::CoawaitExprClass:
  case Stmt::CoyieldExprClass:
    return abandon("a coroutine's body");
  case Stmt::CXXTypeidExprClass: {
    const auto &Query = llvm::cast<CXXTypeidExpr>(E);
    return sequence(
        {Query.isPotentiallyEvaluated() ? value(Query.getExprOperand()) : 0,
         unknown()});
  }
  case Stmt::UnaryExprOrTypeTraitExprClass:
    // Whoever asks for its size may allocate or copy one.
    notePlaced(llvm::cast<UnaryExprOrTypeTraitExpr>(E).getTypeOfArgument());
    [[fallthrough]];
  case Stmt::SourceLocExprClass:
  case Stmt::CXXNoexceptExprClass:
  case Stmt::VAArgExprClass:
    return E.isPRValue() ? folded(E).value_or(unknown()) : unknown();
  default:
    break;
  }
  if (std::optional<Id> Known = folded(E))
    return *Known;
  return unknownEffects(E);
}

Id FunctionLowering::unknownEffects(const Expr &E) {
  Ids Inputs;
  for (const Stmt *Child : E.children())
    Inputs.push_back(node(Op::Clobber, {value(dyn_cast_or_null<Expr>(Child))}));
  return unknown(Inputs);
}

Id FunctionLowering::thisPointer(SourceLocation Loc) {
  if (InitializedObject)
    return InitializedObject;
  if (!ThisCapture)
    return This ? This : unknown();
  Id Captured = field(This, *ThisCapture);
  return ThisCapture->getType()->isPointerType()
             ? load(Captured, ThisCapture->getType(), Loc)
             : Captured;
}

Id FunctionLowering::reference(const ValueDecl &D, SourceLocation Loc) {
  if (llvm::is_contained(Remapped, identifierOf(D)))
    return unknown();
  if (Id Address = Addresses.lookup(&D))
    return Address;
  if (const FieldDecl *Capture = Captures.lookup(&D))
    return Capture->getType()->isReferenceType()
               ? load(field(This, *Capture), Capture->getType(), Loc)
               : field(This, *Capture);
  if (const auto *Callee = dyn_cast<FunctionDecl>(&D))
    return addressOf(*Callee, Loc);
  if (const auto *Binding = dyn_cast<BindingDecl>(&D))
    return value(Binding->getBinding());
  const auto *Variable = dyn_cast<VarDecl>(&D);
  if (!Variable || Variable->hasLocalStorage() || Variable->isInvalidDecl())
    return unknown();
  if (Variable->getType()->isReferenceType()) {
    if (Target.is(Function::HostOnly) && Owner.isInitializedInCode(*Variable))
      return load(staticVariable(*Variable, Loc), Variable->getType(), Loc);
    const Expr *Referent = UnitLowering::fixedReferent(*Variable);
    // The other pass may bind it to something else.
    return Referent && !Owner.variesByPass(*Variable) ? value(Referent)
                                                      : unknown();
  }
  return staticVariable(*Variable, Loc);
}

Id FunctionLowering::staticVariable(const VarDecl &D, SourceLocation Loc) {
  return at(node(Op::Global, {}, Owner.global(D)), Loc);
}

Id FunctionLowering::addressOf(const FunctionDecl &D, SourceLocation Loc) {
  uint32_t Index = Owner.modelledFunction(D);
  if (Index)
    Mentioned.push_back(Index);
  else
    Owner.noteAddressTaken(Index = mention(D));
  return at(node(Op::Function, {}, Index), Loc);
}

Id FunctionLowering::read(const Expr &Source) {
  const Expr *E = Source.IgnoreParens();
  if (const auto *Use = dyn_cast<DeclRefExpr>(E)) {
    if (Id Value = Values.lookup(Use->getDecl());
        Value && !llvm::is_contained(Remapped, identifierOf(*Use->getDecl())))
      return Value;
    const auto *Variable = dyn_cast<VarDecl>(Use->getDecl());
    if (Variable && Variable->getType().isConstQualified() &&
        !Addresses.count(Variable) && !Captures.count(Variable)) {
      bool MayBeOtherSide =
          !Target.is(Context.getLangOpts().CUDAIsDevice ? Function::DeviceOnly
                                                        : Function::HostOnly);
      if (MayBeOtherSide && Owner.variesByPass(*Variable))
        return unknown();
      if (std::optional<Id> Known = folded(*E))
        return *Known;
    }
  }
  if (const auto *Member = dyn_cast<MemberExpr>(E)) {
    if (const auto *Field = dyn_cast<FieldDecl>(Member->getMemberDecl());
        Field && Field->getType()->isIntegerType())
      if (std::optional<Id> Modelled = ModelLowering::lowerField(*this, *Field))
        return *Modelled;
    if (std::optional<Id> Known =
            isa<VarDecl>(Member->getMemberDecl()) ? folded(*E) : std::nullopt)
      return *Known;
  }
  if (E->refersToBitField())
    return unknown({at(node(Op::Access, {value(E)}), E->getExprLoc())});
  llvm::SaveAndRestore Use(PlainUse, E);
  Id Loaded = load(value(E), E->getType(), E->getExprLoc());
  const auto *Field =
      isa<MemberExpr>(E)
          ? dyn_cast<FieldDecl>(llvm::cast<MemberExpr>(E)->getMemberDecl())
          : nullptr;
  return Field ? fromField(Loaded, *Field) : Loaded;
}

Id FunctionLowering::member(const MemberExpr &E) {
  if (isa<EnumConstantDecl>(E.getMemberDecl()))
    return folded(E).value_or(0);
  const auto *Field = dyn_cast<FieldDecl>(E.getMemberDecl());
  if (!Field || llvm::is_contained(Remapped, identifierOf(*Field)))
    return reference(*E.getMemberDecl(), E.getMemberLoc());
  if (&E != PlainUse && !E.getType().isConstQualified())
    Owner.classes().noteStore(*Field, nullptr);
  Id Address = field(objectOf(E), *Field);
  // In C, a member of a returned struct is a value.
  bool Loads = Field->getType()->isReferenceType() ||
               (E.isPRValue() && !isAggregate(E.getType()));
  return Loads ? load(Address, Field->getType(), E.getMemberLoc()) : Address;
}

Id FunctionLowering::subscript(const ArraySubscriptExpr &E) {
  const Expr *Base = E.getBase();
  if (!Base->getType()->isPointerType())
    return unknown({node(Op::Clobber, {value(Base)}), value(E.getIdx())});
  QualType Array = Base->IgnoreParenImpCasts()->getType();
  // An array of one element at the end of a struct often stands for more.
  int64_t Extent =
      Array->isConstantArrayType() && size(Array) > size(E.getType())
          ? size(Array)
          : 0;
  return node(Op::Index, {value(Base), value(E.getIdx())}, size(E.getType()),
              Extent);
}

Id FunctionLowering::baseCast(const CastExpr &E, Id Operand, bool ToBase) {
  QualType Derived = ToBase ? E.getSubExpr()->getType() : E.getType();
  const CXXRecordDecl *Class = usableDefinition(
      Derived->isPointerType() ? Derived->getPointeeCXXRecordDecl()
                               : Derived->getAsCXXRecordDecl());
  int64_t Offset = 0;
  for (const CXXBaseSpecifier *Step : E.path()) {
    const CXXRecordDecl *Base =
        usableDefinition(Step->getType()->getAsCXXRecordDecl());
    if (!Class || !Base || Step->isVirtual())
      return node(Op::Index, {Operand, unknown()}, 1);
    Offset += Context.getASTRecordLayout(Class)
                  .getBaseClassOffset(Base)
                  .getQuantity();
    Class = Base;
  }
  return offset(Operand, ToBase ? Offset : -Offset);
}

Id FunctionLowering::cast(const CastExpr &E) {
  const Expr *Source = E.getSubExpr();
  switch (E.getCastKind()) {
  case CK_LValueToRValue:
    return read(*Source);
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
    return baseCast(E, value(Source), /*ToBase=*/true);
  case CK_BaseToDerived:
    return baseCast(E, value(Source), /*ToBase=*/false);
  case CK_NullToPointer:
    return flagged(at(constant(0), E.getExprLoc()), Node::IsPointer);
  case CK_PointerToBoolean:
  case CK_IntegralToBoolean:
  case CK_FloatingToBoolean: {
    Id Operand = value(Source);
    if (const Node &Known = Target.Nodes[Operand]; Known.Code == Op::Const)
      return constant(Known.number() != 0);
    return node(Op::Not, {node(Op::Not, {Operand})});
  }
  case CK_BitCast: {
    // An argument array holds void pointers; remember what they point to.
    QualType Pointee = Source->getType()->isPointerType()
                           ? Source->getType()->getPointeeType()
                           : QualType();
    if (Source->getType()->isVoidPointerType() && Current &&
        libraryOf(*Current) != Library::Standard)
      Owner.classes().noteCast(E.getType()->getPointeeCXXRecordDecl());
    if (QualType Wanted = E.getType()->getPointeeType();
        !Pointee.isNull() && !Target.is(Function::HostOnly) && size(Wanted) &&
        Wanted->isRecordType() &&
        (!size(Pointee) ||
         Context.getTypeAlign(Wanted) > Context.getTypeAlign(Pointee)))
      Target.Flags |= Function::Realigns;
    // An allocator may store through it.
    if (!Pointee.isNull() && Pointee->isPointerType())
      notePlaced(Pointee->getPointeeType());
    if (E.getType()->isVoidPointerType() && size(Pointee))
      return node(Op::Typed, {value(Source)}, Owner.type(Pointee));
    return value(Source);
  }
  case CK_PointerToIntegral:
    return size(E.getType()) < size(Source->getType())
               ? unknown({value(Source)})
               : value(Source);
  case CK_IntegralCast:
    if (std::optional<Id> Known =
            isa<IntegerLiteral, UnaryOperator>(Source->IgnoreParens())
                ? folded(E)
                : std::nullopt)
      return *Known;
    return value(Source);
  case CK_IntegralToFloating: {
    Id Operand = value(Source);
    const Node &Known = Target.Nodes[Operand];
    return Known.Code == Op::Const && !Known.number()
               ? Operand
               : unknown({Operand}, Traits::Free);
  }
  case CK_FloatingToIntegral:
    if (const Expr *Whole = roundedInteger(*Source))
      return value(Whole);
    return unknown({value(Source)}, Traits::Free);
  case CK_NoOp:
  case CK_ArrayToPointerDecay:
  case CK_FunctionToPointerDecay:
  case CK_LValueBitCast:
  case CK_IntegralToPointer:
  case CK_FloatingCast:
  case CK_UserDefinedConversion:
  case CK_ConstructorConversion:
  case CK_AddressSpaceConversion:
  case CK_ToVoid:
    return value(Source);
  case CK_LValueToRValueBitCast:
    return load(value(Source), E.getType(), E.getExprLoc());
  case CK_Dynamic:
    return unknown({node(Op::Clobber, {value(Source)})});
  default:
    return unknown({value(Source)}, Traits::Free);
  }
}

Id FunctionLowering::unary(const UnaryOperator &E) {
  const Expr *Operand = E.getSubExpr();
  QualType Type = Operand->getType();
  switch (E.getOpcode()) {
  case UO_AddrOf:
    if (Target.is(Function::HostOnly))
      Owner.noteHostWrite(*Operand);
    // A pointer to a method that is not virtual is simply its address.
    if (const auto *Method = dyn_cast_or_null<CXXMethodDecl>(
            Operand->getReferencedDeclOfCallee());
        Method && !Method->isVirtual())
      return addressOf(*Method, E.getExprLoc());
    return E.getType()->isMemberPointerType()
               ? sequence({value(Operand), unknown()})
               : value(Operand);
  case UO_Deref:
  case UO_Plus:
  case UO_Extension:
    return value(Operand);
  case UO_LNot:
    return node(Op::Not, {value(Operand)});
  case UO_Minus:
    return arithmetic(BO_Sub, constant(0), Type, value(Operand), Type);
  case UO_Not:
    return arithmetic(BO_Xor, value(Operand), Type, constant(-1), Type);
  case UO_PreInc:
  case UO_PreDec:
  case UO_PostInc:
  case UO_PostDec:
    if (Operand->refersToBitField())
      return unknown({value(Operand)});
    return let(value(Operand), [&](Id Address) {
      return let(load(Address, Type, E.getExprLoc()), [&](Id Old) {
        Id New = arithmetic(E.isIncrementOp() ? BO_Add : BO_Sub, Old, Type,
                            constant(1), Context.IntTy);
        Id Update = store(Address, New, Type, E.getExprLoc());
        return sequence({Update, E.isPostfix()   ? Old
                                 : E.isGLValue() ? Address
                                                 : 0});
      });
    });
  default:
    return unknown({value(Operand)});
  }
}

Id FunctionLowering::arithmetic(BinaryOperatorKind Kind, Id Left,
                                QualType LeftType, Id Right,
                                QualType RightType) {
  auto Apply = [&](Operator How, Id A, Id B) {
    return flagged(binary(How, A, B),
                   LeftType->isUnsignedIntegerType() ? Node::Unsigned
                   : LeftType->isRealFloatingType()  ? Node::Inexact
                                                     : 0);
  };
  auto Negate = [&](Id N) { return node(Op::Not, {N}); };
  // Operands have effects, so a swapped comparison still runs them in order.
  auto Greater = [&] {
    return let(Left,
               [&](Id First) { return Apply(Operator::Less, Right, First); });
  };
  if (Kind == BO_EQ || Kind == BO_NE)
    return Kind == BO_EQ ? Apply(Operator::Equal, Left, Right)
                         : Negate(Apply(Operator::Equal, Left, Right));
  auto IsExact = [](QualType Type) {
    return Type->isIntegralOrEnumerationType() || Type->isPointerType();
  };
  // Of floating-point numbers only zero is known, and it compares rightly.
  if ((!IsExact(LeftType) || !IsExact(RightType)) &&
      !(BinaryOperator::isRelationalOp(Kind) && LeftType->isRealFloatingType()))
    return unknown({Left, Right}, Traits::Free);
  if (BinaryOperator::isAdditiveOp(Kind) &&
      LeftType->isPointerType() != RightType->isPointerType()) {
    if (RightType->isPointerType()) {
      std::swap(Left, Right);
      std::swap(LeftType, RightType);
    }
    int64_t Step = std::max<int64_t>(size(LeftType->getPointeeType()), 1);
    return node(Op::Index, {Left, Right}, Kind == BO_Add ? Step : -Step);
  }
  switch (Kind) {
  case BO_Sub:
    if (LeftType->isPointerType())
      return binary(
          Operator::Div, binary(Operator::Sub, Left, Right),
          constant(std::max<int64_t>(size(LeftType->getPointeeType()), 1)));
    return Apply(Operator::Sub, Left, Right);
  case BO_Add:
    return Apply(Operator::Add, Left, Right);
  case BO_Mul:
    return Apply(Operator::Mul, Left, Right);
  case BO_Div:
    return Apply(Operator::Div, Left, Right);
  case BO_Rem:
    return Apply(Operator::Rem, Left, Right);
  case BO_Shl:
    return Apply(Operator::Shl, Left, Right);
  case BO_Shr:
    return Apply(Operator::Shr, Left, Right);
  case BO_And:
    return Apply(Operator::And, Left, Right);
  case BO_Or:
    return Apply(Operator::Or, Left, Right);
  case BO_Xor:
    return Apply(Operator::Xor, Left, Right);
  case BO_LT:
    return Apply(Operator::Less, Left, Right);
  case BO_GE:
    return Negate(Apply(Operator::Less, Left, Right));
  case BO_GT:
    return Greater();
  case BO_LE:
    return Negate(Greater());
  default:
    return unknown({Left, Right}, Traits::Free);
  }
}

Id FunctionLowering::binaryExpression(const BinaryOperator &E) {
  const Expr *Left = E.getLHS(), *Right = E.getRHS();
  QualType Type = Left->getType();
  SourceLocation Loc = Left->getExprLoc();
  if (E.isLogicalOp()) {
    Id First = value(Left);
    Id Second = conditionally(
        [&] { return node(Op::Not, {node(Op::Not, {value(Right)})}); });
    return E.getOpcode() == BO_LAnd
               ? node(Op::If, {First, Second, constant(0)})
               : node(Op::If, {First, constant(1), Second});
  }
  if (E.isCommaOp())
    return sequence({value(Left), value(Right)});
  if (E.isPtrMemOp())
    return node(Op::Index, {value(Left), unknown({value(Right)})}, 1);
  if (!E.isAssignmentOp()) {
    Id First = value(Left);
    return arithmetic(E.getOpcode(), First, Type, value(Right),
                      Right->getType());
  }
  if (Target.is(Function::HostOnly))
    Owner.noteHostWrite(*Left);
  if (const auto *Field = dyn_cast_or_null<FieldDecl>(
          isa<MemberExpr>(Left) ? Left->getReferencedDeclOfCallee() : nullptr);
      Field && E.getOpcode() == BO_Assign)
    Owner.classes().noteStore(*Field, Right);
  return let(value(Right), [&](Id Assigned) {
    llvm::SaveAndRestore Use(PlainUse, Left);
    return let(value(Left), [&](Id Address) {
      if (Left->refersToBitField())
        return sequence({flagged(at(node(Op::Access, {Address}), Loc),
                                 Node::Writes | Node::KeepsContents),
                         unknown()});
      if (isAggregate(Type))
        return sequence(
            {at(node(Op::Copy, {Address, Assigned}, 0, size(Type)), Loc),
             Address});
      if (E.isCompoundAssignmentOp())
        Assigned = arithmetic(
            BinaryOperator::getOpForCompoundAssignment(E.getOpcode()),
            load(Address, Type, Loc), Type, Assigned, Right->getType());
      return sequence(
          {store(Address, Assigned, Type, Loc), E.isGLValue() ? Address : 0});
    });
  });
}

Id FunctionLowering::choice(const AbstractConditionalOperator &E,
                            llvm::function_ref<Id(const Expr *)> Arm) {
  auto Branch = [&] {
    Id Test = value(E.getCond());
    return conditionally([&] {
      return node(Op::If, {Test, Arm(E.getTrueExpr()), Arm(E.getFalseExpr())});
    });
  };
  const auto *Short = dyn_cast<BinaryConditionalOperator>(&E);
  if (!Short)
    return Branch();
  return let(value(Short->getCommon()), [&](Id Common) {
    Values[Short->getOpaqueValue()] = Common;
    return Branch();
  });
}

} // namespace launchlint
