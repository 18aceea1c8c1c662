//===- Generated.h - What the build may have changed with the sources -----===//
//
// Git has no old version of a file that the build makes. One that is a copy of
// a changed file had that file's old text. Any other is unknown at the base if
// the change touches something that could have made it.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_REVIEW_GENERATED_H
#define LAUNCHLINT_REVIEW_GENERATED_H

#include "Review/Git.h"
#include "Review/Reach.h"

namespace launchlint {

/// Adds to the change the generated files, and those behind a changed link.
void addIndirectChanges(Change &Changed, const Reach &Index,
                        llvm::ArrayRef<Job> Jobs);

} // namespace launchlint

#endif // LAUNCHLINT_REVIEW_GENERATED_H
