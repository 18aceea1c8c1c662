// The wording and the notes of invalid-pointer, which offers no fix.
// test/Memory holds its variants.
// RUN: not %launchlint %s | grep -v '^ ' | FileCheck %s --implicit-check-not=warning: --implicit-check-not=fix:

__global__ void store(float *p) { *p = 0; }
static void allocateCopy(float *p) { cudaMalloc(&p, 4); }
static void allocate(float *&p) { cudaMalloc(&p, 4); }

void null() {
  float *p = nullptr;
  allocateCopy(p);
  store<<<1, 1>>>(p);
  // CHECK: cu:[[@LINE-1]]:3: warning: kernel 'store' writes through 'p', which is null [launchlint-invalid-pointer]
  // CHECK-NEXT: cu:[[@LINE-4]]:14: note: set to null here
  // CHECK-NEXT: note: written on the device here
  // CHECK-NEXT: note: allocate it first; a function that does so must take the pointer by reference or by address
  allocate(p);
  store<<<1, 1>>>(p);
}

void unset() {
  float *buffer;
  store<<<1, 1>>>(buffer);
  // CHECK: cu:[[@LINE-1]]:3: warning: kernel 'store' writes through 'p', which was never set
  // CHECK-NEXT: cu:[[@LINE-3]]:10: note: 'buffer' is declared here without a value
}

void freed() {
  float *p;
  allocate(p);
  store<<<1, 1>>>(p);
  cudaFree(p);
  store<<<1, 1>>>(p);
  // CHECK: cu:[[@LINE-1]]:3: warning: kernel 'store' writes freed memory through 'p'
  // CHECK-NEXT: note: allocated here by 'cudaMalloc'
  // CHECK-NEXT: note: during this call to 'allocate'
  // CHECK-NEXT: cu:[[@LINE-5]]:3: note: freed here by 'cudaFree'
  // CHECK-NEXT: note: written on the device here
  // CHECK-NEXT: note: keep the memory, and the object that owns it, alive
}
