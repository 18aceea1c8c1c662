//===- Relevance.cpp - Library code that no finding needs -----------------===//
//
// A library's template reaches the project's templates only through its own
// arguments. So its instantiation can wait if those name nothing but libraries
// and plain classes, whose functions are all there already.
//
//===----------------------------------------------------------------------===//

#include "Project/Relevance.h"
#include "Launch/Library.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace launchlint {

/// Whether the first template parameter is a character type, as in strings,
/// streams and locales. Both libstdc++ and libc++ name it so.
static bool isOverCharacters(const TemplateDecl *Template) {
  if (!Template || Template->getTemplateParameters()->empty())
    return false;
  const IdentifierInfo *Name =
      Template->getTemplateParameters()->getParam(0)->getIdentifier();
  return Name && Name->isStr("_CharT");
}

bool isBodyIrrelevant(const Decl &D) {
  const FunctionDecl *Function = D.getAsFunction();
  if (!Function || Function->hasAttr<CUDADeviceAttr>() ||
      !D.getASTContext().getSourceManager().isInSystemHeader(D.getLocation()))
    return false;
  // The CPU's vector intrinsics.
  if (Function->hasAttr<TargetAttr>() && Function->hasAttr<AlwaysInlineAttr>())
    return true;
  if (!Function->getEnclosingNamespaceContext()->isStdNamespace())
    return false;
  // Other templates may hold the user's pointers, or run the user's code.
  const auto *Class = dyn_cast<CXXRecordDecl>(Function->getDeclContext());
  if (Function->getDescribedFunctionTemplate())
    return !Class &&
           isOverCharacters(Function->getDescribedFunctionTemplate()) &&
           Function->getDescribedFunctionTemplate()
                   ->getTemplateParameters()
                   ->size() <= 3;
  return !Function->isDependentContext() ||
         (Class && isOverCharacters(Class->getDescribedClassTemplate()));
}

/// Other system headers may be a framework that launches the project's code.
static bool isInKnownLibrary(const Decl &D) {
  const SourceManager &SM = D.getASTContext().getSourceManager();
  return libraryOf(D) != Library::None &&
         SM.isInSystemHeader(SM.getExpansionLoc(D.getLocation()));
}

bool LibraryInstances::canWait(const FunctionDecl &Instance) {
  return isInKnownLibrary(Instance) && !offersTemplates(Instance);
}

bool LibraryInstances::offersTemplates(const Decl &Instance) {
  for (const Decl *Level = &Instance; !isa<TranslationUnitDecl>(Level);
       Level = cast<Decl>(Level->getDeclContext())) {
    const TemplateArgumentList *Arguments = nullptr;
    if (const auto *Function = dyn_cast<FunctionDecl>(Level))
      Arguments = Function->getTemplateSpecializationArgs();
    else if (const auto *Class =
                 dyn_cast<ClassTemplateSpecializationDecl>(Level))
      Arguments = &Class->getTemplateArgs();
    if (Arguments && llvm::any_of(Arguments->asArray(), [&](const auto &One) {
          return offersTemplates(One);
        }))
      return true;
  }
  return false;
}

bool LibraryInstances::offersTemplates(const TemplateArgument &Argument) {
  switch (Argument.getKind()) {
  case TemplateArgument::Type:
    return offersTemplates(Argument.getAsType());
  case TemplateArgument::Pack:
    return llvm::any_of(Argument.pack_elements(),
                        [&](const auto &One) { return offersTemplates(One); });
  case TemplateArgument::Template: {
    const TemplateDecl *Template = Argument.getAsTemplate().getAsTemplateDecl();
    return !Template || !isInKnownLibrary(*Template);
  }
  case TemplateArgument::Integral:
  case TemplateArgument::NullPtr:
    return false;
  default:
    return true;
  }
}

bool LibraryInstances::offersTemplates(QualType Type) {
  constexpr unsigned MaxDepth = 128;
  llvm::SaveAndRestore Nesting(Depth, Depth + 1);
  if (Depth > MaxDepth || Type->isMemberPointerType())
    return true;
  if (QualType Pointee = Type->getPointeeType(); !Pointee.isNull())
    return offersTemplates(Pointee);
  if (const ArrayType *Array = Type->getAsArrayTypeUnsafe())
    return offersTemplates(Array->getElementType());
  if (const auto *Function = Type->getAs<FunctionProtoType>())
    return offersTemplates(Function->getReturnType()) ||
           llvm::any_of(Function->param_types(),
                        [&](QualType One) { return offersTemplates(One); });
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (!Class)
    return false;
  // A class that leads back to itself is taken to offer some.
  Class = Class->getCanonicalDecl();
  if (auto [Known, IsNew] = Classes.try_emplace(Class, true); !IsNew)
    return Known->second;
  bool Offers = classOffersTemplates(*Class);
  return Classes[Class] = Offers;
}

bool LibraryInstances::classOffersTemplates(const CXXRecordDecl &Class) {
  if (isInKnownLibrary(Class))
    return offersTemplates(Class);
  const CXXRecordDecl *Whole = usableDefinition(&Class);
  // The toolkit's handles, such as streams, are never defined.
  if (!Whole)
    return !Class.getASTContext().getSourceManager().isInSystemHeader(
               Class.getLocation()) ||
           isa<ClassTemplateSpecializationDecl>(Class);
  // A lambda's body is instantiated with the function around it.
  if (Whole->isLambda() ? Whole->isGenericLambda()
                        : Whole->getTemplateInstantiationPattern() != nullptr)
    return true;
  for (const Decl *Member : Whole->decls()) {
    const auto *Field = dyn_cast<FieldDecl>(Member);
    if (Field ? offersTemplates(Field->getType())
              : !Whole->isLambda() && isa<TemplateDecl, FriendDecl>(Member))
      return true;
  }
  return llvm::any_of(Whole->bases(), [&](const CXXBaseSpecifier &Base) {
    return offersTemplates(Base.getType());
  });
}

} // namespace launchlint
