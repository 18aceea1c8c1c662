// What the pointer tests share.
#pragma once
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#define CHECKED(call)                                                          \
  do {                                                                         \
    cudaError_t status = (call);                                               \
    if (status != cudaSuccess) {                                               \
      std::fprintf(stderr, "%s\n", cudaGetErrorString(status));                \
      std::exit(1);                                                            \
    }                                                                          \
  } while (0)

__global__ void fill(float *p) { p[threadIdx.x] = 1; }
__global__ void copy(const float *in, float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = in[i];
}
template <class F> __global__ void each(int n, F f) {
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    f(i);
}

template <class T = float> T *onHost(size_t n = 32) {
  return static_cast<T *>(std::malloc(n * sizeof(T)));
}
template <class T = float> T *onDevice(size_t n = 32) {
  T *p = nullptr;
  CHECKED(cudaMalloc(&p, n * sizeof(T)));
  return p;
}
template <class T> T *upload(const T *from, size_t n = 1) {
  T *to = onDevice<T>(n);
  CHECKED(cudaMemcpy(to, from, n * sizeof(T), cudaMemcpyHostToDevice));
  return to;
}
