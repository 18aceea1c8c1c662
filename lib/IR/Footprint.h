//===- Footprint.h - The most that a function could change ----------------===//
//
// A footprint is read off the instructions in any order, so every function has
// one, also one that the analysis gives up on. Its caller then forgets that
// much and no more.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_IR_FOOTPRINT_H
#define LAUNCHLINT_IR_FOOTPRINT_H

#include "IR/CallGraph.h"
#include <functional>

namespace launchlint {

struct Footprint {
  /// Bit N stands for argument N, and the last for all from there on.
  static constexpr unsigned LastArgument = 29;

  /// It may write what these point to.
  uint32_t Written = 0;
  /// It may write what lies further behind these.
  uint32_t WrittenBehind = 0;
  /// It may keep these, for later calls to write through.
  uint32_t Kept = 0;
  /// The globals that it may write, or write behind.
  std::vector<GlobalRef> Globals;
  /// There were too many of those to list.
  bool WritesAnyGlobal = false;
  bool MentionsGlobals = false;
  /// It may run code that is out of sight, or that cannot be expressed.
  bool RunsUnknownCode = false;
  bool Registers = false;

  static uint32_t bitOf(size_t Argument) {
    return 1U << std::min<size_t>(Argument, LastArgument);
  }
  template <class Archive> void fields(Archive &A) {
    A(Written, WrittenBehind, Kept, Globals, WritesAnyGlobal, MentionsGlobals,
      RunsUnknownCode, Registers);
  }
};

class Footprints {
public:
  Footprints(const Program &Code, const CallGraph &Graph)
      : Code(Code), Graph(Graph) {}

  const Footprint &of(FunctionRef F);

  /// Set these to keep footprints between runs.
  /// @{
  std::function<std::optional<Footprint>(FunctionRef)> Recall;
  std::function<void(FunctionRef, const Footprint &)> Remember;
  /// @}

private:
  const Program &Code;
  const CallGraph &Graph;
  ComponentWalk Walk;
  FunctionMap<Footprint> Known;
  FunctionMap<bool> WasRecalled;
};

} // namespace launchlint

#endif // LAUNCHLINT_IR_FOOTPRINT_H
