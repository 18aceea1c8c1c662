//===- Configuration.h - Settings and policy together ---------------------===//
//
// Settings decide what the analysis finds. Policy decides what becomes of a
// finding, so changing it leaves cached results valid. One file holds both.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_CONFIG_CONFIGURATION_H
#define LAUNCHLINT_CONFIG_CONFIGURATION_H

#include "Config/Settings.h"
#include <array>
#include <map>
#include <string>
#include <vector>

namespace launchlint {

constexpr llvm::StringLiteral SettingsFileName = ".launchlint.yaml";

struct PathPattern {
  /// The folder that the pattern is relative to.
  std::string Base;
  std::string Pattern;

  bool matches(llvm::StringRef File) const;
};

struct Policy {
  Policy() { Severities.fill(Severity::Warning); }

  std::array<Severity, NumChecks> Severities;
  /// The lowest severity that fails a run; no value for "never".
  std::optional<Severity> FailOn = Severity::Warning;
  /// Empty for every file.
  std::vector<PathPattern> Include;
  std::vector<PathPattern> Exclude;

  bool excludes(llvm::StringRef File) const;
  bool covers(llvm::StringRef File) const;
};

struct Configuration {
  Settings Options;
  Policy Rules;
  /// The settings files that were read, outermost first.
  std::vector<std::string> Files;
};

/// Contents that stand in for files on disk; no value hides the file.
using FileOverlay = std::map<std::string, std::optional<std::string>>;

/// The nearest settings file above SourceFile, those it inherits from, and then
/// the overrides.
llvm::Expected<Configuration>
loadConfiguration(llvm::StringRef SourceFile,
                  llvm::ArrayRef<SettingOverride> Overrides,
                  const FileOverlay &Overlay = {});

bool isSettingsFile(llvm::StringRef Path);

/// Applies the contents of the settings file at Path. It reads no file.
llvm::Error applySettingsText(llvm::StringRef Bytes, llvm::StringRef Path,
                              Configuration &Config);

} // namespace launchlint

#endif // LAUNCHLINT_CONFIG_CONFIGURATION_H
