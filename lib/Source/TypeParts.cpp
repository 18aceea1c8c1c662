//===- TypeParts.cpp - What a type is made of -----------------------------===//
//
// The walks keep their own lists, so that no nesting can exhaust the stack.
//
//===----------------------------------------------------------------------===//

#include "Source/TypeParts.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace clang;

namespace launchlint {

const CXXRecordDecl *usableDefinition(const CXXRecordDecl *Class) {
  Class = Class ? Class->getDefinition() : nullptr;
  bool Usable = Class && Class->isCompleteDefinition() &&
                !Class->isInvalidDecl() && !Class->isDependentType();
  return Usable ? Class : nullptr;
}

void forEachSubobjectClass(
    QualType Type, llvm::function_ref<void(const CXXRecordDecl &)> Visit) {
  llvm::SmallPtrSet<const CXXRecordDecl *, 8> Seen;
  SmallVector<QualType> Pending = {Type};
  while (!Pending.empty()) {
    const CXXRecordDecl *Class =
        usableDefinition(Pending.pop_back_val()
                             ->getBaseElementTypeUnsafe()
                             ->getAsCXXRecordDecl());
    if (!Class || !Seen.insert(Class).second)
      continue;
    Visit(*Class);
    for (const CXXBaseSpecifier &Base : Class->bases())
      Pending.push_back(Base.getType());
    for (const FieldDecl *Field : Class->fields())
      Pending.push_back(Field->getType());
  }
}

void addNameParts(const Decl &D, NameParts &Parts) {
  for (const Decl *Level = &D; !isa<TranslationUnitDecl>(Level);
       Level = cast<Decl>(Level->getDeclContext())) {
    const TemplateArgumentList *Arguments = nullptr;
    if (const auto *Function = dyn_cast<FunctionDecl>(Level))
      Arguments = Function->getTemplateSpecializationArgs();
    else if (const auto *Class =
                 dyn_cast<ClassTemplateSpecializationDecl>(Level))
      Arguments = &Class->getTemplateArgs();
    if (Arguments)
      llvm::append_range(Parts, Arguments->asArray());
  }
}

void addNameParts(const TemplateArgument &Whole, NameParts &Parts) {
  if (Whole.getKind() == TemplateArgument::Pack)
    llvm::append_range(Parts, Whole.pack_elements());
  if (Whole.getKind() != TemplateArgument::Type)
    return;
  QualType Type = Whole.getAsType();
  if (const auto *Member = Type->getAs<MemberPointerType>())
    if (const CXXRecordDecl *Class = Member->getMostRecentCXXRecordDecl())
      addNameParts(*Class, Parts);
  if (QualType Pointee = Type->getPointeeType(); !Pointee.isNull()) {
    Parts.emplace_back(Pointee);
  } else if (const ArrayType *Array = Type->getAsArrayTypeUnsafe()) {
    Parts.emplace_back(Array->getElementType());
  } else if (const auto *Function = Type->getAs<FunctionProtoType>()) {
    Parts.emplace_back(Function->getReturnType());
    for (QualType Parameter : Function->param_types())
      Parts.emplace_back(Parameter);
  } else if (const TagDecl *Tag = Type->getAsTagDecl()) {
    addNameParts(*Tag, Parts);
  }
}

static bool isTooLong(NameParts Pending) {
  constexpr unsigned MaxParts = 100000;
  for (unsigned Count = 0; !Pending.empty(); ++Count) {
    if (Count == MaxParts)
      return true;
    addNameParts(Pending.pop_back_val(), Pending);
  }
  return false;
}

bool isTooLongToSpell(QualType Type) {
  return isTooLong({TemplateArgument(Type)});
}

bool isTooLongToSpell(const Decl &D) {
  NameParts Parts;
  addNameParts(D, Parts);
  return isTooLong(std::move(Parts));
}

std::string spell(QualType Type, const PrintingPolicy &Policy) {
  if (!isTooLongToSpell(Type))
    return Type.getAsString(Policy);
  const TagDecl *Tag = Type->getAsTagDecl();
  return Tag ? Tag->getNameAsString() + "<...>" : "...";
}

bool holdsClosure(QualType Type) {
  bool Found = false;
  forEachSubobjectClass(
      Type, [&](const CXXRecordDecl &Class) { Found |= Class.isLambda(); });
  return Found;
}

} // namespace launchlint
