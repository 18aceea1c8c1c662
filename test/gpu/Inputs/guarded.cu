// A per-thread copy in a project that also builds for a GPU before sm_70.
#include "harness.h"

struct Table {
  int entry[256];
  __noinline__ __device__ int at(unsigned i) const { return entry[i % 256]; }
};

__global__ void copied(Table table, int *out) {
  out[blockIdx.x * blockDim.x + threadIdx.x] =
      table.at(blockIdx.x) + table.at(0);
}

void run() {
  Table table;
  for (int i = 0; i < 256; ++i)
    table.entry[i] = 3 * i;
  int *out = deviceInts(4096 * 256);
  measure([&] { copied<<<4096, 256>>>(table, out); });
  expect(fetch(out + 5 * 256), 15);
}

int main(int argc, char **argv) {
  const Case cases[] = {{"copy-1024-guarded", run}};
  return runCase(argc, argv, cases);
}
