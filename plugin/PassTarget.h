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

/// Whoever has translated a command defines this macro as the architectures of
/// the original, or as nothing if it named none.
constexpr llvm::StringLiteral ArchsMacro = "__LAUNCHLINT_ARCHS__";

/// The value that -D gave a macro.
std::optional<llvm::StringRef> commandLineMacro(const clang::Preprocessor &PP,
                                                llvm::StringRef Name);

/// The architectures that the flags in a command line of Clang's driver name.
std::vector<Arch> archsInFlags(llvm::ArrayRef<const char *> Flags);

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
