//===- Execution.h - The state of one function under analysis -------------===//
//
// This is what a checker may look at: the values and memory, the stack of
// calls, the launch that is under way, and the evidence for a finding. The
// interpreter drives it.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_ENGINE_EXECUTION_H
#define LAUNCHLINT_ENGINE_EXECUTION_H

#include "Domain/Store.h"
#include "Engine/Outcome.h"
#include "Engine/StreamOrder.h"
#include "llvm/ADT/FunctionExtras.h"
#include "llvm/ADT/StringSet.h"

namespace launchlint {

/// How a kernel names a pointer: "grid.cells".
struct KernelPath {
  std::string Text;
  bool IsCapture = false;
  /// What comes before this in Text is the wrappers around a user's closure.
  size_t Start = 0;
  /// It was read from memory that all threads can reach.
  bool IsShared = false;

  bool isCapturedThis() const { return IsCapture && shown() == "this"; }
  llvm::StringRef shown() const { return llvm::StringRef(Text).substr(Start); }
};

/// What a pointer carries beside its target.
struct Tag {
  /// What it pointed to before it became a void pointer.
  const ValueType *Pointee = nullptr;
  /// Where host code named a device variable.
  PlaceRef Mention;
  KernelPath Path;
};

/// Bytes that one thread of a kernel is sure to use.
struct Touch {
  ObjectId Id = 0;
  /// None where it is unknown.
  std::optional<int64_t> Offset;
  int64_t Size = 0;
  bool Writes = false;
  /// Those of a Node.
  uint8_t Flags = 0;
  PlaceRef Place;
};

/// The worst that the device is given.
enum class Suspicion : uint8_t {
  None,
  /// Nothing that is at fault for sure. But what is known of the pointers in
  /// its memory would be lost, or a pointer may be null.
  Slight,
  /// A pointer that is null or was never set.
  Placeholder,
  /// Memory that it cannot use, or that a checker watches.
  Memory
};

struct ActiveLaunch {
  FunctionRef Kernel;
  const Function *Body = nullptr;
  PlaceRef Site;
  LaunchShape Shape;
  Arguments Passed;
  /// It only goes into a graph, so its arguments may be placeholders.
  bool MayNotRun = false;
  /// It is known to run after the call has returned.
  bool Lingers = false;
  /// For a launch that a graph repeats, where it was captured.
  PlaceRef CapturedAt;
  bool FromDevice = false;
  Condition Path = Always;
  /// The frames, objects and tags that existed before it.
  size_t Depth = 0;
  ObjectId FirstObject = 0;
  uint32_t FirstTag = 0;
  /// Undecided branches that enclose it.
  unsigned OpenBranches = 0;
  Suspicion Worst = Suspicion::None;
  /// Threads may have handed one another pointers.
  bool SharesPointers = false;
  /// The indices that no known size bounds; only zero is sure to occur.
  llvm::SmallVector<Value, 6> OpenIndices;
  /// The keys of what has been reported of it.
  llvm::StringSet<> Reported;
};

struct RouteStep {
  enum class Action : uint8_t {
    Returned,
    Freed,
    Uploaded,
    Passed,
    Launched,
    Replayed
  };

  Action What = Action::Passed;
  std::string Function;
  Location Where;
};

/// The evidence for a finding, without its wording.
struct Trace {
  std::string Kernel;
  bool IsAlgorithm = false;
  /// What messages call a framework's launch: parallel_for "scale".
  std::string Wrapper;
  KernelPath Path;
  /// The user's call that hands the pointer over.
  Location Where;
  std::vector<Location> MacroLocations;
  Origin Source;
  Location SourceWhere;
  std::vector<RouteStep> Route;
  /// The access on the device; invalid if the kernel's body is out of sight.
  Location Access;
  bool Writes = false;
  /// Only the type of an input says where the memory lies.
  bool RestsOnType = false;

  /// Puts a step where its action belongs in the order of the route.
  void addToRoute(RouteStep Step);
};

class Execution {
public:
  struct Frame {
    FunctionRef Ref;
    const Function *Body = nullptr;
    const UnitIR *Facts = nullptr;
    /// An index into Calls.
    uint32_t Call = 0;
    ObjectId FirstObject = 0;
    /// The jumps that it has made, after which the program goes on.
    uint32_t Jumps = 0;
    llvm::SmallVector<Value, 16> Slots;
    llvm::SmallVector<ObjectId> Variables;
    /// The states on their way to later labels.
    llvm::SmallVector<std::pair<int64_t, State>, 2> Pending;
    /// The labels that end the open blocks, each with the first test within.
    llvm::SmallVector<std::pair<int64_t, uint32_t>, 4> LabelScopes;
  };

  struct CallRecord {
    uint32_t Parent = 0;
    PlaceRef Site;
    FunctionRef Callee;
  };

  Execution(const Program &Code, const Settings &Options)
      : Code(Code), Options(Options) {}
  virtual ~Execution() = default;

  const Program &Code;
  const Settings &Options;
  Budget Work;
  Conditions Logic{Work};
  Values Pool{Logic};
  Store Memory{Pool, Logic, Work};
  StreamOrder Streams{Pool, Memory};
  std::deque<Frame> Frames;
  std::vector<CallRecord> Calls = std::vector<CallRecord>(1);
  std::deque<Tag> Tags = std::deque<Tag>(1);
  /// Null outside a launch.
  ActiveLaunch *Launch = nullptr;
  bool OnDevice = false;
  /// That the machine lets the GPU use pageable memory.
  Condition Pageable = Never;
  /// A callee's request is being tried with the caller's values. A report only
  /// makes the engine follow that callee.
  bool IsRehearsal = false;
  /// A round of a loop is running that stands for all later ones.
  bool InGeneralRound = false;
  /// An attribute of a kernel may have been set without an event.
  bool MayMissAttributes = false;

  /// While probing, the place in the outermost function that leads here.
  PlaceRef Here;
  /// The objects whose release has been reported, which explains what follows.
  llvm::SmallDenseSet<ObjectId, 2> FreedTooEarly;

  /// Follows one thread of a kernel, counted along x, and lists what it uses.
  virtual std::vector<Touch> witness(const QueuedWork &Queued,
                                     int64_t Thread) = 0;
  /// Whether some caller might be capturing a stream.
  virtual bool mayBeCaptured() const = 0;
  /// The flags of a kernel and of the functions that it calls, together.
  virtual uint32_t flagsWithin(FunctionRef Kernel) = 0;

  // Execution.cpp.
  Frame &frame() { return Frames.back(); }
  /// Reads as the program does: what was never written is unknown.
  Value readValue(Value Address, int64_t Size, bool IsPointer);
  Value readPointer(Value Base, int64_t Offset) {
    return readValue(Pool.field(Base, Offset, 0), WordSize, /*IsPointer=*/true);
  }
  /// The pointers from Array to its end, or Unbounded where that is unknown.
  int64_t lengthOf(Value Array);
  /// The number of a container's elements and the size of one; else zeros.
  std::pair<Value, int64_t> elementsOf(ObjectId Id);
  /// Where the object lies, if the device cannot use it there.
  std::optional<Space> faultOf(ObjectId Id, Position At, Value Status);
  /// Whether the path is free of tests out of sight, which might ask what the
  /// GPU can do.
  bool runsOnAnyGpu();
  const Layout &layoutOf(FunctionRef Kernel, const Parameter &P) const {
    return Code.unitIR(Kernel.Unit).Layouts[P.Shape];
  }
  KernelPath pathTo(unsigned Index, llvm::StringRef MemberPath = "") const;

  /// Stands is asked at the end of the run, as later code may explain a finding
  /// away. Key makes it one of a kind within the launch.
  void report(Finding What, const Trace &Evidence, llvm::StringRef Key,
              llvm::unique_function<bool()> Stands = nullptr);
  /// Asks for the fix that was prepared at a call, for the last report.
  void requestFix(PlaceRef Call, llvm::StringRef Replacement = "");
  bool isReported(llvm::StringRef Key) const {
    return Launch && Launch->Reported.contains(Key);
  }
  /// Notes a gap at the active launch: the pointer may be at fault, and the
  /// evidence falls short.
  void doubt(const KernelPath &Path);
  /// Notes a gap at a place in the host code that is running.
  void doubt(Gap::Type Kind, PlaceRef Place, llvm::StringRef Detail = "");
  void noteGap(Gap Found);

  // Traces.cpp.
  /// For the active launch. Subject is the value at fault, or zero.
  Trace trace(Value Subject = 0);
  /// Likewise, with the access and the way that the kernel gets there.
  Trace traceAccess(Value Subject, PlaceRef Access);
  /// Moves the warning to the launch, as the user's code has it.
  void placeAtLaunch(Trace &Evidence);
  /// For what happens at Last, in the frame below Depth.
  Trace traceAt(size_t Depth, PlaceRef Last, Value Subject);
  void setSource(Trace &Evidence, Value Pointer);
  KernelPath pathOf(Value Subject);
  /// Moves a place in Call out of system headers.
  PlaceRef inUserCode(PlaceRef Place, uint32_t Call) const {
    return leaveSystemHeaders(Place, Call);
  }
  /// The step that freed an object with this status.
  RouteStep releaseOf(Value Status) const;

protected:
  struct Release {
    PlaceRef Place;
    uint32_t Call = 0;
    llvm::StringRef Function;
  };
  struct Candidate {
    Verdict Found;
    llvm::unique_function<bool()> Stands;
    /// For what a kernel does: the path to its launch, and the gap that would
    /// take the finding's place.
    Condition When = Always;
    Gap Doubt;
  };

  Gap gapAtLaunch(const KernelPath &Path);
  /// Withdraws the findings in kernels, from the First on, whose launches hang
  /// on a test from FirstTest on.
  void doubtLaunches(size_t First, uint32_t FirstTest);
  /// Makes verdicts of the candidates that stand.
  void settleCandidates();

  PlaceRef leaveSystemHeaders(PlaceRef Place, uint32_t &Call) const;
  PlaceRef siteIn(size_t Level, size_t Depth, PlaceRef Last) const;
  /// Where the user's code gives the launch its lambda.
  PlaceRef launchInUserCode() const;
  size_t blame(size_t Depth, PlaceRef Last, Value Subject);
  bool receives(const Frame &F, Value Subject);
  Origin originOf(Value Pointer, uint32_t *MadeIn = nullptr);
  Origin originOf(const Object &Target, PlaceRef Place, uint32_t &Call) const;

  bool isRegistered(const Term &Status, Position At) const;

  using Ranges = llvm::SmallVector<std::pair<int64_t, int64_t>, 2>;
  /// The details of the status Pinned; the first stands for a whole object.
  std::vector<Ranges> Registered = std::vector<Ranges>(1);
  /// Objects below this may have been registered through an unknown pointer.
  ObjectId MaybeRegistered = 0;
  /// The last report was kept, or in a rehearsal that there was one.
  bool WasReported = false;
  Outcome Result;
  std::vector<Candidate> Candidates;
  std::vector<Release> Releases;
  /// The globals that kernels can name.
  Arguments DeviceGlobals;
  /// The last copy into each object that carried pointers.
  llvm::DenseMap<ObjectId, std::pair<PlaceRef, llvm::StringRef>> Uploads;
  /// For a container's elements, the container and the size of one.
  llvm::DenseMap<ObjectId, std::pair<Value, int64_t>> Owners;
};

} // namespace launchlint

#endif // LAUNCHLINT_ENGINE_EXECUTION_H
