//===- InvalidPointer.cpp - The invalid-pointer check ---------------------===//
//
// A pointer that a kernel dereferences and that points to nothing it may use.
//
//===----------------------------------------------------------------------===//

#include "Checks/PointerChecks.h"

namespace launchlint {

std::optional<Finding> checkInvalidPointer(const Hazard &H) {
  auto Report = [&](const std::string &Problem, const char *Remedy) {
    Finding F = tracedFinding(Check::InvalidPointer, H, actionOf(H) + Problem);
    addNote(F, H.Where, Remedy);
    return F;
  };
  std::string Through = " through " + pathOf(H);
  const char *Allocate = "allocate it first; a function that does so must take "
                         "the pointer by reference or by address";
  const char *UseGlobalMemory =
      "pass a child kernel global memory, or the value itself";
  switch (H.Kind) {
  case Hazard::Type::Null:
    return Report(Through + ", which is null", Allocate);
  case Hazard::Type::Unset:
    return Report(Through + ", which was never set", Allocate);
  case Hazard::Type::Freed:
    return Report(" freed memory" + Through,
                  "keep the memory, and the object that owns it, alive until "
                  "the kernel is launched");
  case Hazard::Type::ThreadLocal:
    return Report(" the launching thread's local memory" + Through,
                  UseGlobalMemory);
  case Hazard::Type::BlockShared:
    return Report(" the launching block's shared memory" + Through,
                  UseGlobalMemory);
  default:
    return std::nullopt;
  }
}

} // namespace launchlint
