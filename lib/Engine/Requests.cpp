//===- Requests.cpp - What the host asks of the runtime -------------------===//
//
// A request goes to the checkers at once. If its operands depend on inputs it
// also goes into the summary, and each caller tries it with its own values.
//
//===----------------------------------------------------------------------===//

#include "Engine/Interpreter.h"
#include "llvm/Support/SaveAndRestore.h"

namespace launchlint {

using Type = Term::Type;

/// A summary holds so many requests, and as many demands for the host's use.
constexpr size_t MaxRequests = 24;

void Interpreter::announce(uint32_t Unit, const Node &N,
                           llvm::ArrayRef<Value> In) {
  PlaceRef Place = {Unit, N.Place};
  llvm::StringRef Name = Code.unitIR(Unit).Strings[N.Text];
  auto Raise = [&](auto Event, auto Parts) {
    if (StartsOnHost)
      raise(Event, Asked<decltype(Parts)>{Parts, N, Place, Name});
  };
  switch (N.Code) {
  case Op::RuntimeCopy:
    Raise(&Checker::onRuntimeCopy, named<ops::RuntimeCopy>(In));
    break;
  case Op::Free:
    Raise(&Checker::onFree, named<ops::Free>(In));
    break;
  case Op::SymbolAddress:
    Raise(&Checker::onSymbol, named<ops::SymbolAddress>(In));
    break;
  case Op::Operand:
    Raise(&Checker::onOperand, named<ops::Operand>(In));
    break;
  default:
    Raise(&Checker::onLaunchSizes, named<ops::Launch>(In));
  }

  if (!Summarizes || Requests.size() == MaxRequests)
    return;
  // A caller knows nothing of the objects that were made here.
  std::vector<Value> Kept;
  for (Value Operand : In) {
    bool IsOwn = Pool.anyLeaf(Operand, [&](const Term &T) {
      return T.is(Type::Pointer) && !Pool.target(T).IsInput;
    });
    Kept.push_back(IsOwn ? 0 : Operand);
  }
  // No check asks about the stream, which comes last.
  if (N.Code == Op::Launch || N.Code == Op::RuntimeCopy)
    Kept.back() = 0;
  bool HasInput = llvm::any_of(Kept, [&](Value V) {
    return Pool[V].isInput() || (Pool[V].hasAddress() && !Pool[V].isCode());
  });
  if (HasInput && llvm::none_of(Requests, [&](const Request &Known) {
        return Known.What.Code == N.Code && Known.What.Imm == N.Imm &&
               Known.Operands == Kept;
      }))
    Requests.push_back({Unit, N, std::move(Kept)});
}

void Interpreter::request(const Node &N, llvm::ArrayRef<Value> In) {
  if (!OnDevice)
    announce(frame().Ref.Unit, N, In);
}

bool Interpreter::rehearse(const Request &Theirs, llvm::ArrayRef<Value> In) {
  llvm::SaveAndRestore Trying(IsRehearsal, true);
  WasReported = false;
  announce(Theirs.Unit, Theirs.What, In);
  return WasReported;
}

void Interpreter::queue(QueuedWork Work, PlaceRef Site) {
  Work.Call = frame().Call;
  Work.Site = leaveSystemHeaders(Site, Work.Call);
  Work.Before = Memory.Now;
  if (StartsOnHost)
    raise(&Checker::onQueue, Work);
  Streams.queue(std::move(Work));
}

void Interpreter::runtimeCopy(const Node &N, ops::RuntimeCopy Parts) {
  bool IsFill = N.is(Node::IsFill);
  Arguments Passed = {Parts.To, Parts.From, Parts.Bytes};
  if (!OnDevice && capturing() == Never && !Pool[Parts.Bytes].isNumber(0)) {
    QueuedWork Queued;
    bool Lingers = true, IsWithinDevice = true, IsWithinHost = !IsFill;
    // Memory that the direction calls the device's can be nothing pageable.
    const Term &Kind = Pool[Parts.Direction];
    int64_t Direction = IsFill ? 1 : Kind.is(Type::Number) ? Kind.number() : 0;
    for (auto [Index, Side] :
         llvm::enumerate(llvm::ArrayRef(Passed).take_front(IsFill ? 1 : 2))) {
      Space Where = Memory.spaceOf(Side).value_or(Space::Unknown);
      IsWithinDevice &= Where == Space::Device;
      IsWithinHost &=
          Where != Space::Device && (Where == Space::Pinned || !Direction);
      Lingers &= llvm::is_contained(
                     {Space::Device, Space::Pinned, Space::Managed}, Where) ||
                 (Where == Space::Unknown && (Direction >> Index & 1));
      Queued.Reached.push_back(Memory.onlyTarget(Side));
    }
    Lingers &= (N.is(Node::IsQueued) || IsWithinDevice) && !IsWithinHost;
    Queued.Name = textOf(N);
    Queued.Shape.Stream = Parts.Stream;
    Queued.Passed = Passed;
    queue(std::move(Queued), placeOf(N));
    // Unknown memory may be pinned in one caller, and pageable in another.
    Did.LeavesWork |= N.is(Node::IsQueued) && !Lingers;
    if (!Lingers)
      wait(Node(), Parts.Stream);
  }
  if (IsFill) {
    useOnHost(Parts.To);
    const Term &Length = Pool[Parts.Bytes];
    return Memory.forget(Parts.To, Length.is(Type::Number)
                                       ? std::max<int64_t>(Length.number(), 0)
                                       : 0);
  }
  transfer(placeOf(N), textOf(N), named<ops::Transfer>(Passed));
  if (N.is(Node::IsQueued))
    record({capturing(), placeOf(N), {}, {}, Passed}, Parts.Stream);
}

void Interpreter::mayHaveWaited() {
  if (OnDevice)
    return;
  Did.Waits = true;
  Streams.waitForAll();
}

void Interpreter::wait(const Node &N, Value Handle) {
  if (OnDevice || N.is(Node::ForAll))
    return mayHaveWaited();
  Did.Waits = true;
  if (N.is(Node::ForDevice))
    Streams.waitForDevice();
  else
    Streams.wait(Handle);
}

bool Interpreter::isDoubtfulOnHost(const Term &Pointer) {
  const Object &Target = Pool.target(Pointer);
  return Target.Initial == Space::Device
             ? !Target.MayBeManaged
             : Pointer.is(Type::Pointer) && !Streams.isIdle() &&
                   !Streams.pendingOn(Pointer.object()).empty();
}

void Interpreter::noteIfFromKernel(const Term &Followed, PlaceRef Place) {
  Value Source = Pool.target(Followed).Source;
  const Term &Unknown = Source ? Pool[Source] : Followed;
  if (StartsOnHost && !OnDevice &&
      Pool.target(Followed).Initial == Space::Unknown &&
      (Unknown.isCode() ? Unknown.wasTakenOnDevice()
                        : Pool.cause(Unknown.cause()).Kind == Reason::Kernel))
    doubt(Gap::Type::FromKernel, Place);
}

void Interpreter::noteDereference(const Term &Pointer, PlaceRef Place) {
  noteIfFromKernel(Pointer, Place);
  if (const Object &Target = Pool.target(Pointer);
      Summarizes && Target.IsInput && Target.Source &&
      NumDereferenced < MaxRequests) {
    size_t Before = Demands.size();
    noteDemand(Demand::Type::Dereferenced, Target.Source);
    NumDereferenced += Demands.size() - Before;
  }
}

void Interpreter::dereference(Value Address, const Node &N, bool Writes) {
  // The host may learn from such a flag that the device has finished.
  if (N.is(Node::IsSignal) || N.is(Node::IsAtomic))
    mayHaveWaited();
  if (N.is(Node::IsRemote) ||
      (Pool.target(Pool[Address]).Initial == Space::Host && Streams.isIdle()))
    return;
  bool IsDoubtful = false;
  Pool.anyLeaf(Address, [&](const Term &T) {
    IsDoubtful |= isDoubtfulOnHost(T);
    noteDereference(T, placeOf(N));
    return false;
  });
  if (IsDoubtful && StartsOnHost)
    raise(
        &Checker::onHostDereference,
        HostAccess{Address, N.Size, Writes, placeOf(N),
                   N.Code == Op::Load || N.Code == Op::Store ? "" : textOf(N)});
}

} // namespace launchlint
