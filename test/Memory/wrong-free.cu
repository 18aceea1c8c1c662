// The wrong function, a second release, and a pointer into the middle.
// RUN: %verify %s
#include "Inputs/common.h"
#include <memory>
#include <utility>

bool ownsMemory();
static float *pinned() {
  float *p;
  cudaMallocHost(&p, 128);
  return p;
}
static float *managed() {
  float *p;
  cudaMallocManaged(&p, 128);
  return p;
}

void families(cudaStream_t stream) {
  cudaFree(onHost()); // expected-warning {{'cudaFree' cannot release pageable host memory}}
  cudaFree(pinned()); // expected-warning {{'cudaFree' cannot release pinned memory}}
  cudaFreeHost(managed()); // expected-warning {{cannot release managed memory}}
  std::free(onDevice()); // expected-warning {{'free' cannot release device memory}}
  delete[] managed(); // expected-warning {{cannot release managed memory}}
  cudaFreeAsync(managed(), stream); // expected-warning {{cannot release managed memory}}
  float *d = onDevice();
  cudaFree(&d); // expected-warning {{a host variable}}
}

void familiesThatFit(cudaStream_t stream, bool useGpu) {
  float *queued, *registered = onHost();
  cudaMallocAsync(&queued, 128, stream);
  cudaFree(queued);
  cudaFreeAsync(onDevice(), stream);
  cudaFree(managed());
  cudaFreeHost(pinned());
  cudaFree(nullptr);
  cudaHostRegister(registered, 128, 0);
  std::free(registered);
  float *either = useGpu ? onDevice() : onHost();
  useGpu ? (void)cudaFree(either) : std::free(either);
}

void twice(float *given) {
  float *d = onDevice(), *alias = d;
  cudaFree(d);
  cudaFree(alias); // expected-warning {{already freed}}
  cudaFree(given);
  cudaFree(given); // expected-warning {{already freed}}
}

void once(int rounds) {
  float *a = onDevice(), *b = onDevice(), *c = onDevice();
  for (int i = 0; i < rounds; ++i) {
    cudaFree(a);
    a = onDevice();
    std::swap(a, b);
  }
  cudaFree(a);
  cudaFree(b);
  cudaFree(std::exchange(c, nullptr));
  cudaFree(c);
  float *d = onDevice();
  cudaFree(d);
  if (ownsMemory())
    cudaFree(d);
  float *lost = onDevice();
  cudaDeviceReset();
  cudaFree(lost);
}

void middle(int offset) {
  cudaFree(onDevice() + 4); // expected-warning {{16 bytes into an allocation}}
  cudaFree(onDevice() + offset);
  float *shifted = onDevice() + 4;
  cudaFree(shifted - 4);
}

void owners() {
  std::unique_ptr<float, decltype(&cudaFree)> right(onDevice(), cudaFree);
  std::unique_ptr<float> wrong(managed());
  wrong.reset(); // expected-warning {{cannot release managed memory}}
}

void sharedWithoutDeleter() {
  std::shared_ptr<float[]> device(onDevice()); // expected-warning {{'delete' cannot release device memory}}
  std::shared_ptr<float[]> freed(onDevice(), cudaFree), host(new float[4]);
  auto made = std::make_shared<float>();
}
