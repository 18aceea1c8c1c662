//===- OriginFix.h - Fixes for where a pointer comes from -----------------===//
//
// Pointer findings are made after the AST is gone, so each unit prepares a fix
// for every allocation or device symbol that a launch in the same function
// receives. A finding takes the one at its origin.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_FIX_ORIGINFIX_H
#define LAUNCHLINT_FIX_ORIGINFIX_H

#include "Finding/Finding.h"
#include <optional>
#include <string>
#include <vector>

namespace launchlint {

struct ParsedUnit;

struct OriginFix {
  /// The start of the allocating call or new-expression, or the name of the
  /// device symbol where host code uses it.
  Location Origin;
  std::optional<Fix> Remedy;
  /// Why there is no remedy.
  std::string Obstacle;

  template <class Archive> void fields(Archive &A) {
    A(Origin, Remedy, Obstacle);
  }
};

std::vector<OriginFix> collectOriginFixes(const ParsedUnit &Unit);

} // namespace launchlint

#endif // LAUNCHLINT_FIX_ORIGINFIX_H
