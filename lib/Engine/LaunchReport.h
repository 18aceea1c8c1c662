//===- LaunchReport.h - What each launch passes ---------------------------===//
//
// The pointer analysis's account of itself, for explain and for the checks
// of a kernel that depend on its launches.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_ENGINE_LAUNCHREPORT_H
#define LAUNCHLINT_ENGINE_LAUNCHREPORT_H

#include "Support/Location.h"
#include <array>
#include <string>
#include <vector>

namespace launchlint {

struct ArgumentReport {
  /// A parameter, field or capture: "grid.cells".
  std::string Path;
  /// "host", "device", "pinned", "managed", "freed", "null", "unset", "symbol",
  /// "handle", "mixed" or "unknown"; "value" for what is simply copied.
  std::string Memory;
  /// "allocated by 'malloc'"; empty where unknown.
  std::string OriginText;
  Location Origin;

  template <class Archive> void fields(Archive &A) {
    A(Path, Memory, OriginText, Origin);
  }
};

/// Each is Unknown where it is not one constant.
struct LaunchSizes {
  static constexpr int64_t Unknown = -1;

  std::array<int64_t, 3> Grid = {Unknown, Unknown, Unknown}, Block = Grid;
  int64_t SharedBytes = Unknown;
  /// Nothing out of sight decides whether the launch happens.
  bool IsUnconditional = false;

  /// Zero where unknown.
  unsigned threadsPerBlock() const;
  /// Keeps what the two agree on.
  void merge(const LaunchSizes &Other);
  bool operator==(const LaunchSizes &Other) const {
    return Grid == Other.Grid && Block == Other.Block &&
           SharedBytes == Other.SharedBytes &&
           IsUnconditional == Other.IsUnconditional;
  }
  template <class Archive> void fields(Archive &A) {
    A(Grid, Block, SharedBytes, IsUnconditional);
  }
};

struct LaunchReport {
  std::string Kernel;
  /// The kernel's name in its definition, or else in its first declaration.
  Location KernelLocation;
  Location Where;
  LaunchSizes Sizes;
  /// The program may have raised the kernel's limit of shared memory.
  bool MayOptIn = false;
  /// Left empty under Effort::Quick.
  std::vector<ArgumentReport> Arguments;

  template <class Archive> void fields(Archive &A) {
    A(Kernel, KernelLocation, Where, Sizes, MayOptIn, Arguments);
  }
};

} // namespace launchlint

#endif // LAUNCHLINT_ENGINE_LAUNCHREPORT_H
