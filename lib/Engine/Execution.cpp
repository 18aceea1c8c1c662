//===- Execution.cpp - The state of one function under analysis -----------===//
//
// Reads for the checkers, and takes their reports.
//
//===----------------------------------------------------------------------===//

#include "Engine/Execution.h"
#include "Target/Target.h"
#include "llvm/Support/SaveAndRestore.h"

namespace launchlint {

using Type = Term::Type;

Value Execution::readValue(Value Address, int64_t Size, bool IsPointer) {
  Value Raw = Memory.read(Address, Size, OnDevice);
  const Term &Whole = Pool[Raw];
  if (Whole.is(Type::Number) ||
      (Whole.isUnknown() && !(IsPointer && Whole.isInput())))
    return Raw;
  // What was never written cannot be what a correct program reads, so a real
  // pointer beside it decides.
  Value Real = 0;
  if (Whole.is(Type::Choice) && Whole.hasAddress())
    for (const Leaf &L : Pool.leaves(Raw, Memory.Now.Path))
      if (const Term &T = Pool[L.Item];
          T.hasAddress() && !Pool.target(T).isEmpty())
        Real = L.Item;
  const Term &At = Pool[Address];
  bool KeepsUnset =
      IsPointer && !(At.is(Type::Pointer) && At.position().Stride);
  return Pool.map(Raw, [&](Value Item) {
    const Term &T = Pool[Item];
    // The caller's pointers are followed like any other.
    if (IsPointer && T.isInput())
      return Pool.asPointer(Item);
    Space Where = Pool.target(T).Initial;
    if (T.is(Type::Blank) || (Where == Space::Unset && !KeepsUnset)) {
      Blaming Scope(Pool, {Reason::Blank});
      return Real ? Real
                  : Pool.unknown(OnDevice ? Traits::Data : Traits::Opaque);
    }
    if (Where != Space::SymbolValue)
      return Item;
    if (!IsPointer)
      return Pool.unknown(Traits::Opaque);
    return At.is(Type::Pointer) && !T.tag() && !OnDevice
               ? Pool.tagged(Item, At.tag())
               : Item;
  });
}

int64_t Execution::lengthOf(Value Array) {
  const Term &T = Pool[Array];
  if (!T.is(Type::Pointer) || T.position().Stride)
    return Unbounded;
  Position At = T.position();
  if (int64_t Size = Pool.target(T).Size)
    return (std::min(At.End, Size) - At.Offset) / WordSize;
  const Term &Length = Pool[At.Offset ? 0 : elementsOf(T.object()).first];
  return Length.is(Type::Number) ? Length.number() : Unbounded;
}

std::pair<Value, int64_t> Execution::elementsOf(ObjectId Id) {
  auto [Container, Size] = Owners.lookup(Id);
  if (!Container || Memory.onlyTarget(Memory.read(Container, WordSize)) != Id)
    return {};
  return {Memory.read(Pool.field(Container, WordSize, 0), WordSize), Size};
}

/// Whether a pointer into a Pinned object may lie in a range that is.
bool Execution::isRegistered(const Term &Status, Position At) const {
  const Ranges &Known = Registered[detailOfStatus(Status)];
  return Known.empty() || llvm::any_of(Known, [&](const auto &Range) {
           return At.Offset < Range.second &&
                  (At.Stride || At.Offset >= Range.first);
         });
}

std::optional<Space> Execution::faultOf(ObjectId Id, Position At,
                                        Value Status) {
  Space Where = spaceOfStatus(Pool[Status]);
  if (Where == Space::Pinned && !isRegistered(Pool[Status], At))
    Where = Space::Host;
  switch (Where) {
  case Space::Host:
    if (Options.PageableMemoryAccess || Id < MaybeRegistered ||
        Pool.object(Id).MayBeRegistered)
      return std::nullopt;
    return Where;
  case Space::Local:
  case Space::Shared:
    return Launch && Launch->FromDevice && Id < Launch->FirstObject
               ? std::optional(Where)
               : std::nullopt;
  case Space::Unknown:
  case Space::Device:
  case Space::Pinned:
  case Space::Managed:
  case Space::Context:
    return std::nullopt;
  default:
    return Where;
  }
}

bool Execution::runsOnAnyGpu() {
  return !frame().Facts->HadErrors &&
         !Logic.dependsOn(Memory.Now.Path, [&](uint32_t, const Test &T) {
           const Term &Left = Pool[T.Left], &Right = Pool[T.Right];
           // The program may stop because the GPU has not so much.
           if (T.IsAssumed)
             return T.IsBound && (T.Kind & Traits::Opaque) &&
                    std::max(Left.interval().Low, Right.interval().Low) >=
                        MaxThreadsInBlock;
           auto IsArgument = [](const Term &Side) {
             return Side.is(Type::Unknown) && Side.isInput();
           };
           bool TestsCount = (Left.isNumber(0) && IsArgument(Right)) ||
                             (Right.isNumber(0) && IsArgument(Left));
           return T.IsInexact || ((T.Kind & Traits::Opaque) && !TestsCount);
         });
}

KernelPath Execution::pathTo(unsigned Index, llvm::StringRef MemberPath) const {
  const Parameter &P = Launch->Body->Parameters[Index];
  if (layoutOf(Launch->Kernel, P).Type.isClosure() && !MemberPath.empty())
    return {MemberPath.drop_front().str(), true};
  return {(P.Name.empty() ? "#" + std::to_string(Index + 1) : P.Name) +
          MemberPath.str()};
}

void Execution::report(Finding What, const Trace &Evidence, llvm::StringRef Key,
                       llvm::unique_function<bool()> Stands) {
  WasReported = !Work.exhausted() && What.Where.isValid() &&
                (!Launch || Launch->Reported.insert(Key).second) &&
                Options.isEnabled(What.Id);
  if (!WasReported || IsRehearsal)
    return;
  Candidates.push_back(
      {{std::move(What), Evidence.SourceWhere,
        Launch ? Code.locate(launchInUserCode()) : Evidence.Access,
        Evidence.RestsOnType, Evidence.Source.Kind == OriginKind::Container,
        Evidence.Path.isCapturedThis()},
       std::move(Stands)});
  if (Launch && OnDevice) {
    Candidates.back().When = Launch->Path;
    Candidates.back().Doubt = gapAtLaunch(Evidence.Path);
  }
  // Other fixes are asked for.
  if (!Launch)
    Candidates.back().Found.Origin = {};
}

void Execution::requestFix(PlaceRef Call, llvm::StringRef Replacement) {
  if (!WasReported || IsRehearsal)
    return;
  Verdict &Last = Candidates.back().Found;
  Last.Origin = Code.locate(Call);
  Last.Replacement = Replacement.str();
}

void Execution::doubtLaunches(size_t First, uint32_t FirstTest) {
  auto Withdraws = [&](const Candidate &Next) {
    bool Hangs =
        Logic.dependsOn(Next.When, [&](uint32_t Number, const Test &T) {
          return Number >= FirstTest && !T.IsAssumed;
        });
    if (Hangs)
      noteGap(Next.Doubt);
    return Hangs;
  };
  Candidates.erase(
      llvm::remove_if(llvm::drop_begin(Candidates, First), Withdraws),
      Candidates.end());
}

void Execution::settleCandidates() {
  for (Candidate &Next : Candidates) {
    if ((Next.Stands && !Next.Stands()) || Work.exhausted())
      continue;
    // The finding says more than a gap at its place would.
    llvm::erase_if(Result.Gaps, [&](const Gap &Known) {
      return Known.Kind == Gap::Type::NoModel
                 ? Code.locate(Known.Place) == Next.Found.What.Where
                 : Next.Doubt.Place && Known.repeats(Next.Doubt);
    });
    Result.Verdicts.push_back(std::move(Next.Found));
  }
}

Gap Execution::gapAtLaunch(const KernelPath &Path) {
  return {Gap::Type::Undecided,
          siteIn(blame(Launch->Depth, Launch->Site, 0), Launch->Depth,
                 Launch->Site),
          Launch->Kernel, Path.Text};
}

void Execution::doubt(const KernelPath &Path) { noteGap(gapAtLaunch(Path)); }

void Execution::doubt(Gap::Type Kind, PlaceRef Place, llvm::StringRef Detail) {
  uint32_t Call = frame().Call;
  Place = leaveSystemHeaders(Place, Call);
  if (!IsRehearsal)
    noteGap({Kind, Place, Calls[Call].Callee,
             Call == frame().Call ? Detail.str() : ""});
}

void Execution::noteGap(Gap Found) {
  if (llvm::none_of(Result.Gaps,
                    [&](const Gap &Known) { return Known.repeats(Found); }))
    Result.Gaps.push_back(std::move(Found));
}

} // namespace launchlint
