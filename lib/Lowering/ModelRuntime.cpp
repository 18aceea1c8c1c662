//===- ModelRuntime.cpp - The primitives for the CUDA runtime -------------===//
//
// Copies, releases, launches, and the order of streams.
//
//===----------------------------------------------------------------------===//

#include "Lowering/ModelLowering.h"
#include "Lowering/SizeForms.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace launchlint {

using Id = uint32_t;
using Operand = ModelOperand;

Id ModelLowering::launch(const ModelExpr &E) {
  bool IsNode = E.Called == Primitive::AddNode;
  Host.Target.Flags |= Function::Launches;
  Operand Kernel = evaluate(E.Operands[0]);
  FunctionLowering::Ids Parts = {valueOf(Kernel)};
  for (const ModelExpr &Size : ArrayRef(E.Operands).slice(1, 2)) {
    bool IsListed =
        Size.Kind == ModelExpr::Type::Call && Size.Called == Primitive::Dim;
    Operand Whole = IsListed ? Operand() : evaluate(Size);
    static constexpr StringRef Axes[] = {"x", "y", "z"};
    for (auto [Axis, Name] : llvm::enumerate(Axes))
      Parts.push_back(valueOf(IsListed ? evaluate(Size.Operands[Axis])
                                       : member(Whole, Name)));
  }
  Parts.push_back(valueOf(evaluate(E.Operands[3])));
  Parts.push_back(IsNode ? Host.constant(0) : valueOf(evaluate(E.Operands[4])));
  Parts.push_back(valueOf(evaluate(E.Operands.back())));
  uint32_t Fallback =
      Kernel.Source
          ? Host.Owner.addFunction(Host.unresolvedKernel(*Kernel.Source))
          : 0;
  return Host.flagged(Host.at(Host.node(Op::Launch, Parts, Fallback), Call.Loc),
                      (E.Called == Primitive::LaunchBuffer
                           ? Node::InBuffer
                           : Node::ByAddresses) |
                          (IsNode ? Node::MayNotRun : Node::Lingers));
}

Id ModelLowering::freeAs(const ModelExpr &E) {
  std::optional<Space> Named = spaceNamed(E.Operands.front().Text);
  if (Named)
    Host.noteDeviceUse();
  Space Where = Named.value_or(
      Host.heapSpace() == Space::Host ? Space::Host : Space::Unknown);
  return here(Host.node(Op::Free, {valueOf(evaluate(E.Operands.back()))},
                        static_cast<int64_t>(Where)));
}

Id ModelLowering::runtimeCopy(const ModelExpr &E, const Operands &In) {
  bool IsFill = E.Called == Primitive::RuntimeFill;
  bool IsQueued = In.size() == (IsFill ? 3 : 5);
  const Operand &Bytes = In[IsFill ? 1 : 2];
  SizeForm Form =
      Bytes.Source
          ? formOfSize(
                *Bytes.Source, {In[0].Source, IsFill ? nullptr : In[1].Source},
                [&](const VarDecl &D) { return !Host.InMemory.contains(&D); },
                Context)
          : SizeForm::Other;
  Host.noteDeviceUse();
  return Host.flagged(
      here(Host.node(Op::RuntimeCopy,
                     {valueOf(In[0]), IsFill ? 0 : valueOf(In[1]),
                      valueOf(Bytes), IsFill ? 0 : valueOf(In[3]),
                      IsQueued ? valueOf(In.back()) : Host.constant(0)},
                     static_cast<int64_t>(Form))),
      (IsFill ? Node::IsFill : 0) | (IsQueued ? Node::IsQueued : 0));
}

Operand ModelLowering::runtimeEffect(const ModelExpr &E, const Operands &In) {
  switch (E.Called) {
  case Primitive::RuntimeCopy:
  case Primitive::RuntimeFill:
    return {runtimeCopy(E, In)};
  case Primitive::Symbol:
    Host.noteDeviceUse();
    return pointer(here(Host.node(Op::SymbolAddress, {In[0].Node})));
  case Primitive::FreeAsync:
    Host.noteDeviceUse();
    return {Host.flagged(here(Host.node(Op::Free, {valueOf(In[0])},
                                        static_cast<int64_t>(Space::Device))),
                         Node::InStreamOrder)};
  case Primitive::Configure:
    Host.Target.Flags |= Function::Configures;
    return make(Op::Configure, In);
  case Primitive::Cluster:
    return make(Op::Cluster, In);
  case Primitive::Wait:
    return {Host.flagged(make(Op::Wait, In).Node,
                         In.empty() ? Node::ForDevice : 0)};
  case Primitive::MayWait:
    return {Host.mayWait()};
  case Primitive::Order:
    return make(Op::Order, In);
  case Primitive::SelectDevice:
    return make(Op::SelectDevice, In);
  case Primitive::Reset:
    return make(Op::Reset, In);
  case Primitive::BeginCapture:
    Host.Target.Flags |= Function::Captures;
    return make(Op::BeginCapture, In);
  case Primitive::EndCapture:
    return make(Op::EndCapture, In);
  case Primitive::Replay:
    // It leads to the launches that were captured.
    Host.Target.Flags |= Function::Launches;
    return make(Op::Replay, In);
  default:
    return objectPrimitive(E, In);
  }
}

} // namespace launchlint
