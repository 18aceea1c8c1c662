// A lambda that has become a function pointer still runs its body.
// RUN: %verify %s
#include "Inputs/common.h"
#include <cstdlib>
#include <memory>

void movesToDevice() {
  float *p = (float *)malloc(256);
  void (*move)(float **) = [](float **out) { cudaMalloc(out, 256); };
  move(&p);
  fill<<<1, 32>>>(p);
}

void generic() {
  float *p = (float *)malloc(256);
  void (*move)(float *&) = [](auto &out) { cudaMalloc(&out, 256); };
  move(p);
  fill<<<1, 32>>>(p);
}

float waits() {
  float *p;
  cudaMallocManaged(&p, 256);
  fill<<<1, 32>>>(p);
  auto wait = +[] { cudaDeviceSynchronize(); };
  wait();
  return *p;
}

void returns() {
  float *(*make)(size_t) = [](auto bytes) { return (float *)malloc(bytes); };
  fill<<<1, 32>>>(make(256)); // expected-warning {{kernel 'fill' writes host memory}}
}

struct Two {
  float *first, *second;
};
void returnsClass() {
  auto swap = +[](Two both) { return Two{both.second, both.first}; };
  Two swapped = swap({(float *)malloc(256), onDevice()});
  fill<<<1, 32>>>(swapped.first);
  fill<<<1, 32>>>(swapped.second); // expected-warning {{kernel 'fill' writes host memory}}
}

void deleter() {
  float *p;
  cudaMallocHost(&p, 256);
  std::unique_ptr<float, void (*)(float *)> owner(p, [](float *held) { cudaFree(held); }); // expected-warning {{'cudaFree' cannot release pinned memory}}
}

__global__ void inKernel(float *out) {
  auto put = +[](float *to) { *to = 1; };
  put(out);
}
void onTheDevice() {
  inKernel<<<1, 1>>>(onDevice());
  inKernel<<<1, 1>>>((float *)malloc(4)); // expected-warning {{kernel 'inKernel' writes host memory}}
}
