//===- AMReX.inc - Models of AMReX ----------------------------------------===//
//
// An arena stands as an object in the memory that it hands out. PODVector is one
// of the sequences in Containers.inc. A build without a GPU has no
// ExecutionConfig, and there the loops are followed on the host.
//
//===----------------------------------------------------------------------===//
"class amrex::ArenaAllocator|AsyncArenaAllocator: space(arena)",
"class amrex::DeviceArenaAllocator: space(device)",
"class amrex::PinnedArenaAllocator: space(pinned)",
"class amrex::ManagedArenaAllocator: space(managed)",
"class amrex::PolymorphicArenaAllocator: space(unknown)",
"amrex::PODVector::dataPtr (): return elements(this)",
"amrex::The_Arena|The_Device_Arena|The_Async_Arena (): return allocate(arena)",
"amrex::The_Managed_Arena (): return allocate(managed)",
"amrex::The_Pinned_Arena (): return allocate(pinned)",
"amrex::The_Cpu_Arena (): return allocate(host)",
"amrex::Arena::alloc (bytes): return allocate_in(this)",
"amrex::Arena::free (p): may_wait(); discard(p)",
"amrex::Arena::isDeviceAccessible (): return memory_type(this) != 0",
"amrex::Arena::isPinned (): return memory_type(this) == 1",
"amrex::Arena::isDevice|isManaged (): return memory_type(this) < 2 ? 0 : unknown()",

// FABs. Without an arena they use The_Arena.
"amrex::FArrayBox|IArrayBox::constructor (box, count: integer, arena: amrex::Arena): m_arena = arena; dptr = arena ? allocate_in(arena) : allocate(arena)",
"amrex::FArrayBox|IArrayBox::constructor (box, count: integer, alloc: integer, shared, arena): m_arena = arena; dptr = arena ? allocate_in(arena) : allocate(arena)",
"amrex::FArrayBox|IArrayBox|BaseFab::destructor (): read(this)",
"amrex::MultiFab|iMultiFab::constructor (boxes: amrex::BoxArray, ..., info: amrex::MFInfo): m_dallocator.m_arena = info.arena ? info.arena : allocate(arena)",
"amrex::FabArray::array|const_array (...): result.p = allocate_in(m_dallocator.m_arena)",
"class amrex::Geometry|CoordSys: lives(host)",

// Loops and reductions.
"class amrex::Gpu::ExecutionConfig: space(device)",
"amrex::ParallelFor (count: integer, f): only_for(device, amrex::Gpu::ExecutionConfig); queue_on_device(f)",
"amrex::ParallelFor|ParallelForRNG|For|launch|single_task|ParReduce|ReduceSum|ReduceMin|ReduceMax|ReduceLogicalAnd|ReduceLogicalOr amrex::experimental::ParallelFor amrex::ReduceOps::eval amrex::Reduce::Sum|Min|Max|MinMax|AnyOf amrex::Scan::PrefixSum|InclusiveSum|ExclusiveSum (...): only_for(device, amrex::Gpu::ExecutionConfig); run_on_device(...)",
"amrex::HostDeviceParallelFor|HostDeviceFor (...): only_for(device, amrex::Gpu::ExecutionConfig); if (usually(amrex::Gpu::in_launch_region, 1)) run_on_device(...) else forget(...)",

"advice amrex::Geometry|CoordSys (result): capture the result of CellSizeArray(), ProbLoArray() or data(), which are values",
"advice amrex::ParallelFor*|For|launch|HostDevice*|single_task|ParReduce|Reduce* amrex::ReduceOps|Reduce|Scan|experimental::* (this): copy the members that it needs into local variables before the loop",
"advice amrex::ParallelFor*|For|launch|HostDevice*|single_task|ParReduce|Reduce* amrex::ReduceOps|Reduce|Scan|experimental::* (memory): keep the data in a Gpu::DeviceVector or Gpu::DeviceScalar; a few constants can go in a GpuArray, as from CellSizeArray()",
"advice amrex::FArrayBox|IArrayBox amrex::Arena::alloc amrex::FabArray::* (result): allocate it from The_Arena(), The_Async_Arena() or The_Pinned_Arena()",
