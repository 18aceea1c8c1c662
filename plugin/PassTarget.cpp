//===- PassTarget.cpp - The target, as one compiler pass sees it ----------===//
//
// Clang 22 gives every pass __CUDA_ARCH_LIST__, which reads 520 both for sm_52
// and when nothing was asked for. Older versions tell the host pass nothing.
// In those cases the answer is in the driver's command line.
//
//===----------------------------------------------------------------------===//

#include "PassTarget.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/Basic/TargetOptions.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/MemoryBuffer.h"
#include <unistd.h>

using namespace clang;

namespace launchlint {

/// What Clang compiles for when it is given no architecture.
static constexpr unsigned ClangDefaultArch = 52;

static std::optional<Arch> readArch(StringRef Text) {
  return llvm::expectedToStdOptional(parseCompilerArch(Text));
}

/// The value that -D gave a macro.
static std::optional<StringRef> commandLineMacro(const Preprocessor &PP,
                                                 StringRef Name) {
  for (const auto &[Text, IsUndef] :
       llvm::reverse(PP.getPreprocessorOpts().Macros))
    if (auto [Defined, Value] = StringRef(Text).split('='); Defined == Name)
      return IsUndef ? std::nullopt : std::optional(Value);
  return std::nullopt;
}

/// The architectures that a command line of Clang's driver names.
static std::vector<Arch> archsInFlags(ArrayRef<const char *> Flags) {
  std::vector<StringRef> Names;
  for (StringRef Flag : Flags) {
    if (Flag.consume_front("--offload-arch=") ||
        Flag.consume_front("--cuda-gpu-arch="))
      llvm::append_range(Names, llvm::split(Flag, ','));
    else if (Flag.consume_front("--no-offload-arch=") ||
             Flag.consume_front("--no-cuda-gpu-arch="))
      llvm::erase_if(Names, [&](StringRef Name) {
        return Flag == "all" || is_contained(llvm::split(Flag, ','), Name);
      });
  }
  std::vector<Arch> Archs;
  for (StringRef Name : Names)
    if (std::optional<Arch> Known = readArch(Name))
      Archs.push_back(*Known);
  return Archs;
}

/// The driver runs a pass in its own process or in a child.
static std::vector<Arch> archsOfDriver() {
  for (pid_t Process : {getpid(), getppid()}) {
    auto File = llvm::MemoryBuffer::getFileAsStream("/proc/" + Twine(Process) +
                                                    "/cmdline");
    if (!File)
      break;
    SmallVector<const char *> Words;
    for (StringRef Word : llvm::split((*File)->getBuffer(), '\0'))
      if (!Word.empty())
        Words.push_back(Word.data());
    llvm::BumpPtrAllocator Storage;
    llvm::consumeError(
        llvm::cl::ExpansionContext(Storage, llvm::cl::TokenizeGNUCommandLine)
            .expandResponseFiles(Words));
    if (!is_contained(Words, StringRef("-cc1")))
      return archsInFlags(Words);
  }
  return {};
}

std::optional<Arch> archOfPass(const Preprocessor &PP) {
  if (!PP.getLangOpts().CUDAIsDevice)
    return std::nullopt;
  return readArch(PP.getTargetInfo().getTargetOpts().CPU);
}

std::vector<Arch> archsOfBuild(const Preprocessor &PP, bool AskDriver) {
  std::vector<Arch> Archs;
  // The list has no suffixes, but it alone knows what "native" stands for.
  std::vector<Arch> Named = AskDriver ? archsOfDriver() : std::vector<Arch>();
  StringRef List = commandLineMacro(PP, "__CUDA_ARCH_LIST__").value_or("");
  for (StringRef Item : llvm::split(List, ','))
    if (unsigned Number = 0; to_integer(Item, Number) && Number)
      Archs.push_back({Number / 10});
  auto IsNamed = [&](Arch Listed) {
    return llvm::any_of(Named,
                        [&](Arch A) { return A.Number == Listed.Number; });
  };
  if (!Named.empty() && llvm::all_of(Archs, IsNamed))
    return Named;
  if (std::optional<Arch> Own = archOfPass(PP); Own && Archs.size() < 2)
    Archs = {*Own};
  if (Archs.size() == 1 && Archs.front().Number == ClangDefaultArch)
    Archs.clear();
  return Archs;
}

/// Clang's own idea of the version stops at the newest toolkit that it knows.
static ToolkitVersion toolkitOf(Preprocessor &PP) {
  for (StringRef Name : {"CUDART_VERSION", "CUDA_VERSION"}) {
    const MacroInfo *Macro = PP.getMacroInfo(PP.getIdentifierInfo(Name));
    unsigned Number = 0;
    if (Macro && Macro->getNumTokens() == 1 &&
        llvm::to_integer(PP.getSpelling(Macro->tokens().front()), Number))
      return {Number / 1000, Number % 1000 / 10};
  }
  const llvm::VersionTuple &SDK = PP.getTargetInfo().getSDKVersion();
  return {SDK.getMajor(), SDK.getMinor().value_or(0)};
}

Target targetOfBuild(std::vector<Arch> Archs, const Settings &Options,
                     Preprocessor &PP) {
  Target GPU{std::move(Archs), toolkitOf(PP)};
  if (!Options.Archs.empty())
    GPU.Archs = Options.Archs;
  GPU.Assumed = GPU.Archs.empty();
  if (GPU.Assumed)
    GPU.Archs = {GPU.Toolkit.defaultArch()};
  return GPU;
}

} // namespace launchlint
