//===- Precompile.cpp - Makes a precompiled header ------------------------===//
//
// Clang writes the header to a file that has no name, so that nothing is left
// behind if the process is killed.
//
//===----------------------------------------------------------------------===//

#include "Project/Precompile.h"
#include "Project/Frontend.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/xxhash.h"
#include <cstdio>
#include <set>
#include <unistd.h>

using namespace clang;

namespace launchlint {

uint32_t hashOfIdentifier(StringRef Name) {
  return static_cast<uint32_t>(llvm::xxh3_64bits(Name));
}

namespace {

class HeaderRecorder : public PPCallbacks {
public:
  explicit HeaderRecorder(std::set<std::string> &Names) : Names(Names) {}

  void InclusionDirective(SourceLocation, const Token &, StringRef Name, bool,
                          CharSourceRange, OptionalFileEntryRef, StringRef,
                          StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    record(Name);
  }
  void HasInclude(SourceLocation, StringRef Name, bool, OptionalFileEntryRef,
                  SrcMgr::CharacteristicKind) override {
    record(Name);
  }

private:
  void record(StringRef Name) {
    StringRef First = Name.split('/').first;
    if (!First.empty() && !First.starts_with("."))
      Names.insert(First.str());
  }

  std::set<std::string> &Names;
};

class BodySkipper : public ASTConsumer {
  bool shouldSkipFunctionBody(Decl *D) override { return isBodyIrrelevant(*D); }
};

class PrecompileAction : public GeneratePCHAction {
public:
  explicit PrecompileAction(Precompiled &Result) : Result(Result) {}

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef File) override {
    Compiler.getPreprocessor().addPPCallbacks(
        std::make_unique<HeaderRecorder>(Headers));
    std::vector<std::unique_ptr<ASTConsumer>> Consumers;
    Consumers.push_back(GeneratePCHAction::CreateASTConsumer(Compiler, File));
    if (!Consumers.back())
      return nullptr;
    Consumers.push_back(std::make_unique<BodySkipper>());
    return std::make_unique<MultiplexConsumer>(std::move(Consumers));
  }

  void EndSourceFileAction() override {
    for (const auto &Entry :
         getCompilerInstance().getPreprocessor().getIdentifierTable())
      Result.Identifiers.push_back(hashOfIdentifier(Entry.first()));
    llvm::sort(Result.Identifiers);
    Result.Headers.assign(Headers.begin(), Headers.end());
  }

  Precompiled &Result;
  std::set<std::string> Headers;
};

} // namespace

Precompiled precompile(ArrayRef<std::string> Flags, StringRef Source) {
  Precompiled Result;
  std::unique_ptr<FILE, int (*)(FILE *)> Output(std::tmpfile(), std::fclose);
  if (!Output || dup2(fileno(Output.get()), STDOUT_FILENO) < 0) {
    Result.Errors = {"cannot create a temporary file"};
    return Result;
  }
  FileOverlay None;
  auto Files = llvm::makeIntrusiveRefCnt<ParserFiles>(None);
  Files->addGenerated(PrecompiledSourcePath, Source);
  auto Adjust = [](CompilerInvocation &Invocation) {
    FrontendOptions &Options = Invocation.getFrontendOpts();
    Options.ProgramAction = frontend::GeneratePCH;
    Options.OutputFile = "-";
    Options.IncludeTimestamps = false;
    Options.SkipFunctionBodies = true;
    Invocation.getLangOpts().PCHInstantiateTemplates = true;
  };
  Result.Errors = runClang(Flags, PrecompiledSourcePath, Files, Adjust,
                           std::make_unique<PrecompileAction>(Result))
                      .Messages;
  Result.Files = Files->dependencies();
  auto Written = llvm::MemoryBuffer::getOpenFile(
      STDOUT_FILENO, "", /*FileSize=*/-1, /*RequiresNullTerminator=*/false);
  if (Written && Result.Errors.empty())
    Result.Bytes = (*Written)->getBuffer();
  return Result;
}

} // namespace launchlint
