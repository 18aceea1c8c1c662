//===- Precompile.cpp - Makes a precompiled header ------------------------===//
//
// Clang writes the header to a file that has no name, so that nothing is left
// behind if the process is killed.
//
//===----------------------------------------------------------------------===//

#include "Parse/Precompile.h"

#include "Parse/Relevance.h"
#include "clang/AST/DeclGroup.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Sema/SemaConsumer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"
#include <cstdio>
#include <unistd.h>

using namespace clang;

namespace launchlint {

uint32_t hashOfIdentifier(StringRef Name) {
  return static_cast<uint32_t>(llvm::xxh3_64bits(Name));
}

StringRef nameOfMacro(StringRef Definition) {
  return Definition.take_until([](char C) { return C == '=' || C == '('; });
}

/// Where a layer and its source appear to be.
static std::string pathOf(const Prelude &Layer, StringRef Extension) {
  return ("/launchlint-prelude-" + Twine(Layer.Depth) + Extension).str();
}

void Prelude::apply(CompilerInvocation &Invocation, ParserFiles &Files) const {
  for (const Prelude *Layer = this; Layer; Layer = Layer->Base) {
    Files.addGenerated(pathOf(*Layer, ".pch"), Layer->Bytes);
    Files.addGenerated(pathOf(*Layer, ".h"), Layer->Source);
  }
  PreprocessorOptions &Options = Invocation.getPreprocessorOpts();
  Options.ImplicitPCHInclude = pathOf(*this, ".pch");
  Options.DisablePCHOrModuleValidation = DisableValidationForModuleKind::PCH;
  // Clang would define these again, and undo what the headers did to them.
  llvm::erase_if(Options.Macros, [&](const auto &Macro) {
    return Macros.contains(nameOfMacro(Macro.first));
  });
}

namespace {

class NameRecorder : public PPCallbacks {
public:
  NameRecorder(const Preprocessor &PP, Sensitivity &Names)
      : SM(PP.getSourceManager()), Names(Names) {}

  void InclusionDirective(SourceLocation Hash, const Token &, StringRef Name,
                          bool IsAngled, CharSourceRange, OptionalFileEntryRef,
                          StringRef FoundIn, StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    StringRef Includer = SM.getFilename(Hash);
    InSource |= SM.isWrittenInMainFile(Hash);
    if (IsAngled || FoundIn != llvm::sys::path::parent_path(Includer))
      Names.Headers.push_back(Name.str());
  }
  void HasInclude(SourceLocation, StringRef Name, bool, OptionalFileEntryRef,
                  SrcMgr::CharacteristicKind) override {
    Names.Headers.push_back(Name.str());
  }
  void MacroDefined(const Token &Name, const MacroDirective *Macro) override {
    if (InSource && !Macro->getPrevious())
      Names.AddedMacros.push_back(
          hashOfIdentifier(Name.getIdentifierInfo()->getName()));
  }

private:
  const SourceManager &SM;
  Sensitivity &Names;
  bool InSource = false;
};

/// Leaves out what no file that loads the header has a use for.
class Trimmer : public SemaConsumer {
  bool shouldSkipFunctionBody(Decl *D) override {
    return Bodies.isIrrelevant(*D);
  }
  void InitializeSema(Sema &S) override { Parser = &S; }
  bool HandleTopLevelDecl(DeclGroupRef) override {
    dropIdleWork(*Parser);
    return true;
  }
  // Those of the layer below arrive before there is a parser.
  void HandleInterestingDecl(DeclGroupRef) override {}

  Sema *Parser = nullptr;
  LibraryBodies Bodies;
};

class PrecompileAction : public GeneratePCHAction {
public:
  explicit PrecompileAction(Sensitivity &Names) : Names(Names) {}

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef File) override {
    Preprocessor &PP = Compiler.getPreprocessor();
    PP.addPPCallbacks(std::make_unique<NameRecorder>(PP, Names));
    readAsBuilt(PP);
    std::vector<std::unique_ptr<ASTConsumer>> Consumers;
    Consumers.push_back(GeneratePCHAction::CreateASTConsumer(Compiler, File));
    if (!Consumers.back())
      return nullptr;
    Consumers.push_back(std::make_unique<Trimmer>());
    return std::make_unique<MultiplexConsumer>(std::move(Consumers));
  }

  void EndSourceFileAction() override {
    for (const auto &Entry :
         getCompilerInstance().getPreprocessor().getIdentifierTable())
      Names.Identifiers.push_back(hashOfIdentifier(Entry.first()));
    llvm::sort(Names.Identifiers);
    llvm::sort(Names.AddedMacros);
    llvm::sort(Names.Headers);
    Names.Headers.erase(llvm::unique(Names.Headers), Names.Headers.end());
    llvm::erase_if(Names.Headers, [](StringRef Name) {
      return llvm::sys::path::is_absolute(Name);
    });
  }

  Sensitivity &Names;
};

} // namespace

Precompiled precompile(ArrayRef<std::string> Flags, const Prelude &Layer) {
  Precompiled Result;
  std::unique_ptr<FILE, int (*)(FILE *)> Output(std::tmpfile(), std::fclose);
  if (!Output || dup2(fileno(Output.get()), STDOUT_FILENO) < 0) {
    Result.Errors = {"cannot create a temporary file"};
    return Result;
  }
  FileOverlay None;
  auto Files = llvm::makeIntrusiveRefCnt<ParserFiles>(None);
  std::string Source = pathOf(Layer, ".h");
  Files->addGenerated(Source, Layer.Source);
  auto Adjust = [&](CompilerInvocation &Invocation) {
    if (Layer.Base)
      Layer.Base->apply(Invocation, *Files);
    FrontendOptions &Options = Invocation.getFrontendOpts();
    Options.ProgramAction = frontend::GeneratePCH;
    Options.OutputFile = "-";
    Options.IncludeTimestamps = false;
    Options.SkipFunctionBodies = true;
    Invocation.getLangOpts().PCHInstantiateTemplates = true;
  };
  ParseErrors Errors;
  runClang(Flags, Source, Files, Adjust,
           std::make_unique<PrecompileAction>(Result.Names), Errors);
  Result.Errors = std::move(Errors.Messages);
  Result.Files = Files->dependencies();
  auto Written = llvm::MemoryBuffer::getOpenFile(
      STDOUT_FILENO, "", /*FileSize=*/-1, /*RequiresNullTerminator=*/false);
  if (Written && Result.Errors.empty())
    Result.Bytes = (*Written)->getBuffer();
  return Result;
}

} // namespace launchlint
