// Kernels that read the host's locals, and lambdas that capture 'this'.
#include "harness.h"
#include <vector>

__global__ void total(const int *values, int count, int *out) {
  for (int i = 0; i < count; ++i)
    *out += values[i];
}
template <class F> __global__ void once(F f) { f(); }

void array() {
  int *out = deviceInts(1), taps[] = {1, 2, 3};
  stall<<<1, 1>>>();
  for (int round = 0; round < 2; ++round) {
    total<<<1, 1>>>(taps, 3, out);
    taps[0] = 10;
  }
  expect(fetch(out), 6 + 15);
}

void vectorAndScalar() {
  int *out = deviceInts(1), extra = 5;
  std::vector<int> values(1000, 2);
  cudaStream_t stream;
  CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  total<<<1, 1, 0, stream>>>(values.data(), values.size(), out);
  total<<<1, 1, 0, stream>>>(&extra, 1, out);
  expect(fetch(out), 2005);
}

struct Scaler {
  int *out = deviceInts(1);
  int factor = 6;
  __device__ int scaled(int x) const { return factor * x; }
  void byMembers() {
    once<<<1, 1>>>([=] __device__() { *out = factor * 7; });
  }
  void byMethod() {
    once<<<1, 1>>>([=] __device__() { *out = scaled(8); });
  }
};

void members() {
  Scaler scaler;
  scaler.byMembers();
  expect(fetch(scaler.out), 42);
}

void method() {
  Scaler scaler;
  scaler.byMethod();
  expect(fetch(scaler.out), 48);
}

Case cases[] = {{"upload-array", array},
                {"upload-vector", vectorAndScalar},
                {"this-members", members},
                {"this-method", method}};

int main(int argc, char **argv) { return runCase(argc, argv, cases); }
