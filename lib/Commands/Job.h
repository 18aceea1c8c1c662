//===- Job.h - One file and how it is compiled ----------------------------===//
//
// A job keeps the project's own command, for running its compiler, beside the
// translation that Clang parses.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_COMMANDS_JOB_H
#define LAUNCHLINT_COMMANDS_JOB_H

#include "Commands/Translate.h"
#include "Config/Settings.h"
#include "Finding/Finding.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace launchlint {

struct Job : Translation {
  /// Absolute, like Location::File.
  std::string File;
  std::string Directory;
  Settings Options;
  /// The headers that the user named, if the file is parsed only because it
  /// includes them.
  std::vector<std::string> ForHeaders;
  /// Why the command could not be translated; empty if it could.
  std::string Problem;

  template <class Archive> void fields(Archive &A) {
    Translation::fields(A);
    A(File, Directory, Options, ForHeaders, Problem);
  }
};

struct JobRequest {
  /// Holds compile_commands.json; may be empty.
  std::string BuildDirectory;
  /// Empty for every file of the database.
  std::vector<std::string> Files;
  /// What follows "--".
  std::vector<std::string> Flags;
  std::vector<SettingOverride> Overrides;
  /// The toolkit to use, in place of the one that would be found.
  std::string CudaPath;
  Trust Allowed = Trust::AnyProgram;
};

/// The jobs, sorted by file.
llvm::Expected<std::vector<Job>> loadJobs(const JobRequest &Request);

/// Drops the findings that have nothing to do with the files that the user
/// named, and come from others that include them.
void keepRequested(std::vector<Finding> &Findings, llvm::ArrayRef<Job> Jobs);

} // namespace launchlint

#endif // LAUNCHLINT_COMMANDS_JOB_H
