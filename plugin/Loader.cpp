//===- Loader.cpp - Loads a plugin only into the Clang it was built for ---===//
//
// Clang's ABI changes with each major version. In the wrong one, a plugin
// fails on a mangled name or crashes. So the file that users load is this one,
// which needs nothing of LLVM: it asks its host for the version, and only then
// loads the real library, LAUNCHLINT_LIBRARY, from a path relative to itself.
//
//===----------------------------------------------------------------------===//

#include "Support/BuildInfo.h"
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <string>

/// A build that asked for the lint must not pass without it.
[[noreturn]] static void refuse(const std::string &Why) {
  std::fprintf(stderr, "launchlint: error: %s\n", Why.c_str());
  std::_Exit(1);
}

static void checkHost(const std::string &Self) {
  std::string Wanted = std::to_string(LAUNCHLINT_LLVM_MAJOR);
  std::string Built = "launchlint " LAUNCHLINT_VERSION " in '" + Self +
                      "' was built for Clang " + Wanted;
  // clang::getClangFullVersion(), as libstdc++ mangles it.
  auto *FullVersion = reinterpret_cast<std::string (*)()>(
      dlsym(RTLD_DEFAULT, "_ZN5clang19getClangFullVersionB5cxx11Ev"));
  if (!FullVersion)
    refuse(Built + ", and this program does not export Clang's functions to "
                   "plugins; use the one in " LAUNCHLINT_LLVM_BINDIR);
  std::string Found = FullVersion();
  if (Found.find("clang version " + Wanted + ".") == std::string::npos)
    refuse(
        Built + ", but is loaded into " + Found.substr(0, Found.find(" (")) +
        "; use Clang " + Wanted +
        ", rebuild launchlint for this Clang, or run the launchlint command, "
        "which works beside any compiler");
}

[[gnu::constructor]] static void loadLibrary() {
  Dl_info Info;
  char Resolved[PATH_MAX];
  if (!dladdr(reinterpret_cast<void *>(&loadLibrary), &Info) ||
      !realpath(Info.dli_fname, Resolved))
    refuse("the plugin cannot find its own path");
  std::string Self = Resolved;
  checkHost(Self);
  std::string Library =
      Self.substr(0, Self.rfind('/') + 1) + LAUNCHLINT_LIBRARY;
  if (!dlopen(Library.c_str(), RTLD_NOW))
    refuse("'" + Self + "' cannot load the rest of launchlint: " + dlerror());
}
