//===- Conditions.h - Conditions on the program's paths -------------------===//
//
// A condition is a binary decision diagram over the tests that the program
// makes, so equal conditions are equal numbers and an impossible one is Never.
// The newest test is at the root: adding a test to a long path takes one step.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_DOMAIN_CONDITIONS_H
#define LAUNCHLINT_DOMAIN_CONDITIONS_H

#include "Domain/Interned.h"
#include "IR/Node.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <array>
#include <cstdint>
#include <tuple>
#include <vector>

namespace launchlint {

/// Counts the steps of an analysis.
struct Budget {
  uint64_t Spent = 0;
  uint64_t Limit = 0;

  bool exhausted() const { return Spent >= Limit; }
};

/// The number of a Term. Zero is an unknown, which statements yield.
using Value = uint32_t;

using Condition = uint32_t;
constexpr Condition Never = 0;
constexpr Condition Always = 1;

/// One test whose outcome is unknown.
struct Test {
  /// The Traits of what it tests.
  uint8_t Kind = 0;
  /// It compares for order, as a check of a size or an index does.
  bool IsBound = false;
  /// A hashed set of the unknown values that it depends on.
  uint64_t Inputs = 0;
  /// What it compares, for order or else for equality; zero for a coin toss.
  Value Left = 0, Right = 0;
  bool IsUnsigned = false;
  /// One of its outcomes ends the program, as a check of an error does.
  bool IsAssumed = false;
  /// It compares floating-point numbers, which are not followed.
  bool IsInexact = false;

  template <class Archive> void fields(Archive &A) {
    A(Kind, IsBound, Left, Right, IsUnsigned);
  }
};

/// A node of a diagram.
struct Decision {
  uint32_t Test = 0;
  Condition Then = Never;
  Condition Else = Never;

  uint32_t hash() const { return hashOfWords({Test, Then, Else}); }
  bool operator==(const Decision &Other) const {
    return Test == Other.Test && Then == Other.Then && Else == Other.Else;
  }
  template <class Archive> void fields(Archive &A) { A(Test, Then, Else); }
};

/// Once the budget is spent, results are meaningless and must be dropped.
class Conditions {
public:
  using TestFilter = llvm::function_ref<bool(uint32_t, const Test &)>;

  explicit Conditions(Budget &Work) : Work(Work) {}

  Condition newTest(Test Info);
  /// The number that the next test will get.
  uint32_t nextTest() const { return Tests.size(); }

  Condition select(Condition If, Condition Then, Condition Else);
  Condition both(Condition A, Condition B) { return select(A, B, Never); }
  Condition either(Condition A, Condition B) { return select(A, Always, B); }
  Condition negate(Condition A) { return select(A, Never, Always); }
  bool compatible(Condition A, Condition B) { return both(A, B) != Never; }

  /// A simple condition that equals C wherever Given holds.
  Condition simplify(Condition C, Condition Given);
  /// Where some outcome of the chosen tests, from First on, makes C hold.
  Condition forSome(Condition C, TestFilter Chosen, uint32_t First = 0);
  Condition forAll(Condition C, TestFilter Chosen) {
    return negate(forSome(negate(C), Chosen));
  }
  /// Whether C depends on one of the chosen tests.
  bool dependsOn(Condition C, TestFilter Chosen) const;
  /// Whether code out of sight has a say in C.
  bool isOpaque(Condition C) const {
    return dependsOn(
        C, [](uint32_t, const Test &T) { return T.Kind & Traits::Opaque; });
  }
  /// Whether that is because of a value out of sight, and not only of what the
  /// analysis has dropped.
  bool testsOpaqueValue(Condition C) const {
    return dependsOn(C, [](uint32_t, const Test &T) {
      return T.Left && (T.Kind & Traits::Opaque);
    });
  }
  /// Whether C has more than Limit decisions on the tests from First on.
  bool isLargerThan(Condition C, unsigned Limit, uint32_t First = 0) const;

  /// Sets a flag of each test in C.
  void mark(Condition C, bool Test::*Flag);

  /// These keep diagrams small, and so the cost of each step.
  /// @{
  /// C itself, or if it is larger than Limit a test that stands for it.
  Condition abridge(Condition C, unsigned Limit = 16);
  /// Says that the tests of C choose between pointers.
  void cherish(Condition C);
  /// A path that has grown long forgets its tests from First on, and those that
  /// are not cherished first. Nothing is trusted to a test that was forgotten.
  Condition shorten(Condition Path, uint32_t First);
  /// @}

  /// The root of a condition that is neither Always nor Never.
  Decision decision(Condition C) const { return Decisions[C]; }
  const Test &test(uint32_t Number) const { return Tests[Number]; }
  bool isExhausted() const { return Work.exhausted(); }

private:
  /// The operands of select, or of simplify with NoOperand.
  using Operands = std::array<Condition, 3>;
  static constexpr Condition NoOperand = ~0U;
  struct Remembered {
    Operands Key = {};
    Condition Result = Never;
  };
  using Memo = llvm::DenseMap<Condition, Condition>;

  Condition decide(uint32_t Test, Condition Then, Condition Else);
  Condition outcome(Condition C, uint32_t Test, bool Holds) const;
  Condition forSome(Condition C, TestFilter Chosen, uint32_t First, Memo &Done);
  bool takeStep();
  Remembered &slotFor(Operands Key);
  Condition remember(Operands Key, Condition Result);

  Budget &Work;
  std::vector<Test> Tests = std::vector<Test>(1);
  std::vector<Decision> Decisions = std::vector<Decision>(2);
  /// For each decision, a bound on the size of its diagram.
  std::vector<uint8_t> Sizes = std::vector<uint8_t>(2);
  Interned Unique;
  Memo StandIns;
  llvm::DenseSet<uint32_t> Cherished;
  Condition LastCherished = Never;
  /// Recent results. A newer one replaces an older, so that the table fits the
  /// processor's cache.
  std::vector<Remembered> Recent = std::vector<Remembered>(256);
  unsigned Depth = 0;
};

} // namespace launchlint

#endif // LAUNCHLINT_DOMAIN_CONDITIONS_H
