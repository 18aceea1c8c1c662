// Every way to launch, and wrappers around them.
// RUN: %verify %s 
#include "Inputs/common.h"
#include <tuple>
#include <utility>
#include <vector>

template <class K, class... A> void forward(K kernel, A &&...args) { kernel<<<1, 32>>>(std::forward<A>(args)...); }
template <auto K, class... A> void byTemplate(A... args) { K<<<1, 32>>>(args...); }
template <class... A> void packed(void (*kernel)(A...), A... args) {
  void *addresses[] = {&args...};
  cudaLaunchKernel((void *)kernel, 1, 32, addresses, 0, nullptr);
}
#define LAUNCH(kernel, ...) kernel<<<1, 32>>>(__VA_ARGS__)
__global__ void ignore(float *) {}
static void (*const table[])(float *) = {ignore, fill};

void indirect(void (*unknown)(float *), int n) {
  float *host = onHost();
  void (*kernel)(float *) = fill;
  kernel<<<1, 32>>>(host); // expected-warning {{kernel 'fill' writes host memory}}
  kernel = ignore;
  kernel<<<1, 32>>>(host);
  table[0]<<<1, 32>>>(host);
  table[1]<<<1, 32>>>(host); // expected-warning {{kernel 'fill'}}
  unknown<<<1, 32>>>(host); // expected-warning {{kernel 'unknown' receives host memory}}
  forward(fill, host); // expected-warning {{host memory}}
  forward(ignore, host);
  byTemplate<fill>(host); // expected-warning {{host memory}}
  packed(fill, host); // expected-warning {{host memory}}
  packed(fill, onDevice());
  LAUNCH(fill, host); // expected-warning {{host memory}}
  std::apply([](auto... args) { fill<<<1, 32>>>(args...); }, std::make_tuple(host)); // expected-warning {{host memory}}
}

void api(cudaGraph_t graph) {
  float *host = onHost(), *device = onDevice();
  void *bad[] = {&host}, *good[] = {&device};
  cudaLaunchKernel(fill, 1, 32, bad); // expected-warning {{host memory}}
  cudaLaunchKernel(fill, 1, 32, good);
  cudaLaunchCooperativeKernel((void *)fill, 1, 32, bad); // expected-warning {{host memory}}
  std::vector<void *> listed{&host};
  cudaLaunchKernel(fill, 1, 32, listed.data()); // expected-warning {{host memory}}

  cudaLaunchConfig_t config = {};
  cudaLaunchKernelEx(&config, fill, host); // expected-warning {{host memory}}
  cudaLaunchKernelEx(&config, fill, device);
  cudaLaunchKernelExC(&config, (void *)fill, bad); // expected-warning {{host memory}}

  cudaKernelNodeParams params = {};
  params.func = (void *)fill;
  params.kernelParams = good;
  cudaGraphNode_t node;
  cudaGraphAddKernelNode(&node, graph, nullptr, 0, &params);
  params.kernelParams = bad;
  cudaGraphAddKernelNode(&node, graph, nullptr, 0, &params); // expected-warning {{host memory}}
  cudaGraphNodeParams any = {cudaGraphNodeTypeKernel};
  any.kernel.func = (void *)fill;
  any.kernel.kernelParams = bad;
#if CUDART_VERSION >= 13000
#define NO_DEPENDENCIES nullptr, nullptr, 0
#else
#define NO_DEPENDENCIES nullptr, 0
#endif
  cudaGraphAddNode(&node, graph, NO_DEPENDENCIES, &any); // expected-warning {{host memory}}
  float *later = nullptr;
  void *placeholder[] = {&later};
  params.kernelParams = placeholder;
  cudaGraphAddKernelNode(&node, graph, nullptr, 0, &params);
}

// A portability layer: policies, a closure object and a nested lambda.
struct Cpu {};
struct Gpu {};
template <class Policy, class F> struct Loop;
template <class F> struct Loop<Cpu, F> {
  F body;
  void execute(int n) const {
    for (int i = 0; i < n; ++i)
      body(i);
  }
};
template <class F> struct Loop<Gpu, F> {
  F body;
  __device__ void operator()(int i) const { body(i); }
  void execute(int n) const { each<<<1, 32>>>(n, *this); }
};
template <class Policy, class F> void parallelFor(int n, const F &body) { Loop<Policy, F>{body}.execute(n); }
template <class F> void parallelFor2d(int n, F body) {
  parallelFor<Gpu>(n * n, [=] __host__ __device__(int i) { body(i / n, i % n); });
}

void layer(int n) {
  float *host = onHost(), *device = onDevice();
  parallelFor<Cpu>(n, [=] __host__ __device__(int i) { host[i] = 0; });
  parallelFor<Gpu>(n, [=] __host__ __device__(int i) { device[i] = 0; });
  parallelFor<Gpu>(n, [=] __host__ __device__(int i) { host[i] = 0; }); // expected-warning {{host memory}}
  parallelFor2d(n, [=] __host__ __device__(int i, int j) { host[i] = j; }); // expected-warning {{host memory}}
}

void graphMemory(cudaGraphExec_t graph, float *fromGraph) {
  float *plain = onDevice();
  cudaFree(fromGraph);
  cudaFree(plain);
  fill<<<1, 32>>>(fromGraph); // expected-warning {{freed memory through 'p'}}
  cudaGraphLaunch(graph, nullptr);
  fill<<<1, 32>>>(fromGraph);
  fill<<<1, 32>>>(plain); // expected-warning {{freed memory}}
}
