//===- Job.h - One file and how it is compiled ----------------------------===//
//
// A job keeps the project's own command, for running its compiler, beside the
// translation that Clang parses.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_PROJECT_JOB_H
#define LAUNCHLINT_PROJECT_JOB_H

#include "Config/Settings.h"
#include "Target/Target.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace launchlint {

struct Job {
  /// Absolute, like Location::File.
  std::string File;
  std::string Directory;
  /// The project's compiler and its arguments, with launchers dropped and
  /// options files expanded. Empty for a file given without a database.
  std::vector<std::string> OriginalCommand;
  bool IsNvcc = false;
  bool IsCuda = false;
  /// Flags for Clang's driver: no program, input, output or choice of pass.
  std::vector<std::string> ClangFlags;
  std::string ToolkitRoot;
  Target GPU;
  Settings Options;
};

struct JobRequest {
  /// Holds compile_commands.json; may be empty.
  std::string BuildDirectory;
  /// Empty for every file of the database.
  std::vector<std::string> Files;
  /// What follows "--".
  std::vector<std::string> Flags;
  std::vector<SettingOverride> Overrides;
};

/// The jobs, sorted by file.
llvm::Expected<std::vector<Job>> loadJobs(const JobRequest &Request);

} // namespace launchlint

#endif // LAUNCHLINT_PROJECT_JOB_H
