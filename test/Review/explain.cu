// RUN: %launchlint explain --arch=sm_90 %s | FileCheck %s
// RUN: %launchlint explain --arch=sm_13 --kernel=step %s | FileCheck %s --check-prefix=TESLA --implicit-check-not='kernel each'
// RUN: %launchlint explain --arch=sm_90 --kernel=sim::step --confirm %s | FileCheck %s --check-prefix=COMPILED
// RUN: %launchlint explain --arch=sm_90 --kernel=step --confirm --format=json %s > %t.json
// RUN: %python %S/Inputs/explain_json.py %t.json
// RUN: not %launchlint explain --kernel=stop %s 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// RUN: not %launchlint explain --format=sarif %s 2>&1 | FileCheck %s --check-prefix=FORMAT

#include <cstdlib>

struct Table { float t[200]; int n; float *out; };
__noinline__ __device__ float far(const Table &p, int i) { return p.t[i]; }
__device__ int exchange(int i) {
  __shared__ int slots[8];
  return atomicExch(&slots[i], i);
}

namespace sim {
__global__ void step(char mode, Table p, const float *in, int n) {
  extern __shared__ float dynamic[];
  float history[300], unrolled[4];
  for (int i = 0; i < 4; ++i) unrolled[i] = in[i];
  for (int i = 0; i < n; ++i) history[i] = in[i];
  p.out[threadIdx.x] = far(p, n) + history[exchange(n)] + unrolled[1] + dynamic[mode];
}
} // namespace sim

template <class F> __global__ void each(F f) { f(threadIdx.x); }

int main() {
  Table table;
  cudaMalloc(&table.out, 1024);
  float *in = static_cast<float *>(malloc(1024));
  sim::step<<<1, 256>>>(0, table, in, 8);

  float *data, scale = 2;
  cudaMallocManaged(&data, 1024);
  each<<<1, 32>>>([data, scale] __device__(int i) { data[i] *= scale; });
}

// CHECK: kernel sim::step ({{.*}}explain.cu:19) on sm_90
// CHECK: into constant memory
// CHECK-NEXT: [#.......................................] 836 of 32764 bytes
// CHECK-NEXT: offset size padding
// CHECK-NEXT: 0 1 0 mode: char
// CHECK-NEXT: 8 816 7 p: Table
// CHECK-NEXT: copied to each thread's local memory: it is passed by address to 'far', which is __noinline__ ({{.*}}:24)
// CHECK-NEXT: +0 800 0 .t: float[200]
// CHECK-NEXT: +800 4 0 .n: int
// CHECK-NEXT: +808 8 4 .out: float *
// CHECK-NEXT: 824 8 0 in: const float *
// CHECK-NEXT: 832 4 0 n: int
// CHECK: Launch ({{.*}}:34), 256 threads a block
// CHECK-DAG: mode is copied by value
// CHECK-DAG: p.out points to device memory; {{.*}}cudaMalloc{{.*}}:32)
// CHECK-DAG: in points to host memory, which the GPU cannot read; {{.*}}malloc{{.*}}:33)
// CHECK: Shared memory, one copy a block:
// CHECK-NEXT: slots: int[8], 32 bytes
// CHECK-NEXT: dynamic: float[], sized by the launch
// CHECK-NEXT: Locals that need local memory
// CHECK-NEXT: history: float[300], 1200 bytes {{.*}} index known only at run time
// CHECK-EMPTY:
// CHECK-NEXT: kernel each<(lambda)>
// CHECK: 0 16 0 f: (lambda) ({{.*}}:38)
// CHECK-NEXT: read in place: it is only read
// CHECK-NEXT: +0 8 0 captures by copy data: float *
// CHECK-NEXT: +8 4 0 captures by copy scale: float
// CHECK: data points to managed memory

// TESLA: into shared memory
// TESLA-NEXT: [############!!!!!!!!!!!!!!!!!!!!!!!!!!!!] 836 of 256 bytes, 580 too many

// COMPILED: Compiled by nvcc for sm_90
// COMPILED-NEXT: [[#REGISTERS:]] registers a thread
// COMPILED-NEXT: a frame of 2016 bytes a thread, 1200 with __grid_constant__
// COMPILED-NEXT: spills: 0 bytes stored, 0 loaded
// COMPILED: [[#REGISTERS]] x 256 threads = [[#mul(REGISTERS,256)]] of 65536 registers

// UNKNOWN: error: there is no kernel 'stop'; the kernels are each, sim::step
// FORMAT: error: explain prints --format=text or json
