//===- Relevance.h - Library code that no finding needs -------------------===//
//
// Most of a parse goes on libraries. The command leaves out those parts that
// can neither hold the project's pointers nor bring any of its code into being.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_PARSE_RELEVANCE_H
#define LAUNCHLINT_PARSE_RELEVANCE_H

#include "Models/ModelTable.h"
#include "Target/Target.h"
#include "llvm/ADT/DenseSet.h"

namespace clang {

class Decl;
class FunctionDecl;
class Type;
} // namespace clang

namespace launchlint {

class LibraryBodies {
public:
  /// Whether no finding can depend on the body of this function.
  bool isIrrelevant(const clang::Decl &Function);

private:
  /// A precompiled header serves files with any settings.
  Settings Defaults;
  ModelTable Models{Defaults};
};

/// Picks the instantiations that can wait until an analysis asks for them. It
/// never asks for the insides of a Thrust algorithm, for one.
class LibraryInstances {
public:
  bool canWait(const clang::FunctionDecl &Instance);

private:
  /// Types that lead to no template of the project's.
  llvm::DenseSet<const clang::Type *> Harmless;
};

/// Whether the host pass needs no more of a kernel than its parameters, if the
/// device pass has its body: none is large enough for a check to follow it.
bool isPlainKernel(const clang::FunctionDecl &Instance, const Settings &Options,
                   const Target &GPU);

} // namespace launchlint

#endif // LAUNCHLINT_PARSE_RELEVANCE_H
