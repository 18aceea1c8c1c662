//===- ProjectLint.cpp - Lints the project around a saved file ------------===//
//
// It is stopped at the next save, and loses little, as each file that has been
// parsed is in the cache by then.
//
//===----------------------------------------------------------------------===//

#include "Editor/ProjectLint.h"
#include "Commands/Includes.h"
#include "Commands/Paths.h"
#include "Run/Runner.h"
#include "Support/Archive.h"
#include "llvm/Support/Threading.h"

using namespace llvm;

namespace launchlint {

static bool isMissing(const UnitResult &Unit) {
  return !Unit.Errors.empty() && Unit.Errors.front() == NotInCache;
}

static ProjectAnswer join(ArrayRef<Job> AllJobs, ArrayRef<UnitResult> AllUnits,
                          const ProjectRequest &Request,
                          const RunOptions &Options) {
  ProjectAnswer Answer;
  Answer.IsWhole = all_of(AllUnits, [](auto &U) { return U.Errors.empty(); });
  std::vector<Job> Jobs;
  std::vector<UnitResult> Units;
  for (auto [Work, Unit] : zip(AllJobs, AllUnits))
    if (!isMissing(Unit)) {
      Jobs.push_back(Work);
      Units.push_back(Unit);
    }
  for (const std::string &File : Request.OpenFiles)
    if (any_of(Units, [&](auto &Unit) { return Unit.Inputs.count(File); }))
      Answer.Covered.push_back(File);
  if (Answer.Covered.empty())
    return Answer;
  JoinResult Joined = joinResults(Units, Options);
  if (!Joined.Errors.empty()) {
    Answer.Failure = Joined.Errors.front();
    Answer.IsWhole = false;
  }
  auto Shows = [&](const Finding &F) {
    return any_of(Answer.Covered,
                  [&](StringRef File) { return placeIn(File, F); });
  };
  Answer.Findings = finishFindings(std::move(Joined.Findings), Shows, Jobs,
                                   Units, Request.Unsaved)
                        .Findings;
  return Answer;
}

void lintProject(const ProjectRequest &Request, Channel &Server) {
  JobRequest Whole{Request.Database};
  Whole.Allowed = Trust::InstalledPrograms;
  // The lint of the open file reports bad settings and databases.
  std::vector<Job> Jobs{Request.Alone};
  if (!Request.Database.empty())
    Jobs = expectedToOptional(loadJobs(Whole)).value_or(std::vector<Job>());
  if (none_of(Jobs, [](const Job &Work) { return Work.IsCuda; }))
    return;
  RunOptions Options;
  Options.Overlay = Request.Unsaved;
  Options.Parallelism =
      std::max(1U, hardware_concurrency().compute_thread_count() / 2);
  Options.OnlyFromCache = true;
  std::vector<UnitResult> Units = analyzeJobs(Jobs, Options);
  Options.OnlyFromCache = false;

  auto Parse = [&](function_ref<bool(const Job &)> IsWanted) {
    std::vector<size_t> Indices;
    std::vector<Job> Chosen;
    for (auto [Index, Work] : enumerate(Jobs))
      if (isMissing(Units[Index]) && IsWanted(Work)) {
        Indices.push_back(Index);
        Chosen.push_back(Work);
      }
    for (auto &&[Index, Unit] : zip(Indices, analyzeJobs(Chosen, Options)))
      Units[Index] = std::move(Unit);
    return !Chosen.empty();
  };
  auto Answer = [&] {
    Server.send(toBytes(join(Jobs, Units, Request, Options)));
    Server.flush();
  };
  IncludeScanner Scanner;
  // Of the files that include a header, one will do for the first answer.
  bool NeedsIncluder = kindOfFile(Request.File) == FileKind::Header;
  if (Request.ParsesFile)
    Parse([&](const Job &Work) {
      return Work.File == Request.File ||
             (NeedsIncluder &&
              Scanner.filesReadBy(Work).contains(Request.File) &&
              std::exchange(NeedsIncluder, false));
    });
  Answer();
  if (Request.ParsesAll && Parse([](const Job &) { return true; }))
    Answer();
}

} // namespace launchlint
