//===- LaunchConfig.cpp - The launch-config check -------------------------===//
//
// Only sizes that are one number on the path count. A path that hangs on
// something out of sight may be meant for another GPU, and is left alone.
//
//===----------------------------------------------------------------------===//

#include "Checks/HostChecker.h"
#include "Target/Target.h"

namespace launchlint {

/// The values of cudaFuncAttribute that raise a limit.
constexpr int64_t MaxDynamicShared = 8, NonPortableCluster = 14;

constexpr const char *Axes[] = {"x", "y", "z"};

namespace {

class LaunchConfigChecker final : public HostChecker {
public:
  using HostChecker::HostChecker;

  void onConfigure(ops::Configure Call) override {
    std::optional<int64_t> Attribute = numberOf(Call.Attribute);
    Pool.anyLeaf(Call.Kernel, [&](const Term &T) {
      uint64_t Key =
          T.is(Term::Type::Function) ? keyOf(T.function()) : AnyKernel;
      if (Attribute.value_or(MaxDynamicShared) == MaxDynamicShared)
        Granted[Key].SharedBytes = std::max(
            Granted[Key].SharedBytes, numberOf(Call.Item).value_or(Unbounded));
      Granted[Key].LargeClusters |=
          Attribute.value_or(NonPortableCluster) == NonPortableCluster;
      return false;
    });
  }

  void onCluster(ops::Cluster Size) override {
    NextCluster = sizesOf(Size.X, Size.Y, Size.Z);
  }

  void onLaunchSizes(const Asked<ops::Launch> &Call) override {
    const Term &Named = Pool[Pool.plain(Call.Kernel)];
    Shape Launch = {sizesOf(Call.GridX, Call.GridY, Call.GridZ),
                    sizesOf(Call.BlockX, Call.BlockY, Call.BlockZ),
                    std::exchange(NextCluster, {}),
                    numberOf(Call.SharedBytes).value_or(0)};
    if (Named.is(Term::Type::Function)) {
      Launch.Ref = Run.Code.onDevice(Run.Code.definition(Named.function()));
      Launch.Kernel = &Run.Code.signature(Launch.Ref);
    }
    Objection Found = checkBlock(Launch);
    for (auto Next :
         {&LaunchConfigChecker::checkGrid, &LaunchConfigChecker::checkCluster,
          &LaunchConfigChecker::checkShared})
      if (Found.Problem.empty())
        Found = (this->*Next)(Launch);
    if (Found.Problem.empty() || !Run.runsOnAnyGpu())
      return;
    Draft Report =
        draft(Call.Place, Launch.Kernel ? Launch.Kernel->Name : "", Found);
    if (Found.IsDeclared)
      Report.note(Run.Code.locate({Launch.Ref.Unit, Launch.Kernel->Place}),
                  "declared here");
    report(std::move(Report), std::move(Found.Remedy));
  }

  void onQueue(const QueuedWork &Work) override {
    std::optional<int64_t> Given =
        Work.Kernel ? numberOf(Work.Shape.SharedBytes) : std::nullopt;
    if (!Given || Run.Code.declaration(Work.Kernel).is(Function::IsAlgorithm) ||
        !(Run.flagsWithin(Work.Kernel) & Function::UsesDynamicShared) ||
        !Run.runsOnAnyGpu())
      return;
    int64_t Last =
        *Given ? numberOf(Work.Shape.Block.front()).value_or(1) - 1 : 0;
    for (const Touch &Use : Run.witness(Work, Last)) {
      const Object &Used = Pool.object(Use.Id);
      int64_t End = Use.Offset.value_or(0) + std::max<int64_t>(Use.Size, 1);
      if (!Used.isGlobal() ||
          !Run.Code.unitIR(Used.Variable.Unit)
               .Globals[Used.Variable.Index]
               .IsDynamic ||
          End <= *Given)
        continue;
      Draft Report = draft(
          Work.Site, Work.Name,
          {"shared",
           *Given ? std::to_string(*Given) +
                        " bytes of dynamic shared memory, and uses at least " +
                        std::to_string(End)
                  : "no dynamic shared memory, and uses some"});
      Report
          .note(Run.Code.locate(Used.Place),
                "the launch gives " + quoted(Used.Name) + " its size")
          .note(Run.Code.locate(Use.Place),
                *Given ? "thread " + std::to_string(Last) + " uses it here"
                       : "used here");
      return report(std::move(Report), "pass the array's size in bytes as the "
                                       "third parameter of the launch");
    }
  }

private:
  static constexpr uint64_t AnyKernel = 0;
  /// A size that is not known is absent.
  using Sizes = std::array<std::optional<int64_t>, NumAxes>;
  struct Shape {
    Sizes Grid, Block, Cluster;
    int64_t SharedBytes = 0;
    FunctionRef Ref;
    /// Null where it is unknown.
    const Function *Kernel = nullptr;
  };
  struct Objection {
    const char *Topic = "";
    /// What completes "is launched with"; empty if all is well.
    std::string Problem, Remedy;
    /// The kernel's declaration sets the limit.
    bool IsDeclared = false;
  };
  struct Grant {
    int64_t SharedBytes = 0;
    bool LargeClusters = false;
  };

  /// The same in every unit and pass.
  uint64_t keyOf(FunctionRef Kernel) const {
    uint64_t Key = Run.Code.declaration(Kernel).Key;
    return Key ? Key : Kernel.id();
  }

  Sizes sizesOf(Value X, Value Y, Value Z) {
    Sizes Found = {numberOf(X), numberOf(Y), numberOf(Z)};
    // The conversion to unsigned is not followed.
    for (std::optional<int64_t> &Size : Found)
      if (Size < 0 || Size > UINT32_MAX)
        Size.reset();
    return Found;
  }

  static int64_t leastProduct(const Sizes &Of) {
    uint64_t Product = 1;
    for (std::optional<int64_t> Size : Of)
      Product = llvm::SaturatingMultiply<uint64_t>(Product, Size.value_or(1));
    return static_cast<int64_t>(std::min<uint64_t>(Product, Unbounded));
  }

  static std::string over(int64_t Size, const std::string &Unit,
                          int64_t Limit) {
    return std::to_string(Size) + " " + Unit + "; the limit is " +
           std::to_string(Limit);
  }

  Objection checkBlock(const Shape &Launch) {
    const char *Remedy = "use smaller blocks, and more of them";
    int64_t Threads = leastProduct(Launch.Block);
    if (!Threads)
      return {"block", "blocks of no thread",
              "launch only when there is work, and round the size up"};
    if (Threads > MaxThreadsInBlock)
      return {"block", over(Threads, "threads in a block", MaxThreadsInBlock),
              Remedy};
    if (int64_t Depth = Launch.Block.back().value_or(1);
        Depth > MaxBlockSize[NumAxes - 1])
      return {"block",
              over(Depth, "threads along z", MaxBlockSize[NumAxes - 1]),
              Remedy};
    if (Launch.Kernel && Launch.Kernel->MaxThreads &&
        Threads > Launch.Kernel->MaxThreads)
      return {"block",
              std::to_string(Threads) +
                  " threads in a block; its __launch_bounds__ allow " +
                  std::to_string(Launch.Kernel->MaxThreads),
              "use smaller blocks, or raise the bound", /*IsDeclared=*/true};
    return {};
  }

  Objection checkGrid(const Shape &Launch) {
    if (!leastProduct(Launch.Grid))
      return {
          "grid", "an empty grid",
          "round the number of blocks up, and launch only when there is work"};
    for (auto [Size, Limit, Axis] : llvm::zip(Launch.Grid, MaxGridSize, Axes))
      if (Size && *Size > Limit)
        return {"grid", over(*Size, std::string("blocks along ") + Axis, Limit),
                "put the largest count along x, or let each block loop"};
    return {};
  }

  Objection checkCluster(const Shape &Launch) {
    Sizes Cluster = Launch.Cluster;
    bool IsDeclared = Launch.Kernel && Launch.Kernel->Cluster.front();
    if (IsDeclared)
      llvm::copy(Launch.Kernel->Cluster, Cluster.begin());
    for (auto [Blocks, Size, Axis] : llvm::zip(Launch.Grid, Cluster, Axes))
      if (Blocks && Size && *Size && *Blocks % *Size)
        return {"cluster",
                std::to_string(*Blocks) + " blocks along " + Axis +
                    ", which is no multiple of the " + std::to_string(*Size) +
                    " in a cluster",
                "round the grid up to whole clusters", IsDeclared};
    int64_t Limit = grantOf(Launch).LargeClusters ? MaxBlocksInCluster
                                                  : PortableBlocksInCluster;
    if (leastProduct(Cluster) > Limit)
      return {"cluster",
              over(leastProduct(Cluster), "blocks in a cluster", Limit),
              "use smaller clusters; "
              "cudaFuncAttributeNonPortableClusterSizeAllowed permits 16 "
              "blocks on some GPUs",
              IsDeclared};
    return {};
  }

  Objection checkShared(const Shape &Launch) {
    const char *Unit = "bytes of dynamic shared memory";
    if (int64_t Most = Run.frame().Facts->MaxSharedBytes;
        Most && Launch.SharedBytes > Most)
      return {"shared", over(Launch.SharedBytes, Unit, Most),
              "use smaller tiles, or keep the data in global memory"};
    int64_t Raised = grantOf(Launch).SharedBytes;
    if (Launch.SharedBytes > std::max(Raised, DefaultSharedBytes))
      return {
          "shared",
          over(Launch.SharedBytes, Unit, Raised ? Raised : DefaultSharedBytes),
          "raise this kernel's cudaFuncAttributeMaxDynamicSharedMemorySize "
          "with cudaFuncSetAttribute before the launch"};
    return {};
  }

  Grant grantOf(const Shape &Launch) const {
    if (!Launch.Kernel || Run.MayMissAttributes)
      return {Unbounded, true};
    Grant Own = Granted.lookup(keyOf(Launch.Ref)),
          Any = Granted.lookup(AnyKernel);
    return {std::max(Own.SharedBytes, Any.SharedBytes),
            Own.LargeClusters || Any.LargeClusters};
  }

  Draft draft(PlaceRef Place, llvm::StringRef Kernel, const Objection &Found) {
    return at(Check::LaunchConfig, Place, (Kernel + "/" + Found.Topic).str(),
              (Kernel.empty() ? "a kernel" : "kernel " + quoted(Kernel)) +
                  " is launched with " + Found.Problem);
  }

  /// By the keys of kernels.
  llvm::SmallDenseMap<uint64_t, Grant, 2> Granted;
  Sizes NextCluster;
};

} // namespace

std::unique_ptr<Checker> makeLaunchConfigChecker(Execution &Run) {
  return std::make_unique<LaunchConfigChecker>(Run);
}

} // namespace launchlint
