// RUN: rm -rf %t && mkdir %t && grep -v '^ *// [A-Z-]*:' %s > %t/a.cu
// RUN: not %launchlint --fix %t/a.cu > %t/out
// RUN: FileCheck %s --match-full-lines < %t/a.cu
// RUN: FileCheck %s --check-prefix=LEFT --implicit-check-not=warning: < %t/out
// RUN: %nvcc --cuda %t/a.cu -o %t/a.ii
#include <cstdlib>

__global__ void fill(float *p) { p[threadIdx.x] = 1; }
cudaStream_t nextStream();

// CHECK-LABEL: void directions() {
// CHECK: cudaMemcpy(d, h, sizeof h, cudaMemcpyHostToDevice);
// CHECK: cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
void directions() {
  float *d, h[4] = {1, 2, 3, 4};
  cudaMalloc(&d, sizeof h);
  cudaMemcpy(d, h, sizeof h, cudaMemcpyDeviceToHost);
  fill<<<1, 4>>>(d);
  cudaMemcpy(h, d, sizeof h, cudaMemcpyHostToDevice);
}

// CHECK-LABEL: void releases() {
// CHECK: cudaFreeHost(pinned);
// CHECK-NEXT: cudaFree(device);
// CHECK-NEXT: cudaFree(managed);
void releases() {
  float *pinned, *device, *managed;
  cudaMallocHost(&pinned, 4);
  cudaMalloc(&device, 4);
  cudaMallocManaged(&managed, 4);
  cudaFree(pinned);
  std::free(device);
  delete[] managed;
}

// CHECK-LABEL: float waits(cudaStream_t stream) {
// CHECK: fill<<<1, 1>>>(p);
// CHECK-NEXT: cudaStreamSynchronize(0);
// CHECK: cudaMemcpyAsync(q, p, 4, cudaMemcpyDefault, stream);
// CHECK-NEXT: cudaStreamSynchronize(stream);
float waits(cudaStream_t stream) {
  float *p, *q;
  cudaMallocManaged(&p, 4);
  cudaMallocHost(&q, 4);
  fill<<<1, 1>>>(p);
  float first = *p;
  cudaMemcpyAsync(q, p, 4, cudaMemcpyDefault, stream);
  return first + *q;
}

// The operands are swapped: the device's buffer holds nothing yet.
// LEFT: warning: 'cudaMemcpy' is told that its destination
void swapped() {
  float *d, h[4] = {1, 2, 3, 4};
  cudaMalloc(&d, sizeof h);
  cudaMemcpy(h, d, sizeof h, cudaMemcpyHostToDevice);
}

// Other callers need the function as it is.
// LEFT: warning: 'cudaFree' cannot release pinned memory
void drop(float *p) { cudaFree(p); }
void dropPinned() {
  float *p;
  cudaMallocHost(&p, 4);
  drop(p);
}

// LEFT: warning: {{.*}} cannot release managed memory
// LEFT: note: {{.*}}the objects have a destructor
struct Counted {
  ~Counted();
};
void destructs() {
  Counted *p;
  cudaMallocManaged(&p, 4);
  delete p;
}

// LEFT: warning: host code reads managed memory
// LEFT: note: {{.*}}queued in a loop
float loops(int rounds) {
  float *p;
  cudaMallocManaged(&p, 4);
  for (int i = 0; i < rounds; ++i)
    fill<<<1, 1>>>(p);
  return *p;
}

// LEFT: warning: host code reads managed memory
// LEFT: note: {{.*}}the stream cannot be named a second time
float unnamed() {
  float *p;
  cudaMallocManaged(&p, 4);
  fill<<<1, 1, 0, nextStream()>>>(p);
  return *p;
}

// The same line also releases memory from malloc.
// LEFT: warning: 'free' cannot release pinned memory
struct Either {
  float *p;
  Either(bool pin) { pin ? (void)cudaMallocHost(&p, 4) : (void)(p = (float *)std::malloc(4)); }
  ~Either() { std::free(p); }
};
void both() { Either pinned(true), plain(false); }

// A cleared buffer holds no results either.
// LEFT: warning: 'cudaMemcpy' is told that its destination
void cleared() {
  float *d, h[4] = {1, 2, 3, 4};
  cudaMalloc(&d, sizeof h);
  cudaMemset(d, 0, sizeof h);
  cudaMemcpy(h, d, sizeof h, cudaMemcpyHostToDevice);
}
