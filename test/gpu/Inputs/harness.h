// What the programs of the end-to-end test share. A program runs the case that
// its argument names, and prints "right" or "wrong", a digest of its results
// and any times.
#ifndef HARNESS_H
#define HARNESS_H

#include <chrono>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(call)                                                            \
  do {                                                                         \
    cudaError_t error = (call);                                                \
    if (error != cudaSuccess) {                                                \
      printf("line %d: %s\n", __LINE__, cudaGetErrorString(error));            \
      exit(1);                                                                 \
    }                                                                          \
  } while (0)

static bool allRight = true;
static bool timing = false;
static unsigned long long digest = 0;

static void expect(long long got, long long wanted) {
  if (got != wanted && allRight)
    printf("got %lld, expected %lld\n", got, wanted);
  allRight &= got == wanted;
  digest = digest * 1000003 + got;
}

inline int *deviceInts(size_t count) {
  int *memory;
  CHECK(cudaMalloc(&memory, count * sizeof(int)));
  CHECK(cudaMemset(memory, 0, count * sizeof(int)));
  CHECK(cudaDeviceSynchronize());
  return memory;
}

inline int fetch(const int *onDevice) {
  int value;
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());
  CHECK(cudaMemcpy(&value, onDevice, sizeof value, cudaMemcpyDeviceToHost));
  return value;
}

// Keeps a stream busy for some milliseconds, so that a missing wait shows.
static __global__ void stall() {
  for (long long start = clock64(); clock64() - start < 20000000;) {
  }
}

// Prints the median microseconds of a launch on the host's clock, so that all
// that a fix adds is counted: in a queue of launches, and with a wait for each.
template <class Launch> void measure(Launch launch) {
  launch();
  for (int waits = 0; timing && waits < 2; ++waits) {
    const int rounds = 15, launches = 20;
    double times[rounds];
    for (int round = 0; round < rounds; ++round) {
      CHECK(cudaDeviceSynchronize());
      auto start = std::chrono::steady_clock::now();
      for (int i = 0; i < launches; ++i) {
        launch();
        if (waits || i == launches - 1)
          CHECK(cudaDeviceSynchronize());
      }
      std::chrono::duration<double, std::micro> spent =
          std::chrono::steady_clock::now() - start;
      int at = round;
      for (; at && times[at - 1] > spent.count(); --at)
        times[at] = times[at - 1];
      times[at] = spent.count();
    }
    printf("%s %.1f\n", waits ? "waited" : "queued",
           times[rounds / 2] / launches);
  }
}

struct Case {
  const char *name;
  void (*run)();
};

template <size_t N> int runCase(int argc, char **argv, const Case (&cases)[N]) {
  timing = argc > 2;
  for (const Case &next : cases) {
    if (argc < 2 || strcmp(argv[1], next.name))
      continue;
    next.run();
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    printf("digest %llx\n%s\n", digest, allRight ? "right" : "wrong");
    return !allRight;
  }
  printf("usage: %s CASE [time]\n", argv[0]);
  return 2;
}

#endif
