//===- Runner.h - Analyses the files of a project -------------------------===//
//
// Files are parsed in parallel, apart from one another, so that a crash costs
// one file.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_RUN_RUNNER_H
#define LAUNCHLINT_RUN_RUNNER_H

#include "Checks/Analysis.h"
#include "Commands/Job.h"
#include "Parse/Dependencies.h"
#include <string>
#include <vector>

namespace launchlint {

struct RunOptions {
  /// Zero for one a core.
  unsigned Parallelism = 0;
  bool UseCache = true;
  /// Empty for the user's cache directory.
  std::string CacheDirectory;
  unsigned CacheMegabytes = 2048;
  /// Use a precompiled header, and skip bodies that no finding depends on.
  bool TakeShortCuts = true;
  /// For one pass over one file; zero for no limit.
  unsigned TimeoutSeconds = 600;
  /// Parse nothing: a file that the cache lacks has the error NotInCache.
  bool OnlyFromCache = false;
  bool ShowProgress = false;
  bool Verbose = false;
  /// Keyed like Location::File.
  FileOverlay Overlay;
};

constexpr llvm::StringLiteral NotInCache = "it is not in the cache";

/// One result for each job, in order. A failure is a result with Errors.
std::vector<UnitResult> analyzeJobs(llvm::ArrayRef<Job> Jobs,
                                    const RunOptions &Options);

struct JoinResult : ProjectResult {
  /// Why findings may be missing; empty if the join was whole.
  std::vector<std::string> Errors;
};

/// joinUnits, through the cache.
JoinResult joinResults(llvm::ArrayRef<UnitResult> Units,
                       const RunOptions &Options);

} // namespace launchlint

#endif // LAUNCHLINT_RUN_RUNNER_H
