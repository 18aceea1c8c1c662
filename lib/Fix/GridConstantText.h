//===- GridConstantText.h - Declarations that only the text shows ---------===//
//
// Clang keeps no node for an explicit instantiation of a function template,
// nor for a file's directives, so these are found among the raw tokens.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_FIX_GRIDCONSTANTTEXT_H
#define LAUNCHLINT_FIX_GRIDCONSTANTTEXT_H

#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/StringRef.h"
#include <vector>

namespace clang {
class LangOptions;
} // namespace clang

namespace launchlint {

struct WrittenParam {
  /// Offsets of its first token, and of the comma or parenthesis that ends it.
  unsigned Begin = 0;
  unsigned End = 0;
  bool IsConst = false;
};

struct WrittenInstantiation {
  unsigned NameOffset = 0;
  std::vector<WrittenParam> Params;
};

/// Each 'template ... Name<...>(...)' of a file, in macros and in branches that
/// were not taken too. Text must be a whole buffer.
std::vector<WrittenInstantiation>
findExplicitInstantiations(llvm::StringRef Text, llvm::StringRef Name,
                           const clang::LangOptions &Language);

/// The start of the line after a file's leading directives, outside every
/// conditional but the include guard.
unsigned findEndOfDirectives(llvm::StringRef Text,
                             const clang::LangOptions &Language);

} // namespace launchlint

#endif // LAUNCHLINT_FIX_GRIDCONSTANTTEXT_H
