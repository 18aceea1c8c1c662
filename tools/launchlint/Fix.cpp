//===- Fix.cpp - The --fix option -----------------------------------------===//
//
// Plans the fixes in memory, then writes them or prints them as a patch.
//
//===----------------------------------------------------------------------===//

#include "Fix.h"
#include "Apply/FixPlan.h"
#include "Commands.h"
#include "Fix/UnifiedDiff.h"
#include "Report/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include <set>

using namespace llvm;

namespace launchlint {

static cl::opt<bool> ApplyFixes(
    "fix", cl::cat(optionCategory()),
    cl::desc(
        "Apply the fixes; the optional ones need their check in --checks"));
static cl::opt<bool>
    DryRun("dry-run", cl::cat(optionCategory()),
           cl::desc("With --fix, print a patch and change nothing"));

/// A file that changes under a plan has its fixes withheld by the next one.
constexpr unsigned MaxPlans = 3;

bool printsDiff() { return ApplyFixes && DryRun; }

static std::string count(size_t N, StringRef Noun) {
  return (Twine(N) + " " + Noun + (N == 1 ? "" : "s")).str();
}

static void summarize(const FixPlan &Plan) {
  for (const Finding &F : Plan.Fixed)
    errs() << displayPath(F.Where.File) << ':' << F.Where.Line << ':'
           << F.Where.Column << ": " << (DryRun ? "would fix " : "fixed ")
           << checkInfo(F.Id).Name
           << (F.Remedy ? ": " + printable(F.Remedy->Description) : "") << '\n';
  for (const auto &[Path, Change] : Plan.Changes)
    if (!Change.Before)
      errs() << "launchlint: " << (DryRun ? "would create " : "created ")
             << displayPath(Path) << "; keep it with your sources\n";
  errs() << "launchlint: " << (DryRun ? "would fix " : "fixed ")
         << count(Plan.Fixed.size(), "finding") << " in "
         << count(Plan.Changes.size(), "file") << '\n';
  std::set<StringRef> OnRequest;
  for (const Finding &F : Plan.Remaining)
    if (F.Remedy && !F.Remedy->Automatic)
      OnRequest.insert(checkInfo(F.Id).Name);
  if (!OnRequest.empty())
    errs() << "launchlint: some fixes are worth measuring first; ask for them "
              "with --fix --checks="
           << join(OnRequest, ",") << '\n';
}

Error fixIfAsked(const Invocation &Call, ArrayRef<Job> Jobs,
                 ArrayRef<UnitResult> Units, std::vector<Finding> &Findings) {
  if (!ApplyFixes)
    return DryRun ? createStringError("--dry-run needs --fix")
                  : Error::success();
  for (unsigned Attempt = 0; Attempt != MaxPlans; ++Attempt) {
    Expected<FixPlan> Plan =
        planFixes(Jobs, Units, Findings, Call.Request.Overrides, Call.Run);
    if (!Plan)
      return Plan.takeError();
    if (DryRun) {
      for (const auto &[Path, Change] : Plan->Changes)
        printUnifiedDiff(relativeTo(resolvePath("."), Path), Change.Before,
                         Change.After, outs());
      outs().flush();
      Findings = Plan->Unchanged;
    } else {
      Expected<bool> Written = writeSources(Plan->Changes);
      if (!Written)
        return Written.takeError();
      if (!*Written)
        continue;
      Findings = Plan->Remaining;
    }
    summarize(*Plan);
    return Error::success();
  }
  return createStringError(
      "the files keep changing while fixes are prepared; no file was changed");
}

} // namespace launchlint
