//===- Analysis.h - From parsed code to findings --------------------------===//
//
// The plugin and clang-tidy see one pass over one file, and call lintUnit; the
// editor calls lintEditedUnit. The command calls summarizeUnit on every file,
// and then joinUnits on the results, which are plain data. Neither way applies
// NOLINT comments, path filters or severities.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_CHECKS_ANALYSIS_H
#define LAUNCHLINT_CHECKS_ANALYSIS_H

#include "Checks/KernelChecks.h"
#include "Engine/Analyzer.h"
#include "Finding/Finding.h"
#include "Fix/OriginFix.h"
#include "Source/ParsedUnit.h"
#include <map>
#include <string>
#include <vector>

namespace launchlint {

/// Everything that one pass over one file can show, sorted.
std::vector<Finding> lintUnit(const ParsedUnit &Unit);

struct EditedUnit {
  /// Sorted.
  std::vector<Finding> Findings;
  /// Of each kernel, the parameters alone.
  std::vector<KernelDescription> Kernels;
  std::vector<LaunchReport> Launches;
};

/// Unit.Functions holds only those of the file that is edited. Of its headers,
/// only what they lead to is looked at.
EditedUnit lintEditedUnit(const ParsedUnit &Unit);

struct UnitResult {
  /// Filled in by whoever parses the file.
  /// @{
  std::string File;
  /// Why the file was not analysed whole; empty if it was.
  std::vector<std::string> Errors;
  /// Where the code that was analysed may not be the code that is built.
  std::vector<std::string> Differences;
  /// The xxh3 hash of each file that was read, outside system headers.
  std::map<std::string, uint64_t> Inputs;
  /// @}

  Settings Options;
  Target GPU;
  std::vector<Finding> Findings;
  KernelFacts Kernels;
  std::vector<OriginFix> OriginFixes;
  /// The bytes of a UnitIR for each pass; the second may be empty.
  std::string HostIR;
  std::string DeviceIR;
  /// Unqualified names of the functions that this unit defines for other units,
  /// and of those that it calls and does not define, outside system headers.
  std::vector<std::string> Provides;
  std::vector<std::string> Needs;
  /// The device sees other code than the host: parse again with
  /// --cuda-device-only, and call summarizeUnit with the same result.
  bool WantsDevicePass = false;
  /// The keys of the kernels that the host pass left to the device's, and that
  /// this has yet to supply.
  std::vector<uint64_t> KernelsLeft;

  template <class Archive> void fields(Archive &A) {
    A(File, Errors, Differences, Inputs, Options, GPU, Findings, Kernels,
      OriginFixes, HostIR, DeviceIR, Provides, Needs, WantsDevicePass,
      KernelsLeft);
  }
};

/// Adds one pass to Result: the host pass of CUDA or plain C and C++, or the
/// device pass after it.
void summarizeUnit(const ParsedUnit &Unit, UnitResult &Result);

struct ProjectResult {
  /// Sorted, each once.
  std::vector<Finding> Findings;
  std::vector<LaunchReport> Launches;
  Coverage Seen;
  /// Those that no earlier join had stored.
  unsigned FunctionsAnalysed = 0;

  template <class Archive> void fields(Archive &A) {
    A(Findings, Launches, Seen, FunctionsAnalysed);
  }
};

/// The order of the units has no effect on the result. Stored, if given, holds
/// what an earlier join learnt of each function, and is brought up to date.
ProjectResult joinUnits(llvm::ArrayRef<UnitResult> Units,
                        OutcomeCache *Stored = nullptr);

/// Prints the instructions of the functions outside system headers, and what
/// the analysis concludes about each.
void dumpUnits(llvm::ArrayRef<UnitResult> Units, llvm::raw_ostream &OS);

} // namespace launchlint

#endif // LAUNCHLINT_CHECKS_ANALYSIS_H
