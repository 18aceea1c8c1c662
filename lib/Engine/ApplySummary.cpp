//===- ApplySummary.cpp - Answers a call from the callee's summary --------===//
//
// The summary's inputs are replaced by what the caller has. The demands are
// weighed first, since they may call for following the callee in place.
//
// Then what the callee hands to code that is not followed is forgotten, and
// only then are its inputs read. That may lose a value, but never keeps a stale
// one.
//
//===----------------------------------------------------------------------===//

#include "Engine/Interpreter.h"
#include "llvm/Support/SaveAndRestore.h"

namespace launchlint {

using Type = Term::Type;

/// Translates a summary's numbers into the caller's, as the heap is now.
class SummaryReader {
public:
  SummaryReader(Interpreter &Run, const Summary &In, const Arguments &Passed,
                uint32_t Call)
      : Run(Run), Pool(Run.Pool), Memory(Run.Memory), In(In), Passed(Passed),
        Call(Call), Translated(In.Terms.size()), Objects(In.Objects.size()),
        Decided(In.Decisions.size()), Tested(In.Tests.size()) {}

  Value value(Value V) {
    if (V && !Translated[V]) {
      ++Run.Work.Spent;
      Translated[V] = translate(In.Terms[V]);
    }
    return Translated[V];
  }

  Condition condition(Condition C) {
    if (C <= Always)
      return C;
    if (!Decided[C]) {
      const Decision &D = In.Decisions[C];
      Condition Holds = test(D.Test);
      Condition Then = Holds == Never ? Never : condition(D.Then);
      Decided[C] = Run.Logic.abridge(Run.Logic.select(
          Holds, Then, Holds == Always ? Never : condition(D.Else)));
    }
    return *Decided[C];
  }

  /// Makes the callee's changes, and returns its result.
  Value apply(const ByteRanges &Unseen) {
    Condition Returns = condition(In.Returns);
    Value Returned = value(In.Result);
    // All is read before anything is written.
    for (ObjectId Id = 1; Id != In.Objects.size(); ++Id)
      planWrites(Id);
    bool Overlaps = inputsOverlap();
    for (const Write &Next : Writes) {
      bool MayBeStale =
          Next.IsToInput &&
          (Overlaps || Pool.anyLeaf(Next.Address, [&](const Term &T) {
            return T.is(Type::Pointer) && Unseen.contains(T.object());
          }));
      if (Next.IsToInput && !Next.IsCopy && Pool[Next.Item].hasAddress())
        Run.beforePointerStore(Next.Address, Next.Item);
      if (MayBeStale || !Next.Item)
        Memory.forget(Next.Address, Next.Size == Unbounded ? 0 : Next.Size);
      else if (Next.IsCopy)
        Memory.copy(Next.Address, Next.Item, Next.Size);
      else if (Next.IsZero)
        Memory.zero(Next.Address, Next.Size);
      else
        Memory.write(Next.Address, Next.Size, Next.Item);
    }
    for (ObjectId Snapshot : Snapshots)
      Memory.destroy(Snapshot);
    for (const Free &Next : Frees)
      Run.branch(
          Next.When,
          [&] {
            llvm::SaveAndRestore Within(Run.frame().Call, Call);
            Run.release(Next.Release->Place, Next.Release->Function,
                        Next.Pointer);
            return 0;
          },
          [] { return 0; });
    Run.Logic.mark(Returns, &Test::IsAssumed);
    Memory.Now.Path = Run.Logic.both(Returns, Memory.Now.Path);
    Run.shorten(Memory.Now, Run.FirstInnerTest);
    return Overlaps ? Pool.unknown(Traits::Opaque) : Returned;
  }

private:
  struct Write {
    ObjectId Holder = 0;
    Value Address = 0;
    int64_t Size = 0;
    /// Zero if it is unknown. For a copy, a snapshot of the source.
    Value Item = 0;
    bool IsToInput = false, IsCopy = false, IsZero = false;
  };
  struct Free {
    Value Pointer;
    Condition When;
    const SummaryRelease *Release;
  };

  Value translate(const Term &T) {
    llvm::SaveAndRestore Why(
        Pool.Blame, T.cause() ? Pool.addCause(In.Causes[T.cause()]) : 0);
    switch (T.kind()) {
    case Type::Number:
    case Type::Function:
    case Type::Blank:
      return Pool.intern(T);
    case Type::VTable:
      return Pool.intern(Term::table(T.table(), T.wasTakenOnDevice(), Call));
    case Type::Unknown:
      return T.isInput() && T.argument() < Passed.size() && Passed[T.argument()]
                 ? Passed[T.argument()]
                 : Pool.unknown(T.traits());
    case Type::Derived:
      return derive(T);
    case Type::Read: {
      Value Address = Pool.displaced(object(T.holder()), T.position());
      Reads.push_back({T.holder(), Address, T.size()});
      return Run.readValue(Address, T.size(), T.size() == WordSize);
    }
    case Type::Pointer:
      return Pool.displaced(object(T.object()), T.position());
    case Type::Bytes:
      return Pool.bytes(T.traits());
    case Type::Choice: {
      Condition Holds = condition(T.condition());
      Value Then = Holds == Never ? 0 : value(T.whenTrue());
      return Pool.choose(Holds, Then,
                         Holds == Always ? 0 : value(T.whenFalse()));
    }
    }
    llvm_unreachable("unknown term");
  }

  Value derive(const Term &T) {
    Value Left = value(T.left()), Right = value(T.right());
    if (T.operation() == static_cast<uint32_t>(Derivation::Text))
      return Pool.textOf(Left);
    if (T.operation() == static_cast<uint32_t>(Derivation::Predicate))
      return Pool.derived(T.operation(), Left, Pool.plain(Right), T.traits(),
                          T.key());
    return Pool.apply(static_cast<Operator>(T.operation()), Left, Right,
                      /*IsUnsigned=*/false);
  }

  Condition test(uint32_t Number) {
    if (!Tested[Number]) {
      const Test &T = In.Tests[Number];
      Value Left = value(T.Left), Right = value(T.Right);
      llvm::SaveAndRestore Counter(Pool.LastCompared);
      Tested[Number] =
          Left && Right
              ? Pool.compare(T.IsBound ? Operator::Less : Operator::Equal, Left,
                             Right, T.IsUnsigned)
              : Run.Logic.newTest(
                    {static_cast<uint8_t>(T.Kind | Traits::Data), T.IsBound});
    }
    return *Tested[Number];
  }

  /// The caller's pointer to the start of an object.
  Value object(ObjectId Id) {
    if (Objects[Id])
      return Objects[Id];
    const SummaryObject &Given = In.Objects[Id];
    Object Info = {Given.Facts, Given.Name, Call};
    if (Info.isGlobal())
      return Objects[Id] = Pool.pointer(
                 Run.globalObject(Info.Variable, Info.IsDeviceView));
    if (Info.Initial == Space::Null)
      return Objects[Id] = Pool.null(Info.Place);
    Info.Bytes = value(Info.Bytes);
    if (Value Source = value(Info.Source))
      return Objects[Id] = Info.Kind == OriginKind::None
                               ? Source
                               : Pool.map(Source, [&](Value Item) {
                                   Value Unknown = Pool.plain(Item);
                                   return Pool[Unknown].isUnknown()
                                              ? Pool.adopt(Unknown, Info)
                                              : Item;
                                 });
    Info.Source = 0;
    Info.IsInput = false;
    bool IsBlank =
        Given.Background && In.Terms[*Given.Background].is(Type::Blank);
    return Objects[Id] =
               Pool.pointer(Info.Preexisting || Info.IsConstant ||
                                    Info.Initial == Space::Unset
                                ? Pool.addObject(Info)
                                : Memory.create(Info, IsBlank ? Pool.blank()
                                                              : Pool.bytes()));
  }

  void planFill(Write Step, Value Fill, int64_t Offset) {
    const Term &T = In.Terms[Fill];
    if (Fill && T.isNumber(0) && Step.Size != Unbounded) {
      Step.IsZero = true;
      Step.Item = value(Fill);
    } else if (T.is(Type::Bytes) && T.isInput()) {
      Value From = Pool.displaced(object(T.holder()), {Offset + T.shift()});
      Reads.push_back({T.holder(), From, Step.Size});
      Step.IsCopy = true;
      Step.Item = Pool.pointer(Memory.create({}, Pool.bytes()));
      Memory.copy(Step.Item, From, Step.Size);
      Snapshots.push_back(Pool[Step.Item].object());
    } else if (T.is(Type::Blank) && !Step.IsToInput) {
      return;
    }
    Writes.push_back(Step);
  }

  void planWrites(ObjectId Id) {
    const SummaryObject &Given = In.Objects[Id];
    if (!Given.Background && Given.Cells.empty() && Given.Releases.empty() &&
        !Given.IsUsedOnHost)
      return;
    Value Start = object(Id);
    bool IsInput = Given.Facts.IsInput;
    if (Given.IsUsedOnHost)
      Run.useOnHost(Start);
    if (Given.Background)
      planFill({Id, Start, Unbounded, 0, IsInput}, *Given.Background, 0);
    for (const Cell &C : Given.Cells) {
      ++Run.Work.Spent;
      Value Address = Pool.displaced(
          Start, {C.Offset, C.Stride, C.Stride ? C.End : Unbounded});
      Write Step = {Id, Address, C.end() >= Unbounded ? Unbounded : C.Size, 0,
                    IsInput};
      if (C.IsFill) {
        planFill(Step, C.Item, C.Offset);
        continue;
      }
      Step.Item = value(C.Item);
      Writes.push_back(Step);
    }
    for (const SummaryRelease &Release : Given.Releases)
      Frees.push_back({Start, condition(Release.When), &Release});
  }

  /// The summary takes its inputs for distinct objects. Whether it writes bytes
  /// through one that it reads or writes through another.
  bool inputsOverlap() {
    llvm::SmallDenseMap<ObjectId, llvm::SmallVector<const Write *>> Written;
    auto ForEachTarget = [&](const Write &Step, auto Visit) {
      Pool.anyLeaf(Step.Address, [&](const Term &T) {
        if (T.is(Type::Pointer) && !Pool.target(T).isEmpty())
          Visit(T);
        return false;
      });
    };
    for (const Write &Step : Writes)
      if (Step.IsToInput && (Step.Item || Step.Size != Unbounded))
        ForEachTarget(
            Step, [&](const Term &T) { Written[T.object()].push_back(&Step); });
    auto RangeOf = [&](const Write &Step) {
      const Term &T = Pool[Step.Address];
      if (!T.is(Type::Pointer) || T.position().Stride)
        return Interval();
      return Interval{
          T.position().Offset,
          std::min(T.position().Offset + Step.Size, T.position().End)};
    };
    bool Found = false;
    for (const Write &Step : llvm::concat<const Write>(Reads, Writes))
      ForEachTarget(Step, [&](const Term &T) {
        if (auto Others = Written.find(T.object()); Others != Written.end())
          for (const Write *Other : Others->second)
            Found |= Other->Holder != Step.Holder &&
                     RangeOf(Step).Low < RangeOf(*Other).High &&
                     RangeOf(*Other).Low < RangeOf(Step).High;
      });
    return Found;
  }

  Interpreter &Run;
  Values &Pool;
  Store &Memory;
  const Summary &In;
  const Arguments &Passed;
  uint32_t Call;
  std::vector<Value> Translated, Objects;
  std::vector<std::optional<Condition>> Decided, Tested;
  std::vector<Write> Reads, Writes;
  std::vector<Free> Frees;
  /// The objects that hold what is to be copied.
  llvm::SmallVector<ObjectId> Snapshots;
};

std::optional<Value> Interpreter::callBySummary(FunctionRef Callee,
                                                const Outcome &Known,
                                                const Arguments &Passed,
                                                PlaceRef Site) {
  const Summary &In = Known.Effects;
  Calls.push_back({frame().Call, Site, Callee});
  auto Call = static_cast<uint32_t>(Calls.size() - 1);
  SummaryReader Before(*this, In, Passed, Call);

  bool MustFollow =
      In.Did.NeedsContext || (In.Did.Launches && capturing() != Never);
  llvm::SmallVector<Demand> Handed;
  Arguments Pointers;
  bool IsObjected = false;
  for (auto [Kind, Item] : In.Demands) {
    Value Own = Before.value(Item);
    if (Kind == Demand::Type::Passed && Whole.Goal != Effort::Quick)
      Pointers.push_back(Own);
    if (Kind == Demand::Type::Dereferenced) {
      Pool.anyLeaf(Own, [&](const Term &T) {
        IsObjected |= StartsOnHost && isDoubtfulOnHost(T);
        noteDereference(T, Site);
        return false;
      });
      continue;
    }
    if (Kind != Demand::Type::Steers) {
      Handed.push_back({Kind, Own});
      continue;
    }
    noteSteering(Own);
    MustFollow |= Pool.anyLeaf(Own, [&](const Term &T) {
      return T.hasAddress() && !Pool.target(T).Source;
    });
  }
  for (Value Variable : In.Did.Launches ? DeviceGlobals : Arguments())
    Handed.push_back({Demand::Type::Copied, Variable});
  for (const Request &Next : In.Requests) {
    Arguments Own;
    for (Value Operand : Next.Operands)
      Own.push_back(Before.value(Operand));
    IsObjected |= rehearse(Next, Own);
  }
  llvm::SmallVector<ObjectId> Reached;
  Suspicion Worst = suspect(Handed, &Reached);
  // The work that it leaves matters only for memory that the host can use.
  auto IsShared = [&](ObjectId Id) {
    return llvm::is_contained({Space::Managed, Space::Pinned},
                              Pool.object(Id).Initial);
  };
  if (In.Did.LeavesWork && StartsOnHost && !MustFollow &&
      Worst <= Suspicion::Slight && !IsObjected &&
      (llvm::any_of(Reached, IsShared) ||
       llvm::any_of(Passed,
                    [&](Value V) {
                      return Pool[V].is(Type::Pointer) &&
                             IsShared(Pool[V].object());
                    })) &&
      canEnter(Callee, Site))
    if (std::optional<Value> Returned =
            enter(Callee, Passed, Site, ForWitnesses))
      return Returned;
  // Whether the callee's own findings hold may depend on its arguments.
  if (IsObjected || (!Known.Verdicts.empty() && Known.IsComplete))
    Worst = Suspicion::Memory;
  else if (MustFollow)
    Worst = std::max(Worst, Suspicion::Placeholder);
  if (Worst != Suspicion::None) {
    if (std::optional<Value> Returned =
            canEnter(Callee, Site) ? enter(Callee, Passed, Site, fundFor(Worst))
                                   : std::nullopt)
      return Returned;
    if (Known.IsComplete && Worst != Suspicion::Slight)
      noteGap(Failure.Kind == Gap::Type::WorkBudget
                  ? Gap{Gap::Type::NotEntered, inUserCode(Site, frame().Call),
                        Callee}
                  : Failure);
    for (const Verdict &Own : Known.Verdicts)
      Candidates.push_back({Own});
  }
  noteVisit(Result.Calls, Callee, Site, Pointers);
  Did.Launches |= In.Did.Launches;
  Did.NeedsContext |= In.Did.NeedsContext;
  Did.LeavesWork |= In.Did.LeavesWork;
  Did.Configures |= In.Did.Configures;
  MayMissAttributes |= In.Did.Configures;
  // What it queues in one stream may follow the work of another.
  if (In.Did.Waits || In.Did.Launches)
    mayHaveWaited();

  if (!Known.IsComplete || In.Did.NeedsContext || (In.Did.Throws && Thrown)) {
    Blaming Scope(Pool, {Reason::GaveUp, Callee});
    State Unchanged = Memory.Now;
    if (!Known.IsComplete || In.Did.NeedsContext) {
      forgetFootprint(Callee, Passed);
      return Pool.unknown(Traits::Opaque);
    }
    for (Value Argument : Passed)
      Memory.forgetReachable(Argument);
    Memory.forget(Exposed);
    noteThrow();
    Memory.Now = std::move(Unchanged);
  }
  Did.Throws |= In.Did.Throws && !Thrown;

  // The callee cannot know that code out of sight reaches these another way.
  ByteRanges Unseen;
  Arguments Addresses;
  for (const auto &[Address, How] : In.Handovers)
    Addresses.push_back(Before.value(Address));
  Memory.walk(Addresses, [&](ByteRange Range, unsigned Hops) {
    if (Hops)
      addRange(Unseen, Range);
    return true;
  });
  {
    Blaming Scope(Pool, {In.Did.RunsUnknownCode ? Reason::NoBody
                         : In.Did.Launches      ? Reason::Kernel
                                                : Reason::NotFollowed});
    for (auto [Address, Given] : llvm::zip(Addresses, In.Handovers))
      if (Pool[Address].hasAddress() || Pool[Address].isInput())
        handOver(Address, Given.second);
    if (In.Did.Launches)
      forgetDeviceGlobals();
    if (In.Did.SelectsDevice)
      leaveDevice();
    if (In.Did.WritesAnyGlobal)
      forgetGlobals();
    if (In.Did.RunsUnknownCode)
      runUnknownCode();
  }
  if (In.Did.Yields)
    yield();
  Value Returned = SummaryReader(*this, In, Passed, Call).apply(Unseen);
  if (In.Did.SelectsDevice)
    raise(&Checker::onSelectDevice, Value());
  if (In.Did.SelectsDevice || In.Did.RunsUnknownCode) {
    Did.SelectsDevice |= In.Did.SelectsDevice;
    Streams.selectDevice(0, /*IsSure=*/false);
    FirstOnDevice = Pool.nextObject();
  }
  return Returned;
}

} // namespace launchlint
