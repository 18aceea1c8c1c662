//===- Report.cpp - The rules that a report can cite ----------------------===//
//
// The checks come first, in the catalogue's order.
//
//===----------------------------------------------------------------------===//

#include "Report/Report.h"

using namespace llvm;

namespace launchlint {

ArrayRef<Rule> allRules() {
  static const std::vector<Rule> Rules = [] {
    std::vector<Rule> All;
    for (const CheckInfo &Info : allChecks())
      All.push_back({Info.Name, Info.Summary, Info.Help,
                     !Info.IsAdvice && Info.Id != Check::ParamCopy});
    All.push_back({"nolint", "A suppressed block lacks its beginning or end",
                   "The two comments around a block must list the same checks, "
                   "and blocks must nest. A lone comment silences nothing."});
    All.push_back({"unused-nolint", "A comment suppresses no finding",
                   "The finding has gone, or the comment misspells its check. "
                   "Remove the comment, so that it cannot hide a new bug."});
    return All;
  }();
  return Rules;
}

const Rule &ruleFor(Check Id) { return allRules()[static_cast<unsigned>(Id)]; }
const Rule &unmatchedNoLintRule() { return allRules()[NumChecks]; }
const Rule &unusedNoLintRule() { return allRules()[NumChecks + 1]; }

} // namespace launchlint
