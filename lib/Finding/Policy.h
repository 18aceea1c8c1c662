//===- Policy.h - What becomes of a finding -------------------------------===//
//
// Every entry point passes its findings through one filter. A finding is
// judged by the settings of the file that it stands in, which for a header may
// differ from those of the file that was compiled.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_FINDING_POLICY_H
#define LAUNCHLINT_FINDING_POLICY_H

#include "Config/Configuration.h"
#include "Finding/Finding.h"
#include "Finding/NoLint.h"
#include "Finding/SourceFiles.h"
#include <map>
#include <string>
#include <vector>

namespace launchlint {

/// Something wrong with a NOLINT comment.
struct CommentProblem {
  Location Where;
  std::string Message;
};

class PolicyFilter {
public:
  PolicyFilter(SourceFiles &Files, llvm::ArrayRef<SettingOverride> Overrides,
               FileOverlay SettingsFiles = {})
      : Files(Files), Overrides(Overrides.vec()),
        SettingsFiles(std::move(SettingsFiles)) {}

  /// Drops the findings that a comment, a path filter or a folder's settings
  /// silence, and gives the rest their severity. Fails on bad settings.
  llvm::Error apply(std::vector<Finding> &Findings);

  /// How many findings comments have silenced.
  unsigned suppressedCount() const { return Suppressed; }
  /// Block markers without a partner, in the files that had findings.
  std::vector<CommentProblem> unmatchedBlocks();
  /// The comments of a file that name launchlint and silenced nothing in apply.
  llvm::Expected<std::vector<CommentProblem>>
  unusedComments(const std::string &File);

  llvm::Expected<const Configuration &> configurationFor(llvm::StringRef File);

private:
  NoLintComments &commentsOf(const std::string &File);
  Location locate(const std::string &File, const NoLintComment &Comment);

  SourceFiles &Files;
  std::vector<SettingOverride> Overrides;
  FileOverlay SettingsFiles;
  std::map<std::string, Configuration> ByFolder;
  std::map<std::string, NoLintComments> Comments;
  unsigned Suppressed = 0;
};

} // namespace launchlint

#endif // LAUNCHLINT_FINDING_POLICY_H
