// The pointers in the device's variables, from the start of the program on.
// RUN: %verify %s
#include "Inputs/common.h"
#include <map>

struct Table {
  int length;
  float *values;
};
using Unary = float (*)(float);
__device__ float twice(float x) { return 2 * x; }

__device__ float storage[32];
__device__ float *never, *uploaded, *bound, *assigned, *deep, *shared, *byGraph;
__device__ float *given = storage;
__device__ Unary chosen = twice;
__constant__ Table unsent, sent;
__managed__ float *managed, *forgotten, *copiedTo;
__device__ float *one, *other;

template <float **Variable> __global__ void through() { (*Variable)[threadIdx.x] = 0; }
__global__ void useNever() { never[threadIdx.x] = 0; }
__global__ void ifSet() {
  if (never)
    never[threadIdx.x] = 0;
}
__global__ void bind(float *p) {
  if (threadIdx.x == 0)
    bound = p;
}
__global__ void useUnsent() { unsent.values[threadIdx.x] = 0; }
__global__ void upToLength() {
  if (threadIdx.x < unsent.length)
    unsent.values[threadIdx.x] = 0;
}
__global__ void useSent() { sent.values[threadIdx.x] = chosen(1); }

#define TEN(x) x x x x x x x x x x
__device__ void longSetter(int n) {
  TEN(TEN(n = n * 3 + 1;))
  deep = storage;
}
__global__ void setDeep(int n) { longSetter(n); }

__global__ void afterBarrier() {
  int thread = threadIdx.x;
  if (thread == 0)
    shared = storage;
  __syncthreads();
  if (thread == 1)
    shared[0] = 0;
}

int main() {
  float *d = onDevice();
  fill<<<1, 32>>>(d);
  ifSet<<<1, 32>>>();
  useNever<<<1, 32>>>(); // expected-warning {{through 'never', which is null}}
  through<&given><<<1, 32>>>();

  through<&uploaded><<<1, 32>>>(); // expected-warning {{through 'uploaded', which is null}}
  cudaMemcpyToSymbol(uploaded, &d, sizeof d);
  through<&uploaded><<<1, 32>>>();

  // This sets the host's stand-in.
  cudaMalloc(&assigned, 128);
  through<&assigned><<<1, 32>>>(); // expected-warning {{through 'assigned', which is null}}

  upToLength<<<1, 32>>>();
  useUnsent<<<1, 32>>>(); // expected-warning {{through 'unsent.values', which is null}}
  Table table = {32, d};
  cudaMemcpyToSymbol(sent, &table, sizeof table);
  useSent<<<1, 32>>>();

  cudaMalloc(&managed, 128);
  through<&managed><<<1, 32>>>();
  through<&forgotten><<<1, 32>>>(); // expected-warning {{through 'forgotten', which is null}}

  cudaMemcpyToSymbol(copiedTo, &d, sizeof d);
  through<&copiedTo><<<1, 32>>>();

  std::map<int, const void *> symbols = {{0, &one}, {1, &other}};
  for (auto &entry : symbols)
    cudaMemcpyToSymbol(entry.second, &d, sizeof d);
  through<&one><<<1, 32>>>();
  through<&other><<<1, 32>>>();

  float *brief = onDevice();
  bind<<<1, 32>>>(brief);
  through<&bound><<<1, 32>>>();
  setDeep<<<1, 1>>>(1);
  through<&deep><<<1, 32>>>();
  afterBarrier<<<1, 32>>>();
  cudaFree(brief);
  through<&bound><<<1, 32>>>(); // expected-warning {{freed memory through 'bound'}}
  bind<<<1, 32>>>(d);

  cudaGraph_t graph;
  cudaGraphNode_t node;
  cudaGraphExec_t exec;
  cudaGraphCreate(&graph, 0);
  cudaGraphAddMemcpyNodeToSymbol(&node, graph, nullptr, 0, byGraph, &d, sizeof d, 0, cudaMemcpyHostToDevice);
  cudaGraphInstantiate(&exec, graph, 0);
  cudaGraphLaunch(exec, 0);
  through<&byGraph><<<1, 32>>>();
}

// A symbol from elsewhere may be any of them.
const void *symbolNamed(const char *);
void bySymbolName() {
  float *old = onDevice(), *d = onDevice();
  cudaMemcpyToSymbol(one, &old, sizeof old);
  cudaFree(old);
  cudaMemcpyToSymbol(symbolNamed("one"), &d, sizeof d);
  through<&one><<<1, 32>>>();
}

// Its caller may have set it.
void fromOutside() { useNever<<<1, 32>>>(); }
