//===- Paths.h - Paths as reports show them -------------------------------===//
//
// Findings hold absolute paths. People read them relative to the working
// directory, and services relative to the repository.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_REPORT_PATHS_H
#define LAUNCHLINT_REPORT_PATHS_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace launchlint {

/// Absolute, without dots or symbolic links as far as the path exists.
std::string resolvePath(llvm::StringRef Path);

/// Relative to Root if File lies below it, and otherwise unchanged.
llvm::StringRef relativeTo(llvm::StringRef Root, llvm::StringRef File);

/// Undoes relativeTo.
std::string absoluteFrom(llvm::StringRef Root, llvm::StringRef File);

/// Relative to the working directory, and safe to print on one line.
std::string displayPath(llvm::StringRef File);

/// UTF-8 in which control characters are spelled out, as in "<U+001B>".
std::string printable(llvm::StringRef Text);

} // namespace launchlint

#endif // LAUNCHLINT_REPORT_PATHS_H
