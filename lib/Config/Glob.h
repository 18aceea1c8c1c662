//===- Glob.h - Patterns for names and paths ------------------------------===//
//
// Names match as in clang-tidy, and paths as in .gitignore. llvm::GlobPattern
// serves neither: its '*' crosses slashes, and brackets in a file's name are
// special to it.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_CONFIG_GLOB_H
#define LAUNCHLINT_CONFIG_GLOB_H

#include "llvm/ADT/StringRef.h"

namespace launchlint {

/// '*' stands for any text and '?' for one character.
bool matchesName(llvm::StringRef Pattern, llvm::StringRef Name);

/// Whether Pattern matches the relative Path or a folder above it. '**' stands
/// for any number of folders. A pattern with no slash before its end matches at
/// any depth.
bool matchesPath(llvm::StringRef Pattern, llvm::StringRef Path);

} // namespace launchlint

#endif // LAUNCHLINT_CONFIG_GLOB_H
