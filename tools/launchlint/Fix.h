//===- Fix.h - The --fix option -------------------------------------------===//
//
// Commands.h declares fixIfAsked.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_TOOLS_FIX_H
#define LAUNCHLINT_TOOLS_FIX_H

namespace launchlint {

/// Whether standard output holds a patch, so that the report must go elsewhere.
bool printsDiff();

} // namespace launchlint

#endif // LAUNCHLINT_TOOLS_FIX_H
