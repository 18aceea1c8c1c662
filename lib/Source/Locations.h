//===- Locations.h - Clang's locations as plain data ----------------------===//
//
// A location in a macro argument maps to where the argument is written; one in
// a macro's body maps to where the macro is used.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_SOURCE_LOCATIONS_H
#define LAUNCHLINT_SOURCE_LOCATIONS_H

#include "Support/Location.h"
#include "clang/Basic/SourceLocation.h"
#include <string>
#include <vector>

namespace launchlint {

/// The path that Location and Edit use for a file; empty for a built-in buffer.
std::string pathOf(clang::FileID File, const clang::SourceManager &SM);
Location locate(clang::SourceLocation Loc, const clang::SourceManager &SM);
/// The places in macro definitions through which Loc was expanded.
std::vector<Location> macroLocations(clang::SourceLocation Loc,
                                     const clang::SourceManager &SM);

} // namespace launchlint

#endif // LAUNCHLINT_SOURCE_LOCATIONS_H
