//===- MissingSync.cpp - The missing-sync check ---------------------------===//
//
// A finding needs work that nothing can have waited for, and a byte that both
// sides are sure to use. One thread of a kernel is followed to show the byte,
// so disjoint parts of a buffer never meet.
//
//===----------------------------------------------------------------------===//

#include "Checks/HostChecker.h"
#include <map>

namespace launchlint {

static bool overlap(const Touch &A, const Touch &B) {
  auto End = [](const Touch &T, int64_t Begin) {
    return Begin + std::max<int64_t>(T.Size, 1);
  };
  return A.Id == B.Id && A.Offset && B.Offset &&
         *A.Offset < End(B, *B.Offset) && *B.Offset < End(A, *A.Offset);
}

static bool isSignal(const Touch &Use) { return Use.Flags & Node::IsSignal; }

namespace {

class MissingSyncChecker final : public HostChecker {
public:
  using HostChecker::HostChecker;

  void onHostDereference(const HostAccess &Access) override {
    Referent R = referentOf(Access.Address);
    if (!R.IsOnly || R.At.Stride ||
        (R.Where != Space::Managed && R.Where != Space::Pinned))
      return;
    Touch Own = {R.Id, R.At.Offset, Access.Size, Access.Writes};
    StreamOrder::WorkList Pending = Run.Streams.pendingOn(R.Id);
    for (const QueuedWork *Work : Pending) {
      std::optional<Touch> Theirs = conflict(*Work, Own);
      if (!Theirs)
        continue;
      if (!isFirst({R.Id, Work->Site.id()}))
        return;
      Draft Found = about(
          Check::MissingSync, R, Access.Place, Access.By,
          (Access.By.empty() ? "host code" : quoted(Access.By)) +
              (Access.Writes ? " writes " : " reads ") +
              wordsFor(R.Where).str() + " that " + nameOf(*Work) +
              " may still be " + (Theirs->Writes ? "writing" : "reading"));
      Found.What.Subject = Work->Name.str() + "/host";
      noteWork(Found, *Work, *Theirs);
      bool IsOwn = Work->Call == Run.Frames.front().Call ||
                   (Work->Call == Run.frame().Call && settlesAlone(Found, {}));
      report(std::move(Found),
             "wait first, with cudaStreamSynchronize or cudaDeviceSynchronize");
      if (llvm::all_of(Pending,
                       [&](const QueuedWork *Other) {
                         return Pool.plain(Other->Shape.Stream) ==
                                Pool.plain(Work->Shape.Stream);
                       }) &&
          Work == Pending.front() && IsOwn && !Run.mayBeCaptured())
        Run.requestFix(Work->Site);
      return;
    }
  }

  void onQueue(const QueuedWork &Work) override {
    for (ObjectId Id : Work.Reached)
      if (Id && !Pool.object(Id).IsMany && !Pool.object(Id).Source)
        for (const QueuedWork *Earlier :
             Run.Streams.unorderedWith(Work.Shape.Stream, Id))
          if (checkOrder(Work, *Earlier, Id))
            break;
    // The new work takes the place of the oldest.
    Known.clear();
  }

private:
  std::string nameOf(const QueuedWork &Work) const {
    return (Work.Kernel &&
                    !Run.Code.declaration(Work.Kernel).is(Function::IsAlgorithm)
                ? "kernel "
                : "") +
           quoted(Work.Name);
  }

  /// None if the work talks to others through a flag.
  llvm::ArrayRef<Touch> touchesOf(const QueuedWork &Work, int64_t Thread = 0) {
    auto [Entry, IsNew] = Known.try_emplace({&Work, Thread});
    std::vector<Touch> &All = Entry->second;
    if (IsNew && Work.Kernel) {
      All = Run.witness(Work, Thread);
      if (llvm::any_of(All, isSignal))
        All.clear();
    } else if (IsNew) {
      auto Parts = named<ops::Transfer>(Work.Passed);
      for (auto [Side, Writes] :
           {std::pair(Parts.To, true), std::pair(Parts.From, false)})
        if (const Term &T = Pool[Side];
            T.is(Term::Type::Pointer) && !T.position().Stride) {
          int64_t Size = Parts.Bytes == Pool.target(T).Bytes && Parts.Bytes
                             ? Unbounded
                             : Pool[Parts.Bytes].interval().Low;
          All.push_back({T.object(), T.position().Offset, Size, Writes});
        }
    }
    return All;
  }

  /// Whether the work was queued whenever we get here, or the other way round.
  bool isOnThisPath(const QueuedWork &Work) {
    // Beside the loop's own, a test may single out the first round.
    llvm::SmallDenseSet<uint32_t> Added;
    if (Run.InGeneralRound)
      Logic.dependsOn(Logic.simplify(Memory.Now.Path, Work.Before.Path),
                      [&](uint32_t Number, const Test &T) {
                        if (!T.IsAssumed)
                          Added.insert(Number);
                        return false;
                      });
    if (Added.size() > 1)
      return false;
    auto WithoutBounds = [&](Condition C) {
      return Logic.forSome(C, [&](uint32_t, const Test &T) {
        return T.IsAssumed ||
               (T.IsBound && !T.IsInexact &&
                (Pool[T.Left].isNumber(0) || Pool[T.Left].isWidened()));
      });
    };
    Condition Then = WithoutBounds(Work.Before.Path),
              Now = WithoutBounds(Memory.Now.Path);
    return Logic.compatible(Work.Before.Path, Memory.Now.Path) &&
           llvm::is_contained({Then, Now}, Logic.both(Then, Now));
  }

  /// How the work uses the same bytes, if one of the two writes.
  std::optional<Touch> conflict(const QueuedWork &Work, const Touch &Own) {
    if (!isOnThisPath(Work))
      return std::nullopt;
    auto Matters = [&](const Touch &T) {
      return T.Id == Own.Id && (T.Writes || Own.Writes) &&
             !(T.Flags & Own.Flags & Node::IsAtomic);
    };
    // If each thread takes the next element, this one takes the same as Own.
    int64_t Thread = 0;
    for (const Touch &First : touchesOf(Work)) {
      if (Matters(First) && overlap(First, Own))
        return First;
      if (Matters(First) && Work.Kernel && First.Size && First.Offset &&
          Own.Offset && *First.Offset < *Own.Offset)
        Thread = (*Own.Offset - *First.Offset) / First.Size;
    }
    constexpr size_t MaxWitnesses = 8;
    if (Thread && Known.size() < MaxWitnesses)
      for (const Touch &Next : touchesOf(Work, Thread))
        if (Matters(Next) && overlap(Next, Own))
          return Next;
    return std::nullopt;
  }

  bool checkOrder(const QueuedWork &Work, const QueuedWork &Earlier,
                  ObjectId Id) {
    for (const Touch &Read : touchesOf(Work)) {
      std::optional<Touch> Written = Read.Id == Id && !Read.Writes
                                         ? conflict(Earlier, Read)
                                         : std::nullopt;
      // To look before an atomic update is deliberate too.
      auto IsAtomic = [&](const Touch &T) {
        return T.Id == Id && (T.Flags & Node::IsAtomic);
      };
      if (!Written ||
          (IsAtomic(*Written) && llvm::any_of(touchesOf(Work), IsAtomic)))
        continue;
      if (!isFirst({Id, Earlier.Site.id()}))
        return true;
      Draft Found = at(Check::MissingSync, Work.Site,
                       (Earlier.Name + "/" + Work.Name).str(),
                       nameOf(Work) + " reads memory that " + nameOf(Earlier) +
                           " may still be writing in another stream");
      Run.setSource(Found.Evidence, Pool.pointer(Id));
      Found.note(Found.Evidence.SourceWhere,
                 Found.Evidence.Source.describe("here"));
      noteWork(Found, Earlier, *Written);
      Found.note(Run.Code.locate(Read.Place), "read on the device here");
      for (Value Stream : {Earlier.Shape.Stream, Work.Shape.Stream})
        if (Run.Streams.isNonBlocking(Stream)) {
          Trace Made;
          Run.setSource(Made, Stream);
          Found.note(Made.SourceWhere,
                     "this stream is non-blocking, so it has no order with the "
                     "default stream either");
          break;
        }
      report(std::move(Found), "use one stream for both, or order them with "
                               "cudaEventRecord and cudaStreamWaitEvent");
      return true;
    }
    return false;
  }

  void noteWork(Draft &Found, const QueuedWork &Work, const Touch &Use) {
    Found.note(Run.Code.locate(Work.Site), "queued here, and not waited for");
    if (Use.Place != Work.Site)
      Found.note(Run.Code.locate(Use.Place), Use.Writes
                                                 ? "written on the device here"
                                                 : "read on the device here");
  }

  /// What each thread of the pending work uses.
  std::map<std::pair<const QueuedWork *, int64_t>, std::vector<Touch>> Known;
};

} // namespace

std::unique_ptr<Checker> makeMissingSyncChecker(Execution &Run) {
  return std::make_unique<MissingSyncChecker>(Run);
}

} // namespace launchlint
