//===- Merger.h - Adds the lint's results to clangd's ---------------------===//
//
// Results belong to one version of a document, and are added to nothing that is
// about another. They are always at hand or absent, so no answer waits for
// them.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_LAUNCHLINT_CLANGD_MERGER_H
#define LAUNCHLINT_LAUNCHLINT_CLANGD_MERGER_H

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/JSON.h"
#include <map>
#include <optional>

namespace launchlint {

/// What clangd and the lint have said of one open document.
class Merger {
public:
  void edited(int64_t NewVersion) { Version = NewVersion; }
  void forgetResults();

  /// Takes the parameters of clangd's 'publishDiagnostics', and returns ours.
  llvm::json::Object onDiagnostics(llvm::json::Object Params);
  void onResults(llvm::json::Object Params);
  /// The parameters of a 'publishDiagnostics' for the present version, unless
  /// clangd has yet to see its text.
  std::optional<llvm::json::Object> diagnostics();

  /// Each adds to clangd's result for a request with these parameters.
  /// @{
  void addActions(const llvm::json::Object &Request,
                  llvm::json::Value &Result) const;
  void addHover(const llvm::json::Object &Request,
                llvm::json::Value &Result) const;
  /// @}

private:
  bool areResultsCurrent() const;
  llvm::json::Array withoutFalseErrors() const;

  int64_t Version = 0;
  llvm::json::Object Results, FromClangd;
  /// The hash of each version's text. clangd says nothing of a version whose
  /// text it has just parsed.
  std::map<int64_t, std::string> Texts;
  /// What clangd said of the last text that had no error as its build sees it.
  /// A new error shows at once, so only these are hidden.
  llvm::StringSet<> FalseErrors;
};

} // namespace launchlint

#endif // LAUNCHLINT_LAUNCHLINT_CLANGD_MERGER_H
