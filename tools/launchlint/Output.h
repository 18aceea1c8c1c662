//===- Output.h - Where and how results are printed -----------------------===//
//
// The options that choose a format, for every subcommand that prints results.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_TOOLS_LAUNCHLINT_OUTPUT_H
#define LAUNCHLINT_TOOLS_LAUNCHLINT_OUTPUT_H

#include <cstdint>

namespace launchlint {

enum class Format : uint8_t { Text, Json, Sarif, GitHub, GitLab };

/// The value of --format.
Format outputFormat();
/// Whether text on standard output is coloured.
bool useColor();

} // namespace launchlint

#endif // LAUNCHLINT_TOOLS_LAUNCHLINT_OUTPUT_H
