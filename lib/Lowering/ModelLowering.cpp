//===- ModelLowering.cpp - Turns one use of a model into instructions -----===//
//
// Each argument is evaluated once, into a slot, before the model runs.
//
//===----------------------------------------------------------------------===//

#include "Lowering/ModelLowering.h"
#include "Lowering/Types.h"
#include "Models/Library.h"
#include "Source/TypeParts.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/RecordLayout.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace launchlint {

using Id = uint32_t;
using Operand = ModelOperand;
using Kind = ModelExpr::Type;

constexpr int64_t Word = 8;

ModelLowering::ModelLowering(FunctionLowering &Host,
                             const FunctionLowering::CallParts &Call)
    : Host(Host), Call(Call), Context(Host.Context), Table(Host.Owner.models()),
      Class(Host.classOfObject(Call)) {}

std::optional<Id> ModelLowering::lower() {
  if (Table.modelsOf(*Call.Callee, Class).empty())
    return std::nullopt;
  Operands Arguments;
  for (const Expr *E : Call.Arguments) {
    if (E->getType().isNull())
      return std::nullopt;
    Arguments.push_back(
        {0, E->getType(), E->isGLValue() || isAggregate(E->getType()), E});
  }
  const Model *Chosen = choose(Arguments);
  if (!Chosen)
    return std::nullopt;
  if (Chosen->IsDeclared && Chosen->Body.findCall(Primitive::RunOnDevice)) {
    AlgorithmLaunch Found;
    for (auto [Index, Argument] : llvm::enumerate(Arguments))
      if (reachesDevice(Argument.Type))
        Found.DeviceArguments.push_back(Index);
    return Host.algorithmLaunch(Found, Call);
  }
  return Host.let(
      Call.Object ? Host.value(Call.Object) : Call.Self, [&](Id Self) {
        if (Class)
          Names.push_back(
              {"this", {Self, Context.getPointerType(typeOf(*Class))}});
        return Host.withArguments(Call.Arguments, [&](ArrayRef<Id> Slots) {
          for (auto [Argument, Slot] : llvm::zip(Arguments, Slots))
            Argument.Node = Slot;
          return run(*Chosen, Arguments);
        });
      });
}

std::optional<Id> ModelLowering::lower(ArrayRef<Operand> Arguments) {
  const Model *Chosen = choose(Arguments);
  return Chosen ? std::optional(run(*Chosen, Arguments)) : std::nullopt;
}

std::optional<Id> ModelLowering::lowerField(FunctionLowering &Host,
                                            const FieldDecl &Field) {
  auto Found = Host.Owner.models().modelsOf(Field);
  if (Found.empty())
    return std::nullopt;
  FunctionLowering::CallParts Call;
  Call.ResultType = Field.getType();
  ModelLowering Lowering(Host, Call);
  return Lowering.evaluate(Found.front()->Body).Node;
}

static bool returns(const ModelExpr &E) {
  return E.Kind == Kind::Return || llvm::any_of(E.Operands, returns);
}

Id ModelLowering::run(const Model &Chosen, ArrayRef<Operand> Arguments) {
  const FunctionDecl &Callee = *Call.Callee;
  bool IsFrameworks = libraryOf(Callee) == Library::None;
  if (Class && (isa<CXXConstructorDecl>(Callee) ||
                (Table.replacesFields(Class) && !IsFrameworks)))
    Label = isa<CXXDestructorDecl>(Callee) ? Callee.getNameAsString()
                                           : labelOf(Class);
  else
    Label =
        Chosen.IsDeclared ||
                Callee.getDeclContext()->getRedeclContext()->isTranslationUnit()
            ? publicName(Callee).str()
            : plainQualifiedName(Callee);
  for (auto [Parameter, Index] : llvm::zip(Chosen.Parameters, Bound))
    Names.emplace_back(Parameter.Name, Arguments[Index]);
  Given = Arguments;
  Rest = Arguments
             .drop_front(llvm::count_if(
                 Chosen.Parameters,
                 [](const ModelParameter &P) { return !P.IsSought; }))
             .take_until([](const Operand &A) {
               return isa_and_nonnull<CXXDefaultArgExpr>(A.Source);
             });
  // What the model leaves alone of a new object is unknown, not unset.
  Id Blank = 0;
  if (Call.Result) {
    Names.push_back({"result", {Call.Result, Call.ResultType, true}});
    Blank = access(pointer(Call.Result), /*Writes=*/true,
                   dataBytesOf(Call.ResultType, Context));
  } else if (Class && isa<CXXConstructorDecl>(Callee)) {
    Blank = access(name("this"), /*Writes=*/true,
                   dataBytesOf(typeOf(*Class), Context));
  }
  auto First = static_cast<Id>(Host.Target.Nodes.size());
  Id Body = evaluate(Chosen.Body).Node;
  bool OnlyReturns = Chosen.Body.Operands.size() == 1 && returns(Chosen.Body);
  // An accessor that is given no object runs none of the elements' code.
  if (!OnlyReturns ||
      llvm::any_of(Callee.parameters(), [](const ParmVarDecl *P) {
        return !P->getType()->isIntegerType();
      }))
    Body = Host.withHiddenCalls(Callee, Body);
  // A sequence works on its elements by the means that suit their side.
  if (const ClassModel *Known = Table.classOf(Class);
      Known && Known->indexOf("length") && Known->indexOf("data") &&
      !llvm::is_contained({Space::Host, Space::Unknown}, spaceOf(Class))) {
    Host.flagAccesses(First, Node::IsRemote);
    if (!OnlyReturns)
      Body = Host.sequence({Host.mayWait(), Body});
  }
  return Host.sequence(
      {Blank, Body,
       returns(Chosen.Body) || Callee.getReturnType()->isVoidType()
           ? 0
           : Host.unknown()});
}

Id ModelLowering::valueOf(const Operand &Item) {
  if (!Item.Node)
    return Host.unknown();
  if (!Item.IsPlace)
    return Item.Node;
  if (!Item.Type.isNull() &&
      (Item.Type->isArrayType() || Item.Type->isFunctionType() ||
       (Item.Type->isRecordType() && Host.size(Item.Type))))
    return Item.Node;
  // What has no type or no size, as the target of a handle, is a word.
  return Host.load(Item.Node,
                   Host.size(Item.Type) ? Item.Type : Context.LongLongTy,
                   Call.Loc);
}

Operand ModelLowering::pointee(const Operand &Pointer) {
  QualType Type = Pointer.Type;
  if (!Type.isNull())
    Type = Type->isArrayType() ? Context.getAsArrayType(Type)->getElementType()
                               : Type->getPointeeType();
  return {valueOf(Pointer), Type, true};
}

Operand ModelLowering::addressOf(const Operand &Place) {
  if (!Place.IsPlace)
    return pointer(Host.unknown());
  return {Place.Node, Place.Type.isNull() ? Context.VoidPtrTy
                                          : Context.getPointerType(Place.Type)};
}

/// The offset of a base within a class; none if it has no such base at a fixed
/// place.
static std::optional<int64_t> offsetOfBase(const CXXRecordDecl *Derived,
                                           const CXXRecordDecl *Wanted) {
  Derived = usableDefinition(Derived);
  if (!Derived || Derived->getCanonicalDecl() == Wanted->getCanonicalDecl())
    return Derived ? std::optional<int64_t>(0) : std::nullopt;
  for (const CXXBaseSpecifier &Base : Derived->bases()) {
    const CXXRecordDecl *Next =
        usableDefinition(Base.getType()->getAsCXXRecordDecl());
    if (std::optional<int64_t> Inner = Next && !Base.isVirtual()
                                           ? offsetOfBase(Next, Wanted)
                                           : std::nullopt)
      return *Inner + Derived->getASTContext()
                          .getASTRecordLayout(Derived)
                          .getBaseClassOffset(Next)
                          .getQuantity();
  }
  return std::nullopt;
}

Operand ModelLowering::member(Operand Base, StringRef Name) {
  if (!Base.Type.isNull() && Base.Type->isPointerType())
    Base = pointee(Base);
  int64_t Size = Host.size(Base.Type);
  const RecordDecl *Record = Size ? Base.Type->getAsRecordDecl() : nullptr;
  if (!Record)
    return {Host.unknown(), {}, true};
  const ClassModel *Known = Table.classOf(Base.Type);
  if (std::optional<unsigned> Index =
          Known ? Known->indexOf(Name) : std::nullopt) {
    StringRef Target = Known->Fields[*Index].Pointee;
    QualType Type = dataBytesOf(Base.Type, Context) < Word ? Context.CharTy
                                                           : Context.LongLongTy;
    if (!Target.empty()) {
      Type = typeNamed(Base.Type->getAsCXXRecordDecl(), Target);
      Host.Owner.unit().complete(Type);
      Type = Type.isNull() ? Context.VoidPtrTy : Context.getPointerType(Type);
    }
    return {Host.offset(Base.Node, Word * *Index), Type, true};
  }
  const auto *Found = Record->getDefinition()
                          ->lookup(&Context.Idents.get(Name))
                          .find_first<ValueDecl>();
  if (const auto *Derived =
          Found ? nullptr : usableDefinition(dyn_cast<CXXRecordDecl>(Record)))
    for (const CXXBaseSpecifier &Next : Derived->bases())
      if (std::optional<int64_t> Offset =
              offsetOfBase(Derived, Next.getType()->getAsCXXRecordDecl()))
        if (Operand Inner = member(
                {Host.offset(Base.Node, *Offset), Next.getType(), true}, Name);
            !Inner.Type.isNull())
          return Inner;
  if (!isa_and_nonnull<FieldDecl, IndirectFieldDecl>(Found) ||
      Found->getType()->isReferenceType())
    return {Host.unknown(), {}, true};
  auto Offset = static_cast<int64_t>(Context.getFieldOffset(Found) /
                                     Context.getCharWidth());
  return {
      Host.node(Op::Field, {Base.Node}, Offset, Host.size(Found->getType())),
      Found->getType(), true};
}

Operand ModelLowering::name(StringRef Name) {
  for (const auto &[Known, Item] : llvm::reverse(Names))
    if (Known == Name)
      return Item;
  if (Name.contains("::")) {
    const auto *Variable = dyn_cast_or_null<VarDecl>(findNamed(Name, Context));
    return Variable ? Operand{Host.reference(*Variable, Call.Loc),
                              Variable->getType().getNonReferenceType(), true}
                    : Operand();
  }
  return Class && Name != "this" ? member(name("this"), Name) : Operand();
}

Id ModelLowering::assign(const Operand &To, const Operand &From) {
  if (!To.IsPlace)
    return From.Node;
  int64_t Size = Host.size(To.Type);
  if (Size && isAggregate(To.Type) && !From.Type.isNull() &&
      Context.hasSameUnqualifiedType(To.Type, From.Type))
    return here(Host.node(Op::Copy, {To.Node, From.Node}, 0,
                          dataBytesOf(To.Type, Context)));
  Id Item = valueOf(From);
  const CXXRecordDecl *Wanted = Size && To.Type->isPointerType()
                                    ? To.Type->getPointeeCXXRecordDecl()
                                    : nullptr;
  const CXXRecordDecl *Has = !From.Type.isNull() && From.Type->isPointerType()
                                 ? From.Type->getPointeeCXXRecordDecl()
                                 : nullptr;
  if (Wanted && Has && Wanted->getCanonicalDecl() != Has->getCanonicalDecl()) {
    std::optional<int64_t> Up = offsetOfBase(Has, Wanted),
                           Down = offsetOfBase(Wanted, Has);
    Item = Up || Down ? Host.offset(Item, Up ? *Up : -Down.value_or(0))
                      : Host.node(Op::Index, {Item, Host.unknown()}, 1);
  }
  return Host.store(To.Node, Item,
                    Size && !isAggregate(To.Type) ? To.Type : Context.VoidPtrTy,
                    Call.Loc);
}

/// A class that is returned for a pointer or a place, as an iterator is, keeps
/// that in its first word.
Id ModelLowering::yield(const Operand &Item) {
  if (Call.Result) {
    bool IsSame = !Item.Type.isNull() &&
                  Context.hasSameUnqualifiedType(Item.Type, Call.ResultType);
    if (!IsSame && (Item.Type.isNull() || Host.size(Call.ResultType) < Word ||
                    (!Item.IsPlace && !Item.Type->isPointerType())))
      return Item.Node;
    return assign(name("result"), IsSame ? Item : pointer(Item.Node));
  }
  bool ByReference =
      Call.Callee && Call.Callee->getReturnType()->isReferenceType();
  if (!ByReference)
    return valueOf(Item);
  QualType Type = Call.Callee->getReturnType()->getPointeeType();
  if (Item.IsPlace || !Type.isConstQualified() || !Type->isScalarType())
    return addressOf(Item).Node;
  return Host.temporary(Type, Call.Loc, [&](Id Copy) {
    return assign({Copy, Type, true}, Item);
  });
}

Operand ModelLowering::unary(const ModelExpr &E) {
  Operand Inner = evaluate(E.Operands.front());
  if (E.Text == "*")
    return pointee(Inner);
  if (E.Text == "&")
    return addressOf(Inner);
  return number(E.Text == "!" ? Host.node(Op::Not, {valueOf(Inner)})
                              : Host.binary(Operator::Sub, Host.constant(0),
                                            valueOf(Inner)));
}

Operand ModelLowering::binary(const ModelExpr &E) {
  Operand Left = evaluate(E.Operands[0]), Right = evaluate(E.Operands[1]);
  Id First = valueOf(Left), Second = valueOf(Right);
  if (E.Text == "||" || E.Text == "&&")
    return number(
        Host.node(Op::If, {First, E.Text == "||" ? Host.constant(1) : Second,
                           E.Text == "||" ? Second : Host.constant(0)}));
  auto TypeOf = [&](const Operand &Side) {
    return !Side.Type.isNull() && Side.Type->isPointerType()
               ? Side.Type
               : Context.LongLongTy;
  };
  auto Opcode = llvm::StringSwitch<BinaryOperatorKind>(E.Text)
                    .Case("==", BO_EQ)
                    .Case("!=", BO_NE)
                    .Case("<", BO_LT)
                    .Case("-", BO_Sub)
                    .Case("*", BO_Mul)
                    .Default(BO_Add);
  Id Node = Host.arithmetic(Opcode, First, TypeOf(Left), Second, TypeOf(Right));
  return BinaryOperator::isAdditiveOp(Opcode) && !TypeOf(Right)->isPointerType()
             ? Operand{Node, TypeOf(Left)}
             : number(Node);
}

Operand ModelLowering::repeat(Id Count, llvm::function_ref<Id(Id)> Body) {
  QualType Type = Context.LongLongTy;
  return {Host.let(Count, [&](Id End) {
    return Host.temporary(Type, Call.Loc, [&](Id Counter) {
      FunctionLowering::JumpTarget Exit = Host.newTarget();
      Id Start = Host.store(Counter, Host.constant(0), Type, Call.Loc),
         Index = Host.load(Counter, Type, Call.Loc);
      Id Test = Host.node(Op::If, {Host.binary(Operator::Less, Index, End), 0,
                                   Host.jump(Exit)});
      Id Work = Host.let(Index, Body);
      Id Step = Host.store(Counter,
                           Host.binary(Operator::Add, Index, Host.constant(1)),
                           Type, Call.Loc);
      return Host.sequence(
          {Start, Host.node(Op::Loop, {Test, Host.sequence({Work, Step})}),
           Host.label(Exit)});
    });
  })};
}

Operand ModelLowering::block(ArrayRef<ModelExpr> Steps) {
  if (Steps.empty())
    return {};
  const ModelExpr &First = Steps.front();
  if (First.Kind != Kind::Let) {
    Id Step = evaluate(First).Node;
    return {Host.sequence({Step, block(Steps.drop_front()).Node})};
  }
  Operand Item = evaluate(First.Operands.front());
  return {Host.let(valueOf(Item), [&](Id Slot) {
    Names.push_back(
        {First.Text,
         {Slot, Item.Type, !Item.Type.isNull() && isAggregate(Item.Type)}});
    return block(Steps.drop_front()).Node;
  })};
}

ModelLowering::Operands ModelLowering::evaluateAll(ArrayRef<ModelExpr> Items) {
  Operands All;
  for (const ModelExpr &Item : Items)
    if (Item.Kind == Kind::Rest)
      llvm::append_range(All, Rest);
    else
      All.push_back(evaluate(Item));
  return All;
}

Operand ModelLowering::evaluate(const ModelExpr &E) {
  switch (E.Kind) {
  case Kind::Number:
    return number(Host.constant(E.Number));
  case Kind::Name:
    return name(E.Text);
  case Kind::Rest:
  case Kind::Let:
    return {};
  case Kind::Unary:
    return unary(E);
  case Kind::Binary:
    return binary(E);
  case Kind::Member:
    return member(evaluate(E.Operands.front()), E.Text);
  case Kind::Index: {
    Operand Element = pointee(evaluate(E.Operands[0]));
    Element.Node =
        Host.node(Op::Index, {Element.Node, valueOf(evaluate(E.Operands[1]))},
                  std::max<int64_t>(Host.size(Element.Type), 1));
    return Element;
  }
  case Kind::Call:
    return primitive(E);
  case Kind::If: {
    Id Test = valueOf(evaluate(E.Operands[0]));
    Operand Then = evaluate(E.Operands[1]), Else = evaluate(E.Operands[2]);
    if (const Node &Known = Host.Target.Nodes[Test]; Known.Code == Op::Const)
      return Known.number() ? Then : Else;
    return {Host.node(Op::If, {Test, valueOf(Then), valueOf(Else)}), Then.Type};
  }
  case Kind::Block:
    return block(E.Operands);
  case Kind::Assign: {
    Operand From = evaluate(E.Operands[1]);
    return {assign(evaluate(E.Operands[0]), From)};
  }
  case Kind::For:
    return repeat(valueOf(evaluate(E.Operands[0])), [&](Id Index) {
      Names.push_back({E.Text, number(Index)});
      return evaluate(E.Operands[1]).Node;
    });
  case Kind::Return:
    return {yield(evaluate(E.Operands.front()))};
  }
  llvm_unreachable("unknown kind of expression");
}

} // namespace launchlint
