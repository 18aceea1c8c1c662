// The wording and the notes of launch-args, which offers no fix. test/Memory
// holds its variants.
// RUN: not %launchlint %s | grep -v '^ ' | FileCheck %s --implicit-check-not=warning: --implicit-check-not=fix:

__global__ void scale(float *data, long long n) { data[n] *= 2; }

void launches(int narrow, long long n) {
  float *data;
  cudaMalloc(&data, 4);
  void *right[] = {&data, &n};
  cudaLaunchKernel(scale, 1, 1, right);

  void *few[] = {&data};
  cudaLaunchKernel(scale, 1, 1, few);
  // CHECK: cu:[[@LINE-1]]:3: warning: kernel 'scale' takes 2 parameters, but the argument array has no entry for 'n' [launchlint-launch-args]
  // CHECK: cu:5:46: note: parameter 'n' is declared here
  // CHECK-NEXT: note: give the address of one value for each parameter, in order

  void *small[] = {&data, &narrow};
  cudaLaunchKernel(scale, 1, 1, small);
  // CHECK: cu:[[@LINE-1]]:3: warning: entry 1 of the argument array for kernel 'scale' points to 'int' (4 bytes), but 'n' is 'long long' (8 bytes)
  // CHECK-NEXT: cu:7:19: note: 'narrow' is a local variable, declared here
  // CHECK: note: the bytes are copied without conversion; give the address of a variable of type 'long long'

  void *direct[] = {data, &n};
  cudaLaunchKernel(scale, 1, 1, direct);
  // CHECK: cu:[[@LINE-1]]:3: warning: entry 0 of the argument array for kernel 'scale' points to the data, not to the value of 'data'
  // CHECK-NEXT: note: allocated here by 'cudaMalloc'
  // CHECK: note: give the address of the variable that holds the value
}
