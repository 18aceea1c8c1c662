#include "kernels.cuh"

__device__ __noinline__ float second(const Table &table) { return table.values[gridDim.x]; }

__global__ void lookUp(Table table, float *out) { *out = second(table); }

void fillLocal() {
  float local[32];
  fill<<<1, 32>>>(local);
}

void fillBuffer(float *buffer) { fill<<<1, 32>>>(buffer); }
