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

struct Sensitivity {
  /// The hash of each identifier that the header mentions, sorted.
  std::vector<uint32_t> Identifiers;
  /// Likewise for the macros that its source adds to the runtime's.
  std::vector<uint32_t> AddedMacros;
  /// The names that it looks for along the search paths.
  std::vector<std::string> Headers;

  template <class Archive> void fields(Archive &A) {
    A(Identifiers, AddedMacros, Headers);
  }
};

struct Precompiled {
  /// Empty if there were errors.
  std::string Bytes;
  std::vector<std::string> Errors;
  Dependencies Files;
  Sensitivity Names;

  template <class Archive> void fields(Archive &A) {
    A(Bytes, Errors, Files, Names);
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
