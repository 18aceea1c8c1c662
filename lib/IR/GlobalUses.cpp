//===- GlobalUses.cpp - What a unit ever does with its globals ------------===//
//
// Any use of a global's address other than a load, or a store of a fresh
// allocation or of null, may give it any value.
//
//===----------------------------------------------------------------------===//

#include "IR/GlobalUses.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

namespace launchlint {

using Bindings = llvm::DenseMap<uint32_t, uint32_t>;

static bool handsValueOn(const Node &N) {
  return N.Code == Op::Sequence || N.Code == Op::Typed ||
         N.Code == Op::Instance;
}

/// The node that gives N its value, looking through sequences, casts and slots.
static const Node &sourceOf(const Function &F, uint32_t Id,
                            const Bindings &Bound) {
  const Node *Current = &F.Nodes[Id];
  // An initializer may name its own variable.
  constexpr unsigned MaxSteps = 32;
  for (unsigned Step = 0; Step != MaxSteps; ++Step) {
    if (handsValueOn(*Current))
      Current = &F.Nodes[F.operandsOf(*Current).back()];
    else if (uint32_t Item =
                 Current->Code == Op::Slot ? Bound.lookup(Current->slot()) : 0)
      Current = &F.Nodes[Item];
    else
      break;
  }
  return *Current;
}

/// The functions that may run without main having called them.
static llvm::BitVector findOpenFunctions(const UnitIR &Unit) {
  llvm::BitVector IsCalled(Unit.Functions.size()), IsOpen = IsCalled;
  for (const Function &F : Unit.Functions)
    for (Callee Next : F.Callees)
      IsCalled.set(Next.Index);
  for (const Global &G : Unit.Globals)
    IsCalled.set(G.Initializer);
  std::vector<uint32_t> Pending;
  for (auto [Index, F] : llvm::enumerate(Unit.Functions))
    if (!F.is(Function::IsMain) &&
        (F.is(Function::IsVisible) || F.is(Function::IsAddressTaken) ||
         !IsCalled[Index]))
      Pending.push_back(Index);
  while (!Pending.empty()) {
    uint32_t Index = Pending.back();
    Pending.pop_back();
    if (IsOpen[Index])
      continue;
    IsOpen.set(Index);
    for (Callee Next : Unit.Functions[Index].Callees)
      Pending.push_back(Next.Index);
  }
  return IsOpen;
}

static void surveyFunction(const Function &F, bool IsOpen, UnitIR &Unit) {
  Bindings Bound;
  for (const Node &N : F.Nodes)
    if (N.Code == Op::Bind)
      Bound[N.slot()] = named<ops::Bind>(F.operandsOf(N)).Item;
  for (const Node &N : F.Nodes) {
    if (N.Code == Op::Global)
      Unit.Globals[N.global()].IsOpen |= IsOpen;
    if (handsValueOn(N) || N.Code == Op::Bind || N.Code == Op::Load)
      continue;
    for (auto [Position, Operand] : llvm::enumerate(F.operandsOf(N))) {
      const Node &Address = sourceOf(F, Operand, Bound);
      if (Address.Code != Op::Global)
        continue;
      Global &G = Unit.Globals[Address.global()];
      const Node *Stored =
          N.Code == Op::Store && Position == 0
              ? &sourceOf(F, named<ops::Store>(F.operandsOf(N)).Item, Bound)
              : nullptr;
      if (!Stored || Stored->Code != Op::Allocate ||
          Stored->space() != Space::Host)
        G.MayHoldOther |= !Stored || Stored->Code != Op::Const;
      else if (!G.HostPlace)
        std::tie(G.HostPlace, G.HostAllocator) =
            std::tie(Stored->Place, Stored->Text);
    }
  }
}

std::vector<uint32_t> devicePointersIn(const Function &F, const UnitIR &Unit) {
  std::vector<uint32_t> Found;
  llvm::SmallDenseSet<uint32_t, 4> OnlyWritten;
  // A node comes after its operands.
  for (auto [Back, N] : llvm::enumerate(llvm::reverse(F.Nodes))) {
    bool IsWritten = OnlyWritten.contains(F.Nodes.size() - 1 - Back);
    if (N.Code == Op::Store || N.Code == Op::Copy ||
        (IsWritten && (N.Code == Op::Field || N.Code == Op::Index)))
      OnlyWritten.insert(F.operandsOf(N).front());
    else if (N.Code == Op::Global && !IsWritten &&
             Unit.Globals[N.global()].Shape)
      Found.push_back(N.global());
  }
  llvm::sort(Found);
  Found.erase(llvm::unique(Found), Found.end());
  return Found;
}

void surveyGlobals(UnitIR &Unit) {
  llvm::BitVector IsOpen = findOpenFunctions(Unit);
  for (auto [Index, F] : llvm::enumerate(Unit.Functions))
    if (llvm::any_of(F.Nodes,
                     [](const Node &N) { return N.Code == Op::Global; }))
      surveyFunction(F, IsOpen[Index], Unit);
}

} // namespace launchlint
