// layout-mismatch, which offers no fix. The plugin sees one pass, and reports only
// the long double.
// RUN: not %launchlint --arch=sm_90 %s | grep -v '^ ' | FileCheck %s --implicit-check-not=warning: --implicit-check-not=fix: --check-prefixes=CHECK,BOTH
// RUN: %clang -fsyntax-only --cuda-host-only -fplugin=%plugin %s 2>&1 | grep -v '^ ' | FileCheck %s --implicit-check-not=warning: --check-prefix=BOTH

struct Guarded {
  int rows;
#ifndef __CUDA_ARCH__
  int owner;
#endif
  int cols;
};
struct OnlyMethodsDiffer {
  int rows;
#ifndef __CUDA_ARCH__
  void print();
#endif
};
#ifdef __CUDA_ARCH__
using Real = float;
#else
using Real = double;
#endif
struct Point {
  Real x;
};

__global__ void guarded(Guarded shape, OnlyMethodsDiffer same) {}
// CHECK: cu:[[@LINE-1]]:33: warning: parameter 'shape' of kernel 'guarded' is laid out differently on the host and on the device [launchlint-layout-mismatch]
// CHECK-NEXT: cu:9:7: note: on the host, it is 12 bytes and has 'owner' (4 bytes) at offset 4
// CHECK-NEXT: cu:11:7: note: on the device, it is 8 bytes and has 'cols' (4 bytes) at offset 4
// CHECK-NEXT: note: declare the same members whether or not __CUDA_ARCH__ is defined
__global__ void aliased(Point p) {}
// CHECK: cu:[[@LINE-1]]:31: warning: parameter 'p' of kernel 'aliased' is laid out differently
__global__ void indirect(const Guarded *shape, int *out) { *out = shape->cols; }
// CHECK: cu:[[@LINE-1]]:41: warning: what parameter 'shape' of kernel 'indirect' points to is laid out differently
__global__ void unread(const Guarded *shape, int *out) { *out = shape->rows; }

template <class F> __global__ void call(F f) { f(); }
#if __CUDA_ARCH__ >= 800
#define WORDS 4096
constexpr int Block = 256;
#else
#define WORDS 256
constexpr int Block = 128;
#endif
__global__ void scratch() {
  extern __shared__ int words[];
  words[WORDS - 1] = 0;
}
template <int N> __global__ void sized() {}
__global__ void wide(long double x) {}
__host__ __device__ constexpr int tile() {
#if __CUDA_ARCH__ >= 800
  return 64;
#else
  return 32;
#endif
}
constexpr int Area = tile() * tile();
__device__ int last() { return Area - 1; }
__global__ void tiled(int *out) { out[last()] = 0; }

void launches(int *out, int bias) {
  Guarded shape = {}, *device;
  cudaMalloc(&device, sizeof shape);
  cudaMemcpy(device, &shape, sizeof shape, cudaMemcpyHostToDevice);
  guarded<<<1, 1>>>(shape, {});
  aliased<<<1, 1>>>({});
  indirect<<<1, 1>>>(device, out);
  unread<<<1, 1>>>(device, out);
  call<<<1, 1>>>([=] __device__ {
  // CHECK: cu:[[@LINE-1]]:18: warning: the lambda passed to kernel 'call' captures different things on the host and on the device
  // CHECK: note: on the device, it is 16 bytes and has 'bias' (4 bytes) at offset 8
    *out = 0;
#ifdef __CUDA_ARCH__
    *out = bias;
#endif
  });
  call<<<1, 1>>>([out, bias] __device__ {
#ifdef __CUDA_ARCH__
    *out = bias;
#endif
  });

  size_t bytes = WORDS * sizeof(int);
  scratch<<<1, 1, bytes>>>();
  // CHECK: cu:[[@LINE-1]]:3: warning: kernel 'scratch' is launched with 'WORDS' as 256, but compiled with it as 4096
  // CHECK-NEXT: cu:44:15: note: the host, which never defines __CUDA_ARCH__, sees this definition
  // CHECK-NEXT: cu:41:15: note: the device sees this one
  // CHECK: cu:[[@LINE-4]]:3: warning: {{.*}} 1024 bytes of dynamic shared memory, and uses at least 16384
  sized<1><<<1, Block>>>();
  sized<Block><<<1, 1>>>();
  // CHECK: cu:[[@LINE-1]]:3: warning: the host launches a version of kernel 'sized' that the device does not compile
  tiled<<<1, dim3(tile(), 4)>>>(out);
  // CHECK: cu:[[@LINE-1]]:3: warning: kernel 'tiled' is launched with 'tile' as 32, but compiled with it as 64
  wide<<<1, 1>>>(1);
  // BOTH: cu:[[@LINE-1]]:3: warning: kernel 'wide' receives a 'long double' in 'x', which the device reads as a 'double' [launchlint-layout-mismatch]
}
