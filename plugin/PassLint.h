//===- PassLint.h - Lints the pass that a host program has parsed ---------===//
//
// The compiler and clang-tidy each parse a file and then hand it over.
// They differ only in how they show a message, which each does through a Host.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_PLUGIN_PASSLINT_H
#define LAUNCHLINT_PLUGIN_PASSLINT_H

#include "Config/Settings.h"
#include "Finding/Finding.h"
#include "Source/ArchRegions.h"
#include "clang/Basic/Diagnostic.h"
#include <memory>
#include <optional>
#include <vector>

namespace clang {
class ASTContext;
class Preprocessor;
} // namespace clang

namespace launchlint {

/// A finding or a note, at a place that Clang knows.
struct Message {
  clang::SourceLocation Loc;
  std::string Text;
  std::vector<clang::FixItHint> FixIts;
};

class Host {
public:
  virtual ~Host() = default;

  /// Shows a finding, which its notes follow.
  virtual void finding(Check Id, Severity Level, const Message &What) = 0;
  virtual void note(Check Id, const Message &What) = 0;
  /// Shows a fault in the settings or in a comment.
  virtual void error(const Message &What) = 0;

  /// The process is a pass that Clang's driver started.
  bool IsCompiler = false;
  /// The host reports unmatched suppression comments itself.
  bool ChecksComments = false;
  /// The checks that the host wants, one bit each.
  uint32_t Checks = ~0U;
  std::vector<SettingOverride> Overrides;
};

/// Whether launchlint has anything to say about this language.
bool isCuda(const clang::LangOptions &Language);

class PassLint {
public:
  /// Create it before the file is parsed.
  explicit PassLint(clang::Preprocessor &PP)
      : PP(PP), Regions(ArchRegions::watch(PP)) {}

  void run(clang::ASTContext &Context, Host &Out);

private:
  clang::Preprocessor &PP;
  std::shared_ptr<ArchRegions> Regions;
};

/// A host that reports through Clang's diagnostics.
class DiagnosticsHost : public Host {
public:
  explicit DiagnosticsHost(clang::DiagnosticsEngine &Diags) : Diags(Diags) {}

  void finding(Check Id, Severity Level, const Message &What) override;
  void note(Check Id, const Message &What) override;
  void error(const Message &What) override;

private:
  void report(clang::DiagnosticsEngine::Level Level, const Message &What,
              llvm::StringRef Suffix = "");

  clang::DiagnosticsEngine &Diags;
  bool Muted = false;
};

} // namespace launchlint

#endif // LAUNCHLINT_PLUGIN_PASSLINT_H
