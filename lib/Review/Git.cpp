//===- Git.cpp - What a branch has changed --------------------------------===//
//
// Paths come from git separated by NUL, so that any name is read right.
//
//===----------------------------------------------------------------------===//

#include "Review/Git.h"
#include "Commands/Paths.h"
#include "Config/Text.h"
#include "Report/Paths.h"
#include "Review/Root.h"
#include "Review/Storage.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Program.h"
#include <array>
#include <unistd.h>

using namespace llvm;

namespace launchlint {

/// Standard output; or else standard error as the error.
static Expected<std::string>
git(StringRef Folder, ArrayRef<StringRef> Arguments, StringRef Input = "") {
  ErrorOr<std::string> Program = sys::findProgramByName("git");
  if (!Program)
    return createStringError("git is not on PATH; install it");
  std::array<SmallString<128>, 3> Streams;
  std::array<FileRemover, 3> Removers;
  for (auto [Path, Remover] : zip(Streams, Removers)) {
    if (std::error_code Failed =
            sys::fs::createTemporaryFile("launchlint-git", "", Path))
      return createStringError("cannot create a temporary file: " +
                               Failed.message());
    Remover.setFile(Path);
  }
  if (Error Problem = writeAtomically(Streams[0], Input))
    return Problem;

  SmallVector<StringRef> Command{"git", "--no-optional-locks", "-C", Folder};
  append_range(Command, Arguments);
  // In a hook these name one repository, whichever folder git is run in.
  std::vector<StringRef> Environment;
  for (char **Variable = environ; *Variable; ++Variable)
    if (!is_contained({"GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"},
                      StringRef(*Variable).split('=').first))
      Environment.emplace_back(*Variable);
  int Status = sys::ExecuteAndWait(
      *Program, Command, Environment,
      {Streams[0].str(), Streams[1].str(), Streams[2].str()});
  Expected<std::string> Output =
      readWholeFile(Streams[Status ? 2 : 1], "git's output");
  if (Output && Status)
    return createStringError("git " + Arguments.front() +
                             " failed: " + StringRef(*Output).trim());
  return Output;
}

static std::optional<std::string> askGit(StringRef Folder,
                                         ArrayRef<StringRef> Arguments) {
  std::optional<std::string> Answer =
      expectedToStdOptional(git(Folder, Arguments));
  if (Answer && !Answer->empty())
    Answer->pop_back();
  return Answer;
}

static Expected<std::string> mergeBase(StringRef Top, StringRef Revision) {
  static constexpr StringLiteral Deepen =
      "this clone is shallow; run 'git fetch --unshallow', or set "
      "'fetch-depth: 0' on GitHub or 'GIT_DEPTH: 0' on GitLab";
  bool IsShallow =
      askGit(Top, {"rev-parse", "--is-shallow-repository"}) == "true";
  auto Resolve = [&](const Twine &Name) {
    return askGit(Top, {"rev-parse", "--verify", "--quiet", "--end-of-options",
                        (Name + "^{commit}").str()});
  };
  std::optional<std::string> Commit = Resolve(Revision);
  if (!Commit) {
    std::string Advice = "check its spelling, or fetch it with 'git fetch'";
    if (Resolve("origin/" + Revision))
      Advice = ("did you mean 'origin/" + Revision + "'?").str();
    else if (IsShallow)
      Advice = Deepen.str() + ", and fetch that revision";
    else if (!Resolve("HEAD"))
      Advice = "there is no commit yet, so run without --diff";
    return createStringError("unknown revision '" + Revision + "'; " + Advice);
  }
  if (std::optional<std::string> Base =
          askGit(Top, {"merge-base", *Commit, "HEAD"}))
    return *Base;
  return createStringError(
      "'" + Revision + "' and HEAD have no commit in common; " +
      (IsShallow ? Deepen : "name the branch that this one started from"));
}

/// Objects maps what to ask git for to the paths that held it.
static Error readBlobs(StringRef Top,
                       ArrayRef<std::pair<std::string, std::string>> Objects,
                       FileOverlay &Base) {
  Expected<std::string> Output =
      git(Top, {"cat-file", "--batch", "--follow-symlinks"},
          join(make_first_range(Objects), "\n"));
  if (!Output)
    return Output.takeError();
  StringRef Rest = *Output;
  for (const auto &[Object, Path] : Objects) {
    StringRef Header;
    std::tie(Header, Rest) = Rest.split('\n');
    size_t Size = 0;
    if (Header.rsplit(' ').second.getAsInteger(10, Size)) {
      if (StringRef(Object).contains(':'))
        continue;
      return createStringError("git lacks the old contents of '" + Path +
                               "'; run 'git fetch --refetch'");
    }
    // A binary file is no source, and may be large.
    if (Header.contains(" blob ") &&
        !Rest.take_front(Size).take_front(8000).contains('\0'))
      Base[Path] = Rest.take_front(Size).str();
    Rest = Rest.substr(Size + 1);
  }
  return Error::success();
}

bool Change::isUnknown(StringRef File) const {
  return any_of(Unknown, [&](StringRef Top) { return isWithin(File, Top); });
}

/// The parser knows a file by its real name, so the overlay cannot undo a link.
static void addIfLink(const std::string &Path, Change &Result) {
  if (sys::fs::is_symlink_file(Path))
    Result.Unknown.insert(resolvePath(Path));
}

static Error addUntracked(StringRef Top, Change &Result) {
  Expected<std::string> Listing =
      git(Top, {"ls-files", "-z", "--others", "--exclude-standard"});
  if (!Listing)
    return Listing.takeError();
  for (StringRef Name : split(*Listing, '\0')) {
    std::string Path = absoluteFrom(Top, Name);
    if (Name.empty() || Name.contains("CMakeFiles/") ||
        !Result.Files.insert(Path).second)
      continue;
    Result.Added.insert(Path);
    Result.Base[Path] = std::nullopt;
    addIfLink(Path, Result);
  }
  return Error::success();
}

static Error addChanges(StringRef Top, StringRef Commit, Change &Result) {
  static constexpr StringLiteral Submodule = "160000";
  static constexpr StringLiteral Link = "120000";
  Expected<std::string> Listing =
      git(Top, {"diff", "--raw", "-z", "--no-abbrev", "--find-renames",
                "--ignore-submodules=untracked", Commit, "--"});
  if (!Listing)
    return Listing.takeError();

  std::vector<std::pair<std::string, std::string>> Objects;
  for (StringRef Rest = *Listing; !Rest.empty();) {
    auto Next = [&] {
      StringRef Field;
      std::tie(Field, Rest) = Rest.split('\0');
      return Field;
    };
    // ":old-mode new-mode old-object new-object status"
    SmallVector<StringRef, 5> Fields(split(Next().substr(1), ' '));
    Fields.resize(5);
    StringRef Status = Fields[4].take_front();
    StringRef OldName = Next();
    std::string Old = absoluteFrom(Top, OldName);
    std::string New = Status == "R" ? absoluteFrom(Top, Next()) : Old;

    if (Fields[1] == Submodule && sys::fs::exists(New + "/.git")) {
      std::optional<std::string> Before = Fields[2].str();
      if (Fields[0] != Submodule)
        Before = askGit(New, {"hash-object", "-t", "tree", "--stdin"});
      if (Error Problem = addChanges(New, Before.value_or(""), Result))
        return createStringError("cannot compare the submodule '" + OldName +
                                 "' with its old commit; fetch its history (" +
                                 toString(std::move(Problem)) + ")");
    }
    if (Fields[0] == Submodule || Fields[1] == Submodule)
      continue;
    Result.Files.insert({Old, New});
    addIfLink(New, Result);
    if (Status == "A") {
      Result.Added.insert(New);
      Result.Base[New] = std::nullopt;
      continue;
    }
    if (Status == "D")
      Result.Deleted.insert(Old);
    if (Status == "R")
      Result.OldNames[New] = Old;
    if (Fields[0] != Link)
      Objects.emplace_back(Fields[2], Old);
    else if (!OldName.contains('\n'))
      Objects.emplace_back((Commit + ":" + OldName).str(), Old);
  }
  if (Error Problem = readBlobs(Top, Objects, Result.Base))
    return Problem;
  return addUntracked(Top, Result);
}

Expected<Change> changeSince(StringRef Revision, StringRef Folder) {
  if (Revision.empty())
    return createStringError("--diff needs a revision, such as origin/main");
  std::string Top = repositoryOf(Folder);
  if (Top.empty())
    return createStringError("--diff needs a git repository, and '" + Folder +
                             "' is in none");
  // Git's own words explain a repository that it refuses to read.
  if (Error Problem = git(Top, {"rev-parse", "--git-dir"}).takeError())
    return Problem;
  Expected<std::string> Base = mergeBase(Top, Revision);
  if (!Base)
    return Base.takeError();
  Change Result;
  if (Error Problem = addChanges(Top, *Base, Result))
    return Problem;
  Expected<std::string> Listing =
      git(Top, {"ls-files", "-z", "--recurse-submodules"});
  if (!Listing)
    return Listing.takeError();
  for (StringRef Name : split(*Listing, '\0'))
    Result.Tracked.insert(absoluteFrom(Top, Name));
  Result.Top = Top;
  for (const auto &[New, Old] : Result.OldNames)
    if (auto Found = Result.Base.find(Old); Found != Result.Base.end())
      Result.Base.try_emplace(New, Found->second);
  return Result;
}

bool hasExisted(StringRef File) {
  std::string Top = repositoryOf(File);
  return !Top.empty() &&
         (!askGit(Top, {"ls-files", "--", File}).value_or("").empty() ||
          !askGit(Top, {"rev-list", "-1", "HEAD", "--", File})
               .value_or("")
               .empty());
}

} // namespace launchlint
