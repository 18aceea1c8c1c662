//===- Catalogue.cpp - The list of checks ---------------------------------===//
//
// The help texts appear in SARIF and must make sense without the finding's
// message.
//
//===----------------------------------------------------------------------===//

#include "Config/Catalogue.h"
#include "Config/Glob.h"
#include "Target/Nearest.h"
#include <algorithm>

using namespace llvm;

namespace launchlint {

static constexpr CheckInfo Checks[] = {
    {Check::HostPointer, "host-pointer", "Device code dereferences host memory",
     "A kernel cannot read the stack, globals, or memory from malloc or new, "
     "whether the pointer is an argument, a field, a capture or 'this'. Use "
     "cudaMalloc and copy the data, or use managed or pinned memory. For "
     "machines with HMM or ATS, set 'pageable-memory-access'.",
     false},
    {Check::DeviceSymbol, "device-symbol",
     "A kernel receives the host's address of a device variable or function",
     "In host code, the name of a __device__ or __constant__ variable or of a "
     "function stands for an address on the host. Ask cudaGetSymbolAddress or "
     "cudaMemcpyFromSymbol for the device's, or name the symbol in the kernel.",
     false},
    {Check::InvalidPointer, "invalid-pointer",
     "A kernel dereferences a null, never-set or freed pointer",
     "The pointer holds no live allocation at the launch. Allocate it before "
     "the launch, and free it only afterwards.",
     false},
    {Check::UnsafeObject, "unsafe-object",
     "An argument does not survive the bitwise copy to the device",
     "Arguments reach the device as bytes: a table of virtual functions still "
     "points into the host, and the launch's copy is destroyed while the "
     "kernel may run. Pass a plain view of the data, or construct the object "
     "on the device.",
     false},
    {Check::LaunchArgs, "launch-args",
     "An array of argument addresses disagrees with the kernel",
     "cudaLaunchKernel and its kin take the address of one value for each "
     "parameter, and check neither count nor type. Make each element point "
     "at a value of the parameter's type.",
     false},
    {Check::LayoutMismatch, "layout-mismatch",
     "Host and device compilation disagree on a parameter or a launch size",
     "The host writes the arguments by its own layout, and the device reads "
     "them by another. Keep members, captures and launch sizes independent of "
     "__CUDA_ARCH__ and of flags that differ between files.",
     false},
    {Check::ParamSize, "param-size",
     "A kernel's parameters exceed the target's limit",
     "Parameters and the padding between them may fill 32764 bytes on sm_70 "
     "and later with CUDA 12.1, 4096 before that, and 256 on sm_1x. Pass "
     "large data in a device buffer.",
     false},
    {Check::ParamCopy, "param-copy",
     "Every thread copies a by-value parameter into local memory",
     "When a parameter's address escapes or it is written by a dynamic index, "
     "each thread makes its own copy. Declare it 'const __grid_constant__' to "
     "read it in place, where the kernel does not write to it.",
     false},
    {Check::LargeStruct, "large-struct", "A large aggregate is passed by value",
     "A large parameter is cheap while it is read in place, and costly once "
     "each thread copies it or indexes it differently. 'const "
     "__grid_constant__' prevents the copy; a device buffer serves per-thread "
     "indexing.",
     true},
    {Check::DivergentRead, "divergent-read",
     "The threads of a warp index an array in a parameter differently",
     "Parameters live in constant memory, which serves a warp one address at "
     "a time. Pass the array in a device buffer.",
     true},
};
static_assert(std::size(Checks) == NumChecks);

StringRef severityName(Severity Level) {
  if (Level == Severity::Note)
    return "note";
  return Level == Severity::Warning ? "warning" : "error";
}

ArrayRef<CheckInfo> allChecks() { return Checks; }

const CheckInfo &checkInfo(Check Id) {
  return Checks[static_cast<unsigned>(Id)];
}

static std::string bareName(StringRef Name) {
  std::string Lower = Name.trim().lower();
  std::replace(Lower.begin(), Lower.end(), '_', '-');
  StringRef Bare = Lower;
  Bare.consume_front(CheckPrefix);
  return Bare.str();
}

static Error unknownCheck(StringRef Name) {
  auto Names = map_range(Checks, [](const CheckInfo &C) { return C.Name; });
  return createStringError("unknown check '" + Name + "'; did you mean '" +
                           nearest(bareName(Name), Names) + "'?");
}

Expected<Check> parseCheck(StringRef Name) {
  std::string Bare = bareName(Name);
  for (const CheckInfo &Info : Checks)
    if (Info.Name == Bare)
      return Info.Id;
  return unknownCheck(Name);
}

Expected<uint32_t> matchChecks(StringRef Pattern) {
  std::string Bare = bareName(Pattern);
  uint32_t Selected = 0;
  for (const CheckInfo &Info : Checks)
    if (matchesName(Bare, Info.Name))
      Selected |= 1U << static_cast<unsigned>(Info.Id);
  if (!Selected)
    return unknownCheck(Pattern);
  return Selected;
}

} // namespace launchlint
