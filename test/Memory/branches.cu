// Flow: branches, loops, jumps and guards.
// RUN: %verify %s 
#include "Inputs/common.h"
#include <utility>

bool gpuEnabled();
int backend();
void log(const char *);
struct Options {
  bool useGpu;
  int mode;
};
bool useGpuGlobally;

void reassigned() {
  float *p = onHost();
  p = onDevice();
  fill<<<1, 32>>>(p);
  p = onHost();
  fill<<<1, 32>>>(p); // expected-warning {{host memory}}
}

void correlated(bool gpu) {
  float *p = gpu ? onDevice() : onHost();
  log("between");
  if (gpu)
    fill<<<1, 32>>>(p);
  if (!gpu)
    fill<<<1, 32>>>(p); // expected-warning {{host memory}}
}

void correlatedByMember(const Options &options) {
  float *p;
  if (options.useGpu && options.mode > 1)
    p = onDevice();
  else
    p = onHost();
  Options same = options;
  if (same.mode > 1 && same.useGpu)
    fill<<<1, 32>>>(p);
}

void correlatedByCall() {
  float *p = gpuEnabled() ? onDevice() : onHost();
  if (gpuEnabled())
    fill<<<1, 32>>>(p);
  else
    fill<<<1, 32>>>(p); // expected-warning {{host memory}}
}

void correlatedOutOfSight() {
  float *p = backend() == 1 ? onDevice() : onHost();
  if (useGpuGlobally)
    fill<<<1, 32>>>(p);
}

enum class Place { Host, Pinned, Device };
void correlatedBySwitch(Place place) {
  float *p = nullptr;
  switch (place) {
  case Place::Host:
    p = onHost();
    break;
  case Place::Pinned:
    cudaMallocHost(&p, 128);
    break;
  default:
    p = onDevice();
  }
  if (place != Place::Host)
    fill<<<1, 32>>>(p);
  if (place == Place::Pinned)
    return;
  if (place == Place::Host)
    fill<<<1, 32>>>(p); // expected-warning {{host memory}}
}

void alwaysHost(bool gpu) {
  float *p = onHost();
  if (gpu)
    fill<<<1, 32>>>(p); // expected-warning {{host memory}}
  else
    p[0] = 1;
}

// The caller may know that this runs on the CPU.
static void dispatch(float *p) {
  if (backend() == 1)
    fill<<<1, 32>>>(p);
  else
    for (int i = 0; i < 32; ++i)
      p[i] = 1;
}
void hasHostFallback() { dispatch(onHost()); }

void smallBuffer(int n) {
  float small[16];
  float *p = n <= 16 ? small : onDevice(n);
  fill<<<1, n>>>(p); // expected-warning {{host memory}}
}

void smallBufferOnHost(int n) {
  float small[16];
  float *p = n <= 16 ? small : onDevice(n);
  if (n < 17)
    return;
  fill<<<1, n>>>(p);
}

void fallbackAfterFailure() {
  float *p;
  if (cudaMallocHost(&p, 128) != cudaSuccess)
    p = onHost();
  fill<<<1, 32>>>(p);
}

void byProperty() {
  cudaDeviceProp properties;
  cudaGetDeviceProperties(&properties, 0);
  float *p = properties.pageableMemoryAccess ? onHost() : onDevice();
  fill<<<1, 32>>>(p);
  if (!properties.pageableMemoryAccess)
    fill<<<1, 32>>>(onHost()); // expected-warning {{host memory}}
}

static bool hasPageableAccess() {
  int supported = 0;
  CHECKED(cudaDeviceGetAttribute(&supported, cudaDevAttrPageableMemoryAccess, 0));
  return supported != 0;
}
static void useSystemMemory() { fill<<<1, 32>>>(onHost()); }
void byAttribute() {
  if (!hasPageableAccess())
    return;
  useSystemMemory();
}

static int attribute(cudaDeviceAttr which) {
  int value;
  cudaDeviceGetAttribute(&value, which, 0);
  return value;
}
void byAttributeHelper() {
  if (attribute(cudaDevAttrPageableMemoryAccess) == 1)
    fill<<<1, 32>>>(onHost());
  if (attribute(cudaDevAttrManagedMemory) == 1)
    fill<<<1, 32>>>(onHost()); // expected-warning {{host memory}}
}

static void staged(float *p) {
  cudaPointerAttributes attributes;
  CHECKED(cudaPointerGetAttributes(&attributes, p));
  if (attributes.type == cudaMemoryTypeUnregistered)
    p = upload(p, 32);
  fill<<<1, 32>>>(p);
}
static void wronglyStaged(float *p) {
  cudaPointerAttributes attributes;
  cudaPointerGetAttributes(&attributes, p);
  if (attributes.type == cudaMemoryTypeHost)
    p = upload(p, 32);
  fill<<<1, 32>>>(p);
}
static void ifReachable(float *p) {
  cudaPointerAttributes attributes;
  if (cudaPointerGetAttributes(&attributes, p) == cudaSuccess && attributes.devicePointer)
    fill<<<1, 32>>>(p);
}
bool isDevicePointer(const void *);
void byPointerAttributes() {
  staged(onHost());
  ifReachable(onHost());
  wronglyStaged(onHost()); // expected-warning {{host memory}}
  float *p = onHost();
  if (isDevicePointer(p))
    fill<<<1, 32>>>(p);
}

void swappedInLoop(int steps) {
  float *a = onDevice(), *b = onDevice();
  for (int i = 0; i < steps; ++i) {
    copy<<<1, 32>>>(a, b, 32);
    std::swap(a, b);
  }
  fill<<<1, 32>>>(a);
}

void allocatedInFirstRound(int steps) {
  float *p = nullptr, *previous = nullptr;
  for (int i = 0; i < steps; ++i) {
    if (i == 2)
      fill<<<1, 32>>>(previous);
    if (i == 1)
      previous = p;
    if (!p)
      p = onDevice();
    fill<<<1, 32>>>(p);
  }
}

void walked(int steps) {
  float *p = onHost();
  for (int i = 0; i < steps; ++i, p += 32)
    if (i > 0)
      fill<<<1, 32>>>(p); // expected-warning {{host memory}}
  do
    p += 1;
  while (--steps);
  fill<<<1, 32>>>(p); // expected-warning {{host memory}}
}

void freedInLoop(int steps) {
  float *p = onDevice();
  while (steps--) {
    fill<<<1, 32>>>(p); // expected-warning {{freed memory}}
    cudaFree(p);
  }
}

void freedInLastRound(int steps) {
  float *p = onDevice();
  for (int i = 0; i < steps; ++i) {
    fill<<<1, 32>>>(p);
    if (i == steps - 1)
      cudaFree(p);
  }
  for (int i = 0; i < steps; ++i) {
    p = onDevice();
    fill<<<1, 32>>>(p);
    cudaFree(p);
  }
}

void regrown(int steps) {
  float *p = nullptr;
  int capacity = 0;
  for (int n = 1; n < steps; ++n) {
    if (n > capacity) {
      cudaFree(p);
      p = onDevice(capacity = 2 * n);
    }
    fill<<<1, 32>>>(p);
  }
}

void manyBuffers(int count) {
  float *buffers[8];
  for (int i = 0; i < count; ++i)
    buffers[i] = onDevice();
  cudaFree(buffers[1]);
  fill<<<1, 32>>>(buffers[2]);
  for (int i = 0; i < count; ++i) {
    fill<<<1, 32>>>(buffers[i]);
    cudaFree(buffers[i]);
  }
}

void manyHostBuffers(int count) {
  float *buffers[8];
  for (int i = 0; i < count; ++i)
    buffers[i] = onHost();
  for (int i = 0; i < count; ++i)
    fill<<<1, 32>>>(buffers[i]); // expected-warning {{host memory}}
}

void forwardJump(int n) {
  float *p = onHost();
  if (n < 0)
    goto done;
  fill<<<1, 32>>>(p); // expected-warning {{host memory}}
done:
  free(p);
}

void backwardJump(int n) {
  float *p = nullptr;
again:
  if (p) {
    fill<<<1, 32>>>(p);
    return;
  }
  p = onDevice();
  goto again;
}

void inTry() {
  try {
    float *p = onHost();
    if (!p)
      throw 1;
    fill<<<1, 32>>>(p); // expected-warning {{host memory}}
  } catch (...) {
  }
}

void perDevice(int count) {
  struct {
    cudaStream_t stream;
    float *data;
  } plans[8];
  for (int i = 0; i < count; ++i) {
    posix_memalign((void **)&plans[i].data, 64, 128);
    cudaStreamCreate(&plans[i].stream);
  }
  for (int i = 0; i < count; ++i)
    fill<<<1, 32, 0, plans[i].stream>>>(plans[i].data); // expected-warning {{host memory}}
}

void knownRounds() {
  float *a = onDevice(), *b = onHost(), *buffers[3];
  for (int stride = 4; stride < 1 << 9; stride *= 2)
    std::swap(a, b);
  fill<<<1, 32>>>(a); // expected-warning {{host memory}}
  fill<<<1, 32>>>(b);
  for (int i = 0; i < 3; ++i)
    buffers[i] = i == 1 ? onHost() : onDevice();
  fill<<<1, 32>>>(buffers[1]); // expected-warning {{host memory}}
  fill<<<1, 32>>>(buffers[2]);
}
