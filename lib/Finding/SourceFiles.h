//===- SourceFiles.h - The text that findings point into ------------------===//
//
// Suppression, fingerprints and reports need source text after the compiler
// has gone. An editor supplies its unsaved buffers, and --diff another
// revision.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_FINDING_SOURCEFILES_H
#define LAUNCHLINT_FINDING_SOURCEFILES_H

#include "Support/Location.h"
#include "llvm/ADT/StringMap.h"
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace launchlint {

class SourceText {
public:
  explicit SourceText(std::string Bytes);

  llvm::StringRef bytes() const { return Bytes; }
  /// Without its line end; empty outside the file.
  llvm::StringRef line(unsigned Line) const;
  /// Both clamp to the end of the file.
  unsigned offset(unsigned Line, unsigned Column) const;
  std::pair<unsigned, unsigned> lineAndColumn(unsigned Offset) const;
  /// A column in UTF-16 units, as web services count, from one in bytes.
  unsigned utf16Column(unsigned Line, unsigned Column) const;

private:
  std::string Bytes;
  std::vector<unsigned> LineStarts;
};

using FileReader = std::function<std::optional<std::string>(llvm::StringRef)>;

/// Reads from disk.
std::optional<std::string> readFile(llvm::StringRef Path);

/// Reads each file once.
class SourceFiles {
public:
  explicit SourceFiles(FileReader Read = readFile) : Read(std::move(Read)) {}

  /// A file that cannot be read is empty.
  const SourceText &get(llvm::StringRef Path);
  bool exists(llvm::StringRef Path);

private:
  FileReader Read;
  llvm::StringMap<std::pair<SourceText, bool>> Files;
};

} // namespace launchlint

#endif // LAUNCHLINT_FINDING_SOURCEFILES_H
