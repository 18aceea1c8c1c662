//===- Job.cpp - Chooses the files to analyse -----------------------------===//
//
// A source file gets a job for each different way in which the database
// compiles it, or borrows the flags of its nearest neighbour there. A header
// gets the jobs of the files that include it, as each may instantiate its
// templates in another way.
//
//===----------------------------------------------------------------------===//

#include "Commands/Job.h"
#include "Commands/Includes.h"
#include "Commands/Installation.h"
#include "Commands/Paths.h"
#include "Commands/Toolkit.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace launchlint {
namespace {

class JobLoader {
public:
  explicit JobLoader(const JobRequest &Request) : Request(Request) {}

  Expected<std::vector<Job>> load() {
    if (Error Problem = openDatabase())
      return Problem;
    if (Request.Files.empty())
      for (const DatabaseEntry &Entry : Database)
        Chosen.push_back(Entry);
    for (const std::string &Name : Request.Files)
      if (Error Problem = choose(Name))
        return Problem;

    for (const DatabaseEntry &Entry : Chosen)
      if (Error Problem = translate(Entry).moveInto(Jobs.emplace_back()))
        return Problem;
    if (Error Problem = addIncluders())
      return Problem;

    auto Key = [](const Job &Work) {
      return std::tie(Work.File, Work.ClangFlags);
    };
    // Of two equal jobs, the one for a file that was named itself stays.
    llvm::sort(Jobs, [](const Job &A, const Job &B) {
      return std::tie(A.File, A.ClangFlags, A.ForHeaders, A.OriginalCommand) <
             std::tie(B.File, B.ClangFlags, B.ForHeaders, B.OriginalCommand);
    });
    Jobs.erase(
        llvm::unique(
            Jobs, [&](const Job &A, const Job &B) { return Key(A) == Key(B); }),
        Jobs.end());
    return std::move(Jobs);
  }

private:
  /// Without -p or flags, a database near the files is used if there is one.
  Error openDatabase() {
    std::string Path = Request.BuildDirectory;
    if (Path.empty() && Request.Flags.empty())
      Path = findDatabase(canonicalPath(
          "", Request.Files.empty() ? "." : Request.Files.front()));
    if (Path.empty() && Request.Files.empty())
      return createStringError(
          "nothing to analyse; name source files, or with -p the directory "
          "of a compile_commands.json");
    if (Path.empty())
      return Error::success();
    if (Error Problem = readDatabase(Path).moveInto(Database))
      return Problem;
    if (Database.empty() && Request.Files.empty())
      return createStringError("the compile database of '" + Path +
                               "' lists no C, C++ or CUDA file");
    llvm::sort(Database, [](const DatabaseEntry &A, const DatabaseEntry &B) {
      return std::tie(A.File, A.Arguments) < std::tie(B.File, B.Arguments);
    });
    return Error::success();
  }

  Error choose(StringRef Name) {
    std::string Path = canonicalPath("", Name);
    sys::fs::file_status Status;
    if (std::error_code Failed = sys::fs::status(Path, Status))
      return createStringError("cannot read '" + Name +
                               "': " + Failed.message());
    bool IsDirectory = sys::fs::is_directory(Status);
    size_t Before = Chosen.size();
    for (auto It = partition_point(
             Database, [&](const DatabaseEntry &E) { return E.File < Path; });
         It != Database.end() && StringRef(It->File).starts_with(Path); ++It)
      if (isWithin(It->File, Path))
        Chosen.push_back(*It);
    if (Chosen.size() != Before)
      return Error::success();

    if (IsDirectory)
      return chooseSourcesIn(Path, Name);
    if (kindOfFile(Path) == FileKind::Header)
      Headers.push_back(Path);
    else
      Chosen.push_back(guessEntry(Path));
    return Error::success();
  }

  Error chooseSourcesIn(StringRef Directory, StringRef Name) {
    size_t Before = Chosen.size();
    std::error_code Failed;
    for (sys::fs::recursive_directory_iterator It(Directory, Failed, false),
         End;
         It != End && !Failed; It.increment(Failed)) {
      StringRef Leaf = sys::path::filename(It->path());
      if (Leaf.starts_with(".") || Leaf == "CMakeFiles")
        It.no_push();
      else if (!is_contained({FileKind::Other, FileKind::Header},
                             kindOfFile(Leaf)))
        Chosen.push_back(guessEntry(canonicalPath("", It->path())));
    }
    if (Failed)
      return createStringError("cannot read '" + Name +
                               "': " + Failed.message());
    if (Chosen.size() == Before)
      return createStringError("there is no C, C++ or CUDA file in '" + Name +
                               "'");
    return Error::success();
  }

  /// The entry for a file that the database does not list.
  DatabaseEntry guessEntry(const std::string &File) const {
    FileKind Kind = kindOfFile(File);
    if (Kind == FileKind::Header)
      Kind = FileKind::Cuda;
    auto Fits = [&](const DatabaseEntry &Entry) {
      return kindOfFile(Entry.File) == Kind &&
             (!Request.BuildDirectory.empty() || Kind == FileKind::Cuda);
    };
    return borrowEntry(Database, File, Fits)
        .value_or(DatabaseEntry{absolutePath("", "."), File, {}});
  }

  /// Fails where the whole run cannot go on. A fault in one command becomes
  /// that job's Problem.
  Expected<Job> translate(const DatabaseEntry &Entry) {
    Job Work;
    Work.File = Entry.File;
    Work.Directory = Entry.Directory;
    if (Error Problem =
            loadSettings(Entry.File, Request.Overrides).moveInto(Work.Options))
      return Problem;
    Expected<Translation> Flags =
        translateCommand(Entry, {Request.CudaPath, Work.Options.Archs,
                                 Request.Flags, Request.Allowed});
    if (Flags) {
      static_cast<Translation &>(Work) = std::move(*Flags);
      return Work;
    }
    if (Entry.Arguments.empty())
      return Flags.takeError();
    Work.Problem = toString(Flags.takeError());
    Work.GPU = {{ToolkitVersion().defaultArch()}, {}, /*Assumed=*/true};
    if (Error Problem = findToolkit(Request.CudaPath).takeError()) {
      std::string Message = toString(std::move(Problem));
      if (Message == Work.Problem)
        return createStringError(Message);
    }
    return Work;
  }

  Error addIncluders() {
    if (Headers.empty())
      return Error::success();
    IncludeScanner Scanner;
    StringSet<> Reached;
    auto HeadersReadBy = [&](const Job &Work) {
      StringSet<> Read = Scanner.filesReadBy(Work);
      std::vector<std::string> Found;
      for (const std::string &Header : Headers)
        if (Read.contains(Header)) {
          Found.push_back(Header);
          Reached.insert(Header);
        }
      return Found;
    };
    for (const Job &Work : Jobs)
      HeadersReadBy(Work);
    for (const DatabaseEntry &Entry : Database) {
      Expected<Job> Work = translate(Entry);
      if (!Work)
        return Work.takeError();
      Work->ForHeaders = HeadersReadBy(*Work);
      if (!Work->ForHeaders.empty())
        Jobs.push_back(std::move(*Work));
    }
    for (const std::string &Header : Headers)
      if (!Reached.contains(Header))
        if (Error Problem =
                translate(guessEntry(Header)).moveInto(Jobs.emplace_back()))
          return Problem;
    return Error::success();
  }

  const JobRequest &Request;
  /// Sorted by file.
  std::vector<DatabaseEntry> Database;
  std::vector<DatabaseEntry> Chosen;
  std::vector<std::string> Headers;
  std::vector<Job> Jobs;
};

} // namespace

Expected<std::vector<Job>> loadJobs(const JobRequest &Request) {
  if (Error Problem = checkInstallation())
    return Problem;
  return JobLoader(Request).load();
}

void keepRequested(std::vector<Finding> &Findings, ArrayRef<Job> Jobs) {
  if (all_of(Jobs, [](const Job &Work) { return Work.ForHeaders.empty(); }))
    return;
  IncludeScanner Scanner;
  StringSet<> Wanted;
  for (const Job &Work : Jobs) {
    for (const std::string &Header : Work.ForHeaders)
      Wanted.insert(Header);
    if (Work.ForHeaders.empty())
      for (const auto &File : Scanner.filesReadBy(Work))
        Wanted.insert(File.first());
  }
  auto IsWanted = [&](const Location &Place) {
    return Wanted.contains(Place.File);
  };
  erase_if(Findings, [&](const Finding &Found) {
    return !IsWanted(Found.Where) && none_of(Found.MacroLocations, IsWanted) &&
           none_of(Found.Notes,
                   [&](const Note &Step) { return IsWanted(Step.Where); });
  });
}

} // namespace launchlint
