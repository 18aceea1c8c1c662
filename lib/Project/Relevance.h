//===- Relevance.h - Library code that no finding needs -------------------===//
//
// Most of a parse goes on libraries. The command leaves out those parts that
// can neither hold the project's pointers nor bring any of its code into being.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_PROJECT_RELEVANCE_H
#define LAUNCHLINT_PROJECT_RELEVANCE_H

#include "llvm/ADT/DenseMap.h"

namespace clang {
class CXXRecordDecl;
class Decl;
class FunctionDecl;
class QualType;

class TemplateArgument;
} // namespace clang

namespace launchlint {

/// Whether no finding can depend on the body of this function.
bool isBodyIrrelevant(const clang::Decl &Function);

/// Picks the instantiations that can wait until an analysis asks for them. It
/// never asks for the insides of a Thrust algorithm, for one.
class LibraryInstances {
public:
  bool canWait(const clang::FunctionDecl &Instance);

private:
  /// Whether library code that is given this could instantiate a template of
  /// the project's.
  /// @{
  bool offersTemplates(const clang::Decl &Instance);
  bool offersTemplates(const clang::TemplateArgument &Argument);
  bool offersTemplates(clang::QualType Type);
  bool classOffersTemplates(const clang::CXXRecordDecl &Class);
  /// @}

  llvm::DenseMap<const clang::CXXRecordDecl *, bool> Classes;
  unsigned Depth = 0;
};

} // namespace launchlint

#endif // LAUNCHLINT_PROJECT_RELEVANCE_H
