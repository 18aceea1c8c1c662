// Faults that have no automatic fix. MENDED follows the advice of each finding.
#include "harness.h"

__constant__ int limit;
__global__ void answer(int *out) { *out = 42; }
__global__ void readLimit(int *out) { *out = limit; }
__global__ void forward(const int *in, int *out) { *out = *in; }
__global__ void addFour(const int *in, int *out) {
  int4 all = *reinterpret_cast<const int4 *>(in);
  *out = all.x + all.y + all.z + all.w;
}
__global__ void reverse(int *out) {
  extern __shared__ int tile[];
  tile[threadIdx.x] = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = tile[blockDim.x - 1 - threadIdx.x];
}

static void hostReads() {
  int *device = deviceInts(1);
  answer<<<1, 1>>>(device);
  expect(MENDED ? fetch(device) : *device, 42);
}

static void symbolByAddress() {
  int value = 7, *out = deviceInts(1);
  CHECK(MENDED ? cudaMemcpyToSymbol(limit, &value, sizeof value) : cudaMemcpyToSymbol(&limit, &value, sizeof value));
  readLimit<<<1, 1>>>(out);
  expect(fetch(out), 7);
}

static void pastTheEnd() { CHECK(cudaMemset(deviceInts(8), 0, (MENDED ? 8 : 9) * sizeof(int))); }

static void misaligned() {
  int *out = deviceInts(1);
  addFour<<<1, 1>>>(deviceInts(8) + (MENDED ? 4 : 1), out);
  expect(fetch(out), 0);
}

static void freeTwice() {
  int *device = deviceInts(1);
  CHECK(cudaFree(device));
  if (!MENDED)
    CHECK(cudaFree(device));
}

static void largeBlock() { answer<<<1, MENDED ? 1024 : 1025>>>(deviceInts(1)); }

static void noSharedMemory() {
  int *out = deviceInts(32);
  reverse<<<1, 32, MENDED ? 32 * sizeof(int) : 0>>>(out);
  expect(fetch(out), 31);
}

static void twoStreams() {
  int *middle = deviceInts(1), *out = deviceInts(1), *scratch = deviceInts(1);
  cudaStream_t first, second;
  CHECK(cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking));
  CHECK(cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking));
  // A kernel's first launch loads it, and that waits.
  answer<<<1, 1, 0, first>>>(scratch);
  forward<<<1, 1, 0, first>>>(scratch, scratch);
  stall<<<1, 1, 0, first>>>();
  answer<<<1, 1, 0, first>>>(middle);
  forward<<<1, 1, 0, MENDED ? first : second>>>(middle, out);
  expect(fetch(out), 42);
}

int main(int argc, char **argv) {
  const Case cases[] = {
      {"host-reads", hostReads},               // fails: signal 11
      {"symbol-by-address", symbolByAddress},  // fails: invalid device symbol
      {"past-the-end", pastTheEnd},            // fails: invalid argument
      {"misaligned", misaligned},              // fails: misaligned address
      {"free-twice", freeTwice},               // fails: invalid argument
      {"large-block", largeBlock},             // fails: invalid (argument|configuration)
      {"no-shared-memory", noSharedMemory},    // fails: illegal memory access
      {"two-streams", twoStreams},             // fails: got 0
  };
  return runCase(argc, argv, cases);
}
