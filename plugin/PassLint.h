//===- PassLint.h - Lints the pass that a host program has parsed ---------===//
//
// The compiler, clangd and clang-tidy each parse a file and then hand it over.
// They differ only in how they show a message, which each does through a Host.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_PLUGIN_PASSLINT_H
#define LAUNCHLINT_PLUGIN_PASSLINT_H

#include "Config/Settings.h"
#include "Finding/Finding.h"
#include "Source/ArchRegions.h"
#include "Source/Functions.h"
#include "clang/Basic/Diagnostic.h"
#include <memory>
#include <optional>
#include <vector>

namespace clang {
class ASTContext;
class Preprocessor;
class Sema;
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

  /// An editor names a quick fix after the note that carries it, and edits only
  /// the file that is open.
  bool IsEditor = false;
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

/// What an editor's parse has made of its preamble.
struct PreambleUse {
  /// The functions that it loaded or instantiated.
  FunctionList Touched;
  /// Makes the instantiations that the preamble put off.
  clang::Sema *Instantiator = nullptr;
  /// Finds the user's files in it.
  std::vector<clang::FileID> (*UserFiles)(const clang::SourceManager &) =
      nullptr;
};

class PassLint {
public:
  /// Create it before the file is parsed.
  explicit PassLint(clang::Preprocessor &PP)
      : PP(PP), Regions(ArchRegions::watch(PP)) {}

  void run(clang::ASTContext &Context, Host &Out,
           const PreambleUse *Preamble = nullptr);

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
