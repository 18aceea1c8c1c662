//===- OriginFix.cpp - Fixes for where a pointer comes from ---------------===//
//
// One walk over the host functions finds the origins; a function that has none
// costs no more than that. A template's text serves all its instantiations, so
// they must agree on the edits.
//
//===----------------------------------------------------------------------===//

#include "Fix/OriginFix.h"
#include "Fix/FunctionBody.h"
#include "Fix/LibraryCalls.h"
#include "Fix/ManagedMemory.h"
#include "Fix/Patch.h"
#include "Fix/SymbolAddress.h"
#include "Source/Locations.h"
#include "Source/ParsedUnit.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/Support/TimeProfiler.h"
#include <map>

using namespace clang;

namespace launchlint {
namespace {

/// Each origin is traced on its own, so this bounds the work on one function.
constexpr size_t MaxOriginsInFunction = 128;

OriginFix prepare(FunctionBody &Body, const Expr &Origin) {
  const ASTContext &Context = Body.unit().Context;
  SourceEditor Editor(Context);
  const auto *Symbol = dyn_cast<DeclRefExpr>(&Origin);
  std::string Description = Symbol ? lookUpSymbol(Body, *Symbol, Editor)
                                   : moveToManagedMemory(Body, Origin, Editor);
  OriginFix Result;
  Result.Origin = locate(Symbol ? Symbol->getLocation() : Origin.getBeginLoc(),
                         Context.getSourceManager());
  if (Editor.refused())
    Result.Obstacle = Editor.obstacle().Message;
  else
    Result.Remedy = Fix{std::move(Description), Editor.takeEdits()};
  return Result;
}

void keepIfAgreed(std::map<Location, OriginFix> &Fixes, OriginFix Next) {
  auto [It, IsNew] = Fixes.try_emplace(Next.Origin, Next);
  OriginFix &Kept = It->second;
  if (IsNew || !Kept.Remedy)
    return;
  if (Next.Remedy &&
      std::equal(Kept.Remedy->Edits.begin(), Kept.Remedy->Edits.end(),
                 Next.Remedy->Edits.begin(), Next.Remedy->Edits.end(),
                 sameEdit))
    return;
  Kept.Remedy.reset();
  Kept.Obstacle = Next.Remedy ? "the code is expanded or instantiated in ways "
                                "that need different changes"
                              : std::move(Next.Obstacle);
}

} // namespace

std::vector<OriginFix> collectOriginFixes(const ParsedUnit &Unit) {
  if (!Unit.Context.getLangOpts().CUDA)
    return {};
  llvm::TimeTraceScope Trace("launchlint origin fixes");
  std::map<Location, OriginFix> Fixes;
  FunctionList Pending = Unit.Functions;
  while (!Pending.empty()) {
    const FunctionDecl &Function = *Pending.back();
    Pending.pop_back();
    if (!Function.doesThisDeclarationHaveABody() || runsOnDevice(Function) ||
        Function.isDependentContext() || Function.isInvalidDecl())
      continue;
    SmallVector<const Expr *> Origins;
    bool Broken = false;
    walk(Function.getBody(), [&](const Stmt *S) {
      Broken |= isa<RecoveryExpr>(S);
      if (const auto *Lambda = dyn_cast<LambdaExpr>(S))
        Pending.push_back(Lambda->getCallOperator());
      else if (isHostAllocation(S) || isDeviceSymbol(S))
        Origins.push_back(cast<Expr>(S));
      return !isa<LambdaExpr, UnaryExprOrTypeTraitExpr>(S);
    });
    if (Origins.empty() || Origins.size() > MaxOriginsInFunction || Broken)
      continue;
    FunctionBody Body(Unit, Function);
    for (const Expr *Origin : Origins)
      keepIfAgreed(Fixes, prepare(Body, *Origin));
  }
  std::vector<OriginFix> Result;
  Result.reserve(Fixes.size());
  for (auto &Entry : Fixes)
    Result.push_back(std::move(Entry.second));
  return Result;
}

} // namespace launchlint
