//===- UnitLowering.cpp - Builds a translation unit's summary -------------===//
//
// Keeps the summary's tables, and decides which functions are entries and
// which bodies are followed.
//
//===----------------------------------------------------------------------===//

#include "Lowering/UnitLowering.h"
#include "Kernel/Kernels.h"
#include "Launch/Algorithms.h"
#include "Launch/Library.h"
#include "Lowering/FunctionLowering.h"
#include "Lowering/Types.h"
#include "Source/Locations.h"
#include "Source/SourceText.h"
#include "Source/TypeParts.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/CXXInheritance.h"
#include "clang/AST/Mangle.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace launchlint {

UnitLowering::UnitLowering(const ParsedUnit &Unit, bool Linking) : Unit(Unit) {
  ASTContext &Context = Unit.Context;
  if (Linking)
    Mangler.reset(
        ItaniumMangleContext::create(Context, Context.getDiagnostics()));
  Result.IsDevicePass = Context.getLangOpts().CUDAIsDevice;
  Result.HadErrors = Context.getDiagnostics().hasUncompilableErrorOccurred();
  addFunction({});
  Result.Functions.front().Flags = Function::IsLibrary | Function::IsStandard;
  Result.Layouts.emplace_back();
  Result.Places.emplace_back();
  PendingPlaces.emplace_back();
  text("");
  addEntries();
}

UnitLowering::~UnitLowering() = default;

static bool isStrongDefinition(const FunctionDecl &D) {
  GVALinkage Linkage = D.getASTContext().GetGVALinkageForFunction(&D);
  return Linkage == GVA_StrongExternal || Linkage == GVA_StrongODR;
}

void UnitLowering::addEntries() {
  const SourceManager &SM = Unit.Context.getSourceManager();
  bool DeviceLaunches = Unit.Context.getLangOpts().GPURelocatableDeviceCode;
  for (const FunctionDecl *D : Unit.Functions) {
    if (!D->doesThisDeclarationHaveABody() || D->isDependentContext() ||
        D->isInvalidDecl() || D->isImplicit())
      continue;
    if (D->getOverloadedOperator() == OO_New && !isa<CXXMethodDecl>(D) &&
        D->getNumParams() == 1)
      Result.ReplacesNew = true;
    bool IsStrong = isStrongDefinition(*D);
    if (!IsStrong && (D->isTemplateInstantiation() ||
                      !SM.isInMainFile(SM.getExpansionLoc(D->getLocation()))))
      continue;
    // Device code matters by itself only where it can launch kernels.
    bool IsDeviceCode =
        D->hasAttr<CUDAGlobalAttr>() || (flagsOf(*D) & Function::DeviceOnly);
    if (!IsDeviceCode || DeviceLaunches)
      Result.Entries.push_back(function(*D));
    else if (isLinking() && IsStrong)
      function(*D);
  }
  // The device pass must see every kernel, wherever the host launches it.
  for (const FunctionDecl *D : Unit.Functions)
    if (isLinking() && Result.IsDevicePass && D->hasAttr<CUDAGlobalAttr>() &&
        D->doesThisDeclarationHaveABody() && !D->isDependentContext() &&
        !D->isInvalidDecl())
      function(*D);
}

bool UnitLowering::isInSystemHeader(const Decl &D) const {
  const SourceManager &SM = Unit.Context.getSourceManager();
  return D.getLocation().isInvalid() ||
         SM.isInSystemHeader(SM.getExpansionLoc(D.getLocation()));
}

/// The headers of libstdc++ and libc++ that hold thin wrappers around values.
static bool isTransparentHeader(StringRef Name) {
  static constexpr llvm::StringLiteral Headers[] = {"addressof.h",
                                                    "array",
                                                    "compressed_pair.h",
                                                    "exchange.h",
                                                    "initializer_list",
                                                    "invoke.h",
                                                    "move.h",
                                                    "new",
                                                    "optional",
                                                    "pair.h",
                                                    "ptr_traits.h",
                                                    "range_access.h",
                                                    "reference_wrapper.h",
                                                    "refwrap.h",
                                                    "span",
                                                    "stl_iterator.h",
                                                    "stl_pair.h",
                                                    "swap.h",
                                                    "tuple",
                                                    "unique_ptr.h",
                                                    "utility",
                                                    "wrap_iter.h"};
  return llvm::is_contained(Headers, Name);
}

bool UnitLowering::follows(const FunctionDecl &D,
                           SourceLocation Definition) const {
  if (!isInSystemHeader(D))
    return true;
  switch (libraryOf(D)) {
  case Library::Standard: {
    const SourceManager &SM = Unit.Context.getSourceManager();
    return isTransparentHeader(llvm::sys::path::filename(
        SM.getFilename(SM.getExpansionLoc(Definition))));
  }
  case Library::Thrust:
    return !isAlgorithm(D) && !isInNamespace(D, "system") &&
           !isInNamespace(D, "cuda_cub") && !isInNamespace(D, "mr");
  case Library::Cub:
    return !isAlgorithm(D);
  default:
    return true;
  }
}

uint16_t UnitLowering::flagsOf(const FunctionDecl &D) const {
  const FunctionDecl *Latest = D.getMostRecentDecl();
  bool Kernel = Latest->hasAttr<CUDAGlobalAttr>();
  bool Device = Latest->hasAttr<CUDADeviceAttr>();
  bool Host = Latest->hasAttr<CUDAHostAttr>();
  bool Either = D.isConstexpr() || D.isDefaulted() ||
                (D.isImplicit() && !Host && !Device);
  const auto *Method = dyn_cast<CXXMethodDecl>(&D);
  uint16_t Flags = 0;
  auto Set = [&](Function::Flag Flag, bool Holds) {
    Flags |= Holds ? Flag : 0;
  };
  Set(Function::IsKernel, Kernel);
  Set(Function::HostOnly, !Kernel && !Device && !Either);
  Set(Function::DeviceOnly, Device && !Host && !Either);
  Set(Function::IsTemplate, D.isTemplateInstantiation());
  Set(Function::IsPredicate, D.getReturnType()->isBooleanType());
  Set(Function::IsMethod, Method && Method->isImplicitObjectMemberFunction());
  if (isInSystemHeader(D) || D.getBuiltinID()) {
    Library Owner = libraryOf(D);
    Set(Function::IsLibrary, Owner != Library::None || D.isExternC() ||
                                 D.getBuiltinID() ||
                                 D.getDeclContext()->isTranslationUnit());
    Set(Function::IsStandard,
        Owner == Library::Standard ||
            (D.isExternC() && !identifierOf(D).starts_with("cu")));
  } else {
    Set(Function::IsHostFunctor, Method &&
                                     D.getOverloadedOperator() == OO_Call &&
                                     isHostOnlyFunctor(*Method->getParent()));
  }
  return Flags;
}

uint64_t UnitLowering::keyOf(const NamedDecl &D) {
  std::string Name;
  llvm::raw_string_ostream Stream(Name);
  const auto *F = dyn_cast<FunctionDecl>(&D);
  if (!Mangler->shouldMangleDeclName(&D))
    Stream << identifierOf(D);
  else if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&D))
    Mangler->mangleName(GlobalDecl(Constructor, Ctor_Complete), Stream);
  else if (const auto *Destructor = dyn_cast<CXXDestructorDecl>(&D))
    Mangler->mangleName(GlobalDecl(Destructor, Dtor_Complete), Stream);
  else if (F && F->hasAttr<CUDAGlobalAttr>())
    Mangler->mangleName(GlobalDecl(F, KernelReferenceKind::Kernel), Stream);
  else
    Mangler->mangleName(F ? GlobalDecl(F) : GlobalDecl(cast<VarDecl>(&D)),
                        Stream);
  // The top values are reserved by DenseMap, and zero means no key.
  return (llvm::xxh3_64bits(Name) >> 1) | 1;
}

uint32_t UnitLowering::addFunction(Function F) {
  Result.Functions.push_back(std::move(F));
  PendingSignatures.push_back(nullptr);
  PendingFunctions.push_back(nullptr);
  return Result.Functions.size() - 1;
}

static std::string displayName(const FunctionDecl &D) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&D);
  if (Method && Method->getParent()->isLambda())
    return "lambda";
  if (Method && !D.getIdentifier() &&
      !isa<CXXConstructorDecl, CXXDestructorDecl>(D))
    return (identifierOf(*Method->getParent()) + "::" + D.getNameAsString())
        .str();
  if (isa<CXXConstructorDecl, CXXDestructorDecl>(D))
    return ((isa<CXXDestructorDecl>(D) ? "~" : "") +
            identifierOf(*Method->getParent()))
        .str();
  return D.getNameAsString();
}

uint32_t UnitLowering::function(const FunctionDecl &Mention) {
  if (uint32_t Known = Numbers.lookup(Mention.getCanonicalDecl()))
    return Known;
  const FunctionDecl *Definition = nullptr;
  bool Defined = Mention.hasBody(Definition) && !Definition->isInvalidDecl() &&
                 !Definition->isDependentContext();
  const FunctionDecl &D = Defined ? *Definition : *Mention.getFirstDecl();
  // A template may be declared in one header and defined in another.
  const FunctionDecl *Pattern = Unit.putOffPattern(D);
  const FunctionDecl &Written = Pattern ? *Pattern : D;
  Defined |= Pattern != nullptr;

  Function F;
  F.Name = displayName(D);
  F.Place = place(Written.getLocation());
  F.Flags = flagsOf(D);
  // A body that was skipped or has errors exists, so it is not out of sight.
  if (Defined ? follows(D, Written.getLocation())
              : F.is(Function::IsKernel) &&
                    (D.isDefined() || D.isTemplateInstantiation() ||
                     Result.HadErrors) &&
                    D.getTemplateSpecializationKind() !=
                        TSK_ExplicitInstantiationDeclaration)
    F.Flags |= Function::HasBody;
  if (isLinking() && !D.isInvalidDecl() && !D.isDependentContext()) {
    if (D.isExternallyVisible() && !D.isMain() &&
        !(F.is(Function::IsStandard) && !Defined) && !D.getBuiltinID() &&
        (!Defined || isStrongDefinition(D)))
      F.Flags |= Function::IsLinkable;
    if (F.is(Function::IsLinkable) || F.is(Function::IsKernel))
      F.Key = keyOf(D);
  }
  uint32_t Index = addFunction(std::move(F));
  PendingSignatures[Index] = PendingFunctions[Index] = &D;
  return Numbers[Mention.getCanonicalDecl()] = Index;
}

void UnitLowering::describeSignature(const FunctionDecl &D, Function &F) {
  SmallVector<QualType> Types = {D.getReturnType()};
  for (const ParmVarDecl *P : D.parameters())
    Types.push_back(P->getType());
  if (F.is(Function::IsMethod))
    Types.push_back(cast<CXXMethodDecl>(D).getThisType());
  for (QualType Type : Types) {
    if (Type->isPointerType() || Type->isReferenceType())
      Type = Type->getPointeeType();
    const RecordDecl *Class = Type->getAsRecordDecl();
    if (Class)
      F.Signature.push_back(bytesOf(Type, Unit.Context) &&
                                    !isInSystemHeader(*Class)
                                ? layout(Type)
                                : 0);
  }
}

void UnitLowering::completeSignature(uint32_t Index) {
  const Decl *Pending = std::exchange(PendingSignatures[Index], nullptr);
  if (!Pending)
    return;
  Function &F = Result.Functions[Index];
  const auto &D = *cast<FunctionDecl>(Pending);
  if (F.is(Function::IsKernel)) {
    // The parameters take their names from the definition.
    if (const FunctionDecl *Pattern = Unit.putOffPattern(D);
        Pattern && Pattern->getFirstDecl() != Pattern->getMostRecentDecl())
      Unit.definitionOf(D);
    for (const ParmVarDecl *P : D.parameters())
      F.Parameters.push_back(
          parameter(identifierOf(*P), P->getType(), P->getLocation()));
  }
  if (F.is(Function::IsKernel) && isLinking())
    F.InstanceName = instanceName(D);
  if (F.is(Function::IsLinkable))
    describeSignature(D, F);
}

void UnitLowering::completeFunction(uint32_t Index) {
  const Decl *Pending = std::exchange(PendingFunctions[Index], nullptr);
  if (!Pending)
    return;
  completeSignature(Index);
  Function &F = Result.Functions[Index];
  if (const auto *Constant = dyn_cast<VarDecl>(Pending))
    return FunctionLowering(*this, F).lowerInitializer(*Constant);
  if (!F.is(Function::HasBody))
    return;
  const auto &D = *cast<FunctionDecl>(Pending);
  const FunctionDecl *Definition = Unit.definitionOf(D);
  FunctionLowering(*this, F).lowerFunction(Definition ? *Definition : D);
}

void UnitLowering::completeAll() {
  for (uint32_t I = 0; I != Result.Functions.size(); ++I)
    completeFunction(I);
  for (uint32_t I = 0; I != Result.Places.size(); ++I)
    completePlace(I);
}

static Space spaceOf(const VarDecl &D, Preprocessor &PP) {
  auto IsWritten = [](const Attr *Attribute) {
    return Attribute && !Attribute->isImplicit();
  };
  const VarDecl *Latest = D.getMostRecentDecl();
  if (isManaged(D, PP))
    return Space::Managed;
  if (Latest->hasAttr<CUDASharedAttr>())
    return Space::Shared;
  if (IsWritten(Latest->getAttr<CUDADeviceAttr>()) ||
      IsWritten(Latest->getAttr<CUDAConstantAttr>()))
    return Space::Device;
  // Another file may define it as __managed__.
  return D.hasDefinition() || D.isStaticDataMember() || PP.getLangOpts().CUDA
             ? Space::Host
             : Space::Unknown;
}

uint32_t UnitLowering::global(const VarDecl &D) {
  auto [Entry, IsNew] =
      Numbers.try_emplace(D.getCanonicalDecl(), Result.Globals.size());
  uint32_t Index = Entry->second;
  if (!IsNew)
    return Index;
  Global G;
  G.Name = D.getNameAsString();
  G.Place = place(D.getLocation());
  G.Size = bytesOf(D.getType(), Unit.Context);
  // A macro may make it a device variable in the device pass alone.
  bool Varies = Unit.Regions.encloses(D.getLocation()) ||
                Unit.Regions.differsWithin({D.getBeginLoc(), D.getLocation()});
  G.Where = Varies ? Space::Unknown : spaceOf(D, Unit.PP);
  if (isLinking() && D.isExternallyVisible() && !D.isStaticLocal() &&
      !D.isInvalidDecl())
    G.Key = keyOf(D);
  const VarDecl *Definition = nullptr;
  constexpr int64_t MaxConstantSize = 512;
  G.IsConstant = D.getType().isConstant(Unit.Context);
  if (!D.getAnyInitializer(Definition))
    Definition = D.getDefinition();
  const SourceManager &SM = Unit.Context.getSourceManager();
  G.IsPrivate =
      G.Where == Space::Host && Definition && D.getType()->isPointerType() &&
      !D.isStaticDataMember() &&
      (!Definition->hasInit() ||
       Definition->getInit()->IgnoreParenCasts()->isNullPointerConstant(
           Unit.Context, Expr::NPC_ValueDependentIsNotNull)) &&
      llvm::all_of(D.redecls(), [&](const VarDecl *Other) {
        return SM.isInMainFile(SM.getExpansionLoc(Other->getLocation()));
      });
  if (G.Where == Space::Host && G.Size <= MaxConstantSize &&
      !D.isStaticLocal() && Definition &&
      (G.IsConstant ? Definition->hasInit() : D.getType()->isPointerType())) {
    Function Initializer;
    Initializer.Flags = Function::HasBody;
    G.Initializer = addFunction(std::move(Initializer));
    PendingFunctions[G.Initializer] = Definition;
  }
  Result.Globals.push_back(std::move(G));
  return Index;
}

void UnitLowering::noteHostWrite(const Expr &E) {
  const Expr *Root = E.IgnoreParenImpCasts();
  while (isa<MemberExpr, ArraySubscriptExpr>(Root))
    Root = cast<Expr>(*Root->child_begin())->IgnoreParenImpCasts();
  const auto *Use = dyn_cast<DeclRefExpr>(Root);
  const auto *Variable = Use ? dyn_cast<VarDecl>(Use->getDecl()) : nullptr;
  if (Variable && Variable->hasGlobalStorage() && !Variable->isInvalidDecl() &&
      !Variable->getType()->isReferenceType())
    Result.Globals[global(*Variable)].WrittenByHost = true;
}

int64_t virtualKey(const CXXMethodDecl &Method) {
  if (isa<CXXDestructorDecl>(Method))
    return 0;
  const CXXMethodDecl *Root = Method.getCanonicalDecl();
  while (Root->size_overridden_methods())
    Root = *Root->begin_overridden_methods();
  return static_cast<int64_t>(llvm::xxh3_64bits(
      plainQualifiedName(*Root) +
      spell(Root->getType().getCanonicalType(), LangOptions())));
}

uint32_t UnitLowering::table(const CXXRecordDecl &Class) {
  auto [Entry, IsNew] =
      Numbers.try_emplace(Class.getCanonicalDecl(), Result.Tables.size());
  uint32_t Index = Entry->second;
  if (!IsNew)
    return Index;
  VirtualTable &Table = Result.Tables.emplace_back();
  Table.Class = Class.getNameAsString();
  // Only the chain of primary bases shares the object's address.
  for (const CXXRecordDecl *Level = &Class; Level;
       Level = Unit.Context.getASTRecordLayout(Level).getPrimaryBase())
    for (const CXXMethodDecl *Method : Level->methods())
      if (Method->isVirtual() && !Method->isInvalidDecl())
        if (int64_t Key = virtualKey(*Method); !Table.Methods.count(Key))
          Table.Methods[Key] = function(*Method);
  return Index;
}

uint32_t UnitLowering::type(QualType Type) {
  auto [Entry, IsNew] =
      TypeNumbers.try_emplace(Type.getTypePtr(), Result.Types.size());
  if (IsNew)
    Result.Types.push_back(summarizeType(Type, Unit.Context));
  return Entry->second;
}

uint32_t UnitLowering::layout(QualType Type) {
  auto [Entry, IsNew] =
      LayoutNumbers.try_emplace(Type.getTypePtr(), Result.Layouts.size());
  if (IsNew)
    Result.Layouts.push_back(describeLayout(
        Type, Unit.Context, [&](SourceLocation Loc) { return place(Loc); }));
  return Entry->second;
}

Parameter UnitLowering::parameter(StringRef Name, QualType Type,
                                  SourceLocation Loc) {
  Parameter P;
  P.Name = Name.str();
  P.Place = place(Loc);
  P.Shape = layout(Type);
  if (const CXXRecordDecl *Class =
          isLinking() ? usableDefinition(Type->getPointeeCXXRecordDecl())
                      : nullptr;
      Class && !isInSystemHeader(*Class))
    P.Pointee = layout(Type->getPointeeType());
  forEachSubobjectClass(Type, [&](const CXXRecordDecl &Class) {
    P.HasHostOnlyFunctor |=
        !isInSystemHeader(Class) && isHostOnlyFunctor(Class);
    if (SourceLocation Cause = firstVirtualMember(Class);
        Cause.isValid() && P.DynamicClass.empty()) {
      P.DynamicClass = Class.getNameAsString();
      P.DynamicPlace = place(Cause);
      P.HasVirtualBase = !Class.isPolymorphic();
    }
  });
  return P;
}

uint32_t UnitLowering::place(SourceLocation Loc) {
  if (Loc.isInvalid())
    return 0;
  auto [Entry, IsNew] = PlaceNumbers.try_emplace(Loc, Result.Places.size());
  if (IsNew) {
    Result.Places.emplace_back();
    PendingPlaces.push_back(Loc);
  }
  return Entry->second;
}

void UnitLowering::completePlace(uint32_t Index) {
  SourceLocation Loc = std::exchange(PendingPlaces[Index], SourceLocation());
  if (Loc.isInvalid())
    return;
  const SourceManager &SM = Unit.Context.getSourceManager();
  SourceLocation Written = SM.getFileLoc(Loc);
  auto [File, Offset] = SM.getDecomposedLoc(Written);
  auto [Name, IsNew] = FileNumbers.try_emplace(File);
  if (IsNew)
    Name->second = text(pathOf(File, SM));
  if (!Name->second)
    return;
  Place &P = Result.Places[Index];
  P = {Name->second, SM.getLineNumber(File, Offset),
       SM.getColumnNumber(File, Offset), SM.isInSystemHeader(Written)};
  if (P.InSystemHeader || !Loc.isMacroID())
    return;
  Place *Last = &P;
  for (const Location &InMacro : macroLocations(Loc, SM)) {
    Last->Macro = Result.Places.size();
    PendingPlaces.emplace_back();
    Last = &Result.Places.emplace_back(
        Place{text(InMacro.File), InMacro.Line, InMacro.Column});
  }
}

uint32_t UnitLowering::text(StringRef Text) {
  auto [Entry, IsNew] = TextNumbers.try_emplace(Text, Result.Strings.size());
  if (IsNew)
    Result.Strings.push_back(Text.str());
  return Entry->second;
}

} // namespace launchlint
