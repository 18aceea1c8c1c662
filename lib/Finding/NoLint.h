//===- NoLint.h - The NOLINT comments of a file ---------------------------===//
//
// The rules are clang-tidy's, so that one comment serves the command, the
// plugin and the clang-tidy module: markers are found in the raw text, and a
// block ends at the end marker with the same list of checks.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_FINDING_NOLINT_H
#define LAUNCHLINT_FINDING_NOLINT_H

#include "Config/Catalogue.h"
#include "Finding/SourceFiles.h"
#include <map>
#include <string>
#include <vector>

namespace launchlint {

struct NoLintComment {
  /// The marker, as in "NOLINTNEXTLINE".
  std::string Marker;
  unsigned Offset = 0;
  /// The patterns in parentheses; without parentheses, "*".
  std::vector<std::string> Patterns;
  /// One bit for each check that it names, and for each that it has silenced.
  uint32_t Checks = 0;
  uint32_t Used = 0;
};

class NoLintComments {
public:
  explicit NoLintComments(const SourceText &Text);

  /// Whether a comment silences the check there. Such comments count as used.
  bool suppress(Check Id, unsigned Line, unsigned Column);

  /// Those that silence a line or begin a whole block.
  llvm::ArrayRef<NoLintComment> comments() const { return Comments; }
  /// Markers that lack their partner, and so silence nothing.
  llvm::ArrayRef<NoLintComment> unmatched() const { return Unmatched; }

private:
  const SourceText &Text;
  std::vector<NoLintComment> Comments;
  std::vector<NoLintComment> Unmatched;
  /// Indices into Comments, by the line that they silence.
  std::multimap<unsigned, size_t> ByLine;
  /// Indices into Comments, with the offset where the block ends.
  std::vector<std::pair<size_t, unsigned>> Blocks;
};

/// One bit for each check that a pattern in a comment names.
uint32_t checksNamedBy(llvm::StringRef Pattern);

} // namespace launchlint

#endif // LAUNCHLINT_FINDING_NOLINT_H
