// Memory that queued work may still be using.
// RUN: %verify %s
#include "Inputs/common.h"
#include <algorithm>
#include <vector>

void elsewhere();
static float *managed() {
  float *p;
  cudaMallocManaged(&p, 256);
  return p;
}
static float *pinned() {
  float *p;
  cudaMallocHost(&p, 256);
  return p;
}
static cudaStream_t stream(unsigned flags = cudaStreamNonBlocking) {
  cudaStream_t made;
  cudaStreamCreateWithFlags(&made, flags);
  return made;
}

float afterLaunch() {
  float *in = managed(), *out = managed();
  copy<<<1, 32>>>(in, out, 32);
  float same = in[0], beyond = out[40];
  in[3] = 1; // expected-warning {{writes managed memory that kernel 'copy' may still be reading}}
  return same + beyond + out[5]; // expected-warning {{reads managed memory that kernel 'copy' may still be writing}}
}

float waits(bool verbose, cudaStream_t unknown) {
  float *p = managed(), sum = 0, value;
  cudaStream_t own = stream();
  cudaEvent_t done;
  cudaEventCreate(&done);
  fill<<<1, 1>>>(p), cudaDeviceSynchronize(), sum += *p;
  fill<<<1, 1, 0, own>>>(p), cudaStreamSynchronize(own), sum += *p;
  fill<<<1, 1, 0, own>>>(p), cudaEventRecord(done, own), cudaEventSynchronize(done), sum += *p;
  fill<<<1, 1, 0, own>>>(p), cudaStreamSynchronize(unknown), sum += *p;
  fill<<<1, 1>>>(p), cudaFree(onDevice()), sum += *p;
  fill<<<1, 1>>>(p), cudaMemcpy(&value, onDevice(), 4, cudaMemcpyDeviceToHost), sum += *p;
  fill<<<1, 1>>>(p), elsewhere(), sum += *p;
  fill<<<1, 1>>>(p);
  if (verbose)
    cudaDeviceSynchronize();
  return sum + *p;
}

float waitsInVain() {
  float *p = managed(), *q = managed();
  cudaStream_t one = stream(), other = stream();
  cudaEvent_t early;
  cudaEventCreate(&early);
  fill<<<1, 1, 0, one>>>(p);
  cudaStreamSynchronize(other);
  float first = *p; // expected-warning {{may still be writing}}
  cudaEventRecord(early, one);
  fill<<<1, 1, 0, one>>>(q);
  cudaEventSynchronize(early);
  return first + *q; // expected-warning {{may still be writing}}
}

float copies() {
  float *d = onDevice(64), *up = pinned(), *down = pinned(), *pageable = onHost();
  cudaStream_t own = stream();
  cudaMemcpyAsync(pageable, d, 128, cudaMemcpyDeviceToHost, own);
  float fine = *pageable;
  cudaMemcpyAsync(d, up, 128, cudaMemcpyHostToDevice, own);
  up[32] = up[0];
  up[31] = 0; // expected-warning {{writes pinned memory that 'cudaMemcpyAsync' may still be reading}}
  cudaMemcpyAsync(down, d, 128, cudaMemcpyDeviceToHost, own);
  return fine + down[1]; // expected-warning {{may still be writing}}
}

void streams() {
  float *a = onDevice(64), *b = onDevice(64), *h = onHost(), *out = onDevice();
  cudaStream_t one = stream(), other = stream(), blocking = stream(0);
  fill<<<1, 32, 0, one>>>(a);
  copy<<<1, 32, 0, other>>>(a + 32, out, 32);
  copy<<<1, 32, 0, other>>>(a, out, 32); // expected-warning {{that kernel 'fill' may still be writing in another stream}}
  fill<<<1, 32, 0, one>>>(b);
  cudaMemcpy(h, b, 128, cudaMemcpyDeviceToHost); // expected-warning {{'cudaMemcpy' reads memory that kernel 'fill'}}
  cudaDeviceSynchronize();

  fill<<<1, 32, 0, blocking>>>(b);
  cudaMemcpy(h, b, 128, cudaMemcpyDeviceToHost);
  cudaEvent_t done;
  cudaEventCreate(&done);
  fill<<<1, 32, 0, one>>>(a);
  cudaEventRecord(done, one);
  cudaStreamWaitEvent(other, done);
  copy<<<1, 32, 0, other>>>(a, out, 32);
}

__global__ void announce(float *data, volatile float *flag) {
  *data = 1;
  __threadfence_system();
  *flag = 1;
}
float polls() {
  float *data = pinned(), *flag = pinned();
  announce<<<1, 1>>>(data, flag);
  while (!*(volatile float *)flag) {
  }
  return *data;
}

float devices() {
  float *p = managed();
  cudaSetDevice(0);
  fill<<<1, 1>>>(p);
  cudaSetDevice(1);
  cudaDeviceSynchronize();
  return *p; // expected-warning {{may still be writing}}
}

float onEitherSide(bool useGpu) {
  float *p = managed();
  if (useGpu)
    fill<<<1, 1>>>(p);
  return useGpu ? 0 : *p;
}

void firstRoundOnly(int rounds) {
  float *p = managed(), *q = managed();
  for (int i = 0; i < rounds; ++i) {
    if (i == 0)
      *p = 1;
    *q = 1; // expected-warning {{may still be reading}}
    copy<<<1, 1>>>(q, p, 1);
  }
}

void exclusive(double load, int n) {
  float *p = managed(), *q = managed();
  if (load > 0.5)
    fill<<<1, 1>>>(p);
  if (n > 100)
    fill<<<1, 1>>>(q);
  if (load <= 0.5)
    *p = 1;
  if (n < 50)
    *q = 1;
}

void halves() {
  float *p = managed();
  fill<<<1, 32>>>(p + 32);
  std::fill(p, p + 32, 1.f);
}

struct Waiter {
  ~Waiter() { cudaDeviceSynchronize(); }
};
float destructors() {
  float *p = managed();
  {
    std::vector<Waiter> all(2);
    fill<<<1, 1>>>(p);
  }
  float first = *p;
  {
    Waiter all[2];
    fill<<<1, 1>>>(p);
  }
  return first + *p;
}

void defaultStreamBetween() {
  float *a = onDevice();
  cudaStream_t one = stream(0), other = stream(0);
  fill<<<1, 1, 0, one>>>(a);
  cudaEvent_t mark;
  cudaEventCreate(&mark);
  cudaEventRecord(mark, 0);
  copy<<<1, 1, 0, other>>>(a, onDevice(), 1);
}

float givenBuffer(const float *d) {
  float *a = pinned(), *b = pinned();
  cudaMemcpyAsync(b, a, 4, cudaMemcpyHostToHost);
  float fine = *b;
  cudaMemcpyAsync(a, d, 4, cudaMemcpyDeviceToHost);
  return fine + *a; // expected-warning {{may still be writing}}
}

__managed__ int answer, untouched;
__global__ void reply() { answer = 42; }
int variables() {
  reply<<<1, 1>>>();
  return untouched + answer; // expected-warning {{kernel 'reply' may still be writing}}
}
