//===- UseRecorder.h - From accesses to verdicts --------------------------===//
//
// The walk reports each read, write and escape of a parameter. The recorder
// knows which of them make nvcc or Clang copy it, and keeps the first of each
// kind.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_KERNEL_USERECORDER_H
#define LAUNCHLINT_KERNEL_USERECORDER_H

#include "Kernel/ParamUse.h"
#include "Kernel/UseValue.h"
#include "llvm/ADT/SmallSet.h"
#include "llvm/ADT/Twine.h"
#include <vector>

namespace launchlint {

class UseRecorder {
public:
  /// Follows a kernel's parameters.
  explicit UseRecorder(const clang::FunctionDecl &Kernel);
  /// Follows local arrays and structs instead, as the walk declares them.
  UseRecorder() : FollowsLocals(true) {}

  /// The storage of a parameter; empty for one that is not followed.
  Alias storageOf(unsigned Index) const;
  Alias storageOf(const clang::VarDecl &Local);
  bool followsAny() const { return Followed != 0; }

  /// Staged means that the value goes straight to shared memory.
  void read(const Alias &A, clang::SourceLocation Loc, bool Staged = false);
  void write(const Alias &A, clang::SourceLocation Loc);
  /// The address must be a real one.
  void escape(const Alias &A, clang::SourceLocation Loc,
              const llvm::Twine &How);
  /// The address goes where the walk does not follow.
  void lose(const Alias &A, clang::SourceLocation Loc, bool MayWrite);
  void needsNonConst(const Alias &A, clang::SourceLocation Loc,
                     const llvm::Twine &How);
  void giveUp(uint64_t Params);
  /// Numbers a call that is not inlined, for Alias::Call.
  unsigned addCall(clang::SourceLocation Loc, const llvm::Twine &How);

  /// While this stays the same, the same accesses have the same effect.
  llvm::hash_code state() const {
    return llvm::hash_combine(Writes, Inactive, SingleThread, Repeats);
  }
  std::vector<ParamUse> take() { return std::move(Uses); }

  const bool FollowsLocals = false;
  /// In the order of take()'s result.
  std::vector<const clang::VarDecl *> Locals;
  /// The call in the kernel's body that the walk is within.
  clang::SourceLocation Via;
  /// The code must compile, but the device may never run it.
  bool Inactive = false;
  /// A condition lets only one thread of a warp get here.
  bool SingleThread = false;
  /// Within a loop that may run many times.
  bool Repeats = false;

private:
  struct History {
    uint64_t Size = 0;
    bool HasMutable = false;
    std::optional<UseSite> LastWrite;
    bool WriteIsDynamic = false;
    llvm::SmallSet<size_t, 4> Written;
  };
  struct CallRecord {
    UseSite Site;
    llvm::SmallSet<size_t, 4> Read;
  };

  template <class Function> void forEach(uint64_t Params, Function Visit);
  void keep(std::optional<UseSite> &Slot, clang::SourceLocation Loc,
            const llvm::Twine &What) const;
  void copyForCall(const Alias &A);

  uint64_t Followed = 0;
  uint64_t Const = 0;
  unsigned Writes = 0;
  std::vector<ParamUse> Uses;
  std::vector<History> Histories;
  std::vector<CallRecord> Calls;
};

} // namespace launchlint

#endif // LAUNCHLINT_KERNEL_USERECORDER_H
