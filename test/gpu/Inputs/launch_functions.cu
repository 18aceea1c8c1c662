// A parameter over the limit, in launches without <<<>>>.
#include "harness.h"

struct Table {
  int values[10000];
};
static Table table;

__global__ void pick(int index, Table from, int *out) { *out += from.values[index]; }

void byArray() {
  int index = 9999, *out = deviceInts(1);
  void *arguments[] = {&index, &table, &out};
  stall<<<1, 1>>>();
  for (int round = 1; round < 3; ++round) {
    table.values[index] = round;
    CHECK(cudaLaunchKernel((void *)pick, 1, 1, arguments, 0, 0));
  }
  expect(fetch(out), 3);
}

void byConfiguration() {
  int *out = deviceInts(1);
  cudaLaunchConfig_t config = {};
  config.gridDim = config.blockDim = 1;
  CHECK(cudaStreamCreateWithFlags(&config.stream, cudaStreamNonBlocking));
  table.values[5] = 7;
  CHECK(cudaLaunchKernelEx(&config, pick, 5, table, out));
  expect(fetch(out), 7);
}

Case cases[] = {{"launch-kernel", byArray}, {"launch-kernel-ex", byConfiguration}};

int main(int argc, char **argv) { return runCase(argc, argv, cases); }
