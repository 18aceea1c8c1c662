//===- Respellings.h - Changes to a file as Clang opens it ----------------===//
//
// A few lines of the toolkit are written for nvcc alone, and a project may keep
// launchlint's own annotations from every compiler but Clang. Both are changed
// in memory. Every line keeps its number, and a project's file keeps its
// offsets.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_SOURCE_RESPELLINGS_H
#define LAUNCHLINT_SOURCE_RESPELLINGS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>

namespace clang {
class Preprocessor;
} // namespace clang

namespace launchlint {

/// Call it before the file is parsed, and never in a compiler.
void respellFiles(clang::Preprocessor &PP);
/// For a main file that takes the place of the first.
void respellMainFile(clang::Preprocessor &PP);

/// What that makes of a project's file; nothing if it needs no change.
std::optional<std::string> revealAnnotations(llvm::StringRef Text);

/// The headers of the toolkit that may change, as an #include names them.
llvm::ArrayRef<llvm::StringLiteral> respelledHeaders();

/// The text of such a header for Clang; nothing if it needs no change.
std::optional<std::string> respellHeader(llvm::StringRef Path,
                                         llvm::StringRef Text, bool IsForNvcc);

} // namespace launchlint

#endif // LAUNCHLINT_SOURCE_RESPELLINGS_H
