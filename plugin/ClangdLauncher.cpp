//===- ClangdLauncher.cpp - The launchlint-clangd program -----------------===//
//
// Finds a clangd that shares our libclang-cpp, and becomes that clangd with
// the plugin preloaded. Nothing stands between the editor and clangd
// afterwards.
//
//===----------------------------------------------------------------------===//

#include "Support/BuildInfo.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/raw_ostream.h"
#include <fcntl.h>
#include <unistd.h>

using namespace llvm;

static constexpr StringLiteral ChoiceOption = "--launchlint-clangd=";

static std::string majorVersion() { return utostr(LAUNCHLINT_LLVM_MAJOR); }

/// The name of the libclang-cpp that a program loads; empty if it loads none.
static std::string clangLibraryOf(const object::ObjectFile &Program) {
  for (const object::SectionRef &Section : Program.sections()) {
    if (expectedToOptional(Section.getName()) != ".dynstr")
      continue;
    StringRef Names = expectedToOptional(Section.getContents()).value_or("");
    for (StringRef Name : split(Names, '\0'))
      if (Name.starts_with("libclang-cpp.so"))
        return Name.str();
  }
  return {};
}

/// Why the plugin cannot be loaded into a program; empty if it can.
static std::string whyUnfit(StringRef Path) {
  if (!sys::fs::can_execute(Path))
    return "does not exist or cannot be run";
  auto Program = expectedToOptional(object::ObjectFile::createObjectFile(Path));
  if (!Program)
    return "is a script; name the program that it starts";
  std::string Library = clangLibraryOf(*Program->getBinary());
  if (Library.empty())
    return "does not use a shared libclang-cpp, so it can load no plugin "
           "(the clangd that editors download is built that way)";
  StringRef Version = StringRef(Library).split(".so.").second;
  if (Version.take_while(isDigit) != majorVersion())
    return ("belongs to LLVM " + Version +
            ", and launchlint was built for LLVM " + majorVersion())
        .str();
  return {};
}

static std::vector<std::string> candidates(StringRef Chosen, StringRef Self) {
  auto OnPath = [](StringRef Name) {
    ErrorOr<std::string> Found = sys::findProgramByName(Name);
    return Found ? *Found : Name.str();
  };
  if (!Chosen.empty())
    return {OnPath(Chosen)};
  std::vector<std::string> Paths{LAUNCHLINT_LLVM_BINDIR "/clangd",
                                 OnPath("clangd-" + majorVersion()),
                                 OnPath("clangd")};
  // Users may link this program to the name "clangd".
  erase_if(Paths, [&](StringRef Path) {
    return !sys::fs::exists(Path) || sys::fs::equivalent(Path, Self);
  });
  return Paths;
}

static Expected<std::string> findClangd(StringRef Chosen, StringRef Self) {
  std::string Reasons;
  for (const std::string &Path : candidates(Chosen, Self)) {
    std::string Why = whyUnfit(Path);
    if (Why.empty())
      return Path;
    Reasons += "'" + Path + "' " + Why + ". ";
  }
  return createStringError(
      (Reasons.empty() ? "found no clangd. " : Reasons) + "Install clangd-" +
      majorVersion() + " from Debian or clang-tools " + majorVersion() +
      " from conda-forge, or name one with " + ChoiceOption + "PATH");
}

/// Editors hide a server's standard error, so they get the message over LSP.
static int fail(const Twine &Why, bool IsServer) {
  std::string Text = ("launchlint-clangd: error: " + Why).str();
  errs() << Text << '\n';
  if (IsServer && !sys::Process::StandardOutIsDisplayed()) {
    std::string Body;
    raw_string_ostream(Body) << json::Value(json::Object{
        {"jsonrpc", "2.0"},
        {"method", "window/showMessage"},
        {"params",
         json::Object{
             {"type", 1},
             {"message", json::isUTF8(Text) ? Text : json::fixUTF8(Text)}}}});
    outs() << "Content-Length: " << Body.size() << "\r\n\r\n" << Body;
  }
  return 2;
}

int main(int Count, char **Words) {
  std::string Chosen = sys::Process::GetEnv("LAUNCHLINT_CLANGD").value_or("");
  std::vector<char *> Args{nullptr};
  bool IsServer = true;
  bool WantsVersion = false;
  for (char *Word : ArrayRef(Words, Count).drop_front()) {
    StringRef Arg = Word;
    if (Arg.consume_front(ChoiceOption)) {
      Chosen = Arg;
      continue;
    }
    StringRef Name = Arg.ltrim('-').split('=').first;
    WantsVersion |= Name == "version";
    IsServer &= !is_contained({"version", "help", "check"}, Name);
    Args.push_back(Word);
  }
  Args.push_back(nullptr);

  std::string Self = sys::fs::getMainExecutable(
      Words[0], reinterpret_cast<void *>(&majorVersion));
  Expected<std::string> Clangd = findClangd(Chosen, Self);
  if (!Clangd)
    return fail(toString(Clangd.takeError()), IsServer);
  Args.front() = Clangd->data();
  // Editors read clangd's version from standard output.
  if (WantsVersion)
    errs() << "launchlint-clangd " LAUNCHLINT_VERSION ", running " << *Clangd
           << '\n';

  // LD_PRELOAD has no way to quote a space or a colon, so the library's folder
  // is named by an open file.
  std::string Folder =
      (sys::path::parent_path(sys::path::parent_path(Self)) + "/lib/launchlint")
          .str();
  int File = open(Folder.c_str(), O_RDONLY | O_DIRECTORY);
  if (File < 0 || faccessat(File, "clangd.so", R_OK, 0))
    return fail("cannot read '" + Folder + "/clangd.so': " + sys::StrError(),
                IsServer);
  std::string Preload = sys::Process::GetEnv("LD_PRELOAD").value_or("") +
                        ":/proc/self/fd/" + itostr(File) + "/clangd.so";
  setenv("LD_PRELOAD", Preload.c_str(), /*overwrite=*/1);
  execv(Clangd->c_str(), Args.data());
  return fail("cannot run '" + *Clangd + "': " + sys::StrError(), IsServer);
}
