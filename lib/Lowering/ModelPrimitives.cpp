//===- ModelPrimitives.cpp - The primitives for values and memory ---------===//
//
// Most become one instruction.
//
//===----------------------------------------------------------------------===//

#include "Lowering/ModelLowering.h"
#include "Lowering/Types.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace launchlint {

using Id = uint32_t;
using Operand = ModelOperand;

Operand ModelLowering::allocate(const ModelExpr &E) {
  std::optional<Space> Named = spaceNamed(E.Operands.front().Text);
  Space Where = Named.value_or(Host.heapSpace());
  // A compiler that moves the heap may move the other allocators too.
  if (Named == Space::Host && Host.heapSpace() != Space::Host &&
      Host.Owner.isInSystemHeader(*Call.Callee))
    Where = Space::Unknown;
  if (llvm::is_contained({Space::Device, Space::Pinned, Space::Managed}, Named))
    Host.noteDeviceUse();
  Id Bytes = E.Operands.size() > 1 ? valueOf(evaluate(E.Operands[1])) : 0;
  bool ByNew = !Named && !Call.Callee->isExternC();
  return pointer(Host.flagged(
      here(Host.node(Op::Allocate, {Bytes}, static_cast<int64_t>(Where))),
      (E.Called == Primitive::AllocateAsync ? Node::InStreamOrder : 0) |
          (ByNew ? Node::ByNew : 0)));
}

Id ModelLowering::access(const Operand &Pointer, bool Writes, int64_t Size) {
  return Host.flagged(here(Host.node(Op::Access, {valueOf(Pointer)}, 0, Size)),
                      Writes ? Node::Writes : 0);
}

static std::optional<int64_t> constantIn(const Operand &Item,
                                         const Function &Target,
                                         const ASTContext &Context) {
  if (Item.Source)
    return constantOf(*Item.Source, Context);
  const Node &N = Target.Nodes[Item.Node];
  return N.Code == Op::Const ? std::optional(N.number()) : std::nullopt;
}

Id ModelLowering::write(const Operands &In) {
  std::optional<int64_t> Size =
      In.size() > 1 ? constantIn(In[1], Host.Target, Context) : std::nullopt;
  return access(In[0], /*Writes=*/true, std::max<int64_t>(Size.value_or(0), 0));
}

/// Writes the scalars that come by reference, pointers among them. Reads
/// through other pointers to const, and writes through the rest.
Id ModelLowering::touch(const Operands &In) {
  FunctionLowering::Ids Steps;
  for (const Operand &Item : In) {
    if (Item.Type.isNull())
      continue;
    if (Item.Source && Item.Source->isLValue() && Item.Type->isScalarType() &&
        !Item.Type.isConstQualified())
      Steps.push_back(
          access(addressOf(Item), /*Writes=*/true, Host.size(Item.Type)));
    else if (Item.Type->isObjectPointerType() || Item.Type->isArrayType())
      Steps.push_back(access(Item, !pointee(Item).Type.isConstQualified()));
  }
  return Host.sequence(Steps);
}

/// Reads the format, and the strings that it names.
Id ModelLowering::print(const Operands &In) {
  const auto *Literal =
      In[0].Source
          ? dyn_cast<StringLiteral>(In[0].Source->IgnoreParenImpCasts())
          : nullptr;
  if (!Literal || !Literal->isOrdinary())
    return access(In[0], /*Writes=*/false);
  FunctionLowering::Ids Steps;
  size_t Next = 1;
  for (StringRef Format = Literal->getString(); Format.contains('%');) {
    Format = Format.split('%').second;
    StringRef Flags = Format.take_while(
        [](char C) { return StringRef("-+ #.*0123456789hljztL").contains(C); });
    char Conversion =
        Format.substr(Flags.size()).empty() ? '%' : Format[Flags.size()];
    Format = Format.substr(Flags.size() + 1);
    Next += Flags.count('*');
    if (Conversion == 's' && Next < In.size())
      // A null string prints as such.
      Steps.push_back(Host.node(
          Op::If, {valueOf(In[Next]), access(In[Next], /*Writes=*/false), 0}));
    Next += Conversion != '%';
  }
  return Host.sequence(Steps);
}

Id ModelLowering::escape(ArrayRef<Operand> In) {
  FunctionLowering::Ids Passed = {Host.unknown()};
  for (const Operand &Item : In)
    Passed.push_back(Item.Node);
  return Host.at(Host.node(Op::CallIndirect, Passed), Call.Loc);
}

Id ModelLowering::textOf(const Operand &Item) {
  const ClassModel *Known = Table.classOf(Item.Type);
  return Known && Known->indexOf("text") ? valueOf(member(Item, "text"))
                                         : Host.node(Op::Text, {valueOf(Item)});
}

Operand ModelLowering::primitive(const ModelExpr &E) {
  switch (E.Called) {
  case Primitive::Allocate:
  case Primitive::AllocateAsync:
    return allocate(E);
  case Primitive::Launch:
  case Primitive::LaunchBuffer:
  case Primitive::AddNode:
    return {launch(E)};
  case Primitive::FreeAs:
    return {freeAs(E)};
  case Primitive::Atomic:
  case Primitive::Signal: {
    auto First = static_cast<Id>(Host.Target.Nodes.size());
    Operand Done = evaluate(E.Operands.front());
    Host.flagAccesses(First, E.Called == Primitive::Atomic ? Node::IsAtomic
                                                           : Node::IsSignal);
    return Done;
  }
  case Primitive::RunOnDevice:
  case Primitive::QueueOnDevice:
    return {runOnDevice(E)};
  case Primitive::RunHere:
    return {runHere(E)};
  case Primitive::OnlyFor:
  case Primitive::Tag:
    return {};
  case Primitive::Geometry: {
    auto Part = [&](size_t Index, int64_t Most) {
      return std::clamp<int64_t>(E.Operands[Index].Number, 0, Most);
    };
    return number(
        Host.node(Op::Geometry, {},
                  (Part(0, static_cast<int64_t>(Extent::GridSize)) * NumAxes) +
                      Part(1, NumAxes - 1)));
  }
  case Primitive::Later:
  case Primitive::AddHostNode:
    Host.Target.Flags |= Function::QueuesCallback;
    return {Host.flagged(
        here(Host.node(Op::Later, {evaluate(E.Operands.front()).Node})),
        E.Called == Primitive::AddHostNode ? Node::InGraph : 0)};
  case Primitive::Concurrently: {
    FunctionLowering::Ids Parts = {evaluate(E.Operands.front()).Node};
    for (const Operand &Item : Given)
      Parts.push_back(Item.IsPlace
                          ? Item.Node
                          : Host.temporary(Item.Type, Call.Loc, [&](Id Copy) {
                              return Host.store(Copy, Item.Node, Item.Type,
                                                Call.Loc);
                            }));
    return {Host.node(Op::Concurrently, Parts)};
  }
  default:
    break;
  }
  // A '...' may stand for too few arguments.
  Operands In = evaluateAll(E.Operands);
  bool TakesAnyNumber = llvm::is_contained(
      {Primitive::Construct, Primitive::Invoke, Primitive::Print,
       Primitive::Touch, Primitive::Forget, Primitive::Escape},
      E.Called);
  In.resize(std::max(In.size(), TakesAnyNumber
                                    ? size_t{E.Called != Primitive::Escape}
                                    : E.Operands.size()));
  return effect(E, In);
}

Operand ModelLowering::make(Op Code, const Operands &In) {
  FunctionLowering::Ids Parts;
  for (const Operand &Item : In)
    Parts.push_back(valueOf(Item));
  Parts.resize(infoOf(Code).NumNamed);
  return number(here(Host.node(Code, Parts)));
}

Operand ModelLowering::effect(const ModelExpr &E, const Operands &In) {
  auto Make = [&](Op Code) { return make(Code, In); };
  switch (E.Called) {
  case Primitive::Unknown:
    return number(Host.unknown());
  case Primitive::Input:
    return number(Host.unknown({}, Traits::Free));
  case Primitive::Data:
    return number(Host.unknown({}, Traits::Data));
  case Primitive::SizeOf:
    return number(Host.constant(Host.size(In[0].Type)));
  case Primitive::Text:
    return number(textOf(In[0]));
  case Primitive::MemoryType:
    return Make(Op::MemoryType);
  case Primitive::Usually:
    return Make(Op::Usually);
  case Primitive::Min:
  case Primitive::Max:
    return number(
        Host.binary(E.Called == Primitive::Min ? Operator::Min : Operator::Max,
                    valueOf(In[0]), valueOf(In[1])));
  case Primitive::AllocateAs:
    Host.noteDeviceUse();
    return pointer(Make(Op::AllocateAs).Node);
  case Primitive::AllocateIn:
    return pointer(Host.flagged(
        make(Op::AllocateAs, {Make(Op::MemoryType)}).Node, Node::InArena));
  case Primitive::Pageable:
    return Make(Op::PageableAccess);
  case Primitive::Free:
    return Make(Op::Free);
  case Primitive::Discard:
    return Make(Op::Discard);
  case Primitive::Register:
  case Primitive::Unregister:
    Host.Target.Flags |= Function::Registers;
    return Make(E.Called == Primitive::Register ? Op::Register
                                                : Op::Unregister);
  case Primitive::Copy:
    return Make(Op::Transfer);
  case Primitive::Fill:
    if (std::optional<int64_t> Bytes = constantIn(In[2], Host.Target, Context);
        Bytes > 0 && constantIn(In[1], Host.Target, Context) == 0)
      return {here(Host.node(Op::Zero, {valueOf(In[0])}, 0, *Bytes))};
    return {write({In[0], In[2]})};
  case Primitive::Read:
    return {access(In[0], /*Writes=*/false)};
  case Primitive::Write:
    return {write(In)};
  case Primitive::Change:
    return {Host.flagged(write(In), Node::IsRemote)};
  case Primitive::Touch:
    return {touch(In)};
  case Primitive::Print:
    return {print(In)};
  case Primitive::Forget: {
    FunctionLowering::Ids Steps;
    for (const Operand &Item : In)
      if (!Item.Type.isNull() &&
          (Item.Type->isPointerType() || isAggregate(Item.Type)))
        Steps.push_back(Host.flagged(
            Host.node(Op::Clobber, {valueOf(Item)}, 0,
                      isAggregate(Item.Type) ? Host.size(Item.Type) : 0),
            (Item.Type.isConstQualified() && isAggregate(Item.Type)) ||
                    isClosure(Item.Type)
                ? Node::KeepsFirst
                : 0));
    return {Host.sequence(Steps)};
  }
  case Primitive::Escape:
    return number(escape(In));
  case Primitive::Yield:
    return Make(Op::Yield);
  case Primitive::Fork:
    Host.Target.Flags |= Function::Forks;
    return Make(Op::Yield);
  case Primitive::Reenter:
    return Make(Op::Reenter);
  default:
    return runtimeEffect(E, In);
  }
}

} // namespace launchlint
