//===- UnitFunctions.cpp - The functions of a unit's IR -------------------===//
//
// Decides which functions are entries, which bodies are followed, and what
// other units may link to.
//
//===----------------------------------------------------------------------===//

#include "Kernel/Kernels.h"
#include "Lowering/FunctionLowering.h"
#include "Lowering/Types.h"
#include "Lowering/UnitLowering.h"
#include "Models/Algorithms.h"
#include "Models/Library.h"
#include "Source/TypeParts.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace launchlint {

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
    HasMain |= D->isMain();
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

bool UnitLowering::follows(const FunctionDecl &D, SourceLocation Definition) {
  if (Models.replacesFields(dyn_cast<CXXRecordDecl>(D.getDeclContext())))
    return false;
  const SourceManager &SM = Unit.Context.getSourceManager();
  return !isInSystemHeader(D) ||
         isFollowed(D, llvm::sys::path::filename(
                           SM.getFilename(SM.getExpansionLoc(Definition))));
}

void UnitLowering::noteUse(const FunctionDecl &D) {
  if (Unit.Instantiator && D.isImplicitlyInstantiable())
    const_cast<FunctionDecl &>(D).setIsUsed();
}

uint32_t UnitLowering::modelledFunction(const FunctionDecl &D) {
  if (isa<CXXMethodDecl>(D) || D.isVariadic() ||
      isAggregate(D.getReturnType()) || Models.modelsOf(D).empty())
    return 0;
  if (uint32_t Known = StandIns.lookup(D.getCanonicalDecl()))
    return Known;
  Function StandIn;
  StandIn.Name = publicName(D).str();
  StandIn.Flags = Function::HasBody | Function::IsTemplate;
  FunctionLowering(*this, StandIn).lowerModel(D);
  return StandIns[D.getCanonicalDecl()] = addFunction(std::move(StandIn));
}

/// A view has a call operator too, but that yields an element.
static bool isLoopBody(QualType Type) {
  const CXXRecordDecl *Class = usableDefinition(Type->getAsCXXRecordDecl());
  return Class &&
         (Class->isLambda() ||
          llvm::any_of(callOperators(*Class),
                       [](const CXXMethodDecl *Operator) {
                         return Operator->getReturnType()->isVoidType();
                       }));
}

uint32_t UnitLowering::flagsOf(const FunctionDecl &D) const {
  const FunctionDecl *Latest = D.getMostRecentDecl();
  bool Kernel = Latest->hasAttr<CUDAGlobalAttr>();
  bool Device = Latest->hasAttr<CUDADeviceAttr>();
  bool Host = Latest->hasAttr<CUDAHostAttr>();
  bool IsInferred = D.isImplicit() || infersExecutionSpaces(Unit.Context);
  bool Either =
      D.isConstexpr() || D.isDefaulted() || (IsInferred && !Host && !Device);
  const auto *Method = dyn_cast<CXXMethodDecl>(&D);
  uint32_t Flags = 0;
  auto Set = [&](Function::Flag Flag, bool Holds) {
    Flags |= Holds ? Flag : 0;
  };
  Set(Function::IsKernel, Kernel);
  Set(Function::NeverReturns, D.isNoReturn());
  Set(Function::IsWeak, Latest->hasAttr<WeakAttr>());
  Set(Function::IsMain, D.isMain());
  Set(Function::HostOnly, !Kernel && !Device && !Either);
  Set(Function::DeviceOnly, Device && !Host && !Either);
  Set(Function::IsTemplate, D.isTemplateInstantiation());
  Set(Function::TakesFunctor,
      D.isTemplateInstantiation() &&
          llvm::any_of(D.parameters(), [](const ParmVarDecl *P) {
            return isLoopBody(P->getType().getNonReferenceType());
          }));
  Set(Function::IsPredicate, D.getReturnType()->isBooleanType());
  Set(Function::IsMethod, Method && Method->isImplicitObjectMemberFunction());
  if (isInSystemHeader(D) || D.getBuiltinID()) {
    Library Owner = libraryOf(D);
    Set(Function::IsLibrary, Owner != Library::None || D.isExternC() ||
                                 D.getBuiltinID() ||
                                 D.getDeclContext()->isTranslationUnit());
    Set(Function::IsStandard, isStandard(D));
  } else {
    Set(Function::IsHostFunctor, Method &&
                                     D.getOverloadedOperator() == OO_Call &&
                                     isHostOnlyFunctor(*Method->getParent()));
  }
  return Flags;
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
  Defined |= Pattern || Models.computesNumber(D);

  Function F;
  F.Name = displayName(D);
  F.Place = place(Written.getLocation());
  F.Flags = flagsOf(D);
  // The methods of a class with a model touch only their arguments.
  if (Models.replacesFields(dyn_cast<CXXRecordDecl>(D.getDeclContext())))
    F.Flags |= Function::IsLibrary;
  if (D.getTemplateSpecializationKind() ==
          TSK_ExplicitInstantiationDefinition &&
      Models.namesHostSpace(dyn_cast<CXXRecordDecl>(D.getDeclContext())))
    F.Flags |= Function::IsHostInstance;
  // A body that was skipped or has errors exists, so it is not out of sight.
  if (Defined ? follows(D, Written.getLocation())
              : F.is(Function::IsKernel) &&
                    (D.isDefined() || D.isTemplateInstantiation() ||
                     Result.HadErrors) &&
                    D.getTemplateSpecializationKind() !=
                        TSK_ExplicitInstantiationDeclaration)
    F.Flags |= Function::HasBody;
  if (Defined && !Pattern && D.isExternallyVisible() &&
      !D.isTemplateInstantiation() && isStrongDefinition(D))
    F.Flags |= Function::IsVisible;
  if (isLinking() && !D.isInvalidDecl() && !D.isDependentContext()) {
    if (D.isExternallyVisible() && !D.isMain() &&
        !(F.is(Function::IsStandard) && !Defined) && !D.getBuiltinID() &&
        (!Defined || isStrongDefinition(D)))
      F.Flags |= Function::IsLinkable;
    if (F.is(Function::IsLinkable) || F.is(Function::IsKernel))
      F.Key = keyOf(D);
  }
  uint32_t Index = addFunction(std::move(F));
  Mentioned.push_back(&D);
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
    // The device's pass may see other limits.
    if (Result.IsDevicePass ||
        !Unit.Regions.differsWithin({D.getBeginLoc(), D.getLocation()})) {
      F.MaxThreads = launchBoundOf(D);
      F.Cluster = clusterSizeOf(D);
    }
  }
  if (F.is(Function::IsKernel) && NamesInstances)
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
  const FunctionDecl *Definition = nullptr;
  if (Unit.leavesToDevicePass(D))
    KeysLeft.push_back(F.Key);
  else
    Definition = Unit.definitionOf(D);
  FunctionLowering(*this, F).lowerFunction(Definition ? *Definition : D);
}

} // namespace launchlint
