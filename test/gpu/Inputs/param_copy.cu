// Working programs in which every thread copies a parameter.
#include "harness.h"

const int Blocks = 4096, Threads = 256;

template <int N> struct Table {
  int entry[N];
  __noinline__ __device__ int at(unsigned i) const { return entry[i % N]; }
};

template <int N, int Reads>
__global__ void copied(Table<N> table, int *out);

template <int N, int Reads> __global__ void copied(Table<N> table, int *out) {
  int sum = 0;
  for (unsigned k = 0; k < Reads; ++k)
    sum += table.at(blockIdx.x + 37 * k);
  out[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

// Here the copy hides reads that differ within a warp, and that would be slow
// in constant memory. Whatever --fix does, this must not get slower.
template <int N, int Reads> __global__ void spread(Table<N> table, int *out) {
  int sum = 0;
  for (unsigned k = 0; k < Reads; ++k)
    sum += table.at(threadIdx.x + 37 * k);
  out[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

template <int N, int Reads, bool ByThread> void run() {
  Table<N> table;
  for (int i = 0; i < N; ++i)
    table.entry[i] = i * i % 101;
  int *out = deviceInts(Blocks * Threads);
  measure([&] {
    if constexpr (ByThread)
      spread<N, Reads><<<Blocks, Threads>>>(table, out);
    else
      copied<N, Reads><<<Blocks, Threads>>>(table, out);
  });
  for (int i = 0; i < Blocks * Threads; i += 40009) {
    int sum = 0;
    for (int k = 0; k < Reads; ++k)
      sum += table.entry[((ByThread ? i % Threads : i / Threads) + 37 * k) % N];
    expect(fetch(out + i), sum);
  }
  CHECK(cudaFree(out));
}

int main(int argc, char **argv) {
  const Case cases[] = {{"copy-64", run<16, 8, false>},
                        {"copy-64-many-reads", run<16, 256, false>},
                        {"copy-1024", run<256, 8, false>},
                        {"copy-4000", run<1000, 8, false>},
                        {"copy-64-divergent", run<16, 64, true>}};
  return runCase(argc, argv, cases);
}
