//===- Annotation.h - Recognises __grid_constant__ ------------------------===//
//
// Projects hide the annotation in macros that are empty in the host pass,
// under Clang or for old targets. The AST then has no attribute, so the source
// text decides.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_KERNEL_ANNOTATION_H
#define LAUNCHLINT_KERNEL_ANNOTATION_H

#include "llvm/ADT/StringRef.h"

namespace clang {
class FunctionDecl;
class Preprocessor;
} // namespace clang

namespace launchlint {

struct KernelFamily;
struct KernelInstance;
struct ParsedUnit;

/// Whether a parameter of a declaration is annotated for some target.
bool isAnnotated(const clang::FunctionDecl &Kernel, unsigned Index,
                 const ParsedUnit &Unit);

/// Whether every declaration of an instance annotates its parameter.
bool isAnnotated(const KernelFamily &Family, const KernelInstance &Instance,
                 unsigned Index, const ParsedUnit &Unit);

/// Whether a macro is defined both as __grid_constant__ and as nothing.
bool isGuardedAnnotation(llvm::StringRef Macro, clang::Preprocessor &PP);

} // namespace launchlint

#endif // LAUNCHLINT_KERNEL_ANNOTATION_H
