//===- ClangdConfig.h - The compile flags in clangd's settings ------------===//
//
// A project that needs .clangd to be parsed needs it to be linted too.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_EDITOR_CLANGDCONFIG_H
#define LAUNCHLINT_EDITOR_CLANGDCONFIG_H

#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace launchlint {

struct ClangdConfig {
  std::vector<std::string> Add, Remove;
  /// A folder, "None", or empty for the search through the file's ancestors.
  std::string Database;

  bool removes(llvm::StringRef Flag) const;
};

/// From each .clangd above the file, and then the user's config.yaml.
ClangdConfig readClangdConfig(llvm::StringRef File);

} // namespace launchlint

#endif // LAUNCHLINT_EDITOR_CLANGDCONFIG_H
