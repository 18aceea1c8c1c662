// A stream's callback runs on the host, at some later time.
// RUN: %verify %s
#include "Inputs/common.h"

static float total;
static void add(void *data) { total += *static_cast<float *>(data); }
static void addAfter(cudaStream_t, cudaError_t, void *data) { add(data); }

void givenDeviceMemory(cudaStream_t stream) {
  cudaLaunchHostFunc(stream, add, onDevice()); // expected-warning {{host code reads device memory}}
  cudaStreamAddCallback(stream, addAfter, onDevice(), 0); // expected-warning {{host code reads device memory}}
}

void givenWhatTheKernelWrote(cudaStream_t stream) {
  float *managed;
  cudaMallocManaged(&managed, 128);
  fill<<<1, 32, 0, stream>>>(managed);
  cudaLaunchHostFunc(stream, add, managed);
  cudaStreamAddCallback(stream, addAfter, managed, 0);
}

struct Job {
  float *input, *output;
};
static void readOutput(void *job) { add(static_cast<Job *>(job)->output); }
static void prepare(void *job) { static_cast<Job *>(job)->input = onDevice(); }
static void release(void *data) { std::free(data); }

void throughItsContext(cudaStream_t stream) {
  Job bad = {nullptr, onDevice()}, good = {onDevice(), onHost()};
  cudaLaunchHostFunc(stream, readOutput, &good);
  cudaLaunchHostFunc(stream, readOutput, &bad); // expected-warning {{host code reads device memory}}
}

// The graph runs it only after the job has changed.
void changedMeanwhile(cudaStream_t stream) {
  Job job = {nullptr, onDevice()};
  cudaGraph_t graph;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cudaLaunchHostFunc(stream, readOutput, &job);
  cudaStreamEndCapture(stream, &graph);
  job.output = onHost();
}

void setByCallback(cudaStream_t stream) {
  Job job = {};
  cudaLaunchHostFunc(stream, prepare, &job);
  cudaStreamSynchronize(stream);
  fill<<<1, 32>>>(job.input);
}

void releasedLater(cudaStream_t first, cudaStream_t stream) {
  float *host = onHost();
  cudaLaunchHostFunc(stream, release, host);
  cudaMemcpyAsync(onDevice(), host, 4, cudaMemcpyHostToDevice, first);
}
