//===- ParserFiles.h - The files as the parser sees them ------------------===//
//
// This is the disk, with the overlay on top and nvcc's dialect respelled. It
// records every file that is asked for.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_PARSE_PARSERFILES_H
#define LAUNCHLINT_PARSE_PARSERFILES_H

#include "Parse/Dependencies.h"
#include "Parse/Repairs.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace launchlint {

class ParserFiles : public llvm::vfs::ProxyFileSystem {
public:
  explicit ParserFiles(const FileOverlay &Overlay);

  /// Adds a file that exists only in memory. The bytes must outlive this.
  void addGenerated(llvm::StringRef Path, llvm::StringRef Bytes);

  /// They apply to the files that are opened afterwards.
  Repairs &repairs() { return Changes; }

  /// The text that the parser gets for a file; nothing if that is Text itself.
  std::optional<std::string> respell(llvm::StringRef Path,
                                     llvm::StringRef Text);

  /// Marks a file that was read as the user's own, and returns its hash.
  std::optional<uint64_t> markAsUserFile(llvm::StringRef Path);
  /// Of one file that was asked for.
  Dependency dependencyOn(llvm::StringRef Path) const;
  /// Sorted by path.
  Dependencies dependencies() const;
  bool usedOverlay() const { return UsedOverlay; }

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &Path) override;
  bool exists(const llvm::Twine &Path) override { return bool(status(Path)); }
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const llvm::Twine &Path) override;
  std::error_code getRealPath(const llvm::Twine &Path,
                              llvm::SmallVectorImpl<char> &Output) override;

private:
  llvm::ErrorOr<llvm::vfs::Status> lookUp(const std::string &Name,
                                          const std::string &Absolute);

  const FileOverlay &Overlay;
  llvm::StringMap<llvm::StringRef> Generated;
  llvm::StringMap<Dependency> Seen;
  Repairs Changes;
  bool UsedOverlay = false;
};

} // namespace launchlint

#endif // LAUNCHLINT_PARSE_PARSERFILES_H
