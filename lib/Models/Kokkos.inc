//===- Kokkos.inc - Models of Kokkos --------------------------------------===//
//
// A view's type says where its elements lie, unless it is seen to wrap other
// memory. A pattern under a host policy has no model, and is followed.
//
//===----------------------------------------------------------------------===//
"class Kokkos::HostSpace|Serial|OpenMP|Threads: space(host)",
"class Kokkos::CudaSpace|Cuda: space(device)",
"class Kokkos::CudaUVMSpace: space(managed)",
"class Kokkos::CudaHostPinnedSpace: space(pinned)",
"class Kokkos::RangePolicy|MDRangePolicy|TeamPolicy|WorkGraphPolicy: space_of(execution_space)",

// Views.
"class $view Kokkos::View|DynRankView Kokkos::Experimental::OffsetView: field(data, value_type); space_of(memory_space); wraps()",
"$view::constructor (other: self): data = elements(other)",
"$view::constructor (other: self, ...): data = any(elements(other))",
"$view::constructor (label: text, ...): may_wait(); data = storage()",
"$view::constructor (p: pointer, ...): data = usually(memory_type(p), 4) == 4 ? allocate(unknown) : p",
"$view::constructor (...): may_wait(); data = unknown()",
"$view::operator= (other: self): data = elements(other); return *this",
"$view::operator()|operator[] (index: integer): return *(usually(index, 1) ? any(elements(this)) : elements(this))",
"$view::operator()|operator[]|access (...): return *any(elements(this))",
"$view::data (): return elements(this)",
"$view::assign_data (p): data = usually(memory_type(p), 4) == 4 ? allocate(unknown) : p",
"$view::extent*|stride*|size|span*|is_allocated|begin|end (...): read(this); return data()",
"Kokkos::subview|subdynrankview (v: Kokkos::View|Kokkos::DynRankView, ...): result.data = any(elements(v))",
"Kokkos::create_mirror* (..., v: Kokkos::View|Kokkos::DynRankView): may_wait(); result.data = unknown(); elements(result)",
"Kokkos::deep_copy (..., to: Kokkos::View|Kokkos::DynRankView): may_wait(); touch(...); change(elements(to))",
"Kokkos::resize|realloc (..., v: Kokkos::View|Kokkos::DynRankView): may_wait(); v.data = unknown()",
"Kokkos::DualView::sync*|modify*|clear_sync_state (...): may_wait(); change(elements(d_view)); change(elements(h_view))",
"Kokkos::kokkos_malloc (...): only_for(host, 0); return allocate(host)",
"Kokkos::kokkos_malloc (...): only_for(device, 0); return allocate(device)",
"Kokkos::kokkos_malloc (...): only_for(managed, 0); return allocate(managed)",
"Kokkos::kokkos_malloc (...): only_for(pinned, 0); return allocate(pinned)",
"Kokkos::kokkos_free (p): may_wait(); free(p)",

// Patterns. Each may begin with a label.
"Kokkos::parallel_for (label: text, count: integer, f): only_for(device, f.execution_space, f.device_type.execution_space, Kokkos::DefaultExecutionSpace); queue_on_device(f)",
"Kokkos::parallel_for (count: integer, f): only_for(device, f.execution_space, f.device_type.execution_space, Kokkos::DefaultExecutionSpace); queue_on_device(f)",
"Kokkos::parallel_for|parallel_reduce|parallel_scan (label: text, count: integer, f, ...): only_for(device, f.execution_space, f.device_type.execution_space, Kokkos::DefaultExecutionSpace); run_on_device(f); touch(...); forget(...)",
"Kokkos::parallel_for|parallel_reduce|parallel_scan (count: integer, f, ...): only_for(device, f.execution_space, f.device_type.execution_space, Kokkos::DefaultExecutionSpace); run_on_device(f); touch(...); forget(...)",
"Kokkos::parallel_for|parallel_reduce|parallel_scan (label: text, policy, f, ...): only_for(device, policy); run_on_device(f, tag(policy.work_tag)); touch(...); forget(...)",
"Kokkos::parallel_for|parallel_reduce|parallel_scan (policy, f, ...): only_for(device, policy); run_on_device(f, tag(policy.work_tag)); touch(...); forget(...)",

// Within a team.
"Kokkos::parallel_for|parallel_reduce|parallel_scan (range: Kokkos::Impl::Team*|Kokkos::Impl::ThreadVector*|Kokkos::Team*|Kokkos::ThreadVector*, f, ...): run_here(f); touch(...); forget(...)",
"Kokkos::single (who, f, ...): run_here(f); touch(...)",
"Kokkos::Impl::CudaTeamMember::league_*|team_rank|team_size|team_barrier (): return data()",
"Kokkos::atomic_* (p: pointer, ...): atomic({ read(p); write(p) }); return data()",

"advice Kokkos::parallel_* (this): use KOKKOS_CLASS_LAMBDA, or copy the members that it needs into local variables",
"advice Kokkos::parallel_* (memory): keep the data in a Kokkos::View of the device's memory space, and capture that by value",
"advice Kokkos::View|DynRankView Kokkos::Experimental::OffsetView (host): use a mirror from Kokkos::create_mirror_view_and_copy, or do this in a parallel_for",
"advice Kokkos::View|DynRankView Kokkos::Experimental::OffsetView (result): use the device's view here and Kokkos::deep_copy between the two, or run in a host execution space",
