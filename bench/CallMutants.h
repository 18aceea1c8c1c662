//===- CallMutants.h - Host memory planted at calls that lead to launches -===//
//
// A library allocates nothing in sight, so there is no cudaMalloc to change.
// Here one thing that a call hands over becomes fresh host memory instead: an
// argument that points to numbers or to void, or the pointers in a variable
// that a framework's lambda captures. Whether the kernel uses it is not asked.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_BENCH_CALLMUTANTS_H
#define LAUNCHLINT_BENCH_CALLMUTANTS_H

#include "Checks/Analysis.h"

namespace launchlint {

/// Prints the fate of at most Most mutants, chosen by a hash, and the total.
void mutateCalls(llvm::ArrayRef<UnitResult> Units, size_t Most,
                 llvm::raw_ostream &OS);

} // namespace launchlint

#endif // LAUNCHLINT_BENCH_CALLMUTANTS_H
