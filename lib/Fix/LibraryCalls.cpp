//===- LibraryCalls.cpp - What library functions do with a pointer --------===//
//
// The models say what a function does. Beyond them, a free function template of
// the standard library or Thrust that returns no object counts as an algorithm.
// The asynchronous copies are unknown: they wait for pageable memory, and would
// not wait for managed memory.
//
//===----------------------------------------------------------------------===//

#include "Fix/LibraryCalls.h"
#include "Fix/FunctionBody.h"
#include "Models/Library.h"
#include "Models/ModelTable.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace launchlint {
namespace {

/// Whether the argument is the host's side of a copy to or from the device.
bool stagesForDevice(const CallExpr &Copy, unsigned Index) {
  if (Index > 1 || Copy.getNumArgs() != 4)
    return true;
  const Expr *Other = Copy.getArg(1 - Index)->IgnoreParenCasts();
  const auto *Kind = dyn_cast<DeclRefExpr>(Copy.getArg(3)->IgnoreImpCasts());
  std::string Direction = Kind ? Kind->getDecl()->getNameAsString() : "";
  const auto *Address = dyn_cast<UnaryOperator>(Other);
  if (Direction == "cudaMemcpyDefault")
    return !Other->getType()->isArrayType() &&
           !(Address && isa<DeclRefExpr>(Address->getSubExpr()));
  return Index == 0 ? !StringRef(Direction).ends_with("ToDevice")
                    : !StringRef(Direction).starts_with("cudaMemcpyDevice");
}

} // namespace

bool isHostAllocation(const Stmt *S) {
  if (isa<CXXNewExpr>(S))
    return true;
  StringRef Name = calleeName(S);
  if (Name != "malloc" && Name != "calloc")
    return false;
  const auto &Call = cast<CallExpr>(*S);
  return Call.getDirectCallee()->isExternC() &&
         Call.getNumArgs() == (Name == "malloc" ? 1 : 2);
}

bool copiesElements(const CXXConstructExpr &Construct) {
  const CXXRecordDecl *Class = Construct.getConstructor()->getParent();
  return Class->isInStdNamespace() &&
         (Class->getName() == "basic_string" ||
          (Class->getName() == "vector" && Construct.getNumArgs() >= 2 &&
           Construct.getArg(0)->getType()->isPointerType()));
}

LibraryEffect libraryEffect(const CallExpr &Call, unsigned Argument,
                            const Settings &Options) {
  const FunctionDecl &Callee = *Call.getDirectCallee();
  ModelTable Table(Options);
  auto Does = [Models = Table.modelsOf(Callee)](Primitive What) {
    return !Models.empty() && Models.front()->Body.findCall(What);
  };
  bool IsAlgorithm =
      Callee.isTemplateInstantiation() && !isa<CXXMethodDecl>(Callee) &&
      (Call.getType()->isScalarType() || Call.getType()->isVoidType());
  // The fix turns a release into cudaFree.
  if (Does(Primitive::Free) || Does(Primitive::FreeAs))
    return llvm::is_contained({"free", "cudaFree"}, calleeName(&Call))
               ? LibraryEffect::Releases
               : LibraryEffect::Unknown;
  if (Does(Primitive::Symbol) ||
      (!isStandard(Callee) && calleeName(&Call).contains("Symbol")))
    return LibraryEffect::NamesSymbol;
  if (calleeName(&Call) == "cudaMemcpy")
    return stagesForDevice(Call, Argument) ? LibraryEffect::Stages
                                           : LibraryEffect::AccessesAnywhere;
  if (calleeName(&Call) == "cudaMemset" ||
      (IsAlgorithm && libraryOf(Callee) == Library::Thrust))
    return LibraryEffect::AccessesAnywhere;
  bool UsesMemory =
      llvm::any_of(ArrayRef{Primitive::Copy, Primitive::Fill, Primitive::Read,
                            Primitive::Touch, Primitive::Print},
                   Does);
  if ((UsesMemory && isStandard(Callee) && !Does(Primitive::Yield)) ||
      Callee.getOverloadedOperator() == OO_LessLess ||
      (IsAlgorithm && Callee.isInStdNamespace()))
    return LibraryEffect::Accesses;
  return LibraryEffect::Unknown;
}

} // namespace launchlint
