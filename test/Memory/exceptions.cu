// A throw runs its operand, and a handler may change what that leads to.
// RUN: %verify %s
#include "Inputs/common.h"
#include <exception>
#include <stdexcept>
#include <string>

struct Missing {
  float **slot;
};
void need(float **slot) {
  if (!*slot)
    throw Missing{slot};
}
void throughAPointerInTheException() {
  float *p = nullptr;
  try {
    need(&p);
  } catch (Missing &missing) {
    cudaMalloc(missing.slot, 4);
  }
  fill<<<1, 1>>>(p);
}

struct Buffer {
  float *data = nullptr;
};
struct NotReady : std::runtime_error {
  explicit NotReady(Buffer &which) : runtime_error("empty"), which(which) {}
  Buffer &which;
};
void throughAReferenceInTheException() {
  Buffer buffer, other;
  try {
    throw NotReady(buffer);
  } catch (NotReady &problem) {
    cudaMalloc(&problem.which.data, 4);
  }
  fill<<<1, 1>>>(buffer.data);
  fill<<<1, 1>>>(other.data); // expected-warning {{which is null}}
}

int moveToDevice(float **p) { return cudaMalloc(p, 4); }
void byTheOperand() {
  float *p = onHost();
  try {
    throw moveToDevice(&p);
  } catch (int) {
  }
  fill<<<1, 1>>>(p);
}

struct Owner {
  float *data;
  ~Owner() { cudaFree(data); } // expected-warning {{already freed}}
};
void theExceptionOutlivesItsThrow() {
  float *p = onDevice();
  try {
    throw Owner{p};
  } catch (Owner &) {
    fill<<<1, 1>>>(p);
  }
}

void aCopyOfThePointerLeavesItAlone() {
  float *p = onHost();
  try {
    throw Buffer{p};
  } catch (Buffer &) {
  }
  fill<<<1, 1>>>(p); // expected-warning {{host memory}}
}

void aFaultInTheOperand() {
  float *p = onDevice();
  throw std::runtime_error(std::to_string(p[0])); // expected-warning {{device memory}}
}

void mayThrow();
void unwindingFreesAgain() {
  Owner owner{onDevice()};
  try {
    mayThrow();
  } catch (...) {
    cudaFree(owner.data);
    throw;
  }
}

void unwindingFreesOnce() {
  Owner owner{onDevice()};
  try {
    mayThrow();
  } catch (...) {
    cudaFree(owner.data);
    owner.data = nullptr;
    throw;
  }
}

struct Restore {
  float *&slot;
  ~Restore() { cudaMalloc(&slot, 4); }
};
void failWithAGuard(float *&slot) {
  Restore guard{slot};
  throw 1;
}
void byAGuardOfTheCallee() {
  float *p = onHost();
  try {
    failWithAGuard(p);
  } catch (int) {
  }
  fill<<<1, 1>>>(p);
}

struct OnFailure {
  float *data;
  int before = std::uncaught_exceptions();
  ~OnFailure() {
    if (std::uncaught_exceptions() > before)
      cudaFree(data);
  }
};
void aGuardForFailure() {
  OnFailure guard{onDevice()};
  mayThrow();
  cudaFree(guard.data);
}

struct OnSuccess {
  float *result;
  ~OnSuccess() {
    if (!std::uncaught_exceptions())
      *result += 1;
  }
};
void aGuardForSuccess(int n) {
  OnSuccess guard;
  cudaMallocManaged(&guard.result, 4);
  fill<<<1, 1>>>(guard.result);
  if (n < 0)
    throw n;
  cudaDeviceSynchronize();
}
