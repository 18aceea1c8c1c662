//===- Client.h - What the editor and its clangd are like -----------------===//
//
// This comes from clangd's arguments, and from the two messages with which the
// editor and clangd begin.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_EDITOR_CLIENT_H
#define LAUNCHLINT_EDITOR_CLIENT_H

#include "Finding/SourceFiles.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/JSON.h"
#include <string>
#include <vector>

namespace launchlint {

/// What is done about the project's other files when one is saved.
enum class OnSave : uint8_t { Parse, UseCache, Nothing };

struct Client {
  std::string Clangd;
  std::string DatabaseDirectory;
  std::vector<std::string> FallbackFlags;
  bool ReadsConfig = true;
  bool IndexesProject = true;
  OnSave Saving = OnSave::Parse;
  /// Pairs of a folder as the editor names it, and as it is here.
  std::vector<std::pair<std::string, std::string>> Mappings;

  /// The bits of the unit in which columns count: 8, 16 or 32.
  unsigned ColumnUnit = 16;
  bool ShowsRelatedPlaces = false;
  bool TakesCodeActions = false;
  bool TakesDocumentChanges = false;
  bool CreatesFiles = false;
  bool ShowsMarkdown = false;

  llvm::Error readArguments(llvm::ArrayRef<std::string> Arguments);
  void readInitialize(const llvm::json::Object &Params);
  void readClangdsAnswer(const llvm::json::Object &Result);

  /// Empty for a URI that names no file.
  std::string pathOf(llvm::StringRef Uri) const;
  std::string uriOf(llvm::StringRef Path) const;
  /// Both clamp to the end of the line.
  /// @{
  unsigned offsetOf(const llvm::json::Object &Position,
                    const SourceText &Text) const;
  llvm::json::Object positionOf(unsigned Offset, const SourceText &Text) const;
  /// @}
};

} // namespace launchlint

#endif // LAUNCHLINT_EDITOR_CLIENT_H
