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
#include "llvm/ADT/FunctionExtras.h"
#include "llvm/ADT/StringSet.h"

namespace launchlint {

using Arguments = llvm::SmallVector<Value, 8>;

/// How a kernel names a pointer: "grid.cells".
struct KernelPath {
  std::string Text;
  bool IsCapture = false;
  /// What comes before this in Text is the wrappers around a user's closure.
  size_t Start = 0;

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

struct LaunchShape {
  std::array<Value, NumAxes> Grid = {}, Block = {};
  Value SharedBytes = 0, Stream = 0;
};

struct ActiveLaunch {
  FunctionRef Kernel;
  const Function *Body = nullptr;
  PlaceRef Site;
  LaunchShape Shape;
  Arguments Passed;
  /// It only goes into a graph, so its arguments may be placeholders.
  bool MayNotRun = false;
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
  /// Nothing in it is in doubt but pointers that are null or unset.
  bool HasOnlyPlaceholders = false;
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

  const Program &Code;
  const Settings &Options;
  Budget Work;
  Conditions Logic{Work};
  Values Pool{Logic};
  Store Memory{Pool, Logic, Work};
  std::deque<Frame> Frames;
  std::vector<CallRecord> Calls = std::vector<CallRecord>(1);
  std::deque<Tag> Tags = std::deque<Tag>(1);
  /// Null outside a launch.
  ActiveLaunch *Launch = nullptr;
  bool OnDevice = false;

  // Execution.cpp.
  Frame &frame() { return Frames.back(); }
  /// Reads as the program does: what was never written is unknown.
  Value readValue(Value Address, int64_t Size, bool IsPointer);
  Value readPointer(Value Base, int64_t Offset) {
    return readValue(Pool.field(Base, Offset, 0), WordSize, /*IsPointer=*/true);
  }
  /// The pointers from Array to its end, or Unbounded where that is unknown.
  int64_t lengthOf(Value Array);
  const Layout &layoutOf(FunctionRef Kernel, const Parameter &P) const {
    return Code.unitIR(Kernel.Unit).Layouts[P.Shape];
  }
  KernelPath pathTo(unsigned Index, llvm::StringRef MemberPath = "") const;

  /// Stands is asked at the end of the run, as later code may explain a finding
  /// away. Key makes it one of a kind within the launch.
  void report(Finding What, const Trace &Evidence, llvm::StringRef Key,
              llvm::unique_function<bool()> Stands = nullptr);
  bool isReported(llvm::StringRef Key) const {
    return Launch && Launch->Reported.contains(Key);
  }
  /// Notes a gap at the active launch: the pointer may be at fault, and the
  /// evidence falls short.
  void doubt(const KernelPath &Path);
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
  };

  PlaceRef leaveSystemHeaders(PlaceRef Place, uint32_t &Call) const;
  PlaceRef siteIn(size_t Level, size_t Depth, PlaceRef Last) const;
  /// Where the user's code gives the launch its lambda.
  PlaceRef launchInUserCode() const;
  size_t blame(size_t Depth, PlaceRef Last, Value Subject);
  bool receives(const Frame &F, Value Subject);
  Origin originOf(Value Pointer, uint32_t *MadeIn = nullptr);
  Origin originOf(const Object &Target, PlaceRef Place, uint32_t &Call) const;

  Outcome Result;
  std::vector<Candidate> Candidates;
  std::vector<Release> Releases;
  /// The globals that kernels can name.
  Arguments DeviceGlobals;
  /// The last copy into each object that carried pointers.
  llvm::DenseMap<ObjectId, std::pair<PlaceRef, llvm::StringRef>> Uploads;
  /// For a container's elements, the container and where it keeps their number.
  llvm::DenseMap<ObjectId, std::pair<Value, int64_t>> Owners;
};

} // namespace launchlint

#endif // LAUNCHLINT_ENGINE_EXECUTION_H
