// Device memory in the hands of host code.
// RUN: %verify %s -std=c++20
#include "Inputs/common.h"
#include <algorithm>
#include <iostream>
#include <numeric>
#include <span>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>
#include <vector>

struct Grid {
  float *cells;
  int size;
};
bool livesOnHost();
void elsewhere(float *);

void direct() {
  float *d = onDevice();
  d[1] = 2; // expected-warning {{host code writes device memory}}
  std::printf("%f", d[0]); // expected-warning {{host code reads device memory}}
  Grid *grid = onDevice<Grid>(1);
  cudaMalloc(&grid->cells, 4); // expected-warning {{writes device memory}}
  std::printf("%p %zu", &grid->size, sizeof(*d));
  elsewhere(d + 1);
}

void libraries(FILE *file, std::vector<float> &host) {
  float *d = onDevice();
  std::memcpy(d, host.data(), 8); // expected-warning {{'memcpy' writes device memory}}
  std::memset(d, 0, 8); // expected-warning {{'memset' writes device memory}}
  std::fwrite(d, 4, 2, file); // expected-warning {{'fwrite' reads device memory}}
  std::sort(d, d + 8); // expected-warning {{device memory on the host}}
  std::accumulate(d, d + 8, 0.f); // expected-warning {{reads device memory}}
  std::vector<float> copy(d, d + 8); // expected-warning {{reads device memory}}
  thrust::reduce(d, d + 8); // expected-warning {{'thrust::reduce' reads device memory}}
  thrust::reduce(thrust::device, d, d + 8);
  thrust::reduce(thrust::device_pointer_cast(d), thrust::device_pointer_cast(d + 8));
  std::distance(d, d + 8);
  std::memcpy(d, host.data(), 0);
}

float vectors(thrust::device_vector<float> &v) {
  float proxied = v[0];
  return proxied + *thrust::raw_pointer_cast(v.data()); // expected-warning {{reads device memory}}
}

static float first(const float *p) { return *p; }
float throughCalls() {
  float fine = first(onHost());
  return fine + first(onDevice()); // expected-warning {{reads device memory}}
}

float otherKinds() {
  float *managed, *pinned;
  cudaMallocManaged(&managed, 4);
  cudaMallocHost(&pinned, 4);
  return *managed + *pinned;
}

static float fetch(const float *p, bool isHost) {
  float value;
  if (isHost)
    return *p;
  cudaMemcpy(&value, p, sizeof value, cudaMemcpyDeviceToHost);
  return value;
}
float flags(bool useGpu) {
  return fetch(useGpu ? onDevice() : onHost(), !useGpu) + fetch(onDevice(), livesOnHost());
}

static void share(float *p, float onGpu) {
  if (onGpu > 0)
    fill<<<1, 1>>>(p);
  else
    *p = 1;
}
void byFraction(const float *h) {
  float *d = onDevice();
  share(d, 1.f);
  std::for_each(d, d + 4, [](float &x) { cudaMemset(&x, 0, 4); });
  std::copy(h, h + 4, d); // expected-warning {{'std::copy' writes device memory}}
}

float throughIterators(std::vector<float> &own) {
  std::span<float> device(onDevice(), 4), host(onHost(), 4), other(onDevice(), 4);
  std::sort(host.begin(), host.end());
  std::copy(own.begin(), own.end(), host.begin());
  std::copy(own.begin(), own.end(), other.begin()); // expected-warning {{'std::copy' writes device memory}}
  return std::distance(device.begin(), device.end()) +
         std::accumulate(device.begin(), device.end(), 0.0f); // expected-warning {{'std::accumulate' reads device memory}}
}

void emptyRanges(int count) {
  float *d = onDevice();
  std::vector<float> none;
  std::span<float> empty(d, 0);
  std::fill(empty.begin(), empty.end(), 0);
  std::copy(none.begin(), none.end(), d);
  std::fill(d + 2, d + 2, 0);
  std::fill_n(d, 0, 0);
  std::fill(d, d + count, 0); // expected-warning {{'std::fill' writes device memory}}
  std::fill_n(d, count, 0); // expected-warning {{'std::fill_n' writes device memory}}
}

void evaluatesOnce() {
  float *pinned, *next;
  cudaMallocHost(&pinned, 16);
  next = pinned - 1;
  std::iter_swap(pinned + 1, ++next);
  cudaFreeHost(next);
}

struct Found {
  int count;
  float *items;
};
__global__ void collect(Found *found) { found->items[atomicAdd(&found->count, 1)] = 1; }
__global__ void redirect(Found *found, float *to) { found->items = to; }

float copiedBack(float *given) {
  Found found = {0, onDevice()}, *device = upload(&found);
  collect<<<1, 4>>>(device);
  cudaMemcpy(&found, device, sizeof found, cudaMemcpyDeviceToHost);
  float first = found.items[0]; // expected-warning {{host code reads device memory}}
  redirect<<<1, 1>>>(device, given);
  cudaMemcpy(&found, device, sizeof found, cudaMemcpyDeviceToHost);
  return first + found.items[0];
}

void streamsAndText(std::ostream &out, std::istream &in) {
  char *host = onHost<char>(), *text = onDevice<char>();
  float *d = onDevice();
  out << host << d << static_cast<void *>(text) << std::string(text, 0);
  in.read(host, 4) >> onHost()[0];
  out.write(text, 4); // expected-warning {{reads device memory}}
  out << text; // expected-warning {{reads device memory}}
  in >> d[0]; // expected-warning {{writes device memory}}
  std::string(text, 4); // expected-warning {{reads device memory}}
  std::vector<float> own;
  own.insert(own.end(), d, d);
  own.assign(d, d + 4); // expected-warning {{reads device memory}}
}
