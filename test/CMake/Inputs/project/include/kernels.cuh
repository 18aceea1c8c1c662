#pragma once

struct Table {
  float values[TABLE_SIZE];
};

static __global__ void fill(float *out) { out[threadIdx.x] = 1; }

template <class Body> __global__ void forEachKernel(Body body) { body(threadIdx.x); }

template <class Body> void forEach(int count, Body body) { forEachKernel<<<1, count>>>(body); }
