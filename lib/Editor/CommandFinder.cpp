//===- CommandFinder.cpp - How an open file is compiled -------------------===//
//
// Opening a file must not run a program that came with the project, so only
// installed compilers are asked for their macros.
//
//===----------------------------------------------------------------------===//

#include "Editor/CommandFinder.h"
#include "Commands/Installation.h"
#include "Commands/Paths.h"
#include "Editor/ClangdConfig.h"
#include "Protocol/Channel.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace launchlint {

constexpr StringLiteral FlagsName = "compile_flags.txt";

/// The database or file of flags that clangd finds in a folder, or empty.
static std::string findIn(StringRef Folder) {
  for (StringRef Name : {"compile_commands.json", "build/compile_commands.json",
                         FlagsName.data()})
    if (std::string Path = absolutePath(Folder, Name);
        sys::fs::is_regular_file(Path))
      return Path;
  return {};
}

static std::string findSource(StringRef File, StringRef Named) {
  if (!Named.empty())
    return Named == "None" ? "" : findIn(Named);
  std::string Found;
  while (Found.empty() && !(File = sys::path::parent_path(File)).empty())
    Found = findIn(File);
  return Found;
}

static std::vector<std::string> readFlags(StringRef Path) {
  std::vector<std::string> Flags;
  std::string Text = expectedToOptional(readText(Path)).value_or("");
  for (StringRef Line : split(Text, '\n'))
    if (!Line.trim().empty())
      Flags.emplace_back(Line.trim());
  return Flags;
}

static bool hasCudaName(StringRef File) {
  return File.ends_with(".cu") || File.ends_with(".cuh");
}

static bool namesCuda(ArrayRef<std::string> Words) {
  return any_of(Words, [](StringRef Word) {
    return is_contained({"cuda", "-xcuda"}, Word) || Word.ends_with(".cu");
  });
}

static bool mayBeCuda(const DatabaseEntry &Entry) {
  return hasCudaName(Entry.File) || driverOf(Entry.Arguments) != Driver::Host ||
         namesCuda(Entry.Arguments);
}

static std::optional<DatabaseEntry> entryFor(ArrayRef<DatabaseEntry> Entries,
                                             const std::string &File) {
  const DatabaseEntry *Own = nullptr;
  // Bear also records the steps that nvcc runs on the same file.
  for (const DatabaseEntry &Entry : Entries)
    if (Entry.File == File &&
        (!Own || (driverOf(Own->Arguments) == Driver::Host &&
                  driverOf(Entry.Arguments) != Driver::Host)))
      Own = &Entry;
  if (Own)
    return *Own;
  FileKind Kind = kindOfFile(File);
  return borrowEntry(Entries, File, [&](const DatabaseEntry &Entry) {
    return hasCudaName(File)
               ? mayBeCuda(Entry)
               : Kind == FileKind::Header || Kind == kindOfFile(Entry.File);
  });
}

void CommandFinder::addGiven(const json::Object &Changes) {
  for (const auto &[Path, Change] : Changes) {
    DatabaseEntry Entry{textOf(asObject(Change), {"workingDirectory"}).str(),
                        canonicalPath("", Path)};
    for (const json::Value &Word :
         listOf(asObject(Change), {"compilationCommand"}))
      Entry.Arguments.emplace_back(Word.getAsString().value_or(""));
    Given[Entry.File] = Entry;
  }
}

const CommandFinder::LoadedDatabase &
CommandFinder::load(const std::string &Path) {
  sys::fs::file_status Status;
  std::ignore = sys::fs::status(Path, Status);
  std::pair Stamp(Status.getLastModificationTime(), Status.getSize());
  LoadedDatabase &Known = Databases[Path];
  if (std::exchange(Known.Stamp, Stamp) == Stamp)
    return Known;
  // A database that is being written leaves the last one in force.
  Error Problem = readDatabase(Path).moveInto(Known.Entries);
  Known.Problem = toString(std::move(Problem));
  if (Known.Problem.empty())
    New.push_back(Path);
  return Known;
}

static json::Object changeOf(StringRef Directory,
                             const std::vector<std::string> &Words) {
  if (Words.empty() || !json::isUTF8(Directory.str() + join(Words, " ")))
    return {};
  return json::Object{{"workingDirectory", Directory.str()},
                      {"compilationCommand", Words}};
}

/// A command that cannot be read gives way to the defaults.
json::Object CommandFinder::forClangd(const DatabaseEntry &Entry,
                                      ArrayRef<std::string> UserFlags) {
  if (auto Flags = expectedToOptional(translateCommand(
          Entry, {"", {}, UserFlags, Trust::InstalledPrograms})))
    return changeOf(Entry.Directory,
                    Clangd.commandFor(Entry, *Flags, UserFlags));
  return Entry.Arguments.empty()
             ? json::Object()
             : forClangd({Entry.Directory, Entry.File, {}}, {});
}

static Error translate(const DatabaseEntry &Entry,
                       std::vector<std::string> UserFlags,
                       const ClangdConfig &Config, Job &Work) {
  if (Error Problem = checkInstallation())
    return Problem;
  if (Error Problem = loadSettings(Entry.File, {}).moveInto(Work.Options))
    return Problem;
  erase_if(UserFlags, [&](StringRef Flag) { return Config.removes(Flag); });
  append_range(UserFlags, Config.Add);
  Expected<Translation> Flags = translateCommand(
      Entry, {"", Work.Options.Archs, UserFlags, Trust::InstalledPrograms});
  if (!Flags)
    return Flags.takeError();
  static_cast<Translation &>(Work) = std::move(*Flags);
  // Other flags are removed so that clangd can read nvcc's command at all.
  erase_if(Work.ClangFlags, [&](StringRef Flag) {
    return (Flag.starts_with("-D") || Flag.starts_with("-I")) &&
           !Flag.starts_with("-D__") && Config.removes(Flag) &&
           !is_contained(Config.Add, Flag);
  });
  return Error::success();
}

FileCommand CommandFinder::find(const std::string &Path) {
  ClangdConfig Config;
  if (Editor.ReadsConfig)
    Config = readClangdConfig(Path);
  std::string Source = findSource(Path, Editor.DatabaseDirectory.empty()
                                            ? Config.Database
                                            : Editor.DatabaseDirectory);
  FileCommand Result;
  DatabaseEntry Entry{sys::path::parent_path(Path).str(),
                      canonicalPath("", Path)};
  std::vector<std::string> UserFlags;
  if (auto Known = Given.find(Entry.File); Known != Given.end()) {
    Entry = Known->second;
  } else if (sys::path::filename(Source) == FlagsName) {
    Entry.Directory = sys::path::parent_path(Source);
    UserFlags = readFlags(Source);
  } else if (Source.empty()) {
    UserFlags = Editor.FallbackFlags;
  } else {
    const LoadedDatabase &Database = load(Result.Database = Source);
    Entry = entryFor(Database.Entries, Entry.File).value_or(Entry);
    if (Database.Entries.empty() && hasCudaName(Path))
      Result.Work.Problem = Database.Problem;
  }
  Result.Work.File = Entry.File;
  Result.Work.Directory = Entry.Directory;
  if (kindOfFile(Entry.File) == FileKind::Other && !hasCudaName(Path))
    return Result;
  if (!mayBeCuda(Entry) && !namesCuda(UserFlags) && !namesCuda(Config.Add))
    return Result;

  // The flags that were given beside the command are relative to it.
  std::ignore = sys::fs::set_current_path(Entry.Directory);
  Result.ForClangd = forClangd(Entry, UserFlags);
  if (Error Problem = translate(Entry, UserFlags, Config, Result.Work))
    Result.Work.Problem = toString(std::move(Problem));
  Result.OverrulesClangd = Result.Work.hasNvccDialect() &&
                           !is_contained(Config.Add, "--cuda-device-only") &&
                           !is_contained(UserFlags, "--cuda-device-only");
  return Result;
}

json::Object CommandFinder::commandsOf(const std::string &Database) {
  json::Object Changes;
  for (const DatabaseEntry &Entry : Databases[Database].Entries)
    if (mayBeCuda(Entry) && !Given.count(Entry.File) &&
        json::isUTF8(Entry.File))
      if (json::Object Change = forClangd(Entry, {}); !Change.empty())
        Changes.try_emplace(Entry.File, std::move(Change));
  return Changes;
}

} // namespace launchlint
