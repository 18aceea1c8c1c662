// The annotation makes a parameter const, which must not change what the code means.
// RUN: not %launchlint --arch=sm_90 --fix --dry-run --checks=param-copy %s 2>/dev/null | FileCheck %s --implicit-check-not='{{^[+]}}__global__'
#include <type_traits>

struct Table {
  float v[128];
};
__device__ __noinline__ float sum(const Table &t, int n) {
  float s = 0;
  for (int i = 0; i < n; ++i)
    s += t.v[i];
  return s;
}
template <class T> __device__ float looks(T &) { return std::is_const<T>::value; }
template <class T> __device__ float chosen(T &) { return 0; }
__device__ float chosen(const Table &) { return 1; }
template <class T> __device__ float reads(T &t) { return t.v[0]; }

__global__ void byTrait(Table t, float *out, int n) { *out = sum(t, n) + looks(t); }
__global__ void byOverload(Table t, float *out, int n) { *out = sum(t, n) + chosen(t); }
// CHECK: {{^[+]}}__global__ void same(const __grid_constant__ Table t,
__global__ void same(Table t, float *out, int n) { *out = sum(t, n) + reads(t); }
