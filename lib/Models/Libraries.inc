//===- Libraries.inc - The handles of NVIDIA's libraries ------------------===//
//
// What a handle remembers decides on which side some operands must lie.
//
//===----------------------------------------------------------------------===//

// A library's context holds its pointer mode, and then the type of its scalars.
"cublasCreate|cusparseCreate (out): may_wait(); *out = allocate(context); **out = 0; return 0",
"cublasSetPointerMode|cusparseSetPointerMode (handle, mode): *handle = mode; return 0",
"cublasGetPointerMode|cusparseGetPointerMode (handle, out): *out = *handle; return 0",
"cublasLtMatmulDescCreate (out, compute, scale): let made = allocate(context); *made = 0; made[8] = scale; *out = made; return 0",

// Attribute 1 is the type of the scalars, and 2 the pointer mode.
"cublasLtMatmulDescSetAttribute (descriptor, attribute, ...): if (attribute < 3) forget(descriptor); return 0",

// A generator's context says whether it is for the device.
"curandCreateGenerator (out, kind): *out = allocate(context); **out = 1; return 0",
"curandCreateGeneratorHost (out, kind): *out = allocate(context); **out = 0; return 0",
"curandSet* (generator, ...): return 0",
"curandGenerate|curandGenerateL*|curandGenerateUniform*|curandGenerateNormal*|curandGeneratePoisson* (generator, out, ...): if (usually(*generator, 0)) run_on_device(out); change(out); may_wait(); return 0",
