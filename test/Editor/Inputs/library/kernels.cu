#include "table.cuh"
__device__ __noinline__ float second(const Table &table) { return table.values[gridDim.x]; }
__global__ void lookUp(Table table, float *out) { *out = second(table); }
static __global__ void zero(float *values, int n) { values[n] = 0; }
void clear(float *values) { zero<<<1, 32>>>(values, 0); }
