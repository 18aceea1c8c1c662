//===- Evidence.cpp - What the compiler does with each kernel -------------===//
//
// Of several architectures, the oldest and the newest are compiled. nvcc's
// symbols differ from Clang's for closures and internal names, so a kernel
// without an equal symbol is paired with the nearest of the same name.
//
//===----------------------------------------------------------------------===//

#include "Confirm/Evidence.h"
#include "Checks/KernelRemedies.h"
#include "Checks/ParamCheck.h"
#include "Confirm/Resources.h"
#include "Confirm/ShadowTree.h"
#include "Run/Workers.h"
#include "Support/Archive.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FileSystem.h"
#include <cstdlib>
#include <deque>

using namespace llvm;

namespace launchlint {

static bool isWorthReporting(const ParamDescription &Param) {
  return Param.IsAggregate && Param.Value.Size > NegligibleSize;
}

bool KernelEvidence::copies(unsigned Index) const {
  return isWorthReporting(Kernel->Params[Index]) && Before.copies(Index);
}

std::vector<UnitResult> describeJobs(ArrayRef<Job> Jobs,
                                     const RunOptions &Options) {
  std::vector<Job> Describing = Jobs.vec();
  for (Job &Work : Describing)
    Work.Options.DescribeKernels = Work.IsCuda;
  return analyzeJobs(Describing, Options);
}

std::vector<const KernelDescription *> kernelsOf(const UnitResult &Unit) {
  StringSet<> OnDevice;
  for (const KernelDescription &Kernel : Unit.Kernels.Descriptions)
    if (Kernel.FromDevicePass)
      OnDevice.insert(Kernel.FamilyKey);
  std::vector<const KernelDescription *> Kernels;
  for (const KernelDescription &Kernel : Unit.Kernels.Descriptions)
    if (Kernel.FromDevicePass || !OnDevice.contains(Kernel.FamilyKey))
      Kernels.push_back(&Kernel);
  return Kernels;
}

/// Under -rdc, nvcc puts a prefix before the symbols of internal functions.
static std::string withoutPrefix(StringRef Symbol) {
  if (size_t Start = Symbol.rfind("__Z");
      Symbol.starts_with("__nv_static_") && Start != StringRef::npos)
    return Symbol.drop_front(Start + 1).str();
  return Symbol.str();
}

static std::string partOfName(const std::string &Symbol, bool Whole) {
  std::string Mangled = withoutPrefix(Symbol);
  ItaniumPartialDemangler Demangler;
  if (Demangler.partialDemangle(Mangled.c_str()))
    return Mangled;
  std::unique_ptr<char, void (*)(void *)> Text(
      Whole ? Demangler.finishDemangle(nullptr, nullptr)
            : Demangler.getFunctionBaseName(nullptr, nullptr),
      std::free);
  return Text ? Text.get() : Mangled;
}

uint64_t KernelEvidence::registerFile() const {
  // The small Tegra chips give a block half of their registers.
  return GPU.Number < 30 || is_contained({32U, 53U, 62U}, GPU.Number) ? 32768
                                                                      : 65536;
}

unsigned KernelEvidence::largestBlock() const {
  // A thread gets registers in eights, and warps get them four at a time.
  constexpr uint64_t Granule = 4ULL * 32;
  uint64_t Registers =
      alignTo(std::max<uint64_t>(Before.Usage.Registers, 1), 8);
  return std::min<uint64_t>(alignDown(registerFile() / Registers, Granule),
                            MaxThreadsInBlock);
}

std::string functionNameOf(const std::string &Symbol) {
  return partOfName(Symbol, /*Whole=*/false);
}

namespace {

/// Finds the description of each compiled kernel of one unit.
class Matcher {
public:
  explicit Matcher(const UnitResult &Unit) {
    for (const KernelDescription *Kernel : kernelsOf(Unit))
      if (Kernel->HasBody)
        ByName[functionNameOf(Kernel->Symbol)].push_back(
            {Kernel, partOfName(Kernel->Symbol, /*Whole=*/true)});
  }

  const KernelDescription *match(const PtxKernel &Code) {
    std::string Name = partOfName(Code.Symbol, /*Whole=*/true);
    size_t Closure = std::min(Name.find("'lambda"), Name.find("$_"));
    const KernelDescription *Best = nullptr;
    std::tuple<bool, bool, size_t> BestScore;
    for (const auto &[Kernel, Known] : ByName[functionNameOf(Code.Symbol)]) {
      if (Kernel->Params.size() != Code.Params.size())
        continue;
      bool SameSizes = all_of(zip(Kernel->Params, Code.Params), [](auto Pair) {
        return std::get<0>(Pair).Value.Size == std::get<1>(Pair).Size;
      });
      size_t Shared =
          std::mismatch(Name.begin(), Name.end(), Known.begin(), Known.end())
              .first -
          Name.begin();
      bool SameFunction = Shared >= std::min(Closure, Name.size());
      std::tuple Score(SameFunction, SameSizes, Shared);
      if ((SameFunction || SameSizes) && (!Best || Score > BestScore)) {
        Best = Kernel;
        BestScore = Score;
      }
    }
    return Best;
  }

private:
  StringMap<std::vector<std::pair<const KernelDescription *, std::string>>>
      ByName;
};

struct Compilation {
  std::vector<CompiledKernel> Kernels;
  std::string Problem;

  template <class Archive> void fields(Archive &A) { A(Kernels, Problem); }
};

/// One job on one architecture.
struct UnitToCompile {
  size_t JobIndex = 0;
  DeviceCompiler Compiler;
  Arch GPU;
  std::vector<KernelEvidence> Kernels;
  std::string Problem;
};

class Gatherer {
public:
  Gatherer(ArrayRef<Job> Jobs, ArrayRef<UnitResult> Units,
           const RunOptions &Options, const KernelRemedies &Remedies)
      : Jobs(Jobs), Units(Units), Options(Options), Remedies(Remedies),
        Pool(Options.Parallelism, /*Seconds=*/0, Options.Verbose,
             "the compilation") {}

  void add(UnitToCompile &Next) {
    submit(Next, {}, [this, &Next](Compilation Result) {
      Next.Problem = std::move(Result.Problem);
      Matcher Descriptions(Units[Next.JobIndex]);
      for (CompiledKernel &Compiled : Result.Kernels)
        if (const KernelDescription *Kernel = Descriptions.match(Compiled.Code))
          Next.Kernels.push_back({Kernel, Next.JobIndex,
                                  Next.Compiler.name().str(), Next.GPU,
                                  std::move(Compiled)});
      tryAnnotations(Next);
    });
  }
  void run() { Pool.run(); }

private:
  void tryAnnotations(UnitToCompile &Next) {
    std::vector<Edit> Edits;
    for (const KernelEvidence &Found : Next.Kernels)
      for (auto [Index, Param] : enumerate(Found.Kernel->Params))
        if (Found.copies(Index))
          if (auto Remedy = Remedies
                                .trialAnnotation(Found.Kernel->FamilyKey,
                                                 Param.WrittenIndex)
                                .Remedy)
            append_range(Edits, Remedy->Edits);
    if (Edits.empty() || Next.GPU.Number < 70)
      return;
    submit(Next, std::move(Edits), [this, &Next](Compilation Result) {
      // Internal symbols hold a hash of the file's path or text.
      Matcher Descriptions(Units[Next.JobIndex]);
      std::map<const KernelDescription *, const CompiledKernel *> After;
      for (const CompiledKernel &Compiled : Result.Kernels)
        After[Descriptions.match(Compiled.Code)] = &Compiled;
      for (KernelEvidence &Found : Next.Kernels) {
        Found.TrialProblem = Result.Problem;
        if (const CompiledKernel *Compiled = After[Found.Kernel])
          Found.After = *Compiled;
      }
    });
  }

  Expected<std::vector<CompiledKernel>> compileIn(StringRef Scratch,
                                                  const UnitToCompile &Next,
                                                  ArrayRef<Edit> Edits) const {
    const Job &Work = Jobs[Next.JobIndex];
    std::optional<ShadowTree> Sources;
    if (!Edits.empty()) {
      std::vector<std::string> Files{Work.File};
      append_range(Files, make_first_range(Units[Next.JobIndex].Inputs));
      if (Error Problem = ShadowTree::create((Scratch + "/tree").str(),
                                             Work.Directory, Files, Edits)
                              .moveInto(Sources))
        return Problem;
    }
    return Next.Compiler.compile(Next.GPU, Scratch,
                                 Sources ? &*Sources : nullptr,
                                 Options.TimeoutSeconds, Options.Verbose);
  }

  Compilation compile(const UnitToCompile &Next, ArrayRef<Edit> Edits) const {
    SmallString<128> Scratch;
    if (std::error_code Failed =
            sys::fs::createUniqueDirectory("launchlint-confirm", Scratch))
      return {{}, "cannot make a temporary folder: " + Failed.message()};
    Compilation Result;
    if (Error Problem =
            compileIn(Scratch, Next, Edits).moveInto(Result.Kernels))
      Result.Problem = toString(std::move(Problem));
    // This removes links, and not what they point to.
    std::ignore = sys::fs::remove_directories(Scratch);
    return Result;
  }

  void submit(const UnitToCompile &Next, std::vector<Edit> Edits,
              std::function<void(Compilation)> Done) {
    Pool.add(
        [this, &Next, Edits = std::move(Edits)] {
          return toBytes(compile(Next, Edits));
        },
        [Done = std::move(Done)](Expected<std::string> Bytes) {
          if (!Bytes)
            return Done({{}, toString(Bytes.takeError())});
          Done(fromBytes<Compilation>(*Bytes).value_or(
              Compilation{{}, "the compiler's result was cut short"}));
        });
  }

  ArrayRef<Job> Jobs;
  ArrayRef<UnitResult> Units;
  const RunOptions &Options;
  const KernelRemedies &Remedies;
  Workers Pool;
};

} // namespace

static SmallVector<Arch, 2> archsToCompile(const Target &GPU) {
  Arch Newest = *max_element(GPU.Archs, [](Arch A, Arch B) {
    return std::tie(A.Number, A.Suffix) < std::tie(B.Number, B.Suffix);
  });
  if (Newest.Number == GPU.oldest().Number)
    return {Newest};
  return {Newest, GPU.oldest()};
}

Evidence gatherEvidence(ArrayRef<Job> Jobs, ArrayRef<UnitResult> Units,
                        const JobRequest &Request, const RunOptions &Options,
                        const EvidenceRequest &Wanted) {
  std::vector<const KernelFacts *> Facts;
  for (const UnitResult &Unit : Units)
    Facts.push_back(&Unit.Kernels);
  KernelRemedies Remedies(Facts, /*SawAllUnits=*/true);
  Gatherer Compilers(Jobs, Units, Options, Remedies);
  Evidence Result;
  std::deque<UnitToCompile> ToCompile;
  for (auto [Index, Work] : enumerate(Jobs)) {
    const Settings &Own = Work.Options;
    if (none_of(kernelsOf(Units[Index]), [&](const KernelDescription *Kernel) {
          return Kernel->HasBody &&
                 (Wanted.EveryUnit ||
                  (Own.isEnabled(Check::ParamCopy) &&
                   any_of(Kernel->Params, isWorthReporting)) ||
                  (Own.isEnabled(Check::LaunchConfig) &&
                   any_of(Wanted.Launches, [&](const LaunchReport &Launch) {
                     return mayExceed(*Kernel, Launch);
                   })));
        }))
      continue;
    Expected<DeviceCompiler> Compiler =
        DeviceCompiler::create(Work, Request, Wanted.Compiler);
    if (!Compiler) {
      std::string Why = toString(Compiler.takeError());
      if (!is_contained(Result.Failures, Why))
        Result.Failures.push_back(std::move(Why));
      continue;
    }
    for (Arch GPU : archsToCompile(Work.GPU))
      Compilers.add(
          ToCompile.emplace_back(UnitToCompile{Index, *Compiler, GPU}));
  }
  Compilers.run();
  for (UnitToCompile &Done : ToCompile) {
    if (!Done.Problem.empty())
      Result.Failures.push_back("cannot compile '" + Jobs[Done.JobIndex].File +
                                "' for " + Done.GPU.name() + ": " +
                                Done.Problem);
    append_range(Result.Kernels, Done.Kernels);
  }
  return Result;
}

} // namespace launchlint
