//===- KernelRemedies.cpp - Fixes for kernel parameters -------------------===//
//
// Both fixes make the parameter const, so every instance must only read it.
// The annotation must also pay: it is refused where it can slow any instance.
//
//===----------------------------------------------------------------------===//

#include "Checks/KernelRemedies.h"
#include "Checks/ParamCheck.h"
#include "Source/Locations.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Decl.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"
#include <set>

using namespace clang;

namespace launchlint {

/// nvcc copies a struct up to this size when it is indexed several times, and
/// the copy is faster than divergent reads of the original.
constexpr uint64_t FastCopySize = 128;
/// Below this size, many reads through an address are faster from a copy.
constexpr uint64_t CheapCopySize = 256;

static void keepFirst(Note &Slot, Note New) {
  if (Slot.Message.empty())
    Slot = std::move(New);
}

static void addInstance(const KernelInstance &Instance, unsigned Index,
                        const SourceManager &SM, ParamRecord &Record) {
  const Slot &Param = Instance.Layout.Params[Index];
  const ParamUse &Use = Instance.Uses[Index];
  const FunctionDecl &Kernel = *Instance.Decl;
  SourceLocation Origin = Kernel.isTemplateInstantiation()
                              ? Kernel.getPointOfInstantiation()
                              : Kernel.getLocation();
  auto At = [&](SourceLocation Loc, const Twine &Why) {
    return Note{locate(Loc, SM), Why.str()};
  };
  if (!Param.Type->isRecordType()) {
    Note Scalar =
        At(Origin, "it is a '" + typeName(Param.Type, Kernel.getASTContext()) +
                       "' in this instantiation");
    keepFirst(Record.Unsuited, Scalar);
    keepFirst(Record.NotReadOnly, Scalar);
    return;
  }
  if (const std::optional<UseSite> &Site = Use.Write ? Use.Write : Use.NonConst)
    keepFirst(
        Record.NotReadOnly,
        At(Site->Via.isValid() && SM.isInSystemHeader(Site->Loc) ? Site->Via
                                                                 : Site->Loc,
           "'" + Param.Name + "' cannot be const, as it is " + Site->What));
  else if (!Use.Complete && Kernel.isDefined() && !Kernel.isTemplated() &&
           !Kernel.hasSkippedBody())
    keepFirst(Record.NotReadOnly,
              At(Kernel.getLocation(),
                 "the kernel has errors, or is too large to analyse"));
  if (Use.DivergentRead) {
    Record.Diverges = true;
    keepFirst(Record.Unsuited,
              At(Use.DivergentRead->Loc,
                 "threads of a warp read different elements here, which is "
                 "slow in constant memory; use a device buffer"));
  }
  Record.MayBeSlower |=
      (Use.MayDiverge && Use.DynamicRead && Param.Size <= FastCopySize) ||
      (Use.ReadOften && Param.Size < CheapCopySize);
}

static void addBodies(const KernelFamily &Family, KernelRecord &Record) {
  std::set<std::string> Defined;
  // An explicit specialization alone says nothing of the template's own body.
  std::set<std::string> Declared;
  if (!Family.Primary->isTemplated() || Family.Primary->isDefined())
    Declared.emplace();
  for (const FunctionDecl *Function : Family.Declarations)
    if (Function->getPrimaryTemplate())
      Declared.insert(instanceName(*Function));
  for (const KernelInstance &Instance : Family.Instances) {
    const FunctionDecl &Kernel = *Instance.Decl;
    std::string Name =
        Kernel.getTemplateSpecializationKind() == TSK_ExplicitSpecialization
            ? instanceName(Kernel)
            : "";
    (Kernel.getBody() && !Kernel.isTemplated() ? Defined : Declared)
        .insert(Name);
  }
  Record.Defined.assign(Defined.begin(), Defined.end());
  Record.Declared.assign(Declared.begin(), Declared.end());
}

KernelRecord KernelRecorder::record(const KernelFamily &Family,
                                    ArrayRef<RemedyRequest> Requests,
                                    bool ForOtherUnits) {
  const SourceManager &SM = Unit.Context.getSourceManager();
  const FunctionDecl &Primary = *Family.Primary;
  bool InHeader = !SM.isInMainFile(
      SM.getExpansionLoc(Primary.getFirstDecl()->getLocation()));
  bool Shared = ForOtherUnits && (InHeader || Primary.isExternallyVisible());
  KernelRecord Result;
  for (auto [Index, Param] : llvm::enumerate(Primary.parameters())) {
    QualType Type = Param->getType().getNonPackExpansionType();
    bool MayBeClass = Type->isRecordType() ||
                      (Type->isDependentType() && !Type->isPointerType() &&
                       !Type->isReferenceType());
    bool Wanted = (Shared || Unit.Options.DescribeKernels) && MayBeClass;
    bool WantsBuffer = false;
    for (const RemedyRequest &Request : Requests)
      if (llvm::is_contained(Request.Params, Index)) {
        Wanted = true;
        WantsBuffer |= Request.Kind == RemedyKind::Buffer;
      }
    if (!Wanted)
      continue;
    ParamRecord &Record = Result.Params.emplace_back();
    Record.Index = Index;
    Record.Name = Param->getIdentifier() ? Param->getNameAsString()
                                         : "#" + std::to_string(Index + 1);
    Record.IsConst = Type.isConstQualified();
    Record.IsOpen =
        InHeader && Primary.isTemplated() && Type->isDependentType();
    forEachParam(Family, Index,
                 [&](const KernelInstance &Instance, unsigned I) {
                   addInstance(Instance, I, SM, Record);
                 });
    if (Family.HasInvalidInstance)
      keepFirst(Record.NotReadOnly, {locate(Primary.getLocation(), SM),
                                     "an instantiation has errors"});
    Record.Annotation = Annotations.plan(Family, Index);
    if (WantsBuffer || Shared)
      Record.Buffer = Buffers.plan(Primary, Index);
  }
  if (!Result.Params.empty() || !Requests.empty() || Shared) {
    Result.Key = familyKey(Family);
    addBodies(Family, Result);
  }
  return Result;
}

KernelRemedies::KernelRemedies(ArrayRef<const KernelFacts *> Facts,
                               bool SawAllUnits)
    : SawAllUnits(SawAllUnits) {
  for (const KernelFacts *Unit : Facts)
    for (const KernelRecord &Record : Unit->Kernels)
      Kernels[Record.Key].push_back(&Record);
}

bool KernelRemedies::isDefined(const std::string &Kernel) const {
  return llvm::any_of(Kernels.lookup(Kernel), [](const KernelRecord *Record) {
    return !Record->Defined.empty();
  });
}

std::vector<const ParamRecord *>
KernelRemedies::recordsOf(const std::string &Kernel, unsigned Index) const {
  std::vector<const ParamRecord *> Records;
  for (const KernelRecord *Record : Kernels.lookup(Kernel))
    for (const ParamRecord &Param : Record->Params)
      if (Param.Index == Index)
        Records.push_back(&Param);
  // The order of the units must not choose the reason that is shown.
  auto Key = [](const ParamRecord *R) {
    return std::tie(R->NotReadOnly.Where, R->NotReadOnly.Message,
                    R->Unsuited.Where, R->Unsuited.Message,
                    R->Annotation.Obstacle.Where,
                    R->Annotation.Obstacle.Message);
  };
  llvm::sort(Records, [&](const ParamRecord *A, const ParamRecord *B) {
    return Key(A) < Key(B);
  });
  return Records;
}

Note KernelRemedies::whyNotReadOnly(const std::string &Kernel,
                                    unsigned Index) const {
  std::vector<const ParamRecord *> Records = recordsOf(Kernel, Index);
  for (const ParamRecord *Record : Records)
    if (!Record->NotReadOnly.Message.empty())
      return Record->NotReadOnly;
  std::set<std::string> Missing;
  for (const KernelRecord *Record : Kernels.lookup(Kernel))
    Missing.insert(Record->Declared.begin(), Record->Declared.end());
  for (const KernelRecord *Record : Kernels.lookup(Kernel))
    for (const std::string &Name : Record->Defined)
      Missing.erase(Name);
  if (Records.empty() || Missing.count(""))
    return {{}, "the kernel's body is out of sight, or never instantiated"};
  if (!Missing.empty())
    return {{}, "the body of '" + *Missing.begin() + "' is out of sight"};
  if (!SawAllUnits && Records.front()->IsOpen && !Records.front()->IsConst)
    return {{},
            "other files may instantiate the template with a type that it "
            "writes; run 'launchlint --fix' on the project"};
  return {};
}

AnnotationFix KernelRemedies::trialAnnotation(const std::string &Kernel,
                                              unsigned Index) const {
  if (Note Why = whyNotReadOnly(Kernel, Index); !Why.Message.empty())
    return {std::nullopt, Why};
  std::vector<const AnnotationPart *> Parts;
  for (const ParamRecord *Record : recordsOf(Kernel, Index))
    Parts.push_back(&Record->Annotation);
  return joinAnnotationParts(Parts);
}

static void addNote(Finding &Result, Location Where, const Twine &Message) {
  Result.Notes.push_back(
      {Where.isValid() ? std::move(Where) : Result.Where, Message.str()});
}

void KernelRemedies::annotate(const RemedyRequest &Request,
                              Finding &Result) const {
  unsigned Index = Request.Params.front();
  std::vector<const ParamRecord *> Records = recordsOf(Request.Kernel, Index);
  AnnotationFix Outcome = trialAnnotation(Request.Kernel, Index);
  bool MayBeSlower = false;
  if (Request.Kind == RemedyKind::Annotate)
    for (const ParamRecord *Record : Records) {
      MayBeSlower |= Record->MayBeSlower;
      if (Outcome.Remedy && !Record->Unsuited.Message.empty())
        Outcome = {std::nullopt, Record->Unsuited};
    }
  if (!Outcome.Remedy)
    return addNote(Result, Outcome.Obstacle.Where,
                   NoFix + Outcome.Obstacle.Message);

  if (MayBeSlower)
    addNote(Result, {},
            "measure the change: so small a copy can be faster if it is read "
            "often, or at indices that differ within a warp");
  if (const Target &GPU = Records.front()->Annotation.GPU; GPU.Assumed)
    addNote(Result, {},
            "the fix assumes " + GPU.oldest().name() +
                ", as no architecture was given");
  Result.Remedy = std::move(Outcome.Remedy);
  Result.Remedy->Automatic = Request.Automatic && !MayBeSlower;
}

void KernelRemedies::moveToBuffer(const RemedyRequest &Request,
                                  Finding &Result) const {
  std::vector<BufferPart> Parts;
  std::vector<std::string> Names;
  BufferFix Outcome;
  for (unsigned Index : Request.Params) {
    keepFirst(Outcome.Obstacle, whyNotReadOnly(Request.Kernel, Index));
    std::string Name;
    for (const ParamRecord *Record : recordsOf(Request.Kernel, Index)) {
      Name = std::max(Name, Record->Name);
      if (Record->Buffer)
        Parts.push_back(*Record->Buffer);
    }
    Names.push_back("'" + Name + "'");
  }
  addNote(Result, {},
          "pass " + llvm::join(Names, " and ") +
              " in a device buffer, by a 'const T *__restrict__'");
  if (Outcome.Obstacle.Message.empty())
    Outcome = joinBufferParts(Parts, SawAllUnits);
  if (!Outcome.Remedy)
    return addNote(Result, Outcome.Obstacle.Where,
                   NoFix + Outcome.Obstacle.Message);
  Result.Remedy = std::move(Outcome.Remedy);
  Result.Remedy->Automatic &= Request.Automatic;
}

void KernelRemedies::advise(const RemedyRequest &Request,
                            Finding &Result) const {
  if (llvm::none_of(recordsOf(Request.Kernel, Request.Params.front()),
                    [](const ParamRecord *Record) { return Record->Diverges; }))
    addNote(Result, {},
            "'const __grid_constant__' (sm_70 and later) helps if threads copy "
            "it, which 'launchlint --confirm' shows");
  addNote(Result, {},
          "a device buffer helps if the threads of a warp read different "
          "elements, or if many launches pass the same data");
}

void KernelRemedies::grant(const RemedyRequest &Request,
                           Finding &Result) const {
  if (Request.Params.empty())
    return;
  if (Request.Kind == RemedyKind::Buffer)
    moveToBuffer(Request, Result);
  else if (Request.Kind == RemedyKind::Advise)
    advise(Request, Result);
  else if (Request.Kind != RemedyKind::None)
    annotate(Request, Result);
}

} // namespace launchlint
