//===- Policy.cpp - What becomes of a finding -----------------------------===//
//
// A comment that does not name launchlint may be there for clang-tidy or
// cpplint, so it is never called unused.
//
//===----------------------------------------------------------------------===//

#include "Finding/Policy.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace launchlint {

Expected<const Configuration &> PolicyFilter::configurationFor(StringRef File) {
  std::string Folder = sys::path::parent_path(File).str();
  auto Found = ByFolder.find(Folder);
  if (Found == ByFolder.end()) {
    Expected<Configuration> Config =
        loadConfiguration(File, Overrides, SettingsFiles);
    if (!Config)
      return Config.takeError();
    Found = ByFolder.emplace(Folder, std::move(*Config)).first;
  }
  return Found->second;
}

NoLintComments &PolicyFilter::commentsOf(const std::string &File) {
  return Comments.try_emplace(File, Files.get(File)).first->second;
}

Location PolicyFilter::locate(const std::string &File,
                              const NoLintComment &Comment) {
  auto [Line, Column] = Files.get(File).lineAndColumn(Comment.Offset);
  return {File, Line, Column};
}

Error PolicyFilter::apply(std::vector<Finding> &Findings) {
  // Load first, so that bad settings leave the findings as they were.
  for (const Finding &F : Findings)
    if (auto Config = configurationFor(F.Where.File); !Config)
      return Config.takeError();

  std::vector<Finding> Kept;
  for (Finding &F : Findings) {
    const Configuration &Config = cantFail(configurationFor(F.Where.File));
    if (!Config.Options.isEnabled(F.Id) || !Config.Rules.covers(F.Where.File))
      continue;
    auto Silences = [&](const Location &At) {
      return commentsOf(At.File).suppress(F.Id, At.Line, At.Column);
    };
    bool Silenced = Silences(F.Where);
    for (const Location &InMacro : F.MacroLocations)
      Silenced |= Silences(InMacro);
    if (Silenced) {
      ++Suppressed;
      continue;
    }
    F.Level = Config.Rules.Severities[static_cast<unsigned>(F.Id)];
    Kept.push_back(std::move(F));
  }
  Findings = std::move(Kept);
  return Error::success();
}

std::vector<CommentProblem> PolicyFilter::unmatchedBlocks() {
  std::vector<CommentProblem> Problems;
  for (const auto &[File, InFile] : Comments)
    for (const NoLintComment &Comment : InFile.unmatched())
      if (Comment.Checks)
        Problems.push_back({locate(File, Comment),
                            "unmatched '" + Comment.Marker +
                                "' comment without a " +
                                (StringRef(Comment.Marker).ends_with("END")
                                     ? "previous 'NOLINT"
                                       "BEGIN'"
                                     : "subsequent 'NOLINT"
                                       "END'") +
                                " comment"});
  return Problems;
}

/// Why a pattern in a comment is of no use; empty if it is, or may be.
static std::string whyUnused(StringRef Pattern, const NoLintComment &Comment,
                             const Settings &Options) {
  bool IsOurs = Pattern.starts_with_insensitive(CheckPrefix.drop_back());
  uint32_t Named = checksNamedBy(Pattern);
  if (!Named) {
    Expected<Check> Meant = parseCheck(Pattern);
    if (Meant)
      return ("; write '" + CheckPrefix + checkInfo(*Meant).Name + "'").str();
    std::string Why = ": " + toString(Meant.takeError());
    return IsOurs ? Why : "";
  }
  // A check that did not run may still need the comment.
  if (!IsOurs || (Named & Comment.Used) || (Named & ~Options.EnabledChecks))
    return "";
  return "; remove it";
}

Expected<std::vector<CommentProblem>>
PolicyFilter::unusedComments(const std::string &File) {
  std::vector<CommentProblem> Problems;
  auto Config = configurationFor(File);
  if (!Config)
    return Config.takeError();
  if (!Config->Rules.covers(File))
    return Problems;
  for (const NoLintComment &Comment : commentsOf(File).comments())
    for (const std::string &Pattern : Comment.Patterns)
      if (std::string Why = whyUnused(Pattern, Comment, Config->Options);
          !Why.empty())
        Problems.push_back({locate(File, Comment),
                            "'" + Pattern + "' in this " + Comment.Marker +
                                " comment suppresses nothing" + Why});
  return Problems;
}

} // namespace launchlint
