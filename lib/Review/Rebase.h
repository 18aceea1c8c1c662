//===- Rebase.h - Moves a shard to another checkout -----------------------===//
//
// The machines of one pipeline need not check out to the same folder.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_REVIEW_REBASE_H
#define LAUNCHLINT_REVIEW_REBASE_H

#include "Review/Shard.h"

namespace launchlint {

/// Makes every path below the shard's root a path below Root.
void rebase(Shard &Part, llvm::StringRef Root);

} // namespace launchlint

#endif // LAUNCHLINT_REVIEW_REBASE_H
