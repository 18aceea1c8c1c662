//===- PassTarget.h - The target, as one compiler pass sees it ------------===//
//
// Clang's driver starts a pass for the host and one for each GPU, and tells a
// pass little about the others. This recovers what the user asked for.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_PLUGIN_PASSTARGET_H
#define LAUNCHLINT_PLUGIN_PASSTARGET_H

#include "Config/Settings.h"
#include "Target/Target.h"
#include <optional>
#include <vector>

namespace clang {
class Preprocessor;
} // namespace clang

namespace launchlint {

/// The architectures of the build that this pass belongs to; empty if none was
/// given. In a compiler, the driver's process can be asked as well.
std::vector<Arch> archsOfBuild(const clang::Preprocessor &PP, bool AskDriver);

/// The architecture of a device pass.
std::optional<Arch> archOfPass(const clang::Preprocessor &PP);

/// Call it after the parse, as the toolkit's headers state its version.
Target targetOfBuild(std::vector<Arch> Archs, const Settings &Options,
                     clang::Preprocessor &PP);

} // namespace launchlint

#endif // LAUNCHLINT_PLUGIN_PASSTARGET_H
