//===- LaunchChecks.cpp - What the checks on launches share ---------------===//
//
// The list of checkers, and their common wording.
//
//===----------------------------------------------------------------------===//

#include "Checks/LaunchChecks.h"
#include "Models/ModelTable.h"

namespace launchlint {

Checkers makeCheckers(Execution &Run) {
  Checkers All;
#define LAUNCH_CHECK(Id, ...) All.push_back(make##Id##Checker(Run));
#include "Config/Catalogue.def"
  return All;
}

std::string kernelOf(const Trace &T) {
  if (!T.Wrapper.empty())
    return T.Wrapper;
  return (T.IsAlgorithm ? "the kernel of '" : "kernel '") + T.Kernel + "'";
}

std::string pathOf(const Trace &T) {
  return T.Path.Text.empty() ? "a pointer"
                             : (T.Path.IsCapture ? "captured '" : "'") +
                                   T.Path.shown().str() + "'";
}

std::string actionOf(const Trace &T) {
  return kernelOf(T) + (!T.Access.isValid() ? " receives"
                        : T.Writes          ? " writes"
                                            : " reads");
}

std::string frameworkAdvice(const Execution &Run, const Trace &T,
                            llvm::StringRef Source) {
  if (T.Path.isCapturedThis())
    return ModelTable::adviceFor(T.Kernel, "this", Run.Options);
  std::string Advice = ModelTable::adviceFor(Source, "result", Run.Options);
  return Advice.empty() ? ModelTable::adviceFor(T.Kernel, "memory", Run.Options)
                        : Advice;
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
  case RouteStep::Action::Replayed:
    return "the graph that captured the launch runs here";
  case RouteStep::Action::Launched:
    break;
  }
  return "launched here";
}

Finding tracedFinding(Check Id, const Trace &T, std::string Message,
                      llvm::StringRef AtAccess) {
  Finding F;
  F.Id = Id;
  F.Where = T.Where;
  F.MacroLocations = T.MacroLocations;
  F.Message = std::move(Message);
  F.Subject = T.Kernel + "/" + T.Path.Text;
  auto Step = [&](const Location &Where, std::string Text) {
    if (Where.isValid() && !Text.empty())
      F.Notes.push_back({Where, std::move(Text), /*IsFlowStep=*/true});
  };
  Step(T.SourceWhere, T.Source.describe("here"));
  if (T.SourceWhere.isValid())
    F.Origins = {T.SourceWhere};
  for (const RouteStep &Next : T.Route) {
    // An allocating helper serves many callers.
    if (Next.What == RouteStep::Action::Returned)
      F.Origins = {Next.Where};
    Step(Next.Where, describe(Next));
    if (Next.What == RouteStep::Action::Launched)
      F.Launch = Next.Where;
  }
  Step(T.Access, AtAccess.empty() ? (T.Writes ? "written on the device here"
                                              : "read on the device here")
                                  : AtAccess.str());
  return F;
}

} // namespace launchlint
