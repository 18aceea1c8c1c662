//===- Toolkit.cpp - Finds the CUDA Toolkit -------------------------------===//
//
// Answers are remembered, as every entry of a database asks the same question.
//
//===----------------------------------------------------------------------===//

#include "Project/Toolkit.h"
#include "Project/Installation.h"
#include "Project/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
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

static std::optional<Toolkit> toolkitAt(StringRef Path) {
  if (Path.empty())
    return std::nullopt;
  Toolkit Cuda;
  Cuda.Root = canonicalPath("", Path);
  bool IsArm = Triple(sys::getProcessTriple()).isAArch64();
  for (StringRef Below :
       {"", IsArm ? "/targets/sbsa-linux" : "/targets/x86_64-linux",
        "/targets/aarch64-linux"}) {
    Cuda.Include = (Cuda.Root + Below + "/include").str();
    if (!sys::fs::exists(Cuda.Include + "/cuda_runtime.h"))
      continue;
    if (sys::fs::is_directory(Cuda.Include + "/cccl"))
      Cuda.CcclInclude = Cuda.Include + "/cccl";
    if (sys::fs::can_execute(Cuda.Root + "/bin/nvcc"))
      Cuda.Nvcc = Cuda.Root + "/bin/nvcc";
    Cuda.Version = readVersion(Cuda.Include);
    return Cuda;
  }
  return std::nullopt;
}

static std::optional<Toolkit> toolkitOf(StringRef Nvcc) {
  if (Nvcc.empty())
    return std::nullopt;
  auto Program = sys::findProgramByName(Nvcc);
  if (!Program || !sys::fs::exists(*Program))
    return std::nullopt;
  for (const std::string &Path : {canonicalPath("", *Program), *Program})
    if (auto Cuda =
            toolkitAt(sys::path::parent_path(sys::path::parent_path(Path))))
      return Cuda;
  return std::nullopt;
}

static std::optional<Toolkit> newestToolkitIn(const Twine &Directory) {
  std::optional<Toolkit> Newest;
  std::error_code Failed;
  for (sys::fs::directory_iterator It(Directory, Failed), End;
       It != End && !Failed; It.increment(Failed)) {
    if (!sys::path::filename(It->path()).starts_with("cuda-"))
      continue;
    std::optional<Toolkit> Cuda = toolkitAt(It->path());
    if (Cuda && (!Newest || Cuda->Version.atLeast(Newest->Version.Major,
                                                  Newest->Version.Minor)))
      Newest = Cuda;
  }
  return Newest;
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
  if (auto Cuda = newestToolkitIn("/usr/local"))
    return Cuda;
  // Where scripts/setup installs one.
  std::string Data = Variable("XDG_DATA_HOME");
  return newestToolkitIn(
      (Data.empty() ? Variable("HOME") + "/.local/share" : Data) +
      "/launchlint");
}

Expected<Toolkit> findToolkit(StringRef Path, StringRef Nvcc) {
  static std::mutex Lock;
  static StringMap<std::optional<Toolkit>> Known;
  std::scoped_lock Guard(Lock);
  std::optional<Toolkit> &Cuda = Known[(Path + "\n" + Nvcc).str()];
  if (!Cuda)
    Cuda = Path.empty() ? toolkitOf(Nvcc) : toolkitAt(Path);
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

ToolOutput runTool(ArrayRef<StringRef> Command) {
  SmallString<128> Output;
  if (!sys::fs::can_execute(Command.front()) ||
      sys::fs::createTemporaryFile("launchlint", "txt", Output))
    return {};
  FileRemover Remover(Output);
  constexpr unsigned Seconds = 20;
  int Status =
      sys::ExecuteAndWait(Command.front(), Command, std::nullopt,
                          {StringRef(), Output.str(), Output.str()}, Seconds);
  return {Status == 0, expectedToOptional(readText(Output)).value_or("")};
}

/// The architectures that a program of the toolkit prints, oldest first.
static std::vector<Arch> askForArchs(ArrayRef<StringRef> Command) {
  ToolOutput Answer = runTool(Command);
  SmallVector<StringRef> Words;
  if (Answer.Succeeded)
    SplitString(Answer.Text, Words, ", \r\n");
  std::vector<Arch> Archs;
  for (StringRef Word : Words)
    if (auto Parsed = expectedToOptional(parseCompilerArch(Word)))
      Archs.push_back(*Parsed);
  llvm::sort(Archs, [](Arch A, Arch B) { return A.Number < B.Number; });
  return Archs;
}

std::vector<Arch> expandArchKeyword(const Toolkit &Cuda, StringRef Keyword) {
  static std::mutex Lock;
  static StringMap<std::vector<Arch>> Known;
  std::scoped_lock Guard(Lock);
  auto [Entry, IsNew] = Known.try_emplace((Cuda.Root + "\n" + Keyword).str());
  std::vector<Arch> &Archs = Entry->second;
  if (!IsNew)
    return Archs;
  if (Keyword == "native")
    Archs = askForArchs({Cuda.Root + "/bin/__nvcc_device_query"});
  else
    Archs = askForArchs({Cuda.Nvcc, "--list-gpu-arch"});
  // "all-major" keeps the oldest architecture, major or not.
  if (Keyword == "all-major" && !Archs.empty())
    Archs.erase(std::remove_if(Archs.begin() + 1, Archs.end(),
                               [](Arch A) { return A.Number % 10 != 0; }),
                Archs.end());
  return Archs;
}

} // namespace launchlint
