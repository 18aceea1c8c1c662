//===- Analysis.cpp - From parsed code to findings ------------------------===//
//
// Runs the analyses in order and hands their facts to the checks.
//
//===----------------------------------------------------------------------===//

#include "Checks/Analysis.h"
#include "clang/AST/ASTContext.h"

namespace launchlint {

std::vector<Finding> lintUnit(const ParsedUnit &Unit) {
  std::vector<Finding> Findings;
  checkKernels(Unit, Findings, nullptr);
  sortAndDeduplicate(Findings);
  return Findings;
}

void summarizeUnit(const ParsedUnit &Unit, UnitResult &Result) {
  Result.Options = Unit.Options;
  Result.GPU = Unit.GPU;
  const clang::LangOptions &Language = Unit.Context.getLangOpts();
  if (!Language.CUDA)
    return;
  checkKernels(Unit, Result.Findings, &Result.Kernels);
  if (Language.CUDAIsDevice)
    return;
  Result.OriginFixes = collectOriginFixes(Unit);
  Result.WantsDevicePass = Unit.Regions.affectsUserCode();
}

ProjectResult joinUnits(llvm::ArrayRef<UnitResult> Units) {
  ProjectResult Result;
  std::vector<const KernelFacts *> Facts;
  for (const UnitResult &Unit : Units) {
    llvm::append_range(Result.Findings, Unit.Findings);
    Facts.push_back(&Unit.Kernels);
  }
  joinKernelFacts(Facts, Result.Findings);
  sortAndDeduplicate(Result.Findings);
  return Result;
}

} // namespace launchlint
