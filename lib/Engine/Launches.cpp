//===- Launches.cpp - What a launch passes --------------------------------===//
//
// Most launches pass only memory that the device can use, and their kernels
// are never looked at. What they pass of the function's inputs becomes a demand
// on its callers.
//
//===----------------------------------------------------------------------===//

#include "Engine/Interpreter.h"
#include "llvm/Support/SaveAndRestore.h"

namespace launchlint {

using Type = Term::Type;

ActiveLaunch Interpreter::beginLaunch(FunctionRef Kernel, PlaceRef Site,
                                      const LaunchShape &Shape) {
  ActiveLaunch Active = {Kernel, &Code.signature(Kernel), Site, Shape};
  Active.FromDevice = OnDevice;
  Active.Path = Memory.Now.Path;
  Active.Depth = Frames.size();
  Active.FirstObject = Pool.nextObject();
  Active.FirstTag = Tags.size();
  Active.OpenBranches = OpenBranches;
  return Active;
}

void Interpreter::launch(const Node &N, llvm::ArrayRef<Value> In) {
  auto Parts = named<ops::Launch>(In);
  llvm::ArrayRef<Value> Given = after<ops::Launch>(In);
  LaunchShape Shape = {{Parts.GridX, Parts.GridY, Parts.GridZ},
                       {Parts.BlockX, Parts.BlockY, Parts.BlockZ},
                       Parts.SharedBytes,
                       Parts.Stream};
  // In a kernel, an algorithm runs in the calling thread.
  const Term &Named = Pool[Parts.Kernel];
  if (Launch || (OnDevice && Named.is(Type::Function) &&
                 Code.declaration(Named.function()).is(Function::IsAlgorithm)))
    return launchFromKernel(N, Parts.Kernel, Shape, Arguments(Given));
  Did.Launches = true;
  noteSteering(Parts.Kernel);
  if (!N.is(Node::MayNotRun) &&
      !(Named.is(Type::Function) &&
        Code.declaration(Named.function()).is(Function::IsAlgorithm)))
    request(N, In.drop_back(Given.size()));
  forEachAlternative(Pool.plain(Parts.Kernel), [&](Value Callee) {
    FunctionRef Kernel = Pool[Callee].is(Type::Function)
                             ? Code.definition(Pool[Callee].function())
                             : FunctionRef{frame().Ref.Unit, N.function()};
    if (!Code.signature(Kernel).is(Function::IsKernel)) {
      for (Value Input : Given)
        handOver(Input, {/*KeepsFirst=*/true});
      return 0;
    }
    ActiveLaunch Active = beginLaunch(Kernel, placeOf(N), Shape);
    // The default stream cannot be captured.
    bool IsCaptured =
        !Pool[Pool.plain(Shape.Stream)].isNumber(0) && capturing() != Never;
    Active.MayNotRun = N.is(Node::MayNotRun) || IsCaptured;
    Active.Lingers = N.is(Node::Lingers) && capturing() == Never && !OnDevice;
    llvm::SaveAndRestore Scope(Launch, &Active);
    std::optional<Arguments> Passed = readArguments(N, Given);
    if (!Passed || Passed->size() != Active.Body->Parameters.size())
      return 0;
    Active.Passed = std::move(*Passed);
    Arguments Pointers = launchPointers();
    noteVisit(Result.Launches, Kernel, Active.Site,
              Whole.Goal != Effort::Quick ? Pointers : Arguments());
    raise(&Checker::onLaunch);
    if (IsCaptured && !N.is(Node::MayNotRun))
      capture();
    finishLaunch(Pointers);
    return 0;
  });
}

/// The child may use what the host passed to its parent. What the parent passes
/// of its own is judged when the parent is the starting point.
void Interpreter::launchFromKernel(const Node &N, Value Child,
                                   const LaunchShape &Shape,
                                   const Arguments &Passed) {
  FunctionRef Kernel = Pool[Child].is(Type::Function)
                           ? Code.definition(Pool[Child].function())
                           : FunctionRef();
  bool IsNew =
      llvm::none_of(Frames, [&](const Frame &F) { return F.Ref == Kernel; });
  LaunchShape Unused;
  llvm::SaveAndRestore Sizes(Launch ? Launch->Shape : Unused, Shape);
  llvm::SaveAndRestore Indices(Geometry, {});
  if (!N.is(Node::ByAddresses) && !N.is(Node::InBuffer) && Kernel && IsNew &&
      Code.function(Kernel).is(Function::HasBody) &&
      enter(Kernel, Passed, placeOf(N)))
    return;
  for (Value Input : Passed)
    handOver(Input);
}

/// Without the kernel's parameters, the entries' own types say which are
/// pointers.
void Interpreter::useUnknownKernel(Value Array) {
  int64_t Length = lengthOf(Array);
  for (int64_t Index = 0;
       Length != Unbounded && Index < Length && !Work.exhausted();
       ++Index, ++Work.Spent) {
    Value Entry = readPointer(Array, WordSize * Index);
    const ValueType *Given = Pool[Entry].is(Type::Pointer)
                                 ? Tags[Pool[Entry].tag()].Pointee
                                 : nullptr;
    if (!Given || Given->Kind != TypeKind::Pointer)
      continue;
    Value Pointer = readPointer(Entry, 0);
    suspect(Demand{Demand::Type::Passed, Pointer});
    llvm::SaveAndRestore Side(OnDevice, true);
    access(withTag(Pointer, {nullptr, {}, {"#" + std::to_string(Index + 1)}}),
           Node(), false);
  }
  Memory.walk(Array, [&](ByteRange Range, unsigned Hops) {
    if (Hops == 2)
      handOver(Pool.pointer(Range.Id));
    return Hops < 2;
  });
}

std::optional<Arguments>
Interpreter::readArguments(const Node &N, llvm::ArrayRef<Value> Given) {
  bool IsArray = N.is(Node::ByAddresses);
  if (!IsArray && !N.is(Node::InBuffer))
    return Arguments(Given);
  Value Packed = Given.front();
  noteSteering(Packed);
  if (Launch->Body->is(Function::IsUnresolved)) {
    if (IsArray)
      useUnknownKernel(Packed);
    else
      handOver(Packed, {/*KeepsFirst=*/true});
    return std::nullopt;
  }
  if (IsArray && !llvm::all_of(Listeners, [&](const auto &Listener) {
        return Listener->onArgumentArray(Packed);
      }))
    return std::nullopt;
  Arguments Passed;
  int64_t Offset = 0;
  for (const Parameter &P : Launch->Body->Parameters) {
    const Layout &Shape = layoutOf(Launch->Kernel, P);
    Offset = IsArray
                 ? Offset
                 : static_cast<int64_t>(llvm::alignTo(Offset, Shape.Alignment));
    Value Entry = IsArray ? readPointer(Packed, Offset)
                          : Pool.field(Packed, Offset, Shape.Type.Size);
    Offset += IsArray ? WordSize : Shape.Type.Size;
    if (IsArray)
      noteSteering(Entry);
    Passed.push_back(Shape.Type.Kind == TypeKind::Aggregate
                         ? Entry
                         : readValue(Entry, Shape.Type.Size,
                                     Shape.Type.Kind == TypeKind::Pointer));
  }
  return Passed;
}

/// The graph keeps its own copy of each class argument.
void Interpreter::capture() {
  Arguments Kept = Launch->Passed;
  for (auto [P, Argument] : llvm::zip(Launch->Body->Parameters, Kept))
    if (const ValueType &Shape = layoutOf(Launch->Kernel, P).Type;
        Shape.Kind == TypeKind::Aggregate) {
      Value Copy = Pool.pointer(Memory.create({}, Pool.bytes()));
      Memory.copy(Copy, std::exchange(Argument, Copy), Shape.Size);
    }
  PlaceRef Site = siteIn(blame(Launch->Depth, Launch->Site, 0), Launch->Depth,
                         Launch->Site);
  record({capturing(), Site, Launch->Kernel, Launch->Shape, std::move(Kept)},
         Launch->Shape.Stream);
}

Arguments Interpreter::launchPointers() {
  Arguments Pointers;
  auto Add = [&](const Layout &Shape, Value Holder, bool IsAddress) {
    for (const Member &M : Shape.Members) {
      if (M.Kind != TypeKind::Pointer)
        continue;
      Value Outer = IsAddress ? readPointer(Holder, M.Offset) : Holder;
      // A table goes by its first entry, but may have been filled only in part.
      if (Value Last = M.Size > WordSize && IsAddress
                           ? Pool.asPointer(readPointer(
                                 Holder, M.Offset + M.Size - WordSize))
                           : 0;
          Pool.target(Pool[Last]).Initial == Space::Null &&
          Memory.spaceOf(Outer) != Space::Null)
        Outer = Pool.join(Outer, Last);
      Pointers.push_back(Outer);
      Value Middle = 0;
      for (const InnerPointer &Inner : M.Behind) {
        Pointers.push_back(Pool.map(
            Pool.asPointer(Inner.IsFurther ? Middle : Outer), [&](Value Item) {
              return Pool.target(Pool[Item]).isEmpty()
                         ? Item
                         : readPointer(Item, Inner.Offset);
            }));
        Middle = Inner.IsFurther ? Middle : Pointers.back();
      }
    }
  };
  for (auto [P, Argument] :
       llvm::zip(Launch->Body->Parameters, Launch->Passed)) {
    const Layout &Shape = layoutOf(Launch->Kernel, P);
    Add(Shape, Argument, Shape.Type.Kind == TypeKind::Aggregate);
  }
  // A quick run counts nothing, so it need not look for what it does not know.
  if (Whole.Goal != Effort::Quick || !DeviceGlobals.empty())
    for (GlobalRef Variable : Whole.Graph.devicePointersWithin(Launch->Kernel))
      Add(Code.layoutOf(Variable),
          Pool.pointer(globalObject(Variable, /*DeviceView=*/true)),
          /*IsAddress=*/true);
  return Pointers;
}

void Interpreter::finishLaunch(llvm::ArrayRef<Value> Pointers) {
  llvm::SmallVector<Demand> Handed;
  bool Follows = false;
  for (Value Pointer : Pointers)
    Handed.push_back({Demand::Type::Passed, Pointer});
  for (auto [P, Argument] :
       llvm::zip(Launch->Body->Parameters, Launch->Passed)) {
    const ValueType &Shape = layoutOf(Launch->Kernel, P).Type;
    Follows |= P.HasHostOnlyFunctor;
    // A handle, such as a texture's, may be a pointer too.
    if (Shape.Kind == TypeKind::Aggregate)
      Handed.push_back(
          {Demand::Type::Copied, Pool.field(Argument, 0, Shape.Size)});
    else if (Shape.Kind != TypeKind::Pointer && Pool[Argument].hasAddress())
      Handed.push_back({Demand::Type::Reached, Argument});
  }
  if (!Launch->FromDevice)
    for (Value Variable : DeviceGlobals)
      Handed.push_back({Demand::Type::Copied, Variable});
  QueuedWork Queued;
  Suspicion Worst = suspect(Handed, &Queued.Reached);
  if (Launch->Lingers) {
    std::tie(Queued.Kernel, Queued.Shape, Queued.Passed) =
        std::tie(Launch->Kernel, Launch->Shape, Launch->Passed);
    Queued.Name = Launch->Body->Name;
    PlaceRef Site = Launch->Site;
    llvm::SaveAndRestore<ActiveLaunch *> Outside(Launch, nullptr);
    queue(std::move(Queued), Site);
  }
  Follows |= IsProbing || llvm::any_of(Listeners, [](const auto &Listener) {
               return Listener->wantsKernel();
             });
  Launch->Worst = Follows ? Suspicion::Memory : Worst;
  Memory.Sealed.clear();
  if (Launch->Worst != Suspicion::None && runKernel())
    return;

  // The kernel may have written to all that it can reach.
  Blaming Scope(Pool, {Reason::Kernel});
  for (auto [P, Argument] : llvm::zip(Launch->Body->Parameters, Launch->Passed))
    if (Pool[Argument].hasAddress())
      handOver(Argument,
               {layoutOf(Launch->Kernel, P).Type.Kind == TypeKind::Aggregate});
  forgetDeviceGlobals();
}

/// Returns the number of a Passed demand.
uint32_t Interpreter::noteDemand(Demand::Type Kind, Value Item) {
  auto [Entry, IsNew] = Demands.try_emplace({Kind, Item}, NumPassed);
  NumPassed += IsNew && Kind == Demand::Type::Passed;
  return Entry->second;
}

void Interpreter::noteSteering(Value Item) {
  if (!Summarizes || OnDevice)
    return;
  for (const Leaf &L : Pool.leaves(Item, Memory.Now.Path))
    if (const Term &T = Pool[L.Item];
        T.isInput() || (Pool.target(T).IsInput && Pool.target(T).Source))
      noteDemand(Demand::Type::Steers, Pool.tagged(L.Item, 0));
}

bool Interpreter::isWatched(ObjectId Id) const {
  return llvm::any_of(
      Listeners, [&](const auto &Listener) { return Listener->watches(Id); });
}

/// It counts in full if it is null or unset on every path, or as the program's
/// input decides. Code out of sight is trusted to choose the real pointer.
Suspicion Interpreter::suspectPlaceholder(Value Pointer) {
  auto IsEmpty = [&](const Term &T) { return Pool.target(T).isEmpty(); };
  if (!Pool.anyLeaf(Pointer, IsEmpty))
    return Suspicion::None;
  Condition Empty = Never;
  for (const Leaf &L : Pool.leaves(Pointer, Memory.Now.Path))
    if (IsEmpty(Pool[L.Item]))
      Empty = Logic.either(Empty, L.When);
  if (Empty == Never)
    return Suspicion::None;
  Empty = Logic.simplify(Empty, Memory.Now.Path);
  if (!Logic.isOpaque(Empty))
    return Suspicion::Placeholder;
  // Only a gap could come of it.
  return Whole.Goal == Effort::Thorough && !Logic.testsOpaqueValue(Empty)
             ? Suspicion::Slight
             : Suspicion::None;
}

Interpreter::Fund &Interpreter::fundFor(Suspicion Worst) {
  return Worst == Suspicion::Memory   ? Needed
         : Worst == Suspicion::Slight ? ForSlight
                                      : Useful;
}

Suspicion Interpreter::suspect(llvm::ArrayRef<Demand> Handed,
                               llvm::SmallVectorImpl<ObjectId> *Reached) {
  bool Suspect = false, Notes = Summarizes && !OnDevice;
  Suspicion Worst = Suspicion::None;
  auto Judge = [&](Value V) {
    if (Worst < Suspicion::Placeholder)
      Worst = std::max(Worst, suspectPlaceholder(V));
    if (Pool.anyLeaf(V, [](const Term &T) { return T.isCode(); }))
      for (const Leaf &L : Pool.leaves(V, Memory.Now.Path))
        Suspect |= Pool[L.Item].isCode() && !Pool[L.Item].wasTakenOnDevice();
  };
  auto Note = [&](ByteRange Range, bool IsCopy) {
    noteDemand(IsCopy ? Demand::Type::Copied : Demand::Type::Reached,
               Pool.pointer(Range.Id, {Range.Begin, 0, Range.End}));
  };
  auto Look = [&](ByteRange Range, bool IsCopy) {
    if (Notes) {
      if (Pool.object(Range.Id).IsInput)
        Note(Range, IsCopy);
      Memory.inputsIn(Range, Note);
    }
    llvm::SmallVector<Cell> Inner =
        Memory.contents(Range.Id).addresses(Range.Begin, Range.End, Pool);
    bool MayChange = !IsCopy || isWritableGlobal(Range.Id);
    for (const Cell &C : Inner)
      if (!C.IsFill) {
        Judge(C.Item);
        if (MayChange)
          Worst = std::max(Worst, Suspicion::Slight);
      }
    return Inner;
  };

  Arguments Roots;
  for (auto [Kind, Item] : Handed) {
    if (Kind == Demand::Type::Copied) {
      Memory.walk(Item, [&](ByteRange Range, unsigned) {
        for (const Cell &C : Look(Range, /*IsCopy=*/true))
          if (!C.IsFill)
            Roots.push_back(C.Item);
        return false;
      });
      continue;
    }
    Roots.push_back(Kind == Demand::Type::Passed && !Pool[Item].isCode()
                        ? Pool.asPointer(Item)
                        : Item);
    Judge(Pool[Item].hasAddress() ? Item : Roots.back());
    if (Kind == Demand::Type::Passed && Notes)
      for (const Leaf &L : Pool.leaves(Roots.back(), Memory.Now.Path))
        if (const Object &Target = Pool.target(Pool[L.Item]);
            Target.IsInput && Target.Source)
          noteDemand(Kind, Target.Source);
  }
  Memory.walk(Roots, [&](ByteRange Range, unsigned) {
    if (Pool.object(Range.Id).isEmpty())
      return false;
    raise(&Checker::onHandOver, Range.Id);
    if (Reached)
      Reached->push_back(Range.Id);
    Suspect |= isWatched(Range.Id);
    for (const Leaf &Status :
         Pool.leaves(Memory.contents(Range.Id).Status, Memory.Now.Path))
      Suspect |= faultOf(Range.Id, {Range.Begin}, Status.Item).has_value();
    Look(Range, /*IsCopy=*/false);
    return true;
  });
  return Suspect ? Suspicion::Memory : Worst;
}

Provenance Interpreter::provenanceOf(Value Pointer) {
  using Kind = Provenance::Type;
  if (!Pool.anyLeaf(Pointer,
                    [&](const Term &T) {
                      return !T.isCode() && !T.isNumber(0) &&
                             !Pool.target(T).isEmpty();
                    }) &&
      Pool.anyLeaf(Pointer, [](const Term &T) { return T.isCode(); }))
    return {Kind::Traced, Space::Symbol, originOf(Pointer)};
  std::optional<Space> Where = Memory.spaceOf(Pointer);
  if (Where != Space::Unknown)
    return Where ? Provenance{Kind::Traced, *Where, originOf(Pointer)}
                 : Provenance{Kind::Mixed};
  Provenance Found;
  for (const Leaf &L : Memory.targets(Pointer)) {
    const Term &T = Pool[L.Item];
    if (Memory.spaceOf(L.Item) != Space::Unknown)
      continue;
    const Object &Target = Pool.target(T);
    if (!Target.IsInput || !Target.Source) {
      Value Unknown = Target.Source         ? Target.Source
                      : T.is(Type::Pointer) ? Memory.contents(T.object()).Status
                                            : L.Item;
      return {Kind::Untraced, {}, {}, Pool.cause(Pool[Unknown].cause())};
    }
    if (Summarizes)
      Found = {Kind::Demanded,
               {},
               {},
               {},
               noteDemand(Demand::Type::Passed, Target.Source)};
    else
      Found.Why = {Code.declaration(Root).is(Function::IsMain) ? Reason::NotSet
                                                               : Reason::Caller,
                   Root};
  }
  return Found;
}

void Interpreter::noteVisit(std::vector<Visit> &List, FunctionRef Target,
                            PlaceRef Site, llvm::ArrayRef<Value> Pointers) {
  size_t Level = blame(Frames.size(), Site, 0);
  Visit New = {Target, siteIn(Level, Frames.size(), Site)};
  New.MovesOut = !Level && (Code.place(New.Site).InSystemHeader ||
                            receives(Frames.front(), 0));
  auto Constant = [&](Value V) {
    Interval Size = Pool[V].interval();
    return Size.Low == Size.High && Size.Low >= 0 ? Size.Low
                                                  : LaunchSizes::Unknown;
  };
  if (Launch) {
    llvm::transform(Launch->Shape.Grid, New.Sizes.Grid.begin(), Constant);
    llvm::transform(Launch->Shape.Block, New.Sizes.Block.begin(), Constant);
    New.Sizes.SharedBytes = Constant(Launch->Shape.SharedBytes);
    New.Sizes.IsUnconditional = !Launch->MayNotRun && runsOnAnyGpu();
  }
  for (Value Pointer : Pointers)
    New.Pointers.push_back(provenanceOf(Pointer));
  auto &Earlier = Visited[{New.Site.id(), Target.id()}];
  if (Work.exhausted() ||
      llvm::any_of(Earlier, [&](uint32_t Index) { return List[Index] == New; }))
    return;
  Earlier.push_back(List.size());
  List.push_back(std::move(New));
}

} // namespace launchlint
