//===- Interpreter.h - Follows one function, its callees and its kernels --===//
//
// The interpreter runs instructions on abstract values. It takes both arms of a
// branch that it cannot decide and merges them, and runs a loop once as it is
// and then in general. At a launch that passes anything suspect it goes on into
// the kernel, as one arbitrary thread. It judges nothing: it raises events.
//
// What code out of sight, or code that is given up, could have touched becomes
// unknown. Unknown is never at fault.
//
// The methods are spread over files by topic, as listed below.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_ENGINE_INTERPRETER_H
#define LAUNCHLINT_ENGINE_INTERPRETER_H

#include "Engine/Analyzer.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"
#include <map>
#include <set>

namespace launchlint {

class Interpreter final : public Execution {
public:
  /// With Probes, it runs as Analyzer::probe says.
  Interpreter(Analyzer &Whole, FunctionRef Root,
              CheckerFactory Probes = nullptr);

  /// Runs once, with unknown arguments.
  Outcome run();
  std::vector<Touch> witness(const QueuedWork &Queued, int64_t Thread) override;
  bool mayBeCaptured() const override {
    return Whole.Graph.capturesStreams(Root.Unit);
  }
  uint32_t flagsWithin(FunctionRef Kernel) override {
    return Whole.flagsWithin(Code.onDevice(Kernel));
  }

private:
  friend class SummaryWriter;
  friend class SummaryReader;

  /// Steps that callees may spend in place, beside the function's own.
  struct Fund {
    uint64_t Left = 0;
    /// The most for one call.
    uint64_t Allowance = 0;
  };

  /// A launch or a copy that a graph repeats.
  struct CapturedWork {
    Condition When = Always;
    PlaceRef Site;
    /// None for a copy, whose arguments are those of a Transfer.
    FunctionRef Kernel;
    LaunchShape Shape;
    Arguments Passed;
  };
  struct Capture {
    Value Stream = 0;
    /// The paths on which it goes on.
    Condition IsOpen = Never;
    std::vector<CapturedWork> Work;
  };

  /// One thread of a kernel that runs only to show what it uses.
  struct Witness {
    int64_t Thread = 0;
    std::vector<Touch> Touched;
  };

  // Interpreter.cpp: expressions and control.
  PlaceRef placeOf(const Node &N) { return {frame().Ref.Unit, N.Place}; }
  llvm::StringRef textOf(const Node &N) {
    return frame().Facts->Strings[N.Text];
  }
  bool isRunning() { return Memory.Now.isLive() && !Aborted; }
  template <class Method, class... Ts>
  void raise(Method Event, const Ts &...Details) {
    if (!Witnessed)
      for (const std::unique_ptr<Checker> &Listener : Listeners)
        (*Listener.*Event)(Details...);
  }
  Arguments makeArguments();
  Value evaluate(uint32_t Id);
  Value execute(const Node &N, llvm::ArrayRef<uint32_t> Operands);
  Value compute(const Node &N, llvm::ArrayRef<Value> In);
  Value computeMemory(const Node &N, llvm::ArrayRef<Value> In);
  Value computeLibrary(const Node &N, llvm::ArrayRef<Value> In);
  Value sequence(llvm::ArrayRef<uint32_t> Steps);
  void shorten(State &Long, uint32_t FirstTest);
  Value branch(Condition Test, llvm::function_ref<Value()> Then,
               llvm::function_ref<Value()> Else);
  /// Runs Each for every alternative of V, on the paths that have it.
  Value forEachAlternative(Value V, llvm::function_ref<Value(Value)> Each);
  void jump(int64_t Label, State From);
  void arrive(int64_t Label);
  void giveUp(Gap::Type Kind, PlaceRef Place, llvm::StringRef Detail = "");

  // Loops.cpp.
  void loop(ops::Loop Parts);
  bool endsSoon(std::pair<int64_t, int64_t> Before) const;
  bool exchangedPointers(const Heap &Before, ObjectId FirstNew);
  Value generalize(Value Old, Value New, int64_t Size);
  Value widen(Value Old, Value New);
  bool subsumes(Value General, Value Specific);

  // Calls.cpp.
  Value call(FunctionRef Callee, const Arguments &Passed, const Node &Site);
  std::optional<Value> callOnHost(FunctionRef Callee, const Arguments &Passed,
                                  PlaceRef Site);
  Value callOnDevice(FunctionRef Callee, const Arguments &Passed,
                     const Node &Site);
  /// No value if the function could not be followed to its end.
  std::optional<Value> enter(FunctionRef Callee, const Arguments &Passed,
                             PlaceRef Site);
  std::optional<Value> enter(FunctionRef Callee, const Arguments &Passed,
                             PlaceRef Site, Fund &Paying);
  bool mustProbe(FunctionRef Callee, const Arguments &Passed);
  bool canEnter(FunctionRef Callee, PlaceRef Site);
  void noteFailure();
  Value callIndirect(const Node &Site, llvm::ArrayRef<Value> In);
  Value callVirtual(const Node &Site, llvm::ArrayRef<Value> In);
  Value hostCodeIn(Value Callee);
  Value makeCopy(ops::MakeCopy Parts);
  Value destroyCopy(const Node &N, ops::DestroyCopy Parts);

  // Unseen.cpp: what code that is not followed may do.
  Value callOutOfSight(FunctionRef Callee, const Arguments &Passed,
                       const Node &Site);
  bool carriesDeviceMemory(const Arguments &Passed);
  void forgetFootprint(FunctionRef Callee, const Arguments &Passed);
  void handOver(Value Address, Handover How = {});
  /// Whether host code may get at that memory by ways that are not followed.
  bool liesOutOfSight(Value Address);
  void beforePointerStore(Value Address, Value Item);
  bool mayHaveBeenSetAnotherWay(Value Address);
  void discard(Value Address, bool KeepsFirst);
  void runUnknownCode();
  void forgetGlobals();
  /// Whether it is a variable that kernels can name and change.
  bool isWritableGlobal(ObjectId Id);
  void forgetDeviceGlobals();
  /// What a cell holds if it may hold either, and nothing says when.
  Value blur(int64_t Size, Value Old, Value New);
  /// Says that a pointer is no longer followed.
  void lose(Value Pointer);
  void tryBlock(ops::Try Parts);
  void noteThrow();
  void runLater(const Node &N, ops::Later Parts);
  void runThread(llvm::ArrayRef<uint32_t> Operands);
  void yield();
  void reenter();

  // Objects.cpp.
  Object describe(Space Where, OriginKind Kind, const Node &N);
  Value variable(const Node &N);
  ObjectId globalObject(GlobalRef Variable, bool DeviceView);
  void initialize(ObjectId Id, GlobalRef Variable);
  bool isSealed(GlobalRef Variable);
  Value usualTarget(GlobalRef Variable, Value Known);
  Object describeAllocation(const Node &N);
  Value allocateAs(const Node &N, Value Kind);
  Value fromField(FieldRef Field, Value Pointer);
  Value buffer(const Node &N, Value Container);
  Value load(const Node &N, Value Address);
  Value count(Value Owner, int64_t Change);
  Value withTag(Value Pointer, Tag Info);

  // Runtime.cpp.
  void transfer(PlaceRef Site, llvm::StringRef Name, ops::Transfer Parts);
  void release(PlaceRef Site, llvm::StringRef Name, Value Pointer);
  void setRegistered(Value Pointer, std::optional<Value> Bytes);
  Value symbolAddress(Value Symbol);
  void leaveDevice();
  void runUnknownGraph();
  Value memoryType(Value Pointer);
  void reset(const Node &N);
  Condition capturing();
  void record(CapturedWork Step, Value Stream);
  Value endCapture(Value Stream);
  void replay(PlaceRef Site, Value Recording);

  // Requests.cpp: what the host asks of the runtime.
  void request(const Node &N, llvm::ArrayRef<Value> In);
  /// Returns whether a check objects.
  bool rehearse(const Request &Theirs, llvm::ArrayRef<Value> In);
  void announce(uint32_t Unit, const Node &N, llvm::ArrayRef<Value> In);
  void runtimeCopy(const Node &N, ops::RuntimeCopy Parts);
  void queue(QueuedWork Work, PlaceRef Site);
  void wait(const Node &N, Value Handle);
  void mayHaveWaited();
  /// Whether a caller's finding could come of the host using that memory.
  bool isDoubtfulOnHost(const Term &Pointer);
  void noteDereference(const Term &Pointer, PlaceRef Place);
  void noteIfFromKernel(const Term &Followed, PlaceRef Place);
  void dereference(Value Address, const Node &N, bool Writes);

  // Witnesses.cpp.
  Value indexOfWitness(const Node &N);
  void noteTouch(Value Address, const Node &N, bool Writes);

  // Launches.cpp.
  void launch(const Node &N, llvm::ArrayRef<Value> In);
  void launchFromKernel(const Node &N, Value Child, const LaunchShape &Shape,
                        const Arguments &Passed);
  ActiveLaunch beginLaunch(FunctionRef Kernel, PlaceRef Site,
                           const LaunchShape &Shape);
  std::optional<Arguments> readArguments(const Node &N,
                                         llvm::ArrayRef<Value> Given);
  void useUnknownKernel(Value Array);
  void capture();
  void finishLaunch(llvm::ArrayRef<Value> Pointers);
  /// The pointers in the parameters and in the variables that the kernel reads,
  /// in the order of their layouts, each followed by those behind it.
  Arguments launchPointers();
  Suspicion suspect(llvm::ArrayRef<Demand> Handed,
                    llvm::SmallVectorImpl<ObjectId> *Reached = nullptr);
  bool isWatched(ObjectId Id) const;
  Suspicion suspectPlaceholder(Value Pointer);
  Fund &fundFor(Suspicion Worst);
  uint32_t noteDemand(Demand::Type Kind, Value Item);
  void noteSteering(Value Item);
  Provenance provenanceOf(Value Pointer);
  void noteVisit(std::vector<Visit> &List, FunctionRef Target, PlaceRef Site,
                 llvm::ArrayRef<Value> Pointers);

  // Kernels.cpp.
  bool runKernel();
  Arguments receiveArguments();
  Value afterKernel(Value New, Value Old, Condition Wrote);
  Value geometry(const Node &N);
  void access(Value Address, const Node &N, bool Writes);
  void useOnHost(Value Address);

  // Summarize.cpp and ApplySummary.cpp.
  void summarize(std::optional<Value> Returned);
  std::optional<Value> callBySummary(FunctionRef Callee, const Outcome &Known,
                                     const Arguments &Passed, PlaceRef Site);

  Analyzer &Whole;
  FunctionRef Root;
  Checkers Listeners;
  /// For callees that are merely cheap; for what a summary cannot answer; and
  /// for what receives memory that the device cannot use. The last is kept
  /// apart, so that nothing else can use it up.
  Fund Casual, Useful, Needed;
  /// For work that is left undone without a gap.
  Fund ForWitnesses, ForSlight;
  Witness *Witnessed = nullptr;
  /// The steps that those have paid for.
  uint64_t Funded = 0;
  /// When the root's own code has spent so many steps, its loops make haste.
  uint64_t Haste = 0;
  bool IsProbing = false;
  bool RegistersMemory = false;
  /// The root is code of the host alone, so what it runs surely runs there.
  bool StartsOnHost = false;

  /// Whether a caller may want the summary, and what goes into it.
  /// @{
  bool Summarizes = false;
  Doings &Did = Result.Effects.Did;
  std::map<Demand, uint32_t> Demands;
  /// The number of Passed demands, which come first.
  uint32_t NumPassed = 0;
  uint32_t NumDereferenced = 0;
  std::set<std::pair<Value, Handover>> Handovers;
  llvm::DenseSet<ObjectId> InputsUsedOnHost;
  std::vector<Request> Requests;
  /// @}
  /// For each site and target, where its visits lie in their list.
  llvm::DenseMap<std::pair<uint64_t, uint64_t>, llvm::SmallVector<uint32_t, 1>>
      Visited;

  llvm::DenseMap<const ValueType *, uint32_t> TypeTags;
  llvm::MapVector<std::pair<uint64_t, unsigned>, ObjectId> Globals;
  /// What each global points to when nothing on the path has set it.
  llvm::DenseMap<uint64_t, ObjectId> UsualTargets;
  /// What code out of sight may change in any call, and what other threads may
  /// change whenever this one waits.
  ByteRanges Exposed, SharedWithThreads;
  bool SharesGlobals = false;
  /// The inputs through which a pointer was stored, or may have been.
  llvm::SmallSetVector<ObjectId, 4> WrittenInputs;
  /// What the thread that is being followed was given; null outside one.
  const Arguments *ThreadRoots = nullptr;
  /// Its number, where the root's own thread has zero.
  unsigned CurrentThread = 0, NumThreads = 0;
  /// The heaps at the last throws in the innermost try block; null outside one.
  llvm::SmallVectorImpl<Heap> *Thrown = nullptr;

  /// Objects from this on were allocated on the current device.
  ObjectId FirstOnDevice = 0;
  std::deque<Capture> Captures;
  /// The freed objects that a graph may have allocated.
  llvm::SetVector<ObjectId> FreedGraphMemory;
  /// The values of threadIdx and its kin in the running kernel, once read.
  std::array<Value, size_t{4} * NumAxes> Geometry = {};

  /// The run began at main, and no code out of sight has run yet.
  bool AtProgramStart = false;
  /// The current call is being given up, for this reason.
  bool Aborted = false;
  Gap Failure;
  unsigned Nesting = 0;
  /// Undecided branches that enclose the current step.
  unsigned OpenBranches = 0;
  /// The earlier tests may tell the arms of those branches apart.
  uint32_t FirstInnerTest = 0;
};

} // namespace launchlint

#endif // LAUNCHLINT_ENGINE_INTERPRETER_H
