//===- Operands.inc - Operands of NVIDIA's libraries ----------------------===//
//
// On which side the memory behind each pointer parameter must lie. The first
// entry that fits both the function and the parameter decides, so exceptions
// come first. A parameter that no entry fits is not checked.
//
//===----------------------------------------------------------------------===//

// Other libraries with the same prefixes, and those that take host memory.
"operands cublasMp*|cusparseLt*|cublasXt*|cusolverMg*|cusolverSp*Host|cusolverRf*Host (other): *",
// A query for a size may leave its arrays unread.
"operands cusparse*_bufferSize*|cusolver*_bufferSize*|cusolverSp*BufferInfo* (other): *",

// cuBLASLt.
"operands cublasLtMatmul (context): computeDesc",
"operands cublasLtMatmul (scalar): alpha|beta",
"operands cublasLtMatmul|cublasLtMatrixTransform (device): A|B|C|D|workspace",
"operands cublasLt* (other): *",

// cuBLAS: copies and the handle.
"operands cublasSetVector*|cublasGetVectorAsync* (device): devicePtr",
"operands cublasGetVector* (device): x",
"operands cublasSetMatrix* (device): B",
"operands cublasGetMatrix* (device): A",
"operands cublasSetWorkspace (device): workspace",
"operands cublasSet*|cublasGet*|cublasCreate|cublasDestroy|cublasMigrate* (other): *",

// cuBLAS: a routine that builds a rotation overwrites its operands.
"operands cublas*rotmg|cublasRotmgEx (scalar): y1",
"operands cublas*rotg|cublas*rotmg|cublasRotgEx|cublasRotmgEx (result): a|b|c|s|d1|d2|x1|param",

// cuBLAS: batches. The info of getrs, geqrf and gels lies on the host, and so
// do the sizes and factors of a grouped product.
"operands cublas*getrfBatched|cublas*getriBatched|cublas*matinvBatched (device): P|info",
"operands cublas*getrsBatched|cublas*gelsBatched (device): devIpiv|devInfoArray",
"operands cublas*getrfBatched|cublas*getriBatched|cublas*matinvBatched|cublas*trsmBatched* (table): A|B|C|Ainv",
"operands cublas*Batched* (table): Aarray|Barray|Carray|xarray|yarray|TauArray",

// cuBLAS: the rest. The legacy API shares the names, but passes its factors by
// value.
"operands cublasGemmEx*|cublasGemmBatchedEx*|cublasGemmStridedBatchedEx* (type): computeType",
"operands cublasAxpyEx*|cublasScalEx* (type): alphaType",
"operands cublasRotEx* (type): csType",
"operands cublasDotEx*|cublasDotcEx*|cublasNrm2Ex* (type): resultType",
"operands cublas* (context): handle",
"operands cublas* (scalar): alpha|beta|c|s|param",
"operands cublas* (result): result",
"operands cublas* (device): A|AP|B|C|x|y",

// cuSPARSE. A getter writes to the host, and a step that only prepares may
// leave the factors unread.
"operands cusparse*Get*|cusparseSet*|cusparseCreate|cusparseDestroy* (other): *",
"operands cusparse*_preprocess|cusparse*_analysis|cusparse*_workEstimation|cusparse*_estimateMemory (other): alpha|beta",
"operands cusparseSpVV|cusparseSpMV|cusparseSpMM|cusparseSDDMM|cusparseSpSV_solve|cusparseSpSM_solve (type): computeType",
"operands cusparse* (context): handle",
"operands cusparse* (scalar): alpha|beta|c_coeff|s_coeff",
"operands cusparseSpVV|cusparse*_zeroPivot (result): result|position",
"operands cusparseCreate* (other): *Type|*Size|ellCols",
"operands cusparse* (device): bsc*|bsr*|coo*|csc*|csr*|ell*|sell*|indices|values|newValues|xInd|xVal",
"operands cusparse* (device): A|B|C|X|f|x|y|ds|dl|d|du|dw|P|p|nnzPerRow*|coloring|reordering",
"operands cusparse* (device): buffer|pBuffer|pInputBuffer|externalBuffer*|workspace",

// cuSOLVER, dense. The info of a Jacobi method's settings is a handle.
"operands cusolverDnCreate*|cusolverDnDestroy*|cusolverDnX*jSet*|cusolverDnX*jGet* (other): *",
"operands cusolverDn*potrfBatched|cusolverDn*potrsBatched (table): Aarray|A|B",
"operands cusolverDn* (device): A|B|C|D|E|S|T|U|V|VR|VT|W|Srand|Urand|Vrand|d|e|dA|dB|dX|d_*|tau|TAU*",
"operands cusolverDn* (device): ipiv|dipiv|devIpiv|info|devInfo|infoArray",
"operands cusolverDn* (device): work|Work|Workspace|dWorkspace|pBuffer|bufferOnDevice",

// cuSOLVER, sparse.
"operands cusolverSp*csreigvsi (device): x0|mu",
"operands cusolverSp* (device): csr*|b|x|pBuffer",
"operands cusolverRfBatch* (table): csrValA_array|XF_array",
"operands cusolverRf* (device): csr*|P|Q|Temp|XF",

// cuFFT. A descriptor for several devices lies on the host.
"operands cufftExec* (device): idata|odata",
"operands cufftXtExec (device): input|output",
"operands cufftSetWorkArea (device): workArea",

// NCCL.
"operands nccl* (device): sendbuff|recvbuff",
"operands ncclBcast (device): buff",
