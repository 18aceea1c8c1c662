//===- Locations.cpp - Clang's locations as plain data --------------------===//
//
// Paths are resolved on disk, so that a header reached by two spellings is one
// file.
//
//===----------------------------------------------------------------------===//

#include "Source/Locations.h"
#include "clang/Basic/FileManager.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace launchlint {

std::string pathOf(FileID File, const SourceManager &SM) {
  OptionalFileEntryRef Entry = SM.getFileEntryRefForID(File);
  if (!Entry)
    return {};
  FileManager &Files = SM.getFileManager();
  SmallString<256> Path(Files.getCanonicalName(*Entry));
  Files.makeAbsolutePath(Path);
  llvm::sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
  return std::string(Path);
}

Location locate(SourceLocation Loc, const SourceManager &SM) {
  if (Loc.isInvalid())
    return {};
  auto [File, Offset] = SM.getDecomposedLoc(SM.getFileLoc(Loc));
  std::string Path = pathOf(File, SM);
  if (Path.empty())
    return {};
  return {std::move(Path), SM.getLineNumber(File, Offset),
          SM.getColumnNumber(File, Offset)};
}

std::vector<Location> macroLocations(SourceLocation Loc,
                                     const SourceManager &SM) {
  std::vector<Location> Places;
  while (Loc.isMacroID()) {
    if (Location Place = locate(SM.getSpellingLoc(Loc), SM); Place.isValid())
      Places.push_back(std::move(Place));
    Loc = SM.getImmediateExpansionRange(Loc).getBegin();
  }
  if (!Places.empty())
    Places.push_back(locate(Loc, SM));
  return Places;
}

} // namespace launchlint
