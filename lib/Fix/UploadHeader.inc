R"cuda(// Passes a kernel argument in device memory. Written by 'launchlint --fix';
// this file is yours to change. It needs C++11 and CUDA 11.3.
//
//   kernel<<<grid, block, 0, stream>>>(launchlint::upload(table, stream).get());
//
// The kernel sees the value as it was at the launch. The buffer is freed in
// stream order, or with the graph if the stream is being captured. If the
// upload fails, the error is printed and left for cudaGetLastError, and the
// kernel gets a null pointer.

#if defined(__CUDACC__) && !defined(LAUNCHLINT_UPLOAD_CUH)
#define LAUNCHLINT_UPLOAD_CUH

#include <cstdint>
#include <cstdio>
#include <cuda_runtime.h>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

namespace launchlint {
namespace detail {

inline bool ok(cudaError_t error) {
  if (error != cudaSuccess)
    std::fprintf(stderr, "launchlint::upload: %s\n", cudaGetErrorString(error));
  return error == cudaSuccess;
}

struct State {
  std::mutex mutex;
  std::map<int, cudaMemPool_t> pools;
  std::vector<void *> retired; // Buffers whose graphs are gone.
};

inline State &state() {
  static State *const shared = new State; // Graphs may outlive static objects.
  return *shared;
}

// Allows allocation while this or another thread captures some stream.
struct RelaxedCapture {
  cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
  RelaxedCapture() { cudaThreadExchangeStreamCaptureMode(&mode); }
  ~RelaxedCapture() { cudaThreadExchangeStreamCaptureMode(&mode); }
};

// The default pool gives its memory back at each synchronization, which makes
// the next allocation slow. This one keeps it.
inline bool findPool(cudaMemPool_t &pool) {
  cudaMemPoolProps props = {};
  props.allocType = cudaMemAllocationTypePinned;
  props.location.type = cudaMemLocationTypeDevice;
  if (!ok(cudaGetDevice(&props.location.id)))
    return false;
  std::lock_guard<std::mutex> lock(state().mutex);
  cudaMemPool_t &known = state().pools[props.location.id];
  std::uint64_t keep = 64 << 20;
  if (!known && ok(cudaMemPoolCreate(&known, &props)))
    ok(cudaMemPoolSetAttribute(known, cudaMemPoolAttrReleaseThreshold, &keep));
  return (pool = known) != nullptr;
}

inline void *copyToDevice(const void *value, size_t size, cudaStream_t stream) {
  // CUDA reads pageable memory before it returns; the value may be pinned.
  const char *bytes = static_cast<const char *>(value);
  std::vector<char> pageable(bytes, bytes + size);
  cudaMemPool_t pool;
  void *buffer = nullptr;
  if (!findPool(pool) ||
      !ok(cudaMallocFromPoolAsync(&buffer, size, pool, stream)))
    return nullptr;
  if (ok(cudaMemcpyAsync(buffer, pageable.data(), size, cudaMemcpyHostToDevice,
                         stream)))
    return buffer;
  cudaFreeAsync(buffer, stream);
  return nullptr;
}

// CUDA calls this on a thread that must not call CUDA.
inline void CUDART_CB retire(void *buffer) {
  std::lock_guard<std::mutex> lock(state().mutex);
  state().retired.push_back(buffer);
}

// A captured copy would read the host's value at each replay, when it is gone.
// So the copy is made now, outside the graph, and the graph owns the buffer.
inline void *copyForGraph(const void *value, size_t size, cudaGraph_t graph) {
  cudaStream_t side;
  if (!ok(cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking)))
    return nullptr;
  std::vector<void *> retired;
  {
    std::lock_guard<std::mutex> lock(state().mutex);
    retired.swap(state().retired);
  }
  for (void *old : retired)
    ok(cudaFreeAsync(old, side));
  void *buffer = copyToDevice(value, size, side);
  cudaUserObject_t owner;
  bool owned =
      buffer && ok(cudaStreamSynchronize(side)) &&
      ok(cudaUserObjectCreate(&owner, buffer, retire, 1,
                              cudaUserObjectNoDestructorSync)) &&
      ok(cudaGraphRetainUserObject(graph, owner, 1, cudaGraphUserObjectMove));
  ok(cudaStreamDestroy(side));
  return owned ? buffer : nullptr;
}

} // namespace detail

template <class T> class Upload {
public:
  Upload(const T *values, size_t count, cudaStream_t stream) : stream_(stream) {
    static_assert(alignof(T) <= 256, "device memory is aligned to 256 bytes");
    size_t size = count * sizeof(T);
    if (!size)
      return;
    detail::RelaxedCapture relaxed;
    cudaStreamCaptureStatus status;
#if CUDART_VERSION < 12000
    if (!detail::ok(cudaStreamGetCaptureInfo_v2(stream, &status, 0, &graph_)))
#else
    if (!detail::ok(cudaStreamGetCaptureInfo(stream, &status, 0, &graph_)))
#endif
      return;
    captured_ = status != cudaStreamCaptureStatusNone;
    if (!captured_)
      buffer_ = detail::copyToDevice(values, size, stream);
    else if (status == cudaStreamCaptureStatusActive)
      buffer_ = detail::copyForGraph(values, size, graph_);
  }
  Upload(const Upload &) = delete;
  Upload &operator=(const Upload &) = delete;
  ~Upload() {
    detail::RelaxedCapture relaxed;
    if (buffer_ && !captured_)
      detail::ok(cudaFreeAsync(buffer_, stream_));
  }

  T *get() const { return static_cast<T *>(buffer_); }
  // For the array of cudaLaunchKernel, which takes the address of the pointer.
  void *address() { return &buffer_; }

private:
  cudaStream_t stream_;
  cudaGraph_t graph_ = nullptr;
  void *buffer_ = nullptr;
  bool captured_ = false;
};

template <class T>
Upload<const T> upload(const T &value, cudaStream_t stream = 0) {
  return {std::addressof(value), 1, stream};
}

// What the kernel writes to the buffer is lost.
template <class T>
Upload<T> upload_array(T *values, size_t count, cudaStream_t stream = 0) {
  return {values, count, stream};
}

} // namespace launchlint

#endif
)cuda"
