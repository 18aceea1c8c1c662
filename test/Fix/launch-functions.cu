// RUN: rm -rf %t && mkdir %t && grep -v '^ *// [A-Z-]*:' %s > %t/a.cu
// RUN: not %launchlint --fix --checks=param-size --arch=sm_90 %t/a.cu > %t/out
// RUN: FileCheck %s --match-full-lines < %t/a.cu
// RUN: grep 'no fix' %t/out | FileCheck %s --check-prefix=LEFT
// RUN: sed '/shared/d' %t/a.cu > %t/b.cu && %nvcc -arch=sm_90 --ptx %t/b.cu -o %t/b.ptx

struct Big {
  float v[9000];
};
__global__ void pick(int i, Big big, float *out) { *out = big.v[i]; }

// CHECK-LABEL: void launch(Big &big, float *out, cudaLaunchConfig_t config) {
// CHECK: cudaLaunchKernel((void *)pick, 1, 1, (arguments[1] = launchlint::upload(big, config.stream).address(), arguments), 0, config.stream);
// CHECK-NEXT: cudaLaunchKernelEx(&config, pick, i, launchlint::upload(big, (&config)->stream).get(), out);
void launch(Big &big, float *out, cudaLaunchConfig_t config) {
  int i = 0;
  void *arguments[] = {&i, &big, &out};
  cudaLaunchKernel((void *)pick, 1, 1, arguments, 0, config.stream);
  cudaLaunchKernelEx(&config, pick, i, big, out);
}

// LEFT: a list of variables' addresses that is its own
__global__ void shared(Big big, float *out) { *out = big.v[0]; }
void launchGiven(void **arguments) { cudaLaunchKernel((void *)shared, 1, 1, arguments, 0, 0); }
