//===- Values.cpp - The pool of values and objects ------------------------===//
//
// Makes values, choices and pointers. Arithmetic is in Arithmetic.cpp.
//
//===----------------------------------------------------------------------===//

#include "Domain/Values.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/SaveAndRestore.h"
#include <numeric>

namespace launchlint {

using Type = Term::Type;

/// A choice between more values than this becomes unknown.
constexpr unsigned MaxAlternatives = 12;
/// The condition of a choice between numbers matters less than others.
constexpr unsigned MaxNumberDecisions = 8;

Values::Values(Conditions &Logic) : Logic(Logic) {
  // Value zero is what a statement yields; object zero is no object.
  unknown(Traits::Opaque);
  Objects.emplace_back();
}

Value Values::intern(const Term &T) { return Numbers.number(Terms, T); }

Value Values::append(const Term &T) {
  Terms.push_back(T);
  return Terms.size() - 1;
}

ObjectId Values::addObject(const Object &Info) {
  Objects.emplace_back(Info).FirstTest = Logic.nextTest();
  return Objects.size() - 1;
}

CauseId Values::addCause(Cause Why) {
  auto [Entry, IsNew] = CauseNumbers.try_emplace(
      {static_cast<unsigned>(Why.Kind), Why.Subject.id()}, Causes.size());
  if (IsNew)
    Causes.push_back(Why);
  return Entry->second;
}

/// A term that equals no other.
Term Values::fresh(Type Kind, uint8_t Origin) const {
  Term T;
  T.Kind = Kind;
  T.Origin = Origin;
  T.Why = Blame;
  T.A = Terms.size();
  T.Unknowns = uint64_t{1} << (T.A % 64);
  return T;
}

Value Values::unknown(uint8_t Origin, Interval Within) {
  Term T = fresh(Type::Unknown, Origin);
  T.Stride = Within.Low;
  T.End = Within.High;
  return append(T);
}

Value Values::widened(uint8_t Origin) {
  Value V = unknown(Origin | Traits::Data);
  Terms[V].IsWidened = true;
  return V;
}

Value Values::argument(unsigned Index, uint8_t Origin) {
  Value V = unknown(Origin);
  Terms[V].IsInput = true;
  Terms[V].B = Index;
  return V;
}

Value Values::derived(uint32_t Operation, Value Left, Value Right,
                      uint8_t Origin, int64_t Key) {
  const Term &L = Terms[Left], &R = Terms[Right];
  Term T;
  T.Kind = Type::Derived;
  T.Origin = Origin | L.Origin | R.Origin;
  // A predicate gives the caller the same answer.
  T.IsInput = L.IsInput || R.IsInput ||
              Operation == static_cast<uint32_t>(Derivation::Predicate);
  T.Why = std::max(L.Why, R.Why);
  std::tie(T.A, T.B, T.C, T.N) = std::tie(Operation, Left, Right, Key);
  Interval Within = intervalOf(Operation, Left, Right);
  T.Stride = Within.Low;
  T.End = Within.High;
  T.Unknowns = L.Unknowns | R.Unknowns;
  return intern(T);
}

Value Values::bytes(uint8_t Origin) {
  return intern(fresh(Type::Bytes, Origin));
}

Value Values::firstBytes(ObjectId Id) {
  Term T = fresh(Type::Bytes, Traits::Opaque);
  T.IsInput = Objects[Id].IsInput;
  T.C = T.IsInput ? Id : 0;
  T.Why = Terms[Objects[Id].Source].Why;
  return intern(T);
}

Value Values::shifted(Value Bytes, int64_t By) {
  Term T = Terms[Bytes];
  assert(T.is(Type::Bytes));
  T.N += By;
  return intern(T);
}

Value Values::read(Value Bytes, Position At, int64_t Size, uint8_t Origin) {
  Term T = Terms[Bytes];
  int64_t Shift = T.shift();
  T.Kind = Type::Read;
  T.Origin |= Origin;
  T.B = At.Stride ? Terms.size() : T.A;
  T.A = Size;
  T.N = At.Offset + Shift;
  T.Stride = At.Stride;
  T.End = At.Stride && At.End != Unbounded ? At.End + Shift : Unbounded;
  return At.Stride ? append(T) : intern(T);
}

Value Values::blank() {
  Term T;
  T.Kind = Type::Blank;
  return intern(T);
}

Value Values::null(PlaceRef Where) {
  ObjectId &Id = Nulls[Where.id()];
  if (!Id)
    Id = addObject(
        {{Space::Null, Where ? OriginKind::Null : OriginKind::None, Where}});
  return pointer(Id);
}

Value Values::textOf(Value Pointer) {
  return map(Pointer, [&](Value Item) {
    const Term &T = Terms[Item];
    if (T.is(Type::Pointer) && !T.N && !T.Stride && target(T).Text)
      return number(target(T).Text);
    // A buffer of the program's may hold other characters each time.
    if (Value Source = plain(Item); Terms[Source].isUnknown())
      return derived(static_cast<uint32_t>(Derivation::Text), Source, Source);
    return unknown(Traits::Free);
  });
}

Value Values::choose(Condition C, Value Then, Value Else) {
  if (Terms[Then].is(Type::Choice) && Terms[Then].condition() == C)
    Then = Terms[Then].whenTrue();
  if (Terms[Else].is(Type::Choice) && Terms[Else].condition() == C)
    Else = Terms[Else].whenFalse();
  if (C == Always || Then == Else)
    return Then;
  if (C == Never)
    return Else;
  const Term &A = Terms[Then], &B = Terms[Else];
  // Nothing is known of either, nor wanted by a caller.
  if (A.is(Type::Bytes) && B.is(Type::Bytes) && !A.IsInput && !B.IsInput) {
    llvm::SaveAndRestore Why(Blame, std::max(A.Why, B.Why));
    return bytes(A.Origin | B.Origin);
  }
  bool OfPointers = A.HasAddress || B.HasAddress;
  C = OfPointers ? Logic.abridge(C) : Logic.abridge(C, MaxNumberDecisions);
  if (OfPointers)
    Logic.cherish(C);
  Term T;
  T.Kind = Type::Choice;
  // What is computed from a choice is no longer free.
  T.Origin = A.Origin | B.Origin | Traits::Data;
  T.HasAddress = OfPointers;
  T.IsInput = A.IsInput || B.IsInput;
  T.Why = std::max(A.Why, B.Why);
  std::tie(T.A, T.B, T.C) = std::tie(C, Then, Else);
  T.N = A.numLeaves() + B.numLeaves();
  T.Unknowns = A.Unknowns | B.Unknowns;
  Value Result = intern(T);
  return T.numLeaves() > MaxAlternatives ? compact(Result) : Result;
}

/// Gives each distinct alternative one leaf, and if they are still too many
/// gives up first the numbers and then the pointers.
Value Values::compact(Value V) {
  llvm::SmallSetVector<const Term *, 16> Distinct;
  anyLeaf(V, [&](const Term &T) {
    Distinct.insert(&T);
    return false;
  });
  const Term &Whole = Terms[V];
  bool KeepsNumbers = Distinct.size() <= MaxAlternatives / 2;
  Value Other = 0;
  if (!KeepsNumbers) {
    llvm::SaveAndRestore Why(Blame, Whole.Why);
    Other =
        llvm::any_of(Distinct, [](const Term *T) { return T->is(Type::Bytes); })
            ? bytes()
            : unknown(Whole.Origin | Traits::Opaque);
    if (!Whole.HasAddress)
      return Other;
  }
  llvm::SmallMapVector<Value, Condition, 8> Kept;
  for (const Leaf &L : leaves(V)) {
    Condition &When =
        Kept[KeepsNumbers || Terms[L.Item].HasAddress ? L.Item : Other];
    When = Logic.abridge(Logic.either(When, Logic.abridge(L.When)));
  }
  if (Kept.size() <= MaxAlternatives - 2) {
    Value Result = Kept.empty() ? Other : Kept.back().first;
    for (const auto &[Item, When] : Kept)
      Result = choose(When, Item, Result);
    return Result;
  }
  for (const auto &[Item, When] : Kept)
    if (Terms[Item].is(Type::Pointer))
      Forgotten.push_back(Item);
  Blaming Scope(*this, {Reason::TooManyAlternatives});
  return unknown(Traits::Opaque);
}

Value Values::join(Value A, Value B) {
  if (A == B)
    return A;
  if (Terms[A].HasAddress || Terms[B].HasAddress)
    return choose(coinToss(), A, B);
  Value Either = unknown(Terms[A].Origin | Terms[B].Origin | Traits::Data);
  Terms[Either].Why = std::max(Terms[A].Why, Terms[B].Why);
  return Either;
}

void Values::addLeaves(Value V, Condition Given, Leaves &Found) {
  const Term &T = Terms[V];
  if (Given == Never)
    return;
  if (!T.is(Type::Choice))
    return Found.push_back({V, Given});
  addLeaves(T.whenTrue(), Logic.both(T.condition(), Given), Found);
  addLeaves(T.whenFalse(), Logic.select(T.condition(), Never, Given), Found);
}

Leaves Values::leaves(Value V, Condition Given) {
  Leaves Found;
  addLeaves(V, Given, Found);
  return Found;
}

bool Values::anyLeaf(Value V,
                     llvm::function_ref<bool(const Term &)> Wanted) const {
  const Term &T = Terms[V];
  return T.is(Type::Choice)
             ? anyLeaf(T.whenTrue(), Wanted) || anyLeaf(T.whenFalse(), Wanted)
             : Wanted(T);
}

Value Values::map(Value V, llvm::function_ref<Value(Value)> Change) {
  const Term &T = Terms[V];
  if (!T.is(Type::Choice))
    return Change(V);
  Value Then = map(T.whenTrue(), Change);
  Value Else = map(T.whenFalse(), Change);
  return Then == T.whenTrue() && Else == T.whenFalse()
             ? V
             : choose(T.condition(), Then, Else);
}

Value Values::adopt(Value Unknown, Object Info) {
  ObjectId &Id = Pointees[Unknown];
  if (!Id || Objects[Id].Kind < Info.Kind) {
    Info.Source = Unknown;
    Info.Preexisting = true;
    Info.IsInput = Terms[Unknown].IsInput;
    Id = addObject(Info);
  }
  return pointer(Id);
}

Value Values::asPointer(Value V) {
  if (Terms[V].is(Type::Pointer))
    return V;
  return map(V, [&](Value Item) {
    const Term &T = Terms[Item];
    if (T.is(Type::Pointer))
      return Item;
    return T.isNumber(0) ? null({}) : adopt(Item, {});
  });
}

Value Values::plain(Value V) {
  if (!Terms[V].HasAddress)
    return V;
  return map(V, [&](Value Item) {
    const Term &T = Terms[Item];
    if (!T.is(Type::Pointer))
      return Item;
    const Object &Target = target(T);
    Position At = T.position();
    if (Target.Initial == Space::Null && !At.Stride)
      return number(At.Offset);
    if (Target.Source && !At.Offset && !At.Stride)
      return Target.Source;
    return pointer(T.object(), {At.Offset, At.Stride});
  });
}

Value Values::tagged(Value V, uint32_t Tag) {
  return map(V, [&](Value Item) {
    const Term &T = Terms[Item];
    return T.is(Type::Pointer)
               ? intern(Term::pointer(T.object(), T.position(), Tag))
               : Item;
  });
}

static bool isModest(int64_t N) {
  return N > -Unbounded / 2 && N < Unbounded / 2;
}

Value Values::field(Value Base, int64_t Offset, int64_t Size) {
  return map(asPointer(Base), [&](Value Item) {
    const Term &T = Terms[Item];
    if (!T.is(Type::Pointer) || !isModest(Offset) ||
        !isModest(T.position().Offset + Offset) || !isModest(Size))
      return unknown(Traits::Opaque);
    Position At = T.position();
    At.Offset += Offset;
    if (Offset < 0 || At.Offset > At.End)
      At.End = Unbounded;
    if (Size && !At.Stride)
      At.End = At.Offset + Size;
    return intern(Term::pointer(T.object(), At, T.tag()));
  });
}

Value Values::index(Value Base, Value Index, int64_t Step, int64_t Extent) {
  const Term &Count = Terms[plain(Index)];
  if (Count.HasAddress || (Count.Origin & Traits::Displacement))
    return unknown(Traits::Opaque);
  if (Extent)
    Base = field(Base, 0, Extent);
  if (int64_t Offset = 0; Count.is(Type::Number) &&
                          !llvm::MulOverflow(Count.number(), Step, Offset))
    return field(Base, Offset, 0);
  return map(asPointer(Base), [&](Value Item) {
    const Term &T = Terms[Item];
    if (!T.is(Type::Pointer))
      return Item;
    Position At = T.position();
    At.Stride = std::max<int64_t>(std::gcd(At.Stride, Step), 1);
    return intern(Term::pointer(T.object(), At, T.tag()));
  });
}

Value Values::displaced(Value Base, Position At) {
  if (At.Offset || At.End != Unbounded)
    Base = field(Base, At.Offset, At.End == Unbounded ? 0 : At.End - At.Offset);
  return At.Stride ? index(Base, 0, At.Stride, 0) : Base;
}

Value Values::spanning(Value A, Value B) {
  const Term &T = Terms[A];
  Position At = T.position(), Other = Terms[B].position();
  At.Stride =
      std::gcd(std::gcd(At.Stride, Other.Stride), At.Offset - Other.Offset);
  At.End = Other.Offset < At.Offset ? Unbounded : std::max(At.End, Other.End);
  return intern(Term::pointer(T.object(), At, T.tag()));
}

} // namespace launchlint
