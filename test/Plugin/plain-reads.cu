// A kernel that only loads its parameter's members is not walked. Any other use
// in any instance is still found.
// RUN: %clang -fsyntax-only -fplugin=%plugin --offload-arch=sm_90 --cuda-host-only %s 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=warning: --implicit-check-not=error:

struct Inner {
  int count;
};
struct Args {
  Inner inner;
  float scale, values[32];
};
__device__ float external(const float &);

__global__ void plain(Args args, float *out) { *out = args.scale * (args.inner).count; }

// CHECK: plain-reads.cu:[[@LINE+1]]:{{.*}} [launchlint-param-copy]
__global__ void address(Args args, float *out) { *out = args.inner.count + external(args.scale); }

// CHECK: plain-reads.cu:[[@LINE+1]]:{{.*}} [launchlint-divergent-read]
__global__ void indexed(Args args, float *out) { out[threadIdx.x] = args.values[threadIdx.x]; }

// CHECK: plain-reads.cu:[[@LINE+1]]:{{.*}} [launchlint-param-copy]
template <int N> __global__ void last(Args args, float *out) {
  *out = args.scale;
  if constexpr (N == 3)
    *out += [&] { return external(args.scale); }();
}
template __global__ void last<1>(Args, float *);
template __global__ void last<2>(Args, float *);
template __global__ void last<3>(Args, float *);
