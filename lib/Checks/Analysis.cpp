//===- Analysis.cpp - From parsed code to findings ------------------------===//
//
// Runs the analyses in order and hands their facts to the checks.
//
//===----------------------------------------------------------------------===//

#include "Checks/Analysis.h"
#include "Checks/KernelRemedies.h"
#include "Checks/LaunchChecks.h"
#include "Checks/LinkedUnits.h"
#include "Checks/Remedies.h"
#include "Engine/Analyzer.h"
#include "Lowering/UnitLowering.h"
#include "Support/Archive.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "llvm/Support/TimeProfiler.h"
#include <set>

namespace launchlint {

static bool wantsPointerAnalysis(const Settings &Options) {
  constexpr Check Checks[] = {
#define LAUNCH_CHECK(Id, ...) Check::Id,
#include "Config/Catalogue.def"
  };
  return llvm::any_of(Checks, [&](Check Id) { return Options.isEnabled(Id); });
}

/// Adds the findings of the pointer analysis, and returns its launches.
static std::vector<LaunchReport> tracePointers(UnitLowering &Lowering,
                                               Effort Goal,
                                               std::vector<Finding> &Findings) {
  llvm::TimeTraceScope Scope("launchlint pointers");
  const ParsedUnit &Unit = Lowering.unit();
  Program Code({{"", &Lowering.unitIR(), &Unit.Options, &Lowering}});
  std::optional<std::vector<OriginFix>> Fixes;
  auto FindFix = [&](const OriginFix::Key &Origin) -> const OriginFix * {
    if (!Fixes)
      Fixes = collectOriginFixes(Unit);
    auto Found = llvm::find_if(
        *Fixes, [&](const OriginFix &F) { return F.key() == Origin; });
    return Found == Fixes->end() ? nullptr : &*Found;
  };
  Analyzer Engine(Code, Goal, makeCheckers);
  MemoryFacts Facts = Engine.run();
  llvm::append_range(Findings,
                     addRemedies(std::move(Facts.Verdicts), Engine, FindFix));
  return std::move(Facts.Launches);
}

std::vector<Finding> lintUnit(const ParsedUnit &Unit) {
  std::vector<Finding> Findings;
  std::vector<Divergence> Divergences = checkKernels(Unit, Findings, nullptr);
  if (wantsPointerAnalysis(Unit.Options) || !Divergences.empty()) {
    UnitLowering Lowering(Unit, /*Linking=*/false);
    std::vector<LaunchReport> Launches =
        tracePointers(Lowering, Effort::Quick, Findings);
    dropNarrowReads(Divergences, Launches, Findings);
  }
  sortAndDeduplicate(Findings);
  return Findings;
}

EditedUnit lintEditedUnit(const ParsedUnit &Unit) {
  EditedUnit Result;
  // The copy keeps an allowance of instantiations for the kernels.
  ParsedUnit Wider = Unit;
  UnitLowering Lowering(Unit, /*Linking=*/false);
  Lowering.nameInstances();
  Result.Launches =
      tracePointers(Lowering, Effort::Interactive, Result.Findings);

  std::vector<const clang::Decl *> Reached(Unit.Functions.begin(),
                                           Unit.Functions.end());
  llvm::append_range(Reached, Lowering.mentioned());
  Wider.Functions = collectFunctionsIn(Unit.Context, Reached).Functions;
  std::vector<Divergence> Divergences =
      checkKernels(Wider, Result.Findings, nullptr, &Result.Kernels);
  dropNarrowReads(Divergences, Result.Launches, Result.Findings);
  sortAndDeduplicate(Result.Findings);
  return Result;
}

static void listLinkedNames(const UnitIR &Facts, UnitResult &Result) {
  std::set<std::string> Provides, Needs;
  for (const Function &F : Facts.Functions)
    if (F.is(Function::IsLinkable) && !Facts.Places[F.Place].InSystemHeader) {
      // A constructor, destructor or operator goes by its class.
      llvm::StringRef Name =
          llvm::StringRef(F.Name).ltrim('~').split("::").first;
      (F.is(Function::HasBody) ? Provides : Needs).insert(Name.str());
    }
  // Any unit may write a variable that another reads.
  for (const Global &G : Facts.Globals)
    if (G.Key && !G.IsInternal && !G.IsConstant &&
        !Facts.Places[G.Place].InSystemHeader) {
      Provides.insert(G.Name);
      Needs.insert(G.Name);
    }
  Result.Provides.assign(Provides.begin(), Provides.end());
  Result.Needs.assign(Needs.begin(), Needs.end());
}

void summarizeUnit(const ParsedUnit &Unit, UnitResult &Result) {
  Result.Options = Unit.Options;
  Result.GPU = Unit.GPU;
  const clang::LangOptions &Language = Unit.Context.getLangOpts();
  if (Language.CUDA)
    checkKernels(Unit, Result.Findings, &Result.Kernels);

  llvm::TimeTraceScope Scope("launchlint summary");
  UnitLowering Lowering(Unit, /*Linking=*/true);
  Lowering.completeAll();
  UnitIR &Facts = Lowering.unitIR();
  llvm::BumpPtrAllocator Packed;
  for (Function &F : Facts.Functions)
    F.pack(Packed);
  (Language.CUDAIsDevice ? Result.DeviceIR : Result.HostIR) = toBytes(Facts);
  if (Language.CUDAIsDevice) {
    llvm::DenseSet<uint64_t> Supplied;
    for (const Function &F : Facts.Functions)
      if (F.is(Function::IsKernel) && F.is(Function::HasBody))
        Supplied.insert(F.Key);
    llvm::erase_if(Result.KernelsLeft,
                   [&](uint64_t Key) { return Supplied.contains(Key); });
    return;
  }
  Result.KernelsLeft = Lowering.kernelsLeft();
  listLinkedNames(Facts, Result);
  if (!Language.CUDA)
    return;
  Result.OriginFixes = collectOriginFixes(Unit);
  bool HasKernels =
      !Unit.LeftToDevicePass.empty() ||
      llvm::any_of(Facts.Functions,
                   [](const Function &F) {
                     return F.is(Function::IsKernel) && F.is(Function::HasBody);
                   }) ||
      llvm::any_of(Unit.Functions, [](const clang::FunctionDecl *D) {
        return D->hasAttr<clang::CUDAGlobalAttr>() && !D->isDependentContext();
      });
  Result.WantsDevicePass =
      HasKernels && (Lowering.sawOtherPass() || Unit.Regions.affectsUserCode());
}

ProjectResult joinUnits(llvm::ArrayRef<UnitResult> Units,
                        OutcomeCache *Stored) {
  LinkedUnits Linked(Units);
  ProjectResult Result;
  std::vector<const KernelFacts *> Kernels;
  std::map<OriginFix::Key, const OriginFix *> Fixes;
  for (const UnitResult *Unit : Linked.sorted()) {
    llvm::append_range(Result.Findings, Unit->Findings);
    Kernels.push_back(&Unit->Kernels);
    // One file's obstacle outweighs another's remedy.
    for (const OriginFix &Prepared : Unit->OriginFixes)
      if (const OriginFix *&Known = Fixes[Prepared.key()];
          !Known || Known->Remedy)
        Known = &Prepared;
  }
  joinKernelFacts(Kernels, Result.Findings);

  const Program &Code = Linked.program();
  Analyzer Engine(Code, Effort::Thorough, makeCheckers);
  if (Stored)
    Engine.useCache(*Stored);
  MemoryFacts Facts = Engine.run();
  Result.FunctionsAnalysed = Engine.numAnalysed();
  llvm::append_range(Result.Findings,
                     addRemedies(std::move(Facts.Verdicts), Engine,
                                 [&](const OriginFix::Key &Origin) {
                                   auto Found = Fixes.find(Origin);
                                   return Found == Fixes.end() ? nullptr
                                                               : Found->second;
                                 }));
  std::vector<Divergence> Divergences;
  for (const KernelFacts *Unit : Kernels)
    llvm::append_range(Divergences, Unit->Divergences);
  dropNarrowReads(Divergences, Facts.Launches, Result.Findings);
  compareLayouts(Code, Result.Findings);
  sortAndDeduplicate(Result.Findings);
  Result.Launches = std::move(Facts.Launches);
  Result.Seen = std::move(Facts.Seen);
  return Result;
}

} // namespace launchlint
