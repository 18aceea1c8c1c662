// A pointer that lies in memory may be stale without harm, or be replaced before its use.
// RUN: %verify %s
#include "Inputs/common.h"
#include <map>
#include <thread>

struct Queue {
  float *items;
  int count;
};
__global__ void drain(Queue *q) {
  for (int i = 0; i < q->count; ++i)
    q->items[i] = 0;
}
__global__ void empty(Queue *q) { q->count = 0; }
__global__ void first(Queue *q) { q->items[0] = 0; }
__global__ void masked(Queue *q, const int *mask) {
  if (mask[threadIdx.x])
    q->items[threadIdx.x] = 0;
}

void stillCounted() {
  Queue q = {onDevice(), 32}, *there = upload(&q);
  cudaFree(q.items);
  drain<<<1, 1>>>(there); // expected-warning {{freed memory through 'q->items'}}
}
void countCleared() {
  Queue q = {onDevice(), 32}, *there = upload(&q);
  cudaFree(q.items);
  cudaMemset(&there->count, 0, sizeof(int));
  drain<<<1, 1>>>(there);
  first<<<1, 1>>>(there); // expected-warning {{freed memory through 'q->items'}}
  masked<<<1, 32>>>(there, onDevice<int>()); // expected-warning {{freed memory through 'q->items'}}
}
void emptiedByKernel() {
  Queue q = {onHost(), 32}, *there = upload(&q);
  empty<<<1, 1>>>(there);
  drain<<<1, 1>>>(there);
}

__device__ float *trace;
__device__ unsigned options;
__global__ void mayTrace() {
  if (options & 2)
    *trace = 0;
}
__global__ void traces() { *trace = 0; }
void tracingOff() {
  float *d = onDevice();
  cudaMemcpyToSymbol(trace, &d, sizeof d);
  cudaFree(d);
  mayTrace<<<1, 1>>>();
  traces<<<1, 1>>>(); // expected-warning {{freed memory through 'trace'}}
}

struct Shape {
  __host__ __device__ virtual float area() const { return side; }
  float side = 1;
};
__global__ void rebuild(Shape **all) { all[threadIdx.x] = new Shape; }
__global__ void measure(Shape **all, float *out) { out[threadIdx.x] = all[threadIdx.x]->area(); }
void replacedByKernel() {
  Shape local, *both[] = {&local, &local}, **there = upload(both, 2);
  measure<<<1, 2>>>(there, onDevice()); // expected-warning {{host memory}}
  rebuild<<<1, 2>>>(there);
  measure<<<1, 2>>>(there, onDevice());
}

__global__ void bind(Queue *q, float *items) { q->items = items; }
void replacedByGraph(cudaGraph_t graph) {
  Queue q = {onDevice(), 32}, *there = upload(&q);
  float *fresh = onDevice();
  void *arguments[] = {&there, &fresh};
  cudaKernelNodeParams parameters = {(void *)bind, 1, 1, 0, arguments};
  cudaGraphNode_t node;
  cudaGraphExec_t exec;
  cudaGraphAddKernelNode(&node, graph, nullptr, 0, &parameters);
  cudaGraphInstantiate(&exec, graph, 0);
  cudaMemcpy(there, &q, sizeof q, cudaMemcpyHostToDevice);
  cudaFree(q.items);
  first<<<1, 1>>>(there); // expected-warning {{freed memory through 'q->items'}}
  cudaGraphLaunch(exec, 0);
  first<<<1, 1>>>(there);
}

// A launch that only some rounds make may never come first.
__global__ void use(Queue *q, float *) { q->items[0] = 0; }
void stages() {
  Queue q = {}, *there = upload(&q);
  std::map<int, void (*)(Queue *, float *)> steps = {{0, bind}, {1, use}};
  float *d = onDevice();
  for (auto &step : steps)
    step.second<<<1, 1>>>(there, d);
}
void commands() {
  float *p = nullptr;
  for (int c; (c = std::getchar()) != EOF;)
    if (c == 'a')
      p = onDevice();
    else
      fill<<<1, 32>>>(p);
}
void noCommandAllocates() {
  float *p = nullptr;
  for (int c; (c = std::getchar()) != EOF;)
    if (c == 'r')
      fill<<<1, 32>>>(p); // expected-warning {{which is null}}
}
void allocatesTooLate(int n) {
  float *p = nullptr;
  for (int i = 0; i < n; ++i) {
    CHECKED(cudaDeviceSetLimit(cudaLimitStackSize, 4096));
    fill<<<1, 32>>>(p); // expected-warning {{which is null}}
    p = onDevice();
  }
}

__global__ void noise(const float *random, const float *sigma, float *out) {
  if (*sigma > 0)
    *out += *sigma * *random;
}
void switchedOff(float *out) {
  float *random = onDevice(), *sigma = onDevice(), one = 1;
  cudaFree(random);
  cudaMemset(sigma, 0, sizeof(float));
  noise<<<1, 1>>>(random, sigma, out);
  cudaMemcpy(sigma, &one, sizeof one, cudaMemcpyHostToDevice);
  noise<<<1, 1>>>(random, sigma, out); // expected-warning {{freed memory through 'random'}}
}

// Each GPU has its own variables.
static float *traceOn(int gpu) {
  cudaSetDevice(gpu);
  float *d = onDevice();
  cudaMemcpyToSymbol(trace, &d, sizeof d);
  return d;
}
void twoGpus() {
  traceOn(0);
  cudaFree(traceOn(1));
  cudaSetDevice(1);
  traces<<<1, 1>>>(); // expected-warning {{freed memory through 'trace'}}
  cudaSetDevice(0);
  traces<<<1, 1>>>();
}

// And each thread its own thread_local ones.
thread_local float *scratch;
void twoThreads() {
  scratch = onDevice();
  std::thread([] {
    scratch = onDevice();
    cudaFree(scratch);
  }).join();
  fill<<<1, 32>>>(scratch);
  cudaFree(scratch);
  fill<<<1, 32>>>(scratch); // expected-warning {{freed memory}}
}
