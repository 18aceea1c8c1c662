//===- PausedParse.h - A parse that waits after the includes --------------===//
//
// Nearly all of a parse goes on the headers at the top of a file, and an edit
// seldom changes those. So the parser stops after them, and its process is
// copied for each new text of the rest. Unlike a precompiled header, that
// writes and reads nothing, and keeps every function body at no cost.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_PARSE_PAUSEDPARSE_H
#define LAUNCHLINT_PARSE_PAUSEDPARSE_H

#include "Checks/Analysis.h"
#include "Commands/Job.h"
#include "Parse/Dependencies.h"

namespace launchlint {

/// Where the line of the last #include before any code ends; zero without one.
size_t endOfIncludes(llvm::StringRef Text);

struct Pause {
  /// The parse can go on with a text that keeps so many of its first bytes, and
  /// has no more than Capacity.
  size_t Fixed = 0;
  size_t Capacity = 0;
  /// The headers so far: the project's own, and all that were asked for.
  Dependencies OwnHeaders, AllHeaders;

  template <class Archive> void fields(Archive &A) {
    A(Fixed, Capacity, OwnHeaders, AllHeaders);
  }
};

struct EditedParse : EditedUnit {
  /// As in UnitResult.
  std::vector<std::string> Errors;
  std::map<std::string, uint64_t> Inputs;
  /// The headers that were included after the pause, or without one.
  Dependencies LaterHeaders;
  /// Only a parse for the device could tell whether they count.
  bool HasErrorsInDeviceCode = false;
};

/// Lints the text that Overlay has for the job's file. Resume is called at most
/// once, and returns the text to go on with, which Overlay then has. Must run
/// in a process of its own, as it changes the current directory.
EditedParse
parseWithPause(const Job &Work, FileOverlay &Overlay,
               llvm::function_ref<std::string(const Pause &)> Resume);

} // namespace launchlint

#endif // LAUNCHLINT_PARSE_PAUSEDPARSE_H
