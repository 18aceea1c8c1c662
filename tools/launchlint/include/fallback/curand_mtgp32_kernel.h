//===- curand_mtgp32_kernel.h - Stands in for a header of cuRAND ----------===//
//
// Clang includes this header before every CUDA file, but a toolkit may be
// installed without cuRAND.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_FALLBACK_CURAND_MTGP32_KERNEL_H
#define LAUNCHLINT_FALLBACK_CURAND_MTGP32_KERNEL_H

#endif // LAUNCHLINT_FALLBACK_CURAND_MTGP32_KERNEL_H
