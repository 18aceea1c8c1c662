// RUN: rm -rf %t && mkdir %t && grep -v '^ *// [A-Z-]*:' %s > %t/a.cu
// RUN: not %launchlint --fix --checks=host-pointer %t/a.cu > %t/out
// RUN: FileCheck %s --match-full-lines < %t/a.cu
// RUN: grep 'no fix' %t/out | FileCheck %s --check-prefix=LEFT
// RUN: %nvcc -Werror all-warnings --ptx %t/a.cu -o %t/a.ptx
#include <vector>

__global__ void sum(const int *in, int n, int *out) {
  for (int i = 0; i < n; ++i)
    *out += in[i];
}
__global__ void first(int *in, int *out) { *out = *in; }

// CHECK-LABEL: void reads(int *out, int n, cudaStream_t stream) {
// CHECK: sum<<<1, 1>>>(launchlint::upload_array(taps, sizeof taps / sizeof *taps).get(), 3, out);
// CHECK-NEXT: sum<<<1, 1, 0, stream>>>(launchlint::upload_array(all.data(), all.size(), stream).get(), all.size(), out);
// CHECK-NEXT: first<<<1, 1>>>(launchlint::upload_array(&n, 1).get(), out);
void reads(int *out, int n, cudaStream_t stream) {
  const int taps[] = {1, 2, 1};
  std::vector<int> all(n);
  sum<<<1, 1>>>(taps, 3, out);
  sum<<<1, 1, 0, stream>>>(all.data(), all.size(), out);
  first<<<1, 1>>>(&n, out);
}

// LEFT: a kernel may write to it
int writes(int *in) {
  int result = 0;
  first<<<1, 1>>>(in, &result);
  return result;
}

// LEFT: the launch may be meant to get that copy
void wrongTwin(int *onDevice, int *out) {
  int values[2] = {};
  cudaMemcpy(onDevice, values, sizeof values, cudaMemcpyHostToDevice);
  sum<<<1, 1>>>(values, 2, out);
}

// LEFT: too large
void large(int *out) {
  int values[20000] = {};
  sum<<<1, 1>>>(values, 2, out);
}

// LEFT: a kernel may keep the pointer
__device__ const int *kept;
__global__ void keep(const int *in, int *out) { *out = *(kept = in); }
void keeps(int *out) {
  int value = 0;
  keep<<<1, 1>>>(&value, out);
}

// LEFT: in 'mayWrite', 'in' is used in code that this build leaves out
__global__ void mayWrite(int *in, int *out) {
  *out = *in;
#ifdef NDEBUG
  *in = 0;
#endif
}
void byBuild(int *out) {
  int value = 0;
  mayWrite<<<1, 1>>>(&value, out);
}

// LEFT: another build may define 'QUEUE' otherwise
#ifdef NDEBUG
#define QUEUE stream
#else
#define QUEUE 0
#endif
void streamByBuild(int *out, cudaStream_t stream) {
  int value = 0;
  first<<<1, 1, 0, QUEUE>>>(&value, out);
}
