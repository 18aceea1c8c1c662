//===- TypeFacts.cpp - What the models read off types ---------------------===//
//
// A framework states a memory space or an execution space in a member type or a
// template argument, often at several removes.
//
//===----------------------------------------------------------------------===//

#include "Models/ModelTable.h"
#include "Source/TypeParts.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace launchlint {

/// With the elements of a pack in its place. Those that are not types are null.
static SmallVector<QualType> templateArguments(const CXXRecordDecl &Class) {
  SmallVector<QualType> Types;
  if (const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(&Class))
    for (const TemplateArgument &Whole : Instance->getTemplateArgs().asArray())
      for (const TemplateArgument &One :
           Whole.getKind() == TemplateArgument::Pack ? Whole.pack_elements()
                                                     : ArrayRef(Whole))
        Types.push_back(One.getKind() == TemplateArgument::Type
                            ? One.getAsType().getNonReferenceType()
                            : QualType());
  return Types;
}

QualType typeNamed(const CXXRecordDecl *Class, StringRef Name) {
  if (unsigned Index = 0; Class && llvm::to_integer(Name, Index)) {
    SmallVector<QualType> Types = templateArguments(*Class);
    return Index < Types.size() ? Types[Index] : QualType();
  }
  Class = usableDefinition(Class);
  if (!Class)
    return {};
  if (const auto *Alias =
          Class->lookup(&Class->getASTContext().Idents.get(Name))
              .find_first<TypedefNameDecl>())
    return Alias->getUnderlyingType();
  for (const CXXBaseSpecifier &Base : Class->bases())
    if (QualType Found = typeNamed(Base.getType()->getAsCXXRecordDecl(), Name);
        !Found.isNull())
      return Found;
  return {};
}

const NamedDecl *findNamed(StringRef Name, const ASTContext &Context) {
  const Decl *Found = Context.getTranslationUnitDecl();
  Name.consume_front("::");
  for (StringRef Part : llvm::split(Name, "::")) {
    const auto *Scope = dyn_cast_or_null<DeclContext>(Found);
    Found =
        Scope ? Scope->lookup(&Context.Idents.get(Part)).find_first<NamedDecl>()
              : nullptr;
  }
  return cast_or_null<NamedDecl>(Found);
}

std::pair<Space, const CXXRecordDecl *>
ModelTable::spaceOf(const CXXRecordDecl *Class, unsigned Depth) {
  constexpr unsigned MaxDepth = 6;
  const ClassModel *Known = classOf(Class);
  if (!Known || Depth > MaxDepth)
    return {};
  if (Known->Where)
    return {*Known->Where, Class};
  auto Of = [&](QualType Type) {
    return spaceOf(Type.isNull() ? nullptr : Type->getAsCXXRecordDecl(),
                   Depth + 1);
  };
  if (!Known->SpaceOf)
    return {};
  if (Known->SpaceOf->Kind != ModelExpr::Type::Rest)
    return Of(typeNamed(Class, Known->SpaceOf->Text));
  std::pair<Space, const CXXRecordDecl *> Common;
  for (QualType Type : templateArguments(*Class)) {
    auto Next = Of(Type);
    if (Next.first == Space::Unknown ||
        (Common.second && Common.first != Next.first))
      return {};
    Common = Next;
  }
  return Common;
}

bool ModelTable::namesHostSpace(const CXXRecordDecl *Class) {
  return Class && llvm::any_of(templateArguments(*Class), [&](QualType Type) {
           return !Type.isNull() &&
                  spaceOf(Type->getAsCXXRecordDecl()).first == Space::Host;
         });
}

} // namespace launchlint
