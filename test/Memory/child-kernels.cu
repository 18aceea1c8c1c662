// Launches from device code.
// RUN: %verify %s -fgpu-rdc
#include "Inputs/common.h"
// REQUIRES: llvm-22

__device__ float deviceWide[32];
__device__ void spawn(float *p) { fill<<<1, 32>>>(p); }

__global__ void parent(float *global) {
  float local[32];
  __shared__ float tile[32];
  fill<<<1, 32>>>(local); // expected-warning {{the launching thread's local memory}}
  fill<<<1, 32>>>(tile); // expected-warning {{the launching block's shared memory}}
  spawn(local); // expected-warning {{local memory}}
  fill<<<1, 32>>>(global);
  fill<<<1, 32>>>(deviceWide);
  fill<<<1, 32>>>((float *)malloc(128));
  fill<<<1, 32>>>(new float[32]);
  each<<<1, 32>>>(32, [=] __device__(int i) { global[i] = local[i]; });
  each<<<1, 32>>>(32, [&] __device__(int i) { local[i] = 0; }); // expected-warning {{local memory}}
}

__global__ void recursive(float *data, int depth) {
  __shared__ float tile[32];
  tile[threadIdx.x] = data[threadIdx.x];
  if (depth)
    recursive<<<1, 32>>>(data + 1, depth - 1);
}

__global__ void relay(float *p) { fill<<<1, 32>>>(p); }
void throughParent() {
  relay<<<1, 1>>>(onDevice());
  relay<<<1, 1>>>(onHost()); // expected-warning {{host memory}}
}
