//===- LaunchChecks.h - What the checks on launches share -----------------===//
//
// Each of these checks is a Checker in a file of its own. Here are the wording
// that they share, and the standard of evidence for an access.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_CHECKS_LAUNCHCHECKS_H
#define LAUNCHLINT_CHECKS_LAUNCHCHECKS_H

#include "Engine/Checker.h"

namespace launchlint {

#define LAUNCH_CHECK(Id, ...)                                                  \
  std::unique_ptr<Checker> make##Id##Checker(Execution &Run);
#include "Config/Catalogue.def"

/// One of each. A check that is off listens too, so that the others find the
/// same either way.
Checkers makeCheckers(Execution &Run);

/// Adds the layout-mismatch findings that need two passes or two files.
void compareLayouts(const Program &Code, std::vector<Finding> &Findings);

/// An access that is sure to go to memory that the device cannot use.
struct Fault {
  Space Where;
  Destination Worst;
  /// Only some of the pointer's alternatives are at fault.
  bool IsPartial = false;
  /// For Execution::report.
  std::string Key;
  Trace Evidence;
};

/// For Execution::report.
std::string faultKey(Space Where, llvm::StringRef Path);
/// Yields a fault only in one of the given spaces, and only once for a path.
std::optional<Fault> judgeAccess(Execution &Run, const DeviceAccess &Access,
                                 llvm::ArrayRef<Space> Spaces);
/// Whether the kernel gets here whatever the flags out of sight say.
bool happensRegardless(Execution &Run);

/// "kernel 'step'", or an algorithm's name.
std::string kernelOf(const Trace &T);
/// "'grid.cells'", or "captured 'cells'".
std::string pathOf(const Trace &T);
/// "kernel 'step' reads", "writes", or "receives" if its body is out of sight.
std::string actionOf(const Trace &T);
/// A finding whose notes trace the pointer from its origin to the device.
Finding tracedFinding(Check Id, const Trace &T, std::string Message,
                      llvm::StringRef AtAccess = "");
constexpr const char *CaptureByValue =
    "capture '*this', or copy the members it needs into local variables";
/// What the models say to do, in the terms of the launch's framework or of the
/// function or class that the memory comes from; may be empty.
std::string frameworkAdvice(const Execution &Run, const Trace &T,
                            llvm::StringRef Source);
/// Adds a note, at the warning's own place if Where is invalid.
void addNote(Finding &F, const Location &Where, std::string Message);

} // namespace launchlint

#endif // LAUNCHLINT_CHECKS_LAUNCHCHECKS_H
