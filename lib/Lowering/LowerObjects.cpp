//===- LowerObjects.cpp - Lowers the life of objects ----------------------===//
//
// Initialization, copies, closures, new and delete, and the parts of
// constructors and destructors that their bodies do not show.
//
//===----------------------------------------------------------------------===//

#include "Lowering/HiddenCalls.h"
#include "Lowering/ModelLowering.h"
#include "Lowering/Types.h"
#include "Models/Algorithms.h"
#include "Models/Library.h"
#include "Source/TypeParts.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/RecordLayout.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace launchlint {

using Id = uint32_t;

/// Longer arrays are not followed element by element.
constexpr unsigned MaxListedElements = 128;
constexpr int64_t MaxConstructedElements = 4;

Id FunctionLowering::initialize(Id Address, QualType Type, const Expr *Init) {
  llvm::SaveAndRestore Nesting(Depth, Depth + 1);
  if (!Init || isa<NoInitExpr>(Init))
    return 0;
  if (Depth > MaxDepth || Init->getType().isNull() || Init->containsErrors() ||
      Init->isInstantiationDependent())
    return abandon();
  if (isAggregate(Type))
    return initializeAggregate(Address, *Init);
  return store(Address, value(Init), Type, Init->getExprLoc());
}

/// The operand of an expression that only wraps how an object is initialized.
static const Expr *wrappedInitializer(const Expr &E) {
  if (const auto *Paren = dyn_cast<ParenExpr>(&E))
    return Paren->getSubExpr();
  if (const auto *Full = dyn_cast<FullExpr>(&E))
    return Full->getSubExpr();
  if (const auto *Bind = dyn_cast<CXXBindTemporaryExpr>(&E))
    return Bind->getSubExpr();
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(&E))
    return Default->getExpr();
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(&E))
    return Default->getExpr();
  if (const auto *Literal = dyn_cast<CompoundLiteralExpr>(&E))
    return Literal->getInitializer();
  if (const auto *List = dyn_cast<InitListExpr>(&E))
    return List->isSemanticForm() && List->isTransparent() ? List->getInit(0)
                                                           : nullptr;
  if (const auto *Cast = dyn_cast<CastExpr>(&E))
    if (llvm::is_contained({CK_NoOp, CK_ConstructorConversion,
                            CK_UserDefinedConversion, CK_LValueToRValue,
                            CK_LValueToRValueBitCast},
                           Cast->getCastKind()))
      return Cast->getSubExpr();
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(&E);
      Construct && Construct->isElidable())
    if (const auto *Temporary =
            dyn_cast<MaterializeTemporaryExpr>(Construct->getArg(0)))
      return Temporary->getSubExpr();
  return nullptr;
}

Id FunctionLowering::initializeAggregate(Id Address, const Expr &E) {
  QualType Type = E.getType();
  if (isa<StringLiteral>(E))
    return clobber(Address, Type);
  if (E.isGLValue())
    return at(
        node(Op::Copy, {Address, value(&E)}, 0, dataBytesOf(Type, Context)),
        E.getExprLoc());
  if (const Expr *Inner = wrappedInitializer(E))
    return initialize(Address, Type, Inner);
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(&E))
    return construct(Address, *Construct);
  if (const auto *Call = dyn_cast<CallExpr>(&E))
    return call(*Call, Address);
  if (const auto *Lambda = dyn_cast<LambdaExpr>(&E))
    return closure(Address, *Lambda);
  if (const auto *List = dyn_cast<InitListExpr>(&E))
    return List->isStringLiteralInit()
               ? clobber(Address, Type)
               : initializeList(Address, E,
                                {List->getInits(), List->getNumInits()},
                                List->getArrayFiller(),
                                List->getInitializedFieldInUnion());
  if (const auto *List = dyn_cast<CXXParenListInitExpr>(&E))
    return initializeList(
        Address, E, SmallVector<const Expr *>(List->getInitExprs()),
        List->getArrayFiller(), List->getInitializedFieldInUnion());
  if (isa<ImplicitValueInitExpr, CXXScalarValueInitExpr>(E))
    return zero(Address, Type);
  if (const auto *Conditional = dyn_cast<AbstractConditionalOperator>(&E))
    return choice(*Conditional, [&](const Expr *Arm) {
      return Arm->getType()->isVoidType() ? value(Arm)
                                          : initialize(Address, Type, Arm);
    });
  if (const auto *Binary = dyn_cast<BinaryOperator>(&E)) {
    if (Binary->isCommaOp())
      return sequence({value(Binary->getLHS()),
                       initialize(Address, Type, Binary->getRHS())});
    return node(Op::Copy, {Address, binaryExpression(*Binary)}, 0, size(Type));
  }
  if (const auto *Member = dyn_cast<MemberExpr>(&E))
    return node(Op::Copy, {Address, member(*Member)}, 0, size(Type));
  if (const auto *Loop = dyn_cast<ArrayInitLoopExpr>(&E);
      Loop && Type.isTriviallyCopyableType(Context))
    return at(node(Op::Copy,
                   {Address, value(Loop->getCommonExpr()->getSourceExpr())}, 0,
                   size(Type)),
              E.getExprLoc());
  if (const auto *List = dyn_cast<CXXStdInitializerListExpr>(&E)) {
    Id Elements = value(List->getSubExpr());
    const ConstantArrayType *Array =
        Context.getAsConstantArrayType(List->getSubExpr()->getType());
    return sequence(
        {store(Address, Elements, Context.VoidPtrTy, E.getExprLoc()),
         store(offset(Address, size(Context.VoidPtrTy)),
               constant(Array ? static_cast<int64_t>(Array->getZExtSize()) : 0),
               Context.LongLongTy, E.getExprLoc())});
  }
  if (const auto *Inherited = dyn_cast<CXXInheritedCtorInitExpr>(&E)) {
    Ids Operands = {Address};
    llvm::append_range(Operands, Parameters);
    return invoke(*Inherited->getConstructor(), Operands, {}, E.getExprLoc());
  }
  if (isa<StmtExpr, CoawaitExpr>(E))
    return abandon("a statement within an expression");
  return clobber(Address, Type);
}

Id FunctionLowering::initializeList(Id Address, const Expr &E,
                                    ArrayRef<const Expr *> Items,
                                    const Expr *Filler,
                                    const FieldDecl *UnionField) {
  QualType Type = E.getType();
  Ids Steps;
  if (const ArrayType *Array = Context.getAsArrayType(Type)) {
    QualType Element = Array->getElementType();
    if (Items.size() > MaxListedElements && Element->isArithmeticType())
      return clobber(Address, Type);
    if (Filler)
      Steps.push_back(isa<ImplicitValueInitExpr>(Filler)
                          ? node(Op::Zero, {Address}, 0, size(Type))
                          : clobber(Address, Type));
    for (auto [I, Item] : llvm::enumerate(Items))
      Steps.push_back(
          initialize(offset(Address, static_cast<int64_t>(I) * size(Element)),
                     Element, Item));
    return sequence(Steps);
  }

  const RecordDecl *Class =
      size(Type) ? Type->getAsRecordDecl()->getDefinition() : nullptr;
  if (!Class)
    return abandon();
  if (const auto *Derived = dyn_cast<CXXRecordDecl>(Class))
    for (const CXXBaseSpecifier &Base : Derived->bases()) {
      const CXXRecordDecl *BaseClass =
          usableDefinition(Base.getType()->getAsCXXRecordDecl());
      if (!BaseClass || Items.empty())
        return abandon();
      Steps.push_back(
          initialize(offset(Address, Context.getASTRecordLayout(Class)
                                         .getBaseClassOffset(BaseClass)
                                         .getQuantity()),
                     Base.getType(), Items.front()));
      Items = Items.drop_front();
    }
  if (Class->isUnion())
    Steps.push_back(node(Op::Zero, {Address}, 0, size(Type)));
  for (const FieldDecl *Field : Class->fields()) {
    if (Field->isUnnamedBitField() ||
        (Class->isUnion() && Field != UnionField) || Items.empty())
      continue;
    const Expr *Item = Items.front();
    Items = Items.drop_front();
    Owner.classes().noteStore(*Field, Item);
    llvm::SaveAndRestore Self(InitializedObject,
                              isa_and_nonnull<CXXDefaultInitExpr>(Item)
                                  ? Address
                                  : InitializedObject);
    Steps.push_back(Field->isBitField() ? value(Item)
                                        : initialize(field(Address, *Field),
                                                     Field->getType(), Item));
  }
  return sequence(Steps);
}

Id FunctionLowering::zero(Id Address, QualType Type) {
  int64_t Size = dataBytesOf(Type, Context);
  return Size ? node(Op::Zero, {Address}, 0, Size) : 0;
}

Id FunctionLowering::construct(Id Address, const CXXConstructExpr &E) {
  const CXXConstructorDecl &Constructor = *E.getConstructor();
  QualType Type = E.getType();
  if (Constructor.isTrivial() && E.getNumArgs() == 1)
    return copy(Address, value(E.getArg(0)), Type, E.getExprLoc());
  Ids Steps = {E.requiresZeroInitialization() ? zero(Address, Type) : 0};
  if (Constructor.isTrivial())
    return Steps.front();
  int64_t Step = size(Context.getBaseElementType(Type));
  if (!Step || !size(Type) || size(Type) / Step > MaxConstructedElements)
    return sequence({mayWait(), clobber(Address, Type)});
  // A class that only adds methods to one with a model is built as that is.
  const CXXConstructorDecl *Inherited =
      Constructor.getInheritedConstructor().getConstructor();
  if (Inherited && (!Owner.models().replacesFields(Inherited->getParent()) ||
                    size(typeOf(*Inherited->getParent())) != Step))
    Inherited = nullptr;
  for (int64_t Offset = 0; Offset != size(Type); Offset += Step) {
    Id Object = node(
        Op::Field, {Address}, Offset,
        E.getConstructionKind() == CXXConstructionKind::Complete ? Step : 0);
    CallParts Call = {Inherited ? Inherited : &Constructor,
                      nullptr,
                      {E.getArgs(), E.getNumArgs()},
                      Context.VoidTy,
                      0,
                      E.getExprLoc(),
                      Object};
    std::optional<Id> Modelled = ModelLowering(*this, Call).lower();
    if (!Modelled)
      Modelled = numberClassCall({&Constructor,
                                  nullptr,
                                  {E.getArgs(), E.getNumArgs()},
                                  Context.getBaseElementType(Type),
                                  Object,
                                  E.getExprLoc()});
    Steps.push_back(Modelled ? *Modelled
                             : invoke(Constructor, {Object},
                                      {E.getArgs(), E.getNumArgs()},
                                      E.getExprLoc()));
  }
  return sequence(Steps);
}

Id FunctionLowering::closure(Id Address, const LambdaExpr &E) {
  const CXXRecordDecl *Class = usableDefinition(E.getLambdaClass());
  if (!Class)
    return abandon();
  // Code out of sight, such as a thread, may be what calls it.
  for (const CXXMethodDecl *Operator : callOperators(*Class))
    if (const auto *Device = Operator->getAttr<CUDADeviceAttr>();
        !Device || Device->isImplicit())
      Owner.noteAddressTaken(mention(*Operator));
  Ids Steps = {markCapturedThis(E)};
  for (auto [Field, Init] : llvm::zip(Class->fields(), E.capture_inits()))
    Steps.push_back(initialize(field(Address, *Field), Field->getType(), Init));
  return sequence(Steps);
}

Id FunctionLowering::materialize(const Expr &E, StorageDuration Lasts) {
  return temporary(E.getType(), E.getExprLoc(), [&](Id Address) {
    Id Init = initialize(Address, E.getType(), &E);
    if (Lasts != SD_FullExpression && Lasts != SD_Automatic)
      return Init;
    // An object that one branch makes may not be there to destroy.
    if (Id Cleanup = ConditionalDepth
                         ? skipDestructor(E.getType())
                         : destroy(Address, E.getType(), E.getExprLoc()))
      (Lasts == SD_Automatic ? Cleanups : Temporaries).push_back(Cleanup);
    return Init;
  });
}

Id FunctionLowering::skipDestructor(QualType Type) {
  return !Type.isNull() && releasesByUserCode(Type) ? mayWait() : 0;
}

Id FunctionLowering::destroy(Id Address, QualType Type, SourceLocation Loc) {
  if (Type->isArrayType())
    return skipDestructor(Type);
  const CXXRecordDecl *Class = usableDefinition(Type->getAsCXXRecordDecl());
  if (!Class || Class->hasTrivialDestructor() || !Class->getDestructor())
    return 0;
  const FunctionDecl &Destructor = *Class->getDestructor();
  CallParts Call = {&Destructor, nullptr, {}, Context.VoidTy, 0, Loc, Address};
  if (std::optional<Id> Modelled = ModelLowering(*this, Call).lower())
    return *Modelled;
  if (!Owner.follows(Destructor, Destructor.getLocation()))
    return skipDestructor(Type);
  Owner.noteUse(Destructor);
  return invoke(Destructor, {Address}, {}, Loc);
}

Id FunctionLowering::destroyDynamically(Id Address, QualType Type,
                                        SourceLocation Loc) {
  const CXXRecordDecl *Class = usableDefinition(Type->getAsCXXRecordDecl());
  const CXXDestructorDecl *Destructor =
      Class ? Class->getDestructor() : nullptr;
  if (!Destructor || !Destructor->isVirtual())
    return destroy(Address, Type, Loc);
  return flagged(
      at(node(Op::CallVirtual, {Address}, virtualKey(*Destructor)), Loc),
      Node::OnlyDestroys);
}

Space FunctionLowering::heapSpace() const {
  constexpr Space Spaces[] = {Space::Host, Space::Device, Space::Pinned,
                              Space::Managed, Space::Unknown};
  return Spaces[static_cast<unsigned>(Owner.unit().Options.Heap)];
}

Id FunctionLowering::allocateByNew(Id Bytes, SourceLocation Loc,
                                   StringRef Name) {
  return flagged(
      at(node(Op::Allocate, {Bytes}, static_cast<int64_t>(heapSpace())), Loc,
         Name),
      Node::ByNew);
}

Id FunctionLowering::freeByDelete(Id Address, SourceLocation Loc,
                                  StringRef Name) {
  Space Where = heapSpace() == Space::Host ? Space::Host : Space::Unknown;
  return flagged(
      at(node(Op::Free, {Address}, static_cast<int64_t>(Where)), Loc, Name),
      Node::ByNew);
}

/// Initializes the unit's static objects, as happens before main.
Id FunctionLowering::startUp() {
  Ids Steps;
  // To name one gives it its first value, before any kernel can change that.
  for (const VarDecl *D : Owner.devicePointerVariables())
    Steps.push_back(staticVariable(*D, D->getLocation()));
  for (const FunctionDecl *F : Owner.unit().Functions)
    if (F->hasAttr<ConstructorAttr>() && F->doesThisDeclarationHaveABody() &&
        !F->isDependentContext())
      Steps.push_back(invoke(*F, {}, {}, F->getLocation()));
  for (const VarDecl *D : Owner.startUpVariables()) {
    Id Address = staticVariable(*D, D->getLocation());
    Steps.push_back(fullExpression(
        [&] { return initialize(Address, D->getType(), D->getInit()); }));
    // Each thread has its own.
    if (D->getTLSKind())
      Steps.push_back(clobber(Address, D->getType()));
  }
  return sequence(Steps);
}

Id FunctionLowering::newExpression(const CXXNewExpr &E) {
  const FunctionDecl *Allocator = E.getOperatorNew();
  if (!Allocator)
    return abandon();
  QualType Type = E.getAllocatedType();
  std::optional<const Expr *> Length = E.getArraySize();
  Id Count = Length && *Length ? value(*Length) : constant(1);
  Id Memory = 0;
  if (Allocator->isReplaceableGlobalAllocationFunction() &&
      Target.is(Function::HostOnly))
    Owner.classes().noteBuilt(Type->getAsCXXRecordDecl(), E.getBeginLoc());
  else
    notePlaced(Type);
  if (Allocator->isReservedGlobalPlacementOperator())
    Memory = value(E.getPlacementArg(0));
  else if (Allocator->isReplaceableGlobalAllocationFunction() &&
           (!Allocator->hasBody() ||
            Owner.isInSystemHeader(*Allocator->getDefinition())))
    Memory = allocateByNew(
        binary(Operator::Mul, std::exchange(Count, 0), constant(size(Type))),
        E.getBeginLoc(), "new");
  else
    Memory = invoke(
        *Allocator,
        E.passAlignment() ? Ids{unknown(), unknown()} : Ids{unknown()},
        SmallVector<const Expr *>(E.placement_arguments()), E.getBeginLoc());
  return sequence(
      {Count, let(Memory, [&](Id Address) {
         const Expr *Init = E.getInitializer();
         if (!Init || !E.isArray())
           return sequence({initialize(Address, Type, Init), Address});
         bool IsListed = isa<InitListExpr>(Init) && !Init->containsErrors() &&
                         Init->getType()->isConstantArrayType();
         if (IsListed)
           return sequence(
               {initialize(Address, Init->getType(), Init), Address});
         // The elements' constructors are left out.
         const CXXRecordDecl *Class = usableDefinition(
             Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl());
         return sequence(
             {Class && Class->hasNonTrivialDefaultConstructor() ? mayWait() : 0,
              Address});
       })});
}

Id FunctionLowering::deleteExpression(const CXXDeleteExpr &E) {
  const FunctionDecl *Deallocator = E.getOperatorDelete();
  const CXXRecordDecl *Class =
      E.getDestroyedType().isNull()
          ? nullptr
          : usableDefinition(E.getDestroyedType()->getAsCXXRecordDecl());
  // The dynamic type may have a destructor and an operator delete of its own.
  bool IsVirtual =
      Class && Class->getDestructor() && Class->getDestructor()->isVirtual();
  return let(value(E.getArgument()), [&](Id Address) {
    if (!Deallocator)
      return node(Op::Clobber, {Address});
    if (IsVirtual)
      return node(Op::If, {Address,
                           destroyDynamically(Address, E.getDestroyedType(),
                                              E.getBeginLoc()),
                           0});
    Id Destruction =
        Class && !E.isArrayForm()
            ? destroy(Address, E.getDestroyedType(), E.getBeginLoc())
            : skipDestructor(E.getDestroyedType());
    Id Release = Deallocator->isReplaceableGlobalAllocationFunction()
                     ? freeByDelete(Address, E.getBeginLoc(), "delete")
                     : invoke(*Deallocator, {Address}, {}, E.getBeginLoc());
    return node(Op::If, {Address, sequence({Destruction, Release}), 0});
  });
}

Id FunctionLowering::constructorPrologue(const CXXConstructorDecl &D) {
  const CXXRecordDecl *Class = usableDefinition(D.getParent());
  if (!Class)
    return abandon();
  const ASTRecordLayout &Layout = Context.getASTRecordLayout(Class);
  Ids Bases, Members;
  if (Class->getNumVBases())
    Bases.push_back(node(Op::Clobber, {This}));
  for (const CXXCtorInitializer *Init : D.inits()) {
    const Expr *E = Init->getInit();
    if (Init->isDelegatingInitializer())
      return fullExpression([&] { return initialize(This, E->getType(), E); });
    if (Init->isBaseInitializer()) {
      const CXXRecordDecl *Base =
          usableDefinition(Init->getBaseClass()->getAsCXXRecordDecl());
      if (!Base || Init->isBaseVirtual())
        continue;
      Id Subobject =
          offset(This, Layout.getBaseClassOffset(Base).getQuantity());
      Bases.push_back(fullExpression(
          [&] { return initialize(Subobject, E->getType(), E); }));
      // Calls through a secondary base would need the object's address
      // adjusted.
      if (Base->isDynamicClass() && Base != Layout.getPrimaryBase())
        Bases.push_back(clobber(Subobject, Context.VoidPtrTy));
      continue;
    }
    Id Address = This;
    if (const IndirectFieldDecl *Indirect = Init->getIndirectMember())
      for (const NamedDecl *Link : Indirect->chain().drop_back())
        Address = field(Address, *llvm::cast<FieldDecl>(Link));
    const FieldDecl &Field = *Init->getAnyMember();
    Owner.classes().noteStore(Field, E);
    if (!Field.isBitField())
      Members.push_back(fullExpression([&] {
        return initialize(field(Address, Field), Field.getType(), E);
      }));
  }
  Bases.push_back(setTable(*Class, D.getLocation()));
  llvm::append_range(Bases, Members);
  return sequence(Bases);
}

Id FunctionLowering::setTable(const CXXRecordDecl &Class, SourceLocation Loc) {
  if (!Class.isPolymorphic())
    return 0;
  uint32_t Table = Owner.table(Class);
  for (const auto &[Key, Method] : Owner.tableAt(Table).Methods)
    Mentioned.push_back(Method);
  return store(This, at(node(Op::VTable, {}, Table), Loc), Context.VoidPtrTy,
               Loc);
}

Id FunctionLowering::destructorEpilogue(const CXXDestructorDecl &D) {
  const CXXRecordDecl *Class = usableDefinition(D.getParent());
  if (!Class || Class->isUnion())
    return 0;
  Ids Steps;
  for (const CXXBaseSpecifier &Base : Class->vbases())
    Steps.push_back(skipDestructor(Base.getType()));
  for (const CXXBaseSpecifier &Base : Class->bases())
    if (const CXXRecordDecl *BaseClass =
            usableDefinition(Base.getType()->getAsCXXRecordDecl());
        BaseClass && !Base.isVirtual())
      Steps.push_back(destroy(offset(This, Context.getASTRecordLayout(Class)
                                               .getBaseClassOffset(BaseClass)
                                               .getQuantity()),
                              Base.getType(), D.getLocation()));
  for (const FieldDecl *Field : Class->fields())
    if (Field->getType().isDestructedType() &&
        !Field->isAnonymousStructOrUnion())
      Steps.push_back(
          destroy(field(This, *Field), Field->getType(), Field->getLocation()));
  std::reverse(Steps.begin(), Steps.end());
  return sequence(Steps);
}

} // namespace launchlint
