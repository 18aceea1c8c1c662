//===- CommandLine.h - What a compile command really runs -----------------===//
//
// Before a command can be translated, the launchers in front of the compiler
// are dropped, and the arguments that stand elsewhere, in files and in nvcc's
// environment variables, are put in.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_PROJECT_COMMANDLINE_H
#define LAUNCHLINT_PROJECT_COMMANDLINE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace launchlint {

/// Splits at white space, with the quotes and backslashes of a shell.
std::vector<std::string> splitWords(llvm::StringRef Text);

/// Whether the command runs nvcc, or a wrapper that takes nvcc's options.
bool isNvccCommand(llvm::ArrayRef<std::string> Command);

struct PlainCommand {
  /// The compiler, and then every argument that it reads.
  std::vector<std::string> Arguments;
  bool IsNvcc = false;
};

/// Files are found from Directory. Fails if one cannot be read.
llvm::Expected<PlainCommand> expandCommand(llvm::ArrayRef<std::string> Command,
                                           llvm::StringRef Directory);

} // namespace launchlint

#endif // LAUNCHLINT_PROJECT_COMMANDLINE_H
