// Launches whose parameters fit no GPU. Once they pass through a buffer, each
// must still mean what passing by value would.
#include "harness.h"

template <int N> struct Block {
  int first;
  int rest[N - 2];
  int last;
};
using Big = Block<10000>;
using Huge = Block<250000>;

template <class T> __global__ void add(T block, int *out) {
  *out += block.first + block.last;
}

__global__ void addBoth(Big a, char sign, Big b, int *out) {
  *out += a.first + sign * b.last;
}

static Big big;
static Huge huge;

static cudaStream_t newStream() {
  cudaStream_t stream;
  CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return stream;
}

// The host changes the value while earlier launches still wait in the stream.
template <class T> void changeBetweenLaunches(T &block) {
  int *out = deviceInts(1);
  cudaStream_t stream = newStream();
  stall<<<1, 1, 0, stream>>>();
  block.last = 0;
  for (block.first = 1; block.first <= 20; ++block.first)
    add<<<1, 1, 0, stream>>>(block, out);
  expect(fetch(out), 210);
}

void loop() { changeBetweenLaunches(big); }
void megabyte() { changeBetweenLaunches(huge); }

void pinned() {
  Big *block;
  CHECK(cudaMallocHost(&block, sizeof(Big)));
  changeBetweenLaunches(*block);
}

void unbraced() {
  int *out = deviceInts(1);
  big.first = 5, big.last = 2;
  for (int i = 0; i < 4; ++i)
    if (i == 1)
      add<<<1, 1>>>(big, out);
    else if (i == 3)
      addBoth<<<1, 1>>>(big, -1, big, out);
  expect(fetch(out), 10);
}

template <class Body> __global__ void invoke(Body body) { body(); }

void lambdas() {
  int *out = deviceInts(1);
  Big local = {};
  local.first = 4, local.last = 30;
  invoke<<<1, 1>>>([=] __device__() { *out += local.first; });
  invoke<<<1, 1>>>([=] __host__ __device__() { *out += local.last; });
  expect(fetch(out), 34);
}

void streams() {
  int *out = deviceInts(4), next = 0;
  cudaStream_t pool[4] = {newStream(), newStream(), newStream(), newStream()};
  stall<<<1, 1, 0, pool[0]>>>();
  for (big.first = 0; big.first < 16; ++big.first)
    add<<<1, 1, 0, pool[next++ % 4]>>>(big, out + big.first % 4);
  expect(next, 16);
  for (int i = 0; i < 4; ++i)
    expect(fetch(out + i), 24 + 4 * i);
}

static cudaGraph_t capture(cudaStream_t stream, int value, int *out) {
  Big local = {};
  cudaGraph_t graph;
  CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  for (int i = 0; i < 2; ++i) {
    local.first = value + i;
    add<<<1, 1, 0, stream>>>(local, out);
  }
  CHECK(cudaStreamEndCapture(stream, &graph));
  return graph;
}

// The value and even the graph are gone when it is replayed.
void replay() {
  int *out = deviceInts(1);
  cudaStream_t stream = newStream();
  cudaGraph_t graph = capture(stream, 10, out), clone;
  size_t nodes = 0;
  CHECK(cudaGraphGetNodes(graph, nullptr, &nodes));
  expect(nodes, 2);
  cudaGraphExec_t first, second;
  CHECK(cudaGraphClone(&clone, graph));
  CHECK(cudaGraphInstantiateWithFlags(&first, graph, 0));
  CHECK(cudaGraphInstantiateWithFlags(&second, clone, 0));
  CHECK(cudaGraphDestroy(graph));
  CHECK(cudaGraphDestroy(clone));
  for (int i = 0; i < 3; ++i) {
    CHECK(cudaGraphDestroy(capture(stream, 1000, out)));
    CHECK(cudaGraphLaunch(first, stream));
    CHECK(cudaGraphLaunch(second, stream));
  }
  CHECK(cudaGraphExecDestroy(first));
  CHECK(cudaGraphExecDestroy(second));
  expect(fetch(out), 6 * 21);
}

// Capturing again and again must neither mix up values nor leak buffers.
void update() {
  int *out = deviceInts(1);
  cudaStream_t stream = newStream();
  cudaGraphExec_t executable;
  cudaGraph_t graph = capture(stream, 0, out);
  CHECK(cudaGraphInstantiateWithFlags(&executable, graph, 0));
  CHECK(cudaGraphDestroy(graph));
  for (int i = 1; i <= 200; ++i) {
    cudaGraphExecUpdateResultInfo info;
    graph = capture(stream, i, out);
    CHECK(cudaGraphExecUpdate(executable, graph, &info));
    CHECK(cudaGraphDestroy(graph));
    CHECK(cudaGraphLaunch(executable, stream));
  }
  expect(fetch(out), 200 * 202);
#ifdef LAUNCHLINT_UPLOAD_CUH
  unsigned long long used;
  CHECK(cudaMemPoolGetAttribute(launchlint::detail::state().pools[0],
                                cudaMemPoolAttrUsedMemCurrent, &used));
  expect(used < 200 * sizeof(Big), true);
#endif
}

void besideCapture() {
  int *out = deviceInts(1);
  cudaStream_t captured = newStream(), live = newStream();
  cudaGraph_t graph;
  big.first = 7;
  CHECK(cudaStreamBeginCapture(captured, cudaStreamCaptureModeGlobal));
  add<<<1, 1, 0, live>>>(big, out);
  CHECK(cudaStreamEndCapture(captured, &graph));
  expect(fetch(out), 7);
}

void reset() {
  loop();
  CHECK(cudaDeviceReset());
  loop();
}

// With no memory for the buffer the launch does nothing, says so, and leaves
// the device usable.
void outOfMemory() {
  int *out = deviceInts(1);
  cudaMemPoolProps props = {};
  props.allocType = cudaMemAllocationTypePinned;
  props.location.type = cudaMemLocationTypeDevice;
  props.maxSize = 32 << 20;
  cudaMemPool_t small;
  CHECK(cudaMemPoolCreate(&small, &props));
#ifdef LAUNCHLINT_UPLOAD_CUH
  launchlint::detail::state().pools[0] = small;
#endif
  void *taken = nullptr, *more;
  while (cudaMallocFromPoolAsync(&more, 1 << 20, small, 0) == cudaSuccess)
    taken = more;
  cudaGetLastError();
  huge.first = 3;
  add<<<1, 1>>>(huge, out);
  expect(cudaGetLastError(), cudaErrorMemoryAllocation);
  expect(fetch(out), 0);
  CHECK(cudaFreeAsync(taken, 0));
  add<<<1, 1>>>(huge, out);
  expect(fetch(out), 3);
}

void cost() {
  int *out = deviceInts(1);
  measure([&] { add<<<1, 1>>>(big, out); });
  expect(fetch(out), 0);
}

int main(int argc, char **argv) {
  const Case cases[] = {{"loop", loop},
                        {"megabyte", megabyte},
                        {"pinned", pinned},
                        {"unbraced", unbraced},
                        {"lambdas", lambdas},
                        {"streams", streams},
                        {"replay", replay},
                        {"update", update},
                        {"beside-capture", besideCapture},
                        {"reset", reset},
                        {"out-of-memory", outOfMemory},
                        {"upload-40000", cost}};
  return runCase(argc, argv, cases);
}
