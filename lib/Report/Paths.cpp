//===- Paths.cpp - Paths as reports show them -----------------------------===//
//
// A file's name may hold any byte, so it is never printed as it is.
//
//===----------------------------------------------------------------------===//

#include "Report/Paths.h"
#include "Config/Text.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace launchlint {

std::string resolvePath(StringRef Path) {
  SmallString<256> Resolved;
  if (!sys::fs::real_path(Path, Resolved) || Path == "." || Path == "/")
    return std::string(Resolved);
  StringRef Parent = sys::path::parent_path(Path);
  Resolved = resolvePath(Parent.empty() ? "." : Parent);
  sys::path::append(Resolved, sys::path::filename(Path));
  sys::path::remove_dots(Resolved, /*remove_dot_dot=*/true);
  return std::string(Resolved);
}

StringRef relativeTo(StringRef Root, StringRef File) {
  StringRef Rest = File;
  if (!Root.empty() && Rest.consume_front(Root.rtrim('/')) &&
      Rest.consume_front("/"))
    return Rest;
  return File;
}

std::string absoluteFrom(StringRef Root, StringRef File) {
  if (File.empty() || File.starts_with("/"))
    return File.str();
  return (Root.rtrim('/') + "/" + File).str();
}

std::string displayPath(StringRef File) {
  static const std::string WorkingDirectory = resolvePath(".");
  if (WorkingDirectory == "/")
    return printable(File);
  StringRef Shown = relativeTo(WorkingDirectory, File);
  // CI services take a line that begins with "::" for a command.
  return (Shown.ltrim().starts_with("::") ? "./" : "") + printable(Shown);
}

std::string printable(StringRef Text) {
  std::string Result;
  for (char C : toUtf8(Text)) {
    auto Byte = static_cast<unsigned char>(C);
    if (Byte < 0x20 || Byte == 0x7F)
      Result += "<U+00" + toHex(Byte) + ">";
    else if (C == '[' && StringRef(Result).ends_with("##"))
      Result += "<U+005B>"; // GitHub's runner obeys "##[" anywhere in a line.
    else
      Result += C;
  }
  return Result;
}

} // namespace launchlint
