//===- Summarize.cpp - Writes the summary of a function that has run ------===//
//
// The effects are the difference between the inputs and the final heap. A
// condition or a computation that is too large to keep becomes a new unknown.
// Where the whole is too large, the summary is left incomplete, and callers
// fall back on the function's footprint.
//
//===----------------------------------------------------------------------===//

#include "Engine/Interpreter.h"
#include "llvm/Support/SaveAndRestore.h"

namespace launchlint {

using Type = Term::Type;

constexpr size_t MaxTerms = 20000;
constexpr unsigned MaxDecisions = 16, MaxOperations = 8, MaxDepth = 200;

/// Gives the values, objects and conditions of a run their numbers in its
/// summary.
class SummaryWriter {
public:
  explicit SummaryWriter(Interpreter &Run)
      : Run(Run), Pool(Run.Pool), Out(Run.Result.Effects) {
    Out.Terms.resize(1);
    Out.Objects.resize(1);
    Out.Decisions.resize(2);
    Out.Causes.resize(1);
  }

  bool overflowed() const {
    return Out.Terms.size() > MaxTerms || Run.Work.exhausted();
  }

  Value value(Value V) {
    if (!V || overflowed())
      return 0;
    if (Value Known = ValueNumbers.lookup(V))
      return Known;
    const Term &T = Pool[V];
    llvm::SaveAndRestore Deeper(Depth, Depth + 1);
    llvm::SaveAndRestore Inner(Operations,
                               T.is(Type::Derived) ? Operations + 1 : 0);
    bool Keeps = T.is(Type::Derived)
                     ? T.isInput() && Operations <= MaxOperations &&
                           isOperand(T.left()) && isOperand(T.right())
                     : !T.is(Type::Read) || T.isInput();
    Term Copy =
        (Keeps && Depth < MaxDepth ? T : Pool[forgotten(T)]).renumbered(*this);
    Out.Terms.push_back(Copy);
    return ValueNumbers[V] = Out.Terms.size() - 1;
  }

  ObjectId object(ObjectId Id) {
    if (ObjectId Known = ObjectNumbers.lookup(Id))
      return Known;
    const Object &Info = Pool.object(Id);
    SummaryObject New = {Info};
    uint32_t Call = 0;
    Origin Named = Run.originOf(Info, Info.Place, Call);
    New.Name = std::move(Named.Name);
    New.Facts.Place = Named.Place;
    New.Facts.Source = value(Info.Source);
    New.Facts.Bytes = isOperand(Info.Bytes) ? value(Info.Bytes) : 0;
    New.IsUsedOnHost = Run.InputsUsedOnHost.contains(Id);
    Out.Objects.push_back(std::move(New));
    Unwritten.push_back(Id);
    return ObjectNumbers[Id] = Out.Objects.size() - 1;
  }

  Condition condition(Condition C) {
    if (C <= Always || ConditionNumbers.contains(C) ||
        !Run.Logic.isLargerThan(C, MaxDecisions))
      return diagram(C);
    return ConditionNumbers[C] = diagram(Pool.coinToss());
  }

  CauseId cause(CauseId Id) {
    if (!Id)
      return 0;
    auto [Entry, IsNew] = CauseNumbers.try_emplace(Id, Out.Causes.size());
    if (IsNew)
      Out.Causes.push_back(Pool.cause(Id));
    return Entry->second;
  }

  /// Whether the caller can work out a value without running the function.
  bool isOperand(Value V) const {
    return !Pool.anyLeaf(V, [&](const Term &T) {
      return T.hasAddress() && !Pool.target(T).IsInput;
    });
  }

  /// Writes what every object that has a number holds, and so numbers more.
  void writeContents() {
    while (!Unwritten.empty() && !overflowed()) {
      ObjectId Id = Unwritten.pop_back_val();
      if (!Run.Memory.isUntouched(Id))
        writeContents(Id);
    }
  }

private:
  Value forgotten(const Term &T) {
    llvm::SaveAndRestore Why(Pool.Blame, T.cause());
    return Pool.unknown(T.hasAddress() ? static_cast<uint8_t>(Traits::Opaque)
                                       : T.traits());
  }

  Condition diagram(Condition C) {
    if (C <= Always)
      return C;
    if (Condition Known = ConditionNumbers.lookup(C))
      return Known;
    Decision D = Run.Logic.decision(C);
    D = {test(D.Test), diagram(D.Then), diagram(D.Else)};
    Out.Decisions.push_back(D);
    return ConditionNumbers[C] = Out.Decisions.size() - 1;
  }

  uint32_t test(uint32_t Number) {
    if (auto Known = TestNumbers.find(Number); Known != TestNumbers.end())
      return Known->second;
    Test T = Run.Logic.test(Number);
    bool Keeps = isOperand(T.Left) && isOperand(T.Right);
    T.Left = Keeps ? value(T.Left) : 0;
    T.Right = Keeps ? value(T.Right) : 0;
    Out.Tests.push_back(T);
    return TestNumbers[Number] = Out.Tests.size() - 1;
  }

  void writeContents(ObjectId Id) {
    ContentsRef Held = &Run.Memory.contents(Id);
    const Object &Info = Pool.object(Id);
    Value Before = Info.Preexisting ? Run.Memory.initial(Id).background() : 0;
    std::vector<Cell> Cells;
    for (Cell C : llvm::concat<const Cell>(Held->cells(), Held->spreadCells()))
      if (!C.IsFill || C.Item != Before) {
        C.Item = value(C.Item);
        Cells.push_back(C);
      }
    std::optional<Value> Background;
    if (Held->background() != Before)
      Background = value(Held->background());

    std::vector<SummaryRelease> Releases;
    bool Moved = false;
    for (const Leaf &Status : Pool.leaves(Held->Status, Run.Memory.Now.Path)) {
      const Term &T = Pool[Status.Item];
      if (spaceOfStatus(T) != Space::Freed) {
        Moved |= spaceOfStatus(T) != Info.Initial;
        continue;
      }
      const auto &Freed = Run.Releases[detailOfStatus(T)];
      Releases.push_back(
          {condition(Run.Logic.simplify(Status.When, Run.Memory.Now.Path)),
           Run.inUserCode(Freed.Place, Freed.Call), Freed.Function.str()});
    }
    SummaryObject &Written = Out.Objects[ObjectNumbers[Id]];
    std::tie(Written.Cells, Written.Background, Written.Releases) =
        std::tuple(std::move(Cells), Background, std::move(Releases));
    Written.Facts.HasMoved |= Moved && !Info.IsInput;
    if (Moved && !Info.IsInput)
      Written.Facts.Initial =
          Run.Memory.spaceOf(Pool.pointer(Id)).value_or(Space::Unknown);
  }

  Interpreter &Run;
  Values &Pool;
  Summary &Out;
  llvm::DenseMap<uint32_t, uint32_t> ValueNumbers, ObjectNumbers,
      ConditionNumbers, TestNumbers, CauseNumbers;
  llvm::SmallVector<ObjectId> Unwritten;
  unsigned Depth = 0, Operations = 0;
};

void Interpreter::summarize(std::optional<Value> Returned) {
  Summary &Out = Result.Effects;
  SummaryWriter Writer(*this);
  Out.Demands.resize(NumPassed);
  for (auto [Wanted, Number] : Demands)
    (Wanted.Kind == Demand::Type::Passed ? Out.Demands[Number]
                                         : Out.Demands.emplace_back()) = {
        Wanted.Kind, Writer.value(Wanted.Item)};
  Out.Requests = std::move(Requests);
  for (Request &Next : Out.Requests)
    for (Value &Operand : Next.Operands)
      Operand = Writer.value(Operand);
  if (!Returned)
    return;
  for (auto [Address, How] : Handovers)
    Out.Handovers.emplace_back(Writer.value(Address), How);

  // The caller learns only what its own inputs must be for the call to return.
  Condition Returns =
      Logic.forSome(Memory.Now.Path, [&](uint32_t, const Test &T) {
        auto IsKnown = [&](Value V) {
          return Pool[V].isInput() || Pool[V].is(Type::Number);
        };
        return !IsKnown(T.Left) || !IsKnown(T.Right);
      });
  Out.Returns = Logic.isLargerThan(Returns, MaxDecisions)
                    ? Always
                    : Writer.condition(Returns);
  if (Memory.Now.isLive()) {
    Out.Result = Writer.value(*Returned);
    for (ObjectId Id = 1, End = Pool.nextObject(); Id != End; ++Id)
      if (Pool.object(Id).IsInput &&
          (!Memory.isUntouched(Id) || InputsUsedOnHost.contains(Id)))
        Writer.object(Id);
    Writer.writeContents();
  }
  Result.IsComplete = !Writer.overflowed();
  if (!Result.IsComplete)
    noteGap(
        {Gap::Type::WorkBudget, {Root.Unit, Code.function(Root).Place}, Root});
}

} // namespace launchlint
