//===- Cuda.inc - Models of the CUDA runtime, driver and device library ---===//
//
// Names are matched without the suffixes that macros add, such as _v2 and
// _ptsz. Calls are taken to succeed.
//
//===----------------------------------------------------------------------===//

// Allocation.
"cudaMalloc|cuMemAlloc (out, bytes): *out = allocate(device, bytes); return 0",
"cudaMallocAsync|cudaMallocFromPoolAsync|cuMemAllocAsync|cuMemAllocFromPoolAsync "
    "(out, bytes, ...): *out = allocate_async(device, bytes); return 0",
"cudaMallocPitch|cuMemAllocPitch (out, pitch, ...): write(pitch, 8); *out = "
    "allocate(device); return 0",
"cudaMalloc3D (out, extent): write(out, sizeof(*out)); out->ptr = "
    "allocate(device); return 0",
"cudaMallocHost|cudaHostAlloc|cuMemAllocHost|cuMemHostAlloc (out, bytes, ...): "
    "may_wait(); *out = allocate(pinned, bytes); return 0",
"cudaMallocManaged|cuMemAllocManaged (out, bytes, ...): *out = "
    "allocate(managed, bytes); return 0",
"cudaMallocArray|cudaMalloc3DArray|cuArrayCreate|cuArray3DCreate (out, ...): "
    "*out = allocate(handle); return 0",
"cudaGraphicsResourceGetMappedPointer|cuGraphicsResourceGetMappedPointer (out, bytes, resource): write(bytes, 8); *out = allocate(device); return 0",
"cudaIpcOpenMemHandle|cuIpcOpenMemHandle|cuMemAddressReserve|cudaExternalMemoryGetMappedBuffer|cudaMemPoolImportPointer (out, ...): *out = allocate(device); return 0",
"cudaGraphAddMemAllocNode|cuGraphAddMemAllocNode (node, graph, after, count, p): write(node, 8); forget(graph); p->dptr = allocate_async(device, p->bytesize); return 0",
"thrust::device_malloc (count): return allocate(device)",
"thrust::device_free (p): wait(); free_as(device, address(p))",
"cub::CachingDeviceAllocator::DeviceAllocate (out: pointer, bytes, ...): may_wait(); *out = allocate(device); return 0",
"cub::CachingDeviceAllocator::DeviceAllocate (device, out, bytes, ...): may_wait(); *out = allocate(device); return 0",
"cub::CachingDeviceAllocator::DeviceFree (..., p: pointer): may_wait(); discard(p); return 0",
"cudaFree|cuMemFree (p): may_wait(); free_as(device, p); return 0",
"cudaFreeHost|cuMemFreeHost (p): may_wait(); free_as(pinned, p); return 0",
"cudaFreeArray|cuArrayDestroy (p): may_wait(); free_as(handle, p); return 0",
"cudaFreeAsync|cuMemFreeAsync (p, stream): free_async(p); return 0",
"cudaHostRegister|cuMemHostRegister (p, bytes, flags): may_wait(); register(p, bytes); return 0",
"cudaHostUnregister|cuMemHostUnregister (p): may_wait(); unregister(p); return 0",

// The call fails for memory that is not mapped.
"cudaHostGetDevicePointer|cuMemHostGetDevicePointer (out, p, flags): *out = "
    "memory_type(p) == 1 ? p : unknown(); return unknown()",

// Copies and fills. Directions are numbered as cudaMemcpyKind, where 4 leaves it to the pointers.
"cudaMemcpy (to, from, bytes, kind): runtime_copy(to, from, bytes, kind); return 0",
"cudaMemcpyAsync (to, from, bytes, kind, stream): runtime_copy(to, from, bytes, kind, stream); return 0",
"cuMemcpy (to, from, bytes): runtime_copy(to, from, bytes, 4); return 0",
"cuMemcpyHtoD (to, from, bytes): runtime_copy(to, from, bytes, 1); return 0",
"cuMemcpyDtoH (to, from, bytes): runtime_copy(to, from, bytes, 2); return 0",
"cuMemcpyDtoD (to, from, bytes): runtime_copy(to, from, bytes, 3); return 0",
"cuMemcpyAsync|cuMemcpyHtoDAsync|cuMemcpyDtoHAsync|cuMemcpyDtoDAsync (to, from, bytes, stream): runtime_copy(to, from, bytes, 4, stream); return 0",
"cudaMemcpyPeer*|cuMemcpyPeer* (to, to_device, from, from_device, bytes, ...): may_wait(); runtime_copy(to, from, bytes, 3); may_wait(); return 0",
"cudaMemcpyToSymbol (to, from, bytes, offset, kind): runtime_copy(symbol(to) + offset, from, bytes, kind); return 0",
"cudaMemcpyToSymbolAsync (to, from, bytes, offset, kind, stream): runtime_copy(symbol(to) + offset, from, bytes, kind, stream); return 0",
"cudaMemcpyFromSymbol (to, from, bytes, offset, kind): runtime_copy(to, symbol(from) + offset, bytes, kind); return 0",
"cudaMemcpyFromSymbolAsync (to, from, bytes, offset, kind, stream): runtime_copy(to, symbol(from) + offset, bytes, kind, stream); return 0",
"cudaGraphAddMemcpyNodeToSymbol (node, graph, after, count, to, ...): write(node, 8); forget(graph, symbol(to)); return unknown()",
"cudaGraphMemcpyNodeSetParamsToSymbol (node, to, ...): forget(symbol(to)); return unknown()",
"cudaGraphExecMemcpyNodeSetParamsToSymbol (exec, node, to, ...): forget(exec, symbol(to)); return unknown()",

// Rows keep their places only if the two pitches are equal.
"cudaMemcpy2D (to, to_pitch, from, from_pitch, width, height, kind): change(to); runtime_copy(to, from, to_pitch == from_pitch && width == to_pitch ? width * height : width + 0, kind); return 0",
"cudaMemcpy2DAsync (to, to_pitch, from, from_pitch, width, height, kind, stream): change(to); runtime_copy(to, from, to_pitch == from_pitch && width == to_pitch ? width * height : width + 0, kind, stream); return 0",
"cudaMemcpy3D|cudaMemcpy3DAsync|cudaMemcpy3DPeer|cudaMemcpy3DPeerAsync (p, ...): may_wait(); change(p->dstPtr.ptr); return 0",
"cuMemcpy2D*|cuMemcpy3D|cuMemcpy3DAsync|cuMemcpy3DPeer* (p, ...): may_wait(); change(p->dstDevice); change(p->dstHost); return 0",
"cudaMemcpyBatchAsync|cuMemcpyBatchAsync|cudaMemcpy3DBatchAsync|cuMemcpy3DBatchAsync (targets, ...): may_wait(); forget(targets); return 0",
"cudaMemset|cuMemsetD8 (p, byte, bytes): runtime_fill(p, bytes); return 0",
"cudaMemsetAsync|cuMemsetD8Async (p, byte, bytes, stream): runtime_fill(p, bytes, stream); return 0",
"cudaMemset2D*|cuMemsetD* (p, ...): may_wait(); runtime_fill(p, input()); may_wait(); return 0",
"cudaMemset3D* (p, ...): may_wait(); change(p.ptr); return 0",
"cuStreamWriteValue32|cuStreamWriteValue64 (stream, p, ...): may_wait(); change(p, 8); return 0",
"cudaMemPrefetchAsync (p, bytes, device, stream): order(stream, stream); return 0",
"cudaMemPrefetchAsync (p, bytes, place, flags, stream): order(stream, stream); return 0",
"cudaStreamAttachMemAsync (stream, ...): order(stream, stream); return 0",
"cudaMemAdvise (...): return 0",

// Questions.
"cudaGetSymbolAddress (out, name): *out = symbol(name); return 0",
"cudaOccupancy* (...): touch(...); return unknown()",
"cudaGetFuncBySymbol|cudaGetKernel (out, kernel): *out = kernel; return 0",
"cudaPointerGetAttributes (out, p): write(out, sizeof(*out)); let type = "
    "memory_type(p); out->type = type; out->devicePointer = type ? p : 0; "
    "return unknown()",

// The program asks what kind of memory this is, and we cannot follow the answer.
"cuPointerGetAttribute*|cudaHostGetFlags (...): escape(...); return unknown()",

// Attributes 88 and 100 are PageableMemoryAccess and ...UsesHostPageTables.
"cudaDeviceGetAttribute|cuDeviceGetAttribute (out, attribute, device): *out = "
    "attribute == 88 || attribute == 100 ? pageable() : unknown(); return 0",
"cudaDeviceProp::pageableMemoryAccess* (): return pageable()",

// A texture over linear or pitched memory stands for the pointer behind it.
"cudaCreateTextureObject (out, resource, ...): *out = 1 < resource->resType ? "
    "resource->res.linear.devPtr : unknown(); return 0",

// Devices and streams.
"cudaSetDevice (device): select_device(device); return 0",
"cuCtxSetCurrent|cuCtxPushCurrent (context): select_device(); return 0",
"cudaDeviceReset|cudaThreadExit (): wait(); reset(); return 0",
"cudaDeviceSynchronize|cudaThreadSynchronize|cuCtxSynchronize (): wait(); "
    "return 0",
"cudaGetLastError|cudaPeekAtLastError (): return 0",
"cudaFuncSetAttribute|cuFuncSetAttribute|cudaKernelSetAttributeForDevice (kernel, attribute, value, ...): configure(kernel, attribute, value); return unknown()",
"cuKernelSetAttribute (attribute, value, kernel, device): configure(kernel, attribute, value); return unknown()",

// In place of a size, a stream has its flags. An event is like a stream that does not block.
"cudaStreamCreate (out): *out = allocate(context, 0); return 0",
"cudaStreamCreateWithFlags|cudaStreamCreateWithPriority|cuStreamCreate|cuStreamCreateWithPriority (out, flags, ...): *out = allocate(context, flags); return 0",
"cudaEventCreate|cudaEventCreateWithFlags|cuEventCreate (out, ...): *out = allocate(context, 1); return 0",
"cudaStreamSynchronize|cuStreamSynchronize|cudaEventSynchronize|cuEventSynchronize (handle): wait(handle); return 0",
"cudaStreamQuery|cuStreamQuery|cudaEventQuery|cuEventQuery (handle): wait(handle); return unknown()",
"cudaEventRecord|cudaEventRecordWithFlags|cuEventRecord (event, stream, ...): order(event, stream); return 0",
"cudaStreamWaitEvent|cuStreamWaitEvent (stream, event, ...): order(stream, event); return 0",

// A callback runs on the host when the stream gets there, and may wait for a signal.
"cudaLaunchHostFunc|cuLaunchHostFunc (stream, f, data): may_wait(); signal(read(unknown())); later(invoke(f, data)); escape(data); return 0",
"cudaStreamAddCallback|cuStreamAddCallback (stream, f, data, flags): may_wait(); signal(read(unknown())); later(invoke(f, stream, unknown(), data)); escape(data); return 0",
"cudaGraphAddHostNode|cuGraphAddHostNode (node, graph, after, count, p): write(node, 8); forget(graph); may_wait(); add_host_node(invoke(p->fn, p->userData)); escape(p->userData); return 0",
"cudaGraphHostNodeSetParams|cuGraphHostNodeSetParams (node, p): may_wait(); add_host_node(invoke(p->fn, p->userData)); escape(p->userData); return 0",
"cudaGraphExecHostNodeSetParams|cuGraphExecHostNodeSetParams (exec, node, p): forget(exec); may_wait(); add_host_node(invoke(p->fn, p->userData)); escape(p->userData); return 0",

// Launches.
"cudaLaunchKernel|cudaLaunchCooperativeKernel (kernel, grid, block, arguments, "
    "shared, stream): launch(kernel, grid, block, shared, stream, arguments); "
    "return unknown()",

// Attribute 4 is the size of a cluster.
"cudaLaunchKernelExC (config, kernel, arguments): if (usually(config->numAttrs, 0) && usually(config->attrs->id, 0) == 4) cluster(config->attrs->val.clusterDim.x, config->attrs->val.clusterDim.y, config->attrs->val.clusterDim.z); launch(kernel, "
    "config->gridDim, config->blockDim, config->dynamicSmemBytes, "
    "config->stream, arguments); return unknown()",
"cuLaunchCooperativeKernel (kernel, gx, gy, gz, bx, by, bz, shared, stream, "
    "arguments): launch(kernel, dim(gx, gy, gz), dim(bx, by, bz), shared, "
    "stream, arguments); return unknown()",

// In 'extra', 1 is CU_LAUNCH_PARAM_BUFFER_POINTER.
"cuLaunchKernel (kernel, gx, gy, gz, bx, by, bz, shared, stream, arguments, "
    "extra): if (arguments || !extra) launch(kernel, dim(gx, gy, gz), dim(bx, "
    "by, bz), shared, stream, arguments) else launch_buffer(kernel, dim(gx, "
    "gy, gz), dim(bx, by, bz), shared, stream, extra[0] == 1 ? extra[1] : "
    "extra[2] == 1 ? extra[3] : unknown()); return unknown()",
"cuLaunchKernelEx (c, kernel, arguments, extra): if (arguments || !extra) "
    "launch(kernel, dim(c->gridDimX, c->gridDimY, c->gridDimZ), "
    "dim(c->blockDimX, c->blockDimY, c->blockDimZ), c->sharedMemBytes, "
    "c->hStream, arguments) else launch_buffer(kernel, dim(c->gridDimX, "
    "c->gridDimY, c->gridDimZ), dim(c->blockDimX, c->blockDimY, c->blockDimZ), "
    "c->sharedMemBytes, c->hStream, extra[0] == 1 ? extra[1] : extra[2] == 1 ? "
    "extra[3] : unknown()); return unknown()",

// A graph's handle points to the number of its recording. Any call without a
// model makes that unknown.
"cudaStreamBeginCapture|cuStreamBeginCapture (stream, mode): "
    "begin_capture(stream); return 0",
"cudaStreamBeginCaptureToGraph|cuStreamBeginCaptureToGraph (stream, graph, "
    "...): forget(graph); begin_capture(stream); return 0",
"cudaStreamEndCapture|cuStreamEndCapture (stream, out): *out = "
    "allocate(handle); **out = end_capture(stream); return 0",
"cudaGraphInstantiate*|cuGraphInstantiate* (out, graph, ...): touch(...); *out "
    "= allocate(handle); **out = *graph; return 0",
"cudaGraphExecUpdate|cuGraphExecUpdate (exec, graph, ...): touch(...); *exec = "
    "*graph; return unknown()",
"cudaGraphLaunch|cuGraphLaunch (exec, stream): replay(*exec); may_wait(); return 0",
"cudaGraphAddKernelNode (node, graph, after, count, p): write(node, 8); "
    "forget(graph); add_node(p->func, p->gridDim, p->blockDim, "
    "p->sharedMemBytes, p->kernelParams); return unknown()",
"cudaGraphKernelNodeSetParams (node, p): add_node(p->func, p->gridDim, "
    "p->blockDim, p->sharedMemBytes, p->kernelParams); return unknown()",
"cudaGraphExecKernelNodeSetParams (exec, node, p): forget(exec); "
    "add_node(p->func, p->gridDim, p->blockDim, p->sharedMemBytes, "
    "p->kernelParams); return unknown()",
"cuGraphAddKernelNode (node, graph, after, count, p): write(node, 8); "
    "forget(graph); add_node(p->func, dim(p->gridDimX, p->gridDimY, "
    "p->gridDimZ), dim(p->blockDimX, p->blockDimY, p->blockDimZ), "
    "p->sharedMemBytes, p->kernelParams); return unknown()",
"cuGraphKernelNodeSetParams (node, p): add_node(p->func, dim(p->gridDimX, "
    "p->gridDimY, p->gridDimZ), dim(p->blockDimX, p->blockDimY, p->blockDimZ), "
    "p->sharedMemBytes, p->kernelParams); return unknown()",
"cuGraphExecKernelNodeSetParams (exec, node, p): forget(exec); "
    "add_node(p->func, dim(p->gridDimX, p->gridDimY, p->gridDimZ), "
    "dim(p->blockDimX, p->blockDimY, p->blockDimZ), p->sharedMemBytes, "
    "p->kernelParams); return unknown()",

// A kernel node has type 0. Other nodes may write to their parameters.
"cudaGraphAddNode (node, graph, after, count, p): write(node, 8); "
    "forget(graph); if (p->type) forget(p) else add_node(p->kernel.func, "
    "p->kernel.gridDim, p->kernel.blockDim, p->kernel.sharedMemBytes, "
    "p->kernel.kernelParams); return unknown()",
"cudaGraphAddNode (node, graph, after, edges, count, p): write(node, 8); "
    "forget(graph); if (p->type) forget(p) else add_node(p->kernel.func, "
    "p->kernel.gridDim, p->kernel.blockDim, p->kernel.sharedMemBytes, "
    "p->kernel.kernelParams); return unknown()",

// Device code: the built-in variables, as Clang declares them.
"__cuda_builtin_threadIdx_t::__fetch_builtin_x (): return geometry(0, 0)",
"__cuda_builtin_threadIdx_t::__fetch_builtin_y (): return geometry(0, 1)",
"__cuda_builtin_threadIdx_t::__fetch_builtin_z (): return geometry(0, 2)",
"__cuda_builtin_blockIdx_t::__fetch_builtin_x (): return geometry(1, 0)",
"__cuda_builtin_blockIdx_t::__fetch_builtin_y (): return geometry(1, 1)",
"__cuda_builtin_blockIdx_t::__fetch_builtin_z (): return geometry(1, 2)",
"__cuda_builtin_blockDim_t::__fetch_builtin_x (): return geometry(2, 0)",
"__cuda_builtin_blockDim_t::__fetch_builtin_y (): return geometry(2, 1)",
"__cuda_builtin_blockDim_t::__fetch_builtin_z (): return geometry(2, 2)",
"__cuda_builtin_gridDim_t::__fetch_builtin_x (): return geometry(3, 0)",
"__cuda_builtin_gridDim_t::__fetch_builtin_y (): return geometry(3, 1)",
"__cuda_builtin_gridDim_t::__fetch_builtin_z (): return geometry(3, 2)",

// Device code: loads, stores and atomics.
"__ldg|__ldca|__ldcg|__ldcs|__ldcv|__ldlu|__nvvm_ldg*|__nvvm_ldu* (p, ...): "
    "return *p",
"__stcg|__stcs|__stwb|__stwt (p: pointer, ...): write(p, sizeof(*p))",
"atomicAdd_system|atomicSub_system|atomicExch_system|atomicCAS_system|atomicInc_system|atomicDec_system|atomicMin_system|atomicMax_system|atomicAnd_system|atomicOr_system|atomicXor_system|__sync_*|__nv_atomic* (p: pointer, ...): signal(write(p, sizeof(*p))); return data()",
"atomic*|__nvvm_atom* (p: pointer, ...): atomic(write(p, sizeof(*p))); return data()",

// A texture of zero is a placeholder, not a null pointer.
"tex1Dfetch|tex2D (texture: integer, ...): if (texture) read(texture); touch(...); return data()",
"__launchlint_texel (texel, ...): write(texel, sizeof(*texel)); touch(...)",
"class cuda::atomic_ref cuda::std::atomic_ref: field(target, 0)",
"cuda::atomic_ref::constructor cuda::std::atomic_ref::constructor (object): "
    "target = &object",
"cuda::atomic_ref::load|conversion|wait "
    "cuda::std::atomic_ref::load|conversion|wait (...): signal(read(target)); return "
    "data()",
"cuda::atomic_ref::* cuda::std::atomic_ref::* (...): signal(write(target, "
    "sizeof(*target))); touch(...); return data()",
"cuda::atomic::load|conversion|wait cuda::std::atomic::load|conversion|wait "
    "(...): signal(read(this)); return data()",
"cuda::atomic::store|exchange|fetch_*|compare_*|operator+*|operator-*|operator= "
    "cuda::std::atomic::store|exchange|fetch_*|compare_*|operator+*|operator-*|operator= (...): "
    "signal(write(this, sizeof(*this))); touch(...); return data()",

// Device code: asynchronous copies and matrices.
"__pipeline_memcpy_async cuda::memcpy_async cooperative_groups::memcpy_async "
    "(...): touch(...); return data()",
"nvcuda::wmma::load_matrix_sync (fragment, p, ...): read(p); write(&fragment, "
    "sizeof(fragment))",
"nvcuda::wmma::store_matrix_sync (p, ...): write(p)",

// The functions of these differ in each pass, and all simply read or write
// what they are given.
"class __half*|__nv_bfloat*|__nv_fp*: number()",
