//===- OriginFix.cpp - Fixes for where a pointer comes from ---------------===//
//
// One walk over the host functions finds the origins; a function that has none
// costs no more than that. A template's text serves all its instantiations, so
// they must agree on the edits.
//
//===----------------------------------------------------------------------===//

#include "Fix/OriginFix.h"
#include "Fix/ArgumentUpload.h"
#include "Fix/CapturedThis.h"
#include "Fix/DeviceWait.h"
#include "Fix/FunctionBody.h"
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

/// This bounds the work on one function.
constexpr size_t MaxOriginsInFunction = 512;

/// Which expressions an edit is prepared for, and how.
struct Mender {
  Repair Kind;
  bool (*Fits)(const Stmt *);
  std::string (*Mend)(FunctionBody &, const Expr &, SourceEditor &);
  /// It is of use only in a function that allocates. But a caller may want to
  /// know whether a launch is waited for.
  bool IsForMove = false;
};
constexpr Mender Menders[] = {
    {Repair::Allocation, isHostAllocation, allocateManaged},
    {Repair::Release, isRelease, releaseManaged, /*IsForMove=*/true},
    {Repair::DeviceWait, mayUseDevice, waitForDevice, /*IsForMove=*/true},
    {Repair::SymbolAddress, isDeviceSymbol, lookUpSymbol},
    {Repair::Capture, isGivenThis, stopCapturingThis},
    {Repair::Direction, isCopyWithDirection, changeDirection},
    {Repair::Releaser, isRelease, changeRelease},
    {Repair::StreamWait, queuesWork, waitAfter}};

OriginFix prepare(FunctionBody &Body, const Expr &Origin, Repair Kind,
                  llvm::function_ref<std::string(SourceEditor &)> Mend) {
  const ASTContext &Context = Body.unit().Context;
  const SourceManager &SM = Context.getSourceManager();
  SourceEditor Editor(Context);
  std::string Description = Mend(Editor);
  OriginFix Result;
  Result.Kind = Kind == Repair::SymbolAddress && readsSymbol(Body, Origin)
                    ? Repair::SymbolValue
                    : Kind;
  const auto *Symbol = dyn_cast<DeclRefExpr>(&Origin);
  Result.Origin =
      locate(Symbol                           ? Symbol->getLocation()
             : isa<CXXMemberCallExpr>(Origin) ? Origin.getExprLoc()
                                              : Origin.getBeginLoc(),
             SM);
  const FunctionDecl *Pattern =
      Body.function().getTemplateInstantiationPattern();
  Result.Function =
      locate((Pattern ? *Pattern : Body.function()).getLocation(), SM);
  if (Editor.refused())
    Result.Obstacle = Editor.obstacle().Message;
  else
    Result.Remedy = Fix{std::move(Description), Editor.takeEdits()};
  return Result;
}

std::optional<OriginFix> obstacleIn(const ParsedUnit &Unit,
                                    const FunctionDecl &Function) {
  const FunctionDecl *Pattern = Function.getTemplateInstantiationPattern();
  SourceEditor Editor(Unit.Context);
  if (!SourceEditor(Unit.Context)
           .text(Function.getBody()->getSourceRange(), "")
           .contains("#if"))
    return std::nullopt;
  FunctionBody(Unit, Function).refuseUnparsedUses(Editor);
  if (!Editor.refused())
    return std::nullopt;
  OriginFix Found = {locate((Pattern ? *Pattern : Function).getLocation(),
                            Unit.Context.getSourceManager()),
                     Repair::Callee};
  Found.Obstacle =
      "in '" + Function.getNameAsString() + "', " + Editor.obstacle().Message;
  return Found;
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
    if (!Function.doesThisDeclarationHaveABody() ||
        Function.isDependentContext() || Function.isInvalidDecl())
      continue;
    if (std::optional<OriginFix> Varying = obstacleIn(Unit, Function))
      keepIfAgreed(Fixes, std::move(*Varying));
    if (runsOnDevice(Function))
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
    if (llvm::none_of(Origins, [](const auto &Next) {
          return Next.second->Kind == Repair::Allocation;
        }))
      llvm::erase_if(Origins, [](const auto &Next) {
        return Next.second->IsForMove && !isa<CUDAKernelCallExpr>(Next.first);
      });
    if (Origins.empty() || Origins.size() > MaxOriginsInFunction || Broken)
      continue;
    FunctionBody Body(Unit, Function);
    for (const auto &Next : Origins) {
      const Expr &Origin = *Next.first;
      keepIfAgreed(
          Fixes,
          prepare(Body, Origin, Next.second->Kind, [&](SourceEditor &Editor) {
            return Next.second->Mend(Body, Origin, Editor);
          }));
      if (Next.second->Kind != Repair::StreamWait)
        continue;
      for (const LocalArgument &Local : findLocalArguments(Origin)) {
        OriginFix Upload =
            prepare(Body, Origin, Repair::Upload, [&](SourceEditor &Editor) {
              return uploadArgument(Body, Origin, Local, Editor);
            });
        Upload.Variable = locate(Local.Variable->getLocation(),
                                 Unit.Context.getSourceManager());
        keepIfAgreed(Fixes, std::move(Upload));
      }
    }
  }
  std::vector<OriginFix> Result;
  Result.reserve(Fixes.size());
  for (auto &Entry : Fixes)
    Result.push_back(std::move(Entry.second));
  return Result;
}

} // namespace launchlint
