//===- Objects.cpp - Makes and reads objects ------------------------------===//
//
// A global has one object for the host and one for the device, unless it is
// managed: that is why the address of a __device__ variable means nothing to a
// kernel when host code takes it. A thread_local one has an object for each
// thread.
//
//===----------------------------------------------------------------------===//

#include "Engine/Interpreter.h"
#include "llvm/Support/SaveAndRestore.h"

namespace launchlint {

using Type = Term::Type;

Object Interpreter::describe(Space Where, OriginKind Kind, const Node &N) {
  return {{Where, Kind, placeOf(N)}, textOf(N), frame().Call};
}

Value Interpreter::variable(const Node &N) {
  Value Unset = Pool.pointer(
      Pool.addObject(describe(Space::Unset, OriginKind::Unset, N)));
  Object Info =
      describe(OnDevice ? Space::Local : Space::Host,
               N.Text ? OriginKind::Variable : OriginKind::Temporary, N);
  Info.Size = N.Size;
  ObjectId Id = Memory.create(Info, Unset);
  frame().Variables.push_back(Id);
  return frame().Slots[N.slot()] = Pool.pointer(Id);
}

/// Whether only main, and what main alone calls, can get at the global.
bool Interpreter::isSealed(GlobalRef Variable) {
  return Variable.Unit == Root.Unit &&
         Code.declaration(Root).is(Function::IsMain) &&
         Code.unitIR(Variable.Unit).Globals[Variable.Index].IsInternal &&
         !Code.surveyed(Variable).IsOpen;
}

void Interpreter::initialize(ObjectId Id, GlobalRef Variable) {
  const Global &G = Code.unitIR(Variable.Unit).Globals[Variable.Index];
  llvm::SaveAndRestore Elsewhere(Memory.Now, State());
  llvm::SaveAndRestore Side(OnDevice, OnDevice || G.Where != Space::Host);
  constexpr uint64_t Allowance = 2000;
  Fund Small = {Allowance, Allowance};
  if (!enter({Variable.Unit, G.Initializer}, {}, {Variable.Unit, G.Place},
             Small) ||
      !Memory.Now.isLive())
    return;
  // The constructor of a static object in another file may have set it.
  bool MayBeSet = G.Where == Space::Host && !G.IsConstant && G.WrittenByHost &&
                  !(G.IsInternal && Variable.Unit == Root.Unit);
  if (!MayBeSet || G.Size != WordSize ||
      Pool.target(Pool[Memory.read(Pool.pointer(Id), G.Size)]).Initial !=
          Space::Null)
    Memory.setInitial(Id, &Memory.contents(Id));
}

ObjectId Interpreter::globalObject(GlobalRef Variable, bool DeviceView) {
  const Global &G = Code.unitIR(Variable.Unit).Globals[Variable.Index];
  DeviceView &= G.Where != Space::Managed;
  std::pair<uint64_t, unsigned> Key(
      identityOf(G, Variable.Unit, Variable.Index),
      DeviceView + (G.IsThreadLocal ? 2 * CurrentThread : 0));
  if (ObjectId Known = Globals.lookup(Key))
    return Known;
  Object Info = {
      {G.Where, OriginKind::Global, {Variable.Unit, G.Place}, G.Size}, G.Name};
  Info.Variable = Variable;
  Info.IsDeviceView = DeviceView;
  Info.Preexisting = true;
  Info.MayBeRegistered = RegistersMemory && !AtProgramStart;
  Info.IsInput = !G.IsConstant;
  if (DeviceView && G.Where == Space::Host)
    Info.Initial = Space::Device;
  if (!DeviceView && (G.Where == Space::Device || G.Where == Space::Shared)) {
    Info.Initial = Space::Symbol;
    Info.Kind = OriginKind::Symbol;
    Info.Twin = globalObject(Variable, true);
  }
  ObjectId Id = Globals[Key] = Pool.addObject(Info);
  if (DeviceView || G.Where == Space::Managed)
    DeviceGlobals.push_back(Pool.pointer(Id));
  if (Info.Initial == Space::Symbol && !G.WrittenByHost) {
    Info.Initial = Space::SymbolValue;
    Info.IsInput = false;
    Memory.setInitial(Id, llvm::makeIntrusiveRefCnt<Contents>(
                              Pool.number(encodeStatus(Space::Symbol)),
                              Pool.pointer(Pool.addObject(Info))));
    return Id;
  }
  bool IsSealed = G.Where == Space::Host && !G.IsConstant && !DeviceView &&
                  isSealed(Variable);
  if (!G.IsConstant && !IsSealed)
    addRange(Exposed, {Id});
  // A variable still has its first value early in main.
  bool IsFresh = G.Where == Space::Host
                     ? G.IsConstant ||
                           (!DeviceView && (AtProgramStart ||
                                            (IsSealed && !Did.WritesAnyGlobal)))
                     : Info.Initial != Space::Symbol && AtProgramStart &&
                           !Did.Launches && Variable.Unit == Root.Unit;
  if (G.Initializer && IsFresh && !(G.MayBeSetEarly && Code.runsBeforeMain()))
    initialize(Id, Variable);
  Pool.object(Id).IsConstant = G.IsConstant;
  return Id;
}

/// A callback or a method reads globals that were set out of its sight. One
/// that only ever receives host memory holds that.
Value Interpreter::usualTarget(GlobalRef Variable, Value Known) {
  return Pool.map(Known, [&](Value Item) {
    Value Unknown = Pool.plain(Item);
    if (!Pool[Unknown].isUnknown() || !Code.holdsOnlyHostMemory(Variable))
      return Item;
    ObjectId &Id = UsualTargets[Variable.id()];
    if (!Id) {
      const Global &G = Code.surveyed(Variable);
      Object Info = {
          {Space::Host, OriginKind::Allocation, {Variable.Unit, G.HostPlace}},
          Code.unitIR(Variable.Unit).Strings[G.HostAllocator]};
      Info.Preexisting = Info.IsMany = true;
      Info.MayBeRegistered = RegistersMemory;
      Id = Pool.addObject(Info);
    }
    // What is written there, the caller may know by another name.
    if (Summarizes)
      Handovers.insert({Item, {}});
    return Pool.choose(Pool.isTrue(Unknown), Pool.pointer(Id), Pool.null({}));
  });
}

Value Interpreter::withTag(Value Pointer, Tag Info) {
  if (Info.Pointee &&
      (OnDevice ||
       Pool.object(Memory.onlyTarget(Pointer)).Initial == Space::Symbol))
    return Pointer;
  uint32_t Index =
      Info.Pointee
          ? TypeTags.try_emplace(Info.Pointee, Tags.size()).first->second
          : Tags.size();
  Pointer = Info.Pointee ? Pool.asPointer(Pointer) : Pointer;
  if (Index == Tags.size()) {
    // A path on the device replaces the tag, and keeps what the old one knew.
    if (Pool[Pointer].is(Type::Pointer) && !Info.Pointee && !Info.Mention)
      Info.Mention = Tags[Pool[Pointer].tag()].Mention;
    Tags.push_back(std::move(Info));
  }
  return Pool.tagged(Pointer, Index);
}

Object Interpreter::describeAllocation(const Node &N) {
  Space Where = N.space();
  if (Where == Space::Host && OnDevice)
    Where = Space::Device;
  else if (Where == Space::Host && N.is(Node::ByNew) && Code.replacesNew())
    Where = Space::Unknown;
  Object Info = describe(Where == Space::Arena ? Space::Device : Where,
                         N.Code == Op::Buffer || N.is(Node::InContainer)
                             ? OriginKind::Container
                             : OriginKind::Allocation,
                         N);
  Info.MayBeManaged = Where == Space::Arena;
  Info.InStreamOrder = N.is(Node::InStreamOrder);
  return Info;
}

Value Interpreter::allocateAs(const Node &N, Value Kind) {
  return Pool.map(Kind, [&](Value Item) {
    const Term &T = Pool[Item];
    bool IsKnown = T.is(Type::Number) &&
                   static_cast<uint64_t>(T.number()) < std::size(MemoryTypes);
    if (!IsKnown)
      return Pool.unknown(Traits::Opaque);
    Object Info = describe(MemoryTypes[T.number()], OriginKind::Allocation, N);
    Info.MayBeManaged = N.is(Node::InArena);
    return Pool.pointer(Memory.create(Info, Pool.blank()));
  });
}

Value Interpreter::fromField(FieldRef Field, Value Pointer) {
  auto [Place, Allocator] = Code.hostOriginOf(Field);
  if (!Place)
    return Pointer;
  Object Info = {{Space::Host, OriginKind::Allocation, Place}, Allocator};
  Info.MayBeRegistered =
      RegistersMemory || Whole.Graph.registersMemory(Place.Unit);
  return Pool.map(Pointer, [&](Value Item) {
    Value Unknown = Pool.plain(Item);
    // Code out of sight may have given it other memory since.
    if (!Pool[Unknown].is(Type::Read) ||
        Pool.cause(Pool[Unknown].cause()).Kind == Reason::NoBody ||
        Exposed.contains(Pool[Unknown].holder()))
      return Item;
    return Pool.tagged(Pool.adopt(Unknown, Info),
                       Pool[Item].is(Type::Pointer) ? Pool[Item].tag() : 0);
  });
}

Value Interpreter::buffer(const Node &N, Value Container) {
  access(Container, Node{Op::Access, 0, 0, N.Place}, false);
  Value Elements = readValue(Container, WordSize, /*IsPointer=*/false);
  if (N.space() == Space::Unknown || OnDevice)
    return Elements;
  // The type alone says where the elements lie.
  Value Fresh = 0;
  Value Known = Pool.map(Elements, [&](Value Item) {
    OriginKind Made = Pool.target(Pool[Item]).Kind;
    if (Made == OriginKind::Container ||
        (N.is(Node::MayWrap) && Made != OriginKind::None &&
         Made != OriginKind::Unset))
      return Item;
    Object Info = describeAllocation(N);
    Info.Preexisting = true;
    Info.MayBeRegistered = RegistersMemory;
    if (Value Unknown = Pool.plain(Item); Pool[Unknown].is(Type::Read))
      return Pool.adopt(Unknown, Info);
    return Fresh ? Fresh : Fresh = Pool.pointer(Pool.addObject(Info));
  });
  // A view is copied as bytes, and a launch must find the pointer in them.
  if (Fresh || (N.is(Node::MayWrap) && Known != Elements))
    Memory.write(Container, WordSize, Known);
  if (Pool[Known].is(Type::Pointer) && N.Size)
    Owners[Pool[Known].object()] = {Container, N.Size};
  return Known;
}

/// A count that is not known stays so, and never reaches zero.
Value Interpreter::count(Value Owner, int64_t Change) {
  Value New = Pool.map(Memory.read(Owner, WordSize), [&](Value Old) {
    return Pool[Old].is(Type::Number) ? Pool.number(Pool[Old].number() + Change)
                                      : Pool.unknown(Traits::Opaque);
  });
  Memory.write(Owner, WordSize, New);
  return Pool.map(New, [&](Value Item) {
    return Pool[Item].is(Type::Number) ? Item : Pool.number(1);
  });
}

Value Interpreter::load(const Node &N, Value Address) {
  access(Address, N, false);
  Value Loaded = readValue(Address, N.Size, N.is(Node::IsPointer));
  if (!OnDevice && N.is(Node::IsPointer) && mayHaveBeenSetAnotherWay(Address) &&
      llvm::is_contained({Space::Null, Space::Freed},
                         Memory.spaceOf(Loaded).value_or(Space::Unknown)))
    return Pool.unknown(Traits::Opaque);
  const Node &Source =
      frame()
          .Body->Nodes[named<ops::Load>(frame().Body->operandsOf(N)).Address];
  if (Source.Code == Op::Global && N.is(Node::IsPointer) && !OnDevice &&
      !Code.replacesNew())
    return usualTarget({frame().Ref.Unit, Source.global()}, Loaded);
  if (!Launch)
    return Loaded;
  // Memory that the host has cleared holds null pointers.
  bool IsCleared =
      N.is(Node::IsPointer) &&
      Pool.anyLeaf(Loaded, [](const Term &T) { return T.isNumber(0); }) &&
      Memory.onlyTarget(Address) < Launch->FirstObject;
  if (IsCleared)
    Loaded = Pool.map(Loaded, [&](Value Item) {
      return Pool[Item].isNumber(0) ? Pool.null({}) : Item;
    });
  if (!Pool[Loaded].hasAddress())
    return Loaded;

  // Name the pointers that the kernel finds in memory, for the message.
  Leaves Found = Pool.leaves(Loaded, Memory.Now.Path);
  if (!IsCleared && llvm::none_of(Found, [&](const Leaf &L) {
        const Term &T = Pool[L.Item];
        return T.is(Type::Pointer) && T.tag() < Launch->FirstTag &&
               (T.object() < Launch->FirstObject || Pool.target(T).Source);
      }))
    return Loaded;
  const Object &Holder = Pool.object(Memory.onlyTarget(Address));
  std::string Member = Source.Code == Op::Field ? textOf(Source).str() : "";
  bool IsOwn = Holder.Initial == Space::Local;
  KernelPath Path = pathOf(IsOwn ? Found.front().Item : Address);
  Path.IsShared |= !IsOwn;
  if (Holder.Kind == OriginKind::Global && Path.Text.empty())
    Path.Text = Holder.Name.str() + (!Member.empty()            ? "." + Member
                                     : Source.Code == Op::Index ? "[]"
                                                                : "");
  else if (!llvm::StringRef(Path.Text).ends_with("." + Member) &&
           !(IsOwn && Member.empty()))
    Path.Text += Member.empty() ? "[]" : "->" + Member;
  return withTag(Loaded, {nullptr, {}, std::move(Path)});
}

} // namespace launchlint
