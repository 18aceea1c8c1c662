//===- Git.h - What a branch has changed ----------------------------------===//
//
// The change is the working tree, untracked files included, against the merge
// base. Git is only asked; the repository is never written to.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_REVIEW_GIT_H
#define LAUNCHLINT_REVIEW_GIT_H

#include "Config/Configuration.h"
#include "llvm/Support/Error.h"
#include <map>
#include <set>
#include <string>

namespace launchlint {

/// All paths are absolute.
struct Change {
  /// Every file that differs; a renamed one under both names.
  std::set<std::string> Files;
  std::set<std::string> Added;
  std::set<std::string> Deleted;
  /// The old name of each renamed file, by the new.
  std::map<std::string, std::string> OldNames;
  /// Turns the working tree back into the merge base. A renamed file stands
  /// under both names, since compile flags only lead to the new one.
  FileOverlay Base;
};

/// Folder is anywhere in the repository.
llvm::Expected<Change> changeSince(llvm::StringRef Revision,
                                   llvm::StringRef Folder);

} // namespace launchlint

#endif // LAUNCHLINT_REVIEW_GIT_H
