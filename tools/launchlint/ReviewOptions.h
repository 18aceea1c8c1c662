//===- ReviewOptions.h - Which findings a review reports ------------------===//
//
// --diff, --changed, the baseline's options and --root.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_TOOLS_LAUNCHLINT_REVIEWOPTIONS_H
#define LAUNCHLINT_TOOLS_LAUNCHLINT_REVIEWOPTIONS_H

#include "Commands/Job.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <string>
#include <vector>

namespace launchlint {

struct ReviewOptions {
  std::optional<std::string> Diff;
  std::vector<std::string> ChangedFiles;
  /// The files to read and to write; empty for none.
  std::string Baseline;
  std::string NewBaseline;
  bool Prune = false;
  bool FailsOnGaps = false;
  bool UnusedComments = false;

  bool followsChange() const { return Diff || !ChangedFiles.empty(); }
};

/// Finds options that do not go together before any time is spent.
llvm::Error checkReviewOptions(bool IsShard);

/// A review of another checkout's files would pass any change to this one.
llvm::Error checkCheckout(llvm::ArrayRef<Job> Jobs);

/// What the command line asks for.
ReviewOptions requestedReview();

/// The folder that reports and baselines give paths relative to.
std::string chooseRoot(llvm::ArrayRef<Job> Jobs);

} // namespace launchlint

#endif // LAUNCHLINT_TOOLS_LAUNCHLINT_REVIEWOPTIONS_H
