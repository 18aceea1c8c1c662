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
class FieldDecl;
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
constexpr Variance ByThread = 8;
/// With ByThread: changes with each thread, or at least with every second.
/// Without them, it changes with every fourth.
constexpr Variance EachLane = 16;
constexpr Variance SecondLane = 32;
/// With ByThread: each thread has read it from memory.
constexpr Variance Gathered = 64;

/// Storage within a parameter.
struct Alias {
  /// One bit for each parameter that it may lie in, and after those for each
  /// local copy of one; zero for other storage.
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
  /// If set, this is an object of which only that member is the storage.
  const clang::FieldDecl *Holder = nullptr;

  explicit operator bool() const { return Params != 0; }
  llvm::hash_code hash() const {
    return llvm::hash_combine(Params, Path, Offset, Call, OffsetInCall, Extent,
                              FollowsConst, Walks, IsTensorMap, IsCopy, Holder);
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
  /// Is, or points to, part of shared memory.
  bool IsShared = false;
  /// One bit for each divergent read that the value comes from.
  uint64_t Reads = 0;
  /// For an integer argument, tells its expression from others; or zero.
  size_t Identity = 0;

  static UseValue of(Variance Varies) { return {Varies, {}, {}}; }
  llvm::hash_code hash() const {
    return llvm::hash_combine(Varies, Place.hash(), Pointee.hash(), IsLocal,
                              IsShared, Reads, Identity);
  }

  void merge(const UseValue &Other) {
    Varies |= Other.Varies;
    Place.merge(Other.Place);
    Pointee.merge(Other.Pointee);
    IsLocal |= Other.IsLocal;
    IsShared |= Other.IsShared;
    Reads |= Other.Reads;
    if (Variable != Other.Variable)
      Variable = nullptr;
  }
};

} // namespace launchlint

#endif // LAUNCHLINT_KERNEL_USEVALUE_H
