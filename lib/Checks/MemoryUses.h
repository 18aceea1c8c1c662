//===- MemoryUses.h - All that a function does with some memory -----------===//
//
// A fix that moves memory is safe only if every use of it is known. The engine
// runs the function that holds the origin once more, and this gathers what it
// sees.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_CHECKS_MEMORYUSES_H
#define LAUNCHLINT_CHECKS_MEMORYUSES_H

#include "Engine/Analyzer.h"
#include <map>
#include <set>

namespace launchlint {

/// All places lie in the function itself; a callee's doings count at its call.
struct MemoryUses {
  /// The first thing that was seen to rule out any fix; empty if none was.
  std::string Obstacle;
  /// The calls that hand it to the device, each with the launches or copies
  /// that do so, wherever those lie.
  std::map<Location, std::set<Location>> Launches;
  /// Every release, with the origins of all that it may get.
  /// An invalid one stands for other memory.
  std::map<Location, std::set<Location>> Releases;
  /// The names of the functions and kernels that get it, in their definitions.
  std::set<Location> Callees;
  bool IsUsedOnHost = false, IsWrittenOnDevice = false;
  /// Those of the calls that go on to use it on the host, with their callees.
  std::map<Location, std::string> UsedWithin;
  /// A kernel and the host may be waiting for one another.
  bool Signals = false;
  /// While it exists, the device is reset, or another one is chosen.
  bool MeetsReset = false, MeetsOtherDevice = false;
  /// It is handed to the device after either.
  bool IsLaunchedAfterChange = false;
  /// Some work is queued in a stream other than the default one.
  bool UsesStreams = false;
  /// The function captures a graph, or uses a stream that a caller may be
  /// capturing.
  bool MayCapture = false;
  /// Anywhere in the program.
  bool MayFork = false;
};

/// Origins are allocations, variables, or places where host code names a device
/// variable. Function is where the name stands in the definition that has them.
MemoryUses findUses(Analyzer &Engine, const Location &Function,
                    const std::set<Location> &Origins);

} // namespace launchlint

#endif // LAUNCHLINT_CHECKS_MEMORYUSES_H
