//===- Types.cpp - What the IR keeps of types -----------------------------===//
//
// A layout lists a value's scalars by path. An array stands as its first
// element, and a very large class as its first members.
//
//===----------------------------------------------------------------------===//

#include "Lowering/Types.h"
#include "Kernel/ParamLayout.h"
#include "Models/Algorithms.h"
#include "Models/Library.h"
#include "Models/ModelTable.h"
#include "Source/TypeParts.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/RecordLayout.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace launchlint {

bool isClosure(QualType Type) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  return Class && Class->isLambda();
}

QualType typeOf(const CXXRecordDecl &Class) {
  return Class.getASTContext().getTypeDeclType(
      static_cast<const TypeDecl *>(&Class));
}

int64_t bytesOf(QualType Type, const ASTContext &Context) {
  return Type.isNull() || Type->isSizelessType()
             ? 0
             : static_cast<int64_t>(sizeOf(Type, Context));
}

int64_t dataBytesOf(QualType Type, const ASTContext &Context) {
  int64_t Size = bytesOf(Type, Context);
  const CXXRecordDecl *Class = Size ? Type->getAsCXXRecordDecl() : nullptr;
  if (!Class)
    return Size;
  return Class->isEmpty()
             ? 0
             : Context.getASTRecordLayout(Class).getDataSize().getQuantity();
}

std::optional<int64_t> offsetOf(const FieldDecl &Field) {
  const RecordDecl *Class = Field.getParent();
  if (Field.isInvalidDecl() || Class->isInvalidDecl() ||
      !Class->isCompleteDefinition() || Class->isDependentType())
    return std::nullopt;
  const ASTContext &Context = Field.getASTContext();
  return Context.getFieldOffset(&Field) / Context.getCharWidth();
}

static const LambdaCapture *captureOf(const FieldDecl &Field) {
  const auto *Class = dyn_cast<CXXRecordDecl>(Field.getParent());
  if (!Class || !Class->isLambda() ||
      Field.getFieldIndex() >= Class->capture_size())
    return nullptr;
  return Class->captures_begin() + Field.getFieldIndex();
}

StringRef nameOf(const FieldDecl &Field) {
  const LambdaCapture *Capture = captureOf(Field);
  if (Capture && Capture->capturesThis())
    return "this";
  return Capture && Capture->capturesVariable()
             ? identifierOf(*Capture->getCapturedVar())
             : identifierOf(Field);
}

std::optional<int64_t> constantOf(const Expr &E, const ASTContext &Context) {
  Expr::EvalResult Result;
  if (E.isInstantiationDependent() ||
      !E.getType()->isIntegralOrEnumerationType() ||
      !E.EvaluateAsInt(Result, Context) ||
      Result.Val.getInt().getBitWidth() > 64)
    return std::nullopt;
  return Result.Val.getInt().extend(65).trunc(64).getSExtValue();
}

static TypeKind kindOf(QualType Type) {
  if (Type->isPointerType() || Type->isReferenceType() || Type->isNullPtrType())
    return TypeKind::Pointer;
  if (Type->isIntegralOrEnumerationType())
    return TypeKind::Integer;
  if (Type->isSpecificBuiltinType(BuiltinType::LongDouble))
    return TypeKind::LongDouble;
  if (Type->isRealFloatingType())
    return TypeKind::Floating;
  return isAggregate(Type) ? TypeKind::Aggregate : TypeKind::Other;
}

/// Template arguments can run to megabytes, so classes go by their bare names.
static std::string shortName(QualType Type, const ASTContext &Context) {
  if (const auto *Alias = Type->getAs<TypedefType>();
      Alias && !Alias->getDecl()->isCXXClassMember())
    return Alias->getDecl()->getNameAsString();
  if (Type->isFunctionPointerType())
    return "function pointer";
  if (Type->isPointerType() || Type->isReferenceType()) {
    std::string Pointee = shortName(Type->getPointeeType(), Context);
    return Pointee + (StringRef(Pointee).ends_with("*") ? "" : " ") +
           (Type->isPointerType() ? "*" : "&");
  }
  if (const ArrayType *Array = Context.getAsArrayType(Type))
    return shortName(Array->getElementType(), Context) + "[]";
  const TagDecl *Tag = Type->getAsTagDecl();
  if (!Tag)
    return spell(Type.getCanonicalType().getUnqualifiedType(),
                 Context.getPrintingPolicy());
  if (const TypedefNameDecl *Alias = Tag->getTypedefNameForAnonDecl())
    return Alias->getNameAsString();
  const auto *Class = dyn_cast<CXXRecordDecl>(Tag);
  return Class && Class->isLambda() ? "lambda" : Tag->getNameAsString();
}

ValueType describeType(QualType Type, const ASTContext &Context) {
  return {shortName(Type, Context), kindOf(Type), bytesOf(Type, Context)};
}

namespace {

class LayoutWalker {
public:
  LayoutWalker(const ASTContext &Context, ModelTable &Models,
               llvm::function_ref<uint32_t(SourceLocation)> PlaceOf,
               Layout &Result)
      : Context(Context), Models(Models), PlaceOf(PlaceOf), Result(Result) {}

  /// How far to look behind a pointer.
  unsigned Steps = 0;

  void add(QualType Type, const std::string &Path, int64_t Offset,
           SourceLocation Loc, uint32_t UserLength, unsigned Depth) {
    int64_t Size = bytesOf(Type, Context);
    if (!Size || Depth > MaxDepth || Result.Members.size() >= MaxMembers ||
        ++Visits > 16 * MaxMembers)
      return;
    QualType Element = Context.getBaseElementType(Type);
    std::string Prefix = Type->isArrayType() ? Path + "[0]" : Path;
    const RecordDecl *Class = Element->getAsRecordDecl();
    if (!Class) {
      Result.Members.push_back({Prefix, kindOf(Element), Offset, Size,
                                PlaceOf(Loc), UserLength, CaptureStart});
      if (QualType Target = Element->getPointeeType();
          Steps && !Target.isNull() &&
          (UserLength == Path.size() || Target->isPointerType() ||
           isUsers(Target->getAsRecordDecl())))
        Result.Members.back().Behind = pointersIn(Target);
      return;
    }
    Class = Class->getDefinition();
    std::string Name = Class->getIdentifier() ? plainQualifiedName(*Class)
                                              : shortName(Element, Context);
    if (!llvm::is_contained(Result.Classes, Name))
      Result.Classes.push_back(std::move(Name));
    // To its user, a view is one pointer.
    if (const ClassModel *Known = Models.classOf(Element);
        Known && Known->Wraps && !Known->Fields.empty()) {
      Result.Members.push_back({Prefix, TypeKind::Pointer, Offset,
                                bytesOf(Context.VoidPtrTy, Context),
                                PlaceOf(Loc), UserLength, CaptureStart});
      return;
    }
    if (const auto *Derived = dyn_cast<CXXRecordDecl>(Class))
      for (const CXXBaseSpecifier &Base : Derived->bases())
        if (const CXXRecordDecl *BaseClass =
                usableDefinition(Base.getType()->getAsCXXRecordDecl());
            BaseClass && !Base.isVirtual())
          add(Base.getType(), Prefix,
              Offset + Context.getASTRecordLayout(Class)
                           .getBaseClassOffset(BaseClass)
                           .getQuantity(),
              Loc, UserLength, Depth + 1);
    bool IsUsers = isUsers(Class);
    for (const FieldDecl *Field : Class->fields()) {
      StringRef FieldName = nameOf(*Field);
      const LambdaCapture *Capture = captureOf(*Field);
      std::string Inner =
          FieldName.empty() ? Prefix : (Prefix + "." + FieldName).str();
      llvm::SaveAndRestore Start(CaptureStart,
                                 Capture && !FieldName.empty()
                                     ? static_cast<uint32_t>(Prefix.size() + 1)
                                     : CaptureStart);
      if (std::optional<int64_t> FieldOffset = offsetOf(*Field))
        add(Field->getType(), Inner, Offset + *FieldOffset,
            Capture ? Capture->getLocation() : Field->getLocation(),
            IsUsers ? Inner.size() : UserLength, Depth + 1);
    }
  }

private:
  bool isUsers(const RecordDecl *Class) const {
    const SourceManager &SM = Context.getSourceManager();
    return Class &&
           !SM.isInSystemHeader(SM.getExpansionLoc(Class->getLocation()));
  }

  /// Of an object of a library's class, only the first counts.
  std::vector<InnerPointer> pointersIn(QualType Type) {
    constexpr size_t MaxPointers = 16;
    const CXXRecordDecl *Class = usableDefinition(Type->getAsCXXRecordDecl());
    std::vector<InnerPointer> Found;
    if (!Class && !Type->isPointerType())
      return Found;
    if (Class && Class->isDynamicClass())
      Found.push_back({"->(virtual table)"});
    Layout Inner;
    auto Nowhere = [](SourceLocation) { return 0U; };
    LayoutWalker Walker(Context, Models, Nowhere, Inner);
    // A class may have very many pointers to as many others.
    Walker.Steps = Type->isPointerType() ? Steps - 1 : 0;
    Walker.add(Type, "", 0, SourceLocation(), 0, 0);
    for (const Member &M : Inner.Members) {
      std::string Path =
          M.UserLength ? "->" + M.Path.substr(1, M.UserLength - 1) : "[0]";
      if (M.Kind != TypeKind::Pointer || Found.size() >= MaxPointers ||
          (!Found.empty() && Found.back().Path == Path))
        continue;
      Found.push_back({Path, M.Offset});
      for (const InnerPointer &Next : M.Behind)
        Found.push_back({Path + Next.Path, Next.Offset, /*IsFurther=*/true});
    }
    return Found;
  }

  static constexpr unsigned MaxDepth = 32;
  static constexpr unsigned MaxMembers = 256;

  const ASTContext &Context;
  ModelTable &Models;
  llvm::function_ref<uint32_t(SourceLocation)> PlaceOf;
  Layout &Result;
  unsigned Visits = 0;
  uint32_t CaptureStart = 0;
};

} // namespace

Layout describeLayout(QualType Type, const ASTContext &Context,
                      ModelTable &Models,
                      llvm::function_ref<uint32_t(SourceLocation)> PlaceOf) {
  Layout Result;
  Result.Type = describeType(Type, Context);
  if (Result.Type.Size && !Type->isReferenceType())
    Result.Alignment = Context.getTypeAlignInChars(Type).getQuantity();
  if (const RecordDecl *Class = Type->getAsRecordDecl())
    Result.Place = PlaceOf(Class->getLocation());
  LayoutWalker Walker(Context, Models, PlaceOf, Result);
  Walker.Steps = 2;
  Walker.add(Type, "", 0, SourceLocation(), 0, 0);
  return Result;
}

bool holdsPointers(QualType Type) {
  bool Found = Type->getBaseElementTypeUnsafe()->isPointerType(),
       IsTrivial = true;
  forEachSubobjectClass(Type, [&](const CXXRecordDecl &Class) {
    IsTrivial &= Class.isTriviallyCopyable();
    for (const FieldDecl *Field : Class.fields())
      Found |= Field->getType()->getBaseElementTypeUnsafe()->isPointerType();
  });
  return Found && IsTrivial;
}

SourceLocation firstVirtualMember(const CXXRecordDecl &Class) {
  if (!Class.isDynamicClass())
    return {};
  for (const CXXMethodDecl *Method : Class.methods())
    if (Method->isVirtual() && !Method->isImplicit())
      return Method->getLocation();
  for (const CXXBaseSpecifier &Base : Class.bases())
    if (Base.isVirtual())
      return Base.getBeginLoc();
  return {};
}

bool infersExecutionSpaces(const ASTContext &Context) {
  return Context.getLangOpts().HIPStdPar;
}

bool isHostOnlyFunctor(const CXXRecordDecl &Class) {
  if (infersExecutionSpaces(Class.getASTContext()))
    return false;
  SmallVector<const CXXMethodDecl *> Operators = callOperators(Class);
  return !Operators.empty() &&
         llvm::none_of(Operators, [](const CXXMethodDecl *Operator) {
           return Operator->isConstexpr() ||
                  Operator->hasAttr<CUDADeviceAttr>();
         });
}

} // namespace launchlint
