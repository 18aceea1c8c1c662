//===- UnsafeObject.cpp - The unsafe-object check -------------------------===//
//
// An object that does not survive being copied bit for bit to the device.
//
// The copy that passes an argument is destroyed when its call ends. That goes
// wrong in two ways: a shallow copy frees what the original still owns, and a
// deep copy takes the kernel's results with it.
//
//===----------------------------------------------------------------------===//

#include "Checks/LaunchChecks.h"
#include <map>

namespace launchlint {

static Finding findingOn(const Trace &T, const std::string &Message,
                         const char *AtAccess, const Location &Declaration,
                         const std::string &AtDeclaration, const char *Remedy) {
  Finding F = tracedFinding(Check::UnsafeObject, T, Message, AtAccess);
  addNote(F, Declaration, AtDeclaration);
  addNote(F, T.Where, Remedy);
  return F;
}

namespace {

class UnsafeObjectChecker final : public Checker {
public:
  using Checker::Checker;

  void onLaunch() override {
    const ActiveLaunch &Launch = *Run.Launch;
    ++LaunchCount;
    LastKernel = Launch.Kernel;
    CopyWrites.clear();
    WritesElsewhere = false;
    for (auto [Index, P] : llvm::enumerate(Launch.Body->Parameters)) {
      // Frameworks invite passing '*this'. Only a call through its table fails.
      if (P.DynamicClass.empty() || Launch.FromDevice ||
          Launch.Body->is(Function::IsWrapper))
        continue;
      Trace T = Run.trace();
      T.Path = Run.pathTo(Index);
      Run.report(
          findingOn(T,
                    kernelOf(T) + " receives an object of class '" +
                        P.DynamicClass + "' by value in " + pathOf(T) +
                        (P.HasVirtualBase ? ", and it has a virtual base"
                                          : ", and it has virtual functions"),
                    "", Run.Code.locate({Launch.Kernel.Unit, P.DynamicPlace}),
                    P.HasVirtualBase
                        ? "the copy finds this base through a table on the host"
                        : "the copy keeps the host's table of these functions",
                    "remove 'virtual', or construct the object in device code"),
          T, "dynamic " + T.Path.Text);
    }
  }

  void onDeviceCall(const DeviceCall &Call) override {
    if (Run.Launch->CapturedAt)
      return;
    if (Call.Object)
      return checkHostTable(Call);
    const Function &F = Run.Code.declaration(Call.Callee);
    if (Call.HostCode || !F.is(Function::IsHostFunctor))
      return;
    Trace T = Run.traceAccess(0, Call.Place);
    Finding Found = findingOn(T,
                              kernelOf(T) + " calls '" + F.Name +
                                  "', which is compiled for the host only",
                              "called on the device here",
                              Run.Code.locate({Call.Callee.Unit, F.Place}),
                              "declared here without __device__",
                              "declare it __host__ __device__");
    Found.Subject += F.Name;
    Run.report(std::move(Found), T, "functor");
  }

  void onArgumentCopy(Value Copy, ObjectId First) override {
    CopiesMade[Memory.onlyTarget(Copy)] = LaunchCount;
    for (ObjectId Id = First; Id != Pool.nextObject(); ++Id)
      if (const Object &Made = Pool.object(Id);
          llvm::is_contained({Space::Device, Space::Managed, Space::Pinned},
                             Made.Initial) &&
          !Made.Preexisting)
        MadeByCopy.insert(Id);
  }

  bool watches(ObjectId Id) const override { return MadeByCopy.contains(Id); }

  void onDeviceWrite(Value Address, PlaceRef Place) override {
    if (MadeByCopy.empty())
      return;
    ObjectId Id = Memory.onlyTarget(Address);
    if (MadeByCopy.contains(Id) && !CopyWrites.count(Id))
      CopyWrites[Id] = Run.traceAccess(Address, Place);
    // A kernel with another output may use the copy as scratch space.
    WritesElsewhere |= !MadeByCopy.contains(Id) &&
                       !llvm::is_contained({Space::Local, Space::Shared},
                                           Pool.object(Id).Initial);
  }

  void onKernelEnd() override {
    if (!WritesElsewhere)
      UnreadWrites.merge(CopyWrites);
  }
  void onHostAccess(const Term &Pointer, Condition) override {
    UnreadWrites.erase(Pointer.object());
  }
  void onHandOver(ObjectId Id) override { UnreadWrites.erase(Id); }

  void onCopyDestruction(const DyingCopy *Copy) override {
    if (!Copy)
      return Dying.pop_back();
    auto Made = CopiesMade.find(Memory.onlyTarget(Copy->Copy));
    bool SawLaunch = !Run.OnDevice && Made != CopiesMade.end() &&
                     Made->second != LaunchCount;
    Dying.push_back(
        {SawLaunch ? Copy : nullptr, Memory.Now.Path, Run.Frames.size()});
  }

  void onRelease(Value Pointer, PlaceRef Place) override {
    if (Dying.empty() || !Dying.back().Copy)
      return;
    auto [Copy, Path, Depth] = Dying.back();
    // A release that hangs on an owner flag or a count we do not know proves
    // nothing.
    Condition Owns = Logic.both(Pool.isTrue(Pointer), Path);
    if (Owns == Never || Logic.both(Memory.Now.Path, Owns) != Owns)
      return;
    Location Release = Run.Code.locate(Run.inUserCode(Place, Run.frame().Call));
    std::string Class = "'" + Copy->Class.str() + "'";

    if (auto Lost = UnreadWrites.extract(Memory.onlyTarget(Pointer))) {
      Trace &T = Lost.mapped();
      PlaceRef Made = Run.inUserCode(Copy->Place, Run.Frames[Depth - 1].Call);
      T.Where = Run.Code.locate(Made);
      T.MacroLocations = Run.Code.macroLocations(Made);
      return Run.report(
          findingOn(
              T,
              kernelOf(T) + " writes to a deep copy of " + Class +
                  ", which is freed before anything reads it",
              "written on the device here", Release,
              "the copy's destructor frees it here",
              "take the object by reference, or pass a view that owns nothing"),
          T, "");
    }
    if (!holds(*Copy, Pointer))
      return;
    Run.FreedTooEarly.insert(Memory.onlyTarget(Pointer));
    Trace T = Run.traceAt(Depth, Copy->Place, 0);
    T.Kernel = Run.Code.declaration(LastKernel).Name;
    T.Path.Text = Copy->Class.str();
    Run.setSource(T, Pointer);
    Run.report(
        findingOn(T,
                  "the copy of " + Class + " made to launch " + kernelOf(T) +
                      " frees memory that the original still owns",
                  "", Release,
                  "the copy's destructor frees it here, when the call ends",
                  "pass the pointer, or a view that owns nothing"),
        T, "");
  }

private:
  struct Destruction {
    /// Null if no launch has seen the copy.
    const DyingCopy *Copy;
    Condition Path;
    size_t Depth;
  };

  /// Whether the original has the pointer too.
  bool holds(const DyingCopy &Copy, Value Pointer) {
    constexpr int64_t MaxScanned = 1024;
    for (int64_t Offset = 0;
         Offset + WordSize <= std::min(Copy.Size, MaxScanned);
         Offset += WordSize)
      if (Pool.plain(Memory.read(Pool.field(Copy.Original, Offset, 0),
                                 WordSize)) == Pool.plain(Pointer))
        return true;
    return false;
  }

  void checkHostTable(const DeviceCall &Call) {
    // An object in host memory, or one passed by value, is reported as such.
    std::optional<Space> Where = Memory.spaceOf(Call.Object);
    if (Where == Space::Local ||
        (Where == Space::Host && !Run.Options.PageableMemoryAccess) ||
        !happensRegardless(Run))
      return;
    const Term &Table = Pool[Call.HostCode];
    const Execution::CallRecord &Construction = Run.Calls[Table.call()];
    Trace T = Run.traceAccess(Call.Object, Call.Place);
    Run.report(
        findingOn(T,
                  kernelOf(T) + " calls a virtual function through " +
                      pathOf(T) + " on an object that the host constructed",
                  "called on the device here",
                  Run.Code.locate(
                      Run.inUserCode(Construction.Site, Construction.Parent)),
                  "'" +
                      Run.Code.unitIR(Table.table().Unit)
                          .Tables[Table.table().Index]
                          .Class +
                      "' is constructed here, with the host's virtual table",
                  "construct the object in a kernel"),
        T, "table " + T.Path.Text);
  }

  /// The number of launches so far, and when each by-value copy was made.
  unsigned LaunchCount = 0;
  llvm::DenseMap<ObjectId, unsigned> CopiesMade;
  FunctionRef LastKernel;
  /// What the copy constructors of arguments allocated.
  llvm::DenseSet<ObjectId> MadeByCopy;
  /// The running kernel's writes to those, and all that nothing has read yet.
  std::map<ObjectId, Trace> CopyWrites, UnreadWrites;
  bool WritesElsewhere = false;
  llvm::SmallVector<Destruction> Dying;
};

} // namespace

std::unique_ptr<Checker> makeUnsafeObjectChecker(Execution &Run) {
  return std::make_unique<UnsafeObjectChecker>(Run);
}

} // namespace launchlint
