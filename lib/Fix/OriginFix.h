//===- OriginFix.h - Fixes for where a pointer comes from -----------------===//
//
// Pointer findings are made after the AST is gone, so each unit prepares a fix
// for every allocation or device symbol that a launch in the same function
// receives, and for every call of the runtime that one edit could mend. A
// finding takes the one at its origin.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_FIX_ORIGINFIX_H
#define LAUNCHLINT_FIX_ORIGINFIX_H

#include "Finding/Finding.h"
#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>
#include <vector>

namespace launchlint {

struct ParsedUnit;

/// Stands, in a prepared fix, for the name that only the finding knows.
constexpr llvm::StringLiteral Blank = "\1";

struct OriginFix {
  /// The start of the call, new- or delete-expression, or the name of the
  /// device symbol where host code uses it.
  Location Origin;
  Check For = Check::HostPointer;
  std::optional<Fix> Remedy;
  /// Why there is no remedy.
  std::string Obstacle;

  using Key = std::pair<Location, Check>;
  Key key() const { return {Origin, For}; }
  /// The remedy, with Name in its blanks.
  std::optional<Fix> filledIn(llvm::StringRef Name) const;
  template <class Archive> void fields(Archive &A) {
    A(Origin, For, Remedy, Obstacle);
  }
};

std::vector<OriginFix> collectOriginFixes(const ParsedUnit &Unit);

} // namespace launchlint

#endif // LAUNCHLINT_FIX_ORIGINFIX_H
