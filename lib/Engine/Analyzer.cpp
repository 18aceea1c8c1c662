//===- Analyzer.cpp - Finds what reaches the device at each launch --------===//
//
// Summaries are made on demand, by an interpreter within an interpreter. Where
// that has gone deep, the rest are made from the bottom up, to spare the stack.
//
//===----------------------------------------------------------------------===//

#include "Engine/Analyzer.h"
#include "Engine/Census.h"
#include "Engine/Interpreter.h"
#include "Support/Archive.h"
#include "llvm/ADT/SetVector.h"
#include <set>

namespace launchlint {

using Part = OutcomeCache::Part;

void Analyzer::analyzeCalleesOf(FunctionRef Start) {
  std::vector<FunctionRef> Order;
  Eager.from(
      Start,
      [&](FunctionRef F, std::vector<FunctionRef> &List) {
        Graph.appendCallees(F, List);
      },
      [&](llvm::ArrayRef<FunctionRef> Component) {
        llvm::append_range(Order, Component);
      });
  for (FunctionRef F : Order)
    if (!Graph.inOneCycle(F, Start) && Graph.weight(F) > AccessorWeight &&
        !Code.declaration(F).is(Function::DeviceOnly))
      analyze(F);
}

Analyzer::Allowances Analyzer::allowancesFor(FunctionRef F) {
  const Settings &Options = *Code.units()[F.Unit].Options;
  uint64_t Share = Options.WorkBudget, Casual = Options.InlineBudget;
  if (Goal != Effort::Thorough) {
    constexpr uint64_t MaxHalvings = 4;
    uint64_t Halvings = std::min(4 * Steps / (Share + 1), MaxHalvings);
    Share >>= 1 + (Graph.leadsToDevice(F) ? Halvings : MaxHalvings);
    Casual = std::min(Casual >> Halvings, Share);
  }
  // A long function earns one more share for so many of its nodes.
  constexpr uint64_t NodesPerShare = 10000;
  uint64_t Own =
      1 + Share + (Share * Code.function(F).Nodes.size() / NodesPerShare);
  return Goal != Effort::Thorough ? Allowances{Own, Casual, Own / 4, Own}
                                  : Allowances{Own, Casual, Own, 2 * Own};
}

bool Analyzer::skips(FunctionRef F) {
  return Goal != Effort::Thorough &&
         Steps > Code.units()[F.Unit].Options->WorkBudget &&
         Code.declaration(F).is(Function::IsTemplate) && !Entries[F].Known;
}

uint32_t Analyzer::flagsWithin(FunctionRef Kernel) {
  if (std::optional<uint32_t> Known = Entries[Kernel].FlagsWithin)
    return *Known;
  constexpr uint64_t MaxSurveyed = 4000;
  uint32_t Flags = 0;
  std::vector<FunctionRef> Pending = {Kernel};
  llvm::SmallDenseSet<uint64_t, 16> Seen;
  for (size_t Next = 0; Next != Pending.size() &&
                        (Goal == Effort::Thorough || Surveyed < MaxSurveyed);
       ++Next) {
    FunctionRef F = Pending[Next];
    const Function &Declared = Code.declaration(F);
    if (Declared.is(Function::HostOnly) ||
        (Next && Declared.is(Function::IsLibrary)) ||
        !Seen.insert(F.id()).second)
      continue;
    size_t Lowered = Declared.Nodes.size();
    Flags |= Code.outline(F).Flags;
    Surveyed += Declared.Nodes.size() - Lowered;
    Graph.appendCallees(F, Pending);
    // The kernel that stands for a wrapper only mentions its functor.
    if (Declared.is(Function::IsAlgorithm))
      for (uint32_t Index : Declared.Mentions)
        Pending.push_back(Code.definition({F.Unit, Index}));
  }
  Entries[Kernel].FlagsWithin = Flags;
  return Flags;
}

bool Analyzer::probe(FunctionRef F, CheckerFactory Make) {
  return std::make_unique<Interpreter>(*this, F, Make)->run().Gaps.empty();
}

const Outcome *Analyzer::outcomeOf(FunctionRef F) {
  Outcome *Known = analyze(F);
  if (llvm::StringRef Bytes = std::exchange(Entries[F].Unread, {});
      !Bytes.empty()) {
    std::optional<Summary> Effects = fromBytes<Summary>(Bytes);
    Known->IsComplete &= Effects.has_value();
    Known->Effects = std::move(Effects).value_or(Summary());
  }
  return Known;
}

Outcome *Analyzer::analyze(FunctionRef F) {
  Entry &Slot = Entries[F];
  if (Slot.Known || Slot.IsOpen)
    return Slot.Known.get();
  if (Cache)
    if (std::optional<Outcome> Loaded = fromBytes<Outcome>(
            Cache->find(F, Graph.fingerprint(F), Part::Outcome))) {
      Slot.Unread = Cache->find(F, Graph.fingerprint(F), Part::Summary);
      Slot.Known = std::make_unique<Outcome>(std::move(*Loaded));
      return Slot.Known.get();
    }

  Slot.IsOpen = true;
  constexpr unsigned MaxNesting = 700;
  if (Nesting > MaxNesting)
    analyzeCalleesOf(F);
  Slot.Known =
      std::make_unique<Outcome>(std::make_unique<Interpreter>(*this, F)->run());
  Slot.IsOpen = false;
  ++NumAnalysed;
  Steps += Slot.Known->Steps;
  if (Cache) {
    Cache->insert(F, Graph.fingerprint(F), Part::Outcome, toBytes(*Slot.Known));
    Cache->insert(F, Graph.fingerprint(F), Part::Summary,
                  toBytes(Slot.Known->Effects));
  }
  return Slot.Known.get();
}

void Analyzer::useCache(OutcomeCache &Stored) {
  Cache = &Stored;
  // A light function's footprint is quicker to work out than to look up.
  auto IsHeavy = [this](FunctionRef F) {
    return Graph.weight(F) > 10 * AccessorWeight;
  };
  Prints.Recall = [this, IsHeavy](FunctionRef F) {
    return fromBytes<Footprint>(
        IsHeavy(F) ? Cache->find(F, Graph.fingerprint(F), Part::Footprint)
                   : "");
  };
  Prints.Remember = [this, IsHeavy](FunctionRef F, const Footprint &Print) {
    if (IsHeavy(F))
      Cache->insert(F, Graph.fingerprint(F), Part::Footprint, toBytes(Print));
  };
}

static void dropYielding(std::vector<Verdict> &Verdicts) {
  std::set<std::pair<Location, std::string>> Firm;
  auto KeyOf = [](const Verdict &V) {
    return std::pair(V.Launch, V.What.Subject);
  };
  for (const Verdict &V : Verdicts)
    if (!V.YieldsToCaller)
      Firm.insert(KeyOf(V));
  llvm::erase_if(Verdicts, [&](const Verdict &V) {
    return V.YieldsToCaller && Firm.count(KeyOf(V));
  });
}

MemoryFacts Analyzer::run() {
  MemoryFacts Facts;
  Census Seen(Code, Graph);
  for (FunctionRef Root : Graph.deviceUsers()) {
    const Function &F = Code.declaration(Root);
    bool IsVisible = F.is(Function::IsVisible) && !F.is(Function::IsKernel) &&
                     !F.is(Function::DeviceOnly);
    if ((!IsVisible && Seen.covers(Root)) || skips(Root) ||
        Code.place({Root.Unit, F.Place}).InSystemHeader)
      continue;
    // Only a caller shows that such an instance is meant to run.
    for (const Verdict &Found : analyze(Root)->Verdicts)
      if (!Found.IsInContainer || !F.is(Function::IsHostInstance))
        Facts.Verdicts.push_back(Found);
    Seen.add(Root, [&](FunctionRef Next) { return analyze(Next); });
  }
  dropYielding(Facts.Verdicts);
  Seen.conclude(Facts.Launches, Goal != Effort::Quick ? &Facts.Seen : nullptr);
  return Facts;
}

} // namespace launchlint
