//===- HostCall.cpp - The host-call check ---------------------------------===//
//
// A function for both sides calls one for the host, and a kernel gets there. A
// functor whose own call operator is the host's belongs to unsafe-object.
//
//===----------------------------------------------------------------------===//

#include "Checks/LaunchChecks.h"

namespace launchlint {

namespace {

class HostCallChecker final : public Checker {
public:
  using Checker::Checker;

  bool wantsKernel() override {
    return !Run.Launch->CapturedAt &&
           (Run.flagsWithin(Run.Launch->Kernel) & Function::CallsHost);
  }

  void onDeviceCall(const DeviceCall &Call) override {
    if (!Call.IsHostOnly || Run.Launch->CapturedAt)
      return;
    const Function &F = Run.Code.declaration(Call.Callee);
    if (F.is(Function::IsHostFunctor) || !happensRegardless(Run))
      return;
    Trace T = Run.traceAccess(0, Call.Place);
    Run.placeAtLaunch(T);
    Finding Found = tracedFinding(Check::HostCall, T,
                                  kernelOf(T) + " calls '" + F.Name +
                                      "', which is compiled for the host only",
                                  "called on the device here");
    Found.Subject += F.Name;
    PlaceRef Declared = {Call.Callee.Unit, F.Place};
    if (Declared && !Run.Code.place(Declared).InSystemHeader)
      addNote(Found, Run.Code.locate(Declared),
              "declare it __host__ __device__, or compute its result before "
              "the launch");
    else
      addNote(Found, T.Access,
              "compute its result before the launch, or use a function that "
              "the device has");
    Run.report(std::move(Found), T, "call " + F.Name);
  }
};

} // namespace

std::unique_ptr<Checker> makeHostCallChecker(Execution &Run) {
  return std::make_unique<HostCallChecker>(Run);
}

} // namespace launchlint
