//===- Impact.cpp - Analyses only what a change can affect ----------------===//
//
// The set grows in rounds. Reach names the files that may call or define the
// functions met so far, they are parsed, and their results tell which of them
// really do.
//
//===----------------------------------------------------------------------===//

#include "Review/Impact.h"
#include "Commands/Paths.h"
#include "Finding/SourceFiles.h"
#include "Review/Generated.h"
#include "Review/Reach.h"
#include "Support/Archive.h"
#include "llvm/Support/FileSystem.h"
#include <algorithm>

using namespace llvm;

namespace launchlint {

static Error addUnlisted(std::vector<Job> &Jobs, std::optional<Reach> &Index,
                         const ImpactRequest &Asked) {
  // With a base the files come from git, and the user has not named them.
  if (Asked.WantsBase && !Asked.Request.Files.empty())
    return Error::success();
  JobRequest Request = Asked.Request;
  Request.Files.clear();
  for (const std::string &File : Asked.Changed.Files) {
    bool IsCuda = kindOfFile(File) == FileKind::Cuda ||
                  (!Asked.WantsBase && StringRef(File).ends_with(".cuh"));
    if (!IsCuda || Index->isRead(File) || canonicalPath("", File) != File ||
        !sys::fs::exists(File))
      continue;
    Expected<Configuration> Config = loadConfiguration(File, Request.Overrides);
    if (!Config)
      return Config.takeError();
    if (Config->Rules.covers(File))
      Request.Files.push_back(File);
  }
  if (Request.Files.empty())
    return Error::success();
  Expected<std::vector<Job>> Unlisted = loadJobs(Request);
  if (!Unlisted)
    return Unlisted.takeError();
  append_range(Jobs, *Unlisted);
  Index.emplace(Jobs);
  return Error::success();
}

/// Gives a job the settings that it had at the base, if they were valid.
static void restoreSettings(Job &Work, const ImpactRequest &Asked) {
  std::optional<Configuration> Old = expectedToStdOptional(loadConfiguration(
      Work.File, Asked.Request.Overrides, Asked.Changed.Base));
  if (!Old)
    return;
  bool SameArchs = toBytes(Old->Options.Archs) == toBytes(Work.Options.Archs);
  Old->Options.DescribeKernels = Work.Options.DescribeKernels;
  Work.Options = Old->Options;
  if (SameArchs)
    return;
  JobRequest Request = Asked.Request;
  Request.Files = {Work.File};
  std::string Archs;
  for (Arch Each : Work.Options.Archs)
    Archs += Each.name() + ",";
  Request.Overrides.emplace_back("arch", Archs);
  if (auto Again = expectedToStdOptional(loadJobs(Request));
      Again && !Again->empty())
    static_cast<Translation &>(Work) = Again->front();
}

/// No database lists a deleted file, yet its code may have moved elsewhere. It
/// borrows the flags of its nearest neighbour.
static std::vector<Job> jobsOfDeleted(ArrayRef<Job> Jobs,
                                      const Change &Changed) {
  std::vector<Job> Result;
  for (const std::string &File : Changed.Deleted) {
    FileKind Kind = kindOfFile(File);
    if (Kind == FileKind::Other || Kind == FileKind::Header)
      continue;
    if (const Job *Nearest = nearestTo(File, Jobs, [&](const Job &Work) {
          return kindOfFile(Work.File) == Kind;
        }))
      Result.emplace_back(*Nearest).File = File;
  }
  return Result;
}

static bool stopsSharingHostMemory(const Change &Changed) {
  return any_of(Changed.Base, [&](const auto &Old) {
    return kindOfFile(Old.first) != FileKind::Other && Old.second &&
           sharesHostMemory(*Old.second) &&
           !sharesHostMemory(readFile(Old.first).value_or(""));
  });
}

namespace {

class ImpactSearch {
public:
  ImpactSearch(ArrayRef<Job> Jobs, Reach &Index, const ImpactRequest &Asked)
      : Jobs(Jobs), Index(Index), Asked(Asked), Results(Jobs.size()),
        Roles(Jobs.size()), Parsed(Jobs.size()), Candidates(Jobs.size()) {
    BaseRun = Asked.Run;
    BaseRun.Overlay = Asked.Changed.Base;
  }

  Impact run() {
    Dependents = Candidates = Index.dependents(Asked.Changed.Files);
    // With the results at hand, there is no parse to save.
    if (!Asked.Known.empty())
      Candidates.set();
    if (Asked.WantsBase)
      analyzeBase(jobsOfDeleted(Jobs, Asked.Changed), /*WereListed=*/false);
    if (stopsSharingHostMemory(Asked.Changed))
      Dependents = Candidates.set();
    search();
    // These can only clear a finding, so a clean change does without them.
    if (BitVector Sharing = Index.mayShareHostMemory();
        Sharing.any() && findsWrongMemory()) {
      Candidates |= Sharing;
      search();
      for (size_t I : Sharing.set_bits())
        Roles[I] = std::max(Roles[I], Callee);
    }

    for (size_t I = 0; I < Jobs.size(); ++I) {
      if (Roles[I] == Unrelated)
        continue;
      if (Roles[I] != Callee) {
        Outcome.Involved.insert(Jobs[I].File);
        for (const auto &Input : Results[I].Inputs)
          Outcome.Involved.insert(Input.first);
      }
      if (Roles[I] != Changed && Asked.WantsBase)
        Outcome.BaseUnits.push_back(Results[I]);
      Outcome.Jobs.push_back(Jobs[I]);
      Outcome.Units.push_back(std::move(Results[I]));
    }
    return std::move(Outcome);
  }

private:
  enum Role : uint8_t { Unrelated, Callee, Caller, Changed };

  void search() {
    while (Candidates.test(Parsed)) {
      parseCandidates();
      assignRoles();
    }
  }

  bool findsWrongMemory() const {
    std::vector<UnitResult> Related;
    for (const auto &[Unit, As] : zip(Results, Roles))
      if (As != Unrelated)
        Related.push_back(Unit);
    return any_of(joinResults(Related, Asked.Run).Findings,
                  [](const Finding &F) {
                    return F.Id == Check::HostObject || !F.Origins.empty();
                  });
  }

  void parseCandidates() {
    BitVector Fresh = Candidates;
    Fresh.reset(Parsed);
    Parsed |= Fresh;
    std::vector<Job> Batch;
    for (size_t I : Fresh.set_bits())
      if (I >= Asked.Known.size())
        Batch.push_back(Jobs[I]);
    std::vector<UnitResult> Units = analyzeJobs(Batch, Asked.Run);

    std::vector<Job> Older;
    auto Next = Units.begin();
    for (size_t I : Fresh.set_bits()) {
      if (I < Asked.Known.size())
        Results[I] = Asked.Known[I];
      else
        Results[I] = std::move(*Next++);
      if (Dependents[I] || any_of(Results[I].Inputs, [&](const auto &Input) {
            return Asked.Changed.Files.count(Input.first);
          })) {
        give(I, Changed);
        if (!Asked.Changed.Added.count(Jobs[I].File))
          Older.push_back(Jobs[I]);
      } else if (!Results[I].Errors.empty()) {
        // Nothing proves it unrelated.
        give(I, Callee);
      }
    }
    if (Asked.WantsBase)
      analyzeBase(std::move(Older), /*WereListed=*/true);
  }

  void analyzeBase(std::vector<Job> Older, bool WereListed) {
    if (Older.empty())
      return;
    if (any_of(Asked.Changed.Files, isSettingsFile))
      for (Job &Work : Older)
        restoreSettings(Work, Asked);
    std::vector<UnitResult> Units = analyzeJobs(Older, BaseRun);

    // A moved file may find its headers only from where it was.
    std::vector<Job> Retries;
    std::vector<UnitResult *> Failed;
    for (auto [Work, Unit] : zip(Older, Units)) {
      auto Old = Asked.Changed.OldNames.find(Work.File);
      if (Unit.Errors.empty() || Old == Asked.Changed.OldNames.end())
        continue;
      Retries.emplace_back(Work).File = Old->second;
      Failed.push_back(&Unit);
    }
    if (!Retries.empty())
      for (auto &&[Unit, Retried] : zip(Failed, analyzeJobs(Retries, BaseRun)))
        *Unit = std::move(Retried);

    for (UnitResult &Unit : Units) {
      if (!WereListed)
        Unit.Errors.clear();
      follow(Unit, Changed);
      Outcome.BaseUnits.push_back(std::move(Unit));
    }
  }

  void assignRoles() {
    auto Meets = [](ArrayRef<std::string> Names, const StringSet<> &Set) {
      return any_of(Names, [&](StringRef Name) { return Set.contains(Name); });
    };
    for (bool Grew = true; std::exchange(Grew, false);)
      for (size_t I : Parsed.set_bits()) {
        Role Due = Unrelated;
        if (Meets(Results[I].Needs, Affected))
          Due = Caller;
        else if (Meets(Results[I].Provides, Needed))
          Due = Callee;
        if (Due > Roles[I]) {
          give(I, Due);
          Grew = true;
        }
      }
  }

  void give(size_t I, Role Due) {
    Roles[I] = Due;
    follow(Results[I], Due);
  }

  void follow(const UnitResult &Unit, Role As) {
    bool Searches = !Candidates.all();
    for (const std::string &Name : Unit.Needs)
      if (Needed.insert(Name).second && Searches)
        Candidates |= Index.mayDefine(Name);
    if (As == Callee)
      return;
    for (const std::string &Name : Unit.Provides)
      if (Name != "main" && Affected.insert(Name).second && Searches)
        Candidates |= Index.mayCall(Name);
  }

  ArrayRef<Job> Jobs;
  Reach &Index;
  const ImpactRequest &Asked;
  RunOptions BaseRun;
  std::vector<UnitResult> Results;
  std::vector<Role> Roles;
  BitVector Dependents;
  BitVector Parsed;
  BitVector Candidates;
  /// Functions that may behave otherwise now, and those that anyone calls.
  StringSet<> Affected;
  StringSet<> Needed;
  Impact Outcome;
};

} // namespace

Expected<Impact> analyzeImpact(std::vector<Job> Jobs,
                               const ImpactRequest &Asked) {
  std::optional<Reach> Index(Jobs);
  if (Error Problem = addUnlisted(Jobs, Index, Asked))
    return Problem;
  if (Asked.WantsBase)
    addIndirectChanges(Asked.Changed, *Index, Jobs);
  return ImpactSearch(Jobs, *Index, Asked).run();
}

} // namespace launchlint
