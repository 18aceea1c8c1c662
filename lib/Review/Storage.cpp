//===- Storage.cpp - Files that launchlint writes and reads back ----------===//
//
// People edit and merge these files, so the reader forgives what that leaves
// behind and names what it cannot forgive.
//
//===----------------------------------------------------------------------===//

#include "Review/Storage.h"
#include "Config/Text.h"
#include "Report/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Signals.h"

using namespace llvm;

namespace launchlint {

/// Mends the commas that go wrong when a list's last line is deleted, or two
/// are merged. Fails on nesting that would overflow LLVM's recursive parser.
static bool prepareJson(std::string &Text) {
  constexpr int MaxDepth = 32;
  int Depth = 0;
  char *Last = nullptr;
  bool InString = false;
  for (size_t I = 0; I < Text.size() && Depth <= MaxDepth; ++I) {
    char C = Text[I];
    if (InString) {
      I += C == '\\';
      InString = C != '"';
    } else if (!isSpace(C)) {
      InString = C == '"';
      Depth += C == '[' || C == '{';
      Depth -= C == ']' || C == '}';
      if (Last && *Last == ',' && (C == ']' || C == '}'))
        *Last = ' ';
      else if (Last && *Last == '}' && C == '{' && Last + 1 != &Text[I])
        Text[I - 1] = ',';
      Last = &Text[I];
    }
  }
  return Depth <= MaxDepth;
}

Expected<json::Object> parseStored(StringRef Bytes, StringRef Name,
                                   StringRef Kind, unsigned Version) {
  auto Fail = [&](const Twine &Why) {
    return createStringError(Name + ": " + Why);
  };
  std::string Text = decodeText(Bytes);
  if (StringRef(Text).trim().empty())
    return Fail("the " + Kind + " is empty");
  if (StringRef(Text).contains("\n<<<<<<< ") ||
      StringRef(Text).starts_with("<<<<<<< "))
    return Fail("the " + Kind + " holds an unresolved merge conflict");
  if (!prepareJson(Text))
    return Fail("values are nested too deeply for a " + Kind);
  Expected<json::Value> Parsed = json::parse(Text);
  if (!Parsed)
    return Fail("the " + Kind +
                " is not valid JSON: " + toString(Parsed.takeError()));

  json::Object *Top = Parsed->getAsObject();
  std::string Format = ("launchlint-" + Kind).str();
  if (!Top || Top->getString("format") != Format)
    return Fail("not a " + Kind + R"(: it lacks "format": ")" + Format + "\"");
  int64_t Found = Top->getInteger("version").value_or(0);
  if (Found < 1)
    return Fail("the " + Kind + " lacks a whole number as its 'version'");
  if (Found > Version)
    return Fail("the " + Kind + " has version " + Twine(Found) +
                ", and this launchlint reads up to " + Twine(Version) +
                "; upgrade it");
  return std::move(*Top);
}

static std::error_code writeAll(int Descriptor, StringRef Bytes) {
  raw_fd_ostream OS(Descriptor, /*shouldClose=*/true);
  OS << Bytes;
  OS.close();
  std::error_code Failed = OS.error();
  OS.clear_error();
  return Failed;
}

static Error replaceFile(StringRef Path, StringRef Bytes) {
  sys::fs::file_status Status;
  bool Exists = !sys::fs::status(Path, Status);
  // A device or a pipe cannot be replaced.
  if (Exists && !sys::fs::is_regular_file(Status)) {
    int Descriptor = -1;
    std::error_code Failed = sys::fs::openFileForWrite(Path, Descriptor);
    return errorCodeToError(Failed ? Failed : writeAll(Descriptor, Bytes));
  }
  std::string Target = resolvePath(Path);
  SmallString<16> Suffix;
  sys::fs::createUniquePath(".%%%%%%.tmp", Suffix, /*MakeAbsolute=*/false);
  std::string Temporary = Target + Suffix.c_str();
  int Descriptor = -1;
  if (std::error_code Failed = sys::fs::openFileForWrite(Temporary, Descriptor,
                                                         sys::fs::CD_CreateNew))
    return errorCodeToError(Failed);
  sys::RemoveFileOnSignal(Temporary);
  FileRemover Leftover(Temporary);
  std::error_code Failed = writeAll(Descriptor, Bytes);
  if (!Failed && Exists)
    Failed = sys::fs::setPermissions(Temporary, Status.permissions());
  return errorCodeToError(Failed ? Failed : sys::fs::rename(Temporary, Target));
}

Error writeAtomically(StringRef Path, StringRef Bytes) {
  if (Error Problem = replaceFile(Path, Bytes))
    return createStringError("cannot write '" + Path +
                             "': " + toString(std::move(Problem)));
  return Error::success();
}

} // namespace launchlint
