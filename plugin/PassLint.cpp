//===- PassLint.cpp - Lints the pass that a host program has parsed -------===//
//
// Findings come back as plain data, with paths and offsets. They are mapped
// onto the host's own buffers.
//
//===----------------------------------------------------------------------===//

#include "PassLint.h"
#include "Checks/Analysis.h"
#include "Finding/Policy.h"
#include "PassTarget.h"
#include "Source/BuildMacros.h"
#include "Source/Locations.h"
#include "Support/Compat.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/FileManager.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/TimeProfiler.h"

using namespace clang;

namespace launchlint {
namespace {

/// Maps paths back to the files of this pass.
class PassFiles {
public:
  explicit PassFiles(const SourceManager &SM) : SM(SM) {
    Known[pathOf(SM.getMainFileID(), SM)] = SM.getMainFileID();
  }

  /// Invalid if the pass did not read the file.
  FileID find(StringRef Path) {
    auto [Entry, IsNew] = Known.try_emplace(Path);
    if (IsNew)
      if (auto File = SM.getFileManager().getOptionalFileRef(Path))
        Entry->second = SM.translateFile(*File);
    return Entry->second;
  }

  std::optional<std::string> read(StringRef Path) {
    if (FileID File = find(Path); File.isValid())
      if (std::optional<StringRef> Text = SM.getBufferDataOrNone(File))
        return Text->str();
    return std::nullopt;
  }

  SourceLocation locate(const Location &Where) {
    FileID File = Where.isValid() ? find(Where.File) : FileID();
    if (File.isInvalid())
      return {};
    return SM.translateLineCol(File, Where.Line, std::max(Where.Column, 1U));
  }

  /// Empty unless the host can make every edit.
  std::vector<FixItHint> fixIts(const Fix &Remedy) {
    std::vector<FixItHint> Hints;
    for (const Edit &Change : Remedy.Edits) {
      FileID File = find(Change.File);
      if (File.isInvalid() ||
          Change.Offset + Change.Length > SM.getFileIDSize(File))
        return {};
      SourceLocation Begin = SM.getComposedLoc(File, Change.Offset);
      SourceLocation End =
          SM.getComposedLoc(File, Change.Offset + Change.Length);
      Hints.push_back(FixItHint::CreateReplacement(
          CharSourceRange::getCharRange(Begin, End), Change.Text));
    }
    return Hints;
  }

private:
  const SourceManager &SM;
  llvm::StringMap<FileID> Known;
};

} // namespace

/// Hosts apply the fix-its of a finding unasked, so only a fix that is
/// automatic and whole gets any. For the others a note names the command.
static void show(const Finding &F, PassFiles &Files, Host &Out) {
  Message Head{Files.locate(F.Where), F.Message};
  std::optional<Message> FixNote;
  if (F.Remedy) {
    FixNote = {Head.Loc, "fix: " + F.Remedy->Description};
    std::vector<FixItHint> Hints;
    if (F.Remedy->Automatic)
      Hints = Files.fixIts(*F.Remedy);
    if (Hints.empty()) {
      std::string Command = "launchlint --fix";
      if (!F.Remedy->Automatic)
        Command += " --checks=" + checkInfo(F.Id).Name.str();
      FixNote->Text = "run '" + Command + "' to " + F.Remedy->Description;
    } else {
      Head.FixIts = std::move(Hints);
      if (llvm::any_of(F.Notes, [&](const Note &Detail) {
            return StringRef(Detail.Message).contains(F.Remedy->Description);
          }))
        FixNote.reset();
    }
  }

  Out.finding(F.Id, F.Level, Head);
  for (const Location &InMacro : llvm::reverse(F.MacroLocations))
    if (SourceLocation Loc = Files.locate(InMacro);
        Loc.isValid() && InMacro != F.Where)
      Out.note(F.Id, {Loc, "expanded from this macro"});
  for (const Note &Detail : F.Notes) {
    SourceLocation Loc = Files.locate(Detail.Where);
    Out.note(F.Id, {Loc.isValid() ? Loc : Head.Loc, Detail.Message});
  }
  if (FixNote)
    Out.note(F.Id, *FixNote);
}

bool isCuda(const LangOptions &Language) {
  return Language.CUDA && !Language.HIP;
}

void PassLint::run(ASTContext &Context, Host &Out) {
  llvm::TimeTraceScope Whole("launchlint");
  const SourceManager &SM = Context.getSourceManager();
  auto Fail = [&](llvm::Error Problem) {
    Out.error({{}, toString(std::move(Problem))});
  };

  Expected<Settings> Options =
      loadSettings(pathOf(SM.getMainFileID(), SM), Out.Overrides);
  if (!Options)
    return Fail(Options.takeError());
  Options->EnabledChecks &= Out.Checks;
  applyMemoryMode(PP, *Options);
  Target GPU = targetOfBuild(archsOfBuild(PP, Out.IsCompiler), *Options, PP);

  ParsedUnit Unit{Context, PP, *Regions, *Options, GPU};
  Unit.CompilerIgnoresAnnotation = Out.IsCompiler && !KnowsGridConstant;
  UserCode Own;
  {
    llvm::TimeTraceScope Step("launchlint: find functions");
    Own = collectFunctions(Context, precompiledUserFiles(SM));
  }
  Unit.Functions = std::move(Own.Functions);
  Unit.Variables = std::move(Own.Variables);
  std::vector<Finding> Findings;
  {
    llvm::TimeTraceScope Step("launchlint: analyse");
    Findings = lintUnit(Unit);
  }

  llvm::TimeTraceScope Step("launchlint: report");
  PassFiles Files(SM);
  SourceFiles Texts([&](StringRef Path) { return Files.read(Path); });
  PolicyFilter Filter(Texts, Out.Overrides);
  if (llvm::Error Problem = Filter.apply(Findings))
    return Fail(std::move(Problem));
  for (const Finding &F : Findings)
    show(F, Files, Out);
  if (!Out.ChecksComments)
    for (const CommentProblem &Problem : Filter.unmatchedBlocks())
      Out.error({Files.locate(Problem.Where), Problem.Message});
}

void DiagnosticsHost::report(DiagnosticsEngine::Level Level,
                             const Message &What, StringRef Suffix) {
  Diags.Report(What.Loc, Diags.getCustomDiagID(Level, "%0%1"))
      << What.Text << Suffix << ArrayRef(What.FixIts);
}

void DiagnosticsHost::finding(Check Id, Severity Level, const Message &What) {
  // Before Clang 20, -w and -Werror pass over the diagnostics of plugins.
  Muted = Level != Severity::Error && Diags.getIgnoreAllWarnings();
  if (Muted)
    return;
  DiagnosticsEngine::Level Shown = DiagnosticsEngine::Warning;
  if (Level == Severity::Note)
    Shown = DiagnosticsEngine::Remark;
  else if (Level == Severity::Error || Diags.getWarningsAsErrors())
    Shown = DiagnosticsEngine::Error;
  report(Shown, What, (" [" + CheckPrefix + checkInfo(Id).Name + "]").str());
}

void DiagnosticsHost::note(Check, const Message &What) {
  if (!Muted)
    report(DiagnosticsEngine::Note, What);
}

void DiagnosticsHost::error(const Message &What) {
  report(DiagnosticsEngine::Error, {What.Loc, "launchlint: " + What.Text});
}

} // namespace launchlint
