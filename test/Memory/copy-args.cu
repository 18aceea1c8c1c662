// Copies, fills and symbol calls that the runtime refuses, and those that only
// look wrong.
// RUN: %verify %s
#include "Inputs/common.h"

__device__ float table[8];
__device__ float *slot;
__constant__ struct { int a, b; } pair;
__managed__ float shared[8];
bool isOnDevice();

void directions() {
  float *d = onDevice(), *h = onHost(), *pinned;
  cudaMallocHost(&pinned, 128);
  cudaMemcpy(h, d, 128, cudaMemcpyHostToDevice); // expected-warning {{its destination lies on the device}}
  cudaMemcpy(d, h, 128, cudaMemcpyDeviceToHost); // expected-warning {{its source lies on the device}}
  cudaMemcpyAsync(d, h, 128, cudaMemcpyDeviceToDevice, 0); // expected-warning {{its source lies on the device}}
  cudaMemcpy(&d, h, 8, cudaMemcpyHostToDevice); // expected-warning {{its destination lies on the device}}
}

void directionsThatWork() {
  float *d = onDevice(), *h = onHost(), *pinned;
  cudaMallocHost(&pinned, 128);
  cudaMemcpy(pinned, d, 128, cudaMemcpyHostToDevice);
  cudaMemcpy(d, onDevice(), 128, cudaMemcpyDeviceToHost);
  cudaMemcpy(d, h, 128, cudaMemcpyHostToHost);
  cudaMemcpy(h, d, 128, cudaMemcpyDefault);
  cudaMemcpy(h, d, 0, cudaMemcpyHostToDevice);
  cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice);
  cudaMemcpy(shared, h, 32, cudaMemcpyHostToDevice);
  cudaHostRegister(h, 128, 0);
  cudaMemcpy(h, d, 128, cudaMemcpyHostToDevice);
}

static void clear(float *p, bool device) {
  if (device)
    cudaMemset(p, 0, 128);
}
void fills() {
  clear(onHost(), true); // expected-warning {{cannot fill pageable host memory}}
  clear(onHost(), false);
  clear(onHost(), isOnDevice());
  clear(onDevice(), true);
}

void symbols() {
  float h[8] = {}, *d = onDevice();
  cudaMemcpy(table, h, 32, cudaMemcpyHostToDevice); // expected-warning {{stand-in for device variable 'table'}}
  cudaMemcpy(h, slot, 32, cudaMemcpyDeviceToHost); // expected-warning {{read from the host's stand-in}}
  cudaMemcpyToSymbol(&table, h, 32); // expected-warning {{is given a pointer to 'table'}}
  cudaMemcpyToSymbol("table", h, 32); // expected-warning {{is given a string}}
  cudaMemcpyToSymbol(d, h, 32); // expected-warning {{is given a pointer to device memory}}
  cudaMemcpyToSymbol(pair.b, h, 4); // expected-warning {{is given a part of one}}
  cudaMemcpyToSymbol(table, h, 32);
  cudaMemcpyToSymbol((const void *)&table, h, 32);
  cudaMemcpyToSymbol(pair.a, h, 4);
  cudaMemcpyToSymbol(slot, &d, sizeof d);
  cudaMemcpyFromSymbol(h, shared, 32);
}

static void reserve(float *p) { cudaMalloc(&p, 128); }
void noMemory(const cudaChannelFormatDesc *format) {
  float *h = onHost(), *never = nullptr, *gone = onDevice();
  cudaArray_t array;
  cudaMallocArray(&array, format, 32);
  cudaMemcpy(array, h, 128, cudaMemcpyHostToDevice); // expected-warning {{handle of a CUDA array}}
  reserve(never);
  cudaMemcpy(never, h, 128, cudaMemcpyHostToDevice); // expected-warning {{destination of 'cudaMemcpy' is null}}
  cudaFree(gone);
  cudaMemcpy(h, gone, 128, cudaMemcpyDeviceToHost); // expected-warning {{source of 'cudaMemcpy' is freed memory}}
}
