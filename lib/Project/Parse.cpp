//===- Parse.cpp - One pass over one file ---------------------------------===//
//
// The host pass sees all but the code under __CUDA_ARCH__, where nvcc has
// builtins that Clang lacks. So only an error of syntax counts in the device
// pass.
//
//===----------------------------------------------------------------------===//

#include "Project/Parse.h"
#include "Project/Installation.h"
#include "Project/Relevance.h"
#include "Source/Locations.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/SemaConsumer.h"
#include "llvm/Support/FileSystem.h"

using namespace clang;

namespace launchlint {
namespace {

/// One try at parsing a file.
struct Attempt {
  const Job &Work;
  ParserFiles &Files;
  UnitResult &Result;
  bool MayRetry;
  bool IsHost;
  bool PutsOffLibraries;
  size_t RepairsBefore = Files.repairs().size();
  /// The precompiled library headers that the file has yet to include.
  llvm::StringSet<> Awaited;
  ParseErrors Errors;

  bool foundRepairs() const { return Files.repairs().size() != RepairsBefore; }
  bool willRetry() const {
    return MayRetry &&
           (foundRepairs() || (IsHost && Errors.Count && Files.hasPosed()));
  }
};

class Summarizer : public SemaConsumer {
public:
  Summarizer(Attempt &Try, Preprocessor &PP)
      : Try(Try), PP(PP), Regions(ArchRegions::watch(PP)) {}

  bool shouldSkipFunctionBody(Decl *D) override { return isBodyIrrelevant(*D); }

  void InitializeSema(Sema &S) override {
    Instantiator = Try.PutsOffLibraries ? &S : nullptr;
  }

  void HandleCXXImplicitFunctionInstantiation(FunctionDecl *D) override {
    if (Instantiator && Libraries.canWait(*D))
      putOff(*D, *Instantiator);
  }

  void HandleTranslationUnit(ASTContext &Context) override {
    if (Try.willRetry() || !Try.Awaited.empty())
      return;
    recordInputs(Context.getSourceManager());
    ParsedUnit Unit{Context,          PP,           *Regions,
                    Try.Work.Options, Try.Work.GPU, collectFunctions(Context)};
    Unit.Instantiator = Instantiator;
    summarizeUnit(Unit, Try.Result);
  }

private:
  void recordInputs(const SourceManager &SM) {
    for (unsigned I = 0, E = SM.local_sloc_entry_size(); I != E; ++I) {
      const SrcMgr::SLocEntry &Entry = SM.getLocalSLocEntry(I);
      if (!Entry.isFile() ||
          SrcMgr::isSystem(Entry.getFile().getFileCharacteristic()))
        continue;
      FileID File =
          SM.getFileID(SourceLocation::getFromRawEncoding(Entry.getOffset()));
      if (OptionalFileEntryRef Read = SM.getFileEntryRefForID(File))
        if (auto Hash = Try.Files.markAsUserFile(Read->getName()))
          Try.Result.Inputs[pathOf(File, SM)] = *Hash;
    }
  }

  Attempt &Try;
  Preprocessor &PP;
  std::shared_ptr<ArchRegions> Regions;
  Sema *Instantiator = nullptr;
  LibraryInstances Libraries;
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
    // Clang would instantiate no template after a header that is missing.
    Compiler.getDiagnostics().setFatalsAsError(true);
    Preprocessor &PP = Compiler.getPreprocessor();
    PP.addPPCallbacks(std::make_unique<IncludeWatcher>(Try));
    return std::make_unique<Summarizer>(Try, PP);
  }

  Attempt &Try;
};

} // namespace

static void parse(Attempt &Try, const PassOptions &Options) {
  std::vector<std::string> Flags = Try.Work.ClangFlags;
  if (Try.Work.IsCuda)
    Flags.push_back(flagFor(Options.Which));
  if (Options.Header)
    for (StringRef Name : Options.Header->Headers)
      Try.Awaited.insert(Name);
  auto Adjust = [&](CompilerInvocation &Invocation) {
    Invocation.getFrontendOpts().SkipFunctionBodies = Options.SkipBodies;
    if (Options.Header)
      Options.Header->apply(Invocation, Try.Files);
    if (Try.RepairsBefore)
      Repairs::apply(Invocation);
  };
  ParseErrors &Errors = Try.Errors;
  runClang(Flags, Try.Work.File, &Try.Files, Adjust,
           std::make_unique<SummarizeAction>(Try), Errors);
  if (size_t More = Errors.Count - Errors.Messages.size())
    Errors.Messages.push_back("and " + std::to_string(More) +
                              (More == 1 ? " more error" : " more errors"));
}

PassResult runPass(const Job &Work, const PassOptions &Options,
                   const FileOverlay &Overlay, UnitResult Unit) {
  PassResult Result{std::move(Unit)};
  // Search paths are absolute, so a directory that is gone may do no harm.
  std::ignore = llvm::sys::fs::set_current_path(Work.Directory);
  auto Files = llvm::makeIntrusiveRefCnt<ParserFiles>(Overlay);
  if (auto Opened = Files->status(Work.File); !Opened) {
    Result.Unit.Errors.push_back("cannot read the file: " +
                                 Opened.getError().message());
    Result.Files = Files->dependencies();
    return Result;
  }

  Result.PosedAsNvcc = Options.PoseAsNvcc;
  if (Options.PoseAsNvcc) {
    std::vector<std::string> Libraries = Work.ToolkitIncludes;
    Libraries.insert(Libraries.end(),
                     {"/usr/include", clangResourceDirectory()});
    Files->poseAsNvcc(std::move(Libraries));
  }
  // One repair may bring the need for another to light.
  for (unsigned RetriesLeft = Work.IsCuda ? 3 : 0;; --RetriesLeft) {
    // A description lists the shared variables of all that a kernel calls.
    Attempt Try{Work,
                *Files,
                Result.Unit,
                RetriesLeft != 0,
                Options.Which == Pass::Host,
                Options.SkipBodies && !Work.Options.DescribeKernels};
    parse(Try, Options);
    if (Try.willRetry()) {
      // Code that is meant for nvcc alone may be more than Clang can parse.
      if (!Try.foundRepairs()) {
        Files->stopPosing();
        Result.PosedAsNvcc = false;
        Result.Tolerated.push_back("parsing again without __NVCC__: " +
                                   Try.Errors.Messages.front());
      }
      continue;
    }
    const ParseErrors &Errors = Try.Errors;
    bool Spoils = Options.Which == Pass::Host ||
                  (Errors.BeginsWithSyntaxError && Result.Unit.Errors.empty());
    for (const std::string &Message : Errors.Messages)
      if (Spoils)
        Result.Unit.Errors.push_back(Message);
      else
        Result.Tolerated.push_back("ignored in the device pass: " + Message);
    Result.HeadersDidNotFit =
        Options.Header && !Options.Header->Headers.empty() &&
        (!Try.Awaited.empty() || (Spoils && Errors.Count));
    Result.Files = Files->dependencies();
    Result.UsedOverlay = Files->usedOverlay();
    return Result;
  }
}

} // namespace launchlint
