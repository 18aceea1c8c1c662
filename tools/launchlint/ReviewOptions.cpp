//===- ReviewOptions.cpp - Which findings a review reports ----------------===//
//
// The options are checked together, before any file is read.
//
//===----------------------------------------------------------------------===//

#include "ReviewOptions.h"
#include "Commands.h"
#include "Commands/Paths.h"
#include "Output.h"
#include "Report/Paths.h"
#include "Review/Root.h"
#include "llvm/Support/FileSystem.h"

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
static cl::opt<bool>
    FailsOnGaps("fail-on-gaps", Category,
                cl::desc("Exit 2 if the analysis gave up anywhere"));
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
               &Prune, &UnusedComments, &FailsOnGaps})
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

Error checkCheckout(ArrayRef<Job> Jobs) {
  std::string Here = repositoryOf(resolvePath("."));
  bool IsReview =
      given(Diff) || given(ChangedFiles) ||
      (given(BaselineFile) && repositoryOf(resolvePath(BaselineFile)) == Here);
  if (!IsReview || given(RootOption) || Here.empty() || Jobs.empty() ||
      any_of(Jobs, [&](const Job &Work) { return isWithin(Work.File, Here); }))
    return Error::success();
  return createStringError(
      "no file to analyse lies in this checkout, '" + Here +
      "'; the first is '" + Jobs.front().File +
      "'. Configure the build here, or name the other checkout with --root");
}

ReviewOptions requestedReview() {
  ReviewOptions Asked;
  if (given(Diff))
    Asked.Diff = Diff.getValue();
  Asked.ChangedFiles = ChangedFiles;
  Asked.Baseline = BaselineFile;
  Asked.NewBaseline = NewBaseline;
  Asked.Prune = Prune;
  Asked.FailsOnGaps = FailsOnGaps;
  Asked.UnusedComments = UnusedComments;
  return Asked;
}

} // namespace launchlint
