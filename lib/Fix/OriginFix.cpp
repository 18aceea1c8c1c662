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
#include "Fix/RuntimeCalls.h"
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

/// Which expressions can be mended for a check, and how.
struct Mender {
  Check For;
  bool (*Fits)(const Stmt *);
  std::string (*Mend)(FunctionBody &, const Expr &, SourceEditor &);
};
constexpr Mender Menders[] = {
    {Check::HostPointer, isHostAllocation, moveToManagedMemory},
    {Check::DeviceSymbol, isDeviceSymbol,
     [](FunctionBody &Body, const Expr &E, SourceEditor &Editor) {
       return lookUpSymbol(Body, cast<DeclRefExpr>(E), Editor);
     }},
    {Check::CopyArgs, isCopyWithDirection, changeDirection},
    {Check::WrongFree, isRelease, changeRelease},
    {Check::MissingSync, queuesWork, waitAfter}};

OriginFix prepare(FunctionBody &Body, const Expr &Origin, const Mender &How) {
  const ASTContext &Context = Body.unit().Context;
  SourceEditor Editor(Context);
  const auto *Symbol = dyn_cast<DeclRefExpr>(&Origin);
  std::string Description = How.Mend(Body, Origin, Editor);
  OriginFix Result;
  Result.For = How.For;
  Result.Origin = locate(Symbol ? Symbol->getLocation() : Origin.getBeginLoc(),
                         Context.getSourceManager());
  if (Editor.refused())
    Result.Obstacle = Editor.obstacle().Message;
  else
    Result.Remedy = Fix{std::move(Description), Editor.takeEdits()};
  return Result;
}

void keepIfAgreed(std::map<OriginFix::Key, OriginFix> &Fixes, OriginFix Next) {
  auto [It, IsNew] = Fixes.try_emplace(Next.key(), Next);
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

std::optional<Fix> OriginFix::filledIn(StringRef Name) const {
  auto Fill = [&](std::string &Text) {
    if (size_t At = Name.empty() ? std::string::npos : Text.find(Blank);
        At != std::string::npos)
      Text.replace(At, Blank.size(), Name);
  };
  std::optional<Fix> Whole = Remedy;
  if (Whole) {
    Fill(Whole->Description);
    for (Edit &Change : Whole->Edits)
      Fill(Change.Text);
  }
  return Whole;
}

std::vector<OriginFix> collectOriginFixes(const ParsedUnit &Unit) {
  if (!Unit.Context.getLangOpts().CUDA)
    return {};
  llvm::TimeTraceScope Trace("launchlint origin fixes");
  std::map<OriginFix::Key, OriginFix> Fixes;
  FunctionList Pending = Unit.Functions;
  while (!Pending.empty()) {
    const FunctionDecl &Function = *Pending.back();
    Pending.pop_back();
    if (!Function.doesThisDeclarationHaveABody() || runsOnDevice(Function) ||
        Function.isDependentContext() || Function.isInvalidDecl())
      continue;
    SmallVector<std::pair<const Expr *, const Mender *>> Origins;
    bool Broken = false;
    walk(Function.getBody(), [&](const Stmt *S) {
      Broken |= isa<RecoveryExpr>(S);
      if (const auto *Lambda = dyn_cast<LambdaExpr>(S))
        Pending.push_back(Lambda->getCallOperator());
      else if (isa<CallExpr, CXXNewExpr, CXXDeleteExpr, DeclRefExpr>(S))
        for (const Mender &How : Menders)
          if (How.Fits(S))
            Origins.emplace_back(cast<Expr>(S), &How);
      return !isa<LambdaExpr, UnaryExprOrTypeTraitExpr>(S);
    });
    if (Origins.empty() || Origins.size() > MaxOriginsInFunction || Broken)
      continue;
    FunctionBody Body(Unit, Function);
    for (auto [Origin, How] : Origins)
      keepIfAgreed(Fixes, prepare(Body, *Origin, *How));
  }
  std::vector<OriginFix> Result;
  Result.reserve(Fixes.size());
  for (auto &Entry : Fixes)
    Result.push_back(std::move(Entry.second));
  return Result;
}

} // namespace launchlint
