//===- Main.cpp - The launchlint command ----------------------------------===//
//
// Reads the options that all subcommands share, and runs the subcommand.
//
//===----------------------------------------------------------------------===//

#include "Commands.h"
#include "Support/BuildInfo.h"
#include "clang/Basic/Version.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/WithColor.h"
#include <deque>

using namespace llvm;

namespace launchlint {

cl::OptionCategory &optionCategory() {
  static cl::OptionCategory Category("launchlint options");
  return Category;
}

ExitStatus fail(Error Problem) {
  WithColor::error(errs(), "launchlint")
      << toString(std::move(Problem)) << '\n';
  return ExitNotAnalysed;
}

namespace {

constexpr StringLiteral Overview =
    R"(Checks what crosses between host and device in CUDA C++.

  launchlint [options] FILE... [-- COMPILER FLAGS]
  launchlint [options] -p BUILD_DIR [FILE...]
  launchlint explain FILE    where a kernel's arguments and variables live
  launchlint dump FILE       what the pointer analysis sees in each function
  launchlint merge FILE...   the findings of a run that was split by --shard
  launchlint doctor          what was found on this machine, and what to mend
  launchlint translate       the compile database, with Clang's flags

Exit status: 0 clean, 1 findings, 2 something could not be analysed.
)";

struct Subcommand {
  StringLiteral Name;
  ExitStatus (*Run)(const Invocation &);
};
constexpr Subcommand Subcommands[] = {
    {"doctor", runDoctor}, {"dump", runDump},   {"explain", runExplain},
    {"merge", runMerge},   {"serve", runServe}, {"translate", runTranslate}};

/// The options are made in main, after the category that they belong to.
class SharedOptions {
public:
  SharedOptions() {
    for (const SettingKey &Key : settingKeys())
      Settings.emplace_back(
          Key.Name, cl::desc(Key.Help), cl::value_desc(Key.ValueName),
          Key.IsFlag ? cl::ValueOptional : cl::ValueRequired, Category);
  }

  Invocation read(std::vector<std::string> Flags) const {
    Invocation Call;
    Call.Request = {BuildDirectory,
                    {Files.begin(), Files.end()},
                    std::move(Flags),
                    {},
                    CudaPath};
    for (const cl::list<std::string> &Option : Settings) {
      std::string Key = Option.ArgStr.str();
      if (Key == "arch" && !Option.empty())
        Call.Request.Overrides.emplace_back(Key, join(Option, ","));
      else
        for (const std::string &Value : Option)
          Call.Request.Overrides.emplace_back(Key, Value);
    }
    Call.Run.Parallelism = Parallelism;
    Call.Run.UseCache = !NoCache;
    Call.Run.CacheDirectory = CacheDirectory;
    Call.Run.CacheMegabytes = CacheSize;
    Call.Run.TakeShortCuts = !NoShortCuts;
    Call.Run.TimeoutSeconds = Timeout;
    Call.Run.ShowProgress = sys::Process::StandardErrIsDisplayed() &&
                            sys::Process::GetEnv("TERM") != "dumb";
    Call.Run.Verbose = Verbose;
    return Call;
  }

private:
  cl::cat Category{optionCategory()};
  cl::list<std::string> Files{cl::Positional, cl::desc("[FILE...]"), Category};
  cl::opt<std::string> BuildDirectory{
      "p", cl::desc("The directory of compile_commands.json"),
      cl::value_desc("dir"), Category};
  cl::opt<unsigned> Parallelism{
      "j", cl::desc("Files to parse at once (default: one a core)"),
      cl::value_desc("n"), cl::Prefix, Category};
  cl::opt<std::string> CudaPath{"cuda-path",
                                cl::desc("The CUDA Toolkit to use"),
                                cl::value_desc("dir"), Category};
  cl::opt<bool> NoCache{"no-cache",
                        cl::desc("Neither read nor write the cache"), Category};
  cl::opt<std::string> CacheDirectory{
      "cache-dir",
      cl::desc("Where results are kept (default: ~/.cache/launchlint)"),
      cl::value_desc("dir"), Category};
  cl::opt<unsigned> CacheSize{
      "cache-size", cl::desc("The most that the cache holds (default: 2048)"),
      cl::value_desc("megabytes"), cl::init(RunOptions().CacheMegabytes),
      Category};
  cl::opt<bool> NoShortCuts{
      "no-short-cuts",
      cl::desc("Parse every header and function body for each file"), Category};
  cl::opt<unsigned> Timeout{
      "timeout",
      cl::desc("Give up on a file after this long (default: 600; 0: never)"),
      cl::value_desc("seconds"), cl::init(RunOptions().TimeoutSeconds),
      Category};
  cl::opt<bool> Verbose{
      "verbose", cl::desc("Show each file's flags, and those that are skipped"),
      Category};
  std::deque<cl::list<std::string>> Settings;
};

} // namespace

static ExitStatus run(ArrayRef<const char *> CommandLine) {
  const auto *Dashes = find(CommandLine, StringRef("--"));
  std::vector<const char *> Args(CommandLine.begin(), Dashes);
  std::vector<std::string> Flags(Dashes + (Dashes != CommandLine.end()),
                                 CommandLine.end());

  SharedOptions Options;
  cl::HideUnrelatedOptions(optionCategory());
  cl::SetVersionPrinter([](raw_ostream &Out) {
    Out << "launchlint " LAUNCHLINT_VERSION " (Clang " CLANG_VERSION_STRING
           ")\n";
  });
  if (!cl::ParseCommandLineOptions(static_cast<int>(Args.size()), Args.data(),
                                   Overview, &errs()))
    return ExitNotAnalysed;

  Invocation Call = Options.read(std::move(Flags));
  std::vector<std::string> &Files = Call.Request.Files;
  for (const Subcommand &Command : Subcommands)
    if (!Files.empty() && Files.front() == Command.Name) {
      Files.erase(Files.begin());
      return Command.Run(Call);
    }
  return runLint(Call);
}

} // namespace launchlint

int main(int Argc, const char **Argv) {
  InitLLVM Init(Argc, Argv);
  return launchlint::run({Argv, static_cast<size_t>(Argc)});
}
