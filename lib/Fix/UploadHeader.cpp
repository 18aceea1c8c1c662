//===- UploadHeader.cpp - The helper that rewritten launches use ----------===//
//
// The #include names the header by its path from the including file, so no
// build needs a new include path.
//
//===----------------------------------------------------------------------===//

#include "Fix/UploadHeader.h"
#include "Fix/SourceEditor.h"
#include "Source/Locations.h"
#include "Source/ParsedUnit.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/FileManager.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace clang;
namespace path = llvm::sys::path;

namespace launchlint {

static StringRef uploadHeaderText() {
  return
#include "Fix/UploadHeader.inc"
      ;
}

static std::string headerIn(StringRef Folder) {
  SmallString<256> Path(Folder);
  path::append(Path, UploadHeaderName);
  return std::string(Path);
}

/// The nearest folder at or above File's that has the header.
static StringRef findHeader(StringRef File,
                            llvm::function_ref<bool(StringRef)> Exists) {
  StringRef Folder = path::parent_path(File);
  while (!Folder.empty() && !Exists(headerIn(Folder)))
    Folder = path::parent_path(Folder);
  return Folder;
}

static std::string includePath(StringRef File, StringRef HeaderFolder) {
  std::string Path;
  for (StringRef Folder = path::parent_path(File);
       Folder.size() > HeaderFolder.size(); Folder = path::parent_path(Folder))
    Path += "../";
  return Path + UploadHeaderName.str();
}

std::vector<Edit> includeUploadHeader(const ParsedUnit &Unit, FileID File) {
  SourceEditor Editor(Unit.Context);
  const SourceManager &SM = Unit.Context.getSourceManager();
  StringRef Text = Editor.fileText(File);
  if (Text.contains((UploadHeaderName + "\"").str()) ||
      Text.contains((UploadHeaderName + ">").str()))
    return {};
  std::string Path = pathOf(File, SM);
  StringRef Folder = findHeader(Path, [&](StringRef Candidate) {
    return SM.getFileManager().getVirtualFileSystem().exists(Candidate);
  });
  if (Folder.empty()) {
    Folder = path::parent_path(Path);
    Editor.add({headerIn(Folder), 0, 0, ""});
  }
  Editor.include(File, "\"" + includePath(Path, Folder) + "\"");
  return Editor.takeEdits();
}

static bool createsHeader(const Edit &E) {
  return path::filename(E.File) == UploadHeaderName;
}

void fillUploadHeader(Fix &Remedy) {
  for (Edit &E : llvm::make_filter_range(Remedy.Edits, createsHeader))
    E.Text = uploadHeaderText();
}

void shareUploadHeader(ArrayRef<Fix *> Fixes,
                       llvm::function_ref<bool(StringRef)> Exists) {
  auto IsInclude = [](const Edit &E) {
    return StringRef(E.Text).starts_with("#include \"") &&
           StringRef(E.Text).split('\n').first.contains(UploadHeaderName);
  };
  std::string Common;
  for (Fix *Remedy : Fixes) {
    llvm::erase_if(Remedy->Edits, createsHeader);
    for (const Edit &E : Remedy->Edits) {
      if (!IsInclude(E) || !findHeader(E.File, Exists).empty())
        continue;
      if (Common.empty())
        Common = path::parent_path(E.File);
      while (path::has_parent_path(Common) &&
             !StringRef(E.File).starts_with(Common + "/"))
        Common = path::parent_path(Common).str();
    }
  }
  for (Fix *Remedy : Fixes) {
    bool Creates = false;
    for (Edit &E : llvm::make_filter_range(Remedy->Edits, IsInclude)) {
      StringRef Folder = findHeader(E.File, Exists);
      Creates |= Folder.empty();
      size_t Begin = E.Text.find('"') + 1;
      E.Text.replace(Begin, E.Text.find('"', Begin) - Begin,
                     includePath(E.File, Folder.empty() ? Common : Folder));
    }
    if (Creates)
      Remedy->Edits.push_back(
          {headerIn(Common), 0, 0, uploadHeaderText().str()});
  }
}

} // namespace launchlint
