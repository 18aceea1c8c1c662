//===- Generated.cpp - What the build may have changed with the sources ---===//
//
// A file counts as generated if git does not have it, and it lies in the
// repository or in the folder that a compiler runs in.
//
//===----------------------------------------------------------------------===//

#include "Review/Generated.h"
#include "Commands/Paths.h"
#include "Finding/SourceFiles.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace launchlint {

/// All but sources, documents and the settings of tools.
static bool mayGenerate(StringRef File) {
  StringRef Name = sys::path::filename(File);
  return Name == "CMakeLists.txt" ||
         (kindOfFile(File) == FileKind::Other && !Name.starts_with(".") &&
          !Name.contains("launchlint") && !File.contains("/.github/") &&
          !is_contained({".md", ".rst", ".txt", ".png", ".svg", ".jpg", ".pdf"},
                        sys::path::extension(Name)));
}

void addIndirectChanges(Change &Changed, const Reach &Index,
                        ArrayRef<Job> Jobs) {
  StringSet<> Folders = {Changed.Top};
  for (const Job &Work : Jobs)
    Folders.insert(canonicalPath("", Work.Directory));
  StringMap<std::string> Originals;
  for (const std::string &File : Changed.Files)
    if (sys::path::extension(File) == ".in" ||
        kindOfFile(File) != FileKind::Other)
      Originals[readFile(File).value_or("")] = File;
  bool MayDiffer = any_of(Changed.Files, [&](StringRef File) {
    return mayGenerate(File) && !Index.isRead(File);
  });

  for (StringRef File : Index.filesRead()) {
    if (Changed.isUnknown(File))
      Changed.Files.insert(File.str());
    if (Changed.Tracked.contains(File) || Changed.Files.count(File.str()) ||
        none_of(Folders.keys(),
                [&](StringRef Top) { return isWithin(File, Top); }))
      continue;
    std::string Text = readFile(File).value_or("");
    auto Old = Changed.Base.find(Text.empty() ? "" : Originals.lookup(Text));
    if (Old != Changed.Base.end())
      Changed.Base[File.str()] = Old->second;
    else if (MayDiffer)
      Changed.Unknown.insert(File.str());
    else
      continue;
    Changed.Files.insert(File.str());
  }
}

} // namespace launchlint
