//===- Mutate.cpp - How many planted bugs are found -----------------------===//
//
// Turns one cudaMalloc of a project at a time into malloc, in memory, and
// looks for a finding that starts there. A labels file lists the
// calls whose buffer reaches no kernel, a line each:
//
//   PATH:LINE reason
//
// where PATH is the end of the file's path. CallMutants.h has the other kind of
// mutant.
//
//===----------------------------------------------------------------------===//

#include "CallMutants.h"
#include "Run/Runner.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/LineIterator.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <set>

using namespace llvm;
using namespace launchlint;

static cl::OptionCategory Category("mutation options");
static cl::opt<std::string>
    BuildDirectory("p", cl::desc("The directory of compile_commands.json"),
                   cl::Required, cl::cat(Category));
static cl::list<std::string> Files(cl::Positional, cl::desc("[file...]"),
                                   cl::cat(Category));
static cl::opt<std::string>
    Labels("labels", cl::desc("Calls whose buffer reaches no kernel"),
           cl::cat(Category));
static cl::opt<bool>
    Together("together",
             cl::desc("Mutate all calls at once, for a quick estimate"),
             cl::cat(Category));
static cl::opt<unsigned> Calls(
    "calls",
    cl::desc(
        "Plant host memory at up to N calls that lead to a launch instead"),
    cl::value_desc("N"), cl::cat(Category));

static constexpr StringLiteral Original = "cudaMalloc";
/// As long as the original, so that every location stays as it is.
static constexpr StringLiteral Mutated = "hostMalloc";
static constexpr StringLiteral Definition =
    "-DhostMalloc(p,...)=(*(void **)(p) = __builtin_malloc(__VA_ARGS__), "
    "(cudaError_t)0)";

namespace {

struct Site {
  Location Where;
  size_t Offset = 0;
};

class Project {
public:
  explicit Project(std::vector<Job> AllJobs) : Jobs(std::move(AllJobs)) {
    for (Job &J : Jobs)
      J.ClangFlags.emplace_back(Definition);
    Units = analyzeJobs(Jobs, RunOptions());
    for (auto [Index, Unit] : enumerate(Units)) {
      for (const auto &[File, Hash] : Unit.Inputs)
        if (Unit.Errors.empty())
          Readers[File].push_back(Index);
      for (const std::string &Name : Unit.Provides)
        Providers[Name].push_back(Index);
      for (const std::string &Name : Unit.Needs)
        Users[Name].push_back(Index);
    }
  }

  ArrayRef<UnitResult> units() const { return Units; }
  size_t numFiles() const { return Units.size(); }
  size_t numFailed() const {
    return count_if(
        Units, [](const UnitResult &Unit) { return !Unit.Errors.empty(); });
  }

  /// The calls in the files that were analysed whole.
  std::vector<Site> findSites() {
    std::vector<Site> Sites;
    clang::LangOptions Language;
    Language.CPlusPlus = Language.LineComment = true;
    for (const auto &[File, Indices] : Readers) {
      auto Buffer = MemoryBuffer::getFile(File);
      if (!Buffer || !(*Buffer)->getBuffer().contains(Original))
        continue;
      const std::string &Text = Texts[File] = (*Buffer)->getBuffer().str();
      clang::Lexer Lexer({}, Language, Text.data(), Text.data(),
                         Text.data() + Text.size());
      clang::Token Token;
      for (bool AtEnd = false; !AtEnd;) {
        AtEnd = Lexer.LexFromRawLexer(Token);
        if (!Token.is(clang::tok::raw_identifier) ||
            Token.getRawIdentifier() != Original)
          continue;
        StringRef Before(Text.data(),
                         Token.getRawIdentifier().data() - Text.data());
        if (StringRef(Text)
                .drop_front(Before.size() + Original.size())
                .ltrim()
                .starts_with("("))
          Sites.push_back(
              {{File, static_cast<unsigned>(Before.count('\n') + 1),
                static_cast<unsigned>(Before.size() - Before.rfind('\n'))},
               Before.size()});
      }
    }
    return Sites;
  }

  /// Where the pointers of the findings come from, with Sites mutated.
  std::map<Location, std::set<Check>> faultyOrigins(ArrayRef<Site> Sites) {
    RunOptions Options;
    std::set<size_t> Changed;
    for (const Site &S : Sites) {
      std::optional<std::string> &Text =
          Options.Overlay.try_emplace(S.Where.File, Texts[S.Where.File])
              .first->second;
      if (Text)
        Text->replace(S.Offset, Mutated.size(), Mutated);
      Changed.insert(Readers[S.Where.File].begin(),
                     Readers[S.Where.File].end());
    }
    std::vector<Job> Again;
    for (size_t Index : Changed)
      Again.push_back(Jobs[Index]);
    std::vector<UnitResult> Results = analyzeJobs(Again, Options);
    for (size_t Index : linkedWith(Changed))
      Results.push_back(Units[Index]);

    std::map<Location, std::set<Check>> Origins;
    for (const Finding &F : joinResults(Results, Options).Findings)
      for (const Note &Step : F.Notes)
        if (Step.IsFlowStep) {
          Origins[Step.Where].insert(F.Id);
          break;
        }
    return Origins;
  }

  /// Groups the sites so that no two of a group can affect the same unit.
  /// Parsing a group's files together lets them share precompiled headers.
  std::vector<std::vector<Site>> independentGroups(ArrayRef<Site> Sites) {
    std::vector<std::vector<Site>> Groups;
    std::vector<std::set<size_t>> Taken;
    for (const Site &S : Sites) {
      std::set<size_t> Affected(Readers[S.Where.File].begin(),
                                Readers[S.Where.File].end());
      Affected.merge(linkedWith(Affected));
      size_t Group = find_if(Taken,
                             [&](const std::set<size_t> &Others) {
                               return none_of(Affected, [&](size_t Index) {
                                 return Others.count(Index);
                               });
                             }) -
                     Taken.begin();
      if (Group == Groups.size()) {
        Groups.emplace_back();
        Taken.emplace_back();
      }
      Groups[Group].push_back(S);
      Taken[Group].merge(Affected);
    }
    return Groups;
  }

private:
  /// The other units that these call or are called by, however indirectly.
  std::set<size_t> linkedWith(const std::set<size_t> &Start) {
    std::set<size_t> Found;
    std::vector<size_t> Pending(Start.begin(), Start.end());
    auto Follow = [&](const UnitResult &From, const std::string &Name,
                      const std::vector<size_t> &Partners) {
      // Programs in one database share names, and a call goes to the nearest.
      auto IsNear = [&](size_t Index) {
        return sys::path::parent_path(Units[Index].File) ==
               sys::path::parent_path(From.File);
      };
      bool OnlyNear =
          Providers[Name].size() > 1 && any_of(Providers[Name], IsNear);
      for (size_t Index : Partners)
        if ((!OnlyNear || IsNear(Index)) && !Start.count(Index) &&
            Found.insert(Index).second)
          Pending.push_back(Index);
    };
    while (!Pending.empty()) {
      const UnitResult &Unit = Units[Pending.back()];
      Pending.pop_back();
      for (const std::string &Name : Unit.Needs)
        Follow(Unit, Name, Providers[Name]);
      for (const std::string &Name : Unit.Provides)
        Follow(Unit, Name, Users[Name]);
    }
    return Found;
  }

  std::vector<Job> Jobs;
  std::vector<UnitResult> Units;
  std::map<std::string, std::vector<size_t>> Readers, Providers, Users;
  std::map<std::string, std::string> Texts;
};

} // namespace

/// The reason given for a site, or nothing.
static StringRef labelOf(const Site &S, const MemoryBuffer *Text) {
  std::string Place = S.Where.File + ":" + std::to_string(S.Where.Line);
  for (line_iterator Line = Text
                                ? line_iterator(*Text, /*SkipBlanks=*/true, '#')
                                : line_iterator();
       !Line.is_at_eof(); ++Line)
    if (auto [Suffix, Reason] = Line->split(' ');
        StringRef(Place).ends_with(("/" + Suffix).str()))
      return Reason.empty() ? "no reason given" : Reason;
  return {};
}

int main(int Argc, const char **Argv) {
  InitLLVM Init(Argc, Argv);
  cl::HideUnrelatedOptions(Category);
  cl::ParseCommandLineOptions(
      Argc, Argv,
      "Counts the cudaMalloc-to-malloc mutants that launchlint catches\n");
  ExitOnError Require("launchlint-mutate: error: ", 2);
  std::unique_ptr<MemoryBuffer> LabelText;
  if (!Labels.empty())
    LabelText = Require(errorOrToExpected(MemoryBuffer::getFile(Labels)));

  Project Code(Require(loadJobs({BuildDirectory, Files})));
  if (Calls) {
    outs() << formatv("{0} files, {1} not analysed whole\n", Code.numFiles(),
                      Code.numFailed());
    mutateCalls(Code.units(), Calls, outs());
    return 0;
  }
  std::vector<Site> Sites = Code.findSites();
  std::map<Location, std::set<Check>> CaughtBy;
  std::vector<std::vector<Site>> Groups =
      Together ? std::vector<std::vector<Site>>{Sites}
               : Code.independentGroups(Sites);
  for (auto [Index, Group] : enumerate(Groups)) {
    errs() << formatv("round {0} of {1}: {2} mutants\n", Index + 1,
                      Groups.size(), Group.size());
    auto Origins = Code.faultyOrigins(Group);
    for (const Site &S : Group)
      CaughtBy[S.Where] = Origins[S.Where];
  }
  unsigned Caught = 0, AtUse = 0, OnDevice = 0, Harmless = 0, FalseAlarms = 0;
  for (const Site &S : Sites) {
    const std::set<Check> &By = CaughtBy[S.Where];
    StringRef Label = labelOf(S, LabelText.get());
    Caught += !By.empty();
    AtUse += By.size() > By.count(Check::WrongFree);
    OnDevice += By.count(Check::HostPointer);
    Harmless += !Label.empty();
    FalseAlarms += !Label.empty() && By.count(Check::HostPointer);
    outs() << S.Where.File << ':' << S.Where.Line
           << (By.empty() ? ": missed" : ": caught by");
    for (Check Id : By)
      outs() << ' ' << checkInfo(Id).Name;
    outs() << (Label.empty() ? "" : "; reaches no kernel: ") << Label << '\n';
  }
  outs() << formatv("{0} files, {1} not analysed whole; {2} mutants, {3} reach "
                    "no kernel ({4} false alarms)\n",
                    Code.numFiles(), Code.numFailed(), Sites.size(), Harmless,
                    FalseAlarms);
  outs() << formatv("caught {0} of {1} ({2:P1}); {3} without wrong-free, {4} "
                    "by host-pointer\n",
                    Caught, Sites.size(),
                    Sites.empty() ? 0.0 : 1.0 * Caught / Sites.size(), AtUse,
                    OnDevice);
  return 0;
}
