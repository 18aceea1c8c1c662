// Pointers inside structs, closures and uploaded buffers.
// RUN: %verify %s 
#include "Inputs/common.h"
#include <vector>

struct Matrix {
  int rows;
  float *values;
  const char *label;
};
struct Problem {
  Matrix a, b;
  float *parts[3];
};
__global__ void byValue(Problem p) { p.b.values[0] = p.a.rows; }
__global__ void parts(Problem p) { p.parts[blockIdx.x][0] = 0; }
__global__ void byPointer(const Matrix *m) { m->values[threadIdx.x] = m->rows; }
__global__ void fromArray(const Matrix *m) {
  Matrix mine = m[blockIdx.x];
  mine.values[threadIdx.x] = 0;
}
__global__ void rows(float **table) { table[blockIdx.x][threadIdx.x] = 0; }
__global__ void setValues(Matrix *m, float *values) { m->values = values; }

void fields() {
  Problem p = {{1, onHost(), "a"}, {1, onDevice(), "b"}};
  byValue<<<1, 1>>>(p);
  p.b = p.a;
  byValue<<<1, 1>>>(p); // expected-warning {{host memory through 'p.b.values'}}
  for (float *&part : p.parts)
    part = onHost();
  parts<<<3, 1>>>(p); // expected-warning {{host memory through 'p.parts[]'}}
  p.parts[0] = p.parts[1] = p.parts[2] = onDevice();
  parts<<<3, 1>>>(p);
}

void uploaded() {
  Matrix host = {4, onHost(), "m"};
  Matrix *device = upload(&host);
  byPointer<<<1, 4>>>(device); // expected-warning {{host memory through 'm->values'}}
  float *values = onDevice();
  cudaMemcpy(&device->values, &values, sizeof values, cudaMemcpyHostToDevice);
  byPointer<<<1, 4>>>(device);
}

void patchedByOffset() {
  Matrix host = {4, onHost(), "m"};
  Matrix *device = upload(&host);
  float *values = onDevice();
  cudaMemcpy((char *)device + offsetof(Matrix, values), &values, 8, cudaMemcpyHostToDevice);
  byPointer<<<1, 4>>>(device);
}

void patchedByKernel() {
  Matrix host = {4, onHost(), "m"};
  Matrix *device = upload(&host);
  setValues<<<1, 1>>>(device, onDevice());
  byPointer<<<1, 4>>>(device);
}

void changedAfterUpload() {
  Matrix host = {4, onHost(), "m"};
  Matrix *device = upload(&host);
  host.values = onDevice();
  byPointer<<<1, 4>>>(device); // expected-warning {{host memory}}
}

void restoredAfterUpload() {
  Matrix host = {4, onHost(), "m"};
  float *saved = host.values;
  host.values = onDevice();
  Matrix *device = upload(&host);
  host.values = saved;
  byPointer<<<1, 4>>>(device);
}

void forgotten() {
  Matrix host{};
  byPointer<<<1, 4>>>(upload(&host)); // expected-warning {{'m->values', which is null}}
}

void arrayOfStructs(int n) {
  std::vector<Matrix> host(n);
  for (int i = 0; i < n; ++i)
    host[i] = {4, onHost(), "m"};
  Matrix *device = upload(host.data(), n);
  fromArray<<<n, 4>>>(device); // expected-warning {{host memory through 'm->values'}}
}

void arrayPatchedInLoop(int n) {
  Matrix *host = new Matrix[n];
  for (int i = 0; i < n; ++i)
    host[i].values = onHost();
  Matrix *device = upload(host, n);
  for (int i = 0; i < n; ++i) {
    float *values = onDevice();
    cudaMemcpy(&device[i].values, &values, sizeof values, cudaMemcpyHostToDevice);
  }
  fromArray<<<n, 4>>>(device);
}

void pushed(int n) {
  std::vector<float *> host, device;
  for (int i = 0; i < n; ++i) {
    host.push_back(onHost());
    device.push_back(onDevice());
  }
  rows<<<n, 4>>>(upload(host.data(), n)); // expected-warning {{host memory through 'table[]'}}
  rows<<<n, 4>>>(upload(device.data(), n));
  rows<<<n, 4>>>(device.data()); // expected-warning {{host memory through 'table'}}
}

struct Tagged {
  int onHost;
  float *host, *device;
};
__global__ void byTag(const Tagged *all) {
  const Tagged &mine = all[blockIdx.x];
  if (mine.onHost)
    *mine.host = 0;
  else
    *mine.device = 0;
}
void tagged(int n) {
  std::vector<Tagged> all(n);
  for (int i = 0; i < n; ++i)
    all[i] = {0, onHost(), onDevice()};
  byTag<<<n, 1>>>(upload(all.data(), n));
}

void managedHolder() {
  Matrix *m;
  cudaMallocManaged(&m, sizeof *m);
  m->values = onHost();
  byPointer<<<1, 4>>>(m); // expected-warning {{host memory through 'm->values'}}
  cudaDeviceSynchronize();
  cudaMallocManaged(&m->values, 128);
  byPointer<<<1, 4>>>(m);
}

struct Link {
  Link *next;
  int value;
};
__global__ void sum(Link *head, int *out) {
  for (Link *n = head; n; n = n->next)
    *out += n->value;
}
void list() {
  Link *head;
  cudaMallocManaged(&head, sizeof *head);
  head->next = nullptr;
  sum<<<1, 1>>>(head, onDevice<int>());
  cudaDeviceSynchronize();
  head->next = new Link{nullptr, 2};
  sum<<<1, 1>>>(head, onDevice<int>()); // expected-warning {{host memory through 'head->next'}}
}

__constant__ Matrix constantMatrix;
__global__ void fromSymbol() { constantMatrix.values[0] = 0; }
void throughSymbol() {
  Matrix m = {4, onDevice(), "m"};
  cudaMemcpyToSymbol(constantMatrix, &m, sizeof m);
  fromSymbol<<<1, 1>>>();
  m.values = onHost();
  cudaMemcpyToSymbol(constantMatrix, &m, sizeof m);
  fromSymbol<<<1, 1>>>(); // expected-warning {{host memory through 'constantMatrix.values'}}
}

struct Base {
  float *inherited;
};
struct Derived : Matrix, Base {
  union {
    float *first;
    uintptr_t bits;
  };
};
__global__ void derived(Derived d) { d.inherited[0] = *(float *)d.bits; }
void basesAndUnions() {
  Derived d;
  d.inherited = onHost();
  d.first = onDevice();
  derived<<<1, 1>>>(d); // expected-warning {{'d.inherited'}}
}

struct Particles {
  float *x = onDevice();
  float scale = 2;
  void implicitThis() {
    each<<<1, 32>>>(32, [=] __device__(int i) { x[i] *= 2; }); // expected-warning {{captured 'this'}}
  }
  void copied() {
    each<<<1, 32>>>(32, [*this] __device__(int i) { x[i] *= scale; });
    each<<<1, 32>>>(32, [x = x, s = scale] __device__(int i) { x[i] *= s; });
  }
  __device__ static float twice(float v) { return 2 * v; }
  __device__ float stateless(float v) const { return 3 * v; }
  void unused(float *out) {
    each<<<1, 32>>>(32, [=] __device__(int i) { out[i] = twice(i) + stateless(i); });
  }
};
void closures() {
  Particles particles;
  particles.implicitThis();
  particles.copied();
  particles.unused(onDevice());
  float *host = onHost(), *device = onDevice();
  float weights[4] = {};
  auto inner = [=] __device__(int i) { return host[i]; };
  each<<<1, 32>>>(4, [=] __device__(int i) { device[i] = weights[i]; });
  each<<<1, 32>>>(4, [=] __device__(auto i) { device[i] = inner(i); }); // expected-warning {{captured 'host'}}
}

void keptAcrossLaunches() {
  Matrix host = {4, onDevice(), nullptr};
  Matrix *device = upload(&host);
  byPointer<<<1, 4>>>(device);
  cudaFree(host.values);
  byPointer<<<1, 4>>>(device); // expected-warning {{freed memory through 'm->values'}}
  setValues<<<1, 1>>>(device, onDevice());
  cudaDeviceSynchronize();
}

void replacedBeforeItIsFreed() {
  float *first = onDevice(), **table = upload(&first);
  rows<<<1, 4>>>(table);
  each<<<1, 1>>>(1, [table, next = onDevice()] __device__(int) { *table = next; });
  cudaFree(first);
  rows<<<1, 4>>>(table);
}

void uploadedTooEarly() {
  Matrix host;
  memset(&host, 0, sizeof host);
  Matrix *early = upload(&host);
  host.values = onDevice();
  byPointer<<<1, 4>>>(upload(&host));
  byPointer<<<1, 4>>>(early); // expected-warning {{through 'm->values', which is null}}
}
