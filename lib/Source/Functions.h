//===- Functions.h - Finds the user's functions ---------------------------===//
//
// Methods, template patterns and their instantiations count, but not the
// lambdas and local classes within bodies, nor anything in a system header.
// Bodies are not walked.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_SOURCE_FUNCTIONS_H
#define LAUNCHLINT_SOURCE_FUNCTIONS_H

#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/ArrayRef.h"
#include <vector>

namespace clang {
class ASTContext;
class Decl;
class FunctionDecl;
class SourceManager;
class VarDecl;
} // namespace clang

namespace launchlint {

using FunctionList = std::vector<const clang::FunctionDecl *>;

struct UserCode {
  FunctionList Functions;
  /// The globals and static members that have an initializer or are pointers,
  /// unless precompiled.
  std::vector<const clang::VarDecl *> Variables;
};

/// The user's files in the precompiled header. This reads every one of its
/// source locations.
std::vector<clang::FileID> precompiledUserFiles(const clang::SourceManager &SM);

/// The functions of the precompiled files that are named, and then all that
/// were parsed, in source order.
UserCode collectFunctions(clang::ASTContext &Context,
                          llvm::ArrayRef<clang::FileID> Precompiled = {});

/// The functions in these declarations alone, with all the instances of each
/// kernel among them.
UserCode collectFunctionsIn(clang::ASTContext &Context,
                            llvm::ArrayRef<const clang::Decl *> Declarations);

} // namespace launchlint

#endif // LAUNCHLINT_SOURCE_FUNCTIONS_H
