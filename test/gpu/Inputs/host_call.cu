// nvcc only warns of this call. MENDED follows the advice of the finding.
#include "harness.h"

#if MENDED
__host__ __device__
#endif
int square(int x) { return x * x; }

template <class F> __global__ void once(F f) { f(); }

static void hostFunction() {
  int *out = deviceInts(1);
  once<<<1, 1>>>([=] __host__ __device__() { *out = square(7); });
  expect(fetch(out), 49);
}

int main(int argc, char **argv) {
  const Case cases[] = {
      {"host-function", hostFunction},  // fails: got 0|illegal instruction|launch failure
  };
  return runCase(argc, argv, cases);
}
