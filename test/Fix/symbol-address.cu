// RUN: rm -rf %t && mkdir %t && grep -v '^ *// [A-Z-]*:' %s > %t/a.cu
// RUN: not %launchlint --fix --checks=device-symbol %t/a.cu > %t/out
// RUN: FileCheck %s --match-full-lines < %t/a.cu
// RUN: FileCheck %s --check-prefix=LEFT --implicit-check-not=warning: < %t/out
// RUN: %nvcc --cuda %t/a.cu -o %t/a.ii

struct Pair {
  int first, second;
};
namespace tables {
__constant__ int primes[4] = {2, 3, 5, 7};
}
__device__ int board[2][2];
__device__ Pair pair;
__device__ int counter;
__device__ int *buffer;

__global__ void show(const int *p) { counter = *p; }
__global__ void showRows(int (*rows)[2]) { counter = rows[0][0]; }

// CHECK-LABEL: void arrays(bool again) {
// CHECK-NEXT: int *primes_address = nullptr;
// CHECK-NEXT: cudaGetSymbolAddress((void **)&primes_address, tables::primes);
// CHECK-NEXT: show<<<1, 1>>>(primes_address);
// CHECK-NEXT: if (again) {
// CHECK-NEXT: int *primes_address2 = nullptr;
// CHECK-NEXT: cudaGetSymbolAddress((void **)&primes_address2, tables::primes);
// CHECK-NEXT: show<<<1, 1>>>(&primes_address2[1]);
// CHECK-NEXT: }
// CHECK-NEXT: else {
// CHECK-NEXT: decltype(&board[0]) board_address = nullptr;
// CHECK-NEXT: cudaGetSymbolAddress((void **)&board_address, board);
// CHECK-NEXT: showRows<<<1, 1>>>(board_address);
// CHECK-NEXT: }
void arrays(bool again) {
  show<<<1, 1>>>(tables::primes);
  if (again)
    show<<<1, 1>>>(&tables::primes[1]);
  else
    showRows<<<1, 1>>>(board);
}

// CHECK-LABEL: void objects(int which) {
// CHECK: case 0: {
// CHECK-NEXT: int *counter_address = nullptr;
// CHECK-NEXT: cudaGetSymbolAddress((void **)&counter_address, counter);
// CHECK-NEXT: show<<<1, 1>>>(counter_address);
// CHECK-NEXT: }
// CHECK-NEXT: break;
// CHECK: decltype(&pair) pair_address = nullptr;
// CHECK-NEXT: cudaGetSymbolAddress((void **)&pair_address, pair);
// CHECK-NEXT: const int *second = &(*pair_address).second;
void objects(int which) {
  switch (which) {
  case 0:
    show<<<1, 1>>>(&counter);
    break;
  case 1:
    return;
  }
  const int *second = &pair.second;
  show<<<1, 1>>>(second);
}

// CHECK-LABEL: void value() {
// CHECK-NEXT: int *buffer_value = nullptr;
// CHECK-NEXT: cudaMemcpyFromSymbol(&buffer_value, buffer, sizeof(buffer_value));
// CHECK-NEXT: show<<<1, 1>>>(buffer_value);
void value() {
  show<<<1, 1>>>(buffer);
}

// LEFT: warning:
// LEFT: the host uses the same pointer
void hostWrites() {
  int *p = &counter;
  *p = 1;
  show<<<1, 1>>>(p);
}

// LEFT: warning:
// LEFT: is in a macro
#define SHOW_COUNTER() show<<<1, 1>>>(&counter)
void inMacro() { SHOW_COUNTER(); }

// LEFT: warning:
// LEFT: the device changes before the launch
void otherDevice() {
  int *p = &counter;
  cudaSetDevice(1);
  show<<<1, 1>>>(p);
}

// LEFT: warning:
// LEFT: 'last' outlives the function
int *last;
void escapes() { show<<<1, 1>>>(last = &counter); }

// LEFT: warning:
// LEFT: would not follow the work in the launch's stream
void inStream(cudaStream_t stream) { show<<<1, 1, 0, stream>>>(buffer); }
