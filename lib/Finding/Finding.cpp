//===- Finding.cpp - Findings as plain data -------------------------------===//
//
// Of several reports of one finding, the one that is kept does not depend on
// their order, so output is the same however the files were scheduled.
//
//===----------------------------------------------------------------------===//

#include "Finding/Finding.h"
#include "Support/Archive.h"
#include "llvm/ADT/STLExtras.h"

namespace launchlint {

static auto identity(const Finding &F) {
  return std::tie(F.Where, F.Id, F.Subject);
}

void sortAndDeduplicate(std::vector<Finding> &Findings) {
  llvm::sort(Findings, [](const Finding &A, const Finding &B) {
    if (identity(A) != identity(B))
      return identity(A) < identity(B);
    // A fix that one report withholds is unsafe for all of them.
    if (A.Remedy.has_value() != B.Remedy.has_value())
      return !A.Remedy;
    if (A.Message != B.Message)
      return A.Message < B.Message;
    return toBytes(A) < toBytes(B);
  });
  std::vector<Finding> Kept;
  for (Finding &F : Findings) {
    if (Kept.empty() || identity(Kept.back()) != identity(F)) {
      Kept.push_back(std::move(F));
      continue;
    }
    llvm::append_range(Kept.back().Instances, F.Instances);
    llvm::append_range(Kept.back().Origins, F.Origins);
  }
  for (Finding &F : Kept) {
    llvm::sort(F.Instances);
    F.Instances.erase(llvm::unique(F.Instances), F.Instances.end());
    llvm::sort(F.Origins);
    F.Origins.erase(llvm::unique(F.Origins), F.Origins.end());
  }
  Findings = std::move(Kept);
}

} // namespace launchlint
