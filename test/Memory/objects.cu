// Objects that do and do not survive the copy to the device.
// RUN: %verify %s 
#include "Inputs/common.h"
#include <memory>
#include <vector>

struct Shape {
  __host__ __device__ virtual float area() const { return 0; }
};
struct Square : Shape {
  __host__ __device__ float area() const override { return 1; }
};
struct Holder {
  Square inner;
};
struct Plain {
  float x;
};
struct Diamond : virtual Plain {};
template <class T> __global__ void take(T) {}
__global__ void area(const Shape *s, float *out) { *out = s->area(); }
__global__ void areas(Shape **s, float *out) { *out = s[threadIdx.x]->area(); }
__global__ void construct(Square *s) { new (s) Square; }
__global__ void exact(const Square *s, float *out) { *out = s->Square::area(); }

void virtuals() {
  take<<<1, 1>>>(Holder()); // expected-warning {{'Square' by value}}
  take<<<1, 1>>>(Diamond()); // expected-warning {{virtual base}}
  take<<<1, 1>>>(Plain());
  Square host;
  Square *device = upload(&host);
  exact<<<1, 1>>>(device, onDevice());
  area<<<1, 1>>>(device, onDevice()); // expected-warning {{an object that the host constructed}}
  Shape *table[] = {device};
  areas<<<1, 1>>>(upload(table), onDevice()); // expected-warning {{an object that the host constructed}}
  construct<<<1, 1>>>(device);
  area<<<1, 1>>>(device, onDevice());
}

struct Shallow {
  float *p = onDevice();
  ~Shallow() { cudaFree(p); }
};
struct Flagged {
  float *p = onDevice();
  bool owns = true;
  Flagged() = default;
  Flagged(const Flagged &other) : p(other.p), owns(false) {}
  ~Flagged() {
    if (owns)
      cudaFree(p);
  }
};
struct Counted {
  float *p = onDevice();
  int *count = new int(1);
  Counted() = default;
  Counted(const Counted &other) : p(other.p), count(other.count) { ++*count; }
  ~Counted() {
    if (--*count == 0)
      cudaFree(p);
  }
};
struct AtomicallyCounted {
  float *p = onDevice();
  int *count = new int(1);
  AtomicallyCounted() = default;
  AtomicallyCounted(const AtomicallyCounted &other) : p(other.p), count(other.count) { __atomic_fetch_add(count, 1, __ATOMIC_RELAXED); }
  ~AtomicallyCounted() {
    if (__atomic_sub_fetch(count, 1, __ATOMIC_ACQ_REL) == 0)
      cudaFree(p);
  }
};
struct SharedOwner {
  std::shared_ptr<Shallow> owner = std::make_shared<Shallow>();
  float *p = owner->p;
};
struct Movable {
  float *p = onDevice();
  Movable() = default;
  Movable(Movable &&other) : p(other.p) { other.p = nullptr; }
  ~Movable() { cudaFree(p); }
};
struct Deep {
  float *p = onDevice();
  Deep() = default;
  Deep(const Deep &other) { cudaMemcpy(p, other.p, 128, cudaMemcpyDefault); }
  ~Deep() { cudaFree(p); }
};
struct WrittenBack {
  float *p, *home = nullptr;
  WrittenBack() : p(onDevice()) {}
  WrittenBack(const WrittenBack &other) : p(onDevice()), home(other.p) {}
  ~WrittenBack() {
    if (home)
      cudaMemcpy(home, p, 128, cudaMemcpyDefault);
    cudaFree(p);
  }
};
template <class T> __global__ void write(T t) { t.p[threadIdx.x] = 0; }
template <class T> __global__ void read(T t, float *out) { *out = t.p[0]; }
template <class T> __global__ void scratch(T t, float *out) { *out = ++t.p[0]; }

template <class T> void twice() {
  T t;
  write<<<1, 1>>>(t);
  write<<<1, 1>>>(t);
}
void owners() {
  twice<Flagged>();
  twice<Counted>();
  twice<AtomicallyCounted>();
  twice<SharedOwner>();
  twice<WrittenBack>();
  write<<<1, 1>>>(Shallow());
  Movable movable;
  write<<<1, 1>>>(std::move(movable));
  Deep deep;
  read<<<1, 1>>>(deep, onDevice());
  scratch<<<1, 1>>>(deep, onDevice());
  write<<<1, 1>>>(deep); // expected-warning {{writes to a deep copy of 'Deep'}}
  Shallow shallow;
  write<<<1, 1>>>(shallow); // expected-warning {{frees memory that the original still owns}}
}
void fromCaller(Shallow &shallow, Flagged &flagged, Counted &counted) {
  write<<<1, 1>>>(flagged);
  write<<<1, 1>>>(counted);
  cudaLaunchConfig_t config = {};
  cudaLaunchKernelEx(&config, write<Shallow>, shallow); // expected-warning {{frees memory that the original still owns}}
}

__device__ float deviceArray[32];
__constant__ float constants[32];
__device__ float *devicePointer, *hostAssigned;
__device__ int deviceCounter;
__global__ void count(int *c) { atomicAdd(c, 1); }
using Unary = float (*)(float);
__host__ __device__ float negate(float x) { return -x; }
__device__ Unary deviceNegate = negate;
struct Operation {
  Unary f;
};
__global__ void apply(Operation op, float *out) { *out = op.f(1); }
__global__ void compare(Unary f, bool *out) { *out = f == nullptr; }

void allocateInStandIn() { cudaMalloc(&hostAssigned, 128); }
void symbols() {
  copy<<<1, 32>>>(constants, onDevice(), 32); // expected-warning {{stand-in for device variable 'constants'}}
  count<<<1, 1>>>(&deviceCounter); // expected-warning {{stand-in for device variable 'deviceCounter'}}
  fill<<<1, 32>>>(devicePointer); // expected-warning {{which host code read from its stand-in}}
  fill<<<1, 32>>>(hostAssigned);
  float *p;
  cudaGetSymbolAddress((void **)&p, deviceArray);
  fill<<<1, 32>>>(p);
  cudaMemcpyFromSymbol(&p, devicePointer, sizeof p);
  fill<<<1, 32>>>(p);
  each<<<1, 32>>>(32, [] __device__(int i) { deviceArray[i] = constants[i]; });

  apply<<<1, 1>>>({negate}, p); // expected-warning {{calls the host's address of 'negate'}}
  apply<<<1, 1>>>({[](float x) { return x; }}, p); // expected-warning {{calls the host's address}}
  apply<<<1, 1>>>({deviceNegate}, p); // expected-warning {{which host code read from its stand-in}}
  compare<<<1, 1>>>(negate, onDevice<bool>());
  Operation fetched;
  cudaMemcpyFromSymbol(&fetched.f, deviceNegate, sizeof fetched.f);
  apply<<<1, 1>>>(fetched, p);
}
