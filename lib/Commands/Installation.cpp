//===- Installation.cpp - Files that launchlint needs to parse ------------===//
//
// Clang's headers must be of the same version as the library that parses them.
//
//===----------------------------------------------------------------------===//

#include "Commands/Installation.h"
#include "Commands/Paths.h"
#include "clang/Basic/Version.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include <dlfcn.h>

using namespace llvm;

namespace launchlint {

/// The program or library that holds a function.
static std::string fileHolding(void *Function) {
  Dl_info Info;
  // The name of the main program is only what it was started as.
  if (dladdr(Function, &Info) && StringRef(Info.dli_fname).contains(".so") &&
      sys::fs::is_regular_file(Info.dli_fname))
    return canonicalPath("", Info.dli_fname);
  return sys::fs::getMainExecutable("launchlint", Function);
}

static std::string ownFile() {
  return fileHolding(reinterpret_cast<void *>(&ownFile));
}

static std::string clangLibrary() {
  return fileHolding(reinterpret_cast<void *>(&clang::getClangFullVersion));
}

static std::string prefixOf(StringRef File) {
  return sys::path::parent_path(sys::path::parent_path(File)).str();
}

const std::string &installPrefix() {
  static const std::string Prefix = prefixOf(ownFile());
  return Prefix;
}

static std::string findResourceDirectory() {
  const std::string Major = CLANG_VERSION_MAJOR_STRING;
  // The wheel shares its prefix with other packages, so it keeps the headers
  // where they overwrite no Clang's. The tarball has them in lib/clang/.
  std::vector<std::string> Prefixes{installPrefix() + "/share/launchlint",
                                    prefixOf(clangLibrary()),
                                    installPrefix(),
                                    "/usr/lib/llvm-" + Major,
                                    "/usr/lib/llvm" + Major,
                                    "/usr"};
  for (const std::string &Name : {"clang-" + Major, std::string("clang")})
    if (auto Program = sys::findProgramByName(Name))
      Prefixes.push_back(prefixOf(canonicalPath("", *Program)));
  for (const std::string &Prefix : Prefixes)
    for (StringRef Lib : {"/lib/clang/", "/lib64/clang/"}) {
      std::string Directory = (Prefix + Lib + Major).str();
      if (sys::fs::exists(Directory +
                          "/include/__clang_cuda_runtime_wrapper.h"))
        return Directory;
    }
  return {};
}

const std::string &clangResourceDirectory() {
  static const std::string Directory = findResourceDirectory();
  return Directory;
}

std::string clangProgram() {
  return prefixOf(sys::path::parent_path(clangResourceDirectory())) +
         "/bin/clang++";
}

std::string dialectHeader() {
  return installPrefix() + "/share/launchlint/include/nvcc_dialect.h";
}

bool isOwnInclude(StringRef Flag) {
  return Flag == IncludeRuntime ||
         (Flag.consume_front("--include=") && Flag == dialectHeader());
}

std::string fallbackHeaderDirectory() {
  return installPrefix() + "/share/launchlint/include/fallback";
}

std::string lightHeadersFlag() {
  return "-isystem" + installPrefix() + "/share/launchlint/include/light";
}

Error checkInstallation() {
  if (clangResourceDirectory().empty())
    return createStringError(
        "cannot find the headers of Clang " CLANG_VERSION_MAJOR_STRING
        "; install clang-" CLANG_VERSION_MAJOR_STRING " or put it on PATH");
  if (!sys::fs::exists(dialectHeader()))
    return createStringError("cannot find '" + dialectHeader() +
                             "'; keep share/ beside the program's bin/");
  return Error::success();
}

const std::string &buildIdentity() {
  static const std::string Identity = [] {
    std::string Text = clang::getClangFullVersion();
    for (const std::string &File : {ownFile(), clangLibrary()}) {
      sys::fs::file_status Status;
      if (sys::fs::status(File, Status))
        continue;
      auto Time = Status.getLastModificationTime().time_since_epoch().count();
      Text += (" " + Twine(Status.getSize()) + " " + Twine(Time)).str();
    }
    return Text;
  }();
  return Identity;
}

} // namespace launchlint
