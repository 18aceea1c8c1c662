// Sizes of copies and fills, and the alignment of vectors.
// RUN: %verify %s
#include "Inputs/common.h"
#include <typeinfo>
#include <vector>

__constant__ float weights[16];
struct Particle {
  float place[3], speed[3];
};

void pastTheEnd(int n) {
  float *d = onDevice(n), small[4];
  cudaMemset(d, 0, n * sizeof(double)); // expected-warning {{takes 2 times the size}}
  cudaMemset(d, 0, (n + 1) * sizeof(float)); // expected-warning {{by 4 bytes}}
  cudaMemset(d + 2, 0, sizeof(float) * n); // expected-warning {{by 8 bytes}}
  cudaMemcpy(small, d, 5 * sizeof(float), cudaMemcpyDeviceToHost); // expected-warning {{20 bytes, where 16 are left}}
  cudaMemcpyToSymbol(weights, onHost(), 16 * sizeof(float), 4); // expected-warning {{64 bytes, where 60 are left}}
  std::vector<float> v(n);
  cudaMemcpy(onDevice(2 * n), v.data(), 2 * n * sizeof(float), cudaMemcpyHostToDevice); // expected-warning {{end of its source}}
}

void within(int n, int m, size_t bytes) {
  float *d = onDevice(n * m);
  cudaMemset(d, 0, m * sizeof(float) * n);
  cudaMemset(d, 0, n * sizeof(float));
  cudaMemset(d + 1, 0, (n * m - 1) * sizeof(float));
  cudaMemset(d, 0, bytes);
  std::vector<float> v;
  v.reserve(n);
  cudaMemcpy(v.data(), d, n * sizeof(float), cudaMemcpyDeviceToHost);
  v.resize(2 * n);
  cudaMemcpy(v.data(), onDevice(2 * n), v.size() * sizeof(float), cudaMemcpyDeviceToHost);
}

template <class Real> void byType() {
  Real *d = onDevice<Real>(4);
  if (typeid(Real) == typeid(double))
    cudaMemset(d, 0, 4 * sizeof(double));
  if (typeid(*d) != typeid(double))
    cudaMemset(d, 0, 5 * sizeof(float)); // expected-warning {{20 bytes, where 16 are left}}
}
void ofFloats() { byType<float>(); }

void counts(int n) {
  float *d = onDevice(n), *h = onHost(n);
  cudaMemcpy(d, h, n, cudaMemcpyHostToDevice); // expected-warning {{is given the number of elements}}
  char *bytes = onHost<char>(n);
  cudaMemcpy(d, bytes, n, cudaMemcpyHostToDevice);
  void *flags = d;
  cudaMemset(flags, 0, n);
  int one;
  cudaMemcpy(&one, onDevice<int>(4), 4, cudaMemcpyDeviceToHost);
}

void sizeOf(Particle *d, const Particle *h, float *x, double *y, int n) {
  cudaMemcpy(d, h, sizeof(h), cudaMemcpyHostToDevice); // expected-warning {{is that of a pointer}}
  cudaMemcpy(d, h, n * sizeof(h), cudaMemcpyHostToDevice); // expected-warning {{size of a pointer for each element}}
  size_t bytes = n * sizeof(float);
  cudaMemset(x, 0, bytes * sizeof(float)); // expected-warning {{multiplied by sizeof twice}}
  cudaMemcpy(d, h, n * sizeof(*h), cudaMemcpyHostToDevice);
  cudaMemcpy(y, &x, sizeof(x), cudaMemcpyHostToDevice);
  cudaMemset(y, 0, sizeof(y));
  const int bits = 8 * sizeof(float);
  cudaMemset(x, 0, bits * sizeof(float));
}

static void zero(float *p, size_t count) { cudaMemset(p, 0, count * sizeof(float)); }
void throughCalls() {
  zero(onDevice(8), 8);
  zero(onDevice(8), 9); // expected-warning {{36 bytes, where 32 are left}}
}

__global__ void wide(const float *in, float4 *out) { out[threadIdx.x] = reinterpret_cast<const float4 *>(in)[threadIdx.x]; }
__global__ void rows(const float *in, float4 *out, int width) { out[threadIdx.x] = *(const float4 *)(in + threadIdx.x * width); }
__global__ void careful(const float *in, float4 *out) {
  if ((uintptr_t)in % 16 == 0)
    *out = *(const float4 *)in;
}
void alignment(float4 *out) {
  float *d = onDevice(1024);
  wide<<<1, 8>>>(d + 1, out); // expected-warning {{no multiple of 16}}
  wide<<<1, 8>>>(d + 4, out);
  rows<<<1, 8>>>(d, out, 6); // expected-warning {{no multiple of 16}}
  rows<<<1, 8>>>(d, out, 8);
  rows<<<1, 1>>>(d, out, 6);
  careful<<<1, 8>>>(d + 1, out);
  if ((uintptr_t)(d + 1) % 16 == 0)
    wide<<<1, 8>>>(d + 1, out);
}
