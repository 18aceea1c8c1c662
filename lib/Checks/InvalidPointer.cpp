//===- InvalidPointer.cpp - The invalid-pointer check ---------------------===//
//
// A pointer that a kernel dereferences and that points to nothing it may use.
//
//===----------------------------------------------------------------------===//

#include "Checks/LaunchChecks.h"

namespace launchlint {

/// What completes "kernel 'k' reads", and the remedy.
static std::pair<std::string, const char *> describe(Space Where,
                                                     const Trace &T) {
  std::string Through = " through " + pathOf(T);
  const char *Allocate =
      T.Path.IsShared ? "set it before the launch where the kernel reads it, "
                        "as with cudaMemcpy or cudaMemcpyToSymbol"
                      : "allocate it first; a function that does so must take "
                        "the pointer by reference or by address";
  const char *UseGlobalMemory =
      "pass a child kernel global memory, or the value itself";
  switch (Where) {
  case Space::Null:
    return {Through + ", which is null", Allocate};
  case Space::Unset:
    return {Through + ", which was never set", Allocate};
  case Space::Local:
    return {" the launching thread's local memory" + Through, UseGlobalMemory};
  case Space::Shared:
    return {" the launching block's shared memory" + Through, UseGlobalMemory};
  case Space::Handle:
    return {Through + ", which is the handle of a CUDA array and no address",
            "use the array through a texture or surface object, or allocate "
            "with cudaMalloc"};
  default:
    return {" freed memory" + Through,
            "keep the memory, and the object that owns it, alive until the "
            "kernel is launched"};
  }
}

namespace {

class InvalidPointerChecker final : public Checker {
public:
  using Checker::Checker;

  void onDeviceAccess(const DeviceAccess &Access) override {
    std::optional<Fault> Found =
        judgeAccess(Run, Access,
                    {Space::Null, Space::Unset, Space::Freed, Space::Local,
                     Space::Shared, Space::Handle});
    if (!Found)
      return;
    Trace &T = Found->Evidence;
    if (Found->Where == Space::Freed)
      T.addToRoute(Run.releaseOf(Found->Worst.Status));
    auto [Problem, Remedy] = describe(Found->Where, T);
    Finding F = tracedFinding(Check::InvalidPointer, T, actionOf(T) + Problem);
    addNote(F, T.Where, Remedy);
    Run.report(std::move(F), T, Found->Key);
  }
};

} // namespace

std::unique_ptr<Checker> makeInvalidPointerChecker(Execution &Run) {
  return std::make_unique<InvalidPointerChecker>(Run);
}

} // namespace launchlint
