#include "table.cuh"
#include <cstdlib>
static __global__ void fill(float *out, double value) { *out = value; }
int main() {
  float *onDevice, local;
  cudaMalloc(&onDevice, 4);
  fill<<<1, 1>>>(onDevice, 1);
  fill<<<1, 1>>>(&local, 2);
  clear(onDevice);
}
