// The wording and the notes of device-symbol. test/Memory holds its variants.
// RUN: not %launchlint %s | grep -v '^ ' | FileCheck %s --implicit-check-not=warning:
// HMM gives a kernel the host's stand-in, which is still the wrong variable.
// RUN: not %launchlint --pageable-memory-access %s | grep -v '^ ' | FileCheck %s --implicit-check-not=warning:

__device__ float table[4];
__device__ float *pointer;
__host__ __device__ float half(float x) { return x / 2; }
__global__ void store(float *p) { *p = 0; }
__global__ void call(float (*f)(float), float *out) { *out = f(1); }

void wrong(float *out) {
  store<<<1, 1>>>(table);
  // CHECK: cu:[[@LINE-1]]:3: warning: kernel 'store' writes the host's stand-in for device variable 'table' through 'p' [launchlint-device-symbol]
  // CHECK-NEXT: cu:[[@LINE-2]]:19: note: host code names the device variable 'table' here
  // CHECK-NEXT: note: written on the device here
  // CHECK-NEXT: note: get its device address from cudaGetSymbolAddress, or name it in the kernel
  // CHECK-NEXT: note: fix: get the address with cudaGetSymbolAddress
  store<<<1, 1>>>(pointer);
  // CHECK: cu:[[@LINE-1]]:3: warning: kernel 'store' writes through 'p', which host code read from its stand-in for device variable 'pointer'
  // CHECK: note: read its value with cudaMemcpyFromSymbol, or name it in the kernel
  call<<<1, 1>>>(half, out);
  // CHECK: cu:[[@LINE-1]]:3: warning: kernel 'call' calls the host's address of 'half' through 'f'
  // CHECK-NEXT: cu:[[@LINE-2]]:18: note: host code takes the address of 'half' here
  // CHECK-NEXT: note: called on the device here
  // CHECK-NEXT: note: pass a functor
  // CHECK-NOT: note: fix:
}

void right() {
  void *address;
  cudaGetSymbolAddress(&address, table);
  store<<<1, 1>>>(static_cast<float *>(address));
}

// Clang rejects this use of a __device__ function, and nvcc does not.
__device__ float twice(float x) { return 2 * x; }
void deviceOnly(float *out) {
  call<<<1, 1>>>(twice, out);
  // CHECK: cu:[[@LINE-1]]:3: warning: kernel 'call' calls the host's address of 'twice' through 'f'
}
