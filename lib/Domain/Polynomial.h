//===- Polynomial.h - Sizes as sums of products ---------------------------===//
//
// Two sizes that the program computes in different ways can be compared in this
// form. Whatever is no sum, difference or product stands as a factor.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_DOMAIN_POLYNOMIAL_H
#define LAUNCHLINT_DOMAIN_POLYNOMIAL_H

#include "Domain/Values.h"
#include <map>

namespace launchlint {

class Polynomial {
public:
  Polynomial(int64_t Constant = 0);
  /// None if the value has alternatives, holds an address or is too large.
  static std::optional<Polynomial> of(const Values &Pool, Value V);

  Polynomial operator+(const Polynomial &Other) const;
  Polynomial operator*(const Polynomial &Other) const;
  bool operator==(const Polynomial &Other) const {
    return Terms == Other.Terms;
  }

  std::optional<int64_t> constant() const;
  /// Whether this is the larger whenever all factors are positive, and has no
  /// product that Other lacks.
  bool exceeds(const Polynomial &Other) const;
  /// The whole number by which Other must be multiplied to yield this; else 0.
  int64_t multipleOf(const Polynomial &Other) const;

private:
  using Product = llvm::SmallVector<Value, 2>;

  static std::optional<Polynomial> of(const Values &Pool, Value V,
                                      unsigned &Steps);
  void add(const Product &Factors, int64_t Times);

  /// The factors are in order, and no coefficient is zero.
  std::map<Product, int64_t> Terms;
};

} // namespace launchlint

#endif // LAUNCHLINT_DOMAIN_POLYNOMIAL_H
