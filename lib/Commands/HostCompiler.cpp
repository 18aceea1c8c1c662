//===- HostCompiler.cpp - Asks the build's C++ compiler how it reads ------===//
//
// GCC and Clang answer '-E -dM -v' alike: with their macros, their target, the
// command that runs their front end, and their search paths.
//
// Only the macros that name a compiler are taken. Those that announce a type or
// a feature of the language stay Clang's, which must parse what they select.
//
//===----------------------------------------------------------------------===//

#include "Commands/HostCompiler.h"
#include "Commands/CommandLine.h"
#include "Commands/Paths.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/TargetParser/AArch64TargetParser.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"
#include "llvm/TargetParser/X86TargetParser.h"
#include <map>

using namespace llvm;

namespace launchlint {
namespace {

struct HostCompiler : HostSetUp {
  bool IsClang = false;
  Triple Machine{sys::getProcessTriple()};
};

} // namespace

bool isNamedLikeHostCompiler(StringRef Program) {
  // Without a version, as in g++-12 and mpicxx.openmpi.
  StringRef Name = sys::path::filename(Program).rtrim("0123456789.-");
  return Name.contains("++") || Name.contains("cxx") ||
         Name.contains_insensitive("mpicc") ||
         (Name.ends_with_insensitive("cc") && !Name.contains("nvcc")) ||
         Name.ends_with("clang") || Name.ends_with("icpx") ||
         Name.ends_with("icx") || Name == "nvc";
}

static bool startsWithOneOf(StringRef Text,
                            std::initializer_list<StringRef> Prefixes) {
  return any_of(Prefixes, [&](StringRef P) { return Text.starts_with(P); });
}

static void readMacros(StringRef Answer, HostCompiler &Host) {
  // Clang's own are undefined unless the compiler has them too.
  std::map<StringRef, std::optional<std::string>> Values;
  for (StringRef Name :
       {"__clang__", "__clang_major__", "__clang_minor__",
        "__clang_patchlevel__", "__clang_version__", "__llvm__"})
    Values[Name];
  for (StringRef Line : split(Answer, '\n')) {
    if (!Line.consume_front("#define "))
      continue;
    auto [Name, Value] = Line.split(' ');
    if (StringRef Year = Value.substr(2, 2);
        Name == "__cplusplus" && is_contained({"11", "14", "20", "23"}, Year))
      Host.Standard = ("gnu++" + Year).str();
    if (Values.count(Name) ||
        is_contained({"__GNUC__", "__GNUC_MINOR__", "__GNUC_PATCHLEVEL__",
                      "__GNUG__", "__VERSION__"},
                     Name) ||
        (!Name.contains('(') &&
         startsWithOneOf(
             Name, {"__NVCOMPILER", "__PGI", "__INTEL_", "__cray", "__ibmxl"})))
      Values[Name] = Value.trim().str();
  }
  Host.IsClang = Values["__clang__"].has_value();
  // -dM does not list the operators that test for a feature.
  if (!Host.IsClang) {
    Values["__has_warning"] = Values["__is_identifier"] = std::nullopt;
    constexpr unsigned FirstWithFeatures = 14;
    if (unsigned Version = 0;
        to_integer(Values["__GNUC__"].value_or(""), Version) &&
        Version < FirstWithFeatures)
      Values["__has_feature"] = Values["__has_extension"] = std::nullopt;
  }
  for (auto &[Name, Value] : Values)
    Host.Macros.push_back(
        {MacroOwner::HostCompiler, Name.str(), std::move(Value)});
}

/// A driver joins the flags that it adds itself, and gives the others as two
/// words.
static void readFrontEndCommand(StringRef Line, HostCompiler &Host) {
  std::vector<std::string> Words = splitWords(Line);
  for (auto [Flag, Value] : zip(Words, drop_begin(Words)))
    if (Flag == "-I" || Flag == "-isystem")
      Host.FlagsAfter.push_back("-isystem" + absolutePath("", Value));
    else if (Flag == "-D")
      Host.FlagsAfter.push_back("-D" + Value);
}

static void readSearchPath(StringRef Listed, HostCompiler &Host) {
  std::string Path = canonicalPath("", Listed);
  // conda-forge's GCC has no folder for the version.
  if (StringRef(Path + "/").contains("/c++/"))
    Host.FlagsBefore.push_back("-stdlib++-isystem" + Path);
  else if (StringRef Root = Path;
           Root.consume_back("/usr/include") && !Root.empty())
    Host.FlagsBefore.push_back(("--sysroot=" + Root).str());
}

static bool isOurMachine(const Triple &Machine) {
  return Machine.getArch() == Triple(sys::getProcessTriple()).getArch();
}

/// There is no value if the program is missing, may not be run, or fails.
static std::optional<HostCompiler> ask(StringRef Program, StringRef Language,
                                       ArrayRef<std::string> Flags,
                                       Trust Allowed) {
  std::vector<std::string> Command{findTool(Program, Allowed)};
  if (Command.front().empty() || !isNamedLikeHostCompiler(Program))
    return std::nullopt;
  copy_if(Flags, std::back_inserter(Command), [](StringRef Flag) {
    return startsWithOneOf(Flag, {"-stdlib=", "--stdlib=", "--sysroot=",
                                  "--target=", "--gcc-", "-nostdinc"});
  });
  Command.insert(Command.end(), {"-x", Language == "c" ? "c" : "c++", "-E",
                                 "-dM", "-v", "/dev/null"});
  const ToolOutput &Answer = runTool(Command);
  if (!Answer.Succeeded || !StringRef(Answer.Text).contains("#define __GNUC__"))
    return std::nullopt;

  HostCompiler Host;
  Host.Program = Command.front();
  readMacros(Answer.Text, Host);
  bool InSearchList = false;
  for (StringRef Line : split(Answer.Text, '\n')) {
    if (Line.consume_front("Target: ")) {
      Host.Machine = Triple(Line);
    } else if (Line.starts_with("#include <") || Line.starts_with("End of")) {
      InSearchList = Line.starts_with("#");
    } else if (InSearchList) {
      readSearchPath(Line.trim(), Host);
    } else if (Line.starts_with(" ") && Line.contains("cc1")) {
      readFrontEndCommand(Line, Host);
    }
  }
  return Host;
}

/// The processor without its extensions, or empty.
static StringRef processorOf(StringRef Flag) {
  if (!Flag.consume_front("-march=") && !Flag.consume_front("-mcpu="))
    return {};
  return Flag.split('+').first;
}

static bool isForArm(StringRef Flag) {
  StringRef Name = processorOf(Flag);
  return !Name.empty() && Name != "generic" &&
         (AArch64::parseArch(Name) || AArch64::parseCpu(Name));
}

/// Whether Flag is an -march or -mcpu that Clang rejects for the machine.
static bool namesForeignProcessor(StringRef Flag, const Triple &Machine) {
  StringRef Name = processorOf(Flag);
  if (Name.empty())
    return false;
  if (Name == "native")
    return !isOurMachine(Machine);
  if (Machine.isX86())
    return Flag.starts_with("-mcpu") || X86::parseArchX86(Name) == X86::CK_None;
  return Machine.isAArch64() && Name != "generic" && !isForArm(Flag);
}

/// Has Clang find the libraries of a GCC that is not the system's.
static void addLibraryOf(StringRef Compiler, std::vector<std::string> &Out) {
  if (!sys::path::is_absolute(Compiler))
    return;
  StringRef Bin = sys::fs::is_directory(Compiler)
                      ? Compiler.rtrim('/')
                      : sys::path::parent_path(Compiler);
  StringRef Prefix = sys::path::parent_path(Bin);
  if (Prefix != "/usr" && Prefix != "/" &&
      sys::fs::is_directory(Prefix + "/lib/gcc"))
    Out.push_back(("--gcc-toolchain=" + Prefix).str());
}

static std::string whySilent(StringRef Program) {
  return ("the compiler '" + Program + "' " +
          (findTool(Program, Trust::AnyProgram).empty()
               ? "is not installed"
               : "does not tell its macros and search paths"))
      .str();
}

HostSetUp setUpHost(StringRef Program, StringRef Language,
                    std::vector<std::string> &Flags, bool IsClang,
                    Trust Allowed) {
  auto Ask = [&](StringRef Name) {
    return ask(Name, Language, Flags, Allowed);
  };
  StringRef Name = sys::path::filename(Program);
  IsClang |= Name.contains("clang");
  bool WantsArm = Name.starts_with("aarch64") || any_of(Flags, isForArm);
  std::optional<HostCompiler> Found = Ask(Program.empty() ? "g++" : Program);
  if (Found && IsClang && !Found->IsClang)
    Found.reset();
  bool IsSilent = !Found && !Program.empty();

  // The database may have been made on another machine.
  std::optional<HostCompiler> Other;
  if (WantsArm && !IsClang && !(Found && Found->Machine.isAArch64()))
    Other = Ask("aarch64-linux-gnu-g++");
  if (!Other && IsSilent && !IsClang)
    Other = Ask("g++");
  HostCompiler Host = Other ? *Other : Found.value_or(HostCompiler());
  if (IsSilent && !IsClang)
    Host.Differences.push_back(whySilent(Program) + ", so " +
                               (Other ? Other->Program : "Clang") +
                               " stands in for it");
  if (Other || Program.empty())
    Host.Program.clear();
  if (Other)
    Host.Standard.clear();

  addLibraryOf(Program, Host.FlagsBefore);
  if (!isOurMachine(Host.Machine))
    Host.FlagsBefore.push_back("--target=" + Host.Machine.str());
  for (StringRef Flag : Flags)
    if (Flag.consume_front("--target="))
      Host.Machine = Triple(Flag);
  if (WantsArm && !Host.Machine.isAArch64())
    Host.Differences.push_back(
        ("the build is for Arm and no compiler for Arm is installed, so the "
         "code is parsed for " +
         Host.Machine.getArchName() + "; install aarch64-linux-gnu-g++")
            .str());
  erase_if(Flags, [&](StringRef Flag) {
    return namesForeignProcessor(Flag, Host.Machine);
  });
  return Host;
}

} // namespace launchlint
