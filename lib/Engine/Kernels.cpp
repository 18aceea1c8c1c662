//===- Kernels.cpp - Follows a launch into its kernel ---------------------===//
//
// The kernel runs as one arbitrary thread of the launch, whose indices lie
// within the launch's sizes where those are known.
//
//===----------------------------------------------------------------------===//

#include "Engine/Interpreter.h"
#include "llvm/Support/SaveAndRestore.h"

namespace launchlint {

using Type = Term::Type;

Value Interpreter::geometry(const Node &N) {
  Value &Known =
      Geometry[(static_cast<unsigned>(N.extent()) * NumAxes) + N.axis()];
  if (Known)
    return Known;
  bool OfBlock =
      N.extent() == Extent::ThreadIndex || N.extent() == Extent::BlockSize;
  int64_t Most = OfBlock ? 1024 : std::numeric_limits<int32_t>::max();
  Interval Size =
      Launch
          ? Pool[(OfBlock ? Launch->Shape.Block : Launch->Shape.Grid)[N.axis()]]
                .interval()
          : Interval();
  bool IsConstant = Size.Low == Size.High && Size.Low > 0 && Size.Low <= Most;
  if (N.extent() == Extent::BlockSize || N.extent() == Extent::GridSize)
    return Known = IsConstant ? Pool.number(Size.Low)
                              : Pool.unknown(Traits::Free, {1, Most});
  if (Witnessed)
    return Known = indexOfWitness(N);
  Known =
      Pool.unknown(Traits::PerThread, {0, (IsConstant ? Size.Low : Most) - 1});
  if (Launch && !IsConstant)
    Launch->OpenIndices.push_back(Known);
  return Known;
}

/// Copies class arguments to the device, and tags each pointer with its path.
Arguments Interpreter::receiveArguments() {
  auto AsPointer = [&](Value V) {
    return Pool.map(V, [&](Value Item) {
      return Pool[Item].hasAddress() ? Item : Pool.asPointer(Item);
    });
  };
  Arguments Received;
  for (auto [Index, P] : llvm::enumerate(Launch->Body->Parameters)) {
    const Layout &Shape = layoutOf(Launch->Kernel, P);
    Value Argument = Launch->Passed[Index];
    if (Shape.Type.Kind != TypeKind::Aggregate) {
      Received.push_back(withTag(
          Shape.Type.Kind == TypeKind::Pointer ? AsPointer(Argument) : Argument,
          {nullptr, {}, pathTo(Index)}));
      continue;
    }
    ObjectId Copy = Memory.create({{Space::Local,
                                    OriginKind::Variable,
                                    {Launch->Kernel.Unit, P.Place},
                                    Shape.Type.Size},
                                   P.Name},
                                  Pool.bytes());
    Received.push_back(Pool.pointer(Copy));
    Memory.copy(Received.back(), Argument, Shape.Type.Size);
    for (const Member &M : Shape.Members)
      if (M.Kind == TypeKind::Pointer && M.Size == WordSize)
        Memory.write(Pool.field(Received.back(), M.Offset, 0), WordSize,
                     AsPointer(readPointer(Received.back(), M.Offset)));
    Memory.modify(Copy).mapAddresses(
        [&, Position = Index](const Cell &C) {
          auto After =
              llvm::partition_point(Shape.Members, [&](const Member &M) {
                return M.Offset <= C.Offset;
              });
          std::string Path =
              After == Shape.Members.begin() ? "" : std::prev(After)->Path;
          size_t Start = Path.empty() ? 0 : std::prev(After)->CaptureStart;
          for (size_t At = 0;
               (At = Path.find("[0]", At)) != std::string::npos;) {
            Path.erase(At + 1, 1);
            Start -= At < Start;
          }
          // Nobody knows the members of an algorithm's iterators.
          if (Launch->Body->is(Function::IsAlgorithm) && !Start &&
              !Path.empty() && !std::prev(After)->UserLength)
            Path.clear();
          KernelPath Named = pathTo(Position, Path);
          Named.IsCapture |= Start != 0;
          Named.Start = Start ? Named.Text.size() - (Path.size() - Start) : 0;
          return withTag(C.Item, {nullptr, {}, std::move(Named)});
        },
        Pool);
  }
  return Received;
}

/// What a cell holds after a launch, if one thread turned Old into New. That
/// thread may not have the last word, which is as good as a flag out of sight.
/// But a pointer that some thread sets is taken to be set.
Value Interpreter::afterKernel(Value New, Value Old, Condition Wrote) {
  auto IsOld = [&](Value Item) {
    return Pool.anyLeaf(Old, [&](const Term &T) { return &T == &Pool[Item]; });
  };
  auto IsReal = [&](Value Item) {
    return Pool[Item].hasAddress() && !Pool.target(Pool[Item]).isEmpty();
  };
  Value Written = 0;
  for (const Leaf &L : Pool.leaves(New))
    if (!IsOld(L.Item) && !IsReal(Written))
      Written = L.Item;
  if (Written)
    New =
        Pool.map(New, [&](Value Item) { return IsOld(Item) ? Written : Item; });
  bool WasEmpty = Pool[Old].isNumber(0) || Pool.target(Pool[Old]).isEmpty();
  return WasEmpty && IsReal(Written) ? New : Pool.choose(Wrote, New, Old);
}

/// Returns whether the kernel was followed to its end.
bool Interpreter::runKernel() {
  FunctionRef Kernel = Launch->Kernel;
  if (FunctionRef Device = Code.inDevicePass(Kernel)) {
    // Offsets from one pass would mean nothing in the other.
    const std::vector<Parameter> &Theirs = Code.function(Device).Parameters;
    auto Agree = [&](const Parameter &D, const Parameter &H) {
      return !firstDifference(layoutOf(Kernel, H), layoutOf(Device, D)) &&
             !firstDifference(Code.unitIR(Kernel.Unit).Layouts[H.Pointee],
                              Code.unitIR(Device.Unit).Layouts[D.Pointee]);
    };
    if (!std::equal(Theirs.begin(), Theirs.end(),
                    Launch->Body->Parameters.begin(),
                    Launch->Body->Parameters.end(), Agree))
      return false;
    Kernel = Device;
  }
  // A launch of no thread fails, and nothing runs.
  for (Value Size :
       llvm::concat<Value>(Launch->Shape.Grid, Launch->Shape.Block))
    if (Pool[Size].isNumber(0) && !Launch->MayNotRun)
      return true;
  llvm::SaveAndRestore Side(OnDevice, true);
  llvm::SaveAndRestore Indices(Geometry, {});
  llvm::SaveAndRestore Inner(FirstInnerTest, Logic.nextTest());
  State Before = Memory.Now;
  Arguments Received = receiveArguments();
  bool Finished = false;
  if (!Launch->Body->is(Function::HasBody)) {
    for (auto [P, Argument] : llvm::zip(Launch->Body->Parameters, Received))
      if (layoutOf(Kernel, P).Type.Kind == TypeKind::Pointer &&
          !Pool[Argument].is(Type::Function))
        access(Argument, Node(), false);
  } else {
    Fund &Paying = Witnessed ? ForWitnesses : fundFor(Launch->Worst);
    llvm::SaveAndRestore Share(Paying.Allowance, Paying.Allowance / 2);
    Finished = enter(Kernel, Received, Launch->Site, Paying).has_value();
    if (!Finished)
      noteFailure();
    Finished &= Memory.Now.isLive();
  }
  if (Finished && !Witnessed) {
    Condition Wrote = Logic.newTest({Traits::Opaque});
    Before.Memory = Memory.merge(Memory.Now.Memory, Before.Memory,
                                 [&](Value New, Value Old, int64_t) {
                                   return afterKernel(New, Old, Wrote);
                                 });
    raise(&Checker::onKernelEnd);
  }
  Memory.Now = std::move(Before);
  return Finished;
}

void Interpreter::useOnHost(Value Address) {
  const Term &Whole = Pool[Address];
  if (!Whole.hasAddress() || Pool.target(Whole).Kind == OriginKind::Temporary)
    return;
  for (const Leaf &Target : Pool.leaves(Address, Memory.Now.Path)) {
    const Term &At = Pool[Target.Item];
    if (!At.is(Type::Pointer))
      continue;
    const Object &Used = Pool.target(At);
    if (Used.Kind == OriginKind::Variable && Used.Call == frame().Call &&
        !At.position().Stride)
      continue;
    if (Summarizes && Used.IsInput)
      InputsUsedOnHost.insert(At.object());
    raise(&Checker::onHostAccess, At, Target.When);
  }
}

void Interpreter::access(Value Address, const Node &N, bool Writes) {
  if (IsProbing && (N.is(Node::IsSignal) || N.is(Node::IsAtomic)))
    raise(&Checker::onSignal, Address, N);
  if (!OnDevice) {
    useOnHost(Address);
    return dereference(Address, N, Writes);
  }
  if (!Launch)
    return;
  PlaceRef Place = placeOf(N);
  if (const Term &At = Pool[Address]; Pool.target(At).Initial == Space::Local &&
                                      At.object() >= Launch->FirstObject)
    return;
  if (Witnessed)
    return noteTouch(Address, N, Writes);
  if (Writes)
    raise(&Checker::onDeviceWrite, Address, Place);

  llvm::SmallVector<Destination> All;
  auto Collect = [&](Condition Path) {
    All.clear();
    for (const Leaf &Target : Pool.leaves(Pool.asPointer(Address), Path)) {
      const Term &At = Pool[Target.Item];
      if (!At.is(Type::Pointer)) {
        All.push_back({Target.Item, 0, Target.When});
        continue;
      }
      for (const Leaf &Status :
           Pool.leaves(Memory.contents(At.object()).Status, Target.When)) {
        std::optional<Space> Fault =
            faultOf(At.object(), At.position(), Status.Item);
        // The child's own __shared__ variables are the same objects, untagged.
        if (Fault == Space::Shared && At.tag() < Launch->FirstTag)
          Fault.reset();
        All.push_back({Target.Item, Status.Item, Status.When, Fault});
      }
    }
  };
  Condition Path = Memory.Now.Path;
  Collect(Path);
  // Code that checks for HMM or ATS may use host memory where it finds them.
  auto IsWatched = [&](const Destination &D) {
    return Pool[D.Pointer].is(Type::Pointer) &&
           isWatched(Pool[D.Pointer].object());
  };
  if (llvm::any_of(All, [&](const Destination &D) {
        return D.Fault == Space::Host || IsWatched(D);
      }))
    Collect(Path = Logic.select(Pageable, Never, Path));
  if (llvm::any_of(All,
                   [](const Destination &D) { return D.Fault.has_value(); }))
    raise(&Checker::onDeviceAccess, DeviceAccess{All, Path, Place, Writes});
  else if (!All.empty() && llvm::all_of(All, IsWatched))
    raise(&Checker::onWatchedAccess, DeviceAccess{All, Path, Place, Writes});
}

} // namespace launchlint
