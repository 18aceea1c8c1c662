//===- Unseen.cpp - What code that is not followed may do -----------------===//
//
// That is code out of sight, a callee that was given up, the part of a try
// block before an exception, and another thread. What it could touch becomes
// unknown.
//
//===----------------------------------------------------------------------===//

#include "Engine/Interpreter.h"
#include "llvm/Support/SaveAndRestore.h"

namespace launchlint {

using Type = Term::Type;

void Interpreter::handOver(Value Address, Handover How) {
  auto Log = [&](ByteRange Range, bool KeepsFirst) {
    Handovers.insert({Pool.pointer(Range.Id, {Range.Begin, 0, Range.End}),
                      {KeepsFirst, How.Escapes, How.MayRegister}});
  };
  Memory.walk(Pool.asPointer(Address), [&](ByteRange Range, unsigned Hops) {
    bool Changes = Hops || !How.KeepsFirst;
    if (Summarizes) {
      if (Pool.object(Range.Id).IsInput)
        Log(Range, !Changes);
      Memory.inputsIn(Range, Log);
    }
    if (IsProbing && How.Escapes)
      raise(&Checker::onEscape, Range.Id);
    if (How.Escapes || !Changes)
      raise(&Checker::onHandOver, Range.Id);
    if (!Changes)
      return true;
    if (How.Escapes)
      addRange(Exposed, Range);
    if (How.Escapes && Pool.object(Range.Id).IsInput)
      WrittenInputs.insert(Range.Id);
    if (How.MayRegister && Pool.object(Range.Id).Initial == Space::Host)
      Memory.changeStatus(Pool.pointer(Range.Id),
                          [&](Value Status, const Term &) {
                            return spaceOfStatus(Pool[Status]) == Space::Host
                                       ? Pool.unknown(Traits::Opaque)
                                       : Status;
                          });
    Memory.forget(Range);
    return true;
  });
}

bool Interpreter::liesOutOfSight(Value Address) {
  return !OnDevice && Pool.anyLeaf(Address, [&](const Term &T) {
    return T.is(Type::Pointer)
               ? Pool.target(T).Source && !Pool.target(T).IsInput
               : T.isUnknown() && !T.isInput();
  });
}

void Interpreter::beforePointerStore(Value Address, Value Item) {
  if (!Pool[Pool.plain(Item)].isNumber(0))
    Pool.anyLeaf(Address, [&](const Term &T) {
      if (Pool.target(T).IsInput)
        WrittenInputs.insert(T.object());
      return false;
    });
  if (!liesOutOfSight(Address))
    return;
  // The address may be that of anything of ours that has escaped.
  Blaming Scope(Pool, {Reason::NotFollowed});
  Work.Spent += Exposed.size() / 8;
  for (const auto &[Id, Range] : Exposed)
    if (!Pool.object(Id).Preexisting && !Memory.isUntouched(Id))
      Memory.forget(ByteRange{Id, Range.first, Range.second});
  handOver(Item, {/*KeepsFirst=*/false, /*Escapes=*/true});
}

/// Inputs are taken for distinct objects, but a caller may pass one twice.
bool Interpreter::mayHaveBeenSetAnotherWay(Value Address) {
  return Pool.anyLeaf(Address, [&](const Term &T) {
    const Object &Holder = Pool.target(T);
    return Holder.IsInput && llvm::any_of(WrittenInputs, [&](ObjectId Id) {
             return Id != T.object() &&
                    (Holder.Source || Pool.object(Id).Source);
           });
  });
}

/// Host memory is no more usable for having been freed, so it stays as it is.
void Interpreter::discard(Value Address, bool KeepsFirst) {
  Blaming Scope(Pool, {Reason::Discarded});
  Memory.walk(Address, [&](ByteRange Range, unsigned Hops) {
    const Object &Info = Pool.object(Range.Id);
    if ((Hops || !KeepsFirst) && !Info.isGlobal() &&
        llvm::is_contained({Space::Device, Space::Managed, Space::Pinned},
                           Info.Initial))
      Memory.changeStatus(Pool.pointer(Range.Id),
                          [&](Value Status, const Term &) {
                            return spaceOfStatus(Pool[Status]) == Info.Initial
                                       ? Pool.unknown(Traits::Opaque)
                                       : Status;
                          });
    return KeepsFirst;
  });
}

void Interpreter::runUnknownCode() {
  Did.RunsUnknownCode = true;
  mayHaveWaited();
  MayMissAttributes |= Whole.Graph.configuresKernels(Root.Unit);
  Memory.forget(Exposed);
  AtProgramStart = false;
  Streams.selectDevice(0, /*IsSure=*/false);
  FirstOnDevice = Pool.nextObject();
}

bool Interpreter::isWritableGlobal(ObjectId Id) {
  const Object &Info = Pool.object(Id);
  return Info.isGlobal() && !Info.IsConstant &&
         (Info.IsDeviceView || Info.Initial == Space::Managed) &&
         !Code.unitIR(Info.Variable.Unit)
              .Globals[Info.Variable.Index]
              .IsReadOnlyOnDevice;
}

void Interpreter::forgetDeviceGlobals() {
  for (Value Address : DeviceGlobals)
    Memory.forgetReachable(Address, !isWritableGlobal(Pool[Address].object()));
}

void Interpreter::forgetGlobals() {
  Did.WritesAnyGlobal = true;
  AtProgramStart = false;
  for (const auto &[Key, Id] : Globals)
    if (!Pool.object(Id).IsDeviceView &&
        Pool.object(Id).Initial != Space::Symbol)
      Memory.forgetReachable(Pool.pointer(Id));
}

/// Whether an argument points to it, or is an object that does, as a view is.
bool Interpreter::carriesDeviceMemory(const Arguments &Passed) {
  bool Found = false;
  Memory.walk(Passed, [&](ByteRange Range, unsigned Hops) {
    Found |= !Pool.object(Range.Id).MayBeManaged &&
             Memory.spaceOf(Pool.pointer(Range.Id)) == Space::Device;
    return !Hops;
  });
  return Found;
}

/// Without a Callee, it may be any function.
Value Interpreter::callOutOfSight(FunctionRef Callee, const Arguments &Passed,
                                  const Node &Site) {
  static const Function Anything;
  const Function &F =
      Site.Code == Op::Call || Callee ? Code.declaration(Callee) : Anything;
  bool CallsBack = Site.Code == Op::Call && Site.is(Node::CallsBack);
  bool RunsVisibleCode =
      F.is(Function::HasBody) || (F.is(Function::IsLibrary) && CallsBack);
  bool IsLibrary = F.is(Function::IsLibrary) && !CallsBack;
  bool Escapes = !OnDevice && !IsLibrary;
  if (Launch && !Witnessed && !IsLibrary && !F.is(Function::HasBody) &&
      !F.is(Function::HostOnly) && Callee && llvm::any_of(Passed, [&](Value V) {
        return suspect(Demand{Demand::Type::Reached, V}) == Suspicion::Memory;
      }))
    noteGap(
        {Gap::Type::NoBody, inUserCode(placeOf(Site), frame().Call), Callee});

  if (F.is(Function::IsStandard) && StartsOnHost && !OnDevice &&
      Whole.Goal == Effort::Thorough && carriesDeviceMemory(Passed))
    doubt(Gap::Type::NoModel, placeOf(Site), F.Name);

  if (IsProbing)
    raise(&Checker::onUnseenCall, F, Passed);
  Blaming Scope(Pool, {Reason::NoBody, Callee});
  uint8_t Origin = IsLibrary && F.is(Function::IsStandard) ? Traits::Free
                   : OnDevice && IsLibrary                 ? Traits::Data
                                                           : Traits::Opaque;
  for (auto [Position, Argument] : llvm::enumerate(Passed)) {
    const Term &T = Pool[Argument];
    // An input's own traits are those of the unknown that it stands for.
    Origin |= T.traits() | (Pool.target(T).Source ? Traits::Opaque : 0);
    bool ReadOnly = Site.cannotWriteThrough(Position);
    if (Escapes && T.is(Type::Function))
      raise(&Checker::onConfigure, ops::Configure{Argument, 0, 0});
    if (!T.hasAddress() && ReadOnly)
      continue;
    if (Escapes)
      useOnHost(Argument);
    if (IsLibrary)
      for (const Leaf &Target : Pool.leaves(Argument, Memory.Now.Path))
        if (Pool[Target.Item].is(Type::Pointer))
          raise(&Checker::onHandOver, Pool[Target.Item].object());
    bool MayRegister = Escapes && (!RunsVisibleCode || RegistersMemory);
    // A method may register what its object owns, but hardly the object.
    if (MayRegister && !ReadOnly && !Position && !RegistersMemory &&
        (F.is(Function::IsMethod) || Site.Code == Op::CallVirtual)) {
      handOver(Argument, {/*KeepsFirst=*/true, Escapes, MayRegister});
      MayRegister = false;
    }
    if (!(IsLibrary && ReadOnly))
      handOver(Argument, {ReadOnly, Escapes, MayRegister});
  }
  if (Escapes)
    runUnknownCode();
  else if (!F.is(Function::IsStandard) || !Callee)
    mayHaveWaited();
  if (Launch && !IsLibrary) {
    raise(&Checker::onDeviceWrite, Value(), placeOf(Site));
    forgetDeviceGlobals();
  }
  if (!Callee || !F.is(Function::IsPredicate) || IsLibrary)
    return Pool.unknown(Origin);
  constexpr auto Predicate = static_cast<uint32_t>(Derivation::Predicate);
  Value Answer =
      Pool.derived(Predicate, 0, 0, Origin,
                   static_cast<int64_t>(F.Key ? F.Key : Callee.id()));
  for (Value Argument : Passed)
    Answer = Pool.derived(Predicate, Answer, Pool.plain(Argument));
  return Answer;
}

void Interpreter::forgetFootprint(FunctionRef Callee, const Arguments &Passed) {
  const Footprint &Print = Whole.Prints.of(Callee);
  mayHaveWaited();
  MayMissAttributes |= Whole.Graph.configuresKernels(Root.Unit);
  for (auto [Position, Argument] : llvm::enumerate(Passed)) {
    if (!Pool[Argument].hasAddress())
      continue;
    uint32_t Bit = Footprint::bitOf(Position);
    useOnHost(Argument);
    Memory.walk(Argument, [&](ByteRange Range, unsigned) {
      raise(&Checker::onHandOver, Range.Id);
      return true;
    });
    if (Print.Kept & Bit)
      handOver(Argument, {false, true, Print.RunsUnknownCode});
    else if (Print.WrittenBehind & Bit)
      handOver(Argument, {!(Print.Written & Bit)});
    else if (Print.Written & Bit)
      Memory.forget(Argument, 0);
  }
  for (GlobalRef Variable : Print.Globals)
    handOver(Pool.pointer(globalObject(Variable, /*DeviceView=*/false)));
  if (Print.WritesAnyGlobal)
    forgetGlobals();
  if (Print.RunsUnknownCode)
    runUnknownCode();
  if (Print.Registers) {
    Did.NeedsContext = true;
    MaybeRegistered = Pool.nextObject();
  }
  if (Whole.Graph.leadsToLaunch(Callee) || Print.MentionsGlobals)
    for (Value Variable : DeviceGlobals)
      handOver(Variable);
  Did.SelectsDevice = true;
  Streams.selectDevice(0, /*IsSure=*/false);
  FirstOnDevice = Pool.nextObject();
}

void Interpreter::lose(Value Pointer) {
  if (IsProbing)
    Pool.anyLeaf(Pointer, [&](const Term &T) {
      if (T.is(Type::Pointer))
        raise(&Checker::onEscape, T.object());
      return false;
    });
}

Value Interpreter::blur(int64_t Size, Value Old, Value New) {
  if (Size == SizeOfFill)
    return Pool.bytes();
  lose(Old);
  lose(New);
  return Pool.unknown(Traits::Opaque | Pool[Old].traits() | Pool[New].traits());
}

void Interpreter::noteThrow() {
  constexpr size_t MaxHeaps = 4;
  Did.Throws |= !Thrown;
  if (!Thrown)
    return;
  if (Thrown->size() == MaxHeaps)
    Thrown->erase(Thrown->begin());
  Thrown->push_back(Memory.Now.Memory);
}

/// An exception may come from anywhere in the block, so the handlers know only
/// what the block leaves alone.
void Interpreter::tryBlock(ops::Try Parts) {
  State Caught = Memory.Now;
  size_t Earlier = frame().Pending.size();
  llvm::SmallVector<Heap, 4> Seen;
  {
    llvm::SaveAndRestore<llvm::SmallVectorImpl<Heap> *> Scope(Thrown, &Seen);
    evaluate(Parts.Body);
  }
  if (Aborted)
    return;
  State After = std::exchange(Memory.Now, {Never});
  for (size_t I = Earlier; I < frame().Pending.size(); ++I)
    Seen.push_back(frame().Pending[I].second.Memory);
  if (After.isLive())
    Seen.insert(Seen.begin(), After.Memory);

  // What held nothing before the block.
  llvm::DenseSet<Value> WasEmpty;
  Blaming Scope(Pool, {Reason::OtherWriter});
  for (const Heap &Later : Seen)
    Caught.Memory = Memory.merge(
        Caught.Memory, Later, [&](Value Old, Value New, int64_t Size) {
          Value Either = blur(Size, Old, New);
          if (WasEmpty.contains(Old) ||
              (Size > 0 && Pool.target(Pool[Old]).isEmpty()))
            WasEmpty.insert(Either);
          return Either;
        });
  Pool.Blame = 0;
  Memory.Now = std::move(Caught);
  Streams.waitForAll();
  evaluate(Parts.Handlers);
  if (Aborted)
    return;
  // Code that goes on to use such a pointer relies on the block having set it.
  if (After.isLive() && Memory.Now.isLive())
    Memory.Now.Memory =
        Memory.merge(Memory.Now.Memory, After.Memory,
                     [&](Value Handled, Value Normal, int64_t) {
                       return WasEmpty.contains(Handled) ? Normal : Handled;
                     });
  Memory.Now = Memory.merge(std::move(After), std::move(Memory.Now));
}

/// A thread that never waits could as well have run at once. One that does may
/// do its work at any later time.
void Interpreter::runThread(llvm::ArrayRef<uint32_t> Operands) {
  Did.NeedsContext = true;
  Arguments Roots;
  for (uint32_t Operand : after<ops::Concurrently>(Operands))
    Roots.push_back(evaluate(Operand));
  if (!isRunning())
    return;
  State Before = Memory.Now;
  llvm::SaveAndRestore<const Arguments *> Thread(ThreadRoots, &Roots);
  llvm::SaveAndRestore Number(CurrentThread, ++NumThreads);
  llvm::SaveAndRestore<llvm::SmallVectorImpl<Heap> *> Handlers(Thrown, nullptr);
  llvm::SaveAndRestore Waited(Did.Yields, false);
  evaluate(named<ops::Concurrently>(Operands).Body);
  Blaming Scope(Pool, {Reason::OtherWriter});
  if (!Memory.Now.isLive()) {
    Memory.Now = std::move(Before);
    return yield();
  }
  Memory.Now.Path = Before.Path;
  if (Did.Yields)
    Memory.Now.Memory = Memory.merge(Before.Memory, Memory.Now.Memory,
                                     [&](Value Old, Value New, int64_t Size) {
                                       return blur(Size, Old, New);
                                     });
}

void Interpreter::runLater(const Node &N, ops::Later Parts) {
  bool IsInGraph = N.is(Node::InGraph) || capturing() != Never;
  size_t Earlier = Candidates.size();
  llvm::SaveAndRestore Effects(Memory.Now);
  llvm::SaveAndRestore<llvm::SmallVectorImpl<Heap> *> Handlers(Thrown, nullptr);
  evaluate(Parts.Body);
  // Before a graph runs it, anything may change.
  if (IsInGraph && Candidates.size() > Earlier) {
    Candidates.resize(Earlier);
    doubt(Gap::Type::InGraph, placeOf(N));
  }
}

void Interpreter::yield() {
  Did.Yields = true;
  mayHaveWaited();
  Blaming Scope(Pool, {Reason::OtherWriter});
  // The thread has its own copy of what it was given, but not of what lies
  // behind.
  if (ThreadRoots) {
    SharesGlobals = true;
    Memory.walk(*ThreadRoots, [&](ByteRange Range, unsigned Hops) {
      if (Hops)
        addRange(SharedWithThreads, Range);
      return true;
    });
  }
  Memory.forget(SharedWithThreads);
  if (SharesGlobals)
    forgetGlobals();
}

void Interpreter::reenter() {
  Did.NeedsContext = true;
  Blaming Scope(Pool, {Reason::OtherWriter});
  for (ObjectId Id = 1; Id != Pool.nextObject(); ++Id)
    if (!Memory.isUntouched(Id))
      Memory.forget(ByteRange{Id});
  Work.Spent += Pool.nextObject() / 16;
  forgetGlobals();
  runUnknownCode();
}

} // namespace launchlint
