#pragma once
namespace library {
template <class F> __global__ void run(int count, F body) {}
template <class F> void dispatch(const F &body) { run<<<1, 1>>>(1, body); }
template <class F> void forEach(F body) { dispatch(body); }
} // namespace library
