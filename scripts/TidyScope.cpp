//===- TidyScope.cpp - Keeps clang-tidy to this project's code ------------===//
//
// Some checks walk the whole tree, and so make Clang read every declaration of
// the precompiled header, which takes nine tenths of clang-tidy's time.
// scripts/lint loads this plugin, which narrows the tree to the declarations
// outside system headers before any check runs.
//
//===----------------------------------------------------------------------===//

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Frontend/FrontendPluginRegistry.h"

using namespace clang;

namespace {

class ScopeConsumer : public ASTConsumer {
public:
  void HandleTranslationUnit(ASTContext &Context) override {
    std::vector<Decl *> Ours;
    for (Decl *D : Context.getTranslationUnitDecl()->noload_decls())
      if (D->getLocation().isValid() &&
          !Context.getSourceManager().isInSystemHeader(D->getLocation()))
        Ours.push_back(D);
    Context.setTraversalScope(Ours);
  }
};

class ScopeAction : public PluginASTAction {
public:
  ActionType getActionType() override { return AddBeforeMainAction; }
  bool ParseArgs(const CompilerInstance &,
                 const std::vector<std::string> &) override {
    return true;
  }
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &,
                                                 StringRef) override {
    return std::make_unique<ScopeConsumer>();
  }
};

FrontendPluginRegistry::Add<ScopeAction> Registration("project-scope", "");

} // namespace
