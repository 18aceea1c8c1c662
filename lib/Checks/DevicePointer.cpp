//===- DevicePointer.cpp - The device-pointer check -----------------------===//
//
// Device memory that host code reads or writes, by itself or through a library.
//
//===----------------------------------------------------------------------===//

#include "Checks/HostChecker.h"
#include "Models/ModelTable.h"

namespace launchlint {

namespace {

class DevicePointerChecker final : public HostChecker {
public:
  using HostChecker::HostChecker;

  void onHostDereference(const HostAccess &Access) override {
    Referent R = referentOf(Access.Address);
    if (R.Where != Space::Device || R.Info->MayBeManaged || !isUnguarded(R)) {
      if (mayBeOnDevice(Access.Address))
        Run.doubt(Gap::Type::UndecidedOnHost, Access.Place);
      return;
    }
    Draft Found =
        about(Check::DevicePointer, R, Access.Place, Access.By,
              (Access.By.empty() ? "host code" : quoted(Access.By)) +
                  (Access.Writes ? " writes" : " reads") + " device memory" +
                  (Access.By.empty() ? "" : " on the host"));
    if (!isFirst({R.Id, Found.What.Where.Line}))
      return;
    std::string Remedy =
        ModelTable::adviceFor(Found.Evidence.Source.Name, "host", Run.Options);
    if (Remedy.empty())
      Remedy = Access.Writes ? "write to host memory and upload it with "
                               "cudaMemcpy, or use cudaMallocManaged"
                             : "copy it to the host with cudaMemcpy first, or "
                               "use cudaMallocManaged";
    report(std::move(Found), std::move(Remedy));
  }

private:
  bool mayBeOnDevice(Value Address) {
    return llvm::any_of(Memory.targets(Address), [&](const Leaf &Target) {
      return Memory.spaceOf(Target.Item) == Space::Device &&
             !Pool.target(Pool[Target.Item]).MayBeManaged;
    });
  }
};

} // namespace

std::unique_ptr<Checker> makeDevicePointerChecker(Execution &Run) {
  return std::make_unique<DevicePointerChecker>(Run);
}

} // namespace launchlint
