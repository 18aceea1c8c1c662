//===- Resources.cpp - Launches against the compiled kernel ---------------===//
//
// The instances of a kernel for closures share one name. A launch is reported
// only if it fails for all of them on some architecture.
//
//===----------------------------------------------------------------------===//

#include "Confirm/Resources.h"
#include "llvm/Support/FormatVariadic.h"
#include <map>

namespace launchlint {

bool mayExceed(const KernelDescription &Kernel, const LaunchReport &Launch) {
  // So many threads fit with the most registers that one can have.
  constexpr unsigned AlwaysFit = 256;
  const LaunchSizes &Sizes = Launch.Sizes;
  return Sizes.IsUnconditional && Launch.KernelLocation == Kernel.Where &&
         Launch.Kernel == Kernel.InstanceName &&
         ((Sizes.threadsPerBlock() > AlwaysFit && !Kernel.MaxThreads) ||
          (Sizes.SharedBytes > 0 && !Kernel.Shared.empty()));
}

/// What the source alone shows is not reported again.
static std::optional<Finding> objectionTo(const LaunchReport &Launch,
                                          const KernelEvidence &Found) {
  const ResourceUsage &Usage = Found.Before.Usage;
  auto Make = [&](const char *Topic, const std::string &Problem,
                  const std::string &Measured, const char *Remedy) {
    Finding F;
    F.Id = Check::LaunchConfig;
    F.Where = Launch.Where;
    F.Subject = Found.Kernel->Name + Topic;
    F.Message =
        "kernel '" + Found.Kernel->Name + "' is launched with " + Problem;
    F.Notes = {{Found.Kernel->Where, Found.Compiler + " gives it " + Measured +
                                         " for " + Found.GPU.name()},
               {Launch.Where, Remedy}};
    return F;
  };
  if (unsigned Threads = Launch.Sizes.threadsPerBlock();
      Threads > Found.largestBlock() && Threads <= MaxThreadsInBlock)
    return Make(
        "/registers",
        llvm::formatv("{0} threads in a block; its registers allow {1}",
                      Threads, Found.largestBlock()),
        llvm::formatv("{0} registers a thread", Usage.Registers),
        "use smaller blocks, or declare their size with __launch_bounds__");
  int64_t Limit =
      Launch.MayOptIn ? Found.GPU.maxSharedBytes() : DefaultSharedBytes;
  int64_t Dynamic = Launch.Sizes.SharedBytes,
          Total = Dynamic + static_cast<int64_t>(Usage.Shared);
  if (Dynamic > 0 && Dynamic <= Limit && Total > Limit)
    return Make(
        "/shared",
        llvm::formatv("{0} bytes of shared memory in all; the limit is {1}",
                      Total, Limit),
        llvm::formatv("{0} bytes of static shared memory", Usage.Shared),
        Launch.MayOptIn
            ? "use smaller tiles"
            : "use smaller tiles, or opt in with cudaFuncSetAttribute");
  return std::nullopt;
}

void checkResources(const Evidence &Compiled,
                    llvm::ArrayRef<LaunchReport> Launches,
                    std::vector<Finding> &Findings) {
  for (const LaunchReport &Launch : Launches) {
    std::map<unsigned, std::optional<Finding>> ByArch;
    for (const KernelEvidence &Found : Compiled.Kernels)
      if (mayExceed(*Found.Kernel, Launch))
        if (auto [Entry, IsNew] = ByArch.try_emplace(Found.GPU.Number);
            IsNew || Entry->second)
          Entry->second = objectionTo(Launch, Found);
    for (auto &[Number, Objection] : ByArch)
      if (Objection)
        Findings.push_back(std::move(*Objection));
  }
}

} // namespace launchlint
