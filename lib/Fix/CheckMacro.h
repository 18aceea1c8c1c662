//===- CheckMacro.h - The project's macro for checking a call -------------===//
//
// A fix borrows it only where it is sure to do nothing but check. Otherwise the
// new call stands alone, which is always safe.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_FIX_CHECKMACRO_H
#define LAUNCHLINT_FIX_CHECKMACRO_H

#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/StringSet.h"
#include <optional>

namespace clang {
class Stmt;
} // namespace clang

namespace launchlint {

class FunctionBody;
struct ParsedUnit;

struct CheckMacro {
  llvm::StringRef Name;
  /// The variables that it declares, which an argument must not name.
  llvm::StringSet<> Declared;
};

/// Whether the name is a macro of the project's that another build may define
/// otherwise.
bool variesByBuild(const ParsedUnit &Unit, llvm::StringRef Name,
                   clang::SourceLocation At);

/// The macro, if the call's statement reads "MACRO(call);" and the macro
/// evaluates its argument once in every configuration, names nothing of the
/// function's, changes no state and does not jump.
std::optional<CheckMacro> checkMacroAround(FunctionBody &Body,
                                           const clang::Stmt *Call);

} // namespace launchlint

#endif // LAUNCHLINT_FIX_CHECKMACRO_H
