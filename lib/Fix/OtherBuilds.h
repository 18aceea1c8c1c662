//===- OtherBuilds.h - What a function may do in another build ------------===//
//
// The analysis sees one configuration of the preprocessor, and a fix changes
// the text for all of them.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_FIX_OTHERBUILDS_H
#define LAUNCHLINT_FIX_OTHERBUILDS_H

#include <string>

namespace launchlint {

class FunctionBody;

/// Says how another build could use a pointer or object of the function's, or
/// change its stream or device; empty if none could.
std::string findUnparsedUse(FunctionBody &Body);

} // namespace launchlint

#endif // LAUNCHLINT_FIX_OTHERBUILDS_H
