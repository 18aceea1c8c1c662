//===- CompileFlags.h - What a compiler's flags ask for -------------------===//
//
// nvcc's flags, and those of GCC and Clang, are read into one form. It keeps
// what decides how the code is parsed, and nothing about outputs, warnings or
// linking.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_PROJECT_COMPILEFLAGS_H
#define LAUNCHLINT_PROJECT_COMPILEFLAGS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace launchlint {

struct CompileFlags {
  /// For Clang. A macro, search path or forced include is one argument, and a
  /// search path is absolute.
  std::vector<std::string> Kept;
  /// Flags that the grammar does not have.
  std::vector<std::string> Unknown;
  /// The value of -x; empty to go by the file's name.
  std::string Language;
  std::string Standard;
  /// As written, and possibly "native", "all" or "all-major".
  std::vector<std::string> Archs;
  std::string CudaPath;
  /// The value of nvcc's -ccbin.
  std::string HostCompiler;
};

/// Adds the flags of GCC or Clang, run in Directory.
void readHostFlags(llvm::ArrayRef<std::string> Args, llvm::StringRef Directory,
                   CompileFlags &Flags);

/// Adds the flags of nvcc. ForwardUnknown is for wrappers around it, which take
/// the host compiler's flags as well.
void readNvccFlags(llvm::ArrayRef<std::string> Args, llvm::StringRef Directory,
                   bool ForwardUnknown, CompileFlags &Flags);

} // namespace launchlint

#endif // LAUNCHLINT_PROJECT_COMPILEFLAGS_H
