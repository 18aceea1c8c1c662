//===- Review.cpp - From jobs to a verdict --------------------------------===//
//
// The steps, in order: choose and analyse the files, join them, confirm, apply
// comments and policy, set old findings aside, fix, and report.
//
//===----------------------------------------------------------------------===//

#include "Review.h"
#include "Finding/Policy.h"
#include "Output.h"
#include "Project/Paths.h"
#include "Report/Paths.h"
#include "Review/Baseline.h"
#include "Review/Impact.h"
#include "Review/Novelty.h"
#include "Review/Root.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace launchlint {

static const cl::cat Category(optionCategory());

static cl::opt<std::string>
    Diff("diff", cl::value_desc("revision"), Category,
         cl::desc("Report only what is new since the merge base"));
static cl::list<std::string>
    ChangedFiles("changed", cl::value_desc("file"), Category,
                 cl::desc("Analyse only what these files can affect"));
static cl::opt<std::string>
    BaselineFile("baseline", cl::value_desc("file"), Category,
                 cl::desc("Leave out the findings that a baseline lists"));
static cl::opt<std::string>
    NewBaseline("write-baseline", cl::value_desc("file"), Category,
                cl::desc("Accept all findings, by writing them to a baseline"));
static cl::opt<bool>
    Prune("prune-baseline", Category,
          cl::desc("Remove from --baseline the findings that have gone"));
static cl::opt<bool>
    UnusedComments("report-unused-nolint", Category,
                   cl::desc("Report comments that suppress no finding"));
static cl::opt<std::string>
    RootOption("root", cl::value_desc("folder"), Category,
               cl::desc("What paths in reports and baselines are relative to "
                        "(default: the git repository)"));

static bool given(const cl::Option &Option) {
  return Option.getNumOccurrences() != 0;
}

Error checkReviewOptions(bool IsShard) {
  using Options = std::initializer_list<const cl::Option *>;
  for (const cl::Option *Each :
       Options{&Diff, std::addressof(ChangedFiles), &BaselineFile, &NewBaseline,
               &Prune, &UnusedComments})
    if (IsShard && given(*Each))
      return createStringError("a shard reports nothing; give --" +
                               Each->ArgStr + " to 'launchlint merge'");
  for (const cl::Option *Partial : Options{&Diff, std::addressof(ChangedFiles)})
    for (const cl::Option *Whole :
         Options{&NewBaseline, &Prune, &UnusedComments})
      if (given(*Partial) && given(*Whole))
        return createStringError("--" + Whole->ArgStr +
                                 " needs every finding; run it without --" +
                                 Partial->ArgStr);
  for (const auto *File : {&BaselineFile, &NewBaseline})
    if (given(*File) && File->empty())
      return createStringError("--" + File->ArgStr + " needs a file's name");
  if (Prune && (!given(BaselineFile) || given(NewBaseline)))
    return createStringError(
        "--prune-baseline goes with --baseline=FILE alone");
  if (given(RootOption) && !sys::fs::is_directory(RootOption))
    return createStringError("--root names no folder: '" + RootOption + "'");
  return checkOutputOptions();
}

std::string chooseRoot(ArrayRef<Job> Jobs) {
  return given(RootOption) ? resolvePath(RootOption) : findRoot(Jobs);
}

static bool isBuildFile(StringRef Path) {
  StringRef Name = sys::path::filename(Path);
  return Name.ends_with(".cmake") || Name.ends_with(".mk") ||
         is_contained({"CMakeLists.txt", "CMakePresets.json", "Makefile",
                       "meson.build", "setup.py"},
                      Name);
}

namespace {

class Review {
public:
  Review(const Invocation &Call, ReviewInput Input)
      : Call(Call), In(std::move(Input)), Files(In.Read), Printed(In.Read),
        Filter(Files, Call.Request.Overrides) {
    Outcome.Root = In.Root;
  }

  Expected<ExitStatus> run() {
    for (auto Step : {&Review::readOldFindings, &Review::analyze, &Review::join,
                      &Review::collectFailures, &Review::applyPolicy,
                      &Review::setOldAside, &Review::fix, &Review::accept})
      if (Error Problem = (this->*Step)())
        return Problem;
    return report();
  }

private:
  bool followsChange() const { return given(Diff) || given(ChangedFiles); }

  /// Whether every file that could bear on a finding was analysed.
  bool sawEverything() const {
    return !followsChange() && Outcome.Failures.empty() &&
           (Call.Request.Files.empty() || all_of(In.Jobs, [](const Job &Work) {
              return Work.OriginalCommand.empty();
            }));
  }

  Error readOldFindings() {
    if (!given(BaselineFile) || given(NewBaseline))
      return Error::success();
    return readBaseline(BaselineFile).moveInto(Known.Baseline);
  }

  Error analyze() {
    AllJobs = In.Jobs.size();
    HasCuda = any_of(In.Jobs, [](const Job &Work) { return Work.IsCuda; });
    if (!In.Jobs.empty() && all_of(In.Jobs, [](const Job &Work) {
          return Work.Options.EnabledChecks == 0;
        }))
      return createStringError("every check is turned off");
    if (!followsChange() || In.Jobs.empty()) {
      if (In.Units.empty())
        In.Units = analyzeJobs(In.Jobs, Call.Run);
      return Error::success();
    }

    if (given(Diff))
      if (Error Problem = changeSince(Diff, In.Root).moveInto(Changed))
        return Problem;
    for (const std::string &File : ChangedFiles)
      Changed.Files.insert(resolvePath(File));
    Expected<Impact> Found =
        analyzeImpact(std::move(In.Jobs),
                      {Changed, Call.Request, Call.Run, given(Diff), In.Units});
    if (!Found)
      return Found.takeError();
    In.Jobs = std::move(Found->Jobs);
    In.Units = std::move(Found->Units);
    Involved = std::move(Found->Involved);
    if (given(Diff))
      judgeBase(Found->BaseUnits);
    return Error::success();
  }

  void judgeBase(ArrayRef<UnitResult> Units) {
    for (const UnitResult &Unit : Units)
      if (!Unit.Errors.empty() && none_of(In.Units, [&](const UnitResult &Now) {
            return Now.File == Unit.File && !Now.Errors.empty();
          }))
        inform("note: " + displayPath(Unit.File) +
               " does not parse as it was at the merge base, so old findings "
               "in it may count as new");
    if (any_of(Changed.Files, [&](const std::string &File) {
          return isBuildFile(File) && !Changed.Added.count(File);
        }))
      inform("note: the build files changed, and --diff does not see what new "
             "compile flags cause; a whole run with a baseline does");
    Known.AtBase = identifyAtBase(joinResults(Units, Call.Run).Findings,
                                  Changed, Call.Request.Overrides, In.Root);
  }

  static bool touches(const Finding &F, function_ref<bool(StringRef)> Test) {
    return Test(F.Where.File) || any_of(F.Notes, [&](const Note &Detail) {
             return Test(Detail.Where.File);
           });
  }

  Error join() {
    JoinResult Joined = joinResults(In.Units, Call.Run);
    for (const std::string &Why : Joined.Errors)
      Outcome.Failures.push_back({"", Why});
    Stats = std::move(Joined.Stats);
    Findings = std::move(Joined.Findings);
    std::set<std::tuple<Location, Check, std::string>> Unconfirmed;
    for (const Finding &F : Findings)
      Unconfirmed.emplace(F.Where, F.Id, F.Subject);
    if (Error Problem = confirmIfAsked(Call, In.Jobs, In.Units, Findings))
      Outcome.Failures.push_back(failureOf(std::move(Problem)));
    keepRequested(Findings, In.Jobs);
    erase_if(Findings, [&](const Finding &F) {
      if (!given(Diff))
        return followsChange() && !touches(F, [&](StringRef File) {
                 return Involved.contains(File);
               });
      // The base is not compiled, so what only the compiler finds has no
      // partner there, however old it is.
      return !Unconfirmed.count({F.Where, F.Id, F.Subject}) &&
             !touches(F, [&](StringRef File) {
               return Changed.Files.count(File.str());
             });
    });
    return Error::success();
  }

  Error collectFailures() {
    std::set<std::pair<StringRef, StringRef>> Seen;
    StringSet<> Analysed;
    for (const UnitResult &Unit : In.Units) {
      auto Config = Filter.configurationFor(Unit.File);
      if (!Config)
        return Config.takeError();
      if (!Unit.Errors.empty() && Config->Rules.excludes(Unit.File)) {
        inform("note: the excluded file " + displayPath(Unit.File) +
               " does not parse");
        continue;
      }
      Analysed.insert(Unit.File);
      Inputs.insert(Unit.File);
      for (const auto &Input : Unit.Inputs)
        Inputs.insert(Input.first);
      if (!Unit.Errors.empty() &&
          Seen.emplace(Unit.File, Unit.Errors.front()).second)
        Outcome.Failures.push_back(failureOf(Unit));
    }
    Outcome.FilesAnalysed = Analysed.size();
    if (Analysed.empty() && !(followsChange() && AllJobs))
      Outcome.Failures.push_back({"", "no file was analysed"});
    else if (Call.Request.Files.empty() && !HasCuda && !Stats.Launches &&
             Outcome.Failures.empty())
      Outcome.Failures.push_back(
          {"", "the compile database holds no CUDA file; configure the build "
               "with CUDA turned on"});
    return Error::success();
  }

  void addComments(ArrayRef<CommentProblem> Problems, const Rule &Kind,
                   Severity Level) {
    for (const CommentProblem &Problem : Problems) {
      ReportItem &Item = Outcome.Items.emplace_back();
      Item.Kind = &Kind;
      Item.What.Level = Level;
      Item.What.Where = Problem.Where;
      Item.What.Message = Item.What.Subject = Problem.Message;
    }
  }

  Error applyPolicy() {
    if (Error Problem = Filter.apply(Findings))
      return Problem;
    Outcome.Suppressed = Filter.suppressedCount();
    if (UnusedComments && !sawEverything())
      Outcome.Failures.push_back(
          {"", "--report-unused-nolint needs every file of the project "
               "analysed whole, since any may be what a comment is for"});
    else if (UnusedComments)
      for (const std::string &File : Inputs) {
        if (!isWithin(File, In.Root))
          continue;
        auto Unused = Filter.unusedComments(File);
        if (!Unused)
          return Unused.takeError();
        addComments(*Unused, unusedNoLintRule(), Severity::Warning);
      }
    std::vector<CommentProblem> Unmatched = Filter.unmatchedBlocks();
    if (given(Diff))
      erase_if(Unmatched, [&](const CommentProblem &Problem) {
        return !Changed.Files.count(Problem.Where.File);
      });
    addComments(Unmatched, unmatchedNoLintRule(), Severity::Error);
    return Error::success();
  }

  bool isInSight(const Identity &Entry, bool SawEverything) {
    std::string File = absoluteFrom(In.Root, Entry.File);
    if (!Inputs.count(File))
      return !sys::fs::exists(File);
    auto Config = Filter.configurationFor(File);
    if (!Config)
      return !errorToBool(Config.takeError());
    std::optional<Check> Id = expectedToStdOptional(parseCheck(Entry.Check));
    return SawEverything && Id && Config->Options.isEnabled(*Id) &&
           Config->Rules.covers(File);
  }

  Error setOldAside() {
    bool SawEverything = sawEverything();
    auto InSight = [&](const Identity &Entry) {
      return isInSight(Entry, SawEverything);
    };
    Known.IsInSight = InSight;
    std::vector<Identity> Live = keepNew(Findings, Known, Files, Outcome);
    if (!SawEverything)
      Outcome.Stale.clear();
    if (!Prune)
      return Error::success();
    if (!SawEverything) {
      Outcome.Failures.push_back(
          {"", "the baseline is not pruned, since that needs every file of the "
               "project analysed whole"});
      return Error::success();
    }
    if (Error Problem = writeBaseline(BaselineFile, std::move(Live)))
      return Problem;
    inform("pruned " + counted(Outcome.Stale.size(), "finding") + " from " +
           BaselineFile);
    Outcome.Stale.clear();
    return Error::success();
  }

  Error fix() { return fixIfAsked(Call, In.Jobs, In.Units, Findings); }

  Error accept() {
    if (!given(NewBaseline))
      return Error::success();
    if (!Outcome.Failures.empty()) {
      Outcome.Failures.push_back(
          {"", "no baseline is written from a run that failed; mend the "
               "failures, or list their files under 'exclude'"});
    } else {
      if (Error Problem = writeBaseline(
              NewBaseline, identifyAll(Findings, Printed, In.Root)))
        return Problem;
      inform("wrote " + counted(Findings.size(), "finding") + " to " +
             NewBaseline);
      Outcome.InBaseline = Findings.size();
      Findings.clear();
    }
    return Error::success();
  }

  void completeItems() {
    for (Finding &F : Findings)
      Outcome.Items.push_back({&ruleFor(F.Id), std::move(F)});
    sort(Outcome.Items, [](const ReportItem &A, const ReportItem &B) {
      return std::tie(A.What.Where, A.Kind, A.What.Subject) <
             std::tie(B.What.Where, B.Kind, B.What.Subject);
    });
    Identifier Names(Printed);
    std::vector<Identity> Identities;
    for (const auto &[Kind, F, Fingerprint] : Outcome.Items)
      Identities.push_back(Names.identify(Kind->Name, F.Subject, F.Where,
                                          relativeTo(In.Root, F.Where.File)));
    for (auto &&[Item, Text] : zip(Outcome.Items, fingerprints(Identities)))
      Item.Fingerprint = Text;
  }

  Expected<ExitStatus> report() {
    completeItems();
    ExitStatus Status = ExitClean;
    for (const ReportItem &Item : Outcome.Items) {
      auto Config = Filter.configurationFor(Item.What.Where.File);
      if (!Config)
        return Config.takeError();
      if (Config->Rules.FailOn && Item.What.Level >= *Config->Rules.FailOn)
        Status = ExitFindings;
    }
    if (Error Problem = printReports(Outcome, Printed))
      Status = fail(std::move(Problem));
    for (const Failure &Problem : Outcome.Failures)
      Status = reportFailure(Problem);
    for (const Identity &Entry : Outcome.Stale)
      inform("note: stale baseline entry: " + Entry.Check + " '" +
             Entry.Subject + "' in " + Entry.File);
    if (!Outcome.Stale.empty())
      inform("note: --prune-baseline removes stale entries");
    printStatsIfAsked(Stats);
    if (followsChange())
      inform("the change can affect " + Twine(In.Jobs.size()) + " of " +
             counted(std::max(AllJobs, In.Jobs.size()), "compilation"));
    // One named file is linted as a compiler would: silence means clean.
    if (Call.Request.Files.size() != 1 || AllJobs != 1 || followsChange() ||
        given(BaselineFile) || errs().is_displayed())
      inform(summarize(Outcome));
    return Status;
  }

  const Invocation &Call;
  ReviewInput In;
  SourceFiles Files;
  /// The same sources, read only after they are fixed.
  SourceFiles Printed;
  PolicyFilter Filter;
  Change Changed;
  StringSet<> Involved;
  std::set<std::string> Inputs;
  size_t AllJobs = 0;
  bool HasCuda = false;
  KnownFindings Known;
  AnalysisStats Stats;
  std::vector<Finding> Findings;
  Report Outcome;
};

} // namespace

ExitStatus review(const Invocation &Call, ReviewInput Input) {
  Expected<ExitStatus> Status = Review(Call, std::move(Input)).run();
  return Status ? *Status : fail(Status.takeError());
}

} // namespace launchlint
