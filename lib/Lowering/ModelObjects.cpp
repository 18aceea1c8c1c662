//===- ModelObjects.cpp - The primitives for containers and callables -----===//
//
// To construct an element as emplace does, the library's own new-expression is
// found and lowered with the caller's arguments, so Clang has chosen the
// constructor. Where that fails, the arguments escape.
//
//===----------------------------------------------------------------------===//

#include "Lowering/ModelLowering.h"
#include "Lowering/Types.h"
#include "Models/Library.h"
#include "Source/Statements.h"
#include "Source/TypeParts.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace launchlint {

using Id = uint32_t;
using Operand = ModelOperand;

/// Within an owner, after its count.
constexpr int64_t FinalizerOffset = 8, OwnedOffset = 16, DeleterOffset = 24;

static const CXXRecordDecl *recordOf(QualType Type) {
  return Type.isNull() ? nullptr
                       : usableDefinition(Type->isPointerType()
                                              ? Type->getPointeeCXXRecordDecl()
                                              : Type->getAsCXXRecordDecl());
}

Space ModelLowering::spaceOf(const CXXRecordDecl *Container) {
  const CXXRecordDecl *Allocator =
      recordOf(typeNamed(Container, "allocator_type"));
  Space Where =
      Table.spaceOf(Table.classOf(Allocator) ? Allocator : Container).first;
  if (Where != Space::Host)
    Host.Owner.classes().notePlaced(typeNamed(Container, "value_type"));
  return Where == Space::Host ? Host.heapSpace() : Where;
}

std::string ModelLowering::labelOf(const CXXRecordDecl *Container) {
  const ClassModel *Known = Table.classOf(Container);
  if (Known && !Known->Label.empty())
    return Known->Label.str();
  std::string Name = Container ? plainQualifiedName(*Container) : "";
  const CXXRecordDecl *Stating = Table.spaceOf(Container).second;
  return Stating && Stating != Container
             ? Name + "<" + Stating->getNameAsString() + ">"
             : Name;
}

Id ModelLowering::stateElements(FunctionLowering &Host, Id Address,
                                QualType Type, SourceLocation Loc) {
  FunctionLowering::CallParts Call;
  Call.Loc = Loc;
  return ModelLowering(Host, Call).elements({Address, Type, true}).Node;
}

Operand ModelLowering::storage() {
  if (const CXXRecordDecl *Allocator =
          recordOf(typeNamed(Class, "allocator_type"));
      Allocator && libraryOf(*Allocator) == Library::None &&
      !Table.classOf(Allocator))
    for (const CXXMethodDecl *Method : Allocator->methods())
      if (identifierOf(*Method) == "allocate" &&
          Method->getReturnType()->isPointerType()) {
        Host.Owner.noteUse(*Method);
        return pointer(Host.invoke(*Method, {}, {}, Call.Loc));
      }
  return pointer(
      Host.flagged(Host.at(Host.node(Op::Allocate, {0},
                                     static_cast<int64_t>(spaceOf(Class))),
                           Call.Loc, labelOf(Class)),
                   Node::ByNew | Node::InContainer));
}

Operand ModelLowering::elements(const Operand &Container) {
  const CXXRecordDecl *Record = recordOf(Container.Type);
  const ClassModel *Known = Table.classOf(Record);
  if (!Known || Known->Fields.empty())
    return pointer(Host.unknown());
  QualType Type = member(Container, Known->Fields.front().Name).Type;
  Space Where = spaceOf(Record);
  if (Where == Space::Device)
    Host.noteDeviceUse();
  bool HasLength = Known->indexOf("length") == 1U && !Type.isNull();
  Id Buffer =
      Host.node(Op::Buffer, {valueOf(Container)}, static_cast<int64_t>(Where),
                HasLength ? Host.size(Type->getPointeeType()) : 0);
  return {Host.flagged(Host.at(Buffer, Call.Loc, labelOf(Record)),
                       Node::ByNew | (Known->Wraps ? Node::MayWrap : 0)),
          Type};
}

/// Whether a value of the type has anything that the analysis follows.
static bool hasPointerOrCode(QualType Type) {
  bool Found = Type->getBaseElementTypeUnsafe()->isPointerType();
  forEachSubobjectClass(Type, [&](const CXXRecordDecl &Class) {
    Found |= Class.isDynamicClass() || holdsCallable(Class) ||
             (libraryOf(Class) == Library::None &&
              Class.hasUserDeclaredConstructor());
    for (const FieldDecl *Field : Class.fields())
      Found |= Field->getType()
                   ->getBaseElementTypeUnsafe()
                   ->hasPointerRepresentation();
  });
  return Found;
}

/// Whether no constructor that someone wrote takes part in a copy.
static bool copiesMemberwise(const CXXRecordDecl &Whole) {
  bool IsPlain = true;
  forEachSubobjectClass(typeOf(Whole), [&](const CXXRecordDecl &Class) {
    IsPlain &= !Class.hasUserDeclaredCopyConstructor() ||
               Class.hasTrivialCopyConstructor();
  });
  return IsPlain;
}

Id ModelLowering::copyElements(const Operand &To, const Operand &From,
                               const Operand &Count) {
  Operand Target = pointee(To), Source = pointee(From);
  int64_t Size = Host.size(Target.Type);
  const CXXRecordDecl *Record = Size ? recordOf(Target.Type) : nullptr;
  bool IsBitwise =
      Size &&
      (holdsPointers(Target.Type) ||
       (Record && Record->isDynamicClass() && copiesMemberwise(*Record)));
  if (IsBitwise && !Source.Type.isNull() &&
      Context.hasSameUnqualifiedType(Target.Type, Source.Type))
    return Host.flagged(
        here(Host.node(Op::Transfer, {Target.Node, Source.Node,
                                      Host.binary(Operator::Mul, valueOf(Count),
                                                  Host.constant(Size))})),
        Node::IsRemote);
  // A copy constructor may count the owners of what the elements point to.
  Id Counted = Size && hasPointerOrCode(Target.Type)
                   ? Host.flagged(Host.node(Op::Clobber, {Source.Node}),
                                  Node::KeepsFirst)
                   : 0;
  return Host.sequence(
      {Counted, Host.flagged(access(pointer(Target.Node), /*Writes=*/true),
                             Node::IsRemote)});
}

namespace {

/// Follows a pack of arguments through the library, to where it constructs.
struct ConstructionSearch {
  const ParsedUnit &Unit;
  QualType Wanted;
  size_t NumArguments;
  unsigned Left = 24;
  const FunctionDecl *Within = nullptr;
  const Expr *Init = nullptr;

  bool forwardsPack(const FunctionDecl *F) const {
    const FunctionTemplateDecl *Template =
        F ? F->getPrimaryTemplate() : nullptr;
    ArrayRef<ParmVarDecl *> Written =
        Template ? Template->getTemplatedDecl()->parameters()
                 : ArrayRef<ParmVarDecl *>();
    return !Written.empty() && Written.back()->isParameterPack() &&
           F->getNumParams() + 1 == Written.size() + NumArguments &&
           libraryOf(*F) == Library::Standard;
  }

  bool search(const FunctionDecl &F) {
    const FunctionDecl *Definition = Left ? Unit.definitionOf(F) : nullptr;
    if (!Definition || Definition->isInvalidDecl())
      return false;
    --Left;
    SmallVector<const Stmt *> Pending{Definition->getBody()};
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Definition))
      for (const CXXCtorInitializer *Member : Constructor->inits())
        Pending.push_back(Member->getInit());
    for (size_t Next = 0; Next != Pending.size(); ++Next) {
      const Stmt *S = Pending[Next];
      if (!S)
        continue;
      addChildren(*S, Pending);
      const auto *New = dyn_cast<CXXNewExpr>(S);
      if (New && New->getInitializer() && forwardsPack(Definition) &&
          Unit.Context.hasSameUnqualifiedType(New->getAllocatedType(),
                                              Wanted)) {
        Within = Definition;
        Init = New->getInitializer();
        return true;
      }
      const FunctionDecl *Callee =
          isa<CallExpr>(S) ? cast<CallExpr>(S)->getDirectCallee()
          : isa<CXXConstructExpr>(S)
              ? cast<CXXConstructExpr>(S)->getConstructor()
              : nullptr;
      if (forwardsPack(Callee) && search(*Callee))
        return true;
    }
    return false;
  }
};

} // namespace

std::optional<Id>
ModelLowering::constructAsLibraryDoes(Id Address, QualType Type,
                                      ArrayRef<Operand> Arguments) {
  ConstructionSearch Search{Host.Owner.unit(), Type, Arguments.size()};
  if (!llvm::all_of(Arguments,
                    [](const Operand &A) { return A.IsPlace && A.Source; }) ||
      !Search.search(*Call.Callee))
    return std::nullopt;
  for (auto [Parameter, Argument] : llvm::zip(
           Search.Within->parameters().take_back(Arguments.size()), Arguments))
    Host.Addresses[Parameter] = Argument.Node;
  llvm::SaveAndRestore Place(Host.InPlaceOf, Call.Loc);
  return Host.fullExpression(
      [&] { return Host.initialize(Address, Type, Search.Init); });
}

Id ModelLowering::construct(const Operand &Pointer,
                            ArrayRef<Operand> Arguments) {
  Operand Target = pointee(Pointer);
  QualType Type = Target.Type;
  int64_t Size = Host.size(Type);
  return Host.let(Target.Node, [&](Id Address) {
    Target.Node = Address;
    bool IsOne = Arguments.size() == 1 && !Arguments[0].Type.isNull();
    if (Size && !isAggregate(Type) &&
        (Arguments.empty() || (IsOne && !Arguments[0].Type->isRecordType())))
      return assign(Target, Arguments.empty() ? number(Host.constant(0))
                                              : Arguments[0]);
    if (Size && IsOne &&
        Context.hasSameUnqualifiedType(Type, Arguments[0].Type)) {
      const CXXRecordDecl *Record = recordOf(Type);
      const Expr *Source = Arguments[0].Source;
      // A result that was just computed is never destroyed, so it can move.
      bool IsFresh =
          !Source && Host.Target.Nodes[Arguments[0].Node].Code == Op::Sequence;
      if (IsFresh || Type.isTriviallyCopyableType(Context))
        return assign(Target, Arguments[0]);
      // What a library's class leaves behind when it is moved is empty.
      if (Record && libraryOf(*Record) != Library::None && Source &&
          Source->isXValue())
        return Host.sequence(
            {assign(Target, Arguments[0]), Host.zero(Arguments[0].Node, Type)});
    }
    bool Matters = Size && hasPointerOrCode(Type);
    if (std::optional<Id> Exact =
            Matters ? constructAsLibraryDoes(Address, Type, Arguments)
                    : std::nullopt)
      return *Exact;
    FunctionLowering::Ids Steps = {
        access(pointer(Address), /*Writes=*/true, Size)};
    if (Matters && !Arguments.empty())
      Steps.push_back(escape(Arguments));
    else
      for (const Operand &Item : Arguments)
        Steps.push_back(Item.Node);
    return Host.sequence(Steps);
  });
}

Id ModelLowering::constructElements(const Operand &First,
                                    const Operand &Count) {
  Operand Element = pointee(First);
  if (!Element.Type.isNull() && Element.Type->isPointerType())
    return Host.let(Element.Node, [&](Id Start) {
      Id Null =
          Host.flagged(Host.at(Host.constant(0), Call.Loc), Node::IsPointer);
      return repeat(valueOf(Count),
                    [&](Id Index) {
                      return Host.store(Host.node(Op::Index, {Start, Index},
                                                  Host.size(Element.Type)),
                                        Null, Element.Type, Call.Loc);
                    })
          .Node;
    });
  const CXXRecordDecl *Record =
      Element.Type.isNull() || !Element.Type->isRecordType()
          ? nullptr
          : recordOf(Element.Type);
  if (!Record || libraryOf(*Record) != Library::None ||
      !hasPointerOrCode(Element.Type))
    return 0;
  for (const CXXConstructorDecl *Constructor : Record->ctors())
    if (Constructor->isDefaultConstructor() && Constructor->isUserProvided() &&
        !Constructor->getNumParams())
      return Host.let(Element.Node, [&](Id Start) {
        Host.Owner.noteUse(*Constructor);
        return repeat(valueOf(Count),
                      [&](Id Index) {
                        return Host.invoke(*Constructor,
                                           {Host.node(Op::Index, {Start, Index},
                                                      Host.size(Element.Type))},
                                           {}, Call.Loc);
                      })
            .Node;
      });
  return 0;
}

Operand ModelLowering::referent(Operand Item) {
  const ClassModel *Known = Table.classOf(Item.Type);
  if (!Known || !Known->Refers)
    return Item;
  return {Host.load(Item.Node, Context.VoidPtrTy, Call.Loc),
          typeNamed(Item.Type->getAsCXXRecordDecl(), "0"), true};
}

/// What a parameter of type Wanted receives; none if that takes a conversion
/// that the user wrote.
std::optional<Id> ModelLowering::convert(Operand Argument, QualType Wanted) {
  Argument = referent(Argument);
  QualType Type = Wanted.getNonReferenceType();
  if (Argument.Type.isNull())
    return std::nullopt;
  bool IsSame = Context.hasSimilarType(Type, Argument.Type);
  if (Wanted->isReferenceType() && IsSame && Argument.IsPlace)
    return Argument.Node;
  if (!Type->isRecordType() && Argument.Type->isRecordType())
    return std::nullopt;
  if (!Type->isRecordType() && !Wanted->isReferenceType())
    return valueOf(Argument);
  const CXXRecordDecl *Record = Type->isRecordType() ? recordOf(Type) : nullptr;
  bool IsPlain = !Record || (IsSame && Type.isTriviallyCopyableType(Context));
  if (!IsPlain && libraryOf(*Record) == Library::None)
    return std::nullopt;
  return Host.temporary(Type, Call.Loc, [&](Id Copy) {
    return IsPlain ? assign({Copy, Type, true}, Argument)
                   : Host.sequence({Host.clobber(Copy, Type),
                                    Host.node(Op::Clobber, {Argument.Node}, 0,
                                              Host.size(Argument.Type))});
  });
}

Operand ModelLowering::invoke(Operand Callable, ArrayRef<Operand> Arguments) {
  Operands All = {Callable};
  llvm::append_range(All, Arguments);
  Callable = referent(Callable);
  QualType Type = Callable.Type;
  const CXXMethodDecl *Operator = nullptr;
  FunctionLowering::Ids Passed;
  if (const CXXRecordDecl *Record =
          Type.isNull() || !Type->isRecordType() ? nullptr : recordOf(Type)) {
    auto Found = callOperators(*Record);
    llvm::erase_if(Found, [&](const CXXMethodDecl *M) {
      return M->getNumParams() != Arguments.size() || M->isStatic();
    });
    Operator = Found.size() == 1 ? Found.front() : nullptr;
    Type = Operator ? Operator->getType() : QualType();
    Passed = {Callable.Node};
  } else if (!Type.isNull()) {
    Passed = {valueOf(Callable)};
    if (Type->isMemberFunctionPointerType() && !Arguments.empty()) {
      Operand Object = referent(Arguments.front());
      // A smart pointer keeps its object in its first word.
      bool IsSmart = recordOf(Object.Type) && Object.Type->isRecordType() &&
                     libraryOf(*recordOf(Object.Type)) != Library::None;
      Passed.push_back(IsSmart
                           ? Host.load(Object.Node, Context.VoidPtrTy, Call.Loc)
                           : valueOf(Object));
      Arguments = Arguments.drop_front();
    }
    Type = Type->isFunctionType() ? Type : Type->getPointeeType();
  }
  const auto *Prototype =
      Type.isNull() ? nullptr : Type->getAs<FunctionProtoType>();
  if (!Prototype || Prototype->getNumParams() != Arguments.size())
    return {escape(All)};
  size_t ResultPosition = Passed.size();
  for (auto [Argument, Wanted] :
       llvm::zip(Arguments, Prototype->param_types())) {
    std::optional<Id> Converted = convert(Argument, Wanted);
    if (!Converted)
      return {escape(All)};
    Passed.push_back(*Converted);
  }
  auto MakeCall = [&] {
    if (Operator)
      Host.Owner.noteUse(*Operator);
    return Host.at(Operator
                       ? Host.node(Op::Call, Passed, Host.mention(*Operator))
                       : Host.node(Op::CallIndirect, Passed),
                   Call.Loc);
  };
  QualType Returned = Prototype->getReturnType();
  if (!isAggregate(Returned))
    return {MakeCall(), Returned.getNonReferenceType(),
            Returned->isReferenceType()};
  return {Host.temporary(Returned, Call.Loc,
                         [&](Id Address) {
                           Passed.insert(
                               Passed.begin() +
                                   static_cast<ptrdiff_t>(ResultPosition),
                               Address);
                           return MakeCall();
                         }),
          Returned, true};
}

/// An owner holds a count, a function to run when that is zero, and what that
/// function needs.
Id ModelLowering::makeOwner(const Operands &In) {
  QualType Owned = In[0].Type,
           Deleter = In.size() > 1 ? In[1].Type : QualType();
  // A scope guard owns nothing, and still runs its deleter.
  if (!Owned.isNull() && Owned->isNullPtrType())
    Owned = Context.VoidPtrTy;
  if (Owned.isNull() || !Owned->isPointerType())
    return Host.unknown();
  // A class may have an operator delete of its own.
  bool Deletes = Deleter.isNull() && !recordOf(Owned);
  if (Deleter.isNull() && !Deletes &&
      !Owned->getPointeeType().isDestructedType())
    return Host.unknown();
  // An object that knows its owner can make more of them out of sight.
  bool KnowsOwner = false;
  if (const CXXRecordDecl *Record = recordOf(Owned))
    Record->forallBases([&](const CXXRecordDecl *Base) {
      const ClassModel *Known = Table.classOf(Base);
      KnowsOwner = Known && Known->indexOf("owner");
      return !KnowsOwner;
    });
  if (KnowsOwner)
    return Host.unknown();
  if (!Deleter.isNull() && Deleter->isFunctionType())
    Deleter = Context.getPointerType(Deleter);

  Function Finalizer;
  Finalizer.Name = Label;
  Finalizer.Flags = Function::HasBody | Function::IsTemplate;
  FunctionLowering Inner(Host.Owner, Finalizer);
  Finalizer.NumSlots = Finalizer.NumArguments = 1;
  FunctionLowering::CallParts Nowhere;
  Nowhere.Callee = Call.Callee;
  ModelLowering Within(Inner, Nowhere);
  Id Block = Inner.node(Op::Slot, {}, 0);
  Operand Target = {Inner.offset(Block, OwnedOffset), Owned, true};
  Id Work =
      Deletes ? Inner.freeByDelete(Within.valueOf(Target), Call.Loc, "delete")
      : Deleter.isNull()
          ? Inner.destroyDynamically(Within.valueOf(Target),
                                     Owned->getPointeeType(), {})
          : Within
                .invoke({Inner.offset(Block, DeleterOffset), Deleter, true},
                        Target)
                .Node;
  Inner.finish(Work);
  uint32_t Index = Host.Owner.addFunction(std::move(Finalizer));
  Host.Mentioned.push_back(Index);

  return Host.let(
      Host.node(Op::Allocate, {0}, static_cast<int64_t>(Space::Unknown)),
      [&](Id Owner) {
        auto Set = [&](int64_t Offset, QualType Type, const Operand &Item) {
          return assign({Host.offset(Owner, Offset), Type, true}, Item);
        };
        return Host.sequence(
            {Set(0, Context.LongLongTy, number(Host.constant(1))),
             Set(FinalizerOffset, Context.VoidPtrTy,
                 pointer(Host.node(Op::Function, {}, Index))),
             Set(OwnedOffset, Owned, In[0]),
             Deleter.isNull() ? 0 : Set(DeleterOffset, Deleter, In[1]), Owner});
      });
}

Id ModelLowering::release(const Operand &Owner) {
  return Host.let(valueOf(Owner), [&](Id Block) {
    Id Finalizer = Host.load(Host.offset(Block, FinalizerOffset),
                             Context.VoidPtrTy, Call.Loc);
    return Host.node(
        Op::If,
        {Host.node(Op::Count, {Block}, -1), 0,
         Host.at(Host.node(Op::CallIndirect, {Finalizer, Block}), Call.Loc)});
  });
}

Operand ModelLowering::objectPrimitive(const ModelExpr &E, const Operands &In) {
  auto Indexed = [&](Id Position) {
    return Operand{
        Host.node(Op::Index, {valueOf(In[0]), Position},
                  std::max<int64_t>(Host.size(pointee(In[0]).Type), 1)),
        In[0].Type};
  };
  switch (E.Called) {
  case Primitive::Address: {
    if (In[0].Type.isNull() || !In[0].Type->isRecordType())
      return {valueOf(In[0]), In[0].Type};
    QualType Element = contiguousElement(In[0].Type);
    return {Host.load(In[0].Node, Context.VoidPtrTy, Call.Loc),
            Element.isNull() ? Context.VoidPtrTy
                             : Context.getPointerType(Element)};
  }
  case Primitive::Any:
    return Indexed(Host.unknown({}, Traits::Free));
  case Primitive::Slot:
    if (!In[1].Type.isNull() && passes(In[1], "text", In[1]))
      return Indexed(textOf(In[1]));
    // A negative key still lies within the elements.
    return Indexed(!In[1].Type.isNull() &&
                           In[1].Type->isIntegralOrEnumerationType()
                       ? Host.binary(Operator::Add, valueOf(In[1]),
                                     Host.constant(int64_t{1} << 31))
                       : Host.unknown({}, Traits::Free));
  case Primitive::Storage:
    return storage();
  case Primitive::Elements:
    return elements(In[0]);
  case Primitive::Reserve:
    return {Host.node(Op::Reserve, {valueOf(In[0])})};
  case Primitive::CopyElements:
    return {copyElements(In[0], In[1], In[2])};
  case Primitive::Construct:
    return {construct(In[0], ArrayRef(In).drop_front())};
  case Primitive::ConstructOnce: {
    // To keep an owner that is there already would leave the new one in doubt.
    Id Made = construct(In[0], In[1]);
    QualType Type = pointee(In[0]).Type;
    return {Type.isNull() || isAggregate(Type)
                ? Made
                : Host.node(Op::If, {Host.unknown(), Made, 0})};
  }
  case Primitive::DiscardElements: {
    Operand Element = pointee(In[0]);
    return {Host.size(Element.Type) && Element.Type.isDestructedType()
                ? Host.flagged(Host.node(Op::Discard, {Element.Node}),
                               Node::KeepsFirst)
                : 0};
  }
  case Primitive::Relocate: {
    Operand Element = pointee(In[0]);
    const CXXRecordDecl *Record =
        Host.size(Element.Type) && Element.Type->isRecordType()
            ? recordOf(Element.Type)
            : nullptr;
    return {Record && Record->hasNonTrivialDestructor() &&
                    Record->hasSimpleCopyConstructor() &&
                    Record->hasTrivialCopyConstructor()
                ? Host.flagged(Host.node(Op::Discard, {Element.Node}),
                               Node::KeepsFirst | Node::IfFull)
                : 0};
  }
  case Primitive::ConstructElements:
    return {constructElements(In[0], In[1])};
  case Primitive::Owner:
    return pointer(makeOwner(In));
  case Primitive::Retain:
    return {Host.node(Op::Count, {valueOf(In[0])}, 1)};
  case Primitive::Release:
    return {release(In[0])};
  case Primitive::Invoke:
    return invoke(In[0], ArrayRef(In).drop_front());
  default:
    // The rest describe a class, or matter only to the fixes.
    return {};
  }
}

} // namespace launchlint
