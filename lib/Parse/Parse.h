//===- Parse.h - One pass over one file -----------------------------------===//
//
// Where Clang rejects part of a file, the rest is analysed all the same, and
// the result says why it is not whole.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_PARSE_PARSE_H
#define LAUNCHLINT_PARSE_PARSE_H

#include "Checks/Analysis.h"
#include "Commands/Job.h"
#include "Parse/Fallback.h"
#include "Parse/Precompile.h"
#include "Parse/StartPlan.h"

namespace launchlint {

struct PassResult {
  UnitResult Unit;
  Dependencies Files;
  bool UsedOverlay = false;
  /// Errors that spoil nothing, each with the reason.
  std::vector<std::string> Tolerated;

  /// The file did not include the shared headers as they were parsed, or had
  /// errors that they may have caused.
  bool HeadersDidNotFit = false;
  /// The host pass left kernels to the device pass, which lacks one or has
  /// errors that may lie in one.
  bool KernelsAreMissing = false;
  /// The host pass's errors in device code, on which the device pass decides.
  std::vector<DeviceError> Undecided;
  /// Filled in if there were errors.
  MacroUse Suspects;

  template <class Archive> void fields(Archive &A) {
    A(Unit, Files, UsedOverlay, Tolerated, HeadersDidNotFit, KernelsAreMissing,
      Undecided, Suspects);
  }
};

/// What belongs to one file.
struct PassInput {
  const Job *Work;
  /// The pass is added to it.
  UnitResult Unit;
  /// What the host pass left undecided.
  std::vector<DeviceError> Undecided;
};

struct PassOptions {
  Pass Which = Pass::Host;
  /// Null to parse the runtime's headers too.
  const Prelude *Header = nullptr;
  bool SkipBodies = true;
  ClangView View;
  /// The result is of no use if there is an error.
  bool StopsAtError = false;
  /// The host pass may leave plain kernels to a device pass that is sure to
  /// follow.
  bool LeavesKernels = true;
  /// Headers to parse first. Choose is then called, unless they have errors,
  /// for the file to go on with. It must have the flags of the one given.
  StartHeaders Start;
  llvm::function_ref<PassInput()> Choose;
};

/// Must run in a process of its own, as it changes the current directory.
PassResult runPass(PassInput Input, const PassOptions &Options,
                   const FileOverlay &Overlay);

} // namespace launchlint

#endif // LAUNCHLINT_PARSE_PARSE_H
