// Working programs in which every thread copies a parameter.
#include "harness.h"

const int Blocks = 4096, Threads = 256;

template <int N> struct Table {
  int entry[N];
  __noinline__ __device__ int at(unsigned i) const { return entry[i % N]; }
  __noinline__ __device__ int sum(unsigned start, int reads) const {
    int total = 0;
    for (int k = 0; k < reads; ++k)
      total += entry[(start + 37 * k) % N];
    return total;
  }
};

template <int N> __global__ void copied(Table<N> table, int, int *out);

template <int N> __global__ void copied(Table<N> table, int, int *out) {
  int sum = 0;
  for (unsigned k = 0; k < 8; ++k)
    sum += table.at(blockIdx.x + 37 * k);
  out[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

// Reading in place costs more than reading a copy, so the annotation slows a
// small parameter that is read often. Whatever --fix does to these two kernels,
// they must not get slower.
__global__ void smallOften(Table<16> table, int reads, int *out) {
  out[blockIdx.x * blockDim.x + threadIdx.x] = table.sum(blockIdx.x, reads);
}

__global__ void largerOften(Table<64> table, int reads, int *out) {
  out[blockIdx.x * blockDim.x + threadIdx.x] = table.sum(blockIdx.x, reads);
}

template <int N, int Reads> void run() {
  Table<N> table;
  for (int i = 0; i < N; ++i)
    table.entry[i] = i * i % 101;
  int *out = deviceInts(Blocks * Threads);
  measure([&] {
    if constexpr (Reads == 8)
      copied<<<Blocks, Threads>>>(table, Reads, out);
    else if constexpr (N == 16)
      smallOften<<<Blocks, Threads>>>(table, Reads, out);
    else
      largerOften<<<Blocks, Threads>>>(table, Reads, out);
  });
  for (int i = 0; i < Blocks * Threads; i += 40009) {
    int sum = 0;
    for (int k = 0; k < Reads; ++k)
      sum += table.entry[(i / Threads + 37 * k) % N];
    expect(fetch(out + i), sum);
  }
  CHECK(cudaFree(out));
}

int main(int argc, char **argv) {
  const Case cases[] = {{"copy-64", run<16, 8>},
                        {"copy-1024", run<256, 8>},
                        {"copy-4000", run<1000, 8>},
                        {"copy-64-read-often", run<16, 1024>},
                        {"copy-256-read-often", run<64, 1024>}};
  return runCase(argc, argv, cases);
}
