// Registered memory is host memory that a kernel may use.
// RUN: %verify %s 
#include "Inputs/common.h"
#include <vector>

float global[1024];
void pinGlobal() { cudaHostRegister(global, sizeof global, 0); }
void useGlobal() { fill<<<1, 32>>>(global); }
void useCallersVector(std::vector<float> &v) { fill<<<1, 32>>>(v.data()); }

void whileRegistered() {
  float *p = onHost(), *other = onHost();
  fill<<<1, 32>>>(p); // expected-warning {{host memory}}
  CHECKED(cudaHostRegister(p, 128, cudaHostRegisterMapped));
  fill<<<1, 32>>>(p + 1);
  fill<<<1, 32>>>(other); // expected-warning {{host memory}}
  float *alias;
  cudaHostGetDevicePointer(&alias, p, 0);
  fill<<<1, 32>>>(alias);
  cudaHostUnregister(p);
  fill<<<1, 32>>>(p); // expected-warning {{host memory}}
}

void vectorsAndStack(int n) {
  std::vector<float> v(n);
  float local[1024];
  cudaHostRegister(&v[0], 4 * n, 0);
  cudaHostRegister(local, sizeof local, 0);
  fill<<<1, 32>>>(v.data());
  fill<<<1, 32>>>(local);
}

void eachInTurn(int n) {
  std::vector<float *> all;
  float *first = onHost(), *second = onHost();
  all.push_back(first);
  all.push_back(second);
  for (float *p : all)
    cudaHostRegister(p, 128, 0);
  fill<<<1, 32>>>(first);
  fill<<<1, 32>>>(second);
}

void nestedVectors(int n) {
  std::vector<std::vector<float>> rows(n, std::vector<float>(32));
  for (auto &row : rows)
    cudaHostRegister(row.data(), 128, 0);
  fill<<<1, 32>>>(rows[1].data());
}
