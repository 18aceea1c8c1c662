//===- Lint.cpp - The lint command ----------------------------------------===//
//
// Analyses the files, joins their results, and reports what policy leaves.
//
//===----------------------------------------------------------------------===//

#include "Commands.h"
#include "Finding/Policy.h"
#include "Output.h"
#include "Report/Paths.h"
#include "Report/Report.h"

using namespace llvm;

namespace launchlint {

ExitStatus runLint(const Invocation &Call) {
  Expected<std::vector<Job>> Jobs = loadJobs(Call.Request);
  if (!Jobs)
    return fail(Jobs.takeError());
  std::vector<UnitResult> Units = analyzeJobs(*Jobs, Call.Run);
  std::vector<Finding> Findings = joinResults(Units, Call.Run).Findings;
  if (Error Problem = confirmIfAsked(Call, *Jobs, Units, Findings))
    return fail(std::move(Problem));
  SourceFiles Before;
  if (Error Problem =
          PolicyFilter(Before, Call.Request.Overrides).apply(Findings))
    return fail(std::move(Problem));
  if (Error Problem = fixIfAsked(Call, *Jobs, Units, Findings))
    return fail(std::move(Problem));

  Report Outcome;
  for (Finding &F : Findings)
    Outcome.Items.push_back({&ruleFor(F.Id), std::move(F)});
  SourceFiles After;
  printText(Outcome, After, useColor(), outs());
  outs().flush();
  ExitStatus Status = Findings.empty() ? ExitClean : ExitFindings;
  for (const UnitResult &Unit : Units)
    for (const std::string &Why : Unit.Errors)
      Status = fail(createStringError(displayPath(Unit.File) +
                                      " was not analysed whole: " + Why));
  return Status;
}

} // namespace launchlint
