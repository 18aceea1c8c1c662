//===- Loops.cpp - Follows loops ------------------------------------------===//
//
// The first round runs on the real state, and so does the second if the first
// exchanged pointers. What they changed is then generalised,
// and the body runs again until a round changes nothing new. Reports count
// from the first round and from that last one, which covers all the others.
// But a launch that only some rounds make may never come first, so the last
// round alone judges what its kernel finds. What will not settle becomes
// unknown, and sooner when the function is short of steps.
//
//===----------------------------------------------------------------------===//

#include "Engine/Interpreter.h"
#include "llvm/Support/SaveAndRestore.h"

namespace launchlint {

using Type = Term::Type;

constexpr unsigned MaxPreciseRounds = 3;
constexpr unsigned MaxRounds = 8;
constexpr unsigned MaxExactRounds = 24;
constexpr uint64_t MaxExactWork = 3000;

/// What a cell holds in later rounds, judging by the first.
Value Interpreter::generalize(Value Old, Value New, int64_t Size) {
  // Fills and statuses have no size, and a flag that was set tends to stay so.
  const Term &Before = Pool[Old], &After = Pool[New];
  if (Size <= 1 || Before.is(Type::Blank) ||
      Pool.target(Before).Initial == Space::Unset)
    return New;
  if (!After.hasAddress()) {
    llvm::SaveAndRestore Why(Pool.Blame, After.cause());
    return Pool.widened(Before.traits() | After.traits());
  }
  return Before.is(Type::Pointer) && After.is(Type::Pointer) &&
                 Before.object() == After.object()
             ? Pool.spanning(Old, New)
             : New;
}

bool Interpreter::subsumes(Value General, Value Specific) {
  auto Covers = [&](const Term &G, const Term &S) {
    if (&G == &S || S.is(Type::Blank) ||
        Pool.cause(G.cause()).Kind == Reason::Unsettled)
      return true;
    if (!S.hasAddress())
      return G.isWidened() || G.is(Type::Bytes);
    if (G.kind() != S.kind())
      return false;
    if (S.isCode())
      return S.is(Type::Function) ? G.function() == S.function()
                                  : G.table() == S.table();
    if (Position All = G.position(), One = S.position();
        G.object() == S.object())
      return All.Stride ? (One.Offset - All.Offset) % All.Stride == 0 &&
                              One.Stride % All.Stride == 0
                        : All.Offset == One.Offset && !One.Stride;
    const Object &X = Pool.target(G), &Y = Pool.target(S);
    return X.Place == Y.Place && X.Initial == Y.Initial &&
           (X.IsMany || X.Source || X.Kind != OriginKind::Allocation);
  };
  return !Pool.anyLeaf(Specific, [&](const Term &S) {
    return !Pool.anyLeaf(General, [&](const Term &G) { return Covers(G, S); });
  });
}

/// A value that covers both, and is likely to cover the next round's too.
Value Interpreter::widen(Value Old, Value New) {
  llvm::SaveAndRestore Why(Pool.Blame,
                           std::max(Pool[Old].cause(), Pool[New].cause()));
  Value Anything = Pool.widened(Pool[Old].traits() | Pool[New].traits());
  if (!Pool[Old].hasAddress() && !Pool[New].hasAddress())
    return Anything;
  llvm::SmallVector<Value> Kept;
  for (Value Side : {Old, New})
    for (const Leaf &L : Pool.leaves(Side)) {
      const Term &T = Pool[L.Item];
      Value Item = T.hasAddress() || T.is(Type::Blank) ? L.Item : Anything;
      auto *Same = llvm::find_if(Kept, [&](Value Other) {
        return Other == Item ||
               (T.is(Type::Pointer) && Pool[Other].is(Type::Pointer) &&
                Pool[Other].object() == T.object());
      });
      if (Same == Kept.end())
        Kept.push_back(Item);
      else if (*Same != Item)
        *Same = Pool.spanning(*Same, Item);
    }
  Value Joined = Kept.empty() ? Anything : Kept.pop_back_val();
  for (Value Item : Kept)
    Joined = Pool.choose(Pool.coinToss(), Item, Joined);
  return Joined;
}

/// Whether the counter, from one test to the next, doubled or came near its
/// end.
bool Interpreter::endsSoon(std::pair<int64_t, int64_t> Before) const {
  auto [Counter, End] = Pool.LastCompared;
  if (End != Before.second || Before.first < 0 || Counter <= Before.first)
    return false;
  return (Before.first > 1 && Counter / 2 >= Before.first) ||
         (End - Counter) / (Counter - Before.first) < MaxExactRounds / 2;
}

/// Whether a cell has gone from one kind of memory to an older object of
/// another, as when two buffers are swapped or a list is walked.
bool Interpreter::exchangedPointers(const Heap &Before, ObjectId FirstNew) {
  bool Found = false;
  Memory.merge(Before, Memory.Now.Memory, [&](Value Old, Value New, int64_t) {
    const Term &From = Pool[Old], &To = Pool[New];
    Found |= From.is(Type::Pointer) && To.is(Type::Pointer) &&
             From.object() != To.object() && To.object() < FirstNew &&
             Pool.target(From).Initial != Space::Unset &&
             Pool.target(From).Initial != Pool.target(To).Initial;
    return Old;
  });
  return Found;
}

void Interpreter::loop(ops::Loop Parts) {
  auto [Test, Body] = Parts;
  Heap Entry = Memory.Now.Memory;
  Pool.LastCompared = {};
  evaluate(Test);
  uint64_t Start = Work.Spent;
  ObjectId FirstMade = Pool.nextObject();
  size_t FirstFound = Candidates.size();
  uint32_t FirstInBody = Logic.nextTest();
  for (unsigned Round = 1;; ++Round) {
    std::pair<int64_t, int64_t> Bounds = Pool.LastCompared;
    evaluate(Body);
    if (!isRunning())
      return;
    if (Round == 1 && Work.Spent - Start <= MaxExactWork &&
        exchangedPointers(Entry, FirstMade)) {
      Entry = Memory.Now.Memory;
      Pool.LastCompared = {};
      evaluate(Test);
      continue;
    }
    // A short loop with known bounds is followed round by round.
    if (OnDevice || Round == MaxExactRounds ||
        Work.Spent - Start > MaxExactWork || !Bounds.second)
      break;
    State Before = Memory.Now;
    auto Pending = frame().Pending;
    Pool.LastCompared = {};
    evaluate(Test);
    if (Memory.Now.Path != Before.Path || !endsSoon(Bounds)) {
      Memory.Now = std::move(Before);
      frame().Pending = std::move(Pending);
      break;
    }
    Entry = Before.Memory;
  }

  // The jumps of the later rounds are gathered apart, and those of a round that
  // proves too narrow are dropped.
  auto Earlier = std::exchange(frame().Pending, {});
  State General = Memory.Now;
  uint32_t FirstTest = Logic.nextTest();
  evaluate(Test);
  bool Changed = Memory.Now.isLive();
  bool Repeats = Changed;
  if (Repeats && !OnDevice)
    doubtLaunches(FirstFound, FirstInBody);
  auto DropRound = [this, Found = Candidates.size(),
                    Done = Result.Followed.size()] {
    Candidates.resize(Found);
    Result.Followed.resize(Done);
    if (Launch)
      Launch->Reported.clear();
  };
  if (Repeats)
    General.Memory = Memory.merge(Entry, General.Memory,
                                  [&](Value Old, Value New, int64_t Size) {
                                    return generalize(Old, New, Size);
                                  });

  for (unsigned Round = 0; Changed && !Aborted; ++Round) {
    llvm::SaveAndRestore Later(InGeneralRound, true);
    if (Round && Work.Spent - Funded > Haste)
      Round = std::max(Round, MaxPreciseRounds);
    // By now all that still changes has been made unknown several times over.
    if (Round == MaxRounds) {
      noteGap(
          {Gap::Type::Unsettled,
           inUserCode({frame().Ref.Unit, frame().Body->Place}, frame().Call),
           frame().Ref});
      break;
    }
    DropRound();
    Memory.Now = General;
    ObjectId FirstObject = Pool.nextObject();
    evaluate(Test);
    frame().Pending.clear();
    evaluate(Body);
    for (ObjectId Id = FirstObject; Id != Pool.nextObject(); ++Id) {
      Object &Made = Pool.object(Id);
      Made.IsMany |= Made.Kind == OriginKind::Allocation ||
                     Made.Kind == OriginKind::Container;
      // Each round meets new unknown pointers, and so new objects.
      if (Made.Preexisting && !Made.isGlobal() && Round >= MaxPreciseRounds)
        Memory.destroy(Id);
    }
    Changed = false;
    if (!isRunning())
      break;
    General.Begun |= Memory.Now.Begun;
    General.Ended |= Memory.Now.Ended;
    General.Memory =
        Memory.merge(General.Memory, Memory.Now.Memory,
                     [&](Value Old, Value New, int64_t Size) {
                       if (subsumes(Old, New))
                         return Old;
                       Changed = true;
                       if (Round < MaxPreciseRounds)
                         return widen(Old, New);
                       Blaming Scope(Pool, {Reason::Unsettled});
                       Pool.Forgotten.insert(Pool.Forgotten.end(), {Old, New});
                       return Size == SizeOfFill ? Pool.bytes()
                                                 : Pool.widened(Traits::Opaque);
                     });
  }
  if (Aborted) {
    DropRound();
    return;
  }
  if (Repeats) {
    Memory.Now = General;
    evaluate(Test);
  }
  Memory.Now = {Never};
  // Which round leaves the loop is of no interest afterwards.
  for (auto &[Label, Leaving] :
       std::exchange(frame().Pending, std::move(Earlier))) {
    if (Repeats)
      Leaving.Path = Logic.forSome(
          Leaving.Path, [](uint32_t, const launchlint::Test &) { return true; },
          FirstTest);
    jump(Label, std::move(Leaving));
  }
}

} // namespace launchlint
