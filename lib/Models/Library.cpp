//===- Library.cpp - Recognises the libraries that are modelled -----------===//
//
// Inline namespaces, which hold version numbers, are passed over.
//
//===----------------------------------------------------------------------===//

#include "Models/Library.h"
#include "Models/Algorithms.h"
#include "Models/ModelTable.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/Expr.h"

using namespace clang;

namespace launchlint {

StringRef identifierOf(const NamedDecl &D) {
  return D.getIdentifier() ? D.getName() : "";
}

Library libraryOf(const Decl &D) {
  StringRef Outer, Inner;
  for (const DeclContext *Scope = D.getDeclContext(); Scope;
       Scope = Scope->getParent())
    if (const auto *Namespace = dyn_cast<NamespaceDecl>(Scope);
        Namespace && !Namespace->isInline())
      Inner = std::exchange(Outer, identifierOf(*Namespace));
  if (Outer == "std" || Outer == "__gnu_cxx")
    return Library::Standard;
  if (Outer == "cuda" && Inner == "std")
    return Library::CudaStd;
  if (Outer == "thrust" || Inner == "thrust")
    return Library::Thrust;
  return Outer == "cub" || Inner == "cub" ? Library::Cub : Library::None;
}

bool isInNamespace(const Decl &D, StringRef Name) {
  for (const DeclContext *Scope = D.getDeclContext(); Scope;
       Scope = Scope->getParent())
    if (const auto *Namespace = dyn_cast<NamespaceDecl>(Scope);
        Namespace && identifierOf(*Namespace) == Name)
      return true;
  return false;
}

std::string plainQualifiedName(const NamedDecl &D) {
  std::string Name = D.getNameAsString();
  for (const DeclContext *Scope = D.getDeclContext(); Scope;
       Scope = Scope->getParent()) {
    const auto *Outer = dyn_cast<NamedDecl>(Scope);
    if (Outer && Outer->getIdentifier() && !Scope->isInlineNamespace())
      Name = (Outer->getName() + "::" + Name).str();
  }
  return Name;
}

/// The headers of libstdc++ and libc++ that hold thin wrappers around values.
static bool isTransparent(StringRef Header) {
  static constexpr llvm::StringLiteral Headers[] = {"addressof.h",
                                                    "aligned_buffer.h",
                                                    "array",
                                                    "bind.h",
                                                    "compressed_pair.h",
                                                    "construct_at.h",
                                                    "enable_special_members.h",
                                                    "exchange.h",
                                                    "function.h",
                                                    "functional",
                                                    "invoke.h",
                                                    "move.h",
                                                    "new",
                                                    "optional",
                                                    "pair.h",
                                                    "ptr_traits.h",
                                                    "queue",
                                                    "range_access.h",
                                                    "ranges_base.h",
                                                    "reference_wrapper.h",
                                                    "refwrap.h",
                                                    "span",
                                                    "stack",
                                                    "std_function.h",
                                                    "stl_construct.h",
                                                    "stl_iterator.h",
                                                    "stl_pair.h",
                                                    "stl_queue.h",
                                                    "stl_stack.h",
                                                    "swap.h",
                                                    "tuple",
                                                    "unique_ptr.h",
                                                    "utility",
                                                    "variant",
                                                    "wrap_iter.h"};
  return llvm::is_contained(Headers, Header);
}

bool isFollowed(const FunctionDecl &F, StringRef Header) {
  switch (libraryOf(F)) {
  case Library::Standard:
    return isTransparent(Header);
  case Library::Thrust:
    return !isAlgorithm(F) && !isInNamespace(F, "system") &&
           !isInNamespace(F, "cuda_cub") && !isInNamespace(F, "mr");
  case Library::Cub:
    return !isAlgorithm(F);
  default:
    return true;
  }
}

bool holdsWantedBodies(StringRef Header) {
  // The other wrappers are constexpr, and so never skipped.
  return llvm::is_contained(
      {"function.h", "functional", "std_function.h", "tuple", "unique_ptr.h"},
      Header);
}

bool holdsCallable(const CXXRecordDecl &Class) {
  return llvm::is_contained(
      {"function", "thread", "jthread", "future", "packaged_task"},
      identifierOf(Class));
}

bool isHostOnlyClass(const CXXRecordDecl &Class) {
  StringRef Name = identifierOf(Class);
  Name.consume_front("unordered_");
  Name.consume_front("multi");
  return libraryOf(Class) == Library::Standard &&
         (holdsCallable(Class) ||
          llvm::is_contained({"basic_ios", "basic_string", "deque",
                              "forward_list", "list", "map", "mutex", "set",
                              "shared_ptr", "unique_ptr", "vector", "weak_ptr"},
                             Name));
}

bool lacksDeviceCode(const FunctionDecl &F) {
  return isStandard(F) &&
         (isa<CXXMethodDecl>(F) || F.getOverloadedOperator() == OO_LessLess ||
          llvm::is_contained({"accumulate", "drand48", "exit", "fprintf",
                              "rand", "random", "snprintf", "sort", "sprintf",
                              "srand", "time"},
                             identifierOf(F)));
}

const Expr *roundedInteger(const Expr &E) {
  const auto *Call = dyn_cast<CallExpr>(E.IgnoreParens());
  const FunctionDecl *Callee =
      Call && Call->getNumArgs() == 1 ? Call->getDirectCallee() : nullptr;
  if (!Callee ||
      !llvm::is_contained({"ceil", "ceilf"}, identifierOf(*Callee)) ||
      !isStandard(*Callee))
    return nullptr;
  const Expr *Operand = Call->getArg(0)->IgnoreParens();
  while (isa<CastExpr>(Operand) && Operand->getType()->isRealFloatingType())
    Operand = cast<CastExpr>(Operand)->getSubExpr()->IgnoreParens();
  return Operand->getType()->isIntegerType() ? Operand : nullptr;
}

/// The first template argument of a standard function with one of these names.
static QualType typeGivenTo(const FunctionDecl &F, ArrayRef<StringRef> Names) {
  const TemplateArgumentList *Arguments = F.getTemplateSpecializationArgs();
  return Arguments && Arguments->size() &&
                 Arguments->get(0).getKind() == TemplateArgument::Type &&
                 llvm::is_contained(Names, identifierOf(F)) &&
                 libraryOf(F) == Library::Standard
             ? Arguments->get(0).getAsType()
             : QualType();
}

const CXXRecordDecl *classMadeBy(const FunctionDecl &F) {
  QualType Type = typeGivenTo(F, {"make_shared", "make_unique"});
  return Type.isNull() ? nullptr : Type->getAsCXXRecordDecl();
}

QualType typePlacedBy(const FunctionDecl &F) {
  const auto *Class =
      dyn_cast<ClassTemplateSpecializationDecl>(F.getDeclContext());
  if (!Class)
    return typeGivenTo(F, {"allocate_shared", "construct_at"});
  QualType Deleter =
      Class->getName() == "unique_ptr" ? typeNamed(Class, "1") : QualType();
  const CXXRecordDecl *Deleting =
      Deleter.isNull() ? nullptr : Deleter->getAsCXXRecordDecl();
  bool IsPlaced = Deleter.isNull()
                      ? libraryOf(*Class) == Library::Thrust &&
                            !Class->getName().starts_with("host_")
                      : !Deleting || libraryOf(*Deleting) != Library::Standard;
  return IsPlaced ? typeNamed(Class, "0") : QualType();
}

bool packsBits(const CXXRecordDecl &Class) {
  const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(&Class);
  if (!Instance || Class.getName() != "vector" ||
      !Instance->getTemplateArgs().size())
    return false;
  const TemplateArgument &Element = Instance->getTemplateArgs()[0];
  return Element.getKind() == TemplateArgument::Type &&
         Element.getAsType()->isBooleanType();
}

bool isStandard(const FunctionDecl &F) {
  return libraryOf(F) == Library::Standard ||
         (F.isExternC() && !identifierOf(F).starts_with("cu"));
}

bool writesScalarsOnly(const FunctionDecl &F) {
  return identifierOf(F).starts_with("cu") && !F.hasBody() &&
         !identifierOf(F).contains("Mem");
}

} // namespace launchlint
