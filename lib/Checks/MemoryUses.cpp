//===- MemoryUses.cpp - All that a function does with some memory ---------===//
//
// One text serves every instance of a template, in every unit, so all of them
// are run.
//
//===----------------------------------------------------------------------===//

#include "Checks/MemoryUses.h"

namespace launchlint {

using Type = Term::Type;

namespace {

class UseProbe final : public Checker {
public:
  UseProbe(Execution &Run, const std::set<Location> &Origins, MemoryUses &Found)
      : Checker(Run), Origins(Origins), Found(Found) {}

  bool watches(ObjectId Id) const override {
    // A symbol is one object, wherever it is named, so each counts once ours
    // was.
    const Object &Info = Pool.object(Id);
    return Info.Kind == OriginKind::Symbol
               ? llvm::any_of(
                     Run.Tags,
                     [&](const Tag &Next) { return isOrigin(Next.Mention); })
               : Info.Initial == Space::Host && isOrigin(Info.Place);
  }

  void onHandOver(ObjectId Id) override {
    if (Run.Launch && watches(Id))
      handToDevice(Run.Launch->Site);
  }
  void onWatchedAccess(const DeviceAccess &Access) override {
    onDeviceAccess(Access);
  }
  void onDeviceAccess(const DeviceAccess &Access) override {
    for (const Destination &Next : Access.Destinations)
      Found.IsWrittenOnDevice |=
          isOurs(Next.Pointer) && (Access.Writes || !Access.Place);
  }
  void onKernelEnd() override {
    if (Run.Launch->SharesPointers && HandedTo == Run.Launch)
      object("a kernel may keep the pointer");
  }
  void onLaunch() override { noteStream(Run.Launch->Shape.Stream); }

  void onHostAccess(const Term &Pointer, Condition) override {
    if (!isOurs(Pointer))
      return;
    Found.IsUsedOnHost = true;
    if (Run.Frames.size() > 1 && Run.Frames[1].Call == BusyCall)
      Found.UsedWithin[Run.Code.locate(Run.Here)] = Run.Frames[1].Body->Name;
  }
  void onHostDereference(const HostAccess &Access) override {
    Found.Signals |= WasAtomic && Access.Writes && isOurs(Access.Address);
  }
  void onSignal(Value Address, const Node &How) override {
    std::optional<Space> Where = Memory.spaceOf(Address);
    WasAtomic |= isOurs(Address);
    // The host's own variables tell a kernel nothing, and nor does a block's
    // memory.
    Found.Signals |= How.is(Node::IsSignal) && Where != Space::Shared &&
                     Where != Space::Local &&
                     (Where != Space::Host || isOurs(Address));
  }

  void onRuntimeCopy(const Asked<ops::RuntimeCopy> &Call) override {
    noteStream(Call.Stream);
    if (!isOurs(Call.To) && !isOurs(Call.From))
      return;
    const Term &Kind = Pool[Call.Direction];
    int64_t Direction = Call.How.is(Node::IsFill) ? 1
                        : Kind.is(Type::Number) && Kind.number() < 4
                            ? Kind.number()
                            : 0;
    if ((isOurs(Call.To) && !(Direction & 1)) ||
        (isOurs(Call.From) && !(Direction & 2)))
      object("the memory is copied to or from the device, so the launch may be "
             "meant to get that copy");
    handToDevice(Call.Place);
  }
  void onSymbol(const Asked<ops::SymbolAddress> &Call) override {
    if (isOurs(Call.Symbol))
      object("the same pointer is passed as a symbol");
  }
  void onRegister(Value Pointer) override {
    if (isOurs(Pointer))
      object("the memory is registered on some path");
  }

  void onRelease(Value Pointer, PlaceRef Place) override {
    std::set<Location> &Sources = Found.Releases[Run.Code.locate(Place)];
    for (const Leaf &Next : Pool.leaves(Pointer))
      if (const Object &Info = Pool.target(Pool[Next.Item]);
          !Pool[Next.Item].isNumber(0) && Info.Initial != Space::Null &&
          Info.Initial != Space::Unset)
        Sources.insert(Info.Kind == OriginKind::Allocation &&
                               Info.Initial == Space::Host && !Info.Preexisting
                           ? Run.Code.locate(Info.Place)
                           : Location());
    if (isOurs(Pointer) && Run.Frames.size() > 1)
      object("the memory is released in another function, '" +
             Run.Frames[1].Body->Name + "'");
  }

  void onSelectDevice(Value Number) override {
    Found.MeetsOtherDevice |= !(Number && Pool[Number].isNumber(0)) && exists();
  }
  void onCapture() override { Found.MayCapture = true; }
  void onReset() override { Found.MeetsReset |= exists(); }

  void onEnter(FunctionRef Callee, llvm::ArrayRef<Value> Passed) override {
    if (reaches(Passed))
      Found.Callees.insert(
          Run.Code.locate({Callee.Unit, Run.Code.declaration(Callee).Place}));
  }
  void onUnseenCall(const Function &Callee,
                    llvm::ArrayRef<Value> Passed) override {
    // A callback in a stream may wait for the host.
    Found.Signals |= Callee.is(Function::IsLibrary) &&
                     !Callee.is(Function::IsStandard) &&
                     llvm::any_of(Passed, [&](Value V) {
                       return Pool[V].is(Type::Function) &&
                              !Run.Code.declaration(Pool[V].function())
                                   .is(Function::IsKernel);
                     });
    if (!reaches(Passed))
      return;
    // The standard library's plain functions keep no pointer.
    if (Callee.is(Function::IsStandard) && !Callee.is(Function::IsMethod) &&
        !Run.OnDevice)
      llvm::for_each(Passed, [&](Value V) { onHostAccess(Pool[V], Always); });
    else if (Run.OnDevice)
      Found.IsWrittenOnDevice = true;
    else
      object("the pointer is passed to " +
             (Callee.Name.empty() ? "code out of sight"
                                  : "'" + Callee.Name + "'") +
             ", which may keep or release it");
  }
  void onEscape(ObjectId Id) override {
    if (watches(Id))
      object("the pointer is handed on, out of sight");
  }
  void onReturn(Value Result) override {
    if (reaches(Result))
      object("the pointer is returned, so its other uses are out of sight");
    for (ObjectId Id = 1, End = Pool.nextObject(); Id != End; ++Id)
      if (const Object &Holder = Pool.object(Id);
          Holder.Preexisting && !watches(Id) && !Memory.isUntouched(Id) &&
          reaches(Pool.pointer(Id)))
        object(Holder.isGlobal() ? "'" + Holder.Name.str() +
                                       "' outlives the function, so the "
                                       "pointer's other uses are out of sight"
                                 : "the pointer is stored where its other uses "
                                   "are out of sight");
  }

private:
  bool isOrigin(PlaceRef Place) const {
    auto [Entry, IsNew] = Places.try_emplace(Place.id());
    if (IsNew && Place)
      Entry->second = Origins.count(Run.Code.locate(Place));
    return Entry->second;
  }
  bool isOurs(const Term &T) const {
    return T.is(Type::Pointer) && (Pool.target(T).Kind == OriginKind::Symbol
                                       ? isOrigin(Run.Tags[T.tag()].Mention)
                                       : watches(T.object()));
  }
  bool isOurs(Value V) const {
    return Pool.anyLeaf(V, [&](const Term &T) { return isOurs(T); });
  }
  bool reaches(llvm::ArrayRef<Value> Roots) {
    bool Reached = false;
    Memory.walk(Roots, [&](ByteRange Range, unsigned) {
      return !(Reached |= watches(Range.Id));
    });
    return Reached;
  }
  /// Whether the memory has been made, and may not have been freed.
  bool exists() {
    for (ObjectId Id = 1, End = Pool.nextObject(); Id != End; ++Id)
      if (watches(Id) &&
          Pool.anyLeaf(Memory.contents(Id).Status, [](const Term &T) {
            return spaceOfStatus(T) != Space::Freed;
          }))
        return true;
    return false;
  }
  void handToDevice(PlaceRef Site) {
    Found.Launches[Run.Code.locate(Run.Here)].insert(Run.Code.locate(Site));
    Found.IsLaunchedAfterChange |= Found.MeetsReset || Found.MeetsOtherDevice;
    HandedTo = Run.Launch;
    if (Run.Frames.size() > 1 && !Run.OnDevice)
      BusyCall = Run.Frames[1].Call;
  }
  void noteStream(Value Stream) {
    bool IsDefault = Stream && Pool[Pool.plain(Stream)].isNumber(0);
    Found.UsesStreams |= !IsDefault;
    Found.MayCapture |=
        !IsDefault && !Run.Streams.isKnown(Stream) && Run.mayBeCaptured();
  }
  void object(std::string Why) {
    if (Found.Obstacle.empty())
      Found.Obstacle = std::move(Why);
  }

  const std::set<Location> &Origins;
  MemoryUses &Found;
  mutable llvm::DenseMap<uint64_t, bool> Places;
  const ActiveLaunch *HandedTo = nullptr;
  uint32_t BusyCall = 0;
  bool WasAtomic = false;
};

} // namespace

MemoryUses findUses(Analyzer &Engine, const Location &Function,
                    const std::set<Location> &Origins) {
  MemoryUses Found;
  const Program &Code = Engine.Code;
  std::vector<FunctionRef> Instances;
  for (FunctionRef F : Engine.Graph.deviceUsers())
    if (PlaceRef Place = {F.Unit, Code.declaration(F).Place};
        Code.place(Place).Line == Function.Line &&
        Code.locate(Place) == Function)
      Instances.push_back(F);
  bool IsWhole = !Instances.empty();
  for (FunctionRef F : Instances) {
    IsWhole &= Engine.probe(F, [&](Execution &Run) {
      Checkers Own;
      Own.push_back(std::make_unique<UseProbe>(Run, Origins, Found));
      return Own;
    });
    Found.MayFork |= Engine.Graph.forks(F.Unit);
  }
  if (Found.Obstacle.empty() && !IsWhole)
    Found.Obstacle =
        "the analysis cannot follow all that the function does with it";
  if (Found.Obstacle.empty() && Found.Launches.empty())
    Found.Obstacle = "the launch is out of sight";
  return Found;
}

} // namespace launchlint
