//===- Arithmetic.cpp - Computes with and compares values -----------------===//
//
// Numbers fold. A pointer survives being treated as an integer while it
// plainly stays within its object. An unknown has an interval, which starts at
// the sizes of a launch. A comparison that cannot be decided becomes a test,
// the same one each time it is made.
//
//===----------------------------------------------------------------------===//

#include "Domain/Values.h"
#include "llvm/Support/MathExtras.h"

namespace launchlint {

using Type = Term::Type;

static std::optional<int64_t> fold(Operator Kind, int64_t Left, int64_t Right) {
  auto A = static_cast<uint64_t>(Left), B = static_cast<uint64_t>(Right);
  // The widths of the operands are not known, so signs must not matter.
  bool Positive = Left >= 0 && Right > 0;
  switch (Kind) {
  case Operator::Add:
    return A + B;
  case Operator::Sub:
    return A - B;
  case Operator::Mul:
    return A * B;
  case Operator::And:
    return A & B;
  case Operator::Or:
    return A | B;
  case Operator::Xor:
    return A ^ B;
  case Operator::Div:
    return Positive ? std::optional(Left / Right) : std::nullopt;
  case Operator::Rem:
    return Positive ? std::optional(Left % Right) : std::nullopt;
  case Operator::Min:
  case Operator::Max:
    if (Left < 0 || Right < 0)
      return std::nullopt;
    return Kind == Operator::Min ? std::min(A, B) : std::max(A, B);
  case Operator::Shl:
    return B < 63 ? std::optional<int64_t>(A << B) : std::nullopt;
  case Operator::Shr:
    return B < 63 && Left >= 0 ? std::optional(Left >> Right) : std::nullopt;
  default:
    return std::nullopt;
  }
}

Interval Values::intervalOf(uint32_t Operation, Value Left, Value Right) const {
  Interval A = Terms[Left].interval(), B = Terms[Right].interval();
  auto IsModest = [](Interval I) {
    return I.Low > -Unbounded && I.Low < Unbounded && I.High <= Unbounded;
  };
  if (!IsModest(A) || !IsModest(B))
    return {};
  auto Product = [](int64_t X, int64_t Y) {
    return static_cast<int64_t>(std::min<uint64_t>(
        llvm::SaturatingMultiply<uint64_t>(X, Y), Unbounded));
  };
  bool IsOpen = A.High == Unbounded, Positive = A.Low >= 0 && B.Low >= 0;
  switch (static_cast<Operator>(Operation)) {
  case Operator::Add:
    return {A.Low + B.Low, IsOpen || B.High == Unbounded
                               ? Unbounded
                               : std::min(A.High + B.High, Unbounded)};
  case Operator::Sub:
    return {B.High == Unbounded ? -Unbounded : A.Low - B.High,
            IsOpen ? Unbounded : A.High - B.Low};
  case Operator::Mul:
    return Positive ? Interval{Product(A.Low, B.Low), Product(A.High, B.High)}
                    : Interval();
  case Operator::Div:
    return Positive && B.Low
               ? Interval{A.Low / B.High, IsOpen ? Unbounded : A.High / B.Low}
               : Interval();
  case Operator::Shr:
    return Positive && B.High < 63
               ? Interval{A.Low >> B.High, IsOpen ? Unbounded : A.High >> B.Low}
               : Interval();
  case Operator::Rem:
  case Operator::And:
    return Positive ? Interval{0, std::min(A.High, B.High)} : Interval();
  default:
    return {};
  }
}

Value Values::apply(Operator Kind, Value Left, Value Right, bool IsUnsigned) {
  if (Kind == Operator::Equal || Kind == Operator::Less)
    return boolean(compare(Kind, Left, Right, IsUnsigned));
  if (Terms[Left].is(Type::Choice) && Terms[Right].is(Type::Choice) &&
      Terms[Left].numLeaves() * Terms[Right].numLeaves() > 4)
    return derived(static_cast<uint32_t>(Kind), Left, Right,
                   Terms[Left].hasAddress() ? Traits::Displacement : 0);
  return map(Left, [&](Value A) {
    return map(Right, [&](Value B) { return applyToLeaves(Kind, A, B); });
  });
}

Value Values::offsetPointer(Operator Kind, Value Pointer, Value Amount) {
  const Term &By = Terms[Amount];
  if (Kind == Operator::Add || (Kind == Operator::Sub && By.is(Type::Number)))
    return index(Pointer, Amount, Kind == Operator::Add ? 1 : -1, 0);
  // Rounding down to an alignment.
  if (Kind == Operator::And && By.is(Type::Number) && By.number() < 0)
    return index(Pointer, unknown(Traits::Free), 1, 0);
  return derived(static_cast<uint32_t>(Kind), Pointer, Amount,
                 Kind == Operator::Sub ? Traits::Displacement : Traits::Opaque);
}

/// The pointer in 'p / n * n' or 'p >> n << n'; zero for any other form.
Value Values::realigned(Operator Kind, Value Left, Value Right) {
  const Term &Quotient = Terms[Left];
  Operator Inverse = Kind == Operator::Mul ? Operator::Div : Operator::Shr;
  if ((Kind != Operator::Mul && Kind != Operator::Shl) ||
      !Quotient.is(Type::Derived) ||
      Quotient.operation() != static_cast<uint32_t>(Inverse) ||
      Quotient.right() != Right || !Terms[Quotient.left()].is(Type::Pointer))
    return 0;
  return index(Quotient.left(), unknown(Traits::Free), 1, 0);
}

Value Values::applyToLeaves(Operator Kind, Value Left, Value Right) {
  if (const Term &A = Terms[Left], &B = Terms[Right];
      Kind == Operator::Sub && A.is(Type::Pointer) && B.is(Type::Pointer) &&
      A.object() == B.object())
    return A.position().Stride || B.position().Stride
               ? unknown(Traits::Data)
               : number(A.position().Offset - B.position().Offset);
  Value PlainLeft = plain(Left), PlainRight = plain(Right);
  const Term &A = Terms[PlainLeft], &B = Terms[PlainRight];
  if (A.is(Type::Number) && B.is(Type::Number))
    if (std::optional<int64_t> Result = fold(Kind, A.number(), B.number()))
      return number(*Result);
  if (A.is(Type::Pointer) && !B.hasAddress())
    return offsetPointer(Kind, Left, PlainRight);
  if (B.is(Type::Pointer) && !A.hasAddress() && Kind == Operator::Add)
    return offsetPointer(Kind, Right, PlainLeft);
  if (Value Pointer = realigned(Kind, PlainLeft, PlainRight))
    return Pointer;
  if ((Kind == Operator::Mul || Kind == Operator::And) &&
      (A.isNumber(0) || B.isNumber(0)))
    return number(0);
  if (Kind == Operator::Add && (A.isNumber(0) || B.isNumber(0)))
    return A.isNumber(0) ? PlainRight : PlainLeft;
  return derived(static_cast<uint32_t>(Kind), PlainLeft, PlainRight,
                 A.hasAddress() || B.hasAddress() ? Traits::Displacement : 0);
}

Condition Values::compare(Operator Kind, Value Left, Value Right,
                          bool IsUnsigned) {
  if (const Term &T = Terms[Left]; T.is(Type::Choice)) {
    Condition Then = compare(Kind, T.whenTrue(), Right, IsUnsigned);
    return Logic.abridge(Logic.select(
        T.condition(), Then, compare(Kind, T.whenFalse(), Right, IsUnsigned)));
  }
  if (const Term &T = Terms[Right]; T.is(Type::Choice)) {
    Condition Then = compare(Kind, Left, T.whenTrue(), IsUnsigned);
    return Logic.abridge(Logic.select(
        T.condition(), Then, compare(Kind, Left, T.whenFalse(), IsUnsigned)));
  }
  if (const Term &A = Terms[Left], &B = Terms[Right];
      A.is(Type::Pointer) && B.is(Type::Pointer) && A.object() == B.object()) {
    // At unknown positions they are not equal just because they look so.
    if (A.position().Stride || B.position().Stride)
      return Logic.newTest({Traits::Data, true});
    LastCompared = std::minmax({A.position().Offset, B.position().Offset});
  }
  return Kind == Operator::Equal ? equal(plain(Left), plain(Right))
                                 : less(plain(Left), plain(Right), IsUnsigned);
}

Condition Values::equal(Value Left, Value Right) {
  if (Left == Right)
    return Always;
  if (Terms[Left].is(Type::Number) ||
      (!Terms[Right].is(Type::Number) && Left > Right))
    std::swap(Left, Right);
  const Term &A = Terms[Left], &B = Terms[Right];
  auto IsDefinite = [&](const Term &T) {
    if (!T.is(Type::Pointer))
      return T.is(Type::Number) || T.is(Type::Function);
    return !target(T).Source &&
           !llvm::is_contained(
               {Space::Unknown, Space::Null, Space::Unset, Space::SymbolValue},
               target(T).Initial);
  };
  if (A.is(Type::Function) && B.is(Type::Function))
    return A.function() == B.function() ? Always
                                        : test(Operator::Equal, Left, Right);
  // A negative number may be an unsigned one that wrapped.
  Interval X = A.interval(), Y = B.interval();
  if (X.Low == X.High && X.Low == Y.Low && Y.Low == Y.High)
    return Always;
  if (X.Low >= 0 && Y.Low >= 0 && (X.High < Y.Low || Y.High < X.Low) &&
      std::max(X.Low, Y.Low) < Unbounded)
    return Never;
  return IsDefinite(A) && IsDefinite(B) ? Never
                                        : test(Operator::Equal, Left, Right);
}

Condition Values::less(Value Left, Value Right, bool IsUnsigned) {
  const Term &A = Terms[Left], &B = Terms[Right];
  auto Decide = [&](int64_t X, int64_t Y) {
    return (IsUnsigned ? static_cast<uint64_t>(X) < static_cast<uint64_t>(Y)
                       : X < Y)
               ? Always
               : Never;
  };
  if (A.is(Type::Number) && B.is(Type::Number)) {
    LastCompared = std::minmax({A.number(), B.number()});
    return Decide(A.number(), B.number());
  }
  if (Left == Right)
    return Never;
  if (A.is(Type::Pointer) && B.is(Type::Pointer) && A.object() == B.object())
    return Decide(A.position().Offset, B.position().Offset);
  if (Interval X = A.interval(), Y = B.interval();
      std::min(X.Low, Y.Low) > (IsUnsigned ? -1 : -Unbounded)) {
    if (X.High < Y.Low && X.High != Unbounded)
      return Always;
    if (Y.High <= X.Low && Y.High != Unbounded)
      return Never;
  }
  if (IsUnsigned && A.isNumber(0))
    return isTrue(Right);
  // A thread's index is not negative, so a size of zero lets no thread through.
  if (B.isNumber(0) && IsUnsigned)
    return Never;
  if (B.is(Type::Number) && B.number() <= 0 && !IsUnsigned &&
      (A.traits() & Traits::PerThread) && A.interval().Low == -Unbounded)
    return Never;
  return test(Operator::Less, Left, Right, IsUnsigned);
}

Condition Values::test(Operator Kind, Value Left, Value Right,
                       bool IsUnsigned) {
  Condition &Known = Comparisons[{static_cast<uint32_t>(Kind), Left, Right}];
  if (Known)
    return Known;
  const Term &A = Terms[Left], &B = Terms[Right];
  auto Origin = static_cast<uint8_t>(
      A.traits() | B.traits() |
      (A.hasAddress() || B.hasAddress() ? Traits::Opaque : 0));
  Condition Fresh =
      Logic.newTest({Origin, Kind == Operator::Less,
                     A.unknowns() | B.unknowns(), Left, Right, IsUnsigned});
  if (Kind != Operator::Equal || !B.is(Type::Number))
    return Known = Fresh;
  // An unknown equals one number at most.
  Condition &None = EqualsNone.try_emplace(Left, Always).first->second;
  Condition This = Logic.both(Fresh, None),
            Neither = Logic.select(Fresh, Never, None);
  if (Logic.isExhausted())
    return Fresh;
  None = Neither;
  return Known = This;
}

} // namespace launchlint
