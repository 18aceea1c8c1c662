//===- ClangdCommand.cpp - A command that a stock clangd can read ---------===//
//
// The few headers of the toolkit that Clang rejects are respelled into a folder
// of the cache, which is searched first.
//
//===----------------------------------------------------------------------===//

#include "Editor/ClangdCommand.h"
#include "Commands/Installation.h"
#include "Commands/Paths.h"
#include "Run/Cache.h"
#include "Run/Runner.h"
#include "Source/BuildMacros.h"
#include "Source/Respellings.h"
#include "Support/BuildInfo.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace launchlint {

/// Ours, if it does not say.
unsigned ClangdCommands::version() {
  StringRef Text = runTool({Clangd, "--version"}).Text;
  unsigned Major = LAUNCHLINT_LLVM_MAJOR;
  to_integer(Text.split("clangd version ").second.take_while(isDigit), Major);
  return Major;
}

/// Empty if no header needs it, or the cache cannot be written.
const std::string &ClangdCommands::respelledToolkit(const Translation &Flags) {
  auto [Entry, IsNew] =
      Toolkits.try_emplace({Flags.ToolkitIncludes, Flags.hasNvccDialect()});
  if (!IsNew)
    return Entry->second;
  std::map<StringRef, std::string> Headers;
  for (StringRef Name : respelledHeaders())
    for (StringRef Folder : Flags.ToolkitIncludes)
      if (auto Text = expectedToOptional(readText(absolutePath(Folder, Name))))
        if (auto Changed = respellHeader(Name, *Text, Flags.hasNvccDialect()))
          Headers.try_emplace(Name, std::move(*Changed));
  RunOptions Defaults;
  Cache Store(Defaults);
  if (Headers.empty() || !Store.isEnabled())
    return Entry->second;
  std::string Folder =
      Store.directory() + "/clangd-headers/" +
      utohexstr(xxh3_64bits(join(make_second_range(Headers), "")));
  for (const auto &[Name, Text] : Headers) {
    std::string Path = absolutePath(Folder, Name);
    std::ignore = sys::fs::create_directories(sys::path::parent_path(Path));
    if (!sys::fs::exists(Path) &&
        errorToBool(writeToOutput(Path, [&Bytes = Text](raw_ostream &Out) {
          Out << Bytes;
          return Error::success();
        })))
      return Entry->second;
  }
  return Entry->second = Folder;
}

static bool isAboutWarnings(StringRef Flag) {
  return Flag.starts_with("-pedantic") ||
         (Flag.starts_with("-W") && !Flag.contains(','));
}

/// What Clang does by itself since some version.
static void addForOlder(unsigned Version, std::vector<std::string> &Words) {
  if (Version >= LAUNCHLINT_LLVM_MAJOR)
    return;
  // An architecture that it does not know would leave the file unparsed.
  unsigned Newest = Version >= 16 ? 90 : 86;
  for (std::string &Word : Words)
    if (StringRef Name = Word; Name.consume_front("--offload-arch=sm_"))
      if (unsigned Number = 0; !Name.consumeInteger(10, Number))
        Word = "--offload-arch=sm_" + utostr(std::min(Number, Newest));
  if (Version >= 19)
    return;
  if (auto Flag = find(Words, "--hipstdpar"); Flag != Words.end())
    Words.erase(std::prev(Flag), std::next(Flag));
  Words.insert(Words.end(),
               {"-frelaxed-template-template-args", "-Wno-deprecated",
                "-Wno-unknown-warning-option",
                "--include=" + fallbackHeaderDirectory() + "/../old_clangd.h"});
}

std::vector<std::string>
ClangdCommands::commandFor(const DatabaseEntry &Entry, const Translation &Flags,
                           ArrayRef<std::string> UserFlags) {
  bool IsClangs = Flags.Kind == Driver::Host;
  if (IsClangs && !Flags.IsCuda)
    return {};
  // Launches happen on the host. A choice in the command comes later, and wins.
  std::vector<std::string> Words{clangProgram()};
  if (Flags.IsCuda)
    Words.insert(Words.end(), {"--cuda-host-only", "-Wno-unknown-cuda-version",
                               lightHeadersFlag()});
  const std::vector<std::string> &Original = Flags.OriginalCommand;
  if (IsClangs && kindOfFile(Entry.File) != FileKind::Header &&
      any_of(Original, [](StringRef Flag) {
        return Flag.starts_with("--cuda-path") ||
               Flag.starts_with("--offload-arch") ||
               Flag.starts_with("--cuda-gpu-arch");
      })) {
    Words.front() = Original.front();
    append_range(Words, drop_begin(Original));
    return Words;
  }

  if (const std::string &Folder = respelledToolkit(Flags);
      Flags.IsCuda && !Folder.empty())
    Words.push_back("-isystem" + Folder);
  copy_if(Flags.ClangFlags, std::back_inserter(Words), [](StringRef Flag) {
    return !Flag.substr(2).starts_with(OwnMacroPrefix);
  });
  if (Flags.IsCuda)
    addForOlder(version(), Words);
  copy_if(UserFlags, std::back_inserter(Words), isAboutWarnings);
  if (IsClangs)
    copy_if(Original, std::back_inserter(Words), isAboutWarnings);
  Words.push_back(Entry.File);
  return Words;
}

} // namespace launchlint
