//===- HostChecker.h - What the checks on host code share -----------------===//
//
// These judge a call of the runtime, or an access by the host. Here are their
// standard of evidence, and the form of their findings.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_CHECKS_HOSTCHECKER_H
#define LAUNCHLINT_CHECKS_HOSTCHECKER_H

#include "Checks/LaunchChecks.h"

namespace launchlint {

/// What a pointer in host code points to. It has several only if all are
/// memory of one kind.
struct Referent {
  Value Pointer = 0, Status = 0;
  ObjectId Id = 0;
  Position At;
  Space Where = Space::Unknown;
  const Object *Info = nullptr;
  /// What the source says that it points to; null where unknown.
  const ValueType *Element = nullptr;
  /// It is one object, and on some paths at most a null or unset pointer.
  bool IsOnly = false;
  /// It is never null or unset instead.
  bool IsAlways = false;

  explicit operator bool() const { return Info != nullptr; }
};

class HostChecker : public Checker {
public:
  using Checker::Checker;

protected:
  Referent referentOf(Value Pointer);
  /// The number that V is on every path that leads here.
  std::optional<int64_t> numberOf(Value V);
  /// Whether it is the host's, and the device cannot use it on this path.
  bool isPageable(const Referent &R);
  /// Whether the path is free of flags out of sight, which might say that the
  /// memory is of another kind or size.
  bool isUnguarded(const Referent &R);
  /// Likewise, but a function gets no trust for having made the memory itself.
  bool isUnguardedSince(const Referent &R);

  /// A finding that is on its way to Execution::report.
  struct Draft {
    Finding What;
    Trace Evidence;

    Draft &note(const Location &Where, std::string Message);
    /// The warning is at the operation itself, and not at a call that leads to
    /// it.
    bool isInPlace() const { return What.Where == Evidence.Access; }
  };
  /// The warning goes where the user's code hands the memory over. Name is the
  /// operation's.
  Draft about(Check Id, const Referent &R, PlaceRef Place, llvm::StringRef Name,
              std::string Message);
  /// The warning stays at the operation.
  Draft at(Check Id, PlaceRef Place, std::string Subject, std::string Message);
  void report(Draft Found, std::string Remedy);

  /// Whether the function has made the operands, and no argument bears on the
  /// finding. Only then is one edit there right for all callers. Otherwise the
  /// finding gives way to the function's own, if it has one.
  bool settlesAlone(Draft &Found, llvm::ArrayRef<Referent> Operands);
  /// Whether Key is new. A round of a loop that may be dropped does not count.
  bool isFirst(std::pair<uint64_t, uint64_t> Key);

private:
  void noteCallers(Draft &Found);

  llvm::SmallDenseSet<std::pair<uint64_t, uint64_t>, 2> Reported;
};

std::string quoted(llvm::StringRef Name);
/// "pinned memory", "a CUDA array".
llvm::StringRef wordsFor(Space Where);

} // namespace launchlint

#endif // LAUNCHLINT_CHECKS_HOSTCHECKER_H
