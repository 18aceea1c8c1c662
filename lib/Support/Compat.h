//===- Compat.h - Differences between LLVM versions -----------------------===//
//
// launchlint builds against LLVM 19 to 22. Every test of the version stands in
// this file.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_SUPPORT_COMPAT_H
#define LAUNCHLINT_SUPPORT_COMPAT_H

#include "llvm/Config/llvm-config.h"

#if LLVM_VERSION_MAJOR >= 22
/// Declares clang::createInvocation.
#define LAUNCHLINT_CREATE_INVOCATION_H "clang/Driver/CreateInvocationFromArgs.h"
/// Declares clang::tidy::ClangTidyModuleRegistry.
#define LAUNCHLINT_TIDY_REGISTRY_H "clang-tidy/ClangTidyModule.h"
#else
#define LAUNCHLINT_CREATE_INVOCATION_H "clang/Frontend/Utils.h"
#define LAUNCHLINT_TIDY_REGISTRY_H "clang-tidy/ClangTidyModuleRegistry.h"
#endif

namespace launchlint {

/// Clang 19 takes a toolkit version that it does not know for a very old one,
/// so it must be told of 12.3 at most.
constexpr bool KnowsNewToolkits = LLVM_VERSION_MAJOR >= 22;

} // namespace launchlint

#endif // LAUNCHLINT_SUPPORT_COMPAT_H
