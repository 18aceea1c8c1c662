//===- Kernels.cpp - The kernels of a unit --------------------------------===//
//
// Groups the unit's kernel declarations by the function or template that they
// declare, specialize or instantiate.
//
//===----------------------------------------------------------------------===//

#include "Kernel/Kernels.h"
#include "Source/Locations.h"
#include "Source/ParsedUnit.h"
#include "Source/TypeParts.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/raw_ostream.h"

using namespace clang;

namespace launchlint {

static const FunctionDecl *bestDecl(const FunctionDecl &Function) {
  const FunctionDecl *Definition = Function.getDefinition();
  return Definition ? Definition : Function.getFirstDecl();
}

static const FunctionDecl *primaryOf(const FunctionDecl &Kernel) {
  const FunctionDecl *Primary = &Kernel;
  if (const FunctionTemplateDecl *Template = Primary->getPrimaryTemplate()) {
    while (const auto *Outer = Template->getInstantiatedFromMemberTemplate())
      Template = Outer;
    Primary = Template->getTemplatedDecl();
  } else if (const auto *Member = Kernel.getInstantiatedFromMemberFunction()) {
    Primary = Member;
  }
  return Primary->getFirstDecl();
}

/// Before it reads an explicit specialization, Clang declares it implicitly at
/// the template's location.
static bool isWritten(const FunctionDecl &Function,
                      const FunctionDecl &Primary) {
  if (Function.getFirstDecl() == &Primary)
    return true;
  return Function.getTemplateSpecializationKind() ==
             TSK_ExplicitSpecialization &&
         llvm::none_of(Primary.redecls(), [&](const FunctionDecl *Redecl) {
           return Redecl->getLocation() == Function.getLocation();
         });
}

static void addInstance(const FunctionDecl &Function, KernelFamily &Family) {
  const FunctionDecl *Best = bestDecl(Function);
  if (std::optional<ParamLayout> Layout = layOutParams(*Best);
      Layout && !Best->isInvalidDecl())
    Family.Instances.push_back({Best, std::move(*Layout)});
  else if (!Best->isTemplated() && (Best->isInvalidDecl() || Best->isDefined()))
    Family.HasInvalidInstance = true;
}

static KernelFamily makeFamily(const FunctionDecl &Primary,
                               ArrayRef<const FunctionDecl *> Members) {
  KernelFamily Family;
  Family.Primary = bestDecl(Primary);
  llvm::append_range(Family.Declarations, Primary.redecls());
  for (const FunctionDecl *Member : Members) {
    if (Member == &Primary || Member->isTemplated())
      continue;
    for (const FunctionDecl *Redecl : Member->redecls())
      if (isWritten(*Redecl, Primary))
        Family.Declarations.push_back(Redecl);
    // Overload resolution and decltype declare instances that never exist.
    if (Member->getTemplateSpecializationKind() != TSK_ImplicitInstantiation ||
        Member->isUsed() || Member->isDefined())
      addInstance(*Member, Family);
  }
  if (Family.Instances.empty())
    addInstance(Primary, Family);
  return Family;
}

std::vector<KernelFamily>
findKernels(const ParsedUnit &Unit,
            llvm::function_ref<bool(const FunctionDecl &, const ParamLayout &)>
                Matters) {
  llvm::MapVector<const FunctionDecl *,
                  llvm::SmallSetVector<const FunctionDecl *, 2>>
      Groups;
  for (const FunctionDecl *Function : Unit.Functions)
    if (Function->hasAttr<CUDAGlobalAttr>())
      Groups[primaryOf(*Function)].insert(Function->getFirstDecl());
  std::vector<KernelFamily> Families;
  for (const auto &[Primary, Members] : Groups) {
    if (Matters && llvm::none_of(Members, [&](const FunctionDecl *Member) {
          std::optional<ParamLayout> Layout = layOutParams(*Member);
          return Layout && Matters(*Member, *Layout);
        }))
      continue;
    // Only a parameter of class type is followed into the body.
    for (const FunctionDecl *Member : Members)
      if (llvm::any_of(Member->parameters(), [](const ParmVarDecl *P) {
            return P->getType()->isRecordType();
          }))
        Unit.definitionOf(*Member);
    Families.push_back(makeFamily(*Primary, Members.getArrayRef()));
    for (KernelInstance &Instance : Families.back().Instances)
      Instance.Uses = analyzeParamUses(*Instance.Decl, Unit);
  }
  return Families;
}

static PrintingPolicy policyOf(const ASTContext &Context) {
  PrintingPolicy Policy = Context.getPrintingPolicy();
  Policy.AnonymousTagLocations = false;
  Policy.SuppressUnwrittenScope = true;
  Policy.SuppressTagKeyword = true;
  return Policy;
}

static std::string nameOf(const FunctionDecl &Kernel, bool WithArguments) {
  std::string Name;
  llvm::raw_string_ostream OS(Name);
  PrintingPolicy Policy = policyOf(Kernel.getASTContext());
  if (isTooLongToSpell(Kernel))
    OS << Kernel.getDeclName() << (WithArguments ? "<...>" : "");
  else if (WithArguments)
    Kernel.getNameForDiagnostic(OS, Policy, /*Qualified=*/true);
  else
    Kernel.printQualifiedName(OS, Policy);
  return Name;
}

std::string kernelName(const FunctionDecl &Kernel) {
  return nameOf(*primaryOf(Kernel), /*WithArguments=*/false);
}

std::string instanceName(const FunctionDecl &Kernel) {
  return nameOf(Kernel, /*WithArguments=*/true);
}

std::string typeName(QualType Type, const ASTContext &Context) {
  if (const CXXRecordDecl *Record = Type->getAsCXXRecordDecl();
      Record && Record->isLambda())
    return "(lambda)";
  return spell(Type, policyOf(Context));
}

std::string familyKey(const KernelFamily &Family) {
  const FunctionDecl &Primary = *Family.Primary;
  const ASTContext &Context = Primary.getASTContext();
  std::string Key = kernelName(Primary) + " " +
                    typeName(Primary.getType().getCanonicalType(), Context);
  if (!Primary.isExternallyVisible())
    Key += " " + locate(Primary.getFirstDecl()->getLocation(),
                        Context.getSourceManager())
                     .File;
  return Key;
}

const FunctionDecl &writtenDecl(const FunctionDecl &Instance) {
  return Instance.isTemplateInstantiation() ? *bestDecl(*primaryOf(Instance))
                                            : Instance;
}

unsigned writtenIndex(const KernelFamily &Family, unsigned Index,
                      unsigned Count) {
  ArrayRef<ParmVarDecl *> Params = Family.Primary->parameters();
  const auto *Pack = llvm::find_if(
      Params, [](const ParmVarDecl *P) { return P->isParameterPack(); });
  unsigned Before = Pack - Params.begin();
  if (Pack == Params.end() || Index < Before)
    return Index;
  unsigned FromEnd = Count - Index;
  return FromEnd < Params.size() - Before ? Params.size() - FromEnd : Before;
}

void forEachParam(
    const KernelFamily &Family, unsigned Written,
    llvm::function_ref<void(const KernelInstance &, unsigned)> Visit) {
  for (const KernelInstance &Instance : Family.Instances)
    for (unsigned I = 0, E = Instance.Layout.Params.size(); I != E; ++I)
      if (writtenIndex(Family, I, E) == Written)
        Visit(Instance, I);
}

static unsigned sizeIn(const Expr *Argument, const FunctionDecl &Kernel) {
  std::optional<llvm::APSInt> Size =
      Argument && !Argument->isValueDependent()
          ? Argument->getIntegerConstantExpr(Kernel.getASTContext())
          : std::nullopt;
  return Size ? Size->getLimitedValue(UINT16_MAX) : 0;
}

unsigned launchBoundOf(const FunctionDecl &Kernel) {
  const auto *Bounds = Kernel.getAttr<CUDALaunchBoundsAttr>();
  return Bounds ? sizeIn(Bounds->getMaxThreads(), Kernel) : 0;
}

std::array<uint16_t, 3>
clusterSizeOf([[maybe_unused]] const FunctionDecl &Kernel) {
  std::array<uint16_t, 3> Sizes = {};
#if LLVM_VERSION_MAJOR >= 22
  if (const auto *Dims = Kernel.getAttr<CUDAClusterDimsAttr>())
    for (auto [Size, Given] :
         llvm::zip(Sizes, std::array{Dims->getX(), Dims->getY(), Dims->getZ()}))
      Size = Given ? sizeIn(Given, Kernel) : 1;
#endif
  return Sizes;
}

} // namespace launchlint
