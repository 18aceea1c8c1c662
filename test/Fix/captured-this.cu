// RUN: rm -rf %t && mkdir %t && grep -v '^ *// [A-Z-]*:' %s > %t/a.cu
// RUN: not %launchlint --fix %t/a.cu -- -std=c++17 -I%S/../Frameworks/Inputs > %t/out
// RUN: FileCheck %s --match-full-lines < %t/a.cu
// RUN: grep 'no fix' %t/out | FileCheck %s --check-prefix=LEFT
#include <Kokkos_Core.hpp>
#include <vector>

template <class F> __global__ void each(F f) { f(threadIdx.x); }

struct Wave {
  Kokkos::View<float *> u;
  float *m_raw, damping;
  __host__ __device__ float twice() const { return 2 * damping; }
  void members(), method(), framework(), named(), sets(), later(), writes();
  int blocks() { return damping = 1; }
};

// CHECK-LABEL: void Wave::members() {
// CHECK-NEXT: const auto raw_copy = m_raw;
// CHECK-NEXT: const auto damping_copy = damping;
// CHECK-NEXT: const auto u_copy = u;
// CHECK-NEXT: each<<<1, 8>>>([=] __device__(int i) { raw_copy[i] = damping_copy * u_copy(i) * damping_copy; });
void Wave::members() {
  each<<<1, 8>>>([=] __device__(int i) { m_raw[i] = damping * u(i) * this->damping; });
}

// CHECK-LABEL: void Wave::method() {
// CHECK-NEXT: each<<<1, 8>>>([=, *this] __device__(int i) { u(i) = twice(); });
void Wave::method() {
  each<<<1, 8>>>([=] __device__(int i) { u(i) = twice(); });
}

// CHECK-LABEL: void Wave::framework() {
// CHECK-NEXT: Kokkos::parallel_for("damp", 8, KOKKOS_CLASS_LAMBDA(int i) { u(i) = twice(); });
void Wave::framework() {
  Kokkos::parallel_for("damp", 8, KOKKOS_LAMBDA(int i) { u(i) = twice(); });
}

// CHECK-LABEL: void Wave::named() {
// CHECK-NEXT: const auto u_copy = u;
// CHECK-NEXT: auto body = [=] __device__(int i) { u_copy(i) = 0; };
void Wave::named() {
  auto body = [=] __device__(int i) { u(i) = 0; };
  each<<<1, 8>>>(body);
}

// A copy before the statement would miss what blocks() sets.
// CHECK-LABEL: void Wave::sets() {
// CHECK-NEXT: each<<<blocks(), 8>>>([=, *this] __device__(int i) { u(i) = damping; });
void Wave::sets() {
  each<<<blocks(), 8>>>([=] __device__(int i) { u(i) = damping; });
}

// LEFT: the members could change between
void Wave::later() {
  auto body = [=] __device__(int i) { u(i) = damping; };
  damping = 2;
  each<<<1, 8>>>(body);
}

// LEFT: the lambda may change 'damping'
void Wave::writes() {
  each<<<1, 1>>>([=] __device__(int) { damping = 0; });
}

// LEFT: nor their object can be copied
struct Owner {
  float *data, scale;
  ~Owner();
  __device__ float factor() const { return scale; }
  void run();
};
void Owner::run() {
  each<<<1, 8>>>([=] __device__(int i) { data[i] = factor(); });
}
