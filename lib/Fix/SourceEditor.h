//===- SourceEditor.h - Edits from source ranges --------------------------===//
//
// Collects the edits of one fix. The first range that cannot be edited, in a
// macro's body or a system header, becomes the obstacle, and later calls are
// harmless: a fix is written straight through and asks once at the end.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_FIX_SOURCEEDITOR_H
#define LAUNCHLINT_FIX_SOURCEEDITOR_H

#include "Finding/Finding.h"
#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/Twine.h"
#include <optional>
#include <string>
#include <vector>

namespace clang {
class ASTContext;
} // namespace clang

namespace launchlint {

/// Bytes of one file.
struct Span {
  clang::FileID File;
  unsigned Begin = 0;
  unsigned End = 0;

  Span start() const { return {File, Begin, Begin}; }
  Span finish() const { return {File, End, End}; }
};

struct RawToken {
  llvm::StringRef Text;
  unsigned Offset = 0;
  /// The name of the preprocessor directive that the token belongs to.
  llvm::StringRef Directive;
  /// How many conditionals, opened since lexing began, enclose the token.
  int Depth = 0;
};

/// The tokens of a span as written: unexpanded, inactive branches included.
std::vector<RawToken> rawTokens(const clang::ASTContext &Context, Span Where);

/// Whether the token at Index is Name, and is not a member of something.
bool namesFreely(llvm::ArrayRef<RawToken> Tokens, size_t Index,
                 llvm::StringRef Name);

class SourceEditor {
public:
  explicit SourceEditor(const clang::ASTContext &Context) : Context(Context) {}

  /// Where the tokens of Range are written. What names them in the obstacle:
  /// "the launch".
  std::optional<Span> span(clang::SourceRange Range, llvm::StringRef What);
  llvm::StringRef text(Span Where) const;
  /// Empty if there is no span.
  llvm::StringRef text(clang::SourceRange Range, llvm::StringRef What);
  llvm::StringRef fileText(clang::FileID File) const;
  /// The white space that starts the line on which Where begins.
  llvm::StringRef indentation(Span Where) const;
  bool startsLine(Span Where) const;
  /// The end of the line if only a comment follows Where, else Where's end.
  Span afterTrailingComment(Span Where) const;

  /// Line ends in Text become those of the file.
  void replace(Span Where, const llvm::Twine &Text);
  void replace(clang::SourceRange Range, llvm::StringRef What,
               const llvm::Twine &Text);
  /// Adds an #include at the top of the file, unless it has that line.
  void include(clang::FileID File, const llvm::Twine &Header);
  void add(Edit Change) { Edits.push_back(std::move(Change)); }

  void refuse(clang::SourceLocation Loc, const llvm::Twine &Why);
  bool refused() const { return !Obstacle.Message.empty(); }
  const Note &obstacle() const { return Obstacle; }
  std::vector<Edit> takeEdits();

private:
  const clang::ASTContext &Context;
  std::vector<Edit> Edits;
  Note Obstacle;
};

/// Sorts edits, keeps one of those that are equal, and joins those that start
/// at one offset, insertions first. Clang's tools take two edits at one offset
/// for a conflict.
void normalizeEdits(std::vector<Edit> &Edits);

} // namespace launchlint

#endif // LAUNCHLINT_FIX_SOURCEEDITOR_H
