//===- Outcome.h - What the analysis of one function yields ---------------===//
//
// An outcome depends only on the function and what it leads to, so it can be
// cached by that function's fingerprint.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_ENGINE_OUTCOME_H
#define LAUNCHLINT_ENGINE_OUTCOME_H

#include "Engine/LaunchReport.h"
#include "Engine/Summary.h"
#include "Finding/Finding.h"

namespace launchlint {

struct Origin {
  OriginKind Kind = OriginKind::None;
  /// The variable, the allocating function or the container's type.
  std::string Name;
  PlaceRef Place;
  /// A global that lies on the device.
  bool IsOnDevice = false;

  /// "allocated by 'malloc'", with Adverb before the "by".
  std::string describe(llvm::StringRef Adverb = "") const;
  template <class Archive> void fields(Archive &A) {
    A(Kind, Name, Place, IsOnDevice);
  }
};

/// Where a pointer that is passed to a kernel comes from.
struct Provenance {
  enum class Type : uint8_t { Traced, Mixed, Untraced, Demanded };

  Type Kind = Type::Untraced;
  /// For Traced.
  Space Where = Space::Unknown;
  Origin Source;
  /// For Untraced.
  Cause Why;
  /// For Demanded, the index of the demand in the function's summary.
  uint32_t Demand = 0;

  auto key() const {
    return std::tie(Kind, Where, Source.Place, Why.Kind, Why.Subject, Demand);
  }
  bool operator==(const Provenance &Other) const {
    return key() == Other.key();
  }
  template <class Archive> void fields(Archive &A) {
    A(Kind, Where, Source, Why, Demand);
  }
};

/// A launch, or a call that was answered by a summary.
struct Visit {
  /// The kernel, or the function that was called.
  FunctionRef Target;
  /// Where the user's code asks for it.
  PlaceRef Site;
  /// The function only passes it on, so it belongs at the caller's call.
  bool MovesOut = false;
  LaunchSizes Sizes;
  /// For each pointer in the kernel's parameters, or each Passed demand.
  std::vector<Provenance> Pointers;

  bool operator==(const Visit &Other) const {
    return Target == Other.Target && Site == Other.Site &&
           Sizes == Other.Sizes && Pointers == Other.Pointers;
  }
  template <class Archive> void fields(Archive &A) {
    A(Target, Site, MovesOut, Sizes, Pointers);
  }
};

struct Gap {
  enum class Type : uint8_t {
    WorkBudget,
    /// A callee should have been followed in place, and no steps were left.
    NotEntered,
    Depth,
    Recursion,
    Construct,
    Unsettled,
    OtherPass,
    /// Device code hands doubtful memory to a function out of sight.
    NoBody,
    /// A kernel uses doubtful memory under a condition that is not understood.
    Undecided,
    /// The same of the host.
    UndecidedOnHost,
    /// Host code hands device memory to a standard function without a model.
    NoModel,
    /// The host follows a pointer that a kernel may have written.
    FromKernel,
    /// A graph's callback would be at fault if it ran now.
    InGraph,
  };

  Type Kind = Type::WorkBudget;
  PlaceRef Place;
  FunctionRef Subject;
  /// The construct, or the pointer's path.
  std::string Detail;

  bool repeats(const Gap &Other) const {
    return Kind == Other.Kind && Place == Other.Place && Detail == Other.Detail;
  }
  template <class Archive> void fields(Archive &A) {
    A(Kind, Place, Subject, Detail);
  }
};

struct Verdict {
  Finding What;
  /// Where a fix would go.
  Location Origin;
  /// The launch or host operation in the user's code, which What.Where may only
  /// lead to.
  Location Launch;
  /// It rests on the type of an argument alone, so a caller's finding about the
  /// same launch and subject takes its place.
  bool YieldsToCaller = false;
  /// A container's type says where the memory lies.
  bool IsInContainer = false;
  /// The pointer is a lambda's captured 'this'.
  bool IsThroughThis = false;
  /// What the fix leaves open.
  std::string Replacement;

  template <class Archive> void fields(Archive &A) {
    A(What, Origin, Launch, YieldsToCaller, IsInContainer, IsThroughThis,
      Replacement);
  }
};

struct Outcome {
  /// A stored outcome has this apart, as most are not applied again.
  Summary Effects;
  /// If not, only the demands that were found hold, and not the effects.
  bool IsComplete = false;
  std::vector<Verdict> Verdicts;
  std::vector<Visit> Launches, Calls;
  std::vector<Gap> Gaps;
  /// The functions that use the device and that it followed in place to their
  /// end.
  std::vector<FunctionRef> Followed;
  uint64_t Steps = 0;

  template <class Archive> void fields(Archive &A) {
    A(IsComplete, Verdicts, Launches, Calls, Gaps, Followed, Steps);
  }
};

} // namespace launchlint

#endif // LAUNCHLINT_ENGINE_OUTCOME_H
