//===- Analyzer.h - Finds what reaches the device at each launch ----------===//
//
// Every function that code outside the project could call is judged by itself,
// and so is every other that leads to the device and that no caller got
// through. A function is analysed once, when it is first judged or its summary
// is first needed, so callees finish before their callers.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_ENGINE_ANALYZER_H
#define LAUNCHLINT_ENGINE_ANALYZER_H

#include "Engine/Checker.h"
#include "Engine/LaunchReport.h"
#include "Engine/OutcomeCache.h"
#include "Finding/Coverage.h"
#include "IR/Footprint.h"

namespace launchlint {

enum class Effort : uint8_t {
  /// For a compiler. Each function leaves less of the work budget
  /// for the rest, and the origins of pointers are not recorded.
  Quick,
  /// For an editor: a quick run that records those origins.
  Interactive,
  Thorough,
};

struct MemoryFacts {
  std::vector<Verdict> Verdicts;
  std::vector<LaunchReport> Launches;
  Coverage Seen;
};

class Analyzer {
public:
  Analyzer(const Program &Code, Effort Goal, CheckerFactory MakeCheckers)
      : Code(Code), Graph(Code), Prints(Code, Graph), Goal(Goal),
        MakeCheckers(MakeCheckers) {}

  /// Outcomes are then taken from Stored where they still hold, and added to
  /// it.
  void useCache(OutcomeCache &Stored);
  MemoryFacts run();

  /// Runs a function once more, for other checkers, to show all that it could
  /// do: every branch is taken, every kernel followed, and so is every callee
  /// that gets memory which they watch. Returns whether it saw all that.
  bool probe(FunctionRef F, CheckerFactory Make);
  /// Null while the function is being analysed.
  const Outcome *outcomeOf(FunctionRef F);
  /// Whether a quick run has no steps left for another instance of a template.
  bool skips(FunctionRef F);
  /// The flags of a kernel and of all that it calls, together. A quick run
  /// looks at only so much code, and yields fewer.
  uint32_t flagsWithin(FunctionRef Kernel);
  /// Steps for a function's own instructions, and for Interpreter's funds.
  struct Allowances {
    uint64_t Own, Casual, Useful, Needed;
  };
  Allowances allowancesFor(FunctionRef F);
  /// The number of functions that were analysed, and not found in the cache.
  unsigned numAnalysed() const { return NumAnalysed; }

  const Program &Code;
  CallGraph Graph;
  Footprints Prints;
  const Effort Goal;
  const CheckerFactory MakeCheckers;
  /// Also the functions that nothing calls get a summary.
  bool SummarizesAll = false;
  /// How deep all interpreters together have recursed.
  unsigned Nesting = 0;

  /// A callee up to this weight is always followed in place.
  static constexpr uint32_t AccessorWeight = 150;

private:
  struct Entry {
    std::unique_ptr<Outcome> Known;
    bool IsOpen = false;
    /// The summary, if it has yet to be read from the cache.
    llvm::StringRef Unread;
    std::optional<uint32_t> FlagsWithin;
  };

  /// Perhaps without its summary.
  Outcome *analyze(FunctionRef F);
  void analyzeCalleesOf(FunctionRef F);

  FunctionMap<Entry> Entries;
  ComponentWalk Eager;
  OutcomeCache *Cache = nullptr;
  unsigned NumAnalysed = 0;
  uint64_t Steps = 0;
  /// The instructions that flagsWithin has looked at.
  uint64_t Surveyed = 0;
};

} // namespace launchlint

#endif // LAUNCHLINT_ENGINE_ANALYZER_H
