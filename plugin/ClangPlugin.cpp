//===- ClangPlugin.cpp - launchlint inside the compiler -------------------===//
//
// A build runs the plugin in the host pass and in the pass of each GPU. Only
// one of them lints: the host pass, which sees both launches and kernels, or
// for a build without one the pass of the oldest GPU. It runs before code
// generation, so that an error leaves no object file and the AST can be freed
// as early as without it.
//
//===----------------------------------------------------------------------===//

#include "PassLint.h"
#include "PassTarget.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"

using namespace clang;

namespace launchlint {
namespace {

class CompilerConsumer : public ASTConsumer {
public:
  CompilerConsumer(CompilerInstance &CI, std::vector<SettingOverride> Overrides)
      : Lint(CI.getPreprocessor()), Out(CI.getDiagnostics()) {
    Out.IsCompiler = true;
    Out.Overrides = std::move(Overrides);
  }

  void HandleTranslationUnit(ASTContext &Context) override {
    if (!Context.getDiagnostics().hasFatalErrorOccurred())
      Lint.run(Context, Out);
  }

private:
  PassLint Lint;
  DiagnosticsHost Out;
};

class CompilerAction : public PluginASTAction {
public:
  ActionType getActionType() override { return AddBeforeMainAction; }

  bool ParseArgs(const CompilerInstance &CI,
                 const std::vector<std::string> &Args) override {
    for (StringRef Arg : Args) {
      auto [Key, Value] = Arg.split('=');
      if (Key != "pass") {
        Overrides.emplace_back(Key, Value);
      } else if (Value == "host" || Value == "device") {
        WantsDevicePass = Value == "device";
      } else {
        DiagnosticsHost(CI.getDiagnostics())
            .error({{},
                    ("option 'pass': expected 'host' or 'device', not '" +
                     Value + "'")
                        .str()});
        return false;
      }
    }
    return true;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &CI,
                                                 StringRef) override {
    if (!isCuda(CI.getLangOpts()) || !isLintingPass(CI))
      return std::make_unique<ASTConsumer>();
    return std::make_unique<CompilerConsumer>(CI, std::move(Overrides));
  }

private:
  bool isLintingPass(CompilerInstance &CI) const {
    // The code of a precompiled header is linted in the files that use it.
    if (CI.getFrontendOpts().ProgramAction == frontend::GeneratePCH)
      return false;
    std::optional<Arch> Own = archOfPass(CI.getPreprocessor());
    if (!Own || !WantsDevicePass)
      return WantsDevicePass == bool(CI.getLangOpts().CUDAIsDevice);
    std::vector<Arch> Archs =
        archsOfBuild(CI.getPreprocessor(), /*AskDriver=*/true);
    auto Oldest = llvm::min_element(Archs, [](Arch A, Arch B) {
      return std::pair(A.Number, A.Suffix) < std::pair(B.Number, B.Suffix);
    });
    // The suffix is unknown where the driver's command line was out of reach.
    bool Listed =
        llvm::any_of(Archs, [&](Arch A) { return A.name() == Own->name(); });
    return Archs.empty() || (Oldest->Number == Own->Number &&
                             (!Listed || Oldest->Suffix == Own->Suffix));
  }

  std::vector<SettingOverride> Overrides;
  bool WantsDevicePass = false;
};

FrontendPluginRegistry::Add<CompilerAction>
    Registration("launchlint", "Checks what crosses a CUDA kernel launch");

} // namespace
} // namespace launchlint
