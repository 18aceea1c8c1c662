//===- Toolkit.cpp - Finds the CUDA Toolkit -------------------------------===//
//
// Answers are remembered, as every entry of a database asks the same question.
//
//===----------------------------------------------------------------------===//

#include "Commands/Toolkit.h"
#include "Commands/Installation.h"
#include "Commands/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"
#include <mutex>
#include <optional>

using namespace llvm;

namespace launchlint {

static ToolkitVersion readVersion(const std::string &Include) {
  auto Header = MemoryBuffer::getFile(Include + "/cuda.h");
  if (!Header)
    return {};
  StringRef Rest = (*Header)->getBuffer().split("#define CUDA_VERSION").second;
  unsigned Number = 0;
  if (Rest.ltrim().take_while(isDigit).getAsInteger(10, Number))
    return {};
  return {Number / 1000, Number % 1000 / 10};
}

StringRef Toolkit::folderOf(StringRef Header) const {
  for (const std::string &Folder : Includes)
    if (sys::fs::exists(Folder + "/" + Header))
      return Folder;
  return {};
}

/// The paths of the entries whose names begin with Prefix, sorted.
static std::vector<std::string> entriesOf(const Twine &Directory,
                                          StringRef Prefix = "") {
  std::vector<std::string> Paths;
  std::error_code Failed;
  for (sys::fs::directory_iterator It(Directory, Failed), End;
       It != End && !Failed; It.increment(Failed))
    if (sys::path::filename(It->path()).starts_with(Prefix))
      Paths.push_back(It->path());
  llvm::sort(Paths);
  return Paths;
}

/// The other folders of headers that belong to the toolkit in Root.
static std::vector<std::string> companionsOf(StringRef Root) {
  StringRef Above = sys::path::parent_path(Root);
  StringRef Name = sys::path::filename(Root);
  std::vector<std::string> Roots;
  // The wheels of CUDA 12 have a folder each; those of CUDA 13 share "cu13".
  if (Name == "cuda_runtime")
    copy_if(entriesOf(Above), std::back_inserter(Roots), [&](StringRef Wheel) {
      return Wheel != Root &&
             !sys::fs::exists(Wheel + "/include/cuda_runtime.h");
    });
  // The HPC SDK keeps cuBLAS and its kin apart.
  else if (Name == "cuda")
    Roots = {(Above + "/math_libs").str()};
  else if (sys::path::filename(Above) == "cuda")
    Roots = {(sys::path::parent_path(Above) + "/math_libs/" + Name).str()};
  for (std::string &Folder : Roots)
    Folder += "/include";
  return Roots;
}

static std::optional<Toolkit> toolkitWith(StringRef Root,
                                          const std::string &Include) {
  if (!sys::fs::exists(Include + "/cuda_runtime.h"))
    return std::nullopt;
  Toolkit Cuda{Root.str(), {Include, Include + "/cccl"}};
  append_range(Cuda.Includes, companionsOf(Root));
  erase_if(Cuda.Includes,
           [](StringRef Folder) { return !sys::fs::is_directory(Folder); });
  if (sys::fs::can_execute(Root + "/bin/nvcc"))
    Cuda.Nvcc = Cuda.Root + "/bin/nvcc";
  Cuda.Version = readVersion(Include);
  return Cuda;
}

static std::optional<Toolkit> toolkitAt(StringRef Path);

static std::optional<Toolkit> newestOf(ArrayRef<std::string> Paths) {
  std::optional<Toolkit> Newest;
  for (const std::string &Path : Paths) {
    std::optional<Toolkit> Cuda = toolkitAt(Path);
    if (Cuda && (!Newest || Cuda->Version.atLeast(Newest->Version.Major,
                                                  Newest->Version.Minor)))
      Newest = Cuda;
  }
  return Newest;
}

/// Path is a toolkit's top folder, or the one that holds its headers.
static std::optional<Toolkit> toolkitAt(StringRef Path) {
  if (Path.empty())
    return std::nullopt;
  std::string Top = canonicalPath("", Path);
  bool IsArm = Triple(sys::getProcessTriple()).isAArch64();
  for (StringRef Below :
       {"", IsArm ? "/targets/sbsa-linux" : "/targets/x86_64-linux",
        "/targets/aarch64-linux", "/targets/sbsa-linux"})
    if (auto Cuda = toolkitWith(Top, (Top + Below + "/include").str()))
      return Cuda;
  StringRef Root = Top;
  if (Root.consume_back("/include") &&
      sys::path::parent_path(Root).ends_with("/targets"))
    Root = sys::path::parent_path(sys::path::parent_path(Root));
  return toolkitWith(Root, Top);
}

/// Path is a Python environment, its site-packages, or the nvidia/ in that.
static std::optional<Toolkit> wheelsIn(StringRef Path) {
  if (Path.empty())
    return std::nullopt;
  std::vector<std::string> Packages{Path.str(), (Path + "/nvidia").str()};
  // Red Hat's Python puts wheels that hold binaries into lib64/.
  for (StringRef Lib : {"/lib", "/lib64"})
    for (const std::string &Python : entriesOf(Path + Lib, "python3"))
      for (StringRef Below : {"/site-packages/nvidia", "/dist-packages/nvidia"})
        Packages.push_back((Python + Below).str());
  for (const std::string &Folder : Packages)
    if (sys::path::filename(canonicalPath("", Folder)) == "nvidia")
      if (auto Cuda = newestOf(entriesOf(Folder, "cu")))
        return Cuda;
  return std::nullopt;
}

/// The folder above the bin/ that holds a program; empty if there is none.
static std::string prefixOf(StringRef Program, bool FollowLinks) {
  std::string Path = findTool(Program, Trust::AnyProgram);
  if (FollowLinks && !Path.empty())
    Path = canonicalPath("", Path);
  return sys::path::parent_path(sys::path::parent_path(Path)).str();
}

static std::optional<Toolkit> toolkitOf(StringRef Compiler,
                                        StringRef Version = "") {
  for (bool FollowLinks : {true, false}) {
    std::string Prefix = prefixOf(Compiler, FollowLinks);
    if (auto Cuda = toolkitAt(Prefix))
      return Cuda;
    // The HPC SDK has compilers/ and cuda/ side by side.
    if (StringRef Kit = Prefix; Kit.consume_back("/compilers")) {
      if (auto Cuda = toolkitAt((Kit + "/cuda/" + Version).str()))
        return Cuda;
      return newestOf(entriesOf(Kit + "/cuda"));
    }
  }
  return std::nullopt;
}

static std::optional<Toolkit> searchUsualPlaces() {
  auto Variable = [](StringRef Name) {
    return sys::Process::GetEnv(Name).value_or("");
  };
  for (StringRef Name : {"CUDA_PATH", "CUDA_HOME", "CUDAToolkit_ROOT"})
    if (auto Cuda = toolkitAt(Variable(Name)))
      return Cuda;
  if (auto Cuda = toolkitOf("nvcc"))
    return Cuda;
  for (const std::string &Path :
       std::vector<std::string>{Variable("CONDA_PREFIX"), "/usr/local/cuda",
                                "/opt/cuda", "/usr", installPrefix()})
    if (auto Cuda = toolkitAt(Path))
      return Cuda;
  if (auto Cuda = newestOf(entriesOf("/usr/local", "cuda-")))
    return Cuda;
  // Where scripts/setup installs one.
  std::string Data = Variable("XDG_DATA_HOME");
  if (Data.empty())
    Data = Variable("HOME") + "/.local/share";
  if (auto Cuda = newestOf(entriesOf(Data + "/launchlint", "cuda-")))
    return Cuda;
  // The first is the environment that launchlint's own wheel is in, active or
  // not.
  for (const std::string &Path : std::vector<std::string>{
           installPrefix(), Variable("VIRTUAL_ENV"), Variable("CONDA_PREFIX"),
           prefixOf("python3", /*FollowLinks=*/false),
           Variable("HOME") + "/.local", "/usr/local"})
    if (auto Cuda = wheelsIn(Path))
      return Cuda;
  return std::nullopt;
}

Expected<Toolkit> findToolkit(StringRef Path, const ToolkitHints &Hints) {
  static std::mutex Lock;
  static StringMap<std::optional<Toolkit>> Known;
  std::scoped_lock Guard(Lock);
  std::optional<Toolkit> &Cuda = Known[join_items(
      '\n', Path, Hints.Compiler, Hints.Version, Hints.Include)];
  if (!Cuda)
    Cuda = Path.empty() ? toolkitOf(Hints.Compiler, Hints.Version)
                        : toolkitAt(Path);
  if (!Cuda)
    Cuda = Path.empty() ? toolkitAt(Hints.Include) : wheelsIn(Path);
  if (!Cuda && !Path.empty())
    return createStringError("'" + Path +
                             "' is not a CUDA Toolkit: it has no "
                             "include/cuda_runtime.h");
  if (!Cuda)
    Cuda = searchUsualPlaces();
  if (!Cuda)
    return createStringError(
        "cannot find a CUDA Toolkit; install one (no GPU is needed), and put "
        "nvcc on PATH, set CUDA_PATH or pass --cuda-path");
  return *Cuda;
}

std::vector<Arch> expandArchKeyword(const Toolkit &Cuda, StringRef Keyword,
                                    Trust Allowed) {
  std::vector<std::string> Command{Cuda.Nvcc, "--list-gpu-arch"};
  if (Keyword == "native")
    Command = {Cuda.Root + "/bin/__nvcc_device_query"};
  SmallVector<StringRef> Words;
  if (!findTool(Command.front(), Allowed).empty())
    if (const ToolOutput &Answer = runTool(Command); Answer.Succeeded)
      SplitString(Answer.Text, Words, ", \r\n");
  std::vector<Arch> Archs;
  for (StringRef Word : Words)
    if (auto Parsed = expectedToOptional(parseCompilerArch(Word)))
      Archs.push_back(*Parsed);
  llvm::sort(Archs, [](Arch A, Arch B) { return A.Number < B.Number; });
  // "all-major" keeps the oldest architecture, major or not.
  if (Keyword == "all-major" && !Archs.empty())
    Archs.erase(std::remove_if(Archs.begin() + 1, Archs.end(),
                               [](Arch A) { return A.Number % 10 != 0; }),
                Archs.end());
  return Archs;
}

} // namespace launchlint
