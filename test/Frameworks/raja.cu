// RUN: %verify %s -I%S/Inputs
// RUN: %if raja %{ %expect %s %raja %}
#include <RAJA/RAJA.hpp>
using namespace RAJA;
using Gpu = cuda_exec<128>;

struct Rod { float *t, k; void heat(), heatOnHost(); };
void Rod::heat() { forall<Gpu>(RangeSegment(0, 8), [=] RAJA_DEVICE(int i) { t[i] += k; }); } // expected-warning {{forall reads a host object of class 'Rod'}}
void Rod::heatOnHost() { forall<seq_exec>(RangeSegment(0, 8), [=](int i) { t[i] += k; }); }

void fromResources(resources::Host host, resources::Cuda gpu) {
  View<float, Layout<1>> h(host.allocate<float>(8), 8), d(gpu.allocate<float>(8), 8);
  ReduceSum<cuda_reduce, float> sum(0);
  forall<Gpu>(RangeSegment(0, 8), [=] RAJA_DEVICE(int i) { sum += d(i); });
  forall<Gpu>(RangeSegment(0, 8), [=] RAJA_DEVICE(int i) { sum += h(i); }); // expected-warning {{forall reads host memory through captured 'h}}
}

void nested() {
  using namespace statement;
  float *p = new float[8];
  kernel<KernelPolicy<For<0, seq_exec, Lambda<0>>>>(make_tuple(RangeSegment(0, 8)), [=](int i) { p[i] = 0; });
  kernel<KernelPolicy<CudaKernel<For<0, cuda_thread_x_loop, Lambda<0>>>>>( // expected-warning {{kernel writes host memory}}
      make_tuple(RangeSegment(0, 8)), [=] RAJA_DEVICE(int i) { p[i] = 0; });
}

void algorithms(resources::Cuda gpu) {
  float *p = new float[8];
  RAJA::sort<seq_exec>(make_span(p, 8));
  RAJA::sort<Gpu>(make_span(gpu.allocate<float>(8), 8));
  RAJA::sort<Gpu>(make_span(p, 8)); // expected-warning {{sort reads host memory}}
  inclusive_scan_inplace<Gpu>(make_span(p, 8)); // expected-warning {{inclusive_scan_inplace reads host memory}}
}
