//===- Frontend.cpp - Runs Clang on one file ------------------------------===//
//
// Warnings are off, those that Clang counts as errors included: the project's
// own compiler judges the code. An error counts only if it may have cost part
// of the syntax tree.
//
//===----------------------------------------------------------------------===//

#include "Parse/Frontend.h"
#include "Commands/Installation.h"
#include "Source/Locations.h"
#include "Source/Respellings.h"
#include "Support/Compat.h"

#include "clang/AST/Attr.h"
#include "clang/Basic/DiagnosticDriver.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/Support/BuryPointer.h"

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

/// Whether a static_assert failed that asks what kind of extended lambda a type
/// is, which only nvcc can tell.
static bool asksForKindOfLambda(const Diagnostic &Info) {
  if (Info.getID() != diag::err_static_assert_failed &&
      Info.getID() != diag::err_static_assert_requirement_failed)
    return false;
  const SourceManager &SM = Info.getSourceManager();
  auto [File, Offset] = SM.getDecomposedExpansionLoc(Info.getLocation());
  StringRef Rest = SM.getBufferDataOrNone(File).value_or("").substr(Offset);
  return Rest.split(';').first.contains("__nv_is_extended_");
}

static const FunctionDecl *deviceFunctionAround(const DeclContext *Context) {
  for (; Context; Context = Context->getParent())
    if (const auto *F = dyn_cast<FunctionDecl>(Context);
        F && (F->hasAttr<CUDAGlobalAttr>() ||
              (F->hasAttr<CUDADeviceAttr>() && !F->hasAttr<CUDAHostAttr>())))
      return F;
  return nullptr;
}

/// The device function on whose behalf Sema is at work, or null.
static const FunctionDecl *deviceCodeOf(const Sema &S) {
  if (const FunctionDecl *F = deviceFunctionAround(S.CurContext))
    return F;
  for (const auto &Step : llvm::reverse(S.CodeSynthesisContexts)) {
    // A class that fails is lost to host code too.
    const auto *Instance = dyn_cast_or_null<FunctionDecl>(Step.Entity);
    if (!Instance)
      return nullptr;
    if (const FunctionDecl *F = deviceFunctionAround(Instance))
      return F;
  }
  return nullptr;
}

static std::string placeOf(SourceLocation Loc, const SourceManager &SM) {
  Location At = locate(Loc, SM);
  return At.isValid()
             ? (At.File + ":" + Twine(At.Line) + ":" + Twine(At.Column)).str()
             : "";
}

namespace {

class ErrorCollector : public DiagnosticConsumer {
public:
  ErrorCollector(ParseErrors &Errors, Repairs &Wanted)
      : Errors(Errors), Wanted(Wanted) {}

  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    bool HasPlace = Info.hasSourceManager() && Info.getLocation().isValid();
    bool IsAboutStandard = Info.getID() == diag::err_drv_invalid_value &&
                           messageOf(Info).find("-std") != std::string::npos;
    if (Level != DiagnosticsEngine::Note)
      InError = Level >= DiagnosticsEngine::Error &&
                !(HasPlace && asksForKindOfLambda(Info)) &&
                (!isHarmless(Info.getID()) || IsAboutStandard ||
                 deviceFunctionNamedByHost(Info));
    if (InError && HasPlace) {
      const SourceManager &SM = Info.getSourceManager();
      Errors.Files.insert(SM.getFileID(SM.getSpellingLoc(Info.getLocation())));
      Errors.Files.insert(SM.getFileID(SM.getExpansionLoc(Info.getLocation())));
    }
    if (!InError || Level == DiagnosticsEngine::Note)
      return;
    Wanted.consider(Info);
    if (HasPlace && setAside(Info))
      return;
    constexpr unsigned MaxMessages = 3;
    if (++Errors.Count > MaxMessages)
      return;
    Errors.Messages.push_back(HasPlace ? withPlace(Info) : messageOf(Info));
    if (HasPlace && Errors.Count == 1)
      Errors.BeginsWithSyntaxError =
          Info.getID() < diag::DIAG_START_AST &&
          !Info.getSourceManager().isInSystemHeader(Info.getLocation());
  }

private:
  static std::string messageOf(const Diagnostic &Info) {
    SmallString<256> Text;
    Info.FormatDiagnostic(Text);
    return std::string(Text);
  }

  static std::string withPlace(const Diagnostic &Info) {
    std::string Place = placeOf(Info.getLocation(), Info.getSourceManager());
    return Place + (Place.empty() ? "" : ": ") + messageOf(Info);
  }

  bool setAside(const Diagnostic &Info) {
    const FunctionDecl *Function =
        Errors.Parser && Info.getID() >= diag::DIAG_START_AST
            ? deviceCodeOf(*Errors.Parser)
            : nullptr;
    if (!Function)
      return false;
    const SourceManager &SM = Info.getSourceManager();
    Errors.InDeviceCode.push_back({placeOf(Function->getLocation(), SM),
                                   placeOf(Info.getLocation(), SM),
                                   withPlace(Info)});
    return true;
  }

  ParseErrors &Errors;
  Repairs &Wanted;
  /// The last diagnostic that was not a note is an error that counts.
  bool InError = false;
};

/// Clang's own option to free nothing spares only the syntax tree. In a copy of
/// a process, to free a page is to copy it.
class FreesNothing : public WrapperFrontendAction {
public:
  using WrapperFrontendAction::WrapperFrontendAction;

private:
  bool BeginSourceFileAction(CompilerInstance &Compiler) override {
    llvm::BuryPointer(new std::shared_ptr(Compiler.getPreprocessorPtr()));
    Compiler.getSourceManager().Retain();
    Compiler.getFileManager().Retain();
    Compiler.getDiagnostics().Retain();
    return WrapperFrontendAction::BeginSourceFileAction(Compiler);
  }
};

class ActionRunner : public tooling::FrontendActionFactory {
public:
  ActionRunner(llvm::function_ref<void(CompilerInvocation &)> Adjust,
               std::unique_ptr<FrontendAction> Action)
      : Adjust(Adjust), Action(std::move(Action)) {}

  std::unique_ptr<FrontendAction> create() override {
    return std::make_unique<FreesNothing>(std::move(Action));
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
                                   clangResourceDirectory(),
                                   lightHeadersFlag()};
  llvm::append_range(Command, Flags);
  Command.insert(Command.end(),
                 {"-fsyntax-only", "-Wno-everything", "-w", "-ferror-limit=0",
                  "-fno-spell-checking", "-fno-caret-diagnostics", File.str()});
  ErrorCollector Collector(Errors, Files->repairs());
  auto AdjustAll = [&, HasRepairs = Files->repairs().size() !=
                                    0](CompilerInvocation &Invocation) {
    Adjust(Invocation);
    if (HasRepairs)
      Repairs::apply(Invocation);
  };
  auto Manager = llvm::makeIntrusiveRefCnt<FileManager>(FileSystemOptions(),
                                                        std::move(Files));
  ActionRunner Runner(AdjustAll, std::move(Action));
  tooling::ToolInvocation Invocation(
      std::move(Command), &Runner, Manager.get(),
      std::make_shared<PCHContainerOperations>());
  Invocation.setDiagnosticConsumer(&Collector);
  Invocation.run();
  if (!Runner.hasRun() && !Errors.Count)
    Errors = {{"Clang rejects the flags; --verbose lists them"}, 1};
}

void readAsBuilt(Preprocessor &PP, ClangView View) {
  // Clang would instantiate no template after a header that is missing.
  PP.getDiagnostics().setFatalsAsError(true);
  showBuildMacros(PP, View);
  respellFiles(PP);
}

void dropIdleWork(Sema &S) {
  auto &Unused = S.UnusedFileScopedDecls;
  if (auto First = Unused.begin(nullptr, /*LocalOnly=*/true);
      First != Unused.end())
    Unused.erase(First, Unused.end());
  if (auto *Roots = deferredErrorRoots(S))
    Roots->clear();
}

std::vector<FileID> filesParsed(const SourceManager &SM) {
  std::vector<FileID> Files;
  for (unsigned I = 1, E = SM.local_sloc_entry_size(); I < E; ++I)
    if (const SrcMgr::SLocEntry &Entry = SM.getLocalSLocEntry(I);
        Entry.isFile())
      Files.push_back(
          SM.getFileID(SourceLocation::getFromRawEncoding(Entry.getOffset())));
  return Files;
}

std::map<std::string, uint64_t> markUserFiles(const SourceManager &SM,
                                              ParserFiles &Files) {
  std::map<std::string, uint64_t> Hashes;
  for (FileID File : filesParsed(SM)) {
    if (SrcMgr::isSystem(
            SM.getSLocEntry(File).getFile().getFileCharacteristic()))
      continue;
    if (OptionalFileEntryRef Read = SM.getFileEntryRefForID(File))
      if (auto Hash = Files.markAsUserFile(Read->getName()))
        Hashes[pathOf(File, SM)] = *Hash;
  }
  return Hashes;
}

std::string flagFor(Pass Which) {
  return Which == Pass::Host ? "--cuda-host-only" : "--cuda-device-only";
}

} // namespace launchlint
