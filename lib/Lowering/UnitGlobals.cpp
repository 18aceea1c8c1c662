//===- UnitGlobals.cpp - The globals of a unit's IR -----------------------===//
//
// A global's initializer function gives the value that it has when the program
// is loaded. What runs after that is lowered where it runs: in the function
// that declares a static local, and else at the start of main.
//
//===----------------------------------------------------------------------===//

#include "IR/GlobalUses.h"
#include "Lowering/Types.h"
#include "Lowering/UnitLowering.h"
#include "Source/SourceText.h"
#include "Source/Statements.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace launchlint {

static Space spaceOf(const VarDecl &D, Preprocessor &PP) {
  auto IsWritten = [](const Attr *Attribute) {
    return Attribute && !Attribute->isImplicit();
  };
  const VarDecl *Latest = D.getMostRecentDecl();
  if (isManaged(D, PP))
    return Space::Managed;
  if (Latest->hasAttr<CUDASharedAttr>())
    return Space::Shared;
  if (IsWritten(Latest->getAttr<CUDADeviceAttr>()) ||
      IsWritten(Latest->getAttr<CUDAConstantAttr>()))
    return Space::Device;
  // Another file may define it as __managed__.
  return D.hasDefinition() || D.isStaticDataMember() || PP.getLangOpts().CUDA
             ? Space::Host
             : Space::Unknown;
}

bool UnitLowering::variesByPass(const VarDecl &D) const {
  return Unit.Regions.encloses(D.getLocation()) ||
         Unit.Regions.differsWithin(D.getSourceRange());
}

uint32_t UnitLowering::global(const VarDecl &D) {
  auto [Entry, IsNew] =
      Numbers.try_emplace(D.getCanonicalDecl(), Result.Globals.size());
  uint32_t Index = Entry->second;
  if (!IsNew)
    return Index;
  Global G;
  G.Name = D.getNameAsString();
  G.Place = place(D.getLocation());
  G.Size = bytesOf(D.getType()->isReferenceType() ? Unit.Context.VoidPtrTy
                                                  : D.getType(),
                   Unit.Context);
  // A macro may make it a device variable in the device pass alone.
  bool Varies = Unit.Regions.encloses(D.getLocation()) ||
                Unit.Regions.differsWithin({D.getBeginLoc(), D.getLocation()});
  G.Where = Varies ? Space::Unknown : spaceOf(D, Unit.PP);
  G.IsInternal = !D.isExternallyVisible();
  bool IsInBothPasses = G.Where == Space::Device || G.Where == Space::Managed;
  if (isLinking() && (!G.IsInternal || IsInBothPasses) && !D.isInvalidDecl())
    G.Key = keyOf(D);
  if (IsInBothPasses && holdsPointers(D.getType()) && !isInSystemHeader(D))
    G.Shape = layout(D.getType());
  G.IsDynamic = D.hasAttr<CUDASharedAttr>() && D.hasExternalStorage() &&
                D.getType()->isIncompleteArrayType();
  G.IsThreadLocal = D.getTLSKind() != VarDecl::TLS_None;
  G.IsReadOnlyOnDevice = D.getMostRecentDecl()->hasAttr<CUDAConstantAttr>();
  // It is declared for another file, whose static objects may write it.
  G.WrittenByHost = G.Where == Space::Host && !G.IsInternal &&
                    llvm::any_of(D.redecls(), [](const VarDecl *Other) {
                      return Other->hasExternalStorage();
                    });
  const VarDecl *Definition = nullptr;
  constexpr int64_t MaxConstantSize = 512;
  G.IsConstant =
      D.getType().isConstant(Unit.Context) && !isInitializedInCode(D);
  const auto *Holder =
      dyn_cast_or_null<FunctionDecl>(D.getParentFunctionOrMethod());
  G.MayBeSetEarly = !G.IsConstant &&
                    (Holder ? Holder->isExternallyVisible() && !Holder->isMain()
                            : IsInBothPasses && !G.IsInternal);
  if (!D.getAnyInitializer(Definition))
    Definition = D.getDefinition();
  const SourceManager &SM = Unit.Context.getSourceManager();
  G.IsPrivate =
      G.Where == Space::Host && Definition && D.getType()->isPointerType() &&
      !D.isStaticDataMember() && !(D.isStaticLocal() && !G.IsInternal) &&
      (!Definition->hasInit() ||
       Definition->getInit()->IgnoreParenCasts()->isNullPointerConstant(
           Unit.Context, Expr::NPC_ValueDependentIsNotNull)) &&
      llvm::all_of(D.redecls(), [&](const VarDecl *Other) {
        return SM.isInMainFile(SM.getExpansionLoc(Other->getLocation()));
      });
  // Another unit's static objects are constructed out of main's sight.
  bool StartsInSight =
      HasMain || D.isStaticLocal() || D.getType()->isPointerType();
  bool HasFirstValue =
      Definition &&
      (G.Shape ? HasMain && !Result.IsDevicePass && D.isFileVarDecl() &&
                     !variesByPass(*Definition)
       : G.Where != Space::Host ? false
       : G.IsConstant           ? Definition->hasInit()
                                : StartsInSight && !isInSystemHeader(D));
  if (HasFirstValue && G.Size <= MaxConstantSize &&
      !D.getType().isVolatileQualified() && !D.getTLSKind()) {
    Function Initializer;
    Initializer.Flags = Function::HasBody;
    G.Initializer = addFunction(std::move(Initializer));
    PendingFunctions[G.Initializer] = Definition;
  }
  Result.Globals.push_back(std::move(G));
  return Index;
}

void UnitLowering::noteHostWrite(const Expr &E) {
  const Expr *Root = E.IgnoreParenImpCasts();
  while (isa<MemberExpr, ArraySubscriptExpr>(Root))
    Root = cast<Expr>(*Root->child_begin())->IgnoreParenImpCasts();
  const auto *Use = dyn_cast<DeclRefExpr>(Root);
  const auto *Variable = Use ? dyn_cast<VarDecl>(Use->getDecl()) : nullptr;
  if (Variable && Variable->hasGlobalStorage() && !Variable->isInvalidDecl() &&
      !Variable->getType()->isReferenceType())
    Result.Globals[global(*Variable)].WrittenByHost = true;
}

uint32_t UnitLowering::guardOf(const VarDecl &D) {
  if (uint32_t Known = StandIns.lookup(&D))
    return Known;
  Global Guard = Result.Globals[global(D)];
  // Keys are odd.
  Guard.Key ^= Guard.Key ? 2 : 0;
  Guard.Size = 1;
  Guard.IsPrivate = false;
  auto Index = static_cast<uint32_t>(Result.Globals.size());
  Function Initializer;
  Initializer.Flags = Function::HasBody;
  Initializer.Nodes.resize(3);
  Initializer.Nodes[1].Code = Op::Global;
  Initializer.Nodes[1].Imm = Index;
  Initializer.Nodes[2].Code = Op::Zero;
  Initializer.Nodes[2].Count = Initializer.Nodes[2].Size = 1;
  Initializer.Operands = {1};
  Initializer.Body = 2;
  Guard.Initializer = addFunction(std::move(Initializer));
  Result.Globals.push_back(std::move(Guard));
  return StandIns[&D] = Index;
}

static bool keepsTemporary(const Expr &Init) {
  for (SmallVector<const Stmt *> Pending{&Init}; !Pending.empty();)
    if (const Stmt *S = Pending.pop_back_val()) {
      if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(S);
          Temporary && Temporary->getExtendingDecl())
        return true;
      addChildren(*S, Pending);
    }
  return false;
}

const Expr *UnitLowering::fixedReferent(const VarDecl &Reference) {
  const Expr *Init = Reference.getAnyInitializer();
  if (!Init || keepsTemporary(*Init))
    return nullptr;
  for (const Expr *Part = Init;;) {
    Part = Part->IgnoreParenImpCasts();
    if (const auto *Name = dyn_cast<DeclRefExpr>(Part)) {
      const auto *Named = dyn_cast<VarDecl>(Name->getDecl());
      return Named && Named->hasGlobalStorage() &&
                     !Named->getType()->isReferenceType()
                 ? Init
                 : nullptr;
    }
    const auto *Member = dyn_cast<MemberExpr>(Part);
    const auto *Element = dyn_cast<ArraySubscriptExpr>(Part);
    if (Member && !Member->isArrow())
      Part = Member->getBase();
    else if (Element && isa<IntegerLiteral>(Element->getIdx()) &&
             Element->getBase()
                 ->IgnoreParenImpCasts()
                 ->getType()
                 ->isArrayType())
      Part = Element->getBase();
    else
      return nullptr;
  }
}

/// Whether the program runs code to initialize it, which may allocate.
static bool needsCode(const VarDecl &D, Preprocessor &PP) {
  const Expr *Init = D.getInit();
  if (!Init || D.isInvalidDecl() || Init->isInstantiationDependent() ||
      Init->containsErrors() || D.isConstexpr() ||
      (D.getTLSKind() && D.isStaticLocal()) || spaceOf(D, PP) != Space::Host)
    return false;
  // A reference to what a function returns is kept as a pointer.
  if (D.getType()->isReferenceType())
    return !D.getTLSKind() && !UnitLowering::fixedReferent(D) &&
           !keepsTemporary(*Init);
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(Init);
      Construct && Construct->getConstructor()->isTrivial() &&
      !Construct->getNumArgs())
    return false;
  return D.getType().isDestructedType() ||
         !Init->isConstantInitializer(D.getASTContext(), /*ForRef=*/false);
}

bool UnitLowering::namesUserCode(const Expr &Init) const {
  for (SmallVector<const Stmt *> Pending{&Init}; !Pending.empty();)
    if (const Stmt *S = Pending.pop_back_val()) {
      const Decl *Called = nullptr;
      if (const auto *Call = dyn_cast<CallExpr>(S))
        Called = Call->getDirectCallee();
      else if (const auto *Construct = dyn_cast<CXXConstructExpr>(S);
               Construct && Construct->getConstructor()->isUserProvided())
        Called = Construct->getConstructor();
      if (Called && !isInSystemHeader(*Called))
        return true;
      addChildren(*S, Pending);
    }
  return false;
}

void UnitLowering::surveyVariables() {
  for (const VarDecl *Variable : Unit.Variables) {
    Result.RunsBeforeMain |=
        isLinking() && !HasMain && !Variable->isTemplated() &&
        needsCode(*Variable, Unit.PP) && namesUserCode(*Variable->getInit());
    const CXXRecordDecl *Class =
        Variable->getType()->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
    if (!Class || Variable->isTemplated() || Variable->isInvalidDecl())
      continue;
    if (spaceOf(*Variable, Unit.PP) != Space::Host)
      Classes.notePlaced(Variable->getType());
    else if (Variable->isThisDeclarationADefinition())
      Classes.noteBuilt(Class, Variable->getLocation());
  }
}

ArrayRef<const VarDecl *> UnitLowering::startUpVariables() {
  if (StartUp)
    return *StartUp;
  StartUp.emplace();
  for (const VarDecl *Variable : Unit.Variables)
    if (HasMain && !Variable->isTemplated() && needsCode(*Variable, Unit.PP))
      StartUp->push_back(Variable);
  return *StartUp;
}

SmallVector<const VarDecl *> UnitLowering::devicePointerVariables() {
  SmallVector<const VarDecl *> Found;
  for (const VarDecl *D : Unit.Variables)
    if (!D->isTemplated() && !D->isInvalidDecl() &&
        holdsPointers(D->getType()) && spaceOf(*D, Unit.PP) != Space::Host &&
        Result.Globals[global(*D)].Initializer)
      Found.push_back(D);
  return Found;
}

bool UnitLowering::isInitializedInCode(const VarDecl &D) {
  if (D.isStaticLocal())
    return !isInSystemHeader(D) && needsCode(D, Unit.PP);
  return llvm::any_of(startUpVariables(), [&](const VarDecl *Other) {
    return Other->getCanonicalDecl() == D.getCanonicalDecl();
  });
}

void UnitLowering::completeGlobals() {
  if (!std::exchange(SurveyedGlobals, true))
    surveyGlobals(Result);
}

} // namespace launchlint
