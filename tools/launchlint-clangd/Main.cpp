//===- Main.cpp - The launchlint-clangd program ---------------------------===//
//
// Finds a clangd, and starts it and the lint behind a proxy.
//
//===----------------------------------------------------------------------===//

#include "Protocol/Uri.h"
#include "Proxy.h"
#include "Support/BuildInfo.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include <csignal>
#include <unistd.h>

using namespace llvm;

namespace launchlint {

constexpr StringLiteral ChoiceOption = "--launchlint-clangd=";

static Expected<std::string> findClangd(StringRef Chosen, StringRef Self) {
  std::vector<std::string> Names{Chosen.str()};
  if (Chosen.empty()) {
    constexpr unsigned Oldest = 14, Newest = 30;
    Names = {LAUNCHLINT_LLVM_BINDIR "/clangd",
             "clangd-" + utostr(LAUNCHLINT_LLVM_MAJOR), "clangd"};
    for (unsigned Version = Newest; Version >= Oldest; --Version)
      Names.push_back("clangd-" + utostr(Version));
  }
  std::string Searched = sys::Process::GetEnv("PATH").value_or("");
  for (StringRef Name : Names)
    for (StringRef Folder : split(Searched, ':'))
      // Users may link this program to the name "clangd".
      if (ErrorOr<std::string> Path = sys::findProgramByName(Name, Folder);
          Path && sys::fs::can_execute(*Path) &&
          !sys::fs::equivalent(*Path, Self))
        return *Path;
  return createStringError(
      (Chosen.empty()
           ? "found no clangd"
           : "'" + Chosen.str() + "' does not exist or cannot be run") +
      ". Install clangd 14 or later, or name one with " + ChoiceOption +
      "PATH");
}

/// Editors hide a server's standard error, so they get the message over LSP.
static int fail(const Twine &Why, bool IsServer) {
  std::string Text = ("launchlint-clangd: error: " + Why).str();
  if (IsServer && !sys::Process::StandardOutIsDisplayed()) {
    Channel Editor(STDIN_FILENO, STDOUT_FILENO);
    showError(Editor, Text);
    Editor.flush();
  } else {
    errs() << Text << '\n';
  }
  return 2;
}

/// Runs 'clangd --check' with the command that an editor would give it.
static int check(StringRef File, std::vector<std::string> Clangd,
                 ArrayRef<std::string> LintCommand) {
  SmallString<256> Path(File), Folder;
  std::ignore = sys::fs::make_absolute(Path);
  sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
  Subprocess Lint(LintCommand);
  Lint.link().notify(
      "textDocument/didOpen",
      json::Object{{"textDocument", json::Object{{"uri", uriOfPath(Path)}}}});
  json::Object Answer = parseMessage(Lint.link().await().value_or(""));
  Lint.stop();
  const json::Object &Command =
      asObject(memberOf(Answer, {"params", "changes", Path}));
  if (!Command.empty() &&
      !sys::fs::createUniqueDirectory("launchlint-check", Folder)) {
    json::Object Entry{
        {"file", Path},
        {"directory", textOf(Command, {"workingDirectory"})},
        {"arguments", memberOf(Command, {"compilationCommand"})}};
    if (Error Problem = writeToOutput((Folder + "/compile_commands.json").str(),
                                      [&](raw_ostream &Out) {
                                        Out << json::Array{std::move(Entry)};
                                        return Error::success();
                                      }))
      return fail(toString(std::move(Problem)), /*IsServer=*/false);
    erase_if(Clangd, [](StringRef Word) {
      return Word.ltrim('-').starts_with("compile-commands-dir=");
    });
    Clangd.push_back(("--compile-commands-dir=" + Folder).str());
  }
  int Status = sys::ExecuteAndWait(Clangd.front(),
                                   SmallVector<StringRef>(ArrayRef(Clangd)));
  if (!Folder.empty())
    std::ignore = sys::fs::remove_directories(Folder);
  return Status;
}

static int run(ArrayRef<char *> Words) {
  std::string Chosen = sys::Process::GetEnv("LAUNCHLINT_CLANGD").value_or("");
  std::vector<std::string> Clangd(1), Arguments;
  StringMap<std::string> Given;
  for (size_t I = 1; I < Words.size(); ++I) {
    std::string Word = Words[I];
    if (Word == "--compile-commands-dir" || Word == "-compile-commands-dir")
      Word += std::string("=") + (++I < Words.size() ? Words[I] : "");
    auto [Name, Value] = StringRef(Word).ltrim('-').split('=');
    Given[Name] = Value;
    if (StringRef(Word).starts_with(ChoiceOption))
      Chosen = Value;
    else if (Arguments.push_back(Word); !Name.starts_with("launchlint-"))
      Clangd.push_back(Word);
  }
  bool IsServer = none_of(Given.keys(), [](StringRef Name) {
    return Name.starts_with("help") ||
           is_contained({"h", "version", "check", "lit-test"}, Name);
  });

  std::string Self = sys::fs::getMainExecutable(
      Words[0], reinterpret_cast<void *>(&findClangd));
  if (Error Problem = findClangd(Chosen, Self).moveInto(Clangd.front()))
    return fail(toString(std::move(Problem)), IsServer);
  std::vector<std::string> LintCommand{
      (sys::path::parent_path(Self) + "/launchlint").str(), "serve",
      Clangd.front(), "--"};
  append_range(LintCommand, Arguments);
  if (!sys::fs::can_execute(LintCommand.front()))
    return fail("cannot run '" + LintCommand.front() +
                    "'; keep the two programs in one folder",
                IsServer);
  // Editors read clangd's version from standard output.
  if (Given.contains("version"))
    errs() << "launchlint-clangd " LAUNCHLINT_VERSION ", running "
           << Clangd.front() << '\n';

  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGCHLD, SIG_DFL);
  if (std::string File = Given.lookup("check"); !File.empty())
    return check(File, std::move(Clangd), LintCommand);
  if (!IsServer) {
    replaceProcess(Clangd);
    return fail("cannot run '" + Clangd.front() + "': " + sys::StrError(),
                IsServer);
  }
  Subprocess Server(Clangd), Lint(LintCommand);
  Channel Editor(STDIN_FILENO, STDOUT_FILENO);
  return runProxy(Editor, Server, Lint);
}

} // namespace launchlint

int main(int Count, char **Words) {
  return launchlint::run({Words, static_cast<size_t>(Count)});
}
