//===- ParamUse.cpp - What a kernel does with its parameters --------------===//
//
// Runs the walk, and then looks in the kernel's text for uses that the walk
// cannot see because the preprocessor or a constant condition left them out.
//
//===----------------------------------------------------------------------===//

#include "Kernel/ParamUse.h"
#include "Kernel/Kernels.h"
#include "Kernel/UseWalker.h"
#include "Source/ParsedUnit.h"
#include "Source/Statements.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringMap.h"

using namespace clang;

namespace launchlint {

bool isTensorMap(const TagDecl &Tag) {
  return Tag.getIdentifier() && Tag.getName() == "CUtensorMap_st";
}

bool isTensorMap(QualType Type) {
  const TagDecl *Tag = Type->getBaseElementTypeUnsafe()->getAsTagDecl();
  return Tag && isTensorMap(*Tag);
}

/// Where the names that a body uses or declares are spelled.
static llvm::DenseSet<SourceLocation> parsedNames(const Stmt *Body,
                                                  const SourceManager &SM) {
  llvm::DenseSet<SourceLocation> Names;
  for (SmallVector<const Stmt *, 64> Pending{Body}; !Pending.empty();) {
    const Stmt *S = Pending.pop_back_val();
    if (!S)
      continue;
    if (const auto *Name = dyn_cast<DeclRefExpr>(S)) {
      Names.insert(SM.getSpellingLoc(Name->getLocation()));
    } else if (const auto *Declarations = dyn_cast<DeclStmt>(S)) {
      for (const Decl *D : Declarations->decls())
        Names.insert(SM.getSpellingLoc(D->getLocation()));
    } else if (const auto *Lambda = dyn_cast<LambdaExpr>(S)) {
      for (const Decl *D : Lambda->getCallOperator()->parameters())
        Names.insert(SM.getSpellingLoc(D->getLocation()));
    }
    addChildren(*S, Pending);
  }
  return Names;
}

static void
findUnparsedUses(const FunctionDecl &Kernel,
                 ArrayRef<std::pair<const ValueDecl *, Alias>> Names,
                 UseRecorder &Record) {
  const SourceManager &SM = Kernel.getASTContext().getSourceManager();
  llvm::StringMap<Alias> Wanted;
  for (const auto &[Variable, A] : Names)
    if (Variable->getIdentifier())
      Wanted[Variable->getName()].merge(A);
  SourceRange Range = Kernel.getBody()->getSourceRange();
  auto [File, Begin] = SM.getDecomposedLoc(SM.getSpellingLoc(Range.getBegin()));
  auto [EndFile, End] = SM.getDecomposedLoc(SM.getSpellingLoc(Range.getEnd()));
  std::optional<StringRef> Text = SM.getBufferDataOrNone(File);
  if (Wanted.empty() || File != EndFile || !Text)
    return;
  // A discarded branch is checked against a parameter of a fixed type, and only
  // a template's own text holds the branches that an instance discards.
  const FunctionDecl &Written = writtenDecl(Kernel);
  bool Generic = Written.getBody() && Written.getType()->isDependentType();
  llvm::DenseSet<SourceLocation> Parsed =
      parsedNames((Generic ? Written : Kernel).getBody(), SM);
  Lexer Tokens(SM.getLocForStartOfFile(File), Kernel.getLangOpts(),
               Text->begin(), Text->begin() + Begin, Text->end());
  bool IsMember = false;
  for (Token T;
       !Tokens.LexFromRawLexer(T) && Tokens.getCurrentBufferOffset() <= End;
       IsMember = T.isOneOf(tok::period, tok::arrow, tok::coloncolon)) {
    if (T.isNot(tok::raw_identifier) || IsMember)
      continue;
    if (auto Found = Wanted.find(T.getRawIdentifier());
        Found != Wanted.end() && !Parsed.contains(T.getLocation()))
      Record.needsNonConst(Found->second, T.getLocation(),
                           "named in a type or in code that this compilation "
                           "leaves out");
  }
}

/// Whether S loads a scalar that a variable holds at a fixed place.
static bool loadsMember(const Stmt &S) {
  const auto *Load = dyn_cast<ImplicitCastExpr>(&S);
  if (!Load || Load->getCastKind() != CK_LValueToRValue ||
      !Load->getType()->isScalarType())
    return false;
  const Expr *Place = Load->getSubExpr()->IgnoreParens();
  while (const auto *Member = dyn_cast<MemberExpr>(Place))
    Place = Member->getBase()->IgnoreParens();
  return isa<DeclRefExpr>(Place);
}

bool onlyLoadsMembers(const FunctionDecl &Kernel, unsigned Index) {
  const FunctionDecl *Definition = Kernel.getDefinition();
  if (!Definition || Index >= Definition->getNumParams())
    return false;
  const ParmVarDecl *Param = Definition->getParamDecl(Index);
  if (isTensorMap(Param->getType()))
    return false;
  for (SmallVector<const Stmt *, 64> Pending{Definition->getBody()};
       !Pending.empty();) {
    const Stmt *S = Pending.pop_back_val();
    if (!S || loadsMember(*S))
      continue;
    if (const auto *Name = dyn_cast<DeclRefExpr>(S);
        Name && Name->getDecl() == Param)
      return false;
    addChildren(*S, Pending);
  }
  return true;
}

std::vector<ParamUse> analyzeParamUses(const FunctionDecl &Kernel,
                                       const ParsedUnit &Unit) {
  UseRecorder Record(Kernel, Unit.GPU);
  if (!Record.followsAny())
    return Record.take();
  findUnparsedUses(Kernel, UseWalker(Kernel, Unit, Record).run(), Record);
  std::vector<ParamUse> Uses = Record.take();
  // The instructions that take a tensor map are often hidden from the host.
  for (auto [Use, Param] : llvm::zip(Uses, Kernel.parameters()))
    if (!Use.TensorMap && isTensorMap(Param->getType()) &&
        !Param->isReferenced() &&
        Unit.Regions.differsWithin(Kernel.getBody()->getSourceRange()))
      Use.TensorMap = {Kernel.getBody()->getBeginLoc(),
                       "used in code for another target",
                       {}};
  return Uses;
}

std::vector<std::pair<const VarDecl *, UseSite>>
findMemoryLocals(const FunctionDecl &Kernel, const ParsedUnit &Unit) {
  UseRecorder Record;
  UseWalker(Kernel, Unit, Record).run();
  std::vector<std::pair<const VarDecl *, UseSite>> Found;
  for (const auto &[Local, Use] : llvm::zip(Record.Locals, Record.take()))
    if (const auto &Cause = Use.Copy ? Use.Copy : Use.DynamicRead)
      Found.emplace_back(Local, *Cause);
  return Found;
}

} // namespace launchlint
