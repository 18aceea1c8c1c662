//===- Calls.cpp - Follows calls ------------------------------------------===//
//
// A host function is followed in place while that is cheap, and otherwise its
// summary answers. Either way its cost is not the caller's, so no callee can
// use up the caller's budget. Device code is followed in place.
//
//===----------------------------------------------------------------------===//

#include "Engine/Interpreter.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace launchlint {

using Type = Term::Type;

constexpr size_t MaxCallDepth = 64;

std::optional<Value>
Interpreter::enter(FunctionRef Callee, const Arguments &Passed, PlaceRef Site) {
  const Function &F = Code.function(Callee);
  if (IsProbing)
    raise(&Checker::onEnter, Callee, Passed);
  State Before = Memory.Now;
  Calls.push_back({Frames.empty() ? 0 : frame().Call, Site, Callee});
  Frame &Entered = Frames.emplace_back();
  Entered.Ref = Callee;
  Entered.Body = &F;
  Entered.Facts = &Code.unitIR(Callee.Unit);
  Entered.Call = Calls.size() - 1;
  Entered.FirstObject = Pool.nextObject();
  Entered.Slots.resize(F.NumSlots);
  Work.Spent += F.NumSlots / 16;
  std::copy_n(Passed.begin(), std::min<size_t>(Passed.size(), F.NumArguments),
              Entered.Slots.begin());
  Memory.Now.Result = 0;

  llvm::SaveAndRestore Why(Pool.Blame, 0U);
  evaluate(F.Body);
  if (Work.exhausted())
    giveUp(Gap::Type::WorkBudget, {});
  else if (!Aborted && !Entered.Pending.empty())
    giveUp(Gap::Type::Construct, {}, "a goto into a block");
  bool Finished = !Aborted;
  if (Finished && Memory.Now.isLive())
    for (ObjectId Variable : Entered.Variables)
      Memory.destroy(Variable);
  Frames.pop_back();
  Aborted = Work.exhausted();
  if (!Finished) {
    Memory.Now = std::move(Before);
    return std::nullopt;
  }
  if (!Frames.empty() && (!OnDevice || F.is(Function::Launches)) &&
      !Witnessed && Whole.Graph.leadsToDevice(Callee))
    Result.Followed.push_back(Callee);
  return std::exchange(Memory.Now.Result, Before.Result);
}

std::optional<Value> Interpreter::enter(FunctionRef Callee,
                                        const Arguments &Passed, PlaceRef Site,
                                        Fund &Paying) {
  if (!Paying.Left || Work.exhausted()) {
    Failure = {Gap::Type::NotEntered, inUserCode(Site, frame().Call), Callee};
    return std::nullopt;
  }
  uint64_t Start = Work.Spent, Limit = Work.Limit, FundedBefore = Funded;
  Work.Limit = Start + Paying.Allowance;
  llvm::SaveAndRestore Unhurried(Haste, std::numeric_limits<uint64_t>::max());
  std::optional<Value> Returned = enter(Callee, Passed, Site);
  uint64_t Spent = Work.Spent - Start, Own = Spent - (Funded - FundedBefore);
  Paying.Left -= std::min(Paying.Left, Own);
  Funded += Own;
  Work.Limit = Limit + Spent;
  Aborted = false;
  return Returned;
}

void Interpreter::noteFailure() {
  if (!Witnessed && !(Launch && Launch->Worst == Suspicion::Slight))
    noteGap(Failure);
}

bool Interpreter::canEnter(FunctionRef Callee, PlaceRef Site) {
  bool IsDeep = Frames.size() >= MaxCallDepth;
  if (!IsDeep && llvm::count_if(Frames, [&](const Frame &Caller) {
                   return Caller.Ref == Callee;
                 }) < 2)
    return true;
  Failure = {IsDeep ? Gap::Type::Depth : Gap::Type::Recursion,
             inUserCode(Site, frame().Call), Callee};
  return false;
}

bool Interpreter::mustProbe(FunctionRef Callee, const Arguments &Passed) {
  bool Must = Whole.Graph.leadsToDevice(Callee);
  Memory.walk(Passed, [&](ByteRange Range, unsigned) {
    return !(Must |= isWatched(Range.Id));
  });
  return Must;
}

std::optional<Value> Interpreter::callOnHost(FunctionRef Callee,
                                             const Arguments &Passed,
                                             PlaceRef Site) {
  CallGraph &Graph = Whole.Graph;
  uint32_t Weight = Graph.weight(Callee);
  // The summaries of a cycle would depend on one another.
  bool IsRecursive = Graph.inOneCycle(Callee, Root);
  bool LacksSummary = IsRecursive || !Graph.hasCallers(Callee) ||
                      (IsProbing && mustProbe(Callee, Passed));
  bool IsAccessor = Weight <= Analyzer::AccessorWeight;
  if (canEnter(Callee, Site) && (IsAccessor || LacksSummary ||
                                 (Casual.Left && Weight <= Casual.Allowance))) {
    if (std::optional<Value> Returned =
            IsAccessor ? enter(Callee, Passed, Site)
                       : enter(Callee, Passed, Site,
                               LacksSummary && !IsRecursive ? Useful : Casual))
      return Returned;
    bool RanOut = Failure.Kind == Gap::Type::WorkBudget ||
                  Failure.Kind == Gap::Type::NotEntered;
    if (IsRecursive && RanOut)
      Failure = {Gap::Type::Recursion, inUserCode(Site, frame().Call), Callee};
    if (Aborted || !RanOut)
      return std::nullopt;
  }
  if (LacksSummary)
    return std::nullopt;
  if (Whole.skips(Callee)) {
    Failure = {Gap::Type::NotEntered, inUserCode(Site, frame().Call), Callee};
    return std::nullopt;
  }
  // An interpreter takes as much of the stack as so many levels.
  constexpr unsigned Levels = 20;
  llvm::SaveAndRestore Depth(Whole.Nesting, Whole.Nesting + Nesting + Levels);
  const Outcome *Known = Whole.outcomeOf(Callee);
  if (!Known) {
    Failure = {Gap::Type::Recursion, inUserCode(Site, frame().Call), Callee};
    return std::nullopt;
  }
  return callBySummary(Callee, *Known, Passed, Site);
}

Value Interpreter::callOnDevice(FunctionRef Callee, const Arguments &Passed,
                                const Node &Site) {
  auto Receives = [&] {
    auto Handed = llvm::map_to_vector(
        Passed, [](Value V) { return Demand{Demand::Type::Reached, V}; });
    for (Value Variable : DeviceGlobals)
      Handed.push_back({Demand::Type::Copied, Variable});
    return suspect(Handed);
  };
  // Most of a kernel has nothing to do with the argument that it may lack.
  if (Launch && !Witnessed && Launch->Worst != Suspicion::Memory &&
      Whole.Graph.weight(Callee) > Analyzer::AccessorWeight &&
      Receives() == Suspicion::None)
    return callOutOfSight(Callee, Passed, Site);
  std::optional<Value> Returned = canEnter(Callee, placeOf(Site))
                                      ? enter(Callee, Passed, placeOf(Site))
                                      : std::nullopt;
  if (Returned || Aborted)
    return Returned.value_or(0);
  if (Whole.Graph.leadsToLaunch(Callee) ||
      (Launch && Receives() == Suspicion::Memory))
    noteFailure();
  return callOutOfSight(Callee, Passed, Site);
}

Value Interpreter::call(FunctionRef Callee, const Arguments &Passed,
                        const Node &Site) {
  Callee = Code.definition(Callee);
  const Function &F = Code.declaration(Callee);
  if (Launch && OnDevice)
    raise(&Checker::onDeviceCall,
          DeviceCall{placeOf(Site), Callee, 0, 0,
                     Site.Code == Op::Call && Site.is(Node::LeavesDevice)});
  if (!F.is(Function::HasBody) || F.is(Function::IsKernel) ||
      F.is(OnDevice ? Function::HostOnly : Function::DeviceOnly))
    return callOutOfSight(Callee, Passed, Site);
  if (F.is(Function::NeverReturns) && Site.Code == Op::Call && !Thrown &&
      !OnDevice && !Whole.Graph.leadsToLaunch(Callee))
    return 0;
  // What va_arg yields is unknown.
  for (size_t I = Code.function(Callee).NumArguments; I < Passed.size(); ++I)
    if (Pool[Passed[I]].hasAddress())
      handOver(Passed[I]);
  if (OnDevice)
    return callOnDevice(Callee, Passed, Site);
  if (std::optional<Value> Returned = callOnHost(Callee, Passed, placeOf(Site));
      Returned || Aborted)
    return Returned.value_or(0);
  const Footprint &Print = Whole.Prints.of(Callee);
  // Nothing is lost on a recursion that only computes.
  if (Failure.Kind != Gap::Type::Recursion || IsProbing ||
      Whole.Graph.leadsToLaunch(Callee) || Print.Written || Print.WrittenBehind)
    noteFailure();
  Blaming Scope(Pool, {Reason::GaveUp, Callee});
  forgetFootprint(Callee, Passed);
  return Pool.unknown(Traits::Opaque);
}

/// The first function or table whose address the host took, if every
/// alternative is one; else zero.
Value Interpreter::hostCodeIn(Value Callee) {
  if (!Launch || !OnDevice)
    return 0;
  Value First = 0;
  for (const Leaf &L : Pool.leaves(Callee, Memory.Now.Path)) {
    const Term &T = Pool[L.Item];
    if (T.isCode()
            ? T.wasTakenOnDevice()
            : !T.is(Type::Blank) && !Pool[Pool.plain(L.Item)].isNumber(0))
      return 0;
    First = First || !T.isCode() ? First : L.Item;
  }
  return First;
}

Value Interpreter::callIndirect(const Node &Site, llvm::ArrayRef<Value> In) {
  Value Target = named<ops::CallIndirect>(In).Callee;
  Arguments Passed(after<ops::CallIndirect>(In));
  if (Launch && Memory.spaceOf(Target) == Space::SymbolValue)
    access(Target, Site, false);
  if (Value HostCode = hostCodeIn(Target)) {
    raise(&Checker::onDeviceCall, DeviceCall{placeOf(Site), {}, HostCode});
    return callOutOfSight({}, Passed, Site);
  }
  noteSteering(Target);
  return forEachAlternative(Pool.plain(Target), [&](Value Callee) {
    noteIfFromKernel(Pool[Callee], placeOf(Site));
    return Pool[Callee].is(Type::Function)
               ? call(Pool[Callee].function(), Passed, Site)
               : callOutOfSight({}, Passed, Site);
  });
}

Value Interpreter::callVirtual(const Node &Site, llvm::ArrayRef<Value> In) {
  Arguments Passed(In);
  Value Self = named<ops::CallVirtual>(In).Object;
  access(Self, Site, false);
  Value Tables = readValue(Self, WordSize, /*IsPointer=*/false);
  if (Value HostCode = hostCodeIn(Tables)) {
    raise(&Checker::onDeviceCall,
          DeviceCall{placeOf(Site), {}, HostCode, Self});
    return callOutOfSight({}, Passed, Site);
  }
  auto CallUnknown = [&]() -> Value {
    if (!Site.is(Node::OnlyDestroys))
      return callOutOfSight({}, Passed, Site);
    handOver(Passed.front());
    return 0;
  };
  // One call stands for all the objects, if no class is known.
  if (!Pool.anyLeaf(Tables, [](const Term &T) { return T.isCode(); })) {
    noteSteering(Tables);
    for (const Leaf &L : Pool.leaves(Tables, Memory.Now.Path))
      noteIfFromKernel(Pool[L.Item], placeOf(Site));
    return CallUnknown();
  }
  // Each object goes with its own table.
  return forEachAlternative(Self, [&](Value One) {
    Passed.front() = One;
    Value Table = readValue(One, WordSize, /*IsPointer=*/false);
    noteSteering(Table);
    return forEachAlternative(Table, [&](Value Item) -> Value {
      noteIfFromKernel(Pool[Item], placeOf(Site));
      if (Pool[Item].is(Type::VTable)) {
        Ref<VirtualTable> Known = Pool[Item].table();
        const auto &Methods =
            Code.unitIR(Known.Unit).Tables[Known.Index].Methods;
        if (auto Found = Methods.find(Site.methodKey()); Found != Methods.end())
          return call({Known.Unit, Found->second}, Passed, Site);
      }
      return CallUnknown();
    });
  });
}

Value Interpreter::makeCopy(ops::MakeCopy Parts) {
  Value Copy = evaluate(Parts.Copy);
  ObjectId First = Pool.nextObject();
  evaluate(Parts.Construction);
  if (!OnDevice && isRunning())
    raise(&Checker::onArgumentCopy, Copy, First);
  return 0;
}

Value Interpreter::destroyCopy(const Node &N, ops::DestroyCopy Parts) {
  DyingCopy Dying = {evaluate(Parts.Copy), evaluate(Parts.Original), textOf(N),
                     N.Size, placeOf(N)};
  raise(&Checker::onCopyDestruction, &Dying);
  evaluate(Parts.Destruction);
  raise(&Checker::onCopyDestruction, nullptr);
  return 0;
}

} // namespace launchlint
