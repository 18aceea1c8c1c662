//===- Compat.h - Differences between LLVM versions -----------------------===//
//
// launchlint builds against LLVM 19 to 22. Every test of the version stands in
// this file.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_SUPPORT_COMPAT_H
#define LAUNCHLINT_SUPPORT_COMPAT_H

#include "llvm/ADT/SetVector.h"
#include "llvm/Config/llvm-config.h"

#if LLVM_VERSION_MAJOR >= 22
/// Declares clang::tidy::ClangTidyModuleRegistry.
#define LAUNCHLINT_TIDY_REGISTRY_H "clang-tidy/ClangTidyModule.h"
#else
#define LAUNCHLINT_TIDY_REGISTRY_H "clang-tidy/ClangTidyModuleRegistry.h"
#endif

namespace clang {
class Decl;
} // namespace clang

namespace launchlint {

/// Older versions warn of __grid_constant__, and keep the copy.
constexpr bool KnowsGridConstant = LLVM_VERSION_MAJOR >= 20;

/// Clang 19 announces pack indexing, and then rejects CCCL's use of it.
constexpr bool HasBrokenPackIndexing = LLVM_VERSION_MAJOR == 19;

/// Sema's list of the functions to search for errors that it held back, or null
/// where it is private.
template <class Sema> auto *deferredErrorRoots([[maybe_unused]] Sema &S) {
#if LLVM_VERSION_MAJOR >= 22
  return &S.DeclsToCheckForDeferredDiags;
#else
  return static_cast<llvm::SmallSetVector<clang::Decl *, 4> *>(nullptr);
#endif
}

} // namespace launchlint

#endif // LAUNCHLINT_SUPPORT_COMPAT_H
