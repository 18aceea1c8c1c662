//===- LibraryCalls.cpp - What library functions do with a pointer --------===//
//
// A free function template of the standard library or Thrust that returns no
// object counts as an algorithm. The asynchronous copies are unknown: they
// wait for pageable memory, and would not wait for managed memory.
//
//===----------------------------------------------------------------------===//

#include "Fix/LibraryCalls.h"
#include "Fix/FunctionBody.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace launchlint {
namespace {

bool onlyAccessesMemory(StringRef Name) {
  static constexpr StringRef Names[] = {
      "fgets",  "fprintf",  "fputs",   "fread",   "fscanf", "fwrite",
      "memcmp", "memcpy",   "memmove", "memset",  "printf", "puts",
      "qsort",  "read",     "scanf",   "sprintf", "sscanf", "strcat",
      "strcmp", "snprintf", "strcpy",  "strncpy", "strlen", "write"};
  return llvm::is_contained(Names, Name);
}

bool isWithinNamespace(const Decl &D, StringRef Name) {
  for (const DeclContext *C = D.getDeclContext(); C; C = C->getParent())
    if (const auto *Space = dyn_cast<NamespaceDecl>(C);
        Space && Space->getName() == Name)
      return true;
  return false;
}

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

LibraryEffect libraryEffect(const CallExpr &Call, unsigned Argument) {
  const FunctionDecl &Callee = *Call.getDirectCallee();
  StringRef Name = calleeName(&Call);
  bool IsAlgorithm =
      Callee.isTemplateInstantiation() && !isa<CXXMethodDecl>(Callee) &&
      (Call.getType()->isScalarType() || Call.getType()->isVoidType());
  if (Name == "free" || Name == "cudaFree")
    return LibraryEffect::Releases;
  if (Name.starts_with("cuda") && Name.contains("Symbol"))
    return LibraryEffect::NamesSymbol;
  if (Name == "cudaMemcpy" && stagesForDevice(Call, Argument))
    return LibraryEffect::Stages;
  if (Name == "cudaMemcpy" || Name == "cudaMemset" ||
      (IsAlgorithm && isWithinNamespace(Callee, "thrust")))
    return LibraryEffect::AccessesAnywhere;
  if (onlyAccessesMemory(Name) ||
      Callee.getOverloadedOperator() == OO_LessLess ||
      (IsAlgorithm && Callee.isInStdNamespace()))
    return LibraryEffect::Accesses;
  return LibraryEffect::Unknown;
}

} // namespace launchlint
