//===- KernelUses.cpp - Every mention of a kernel in a unit ---------------===//
//
// Bodies and text are each searched once, for all kernels together.
//
//===----------------------------------------------------------------------===//

#include "Fix/KernelUses.h"
#include "Fix/FunctionBody.h"
#include "Source/ParsedUnit.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/DenseSet.h"

using namespace clang;

namespace launchlint {

const FunctionDecl *kernelPattern(const FunctionDecl &Kernel) {
  const FunctionTemplateDecl *Template = Kernel.getPrimaryTemplate();
  return (Template ? Template->getTemplatedDecl() : &Kernel)
      ->getCanonicalDecl();
}

/// Runtime functions that take a kernel and do not care for its parameters.
static bool isQuery(StringRef Name) {
  return Name.starts_with("cudaOccupancy") || Name.starts_with("cudaFuncSet") ||
         Name == "cudaFuncGetAttributes";
}

static bool isLaunch(const Stmt *S) {
  return isa<CUDAKernelCallExpr>(S) ||
         llvm::is_contained({"cudaLaunchKernel", "cudaLaunchKernelEx"},
                            calleeName(S));
}

/// Up to this many names, searching a file for each is cheaper than lexing it.
constexpr unsigned FewKernels = 16;

KernelUses::KernelUses(const ParsedUnit &Unit) : Unit(Unit) {
  FunctionList Pending = Unit.allFunctions();
  for (const FunctionDecl *Function : Pending)
    if (Function->hasAttr<CUDAGlobalAttr>() && Function->getIdentifier())
      Unparsed.try_emplace(Function->getName());
  std::reverse(Pending.begin(), Pending.end());
  while (!Pending.empty()) {
    const FunctionDecl &Function = *Pending.back();
    Pending.pop_back();
    scan(Function, Pending);
  }
  findUnparsedMentions();
}

void KernelUses::scan(const FunctionDecl &Function,
                      std::vector<const FunctionDecl *> &Pending) {
  auto Record = [&](const NamedDecl &D, SourceLocation Loc) {
    if (D.getIdentifier() && Unparsed.contains(D.getName()))
      Parsed.push_back(Loc);
  };
  Record(Function, Function.getLocation());
  for (const ParmVarDecl *Param : Function.parameters())
    Record(*Param, Param->getLocation());
  if (!Function.doesThisDeclarationHaveABody())
    return;

  llvm::DenseMap<const Expr *, const CallExpr *> Users;
  walk(Function.getBody(), [&](const Stmt *S) {
    if (const auto *Lambda = dyn_cast<LambdaExpr>(S)) {
      Pending.push_back(Lambda->getCallOperator());
      if (const auto *Generic = Lambda->getDependentCallOperator())
        llvm::append_range(Pending, Generic->specializations());
      return false;
    }
    if (const auto *Launch = dyn_cast<CUDAKernelCallExpr>(S)) {
      Users[Launch->getCallee()->IgnoreParenImpCasts()] = Launch;
    } else if (isQuery(calleeName(S)) || isLaunch(S)) {
      for (const Expr *Argument : cast<CallExpr>(S)->arguments())
        Users[Argument->IgnoreParenCasts()] = cast<CallExpr>(S);
    } else if (const auto *Declaration = dyn_cast<DeclStmt>(S)) {
      for (const Decl *D : Declaration->decls())
        if (const auto *Variable = dyn_cast<VarDecl>(D))
          Record(*Variable, Variable->getLocation());
    } else if (const auto *Name = dyn_cast<DeclRefExpr>(S)) {
      const auto *Kernel = dyn_cast<FunctionDecl>(Name->getDecl());
      bool IsKernel = Kernel && Kernel->hasAttr<CUDAGlobalAttr>();
      // In a template only the instantiations show what a launch passes.
      if (IsKernel && Function.isDependentContext())
        return true;
      Record(*Name->getDecl(), Name->getLocation());
      if (IsKernel) {
        const CallExpr *User = Users.lookup(Name);
        const CallExpr *Call = User && isLaunch(User) ? User : nullptr;
        References[kernelPattern(*Kernel)].push_back(
            {Name, {Call, Kernel, &Function}, User && !Call});
      }
    }
    return true;
  });
}

void KernelUses::findUnparsedMentions() {
  const SourceManager &SM = Unit.Context.getSourceManager();
  llvm::DenseSet<std::pair<const FileEntry *, unsigned>> Known;
  for (SourceLocation Loc : Parsed) {
    auto [File, Offset] = SM.getDecomposedLoc(SM.getSpellingLoc(Loc));
    Known.insert({SM.getFileEntryForID(File), Offset});
  }
  llvm::SmallPtrSet<const FileEntry *, 16> Searched;
  for (unsigned I = 0, E = SM.local_sloc_entry_size(); I != E; ++I) {
    const SrcMgr::SLocEntry &Entry = SM.getLocalSLocEntry(I);
    if (!Entry.isFile() ||
        SrcMgr::isSystem(Entry.getFile().getFileCharacteristic()))
      continue;
    auto Start = SourceLocation::getFromRawEncoding(Entry.getOffset());
    FileID File = SM.getFileID(Start);
    const FileEntry *OnDisk = SM.getFileEntryForID(File);
    if (!OnDisk || !Searched.insert(OnDisk).second)
      continue;
    StringRef Text = SM.getBufferData(File);
    if (Unparsed.size() <= FewKernels &&
        llvm::none_of(Unparsed.keys(),
                      [&](StringRef Name) { return Text.contains(Name); }))
      continue;
    std::vector<RawToken> Tokens =
        rawTokens(Unit.Context, {File, 0, static_cast<unsigned>(Text.size())});
    for (auto [Index, Word] : llvm::enumerate(Tokens))
      if (auto It = Unparsed.find(Word.Text);
          It != Unparsed.end() && It->second.isInvalid() &&
          namesFreely(Tokens, Index, Word.Text) &&
          !Known.contains({OnDisk, Word.Offset}))
        It->second = Start.getLocWithOffset(static_cast<int>(Word.Offset));
  }
}

KernelMentions KernelUses::find(const FunctionDecl &Kernel,
                                SourceEditor &Editor) const {
  const FunctionDecl *Pattern = kernelPattern(Kernel);
  KernelMentions Found;
  for (const FunctionDecl *D : Pattern->redecls())
    Found.Declarations.push_back(D);
  if (const FunctionTemplateDecl *Template =
          Pattern->getDescribedFunctionTemplate())
    for (const FunctionDecl *Instance : Template->specializations())
      for (const FunctionDecl *D : Instance->redecls())
        if (D->getTemplateSpecializationKind() == TSK_ExplicitSpecialization &&
            llvm::none_of(Pattern->redecls(), [&](const FunctionDecl *P) {
              return P->getLocation() == D->getLocation();
            }))
          Found.Declarations.push_back(D);

  for (const Reference &Use : References.lookup(Pattern)) {
    if (Use.Launch.Call)
      Found.Launches.push_back(Use.Launch);
    else if (!Use.InQuery)
      Editor.refuse(Use.Name->getLocation(),
                    "the kernel's address is taken, so a launch is out of "
                    "sight");
  }
  if (SourceLocation Loc = Unparsed.lookup(Pattern->getName()); Loc.isValid())
    Editor.refuse(Loc, "'" + Pattern->getName() +
                           "' is named here, where a launch or a declaration "
                           "would be out of sight");
  return Found;
}

} // namespace launchlint
