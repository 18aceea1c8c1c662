//===- LaunchReport.cpp - What each launch passes -------------------------===//
//
// A launch that several callers reach has the sizes that all of them give it.
//
//===----------------------------------------------------------------------===//

#include "Engine/LaunchReport.h"
#include "llvm/ADT/STLExtras.h"

namespace launchlint {

unsigned LaunchSizes::threadsPerBlock() const {
  int64_t Threads = 1;
  for (int64_t Size : Block)
    Threads = Size > 0 && Size <= UINT16_MAX ? Threads * Size : 0;
  return std::min<int64_t>(Threads, INT32_MAX);
}

void LaunchSizes::merge(const LaunchSizes &Other) {
  auto Merge = [](int64_t &Own, int64_t Theirs) {
    Own = Own == Theirs ? Own : Unknown;
  };
  for (size_t Axis = 0; Axis != Grid.size(); ++Axis) {
    Merge(Grid[Axis], Other.Grid[Axis]);
    Merge(Block[Axis], Other.Block[Axis]);
  }
  Merge(SharedBytes, Other.SharedBytes);
  IsUnconditional |= Other.IsUnconditional;
}

} // namespace launchlint
