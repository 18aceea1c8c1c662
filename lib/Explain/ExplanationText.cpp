//===- ExplanationText.cpp - explain for a terminal -----------------------===//
//
// One block a kernel: parameters, launches, shared and local variables, and
// what the compiler made of it.
//
//===----------------------------------------------------------------------===//

#include "Explain/Explanation.h"
#include "Report/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace launchlint {

static std::string at(const Location &Where) {
  if (!Where.isValid())
    return {};
  return formatv(" ({0}:{1})", displayPath(Where.File), Where.Line);
}

static std::string declaration(const ValueDescription &Value) {
  return printable(Value.Name + ": " + Value.Type);
}

/// '#' is space that is used, '.' is free, and '!' lies past the limit.
static std::string bar(uint64_t Used, uint64_t Limit) {
  constexpr uint64_t Width = 40;
  uint64_t Scale = std::max<uint64_t>({Used, Limit, 1});
  auto Cells =
      static_cast<uint64_t>(static_cast<double>(std::min(Used, Limit)) /
                            static_cast<double>(Scale) * Width);
  if (Used != 0)
    Cells = std::clamp<uint64_t>(Cells, 1, Used == Limit ? Width : Width - 1);
  return "[" + std::string(Cells, '#') +
         std::string(Width - Cells, Used > Limit ? '!' : '.') + "]";
}

static void printParam(const ParamDescription &Param, raw_ostream &OS) {
  constexpr size_t MaxFields = 16;
  const ValueDescription &Value = Param.Value;
  const char *Row = "  {0,8} {1,8} {2,8}  {3}\n";
  OS << formatv(Row, Value.Offset, Value.Size, Value.Padding,
                declaration(Value) + at(Param.Lambda));
  if (!Param.IsAggregate)
    return;
  StringRef Verdict = Param.Lives == Residence::InPlace ? "read in place"
                      : Param.Lives == Residence::Copied
                          ? "copied to each thread's local memory"
                          : "not known to be copied or read in place";
  OS << formatv(Row, "", "", "",
                "  " + Verdict.str() + ": it is " + printable(Param.Reason) +
                    at(Param.ReasonWhere));
  bool IsClosure = Param.Lambda.isValid();
  ArrayRef<ValueDescription> Shown = Param.Members;
  if (!IsClosure)
    Shown = Shown.take_front(MaxFields);
  for (const ValueDescription &Member : Shown)
    OS << formatv(
        Row, "+" + std::to_string(Member.Offset), Member.Size, Member.Padding,
        IsClosure ? "  captures by " + Member.Detail + " " + declaration(Member)
        : Member.Detail == "base" ? "  base " + printable(Member.Type)
                                  : "  ." + declaration(Member));
  if (size_t More = Param.Members.size() - Shown.size())
    OS << formatv(Row, "", "", "",
                  formatv("  and {0} more, which --format=json lists", More));
}

static void printParams(const Explanation &Next, raw_ostream &OS) {
  const KernelDescription &Kernel = Next.Kernel;
  OS << formatv("  The launch copies the parameters into {0} memory, for all "
                "threads to read.\n  {1} {2} of {3} bytes",
                Next.paramMemory(), bar(Kernel.Total, Next.Limit), Kernel.Total,
                Next.Limit);
  if (Kernel.Total > Next.Limit)
    OS << ", " << Kernel.Total - Next.Limit << " too many";
  OS << '\n';
  if (!Kernel.Params.empty())
    OS << "    offset     size  padding\n";
  for (const ParamDescription &Param : Kernel.Params)
    printParam(Param, OS);
}

static StringRef meaningOf(StringRef Memory) {
  return StringSwitch<StringRef>(Memory)
      .Case("value", "is copied by value")
      .Case("host", "points to host memory, which the GPU cannot read")
      .Case("device", "points to device memory")
      .Case("pinned", "points to pinned host memory, which the GPU can read")
      .Case("managed", "points to managed memory, which moves to the GPU")
      .Case("freed", "points to freed memory")
      .Case("null", "is null")
      .Case("unset", "is never set")
      .Case("symbol", "is the host's address of a device symbol")
      .Case("mixed", "points to several kinds of memory, by the path taken")
      .Default("points to memory of unknown origin");
}

static std::string sizeOf(int64_t Size) {
  return Size == LaunchSizes::Unknown ? "?" : std::to_string(Size);
}

static void printSizes(const Explanation &Next, const LaunchReport &Launch,
                       raw_ostream &OS) {
  auto Shape = [](const auto &Sizes) {
    return join(map_range(Sizes, sizeOf), " x ");
  };
  const LaunchSizes &Sizes = Launch.Sizes;
  OS << formatv("    grid {0}, of at most {1}\n    block {2}, of at most {3} "
                "threads{4}\n",
                Shape(Sizes.Grid), Shape(MaxGridSize), Shape(Sizes.Block),
                Next.threadLimit(),
                Next.Kernel.MaxThreads ? " by __launch_bounds__" : "");
  if (!Next.KnowsVariables || (!Sizes.SharedBytes && !Next.staticSharedBytes()))
    return;
  OS << formatv(
      "    shared memory {0} static + {1} dynamic, of at most {2} bytes",
      Next.staticSharedBytes(), sizeOf(Sizes.SharedBytes), DefaultSharedBytes);
  if (unsigned Most = Next.GPU.oldest().maxSharedBytes();
      Most > DefaultSharedBytes)
    OS << ", or " << Most << " after opting in";
  OS << '\n';
}

static void printLaunch(const Explanation &Next, const LaunchReport &Launch,
                        raw_ostream &OS) {
  OS << "\n  Launch" << at(Launch.Where);
  if (Launch.Sizes.threadsPerBlock())
    OS << ", " << Launch.Sizes.threadsPerBlock() << " threads a block";
  OS << '\n';
  printSizes(Next, Launch, OS);
  for (const ArgumentReport &Argument : Launch.Arguments) {
    OS << "    " << printable(Argument.Path) << ' '
       << meaningOf(Argument.Memory);
    if (!Argument.OriginText.empty())
      OS << "; " << printable(Argument.OriginText) << at(Argument.Origin);
    OS << '\n';
  }
}

static void printVariables(const KernelDescription &Kernel, raw_ostream &OS) {
  if (!Kernel.HasBody) {
    OS << "\n  Its body is in another file, or is never instantiated.\n";
    return;
  }
  OS << "\n  Shared memory, one copy a block:"
     << (Kernel.Shared.empty() ? " none\n" : "\n");
  for (const ValueDescription &Variable : Kernel.Shared)
    OS << "    " << declaration(Variable) << ", "
       << (Variable.Size ? std::to_string(Variable.Size) + " bytes"
                         : "sized by the launch")
       << at(Variable.Where) << '\n';
  OS << "  Locals that need local memory, one copy a thread:"
     << (Kernel.Locals.empty() ? " none\n" : "\n");
  for (const ValueDescription &Variable : Kernel.Locals)
    OS << "    " << declaration(Variable) << ", " << Variable.Size << " bytes"
       << at(Variable.Where) << ": it is " << printable(Variable.Detail)
       << '\n';
}

static void printCompiled(const Explanation &Next, raw_ostream &OS) {
  const KernelEvidence &Found = *Next.Compiled;
  const ResourceUsage &Usage = Found.Before.Usage;
  OS << formatv("\n  Compiled by {0} for {1}\n    {2} registers a thread\n"
                "    a frame of {3} bytes a thread",
                Found.Compiler, Found.GPU.name(), Usage.Registers, Usage.Frame);
  if (Found.After && Found.After->Usage.Frame < Usage.Frame)
    OS << ", " << Found.After->Usage.Frame << " with __grid_constant__";
  OS << formatv("\n    spills: {0} bytes stored, {1} loaded\n"
                "    {2} bytes of static shared memory a block\n",
                Usage.SpillStores, Usage.SpillLoads, Usage.Shared);
  for (unsigned Threads : Next.blockSizes())
    OS << formatv("    {0} {1} x {2} threads = {3} of {4} registers{5}\n",
                  bar(Usage.Registers * Threads, Found.registerFile()),
                  Usage.Registers, Threads, Usage.Registers * Threads,
                  Found.registerFile(),
                  Threads > Found.largestBlock() ? "; the launch fails" : "");
  OS << formatv("    the register file of {0} allows blocks of up to {1} "
                "threads\n",
                Found.registerFile(), Found.largestBlock());
}

static void printHeading(const Explanation &Next, raw_ostream &OS) {
  OS.changeColor(raw_ostream::SAVEDCOLOR, /*Bold=*/true)
      << "kernel " << printable(Next.Kernel.InstanceName);
  OS.resetColor() << at(Next.Kernel.Where) << " on " << Next.GPU.oldest().name()
                  << (Next.GPU.Assumed ? " (assumed)\n\n" : "\n\n");
}

void printParametersAndLaunches(const Explanation &Next, raw_ostream &OS) {
  printHeading(Next, OS);
  printParams(Next, OS);
  for (const LaunchReport &Launch : Next.Launches)
    printLaunch(Next, Launch, OS);
}

void printExplanationsAsText(ArrayRef<Explanation> Kernels, raw_ostream &OS) {
  if (Kernels.empty())
    OS << "no kernels\n";
  for (const Explanation &Next : Kernels) {
    if (&Next != Kernels.begin())
      OS << '\n';
    printParametersAndLaunches(Next, OS);
    printVariables(Next.Kernel, OS);
    if (Next.Compiled)
      printCompiled(Next, OS);
  }
}

} // namespace launchlint
