// What cuBLAS and its kin are given.
// REQUIRES: cuda-libraries
// RUN: %verify %s
#include "Inputs/common.h"
#include <cublas_v2.h>
#include <cufft.h>
#include <curand.h>
#include <cusolverDn.h>
#include <cusparse.h>

static cublasHandle_t makeHandle() {
  cublasHandle_t handle;
  cublasCreate(&handle);
  return handle;
}
const float one = 1;

void arrays(cublasHandle_t blas, cusolverDnHandle_t solver, cufftHandle plan) {
  float *d = onDevice(), *h = onHost();
  int info, size;
  cublasSaxpy(blas, 32, &one, h, 1, d, 1); // expected-warning {{'cublasSaxpy' reads host memory through 'x'}}
  cublasSaxpy(blas, 32, &one, d, 1, d, 1);
  cublasSetVector(32, 4, h, 1, d, 1);
  cusolverDnSgetrf_bufferSize(solver, 4, 4, d, 4, &size);
  cusolverDnSgetrf(solver, 4, 4, d, 4, d, nullptr, &info); // expected-warning {{writes host memory through 'devInfo'}}
  cufftExecR2C(plan, h, onDevice<cufftComplex>()); // expected-warning {{host memory through 'idata'}}
  cusparseDnVecDescr_t vector;
  cusparseCreateDnVec(&vector, 32, onHost(), CUDA_R_32F); // expected-warning {{host memory through 'values'}}
}

void generators() {
  curandGenerator_t device, host;
  curandCreateGenerator(&device, CURAND_RNG_PSEUDO_DEFAULT);
  curandCreateGeneratorHost(&host, CURAND_RNG_PSEUDO_DEFAULT);
  curandSetPseudoRandomGeneratorSeed(device, 1);
  curandGenerateUniform(device, onHost(), 32); // expected-warning {{host memory}}
  curandGenerateUniform(host, onHost(), 32);
}

void modes(cublasHandle_t unknown, cudaStream_t stream) {
  cublasHandle_t blas = makeHandle();
  float *d = onDevice(), *alpha = onDevice(1), result;
  cublasSetStream(blas, stream);
  cublasSscal(blas, 32, alpha, d, 1); // expected-warning {{'alpha' of 'cublasSscal' lies in device memory}}
  cublasSdot(blas, 32, d, 1, d, 1, alpha);
  cublasSdot(blas, 32, d, 1, d, 1, &result);
  cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_DEVICE);
  cublasSscal(blas, 32, alpha, d, 1);
  cublasSscal(blas, 32, &one, d, 1); // expected-warning {{the pointer mode is the device's}}
  cublasSdot(blas, 32, d, 1, d, 1, &result); // expected-warning {{'result' of 'cublasSdot'}}
  cublasSscal(unknown, 32, alpha, d, 1);
  cublasSscal(unknown, 32, &one, d, 1);
}

static void gemm(cublasHandle_t blas, const void *scalar, void *m, cublasComputeType_t type) {
  cublasGemmEx(blas, CUBLAS_OP_N, CUBLAS_OP_N, 4, 4, 4, scalar, m, CUDA_R_16F, 4, m, CUDA_R_16F, 4, &one, m, CUDA_R_16F, 4, type, CUBLAS_GEMM_DEFAULT);
}
void types(cublasHandle_t blas, void *m, __half half, double wide, cublasComputeType_t any) {
  gemm(blas, &one, m, CUBLAS_COMPUTE_32F);
  gemm(blas, &half, m, CUBLAS_COMPUTE_32F); // expected-warning {{has the type '__half', and is read as 'float'}}
  gemm(blas, &wide, m, CUBLAS_COMPUTE_32F_FAST_16F); // expected-warning {{has the type 'double'}}
  gemm(blas, &half, m, any);
}

static void factor(cublasHandle_t blas, float **table) { cublasSgetrfBatched(blas, 2, table, 2, nullptr, onDevice<int>(), 2); }
void tables(cublasHandle_t blas) {
  float *ofDevice[] = {onDevice(), onDevice()}, *ofHost[] = {onHost(), onHost()};
  factor(blas, upload(ofDevice, 2));
  factor(blas, ofDevice); // expected-warning {{is a table in pageable host memory}}
  factor(blas, upload(ofHost, 2)); // expected-warning {{table of pointers to pageable host memory}}
  factor(blas, (float **)upload(onHost(), 8)); // expected-warning {{holds numbers}}
}
