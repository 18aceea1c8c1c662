//===- Frontend.h - Runs Clang on one file --------------------------------===//
//
// This is what the parse of a source file and the making of a precompiled
// header have in common. It runs in a process of its own, and frees nothing.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_PROJECT_FRONTEND_H
#define LAUNCHLINT_PROJECT_FRONTEND_H

#include "Project/ParserFiles.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <memory>
#include <string>
#include <vector>

namespace clang {
class CompilerInvocation;

class FrontendAction;
} // namespace clang

namespace launchlint {

enum class Pass : uint8_t { Host, Device };

struct ParseErrors {
  /// The first few, each as "file:line:column: message".
  std::vector<std::string> Messages;
  unsigned Count = 0;
  /// The first is one of syntax or preprocessing in the user's code, on which
  /// Clang and nvcc agree.
  bool BeginsWithSyntaxError = false;
};

/// Flags are a job's ClangFlags, and the flag that chooses the pass. Errors is
/// filled in as they occur, so the action can see them.
void runClang(llvm::ArrayRef<std::string> Flags, llvm::StringRef File,
              llvm::IntrusiveRefCntPtr<ParserFiles> Files,
              llvm::function_ref<void(clang::CompilerInvocation &)> Adjust,
              std::unique_ptr<clang::FrontendAction> Action,
              ParseErrors &Errors);

/// The flag that has Clang run this pass over CUDA code.
std::string flagFor(Pass Which);

} // namespace launchlint

#endif // LAUNCHLINT_PROJECT_FRONTEND_H
