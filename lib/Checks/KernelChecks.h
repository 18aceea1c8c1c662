//===- KernelChecks.h - The checks on kernel parameters -------------------===//
//
// param-size, param-copy, large-struct and divergent-read judge a kernel by
// its declarations and body.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_CHECKS_KERNELCHECKS_H
#define LAUNCHLINT_CHECKS_KERNELCHECKS_H

#include "Finding/Finding.h"
#include "llvm/ADT/ArrayRef.h"
#include <vector>

namespace launchlint {

struct ParsedUnit;

/// What a unit knows of its kernels, beyond its findings.
struct KernelFacts {
  template <class Archive> void fields(Archive &) {}
};

/// Runs the enabled checks. Facts is null where no other unit will follow.
void checkKernels(const ParsedUnit &Unit, std::vector<Finding> &Findings,
                  KernelFacts *Facts);

/// Takes all units' findings, duplicates included, and completes or withholds
/// their fixes in the light of every unit.
void joinKernelFacts(llvm::ArrayRef<const KernelFacts *> Facts,
                     std::vector<Finding> &Findings);

} // namespace launchlint

#endif // LAUNCHLINT_CHECKS_KERNELCHECKS_H
