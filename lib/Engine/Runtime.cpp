//===- Runtime.cpp - Copies, releases, registration and graphs ------------===//
//
// Work that a stream captures is followed at once, as it may never run in
// sight, and again at each launch of its graph.
//
//===----------------------------------------------------------------------===//

#include "Engine/Interpreter.h"
#include "llvm/Support/SaveAndRestore.h"

namespace launchlint {

using Type = Term::Type;

void Interpreter::transfer(PlaceRef Site, llvm::StringRef Name,
                           ops::Transfer Parts) {
  const Term &Length = Pool[Parts.Bytes];
  if (Length.is(Type::Number) && Length.number() <= 0)
    return;
  raise(&Checker::onCopy, Parts.To, Parts.From, Parts.Bytes, Site);
  Memory.walk(Parts.From, [&](ByteRange Range, unsigned) {
    raise(&Checker::onHandOver, Range.Id);
    if (ObjectId Target = Memory.onlyTarget(Parts.To);
        Target && !OnDevice && !Name.empty() &&
        Pool.object(Target).Initial != Space::Host &&
        !Memory.contents(Range.Id)
             .addresses(Range.Begin, Range.End, Pool)
             .empty())
      Uploads[Target] = {Site, Name};
    return false;
  });
  // Code out of sight cannot make a closure of this type, so a kernel that
  // reads one there reads this one.
  if (const Term &From = Pool[Parts.From]; From.is(Type::Pointer) && !OnDevice)
    if (const ValueType *Copied = Tags[From.tag()].Pointee;
        (Copied && Copied->isClosure()) ||
        Memory.Sealed.contains(From.object()))
      Memory.Sealed.insert(Memory.onlyTarget(Parts.To));
  Memory.copy(Parts.To, Parts.From,
              Length.is(Type::Number) ? Length.number() : Unbounded);
}

void Interpreter::release(PlaceRef Site, llvm::StringRef Name, Value Pointer) {
  raise(&Checker::onRelease, Pointer, Site);
  // A kernel's threads free in an order that we do not know.
  if (OnDevice)
    return;
  Value Freed = 0;
  Memory.changeStatus(Pointer, [&](Value Status, const Term &At) {
    const Object &Target = Pool.target(At);
    if ((Target.Kind != OriginKind::Allocation &&
         Target.Kind != OriginKind::Container && !Target.Source) ||
        spaceOfStatus(Pool[Status]) == Space::Freed)
      return Status;
    if (At.position().Offset || At.position().Stride || Target.IsMany)
      return Target.Initial == Space::Host
                 ? Status
                 : Pool.number(encodeStatus(Space::Unknown));
    Memory.FreedUnknownMemory |= Target.Source != 0;
    if (Target.Source || Target.InStreamOrder)
      FreedGraphMemory.insert(At.object());
    if (!Freed) {
      Freed = Pool.number(encodeStatus(Space::Freed, Releases.size()));
      Releases.push_back({Site, frame().Call, Name});
    }
    return Freed;
  });
}

void Interpreter::reset(const Node &N) {
  Did.NeedsContext = true;
  for (ObjectId Id = FirstOnDevice, End = Pool.nextObject(); Id < End; ++Id)
    if (const Object &Made = Pool.object(Id);
        !Made.Preexisting && !Made.InStreamOrder && !Memory.isUntouched(Id) &&
        llvm::is_contained({Space::Device, Space::Managed, Space::Pinned},
                           Made.Initial))
      release(placeOf(N), textOf(N), Pool.pointer(Id));
}

/// Without Bytes, it ends the registration that begins at Pointer.
void Interpreter::setRegistered(Value Pointer, std::optional<Value> Bytes) {
  if (Bytes)
    raise(&Checker::onRegister, Pointer);
  if (Bytes && Memory.spaceOf(Pointer) == Space::Unknown)
    MaybeRegistered = Pool.nextObject();
  Did.NeedsContext |= Pool.anyLeaf(Pointer, [&](const Term &T) {
    return !T.is(Type::Pointer) || Pool.target(T).Preexisting;
  });
  Memory.changeStatus(Pointer, [&](Value Status, const Term &T) {
    Space Before = spaceOfStatus(Pool[Status]);
    Position At = T.position();
    Value Whole = Pool.number(encodeStatus(Space::Pinned));
    if (Pool.target(T).Initial != Space::Host ||
        (Before != Space::Host && Before != Space::Pinned) || At.Stride ||
        Status == Whole)
      return Bytes ? Whole : Status;
    Ranges Now = Before == Space::Pinned
                     ? Registered[detailOfStatus(Pool[Status])]
                     : Ranges();
    if (!Bytes)
      llvm::erase_if(
          Now, [&](const auto &Range) { return Range.first == At.Offset; });
    else if (const Term &Length = Pool[*Bytes];
             Length.is(Type::Number) && Length.number() < Unbounded / 2)
      Now.emplace_back(At.Offset, At.Offset + Length.number());
    else
      Now.emplace_back(At.Offset, Unbounded);
    if (Now.empty())
      return Pool.number(encodeStatus(Space::Host));
    llvm::sort(Now);
    Now.erase(llvm::unique(Now), Now.end());
    auto Known = llvm::find(Registered, Now);
    if (Known == Registered.end())
      Known = Registered.insert(Known, Now);
    return Pool.number(encodeStatus(Space::Pinned, Known - Registered.begin()));
  });
}

Value Interpreter::symbolAddress(Value Symbol) {
  noteSteering(Symbol);
  bool MayBeAny = false;
  Value Address = Pool.map(Symbol, [&](Value Item) {
    const Object &Named = Pool.target(Pool[Item]);
    if (Named.Twin)
      return Pool.pointer(Named.Twin);
    if (Named.isGlobal() && Named.Initial == Space::Managed)
      return Pool.pointer(Pool[Item].object());
    MayBeAny |= Named.Initial == Space::Unknown;
    return Pool.unknown(Traits::Opaque);
  });
  if (MayBeAny) {
    Did.NeedsContext = true;
    Blaming Scope(Pool, {Reason::NotFollowed});
    for (Value Variable : DeviceGlobals)
      Memory.forgetReachable(Variable);
  }
  return Address;
}

/// Each device has its own variables, and they agree only in their first
/// values.
void Interpreter::leaveDevice() {
  Blaming Scope(Pool, {Reason::NotFollowed});
  for (Value Variable : DeviceGlobals)
    if (ObjectId Id = Pool[Variable].object();
        Pool.object(Id).IsDeviceView && !Memory.isUntouched(Id))
      Memory.forget(ByteRange{Id});
}

Value Interpreter::memoryType(Value Pointer) {
  noteSteering(Pointer);
  raise(&Checker::onKindTest, Pointer);
  return Pool.map(Pool.asPointer(Pointer), [&](Value Target) {
    if (!Pool[Target].is(Type::Pointer))
      return Pool.unknown(Traits::Opaque);
    return Pool.map(
        Memory.contents(Pool[Target].object()).Status, [&](Value Status) {
          Space Where = spaceOfStatus(Pool[Status]);
          if (Where == Space::Null || Where == Space::Freed ||
              Where == Space::Symbol ||
              (Where == Space::Pinned &&
               !isRegistered(Pool[Status], Pool[Target].position())))
            Where = Space::Host;
          const Space *Found = llvm::find(MemoryTypes, Where);
          return Found == std::end(MemoryTypes)
                     ? Pool.unknown(Traits::Opaque)
                     : Pool.number(Found - MemoryTypes);
        });
  });
}

/// The part of the current path on which some stream is being captured.
Condition Interpreter::capturing() {
  Condition Any = Never;
  for (const Capture &Next : Captures)
    Any = Logic.either(Any, Logic.both(Next.IsOpen, Memory.Now.Path));
  return Any;
}

void Interpreter::record(CapturedWork Step, Value Stream) {
  constexpr size_t MaxSteps = 64;
  if (Step.When == Never || !Stream)
    return;
  for (Capture &Next : Captures)
    if (Next.Stream == Pool.plain(Stream) && Next.Work.size() < MaxSteps &&
        Logic.compatible(Next.IsOpen, Step.When))
      Next.Work.push_back(Step);
}

Value Interpreter::endCapture(Value Stream) {
  Did.NeedsContext = true;
  Value Recording = Pool.unknown(Traits::Opaque);
  for (auto [Number, Next] : llvm::enumerate(Captures)) {
    if (!Logic.compatible(Next.IsOpen, Memory.Now.Path))
      continue;
    if (Next.Stream == Pool.plain(Stream))
      Recording = Pool.number(static_cast<int64_t>(Number) + 1);
    else if (Pool[Next.Stream].hasAddress() && Pool[Stream].hasAddress())
      continue;
    Next.IsOpen = Logic.select(Memory.Now.Path, Never, Next.IsOpen);
  }
  return Recording;
}

/// Its nodes were judged as they were added, but they write only now.
void Interpreter::runUnknownGraph() {
  Blaming Scope(Pool, {Reason::Kernel});
  Work.Spent += Pool.nextObject() / 16;
  for (ObjectId Id = 1; Id != Pool.nextObject(); ++Id)
    if (!Memory.isUntouched(Id) &&
        llvm::is_contained({Space::Device, Space::Managed, Space::Pinned},
                           Pool.object(Id).Initial))
      Memory.forget(ByteRange{Id});
  for (Value Variable : DeviceGlobals)
    Memory.forgetReachable(Variable);
}

void Interpreter::replay(PlaceRef Site, Value Recording) {
  Did.NeedsContext = true;
  // Each launch of a graph allocates its memory again, at the same addresses.
  for (ObjectId Id : FreedGraphMemory)
    Memory.changeStatus(Pool.pointer(Id), [&](Value, const Term &) {
      return Pool.number(encodeStatus(Space::Unknown));
    });
  Work.Spent += FreedGraphMemory.size();

  const Term &Number = Pool[Recording];
  if (Launch || capturing() != Never)
    return;
  // A callback in the graph may write its context, or any global.
  if (Whole.Graph.queuesCallbacks(Root.Unit)) {
    Blaming Scope(Pool, {Reason::NoBody});
    Memory.forget(Exposed);
  }
  if (!Number.is(Type::Number) ||
      static_cast<uint64_t>(Number.number() - 1) >= Captures.size())
    return runUnknownGraph();
  for (const CapturedWork &Step : Captures[Number.number() - 1].Work) {
    // The round of a loop that captured it is no part of later paths.
    if (!isRunning() ||
        Logic.select(Step.When, Never, Memory.Now.Path) != Never)
      continue;
    if (!Step.Kernel) {
      transfer(Step.Site, "", named<ops::Transfer>(Step.Passed));
      continue;
    }
    ActiveLaunch Active = beginLaunch(Step.Kernel, Site, Step.Shape);
    Active.CapturedAt = Step.Site;
    Active.Passed = Step.Passed;
    llvm::SaveAndRestore Scope(Launch, &Active);
    finishLaunch(launchPointers());
  }
}

} // namespace launchlint
