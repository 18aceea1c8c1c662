//===- Commands.h - The steps and subcommands of launchlint ---------------===//
//
// Main reads the options that all subcommands share. Each file here declares
// the options that are its own.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_TOOLS_COMMANDS_H
#define LAUNCHLINT_TOOLS_COMMANDS_H

#include "Run/Runner.h"
#include "llvm/Support/CommandLine.h"

namespace launchlint {

enum ExitStatus : uint8_t {
  ExitClean = 0,
  ExitFindings = 1,
  ExitNotAnalysed = 2
};

struct Invocation {
  JobRequest Request;
  RunOptions Run;
};

llvm::cl::OptionCategory &optionCategory();

/// Prints "launchlint: error: ..." and returns ExitNotAnalysed.
ExitStatus fail(llvm::Error Problem);

ExitStatus runLint(const Invocation &Call);
/// Takes the shards' files in Request.Files.
ExitStatus runMerge(const Invocation &Call);
ExitStatus runExplain(const Invocation &Call);
ExitStatus runDump(const Invocation &Call);
ExitStatus runDoctor(const Invocation &Call);
/// Prints the compile database that Clang's own tools can read.
ExitStatus runTranslate(const Invocation &Call);
/// The lint that launchlint-clangd starts.
ExitStatus runServe(const Invocation &Call);

/// Under --confirm, corrects the findings by what the compiler does.
llvm::Error confirmIfAsked(const Invocation &Call, llvm::ArrayRef<Job> Jobs,
                           llvm::ArrayRef<LaunchReport> Launches,
                           std::vector<Finding> &Findings);

/// Under --fix, applies the fixes and leaves in Findings what remains.
llvm::Error fixIfAsked(const Invocation &Call, llvm::ArrayRef<Job> Jobs,
                       llvm::ArrayRef<UnitResult> Units,
                       std::vector<Finding> &Findings);

} // namespace launchlint

#endif // LAUNCHLINT_TOOLS_COMMANDS_H
