//===- ModelChoice.cpp - Chooses the model that fits a call ---------------===//
//
// The choice rests on types alone, so it is made once for each call's code.
//
//===----------------------------------------------------------------------===//

#include "Lowering/ModelLowering.h"
#include "Lowering/Types.h"
#include "Models/Library.h"
#include "Source/TypeParts.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace launchlint {

using Kind = ModelExpr::Type;

bool ModelLowering::passes(const Operand &Argument, StringRef Guard,
                           const Operand &First) {
  QualType Type = Argument.Type;
  const ClassModel *Known = Table.classOf(Type);
  bool IsSelf = Known && Known == Table.classOf(Class);
  if (Guard == "self" || Guard == "moved")
    return IsSelf && (Guard == "self" ||
                      (Argument.Source && Argument.Source->isXValue()));
  if (Guard == "pointer")
    return Type->isPointerType() || Type->isArrayType() ||
           Type->isNullPtrType();
  if (Guard == "integer")
    return Type->isIntegralOrEnumerationType();
  if (Guard == "iterator" || Guard == "alike")
    return !contiguousElement(Type).isNull() &&
           (Guard == "iterator" ||
            contiguousElement(Type) == contiguousElement(First.Type));
  if (Guard == "element") {
    QualType Element = typeNamed(Class, "value_type");
    return !Element.isNull() && Context.hasSameUnqualifiedType(Type, Element);
  }
  if (Guard == "text")
    return Known ? Known->indexOf("text").has_value()
                 : (Type->isPointerType() || Type->isArrayType()) &&
                       Type->getPointeeOrArrayElementType()->isCharType();
  const CXXRecordDecl *Record = usableDefinition(Type->getAsCXXRecordDecl());
  if (Guard == "callable")
    return Record ? !callOperators(*Record).empty()
                  : Type->isFunctionType() || Type->isFunctionPointerType() ||
                        Type->isMemberFunctionPointerType();
  const TagDecl *Named =
      (Type->isPointerType() ? Type->getPointeeType() : Type)->getAsTagDecl();
  return Guard.empty() || (Named && fits(Guard, plainQualifiedName(*Named)));
}

bool ModelLowering::bind(const Model &Wanted, ArrayRef<Operand> Arguments) {
  Bound.clear();
  size_t Next = 0;
  for (const ModelParameter &Parameter : Wanted.Parameters) {
    auto Passes = [&] {
      return passes(Arguments[Next], Parameter.Guard, Arguments.front());
    };
    while (Parameter.IsSought && Next != Arguments.size() && !Passes())
      ++Next;
    if (Next == Arguments.size() || !Passes())
      return false;
    Bound.push_back(Next++);
  }
  return Wanted.TakesMore || Next == Arguments.size() ||
         isa_and_nonnull<CXXDefaultArgExpr>(Arguments[Next].Source);
}

QualType ModelLowering::typeIn(const ModelExpr &E) {
  if (E.Kind == Kind::Member || E.Kind == Kind::Index) {
    QualType Outer = typeIn(E.Operands.front());
    return Outer.isNull()
               ? Outer
               : typeNamed(Outer->getAsCXXRecordDecl(),
                           E.Kind == Kind::Index ? E.Operands.back().Text
                                                 : E.Text);
  }
  if (E.Kind == Kind::Number) {
    const TemplateArgumentList *List =
        Call.Callee->getTemplateSpecializationArgs();
    return List && E.Number >= 0 && E.Number < List->size() &&
                   List->get(E.Number).getKind() == TemplateArgument::Type
               ? List->get(E.Number).getAsType().getNonReferenceType()
               : QualType();
  }
  if (E.Text == "this" && Class)
    return typeOf(*Class);
  for (const auto &[Known, Item] : llvm::reverse(Names))
    if (Known == E.Text)
      return Item.Type;
  const auto *Named = dyn_cast_or_null<TypeDecl>(findNamed(E.Text, Context));
  return Named ? Context.getTypeDeclType(Named) : QualType();
}

const Model *ModelLowering::choose(ArrayRef<Operand> Arguments) {
  for (const Model *Next : Table.modelsOf(*Call.Callee, Class)) {
    if (!bind(*Next, Arguments))
      continue;
    const ModelExpr *Only = Next->Body.findCall(Primitive::OnlyFor);
    if (!Only)
      return Next;
    llvm::SaveAndRestore Scope(Names);
    for (auto [Parameter, Index] : llvm::zip(Next->Parameters, Bound))
      Names.emplace_back(Parameter.Name, Arguments[Index]);
    // The first type that exists decides.
    for (const ModelExpr &Item : llvm::drop_begin(Only->Operands))
      if (QualType Type = typeIn(Item);
          !Type.isNull() && Type->isRecordType()) {
        if (Table.spaceOf(Type->getAsCXXRecordDecl()).first ==
            spaceNamed(Only->Operands.front().Text))
          return Next;
        break;
      }
  }
  return nullptr;
}

} // namespace launchlint
