//===- Matching.h - Pairs old findings with new ones ----------------------===//
//
// The pairs are one to one, so a second copy of an old bug finds no partner and
// is new. Two may differ only where the old text is gone: code that is still
// there was mended, and not renamed, edited or moved.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_REVIEW_MATCHING_H
#define LAUNCHLINT_REVIEW_MATCHING_H

#include "Finding/Identity.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <optional>

namespace launchlint {

struct MatchRules {
  /// It reads today's files.
  Identifier &Names;
  llvm::StringRef Root;
  /// Whether an old finding is free for a partner in another file.
  llvm::function_ref<bool(const Identity &)> MayHaveMoved;
  bool IsExact = false;
};

/// For each of New, the index of its partner in Old.
std::vector<std::optional<size_t>> matchIdentities(llvm::ArrayRef<Identity> Old,
                                                   llvm::ArrayRef<Identity> New,
                                                   const MatchRules &Rules);

} // namespace launchlint

#endif // LAUNCHLINT_REVIEW_MATCHING_H
