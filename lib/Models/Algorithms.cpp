//===- Algorithms.cpp - Thrust's and CUB's algorithms as launches ---------===//
//
// Both libraries name their parameters by role: a type called ...Iterator, or
// a name that starts with d_, marks memory that the algorithm walks.
//
//===----------------------------------------------------------------------===//

#include "Models/Algorithms.h"
#include "Models/Library.h"
#include "Source/TypeParts.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/RecordLayout.h"

using namespace clang;

namespace launchlint {
namespace {

/// Ordered so that the greater of two is the system of both together.
enum class System : uint8_t { Any, Device, HostOrUnknown };

/// The classes within one argument that are looked at.
constexpr unsigned MaxVisits = 2000;

} // namespace

static const CXXRecordDecl *classOf(QualType Type) {
  return usableDefinition(Type.getNonReferenceType()->getAsCXXRecordDecl());
}

SmallVector<const CXXMethodDecl *> callOperators(const CXXRecordDecl &Class) {
  SmallVector<const CXXMethodDecl *> Found;
  for (const NamedDecl *D :
       Class.lookup(Class.getASTContext().DeclarationNames.getCXXOperatorName(
           OO_Call))) {
    if (const auto *Method = dyn_cast<CXXMethodDecl>(D))
      Found.push_back(Method);
    else if (const auto *Template = dyn_cast<FunctionTemplateDecl>(D))
      for (const FunctionDecl *Instance : Template->specializations())
        Found.push_back(cast<CXXMethodDecl>(Instance));
  }
  if (Found.empty() && Class.getNumBases() == 1 && !Class.getNumVBases() &&
      !Class.isDynamicClass())
    if (const CXXRecordDecl *Base = classOf(Class.bases_begin()->getType()))
      return callOperators(*Base);
  return Found;
}

static bool isFunctor(QualType Type) {
  const CXXRecordDecl *Class = classOf(Type);
  return Class && !callOperators(*Class).empty();
}

/// The template's type parameter that parameter Index has; may be empty.
static StringRef writtenTypeOf(const FunctionDecl &F, unsigned Index) {
  const FunctionTemplateDecl *Template = F.getPrimaryTemplate();
  if (!Template || Index >= Template->getTemplatedDecl()->getNumParams())
    return "";
  QualType Type = Template->getTemplatedDecl()
                      ->getParamDecl(Index)
                      ->getType()
                      .getNonReferenceType();
  const auto *Parameter = dyn_cast<TemplateTypeParmType>(Type.getTypePtr());
  return Parameter && Parameter->getIdentifier()
             ? Parameter->getIdentifier()->getName()
             : "";
}

static bool isIteratorParameter(const FunctionDecl &F, unsigned Index) {
  StringRef Name = writtenTypeOf(F, Index);
  return Name.contains("Iterator") || Name.ends_with("It");
}

static bool isCubAlgorithm(const FunctionDecl &F) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&F);
  return Method && Method->isStatic() &&
         identifierOf(*Method->getParent()).starts_with("Device") &&
         libraryOf(F) == Library::Cub;
}

static bool isThrustAlgorithm(const FunctionDecl &F) {
  if (!F.getPrimaryTemplate() || !F.getIdentifier() || F.getNumParams() < 2)
    return false;
  const DeclContext *Scope = F.getDeclContext();
  while (Scope->isInlineNamespace())
    Scope = Scope->getParent();
  const auto *Namespace = dyn_cast<NamespaceDecl>(Scope);
  StringRef Name = F.getName();
  if (!Namespace || identifierOf(*Namespace) != "thrust" ||
      Name.starts_with("make_") ||
      llvm::is_contained({"advance", "distance", "next", "prev", "iter_swap"},
                         Name))
    return false;
  return isIteratorParameter(F, 0) || isIteratorParameter(F, 1);
}

bool isAlgorithm(const FunctionDecl &F) {
  return isThrustAlgorithm(F) || isCubAlgorithm(F);
}

static bool isCudaPolicy(const CXXRecordDecl *Class) {
  auto IsCudas = [](const CXXRecordDecl *Part) {
    return isInNamespace(*Part, "cuda_cub");
  };
  bool Found = Class && IsCudas(Class);
  if (Class && !Found)
    Class->forallBases(
        [&](const CXXRecordDecl *Base) { return !(Found = IsCudas(Base)); });
  return Found;
}

static bool generatesValues(const CXXRecordDecl &Class) {
  return llvm::is_contained({"counting_iterator", "constant_iterator",
                             "discard_iterator", "ConstantInputIterator",
                             "CountingInputIterator"},
                            identifierOf(Class));
}

static System systemOf(QualType Iterator, unsigned &Visits);

static System systemOfArguments(ArrayRef<TemplateArgument> Arguments,
                                unsigned &Visits) {
  System Result = System::Any;
  for (const TemplateArgument &Argument : Arguments) {
    if (Argument.getKind() == TemplateArgument::Pack)
      Result =
          std::max(Result, systemOfArguments(Argument.pack_elements(), Visits));
    if (Argument.getKind() != TemplateArgument::Type)
      continue;
    const CXXRecordDecl *Class = Argument.getAsType()->getAsCXXRecordDecl();
    StringRef Name = Class ? identifierOf(*Class) : "";
    if (Name == "tag")
      Result = std::max(Result, isInNamespace(*Class, "cuda_cub")
                                    ? System::Device
                                    : System::HostOrUnknown);
    else if (Argument.getAsType()->isPointerType() ||
             Name.contains_insensitive("iter") || Name == "tuple" ||
             Name == "device_ptr")
      Result = std::max(Result, systemOf(Argument.getAsType(), Visits));
  }
  return Result;
}

static System systemOf(QualType Iterator, unsigned &Visits) {
  const auto *Class = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      Iterator->getAsCXXRecordDecl());
  if (!Class || libraryOf(*Class) == Library::None || ++Visits > MaxVisits)
    return System::HostOrUnknown;
  if (Class->getName() == "device_ptr")
    return System::Device;
  return systemOfArguments(Class->getTemplateArgs().asArray(), Visits);
}

QualType contiguousElement(QualType Type) {
  while (!Type->isPointerType()) {
    const auto *Class = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
        Type->getAsCXXRecordDecl());
    if (!Class ||
        !llvm::is_contained({"device_ptr", "normal_iterator",
                             "__normal_iterator", "__wrap_iter"},
                            Class->getName()) ||
        Class->getTemplateArgs()[0].getKind() != TemplateArgument::Type)
      return {};
    Type = Class->getTemplateArgs()[0].getAsType();
    if (Class->getName() == "device_ptr")
      return Type.getCanonicalType().getUnqualifiedType();
  }
  return Type->getPointeeType().getCanonicalType().getUnqualifiedType();
}

QualType positionType(QualType Iterator, const ASTContext &Context) {
  if (!contiguousElement(Iterator).isNull())
    return Context.VoidPtrTy;
  const auto *Class = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      Iterator->getAsCXXRecordDecl());
  if (!Class || Class->getName() != "counting_iterator" ||
      libraryOf(*Class) == Library::None)
    return {};
  QualType Number = Class->getTemplateArgs()[0].getAsType();
  return Number->isIntegerType() ? Number : QualType();
}

/// Thrust leaves a copy between contiguous ranges of one type to the runtime.
static bool isPlainCopy(const CallExpr &Call) {
  const FunctionDecl &F = *Call.getDirectCallee();
  if (!llvm::is_contained(
          {"copy", "copy_n", "uninitialized_copy", "uninitialized_copy_n"},
          identifierOf(F)) ||
      Call.getNumArgs() < 3 || libraryOf(F) == Library::None)
    return false;
  QualType From =
      contiguousElement(Call.getArg(Call.getNumArgs() - 3)->getType());
  return !From.isNull() &&
         From ==
             contiguousElement(Call.getArg(Call.getNumArgs() - 1)->getType());
}

/// A build may make Thrust's device the CPU.
static bool thrustUsesCuda(const FunctionDecl &Algorithm) {
  const auto *Tag =
      Algorithm.getDeclContext()
          ->lookup(&Algorithm.getASTContext().Idents.get("device_system_tag"))
          .find_first<TypedefNameDecl>();
  const CXXRecordDecl *Class =
      Tag ? Tag->getUnderlyingType()->getAsCXXRecordDecl() : nullptr;
  return Class ? isInNamespace(*Class, "cuda_cub")
               : Algorithm.getASTContext().getLangOpts().CUDA;
}

/// CUB takes some lists of device pointers as arrays on the host, and shuffle
/// calls its generator there.
static bool staysOnHost(const FunctionDecl &F, unsigned Index) {
  const FunctionDecl *Pattern = F.getTemplateInstantiationPattern();
  if (Pattern && Index < Pattern->getNumParams() &&
      Pattern->getParamDecl(Index)->getOriginalType()->isArrayType())
    return true;
  const CXXRecordDecl *Class = classOf(F.getParamDecl(Index)->getType());
  return (Class && identifierOf(*Class) == "array") ||
         (identifierOf(F).starts_with("shuffle") &&
          Index + 1 == F.getNumParams());
}

static bool copiesBatch(const CallExpr &Call, ArrayRef<unsigned> Arguments) {
  if (identifierOf(*Call.getDirectCallee()) != "Batched")
    return false;
  SmallVector<QualType, 3> Elements;
  for (unsigned Index : Arguments.take_back(3))
    if (QualType Type = Call.getArg(Index)->getType(); Type->isPointerType())
      Elements.push_back(Type->getPointeeType());
  return Elements.size() == 3 && Elements[0]->isPointerType() &&
         Elements[1]->isPointerType() && Elements[2]->isIntegerType();
}

/// Of no elements, CUB still gives a count or a reduction, but no position.
static bool isTotal(const FunctionDecl &F, StringRef Output) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&F);
  return (Output.starts_with("d_num_") && Output.ends_with("_out")) ||
         (Method && identifierOf(*Method->getParent()) == "DeviceReduce" &&
          Output == "d_out" && !identifierOf(F).starts_with("Arg"));
}

static std::optional<unsigned> findExtent(const CallExpr &Call) {
  const FunctionDecl &F = *Call.getDirectCallee();
  std::optional<unsigned> Found;
  for (auto [I, E] : llvm::enumerate(Call.arguments())) {
    StringRef Name = identifierOf(*F.getParamDecl(I));
    bool IsEnd = I && isIteratorParameter(F, I) && Name.contains("last");
    if (!IsEnd && !(E->getType()->isIntegerType() &&
                    llvm::is_contained(
                        {"n", "num_items", "num_buffers", "num_ranges"}, Name)))
      continue;
    if (Found ||
        (IsEnd && (writtenTypeOf(F, I) != writtenTypeOf(F, I - 1) ||
                   positionType(E->getType(), F.getASTContext()).isNull())))
      return std::nullopt;
    Found = I;
  }
  return Found;
}

std::optional<AlgorithmLaunch> findAlgorithmLaunch(const CallExpr &Call) {
  const FunctionDecl &F = *Call.getDirectCallee();
  bool IsCub = isCubAlgorithm(F);
  if ((!IsCub && (!isThrustAlgorithm(F) || isPlainCopy(Call))) ||
      Call.getNumArgs() != F.getNumParams())
    return std::nullopt;

  AlgorithmLaunch Found;
  Found.Extent = findExtent(Call);
  System Iterators = System::Any;
  for (unsigned I = 0; I != Call.getNumArgs(); ++I) {
    StringRef Name = identifierOf(*F.getParamDecl(I));
    QualType Type = Call.getArg(I)->getType();
    bool IsIterator =
        isIteratorParameter(F, I) || (IsCub && Name.starts_with("d_"));
    if (unsigned Visits = 0; IsIterator)
      Iterators = std::max(Iterators, systemOf(Type, Visits));
    if (IsCub && Name == "d_temp_storage")
      Found.Storage = I;
    if (IsCub && isTotal(F, Name))
      Found.Totals.push_back(I);
    if ((IsIterator ? !Name.contains("last") : isFunctor(Type)) &&
        !staysOnHost(F, I))
      Found.DeviceArguments.push_back(I);
    // Another kind of iterator may hold a range that is only read.
    if (IsIterator && !contiguousElement(Type).isNull() &&
        (Name.ends_with("_out") || Name.ends_with("_output") ||
         Name == "result"))
      Found.Outputs.push_back(I);
  }
  if (IsCub) {
    Found.CopiesBatch = copiesBatch(Call, Found.DeviceArguments);
    return Found;
  }
  bool HasPolicy = !isIteratorParameter(F, 0);
  bool OnDevice =
      HasPolicy ? isCudaPolicy(
                      classOf(Call.getArg(0)->IgnoreParenImpCasts()->getType()))
                : Iterators != System::HostOrUnknown && thrustUsesCuda(F);
  return OnDevice ? std::optional(Found) : std::nullopt;
}

/// A pointer, or an iterator of a span or a vector, which holds just that.
static bool isPlainIterator(const Expr *E) {
  const CXXRecordDecl *Class = E->getType()->getAsCXXRecordDecl();
  return (!Class || libraryOf(*Class) == Library::Standard) &&
         !contiguousElement(E->getType()).isNull();
}

SmallVector<std::pair<unsigned, bool>, 2>
findDirectRanges(const CallExpr &Call) {
  const FunctionDecl &F = *Call.getDirectCallee();
  if (!F.getPrimaryTemplate() || isa<CXXMethodDecl>(F) ||
      F.getNumParams() < 2 || Call.getNumArgs() != F.getNumParams() ||
      llvm::none_of(Call.arguments(), isPlainIterator))
    return {};
  StringRef Name = identifierOf(F);
  bool IsStandard =
      libraryOf(F) == Library::Standard && !Name.empty() &&
      !Name.starts_with("_") && !Name.starts_with("make_") &&
      !Name.starts_with("destroy") && !Name.starts_with("for_each") &&
      !Name.ends_with("_backward") &&
      !llvm::is_contained({"advance", "distance", "next", "prev"}, Name);
  if (!IsStandard && !isThrustAlgorithm(F))
    return {};
  // libstdc++ abbreviates the names of some iterator types.
  auto IsRange = [&](unsigned Index) {
    StringRef Type = writtenTypeOf(F, Index);
    return Type.contains("Iter") || Type.ends_with("It") ||
           llvm::is_contained({"_II", "_OI", "_BI"}, Type.rtrim("12"));
  };
  // A policy of the standard library may choose the GPU.
  if (!IsRange(0) &&
      (IsStandard ||
       isCudaPolicy(classOf(Call.getArg(0)->IgnoreParenImpCasts()->getType()))))
    return {};
  SmallVector<std::pair<unsigned, bool>, 2> Found;
  for (auto [Index, E] : llvm::enumerate(Call.arguments())) {
    if (!IsRange(Index))
      continue;
    // Beside a device's iterator, Thrust hands a pointer to the runtime.
    if (unsigned Visits = 0;
        !IsStandard && systemOf(E->getType(), Visits) == System::Device)
      return {};
    // Parameters may be unnamed. The end of a range has the type of its start.
    StringRef Type = writtenTypeOf(F, Index);
    if (isPlainIterator(E) && (!Index || Type != writtenTypeOf(F, Index - 1)))
      Found.emplace_back(
          Index, Type.contains("Out") || Type.starts_with("_OI") ||
                     Name.starts_with("fill") || Name.starts_with("generate") ||
                     llvm::is_contained({"iota", "sequence", "sort"}, Name));
  }
  return Found;
}

bool reachesDevice(QualType Type) {
  // A string is the kernel's label, and a pointer to an incomplete class a
  // handle.
  if (const CXXRecordDecl *Target = Type->getPointeeCXXRecordDecl();
      Target && !Target->hasDefinition())
    return false;
  return isFunctor(Type) || (Type->isObjectPointerType() &&
                             !(Type->getPointeeType()->isCharType() &&
                               Type->getPointeeType().isConstQualified()));
}

static void addDeviceUses(QualType Type, int64_t Offset, unsigned &Visits,
                          ASTContext &Context,
                          SmallVectorImpl<DeviceUse> &Uses) {
  if (const ConstantArrayType *Array = Context.getAsConstantArrayType(Type))
    Type = Array->getElementType();
  if (Type->isPointerType() && !Type->isFunctionPointerType())
    Uses.push_back(
        {Offset, nullptr, !Type->getPointeeType().isConstQualified()});
  const CXXRecordDecl *Class =
      Type->isReferenceType() ? nullptr : classOf(Type);
  if (!Class || ++Visits > MaxVisits || generatesValues(*Class))
    return;

  SmallVector<const CXXMethodDecl *> Operators = callOperators(*Class);
  bool IsUserClass =
      libraryOf(*Class) == Library::None && !isInNamespace(*Class, "cuda");
  if (IsUserClass || !Operators.empty()) {
    for (const CXXMethodDecl *Operator : Operators)
      if (Operators.size() == 1 || Operator->isReferenced())
        Uses.push_back({Offset, Operator});
    return;
  }

  const ASTRecordLayout &Layout = Context.getASTRecordLayout(Class);
  for (const CXXBaseSpecifier &Base : Class->bases())
    if (const CXXRecordDecl *BaseClass = classOf(Base.getType());
        BaseClass && !Base.isVirtual())
      addDeviceUses(Base.getType(),
                    Offset + Layout.getBaseClassOffset(BaseClass).getQuantity(),
                    Visits, Context, Uses);
  for (const FieldDecl *Field : Class->fields())
    addDeviceUses(Field->getType(),
                  Offset + Context
                               .toCharUnitsFromBits(static_cast<int64_t>(
                                   Context.getFieldOffset(Field)))
                               .getQuantity(),
                  Visits, Context, Uses);
}

SmallVector<DeviceUse> deviceUses(QualType Type, ASTContext &Context) {
  SmallVector<DeviceUse> Uses;
  unsigned Visits = 0;
  addDeviceUses(Type, 0, Visits, Context, Uses);
  return Uses;
}

} // namespace launchlint
