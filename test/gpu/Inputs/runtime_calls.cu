// Calls of the runtime that one edit mends.
#include "harness.h"

__global__ void answer(int *out) { *out = 42; }

static void direction() {
  int *device = deviceInts(1), host = 0;
  answer<<<1, 1>>>(device);
  CHECK(cudaMemcpy(&host, device, sizeof host, cudaMemcpyHostToDevice));
  expect(host, 42);
}

static void freePinned() {
  int *pinned;
  CHECK(cudaMallocHost(&pinned, sizeof(int)));
  CHECK(cudaFree(pinned));
}

static void freeManaged() {
  int *managed;
  CHECK(cudaMallocManaged(&managed, sizeof(int)));
  free(managed);
}

// A kernel's first launch loads it, and that waits.
static void readEarly() {
  int *managed;
  CHECK(cudaMallocManaged(&managed, sizeof(int)));
  *managed = 0;
  answer<<<1, 1>>>(deviceInts(1));
  stall<<<1, 1>>>();
  answer<<<1, 1>>>(managed);
  expect(*managed, 42);
}

static void changeSource() {
  int *pinned, *device = deviceInts(1);
  CHECK(cudaMallocHost(&pinned, sizeof(int)));
  *pinned = 1;
  stall<<<1, 1>>>();
  CHECK(cudaMemcpyAsync(device, pinned, sizeof(int), cudaMemcpyHostToDevice));
  *pinned = 2;
  expect(fetch(device), 1);
}

int main(int argc, char **argv) {
  const Case cases[] = {
      {"direction", direction},         // fails: invalid argument
      {"free-pinned", freePinned},      // fails: invalid argument
      {"free-managed", freeManaged},    // fails: signal 11
      {"read-early", readEarly},        // fails: got 0
      {"change-source", changeSource},  // fails: got 2
  };
  return runCase(argc, argv, cases);
}
