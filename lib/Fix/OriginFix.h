//===- OriginFix.h - Fixes for where a pointer comes from -----------------===//
//
// Findings are made after the AST is gone, so each unit prepares the edits that
// a fix could need. Whether they are safe is not asked here: Checks/Remedies
// picks them by what the engine shows.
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

enum class Repair : uint8_t {
  /// The parts of a move to managed memory.
  Allocation,
  Release,
  DeviceWait,
  SymbolAddress,
  SymbolValue,
  /// An argument of a launch is uploaded.
  Upload,
  /// A lambda stops capturing 'this'.
  Capture,
  /// The direction of a copy, the function that releases, a wait for one
  /// stream.
  Direction,
  Releaser,
  StreamWait,
  /// No edit, but the obstacle to giving the function other memory. Its Origin
  /// is
  /// the function's name.
  Callee,
};

struct OriginFix {
  /// The start of the call, new- or delete-expression, or the name of the
  /// device symbol where host code uses it.
  Location Origin;
  Repair Kind = Repair::Allocation;
  /// For an upload, the variable.
  Location Variable;
  /// The name in the definition of the function that holds it.
  Location Function;
  std::optional<Fix> Remedy;
  /// Why there is no remedy.
  std::string Obstacle;

  using Key = std::tuple<Location, Repair, Location>;
  Key key() const { return {Origin, Kind, Variable}; }
  /// The remedy, with Name in its blanks.
  std::optional<Fix> filledIn(llvm::StringRef Name) const;
  template <class Archive> void fields(Archive &A) {
    A(Origin, Kind, Variable, Function, Remedy, Obstacle);
  }
};

std::vector<OriginFix> collectOriginFixes(const ParsedUnit &Unit);

} // namespace launchlint

#endif // LAUNCHLINT_FIX_ORIGINFIX_H
