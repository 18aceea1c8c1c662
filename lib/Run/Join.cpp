//===- Join.cpp - Joins the results of a project's files ------------------===//
//
// The join holds the pointer analysis, so it too runs in a process of its own.
// If that fails, each file is joined alone, which keeps the findings that lie
// within the files that are not to blame.
//
// The outcomes of a project's functions are cached under the list of
// its files. After an edit, only those that lead to the edited file are redone.
//
//===----------------------------------------------------------------------===//

#include "Run/Cache.h"
#include "Run/Runner.h"
#include "Run/Workers.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace launchlint {

static void merge(ProjectResult Part, ProjectResult &Whole) {
  append_range(Whole.Findings, Part.Findings);
  append_range(Whole.Launches, Part.Launches);
  Whole.Seen.Launches += Part.Seen.Launches;
  Whole.Seen.Pointers += Part.Seen.Pointers;
  append_range(Whole.Seen.Gaps, Part.Seen.Gaps);
  append_range(Whole.Seen.Untraced, Part.Seen.Untraced);
  append_range(Whole.Seen.OverBudget, Part.Seen.OverBudget);
}

static ProjectResult joinWithCache(ArrayRef<UnitResult> Units, Cache &Store) {
  // A lone file's outcomes all change with it.
  if (!Store.isEnabled() || Units.size() == 1)
    return joinUnits(Units);
  std::vector<std::string> Files;
  for (const UnitResult &Unit : Units)
    Files.push_back(Unit.File);
  llvm::sort(Files);
  std::string Project = Cache::keyOf("", Files);
  auto KeyOf = [&](uint32_t Unit) {
    return Cache::keyOf("outcomes", Project, Unit);
  };
  std::vector<Cache::Entry> Loaded;
  OutcomeCache Stored([&](uint32_t Unit) {
    return Loaded.emplace_back(Store.load(KeyOf(Unit)).value_or(Cache::Entry()))
        .Bytes;
  });
  ProjectResult Result = joinUnits(Units, &Stored);
  Stored.forEachChangedUnit(
      [&](uint32_t Unit, StringRef Bytes) { Store.store(KeyOf(Unit), Bytes); });
  return Result;
}

JoinResult joinResults(ArrayRef<UnitResult> Units, const RunOptions &Options) {
  Cache Store(Options);
  std::string Key;
  if (Store.isEnabled()) {
    std::vector<std::string> Parts;
    for (const UnitResult &Unit : Units)
      Parts.push_back(Cache::keyOf("", Unit));
    llvm::sort(Parts);
    Key = Cache::keyOf("join", Parts);
    if (auto Stored = Store.loadValue<ProjectResult>(Key))
      return {std::move(*Stored)};
  }

  Workers Pool(Options.Parallelism, Options.TimeoutSeconds, Options.Verbose,
               "the pointer analysis");
  JoinResult Result;
  auto JoinAlone = [&](const UnitResult &Unit) {
    Pool.add([&Unit] { return toBytes(joinUnits(Unit)); },
             [&](Expected<std::string> Bytes) {
               if (Bytes)
                 return merge(
                     fromBytes<ProjectResult>(*Bytes).value_or(ProjectResult()),
                     Result);
               merge({Unit.Findings}, Result);
               Result.Errors.push_back(Unit.File + ": " +
                                       toString(Bytes.takeError()));
             });
  };
  Pool.add([&] { return toBytes(joinWithCache(Units, Store)); },
           [&](Expected<std::string> Bytes) {
             if (Bytes) {
               Store.store(Key, *Bytes);
               Result = {
                   fromBytes<ProjectResult>(*Bytes).value_or(ProjectResult())};
               if (Options.Verbose)
                 errs() << "launchlint: the join analysed "
                        << Result.FunctionsAnalysed << " functions, and took "
                        << Pool.timeTaken() << '\n';
             } else if (Units.size() == 1) {
               Result = {{Units[0].Findings},
                         {Units[0].File + ": " + toString(Bytes.takeError())}};
             } else {
               Result.Errors = {"across files: " + toString(Bytes.takeError())};
               for_each(Units, JoinAlone);
             }
           });
  Pool.run();
  if (!Result.Errors.empty()) {
    llvm::sort(Result.Errors);
    sortAndDeduplicate(Result.Findings);
  }
  return Result;
}

} // namespace launchlint
