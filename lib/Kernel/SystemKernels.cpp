//===- SystemKernels.cpp - Library kernels that get too much --------------===//
//
// A library's kernel can only be over the limit because of what the user
// passes. So the search starts at the user's calls into system headers, and
// follows only those that carry large arguments.
//
//===----------------------------------------------------------------------===//

#include "Kernel/Kernels.h"
#include "Source/ParsedUnit.h"
#include "Source/Statements.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace clang;

namespace launchlint {
namespace {

class Search {
public:
  Search(const ParsedUnit &Unit, uint64_t Limit)
      : Unit(Unit), Context(Unit.Context), Limit(Limit) {}

  void walk(const Stmt *Body) {
    SmallVector<const Stmt *, 64> Pending{Body};
    while (!Pending.empty()) {
      const Stmt *S = Pending.pop_back_val();
      if (!S)
        continue;
      if (const auto *Name = dyn_cast<DeclRefExpr>(S)) {
        visitName(*Name);
        continue;
      }
      if (const auto *Call = dyn_cast<CallExpr>(S))
        visitCall(*Call);
      addChildren(*S, Pending);
    }
  }

  std::vector<KernelInstance> Found;

private:
  bool isInLibrary(const FunctionDecl &Function) const {
    const SourceManager &SM = Context.getSourceManager();
    return SM.isInSystemHeader(SM.getExpansionLoc(Function.getLocation()));
  }

  void visitName(const DeclRefExpr &Name) {
    const auto *Kernel = dyn_cast<FunctionDecl>(Name.getDecl());
    if (!Kernel || !Kernel->hasAttr<CUDAGlobalAttr>() || Name.isNonOdrUse() ||
        !isInLibrary(*Kernel))
      return;
    std::optional<ParamLayout> Layout = layOutParams(*Kernel);
    if (!Layout || Layout->Total <= Limit)
      return;
    SourceLocation Where = UserCall.isValid() ? UserCall : Name.getLocation();
    Found.push_back({Kernel, std::move(*Layout), {}, Where});
  }

  bool carriesMuch(const CallExpr &Call) const {
    uint64_t Bytes = 0;
    for (const Expr *Argument : Call.arguments())
      Bytes += std::min(sizeOf(Argument->getType(), Context), Limit);
    if (const auto *Member = dyn_cast<CXXMemberCallExpr>(&Call))
      if (Member->getImplicitObjectArgument())
        Bytes += std::min(sizeOf(Member->getObjectType(), Context), Limit);
    // A library may add to the arguments, or pass one several times.
    return Bytes > Limit / 4;
  }

  void visitCall(const CallExpr &Call) {
    constexpr unsigned MaxDepth = 64;
    const FunctionDecl *Callee = Call.getDirectCallee();
    if (!Callee || !Callee->isTemplateInstantiation() || Depth == MaxDepth ||
        Callee->hasAttr<CUDAGlobalAttr>() || !isInLibrary(*Callee) ||
        !carriesMuch(Call) || !Seen.insert(Callee).second)
      return;
    if (Depth++ == 0)
      UserCall = Call.getExprLoc();
    if (const FunctionDecl *Definition = Unit.definitionOf(*Callee))
      walk(Definition->getBody());
    if (--Depth == 0)
      UserCall = {};
  }

  const ParsedUnit &Unit;
  const ASTContext &Context;
  uint64_t Limit;
  unsigned Depth = 0;
  SourceLocation UserCall;
  llvm::SmallPtrSet<const FunctionDecl *, 16> Seen;
};

} // namespace

std::vector<KernelInstance> findOversizedSystemKernels(const ParsedUnit &Unit,
                                                       uint64_t Limit) {
  Search Walk(Unit, Limit);
  for (const FunctionDecl *Function : Unit.Functions)
    if (Function->doesThisDeclarationHaveABody() &&
        !Function->hasAttr<CUDAGlobalAttr>() &&
        (!Function->hasAttr<CUDADeviceAttr>() ||
         Function->hasAttr<CUDAHostAttr>()) &&
        !Function->isDependentContext())
      Walk.walk(Function->getBody());
  return std::move(Walk.Found);
}

} // namespace launchlint
