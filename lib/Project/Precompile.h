//===- Precompile.h - Makes a precompiled header --------------------------===//
//
// Besides the header, this records what could have made it come out otherwise.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_PROJECT_PRECOMPILE_H
#define LAUNCHLINT_PROJECT_PRECOMPILE_H

#include "Project/Dependencies.h"
#include "llvm/ADT/ArrayRef.h"
#include <string>
#include <vector>

namespace launchlint {

struct Precompiled {
  /// Empty if there were errors.
  std::string Bytes;
  std::vector<std::string> Errors;
  Dependencies Files;
  /// The hash of each identifier that it mentions, sorted.
  std::vector<uint32_t> Identifiers;
  /// The first component of each name that it includes or tests for.
  std::vector<std::string> Headers;

  template <class Archive> void fields(Archive &A) {
    A(Bytes, Errors, Files, Identifiers, Headers);
  }
};

uint32_t hashOfIdentifier(llvm::StringRef Name);

/// Where Source appears to be, when it is precompiled and when that is used.
constexpr llvm::StringLiteral PrecompiledSourcePath = "/launchlint-prelude.h";

/// Must run in a process of its own, as it takes over standard output.
Precompiled precompile(llvm::ArrayRef<std::string> Flags,
                       llvm::StringRef Source);

} // namespace launchlint

#endif // LAUNCHLINT_PROJECT_PRECOMPILE_H
