// REQUIRES: torch
// RUN: %expect %s %torch
#include <ATen/Dispatch.h>
#include <torch/types.h>
using torch::Tensor;

template <class T> __global__ void clear(T *p) { p[threadIdx.x] = 0; }
__global__ void maybe(const float *bias, float *y) { *y = bias ? *bias : 0; }
__global__ void strided(float *y, const int64_t *strides) { y[*strides] = 0; }
template <class A> __global__ void indexed(A a) { a[threadIdx.x] = 0; }
static void run(Tensor t) {
  AT_DISPATCH_FLOATING_TYPES(t.scalar_type(), "clear", [&] { clear<<<1, 8>>>(t.data_ptr<scalar_t>()); });
}

void inputs(Tensor x) {
  run(x);
  run(x.contiguous().view({-1}));
  run(torch::empty_like(x));
  run(x.new_zeros({8}, torch::kFloat64));
  run(at::zeros({8}, x.options().dtype(torch::kFloat32)));
  run(torch::zeros({8}, torch::dtype(torch::kFloat32).device(x.device())));
}
void factories(Tensor x) {
  run(torch::zeros({8})); // expected-warning {{kernel 'clear' writes host memory}}
  run(at::empty({8}, x.scalar_type())); // expected-warning {{host memory}}
  run(torch::ones({8}, torch::TensorOptions().dtype(torch::kFloat32))); // expected-warning {{host memory}}
  run(torch::zeros_like(x, torch::kCPU)); // expected-warning {{host memory}}
  run(torch::arange(8, torch::device(torch::kCPU))); // expected-warning {{host memory}}
  run(torch::ones({8}, torch::kCUDA));
  run(torch::ones({8}, torch::TensorOptions().device(torch::kCUDA, 1)));
  run(torch::ones({8}, torch::Device("cuda:0")));
  run(torch::ones({8}, torch::TensorOptions().pinned_memory(true).device(torch::kCPU)));
}
void moves(Tensor x) {
  run(x.cpu().narrow(0, 0, 8)); // expected-warning {{host memory}}
  run(x.to(torch::kCPU)); // expected-warning {{host memory}}
  Tensor made = torch::zeros({8});
  run(made.to(torch::kFloat64)); // expected-warning {{host memory}}
  run(made.cuda());
  run(made.to(torch::kCUDA));
  run(made.to(x.device()));
  run(made.type_as(x));
  run(made.pin_memory());
  if (made.is_cuda())
    run(made);
  made = made.to(x.options());
  run(made);
}
void guards(Tensor x) {
  Tensor made = torch::zeros({8});
  if (made.type().is_cuda() || made.device() != torch::kCPU)
    run(made);
  run(torch::empty({8}, torch::dtype(torch::kFloat32).pinned_memory(true)).cpu());
  run(made * 2); // expected-warning {{host memory}}
  if (made.device() != x.device())
    made = made.to(x.device());
  run(made);
  Tensor replaced = torch::zeros({8});
  replaced.set_data(replaced.cuda());
  run(replaced);
}
void blobs(float *given) {
  float local[8];
  run(torch::from_blob(given, {8}, torch::kCUDA));
  run(torch::from_blob(local, {8}).cuda());
  run(torch::from_blob(local, {8}, torch::kCUDA)); // expected-warning {{host memory}}
}
void placeholder(float *y) { maybe<<<1, 1>>>(torch::empty({0}).data_ptr<float>(), y); }
void shapes(Tensor x) {
  strided<<<1, 8>>>(x.data_ptr<float>(), x.strides().data()); // expected-warning {{through 'strides'}}
  indexed<<<1, 8>>>(x.accessor<float, 1>()); // expected-warning {{through 'a.strides_'}}
  indexed<<<1, 8>>>(x.packed_accessor64<float, 1>());
}

float hostAccess(Tensor x) {
  float fine = *x.data_ptr<float>() + *x.cuda().cpu().data_ptr<float>();
  return fine + *x.cuda().data_ptr<float>(); // expected-warning {{host code reads device memory}}
}
