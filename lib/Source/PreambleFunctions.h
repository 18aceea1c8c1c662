//===- PreambleFunctions.h - Functions of a known preamble ----------------===//
//
// Searching a precompiled header for the user's files reads every one of its
// source locations, which costs as much as an editor's whole parse. A caller
// that saw the header being built can name the files.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_SOURCE_PREAMBLEFUNCTIONS_H
#define LAUNCHLINT_SOURCE_PREAMBLEFUNCTIONS_H

#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/ArrayRef.h"
#include <vector>

namespace clang {
class ASTContext;
class FunctionDecl;
} // namespace clang

namespace launchlint {

/// collectFunctions, given the user's files in the precompiled header.
std::vector<const clang::FunctionDecl *>
collectFunctionsWith(clang::ASTContext &Context,
                     llvm::ArrayRef<clang::FileID> Precompiled);

} // namespace launchlint

#endif // LAUNCHLINT_SOURCE_PREAMBLEFUNCTIONS_H
