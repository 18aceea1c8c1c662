//===- Store.cpp - The memory of the program being followed ---------------===//
//
// Objects that were not made on the path, such as globals, are absent from the
// heap until they are written.
//
//===----------------------------------------------------------------------===//

#include "Domain/Store.h"

namespace launchlint {

using Type = Term::Type;

/// An object with more cells than this is forgotten.
constexpr size_t MaxCells = 1024;

ObjectId Store::create(const Object &Info, Value Background) {
  ObjectId Id = Pool.addObject(Info);
  Now.Memory.entry(Id) = llvm::makeIntrusiveRefCnt<Contents>(
      Pool.number(encodeStatus(Info.Initial)), Background);
  return Id;
}

Contents &Store::initial(ObjectId Id) {
  ContentsRef &Start = Initial[Id];
  if (!Start)
    Start = llvm::makeIntrusiveRefCnt<Contents>(
        Pool.number(encodeStatus(Pool.object(Id).Initial)),
        Pool.firstBytes(Id));
  return *Start;
}

Contents &Store::contents(ObjectId Id) {
  Contents *Found = Now.Memory.find(Id);
  return Found ? *Found : initial(Id);
}

Contents &Store::modify(ObjectId Id) {
  ContentsRef &Entry = Now.Memory.entry(Id);
  if (!Entry || Entry->UseCount() > 1) {
    Entry = llvm::makeIntrusiveRefCnt<Contents>(Entry ? *Entry : initial(Id));
    Work.Spent += Entry->numCells() / 16;
  }
  return *Entry;
}

ObjectId Store::onlyTarget(Value Address) {
  Leaves All = targets(Address);
  return All.size() == 1 && Pool[All[0].Item].is(Type::Pointer)
             ? Pool[All[0].Item].object()
             : 0;
}

std::optional<Space> Store::spaceOf(Value Address) {
  std::optional<Space> Common;
  bool MayBeNull = false;
  for (const Leaf &Target : targets(Address))
    for (const Leaf &Status :
         Pool.leaves(Pool[Target.Item].is(Type::Pointer)
                         ? contents(Pool[Target.Item].object()).Status
                         : 0,
                     Target.When)) {
      Space Where = spaceOfStatus(Pool[Status.Item]);
      if (Where == Space::Unknown)
        return Where;
      MayBeNull |= Where == Space::Null;
      if (Where != Space::Null &&
          std::exchange(Common, Where).value_or(Where) != Where)
        return std::nullopt;
    }
  return Common.value_or(MayBeNull ? Space::Null : Space::Unknown);
}

Value Store::read(Value Address, int64_t Size, bool OnDevice) {
  std::optional<Value> Result;
  for (const Leaf &Target : targets(Address)) {
    const Term &At = Pool[Target.Item];
    Value Item = 0;
    if (At.is(Type::Pointer) && Size) {
      const Contents &From = contents(At.object());
      Work.Spent += At.position().Stride ? From.numCells() / 4 : 0;
      Item =
          From.read(At.position(), Size,
                    OnDevice && Pool.object(At.object()).Initial != Space::Local
                        ? Traits::Data
                        : 0,
                    Pool);
    }
    Item = Item ? Item : Pool.unknown(Traits::Opaque);
    Result = Result ? Pool.choose(Logic.simplify(Target.When, Now.Path), Item,
                                  *Result)
                    : Item;
  }
  return Result.value_or(0);
}

static bool holdsNothing(const Object &Info) {
  return Info.isEmpty() || Info.IsConstant;
}

void Store::update(
    Value Address,
    llvm::function_ref<void(Contents &, const Term &At)> Change) {
  Leaves All = targets(Address);
  for (const Leaf &Target : All) {
    const Term &At = Pool[Target.Item];
    if (!At.is(Type::Pointer) || holdsNothing(Pool.object(At.object())))
      continue;
    Condition When =
        All.size() == 1 ? Always : Logic.simplify(Target.When, Now.Path);
    if (Pool.object(At.object()).IsMany)
      When = Logic.both(Pool.coinToss(), When);
    ContentsRef Before = When == Always ? nullptr : &contents(At.object());
    Contents &After = modify(At.object());
    Change(After, At);
    Work.Spent += At.position().Stride ? After.numCells() / 4 : 0;
    if (After.numCells() > MaxCells) {
      for (const Cell &C : After.addresses(0, Unbounded, Pool))
        Pool.Forgotten.push_back(C.Item);
      After.fill(0, Unbounded, Pool.bytes());
    }
    if (Before)
      Now.Memory.entry(At.object()) = Contents::merge(
          After, *Before,
          [&](Value New, Value Old, int64_t) {
            return Pool.choose(When, New, Old);
          },
          Pool);
  }
}

void Store::write(Value Address, int64_t Size, Value Item) {
  if (!Size)
    return forget(Address, 0);
  update(Address, [&](Contents &To, const Term &At) {
    To.write(At.position(), Size, Item, Pool);
  });
}

/// The bytes that an access of Size may touch; zero stands for all it can
/// reach.
static std::pair<int64_t, int64_t> rangeOf(Position At, int64_t Size) {
  if (Size && !At.Stride)
    return {At.Offset,
            std::min(At.Offset + std::min(Size, Unbounded), Unbounded)};
  return {At.Stride && At.End == Unbounded ? 0 : At.Offset, At.End};
}

void Store::zero(Value Address, int64_t Size) {
  update(Address, [&](Contents &To, const Term &At) {
    auto [Begin, End] = rangeOf(At.position(), Size);
    To.fill(Begin, End,
            At.position().Stride || Size <= 0 ? Pool.bytes() : Pool.number(0));
  });
}

void Store::copyByWords(Value To, Value From, int64_t Size) {
  constexpr int64_t MaxWords = 64;
  if (Size > MaxWords * WordSize) {
    forgetReachable(From, /*KeepsFirst=*/true);
    return forget(To, Size);
  }
  for (int64_t Offset = 0; Offset < Size; Offset += WordSize) {
    int64_t Length = std::min(WordSize, Size - Offset);
    write(Pool.field(To, Offset, 0), Length,
          read(Pool.field(From, Offset, 0), Length));
  }
}

void Store::copy(Value To, Value From, int64_t Size) {
  if (Size <= 0)
    return;
  Size = std::min(Size, Unbounded);
  Leaves Sources = targets(From);
  auto IsExact = [&](const Leaf &L) {
    return Pool[L.Item].is(Type::Pointer) && !Pool[L.Item].position().Stride;
  };
  if (Sources.size() != 1 || !IsExact(Sources[0]) ||
      !llvm::all_of(targets(To), IsExact))
    return copyByWords(To, From, Size);
  const Term &Start = Pool[Sources[0].Item];
  ContentsRef Source = &contents(Start.object());
  Work.Spent += Source->numCells() / 4;
  update(To, [&](Contents &Destination, const Term &At) {
    // A copy of unknown length stays within the member it starts in.
    Destination.copy(At.position().Offset, *Source, Start.position().Offset,
                     Size == Unbounded && At.position().End != Unbounded
                         ? At.position().End - At.position().Offset
                         : Size,
                     Pool);
  });
}

void Store::changeStatus(
    Value Address, llvm::function_ref<Value(Value, const Term &)> Change) {
  update(Address, [&](Contents &Target, const Term &At) {
    Target.Status = Pool.map(Target.Status,
                             [&](Value Status) { return Change(Status, At); });
  });
}

void Store::noteForgotten(const Contents &Holder, int64_t Begin, int64_t End) {
  if (OnForget)
    for (const Cell &C : Holder.addresses(Begin, End, Pool))
      OnForget(C.Item);
}

void Store::forget(ByteRange Range) {
  const Object &Info = Pool.object(Range.Id);
  if (holdsNothing(Info) || Sealed.contains(Range.Id))
    return;
  // Bytes that are unknown already stay the same, unless they are a copy.
  const Contents &Before = contents(Range.Id);
  if (const Term &Fill = Pool[Before.background()];
      !FreedUnknownMemory && Before.isOpaque(Pool) &&
      (!Fill.isInput() || Fill.holder() == Range.Id))
    return;
  noteForgotten(Before, Range.Begin, Range.End);
  modify(Range.Id).fill(
      Range.Begin, Info.Size && Range.End >= Info.Size ? Unbounded : Range.End,
      Pool.bytes());
}

void Store::forget(Value Address, int64_t Size) {
  update(Address, [&](Contents &To, const Term &At) {
    auto [Begin, End] = rangeOf(At.position(), Size);
    noteForgotten(To, Begin, End);
    if (Size && Size <= WordSize && At.position().Stride)
      To.write(At.position(), Size, Pool.unknown(Traits::Data), Pool);
    else
      To.fill(Begin, End, Pool.bytes());
  });
}

void Store::walk(llvm::ArrayRef<Value> Roots,
                 llvm::function_ref<bool(ByteRange, unsigned)> Visit) {
  llvm::SmallVector<std::pair<Value, unsigned>> Queue;
  for (Value Root : Roots)
    Queue.emplace_back(Root, 0);
  llvm::SmallDenseSet<std::tuple<ObjectId, int64_t, int64_t>, 8> Seen;
  for (size_t Next = 0; Next != Queue.size(); ++Next) {
    auto [Address, Hops] = Queue[Next];
    if (!Pool[Address].hasAddress())
      continue;
    for (const Leaf &Target : Pool.leaves(Address, Now.Path)) {
      const Term &At = Pool[Target.Item];
      if (!At.is(Type::Pointer))
        continue;
      auto [Begin, End] = rangeOf(At.position(), 0);
      if (!Seen.insert({At.object(), Begin, End}).second)
        continue;
      ++Work.Spent;
      llvm::SmallVector<Cell> Inner =
          contents(At.object()).addresses(Begin, End, Pool);
      if (Visit({At.object(), Begin, End}, Hops))
        for (const Cell &C : Inner)
          Queue.emplace_back(C.Item, Hops + 1);
    }
  }
}

void Store::inputsIn(ByteRange Range,
                     llvm::function_ref<void(ByteRange, bool)> Visit) {
  auto Consider = [&](Value Item, int64_t Begin, int64_t End) {
    Begin = std::max(Begin, Range.Begin);
    End = std::min(End, Range.End);
    if (!Pool[Item].isInput() || Begin >= End)
      return;
    for (const Leaf &L : Pool.leaves(Item)) {
      const Term &T = Pool[L.Item];
      if (T.isInput() && T.is(Type::Bytes) &&
          (T.holder() != Range.Id || T.shift()))
        Visit({T.holder(), Begin + T.shift(),
               End == Unbounded ? End : End + T.shift()},
              /*IsCopy=*/true);
      else if (T.isInput() && T.is(Type::Read) && T.size() == WordSize)
        Visit({Pool[Pool.asPointer(L.Item)].object()}, /*IsCopy=*/false);
    }
  };
  ContentsRef Held = &contents(Range.Id);
  Consider(Held->background(), 0, Unbounded);
  for (const Cell &C : Held->cells())
    Consider(C.Item, C.Offset, C.end());
}

void Store::forgetReachable(Value Address, bool KeepsFirst) {
  walk(Pool.asPointer(Address), [&](ByteRange Range, unsigned Hops) {
    if (Hops || !KeepsFirst)
      forget(Range);
    return true;
  });
}

void addRange(ByteRanges &Set, ByteRange Range) {
  auto &[First, Last] =
      Set.insert({Range.Id, {Range.Begin, Range.End}}).first->second;
  First = std::min(First, Range.Begin);
  Last = std::max(Last, Range.End);
}

void Store::forget(const ByteRanges &Spans) {
  Work.Spent += Spans.size() / 8;
  for (const auto &[Id, Range] : Spans) {
    if (isUntouched(Id) && !Pool.object(Id).Preexisting)
      continue;
    for (const Cell &C :
         contents(Id).addresses(Range.first, Range.second, Pool))
      forgetReachable(C.Item);
    forget(ByteRange{Id, Range.first, Range.second});
  }
}

Heap Store::merge(const Heap &A, const Heap &B, Combiner Combine) {
  return Heap::merge(
      A, B, [&](ObjectId Id, const ContentsRef &X, const ContentsRef &Y) {
        if ((!X || !Y) && !Pool.object(Id).Preexisting)
          return X ? X : Y;
        const Contents &Left = X ? *X : initial(Id),
                       &Right = Y ? *Y : initial(Id);
        Work.Spent += 1 + (Left.numCells() + Right.numCells()) / 8;
        return Contents::merge(Left, Right, Combine, Pool);
      });
}

State Store::merge(State A, State B, Condition *ChoosesA, Condition Whole) {
  Condition Selector = A.isLive() ? Always : Never;
  if (A.isLive() && B.isLive()) {
    // Paths out of a loop's summarised rounds may overlap.
    Condition OnlyA =
        Whole == Never && Logic.compatible(A.Path, B.Path)
            ? Logic.both(A.Path, Logic.select(B.Path, Pool.coinToss(), Always))
            : A.Path;
    A.Path = Whole != Never ? Whole : Logic.either(A.Path, B.Path);
    // Often the two agree in everything, and no selector is needed.
    std::optional<Condition> Simplified;
    auto SelectsA = [&] {
      return Simplified ? *Simplified
                        : Simplified.emplace(Logic.simplify(OnlyA, A.Path));
    };
    auto Choose = [&](Value X, Value Y, int64_t = 0) {
      return X == Y ? X : Pool.choose(SelectsA(), X, Y);
    };
    A.Memory = merge(A.Memory, B.Memory, Choose);
    A.Result = Choose(A.Result, B.Result);
    A.Begun |= B.Begun;
    A.Ended |= B.Ended;
    Selector = ChoosesA ? SelectsA() : Never;
  }
  if (ChoosesA)
    *ChoosesA = Selector;
  return A.isLive() ? std::move(A) : std::move(B);
}

} // namespace launchlint
