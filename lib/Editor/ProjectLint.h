//===- ProjectLint.h - Lints the project around a saved file --------------===//
//
// This is what the command does, with the command's cache. The files that the
// cache has are joined first, so that findings do not wait for all the others.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_EDITOR_PROJECTLINT_H
#define LAUNCHLINT_EDITOR_PROJECTLINT_H

#include "Editor/Results.h"
#include "Protocol/Channel.h"

namespace launchlint {

struct ProjectRequest {
  /// If it is empty, the project is the one job.
  std::string Database;
  Job Alone;
  /// The file that was saved or opened, and all that are open.
  std::string File;
  std::vector<std::string> OpenFiles;
  FileOverlay Unsaved;
  /// Whether File, and whether the others, are parsed if the cache lacks them.
  bool ParsesFile = false, ParsesAll = false;
};

struct ProjectAnswer {
  /// Those that show in an open file.
  std::vector<Finding> Findings;
  /// Every file was analysed whole.
  bool IsWhole = false;
  /// The open files that were read.
  std::vector<std::string> Covered;
  /// Why the analysis across files failed; empty if it did not.
  std::string Failure;

  template <class Archive> void fields(Archive &A) {
    A(Findings, IsWhole, Covered, Failure);
  }
};

/// Sends up to two answers, the later one from more files.
void lintProject(const ProjectRequest &Request, Channel &Server);

} // namespace launchlint

#endif // LAUNCHLINT_EDITOR_PROJECTLINT_H
