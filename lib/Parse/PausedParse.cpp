//===- PausedParse.cpp - A parse that waits after the includes ------------===//
//
// The file is parsed from a buffer with room to spare, whose unread part is
// overwritten while the parser waits. A header's templates are instantiated
// only where the analysis follows a call.
//
//===----------------------------------------------------------------------===//

#include "Parse/PausedParse.h"
#include "Parse/Frontend.h"
#include "Parse/Relevance.h"
#include "Source/BuildMacros.h"
#include "Source/Directives.h"
#include "Source/Respellings.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/Lexer.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaConsumer.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace launchlint {

size_t endOfIncludes(StringRef Text) {
  LangOptions Language;
  Language.CPlusPlus = Language.LineComment = true;
  // The lexer needs the zero that ends a string.
  std::string Whole = Text.str();
  StringRef Head =
      Text.take_front(Lexer::ComputePreamble(Whole, Language).Size);
  size_t End = 0;
  forEachDirective(Head, [&](unsigned Offset, StringRef Keyword, StringRef) {
    if (Keyword.starts_with("include"))
      End = std::min(Text.find_first_of("\r\n", Offset), Text.size());
  });
  return End;
}

namespace {

struct Attempt : ParseAttempt {
  const Job &Work;
  EditedParse &Result;
  /// The file's text, without the room to spare.
  std::string &Text;
  /// Null once it has been called.
  llvm::function_ref<std::string(const Pause &)> &Resume;
  Sema *Parser = nullptr;
};

class Pauser : public PPCallbacks {
public:
  Pauser(Attempt &Try, Preprocessor &PP)
      : Try(Try), PP(PP), SM(PP.getSourceManager()),
        Target(endOfIncludes(Try.Text)) {}

  void FileChanged(SourceLocation Loc, FileChangeReason Reason,
                   SrcMgr::CharacteristicKind Kind, FileID) override {
    if (Reason == ExitFile)
      pauseIfDue();
    FileID File = SM.getFileID(Loc);
    if (OptionalFileEntryRef Entry = SM.getFileEntryRefForID(File);
        Entry && Reason == EnterFile && Kind == SrcMgr::C_User &&
        File != SM.getMainFileID())
      Try.Result.LaterHeaders.push_back(
          Try.Files.dependencyOn(Entry->getName()));
  }
  void FileSkipped(const FileEntryRef &, const Token &,
                   SrcMgr::CharacteristicKind) override {
    pauseIfDue();
  }
  void SourceRangeSkipped(SourceRange, SourceLocation) override {
    pauseIfDue();
  }
  void InclusionDirective(SourceLocation, const Token &, StringRef, bool,
                          CharSourceRange, OptionalFileEntryRef File, StringRef,
                          StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    if (!File)
      pauseIfDue();
  }

private:
  void pauseIfDue() {
    PreprocessorLexer *Current = PP.getCurrentLexer();
    if (!Try.Resume || !Current || Current->getFileID() != SM.getMainFileID())
      return;
    auto &Reader = static_cast<Lexer &>(*Current);
    size_t Read = Reader.getCurrentBufferOffset();
    if (Read < Target || Read > Try.Text.size() + 1 || Try.willRetry())
      return;
    dropIdleWork(*Try.Parser);
    Try.Result.LaterHeaders.clear();
    StringRef Buffer = Reader.getBuffer();
    Try.Text = std::exchange(Try.Resume, nullptr)(describe(Read, Buffer));
    overwrite(Buffer, Read);
  }

  Pause describe(size_t Read, StringRef Buffer) {
    Pause Here{Read, Buffer.size() - 1};
    Dependencies Unmarked = Try.Files.dependencies();
    Try.Result.Inputs = markUserFiles(SM, Try.Files);
    Dependencies Marked = Try.Files.dependencies();
    for (auto [Index, File] : llvm::enumerate(Marked)) {
      if (File.Path == Try.Work.File)
        continue;
      // An edit cannot wait for every header to be read again, so the user's
      // too are known by their size and time.
      bool IsOwn = File.Kind == Dependency::UserFile;
      if (IsOwn)
        File = Unmarked[Index];
      if (IsOwn || (Try.Errors.Count && File.Kind == Dependency::Missing))
        Here.OwnHeaders.push_back(File);
      Here.AllHeaders.push_back(std::move(File));
    }
    return Here;
  }

  void overwrite(StringRef Buffer, size_t Read) {
    std::string Text =
        Try.Files.respell(Try.Work.File, Try.Text).value_or(Try.Text);
    Text = revealAnnotations(Text).value_or(Text) + '\n';
    Text.resize(Buffer.size(), ' ');
    llvm::copy(StringRef(Text).drop_front(Read),
               const_cast<char *>(Buffer.data()) + Read);
    SM.getSLocEntry(SM.getMainFileID())
        .getFile()
        .getContentCache()
        .SourceLineCache = {};
  }

  Attempt &Try;
  Preprocessor &PP;
  const SourceManager &SM;
  size_t Target;
};

class Linter : public SemaConsumer {
public:
  Linter(Attempt &Try, Preprocessor &PP)
      : Try(Try), PP(PP), SM(PP.getSourceManager()),
        Regions(ArchRegions::watch(PP)) {}

  void InitializeSema(Sema &S) override {
    Try.Parser = &S;
    if (Try.Work.hasNvccDialect())
      Try.Errors.Parser = &S;
  }

  bool shouldSkipFunctionBody(Decl *D) override {
    return Bodies.isIrrelevant(*D);
  }

  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    for (const Decl *D : Group)
      if (isInEditedFile(*D))
        Own.push_back(D);
    return true;
  }

  void HandleCXXImplicitFunctionInstantiation(FunctionDecl *D) override {
    const FunctionDecl *Pattern = D->getTemplateInstantiationPattern();
    if (Pattern && Pattern->isDefined(Pattern) && !isInEditedFile(*Pattern))
      putOff(*D, *Try.Parser);
  }

  void HandleTranslationUnit(ASTContext &Context) override {
    if (Try.willRetry())
      return;
    Settings Options = Try.Work.Options;
    applyMemoryMode(PP, Options);
    auto [Functions, Variables] = collectFunctionsIn(Context, Own);
    auto FindAll = [&] { return collectFunctions(Context).Functions; };
    ParsedUnit Unit{Context,
                    PP,
                    *Regions,
                    Options,
                    Try.Work.GPU,
                    std::move(Functions),
                    std::move(Variables),
                    FindAll,
                    Try.Parser};
    static_cast<EditedUnit &>(Try.Result) = lintEditedUnit(Unit);
    if (llvm::any_of(Try.Result.Findings,
                     [](const Finding &F) { return F.Remedy.has_value(); }))
      Try.Result.Inputs.merge(markUserFiles(SM, Try.Files));
  }

private:
  bool isInEditedFile(const Decl &D) const {
    return SM.isWrittenInMainFile(SM.getExpansionLoc(D.getLocation()));
  }

  Attempt &Try;
  Preprocessor &PP;
  const SourceManager &SM;
  std::shared_ptr<ArchRegions> Regions;
  std::vector<const Decl *> Own;
  LibraryBodies Bodies;
};

class LintAction : public ASTFrontendAction {
public:
  explicit LintAction(Attempt &Try) : Try(Try) {}

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    Preprocessor &PP = Compiler.getPreprocessor();
    // The callbacks that are added last are called first.
    PP.addPPCallbacks(std::make_unique<Pauser>(Try, PP));
    readAsBuilt(PP);
    return std::make_unique<Linter>(Try, PP);
  }

  Attempt &Try;
};

} // namespace

EditedParse
parseWithPause(const Job &Work, FileOverlay &Overlay,
               llvm::function_ref<std::string(const Pause &)> Resume) {
  constexpr size_t Room = 16 << 10;
  std::ignore = llvm::sys::fs::set_current_path(Work.Directory);
  auto Files = llvm::makeIntrusiveRefCnt<ParserFiles>(Overlay);
  std::vector<std::string> Flags = Work.ClangFlags;
  Flags.push_back(flagFor(Pass::Host));
  std::string Text = Overlay[Work.File].value_or("");
  for (unsigned RetriesLeft = MaxRepairRounds;; --RetriesLeft) {
    Overlay[Work.File] = Text + '\n' + std::string(Room, ' ');
    EditedParse Result;
    Attempt Try{{*Files, RetriesLeft != 0}, Work, Result, Text, Resume};
    auto Adjust = [&](CompilerInvocation &Invocation) {
      Invocation.getFrontendOpts().SkipFunctionBodies = true;
    };
    runClang(Flags, Work.File, Files, Adjust, std::make_unique<LintAction>(Try),
             Try.Errors);
    if (Try.willRetry())
      continue;
    Result.Errors = std::move(Try.Errors.Messages);
    Result.HasErrorsInDeviceCode = !Try.Errors.InDeviceCode.empty();
    Result.Inputs[Work.File] = llvm::xxh3_64bits(Text);
    Overlay[Work.File] = std::move(Text);
    return Result;
  }
}

} // namespace launchlint
