// Working programs whose threads read different elements of a parameter.
#include "harness.h"

const int Threads = 256;

template <int N> struct Table {
  int entry[N];
};

template <int N> __global__ void lookUp(Table<N> table, int *out) {
  unsigned id = blockIdx.x * blockDim.x + threadIdx.x;
  int sum = 0;
  for (unsigned k = 0; k < 8; ++k)
    sum += table.entry[(id + 37 * k) % N];
  out[id] = sum;
}

template <int N, int Blocks> void run() {
  Table<N> table;
  for (int i = 0; i < N; ++i)
    table.entry[i] = i * i % 101;
  int *out = deviceInts(Blocks * Threads);
  measure([&] { lookUp<<<Blocks, Threads>>>(table, out); });
  for (int i = 0; i < Blocks * Threads; i += Blocks * 9 + 1) {
    int sum = 0;
    for (int k = 0; k < 8; ++k)
      sum += table.entry[(i + 37 * k) % N];
    expect(fetch(out + i), sum);
  }
  CHECK(cudaFree(out));
}

int main(int argc, char **argv) {
  const Case cases[] = {{"divergent-1024", run<256, 16384>},
                        {"divergent-4000", run<1000, 16384>},
                        {"divergent-1024-one-block", run<256, 1>}};
  return runCase(argc, argv, cases);
}
