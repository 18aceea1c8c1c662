//===- Torch.inc - Models of PyTorch's tensors ----------------------------===//
//
// A tensor stands as the pointer to its data. Options and devices hold a memory
// type, as memory_type yields it; 4 says that the options name no device. An
// empty tensor's data may be null, so it has no known place.
//
//===----------------------------------------------------------------------===//
"class c10::Device: field(kind)",
"c10::Device::constructor (type: c10::DeviceType, ...): kind = type * 2",
"c10::Device::is_cuda|type (): return kind == 2",
"c10::Device::operator== (other): return (kind < 2) == (other.kind < 2)",
"c10::Device::operator!= (other): return (kind < 2) != (other.kind < 2)",
"c10::Device::is_cpu (): return kind < 2",

"class c10::TensorOptions: field(kind)",
"c10::TensorOptions::constructor (): kind = 4",
"c10::TensorOptions::constructor (x: c10::ScalarType|caffe2::TypeMeta|c10::Layout|c10::MemoryFormat): kind = 4",
"c10::TensorOptions::constructor (device: c10::Device): kind = device.kind",
"c10::TensorOptions::constructor (type: c10::DeviceType, ...): kind = type * 2",
"c10::TensorOptions::dtype|layout|requires_grad|memory_format (x): result.kind = kind",
"c10::TensorOptions::pinned_memory (x): result.kind = usually(kind, 2) == 2 ? kind : 1",
"c10::TensorOptions::device (): result.kind = usually(kind, 0) == 4 ? 0 : kind",
"c10::TensorOptions::device (device: c10::Device): result.kind = usually(kind, 0) == 1 && usually(device.kind, 2) == 0 ? 1 : device.kind",
"c10::TensorOptions::device (type: c10::DeviceType, ...): result.kind = usually(kind, 0) == 1 && usually(type, 1) == 0 ? 1 : type * 2",

"class $tensor at::Tensor|TensorBase: field(data, void); lives(host)",
"$tensor::constructor (other: self): data = other.data",
"$tensor::operator= (other: self): data = other.data; return *this",
"$tensor::set_data|set_ (other: self, ...): data = other.data; return *this",
"$tensor::set_ (...): data = unknown(); return *this",
"$tensor::data_ptr|const_data_ptr|mutable_data_ptr|data (): return data",
"$tensor::options|device (): result.kind = memory_type(data)",
"$tensor::is_cuda (): return memory_type(data) == 2",
"$tensor::type (): return *this",
"at::DeprecatedTypeProperties::is_cuda (): return memory_type(address(*this)) == 2",
"$tensor::is_cpu (): return memory_type(data) < 2",
"$tensor::is_pinned (...): return memory_type(data) == 1",
"$tensor::get_device (): return memory_type(data) < 2 ? -1 : unknown()",
"$tensor::sizes|strides (): return allocate(host)",
"$tensor::accessor (): result.data_ = data; result.sizes_ = allocate(host); result.strides_ = allocate(host)",
"$tensor::packed_accessor*|generic_packed_accessor (): result.data_ = data",

// Views share the data, and so may these.
"$tensor::view*|reshape*|flatten|squeeze|unsqueeze|transpose|t|permute|narrow|slice|select|expand*|as_strided|detach|alias|contiguous|operator[] (...): result.data = data",
"$tensor::zero_|fill_|copy_|add_|mul_|uniform_|normal_|requires_grad_ (...): may_wait(); change(data); return *this",
"$tensor::clone|toType|cumsum|sum|abs|repeat (...): result.data = allocate_as(memory_type(data))",
"at::operator+|operator-|operator*|operator/ (x: at::Tensor, y: c10::Scalar): result.data = allocate_as(memory_type(x.data))",

// Moves.
"$tensor::cuda (): result.data = allocate(device)",
"$tensor::cpu (): may_wait(); result.data = usually(memory_type(data), 2) < 2 ? data : allocate(host)",
"$tensor::pin_memory (...): result.data = allocate(pinned)",
"$tensor::to (type: c10::ScalarType|caffe2::TypeMeta, ...): result.data = data",
"$tensor::to|type_as (other: self, ...): result.data = allocate_as(memory_type(other.data))",
// A copy that does not block lands in pinned memory.
"$tensor::to (place: c10::TensorOptions|c10::Device): may_wait(); result.data = usually(place.kind, 2) == 4 || (usually(place.kind, 2) == 0 && usually(memory_type(data), 2) < 2) ? data : allocate_as(place.kind)",
"$tensor::to (place: c10::TensorOptions|c10::Device, ...): may_wait(); result.data = usually(place.kind, 0) == 2 ? allocate(device) : unknown()",

// Factories.
"$tensor::new_empty|new_zeros|new_ones|new_full (..., options: c10::TensorOptions): result.data = allocate_as(usually(options.kind, 0) == 4 ? memory_type(data) : options.kind)",
"at|torch::empty_like|zeros_like|ones_like|full_like|rand_like|randn_like (like, ..., options: c10::TensorOptions): result.data = allocate_as(usually(options.kind, 0) == 4 ? memory_type(like.data) : options.kind)",
"at|torch::empty|zeros|ones|full|rand|randn|empty_strided (size: c10::ArrayRef, ..., options: c10::TensorOptions): result.data = usually(size.Data[0], 1) ? allocate_as(usually(options.kind, 0) == 4 ? 0 : options.kind) : unknown()",
"at|torch::arange|linspace|eye|randint|randperm|tensor|scalar_tensor (..., options: c10::TensorOptions): result.data = allocate_as(usually(options.kind, 0) == 4 ? 0 : options.kind)",
"at|torch::from_blob (p, ...): result.data = p",

"advice at|torch::* at::Tensor|TensorBase::* (host): use the result of cpu(), or item() for one value",
"advice at::Tensor|TensorBase::sizes|strides (result): pass each size by value, or use packed_accessor32",
"advice at::Tensor|TensorBase::accessor (result): use packed_accessor32 or packed_accessor64, which hold the sizes and strides",
"advice at::Tensor|TensorBase::cpu|to (result): pass the tensor that is on the GPU",
"advice at|torch::* at::Tensor::* (result): give it the device of an input, as with x.options(), or use the result of to(x.device())",
