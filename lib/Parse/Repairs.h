//===- Repairs.h - Respells what nvcc accepts and Clang rejects -----------===//
//
// Some of nvcc's dialect shows only in Clang's errors. The few words at fault
// are replaced in memory by others of the same length, so that every location
// stays, and the file is parsed again.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_PARSE_REPAIRS_H
#define LAUNCHLINT_PARSE_REPAIRS_H

#include "llvm/ADT/StringMap.h"
#include <optional>
#include <string>
#include <vector>

namespace clang {
class CompilerInvocation;
class Diagnostic;
class NamedDecl;
} // namespace clang

namespace launchlint {

/// The __device__ function that host code names, if that is what Error is
/// about. nvcc lets host code take its address, and Clang drops the statement.
const clang::NamedDecl *
deviceFunctionNamedByHost(const clang::Diagnostic &Error);

/// One repair may bring the need for another to light.
constexpr unsigned MaxRepairRounds = 3;

class Repairs {
public:
  /// Notes the repair for an error, if there is one.
  void consider(const clang::Diagnostic &Error);
  /// Grows with each repair that is noted.
  size_t size() const;

  /// Changes the text of the file that has this canonical path.
  void apply(llvm::StringRef Path, std::string &Text) const;
  /// Adds the options that the changed text needs.
  static void apply(clang::CompilerInvocation &Invocation);

private:
  struct Replacement {
    size_t Offset;
    llvm::StringRef Text;
  };
  llvm::StringMap<std::vector<Replacement>> Files;
};

/// Source with the body of each '#define NAME #pragma ...' blanked, or nothing
/// if it has none. That works under nvcc, which preprocesses twice.
std::optional<std::string> dropPragmaMacros(llvm::StringRef Source);

} // namespace launchlint

#endif // LAUNCHLINT_PARSE_REPAIRS_H
