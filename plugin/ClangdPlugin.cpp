//===- ClangdPlugin.cpp - launchlint inside clangd ------------------------===//
//
// clangd ignores -load, so launchlint-clangd preloads this library, and the
// plugin joins every parse. clangd parses a file's includes once, into a
// preamble, and the rest after each edit; only that second parse is linted.
// The preamble normally has no function bodies. Those of the project's own
// headers are kept, as they hold its kernels and wrappers.
//
//===----------------------------------------------------------------------===//

#include "ClangdCommands.h"
#include "Launch/Library.h"
#include "PassLint.h"
#include "PassTarget.h"
#include "Project/Chevrons.h"
#include "Source/Locations.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclBase.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include <cstdlib>
#include <fcntl.h>
#include <mutex>

using namespace clang;

namespace launchlint {
namespace {

/// Closes up launch brackets that are written with spaces, as nvcc allows, in
/// each of the project's files just before it is first read.
class ChevronJoiner : public PPCallbacks {
public:
  explicit ChevronJoiner(SourceManager &SM) : SM(SM) {
    if (OptionalFileEntryRef Main = SM.getFileEntryRefForID(SM.getMainFileID()))
      join(*Main);
  }

  void InclusionDirective(SourceLocation, const Token &, StringRef, bool,
                          CharSourceRange, OptionalFileEntryRef File, StringRef,
                          StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind Kind) override {
    if (File && Kind == SrcMgr::C_User && !SM.hasFileInfo(*File))
      join(*File);
  }

private:
  void join(FileEntryRef File) {
    if (auto Buffer = SM.getMemoryBufferForFileOrNone(File))
      if (std::optional<std::string> Joined = joinChevrons(Buffer->getBuffer()))
        SM.overrideFileContents(File, llvm::MemoryBuffer::getMemBufferCopy(
                                          *Joined, File.getName()));
  }

  SourceManager &SM;
};

/// Where the user's files lie among the source locations of each preamble.
class PreambleIndex {
public:
  static PreambleIndex &get() {
    static auto *const Index = new PreambleIndex;
    return *Index;
  }

  void record(const SourceManager &SM) {
    // The first entry is a dummy, and the others are loaded in reverse.
    Layout Fresh{SM.local_sloc_entry_size() - 1};
    for (unsigned I = Fresh.Entries; I; --I)
      if (isUserFile(SM.getLocalSLocEntry(I)))
        Fresh.UserFiles.push_back(Fresh.Entries - I);
    std::scoped_lock Guard(Lock);
    ByFile[pathOf(SM.getMainFileID(), SM)] = std::move(Fresh);
  }

  /// Nothing if this parse uses another preamble than the last one built.
  std::optional<std::vector<FileID>> userFiles(const SourceManager &SM) {
    std::scoped_lock Guard(Lock);
    const Layout &Known = ByFile[pathOf(SM.getMainFileID(), SM)];
    if (Known.Entries != SM.loaded_sloc_entry_size())
      return std::nullopt;
    std::vector<FileID> Files;
    for (unsigned Index : Known.UserFiles) {
      bool Invalid = false;
      const SrcMgr::SLocEntry &Entry = SM.getLoadedSLocEntry(Index, &Invalid);
      if (Invalid || !isUserFile(Entry))
        return std::nullopt;
      Files.push_back(
          SM.getFileID(SourceLocation::getFromRawEncoding(Entry.getOffset())));
    }
    return Files;
  }

private:
  struct Layout {
    unsigned Entries = 0;
    std::vector<unsigned> UserFiles;
  };

  static bool isUserFile(const SrcMgr::SLocEntry &Entry) {
    return Entry.isFile() &&
           !SrcMgr::isSystem(Entry.getFile().getFileCharacteristic());
  }

  std::mutex Lock;
  llvm::StringMap<Layout> ByFile;
};

/// Each template whose body is kept is instantiated again at every edit, so a
/// system header keeps its bodies only where they earn that time.
class PreambleConsumer : public ASTConsumer {
public:
  void HandleTranslationUnit(ASTContext &Context) override {
    PreambleIndex::get().record(Context.getSourceManager());
  }

  bool shouldSkipFunctionBody(Decl *D) override {
    const SourceManager &SM = D->getASTContext().getSourceManager();
    SourceLocation Loc = SM.getExpansionLoc(D->getLocation());
    if (!SM.isInSystemHeader(Loc))
      return false;
    switch (libraryOf(*D)) {
    case Library::Standard:
      // The other wrappers of a pointer are constexpr, and so never skipped.
      return !llvm::is_contained(
          {"unique_ptr.h", "tuple"},
          llvm::sys::path::filename(SM.getFilename(Loc)));
    case Library::None:
      return !holdsKernels(SM.getFileID(Loc), SM);
    default:
      return true;
    }
  }

private:
  bool holdsKernels(FileID File, const SourceManager &SM) {
    auto [Entry, IsNew] = HoldsKernels.try_emplace(File);
    if (IsNew) {
      StringRef Text = SM.getBufferDataOrNone(File).value_or("");
      Entry->second = Text.contains("__global__") || Text.contains("<<<") ||
                      Text.contains("cudaLaunch");
    }
    return Entry->second;
  }

  llvm::DenseMap<FileID, bool> HoldsKernels;
};

class EditorConsumer : public ASTConsumer {
public:
  explicit EditorConsumer(Preprocessor &PP) : PP(PP), Lint(PP) {}

  void HandleTranslationUnit(ASTContext &Context) override {
    DiagnosticsHost Out(Context.getDiagnostics());
    Out.IsEditor = true;
    // Without the project's flags, findings would be guesses.
    if (std::optional<StringRef> Why = commandLineMacro(PP, ProblemMacro)) {
      const SourceManager &SM = Context.getSourceManager();
      return Out.error({SM.getLocForStartOfFile(SM.getMainFileID()),
                        llvm::fromHex(Why->drop_front())});
    }
    Lint.PrecompiledFiles =
        PreambleIndex::get().userFiles(Context.getSourceManager());
    Lint.run(Context, Out);
  }

private:
  Preprocessor &PP;
  PassLint Lint;
};

class EditorAction : public PluginASTAction {
public:
  ActionType getActionType() override { return AddBeforeMainAction; }

  bool ParseArgs(const CompilerInstance &,
                 const std::vector<std::string> &) override {
    return true;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &CI,
                                                 StringRef) override {
    if (!isCuda(CI.getLangOpts()))
      return std::make_unique<ASTConsumer>();
    CI.getPreprocessor().addPPCallbacks(
        std::make_unique<ChevronJoiner>(CI.getSourceManager()));
    if (CI.getPreprocessorOpts().GeneratePreamble)
      return std::make_unique<PreambleConsumer>();
    // The background index skips bodies, and shows no diagnostics.
    if (CI.getFrontendOpts().SkipFunctionBodies)
      return std::make_unique<ASTConsumer>();
    return std::make_unique<EditorConsumer>(CI.getPreprocessor());
  }
};

FrontendPluginRegistry::Add<EditorAction>
    Registration("launchlint", "Checks what crosses a CUDA kernel launch");

} // namespace

/// The launcher put this library last in LD_PRELOAD, through an open folder.
/// The compilers that clangd runs must inherit neither.
[[gnu::constructor]] static void undoPreload() {
  const char *Preload = std::getenv("LD_PRELOAD");
  auto [Users, Ours] =
      StringRef(Preload ? Preload : "").rsplit(":/proc/self/fd/");
  int File = 0;
  if (!Ours.consume_back("/clangd.so") || !llvm::to_integer(Ours, File))
    return;
  fcntl(File, F_SETFD, FD_CLOEXEC);
  if (Users.empty())
    unsetenv("LD_PRELOAD");
  else
    setenv("LD_PRELOAD", Users.str().c_str(), /*overwrite=*/1);
}

} // namespace launchlint
