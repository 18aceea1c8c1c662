//===- Frontend.h - Runs Clang on one file --------------------------------===//
//
// This is what the parse of a source file and the making of a precompiled
// header have in common. It runs in a process of its own, and frees nothing.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_PARSE_FRONTEND_H
#define LAUNCHLINT_PARSE_FRONTEND_H

#include "Parse/ParserFiles.h"
#include "Source/BuildMacros.h"
#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace clang {
class CompilerInvocation;
class FrontendAction;
class Sema;
} // namespace clang

namespace launchlint {

enum class Pass : uint8_t { Host, Device };

/// An error in a function that only the device runs, or in a function template
/// that it instantiates.
struct DeviceError {
  /// Where that function is declared, and where the error stands.
  std::string Function, Place;
  std::string Message;

  template <class Archive> void fields(Archive &A) {
    A(Function, Place, Message);
  }
};

struct ParseErrors {
  /// The first few, each as "file:line:column: message".
  std::vector<std::string> Messages;
  unsigned Count = 0;
  /// The first is one of syntax or preprocessing in the user's code, on which
  /// Clang and nvcc agree.
  bool BeginsWithSyntaxError = false;
  /// The files in which errors and their notes stand.
  llvm::DenseSet<clang::FileID> Files;

  /// Once this is set, errors in device code go to the list below and are not
  /// counted.
  const clang::Sema *Parser = nullptr;
  std::vector<DeviceError> InDeviceCode;
};

/// One try at parsing a file. Its errors may call for repairs, and another try.
struct ParseAttempt {
  ParserFiles &Files;
  bool MayRetry;
  size_t RepairsBefore = Files.repairs().size();
  ParseErrors Errors;

  bool willRetry() const {
    return MayRetry && Files.repairs().size() != RepairsBefore;
  }
};

/// Flags are a job's ClangFlags, and the flag that chooses the pass. Errors is
/// filled in as they occur, so the action can see them.
void runClang(llvm::ArrayRef<std::string> Flags, llvm::StringRef File,
              llvm::IntrusiveRefCntPtr<ParserFiles> Files,
              llvm::function_ref<void(clang::CompilerInvocation &)> Adjust,
              std::unique_ptr<clang::FrontendAction> Action,
              ParseErrors &Errors);

/// Has the preprocessor read the code as the project's own compiler does.
void readAsBuilt(clang::Preprocessor &PP, ClangView View = {});

/// Those of a precompiled header are left out.
std::vector<clang::FileID> filesParsed(const clang::SourceManager &SM);

/// Marks those outside system headers as the user's, and returns their hashes
/// by their paths.
std::map<std::string, uint64_t> markUserFiles(const clang::SourceManager &SM,
                                              ParserFiles &Files);

/// The flag that has Clang run this pass over CUDA code.
std::string flagFor(Pass Which);

/// At the end of the file, Clang would go through thousands of the functions
/// that it has parsed so far, for warnings and errors that do not count here.
void dropIdleWork(clang::Sema &S);

} // namespace launchlint

#endif // LAUNCHLINT_PARSE_FRONTEND_H
