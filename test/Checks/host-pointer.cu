// The wording and the notes of host-pointer. test/Memory holds its variants.
// RUN: not %launchlint --checks=host-pointer %s | grep -v '^ ' | FileCheck %s --implicit-check-not=warning:
// RUN: %launchlint --pageable-memory-access %s | count 0
// RUN: %launchlint --checks=-host-pointer %s | count 0
#include <cstdlib>
#include <vector>

struct Grid {
  float *cells;
};
__global__ void step(const Grid *grid, float *out) {
  *out = grid->cells[0];
}
static float *allocate() {
  return (float *)malloc(64);
}
template <class... A> static void launch(A... args) {
  step<<<1, 1>>>(args...);
}
static void run(const Grid *grid, float *out) {
  launch(grid, out);
}

void traced(float *out) {
  Grid host = {allocate()}, *device;
  cudaMalloc(&device, sizeof host);
  cudaMemcpy(device, &host, sizeof host, cudaMemcpyHostToDevice);
  run(device, out);
  // CHECK: cu:[[@LINE-1]]:3: warning: kernel 'step' reads host memory through 'grid->cells' [launchlint-host-pointer]
  // CHECK-NEXT: cu:15:19: note: allocated here by 'malloc'
  // CHECK-NEXT: cu:[[@LINE-6]]:16: note: during this call to 'allocate'
  // CHECK-NEXT: cu:[[@LINE-5]]:3: note: 'cudaMemcpy' copies it to the device bit for bit here
  // CHECK-NEXT: cu:21:3: note: passed on to 'launch' here
  // CHECK-NEXT: cu:18:3: note: launched here
  // CHECK-NEXT: cu:12:10: note: read on the device here
  // CHECK-NEXT: cu:15:19: note: use cudaMalloc and copy the data, or cudaMallocManaged
}

template <class F> __global__ void call(F f) { f(); }
struct Counter {
  int count;
  void bump() {
    call<<<1, 1>>>([this] __device__ { count = 1; });
    // CHECK: cu:[[@LINE-1]]:5: warning: kernel 'call' writes host memory through captured 'this'
    // CHECK-NEXT: note: 'counter' is a local variable, declared here
    // CHECK-NEXT: note: written on the device here
    // CHECK-NEXT: note: capture '*this', or copy the members it needs into local variables
  }
};
void captured() {
  Counter counter;
  counter.bump();
}

__global__ void elsewhere(const float *);
float global[4];
void outOfSight(std::vector<float> &v) {
  elsewhere<<<1, 1>>>(v.data());
  // CHECK: cu:[[@LINE-1]]:3: warning: kernel 'elsewhere' receives host memory through '#1'
  // CHECK-NEXT: note: the memory belongs to this 'std::vector'
  // CHECK-NEXT: note: the kernel's body is out of sight; it is taken to use its pointer arguments
  // CHECK-NEXT: note: copy the elements to the device, or give the container an allocator of managed memory
  elsewhere<<<1, 1>>>(global);
  // CHECK: cu:[[@LINE-1]]:3: warning:
  // CHECK-NEXT: note: 'global' is a static variable, declared here
  // CHECK: note: declare it __managed__, or copy it to memory from cudaMalloc
  elsewhere<<<1, 1>>>(global); // NOLINT(launchlint-host-pointer)
}

__global__ void store(float *p) { *p = 0; }
void fixed() {
  float *p = (float *)malloc(4);
  store<<<1, 1>>>(p);
  // CHECK: cu:[[@LINE-1]]:3: warning:
  // CHECK: note: fix: allocate with cudaMallocManaged
  free(p);
}
float *withheld() {
  float *p = (float *)malloc(4);
  store<<<1, 1>>>(p);
  // CHECK: cu:[[@LINE-1]]:3: warning:
  // CHECK: note: no fix is offered:
  // CHECK-NOT: note: fix:
  return p;
}
