//===- HiddenCalls.cpp - The user's code behind a library's ---------------===//
//
// Only types are consulted. An operator may stand outside its class, so any
// class of the user's may bring code with it.
//
//===----------------------------------------------------------------------===//

#include "Lowering/HiddenCalls.h"
#include "Lowering/Types.h"
#include "Models/Library.h"
#include "Source/TypeParts.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace clang;

namespace launchlint {

/// Whether destroying a standard class may run code that is no destructor of
/// its template arguments.
static bool mayHoldAnyDeleter(const CXXRecordDecl &Class) {
  StringRef Name = identifierOf(Class);
  if (Name != "unique_ptr")
    return holdsCallable(Class) || Name == "shared_ptr" || Name == "any";
  const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(&Class);
  const CXXRecordDecl *Deleter =
      Instance && Instance->getTemplateArgs().size() == 2
          ? Instance->getTemplateArgs()[1].getAsType()->getAsCXXRecordDecl()
          : nullptr;
  return !Deleter || identifierOf(*Deleter) != "default_delete";
}

/// Whether it is an allocator or a lock through which the standard library
/// calls other code.
static bool isResource(const CXXRecordDecl &Class) {
  if (libraryOf(Class) == Library::Standard)
    return identifierOf(Class) == "polymorphic_allocator";
  IdentifierTable &Names = Class.getASTContext().Idents;
  return Class.hasMemberName(&Names.get("deallocate")) ||
         Class.hasMemberName(&Names.get("unlock"));
}

static bool releasesByUserCode(QualType Type, unsigned Depth) {
  constexpr unsigned MaxDepth = 4;
  const CXXRecordDecl *Class =
      usableDefinition(Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl());
  if (Class && Depth && isResource(*Class))
    return true;
  if (!Class || Class->hasTrivialDestructor())
    return false;
  const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Class);
  if (libraryOf(*Class) != Library::Standard || Depth == MaxDepth ||
      mayHoldAnyDeleter(*Class))
    return true;
  return Instance &&
         llvm::any_of(
             Instance->getTemplateArgs().asArray(),
             [&](const TemplateArgument &Argument) {
               return Argument.getKind() == TemplateArgument::Pack ||
                      (Argument.getKind() == TemplateArgument::Type &&
                       releasesByUserCode(Argument.getAsType(), Depth + 1));
             });
}

bool releasesByUserCode(QualType Type) { return releasesByUserCode(Type, 0); }

static bool bringsUserCode(const CXXRecordDecl &Class) {
  if (libraryOf(Class) == Library::Standard)
    return mayHoldAnyDeleter(Class) || isResource(Class);
  return !Class.getASTContext().getSourceManager().isInSystemHeader(
             Class.getLocation()) ||
         !Class.isTriviallyCopyable() || isResource(Class);
}

bool mayCallUserCode(const FunctionDecl &F) {
  if (libraryOf(F) != Library::Standard)
    return false;
  // An empty container has no element yet.
  if (isa<CXXConstructorDecl>(F) && F.param_empty())
    return false;
  if (isa<CXXDestructorDecl>(F))
    return releasesByUserCode(typeOf(*cast<CXXMethodDecl>(F).getParent()));
  NameParts Pending;
  addNameParts(F, Pending);
  if (const auto *Method = dyn_cast<CXXMethodDecl>(&F))
    Pending.emplace_back(typeOf(*Method->getParent()));
  llvm::SmallPtrSet<const Type *, 16> Seen;
  while (!Pending.empty()) {
    TemplateArgument Part = Pending.pop_back_val();
    if (Part.getKind() == TemplateArgument::Type) {
      QualType Named = Part.getAsType().getCanonicalType();
      if (!Seen.insert(Named.getTypePtr()).second)
        continue;
      const CXXRecordDecl *Class =
          usableDefinition(Named->getAsCXXRecordDecl());
      if (Class && bringsUserCode(*Class))
        return true;
    }
    addNameParts(Part, Pending);
  }
  return false;
}

} // namespace launchlint
