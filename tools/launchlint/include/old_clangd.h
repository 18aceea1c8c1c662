//===- old_clangd.h - What a clangd before version 19 lacks ---------------===//
//
// It takes a toolkit that is newer than itself for a very old one.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_OLD_CLANGD_H
#define LAUNCHLINT_OLD_CLANGD_H

#pragma clang system_header

// It turns a launch into a call of this function.
extern "C" cudaError_t cudaConfigureCall(dim3 grid, dim3 block,
                                         size_t shared = 0,
                                         cudaStream_t stream = nullptr);

#endif // LAUNCHLINT_OLD_CLANGD_H
