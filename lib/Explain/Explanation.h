//===- Explanation.h - Where a kernel's data lives ------------------------===//
//
// What 'launchlint explain' says of each kernel: its description, its launches
// and, if it was compiled, what the compiler made of it.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_EXPLAIN_EXPLANATION_H
#define LAUNCHLINT_EXPLAIN_EXPLANATION_H

#include "Confirm/Evidence.h"
#include "Engine/LaunchReport.h"
#include "Kernel/Description.h"
#include "llvm/Support/raw_ostream.h"
#include <optional>
#include <vector>

namespace launchlint {

struct Explanation {
  /// With the compiler's verdicts in place of the source's, where it has any.
  KernelDescription Kernel;
  Target GPU;
  uint64_t Limit = 0;
  std::vector<LaunchReport> Launches;
  const KernelEvidence *Compiled = nullptr;
  /// False where Kernel has only the parameters.
  bool KnowsVariables = true;

  /// "shared" on sm_1x, and "constant" since.
  llvm::StringRef paramMemory() const;
  /// The constant block sizes of the launches, or else the launch bound.
  std::vector<unsigned> blockSizes() const;
  /// The most threads in a block, by the target and __launch_bounds__.
  uint64_t threadLimit() const;
  uint64_t staticSharedBytes() const;
};

/// Each kernel once, in source order. A name that is not empty chooses among
/// them, and it is an error if it fits none.
llvm::Expected<std::vector<Explanation>>
explainKernels(llvm::ArrayRef<UnitResult> Units,
               llvm::ArrayRef<LaunchReport> Launches, llvm::StringRef Name);

void addEvidence(llvm::MutableArrayRef<Explanation> Kernels,
                 const Evidence &Compiled);

/// The first part of a kernel's text.
void printParametersAndLaunches(const Explanation &Next, llvm::raw_ostream &OS);
void printExplanationsAsText(llvm::ArrayRef<Explanation> Kernels,
                             llvm::raw_ostream &OS);
void printExplanationsAsJson(llvm::ArrayRef<Explanation> Kernels,
                             llvm::raw_ostream &OS);

} // namespace launchlint

#endif // LAUNCHLINT_EXPLAIN_EXPLANATION_H
