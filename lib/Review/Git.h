//===- Git.h - What a branch has changed ----------------------------------===//
//
// The change is the working tree, untracked files included, against the merge
// base. Git is only asked; the repository is never written to.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_REVIEW_GIT_H
#define LAUNCHLINT_REVIEW_GIT_H

#include "Config/Configuration.h"
#include "llvm/ADT/StringSet.h"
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
  /// Files and folders that may have held anything at the base.
  std::set<std::string> Unknown;
  /// The repository's top folder, and the files that git has there.
  std::string Top;
  llvm::StringSet<> Tracked;

  bool isUnknown(llvm::StringRef File) const;
};

/// Folder is anywhere in the repository.
llvm::Expected<Change> changeSince(llvm::StringRef Revision,
                                   llvm::StringRef Folder);

/// Whether git knows of a file by this name, now or in the history of HEAD.
bool hasExisted(llvm::StringRef File);

} // namespace launchlint

#endif // LAUNCHLINT_REVIEW_GIT_H
