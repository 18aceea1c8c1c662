//===- Installation.h - Files that launchlint needs to parse --------------===//
//
// They are found from where the program and Clang's library lie, so an
// installed tree can be moved.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_COMMANDS_INSTALLATION_H
#define LAUNCHLINT_COMMANDS_INSTALLATION_H

#include "llvm/Support/Error.h"
#include <string>

namespace launchlint {

/// The directory that holds launchlint's bin/, lib/ and share/.
const std::string &installPrefix();

/// Holds Clang's own headers, in include/; empty if they are not installed.
const std::string &clangResourceDirectory();

/// The clang++ that belongs to those headers. It need not exist.
std::string clangProgram();

/// The forced include that supplies what nvcc has and Clang lacks.
std::string dialectHeader();

/// The flag that includes Clang's declarations for CUDA and the runtime's.
constexpr llvm::StringLiteral IncludeRuntime =
    "--include=__clang_cuda_runtime_wrapper.h";

/// Whether a flag forces one of these two includes.
bool isOwnInclude(llvm::StringRef Flag);

/// Headers that are used only where the system has none of the same name.
std::string fallbackHeaderDirectory();

/// The flag that puts lighter headers in the place of some of Clang's, for a
/// parse that generates no code.
std::string lightHeadersFlag();

/// Fails, and says what to install, if any of these is missing.
llvm::Error checkInstallation();

/// Changes whenever the program or Clang's library is rebuilt.
const std::string &buildIdentity();

} // namespace launchlint

#endif // LAUNCHLINT_COMMANDS_INSTALLATION_H
