//===- UseValue.h - What the walk knows of an expression ------------------===//
//
// Two things are tracked: whether an expression is, or points to, storage
// within a by-value parameter, and how a value varies between runs and threads.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_KERNEL_USEVALUE_H
#define LAUNCHLINT_KERNEL_USEVALUE_H

#include "llvm/ADT/Hashing.h"
#include <cstddef>
#include <cstdint>

namespace clang {
class VarDecl;
} // namespace clang

namespace launchlint {

/// A set of these flags. The empty set is a compile-time constant.
using Variance = uint8_t;
/// Counts the rounds of a loop, which the compiler may unroll.
constexpr Variance InLoop = 1;
/// Is surely not known before the kernel runs.
constexpr Variance AtRunTime = 2;
/// Depends on something that the walk does not follow.
constexpr Variance Unknown = 4;
/// Differs between neighbouring threads.
constexpr Variance PerThread = 8;

/// Storage within a parameter.
struct Alias {
  /// One bit for each parameter that it may lie in; zero for other storage.
  uint64_t Params = 0;
  /// Equal for two mentions of the same member or element.
  size_t Path = 0;
  Variance Offset = 0;
  /// The call, from 1, that was not inlined and received the address; or zero.
  unsigned Call = 0;
  /// The part of Offset that was added within that call.
  Variance OffsetInCall = 0;
  /// The length of the array that it points into; zero if that is not known.
  uint64_t Extent = 0;
  /// Its type would become const if the parameter did.
  bool FollowsConst = false;
  /// A pointer that a loop advances.
  bool Walks = false;
  bool IsTensorMap = false;
  /// Lies in a copy of the parameter that a callee received by value.
  bool IsCopy = false;

  explicit operator bool() const { return Params != 0; }
  llvm::hash_code hash() const {
    return llvm::hash_combine(Params, Path, Offset, Call, OffsetInCall, Extent,
                              FollowsConst, Walks, IsTensorMap, IsCopy);
  }

  void merge(const Alias &Other) {
    if (!Params) {
      *this = Other;
      return;
    }
    Params |= Other.Params;
    Offset |= Other.Offset;
    OffsetInCall |= Other.OffsetInCall;
    FollowsConst |= Other.FollowsConst;
    Walks |= Other.Walks;
    IsTensorMap |= Other.IsTensorMap;
  }
};

struct UseValue {
  Variance Varies = Unknown;
  /// What a glvalue designates.
  Alias Place;
  /// What the value, or the value stored in a glvalue, points to.
  Alias Pointee;
  /// The scalar local variable that a glvalue designates.
  const clang::VarDecl *Variable = nullptr;
  /// Is, or points to, part of a local variable.
  bool IsLocal = false;
  /// For an integer argument, tells its expression from others; or zero.
  size_t Identity = 0;

  static UseValue of(Variance Varies) { return {Varies, {}, {}}; }
  llvm::hash_code hash() const {
    return llvm::hash_combine(Varies, Place.hash(), Pointee.hash(), IsLocal,
                              Identity);
  }

  void merge(const UseValue &Other) {
    Varies |= Other.Varies;
    Place.merge(Other.Place);
    Pointee.merge(Other.Pointee);
    IsLocal |= Other.IsLocal;
    if (Variable != Other.Variable)
      Variable = nullptr;
  }
};

} // namespace launchlint

#endif // LAUNCHLINT_KERNEL_USEVALUE_H
