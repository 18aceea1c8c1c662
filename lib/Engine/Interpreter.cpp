//===- Interpreter.cpp - Follows one function and what it leads to --------===//
//
// Evaluates nodes, and handles branches and jumps.
//
//===----------------------------------------------------------------------===//

#include "Engine/Interpreter.h"
#include "llvm/Support/SaveAndRestore.h"

namespace launchlint {

using Type = Term::Type;

/// Deeper nesting of calls and expressions together is given up, to spare the
/// stack.
constexpr unsigned MaxNesting = 700;

Interpreter::Interpreter(Analyzer &Whole, FunctionRef Root,
                         CheckerFactory Probes)
    : Execution(Whole.Code, *Whole.Code.units()[Root.Unit].Options),
      Whole(Whole), Root(Root),
      Listeners((Probes ? Probes : Whole.MakeCheckers)(*this)),
      IsProbing(Probes),
      RegistersMemory(Whole.Graph.registersMemory(Root.Unit)),
      Summarizes(!Probes &&
                 (Whole.SummarizesAll || Whole.Graph.hasCallers(Root))) {}

Arguments Interpreter::makeArguments() {
  const Function &F = Code.function(Root);
  // Callers in sight may never pass some numbers.
  uint8_t OfNumbers =
      Whole.Graph.hasCallers(Root) ? Traits::Opaque : Traits::Free;
  Arguments Unknowns;
  for (unsigned I = 0; I != F.NumArguments; ++I)
    Unknowns.push_back(I < 64 && (F.NumericArguments >> I & 1)
                           ? Pool.argument(I, OfNumbers)
                           : Pool.asPointer(Pool.argument(I, Traits::Opaque)));
  if (AtProgramStart && Unknowns.size() > 1) {
    Object Info = {
        {Space::Host, OriginKind::CommandLine, {Root.Unit, F.Place}}};
    Value Text = Pool.pointer(Memory.create(Info, Pool.bytes(Traits::Free)));
    Unknowns[1] = Pool.pointer(Memory.create(
        Info, Pool.index(Text, Pool.unknown(Traits::Free), 1, 0)));
  }
  return Unknowns;
}

Outcome Interpreter::run() {
  const Function &F = Code.function(Root);
  OnDevice = F.is(Function::IsKernel) || F.is(Function::DeviceOnly);
  AtProgramStart = F.is(Function::IsMain);
  StartsOnHost = AtProgramStart || F.is(Function::HostOnly);
  MayMissAttributes =
      !AtProgramStart && Whole.Graph.configuresKernels(Root.Unit);
  Analyzer::Allowances Granted = Whole.allowancesFor(Root);
  Work.Limit = Granted.Own;
  Haste = Granted.Own / 4;
  Casual = {Granted.Casual, Options.InlineBudget};
  Useful = {Granted.Useful, Granted.Useful};
  Needed = {Granted.Needed, std::min(Granted.Own, Granted.Needed)};
  ForWitnesses = ForSlight = {Granted.Own / 4, Granted.Own / 16};
  if (IsProbing)
    Memory.OnForget = [this](Value Pointer) { lose(Pointer); };
  Pageable = Pool.coinToss();
  FirstInnerTest = Logic.nextTest();

  std::optional<Value> Returned = enter(Root, makeArguments(), {});
  if (!Returned)
    noteFailure();
  else if (IsProbing && Memory.Now.isLive())
    raise(&Checker::onReturn, *Returned);
  Result.Steps = Work.Spent;
  Did.LeavesWork |= !Streams.isIdle();

  Work.Limit = Work.Spent + Options.WorkBudget;
  settleCandidates();
  if (Summarizes)
    summarize(Returned);
  llvm::sort(Result.Followed,
             [](FunctionRef A, FunctionRef B) { return A.id() < B.id(); });
  Result.Followed.erase(llvm::unique(Result.Followed), Result.Followed.end());
  return std::move(Result);
}

void Interpreter::giveUp(Gap::Type Kind, PlaceRef Place,
                         llvm::StringRef Detail) {
  Aborted = true;
  Failure = {Kind,
             Place ? Place : PlaceRef{frame().Ref.Unit, frame().Body->Place},
             frame().Ref, Detail.str()};
  Failure.Place = inUserCode(Failure.Place, frame().Call);
}

Value Interpreter::evaluate(uint32_t Id) {
  const Function &F = *frame().Body;
  const Node &N = F.Nodes[Id];
  ++Work.Spent;
  Aborted |= Work.exhausted();
  if (Nesting > MaxNesting && !Aborted)
    giveUp(Gap::Type::Depth, {});
  bool MayResume =
      N.Code == Op::Label || (N.Code == Op::Sequence && N.is(Node::HasLabel));
  if (Aborted || (!Memory.Now.isLive() && !MayResume))
    return 0;
  ++Nesting;
  Value Yielded = execute(N, F.operandsOf(N));
  --Nesting;
  while (!Pool.Forgotten.empty() && !Work.exhausted()) {
    ++Work.Spent;
    Value Lost = Pool.Forgotten.back();
    Pool.Forgotten.pop_back();
    // It may be written, freed or registered through what has replaced it.
    Blaming Scope(Pool, {Reason::TooManyAlternatives});
    lose(Lost);
    handOver(Lost, {false, false, RegistersMemory});
  }
  return Yielded;
}

/// The instructions that decide when their operands run.
Value Interpreter::execute(const Node &N, llvm::ArrayRef<uint32_t> Operands) {
  switch (N.Code) {
  case Op::Slot: {
    Value &Slot = frame().Slots[N.slot()];
    return Slot ? Slot : Slot = Pool.unknown(Traits::Opaque);
  }
  case Op::Sequence:
    return sequence(Operands);
  case Op::If: {
    auto Parts = named<ops::If>(Operands);
    Condition Test = Pool.isTrue(evaluate(Parts.Test));
    // A call may fail after all, and another build may set a constant
    // otherwise.
    if (IsProbing && !OnDevice &&
        !Code.place({frame().Ref.Unit, frame().Body->Place}).InSystemHeader &&
        llvm::is_contained({Never, Memory.Now.Path},
                           Logic.both(Test, Memory.Now.Path)))
      Test = Pool.coinToss();
    return branch(
        Test, [&] { return evaluate(Parts.Then); },
        [&] { return evaluate(Parts.Else); });
  }
  case Op::Loop:
    loop(named<ops::Loop>(Operands));
    return 0;
  case Op::Label:
    arrive(N.label());
    return 0;
  case Op::Try:
    tryBlock(named<ops::Try>(Operands));
    return 0;
  case Op::Later:
    runLater(N, named<ops::Later>(Operands));
    return 0;
  case Op::Concurrently:
    runThread(Operands);
    return 0;
  case Op::MakeCopy:
    return makeCopy(named<ops::MakeCopy>(Operands));
  case Op::DestroyCopy:
    return destroyCopy(N, named<ops::DestroyCopy>(Operands));
  default:
    break;
  }
  llvm::SmallVector<Value, 4> In;
  for (uint32_t Operand : Operands)
    In.push_back(evaluate(Operand));
  if (IsProbing && N.Place && Frames.size() == 1)
    Here = placeOf(N);
  return isRunning() ? compute(N, In) : 0;
}

Value Interpreter::compute(const Node &N, llvm::ArrayRef<Value> In) {
  switch (N.Code) {
  case Op::Nop:
    return 0;
  case Op::Const:
    return N.is(Node::IsPointer) ? Pool.null(placeOf(N))
                                 : Pool.number(N.number());
  case Op::Unknown: {
    uint8_t Origin = N.traits();
    // This is the index that a framework gives its functor.
    if (Witnessed && (Origin & Traits::PerThread) &&
        frame().Body->is(Function::IsWrapper))
      return Pool.number(Witnessed->Thread);
    for (Value Input : In)
      Origin |= Pool[Input].traits();
    return Pool.unknown(Origin);
  }
  case Op::Geometry:
    return geometry(N);
  case Op::Bind:
    return frame().Slots[N.slot()] = named<ops::Bind>(In).Item;
  case Op::Binary: {
    auto [Left, Right] = named<ops::Binary>(In);
    Value Applied =
        Pool.apply(N.operation(), Left, Right, N.is(Node::Unsigned));
    if (N.is(Node::Inexact) && !OnDevice)
      Logic.mark(Pool.isTrue(Applied), &Test::IsInexact);
    return Applied;
  }
  case Op::Usually: {
    auto Parts = named<ops::Usually>(In);
    return Pool.map(Parts.Item, [&](Value Item) {
      return Pool[Item].is(Type::Number) ? Item : Parts.Default;
    });
  }
  case Op::Not:
    return Pool.boolean(Logic.negate(Pool.isTrue(named<ops::Not>(In).Item)));
  case Op::Function:
    return Pool.intern(
        Term::function({frame().Ref.Unit, N.function()}, OnDevice, N.Place));
  case Op::VTable:
    return Pool.intern(
        Term::table({frame().Ref.Unit, N.table()}, OnDevice, frame().Call));
  case Op::Goto:
    jump(N.label(), std::exchange(Memory.Now, {Never}));
    return 0;
  case Op::Result:
    return Memory.Now.Result = named<ops::Result>(In).Item;
  case Op::Throw:
    noteThrow();
    [[fallthrough]];
  case Op::Stop:
    Memory.Now = {Never};
    return 0;
  case Op::OtherPass:
    if (frame().Facts->IsDevicePass != OnDevice)
      giveUp(Gap::Type::OtherPass, placeOf(N));
    return 0;
  case Op::Abandon:
    giveUp(Gap::Type::Construct, placeOf(N), textOf(N));
    return 0;
  case Op::Call:
    return call({frame().Ref.Unit, N.function()}, Arguments(In), N);
  case Op::CallIndirect:
    return callIndirect(N, In);
  case Op::CallVirtual:
    return callVirtual(N, In);
  default:
    return computeMemory(N, In);
  }
}

Value Interpreter::computeMemory(const Node &N, llvm::ArrayRef<Value> In) {
  switch (N.Code) {
  case Op::Variable:
    return variable(N);
  case Op::Global: {
    ObjectId Id = globalObject({frame().Ref.Unit, N.global()}, OnDevice);
    return Pool.object(Id).Initial == Space::Symbol
               ? withTag(Pool.pointer(Id), {nullptr, placeOf(N)})
               : Pool.pointer(Id);
  }
  case Op::Literal: {
    Object Info = describe(OnDevice ? Space::Device : Space::Host,
                           OriginKind::Literal, N);
    Info.IsConstant = true;
    Info.Text = N.number();
    return Pool.pointer(Pool.addObject(Info));
  }
  case Op::Text:
    return Pool.textOf(named<ops::Text>(In).Pointer);
  case Op::Field:
    return Pool.field(named<ops::Field>(In).Base, N.offset(), N.Size);
  case Op::Index: {
    auto [Base, Position] = named<ops::Index>(In);
    return Pool.index(Base, Position, N.step(), N.Size);
  }
  case Op::Typed:
    return withTag(named<ops::Typed>(In).Pointer,
                   {&frame().Facts->Types[N.type()]});
  case Op::Instance: {
    Value Pointer = named<ops::Instance>(In).Pointer;
    raise(&Checker::onInstance, InstanceUse{Pointer,
                                            {frame().Ref.Unit, N.classIndex()},
                                            N,
                                            placeOf(N),
                                            textOf(N)});
    return Pointer;
  }
  case Op::FromField:
    return fromField({frame().Ref.Unit, N.field()},
                     named<ops::FromField>(In).Pointer);
  case Op::Load:
    return load(N, named<ops::Load>(In).Address);
  case Op::Store: {
    auto [Address, Item] = named<ops::Store>(In);
    access(Address, N, true);
    if (Launch && Pool[Item].hasAddress() &&
        Memory.spaceOf(Address) != Space::Local) {
      // The thread that reads it back need not be this one.
      Launch->SharesPointers = true;
      Geometry = {};
    }
    if (Pool[Item].hasAddress() && !OnDevice)
      beforePointerStore(Address, Item);
    Memory.write(Address, N.Size, Item ? Item : Pool.unknown(Traits::Opaque));
    return Item;
  }
  case Op::Copy: {
    auto [To, From] = named<ops::Copy>(In);
    if (N.Size) {
      access(From, N, false);
      access(To, N, true);
      if (liesOutOfSight(To))
        handOver(Pool.field(From, 0, N.Size),
                 {/*KeepsFirst=*/true, /*Escapes=*/true});
      Memory.copy(To, From, N.Size);
    }
    return To;
  }
  case Op::Zero:
    access(named<ops::Zero>(In).Address, N, true);
    Memory.zero(named<ops::Zero>(In).Address, N.Size);
    return 0;
  case Op::Access: {
    Value Address = named<ops::Access>(In).Address;
    access(Address, N, N.is(Node::Writes) && !N.is(Node::MayOnlyRead));
    if (N.is(Node::Writes) && !N.is(Node::KeepsContents))
      Memory.forget(Address, N.Size);
    return 0;
  }
  case Op::Clobber: {
    Value Address = named<ops::Clobber>(In).Address;
    handOver(N.Size ? Pool.field(Address, 0, N.Size) : Address,
             {N.is(Node::KeepsFirst)});
    return 0;
  }
  default:
    return computeLibrary(N, In);
  }
}

Value Interpreter::computeLibrary(const Node &N, llvm::ArrayRef<Value> In) {
  switch (N.Code) {
  case Op::PageableAccess:
    return Pool.boolean(Pageable);
  case Op::Allocate: {
    Object Info = describeAllocation(N);
    Info.Bytes = named<ops::Allocate>(In).Bytes;
    return Pool.pointer(Memory.create(Info, Pool.blank()));
  }
  case Op::AllocateAs:
    return allocateAs(N, named<ops::AllocateAs>(In).Kind);
  case Op::Buffer:
    return buffer(N, named<ops::Buffer>(In).Container);
  case Op::Count:
    return count(named<ops::Count>(In).Owner, N.number());
  case Op::SymbolAddress:
    request(N, In);
    return symbolAddress(named<ops::SymbolAddress>(In).Symbol);
  case Op::MemoryType:
    return memoryType(named<ops::MemoryType>(In).Pointer);
  case Op::EndCapture:
    return endCapture(named<ops::EndCapture>(In).Stream);
  case Op::Reserve:
    if (ObjectId Id = Memory.onlyTarget(named<ops::Reserve>(In).Elements))
      Pool.object(Id).HasSpareRoom = true;
    break;
  case Op::Operand:
    request(N, In);
    break;
  case Op::Configure:
    Did.Configures = true;
    raise(&Checker::onConfigure, named<ops::Configure>(In));
    break;
  case Op::Cluster:
    raise(&Checker::onCluster, named<ops::Cluster>(In));
    break;
  case Op::Wait:
    wait(N, named<ops::Wait>(In).Handle);
    break;
  case Op::Order:
    Did.Waits = true;
    Streams.order(named<ops::Order>(In).Later, named<ops::Order>(In).Earlier);
    break;
  case Op::Free:
    request(N, In);
    release(placeOf(N), textOf(N), named<ops::Free>(In).Pointer);
    break;
  case Op::Discard: {
    Value Pointer = named<ops::Discard>(In).Pointer;
    mayHaveWaited();
    if (!N.is(Node::IfFull) || !Pool.target(Pool[Pointer]).HasSpareRoom)
      discard(Pointer, N.is(Node::KeepsFirst));
    break;
  }
  case Op::Register:
    setRegistered(named<ops::Register>(In).Pointer,
                  named<ops::Register>(In).Bytes);
    break;
  case Op::Unregister:
    setRegistered(named<ops::Unregister>(In).Pointer, std::nullopt);
    break;
  case Op::Transfer: {
    auto Parts = named<ops::Transfer>(In);
    if (!Pool[Parts.Bytes].isNumber(0) && (OnDevice || !N.is(Node::IsRemote))) {
      access(Parts.From, N, false);
      access(Parts.To, N, true);
    }
    transfer(placeOf(N), textOf(N), Parts);
    break;
  }
  case Op::RuntimeCopy:
    request(N, In);
    runtimeCopy(N, named<ops::RuntimeCopy>(In));
    break;
  case Op::SelectDevice:
    Did.SelectsDevice = true;
    raise(&Checker::onSelectDevice, named<ops::SelectDevice>(In).Device);
    if (!Streams.isSelected(named<ops::SelectDevice>(In).Device))
      leaveDevice();
    Streams.selectDevice(named<ops::SelectDevice>(In).Device,
                         !OpenBranches && !InGeneralRound);
    FirstOnDevice = Pool.nextObject();
    break;
  case Op::Reset:
    raise(&Checker::onReset);
    reset(N);
    break;
  case Op::BeginCapture:
    raise(&Checker::onCapture);
    Did.NeedsContext = true;
    Captures.push_back(
        {Pool.plain(named<ops::BeginCapture>(In).Stream), Memory.Now.Path});
    break;
  case Op::Replay:
    replay(placeOf(N), named<ops::Replay>(In).Recording);
    break;
  case Op::Yield:
    yield();
    break;
  case Op::Reenter:
    reenter();
    break;
  case Op::Launch:
    launch(N, In);
    break;
  default:
    llvm_unreachable("an instruction without a meaning");
  }
  return 0;
}

Value Interpreter::sequence(llvm::ArrayRef<uint32_t> Steps) {
  Value Last = 0;
  size_t Outer = frame().LabelScopes.size();
  if (const Node *End =
          Steps.empty() ? nullptr : &frame().Body->Nodes[Steps.back()];
      End && End->Code == Op::Label)
    frame().LabelScopes.emplace_back(End->label(), Logic.nextTest());
  for (uint32_t Step : Steps) {
    if (Aborted || (!Memory.Now.isLive() && frame().Pending.empty()))
      break;
    Last = evaluate(Step);
  }
  frame().LabelScopes.truncate(Outer);
  return Last;
}

void Interpreter::shorten(State &Long, uint32_t FirstTest) {
  Condition Short = Logic.shorten(Long.Path, FirstTest);
  // What a kernel forgets may have guarded an access.
  if (Short != Long.Path && Launch)
    Short = Logic.both(Logic.newTest({Traits::Opaque}), Short);
  Long.Path = Short;
}

Value Interpreter::branch(Condition Test, llvm::function_ref<Value()> Then,
                          llvm::function_ref<Value()> Else) {
  if (!isRunning())
    return 0;
  Test = Logic.abridge(Test);
  shorten(Memory.Now, FirstInnerTest);
  Condition Taken = Logic.both(Test, Memory.Now.Path);
  if (Taken == Memory.Now.Path)
    return Then();
  if (Taken == Never)
    return Else();
  llvm::SaveAndRestore Open(OpenBranches, OpenBranches + 1);
  llvm::SaveAndRestore Inner(FirstInnerTest, Logic.nextTest());
  State Other = Memory.Now;
  Condition Whole = Other.Path, NotTaken = Logic.select(Test, Never, Whole);
  Other.Path = NotTaken;
  Memory.Now.Path = Taken;
  auto Run = [&](llvm::function_ref<Value()> Arm) {
    uint32_t Jumps = frame().Jumps;
    Value Yielded = Arm();
    if (!Memory.Now.isLive() && Jumps == frame().Jumps)
      Logic.mark(Test, &launchlint::Test::IsAssumed);
    return Yielded;
  };
  Value First = Run(Then);
  std::swap(Memory.Now, Other);
  Value Second = Run(Else);
  if (Aborted)
    return 0;
  if (Other.Path != Taken || Memory.Now.Path != NotTaken)
    Whole = Never;
  Condition ChoosesFirst = Never;
  Memory.Now = Memory.merge(std::move(Other), std::move(Memory.Now),
                            First == Second ? nullptr : &ChoosesFirst, Whole);
  return Pool.choose(ChoosesFirst, First, Second);
}

Value Interpreter::forEachAlternative(Value V,
                                      llvm::function_ref<Value(Value)> Each) {
  const Term &T = Pool[V];
  if (!T.is(Type::Choice))
    return Each(V);
  return branch(
      T.condition(), [&] { return forEachAlternative(T.whenTrue(), Each); },
      [&] { return forEachAlternative(T.whenFalse(), Each); });
}

void Interpreter::jump(int64_t Label, State From) {
  if (!From.isLive())
    return;
  // To return from main is to end the program.
  frame().Jumps += Label != 0 || !frame().Body->is(Function::IsMain);
  for (auto &[Target, Waiting] : llvm::reverse(frame().Pending))
    if (Target == Label) {
      Waiting = Memory.merge(std::move(From), std::move(Waiting));
      auto Scopes = llvm::reverse(frame().LabelScopes);
      auto Scope = llvm::find_if(
          Scopes, [&](const auto &Next) { return Next.first == Label; });
      shorten(Waiting, Scope == Scopes.end() ? FirstInnerTest : Scope->second);
      return;
    }
  Work.Spent += frame().Pending.size() / 64;
  frame().Pending.emplace_back(Label, std::move(From));
}

void Interpreter::arrive(int64_t Label) {
  auto &Pending = frame().Pending;
  auto Found = llvm::find_if(llvm::reverse(Pending), [&](const auto &Entry) {
    return Entry.first == Label;
  });
  if (Found == Pending.rend())
    return;
  Memory.Now = Memory.merge(std::move(Found->second), std::move(Memory.Now));
  Pending.erase(std::prev(Found.base()));
}

} // namespace launchlint
