//===- Runner.h - Analyses the files of a project -------------------------===//
//
// Files are parsed in parallel, apart from one another, so that a crash costs
// one file.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_PROJECT_RUNNER_H
#define LAUNCHLINT_PROJECT_RUNNER_H

#include "Checks/Analysis.h"
#include "Project/Job.h"
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace launchlint {

struct RunOptions {
  /// Zero for one a core.
  unsigned Parallelism = 0;
  bool UseCache = true;
  bool ShowProgress = false;
  bool Verbose = false;
  /// Contents that stand in for files on disk; no value hides the file.
  std::map<std::string, std::optional<std::string>> Overlay;
};

/// One result for each job, in order. A failure is a result with Errors.
std::vector<UnitResult> analyzeJobs(llvm::ArrayRef<Job> Jobs,
                                    const RunOptions &Options);

/// joinUnits, through the cache.
ProjectResult joinResults(llvm::ArrayRef<UnitResult> Units,
                          const RunOptions &Options);

} // namespace launchlint

#endif // LAUNCHLINT_PROJECT_RUNNER_H
