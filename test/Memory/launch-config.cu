// Sizes that the GPU or the kernel refuses.
// RUN: %verify %s
#include "Inputs/common.h"
#include <cmath>

int computeCapability();
__global__ void idle() {}
__global__ __launch_bounds__(128) void bounded() {}
__global__ void staged(float *out) {
  extern __shared__ float tile[];
  tile[threadIdx.x] = 1;
  *out = tile[0];
}
__global__ void perhapsStaged(float *out, bool stages) {
  extern __shared__ float tile[];
  *out = stages ? tile[0] : 0;
}

void blocks(int threads) {
  idle<<<1, 1025>>>(); // expected-warning {{1025 threads in a block; the limit is 1024}}
  idle<<<1, dim3(64, 32)>>>(); // expected-warning {{2048 threads in a block}}
  idle<<<1, dim3(1, 1, 65)>>>(); // expected-warning {{65 threads along z}}
  idle<<<1, dim3(32, 32, 0)>>>(); // expected-warning {{blocks of no thread}}
  bounded<<<1, 256>>>(); // expected-warning {{__launch_bounds__ allow 128}}
  cudaLaunchKernel((void *)idle, 1, 2048, nullptr, 0, 0); // expected-warning {{2048 threads}}
  idle<<<1, dim3(32, 32)>>>();
  idle<<<1, threads>>>();
  bounded<<<1, 128>>>();
}

static void cover(int n) { idle<<<n / 256, 256>>>(); } // expected-warning {{an empty grid}}
static void coverIfAny(int n) {
  if (n)
    idle<<<(n + 255) / 256, 256>>>();
}
void grids(int n) {
  idle<<<dim3(1, 65536), 1>>>(); // expected-warning {{65536 blocks along y}}
  idle<<<dim3(65536, 65535), 1>>>();
  idle<<<n / 256, 256>>>();
  cover(100);
  int few = 100;
  idle<<<std::ceil(few / 256), 256>>>(); // expected-warning {{an empty grid}}
  idle<<<std::ceil(few / 256.0), 256>>>();
  coverIfAny(0);
}

void forAnotherGpu() {
  if (computeCapability() > 200)
    idle<<<1, 2048>>>();
}

void sharedMemory(float *out, size_t bytes) {
  staged<<<1, 32>>>(out); // expected-warning {{no dynamic shared memory}}
  staged<<<1, 32, 32>>>(out); // expected-warning {{32 bytes of dynamic shared memory, and uses at least 128}}
  staged<<<1, 32, 128>>>(out);
  staged<<<1, 32, bytes>>>(out);
  perhapsStaged<<<1, 32>>>(out, false);
  staged<<<1, 32, 300000>>>(out); // expected-warning {{300000 bytes of dynamic shared memory}}
}

static void launchCluster(unsigned blocks, unsigned size) {
  cudaLaunchAttribute attribute;
  attribute.id = cudaLaunchAttributeClusterDimension;
  attribute.val.clusterDim.x = size;
  attribute.val.clusterDim.y = attribute.val.clusterDim.z = 1;
  cudaLaunchConfig_t config = {};
  config.gridDim = blocks;
  config.blockDim = 32;
  config.attrs = &attribute;
  config.numAttrs = 1;
  cudaLaunchKernelEx(&config, idle); // expected-warning {{6 blocks along x, which is no multiple of the 4}}
}

int main() {
  launchCluster(8, 4);
  launchCluster(6, 4);
  idle<<<1, 1, 49152>>>();
  idle<<<1, 1, 49153>>>(); // expected-warning {{the limit is 49152}}
  cudaFuncSetAttribute(idle, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536);
  idle<<<1, 1, 65536>>>();
  idle<<<1, 1, 65537>>>(); // expected-warning {{the limit is 65536}}
  bounded<<<1, 1, 65536>>>(); // expected-warning {{the limit is 49152}}
}
