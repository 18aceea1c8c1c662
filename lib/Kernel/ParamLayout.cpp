//===- ParamLayout.cpp - Where a kernel's parameters lie ------------------===//
//
// Sizes and alignments are Clang's, which agree with nvcc's. The alignment
// that counts is the type's own: an attribute on the parameter has no effect.
//
//===----------------------------------------------------------------------===//

#include "Kernel/ParamLayout.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/RecordLayout.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace clang;

namespace launchlint {

bool hasLayout(QualType Type) {
  if (Type.isNull() || Type->isDependentType() || Type->containsErrors() ||
      Type->isUndeducedType() || Type->isIncompleteType() ||
      Type->isPlaceholderType() || Type->isFunctionType() ||
      !Type->isConstantSizeType())
    return false;
  const TagDecl *Tag = Type->getBaseElementTypeUnsafe()->getAsTagDecl();
  return !Tag || (!Tag->isInvalidDecl() && !Tag->isBeingDefined());
}

uint64_t sizeOf(QualType Type, const ASTContext &Context) {
  if (Type->isReferenceType())
    Type = Context.VoidPtrTy;
  return hasLayout(Type) ? Context.getTypeSizeInChars(Type).getQuantity() : 0;
}

uint64_t alignmentOf(QualType Type, const ASTContext &Context) {
  if (Type->isReferenceType())
    Type = Context.VoidPtrTy;
  return hasLayout(Type) ? Context.getTypeAlignInChars(Type.getCanonicalType())
                               .getQuantity()
                         : 1;
}

static Slot makeSlot(const NamedDecl *D, std::string Name, QualType Type,
                     const ASTContext &Context) {
  return {D,
          std::move(Name),
          Type,
          /*Offset=*/0,
          sizeOf(Type, Context),
          alignmentOf(Type, Context)};
}

uint64_t placeInOrder(MutableArrayRef<Slot> Slots) {
  uint64_t End = 0;
  for (Slot &S : Slots) {
    S.Padding = (S.Alignment - End % S.Alignment) % S.Alignment;
    S.Offset = llvm::SaturatingAdd(End, S.Padding);
    End = llvm::SaturatingAdd(S.Offset, S.Size);
  }
  return End;
}

void sortByFalling(MutableArrayRef<Slot> Slots, uint64_t Slot::*Figure) {
  llvm::sort(Slots, [&](const Slot &A, const Slot &B) {
    return std::tie(B.*Figure, A.Offset, A.Name) <
           std::tie(A.*Figure, B.Offset, B.Name);
  });
}

std::optional<ParamLayout> layOutParams(const FunctionDecl &Kernel) {
  ParamLayout Layout;
  for (auto [Index, Param] : llvm::enumerate(Kernel.parameters())) {
    QualType Type = Param->getType();
    if (Param->isInvalidDecl() || Type->isDependentType() ||
        !(Type->isReferenceType() || hasLayout(Type)))
      return std::nullopt;
    std::string Name = Param->getNameAsString();
    if (Name.empty())
      Name = "#" + std::to_string(Index + 1);
    Slot &Added = Layout.Params.emplace_back(
        makeSlot(Param, std::move(Name), Type, Kernel.getASTContext()));
    // The device takes a long double as a double.
    if (Type->isSpecificBuiltinType(BuiltinType::LongDouble))
      Added.Size = Added.Alignment = sizeof(double);
  }
  // The elements of a pack share its name.
  for (auto First = Layout.Params.begin(); First != Layout.Params.end();) {
    auto Last = std::find_if(First, Layout.Params.end(), [&](const Slot &S) {
      return S.Name != First->Name;
    });
    if (Last - First > 1)
      for (auto Element = First; Element != Last; ++Element)
        Element->Name += "[" + std::to_string(Element - First) + "]";
    First = Last;
  }
  Layout.Total = placeInOrder(Layout.Params);
  return Layout;
}

/// A closure's fields have no names; they follow the order of its captures.
static std::string memberName(const FieldDecl &Field,
                              const CXXRecordDecl &Record) {
  if (Record.isLambda() && Field.getFieldIndex() < Record.capture_size()) {
    const LambdaCapture &Capture =
        Record.captures_begin()[Field.getFieldIndex()];
    if (Capture.capturesVariable())
      return Capture.getCapturedVar()->getNameAsString();
    if (Capture.capturesThis())
      return Capture.getCaptureKind() == LCK_StarThis ? "*this" : "this";
  }
  return Field.getDeclName() ? Field.getNameAsString() : "(unnamed)";
}

std::vector<Slot> membersOf(QualType Type, const ASTContext &Context) {
  const CXXRecordDecl *Record =
      hasLayout(Type) ? Type->getAsCXXRecordDecl() : nullptr;
  if (!Record)
    return {};
  Record = Record->getDefinition();
  const ASTRecordLayout &Layout = Context.getASTRecordLayout(Record);
  std::vector<Slot> Members;
  for (const CXXBaseSpecifier &Base : Record->bases()) {
    const CXXRecordDecl *Class = Base.getType()->getAsCXXRecordDecl();
    if (!Class || Class->isEmpty())
      continue;
    Slot S = makeSlot(Class, Class->getNameAsString(), Base.getType(), Context);
    S.Offset = (Base.isVirtual() ? Layout.getVBaseClassOffset(Class)
                                 : Layout.getBaseClassOffset(Class))
                   .getQuantity();
    S.Size =
        Context.getASTRecordLayout(Class).getNonVirtualSize().getQuantity();
    Members.push_back(std::move(S));
  }
  for (const FieldDecl *Field : Record->fields()) {
    if (Field->isUnnamedBitField())
      continue;
    Slot S =
        makeSlot(Field, memberName(*Field, *Record), Field->getType(), Context);
    uint64_t Bit = Layout.getFieldOffset(Field->getFieldIndex());
    S.Offset = Bit / 8;
    if (Field->isBitField()) {
      uint64_t Width =
          Field->getBitWidth()->EvaluateKnownConstInt(Context).getZExtValue();
      S.Size = llvm::divideCeil(Bit % 8 + Width, 8);
    }
    Members.push_back(std::move(S));
  }
  llvm::sort(Members, [](const Slot &A, const Slot &B) {
    return std::pair(A.Offset, A.Decl->getLocation()) <
           std::pair(B.Offset, B.Decl->getLocation());
  });
  uint64_t End = 0;
  for (Slot &S : Members) {
    S.Padding = S.Offset > End ? S.Offset - End : 0;
    End = std::max(End, S.Offset + S.Size);
  }
  return Members;
}

std::vector<Slot> largestMembers(const Slot &Whole, const ASTContext &Context) {
  constexpr unsigned MaxDepth = 8;
  constexpr unsigned MaxCount = 3;
  std::vector<Slot> Members;
  Slot Outer = Whole;
  // Step into a member for as long as it is nearly the whole.
  for (unsigned Depth = 0; Depth != MaxDepth; ++Depth) {
    std::vector<Slot> Inner = membersOf(Outer.Type, Context);
    if (Inner.empty())
      break;
    Members = std::move(Inner);
    for (Slot &S : Members)
      S.Name = isa<FieldDecl>(S.Decl) && S.Name != "(unnamed)"
                   ? Outer.Name + "." + S.Name
                   : Outer.Name;
    sortByFalling(Members, &Slot::Size);
    Outer = Members.front();
    if (Outer.Size < Whole.Size - Whole.Size / 4)
      break;
  }
  llvm::erase_if(Members, [&](const Slot &S) {
    return S.Size < Whole.Size / 10 || S.Name == Whole.Name;
  });
  Members.resize(std::min<size_t>(Members.size(), MaxCount));
  return Members;
}

} // namespace launchlint
