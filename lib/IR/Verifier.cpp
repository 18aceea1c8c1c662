//===- Verifier.cpp - The invariants of the IR ----------------------------===//
//
// Every index lies within its table, every instruction has its operands, and a
// node comes after its operands, so that the nodes hold no cycle.
//
//===----------------------------------------------------------------------===//

#include "IR/Verifier.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"

namespace launchlint {

/// The number that the immediate must stay below; none if any is right.
static std::optional<uint64_t> boundOf(Immediate Meaning, const Function &F,
                                       const UnitIR &Unit) {
  switch (Meaning) {
  case Immediate::None:
    return 1;
  case Immediate::Traits:
    return 2 * Traits::Displacement;
  case Immediate::Axis:
    return (static_cast<unsigned>(Extent::GridSize) + 1) * NumAxes;
  case Immediate::Slot:
    return F.NumSlots;
  case Immediate::Operator:
    return static_cast<unsigned>(Operator::Less) + 1;
  case Immediate::Function:
    return Unit.Functions.size();
  case Immediate::Table:
    return Unit.Tables.size();
  case Immediate::Global:
    return Unit.Globals.size();
  case Immediate::Type:
    return Unit.Types.size();
  case Immediate::Class:
    return Unit.Classes.size();
  case Immediate::Field:
    return Unit.Fields.size();
  case Immediate::Space:
    return static_cast<unsigned>(Space::Arena) + 1;
  case Immediate::Form:
    return static_cast<unsigned>(SizeForm::Squared) + 1;
  case Immediate::Role:
    return static_cast<unsigned>(Role::Type) + 1;
  default:
    return std::nullopt;
  }
}

static llvm::StringRef faultOf(const Node &N, size_t Position,
                               const Function &F, const UnitIR &Unit) {
  const OpInfo &Info = infoOf(N.Code);
  if (uint64_t{N.First} + N.Count > F.Operands.size())
    return "has operands outside the list";
  if (N.Count < Info.NumNamed || (N.Count > Info.NumNamed && !Info.TakesMore))
    return "has the wrong number of operands";
  if (llvm::any_of(F.operandsOf(N),
                   [&](uint32_t Id) { return Id >= Position; }))
    return "comes before one of its operands";
  if (std::optional<uint64_t> Bound = boundOf(Info.Meaning, F, Unit);
      Bound && static_cast<uint64_t>(N.Imm) >= *Bound)
    return "has an immediate out of range";
  if (N.Place >= Unit.Places.size() || N.Text >= Unit.Strings.size())
    return "has a place or text that does not exist";
  if (N.Size < 0)
    return "has a negative size";
  if (N.Code == Op::Launch &&
      (N.is(Node::ByAddresses) || N.is(Node::InBuffer)) &&
      N.Count != Info.NumNamed + 1)
    return "is packed, and has other than one argument";
  return {};
}

std::string verify(const Function &F, const UnitIR &Unit) {
  if (F.Nodes.empty())
    return {};
  if (F.Nodes.front().Code != Op::Nop)
    return "node 0 is not Nop";
  if (F.Body >= F.Nodes.size())
    return "the body is no node";
  if (F.NumArguments > F.NumSlots)
    return "there are more arguments than slots";
  for (auto [Position, N] : llvm::enumerate(F.Nodes))
    if (llvm::StringRef Fault = faultOf(N, Position, F, Unit); !Fault.empty())
      return ("node " + llvm::Twine(Position) + ", " + infoOf(N.Code).Name +
              ", " + Fault)
          .str();
  if (llvm::any_of(F.Callees,
                   [&](Callee C) { return C.Index >= Unit.Functions.size(); }))
    return "a callee does not exist";
  return {};
}

} // namespace launchlint
