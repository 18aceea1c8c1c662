//===- Toolkit.h - Finds the CUDA Toolkit ---------------------------------===//
//
// Parsing needs only the toolkit's headers. NVIDIA's installer, Debian and
// conda each put them in another place.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_PROJECT_TOOLKIT_H
#define LAUNCHLINT_PROJECT_TOOLKIT_H

#include "Target/Target.h"
#include "llvm/ADT/ArrayRef.h"
#include <string>
#include <vector>

namespace launchlint {

struct Toolkit {
  /// Holds bin/.
  std::string Root;
  /// Holds cuda_runtime.h.
  std::string Include;
  /// Holds Thrust, CUB and libcu++ where they lie apart; else empty.
  std::string CcclInclude;
  /// Empty where only the headers are installed.
  std::string Nvcc;
  ToolkitVersion Version;
};

/// The toolkit at Path; if that is empty, the one that the program Nvcc belongs
/// to, or else the first in the usual places.
llvm::Expected<Toolkit> findToolkit(llvm::StringRef Path = "",
                                    llvm::StringRef Nvcc = "");

/// What nvcc's "native", "all" or "all-major" stands for; empty if nvcc would
/// fall back on its default, or is not there to ask.
std::vector<Arch> expandArchKeyword(const Toolkit &Cuda,
                                    llvm::StringRef Keyword);

struct ToolOutput {
  bool Succeeded = false;
  /// Standard output and standard error together.
  std::string Text;
};

/// Runs a program that should answer at once. Command begins with its path.
ToolOutput runTool(llvm::ArrayRef<llvm::StringRef> Command);

} // namespace launchlint

#endif // LAUNCHLINT_PROJECT_TOOLKIT_H
