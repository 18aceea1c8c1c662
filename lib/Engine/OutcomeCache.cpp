//===- OutcomeCache.cpp - What earlier runs learnt of each function -------===//
//
// A function's index has one entry of each kind, so a new one replaces the old.
//
//===----------------------------------------------------------------------===//

#include "Engine/OutcomeCache.h"
#include "Support/Archive.h"

namespace launchlint {

OutcomeCache::Unit &OutcomeCache::unit(uint32_t Index) {
  auto [Entry, IsNew] = Units.try_emplace(Index);
  if (IsNew)
    Entry->second.Known = fromBytes<Entries>(Load(Index)).value_or(Entries());
  return Entry->second;
}

llvm::StringRef OutcomeCache::find(FunctionRef F, uint64_t Fingerprint,
                                   Part Wanted) {
  const Entries &Known = unit(F.Unit).Known;
  auto Found = Known.find({F.Index, Wanted});
  return Found != Known.end() && Found->second.first == Fingerprint
             ? Found->second.second
             : llvm::StringRef();
}

void OutcomeCache::insert(FunctionRef F, uint64_t Fingerprint, Part Kind,
                          llvm::StringRef Bytes) {
  Unit &Owner = unit(F.Unit);
  Owner.Known[{F.Index, Kind}] = {Fingerprint, Bytes.copy(Memory)};
  Owner.HasChanged = true;
}

void OutcomeCache::forEachChangedUnit(
    llvm::function_ref<void(uint32_t, llvm::StringRef)> Store) {
  for (const auto &[Index, Stored] : Units)
    if (Stored.HasChanged)
      Store(Index, toBytes(Stored.Known));
}

} // namespace launchlint
