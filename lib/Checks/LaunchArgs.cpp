//===- LaunchArgs.cpp - The launch-args check -----------------------------===//
//
// An array of argument addresses that disagrees with the kernel's parameters.
//
//===----------------------------------------------------------------------===//

#include "Checks/PointerChecks.h"
#include "llvm/Support/FormatVariadic.h"

namespace launchlint {

static std::string counted(int64_t Count, const char *Noun) {
  return std::to_string(Count) + " " + Noun + (Count == 1 ? "" : "s");
}

std::optional<Finding> checkLaunchArgs(const Hazard &H) {
  auto Report = [&](const std::string &Message, const std::string &Remedy) {
    Finding F = tracedFinding(Check::LaunchArgs, H, Message);
    addNote(F, H.Declaration,
            H.Path.empty() ? "the kernel is declared here"
                           : "parameter " + pathOf(H) + " is declared here");
    addNote(F, H.Where, Remedy);
    return F;
  };
  std::string Takes = kernelOf(H) + " takes " + counted(H.Count, "parameter");
  std::string Entry = llvm::formatv("entry {0} of the argument array for {1}",
                                    H.Index, kernelOf(H));
  switch (H.Kind) {
  case Hazard::Type::ArgumentMissing:
    return Report(Takes + ", but the argument array has no entry for " +
                      pathOf(H),
                  "give the address of one value for each parameter, in order");
  case Hazard::Type::ArgumentExtra:
    return Report(Takes + ", but the argument array has more entries",
                  "remove the entry that has no parameter");
  case Hazard::Type::ArgumentNotAddress:
    return Report(Entry + " points to the data, not to the value of " +
                      pathOf(H),
                  "give the address of the variable that holds the value");
  case Hazard::Type::ArgumentIsNumber:
    return Report(Entry + " holds a number, not the address of the value of " +
                      pathOf(H),
                  "give the address of a variable that holds the number");
  case Hazard::Type::ArrayOnDevice:
    return Report("the argument array for " + kernelOf(H) +
                      " lies in device memory",
                  "give an array, on the host, of the address of one value for "
                  "each parameter");
  case Hazard::Type::ArgumentMismatch:
    return Report(
        llvm::formatv("{0} points to '{1}' ({2}), but {3} is '{4}' ({5})",
                      Entry, H.Actual, counted(H.ActualSize, "byte"), pathOf(H),
                      H.Expected, counted(H.ExpectedSize, "byte")),
        "the bytes are copied without conversion; give the address of a "
        "variable of type '" +
            H.Expected + "'");
  default:
    return std::nullopt;
  }
}

} // namespace launchlint
