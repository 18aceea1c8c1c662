// RUN: rm -rf %t && mkdir %t && cp %s %t/a.cu
// RUN: not %launchlint --fix --checks=host-pointer %t/a.cu > %t/out
// RUN: cmp %s %t/a.cu
// RUN: grep ': note: ' %t/out | FileCheck %s

#include <stdlib.h>
#include <utility>

__global__ void bump(int *p) { ++p[threadIdx.x]; }

// CHECK: the pointer is returned
int *returned() {
  int *p = (int *)malloc(4);
  bump<<<1, 1>>>(p);
  return p;
}

// CHECK: 'kept' outlives the function
int *kept;
void stored() {
  int *p = (int *)malloc(4);
  bump<<<1, 1>>>(p);
  kept = p;
}

// CHECK: passed to 'consume', which may keep or release it
void consume(int *);
void handedOn() {
  int *p = (int *)malloc(4);
  bump<<<1, 1>>>(p);
  consume(p);
}

// CHECK: released in another function, 'drop'
static void drop(int *p) { free(p); }
void releasedElsewhere() {
  int *p = (int *)malloc(4);
  bump<<<1, 1>>>(p);
  drop(p);
}

// CHECK: released by something other than free or delete
void grown() {
  int *p = (int *)malloc(4);
  bump<<<1, 1>>>(p);
  free(realloc(p, 8));
}

// CHECK: the pointer that is released may hold other memory too
void reused(int *other, bool swap) {
  int *p = (int *)malloc(4);
  bump<<<1, 1>>>(p);
  if (swap)
    p = other;
  free(p);
}

// The copy back would overwrite what the kernel wrote.
// CHECK: the launch may be meant to get that copy
void wrongTwin(int *onDevice) {
  int *p = (int *)malloc(4);
  bump<<<1, 1>>>(p);
  cudaMemcpy(p, onDevice, 4, cudaMemcpyDeviceToHost);
  free(p);
}

// CHECK: the release is in a macro
#define DISPOSE(p) (free(p), p = nullptr)
void inMacro() {
  int *p = (int *)malloc(4);
  bump<<<1, 1>>>(p);
  DISPOSE(p);
}

// CHECK: 'p' is used in code that this build leaves out
void inactive() {
  int *p = (int *)malloc(4);
  bump<<<1, 1>>>(p);
#ifdef TIDY
  free(p);
#endif
}

// CHECK: 'Owner' has a destructor
struct Owner {
  int n;
  ~Owner();
};
__global__ void count(Owner *owner) { ++owner->n; }
void destructor() {
  Owner *p = new Owner;
  count<<<1, 1>>>(p);
  delete p;
}

// CHECK: the program captures a graph
void graph(cudaStream_t stream, cudaGraph_t *result) {
  int *p = (int *)malloc(4);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  bump<<<1, 1, 0, stream>>>(p);
  *p = 0;
  cudaStreamEndCapture(stream, result);
}

// CHECK: more happens in the same statement as the launch
int comma() {
  int *p = (int *)malloc(4);
  int n = (bump<<<1, 1>>>(p), *p);
  free(p);
  return n;
}

// CHECK: the size cannot be computed before the statement
void lateSize(int m) {
  int n = m, *p = (int *)malloc(n);
  bump<<<1, 1>>>(p);
  free(p);
}

// CHECK: 'race' uses the memory on the host without waiting
static int race(int *p) {
  bump<<<1, 1>>>(p);
  return *p;
}
void helperRaces() {
  int *p = (int *)malloc(4);
  race(p);
  free(p);
}

// CHECK: the pointer that is released may hold other memory too
void swapped(int *other, bool now) {
  int *p = (int *)malloc(4);
  bump<<<1, 1>>>(p);
  if (now)
    std::swap(p, other);
  free(p);
}

// CHECK: cudaDeviceReset would free the memory
int reset() {
  int *p = (int *)malloc(4);
  bump<<<1, 1>>>(p);
  cudaDeviceReset();
  return *p;
}

// CHECK: chooses another device
void devices() {
  int *p = (int *)malloc(8);
  for (int device = 0; device < 2; ++device) {
    cudaSetDevice(device);
    bump<<<1, 1>>>(p + device);
  }
}

// CHECK: a wait could then deadlock
__global__ void spin(int *flag) {
  while (!atomicAdd(flag, 0)) {
  }
}
void signals() {
  int *flag = (int *)calloc(1, 4);
  spin<<<1, 1>>>(flag);
  *flag = 1;
}

// CHECK: a wait could then deadlock
void gate(void *);
void callback(cudaStream_t stream) {
  int *p = (int *)malloc(4);
  cudaLaunchHostFunc(stream, gate, nullptr);
  bump<<<1, 1>>>(p);
}

// CHECK: another build may define 'RELEASE' otherwise
#ifdef NDEBUG
#define RELEASE(p) free(p)
#else
#define RELEASE(p)
#endif
void byMacro() {
  int *p = (int *)malloc(4);
  bump<<<1, 1>>>(p);
  RELEASE(p);
}

// CHECK: in 'finish', 'p' is used in code that this build leaves out
static void finish(int *p) {
#ifdef NDEBUG
  free(p);
#endif
}
void byHelper() {
  int *p = (int *)malloc(4);
  bump<<<1, 1>>>(p);
  finish(p);
}
