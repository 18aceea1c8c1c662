// Compiles without a warning, and stops with "an illegal memory access".
#include <cstdio>
#include <cstdlib>

struct Grid {
  float *cells;
  int size;
};

__global__ void step(Grid grid) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < grid.size)
    grid.cells[i] *= 0.5f;
}

int main() {
  Grid grid;
  grid.size = 1024;
  grid.cells = (float *)calloc(grid.size, sizeof(float));
  step<<<4, 256>>>(grid);
  std::puts(cudaGetErrorString(cudaDeviceSynchronize()));
  free(grid.cells);
}
