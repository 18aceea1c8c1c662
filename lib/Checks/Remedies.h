//===- Remedies.h - Fixes for the findings of the engine ------------------===//
//
// A fix is put together from the edits that the units have prepared, and only
// where the engine shows that it is safe. Otherwise a note gives the reason.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_CHECKS_REMEDIES_H
#define LAUNCHLINT_CHECKS_REMEDIES_H

#include "Engine/Analyzer.h"
#include "Fix/OriginFix.h"

namespace launchlint {

using PreparedFixes =
    llvm::function_ref<const OriginFix *(const OriginFix::Key &)>;

/// Yields the verdicts' findings, each with its fix or the reason for having
/// none.
std::vector<Finding> addRemedies(std::vector<Verdict> Verdicts,
                                 Analyzer &Engine, PreparedFixes Prepared);

} // namespace launchlint

#endif // LAUNCHLINT_CHECKS_REMEDIES_H
