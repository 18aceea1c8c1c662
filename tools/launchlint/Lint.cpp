//===- Lint.cpp - The lint command ----------------------------------------===//
//
// It reviews the project, or with --shard analyses a part of it for a later
// merge.
//
//===----------------------------------------------------------------------===//

#include "Commands.h"
#include "Config/Configuration.h"
#include "Output.h"
#include "Report/Report.h"
#include "Review.h"
#include "Review/Shard.h"

using namespace llvm;

namespace launchlint {

static cl::opt<std::string> ShardOption(
    "shard", cl::value_desc("i/n"),
    cl::desc("Analyse one of n parts, and write it for 'launchlint merge'"),
    cl::cat(optionCategory()));

static ExitStatus runShard(const Invocation &Call, ArrayRef<Job> Jobs) {
  Expected<ShardNumber> Number = parseShardNumber(ShardOption);
  if (!Number)
    return fail(Number.takeError());
  if (printsToTerminal())
    return fail(createStringError(
        "a shard is for 'launchlint merge'; save it with --output=FILE"));
  Shard Part =
      makeShard(*Number, Jobs, chooseRoot(Jobs), Call.Request, Call.Run);
  if (Error Problem = printResult(printShard(Part)))
    return fail(std::move(Problem));

  ExitStatus Status = ExitClean;
  for (const UnitResult &Unit : Part.Units) {
    auto Config = expectedToStdOptional(
        loadConfiguration(Unit.File, Call.Request.Overrides));
    if (!Unit.Errors.empty() && !(Config && Config->Rules.excludes(Unit.File)))
      Status = reportFailure(failureOf(Unit));
  }
  inform("shard " + ShardOption + " holds " + Twine(Part.Jobs.size()) + " of " +
         counted(Jobs.size(), "compilation") +
         "; 'launchlint merge' reports the findings");
  return Status;
}

ExitStatus runLint(const Invocation &Call) {
  bool IsShard = ShardOption.getNumOccurrences() != 0;
  if (Error Problem = checkReviewOptions(IsShard))
    return fail(std::move(Problem));
  Expected<std::vector<Job>> Jobs = loadJobs(Call.Request);
  if (!Jobs)
    return fail(Jobs.takeError());
  if (IsShard)
    return runShard(Call, *Jobs);
  if (Error Problem = checkCheckout(*Jobs))
    return fail(std::move(Problem));
  std::string Root = chooseRoot(*Jobs);
  return review(Call, {std::move(Root), std::move(*Jobs)});
}

} // namespace launchlint
