//===- Polynomial.cpp - Sizes as sums of products -------------------------===//
//
// Coefficients wrap as the machine's numbers do. Real sizes are far from that.
//
//===----------------------------------------------------------------------===//

#include "Domain/Polynomial.h"

namespace launchlint {

static int64_t times(int64_t A, int64_t B) {
  return static_cast<int64_t>(static_cast<uint64_t>(A) *
                              static_cast<uint64_t>(B));
}

Polynomial::Polynomial(int64_t Constant) { add({}, Constant); }

void Polynomial::add(const Product &Factors, int64_t Times) {
  int64_t &Sum = Terms[Factors];
  Sum = static_cast<int64_t>(static_cast<uint64_t>(Sum) +
                             static_cast<uint64_t>(Times));
  if (!Sum)
    Terms.erase(Factors);
}

Polynomial Polynomial::operator+(const Polynomial &Other) const {
  Polynomial Sum = *this;
  for (const auto &[Factors, Times] : Other.Terms)
    Sum.add(Factors, Times);
  return Sum;
}

Polynomial Polynomial::operator*(const Polynomial &Other) const {
  Polynomial Result;
  for (const auto &[Left, A] : Terms)
    for (const auto &[Right, B] : Other.Terms) {
      Product Both = Left;
      Both.append(Right);
      llvm::sort(Both);
      Result.add(Both, times(A, B));
    }
  return Result;
}

std::optional<Polynomial> Polynomial::of(const Values &Pool, Value V) {
  unsigned Steps = 0;
  return of(Pool, V, Steps);
}

std::optional<Polynomial> Polynomial::of(const Values &Pool, Value V,
                                         unsigned &Steps) {
  constexpr unsigned MaxSteps = 24;
  const Term &T = Pool[V];
  if (T.is(Term::Type::Number))
    return T.number();
  if (!V || !T.isUnknown() || ++Steps > MaxSteps)
    return std::nullopt;
  auto Kind = T.is(Term::Type::Derived) ? static_cast<Operator>(T.operation())
                                        : Operator::Equal;
  if (!llvm::is_contained({Operator::Add, Operator::Sub, Operator::Mul},
                          Kind)) {
    Polynomial Factor;
    Factor.add({V}, 1);
    return Factor;
  }
  std::optional<Polynomial> Left = of(Pool, T.left(), Steps),
                            Right = of(Pool, T.right(), Steps);
  if (!Left || !Right)
    return std::nullopt;
  return Kind == Operator::Mul
             ? *Left * *Right
             : *Left + *Right * (Kind == Operator::Add ? 1 : -1);
}

std::optional<int64_t> Polynomial::constant() const {
  if (Terms.empty())
    return 0;
  return Terms.rbegin()->first.empty() ? std::optional(Terms.begin()->second)
                                       : std::nullopt;
}

bool Polynomial::exceeds(const Polynomial &Other) const {
  Polynomial Excess = *this + Other * -1;
  return !Excess.Terms.empty() &&
         llvm::all_of(Excess.Terms, [&](const auto &Entry) {
           const auto &[Factors, Times] = Entry;
           return Times > 0 && Times < Unbounded &&
                  (Factors.empty() ||
                   (Other.Terms.count(Factors) && Other.Terms.at(Factors) > 0));
         });
}

int64_t Polynomial::multipleOf(const Polynomial &Other) const {
  if (Terms.empty() || Other.Terms.empty() || Other.Terms.rbegin()->second <= 0)
    return 0;
  int64_t Factor = Terms.rbegin()->second / Other.Terms.rbegin()->second;
  return Other * Factor == *this ? Factor : 0;
}

} // namespace launchlint
