//===- RAJA.inc - Models of RAJA ------------------------------------------===//
//
// Views and resources are followed from their source. So is a pattern whose
// policy is the host's, or has parts on both sides.
//
//===----------------------------------------------------------------------===//
"class RAJA::policy::cuda::cuda_exec*|cuda_launch* RAJA::statement::CudaKernel*: space(device)",
"class RAJA::LaunchPolicy camp::list: space_of(...)",
"class RAJA::ExecPolicy RAJA::policy::indexset::ExecPolicy: space_of(1)",
"class RAJA::Span: wraps()",
"RAJA::forall|forall_Icount|kernel*|launch|sort*|stable_sort*|inclusive_scan*|exclusive_scan* (...): only_for(device, 0); run_on_device(...); forget(...)",

// The copy of a reducer points to the original, which the device never reads.
"class $reducer RAJA::Reduce*|MultiReduce* RAJA::reduce::detail::BaseReduce*|BaseMultiReduce*: field(state)",
"$reducer::constructor (...): state = unknown()",
"$reducer::operator+=|operator&=|min*|max*|combine (...): read(this); return *this",

"advice RAJA::forall*|kernel*|launch (this): capture '*this', or copy the members that it needs into local variables",
"advice RAJA::* (memory): allocate it from a RAJA::resources::Cuda, or use a host policy",
