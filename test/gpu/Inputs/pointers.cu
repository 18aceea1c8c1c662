// Kernels that are handed host memory, or a symbol's placeholder. No case waits
// for its kernel: the fix has to.
#include "harness.h"

__global__ void addOne(int *values, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    ++values[i];
}

struct Grid {
  int count;
  int *cells;
};

__global__ void twice(Grid grid) { grid.cells[threadIdx.x] *= 2; }

__global__ void total(const int *values, int count, int *out) {
  for (int i = 0; i < count; ++i)
    *out += values[i];
}

void withMalloc() {
  const int count = 1 << 20;
  int *values = (int *)malloc(count * sizeof(int));
  for (int i = 0; i < count; ++i)
    values[i] = i;
  stall<<<1, 1>>>();
  for (int i = 0; i < 3; ++i)
    addOne<<<count / 256, 256>>>(values, count);
  expect(values[count - 1], count + 2);
  free(values);
}

void withCalloc() {
  int *spoiled;
  CHECK(cudaMallocManaged(&spoiled, 32 * sizeof(int)));
  memset(spoiled, 0xff, 32 * sizeof(int));
  CHECK(cudaFree(spoiled));
  auto *values = static_cast<int *>(calloc(32, sizeof(int)));
  for (int i = 0; i < 4; ++i) {
    values[0] *= 10;
    stall<<<1, 1>>>();
    addOne<<<1, 32>>>(values, 32);
  }
  expect(values[0], 1111);
  free(values);
}

void withNew() {
  int *one = new int(41);
  int *many = new int[32];
  many[31] = 6;
  cudaStream_t stream;
  CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  stall<<<1, 1, 0, stream>>>();
  addOne<<<1, 1, 0, stream>>>(one, 1);
  addOne<<<1, 1, 0, stream>>>(many + 31, 1);
  expect(*one * many[31], 42 * 7);
  delete one;
  delete[] many;
}

void inField() {
  Grid grid{4, new int[4]{1, 2, 3, 4}};
  stall<<<1, 1>>>();
  twice<<<1, grid.count>>>(grid);
  expect(grid.cells[3], 8);
  delete[] grid.cells;
}

void swapped() {
  int *front = (int *)malloc(sizeof(int));
  int *back = (int *)malloc(sizeof(int));
  *front = 10, *back = 20;
  stall<<<1, 1>>>();
  for (int i = 0, one = 1; i < 3; ++i) {
    void *arguments[] = {&front, &one};
    CHECK(cudaLaunchKernel((void *)addOne, 1, 1, arguments, 0, 0));
    int *spare = front;
    front = back;
    back = spare;
  }
  expect(*front * 100 + *back, 2112);
  free(front);
  free(back);
}

__device__ int primes[4] = {2, 3, 5, 7};
__constant__ int squares[3] = {1, 4, 9};
__device__ int counter = 10;
__device__ int *table;

void array() {
  int *out = deviceInts(1);
  total<<<1, 1>>>(primes, 4, out);
  for (int i = 0; i < 3; ++i)
    total<<<1, 1>>>(&squares[i], 1, out);
  expect(fetch(out), 17 + 14);
}

void scalar() {
  addOne<<<1, 1>>>(&counter, 1);
  int value;
  CHECK(cudaMemcpyFromSymbol(&value, counter, sizeof value));
  expect(value, 11);
}

void pointer() {
  int *out = deviceInts(1);
  CHECK(cudaMemcpyToSymbol(table, &out, sizeof out));
  addOne<<<1, 1>>>(table, 1);
  expect(fetch(out), 1);
}

void captured() {
  int *out = deviceInts(1);
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  CHECK(cudaStreamCreate(&stream));
  CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  total<<<1, 1, 0, stream>>>(primes, 4, out);
  CHECK(cudaStreamEndCapture(stream, &graph));
  CHECK(cudaGraphInstantiateWithFlags(&executable, graph, 0));
  CHECK(cudaGraphLaunch(executable, stream));
  expect(fetch(out), 17);
}

Case cases[] = {{"malloc", withMalloc},
                {"calloc", withCalloc},
                {"new", withNew},
                {"field", inField},
                {"swapped", swapped},
                {"symbol-array", array},
                {"symbol-scalar", scalar},
                {"symbol-pointer", pointer},
                {"symbol-captured", captured}};

int main(int argc, char **argv) { return runCase(argc, argv, cases); }
