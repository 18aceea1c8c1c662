// Every kernel here copies its parameter. The first group gets the fix, and
// still compiles; the second says why it does not.
// RUN: not %launchlint --checks='-*,param-copy' --arch=sm_90 %s -- -std=c++17 \
// RUN:   | FileCheck %s --implicit-check-not='note: fix' --implicit-check-not='note: no fix'
// RUN: rm -rf %t && mkdir %t && cp %s %t/k.cu
// RUN: not %launchlint --fix --checks='-*,param-copy' --arch=sm_90 %t/k.cu -- -std=c++17
// RUN: grep -c '^[^/].*__grid_constant__' %t/k.cu | FileCheck %s --check-prefix=COUNT
// RUN: %nvcc -std=c++17 -arch=sm_90 --expt-relaxed-constexpr --extended-lambda -ptx %t/k.cu -o %t/k.ptx
// COUNT: {{^4$}}

#include <utility>

struct Table {
  float t[100];
  int n;
  __device__ float &operator[](int i) { return t[i]; }
  __device__ const float &operator[](int i) const { return t[i]; }
  __device__ int size() { return n; }
};
struct Cached { float t[100]; mutable int hits; __device__ void count() const { ++hits; } };
template <class T> __noinline__ __device__ float far(const T &p, int i) { return p.t[i]; }
template <class T> __device__ float deduced(T &&p) { return p.t[0]; }
__device__ float reference(Table &p) { return p.t[0]; }
__device__ void sneaky(const Table &p) { const_cast<Table &>(p).n = 1; }

// CHECK: :[[@LINE+1]]:{{.*}} note: fix:
__global__ void constOverload(Table p, float *o, int i) { *o = far(p, i) + p[0]; }
// CHECK: :[[@LINE+1]]:{{.*}} note: fix:
__global__ void adapts(Table p, float *o, int i) { auto &r = p; auto *q = p.t; *o = far(r, i) + deduced(p) + *q; }
// CHECK: :[[@LINE+1]]:{{.*}} note: fix:
__global__ void ownCopy(Table p, float *o, int i) { Table q = p; q.n++; *o = far(p, i) + q.n + sizeof(p); }
// CHECK: :[[@LINE+1]]:{{.*}} note: fix:
__global__ void mutableUntouched(Cached p, float *o, int i) { *o = far(p, i); }

// CHECK: :[[@LINE+1]]:{{.*}} note: no fix is offered: 'p' cannot be const, as it is written
__global__ void writes(Table p, float *o, int i) { p[0] = 1; *o = far(p, i); }
// CHECK: :[[@LINE+1]]:{{.*}} note: no fix is offered: {{.*}} bound to a non-const reference
__global__ void binds(Table p, float *o, int i) { *o = far(p, i) + reference(p); }
// CHECK: :[[@LINE+1]]:{{.*}} note: no fix is offered: {{.*}} bound to a non-const reference
__global__ void namesType(Table p, float *o, int i) { *o = far(p, i) + deduced<Table &>(p); }
// CHECK: :[[@LINE+1]]:{{.*}} note: no fix is offered: {{.*}} pointed to by a non-const pointer
__global__ void points(Table p, float *o, int i) { float *q = p.t; *o = far(p, i) + *q; }
// CHECK: :[[@LINE+1]]:{{.*}} note: no fix is offered: {{.*}} used to call 'size', which is not const
__global__ void method(Table p, float *o, int i) { *o = far(p, i) + p.size(); }
// CHECK: :[[@LINE+1]]:{{.*}} note: no fix is offered: {{.*}} forwarded as non-const
__global__ void forwards(Table p, float *o, int i) { *o = far(std::forward<Table>(p), i); }
// CHECK: :[[@LINE+1]]:{{.*}} note: no fix is offered: {{.*}} captured by a mutable lambda
__global__ void captures(Table p, float *o, int i) { *o = far(p, i) + [p]() mutable { return ++p.n; }(); }
// CHECK: :[[@LINE+1]]:{{.*}} note: no fix is offered: {{.*}} named in a type
__global__ void typeOf(Table p, float *o, int i) { decltype(p) q; q.n = 1; *o = far(p, i) + q.n; }
// CHECK: note: no fix is offered: {{.*}} written
__global__ void mutableMember(const Cached p, float *o, int i) { p.count(); *o = far(p, i); }
// CHECK: note: no fix is offered: {{.*}} written
__global__ void castsAway(const Table p, float *o, int i) { sneaky(p); *o = far(p, i); }

__global__ void skippedCode(Table p, float *o, int i) {
#ifdef DEBUG_BUILD
  // CHECK: :[[@LINE+1]]:{{.*}} note: no fix is offered: {{.*}} code that this compilation leaves out
  p.n = 0;
#endif
  *o = far(p, i);
}

// CHECK: :[[@LINE+1]]:{{.*}} note: no fix is offered: {{.*}} called as a mutable lambda
template <class F> __global__ void each(F f) { f(blockIdx.x); }
struct Reader { Table p; float *o; __device__ void operator()(int i) const { *o = far(p, i); } };
void launch(Reader reader, int n) {
  each<<<1, 1>>>(reader);
  each<<<1, 1>>>([n] __device__(int) mutable { return n; });
}

__device__ float use(float x, int) { return x; }
__device__ float use(const Table &p, int i) { return far(p, i); }
template <class T> __global__ void scalar(T p, float *o, int i) { *o = use(p, i); }
template __global__ void scalar(Table, float *, int);
// CHECK: :[[@LINE+1]]:{{.*}} note: no fix is offered: it is a 'float' in this instantiation
template __global__ void scalar(float, float *, int);

// CHECK: :[[@LINE+1]]:{{.*}} note: no fix is offered: it is part of a parameter pack
template <class... Ts> __global__ void pack(float *o, int i, Ts... ps) { *o = (far(ps, i) + ...); }
template __global__ void pack(float *, int, Table, Cached);

#define KERNEL(name) __global__ void name(Table p, float *o, int i) { *o = far(p, i); }
// CHECK: :[[@LINE+1]]:{{.*}} note: no fix is offered: it is declared in a macro
KERNEL(inMacro)

template <int N> __global__ void pasted(Table p, float *o, int i) { *o = far(p, i); }
#define INSTANTIATE(name) template __global__ void name<1>(Table, float *, int);
// CHECK: :[[@LINE+1]]:{{.*}} note: no fix is offered: an explicit instantiation is put together by a macro
INSTANTIATE(pasted)

template <int N> __global__ void elsewhere(Table p, float *o, int i) { *o = far(p, i); }
template <> __global__ void elsewhere<0>(Table p, float *o, int i);
// CHECK: note: no fix is offered: the body of 'elsewhere<0>' is out of sight
template __global__ void elsewhere<1>(Table, float *, int);
