//===- Novelty.h - Tells new findings from old ones -----------------------===//
//
// A finding is old if the merge base or the baseline has its partner. The two
// are consulted together: a baseline's entry that stands for a finding of the
// base cannot excuse a new copy as well.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_REVIEW_NOVELTY_H
#define LAUNCHLINT_REVIEW_NOVELTY_H

#include "Finding/Finding.h"
#include "Finding/Identity.h"
#include "Report/Report.h"
#include "Review/Git.h"
#include <vector>

namespace launchlint {

/// One for each finding, or for each of its instances and origins.
std::vector<Identity> identifyAll(llvm::ArrayRef<Finding> Findings,
                                  SourceFiles &Files, llvm::StringRef Root);

/// The findings of the merge base that its own comments and settings let
/// through, under the names that their files have now.
std::vector<Identity> identifyAtBase(std::vector<Finding> Findings,
                                     const Change &Changed,
                                     llvm::ArrayRef<SettingOverride> Overrides,
                                     llvm::StringRef Root);

struct KnownFindings {
  std::vector<Identity> AtBase;
  /// The base was analysed, and nothing of it was out of reach.
  bool HasWholeBase = false;
  std::vector<Identity> Baseline;
  /// Whether this run would have found the entry's finding, were it there.
  llvm::function_ref<bool(const Identity &)> IsInSight;
};

/// Removes the old findings and counts them in Outcome, which also gets the
/// stale entries. Returns the entries that are not stale, brought up to date.
std::vector<Identity> keepNew(std::vector<Finding> &Findings,
                              const KnownFindings &Known, SourceFiles &Files,
                              Report &Outcome);

} // namespace launchlint

#endif // LAUNCHLINT_REVIEW_NOVELTY_H
