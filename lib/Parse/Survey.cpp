//===- Survey.cpp - Which library headers a file includes -----------------===//
//
// The system's and the toolkit's search paths are left out, so a library
// header is one that is not found.
//
//===----------------------------------------------------------------------===//

#include "Parse/Survey.h"
#include "Commands/Installation.h"
#include "Parse/Frontend.h"

#include "Source/BuildMacros.h"
#include "Source/SourceText.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/Preprocessor.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"

using namespace clang;

namespace launchlint {
namespace {

class Surveyor : public PPCallbacks {
public:
  Surveyor(const Preprocessor &PP, Survey &Result, const int &Braces)
      : PP(PP), Result(Result), Braces(Braces) {}

  bool FileNotFound(StringRef Name) override {
    if (!costOfHeader(Name) || !Seen.insert(Name).second || Braces != 0)
      return true;
    Result.Includes.push_back({Name.str(),
                               static_cast<unsigned>(Result.Defined.size()),
                               static_cast<unsigned>(Result.Tested.size())});
    Result.Beginnings.Libraries.emplace_back(Name);
    const SourceManager &SM = PP.getSourceManager();
    if (!SM.isInSystemHeader(
            SM.getLocForStartOfFile(PP.getCurrentFileLexer()->getFileID())))
      Result.Beginnings.Direct.emplace_back(Name);
    return true;
  }

  void MacroDefined(const Token &Name, const MacroDirective *) override {
    defined(Name);
  }
  void MacroUndefined(const Token &Name, const MacroDefinition &,
                      const MacroDirective *) override {
    defined(Name);
  }
  void Ifdef(SourceLocation, const Token &Name,
             const MacroDefinition &) override {
    tested(Name.getIdentifierInfo()->getName());
  }
  void Ifndef(SourceLocation, const Token &Name,
              const MacroDefinition &) override {
    tested(Name.getIdentifierInfo()->getName());
  }
  void If(SourceLocation, SourceRange Condition, ConditionValueKind) override {
    tested(Condition);
  }
  void Elif(SourceLocation, SourceRange Condition, ConditionValueKind,
            SourceLocation) override {
    tested(Condition);
  }

private:
  void defined(const Token &Name) {
    // Those of the command line are weighed when the header is chosen.
    const SourceManager &SM = PP.getSourceManager();
    if (SM.getFileID(Name.getLocation()) != PP.getPredefinesFileID())
      Result.Defined.emplace_back(Name.getIdentifierInfo()->getName());
  }
  void tested(StringRef Name) {
    Result.TestsArchitecture |= Name == "__CUDA_ARCH__";
    if (Tested.insert(Name).second)
      Result.Tested.emplace_back(Name);
  }
  void tested(SourceRange Condition) {
    const SourceManager &SM = PP.getSourceManager();
    anyIdentifier(Lexer::getSourceText(SM.getExpansionRange(Condition), SM,
                                       PP.getLangOpts()),
                  [&](StringRef Name) {
                    tested(Name);
                    return false;
                  });
  }

  const Preprocessor &PP;
  Survey &Result;
  const int &Braces;
  llvm::StringSet<> Seen, Tested;
};

class SurveyAction : public PreprocessorFrontendAction {
public:
  explicit SurveyAction(Survey &Result) : Result(Result) {}

private:
  void ExecuteAction() override {
    Preprocessor &PP = getCompilerInstance().getPreprocessor();
    PP.addPPCallbacks(std::make_unique<Surveyor>(PP, Result, Braces));
    auto *Finder = new StartFinder(PP, Result.Beginnings);
    PP.addPPCallbacks(std::unique_ptr<PPCallbacks>(Finder));
    showBuildMacros(PP);
    PP.IgnorePragmas();
    PP.SetMacroExpansionOnlyInDirectives();
    PP.EnterMainSourceFile();
    Token Next;
    do {
      PP.Lex(Next);
      Finder->sawToken();
      Braces += Next.is(tok::l_brace) - Next.is(tok::r_brace);
    } while (Next.isNot(tok::eof));
  }

  Survey &Result;
  int Braces = 0;
};

} // namespace

Survey survey(const Job &Work, const FileOverlay &Overlay) {
  std::ignore = llvm::sys::fs::set_current_path(Work.Directory);
  std::vector<std::string> Flags{"-nostdinc", "-nostdinc++", "-nobuiltininc"};
  for (StringRef Flag : Work.ClangFlags) {
    StringRef Path = Flag;
    if (!isOwnInclude(Flag) &&
        !(Path.consume_front("-isystem") &&
          llvm::is_contained(Work.ToolkitIncludes, Path)))
      Flags.push_back(Flag.str());
  }
  if (Work.IsCuda) {
    std::string Version = std::to_string(Work.GPU.Toolkit.Major * 1000 +
                                         Work.GPU.Toolkit.Minor * 10);
    Flags.insert(Flags.end(),
                 {flagFor(Pass::Host), "-D__CUDACC__",
                  "-DCUDA_VERSION=" + Version, "-DCUDART_VERSION=" + Version});
  }
  Survey Result;
  ParseErrors Ignored;
  runClang(
      Flags, Work.File, llvm::makeIntrusiveRefCnt<ParserFiles>(Overlay),
      [](CompilerInvocation &) {}, std::make_unique<SurveyAction>(Result),
      Ignored);
  return Result;
}

} // namespace launchlint
