// RUN: rm -rf %t && mkdir %t && grep -v '^ *// [A-Z-]*:' %s > %t/a.cu
// RUN: %launchlint --fix --checks=host-pointer %t/a.cu
// RUN: FileCheck %s --match-full-lines < %t/a.cu
// RUN: %nvcc -std=c++17 --extended-lambda --cuda %t/a.cu -o %t/a.ii

// CHECK: #include <vector>
// CHECK-NEXT: #include <new>
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <vector>

#define CUDA_CHECK(call)                                                       \
  do {                                                                         \
    if ((call) != cudaSuccess)                                                 \
      abort();                                                                 \
  } while (0)
#define TRY_CUDA(call)                                                         \
  if ((call) != cudaSuccess)                                                   \
  return 1

__global__ void bump(int *p) { ++p[threadIdx.x]; }
struct Grid {
  int n;
  int *cells;
};
__global__ void step(Grid grid) { ++grid.cells[threadIdx.x]; }

// CHECK-LABEL: int plain(int n) {
// CHECK-NEXT: int *p = nullptr; // the data
// CHECK-NEXT: cudaMallocManaged(&p, n * sizeof(int));
// CHECK-NEXT: p[0] = 1;
// CHECK-NEXT: for (int i = 0; i < n; ++i)
// CHECK-NEXT: bump<<<1, 1>>>(p);
// CHECK-NEXT: cudaDeviceSynchronize();
// CHECK-NEXT: // Add it up.
// CHECK-NEXT: #pragma unroll
// CHECK: cudaFree(p);
int plain(int n) {
  int *p = (int *)malloc(n * sizeof(int)); // the data
  p[0] = 1;
  for (int i = 0; i < n; ++i)
    bump<<<1, 1>>>(p);
  // Add it up.
#pragma unroll
  for (int i = 1; i < 4; ++i)
    n += p[i];
  free(p);
  return n;
}

// CHECK-LABEL: int alreadyWaits(int n) {
// CHECK-NEXT: int *p = nullptr;
// CHECK-NEXT: CUDA_CHECK(cudaMallocManaged(&p, size_t(n) * 4));
// CHECK-NEXT: if (p) memset(p, 0, size_t(n) * 4);
// CHECK-NEXT: bump<<<1, 1>>>(p);
// CHECK-NEXT: CUDA_CHECK(cudaDeviceSynchronize());
// CHECK-NEXT: n = *p;
// CHECK-NEXT: CUDA_CHECK(cudaFree(p));
int alreadyWaits(int n) {
  auto *p = static_cast<int *>(calloc(n, 4));
  bump<<<1, 1>>>(p);
  CUDA_CHECK(cudaDeviceSynchronize());
  n = *p;
  free(p);
  return n;
}

// A macro that returns is not borrowed, and a wait in a branch is no wait.
// CHECK-LABEL: int waitsSometimes(bool debug) {
// CHECK-NEXT: int *p = nullptr;
// CHECK-NEXT: if (cudaMallocManaged(&p, (debug + 1) * sizeof(int)) != cudaSuccess) throw std::bad_alloc();
// CHECK-NEXT: bump<<<1, 1>>>(p);
// CHECK-NEXT: cudaDeviceSynchronize();
// CHECK: printf("%d", p[0]);
// CHECK-NEXT: cudaFree(p);
int waitsSometimes(bool debug) {
  int *p = new int[debug + 1];
  bump<<<1, 1>>>(p);
  if (debug) {
    TRY_CUDA(cudaDeviceSynchronize());
  }
  printf("%d", p[0]);
  delete[] p;
  return 0;
}

// CHECK-LABEL: void streamWait(cudaStream_t mine, cudaStream_t other) {
// CHECK: bump<<<1, 1, 0, mine>>>(p);
// CHECK-NEXT: cudaStreamSynchronize(mine);
// CHECK-NEXT: *p = 0;
// CHECK-NEXT: bump<<<1, 1, 0, mine>>>(p);
// CHECK-NEXT: cudaDeviceSynchronize();
// CHECK-NEXT: cudaStreamSynchronize(other);
// CHECK-NEXT: *p = 1;
void streamWait(cudaStream_t mine, cudaStream_t other) {
  int *p = (int *)malloc(4);
  bump<<<1, 1, 0, mine>>>(p);
  cudaStreamSynchronize(mine);
  *p = 0;
  bump<<<1, 1, 0, mine>>>(p);
  cudaStreamSynchronize(other);
  *p = 1;
  free(p);
}

// CHECK-LABEL: void nextIteration() {
// CHECK: while (*p < 9) {
// CHECK-NEXT: bump<<<1, 1>>>(p);
// CHECK-NEXT: cudaDeviceSynchronize();
// CHECK-NEXT: }
// CHECK-NEXT: cudaFree(p);
void nextIteration() {
  int *p = (int *)calloc(1, sizeof(int));
  while (*p < 9)
    bump<<<1, 1>>>(p);
  free(p);
}

// CHECK-LABEL: void jumps(int n) {
// CHECK: bump<<<1, 1>>>(p);
// CHECK-NEXT: cudaDeviceSynchronize();
// CHECK-NEXT: if (i % 2)
void jumps(int n) {
  int *p = (int *)malloc(4);
  for (int i = 0; i < n; ++i) {
    *p = i;
    bump<<<1, 1>>>(p);
    if (i % 2)
      continue;
    cudaDeviceSynchronize();
  }
  free(p);
}

// CHECK-LABEL: int inAggregate() {
// CHECK-NEXT: void *managed = nullptr;
// CHECK-NEXT: if (cudaMallocManaged(&managed, 2 * sizeof(int)) != cudaSuccess) throw std::bad_alloc();
// CHECK-NEXT: Grid grid{2, new (managed) int[2]{1, 2}};
// CHECK-NEXT: step<<<1, 2>>>(grid);
// CHECK-NEXT: int n = grid.n;
// CHECK-NEXT: cudaDeviceSynchronize();
// CHECK-NEXT: n += grid.cells[0];
// CHECK-NEXT: cudaFree(grid.cells);
int inAggregate() {
  Grid grid{2, new int[2]{1, 2}};
  step<<<1, 2>>>(grid);
  int n = grid.n;
  n += grid.cells[0];
  delete[] grid.cells;
  return n;
}

static void clear(Grid *grid) { grid->cells[0] = 0; }
static void advance(const Grid &grid) { step<<<1, 1>>>(grid); }

// CHECK-LABEL: void throughHelpers() {
// CHECK: grid.cells = nullptr;
// CHECK-NEXT: cudaMallocManaged(&grid.cells, 4);
// CHECK-NEXT: advance(grid);
// CHECK-NEXT: cudaDeviceSynchronize();
// CHECK-NEXT: clear(&grid);
// CHECK-NEXT: cudaFree(grid.cells);
void throughHelpers() {
  Grid grid = {};
  grid.cells = (int *)malloc(4);
  advance(grid);
  clear(&grid);
  free(grid.cells);
}

static int runAndRead(int *p) {
  bump<<<1, 1>>>(p);
  cudaDeviceSynchronize();
  return *p;
}

// CHECK-LABEL: void helperWaits(int *result) {
// CHECK: CUDA_CHECK(cudaMallocManaged(&p, sizeof *p));
// CHECK-NEXT: CUDA_CHECK(cudaMemset(p, 0, sizeof *p));
// CHECK-NEXT: CUDA_CHECK(cudaDeviceSynchronize());
// CHECK-NEXT: *result = runAndRead(p);
// CHECK-NEXT: CUDA_CHECK(cudaFree(p));
void helperWaits(int *result) {
  int *p = (int *)malloc(sizeof *p);
  CUDA_CHECK(cudaMemset(p, 0, sizeof *p));
  *result = runAndRead(p);
  free(p);
}

// Both fixes add lines at one place, so the second waits for the next round.
// CHECK-LABEL: void twoInOneStatement() {
// CHECK-NEXT: void *managed = nullptr;
// CHECK-NEXT: cudaMallocManaged(&managed, 4);
// CHECK-NEXT: void *managed2 = nullptr;
// CHECK-NEXT: cudaMallocManaged(&managed2, 8);
// CHECK-NEXT: int *a = (int *)managed, *b = (int *)managed2;
// CHECK-NEXT: bump<<<1, 1>>>(a);
// CHECK-NEXT: bump<<<1, 1>>>(b);
// CHECK-NEXT: cudaDeviceSynchronize();
// CHECK-NEXT: *a = *b;
// CHECK-NEXT: cudaFree(a); cudaFree(b);
void twoInOneStatement() {
  int *a = (int *)malloc(4), *b = (int *)malloc(8);
  bump<<<1, 1>>>(a);
  bump<<<1, 1>>>(b);
  *a = *b;
  free(a); free(b);
}

// CHECK-LABEL: void unbraced(int n) {
// CHECK: if (n) { p = nullptr; cudaMallocManaged(&p, n); }
// CHECK-NEXT: else return;
void unbraced(int n) {
  int *p = nullptr;
  if (n) p = (int *)malloc(n);
  else return;
  bump<<<1, 1>>>(p);
  free(p);
}

// Allocations that share variables move together.
// CHECK-LABEL: void pingPong(bool large) {
// CHECK-NEXT: int *from = nullptr;
// CHECK-NEXT: cudaMallocManaged(&from, 4);
// CHECK: if (large) {
// CHECK-NEXT: to = nullptr;
// CHECK-NEXT: cudaMallocManaged(&to, 8);
// CHECK: cudaMallocManaged(&to, 4);
// CHECK: std::swap(from, to);
// CHECK-NEXT: }
// CHECK-NEXT: cudaDeviceSynchronize();
// CHECK-NEXT: std::vector<int> copy(to, to + 1);
// CHECK-NEXT: cudaFree(from);
// CHECK-NEXT: cudaFree(to);
void pingPong(bool large) {
  int *from = (int *)malloc(4);
  int *to;
  if (large)
    to = (int *)malloc(8);
  else
    to = (int *)malloc(4);
  for (int i = 0; i < 3; ++i) {
    bump<<<1, 1>>>(from);
    std::swap(from, to);
  }
  std::vector<int> copy(to, to + 1);
  free(from);
  free(to);
}

// CHECK-LABEL: int byArgumentList() {
// CHECK: cudaLaunchKernel((void *)bump, 1, 1, arguments, 0, 0);
// CHECK-NEXT: cudaDeviceSynchronize();
// CHECK-NEXT: return first;
int byArgumentList() {
  int *p = (int *)malloc(4);
  int &first = p[0];
  void *arguments[] = {&p};
  cudaLaunchKernel((void *)bump, 1, 1, arguments, 0, 0);
  return first;
}

#define VERIFY(condition) (void)0

// Another build may keep the argument.
// CHECK-LABEL: void dropped() {
// CHECK: cudaDeviceSynchronize();
// CHECK-NEXT: VERIFY(*p == 1);
void dropped() {
  int *p = (int *)malloc(4);
  bump<<<1, 1>>>(p);
  VERIFY(*p == 1);
  free(p);
}

template <class Body> __global__ void each(Body body) { body(threadIdx.x); }
template <class Body> void forAll(Body body) { each<<<1, 1>>>(body); }

// CHECK-LABEL: template <class T> T captured() {
// CHECK-NEXT: T *p = nullptr;
// CHECK-NEXT: if (cudaMallocManaged(&p, 1 * sizeof(T)) != cudaSuccess) throw std::bad_alloc();
// CHECK-NEXT: forAll([=] __device__(int i) { p[i] = 1; });
// CHECK-NEXT: cudaDeviceSynchronize();
template <class T> T captured() {
  T *p = new T[1];
  forAll([=] __device__(int i) { p[i] = 1; });
  T first = p[0];
  delete[] p;
  return first;
}
double both() { return captured<int>() + captured<double>(); }

#define CHECK_IN_DEBUG(call) assert((call) == cudaSuccess)
static cudaError_t lastStatus;
#define REMEMBER(call) lastStatus = (call)
#define CHECK_TWICE(call) ((call) == cudaSuccess ? 0 : printf("%d", (call)))
#define CHECK_BY_NAME(call) do { cudaError_t e = (call); if (e) abort(); } while (0)
#ifdef RELEASE
#define CHECK_BY_BUILD(call)
#else
#define CHECK_BY_BUILD(call) CUDA_CHECK(call)
#endif

// None of these macros is borrowed, and a wait in the first or last is no wait.
// CHECK-LABEL: int asserts() {
// CHECK: cudaMallocManaged(&p, 4);
// CHECK-NEXT: bump<<<1, 1>>>(p);
// CHECK-NEXT: cudaDeviceSynchronize();
int asserts() {
  int *p = (int *)malloc(4);
  bump<<<1, 1>>>(p);
  CHECK_IN_DEBUG(cudaDeviceSynchronize());
  return *p;
}
// CHECK-LABEL: void remembers() {
// CHECK: cudaFree(p);
void remembers() {
  int *p = (int *)malloc(4);
  bump<<<1, 1>>>(p);
  REMEMBER(cudaDeviceSynchronize());
  free(p);
}
// CHECK-LABEL: void repeats() {
// CHECK: cudaMallocManaged(&p, 4);
void repeats() {
  int *p = (int *)malloc(4);
  bump<<<1, 1>>>(p);
  CHECK_TWICE(cudaDeviceSynchronize());
}
// CHECK-LABEL: void clashes(int e) {
// CHECK: cudaMallocManaged(&p, e);
// CHECK: CHECK_BY_NAME(cudaFree(p));
void clashes(int e) {
  int *p = (int *)malloc(e);
  bump<<<1, 1>>>(p);
  CHECK_BY_NAME(cudaDeviceSynchronize());
  free(p);
}
// CHECK-LABEL: int byBuild() {
// CHECK: cudaMallocManaged(&p, 4);
// CHECK-NEXT: bump<<<1, 1>>>(p);
// CHECK-NEXT: cudaDeviceSynchronize();
int byBuild() {
  int *p = (int *)malloc(4);
  bump<<<1, 1>>>(p);
  CHECK_BY_BUILD(cudaDeviceSynchronize());
  return *p;
}

// Neither an exception nor a directive may come before the wait. A release on a
// path of errors changes too.
// CHECK-LABEL: int skipped() {
// CHECK: bump<<<1, 1>>>(p);
// CHECK-NEXT: cudaDeviceSynchronize();
// CHECK-NEXT: risky();
// CHECK: bump<<<1, 1>>>(p);
// CHECK-NEXT: cudaDeviceSynchronize();
// CHECK-NEXT: #ifndef QUIET
// CHECK: if (cudaGetLastError() != cudaSuccess)
// CHECK-NEXT: cudaFree(p);
void risky();
int skipped() {
  int *p = (int *)malloc(4);
  try {
    bump<<<1, 1>>>(p);
    risky();
    cudaDeviceSynchronize();
  } catch (...) {
  }
  bump<<<1, 1>>>(p);
#ifndef QUIET
  cudaDeviceSynchronize();
#endif
  int n = *p;
  if (cudaGetLastError() != cudaSuccess)
    free(p);
  return n;
}
