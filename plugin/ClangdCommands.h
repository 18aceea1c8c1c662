//===- ClangdCommands.h - The commands that clangd parses CUDA files with -===//
//
// A command reaches the plugin only as options of the compiler, so what the
// translation has to tell it travels in macros.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_PLUGIN_CLANGDCOMMANDS_H
#define LAUNCHLINT_PLUGIN_CLANGDCOMMANDS_H

#include "llvm/ADT/StringRef.h"

namespace launchlint {

/// Defined where a command could not be translated: the reason, in hexadecimal
/// after an 'x'.
constexpr llvm::StringLiteral ProblemMacro = "__LAUNCHLINT_PROBLEM__";

} // namespace launchlint

#endif // LAUNCHLINT_PLUGIN_CLANGDCOMMANDS_H
