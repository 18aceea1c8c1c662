//===- ParserFiles.cpp - The files as the parser sees them ----------------===//
//
// A file is read whole when it is opened, so that its hash is that of the
// bytes that are parsed, even if it is edited meanwhile.
//
//===----------------------------------------------------------------------===//

#include "Parse/ParserFiles.h"
#include "Commands/Paths.h"
#include "Parse/Chevrons.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace launchlint {
namespace {

class LoadedFile : public vfs::File {
public:
  LoadedFile(const vfs::Status &Status, std::unique_ptr<MemoryBuffer> Bytes)
      : Status(vfs::Status::copyWithNewSize(Status, Bytes->getBufferSize())),
        Bytes(std::move(Bytes)) {}

  ErrorOr<vfs::Status> status() override { return Status; }
  ErrorOr<std::unique_ptr<MemoryBuffer>> getBuffer(const Twine &, int64_t, bool,
                                                   bool) override {
    if (!Bytes)
      return std::make_error_code(std::errc::bad_file_descriptor);
    return std::move(Bytes);
  }
  std::error_code close() override { return {}; }

private:
  vfs::Status Status;
  std::unique_ptr<MemoryBuffer> Bytes;
};

} // namespace

/// The status of something that is not on disk. Identity tells it from others.
static vfs::Status statusInMemory(StringRef Name, StringRef Identity,
                                  size_t Size, sys::fs::file_type Type) {
  return {Name, sys::fs::UniqueID(~0ULL, xxh3_64bits(Identity)),
          {},   0,
          0,    Size,
          Type, sys::fs::all_read};
}

ParserFiles::ParserFiles(const FileOverlay &Overlay)
    : ProxyFileSystem(vfs::getRealFileSystem()), Overlay(Overlay) {}

void ParserFiles::addGenerated(StringRef Path, StringRef Bytes) {
  Generated[Path] = Bytes;
}

ErrorOr<vfs::Status> ParserFiles::lookUp(const std::string &Name,
                                         const std::string &Absolute) {
  if (const auto *Replaced = findInOverlay(Overlay, Absolute)) {
    UsedOverlay = true;
    const auto &[Path, Text] = *Replaced;
    if (!Text)
      return std::make_error_code(std::errc::no_such_file_or_directory);
    return statusInMemory(Name, Path, Text->size(),
                          sys::fs::file_type::regular_file);
  }
  ErrorOr<vfs::Status> Status = ProxyFileSystem::status(Name);
  if (!Status && overlayHasDirectory(Overlay, Absolute))
    return statusInMemory(Name, canonicalPath("", Absolute), 0,
                          sys::fs::file_type::directory_file);
  return Status;
}

ErrorOr<vfs::Status> ParserFiles::status(const Twine &Path) {
  std::string Name = Path.str();
  std::string Absolute = absolutePath("", Name);
  if (auto It = Generated.find(Absolute); It != Generated.end())
    return statusInMemory(Name, Absolute, It->second.size(),
                          sys::fs::file_type::regular_file);
  ErrorOr<vfs::Status> Status = lookUp(Name, Absolute);
  Seen.try_emplace(
      Absolute,
      Dependency{Absolute, Status ? Dependency::Present : Dependency::Missing});
  return Status;
}

std::optional<std::string> ParserFiles::respell(StringRef Path,
                                                StringRef Text) {
  std::optional<std::string> Result = joinChevrons(Text);
  if (auto Dropped = dropPragmaMacros(Result ? StringRef(*Result) : Text))
    Result = std::move(Dropped);
  if (!Changes.size())
    return Result;
  if (!Result)
    Result = Text.str();
  Changes.apply(canonicalPath("", Path), *Result);
  return Result;
}

ErrorOr<std::unique_ptr<vfs::File>>
ParserFiles::openFileForRead(const Twine &Path) {
  ErrorOr<vfs::Status> Status = status(Path);
  if (!Status)
    return Status.getError();
  if (Status->isDirectory())
    return std::make_error_code(std::errc::is_a_directory);
  std::string Absolute = absolutePath("", Path.str());
  if (auto It = Generated.find(Absolute); It != Generated.end())
    return std::make_unique<LoadedFile>(
        *Status, MemoryBuffer::getMemBuffer(It->second, Absolute,
                                            /*RequiresNullTerminator=*/false));

  const auto *Replaced = findInOverlay(Overlay, Absolute);
  uint64_t Stamp = Replaced ? 0 : stampOf(Absolute, Dependency::SystemFile);
  std::unique_ptr<MemoryBuffer> Bytes;
  if (Replaced && Replaced->second) {
    Bytes = MemoryBuffer::getMemBuffer(*Replaced->second, Absolute);
  } else {
    auto Read = MemoryBuffer::getFile(Absolute, /*IsText=*/false,
                                      /*RequiresNullTerminator=*/true,
                                      /*IsVolatile=*/true);
    if (!Read) {
      // This never holds, so the file is tried again in the next run.
      Seen[Absolute] = {Absolute, Dependency::UserFile};
      return Read.getError();
    }
    Bytes = std::move(*Read);
  }
  Seen[Absolute] = {Absolute, Dependency::SystemFile,
                    xxh3_64bits(Bytes->getBuffer()), Stamp};
  if (std::optional<std::string> Text = respell(Absolute, Bytes->getBuffer()))
    Bytes = MemoryBuffer::getMemBufferCopy(*Text, Absolute);
  return std::make_unique<LoadedFile>(*Status, std::move(Bytes));
}

std::error_code ParserFiles::getRealPath(const Twine &Path,
                                         SmallVectorImpl<char> &Output) {
  std::string Canonical = canonicalPath("", Path.str());
  Output.assign(Canonical.begin(), Canonical.end());
  return {};
}

std::optional<uint64_t> ParserFiles::markAsUserFile(StringRef Path) {
  auto It = Seen.find(absolutePath("", Path));
  if (It == Seen.end() || It->second.Kind == Dependency::Missing ||
      It->second.Kind == Dependency::Present)
    return std::nullopt;
  Dependency &File = It->second;
  if (File.Kind != Dependency::UserFile) {
    File.Kind = Dependency::UserFile;
    File.Stamp = stampOf(File.Path, File.Kind);
  }
  return File.Content;
}

Dependency ParserFiles::dependencyOn(StringRef Path) const {
  return Seen.lookup(absolutePath("", Path));
}

Dependencies ParserFiles::dependencies() const {
  Dependencies List;
  for (const auto &Entry : Seen)
    List.push_back(Entry.second);
  llvm::sort(List, [](const Dependency &A, const Dependency &B) {
    return A.Path < B.Path;
  });
  return List;
}

} // namespace launchlint
