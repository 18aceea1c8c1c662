//===- Census.h - Adds up the launches and gaps of all functions ----------===//
//
// An outcome knows the pointers of its launches only as far as its function
// does. For the rest it names a demand, which the outcomes of its callers meet.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_ENGINE_CENSUS_H
#define LAUNCHLINT_ENGINE_CENSUS_H

#include "Engine/LaunchReport.h"
#include "Engine/Outcome.h"
#include "Finding/Coverage.h"
#include "IR/CallGraph.h"
#include "llvm/ADT/MapVector.h"
#include <map>

namespace launchlint {

class Census {
public:
  Census(const Program &Code, CallGraph &Graph) : Code(Code), Graph(Graph) {}

  /// Counts a function that is judged by itself, and the summaries that it
  /// used.
  void add(FunctionRef Root,
           llvm::function_ref<const Outcome *(FunctionRef)> OutcomeOf);
  /// Whether a function that was counted has called it.
  bool covers(FunctionRef F) const { return Called.contains(F.id()); }
  /// Seen may be null.
  void conclude(std::vector<LaunchReport> &Launches, Coverage *Seen);

private:
  struct Counted {
    FunctionRef Ref;
    const Outcome *Known = nullptr;
    /// The calls that used its summary, each with the caller.
    std::vector<std::pair<FunctionRef, const Visit *>> Uses;
    /// What all those supply for each demand; none where no caller does.
    std::optional<std::vector<std::optional<Provenance>>> Supplied;
  };
  struct Tally {
    FunctionRef Kernel;
    PlaceRef Site;
    LaunchSizes Sizes;
    std::vector<std::optional<Provenance>> Pointers;
  };

  void supply(Counted &Callee);
  std::optional<Provenance> resolve(FunctionRef In, const Provenance &Pointer);
  void count(FunctionRef In, Visit Launch);
  void describe(const Tally &Launch, LaunchReport &Report,
                Coverage *Seen) const;
  void addGaps(Coverage &Seen) const;

  const Program &Code;
  CallGraph &Graph;
  llvm::MapVector<uint64_t, Counted> Functions;
  llvm::DenseSet<uint64_t> Called;
  /// By the site and the kernel.
  llvm::MapVector<std::pair<uint64_t, uint64_t>, Tally> Tallies;
};

} // namespace launchlint

#endif // LAUNCHLINT_ENGINE_CENSUS_H
