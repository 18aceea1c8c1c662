//===- texture_fetch_functions.h - Stands in for a header of CUDA 12 ------===//
//
// Before version 22, Clang includes it, and CUDA 13 no longer has it. It
// declared nothing that is still in use.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_FALLBACK_TEXTURE_FETCH_FUNCTIONS_H
#define LAUNCHLINT_FALLBACK_TEXTURE_FETCH_FUNCTIONS_H

#endif // LAUNCHLINT_FALLBACK_TEXTURE_FETCH_FUNCTIONS_H
