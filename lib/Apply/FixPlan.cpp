//===- FixPlan.cpp - Apply fixes in memory until none is left -------------===//
//
// A finding is followed from round to round by its check, subject and line. If
// a round breaks a file, its fixes are tried in halves, so that one bad fix
// costs only itself.
//
//===----------------------------------------------------------------------===//

#include "Apply/FixPlan.h"
#include "Apply/FixObstacles.h"
#include "Finding/Policy.h"
#include "Fix/Patch.h"
#include "Fix/UploadHeader.h"
#include "Support/Archive.h"
#include "llvm/ADT/StringExtras.h"
#include <set>

using namespace llvm;

namespace launchlint {
namespace {

/// Each round settles at least one finding. Only fixes that keep revealing new
/// findings could come this far.
constexpr unsigned MaxRounds = 64;

using Identity = std::tuple<Check, std::string, unsigned, std::string>;

Identity identify(const Finding &F) {
  return {F.Id, F.Where.File, F.Where.Line, F.Subject};
}

struct Item {
  /// In the text as it stands.
  Finding Now;
  Finding First;
  /// Its index among the findings given, unless a fix revealed it.
  std::optional<size_t> Given;
  /// --confirm made or changed it, so a new analysis does not replace it.
  bool Confirmed = false;
  bool Applied = false;
  std::string Obstacle;
};

/// Some fixes on top of the text as it stands, and what a parse makes of them.
struct Trial {
  std::vector<Item *> Items;
  Patch Edits;
  /// By index of the job.
  std::map<size_t, UnitResult> Results;
  std::string Failure;
};

class FixPlanner {
public:
  FixPlanner(ArrayRef<Job> Jobs, ArrayRef<UnitResult> Units,
             ArrayRef<SettingOverride> Overrides, const RunOptions &Options)
      : Jobs(Jobs), Units(Units.vec()), Overrides(Overrides), Options(Options),
        Obstacles(Jobs, this->Units,
                  [this](StringRef Path) { return textOf(Path); }) {}

  Expected<FixPlan> run(ArrayRef<Finding> Findings) {
    Plan.Unchanged = Findings.vec();
    Analysed = joinResults(Units, Options).Findings;
    std::map<Identity, const Finding *> Raw = index(Analysed);
    for (const Finding &F : Findings) {
      const Finding *Same = Raw[identify(F)];
      Items.push_back({F, F, Items.size(),
                       !Same || Same->Message != F.Message ||
                           toBytes(Same->Notes) != toBytes(F.Notes)});
    }
    for (unsigned Round = 0; Round != MaxRounds; ++Round) {
      std::vector<Item *> Chosen = choose();
      if (Chosen.empty())
        break;
      Trial Best;
      extend(Best, Chosen);
      if (!Best.Items.empty())
        if (Error Problem = adopt(Best))
          return Problem;
    }
    for (Item &Left : Items) {
      if (!Left.Obstacle.empty()) {
        withhold(Left.Now, Left.Obstacle);
        if (Left.Given)
          withhold(Plan.Unchanged[*Left.Given], Left.Obstacle);
      }
      Plan.Remaining.push_back(std::move(Left.Now));
    }
    sortAndDeduplicate(Plan.Remaining);
    return std::move(Plan);
  }

private:
  static std::map<Identity, const Finding *> index(ArrayRef<Finding> Findings) {
    std::map<Identity, const Finding *> Index;
    for (const Finding &F : Findings)
      Index.emplace(identify(F), &F);
    return Index;
  }

  std::optional<StringRef> textOf(StringRef Path) {
    if (auto It = Plan.Changes.find(Path.str()); It != Plan.Changes.end())
      return It->second.After;
    if (!Disk.exists(Path))
      return std::nullopt;
    return Disk.get(Path).bytes();
  }

  /// The fixes of this round.
  std::vector<Item *> choose() {
    std::vector<Item *> Ready;
    std::vector<Fix *> Fixes;
    for (Item &Next : Items) {
      const std::optional<Fix> &Remedy = Next.Now.Remedy;
      if (!Remedy || Next.Applied || !Next.Obstacle.empty() ||
          !(Remedy->Automatic || namesCheck(Overrides, Next.Now.Id)))
        continue;
      Next.Obstacle = Obstacles.find(Next.Now);
      if (Next.Obstacle.empty()) {
        Ready.push_back(&Next);
        Fixes.push_back(&*Next.Now.Remedy);
      }
    }
    shareUploadHeader(Fixes,
                      [&](StringRef Path) { return textOf(Path).has_value(); });
    for (Fix *Remedy : Fixes)
      adoptLineEnds(*Remedy, [&](StringRef Path) { return textOf(Path); });
    // Of two fixes for one parameter, the buffer makes the other needless.
    std::vector<Item *> Chosen;
    Patch Together;
    for (bool Buffers : {true, false})
      for (Item *Next : Ready)
        if (Buffers == (Next->Now.Id == Check::ParamSize ||
                        Next->Now.Id == Check::DivergentRead) &&
            Together.add(Next->Now.Remedy->Edits))
          Chosen.push_back(Next);
    return Chosen;
  }

  Trial attempt(ArrayRef<Item *> Kept, ArrayRef<Item *> Added) {
    Trial Result;
    append_range(Result.Items, Kept);
    append_range(Result.Items, Added);
    for (const Item *Next : Result.Items)
      Result.Edits.add(Next->Now.Remedy->Edits);
    RunOptions Run = Options;
    for (const auto &[Path, Change] : Plan.Changes)
      Run.Overlay[Path] = Change.After;
    for (const auto &[Path, Edits] : Result.Edits.files())
      Run.Overlay[Path] = applyEdits(textOf(Path).value_or(""), Edits);

    std::set<std::string> Touched;
    for (const Item *Next : Added)
      for (const Edit &Change : Next->Now.Remedy->Edits)
        Touched.insert(Change.File);
    std::vector<size_t> Indices;
    std::vector<Job> Affected;
    for (size_t I = 0; I != Jobs.size(); ++I) {
      if (any_of(Touched, [&](auto &F) { return Units[I].Inputs.count(F); })) {
        Indices.push_back(I);
        Affected.push_back(Jobs[I]);
      }
    }
    for (auto &&[I, Unit] : zip(Indices, analyzeJobs(Affected, Run))) {
      if (!Unit.Errors.empty() && Result.Failure.empty())
        Result.Failure = fileName(Unit.File) +
                         " would no longer compile: " + Unit.Errors.front();
      Result.Results[I] = std::move(Unit);
    }
    return Result;
  }

  /// Adds to Best those of the candidates that compile.
  void extend(Trial &Best, ArrayRef<Item *> Candidates) {
    Trial Next = attempt(Best.Items, Candidates);
    if (Next.Failure.empty()) {
      Next.Results.merge(Best.Results);
      Best = std::move(Next);
    } else if (Candidates.size() == 1) {
      Candidates.front()->Obstacle = std::move(Next.Failure);
    } else {
      extend(Best, Candidates.take_front(Candidates.size() / 2));
      extend(Best, Candidates.drop_front(Candidates.size() / 2));
    }
  }

  void move(Finding &F, const Patch &Made) {
    auto Move = [&](Location &Where) {
      if (auto It = Made.files().find(Where.File); It != Made.files().end())
        moveLocation(Where, textOf(Where.File).value_or(""), It->second);
    };
    Move(F.Where);
    for_each(F.MacroLocations, Move);
    for (Note &N : F.Notes)
      Move(N.Where);
    if (F.Remedy && !all_of(F.Remedy->Edits, [&](Edit &Change) {
          auto It = Made.files().find(Change.File);
          return It == Made.files().end() || moveEdit(Change, It->second);
        }))
      F.Remedy.reset();
  }

  Error adopt(Trial &Best) {
    for (Item *Done : Best.Items)
      Done->Applied = true;
    for (Item &Next : Items)
      move(Next.Now, Best.Edits);
    for (Finding &F : Analysed)
      move(F, Best.Edits);
    for (const auto &[Path, Edits] : Best.Edits.files()) {
      std::optional<std::string> Old(textOf(Path));
      std::string New = applyEdits(Old.value_or(""), Edits);
      Plan.Changes.try_emplace(Path, FileChange{std::move(Old), {}})
          .first->second.After = std::move(New);
    }
    for (auto &[I, Unit] : Best.Results)
      Units[I] = std::move(Unit);
    Obstacles.forget();
    return follow(joinResults(Units, Options).Findings);
  }

  /// Brings the items up to date with a new analysis.
  Error follow(std::vector<Finding> Fresh) {
    std::map<Identity, const Finding *> Before = index(Analysed);
    std::map<Identity, const Finding *> After = index(Fresh);
    std::vector<Item> Left;
    for (Item &Next : Items) {
      Identity Key = identify(Next.Now);
      auto Match = After.find(Key);
      if (Match == After.end() && (Next.Applied || Before.count(Key))) {
        if (!Next.Applied)
          Next.First.Remedy.reset();
        Plan.Fixed.push_back(std::move(Next.First));
        continue;
      }
      if (Match != After.end() && !Next.Confirmed) {
        Severity Level = Next.Now.Level;
        Next.Now = *Match->second;
        Next.Now.Level = Level;
      } else if (Match != After.end() && Next.First.Remedy) {
        Next.Now.Remedy = Match->second->Remedy;
      }
      Before.emplace(Key, nullptr);
      Left.push_back(std::move(Next));
    }

    std::vector<Finding> Revealed;
    copy_if(Fresh, std::back_inserter(Revealed),
            [&](const Finding &F) { return !Before.count(identify(F)); });
    SourceFiles Draft([&](StringRef Path) {
      return std::optional<std::string>(textOf(Path));
    });
    if (Error Problem = PolicyFilter(Draft, Overrides).apply(Revealed))
      return Problem;
    for (const Finding &F : Revealed)
      Left.push_back({F, F});
    Items = std::move(Left);
    Analysed = std::move(Fresh);
    return Error::success();
  }

  ArrayRef<Job> Jobs;
  std::vector<UnitResult> Units;
  ArrayRef<SettingOverride> Overrides;
  const RunOptions &Options;
  FixObstacles Obstacles;
  SourceFiles Disk;
  /// Every finding of the last analysis, silenced ones too.
  std::vector<Finding> Analysed;
  std::vector<Item> Items;
  FixPlan Plan;
};

} // namespace

Expected<FixPlan> planFixes(ArrayRef<Job> Jobs, ArrayRef<UnitResult> Units,
                            ArrayRef<Finding> Findings,
                            ArrayRef<SettingOverride> Overrides,
                            const RunOptions &Options) {
  return FixPlanner(Jobs, Units, Overrides, Options).run(Findings);
}

} // namespace launchlint
