// RUN: rm -rf %t && mkdir %t && grep -v '^ *// [A-Z-]*:' %s > %t/a.cu
// RUN: %launchlint --fix --checks=param-size --arch=sm_90 %t/a.cu
// RUN: FileCheck %s --match-full-lines < %t/a.cu
// RUN: %nvcc -std=c++11 -arch=sm_90 -Werror all-warnings --ptx %t/a.cu -o %t/a.ptx

// CHECK: #include <stddef.h>
// CHECK-NEXT: #include "launchlint_upload.cuh"
#include <stddef.h>
#ifdef DEBUG
#include <stdio.h>
#endif

namespace model {
struct Big {
  float v[9000];
};
} // namespace model
using model::Big;
struct Bigger : Big {
  int more;
};
cudaStream_t currentStream();

// CHECK: __global__ void sum(const Big *__restrict__, float *);
// CHECK-NEXT: __global__ void sum(const Big *__restrict__ big_buffer, float *out) { // adds
// CHECK-NEXT: if (!big_buffer) return;
// CHECK-NEXT: const auto &big = *big_buffer;
// CHECK-NEXT: *out = big.v[0] + sizeof(big);
__global__ void sum(const __grid_constant__ Big, float *);
__global__ void sum(const __grid_constant__ Big big, float *out) { // adds
  *out = big.v[0] + sizeof(big);
}

// CHECK-LABEL: void launches(const Big *all, Bigger &bigger, cudaStream_t *streams) {
// CHECK-NEXT: cudaFuncSetCacheConfig(sum, cudaFuncCachePreferL1);
// CHECK-NEXT: sum<<<1, 1>>>(launchlint::upload(*all).get(), nullptr);
// CHECK-NEXT: for (int i = 0; i < 4; ++i)
// CHECK-NEXT: if (i)
// CHECK-NEXT: sum<<<1, 1, 0, streams[i]>>>(launchlint::upload(all[i], streams[i]).get(), nullptr);
// CHECK-NEXT: else {
// CHECK-NEXT: cudaStream_t [[STREAM:stream[0-9]+]] = currentStream();
// CHECK-NEXT: sum<<<1, 1, 0, [[STREAM]]>>>(launchlint::upload(all[i], [[STREAM]]).get(), nullptr);
// CHECK-NEXT: }
// CHECK-NEXT: sum<<<1, 1>>>(launchlint::upload<model::Big>(bigger).get(), nullptr);
// CHECK-NEXT: [&] { sum<<<1, 1>>>(launchlint::upload<model::Big>({}).get(), nullptr); }();
void launches(const Big *all, Bigger &bigger, cudaStream_t *streams) {
  cudaFuncSetCacheConfig(sum, cudaFuncCachePreferL1);
  sum<<<1, 1>>>(*all, nullptr);
  for (int i = 0; i < 4; ++i)
    if (i)
      sum<<<1, 1, 0, streams[i]>>>(all[i], nullptr);
    else
      sum<<<1, 1, 0, currentStream()>>>(all[i], nullptr);
  sum<<<1, 1>>>(bigger, nullptr);
  [&] { sum<<<1, 1>>>({}, nullptr); }();
}

// CHECK: template <class T> __global__ void first(const T *__restrict__ t_buffer, float *out) { if (!t_buffer) return; const auto &t = *t_buffer; *out = t.v[0]; }
// CHECK-NEXT: template <> __global__ void first(const Bigger *__restrict__ b_buffer, float *out) { if (!b_buffer) return; const auto &b = *b_buffer; *out = b.more; }
// CHECK-NEXT: template <class T> void run(const T &t) { first<<<1, 1>>>(launchlint::upload(t).get(), nullptr); }
template <class T> __global__ void first(T t, float *out) { *out = t.v[0]; }
template <> __global__ void first(Bigger b, float *out) { *out = b.more; }
template <class T> void run(const T &t) { first<<<1, 1>>>(t, nullptr); }
void templates(Big &a, Bigger &b) { run(a), run(b); }

// CHECK: __global__ void two(const Big *__restrict__ a_buffer, const Big *__restrict__ b_buffer, float *out) {
// CHECK: void pair(Big &a) { two<<<1, 1>>>(launchlint::upload(a).get(), launchlint::upload(a).get(), nullptr); }
__global__ void two(Big a, Big const b, float *out) {
  *out = a.v[1] + b.v[2];
}
void pair(Big &a) { two<<<1, 1>>>(a, a, nullptr); }
