// What counts as using a pointer on the device.
// RUN: %verify %s 
#include "Inputs/common.h"
#include <cassert>

__device__ float first(const float *p) { return *p; }
__device__ float elsewhere(const float *p);
__global__ void viaCallee(const float *p, float *out) { *out = first(p + 1); }
__global__ void viaUnknownCallee(const float *p, float *out) { *out = elsewhere(p); }
__global__ void viaLoad(const float *p, float *out) { *out = __ldg(p); }
__global__ void viaMemcpy(const float *p, float *out) { memcpy(out, p, 16); }
__global__ void viaVector(const float *p, float4 *out) { *out = *(const float4 *)p; }
__global__ void viaAtomic(float *p) { atomicCAS((int *)p, 0, 1); }
__global__ void viaAssembly(const float *p, float *out) { asm("ld.global.f32 %0, [%1];" : "=f"(*out) : "l"(p)); }
__global__ void viaShared(float *p) {
  __shared__ float *row;
  if (threadIdx.x == 0)
    row = p;
  __syncthreads();
  *row = 0;
}
__global__ void onlyAddress(const float *p, const float **out) {
  printf("%p %d\n", p, (int)sizeof *p);
  assert(p);
  *out = &p[threadIdx.x];
}
__global__ void replaced(float *p, float *other) {
  p = other;
  *p = 0;
}
__global__ void declaredOnly(float *p);
struct Wrapped {
  float *p;
};
__global__ void declaredOnlyWithStruct(Wrapped w);

void uses() {
  float *host = onHost(), *out = onDevice();
  viaCallee<<<1, 1>>>(host, out); // expected-warning {{reads host memory}}
  viaLoad<<<1, 1>>>(host, out); // expected-warning {{reads host memory}}
  viaMemcpy<<<1, 1>>>(host, out); // expected-warning {{reads host memory}}
  viaVector<<<1, 1>>>(host, (float4 *)out); // expected-warning {{reads host memory}}
  viaAtomic<<<1, 1>>>(host); // expected-warning {{writes host memory}}
  viaAssembly<<<1, 1>>>(host, out); // expected-warning {{reads host memory}}
  declaredOnly<<<1, 1>>>(host); // expected-warning {{receives host memory}}
  viaUnknownCallee<<<1, 1>>>(host, out);
  onlyAddress<<<1, 1>>>(host, (const float **)out);
  replaced<<<1, 1>>>(host, out);
  declaredOnlyWithStruct<<<1, 1>>>({host});
  declaredOnly<<<1, 1>>>(nullptr);
}

__global__ void flagged(float *host, float *device, bool useHost) {
  if (useHost)
    *host = 0;
  else
    *device = 0;
}
template <bool UseHost> __global__ void chosen(float *host, float *device) { *(UseHost ? host : device) = 0; }
bool wantsHost();

void flags() {
  float *host = onHost(), *device = onDevice();
  flagged<<<1, 1>>>(host, device, false);
  flagged<<<1, 1>>>(host, device, wantsHost());
  flagged<<<1, 1>>>(host, device, true); // expected-warning {{'host'}}
  chosen<false><<<1, 1>>>(host, device);
  chosen<true><<<1, 1>>>(host, device); // expected-warning {{'host'}}
  copy<<<1, 1>>>(host, device, 0);
}

__global__ void optional(float *out, const float *bias) { *out = bias ? *bias : 0; }
__global__ void scaled(float *out, const float *c, float beta) {
  if (beta != 0)
    *out += beta * *c;
}
__global__ void masked(float *out, const int *mask, const float *extra) {
  if (mask[threadIdx.x])
    *out = *extra;
}
__global__ void counted(float *out, const float *extra, int count) {
  for (int i = 0; i < count; ++i)
    *out += extra[i];
}
__global__ void reduce(const float *in, float *out, int n) {
  float sum = 0;
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    sum += in[i];
  if (threadIdx.x == 0)
    out[blockIdx.x] = sum;
}

void placeholders(float beta, int n) {
  float *out = onDevice(), *unset;
  optional<<<1, 1>>>(out, nullptr);
  scaled<<<1, 1>>>(out, nullptr, 0.f);
  scaled<<<1, 1>>>(out, nullptr, beta);
  masked<<<1, 1>>>(out, onDevice<int>(), nullptr);
  counted<<<1, 1>>>(out, nullptr, 0);
  counted<<<1, 1>>>(out, nullptr, n);
  copy<<<1, 1>>>(nullptr, nullptr, 0);
  counted<<<1, 1>>>(out, nullptr, 4); // expected-warning {{'extra', which is null}}
  copy<<<1, 1>>>(out, NULL, n); // expected-warning {{'out', which is null}}
  reduce<<<1, 32>>>(out, unset, n); // expected-warning {{'out', which was never set}}
  float *maybe = n ? onDevice(n) : nullptr;
  copy<<<1, 1>>>(maybe, out, n);
}

__global__ void byWarp(const float *a, const float *b, float *out) { *out = *(threadIdx.x < 32 ? a : b); }
__global__ void patchedByOneThread(Wrapped *w, float *device) {
  if (threadIdx.x == 0)
    w->p = device;
  __syncthreads();
  *w->p = 0;
}

void threads(float *out) {
  byWarp<<<1, 64>>>(onDevice(), onHost(), out); // expected-warning {{host memory through 'b'}}
  Wrapped host = {onHost()};
  patchedByOneThread<<<1, 64>>>(upload(&host), out);
  viaShared<<<1, 64>>>(onDevice());
}

#define MULTIPLY_ADD(a, b, c) (__mul24((a), (b)) + (c))
__global__ void byMacro(float *p) { p[MULTIPLY_ADD(blockDim.x, blockIdx.x, threadIdx.x)] = 0; }
void parenthesized() {
  byMacro<<<1, 1>>>(onHost()); // expected-warning {{host memory}}
}

#include <cuda_fp16.h>
__global__ void halves(const half2 *in, half2 *out, half *scalar) {
  *out = __hmul2(*in, *in);
  *scalar += __float2half(1);
}
void numberClasses() {
  half2 *device = onDevice<half2>();
  halves<<<1, 1>>>(device, device, onDevice<half>());
  halves<<<1, 1>>>(onHost<half2>(), device, onDevice<half>()); // expected-warning {{'in'}}
  halves<<<1, 1>>>(device, onHost<half2>(), onDevice<half>()); // expected-warning {{'out'}}
  halves<<<1, 1>>>(device, device, onHost<half>()); // expected-warning {{'scalar'}}
}

__global__ void fetch(cudaTextureObject_t texture, float *out) { *out = tex1Dfetch<float>(texture, 0); }
static cudaTextureObject_t textureOver(float *data) {
  cudaResourceDesc resource;
  memset(&resource, 0, sizeof resource);
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear.devPtr = data;
  cudaTextureDesc description = {};
  cudaTextureObject_t texture;
  cudaCreateTextureObject(&texture, &resource, &description, nullptr);
  return texture;
}
void textures(float *out) {
  fetch<<<1, 1>>>(textureOver(onDevice()), out);
  fetch<<<1, 1>>>(textureOver(onHost()), out); // expected-warning {{reads host memory through 'texture'}}
}

__global__ void sparse(cudaTextureObject_t texture, float *out, bool *isResident) {
  *out = tex2D<float>(texture, 0, 0, isResident);
}
__global__ void orFallback(cudaTextureObject_t texture, float *out, const float *fallback) {
  bool isResident = false;
  *out = tex2D<float>(texture, 0, 0, &isResident);
  if (!isResident)
    *out = *fallback;
}
void residency(cudaTextureObject_t texture, float *out) {
  sparse<<<1, 1>>>(texture, out, onDevice<bool>());
  sparse<<<1, 1>>>(texture, out, onHost<bool>()); // expected-warning {{writes host memory through 'isResident'}}
  orFallback<<<1, 1>>>(texture, out, nullptr);
}
