//===- Faults.cpp - Decides whether an access is sure to be at fault ------===//
//
// The evidence must leave no innocent reading:
//
// - Every alternative of the pointer is at fault, or the program's own input
//   picks the faulty one.
// - The access does not hang on a flag that code out of sight may have tied to
//   the kind of memory. A null or unset pointer is often a placeholder, so
//   there it may hang on nothing but the index of a thread that is sure to
//   exist. No flag is tied to a lambda's 'this'.
// - A pointer that is freed, or that the kernel finds in memory, may be left
//   over. So the access does not hang on a flag in memory, or if the pointer is
//   freed on a count there.
//
// Where the evidence falls short, that is a gap. But code out of sight is
// trusted to choose a real pointer over a placeholder.
//
//===----------------------------------------------------------------------===//

#include "Checks/LaunchChecks.h"

namespace launchlint {

static bool isPlaceholder(std::optional<Space> Where) {
  return Where == Space::Null || Where == Space::Unset;
}

static bool happensUnless(Execution &Run, Condition Path,
                          Conditions::TestFilter MayForbid) {
  Condition InKernel = Run.Logic.simplify(Path, Run.Launch->Path);
  return Run.Logic.compatible(Run.Logic.forAll(InKernel, MayForbid),
                              Run.Launch->Path);
}

bool happensRegardless(Execution &Run) {
  return happensUnless(Run, Run.Memory.Now.Path, [](uint32_t, const Test &T) {
    return !T.IsBound && T.Kind == Traits::Opaque;
  });
}

/// Whether it comes from memory at a place that is the same for all threads.
static bool isSetting(const Values &Pool, Value V, unsigned Depth = 2) {
  const Term &T = Pool[V];
  if (T.is(Term::Type::Derived))
    return Depth && (isSetting(Pool, T.left(), Depth - 1) ||
                     isSetting(Pool, T.right(), Depth - 1));
  return T.is(Term::Type::Read) && !T.position().Stride &&
         (T.traits() & Traits::Data);
}

static bool mayBeLeftOver(Execution &Run, Space Where) {
  return !happensUnless(Run, Run.Memory.Now.Path, [&](uint32_t, const Test &T) {
    return (!T.IsBound || Where == Space::Freed) &&
           (isSetting(Run.Pool, T.Left) || isSetting(Run.Pool, T.Right));
  });
}

static bool happensToSomeThread(Execution &Run) {
  // Where the launch's size is unknown, only index zero is sure to occur.
  llvm::SmallVector<std::pair<uint32_t, Test>> OnOpenIndex;
  auto IsOpen = [&](Value V) {
    return llvm::is_contained(Run.Launch->OpenIndices, V);
  };
  auto IsNumber = [&](Value V) { return Run.Pool[V].is(Term::Type::Number); };
  Condition Path = Run.Memory.Now.Path;
  Run.Logic.dependsOn(Path, [&](uint32_t Number, const Test &T) {
    if ((IsOpen(T.Left) && IsNumber(T.Right)) ||
        (IsOpen(T.Right) && IsNumber(T.Left)))
      OnOpenIndex.emplace_back(Number, T);
    return false;
  });
  for (const auto &[Number, T] : OnOpenIndex) {
    Operator Relation = T.IsBound ? Operator::Less : Operator::Equal;
    auto AtZero = [&](Value V) { return IsOpen(V) ? Run.Pool.number(0) : V; };
    Condition Holds = Run.Pool.compare(Relation, T.Left, T.Right, T.IsUnsigned);
    bool IsTrue = Run.Pool.compare(Relation, AtZero(T.Left), AtZero(T.Right),
                                   T.IsUnsigned) == Always;
    Path = Run.Logic.both(Path, IsTrue ? Holds : Run.Logic.negate(Holds));
  }
  return Path != Never && happensUnless(Run, Path, [](uint32_t, const Test &T) {
           return !(T.Kind & Traits::PerThread) || (T.Kind & Traits::Data);
         });
}

/// Whether the program's input alone decides between Faulty and the rest of
/// Given, and nothing else on the way to the launch looks at that input.
static bool isFreeChoice(Execution &Run, Condition Faulty, Condition Given) {
  Conditions &Logic = Run.Logic;
  Condition Choice = Logic.simplify(Faulty, Given);
  // If the thread's index decides, some thread takes the faulty one.
  if (!Run.Launch->SharesPointers &&
      !Logic.dependsOn(Choice, [](uint32_t, const Test &T) {
        return T.Kind != Traits::PerThread;
      }))
    return true;
  uint64_t Inputs = 0;
  bool IsTied = Logic.dependsOn(Choice, [&](uint32_t, const Test &T) {
    Inputs |= T.Inputs;
    return T.Kind != Traits::Free;
  });
  return !IsTied && !Run.Launch->OpenBranches &&
         !Logic.dependsOn(Given, [&](uint32_t, const Test &T) {
           return T.Kind == Traits::Free && (T.Inputs & Inputs);
         });
}

/// Whether memory that only its field says is the host's is launched under a
/// flag of the same object, which may record that it has moved.
static bool mayHaveMoved(Execution &Run, Value Pointer) {
  const Object &Target = Run.Pool.target(Run.Pool[Pointer]);
  const Term &Field = Run.Pool[Target.Source];
  return Target.Kind == OriginKind::Allocation && Field.is(Term::Type::Read) &&
         Run.Logic.dependsOn(Run.Launch->Path, [&](uint32_t, const Test &T) {
           return !T.IsBound &&
                  llvm::any_of(
                      llvm::ArrayRef{T.Left, T.Right}, [&](Value Side) {
                        return Run.Pool[Side].is(Term::Type::Read) &&
                               Run.Pool[Side].size() == 1 &&
                               Run.Pool[Side].holder() == Field.holder();
                      });
         });
}

std::string faultKey(Space Where, llvm::StringRef Path) {
  return std::to_string(static_cast<unsigned>(Where)) + Path.str();
}

std::optional<Fault> judgeAccess(Execution &Run, const DeviceAccess &Access,
                                 llvm::ArrayRef<Space> Spaces) {
  const ActiveLaunch &Launch = *Run.Launch;
  llvm::ArrayRef<Destination> All = Access.Destinations;
  const Destination *Worst = llvm::find_if(All, [](const Destination &D) {
    return D.Fault && !isPlaceholder(D.Fault);
  });
  bool IsPartial =
      llvm::any_of(All, [](const Destination &D) { return !D.Fault; });
  if (Worst == All.end()) {
    Worst = llvm::find_if(
        All, [](const Destination &D) { return D.Fault.has_value(); });
    // A null that the kernel made itself did not cross the launch.
    if (!Launch.Body->is(Function::HasBody) ||
        Run.Frames.front().Facts->HadErrors ||
        Run.Pool[Worst->Pointer].tag() < Launch.FirstTag)
      return std::nullopt;
  }
  Space Where = Worst->Fault.value_or(Space::Unknown);
  // A graph's launch was judged when it was captured, but for what may change.
  bool MayHaveChanged = isPlaceholder(Where) || Where == Space::Freed;
  if (!llvm::is_contained(Spaces, Where) ||
      (Launch.CapturedAt && !MayHaveChanged))
    return std::nullopt;
  KernelPath Path = Run.pathOf(Worst->Pointer);
  std::string Key = faultKey(Where, Path.Text);
  if (Run.isReported(Key))
    return std::nullopt;
  if (isPlaceholder(Where) && IsPartial &&
      Run.Logic.testsOpaqueValue(Run.Logic.simplify(Worst->When, Access.Path)))
    return std::nullopt;
  // Another thread may have set it by now.
  bool MayBeSet = Launch.SharesPointers && Path.IsShared;
  if ((isPlaceholder(Where) &&
       (Launch.MayNotRun || MayBeSet || !happensToSomeThread(Run))) ||
      (IsPartial && (Where != Space::Host ||
                     !isFreeChoice(Run, Worst->When, Access.Path))) ||
      mayHaveMoved(Run, Worst->Pointer) ||
      ((Path.IsShared || Where == Space::Freed) && mayBeLeftOver(Run, Where)) ||
      (!(Where == Space::Host && Path.isCapturedThis()) &&
       !happensRegardless(Run))) {
    // Placeholders come in crowds, and one stands for a launch's others.
    if (!isPlaceholder(Where) || Run.Launch->Reported.insert("empty").second)
      Run.doubt(Path);
    return std::nullopt;
  }
  Fault Found = {Where, *Worst, IsPartial, std::move(Key),
                 Run.traceAccess(Worst->Pointer, Access.Place)};
  Found.Evidence.Writes = Access.Writes;
  return Found;
}

} // namespace launchlint
