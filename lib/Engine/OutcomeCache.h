//===- OutcomeCache.h - What earlier runs learnt of each function ---------===//
//
// The entries are grouped by unit. A unit's are read when one of them is first
// wanted, and written only if one has changed.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_ENGINE_OUTCOMECACHE_H
#define LAUNCHLINT_ENGINE_OUTCOMECACHE_H

#include "IR/Program.h"
#include "llvm/ADT/FunctionExtras.h"
#include "llvm/Support/Allocator.h"

namespace launchlint {

class OutcomeCache {
public:
  enum class Part : uint8_t { Outcome, Summary, Footprint };
  /// Yields what was stored for a unit, or nothing. The bytes must outlive the
  /// cache.
  using Loader = llvm::unique_function<llvm::StringRef(uint32_t Unit)>;

  explicit OutcomeCache(Loader Load) : Load(std::move(Load)) {}

  /// Empty unless it was stored with this fingerprint.
  llvm::StringRef find(FunctionRef F, uint64_t Fingerprint, Part Wanted);
  void insert(FunctionRef F, uint64_t Fingerprint, Part Kind,
              llvm::StringRef Bytes);
  void forEachChangedUnit(
      llvm::function_ref<void(uint32_t Unit, llvm::StringRef Bytes)> Store);

private:
  /// A fingerprint and bytes, by the function's index.
  using Entries =
      std::map<std::pair<uint32_t, Part>, std::pair<uint64_t, llvm::StringRef>>;
  struct Unit {
    Entries Known;
    bool HasChanged = false;
  };

  Unit &unit(uint32_t Index);

  Loader Load;
  std::map<uint32_t, Unit> Units;
  llvm::BumpPtrAllocator Memory;
};

} // namespace launchlint

#endif // LAUNCHLINT_ENGINE_OUTCOMECACHE_H
