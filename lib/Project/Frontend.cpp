//===- Frontend.cpp - Runs Clang on one file ------------------------------===//
//
// Warnings are off, those that Clang counts as errors included: the project's
// own compiler judges the code. An error counts only if it may have cost part
// of the syntax tree.
//
//===----------------------------------------------------------------------===//

#include "Project/Frontend.h"
#include "Project/Installation.h"
#include "Source/Locations.h"

#include "clang/Basic/DiagnosticDriver.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Tooling/Tooling.h"

using namespace clang;

namespace launchlint {

static bool isHarmless(unsigned Id) {
  switch (Id) {
  // Flags of another compiler or machine.
  case diag::err_drv_unknown_argument:
  case diag::err_drv_unknown_argument_with_suggestion:
  case diag::err_drv_unsupported_opt:
  case diag::err_drv_unsupported_opt_for_target:
  case diag::err_drv_unsupported_option_argument:
  case diag::err_drv_invalid_value:
  // A call across host and device, which nvcc allows in more places.
  case diag::err_ref_bad_target:
  // A #pragma unroll that nvcc ignores.
  case diag::err_pragma_loop_precedes_nonloop:
  case diag::err_pragma_loop_invalid_argument_type:
  case diag::err_pragma_loop_compatibility:
    return true;
  default:
    return false;
  }
}

namespace {

class ErrorCollector : public DiagnosticConsumer {
public:
  ErrorCollector(ParseErrors &Errors, Repairs &Wanted)
      : Errors(Errors), Wanted(Wanted) {}

  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    constexpr unsigned MaxMessages = 3;
    bool IsAboutStandard = Info.getID() == diag::err_drv_invalid_value &&
                           messageOf(Info).find("-std") != std::string::npos;
    if (Level < DiagnosticsEngine::Error ||
        (isHarmless(Info.getID()) && !IsAboutStandard &&
         !deviceFunctionNamedByHost(Info)))
      return;
    Wanted.consider(Info);
    if (++Errors.Count > MaxMessages)
      return;
    std::string Text = messageOf(Info);
    if (Info.hasSourceManager() && Info.getLocation().isValid()) {
      const SourceManager &SM = Info.getSourceManager();
      if (Location At = locate(Info.getLocation(), SM); At.isValid())
        Text = (At.File + ":" + Twine(At.Line) + ":" + Twine(At.Column) + ": " +
                Text)
                   .str();
      if (Errors.Count == 1)
        Errors.BeginsWithSyntaxError = Info.getID() < diag::DIAG_START_AST &&
                                       !SM.isInSystemHeader(Info.getLocation());
    }
    Errors.Messages.push_back(std::move(Text));
  }

private:
  static std::string messageOf(const Diagnostic &Info) {
    SmallString<256> Text;
    Info.FormatDiagnostic(Text);
    return std::string(Text);
  }

  ParseErrors &Errors;
  Repairs &Wanted;
};

class ActionRunner : public tooling::FrontendActionFactory {
public:
  ActionRunner(llvm::function_ref<void(CompilerInvocation &)> Adjust,
               std::unique_ptr<FrontendAction> Action)
      : Adjust(Adjust), Action(std::move(Action)) {}

  std::unique_ptr<FrontendAction> create() override {
    return std::move(Action);
  }

  bool runInvocation(std::shared_ptr<CompilerInvocation> Invocation,
                     FileManager *Files,
                     std::shared_ptr<PCHContainerOperations> Operations,
                     DiagnosticConsumer *Consumer) override {
    Invocation->getFrontendOpts().DisableFree = true;
    Adjust(*Invocation);
    return FrontendActionFactory::runInvocation(
        std::move(Invocation), Files, std::move(Operations), Consumer);
  }

  bool hasRun() const { return !Action; }

private:
  llvm::function_ref<void(CompilerInvocation &)> Adjust;
  std::unique_ptr<FrontendAction> Action;
};

} // namespace

void runClang(ArrayRef<std::string> Flags, StringRef File,
              IntrusiveRefCntPtr<ParserFiles> Files,
              llvm::function_ref<void(CompilerInvocation &)> Adjust,
              std::unique_ptr<FrontendAction> Action, ParseErrors &Errors) {
  std::vector<std::string> Command{clangProgram(), "-resource-dir",
                                   clangResourceDirectory()};
  llvm::append_range(Command, Flags);
  Command.insert(Command.end(),
                 {"-fsyntax-only", "-Wno-everything", "-ferror-limit=0",
                  "-fno-spell-checking", "-fno-caret-diagnostics", File.str()});
  ErrorCollector Collector(Errors, Files->repairs());
  auto Manager = llvm::makeIntrusiveRefCnt<FileManager>(FileSystemOptions(),
                                                        std::move(Files));
  ActionRunner Runner(Adjust, std::move(Action));
  tooling::ToolInvocation Invocation(
      std::move(Command), &Runner, Manager.get(),
      std::make_shared<PCHContainerOperations>());
  Invocation.setDiagnosticConsumer(&Collector);
  Invocation.run();
  if (!Runner.hasRun() && !Errors.Count)
    Errors = {{"Clang rejects the flags; --verbose lists them"}, 1};
}

std::string flagFor(Pass Which) {
  return Which == Pass::Host ? "--cuda-host-only" : "--cuda-device-only";
}

} // namespace launchlint
