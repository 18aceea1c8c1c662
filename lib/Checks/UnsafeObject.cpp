//===- UnsafeObject.cpp - The unsafe-object check -------------------------===//
//
// An object that does not survive being copied bit for bit to the device.
//
//===----------------------------------------------------------------------===//

#include "Checks/PointerChecks.h"

namespace launchlint {

std::optional<Finding> checkUnsafeObject(const Hazard &H) {
  std::string Class = "'" + H.Actual + "'";
  auto Report = [&](const std::string &Message, const char *AtAccess,
                    const std::string &AtDeclaration, const char *Remedy) {
    Finding F = tracedFinding(Check::UnsafeObject, H, Message, AtAccess);
    addNote(F, H.Declaration, AtDeclaration);
    addNote(F, H.Where, Remedy);
    return F;
  };
  std::string Receives = kernelOf(H) + " receives an object of class " + Class +
                         " by value in " + pathOf(H);
  const char *PassView = "pass the pointer, or a view that owns nothing";
  switch (H.Kind) {
  case Hazard::Type::VirtualFunctions:
    return Report(Receives + ", and it has virtual functions", "",
                  "the copy keeps the host's table of these functions",
                  "remove 'virtual', or construct the object in device code");
  case Hazard::Type::VirtualBase:
    return Report(Receives + ", and it has a virtual base", "",
                  "the copy finds this base through a table on the host",
                  "remove 'virtual', or construct the object in device code");
  case Hazard::Type::HostVTable:
    return Report(kernelOf(H) + " calls a virtual function through " +
                      pathOf(H) + " on an object that the host constructed",
                  "called on the device here",
                  Class + " is constructed here, with the host's virtual table",
                  "construct the object in a kernel");
  case Hazard::Type::HostFunctor: {
    Finding F =
        Report(kernelOf(H) + " calls " + Class +
                   ", which is compiled for the host only",
               "called on the device here", "declared here without __device__",
               "declare it __host__ __device__");
    F.Subject += H.Actual;
    return F;
  }
  case Hazard::Type::CopyFrees:
    return Report("the copy of " + Class + " made to launch " + kernelOf(H) +
                      " frees memory that the original still owns",
                  "", "the copy's destructor frees it here, when the call ends",
                  PassView);
  case Hazard::Type::CopyLosesWrites:
    return Report(
        kernelOf(H) + " writes to a deep copy of " + Class +
            ", which is freed before anything reads it",
        "written on the device here", "the copy's destructor frees it here",
        "take the object by reference, or pass a view that owns nothing");
  default:
    return std::nullopt;
  }
}

} // namespace launchlint
