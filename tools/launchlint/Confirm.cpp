//===- Confirm.cpp - The --confirm option ---------------------------------===//
//
// Checks the param-copy findings, and the sizes of launches, against what the
// project's compiler does.
//
//===----------------------------------------------------------------------===//

#include "Confirm.h"
#include "Commands.h"
#include "Confirm/Confirmation.h"
#include "Confirm/Resources.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace launchlint {

static cl::opt<std::string>
    Confirm("confirm", cl::ValueOptional, cl::value_desc("nvcc|clang|path"),
            cl::desc("Compile the kernels, with the project's compiler or "
                     "this one, to see which parameters are really copied, and "
                     "which blocks are too large"),
            cl::cat(optionCategory()));

std::optional<EvidenceRequest> requestedEvidence() {
  if (!Confirm.getNumOccurrences())
    return std::nullopt;
  return EvidenceRequest{Confirm};
}

Error failuresOf(const Evidence &Compiled) {
  if (Compiled.Failures.empty())
    return Error::success();
  return createStringError("--confirm: " + join(Compiled.Failures, "; "));
}

Error confirmIfAsked(const Invocation &Call, ArrayRef<Job> Jobs,
                     ArrayRef<LaunchReport> Launches,
                     std::vector<Finding> &Findings) {
  std::optional<EvidenceRequest> Wanted = requestedEvidence();
  if (!Wanted)
    return Error::success();
  Wanted->Launches = Launches;
  std::vector<UnitResult> Units = describeJobs(Jobs, Call.Run);
  Evidence Compiled =
      gatherEvidence(Jobs, Units, Call.Request, Call.Run, *Wanted);
  checkResources(Compiled, Launches, Findings);
  confirmFindings(Units, Compiled, Findings);
  return failuresOf(Compiled);
}

} // namespace launchlint
