//===- FormerNames.h - Baseline entries that name a framework's kernel ----===//
//
// A baseline may know a finding by the kernel inside a framework and the path
// through its closures, as "launch_global/f.p" for "amrex::ParallelFor/p", and
// may place it in the framework's header or in a dispatch macro.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_REVIEW_FORMERNAMES_H
#define LAUNCHLINT_REVIEW_FORMERNAMES_H

#include "Finding/Identity.h"

namespace launchlint {

enum class Likeness : uint8_t {
  None,
  /// The entry stands in a framework, for every launch that passes that name.
  Shared,
  SameFunction,
  SameStatement
};

/// AtLaunch is the identity that the finding would have at its launch.
Likeness likenessOf(const Identity &Entry, const Identity &Now,
                    const Identity &AtLaunch);

} // namespace launchlint

#endif // LAUNCHLINT_REVIEW_FORMERNAMES_H
