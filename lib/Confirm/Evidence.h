//===- Evidence.h - What the compiler does with each kernel ---------------===//
//
// Compiles the units, in parallel, and pairs each compiled kernel with its
// description. Where a parameter is copied, it compiles once more with the
// annotation in place.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_CONFIRM_EVIDENCE_H
#define LAUNCHLINT_CONFIRM_EVIDENCE_H

#include "Checks/Analysis.h"
#include "Confirm/DeviceCompiler.h"
#include "Run/Runner.h"
#include <optional>
#include <string>
#include <vector>

namespace launchlint {

/// One kernel, as compiled for one architecture.
struct KernelEvidence {
  const KernelDescription *Kernel = nullptr;
  size_t JobIndex = 0;
  std::string Compiler;
  Arch GPU;
  CompiledKernel Before;
  /// With every copied parameter of the unit annotated that can be.
  std::optional<CompiledKernel> After;
  /// Why the annotated code did not compile.
  std::string TrialProblem;

  bool copies(unsigned Index) const;
  /// The 32-bit registers that one block may use.
  uint64_t registerFile() const;
  /// The largest block that the kernel's registers allow.
  unsigned largestBlock() const;
};

struct Evidence {
  /// The newest architecture of a job comes first.
  std::vector<KernelEvidence> Kernels;
  /// One message for each compilation that failed.
  std::vector<std::string> Failures;
};

struct EvidenceRequest {
  /// See DeviceCompiler::create.
  std::string Compiler;
  /// Else a unit is compiled only if a kernel of it could copy a parameter.
  bool EveryUnit = false;
  /// Or if one of these could exceed a limit that only the compiler knows of.
  llvm::ArrayRef<LaunchReport> Launches;
};

/// Analyses the jobs under Settings::DescribeKernels.
std::vector<UnitResult> describeJobs(llvm::ArrayRef<Job> Jobs,
                                     const RunOptions &Options);

/// Each kernel of a unit once, as the device pass saw it if there was one.
std::vector<const KernelDescription *> kernelsOf(const UnitResult &Unit);

/// Units come from describeJobs, and must outlive the result.
Evidence gatherEvidence(llvm::ArrayRef<Job> Jobs,
                        llvm::ArrayRef<UnitResult> Units,
                        const JobRequest &Request, const RunOptions &Options,
                        const EvidenceRequest &Wanted);

/// A readable name for a symbol of the compiled code.
std::string functionNameOf(const std::string &Symbol);

} // namespace launchlint

#endif // LAUNCHLINT_CONFIRM_EVIDENCE_H
