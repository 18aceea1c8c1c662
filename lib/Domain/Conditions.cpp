//===- Conditions.cpp - Conditions on the program's paths -----------------===//
//
// The usual algorithms on reduced, ordered decision diagrams. Nothing computed
// after the budget ran out is remembered.
//
//===----------------------------------------------------------------------===//

#include "Domain/Conditions.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/SaveAndRestore.h"
#include <algorithm>

namespace launchlint {

Condition Conditions::newTest(Test Info) {
  Tests.push_back(Info);
  return decide(Tests.size() - 1, Always, Never);
}

Condition Conditions::decide(uint32_t Test, Condition Then, Condition Else) {
  if (Then == Else)
    return Then;
  Condition Made = Unique.number(Decisions, Decision{Test, Then, Else});
  if (Made == Sizes.size())
    Sizes.push_back(std::min(1 + Sizes[Then] + Sizes[Else], UINT8_MAX));
  return Made;
}

Conditions::Remembered &Conditions::slotFor(Operands Key) {
  return Recent[hashOfWords({Key[0], Key[1], Key[2]}) & (Recent.size() - 1)];
}

Condition Conditions::remember(Operands Key, Condition Result) {
  constexpr size_t MaxRecent = 1 << 16;
  if (Recent.size() < std::min(4 * Decisions.size(), MaxRecent))
    for (const Remembered &Old :
         std::exchange(Recent, std::vector<Remembered>(4 * Recent.size())))
      slotFor(Old.Key) = Old;
  if (!Work.exhausted())
    slotFor(Key) = {Key, Result};
  return Result;
}

Condition Conditions::outcome(Condition C, uint32_t Test, bool Holds) const {
  const Decision &D = Decisions[C];
  if (D.Test != Test)
    return C;
  return Holds ? D.Then : D.Else;
}

bool Conditions::takeStep() {
  // Deeper recursion could overflow a thread's stack.
  constexpr unsigned MaxDepth = 3000;
  if (Depth > MaxDepth)
    Work.Spent = std::max(Work.Spent, Work.Limit);
  ++Work.Spent;
  return !Work.exhausted();
}

Condition Conditions::select(Condition If, Condition Then, Condition Else) {
  Then = Then == If ? Always : Then;
  Else = Else == If ? Never : Else;
  if (If == Always || Then == Else)
    return Then;
  if (If == Never)
    return Else;
  if (Then == Always && Else == Never)
    return If;
  Operands Key = {If, Then, Else};
  if (const Remembered &Known = slotFor(Key); Known.Key == Key)
    return Known.Result;
  llvm::SaveAndRestore Nesting(Depth, Depth + 1);
  if (!takeStep())
    return Never;
  uint32_t Top = std::max(
      {Decisions[If].Test, Decisions[Then].Test, Decisions[Else].Test});
  auto Branch = [&](bool Holds) {
    return select(outcome(If, Top, Holds), outcome(Then, Top, Holds),
                  outcome(Else, Top, Holds));
  };
  Condition Holds = Branch(true);
  return remember(Key, decide(Top, Holds, Branch(false)));
}

Condition Conditions::simplify(Condition C, Condition Given) {
  if (C == Given && C != Never)
    return Always;
  if (C <= Always || Given <= Always)
    return C;
  Operands Key = {C, Given, NoOperand};
  if (const Remembered &Known = slotFor(Key); Known.Key == Key)
    return Known.Result;
  llvm::SaveAndRestore Nesting(Depth, Depth + 1);
  if (!takeStep())
    return C;
  Decision D = Decisions[C], G = Decisions[Given];
  Condition Then = outcome(Given, D.Test, true),
            Else = outcome(Given, D.Test, false);
  Condition Result = Never;
  if (G.Test > D.Test) {
    Result = simplify(C, either(G.Then, G.Else));
  } else if (Then == Never || Else == Never) {
    Result = Then == Never ? simplify(D.Else, Else) : simplify(D.Then, Then);
  } else {
    Condition Holds = simplify(D.Then, Then);
    Result = decide(D.Test, Holds, simplify(D.Else, Else));
  }
  return remember(Key, Result);
}

Condition Conditions::forSome(Condition C, TestFilter Chosen, uint32_t First) {
  Memo Done;
  return forSome(C, Chosen, First, Done);
}

Condition Conditions::forSome(Condition C, TestFilter Chosen, uint32_t First,
                              Memo &Done) {
  Decision D = Decisions[C];
  if (C <= Always || D.Test < First)
    return C;
  if (auto Known = Done.find(C); Known != Done.end())
    return Known->second;
  llvm::SaveAndRestore Nesting(Depth, Depth + 1);
  if (!takeStep())
    return C;
  Condition Then = forSome(D.Then, Chosen, First, Done);
  Condition Else = forSome(D.Else, Chosen, First, Done);
  Condition Result = Chosen(D.Test, Tests[D.Test]) ? either(Then, Else)
                                                   : decide(D.Test, Then, Else);
  return Done[C] = Result;
}

bool Conditions::dependsOn(Condition C, TestFilter Chosen) const {
  llvm::SmallDenseSet<Condition, 16> Seen;
  for (std::vector<Condition> Pending = {C}; !Pending.empty();) {
    Condition Next = Pending.back();
    Pending.pop_back();
    if (Next <= Always || !Seen.insert(Next).second)
      continue;
    const Decision &D = Decisions[Next];
    if (Chosen(D.Test, Tests[D.Test]))
      return true;
    Pending.insert(Pending.end(), {D.Then, D.Else});
  }
  return false;
}

bool Conditions::isLargerThan(Condition C, unsigned Limit,
                              uint32_t First) const {
  assert(Limit < UINT8_MAX);
  if (Sizes[C] <= Limit)
    return false;
  llvm::SmallDenseSet<Condition, 64> Seen;
  for (llvm::SmallVector<Condition> Pending = {C};
       !Pending.empty() && Seen.size() <= Limit;) {
    Condition Next = Pending.pop_back_val();
    const Decision &D = Decisions[Next];
    if (Next > Always && D.Test >= First && Seen.insert(Next).second)
      Pending.append({D.Then, D.Else});
  }
  return Seen.size() > Limit;
}

Condition Conditions::abridge(Condition C, unsigned Limit) {
  if (!isLargerThan(C, Limit))
    return C;
  Condition &StandIn = StandIns[C];
  if (!StandIn)
    StandIn = newTest({Traits::Opaque | Traits::Data});
  return StandIn;
}

void Conditions::mark(Condition C, bool Test::*Flag) {
  dependsOn(C, [&](uint32_t Number, const Test &) {
    Tests[Number].*Flag = true;
    return false;
  });
}

void Conditions::cherish(Condition C) {
  if (std::exchange(LastCherished, C) != C)
    dependsOn(C, [&](uint32_t Number, const Test &) {
      Cherished.insert(Number);
      return false;
    });
}

Condition Conditions::shorten(Condition Path, uint32_t First) {
  constexpr unsigned MaxDecisions = 32;
  if (!isLargerThan(Path, MaxDecisions, First))
    return Path;
  for (bool KeepsCherished : {true, false}) {
    Path = forSome(
        Path,
        [&](uint32_t Number, const Test &) {
          if (KeepsCherished && Cherished.contains(Number))
            return false;
          Tests[Number].Kind |= Traits::Opaque | Traits::Data;
          return true;
        },
        First);
    if (!isLargerThan(Path, MaxDecisions * 3 / 4, First))
      break;
  }
  return Path;
}

} // namespace launchlint
