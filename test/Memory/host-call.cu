// Host functions that a kernel reaches through code for both sides. Clang itself
// rejects these in its device pass, so the plugin meets them in the host's.
// RUN: %verify %s
#include "Inputs/common.h"
#include <cmath>

float lookUp(int i);
constexpr float twice(float x) { return 2 * x; }
__host__ __device__ float viaHost(int i) { return lookUp(i); }
__host__ __device__ float neverOnDevice(int i) { return lookUp(i); }
__global__ void apply(float *out) { *out = viaHost(1); }

void launches(float *out) {
  each<<<1, 1>>>(1, [=] __host__ __device__(int i) { out[i] = lookUp(i); }); // expected-warning {{calls 'lookUp', which is compiled for the host only}}
  each<<<1, 1>>>(1, [=] __host__ __device__(int i) { out[i] = std::rand(); }); // expected-warning {{calls 'rand'}}
  apply<<<1, 1>>>(out); // expected-warning {{kernel 'apply' calls 'lookUp'}}
  float before = neverOnDevice(0);
  each<<<1, 1>>>(1, [=] __host__ __device__(int i) {
    out[i] = twice(before) + std::sqrt(before);
    std::printf("%d", i);
  });
  each<<<1, 1>>>(1, [out] __host__ __device__(int i) {
#ifndef __CUDA_ARCH__
    out[i] = lookUp(i);
#endif
  });
}
