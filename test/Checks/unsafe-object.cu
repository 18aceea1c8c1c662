// The wording and the notes of unsafe-object, which offers no fix. test/Memory
// holds its variants.
// RUN: not %launchlint %s | grep -v '^ ' | FileCheck %s --implicit-check-not=warning: --implicit-check-not=fix:

struct Shape {
  __host__ __device__ virtual float area() const { return 0; }
};
template <class T> __global__ void take(T value) {}
__global__ void area(const Shape *shape, float *out) { *out = shape->area(); }

void virtuals(float *out) {
  Shape shape, *device;
  take<<<1, 1>>>(shape);
  // CHECK: cu:[[@LINE-1]]:3: warning: kernel 'take' receives an object of class 'Shape' by value in 'value', and it has virtual functions [launchlint-unsafe-object]
  // CHECK-NEXT: cu:6:37: note: the copy keeps the host's table of these functions
  // CHECK-NEXT: note: remove 'virtual', or construct the object in device code
  cudaMalloc(&device, sizeof shape);
  cudaMemcpy(device, &shape, sizeof shape, cudaMemcpyHostToDevice);
  area<<<1, 1>>>(device, out);
  // CHECK: cu:[[@LINE-1]]:3: warning: kernel 'area' calls a virtual function through 'shape' on an object that the host constructed
  // CHECK: cu:[[@LINE-3]]:3: note: 'cudaMemcpy' copies it to the device bit for bit here
  // CHECK-NEXT: note: called on the device here
  // CHECK-NEXT: cu:[[@LINE-11]]:9: note: 'Shape' is constructed here, with the host's virtual table
}

struct Owner {
  float *data;
  Owner() { cudaMalloc(&data, 4); }
  ~Owner() { cudaFree(data); }
};
void shallow() {
  Owner owner;
  take<<<1, 1>>>(owner.data);
  take<<<1, 1>>>(owner);
  // CHECK: cu:[[@LINE-1]]:18: warning: the copy of 'Owner' made to launch kernel 'take' frees memory that the original still owns
  // CHECK: cu:[[@LINE-7]]:14: note: the copy's destructor frees it here, when the call ends
  // CHECK-NEXT: note: pass the pointer, or a view that owns nothing
}

struct HostOnly {
  int operator()() const { return 1; }
};
struct Both {
  __host__ __device__ int operator()() const { return 1; }
};
struct Constant {
  constexpr int operator()() const { return 1; }
};
template <class F> __host__ __device__ int invoke(F f) { return f(); }
template <class F> __global__ void run(F f, int *out) { *out = invoke(f); }
void functors(int *out) {
  run<<<1, 1>>>(Both(), out);
  run<<<1, 1>>>(Constant(), out);
  take<<<1, 1>>>(HostOnly());
  run<<<1, 1>>>(HostOnly(), out);
  // CHECK: cu:[[@LINE-1]]:3: warning: kernel 'run' calls 'HostOnly::operator()', which is compiled for the host only
  // CHECK-NEXT: note: called on the device here
  // CHECK-NEXT: note: declared here without __device__
}
