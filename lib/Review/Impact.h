//===- Impact.h - Analyses only what a change can affect ------------------===//
//
// A finding rests on a chain of calls. If a change creates one, the chain
// passes through a changed file. So we need the files that read a changed
// file, the files that call into those, directly or not, and everything that
// any of them calls. The other callers of a shared helper are not needed.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_REVIEW_IMPACT_H
#define LAUNCHLINT_REVIEW_IMPACT_H

#include "Review/Git.h"
#include "Run/Runner.h"
#include "llvm/ADT/StringSet.h"
#include <vector>

namespace launchlint {

struct Impact {
  std::vector<Job> Jobs;
  /// One for each job.
  std::vector<UnitResult> Units;
  /// The same part of the project before the change.
  std::vector<UnitResult> BaseUnits;
  /// What the changed files and their callers read.
  llvm::StringSet<> Involved;
};

struct ImpactRequest {
  /// With a base, it gains what has changed indirectly.
  Change &Changed;
  const JobRequest &Request;
  const RunOptions &Run;
  bool WantsBase = false;
  /// The results of all the jobs, if they are at hand already.
  llvm::ArrayRef<UnitResult> Known;
};

/// A changed .cu file that the database does not list yet is analysed too.
llvm::Expected<Impact> analyzeImpact(std::vector<Job> Jobs,
                                     const ImpactRequest &Asked);

} // namespace launchlint

#endif // LAUNCHLINT_REVIEW_IMPACT_H
