//===- Checker.h - The events that the engine raises ----------------------===//
//
// A checker lives for the analysis of one function, and keeps its own state. It
// looks at the program through the Execution that it was made for, and reports
// there. The engine drops the reports from a round of a loop that it discards.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_ENGINE_CHECKER_H
#define LAUNCHLINT_ENGINE_CHECKER_H

#include "Engine/Execution.h"
#include <memory>

namespace launchlint {

/// One alternative of a pointer that a kernel dereferences.
struct Destination {
  Value Pointer = 0;
  Value Status = 0;
  Condition When = Always;
  /// Where it points, if the device cannot use that.
  std::optional<Space> Fault;
};

struct DeviceAccess {
  llvm::ArrayRef<Destination> Destinations;
  /// The paths that the destinations divide.
  Condition Path = Always;
  /// None if the kernel's body is out of sight.
  PlaceRef Place;
  bool Writes = false;
};

/// A call in a kernel.
struct DeviceCall {
  PlaceRef Place;
  /// For a call of a known function.
  FunctionRef Callee;
  /// A function or virtual table whose address the host took, if every
  /// alternative is one.
  Value HostCode = 0;
  /// For a virtual call.
  Value Object = 0;
  /// The callee has no code for the device.
  bool IsHostOnly = false;
};

/// What the type of a pointer says of its target.
struct InstanceUse {
  Value Pointer = 0;
  ClassRef Class;
  /// It has the flags.
  const Node &How;
  PlaceRef Place;
  /// What the code calls it; may be empty.
  llvm::StringRef Name;
};

/// The copy that passed an argument by value, as it is destroyed.
struct DyingCopy {
  Value Copy = 0, Original = 0;
  llvm::StringRef Class;
  int64_t Size = 0;
  PlaceRef Place;
};

/// Host code uses memory that is the device's, or that pending work can reach.
struct HostAccess {
  Value Address = 0;
  /// Zero where unknown.
  int64_t Size = 0;
  bool Writes = false;
  PlaceRef Place;
  /// The function that does it; may be empty.
  llvm::StringRef By;
};

/// A call of the runtime or of a library, with the values of its operands.
template <class Operands> struct Asked : Operands {
  const Node &How;
  PlaceRef Place;
  /// The node's text.
  llvm::StringRef Name;
};

class Checker {
public:
  explicit Checker(Execution &Run)
      : Run(Run), Pool(Run.Pool), Logic(Run.Logic), Memory(Run.Memory) {}
  virtual ~Checker() = default;

  // During these, Run.Launch is set.

  /// A launch takes an array of its arguments' addresses. Returning false keeps
  /// the engine from reading them.
  virtual bool onArgumentArray(Value /*Array*/) { return true; }
  /// The arguments are known, and the kernel has not run.
  virtual void onLaunch() {}
  /// Whether the kernel must be followed, whatever it is given.
  virtual bool wantsKernel() { return false; }
  /// Some destination has a fault.
  virtual void onDeviceAccess(const DeviceAccess &) {}
  /// A kernel uses memory, all of which is watched and none at fault.
  virtual void onWatchedAccess(const DeviceAccess &) {}
  virtual void onDeviceWrite(Value /*Address*/, PlaceRef) {}
  virtual void onDeviceCall(const DeviceCall &) {}
  /// The kernel was followed to its end.
  virtual void onKernelEnd() {}

  /// Whether a kernel that can reach the object must be followed, although the
  /// device can use it.
  virtual bool watches(ObjectId) const { return false; }

  // The host's requests, before they take effect. These may be rehearsed.

  virtual void onRuntimeCopy(const Asked<ops::RuntimeCopy> &) {}
  virtual void onFree(const Asked<ops::Free> &) {}
  virtual void onSymbol(const Asked<ops::SymbolAddress> &) {}
  virtual void onOperand(const Asked<ops::Operand> &) {}
  /// Raised for a launch that is sure to run.
  virtual void onLaunchSizes(const Asked<ops::Launch> &) {}

  /// The launch that follows has clusters of this size.
  virtual void onCluster(ops::Cluster) {}
  /// The attribute and its value are zero if code out of sight gets the kernel.
  virtual void onConfigure(ops::Configure) {}
  /// Work is about to join its stream.
  virtual void onQueue(const QueuedWork &) {}
  virtual void onHostDereference(const HostAccess &) {}

  /// On either side.
  virtual void onInstance(const InstanceUse &) {}
  /// Host code reads or writes through a pointer, on these paths.
  virtual void onHostAccess(const Term & /*Pointer*/, Condition) {}
  /// A kernel, a copy or code out of sight may read the object.
  virtual void onHandOver(ObjectId) {}
  virtual void onCopy(Value /*To*/, Value /*From*/, Value /*Bytes*/, PlaceRef) {
  }
  /// The program asks what kind of memory it is.
  virtual void onKindTest(Value /*Pointer*/) {}
  virtual void onRegister(Value /*Pointer*/) {}
  virtual void onRelease(Value /*Pointer*/, PlaceRef) {}
  /// An argument was copied, which made the objects from First on.
  virtual void onArgumentCopy(Value /*Copy*/, ObjectId /*First*/) {}
  /// Raised before its destructor runs, and with null afterwards.
  virtual void onCopyDestruction(const DyingCopy *) {}

  // These serve to show that a fix is safe.

  /// Zero where the number is unknown.
  virtual void onSelectDevice(Value /*Number*/) {}
  virtual void onReset() {}
  virtual void onCapture() {}
  /// Either side uses memory in a way that may tell the other something.
  virtual void onSignal(Value /*Address*/, const Node &) {}
  /// A function or a kernel is about to be followed.
  virtual void onEnter(FunctionRef, llvm::ArrayRef<Value> /*Passed*/) {}
  virtual void onUnseenCall(const Function &,
                            llvm::ArrayRef<Value> /*Passed*/) {}
  /// Code out of sight may keep it, or a pointer to it is no longer followed.
  virtual void onEscape(ObjectId) {}
  /// The outermost function ends.
  virtual void onReturn(Value /*Result*/) {}

protected:
  Execution &Run;
  Values &Pool;
  Conditions &Logic;
  Store &Memory;
};

using Checkers = llvm::SmallVector<std::unique_ptr<Checker>, 8>;
using CheckerFactory = llvm::function_ref<Checkers(Execution &)>;

} // namespace launchlint

#endif // LAUNCHLINT_ENGINE_CHECKER_H
