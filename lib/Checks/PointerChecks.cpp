//===- PointerChecks.cpp - The checks on what a launch passes -------------===//
//
// Hands each hazard to its check, and attaches the fix prepared for its origin.
//
//===----------------------------------------------------------------------===//

#include "Checks/PointerChecks.h"
#include "Checks/KernelRemedies.h"

namespace launchlint {

std::string kernelOf(const Hazard &H) {
  return (H.IsAlgorithm ? "the kernel of '" : "kernel '") + H.Kernel + "'";
}

std::string pathOf(const Hazard &H) {
  return H.Path.empty() ? "a pointer"
                        : (H.IsCapture ? "captured '" : "'") + H.Path + "'";
}

std::string actionOf(const Hazard &H) {
  return kernelOf(H) + (!H.Access.isValid() ? " receives"
                        : H.Writes          ? " writes"
                                            : " reads");
}

void addNote(Finding &F, const Location &Where, std::string Message) {
  F.Notes.push_back({Where.isValid() ? Where : F.Where, std::move(Message)});
}

static std::string describe(const RouteStep &Step) {
  std::string Name = "'" + Step.Function + "'";
  switch (Step.What) {
  case RouteStep::Action::Returned:
    return "during this call to " + Name;
  case RouteStep::Action::Freed:
    return "freed here by " + Name;
  case RouteStep::Action::Uploaded:
    return Name + " copies it to the device bit for bit here";
  case RouteStep::Action::Passed:
    return "passed on to " + Name + " here";
  case RouteStep::Action::Launched:
    break;
  }
  return "launched here";
}

Finding tracedFinding(Check Id, const Hazard &H, std::string Message,
                      llvm::StringRef AtAccess) {
  Finding F;
  F.Id = Id;
  F.Where = H.Where;
  F.MacroLocations = H.MacroLocations;
  F.Message = std::move(Message);
  F.Subject = H.Kernel + "/" + H.Path;
  auto Trace = [&](const Location &Where, std::string Text) {
    if (Where.isValid() && !Text.empty())
      F.Notes.push_back({Where, std::move(Text), /*IsFlowStep=*/true});
  };
  Trace(H.Source.Where, H.Source.describe("here"));
  for (const RouteStep &Step : H.Route)
    Trace(Step.Where, describe(Step));
  Trace(H.Access, AtAccess.empty() ? (H.Writes ? "written on the device here"
                                               : "read on the device here")
                                   : AtAccess.str());
  return F;
}

void checkHazards(llvm::ArrayRef<Hazard> Hazards, OriginFixFinder FindFix,
                  std::vector<Finding> &Findings) {
  for (const Hazard &H : Hazards)
    for (auto *Word :
         {checkHostPointer, checkDeviceSymbol, checkInvalidPointer,
          checkUnsafeObject, checkLaunchArgs, checkLayoutMismatch}) {
      std::optional<Finding> F = Word(H);
      if (!F || !H.Options->isEnabled(F->Id))
        continue;
      const OriginFix *Prepared =
          F->Id == Check::HostPointer || F->Id == Check::DeviceSymbol
              ? FindFix(H.Source.Where)
              : nullptr;
      if (Prepared && Prepared->Remedy)
        F->Remedy = Prepared->Remedy;
      else if (Prepared && !Prepared->Obstacle.empty())
        addNote(*F, H.Source.Where, std::string(NoFix) + Prepared->Obstacle);
      Findings.push_back(std::move(*F));
    }
}

} // namespace launchlint
