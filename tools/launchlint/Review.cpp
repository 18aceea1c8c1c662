//===- Review.cpp - From jobs to a verdict --------------------------------===//
//
// The steps, in order: choose and analyse the files, join them, confirm, apply
// comments and policy, set old findings aside, fix, and report. GitLab is told
// of the whole project, so a review of a change may take them a second time.
//
//===----------------------------------------------------------------------===//

#include "Review.h"
#include "Commands/Paths.h"
#include "Finding/Policy.h"
#include "Output.h"
#include "Report/Paths.h"
#include "Review/Baseline.h"
#include "Review/Impact.h"
#include "Review/Novelty.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace launchlint {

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
  Review(const Invocation &Call, ReviewOptions Options, ReviewInput Input)
      : Call(Call), Asked(std::move(Options)), In(std::move(Input)),
        Files(In.Read), Printed(In.Read),
        Filter(Files, Call.Request.Overrides) {
    Outcome.Root = In.Root;
  }

  Expected<ExitStatus> run() {
    std::optional<ReviewInput> Project;
    if (Asked.followsChange() && printsFormat(Format::GitLab))
      Project = In;
    if (Error Problem =
            take({&Review::readOldFindings, &Review::analyze, &Review::join,
                  &Review::collectFailures, &Review::noteExcluded,
                  &Review::dropExcludedGaps, &Review::applyPolicy,
                  &Review::setOldAside, &Review::fix, &Review::accept}))
      return Problem;
    completeItems();
    if (!Project)
      return report(Outcome);
    return report(reviewWhole(std::move(*Project)));
  }

private:
  Error take(std::initializer_list<Error (Review::*)()> Steps) {
    for (auto Step : Steps)
      if (Error Problem = (this->*Step)())
        return Problem;
    return Error::success();
  }

  /// What a run without --diff and --changed would now report. It comes second
  /// and stands apart, so that nothing it meets bears on the change's verdict.
  Report reviewWhole(ReviewInput Project) {
    if (RewroteSources)
      Project.Units.clear();
    ReviewOptions Options;
    Options.Baseline = Asked.Baseline;
    Review Whole(Call, std::move(Options), std::move(Project));
    if (Error Problem =
            Whole.take({&Review::readOldFindings, &Review::analyze,
                        &Review::join, &Review::collectFailures,
                        &Review::applyPolicy, &Review::setOldAside}))
      Whole.Outcome.Failures.push_back(failureOf(std::move(Problem)));
    Whole.completeItems();
    // The change may bring a file that the database does not list.
    addMissing(Whole.Outcome, Outcome);
    return std::move(Whole.Outcome);
  }

  /// Whether every file that could bear on a finding was analysed.
  bool sawEverything() const {
    return !Asked.followsChange() && Outcome.Failures.empty() &&
           (Call.Request.Files.empty() || all_of(In.Jobs, [](const Job &Work) {
              return Work.OriginalCommand.empty();
            }));
  }

  Error readOldFindings() {
    if (Asked.Baseline.empty() || !Asked.NewBaseline.empty())
      return Error::success();
    return readBaseline(Asked.Baseline).moveInto(Known.Baseline);
  }

  Error analyze() {
    AllJobs = In.Jobs.size();
    HasCuda = any_of(In.Jobs, [](const Job &Work) { return Work.IsCuda; });
    if (!In.Jobs.empty() && all_of(In.Jobs, [](const Job &Work) {
          return Work.Options.EnabledChecks == 0;
        }))
      return createStringError("every check is turned off");
    if (!Asked.followsChange() || In.Jobs.empty()) {
      if (In.Units.empty())
        In.Units = analyzeJobs(In.Jobs, Call.Run);
      return Error::success();
    }

    if (Asked.Diff)
      if (Error Problem = changeSince(*Asked.Diff, In.Root).moveInto(Changed))
        return Problem;
    for (const std::string &File : Asked.ChangedFiles) {
      std::string Path = canonicalPath("", File);
      if (sys::fs::is_directory(Path) ||
          !(sys::fs::exists(Path) || hasExisted(Path)))
        return createStringError(
            "--changed names no file, and none that was deleted: '" + File +
            "'");
      Changed.Files.insert(std::move(Path));
    }
    Expected<Impact> Found =
        analyzeImpact(std::move(In.Jobs), {Changed, Call.Request, Call.Run,
                                           Asked.Diff.has_value(), In.Units});
    if (!Found)
      return Found.takeError();
    In.Jobs = std::move(Found->Jobs);
    In.Units = std::move(Found->Units);
    Involved = std::move(Found->Involved);
    if (Asked.Diff)
      judgeBase(std::move(Found->BaseUnits));
    return Error::success();
  }

  void judgeBase(std::vector<UnitResult> Units) {
    std::set<std::string> Lost;
    erase_if(Units, [&](const UnitResult &Unit) {
      auto Input = find_if(Unit.Inputs, [&](const auto &Read) {
        return Changed.isUnknown(Read.first);
      });
      if (Input != Unit.Inputs.end())
        Lost.insert(Input->first);
      return Input != Unit.Inputs.end();
    });
    for (const std::string &File : Lost)
      inform("note: what " + displayPath(File) +
             " held at the merge base is not known, so old findings in the "
             "files that read it count as new");
    Known.HasWholeBase = Lost.empty();
    for (const UnitResult &Unit : Units)
      if (!Unit.Errors.empty() && none_of(In.Units, [&](const UnitResult &Now) {
            return Now.File == Unit.File && !Now.Errors.empty();
          })) {
        Known.HasWholeBase = false;
        inform("note: " + displayPath(Unit.File) +
               " does not parse as it was at the merge base, so old findings "
               "in it may count as new");
      }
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
    Outcome.Seen = std::move(Joined.Seen);
    Findings = std::move(Joined.Findings);
    std::set<std::tuple<Location, Check, std::string>> Unconfirmed;
    for (const Finding &F : Findings)
      Unconfirmed.emplace(F.Where, F.Id, F.Subject);
    if (Error Problem =
            confirmIfAsked(Call, In.Jobs, Joined.Launches, Findings))
      Outcome.Failures.push_back(failureOf(std::move(Problem)));
    keepRequested(Findings, In.Jobs);
    erase_if(Findings, [&](const Finding &F) {
      if (!Asked.Diff)
        return Asked.followsChange() && !touches(F, [&](StringRef File) {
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
        Excluded.push_back(Unit.File);
        continue;
      }
      Outcome.Differences.insert(Unit.Differences.begin(),
                                 Unit.Differences.end());
      Analysed.insert(Unit.File);
      Inputs.insert(Unit.File);
      for (const auto &Input : Unit.Inputs)
        Inputs.insert(Input.first);
      if (!Unit.Errors.empty() &&
          Seen.emplace(Unit.File, Unit.Errors.front()).second)
        Outcome.Failures.push_back(failureOf(Unit));
    }
    Outcome.FilesAnalysed = Analysed.size();
    if (Analysed.empty() && !(Asked.followsChange() && AllJobs))
      Outcome.Failures.push_back({"", "no file was analysed"});
    else if (Call.Request.Files.empty() && !HasCuda && !Outcome.Seen.Launches &&
             Outcome.Failures.empty())
      Outcome.Failures.push_back(
          {"", "the compile database holds no CUDA file; configure the build "
               "with CUDA turned on"});
    return Error::success();
  }

  Error noteExcluded() {
    for (const std::string &File : Excluded)
      inform("note: the excluded file " + displayPath(File) +
             " does not parse");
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

  /// The user has asked not to hear of these files.
  Error dropExcludedGaps() {
    std::vector<BlindSpot> Kept;
    for (BlindSpot &Spot : Outcome.Seen.Gaps) {
      auto Config = Filter.configurationFor(Spot.Where.File);
      if (!Config)
        return Config.takeError();
      if (!Config->Rules.excludes(Spot.Where.File))
        Kept.push_back(std::move(Spot));
    }
    Outcome.Seen.Gaps = std::move(Kept);
    return Error::success();
  }

  Error applyPolicy() {
    if (Error Problem = Filter.apply(Findings))
      return Problem;
    Outcome.Suppressed = Filter.suppressedCount();
    if (Asked.UnusedComments && !sawEverything())
      Outcome.Failures.push_back(
          {"", "--report-unused-nolint needs every file of the project "
               "analysed whole, since any may be what a comment is for"});
    else if (Asked.UnusedComments)
      for (const std::string &File : Inputs) {
        if (!isWithin(File, In.Root))
          continue;
        auto Unused = Filter.unusedComments(File);
        if (!Unused)
          return Unused.takeError();
        addComments(*Unused, unusedNoLintRule(), Severity::Warning);
      }
    std::vector<CommentProblem> Unmatched = Filter.unmatchedBlocks();
    if (Asked.Diff)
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
    if (!Asked.Prune)
      return Error::success();
    if (!SawEverything) {
      Outcome.Failures.push_back(
          {"", "the baseline is not pruned, since that needs every file of the "
               "project analysed whole"});
      return Error::success();
    }
    if (Error Problem = writeBaseline(Asked.Baseline, std::move(Live)))
      return Problem;
    inform("pruned " + counted(Outcome.Stale.size(), "finding") + " from " +
           Asked.Baseline);
    Outcome.Stale.clear();
    return Error::success();
  }

  Error fix() {
    std::map<std::string, StringRef> Before;
    for (const Finding &F : Findings)
      if (F.Remedy)
        for (const Edit &Planned : F.Remedy->Edits)
          Before[Planned.File] = Files.get(Planned.File).bytes();
    if (Error Problem = fixIfAsked(Call, In.Jobs, In.Units, Findings))
      return Problem;
    RewroteSources = any_of(Before, [&](const auto &Old) {
      return Printed.get(Old.first).bytes() != Old.second;
    });
    return Error::success();
  }

  Error accept() {
    if (Asked.NewBaseline.empty())
      return Error::success();
    if (!Outcome.Failures.empty()) {
      Outcome.Failures.push_back(
          {"", "no baseline is written from a run that failed; mend the "
               "failures, or list their files under 'exclude'"});
    } else {
      if (Error Problem = writeBaseline(
              Asked.NewBaseline, identifyAll(Findings, Printed, In.Root)))
        return Problem;
      inform("wrote " + counted(Findings.size(), "finding") + " to " +
             Asked.NewBaseline);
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

  Expected<ExitStatus> report(const Report &Whole) {
    ExitStatus Status = ExitClean;
    for (const ReportItem &Item : Outcome.Items) {
      auto Config = Filter.configurationFor(Item.What.Where.File);
      if (!Config)
        return Config.takeError();
      if (Config->Rules.FailOn && Item.What.Level >= *Config->Rules.FailOn)
        Status = ExitFindings;
    }
    if (Error Problem = printReports(Outcome, Whole, Printed))
      Status = fail(std::move(Problem));
    for (const Failure &Problem : Outcome.Failures)
      Status = reportFailure(Problem);
    for (const std::string &Difference : Outcome.Differences)
      inform("note: " + Difference);
    for (const Identity &Entry : Outcome.Stale)
      inform("note: stale baseline entry: " + Entry.Check + " '" +
             Entry.Subject + "' in " + Entry.File);
    if (!Outcome.Stale.empty())
      inform("note: --prune-baseline removes stale entries");
    printStatsIfAsked(Outcome.Seen);
    if (Asked.FailsOnGaps && !Outcome.Seen.Gaps.empty()) {
      if (!showsStats())
        printBlindSpots("gap", Outcome.Seen.Gaps);
      Status =
          fail(createStringError("--fail-on-gaps: the analysis has " +
                                 counted(Outcome.Seen.Gaps.size(), "gap")));
    }
    if (Asked.followsChange())
      inform("the change can affect " + Twine(In.Jobs.size()) + " of " +
             counted(std::max(AllJobs, In.Jobs.size()), "compilation"));
    // For one named file, the findings speak for themselves.
    if (Call.Request.Files.size() != 1 || AllJobs != 1 ||
        Asked.followsChange() || !Asked.Baseline.empty() ||
        errs().is_displayed())
      inform(summarize(Outcome));
    inform(summarize(Outcome.Seen));
    return Status;
  }

  const Invocation &Call;
  ReviewOptions Asked;
  ReviewInput In;
  SourceFiles Files;
  /// The same sources, read only after they are fixed.
  SourceFiles Printed;
  PolicyFilter Filter;
  Change Changed;
  StringSet<> Involved;
  std::set<std::string> Inputs;
  /// The files that do not parse, and are excluded.
  std::vector<std::string> Excluded;
  size_t AllJobs = 0;
  bool HasCuda = false;
  bool RewroteSources = false;
  KnownFindings Known;
  std::vector<Finding> Findings;
  Report Outcome;
};

} // namespace

ExitStatus review(const Invocation &Call, ReviewInput Input) {
  Expected<ExitStatus> Status =
      Review(Call, requestedReview(), std::move(Input)).run();
  return Status ? *Status : fail(Status.takeError());
}

} // namespace launchlint
