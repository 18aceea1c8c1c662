// Each kind of host memory, beside the nearest kind that a kernel may use.
// RUN: %verify %s 
#include "Inputs/common.h"
#include <array>
#include <deque>
#include <map>
#include <memory>
#include <string>
#include <vector>

__global__ void text(const char *s, int *out) { *out = s[0]; }

float global[32];
static const float table[4] = {1, 2, 3, 4};
__managed__ float managed[32];
__device__ __managed__ float alsoManaged[32];
#define UNIFIED __device__ __managed__
UNIFIED float managedByMacro[32];
float afterManaged[32];
thread_local float perThread[32];

void statics() {
  fill<<<1, 32>>>(global); // expected-warning {{writes host memory through 'p'}}
  fill<<<1, 32>>>(afterManaged); // expected-warning {{host memory}}
  fill<<<1, 32>>>(perThread); // expected-warning {{host memory}}
  copy<<<1, 4>>>(table, onDevice(), 4); // expected-warning {{reads host memory through 'in'}}
  static float kept[32];
  fill<<<1, 32>>>(kept + 4); // expected-warning {{host memory}}
  text<<<1, 1>>>("abc", onDevice<int>()); // expected-warning {{host memory through 's'}}
  fill<<<1, 32>>>(managed);
  fill<<<1, 32>>>(alsoManaged);
  fill<<<1, 32>>>(managedByMacro);
}

void heap(int n) {
  fill<<<1, 32>>>(new float[n]); // expected-warning {{host memory}}
  fill<<<1, 32>>>(new float[n]()); // expected-warning {{host memory}}
  fill<<<1, 32>>>((float *)calloc(n, 4)); // expected-warning {{host memory}}
  fill<<<1, 32>>>((float *)realloc(nullptr, n)); // expected-warning {{host memory}}
  fill<<<1, 32>>>((float *)::operator new(n)); // expected-warning {{host memory}}
  void *aligned;
  if (posix_memalign(&aligned, 64, n))
    return;
  fill<<<1, 32>>>((float *)aligned); // expected-warning {{host memory}}
  float sized[n];
  fill<<<1, 32>>>(sized); // expected-warning {{host memory}}
}

void usable(int n, cudaStream_t stream) {
  float *p;
  size_t pitch;
  cudaMallocHost(&p, n);
  fill<<<1, 32>>>(p);
  cudaHostAlloc(&p, n, 0);
  fill<<<1, 32>>>(p);
  cudaMallocManaged(&p, n);
  fill<<<1, 32>>>(p);
  cudaMallocAsync(&p, n, stream);
  fill<<<1, 32>>>(p);
  cudaMallocPitch(&p, &pitch, n, n);
  fill<<<1, 32>>>(p);
  cudaPitchedPtr volume;
  cudaMalloc3D(&volume, make_cudaExtent(n, n, n));
  fill<<<1, 32>>>((float *)volume.ptr);
}

void containers(int n) {
  std::vector<float> v(n), grown;
  fill<<<1, 32>>>(v.data()); // expected-warning {{host memory}}
  fill<<<1, 32>>>(&v[2]); // expected-warning {{host memory}}
  fill<<<1, 32>>>(&*v.begin()); // expected-warning {{host memory}}
  fill<<<1, 32>>>(&v.front()); // expected-warning {{host memory}}
  fill<<<1, 32>>>(std::data(v)); // expected-warning {{host memory}}
  grown.resize(n, 1);
  grown.push_back(2);
  fill<<<1, 32>>>(grown.data()); // expected-warning {{host memory}}
  grown = v;
  fill<<<1, 32>>>(grown.data()); // expected-warning {{host memory}}
  std::vector<std::vector<float>> rows(n, v);
  for (auto &row : rows)
    fill<<<1, 32>>>(row.data()); // expected-warning {{host memory}}
  std::array<float, 32> a{};
  fill<<<1, 32>>>(a.data()); // expected-warning {{host memory}}
  std::string s = "abc";
  text<<<1, 1>>>(s.c_str(), onDevice<int>()); // expected-warning {{host memory}}
  std::map<int, float> m;
  fill<<<1, 1>>>(&m[3]); // expected-warning {{host memory}}
  std::deque<float> d(n);
  fill<<<1, 1>>>(&d[0]); // expected-warning {{host memory}}
}

void fromCaller(std::vector<float> &v) {
  fill<<<1, 32>>>(v.data()); // expected-warning {{host memory}}
}

void containersOfDevicePointers(int n) {
  std::vector<float *> buffers(n);
  for (auto &buffer : buffers)
    cudaMalloc(&buffer, 128);
  fill<<<1, 32>>>(buffers[0]);
  for (float *buffer : buffers)
    fill<<<1, 32>>>(buffer);
  std::map<int, float *> byId;
  byId[1] = onDevice();
  fill<<<1, 32>>>(byId[1]);
  std::array<float *, 2> pair{};
  for (auto &p : pair)
    p = onDevice();
  fill<<<1, 32>>>(pair[1]);
}

struct DeviceDelete {
  void operator()(float *p) const { cudaFree(p); }
};

void smartPointers(int n) {
  auto unique = std::make_unique<float[]>(n);
  fill<<<1, 32>>>(unique.get()); // expected-warning {{host memory}}
  std::unique_ptr<float[]> moved = std::move(unique);
  fill<<<1, 32>>>(&moved[1]); // expected-warning {{host memory}}
  std::shared_ptr<float[]> shared(new float[n]);
  auto second = shared;
  fill<<<1, 32>>>(second.get()); // expected-warning {{host memory}}

  std::unique_ptr<float, DeviceDelete> owned(onDevice());
  fill<<<1, 32>>>(owned.get());
  std::unique_ptr<float, cudaError_t (*)(void *)> byFunction(onDevice(), cudaFree);
  fill<<<1, 32>>>(byFunction.get());
  std::shared_ptr<float> counted(onDevice(), [](float *p) { cudaFree(p); });
  fill<<<1, 32>>>(counted.get());
  float *raw = owned.get();
  owned.reset(onDevice());
  fill<<<1, 32>>>(owned.get());
  fill<<<1, 32>>>(raw); // expected-warning {{freed memory}}
}

template <class T, bool Managed> struct Allocator {
  using value_type = T;
  template <class U> struct rebind {
    using other = Allocator<U, Managed>;
  };
  T *allocate(size_t n) {
    void *p = nullptr;
    if (Managed)
      cudaMallocManaged(&p, n * sizeof(T));
    else
      p = aligned_alloc(64, n * sizeof(T));
    return static_cast<T *>(p);
  }
  void deallocate(T *, size_t) {}
};

void allocators(int n) {
  std::vector<float, Allocator<float, true>> unified(n);
  std::vector<float, Allocator<float, false>> aligned(n);
  fill<<<1, 32>>>(unified.data());
  fill<<<1, 32>>>(aligned.data()); // expected-warning {{host memory}}
}

__global__ void byHandle(uintptr_t handle) { *(float *)handle = 0; }

void arithmetic(int n) {
  char *raw = onHost<char>();
  constexpr uintptr_t PageMask = 0xfffffffffffff000;
  fill<<<1, 32>>>((float *)((uintptr_t)raw & PageMask)); // expected-warning {{host memory}}
  fill<<<1, 32>>>((float *)(((uintptr_t)raw + 63) & ~(uintptr_t)63)); // expected-warning {{host memory}}
  fill<<<1, 32>>>(reinterpret_cast<float *>(raw) + n); // expected-warning {{host memory}}
  byHandle<<<1, 1>>>((uintptr_t)raw + 8); // expected-warning {{host memory through 'handle'}}

  // An address moved from one allocation to the same offset in another.
  char *device = onDevice<char>(), *inside = raw + n;
  fill<<<1, 32>>>((float *)(device + (inside - raw)));
  fill<<<1, 32>>>((float *)(inside + (device - raw)));
  fill<<<1, 32>>>((float *)((uintptr_t)inside - (uintptr_t)raw + (uintptr_t)device));
}

void cached() {
  static float *host = onHost(), *device = onDevice(), *lazy = nullptr;
  if (!lazy)
    lazy = onDevice();
  fill<<<1, 32>>>(host); // expected-warning {{host memory}}
  fill<<<1, 32>>>(device);
  fill<<<1, 32>>>(lazy);
}

float *initialized = new float[32], *neverSet, *setEarly, *setElsewhere;
struct Early {
  Early() { cudaMalloc(&setEarly, 128); }
} early;
void setUpElsewhere();

int main(int, char **argv) {
  text<<<1, 1>>>(argv[1], onDevice<int>()); // expected-warning {{host memory}}
  fill<<<1, 32>>>(initialized); // expected-warning {{host memory}}
  fill<<<1, 32>>>(neverSet); // expected-warning {{which is null}}
  fill<<<1, 32>>>(setEarly);
  setUpElsewhere();
  fill<<<1, 32>>>(setElsewhere);
}
