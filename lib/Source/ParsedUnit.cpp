//===- ParsedUnit.cpp - One parsed translation unit -----------------------===//
//
// A late instantiation takes place where all others do, at the end of the file.
//
//===----------------------------------------------------------------------===//

#include "Source/ParsedUnit.h"
#include "clang/Sema/Sema.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace launchlint {

static void instantiateLate(Sema &S, llvm::function_ref<void()> Instantiate) {
  // The parser has left the file's scope, in which builtins are looked up.
  llvm::SaveAndRestore Scope(S.TUScope, S.getCurScope());
  // The file has been judged by now. A body with errors stays unknown.
  DiagnosticsEngine &Diags = S.getDiagnostics();
  bool WasQuiet = Diags.getSuppressAllDiagnostics();
  Diags.setSuppressAllDiagnostics(true);
  Instantiate();
  Diags.setSuppressAllDiagnostics(WasQuiet);
}

bool ParsedUnit::leavesToDevicePass(const FunctionDecl &F) const {
  return LeftToDevicePass.contains(F.getCanonicalDecl());
}

const FunctionDecl *ParsedUnit::putOffPattern(const FunctionDecl &F) const {
  const auto *Method = dyn_cast<CXXMethodDecl>(&F);
  if (!Instantiator || !InstantiationsLeft || F.isDefined() ||
      !F.isImplicitlyInstantiable() || F.isDependentContext() ||
      !(F.isUsed() || (Method && Method->isVirtual())))
    return nullptr;
  const FunctionDecl *Pattern = F.getTemplateInstantiationPattern();
  return Pattern && Pattern->hasBody(Pattern) ? Pattern : nullptr;
}

const FunctionDecl *ParsedUnit::definitionOf(const FunctionDecl &F) const {
  if (putOffPattern(F)) {
    --InstantiationsLeft;
    SourceLocation Point = F.getPointOfInstantiation();
    instantiateLate(*Instantiator, [&] {
      Instantiator->InstantiateFunctionDefinition(
          Point.isValid() ? Point : F.getLocation(),
          const_cast<FunctionDecl *>(&F));
    });
  }
  return F.getDefinition();
}

void ParsedUnit::complete(QualType Type) const {
  const CXXRecordDecl *Class =
      Type.isNull() ? nullptr : Type->getAsCXXRecordDecl();
  if (Instantiator && Class && !Class->hasDefinition())
    instantiateLate(*Instantiator, [&] {
      Instantiator->isCompleteType(Class->getLocation(), Type);
    });
}

void putOff(FunctionDecl &Instance, Sema &S) {
  auto &Queue = S.PendingInstantiations;
  if (Queue.empty() || Queue.back().first != &Instance)
    return;
  Queue.pop_back();
  // Sema would otherwise complain at the end that it was never defined.
  Instance.setIsUsed();
}

} // namespace launchlint
