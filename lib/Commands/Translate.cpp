//===- Translate.cpp - From a project's command to Clang's flags ----------===//
//
// Clang is told of one architecture only, the nearest that it knows to the
// newest of the target. The checks read the target, not the flags.
//
//===----------------------------------------------------------------------===//

#include "Commands/Translate.h"
#include "Commands/CompileFlags.h"
#include "Commands/CudaMacros.h"
#include "Commands/HostCompiler.h"
#include "Commands/Installation.h"
#include "Commands/Paths.h"
#include "Commands/Toolkit.h"
#include "Support/Compat.h"
#include "clang/Basic/Cuda.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace launchlint {

static Arch nearestInClang(Arch Wanted) {
  auto IsKnown = [](Arch A) {
    return clang::IsNVIDIAOffloadArch(clang::StringToOffloadArch(A.name()));
  };
  if (IsKnown(Wanted))
    return Wanted;
  constexpr unsigned Oldest = 20;
  Arch Nearest{std::max(Wanted.Number, Oldest)};
  while (Nearest.Number > Oldest && !IsKnown(Nearest))
    --Nearest.Number;
  return Nearest;
}

static bool isOlder(Arch A, Arch B) {
  return std::tie(A.Number, A.Suffix) < std::tie(B.Number, B.Suffix);
}

/// PyTorch has an extension find its headers by -I, but they are not the
/// extension's code. Only an installation has these two in one folder.
static bool isInstalledFramework(StringRef Folder) {
  Folder.consume_back("/torch/csrc/api/include");
  return sys::fs::exists(Folder + "/ATen/ATen.h") &&
         sys::fs::exists(Folder + "/torch/extension.h");
}

namespace {

class Translator {
public:
  Translator(const DatabaseEntry &Entry, const TranslateOptions &Options)
      : Entry(Entry), Options(Options) {}

  Expected<Translation> run() {
    for (auto Step : {&Translator::readCommand, &Translator::readExtraFlags,
                      &Translator::chooseLanguage, &Translator::chooseToolkit,
                      &Translator::chooseTarget})
      if (Error Problem = (this->*Step)())
        return Problem;
    HostSetUp Host =
        setUpHost(hostProgram(), Language, Flags.Kept,
                  /*IsClang=*/Result.IsCuda && !isLikeNvcc(), Options.Allowed);
    Result.HostProgram = std::move(Host.Program);
    Result.Differences = std::move(Host.Differences);

    add({"-x", Language.str()});
    // One list of flags may serve both C and C++ files.
    if (!Flags.Standard.empty() &&
        StringRef(Flags.Standard).contains("++") == (Language != "c"))
      add({"-std=" + Flags.Standard});
    else if (!Host.Standard.empty() && !Compiler.empty())
      add({"-std=" + Host.Standard});
    add(Host.FlagsBefore);
    if (Result.IsCuda)
      addCudaFlags();
    if (Result.hasNvccDialect())
      addNvccDialect();
    append_range(Flags.Kept, Host.FlagsAfter);
    addProjectAndToolkit();
    add({"-idirafter" + fallbackHeaderDirectory()});
    addBuildMacros(Host.Macros);
    Result.UnknownFlags = std::move(Flags.Unknown);
    return std::move(Result);
  }

private:
  void add(ArrayRef<std::string> More) {
    append_range(Result.ClangFlags, More);
  }
  bool isLikeNvcc() const {
    return Result.Kind != Driver::Host || Compiler.empty();
  }
  /// Kernels test for a least architecture, so the newest sees the most code.
  Arch newestArch() const { return Result.GPU.Archs.back(); }

  std::string resolve(StringRef Program) const {
    return sys::path::has_parent_path(Program)
               ? absolutePath(Entry.Directory, Program)
               : Program.str();
  }

  void read(const PlainCommand &Command, StringRef Directory,
            NvccGrammar Grammar) {
    ArrayRef<std::string> Args = ArrayRef(Command.Arguments).drop_front();
    if (takesNvccFlags(Command.Kind))
      readNvccFlags(Args, Directory, Grammar, Flags);
    else if (Command.Kind == Driver::Nvhpc)
      readNvhpcFlags(Args, Directory, Flags);
    else
      readHostFlags(Args, Directory, Flags);
  }

  Error readCommand() {
    if (Entry.Arguments.empty())
      return Error::success();
    Expected<PlainCommand> Plain =
        expandCommand(Entry.Arguments, Entry.Directory);
    if (!Plain)
      return Plain.takeError();
    Result.Kind = Plain->Kind;
    Compiler = resolve(Plain->Arguments.front());
    if (!isNamedLikeHostCompiler(Compiler))
      Flags.HostCompiler = Plain->HostCompiler;
    read(*Plain, Entry.Directory,
         Result.Kind == Driver::NvccWrapper    ? NvccGrammar::Wrapper
         : sys::path::stem(Compiler) == "nvcc" ? NvccGrammar::Own
                                               : NvccGrammar::Mixed);
    Result.OriginalCommand = std::move(Plain->Arguments);
    return Error::success();
  }

  Error readExtraFlags() {
    std::vector<std::string> Command{"cc"};
    append_range(Command, Options.ExtraFlags);
    Expected<PlainCommand> Plain = expandCommand(Command, "");
    if (!Plain)
      return Plain.takeError();
    read(*Plain, "", NvccGrammar::Mixed);
    // Kokkos marks the files that it sends to its wrapper.
    if (Compiler.empty() && (Plain->Kind == Driver::Nvhpc ||
                             is_contained(Flags.Kept, "-DKOKKOS_DEPENDENCE")))
      Result.Kind = Plain->Kind;
    return Error::success();
  }

  Error chooseLanguage() {
    StringRef Given = Flags.Language;
    FileKind Kind = kindOfFile(Entry.File);
    bool IsWrapped = Result.Kind == Driver::NvccWrapper &&
                     !is_contained(Result.OriginalCommand, "--host-only");
    if (Given == "cu" || Given == "cuda" ||
        (IsWrapped && Kind == FileKind::Cxx))
      Language = "cuda";
    else if (Given == "c" || Given == "c++")
      Language = Given == "c" ? "c" : "c++";
    else if (Kind == FileKind::C)
      Language = sys::path::filename(Compiler).contains("++") ? "c++" : "c";
    else
      Language = Kind == FileKind::Cxx ? "c++" : "cuda";
    Result.IsCuda = Language == "cuda";
    return Error::success();
  }

  Error chooseToolkit() {
    ToolkitHints Hints{"", Flags.CudaVersion};
    for (StringRef Flag : Flags.Kept)
      if (Flag.consume_front("-isystem") && Hints.Include.empty() &&
          sys::fs::exists(Flag + "/driver_types.h"))
        Hints.Include = Flag;
    if (Result.Kind == Driver::Nvcc || Result.Kind == Driver::Nvhpc)
      Hints.Compiler = Compiler;
    else if (Result.Kind == Driver::NvccWrapper && Hints.Include.empty())
      if (auto Root = sys::Process::GetEnv("CUDA_ROOT"))
        Hints.Compiler = *Root + "/bin/nvcc";
    Expected<Toolkit> Found = findToolkit(
        Options.CudaPath.empty() ? Flags.CudaPath : Options.CudaPath, Hints);
    if (!Found && Result.IsCuda)
      return Found.takeError();
    Cuda = expectedToOptional(std::move(Found)).value_or(Toolkit());
    Result.ToolkitRoot = Cuda.Root;
    return Error::success();
  }

  Error chooseTarget() {
    Target &GPU = Result.GPU;
    GPU = {Options.Archs, Cuda.Version};
    if (!Result.IsCuda || !GPU.Archs.empty())
      Flags.Archs.clear();
    for (StringRef Name : Flags.Archs) {
      if (is_contained({"native", "all", "all-major"}, Name))
        append_range(GPU.Archs, expandArchKeyword(Cuda, Name, Options.Allowed));
      else if (Error Problem =
                   parseCompilerArch(Name).moveInto(GPU.Archs.emplace_back()))
        return Problem;
    }
    llvm::sort(GPU.Archs, isOlder);
    GPU.Archs.erase(
        llvm::unique(GPU.Archs,
                     [](Arch A, Arch B) { return A.name() == B.name(); }),
        GPU.Archs.end());
    GPU.Assumed = GPU.Archs.empty();
    if (GPU.Assumed)
      GPU.Archs = {Cuda.Version.defaultArch()};
    return Error::success();
  }

  /// The C++ compiler that preprocesses the file.
  std::string hostProgram() const {
    if (Result.Kind == Driver::Host && Compiler.empty() && Flags.IsForClang)
      return clangProgram();
    if (Flags.HostCompiler.empty())
      return isLikeNvcc() && !isNamedLikeHostCompiler(Compiler) ? "" : Compiler;
    std::string Named = resolve(Flags.HostCompiler);
    return sys::fs::is_directory(Named) ? Named + "/g++" : Named;
  }

  void addCudaFlags() {
    std::vector<std::string> Numbers;
    for (Arch A : Result.GPU.Archs)
      Numbers.push_back(utostr(A.Number * 10ULL));
    Numbers.erase(llvm::unique(Numbers), Numbers.end());
    if (HasBrokenPackIndexing)
      add({"-U__cpp_pack_indexing", "-Wno-builtin-macro-redefined"});
    // Clang's driver would take no folder of headers for a toolkit, and no
    // version that it does not know for a recent one. All that the version
    // decides in a parse is how launches are made, which has not changed.
    add({"--cuda-path=" + sys::path::parent_path(Cuda.Includes.front()).str(),
         "--offload-arch=" + nearestInClang(newestArch()).name(), "-nocudalib",
         "-nocudainc", IncludeRuntime.str(), "-Xclang",
         "-target-sdk-version=12.0"});
    // This lets device code launch kernels. Libraries compare its macro with
    // their configuration, so that must say what the build does.
    add({"-fgpu-rdc"});
    if (!Flags.IsRelocatable || isLikeNvcc())
      add({"-U__CLANG_RDC__"});
    add({"-U__CUDA_ARCH_LIST__", "-D__CUDA_ARCH_LIST__=" + join(Numbers, ",")});
  }

  void addNvccDialect() {
    add({"-D__CUDACC_VER_MAJOR__=" + utostr(Cuda.Version.Major),
         "-D__CUDACC_VER_MINOR__=" + utostr(Cuda.Version.Minor),
         "-D__CUDACC_VER_BUILD__=0",
         "-D__CUDA_API_VER_MAJOR__=" + utostr(Cuda.Version.Major),
         "-D__CUDA_API_VER_MINOR__=" + utostr(Cuda.Version.Minor),
         "-fgnu-keywords", "--include=" + dialectHeader()});
    // Code that is given no command may need these two, and nvc++ has both.
    if (Compiler.empty() || Result.Kind == Driver::Nvhpc)
      add({"-D__CUDACC_EXTENDED_LAMBDA__", "-D__CUDACC_RELAXED_CONSTEXPR__"});
    if (Flags.IsRelocatable)
      add({"-D__CUDACC_RDC__"});
    // nvc++ compiles for the device whatever device code calls. In Sema, that
    // is all that this flag changes.
    if (Result.Kind == Driver::Nvhpc)
      add({"-Xclang", "--hipstdpar"});
  }

  /// The toolkit's search paths come last, so the project's need not repeat
  /// them.
  void addProjectAndToolkit() {
    if (Result.IsCuda || isLikeNvcc())
      // Moving /usr/include forward would break #include_next.
      copy_if(Cuda.Includes, std::back_inserter(Result.ToolkitIncludes),
              [](StringRef Path) { return Path != "/usr/include"; });
    for (const std::string &Flag : Flags.Kept) {
      StringRef Path = Flag;
      if (Path.starts_with("-I") && isInstalledFramework(Path.drop_front(2)))
        add("-isystem" + Flag.substr(2));
      else if (!Path.consume_front("-isystem") ||
               (Path != "/usr/include" &&
                none_of(Result.ToolkitIncludes, [&](StringRef Ours) {
                  return sys::fs::equivalent(Path, Ours);
                })))
        add(Flag);
    }
    for (const std::string &Path : Result.ToolkitIncludes)
      add({"-isystem" + Path});
  }

  void addBuildMacros(ArrayRef<BuildMacro> OfHost) {
    std::vector<BuildMacro> Macros;
    if (Result.Kind == Driver::Nvhpc)
      Macros = macrosOfNvhpc(Flags.Memory, Result.IsCuda);
    else if (Result.hasNvccDialect())
      Macros = macrosOfNvcc(Cuda, newestArch(), Options.Allowed);
    append_range(Macros, OfHost);
    // The command's own flags have the last word, in every file.
    StringSet<> Decided;
    for (StringRef Flag : Flags.Kept)
      if (Flag.consume_front("-D") || Flag.consume_front("-U"))
        Decided.insert(Flag.split('=').first);
    for (const BuildMacro &Macro : Macros)
      if (Decided.insert(Macro.Name).second)
        add({Macro.flag()});
    if (Flags.Memory != MemoryMode::Separate)
      add({flagFor(Flags.Memory)});
  }

  const DatabaseEntry &Entry;
  const TranslateOptions &Options;
  Translation Result;
  CompileFlags Flags;
  /// Empty for a file that has no command.
  std::string Compiler;
  /// The name that Clang's -x has for it.
  StringRef Language;
  Toolkit Cuda;
};

} // namespace

Expected<Translation> translateCommand(const DatabaseEntry &Entry,
                                       const TranslateOptions &Options) {
  return Translator(Entry, Options).run();
}

} // namespace launchlint
