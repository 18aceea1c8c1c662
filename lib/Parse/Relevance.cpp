//===- Relevance.cpp - Library code that no finding needs -----------------===//
//
// A library's template reaches the project's templates only through its own
// arguments. So its instantiation can wait if those name nothing but libraries
// and plain classes, whose functions are all there already.
//
//===----------------------------------------------------------------------===//

#include "Parse/Relevance.h"
#include "Checks/ParamCheck.h"
#include "Models/Library.h"
#include "Source/TypeParts.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Support/Path.h"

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

bool LibraryBodies::isIrrelevant(const Decl &D) {
  const FunctionDecl *Function = D.getAsFunction();
  if (Function && Models.computesNumber(*Function))
    return true;
  if (!Function || Function->hasAttr<CUDADeviceAttr>() ||
      !D.getASTContext().getSourceManager().isInSystemHeader(D.getLocation()))
    return false;
  // The CPU's vector intrinsics.
  if (Function->hasAttr<TargetAttr>() && Function->hasAttr<AlwaysInlineAttr>())
    return true;
  const SourceManager &SM = D.getASTContext().getSourceManager();
  if (!Function->getEnclosingNamespaceContext()->isStdNamespace() ||
      holdsWantedBodies(llvm::sys::path::filename(
          SM.getFilename(SM.getExpansionLoc(D.getLocation())))))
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

/// Whether a class outside the libraries is or has a template. If not, the
/// types that it holds are added to Parts.
static bool hasTemplates(const CXXRecordDecl &Class, NameParts &Parts) {
  const CXXRecordDecl *Whole = usableDefinition(&Class);
  // The toolkit's handles, such as streams, are never defined.
  if (!Whole)
    return isa<ClassTemplateSpecializationDecl>(Class) ||
           !Class.getASTContext().getSourceManager().isInSystemHeader(
               Class.getLocation());
  // A lambda's body is instantiated with the function around it.
  if (Whole->isLambda()
          ? Whole->isGenericLambda()
          : Whole->getTemplateInstantiationPattern() ||
                llvm::any_of(Whole->decls(),
                             llvm::IsaPred<TemplateDecl, FriendDecl>))
    return true;
  // A library only copies, compares and destroys members, so it never gets
  // behind a pointer among them.
  for (const FieldDecl *Field : Whole->fields())
    if (!Field->getType()->getBaseElementTypeUnsafe()->isPointerType())
      Parts.emplace_back(Field->getType());
  for (const CXXBaseSpecifier &Base : Whole->bases())
    Parts.emplace_back(Base.getType());
  return false;
}

/// Whether Part may lead a library to a template of the project's. If not,
/// what lies within it is added to Parts.
static bool offersTemplates(const TemplateArgument &Part, NameParts &Parts) {
  switch (Part.getKind()) {
  case TemplateArgument::Type:
    if (const CXXRecordDecl *Class = Part.getAsType()->getAsCXXRecordDecl();
        Class && !isInKnownLibrary(*Class))
      return hasTemplates(*Class, Parts);
    addNameParts(Part, Parts);
    return Part.getAsType()->isMemberPointerType();
  case TemplateArgument::Template: {
    const TemplateDecl *Template = Part.getAsTemplate().getAsTemplateDecl();
    return !Template || !isInKnownLibrary(*Template);
  }
  case TemplateArgument::Pack:
  case TemplateArgument::Integral:
  case TemplateArgument::NullPtr:
    addNameParts(Part, Parts);
    return false;
  default:
    return true;
  }
}

bool LibraryInstances::canWait(const FunctionDecl &Instance) {
  if (!isInKnownLibrary(Instance))
    return false;
  NameParts Pending;
  addNameParts(Instance, Pending);
  llvm::SmallPtrSet<const Type *, 16> Seen;
  while (!Pending.empty()) {
    TemplateArgument Part = Pending.pop_back_val();
    if (Part.getKind() == TemplateArgument::Type) {
      const Type *Plain = Part.getAsType().getCanonicalType().getTypePtr();
      if (Harmless.contains(Plain) || !Seen.insert(Plain).second)
        continue;
    }
    if (offersTemplates(Part, Pending))
      return false;
  }
  Harmless.insert(Seen.begin(), Seen.end());
  return true;
}

bool isPlainKernel(const FunctionDecl &Instance, const Settings &Options,
                   const Target &GPU) {
  std::optional<ParamLayout> Layout = Instance.hasAttr<CUDAGlobalAttr>()
                                          ? layOutParams(Instance)
                                          : std::nullopt;
  return Layout && Layout->Total <= paramLimit(GPU, Options) &&
         llvm::all_of(Layout->Params, [&](const Slot &Param) {
           // The two passes may not know a closure by the same name.
           return !holdsClosure(Param.Type) && Param.Size <= NegligibleSize &&
                  Param.Size <= Options.LargeStructThreshold;
         });
}

} // namespace launchlint
