// Code that nvcc compiles and Clang alone does not. It is analysed whole, and
// locations after each respelling are right.
// RUN: %nvcc -std=c++17 -arch=sm_90 --extended-lambda -w -ptx %s -o %t.ptx
// RUN: %launchlint --arch=sm_90 --checks=-*,large-struct --fail-on=never %s -- -std=c++17 -fopenmp \
// RUN:   2>&1 | FileCheck %s --implicit-check-not=error --implicit-check-not=warning:
// clang-format off

#pragma GCC diagnostic error "-Wall"
#pragma nv_diag_suppress 177
#include <cooperative_groups.h>
#include <omp.h>
#include <openacc.h>
#ifdef __x86_64__
#include <quadmath.h>
#endif

#if __CUDACC_VER_MAJOR__ < 12
#error "the toolkit's version is not defined"
#endif

__global__ void inCluster(int *Out) {
  __shared__ int Mine;
  cooperative_groups::cluster_group Cluster = cooperative_groups::this_cluster();
  Cluster.sync();
  *Out = *Cluster.map_shared_rank(&Mine, Cluster.block_rank() ^ 1);
}

struct Large { float Values[512]; };

int onHost(int A, unsigned B, float F) {
  typeof(A) Copy = omp_get_max_threads();
  register int Old = 1;
  int Narrowed[] = {B};
  return min(Copy, Old) + max(A, B) + max(F, 1.0) + isfinite(F) + Narrowed[0];
}

__global__ void intrinsics(float *P, int *Flag) {
  __stcs(P, __ldcs(P + 1));
  __nv_atomic_fetch_add(Flag, 1, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
#pragma unroll
  { *P += __tanhf(*P); }
#define UNROLL #pragma unroll
  UNROLL
  for (int I = 0; I < 4; ++I)
    P[I] = 0;
}

struct Counter {
  __device__ Counter() : Count(0) {}
  int Count;
};

template <class T> __global__ void constructed(int *P) {
  __shared__ T First;
  static __shared__ Counter Second;
  auto Thread = threadIdx;
  asm volatile("st.global.u32 [%1], %0;" ::"r"(First.Count) "l"(P) : "memory");
  P[Thread.x] = Second.Count;
}

template <class T> struct Box {};
template <class T> int operator<<(Box<T>, int);
template <class T> struct Friendly { friend int operator<< <T>(Box<T>, int); };
const char *Text = "k << <1, 1 >> > ()";

template <class F> void onDevice(F) {
  static_assert(__nv_is_extended_device_lambda_closure_type(F), "needs a device lambda");
}

void launch(int *P) {
  onDevice([] __device__ {});
  omp_free(omp_alloc(4, omp_default_mem_alloc), omp_default_mem_alloc);
  acc_free(acc_malloc(4));
  constructed<Counter> << <1, sizeof(Box<Box<Box<int> > >) >> > (P);
  constructed<Counter> << <1, (64 >> 1) >> > (P);
  constructed<Counter><<<1, 1>> >(P);
  static_assert(sizeof("<< <") == 5);
}

#if defined(__NVCC__) && !defined(__CUDA__)
// CHECK: dialect.cu:[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} [launchlint-large-struct]
__global__ void last(Large Table, float *Out) { *Out = Table.Values[0]; }
#endif
