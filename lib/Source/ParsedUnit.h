//===- ParsedUnit.h - One parsed translation unit -------------------------===//
//
// What every analysis of an AST starts from.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_SOURCE_PARSEDUNIT_H
#define LAUNCHLINT_SOURCE_PARSEDUNIT_H

#include "Config/Settings.h"
#include "Source/ArchRegions.h"
#include "Source/Functions.h"
#include "Target/Target.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace clang {
class QualType;
class Sema;
} // namespace clang

namespace launchlint {

struct ParsedUnit {
  clang::ASTContext &Context;
  clang::Preprocessor &PP;
  const ArchRegions &Regions;
  const Settings &Options;
  const Target &GPU;
  /// The functions in which to look for findings.
  FunctionList Functions;
  std::vector<const clang::VarDecl *> Variables;
  /// Set where Functions leaves some out. A fix must still see them all.
  llvm::function_ref<FunctionList()> FindAllFunctions;
  /// Set where instantiations were put off. Never in a compiler, whose code
  /// would change.
  clang::Sema *Instantiator = nullptr;
  /// The instances of kernels that the host pass leaves to the device's. They
  /// are not among the Functions.
  llvm::DenseSet<const clang::FunctionDecl *> LeftToDevicePass;
  /// The code is being built by a compiler that lacks __grid_constant__.
  bool CompilerIgnoresAnnotation = false;
  /// Made one at a time, they escape Clang's limit on a template's recursion.
  mutable unsigned InstantiationsLeft = 20000;

  FunctionList allFunctions() const {
    return FindAllFunctions ? FindAllFunctions() : Functions;
  }

  bool leavesToDevicePass(const clang::FunctionDecl &F) const;
  /// The definition that F would be instantiated from, if that was put off.
  const clang::FunctionDecl *putOffPattern(const clang::FunctionDecl &F) const;
  /// The definition of a function that is called, instantiated now if it was
  /// put off; null if there is none.
  const clang::FunctionDecl *definitionOf(const clang::FunctionDecl &F) const;
  /// Instantiates a class that only a function that was put off would use.
  void complete(clang::QualType Type) const;
};

/// Takes the instantiation that Sema has just queued off its queue.
void putOff(clang::FunctionDecl &Instance, clang::Sema &S);

} // namespace launchlint

#endif // LAUNCHLINT_SOURCE_PARSEDUNIT_H
