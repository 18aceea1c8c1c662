//===- Parse.cpp - One pass over one file ---------------------------------===//
//
// The host pass sees all but the code under __CUDA_ARCH__, where nvcc has
// builtins that Clang lacks. So only an error of syntax counts in the device
// pass.
//
//===----------------------------------------------------------------------===//

#include "Project/Parse.h"
#include "Source/Locations.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "llvm/Support/FileSystem.h"

using namespace clang;

namespace launchlint {
namespace {

class Summarizer : public ASTConsumer {
public:
  Summarizer(const Job &Work, Preprocessor &PP, ParserFiles &Files,
             UnitResult &Result)
      : Work(Work), PP(PP), Regions(ArchRegions::watch(PP)), Files(Files),
        Result(Result) {}

  bool shouldSkipFunctionBody(Decl *D) override { return isBodyIrrelevant(*D); }

  void HandleTranslationUnit(ASTContext &Context) override {
    recordInputs(Context.getSourceManager());
    summarizeUnit({Context, PP, *Regions, Work.Options, Work.GPU,
                   collectFunctions(Context, /*PrecompiledUserCode=*/false)},
                  Result);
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
        if (std::optional<uint64_t> Hash =
                Files.markAsUserFile(Read->getName()))
          Result.Inputs[pathOf(File, SM)] = *Hash;
    }
  }

  const Job &Work;
  Preprocessor &PP;
  std::shared_ptr<ArchRegions> Regions;
  ParserFiles &Files;
  UnitResult &Result;
};

class IncludeWatcher : public PPCallbacks {
public:
  explicit IncludeWatcher(llvm::StringSet<> &Awaited) : Awaited(Awaited) {}

  void InclusionDirective(SourceLocation, const Token &, StringRef Name, bool,
                          CharSourceRange, OptionalFileEntryRef, StringRef,
                          StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    Awaited.erase(Name);
  }

private:
  llvm::StringSet<> &Awaited;
};

class SummarizeAction : public ASTFrontendAction {
public:
  SummarizeAction(const Job &Work, ParserFiles &Files, UnitResult &Result,
                  llvm::StringSet<> &Awaited)
      : Work(Work), Files(Files), Result(Result), Awaited(Awaited) {}

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    // Clang would instantiate no template after a header that is missing.
    Compiler.getDiagnostics().setFatalsAsError(true);
    Compiler.getPreprocessor().addPPCallbacks(
        std::make_unique<IncludeWatcher>(Awaited));
    return std::make_unique<Summarizer>(Work, Compiler.getPreprocessor(), Files,
                                        Result);
  }

  const Job &Work;
  ParserFiles &Files;
  UnitResult &Result;
  llvm::StringSet<> &Awaited;
};

} // namespace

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

  std::vector<std::string> Flags = Work.ClangFlags;
  if (Work.IsCuda)
    Flags.push_back(flagFor(Options.Which));
  auto Adjust = [&](CompilerInvocation &Invocation) {
    Invocation.getFrontendOpts().SkipFunctionBodies = Options.SkipBodies;
    if (Options.Header)
      Options.Header->apply(Invocation, *Files);
  };
  llvm::StringSet<> Awaited;
  if (Options.Header)
    for (StringRef Name : Options.Header->Headers)
      Awaited.insert(Name);
  bool HasLibraryHeaders = !Awaited.empty();
  ParseErrors Errors = runClang(
      Flags, Work.File, Files, Adjust,
      std::make_unique<SummarizeAction>(Work, *Files, Result.Unit, Awaited));

  if (size_t More = Errors.Count - Errors.Messages.size())
    Errors.Messages.push_back("and " + std::to_string(More) +
                              (More == 1 ? " more error" : " more errors"));
  bool Spoils = Options.Which == Pass::Host ||
                (Errors.BeginsWithSyntaxError && Result.Unit.Errors.empty());
  llvm::append_range(Spoils ? Result.Unit.Errors : Result.Tolerated,
                     Errors.Messages);
  Result.HeadersDidNotFit =
      !Awaited.empty() || (HasLibraryHeaders && Spoils && Errors.Count);
  Result.Files = Files->dependencies();
  Result.UsedOverlay = Files->usedOverlay();
  return Result;
}

} // namespace launchlint
