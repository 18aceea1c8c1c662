//===- Parse.cpp - One pass over one file ---------------------------------===//
//
// The host pass sees all but the code under __CUDA_ARCH__, where nvcc has
// builtins that Clang lacks. So only an error of syntax counts in the device
// pass. nvcc in turn does not check device code in its host pass, where the
// attributes and overloads for the device may be missing. So an error in device
// code counts only if both passes have it.
//
//===----------------------------------------------------------------------===//

#include "Parse/Parse.h"
#include "Parse/Relevance.h"
#include "Parse/SharedStart.h"
#include "Source/Locations.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/SemaConsumer.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace launchlint {
namespace {

struct Attempt : ParseAttempt {
  PassInput &Input;
  const PassOptions &Options;
  PassResult &Result;
  std::optional<SharedStart> Start;
  /// The precompiled library headers that the file has yet to include.
  llvm::StringSet<> Awaited;
  bool WasChosen = false;
  /// The host pass had left some to this one.
  bool OwedKernels = false;

  bool isLost() const {
    return (Start && Start->differs()) ||
           ((Options.StopsAtError || Start) && Options.Which == Pass::Host &&
            Errors.Count && !willRetry());
  }
  bool hasAllHeaders() const {
    return Awaited.empty() && (!Start || Start->fits());
  }
};

class Summarizer : public SemaConsumer {
public:
  Summarizer(Attempt &Try, Preprocessor &PP)
      : Try(Try), PP(PP), Regions(ArchRegions::watch(PP)) {}

  bool shouldSkipFunctionBody(Decl *D) override {
    return Bodies.isIrrelevant(*D);
  }

  void InitializeSema(Sema &S) override {
    Parser = &S;
    // A description lists the shared variables of all that a kernel calls.
    if (Try.Options.SkipBodies && !Try.Input.Work->Options.DescribeKernels)
      Instantiator = &S;
    if (Try.Input.Work->hasNvccDialect())
      Try.Errors.Parser = &S;
  }

  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    if (!Try.Start || !Group.isSingleDecl() ||
        !Try.Start->endsAt(*Group.getSingleDecl()))
      return !Try.isLost();
    Try.Start->complete(*Parser);
    if (Try.isLost() || Try.willRetry())
      return false;
    dropIdleWork(*Parser);
    Try.Input = Try.Options.Choose();
    Try.WasChosen = true;
    std::ignore = llvm::sys::fs::set_current_path(Try.Input.Work->Directory);
    Try.Start->enter(Try.Input.Work->File, PP);
    return !Try.isLost();
  }

  void HandleCXXImplicitFunctionInstantiation(FunctionDecl *D) override {
    if (Instantiator && (Libraries.canWait(*D) || leaveToDevicePass(*D)))
      putOff(*D, *Instantiator);
  }

  void HandleTranslationUnit(ASTContext &Context) override {
    if (Try.willRetry() || Try.isLost() || !Try.hasAllHeaders())
      return;
    Try.Input.Unit.Inputs.merge(
        markUserFiles(Context.getSourceManager(), Try.Files));
    Settings Options = Try.Input.Work->Options;
    applyMemoryMode(PP, Options);
    auto [Functions, Variables] = collectFunctions(Context);
    ParsedUnit Unit{Context,
                    PP,
                    *Regions,
                    Options,
                    Try.Input.Work->GPU,
                    std::move(Functions),
                    std::move(Variables)};
    Unit.Instantiator = Instantiator;
    Unit.LeftToDevicePass = std::move(Left);
    llvm::erase_if(Unit.Functions, [&](const FunctionDecl *F) {
      return Unit.leavesToDevicePass(*F);
    });
    Try.OwedKernels = !Try.Input.Unit.KernelsLeft.empty();
    summarizeUnit(Unit, Try.Input.Unit);
  }

private:
  bool leaveToDevicePass(const FunctionDecl &Instance) {
    const Job &Work = *Try.Input.Work;
    // A shared start does not know its file's settings yet.
    if (!Try.Options.LeavesKernels || Try.Options.Which != Pass::Host ||
        (Try.Start && !Try.WasChosen) ||
        PP.getSourceManager().isInSystemHeader(Instance.getLocation()) ||
        !isPlainKernel(Instance, Work.Options, Work.GPU))
      return false;
    if (!DevicePassFollows)
      DevicePassFollows = Regions->affectsUserCodeSoFar();
    if (*DevicePassFollows)
      Left.insert(Instance.getCanonicalDecl());
    return *DevicePassFollows;
  }

  Attempt &Try;
  Preprocessor &PP;
  std::shared_ptr<ArchRegions> Regions;
  Sema *Parser = nullptr, *Instantiator = nullptr;
  LibraryBodies Bodies;
  LibraryInstances Libraries;
  std::optional<bool> DevicePassFollows;
  llvm::DenseSet<const FunctionDecl *> Left;
};

class IncludeWatcher : public PPCallbacks {
public:
  explicit IncludeWatcher(Attempt &Try) : Try(Try) {}

  void InclusionDirective(SourceLocation, const Token &, StringRef Name, bool,
                          CharSourceRange, OptionalFileEntryRef, StringRef,
                          StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    Try.Awaited.erase(Name);
  }

private:
  Attempt &Try;
};

class SummarizeAction : public ASTFrontendAction {
public:
  explicit SummarizeAction(Attempt &Try) : Try(Try) {}

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    Preprocessor &PP = Compiler.getPreprocessor();
    PP.addPPCallbacks(std::make_unique<IncludeWatcher>(Try));
    if (Try.Start)
      Try.Start->watch(PP);
    readAsBuilt(PP, Try.Options.View);
    return std::make_unique<Summarizer>(Try, PP);
  }

  void EndSourceFileAction() override {
    if (Try.willRetry() || Try.Errors.Files.empty())
      return;
    Preprocessor &PP = getCompilerInstance().getPreprocessor();
    const SourceManager &SM = PP.getSourceManager();
    MacroUse &Use = Try.Result.Suspects;
    for (FileID File : filesParsed(SM)) {
      bool OfHost = dependsOnBuildMacros(File, MacroOwner::HostCompiler, PP);
      bool OfCuda = dependsOnBuildMacros(File, MacroOwner::CudaCompiler, PP);
      Use.TestsHostCompiler |= OfHost;
      Use.TestsCudaCompiler |= OfCuda;
      if ((OfHost || OfCuda) && File != SM.getMainFileID() &&
          Try.Errors.Files.contains(File))
        Use.HeadersWithErrors.push_back(pathOf(File, SM));
    }
  }

  Attempt &Try;
};

} // namespace

static void parse(Attempt &Try) {
  const PassOptions &Options = Try.Options;
  std::vector<std::string> Flags = Try.Input.Work->ClangFlags;
  if (Try.Input.Work->IsCuda)
    Flags.push_back(flagFor(Options.Which));
  if (Options.Header)
    for (StringRef Name : Options.Header->Headers)
      Try.Awaited.insert(Name);
  auto Adjust = [&](CompilerInvocation &Invocation) {
    Invocation.getFrontendOpts().SkipFunctionBodies = Options.SkipBodies;
    if (Options.Header)
      Options.Header->apply(Invocation, Try.Files);
    if (Try.Start)
      Try.Start->apply(Invocation, Try.Files);
  };
  // The driver takes the language from the file's name.
  std::string File = Try.Input.Work->File;
  if (Try.Start) {
    File = (SharedStart::NoFile + llvm::sys::path::extension(File)).str();
    Try.Files.addGenerated(File, "");
  }
  runClang(Flags, File, &Try.Files, Adjust,
           std::make_unique<SummarizeAction>(Try), Try.Errors);
}

static void addErrors(ArrayRef<std::string> Messages, size_t Count,
                      UnitResult &Unit) {
  constexpr size_t MaxMessages = 3;
  Messages = Messages.take_front(MaxMessages);
  llvm::append_range(Unit.Errors, Messages);
  if (size_t More = Count - Messages.size())
    Unit.Errors.push_back("and " + std::to_string(More) +
                          (More == 1 ? " more error" : " more errors"));
}

/// Returns whether there is an error that counts.
static bool judgeHostPass(ParseErrors &Errors, PassResult &Result) {
  if (!Errors.Count) {
    Result.Undecided = std::move(Errors.InDeviceCode);
    Result.Unit.WantsDevicePass |= !Result.Undecided.empty();
    return false;
  }
  // The file fails either way, so those in device code follow the others.
  for (const DeviceError &Error : Errors.InDeviceCode)
    Errors.Messages.push_back(Error.Message);
  addErrors(Errors.Messages, Errors.Count + Errors.InDeviceCode.size(),
            Result.Unit);
  return true;
}

static bool judgeDevicePass(const ParseErrors &Errors,
                            ArrayRef<DeviceError> OfHostPass,
                            PassResult &Result) {
  bool Spoils = Errors.BeginsWithSyntaxError && Result.Unit.Errors.empty();
  if (Spoils) {
    addErrors(Errors.Messages, Errors.Count, Result.Unit);
    return true;
  }
  llvm::StringSet<> Failed;
  for (const DeviceError &Error : Errors.InDeviceCode) {
    Failed.insert(Error.Function);
    Failed.insert(Error.Place);
  }
  std::vector<std::string> InBoth;
  for (const DeviceError &Error : OfHostPass)
    if (Failed.contains(Error.Function) || Failed.contains(Error.Place))
      InBoth.push_back(Error.Message);
    else
      Result.Tolerated.push_back("ignored in the host pass: " + Error.Message);
  addErrors(InBoth, InBoth.size(), Result.Unit);

  std::vector<std::string> Others = Errors.Messages;
  for (const DeviceError &Error : ArrayRef(Errors.InDeviceCode).take_front(3))
    Others.push_back(Error.Message);
  for (const std::string &Message : Others)
    Result.Tolerated.push_back("ignored in the device pass: " + Message);
  return !InBoth.empty();
}

PassResult runPass(PassInput Input, const PassOptions &Options,
                   const FileOverlay &Overlay) {
  PassResult Result;
  const Job &Work = *Input.Work;
  // Search paths are absolute, so a directory that is gone may do no harm.
  std::ignore = llvm::sys::fs::set_current_path(Work.Directory);
  auto Files = llvm::makeIntrusiveRefCnt<ParserFiles>(Overlay);
  bool Shares = !Options.Start.Leading.empty();
  if (auto Problem =
          Shares ? std::error_code() : Files->status(Work.File).getError()) {
    Result.Unit = std::move(Input.Unit);
    Result.Unit.Errors.push_back("cannot read the file: " + Problem.message());
    Result.Files = Files->dependencies();
    return Result;
  }

  for (unsigned RetriesLeft = Work.IsCuda ? MaxRepairRounds : 0;;
       --RetriesLeft) {
    Attempt Try{{*Files, RetriesLeft != 0}, Input, Options, Result};
    if (Shares)
      Try.Start.emplace(Options.Start);
    parse(Try);
    // A file that needs a repair is parsed again from its first line.
    Shares &= !Try.WasChosen;
    if (Try.willRetry())
      continue;
    Result.Unit = std::move(Input.Unit);
    // An error that the host pass would have shown too may be the only one.
    bool MayHideError = Try.OwedKernels && Result.Unit.Errors.empty() &&
                        (Try.Errors.Count || !Try.Errors.InDeviceCode.empty());
    Result.KernelsAreMissing =
        Options.Which == Pass::Device &&
        (MayHideError || !Result.Unit.KernelsLeft.empty());
    bool Failed = Options.Which == Pass::Host
                      ? judgeHostPass(Try.Errors, Result)
                      : judgeDevicePass(Try.Errors, Input.Undecided, Result);
    Result.HeadersDidNotFit =
        (Try.Start || (Options.Header && !Options.Header->Headers.empty())) &&
        (!Try.hasAllHeaders() || Failed);
    Result.Files = Files->dependencies();
    Result.UsedOverlay = Files->usedOverlay();
    return Result;
  }
}

} // namespace launchlint
