//===- DeviceSymbol.cpp - The device-symbol check -------------------------===//
//
// A device variable or a function, named in host code and used in a kernel.
//
//===----------------------------------------------------------------------===//

#include "Checks/PointerChecks.h"

namespace launchlint {

std::optional<Finding> checkDeviceSymbol(const Hazard &H) {
  std::string Name = "'" + H.Source.Name + "'";
  Finding F;
  switch (H.Kind) {
  case Hazard::Type::SymbolAddress:
    F = tracedFinding(Check::DeviceSymbol, H,
                      actionOf(H) +
                          " the host's stand-in for device variable " + Name +
                          " through " + pathOf(H));
    addNote(F, H.Source.Where,
            "get its device address from cudaGetSymbolAddress, or name it in "
            "the kernel");
    return F;
  case Hazard::Type::SymbolValue:
    F = tracedFinding(
        Check::DeviceSymbol, H,
        actionOf(H) + " through " + pathOf(H) +
            ", which host code read from its stand-in for device variable " +
            Name);
    addNote(
        F, H.Source.Where,
        "read its value with cudaMemcpyFromSymbol, or name it in the kernel");
    return F;
  case Hazard::Type::HostFunction:
    F = tracedFinding(Check::DeviceSymbol, H,
                      kernelOf(H) + " calls the host's address of " + Name +
                          " through " + pathOf(H),
                      "called on the device here");
    addNote(F, H.Source.Where,
            "pass a functor, or keep the address in a __device__ variable and "
            "read it with cudaMemcpyFromSymbol");
    return F;
  default:
    return std::nullopt;
  }
}

} // namespace launchlint
