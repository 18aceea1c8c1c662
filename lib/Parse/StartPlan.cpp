//===- StartPlan.cpp - Which files begin with the same headers ------------===//
//
// The starts of all files form a tree. The one that saves most is chosen, and
// then the one that saves most beyond that, until none does.
//
//===----------------------------------------------------------------------===//

#include "Parse/StartPlan.h"
#include "Commands/Paths.h"
#include "Parse/Survey.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/Path.h"
#include <deque>
#include <map>

using namespace clang;

namespace launchlint {

/// A smaller start is not worth sharing.
constexpr unsigned FewestTokens = 30000;

/// Files in other folders spell the way to a header otherwise.
static std::string quote(StringRef Path) {
  std::string Folder = canonicalPath("", llvm::sys::path::parent_path(Path));
  return '"' + Folder + '/' + llvm::sys::path::filename(Path).str() + '"';
}

void StartFinder::sawToken() {
  ++Tokens;
  if (!Open.empty())
    Open.back().HasContent = true;
}

void StartFinder::InclusionDirective(SourceLocation, const Token &,
                                     StringRef Name, bool IsAngled,
                                     CharSourceRange, OptionalFileEntryRef,
                                     StringRef, StringRef, const Module *, bool,
                                     SrcMgr::CharacteristicKind) {
  LastName = Name;
  WasAngled = IsAngled;
}

void StartFinder::MacroDefined(const Token &, const MacroDirective *Macro) {
  if (!Open.empty() && (!std::exchange(Open.back().MayDefineGuard, false) ||
                        Macro->getMacroInfo()->getNumTokens() > 1))
    Open.back().HasContent = true;
}

void StartFinder::MacroUndefined(const Token &, const MacroDefinition &,
                                 const MacroDirective *) {
  if (!Open.empty())
    Open.back().HasContent = true;
}

void StartFinder::LexedFileChanged(FileID File, LexedFileChangeReason Reason,
                                   SrcMgr::CharacteristicKind Kind, FileID Left,
                                   SourceLocation) {
  const SourceManager &SM = PP.getSourceManager();
  if (Open.empty()) {
    if (Reason == LexedFileChangeReason::ExitFile && File == SM.getMainFileID())
      Open.emplace_back().MayDefineGuard = false;
    return;
  }
  if (Reason == LexedFileChangeReason::EnterFile) {
    // Only its search path makes a file a system header.
    bool IsSystem = SrcMgr::isSystem(Kind);
    StringRef Path = SM.getNonBuiltinFilenameForID(File).value_or("");
    std::string Header = IsSystem ? '<' + LastName + '>' : quote(Path);
    // No search path need lead to a system header's neighbour.
    if (Open.back().IsSystem && !WasAngled)
      Header.clear();
    Open.push_back({Step, Tokens, std::move(Header), IsSystem});
    return;
  }
  OpenFile Ended = std::move(Open.back());
  Open.pop_back();
  if (llvm::any_of(Open, [](const OpenFile &F) { return F.HasContent; }))
    return;
  OptionalFileEntryRef Entry = SM.getFileEntryRefForID(Left);
  if (!Entry ||
      !PP.getHeaderSearchInfo().isFileMultipleIncludeGuarded(*Entry)) {
    Open.back().HasContent = Ended.HasContent && !Ended.IsSystem;
    return;
  }
  unsigned Before =
      Ended.StepAtEntry ? Found.Steps[Ended.StepAtEntry - 1].Tokens : 0;
  unsigned Size = Before + Tokens - Ended.TokensAtEntry;
  if (Ended.IsSystem && (Ended.Header.empty() || Size < FewestTokens))
    return;
  Found.Steps.push_back({Ended.StepAtEntry, std::move(Ended.Header), Size,
                         static_cast<unsigned>(Found.Libraries.size())});
  // Files that differ only in the system headers before this can still share.
  if (!Ended.IsSystem)
    Step = Found.Steps.size();
}

namespace {

struct User {
  size_t File;
  /// The libraries that it includes after the start.
  std::vector<std::string> Later;
};

struct Node;

/// The best start so far for a file.
struct Choice {
  const Node *Start = nullptr;
  int64_t Gain = 0;
};

struct Node {
  const Node *Before = nullptr;
  StringRef Header;
  int64_t Cost = 0;
  std::vector<User> Users;
};

} // namespace

static int64_t costOf(ArrayRef<std::string> Libraries) {
  int64_t Sum = 0;
  for (StringRef Name : Libraries)
    Sum += costOfHeader(Name);
  return Sum;
}

/// What comes later could have been precompiled for a file that goes alone.
static int64_t gainOf(const User &File, const Node &Start) {
  return Start.Cost - costOf(File.Later);
}

static int64_t savingOf(const Node &Start, ArrayRef<Choice> Choices) {
  // Two files would each go to a process of their own.
  int64_t Sum = -2 * Start.Cost;
  for (const User &File : Start.Users)
    Sum += std::max<int64_t>(0, gainOf(File, Start) - Choices[File.File].Gain);
  return Sum;
}

/// Takes from Start the users that share a library which is worth one more
/// parse of the start. Group gets them, and the libraries that they all have.
static bool splitOff(Node &Start, StartGroup &Group) {
  std::map<StringRef, int64_t> Savings;
  for (const User &File : Start.Users)
    for (StringRef Name : File.Later)
      Savings.try_emplace(Name, -Start.Cost - costOfHeader(Name))
          .first->second += costOfHeader(Name);
  auto Best = llvm::max_element(Savings, llvm::less_second());
  if (Best == Savings.end() || Best->second <= 0)
    return false;
  std::vector<std::string> Common;
  llvm::erase_if(Start.Users, [&](const User &File) {
    if (!llvm::is_contained(File.Later, Best->first))
      return false;
    if (Group.Members.empty())
      Common = File.Later;
    llvm::erase_if(Common, [&](StringRef Name) {
      return !llvm::is_contained(File.Later, Name);
    });
    Group.Members.push_back(File.File);
    return true;
  });
  for (const std::string &Name : Common)
    Group.Headers.Libraries.push_back('<' + Name + '>');
  return true;
}

static void addGroups(Node &Start, std::vector<StartGroup> &Groups) {
  StartGroup Plain;
  std::vector<std::string> &Leading = Plain.Headers.Leading;
  for (const Node *Step = &Start; Step; Step = Step->Before)
    Leading.emplace(Leading.begin(), Step->Header);
  for (StartGroup Next = Plain; splitOff(Start, Next); Next = Plain)
    Groups.push_back(std::move(Next));
  for (const User &File : Start.Users)
    if (gainOf(File, Start) > 0)
      Plain.Members.push_back(File.File);
  if (Plain.Members.size() > 1)
    Groups.push_back(std::move(Plain));
}

std::vector<StartGroup> planStarts(ArrayRef<const Starts *> Files) {
  // A unit is that of costOfHeader.
  constexpr unsigned TokensPerUnit = 10000;
  std::map<std::pair<const Node *, StringRef>, Node *> Tree;
  std::deque<Node> Nodes;
  for (auto [Index, File] : llvm::enumerate(Files)) {
    ArrayRef<std::string> Libraries = File->Libraries;
    std::vector<const Node *> Reached{nullptr};
    for (const Starts::Step &Step : File->Steps) {
      Node *&Next = Tree[{Reached[Step.After], Step.Header}];
      if (!Next)
        Next = &Nodes.emplace_back(Node{Reached[Step.After], Step.Header});
      Next->Cost = std::max(
          Next->Cost, (Step.Tokens / TokensPerUnit) +
                          costOf(Libraries.take_front(Step.NumLibraries)));
      Reached.push_back(Next);
      if (Step.Tokens < FewestTokens)
        continue;
      Next->Users.push_back({Index});
      for (const std::string &Name : Libraries.drop_front(Step.NumLibraries))
        if (llvm::is_contained(File->Direct, Name))
          Next->Users.back().Later.push_back(Name);
    }
  }

  std::vector<Choice> Choices(Files.size());
  for (;;) {
    auto Best = llvm::max_element(Nodes, [&](const Node &A, const Node &B) {
      return savingOf(A, Choices) < savingOf(B, Choices);
    });
    if (Best == Nodes.end() || savingOf(*Best, Choices) <= 0)
      break;
    for (const User &File : Best->Users)
      if (Choice &Old = Choices[File.File];
          !Old.Start || gainOf(File, *Best) > Old.Gain)
        Old = {&*Best, std::max<int64_t>(0, gainOf(File, *Best))};
  }
  std::vector<StartGroup> Groups;
  for (Node &Start : Nodes) {
    llvm::erase_if(Start.Users, [&](const User &File) {
      return Choices[File.File].Start != &Start;
    });
    addGroups(Start, Groups);
  }
  return Groups;
}

} // namespace launchlint
