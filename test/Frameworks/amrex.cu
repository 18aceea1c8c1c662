// REQUIRES: amrex, oldest-cuda
// RUN: env CUDA_PATH=%oldest-cuda %expect %s %amrex
#include <AMReX_MultiFab.H>
#include <AMReX_ParReduce.H>
using namespace amrex;

struct Flow { Real nu; MultiFab u; void diffuse(), diffuseLocals(); };
void Flow::diffuse() {
  auto all = u.arrays();
  ParallelFor(u, [=] AMREX_GPU_DEVICE(int b, int i, int j, int k) { all[b](i, j, k) *= nu; }); // expected-warning {{ParallelFor reads a host object of class 'Flow' through captured 'this'}}
}
void Flow::diffuseLocals() {
  Real viscosity = nu;
  for (MFIter tile(u); tile.isValid(); ++tile) {
    auto a = u.array(tile);
    ParallelFor(tile.validbox(), [=] AMREX_GPU_DEVICE(int i, int j, int k) { a(i, j, k) *= viscosity; });
  }
}

void geometry(const Geometry &geom, Real *x) {
  const Real *low = geom.ProbLo();
  ParallelFor(8, [=] AMREX_GPU_DEVICE(int i) { x[i] = low[0]; }); // expected-warning {{class 'amrex::Geometry' through captured 'low'}}
  auto values = geom.ProbLoArray();
  GeometryData data = geom.data();
  ParallelFor(8, [=] AMREX_GPU_DEVICE(int i) { x[i] = values[0] + data.CellSize()[0]; });
}

void vectors(const Box &box) {
  Gpu::DeviceVector<Real> device(8);
  Gpu::HostVector<Real> pinned(8);
  Gpu::ManagedVector<Real> managed(8);
  Vector<Real> host(8);
  PODVector<Real> plain(8);
  Real *d = device.data(), *p = pinned.dataPtr(), *m = managed.data(), *h = host.dataPtr(), *q = plain.data();
  ParallelFor(8, [=] AMREX_GPU_DEVICE(int i) { d[i] = p[i] + m[i]; });
  ParallelFor(8, [=] AMREX_GPU_DEVICE(int i) { d[i] = h[i]; }); // expected-warning {{captured 'h'}}
  Reduce::Sum(8, d);
  Reduce::Sum(8, q); // expected-warning {{Reduce::Sum reads host memory}}
  HostDeviceParallelFor(box, [=] AMREX_GPU_HOST_DEVICE(int i, int, int) { h[i] = 0; }); // expected-warning {{HostDeviceParallelFor writes}}
  Gpu::LaunchSafeGuard stayOnHost(false);
  HostDeviceParallelFor(box, [=] AMREX_GPU_HOST_DEVICE(int i, int, int) { h[i] = 0; });
  AMREX_HOST_DEVICE_FOR_1D(8, i, { h[i] = 0; });
}

void arenas(const Box &box, Arena *given) {
  FArrayBox usual(box, 1), pinned(box, 1, The_Pinned_Arena()), unknown(box, 1, given), cpu(box, 1, The_Cpu_Arena());
  auto a = usual.array(), b = pinned.array(), c = unknown.array(), h = cpu.array();
  ParallelFor(box, [=] AMREX_GPU_DEVICE(int i, int j, int k) { a(i, j, k) = b(i, j, k) + c(i, j, k); });
  ReduceOps<ReduceOpSum> sum;
  ReduceData<Real> total(sum);
  sum.eval(box, total, [=] AMREX_GPU_DEVICE(int i, int j, int k) -> GpuTuple<Real> { return {h(i, j, k)}; }); // expected-warning {{ReduceOps::eval reads host memory through captured 'h.p'}}
}
void multiFab(const BoxArray &boxes, const DistributionMapping &owners) {
  MultiFab usual(boxes, owners, 1, 0), cpu(boxes, owners, 1, 0, MFInfo().SetArena(The_Cpu_Arena()));
  auto a = usual.array(0), h = cpu.array(0);
  ParallelFor(8, [=] AMREX_GPU_DEVICE(int i) { a(i, 0, 0) = 0; });
  ParallelFor(8, [=] AMREX_GPU_DEVICE(int i) { h(i, 0, 0) = 0; }); // expected-warning {{captured 'h.p'}}
}

Real hostAccess() {
  Gpu::ManagedVector<Real> waited(8), early(8);
  Real *w = waited.data(), *e = early.data();
  ParallelFor(8, [=] AMREX_GPU_DEVICE(int i) { w[i] = 1; });
  Gpu::streamSynchronize();
  ParallelFor(8, [=] AMREX_GPU_DEVICE(int i) { e[i] = 1; });
  Real sum = w[0] + e[0]; // expected-warning {{may still be writing}}
  Gpu::NonManagedDeviceVector<Real> device(8);
  return sum + device[0]; // expected-warning {{host code reads device memory}}
}
