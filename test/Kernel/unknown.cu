// Broken, endless and enormous code gives no guess and no fix.
// RUN: not %launchlint --checks='-*,param-copy,param-size,divergent-read' --arch=sm_90 %s -- -std=c++17 \
// RUN:   | FileCheck %s --implicit-check-not='[launchlint-' --implicit-check-not='note: fix'

struct Table { float t[200]; int n; };
__noinline__ __device__ float far(const Table &p, int i) { return p.t[i]; }

// CHECK: warning: {{.*}} 'halfTyped' {{.*}}[launchlint-param-copy]
// CHECK: note: no fix is offered:
__global__ void halfTyped(Table p, float *o, int i) {
  *o = far(p, i);
  undeclared(p);
}

// The parser drops this statement without a trace.
// CHECK: warning: {{.*}} 'dropped' {{.*}}[launchlint-param-copy]
// CHECK: note: no fix is offered:
__global__ void dropped(Table p, float *o, int i) {
  *o = far(p, i);
  p. = 1;
}

struct Broken { Unknown member; char data[40000]; };
__global__ void brokenType(Broken p) {}
__global__ void unknownType(Unknown p, Table q) {}

// 2^40 calls.
template <int N> __device__ float twice(const float *p) {
  if constexpr (N == 0)
    return *p;
  else
    return twice<N - 1>(p + 1) + twice<N - 1>(p + 2);
}
// CHECK: warning: {{.*}} 'exponential' {{.*}}[launchlint-param-copy]
// CHECK: note: no fix is offered: the kernel has errors, or is too large to analyse
__global__ void exponential(Table p, float *o, int i) { *o = far(p, i) + twice<40>(p.t); }

struct Huge { char data[1000000000][1000]; };
// CHECK: warning: parameters of kernel 'huge' take 2000000000000 bytes{{.*}}[launchlint-param-size]
__global__ void huge(Huge a, Huge b) { a.data[1][1] = b.data[2][2]++; }
