//===- KernelChecks.cpp - The checks on kernel parameters -----------------===//
//
// Runs the four checks over every instance of every kernel, and later hands
// each finding to KernelRemedies.
//
//===----------------------------------------------------------------------===//

#include "Checks/KernelChecks.h"
#include "Checks/KernelRemedies.h"
#include "Checks/ParamCheck.h"
#include "Source/Locations.h"
#include "clang/AST/ASTContext.h"
#include "llvm/Support/TimeProfiler.h"
#include <map>
#include <set>

namespace launchlint {

using FindingKey = std::tuple<Check, Location, std::string>;

template <class T> static FindingKey keyOf(const T &Item) {
  return {Item.Id, Item.Where, Item.Subject};
}

/// Widens a request to cover another instance's or unit's.
static void mergeRequests(RemedyRequest &Into, const RemedyRequest &Other) {
  llvm::append_range(Into.Params, Other.Params);
  llvm::sort(Into.Params);
  Into.Params.erase(llvm::unique(Into.Params), Into.Params.end());
  Into.Kind = std::max(Into.Kind, Other.Kind);
  Into.Automatic &= Other.Automatic;
  Into.AtDeclaration &= Other.AtDeclaration;
}

static void checkInstance(ParamCheck &Kernel) {
  const Settings &Options = Kernel.Unit.Options;
  if (Options.isEnabled(Check::ParamSize))
    checkParamSize(Kernel);
  for (unsigned I = 0, E = Kernel.Instance.Uses.size(); I != E; ++I) {
    if (!Kernel.isAggregate(I))
      continue;
    if (Options.isEnabled(Check::ParamCopy))
      checkParamCopy(Kernel, I);
    if (Options.isEnabled(Check::LargeStruct))
      checkLargeStruct(Kernel, I);
    if (Options.isEnabled(Check::DivergentRead))
      checkDivergentRead(Kernel, I);
  }
}

/// Keeps the largest instance's finding for each place and subject.
static void keepLargest(std::vector<ParamFinding> &Found,
                        std::vector<Finding> &Findings, KernelFacts &Facts) {
  std::map<FindingKey, ParamFinding> Kept;
  for (ParamFinding &Next : Found) {
    if (Next.Diverges)
      Facts.Divergences.push_back(*Next.Diverges);
    auto [Entry, IsNew] = Kept.try_emplace(keyOf(Next.What), Next);
    ParamFinding &Best = Entry->second;
    mergeRequests(Best.Request, Next.Request);
    std::set<std::string> Instances(Best.What.Instances.begin(),
                                    Best.What.Instances.end());
    Instances.insert(Next.What.Instances.begin(), Next.What.Instances.end());
    if (Next.Bytes > Best.Bytes) {
      Best.Bytes = Next.Bytes;
      Best.What = std::move(Next.What);
    }
    Best.What.Instances.assign(Instances.begin(), Instances.end());
  }
  for (auto &[Key, Best] : Kept) {
    if (!Best.What.Where.isValid())
      continue;
    Findings.push_back(std::move(Best.What));
    Facts.Requests.push_back(std::move(Best.Request));
  }
}

static KernelDescription describe(const ParamCheck &Kernel) {
  KernelDescription Description =
      describeKernel(*Kernel.Family, Kernel.Instance, Kernel.Unit);
  for (auto [Index, Param] : llvm::enumerate(Description.Params)) {
    Param.FindingWhere =
        locate(Kernel.placeOf(Index), Kernel.Unit.Context.getSourceManager());
    Param.Subject = Kernel.subjectOf(Index);
  }
  return Description;
}

static void grantRequests(llvm::ArrayRef<const KernelFacts *> Facts,
                          bool SawAllUnits, std::vector<Finding> &Findings) {
  std::map<FindingKey, RemedyRequest> Requests;
  for (const KernelFacts *Unit : Facts)
    for (const RemedyRequest &Request : Unit->Requests)
      mergeRequests(Requests.try_emplace(keyOf(Request), Request).first->second,
                    Request);
  if (Requests.empty())
    return;
  // The duplicates that many units give for one header are granted once.
  std::vector<Finding> Asking;
  llvm::erase_if(Findings, [&](const Finding &Found) {
    if (!Requests.count(keyOf(Found)))
      return false;
    Asking.push_back(Found);
    return true;
  });
  sortAndDeduplicate(Asking);
  KernelRemedies Remedies(Facts, SawAllUnits);
  for (Finding &Found : Asking) {
    const RemedyRequest &Request = Requests[keyOf(Found)];
    if (SawAllUnits && Request.AtDeclaration &&
        Remedies.isDefined(Request.Kernel) &&
        (Request.Id != Check::ParamSize ||
         llvm::any_of(Requests, [&](const auto &Entry) {
           return Entry.second.Id == Request.Id &&
                  !Entry.second.AtDeclaration &&
                  Entry.second.Kernel == Request.Kernel;
         })))
      continue;
    Remedies.grant(Request, Found);
    Findings.push_back(std::move(Found));
  }
}

std::vector<Divergence> checkKernels(const ParsedUnit &Unit,
                                     std::vector<Finding> &Findings,
                                     KernelFacts *Facts,
                                     std::vector<KernelDescription> *Layouts) {
  llvm::TimeTraceScope Scope("launchlint kernel parameters");
  const Settings &Options = Unit.Options;
  if (!Unit.Context.getLangOpts().CUDA ||
      !(Options.isEnabled(Check::ParamSize) ||
        Options.isEnabled(Check::ParamCopy) ||
        Options.isEnabled(Check::LargeStruct) ||
        Options.isEnabled(Check::DivergentRead) || Options.DescribeKernels ||
        Layouts))
    return {};
  KernelFacts OwnFacts;
  KernelFacts &Known = Facts ? *Facts : OwnFacts;
  KernelRecorder Recorder(Unit);
  // Unless other units need the facts, few parameters are worth a walk.
  auto MayBeReported = [&](const clang::FunctionDecl &Kernel,
                           const ParamLayout &Layout) {
    return Layout.Total > paramLimit(Unit.GPU, Options) ||
           llvm::any_of(llvm::enumerate(Layout.Params), [&](const auto &Param) {
             uint64_t Size = Param.value().Size;
             return Size > Options.LargeStructThreshold ||
                    (Size > NegligibleSize && !Kernel.isTemplated() &&
                     !onlyLoadsMembers(Kernel, Param.index()));
           });
  };
  llvm::function_ref<bool(const clang::FunctionDecl &, const ParamLayout &)>
      Matters;
  if (!Facts && !Layouts)
    Matters = MayBeReported;
  for (const KernelFamily &Family : findKernels(Unit, Matters)) {
    std::vector<ParamFinding> Found;
    for (const KernelInstance &Instance : Family.Instances) {
      ParamCheck Kernel(Unit, &Family, Instance, Found);
      checkInstance(Kernel);
      if (Options.DescribeKernels)
        Known.Descriptions.push_back(describe(Kernel));
      if (Layouts)
        Layouts->push_back(describeParameters(Family, Instance, Unit));
    }
    size_t Earlier = Known.Requests.size();
    keepLargest(Found, Findings, Known);
    KernelRecord Record = Recorder.record(
        Family, llvm::ArrayRef(Known.Requests).drop_front(Earlier),
        /*ForOtherUnits=*/Facts != nullptr);
    if (!Record.Key.empty())
      Known.Kernels.push_back(std::move(Record));
  }
  if (Options.isEnabled(Check::ParamSize)) {
    std::vector<ParamFinding> Found;
    for (const KernelInstance &Instance :
         findOversizedSystemKernels(Unit, paramLimit(Unit.GPU, Options))) {
      ParamCheck Kernel(Unit, nullptr, Instance, Found);
      checkParamSize(Kernel);
    }
    keepLargest(Found, Findings, Known);
  }
  if (!Facts)
    grantRequests({&Known}, /*SawAllUnits=*/false, Findings);
  return Known.Divergences;
}

void joinKernelFacts(llvm::ArrayRef<const KernelFacts *> Facts,
                     std::vector<Finding> &Findings) {
  grantRequests(Facts, /*SawAllUnits=*/true, Findings);
}

} // namespace launchlint
