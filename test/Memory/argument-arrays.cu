// Arrays of argument addresses.
// RUN: %verify %s 
#include "Inputs/common.h"
#include <array>
#include <cuda.h>
#include <vector>

__global__ void scale(float *data, float factor, int n) { data[n] *= factor; }
__global__ void vectors(float4 v, char c, size_t n) {}
static void run(const void *kernel, void **args) { cudaLaunchKernel(kernel, 1, 1, args, 0, nullptr); }

void matching(int n, void **unknown) {
  float *data = onDevice(), factor = 2;
  void *exact[] = {&data, &factor, &n, nullptr};
  run((void *)scale, exact);
  run((void *)scale, unknown);
  CUdeviceptr handle;
  cuMemAlloc(&handle, 128);
  unsigned count = n;
  size_t small = 4;
  void *alike[] = {&handle, &factor, &count};
  run((void *)scale, alike);
  alike[2] = &small;
  run((void *)scale, alike);

  float lanes[4];
  alignas(8) char storage[16];
  void *stored[] = {lanes, storage, storage + 8};
  run((void *)vectors, stored);
  struct {
    float *data;
    float factor;
    int n;
  } block = {data, 2, n};
  void *members[] = {&block, &block.factor, &block.n};
  run((void *)scale, members);

  // One array for two kernels.
  run((void *)fill, members);
  std::vector<void *> grown;
  grown.push_back(&data);
  grown.push_back(&factor);
  grown.push_back(&n);
  run((void *)scale, grown.data());
}

void disagreeing(int n, size_t wide) {
  float *data = onDevice(), factor = 2;
  double precise = 2;
  void *few[] = {&data, &factor};
  cudaLaunchKernel(scale, 1, 1, few); // expected-warning {{no entry for 'n'}}
  void *padded[8] = {&data, &factor};
  cudaLaunchKernel(scale, 1, 1, padded); // expected-warning {{no entry for 'n'}}
  void *partly[3];
  partly[0] = &data;
  partly[2] = &n;
  cudaLaunchKernel(scale, 1, 1, partly); // expected-warning {{no entry for 'factor'}}
  void *many[] = {&data, &factor, &n, &wide};
  cudaLaunchKernel(scale, 1, 1, many); // expected-warning {{has more entries}}
  void *swapped[] = {&data, &n, &factor};
  cudaLaunchKernel(scale, 1, 1, swapped); // expected-warning {{points to 'int' (4 bytes), but 'factor' is 'float'}}
  void *doubled[] = {&data, &precise, &n};
  cudaLaunchKernel(scale, 1, 1, doubled); // expected-warning {{'double' (8 bytes)}}
  void *widened[] = {&data, &factor, &wide};
  cudaLaunchKernel(scale, 1, 1, widened); // expected-warning {{'size_t' (8 bytes)}}
  void *direct[] = {data, &factor, &n};
  run((void *)scale, direct); // expected-warning {{points to the data}}
  void *number[] = {&data, &factor, (void *)(uintptr_t)32};
  cudaLaunchKernel(scale, 1, 1, number); // expected-warning {{holds a number}}
  float **indirect = &data;
  void *twice[] = {&indirect, &factor, &n};
  cudaLaunchKernel(scale, 1, 1, twice); // expected-warning {{host memory}}
  std::array<void *, 2> array = {&data, &factor};
  cudaLaunchKernel(scale, 1, 1, array.data()); // expected-warning {{no entry for 'n'}}
  std::vector<void *> listed = {&data, &factor};
  cudaLaunchKernel(scale, 1, 1, listed.data()); // expected-warning {{no entry for 'n'}}
  std::vector<void *> pushed;
  pushed.push_back(&data);
  pushed.push_back(&precise);
  pushed.push_back(&n);
  cudaLaunchKernel(scale, 1, 1, pushed.data()); // expected-warning {{'double' (8 bytes)}}
  cudaLaunchKernel(scale, 1, 1, nullptr); // expected-warning {{no entry for 'data'}}
  cudaLaunchKernel(fill, 1, 1, onDevice<void *>()); // expected-warning {{lies in device memory}}
}

void fromModule(CUfunction loaded, int n) {
  float *host = onHost(), *device = onDevice(), *none = nullptr;
  void *good[] = {&device, &none, &n}, *bad[] = {&n, &host};
  cuLaunchKernel(loaded, 1, 1, 1, 1, 1, 1, 0, nullptr, good, nullptr);
  cuLaunchKernel(loaded, 1, 1, 1, 1, 1, 1, 0, nullptr, bad, nullptr); // expected-warning {{kernel 'loaded' receives host memory through '#2'}}
}

// A node takes its arguments when it is added, even if it never runs.
void inGraph(cudaGraph_t graph, float factor, int n) {
  float *data = onDevice();
  void *few[3] = {&data, &factor}, *all[3] = {&data, &factor, &n};
  cudaKernelNodeParams params = {(void *)scale, 1, 1, 0, all};
  cudaGraphNode_t node;
  cudaGraphAddKernelNode(&node, graph, nullptr, 0, &params);
  params.kernelParams = few;
  cudaGraphAddKernelNode(&node, graph, nullptr, 0, &params); // expected-warning {{no entry for 'n'}}
}

struct Levels {
  float gain, lift;
};
struct Boxed {
  Levels *inside;
};
__global__ void grade(Levels levels) {}
__global__ void unbox(Boxed box) {}
void pointerForItsStruct(const Levels *levels) {
  void *pointer[] = {&levels}, *value[] = {(void *)levels};
  cudaLaunchKernel(grade, 1, 1, value);
  cudaLaunchKernel(unbox, 1, 1, pointer);
  cudaLaunchKernel(grade, 1, 1, pointer); // expected-warning {{points to 'Levels *'}}
}

struct Counted {
  long count;
  float *data;
};
void structsAndTheirFirstMembers() {
  Levels levels = {1, 2};
  float gain = 1, *data = onDevice();
  int n = 0;
  void *first[] = {&levels.gain}, *alone[] = {&gain};
  cudaLaunchKernel(grade, 1, 1, first);
  cudaLaunchKernel(grade, 1, 1, alone); // expected-warning {{points to 'float'}}
  Boxed box = {(Levels *)data};
  Counted counted = {32, data};
  void *boxed[] = {&box, &gain, &n}, *whole[] = {&counted, &gain, &n};
  run((void *)scale, boxed);
  run((void *)scale, whole); // expected-warning {{points to 'Counted'}}
}
