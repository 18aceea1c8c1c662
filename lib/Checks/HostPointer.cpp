//===- HostPointer.cpp - The host-pointer check ---------------------------===//
//
// Host memory that device code dereferences. The finding is withdrawn if the
// host uses that memory instead of the launch, as chosen by a flag out of
// sight: the flag may well say what kind of memory it is.
//
//===----------------------------------------------------------------------===//

#include "Checks/LaunchChecks.h"

namespace launchlint {

static std::string remedyFor(const Execution &Run, const Trace &T) {
  if (std::string Advice = frameworkAdvice(Run, T, T.Source.Name);
      !Advice.empty())
    return Advice;
  if (T.Path.isCapturedThis())
    return CaptureByValue;
  switch (T.Source.Kind) {
  case OriginKind::Variable:
  case OriginKind::Temporary:
    return T.Path.IsCapture
               ? "capture by value, or keep the data in memory from "
                 "cudaMalloc or cudaMallocManaged"
               : "pass the value itself, or keep it in memory from "
                 "cudaMalloc or cudaMallocManaged";
  case OriginKind::Global:
    return "declare it __managed__, or copy it to memory from cudaMalloc";
  case OriginKind::Container:
    return "copy the elements to the device, or give the container an "
           "allocator of managed memory";
  default:
    return "use cudaMalloc and copy the data, or cudaMallocManaged";
  }
}

namespace {

class HostPointerChecker final : public Checker {
public:
  using Checker::Checker;

  void onHostAccess(const Term &Pointer, Condition When) override {
    if (When == Always || Pool.target(Pointer).Initial != Space::Host)
      return;
    constexpr size_t MaxUses = 32;
    auto &Uses = HostUses[Pointer.object()];
    if (Uses.size() == MaxUses)
      Uses.erase(Uses.begin());
    if (Uses.empty() || Uses.back() != When)
      Uses.push_back(When);
  }

  void onRegister(Value Pointer) override {
    for (const Leaf &Target : Memory.targets(Pointer))
      if (Pool[Target.Item].is(Term::Type::Pointer))
        Registered.insert(Pool[Target.Item].object());
  }

  void onDeviceAccess(const DeviceAccess &Access) override {
    std::optional<Fault> Found = judgeAccess(Run, Access, Space::Host);
    if (!Found)
      return;
    Trace &T = Found->Evidence;
    // The capture is at fault, wherever the object was made.
    if (!T.Wrapper.empty() && T.Path.isCapturedThis())
      Run.placeAtLaunch(T);
    Finding F =
        tracedFinding(Check::HostPointer, T,
                      actionOf(T) + " host memory through " + pathOf(T));
    if (!T.Access.isValid())
      addNote(F, T.Where,
              "the kernel's body is out of sight; it is taken to use its "
              "pointer arguments");
    addNote(F, T.Path.IsCapture ? T.Where : T.SourceWhere, remedyFor(Run, T));
    // A graph's memory need only be registered by the time that it runs.
    bool RunsLater = Run.Launch->MayNotRun && !T.IsAlgorithm;
    bool IsThis = T.Path.isCapturedThis() && !Found->IsPartial;
    bool IsOwn = Pool.target(Pool[Found->Worst.Pointer]).Call ==
                 Run.Frames[Run.Launch->Depth - 1].Call;
    Run.report(std::move(F), T, Found->Key,
               [this, Id = Pool[Found->Worst.Pointer].object(),
                Path = Run.Launch->Path, IsPartial = Found->IsPartial,
                RunsLater, IsThis, IsOwn] {
                 return !(RunsLater && Registered.contains(Id)) &&
                        (IsThis || !isUsedInstead(Id, Path, IsPartial, IsOwn));
               });
  }

private:
  /// IsOwn says that the function that launches has made the memory. Then no
  /// variable that it reads can know of its kind.
  bool isUsedInstead(ObjectId Id, Condition Launched, bool IsPartial,
                     bool IsOwn) {
    auto WithoutFlags = [&](Condition C) {
      return Logic.forSome(C, [&](uint32_t, const Test &T) {
        bool IsVariable = Pool[T.Left].is(Term::Type::Read) ||
                          Pool[T.Right].is(Term::Type::Read);
        return (T.Kind & Traits::Opaque) && !T.IsBound &&
               !(IsOwn && IsVariable);
      });
    };
    return llvm::any_of(HostUses.lookup(Id), [&](Condition Use) {
      return !Logic.compatible(Use, Launched) &&
             (IsPartial ||
              Logic.compatible(WithoutFlags(Use), WithoutFlags(Launched)));
    });
  }

  /// The paths on which host code reads or writes each object.
  llvm::DenseMap<ObjectId, llvm::SmallVector<Condition, 2>> HostUses;
  llvm::DenseSet<ObjectId> Registered;
};

} // namespace

std::unique_ptr<Checker> makeHostPointerChecker(Execution &Run) {
  return std::make_unique<HostPointerChecker>(Run);
}

} // namespace launchlint
