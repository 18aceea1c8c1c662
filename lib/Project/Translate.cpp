//===- Translate.cpp - From a project's command to Clang's flags ----------===//
//
// Clang is told of one architecture only, the nearest that it knows to the
// oldest of the target. The checks read the target, not the flags.
//
//===----------------------------------------------------------------------===//

#include "Project/Translate.h"
#include "Project/CommandLine.h"
#include "Project/CompileFlags.h"
#include "Project/Installation.h"
#include "Project/NvccOptions.h"
#include "Project/Paths.h"
#include "Project/Toolkit.h"
#include "Support/Compat.h"
#include "clang/Basic/Cuda.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace launchlint {

static Error readExtraFlags(const TranslateOptions &Options,
                            CompileFlags &Flags) {
  if (Options.ExtraFlags.empty())
    return Error::success();
  std::vector<std::string> Command{"cc"};
  append_range(Command, Options.ExtraFlags);
  Expected<PlainCommand> Plain = expandCommand(Command, "");
  if (!Plain)
    return Plain.takeError();
  ArrayRef<std::string> Args = ArrayRef(Plain->Arguments).drop_front();
  if (Plain->IsNvcc)
    readNvccFlags(Args, "", /*ForwardUnknown=*/true, Flags);
  else
    readHostFlags(Args, "", Flags);
  return Error::success();
}

/// The name that Clang's -x has for the language.
static StringRef languageOf(const DatabaseEntry &Entry, StringRef Given,
                            StringRef Compiler) {
  if (Given == "cu" || Given == "cuda")
    return "cuda";
  if (Given == "c" || Given == "c++")
    return Given == "c" ? "c" : "c++";
  switch (kindOfFile(Entry.File)) {
  case FileKind::C:
    return Compiler.contains("++") ? "c++" : "c";
  case FileKind::Cxx:
    return Compiler == "nvcc_wrapper" ? "cuda" : "c++";
  default:
    return "cuda";
  }
}

static Expected<Target> targetOf(const CompileFlags &Flags, const Toolkit &Cuda,
                                 const TranslateOptions &Options) {
  Target GPU{Options.Archs, Cuda.Version};
  if (GPU.Archs.empty())
    for (StringRef Name : Flags.Archs) {
      if (is_contained({"native", "all", "all-major"}, Name)) {
        append_range(GPU.Archs, expandArchKeyword(Cuda, Name));
        continue;
      }
      Expected<Arch> Parsed = parseCompilerArch(Name);
      if (!Parsed)
        return Parsed.takeError();
      GPU.Archs.push_back(*Parsed);
    }
  llvm::sort(GPU.Archs, [](Arch A, Arch B) {
    return std::tie(A.Number, A.Suffix) < std::tie(B.Number, B.Suffix);
  });
  GPU.Archs.erase(
      llvm::unique(GPU.Archs,
                   [](Arch A, Arch B) { return A.name() == B.name(); }),
      GPU.Archs.end());
  GPU.Assumed = GPU.Archs.empty();
  if (GPU.Assumed)
    GPU.Archs = {Cuda.Version.defaultArch()};
  return GPU;
}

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

/// Adds the project's flags, and then the toolkit's search paths, which the
/// project's then need not repeat.
static void addWithToolkit(ArrayRef<std::string> Flags, const Toolkit &Cuda,
                           Translation &Result) {
  for (StringRef Flag : Flags) {
    StringRef Path = Flag;
    if (!Path.consume_front("-isystem") ||
        !(sys::fs::equivalent(Path, Cuda.Include) ||
          sys::fs::equivalent(Path, Cuda.CcclInclude)))
      Result.ClangFlags.push_back(Flag.str());
  }
  for (const std::string &Path : {Cuda.Include, Cuda.CcclInclude})
    // Moving /usr/include forward would break #include_next.
    if (!Path.empty() && Path != "/usr/include") {
      Result.ToolkitIncludes.push_back(Path);
      Result.ClangFlags.push_back("-isystem" + Path);
    }
}

static void addCudaFlags(const Toolkit &Cuda, const Target &GPU,
                         std::vector<std::string> &Out) {
  std::vector<std::string> Numbers;
  for (Arch A : GPU.Archs)
    Numbers.push_back(utostr(A.Number * 10ULL));
  Numbers.erase(llvm::unique(Numbers), Numbers.end());
  std::string SdkVersion = !KnowsNewToolkits && Cuda.Version.atLeast(12, 3)
                               ? "12.3"
                               : Cuda.Version.name();
  // Kernels test for a least architecture, so the newest sees the most code.
  Arch Newest = *llvm::max_element(GPU.Archs, [](Arch A, Arch B) {
    return std::tie(A.Number, A.Suffix) < std::tie(B.Number, B.Suffix);
  });
  if (HasBrokenPackIndexing)
    Out.insert(Out.end(),
               {"-U__cpp_pack_indexing", "-Wno-builtin-macro-redefined"});
  Out.insert(Out.end(),
             {"--cuda-path=" + sys::path::parent_path(Cuda.Include).str(),
              "--offload-arch=" + nearestInClang(Newest).name(),
              "--no-cuda-version-check", "-nocudalib",
              // Without the device library, the driver does not pass this on.
              "-Xclang", "-target-sdk-version=" + SdkVersion,
              // Lets device code launch kernels.
              "-fgpu-rdc", "-U__CUDA_ARCH_LIST__",
              "-D__CUDA_ARCH_LIST__=" + join(Numbers, ",")});
}

static void addNvccDialect(const Toolkit &Cuda, std::vector<std::string> &Out) {
  Out.insert(Out.end(),
             {"-D__CUDACC_VER_MAJOR__=" + utostr(Cuda.Version.Major),
              "-D__CUDACC_VER_MINOR__=" + utostr(Cuda.Version.Minor),
              "-D__CUDACC_VER_BUILD__=0",
              "-D__CUDA_API_VER_MAJOR__=" + utostr(Cuda.Version.Major),
              "-D__CUDA_API_VER_MINOR__=" + utostr(Cuda.Version.Minor),
              "-fgnu-keywords", "--include=" + dialectHeader()});
}

/// Has Clang use the standard library of a GCC that is not the system's.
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

Expected<Translation> translateCommand(const DatabaseEntry &Entry,
                                       const TranslateOptions &Options) {
  Translation Result;
  CompileFlags Flags;
  std::string Compiler;
  if (!Entry.Arguments.empty()) {
    Expected<PlainCommand> Plain =
        expandCommand(Entry.Arguments, Entry.Directory);
    if (!Plain)
      return Plain.takeError();
    Result.OriginalCommand = std::move(Plain->Arguments);
    Result.IsNvcc = Plain->IsNvcc;
    Compiler = Result.OriginalCommand.front();
    if (sys::path::has_parent_path(Compiler))
      Compiler = absolutePath(Entry.Directory, Compiler);
    ArrayRef<std::string> Args = ArrayRef(Result.OriginalCommand).drop_front();
    if (Result.IsNvcc)
      readNvccFlags(Args, Entry.Directory, sys::path::stem(Compiler) != "nvcc",
                    Flags);
    else
      readHostFlags(Args, Entry.Directory, Flags);
  }
  if (Error Problem = readExtraFlags(Options, Flags))
    return Problem;

  StringRef Language =
      languageOf(Entry, Flags.Language, sys::path::filename(Compiler));
  Result.IsCuda = Language == "cuda";
  bool LikeNvcc = Result.IsNvcc || Compiler.empty();
  Expected<Toolkit> Found =
      findToolkit(Options.CudaPath.empty() ? Flags.CudaPath : Options.CudaPath,
                  Result.IsNvcc ? Compiler : "");
  if (!Found && Result.IsCuda)
    return Found.takeError();
  Toolkit Cuda = expectedToOptional(std::move(Found)).value_or(Toolkit());
  Result.ToolkitRoot = Cuda.Root;
  if (!Result.IsCuda)
    Flags.Archs.clear();
  if (Error Problem = targetOf(Flags, Cuda, Options).moveInto(Result.GPU))
    return Problem;

  std::vector<std::string> &Out = Result.ClangFlags;
  Out = {"-x", Language.str()};
  // One list of flags may serve both C and C++ files.
  if (!Flags.Standard.empty() &&
      StringRef(Flags.Standard).contains("++") == (Language != "c"))
    Out.push_back("-std=" + Flags.Standard);
  addLibraryOf(Result.IsNvcc ? Flags.HostCompiler : Compiler, Out);
  if (Result.IsCuda)
    addCudaFlags(Cuda, Result.GPU, Out);
  if (Result.IsCuda && LikeNvcc)
    addNvccDialect(Cuda, Out);
  // Clang always has these two, and code that is given no flags may need them.
  if (Result.IsCuda && Compiler.empty())
    Out.insert(Out.end(), {"-D__CUDACC_EXTENDED_LAMBDA__",
                           "-D__CUDACC_RELAXED_CONSTEXPR__"});
  addWithToolkit(Flags.Kept, Result.IsCuda || LikeNvcc ? Cuda : Toolkit(),
                 Result);
  Out.push_back("-idirafter" + fallbackHeaderDirectory());
  Result.UnknownFlags = std::move(Flags.Unknown);
  return Result;
}

} // namespace launchlint
