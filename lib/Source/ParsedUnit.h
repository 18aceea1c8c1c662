//===- ParsedUnit.h - One parsed translation unit -------------------------===//
//
// What every analysis of an AST starts from.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_SOURCE_PARSEDUNIT_H
#define LAUNCHLINT_SOURCE_PARSEDUNIT_H

#include "Config/Settings.h"
#include "Source/ArchRegions.h"
#include "Target/Target.h"
#include <vector>

namespace clang {
class ASTContext;
class FunctionDecl;
} // namespace clang

namespace launchlint {

struct ParsedUnit {
  clang::ASTContext &Context;
  clang::Preprocessor &PP;
  const ArchRegions &Regions;
  const Settings &Options;
  const Target &GPU;
  /// The result of collectFunctions.
  std::vector<const clang::FunctionDecl *> Functions;
};

/// Every function declaration outside system headers, in source order: methods,
/// template patterns and their instantiations too, but not the lambdas and
/// local classes within bodies. Bodies are not walked. A precompiled header is
/// searched only if it may hold user code, as an editor's preamble does.
std::vector<const clang::FunctionDecl *>
collectFunctions(clang::ASTContext &Context, bool PrecompiledUserCode = true);

} // namespace launchlint

#endif // LAUNCHLINT_SOURCE_PARSEDUNIT_H
