//===- Sharing.h - Passes over files that begin alike ---------------------===//
//
// For each pass, one trunk parses the headers that a group of files begin with.
// Each file is a branch of it, so one that crashes or hangs costs no other.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_RUN_SHARING_H
#define LAUNCHLINT_RUN_SHARING_H

#include "Parse/Parse.h"
#include "Parse/StartPlan.h"
#include "Run/Workers.h"

namespace launchlint {

/// Groups the jobs that can share a start. Members are indices of Jobs, and
/// Files has the starts of each.
std::vector<StartGroup> planGroups(llvm::ArrayRef<const Job *> Jobs,
                                   llvm::ArrayRef<const Starts *> Files);

class SharedParse {
public:
  /// The group's members are indices of Jobs.
  SharedParse(Workers &Pool, llvm::ArrayRef<Job> Jobs, const StartGroup &Group,
              const FileOverlay &Overlay);

  /// Done gets the bytes of a PassResult, or none if the start itself failed.
  void add(const PassInput &Input, Pass Which, Workers::Completion Done);
  /// As "common.h, with <vector>".
  const std::string &description() const { return Description; }

private:
  Workers &Pool;
  llvm::ArrayRef<Job> Jobs;
  std::map<Pass, Workers::Trunk *> Trunks;
  std::string Description;
};

} // namespace launchlint

#endif // LAUNCHLINT_RUN_SHARING_H
