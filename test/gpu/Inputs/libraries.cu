// What cuBLAS is given. MENDED follows the advice of each finding.
#include "harness.h"
#include <cublas_v2.h>

static float *deviceFloat(float value) {
  float *memory;
  CHECK(cudaMalloc(&memory, sizeof value));
  CHECK(cudaMemcpy(memory, &value, sizeof value, cudaMemcpyHostToDevice));
  return memory;
}

static void expectFloat(const float *onDevice, int wanted) {
  float value;
  CHECK(cudaMemcpy(&value, onDevice, sizeof value, cudaMemcpyDeviceToHost));
  expect(value, wanted);
}

static void hostArray() {
  cublasHandle_t blas;
  cublasCreate(&blas);
  float alpha = 2, x = 3, *y = deviceFloat(1);
  cublasSaxpy(blas, 1, &alpha, MENDED ? deviceFloat(x) : &x, 1, y, 1);
  expectFloat(y, 7);
}

static void pointerMode() {
  cublasHandle_t blas;
  cublasCreate(&blas);
  float *x = deviceFloat(3);
  if (MENDED)
    cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_DEVICE);
  cublasSscal(blas, 1, deviceFloat(2), x, 1);
  expectFloat(x, 6);
}

int main(int argc, char **argv) {
  const Case cases[] = {
      {"host-array", hostArray},      // fails: illegal memory access
      {"pointer-mode", pointerMode},  // fails: signal 11
  };
  return runCase(argc, argv, cases);
}
