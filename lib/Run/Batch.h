//===- Batch.h - One pass over files that begin alike ---------------------===//
//
// One task parses the headers that the files begin with, and then each file in
// turn, in a copy of itself. So a file that crashes or hangs costs no other.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_RUN_BATCH_H
#define LAUNCHLINT_RUN_BATCH_H

#include "Parse/Parse.h"
#include "Parse/StartPlan.h"
#include "Run/Workers.h"

namespace launchlint {

/// How one pass over one file ended.
struct PassOutcome {
  /// Those of a PassResult, unless there was a failure.
  std::string Bytes;
  std::string Failure;
  std::string TimeTaken;

  /// Of the task that the pool has just finished.
  static PassOutcome of(llvm::Expected<std::string> Result,
                        const Workers &Pool);

  template <class Archive> void fields(Archive &A) {
    A(Bytes, Failure, TimeTaken);
  }
};

/// Groups the jobs that can share a start, in batches that keep so many workers
/// busy. Members are indices of Jobs, and Files has the starts of each.
std::vector<StartGroup> planBatches(llvm::ArrayRef<const Job *> Jobs,
                                    llvm::ArrayRef<const Starts *> Files,
                                    unsigned Parallelism);

/// Done gets an outcome for each input, or none if the start itself failed.
void addBatch(Workers &Pool, std::vector<PassInput> Inputs, PassOptions How,
              const FileOverlay &Overlay,
              llvm::unique_function<void(std::vector<PassOutcome>)> Done);

} // namespace launchlint

#endif // LAUNCHLINT_RUN_BATCH_H
