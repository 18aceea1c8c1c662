//===- HostPointer.cpp - The host-pointer check ---------------------------===//
//
// Host memory that device code dereferences.
//
//===----------------------------------------------------------------------===//

#include "Checks/PointerChecks.h"

namespace launchlint {

static std::string remedyFor(const Hazard &H) {
  if (H.IsCapture && llvm::StringRef(H.Path).ends_with("this"))
    return "capture '*this', or copy the members it needs into local variables";
  switch (H.Source.Kind) {
  case OriginKind::Variable:
  case OriginKind::Temporary:
    return H.IsCapture ? "capture by value, or keep the data in memory from "
                         "cudaMalloc or cudaMallocManaged"
                       : "pass the value itself, or keep it in memory from "
                         "cudaMalloc or cudaMallocManaged";
  case OriginKind::Global:
    return "declare it __managed__, or copy it to memory from cudaMalloc";
  case OriginKind::Container:
    return "copy the elements to the device, or give the container an "
           "allocator of managed memory";
  default:
    return "use cudaMalloc and copy the data, or cudaMallocManaged";
  }
}

std::optional<Finding> checkHostPointer(const Hazard &H) {
  if (H.Kind != Hazard::Type::HostMemory)
    return std::nullopt;
  Finding F = tracedFinding(Check::HostPointer, H,
                            actionOf(H) + " host memory through " + pathOf(H));
  if (!H.Access.isValid())
    addNote(F, H.Where,
            "the kernel's body is out of sight; it is taken to use its pointer "
            "arguments");
  addNote(F, H.IsCapture ? H.Where : H.Source.Where, remedyFor(H));
  return F;
}

} // namespace launchlint
