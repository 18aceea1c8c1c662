// RUN: %verify %s -I%S/Inputs
// RUN: %if kokkos %{ %expect %s %kokkos %}
// RUN: not %launchlint %s -- -I%S/Inputs | FileCheck %s
// CHECK: note: use KOKKOS_CLASS_LAMBDA
// CHECK: note: the memory belongs to this 'Kokkos::View<HostSpace>'
#include <Kokkos_Core.hpp>
#include <Kokkos_DualView.hpp>
using namespace Kokkos;
using OnDevice = View<float *>;
using OnHost = View<float *, HostSpace>;
using Serially = RangePolicy<DefaultHostExecutionSpace>;

struct Wave {
  OnDevice u;
  float damping;
  void implicitly(), byValue(), serially();
};
void Wave::implicitly() {
  parallel_for("damp", 8, KOKKOS_LAMBDA(int i) { u(i) *= damping; }); // expected-warning {{parallel_for "damp" reads a host object of class 'Wave' through captured 'this'}}
}
void Wave::byValue() { parallel_for("damp", 8, KOKKOS_CLASS_LAMBDA(int i) { u(i) *= damping; }); }
void Wave::serially() { parallel_for("damp", Serially(0, 8), KOKKOS_LAMBDA(int) { damping = 0; }); }

void spaces(OnHost h, View<float *, CudaUVMSpace> m, View<float *, CudaHostPinnedSpace> p) {
  parallel_for(8, KOKKOS_LAMBDA(int i) { m(i) = p(i) + h.extent(0); });
  parallel_for(8, KOKKOS_LAMBDA(int i) { m(i) = h(i); }); // expected-warning {{parallel_for reads host memory through captured 'h'}}
  parallel_for(Serially(0, 8), KOKKOS_LAMBDA(int i) { m(i) = h(i); });
}
void mirrors(OnDevice d) {
  auto mirror = create_mirror_view(d);
  deep_copy(d, mirror);
  auto part = subview(mirror, pair<int, int>{0, 4});
  parallel_for(4, KOKKOS_LAMBDA(int i) { part(i) = 0; }); // expected-warning {{captured 'part'}}
  auto own = subview(d, pair<int, int>{0, 4});
  parallel_for(4, KOKKOS_LAMBDA(int i) { own(i) = 0; });
}
void dual(DualView<float *> both) {
  auto d = both.view_device();
  auto h = both.view_host();
  parallel_for(4, KOKKOS_LAMBDA(int i) { d(i) = 0; });
  parallel_for(4, KOKKOS_LAMBDA(int i) { h(i) = 0; }); // expected-warning {{captured 'h'}}
}
void unmanaged(float **given) {
  OnDevice wrong(new float[8], 8), unknown(*given, 8);
  OnHost alias(*given, 8);
  parallel_for(8, KOKKOS_LAMBDA(int i) { wrong(i) = 0; }); // expected-warning {{captured 'wrong'}}
  parallel_for(8, KOKKOS_LAMBDA(int i) { unknown(i) = alias.data()[i]; });
}

struct Table { float c[300]; };
void patterns(Table table) {
  float *p = new float[64], total;
  parallel_reduce("sum", 8, KOKKOS_LAMBDA(int i, float &t) { t += p[i]; }, total); // expected-warning {{parallel_reduce "sum" reads host memory through captured 'p'}}
  parallel_scan("scan", RangePolicy<>(0, 8), KOKKOS_LAMBDA(int i, float &t, bool last) { if (last) p[i] = t; }); // expected-warning {{parallel_scan "scan" writes}}
  parallel_for("grid", MDRangePolicy<Rank<2>>({0, 0}, {8, 8}), KOKKOS_LAMBDA(int i, int j) { p[8 * i + j] = table.c[0]; }); // expected-warning {{parallel_for "grid" writes}}
  parallel_for("teams", TeamPolicy<>(8, 8), KOKKOS_LAMBDA(const TeamPolicy<>::member_type &team) { // expected-warning {{parallel_for "teams" writes}}
    parallel_for(TeamThreadRange(team, 8), [&](int j) { p[8 * team.league_rank() + j] = 0; });
  });
  parallel_for("none", 0, KOKKOS_LAMBDA(int i) { p[i] = 0; });
}

struct Tagged {
  struct Good {};
  struct Bad {};
  OnDevice d;
  OnHost h;
  KOKKOS_INLINE_FUNCTION void operator()(Good, int i) const { d(i) = 0; }
  KOKKOS_INLINE_FUNCTION void operator()(const Bad &, int i) const { h(i) = 0; }
  void run();
};
void Tagged::run() {
  parallel_for(RangePolicy<Cuda, Good>(0, 8), *this);
  parallel_for(RangePolicy<Cuda, Bad>(0, 8), *this); // expected-warning {{writes host memory}}
}
struct HostFunctor {
  using execution_space = DefaultHostExecutionSpace;
  OnHost h;
  void operator()(int i) const { h(i) = 0; }
};
void ownSpace(OnHost h) { parallel_for(8, HostFunctor{h}); }

template <class F> void forCells(const char *name, int n, const F &f) {
  parallel_for(name, n, KOKKOS_LAMBDA(int i) { f(i, 0); });
}
struct Mesh { float dx; void spread(OnDevice); };
void Mesh::spread(OnDevice x) {
  forCells("spread", 8, KOKKOS_LAMBDA(int i, int) { x(i) = i * dx; }); // expected-warning {{class 'Mesh' through captured 'this'}}
}

// A library instantiates for every space, and uses the one that fits.
template <class Space> struct List {
  View<float *, Space> items;
  void clear() { parallel_for(8, KOKKOS_CLASS_LAMBDA(int i) { items(i) = 0; }); }
};
template struct List<HostSpace>;
template <class Space> struct Bins {
  OnHost counts;
  void clear() { parallel_for(8, KOKKOS_CLASS_LAMBDA(int i) { counts(i) = 0; }); } // expected-warning {{host memory}}
};
template struct Bins<CudaSpace>;

float hostAccess(OnDevice given) {
  auto mirror = create_mirror_view(given);
  deep_copy(mirror, given);
  return mirror(0) + given(0); // expected-warning {{host code reads device memory}}
}

float fences() {
  View<float *, CudaUVMSpace> waited("waited", 8), early("early", 8);
  parallel_for("set", 8, KOKKOS_LAMBDA(int i) { waited(i) = 1; });
  fence();
  parallel_for("set", 8, KOKKOS_LAMBDA(int i) { early(i) = 1; });
  return waited(0) + early(0); // expected-warning {{may still be writing}}
}
