//===- CapturedThis.cpp - Stop a device lambda from capturing 'this' ------===//
//
// A copy means the same as the original only if the lambda never changes it,
// and if copying it shares what it points to, as with a pointer or a view.
//
//===----------------------------------------------------------------------===//

#include "Fix/CapturedThis.h"
#include "Fix/FunctionBody.h"
#include "Models/ModelTable.h"
#include "Source/ParsedUnit.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/MapVector.h"

using namespace clang;

namespace launchlint {

/// A larger copy would crowd the kernel's parameters.
constexpr int64_t MaxBytes = 1024;

/// The argument, or the first value of the local variable that it names.
static const Expr *valueOf(const Expr *Argument) {
  Argument = Argument->IgnoreUnlessSpelledInSource();
  const auto *Name = dyn_cast<DeclRefExpr>(Argument);
  const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  return Variable && Variable->isLocalVarDecl() && Variable->getInit()
             ? Variable->getInit()->IgnoreUnlessSpelledInSource()
             : Argument;
}

static SmallVector<const LambdaExpr *, 1>
lambdasWithThis(const CallExpr &Call) {
  SmallVector<const LambdaExpr *, 1> Found;
  for (const Expr *Argument : Call.arguments())
    if (const auto *Lambda = dyn_cast<LambdaExpr>(valueOf(Argument));
        Lambda && runsOnDevice(*Lambda->getCallOperator()) &&
        llvm::any_of(Lambda->captures(), [](const LambdaCapture &C) {
          return C.getCaptureKind() == LCK_This;
        }))
      Found.push_back(Lambda);
  return Found;
}

bool isGivenThis(const Stmt *S) {
  return isa<CallExpr>(S) && !lambdasWithThis(*cast<CallExpr>(S)).empty();
}

namespace {

class CaptureRewriter {
public:
  CaptureRewriter(FunctionBody &Body, SourceEditor &Editor)
      : Body(Body), Context(Body.unit().Context), Models(Body.unit().Options),
        Editor(Editor) {}

  void survey(const LambdaExpr &Lambda) {
    if (Lambda.getCaptureDefault() != LCD_ByCopy || Lambda.isMutable() ||
        Lambda.isGenericLambda() ||
        llvm::any_of(Lambda.explicit_captures(),
                     [](const LambdaCapture &C) { return C.capturesThis(); }))
      Editor.refuse(
          Lambda.getBeginLoc(),
          "the lambda is generic or mutable, or lists what it captures");
    if (SourceEditor(Context)
            .text(Lambda.getBody()->getSourceRange(), "")
            .contains("#if"))
      Editor.refuse(Lambda.getBeginLoc(),
                    "another build may give the lambda another body");
    ParentMap Parents(Lambda.getBody());
    walk(Lambda.getBody(), [&](const Stmt *S) {
      const auto *This = dyn_cast<CXXThisExpr>(S);
      const Stmt *User = This ? Parents.getParentIgnoreParenImpCasts(
                                    const_cast<CXXThisExpr *>(This))
                              : nullptr;
      // An inner lambda's capture is judged by its body.
      if (!This || isa_and_nonnull<LambdaExpr>(User))
        return true;
      Class = This->getType()->getPointeeType();
      const auto *Member = dyn_cast_or_null<MemberExpr>(User);
      if (!Member || !isOnlyRead(Member, Parents))
        Editor.refuse(This->getLocation(),
                      Member
                          ? "the lambda may change '" +
                                Member->getMemberDecl()->getNameAsString() + "'"
                          : "the lambda uses 'this' itself");
      else
        Uses[Member->getMemberDecl()].push_back(Member);
      return true;
    });
  }

  bool readsOnlyFields() {
    return llvm::all_of(Uses, [&](const auto &Entry) {
      const ValueDecl &Member = *Entry.first;
      return isa<FieldDecl>(Member) && Member.getIdentifier() &&
             !Member.getType()->isArrayType() &&
             isCheapToCopy(Member.getType().getNonReferenceType());
    });
  }

  void copyFields(const Stmt *Statement) {
    std::vector<std::string> Lines;
    for (const auto &[Field, All] : Uses) {
      StringRef Bare = Field->getName().rtrim('_');
      Bare.consume_front("m_");
      std::string Name = Body.freshName(Bare + "_copy");
      Lines.push_back(
          "const auto " + Name + " = " +
          Editor.text(All.front()->getSourceRange(), "the member").str() + ";");
      for (const MemberExpr *Use : All)
        Editor.replace(Use->getSourceRange(), "the member", Name);
    }
    Body.surround(Editor, Statement, Lines, {});
  }

  void copyObject(const LambdaExpr &Lambda) {
    if (!Context.getLangOpts().CPlusPlus17 || Class.isNull() ||
        !isCheapToCopy(Class))
      return Editor.refuse(Lambda.getBeginLoc(),
                           "neither the members that the lambda uses nor their "
                           "object can be copied to the device");
    if (Lambda.getBeginLoc().isFileID())
      return Editor.replace(Lambda.getIntroducerRange().getEnd(), "the capture",
                            ", *this]");
    // A framework that has X_LAMBDA may have X_CLASS_LAMBDA.
    SourceLocation Written =
        Context.getSourceManager().getExpansionLoc(Lambda.getBeginLoc());
    StringRef Macro = Editor.text(Written, "the capture");
    std::string Twin =
        Macro.consume_back("LAMBDA") ? (Macro + "CLASS_LAMBDA").str() : "";
    if (Twin.empty() || !Body.unit().PP.isMacroDefined(Twin))
      Editor.refuse(Written, "the capture is in a macro");
    Editor.replace(Written, "the capture", Twin);
  }

private:
  /// Whether the place, or a part of it, is read and no more.
  static bool isOnlyRead(const Expr *Place, const ParentMap &Parents) {
    if (const auto *Member = dyn_cast<MemberExpr>(Place))
      if (const auto *Method = dyn_cast<CXXMethodDecl>(Member->getMemberDecl()))
        return Method->isConst() && !Method->isVirtual() &&
               !Method->getParent()->hasMutableFields();
    const auto *User = dyn_cast_or_null<Expr>(Parents.getParent(Place));
    if (const auto *Cast = dyn_cast_or_null<ImplicitCastExpr>(User)) {
      if (Cast->getCastKind() == CK_LValueToRValue)
        return true;
      const auto *Element =
          dyn_cast_or_null<ArraySubscriptExpr>(Parents.getParent(Cast));
      return isOnlyRead(Element && Cast->getCastKind() == CK_ArrayToPointerDecay
                            ? Element
                            : User,
                        Parents);
    }
    if (isa_and_nonnull<ParenExpr, MemberExpr>(User))
      return isOnlyRead(User, Parents);
    return isa_and_nonnull<UnaryExprOrTypeTraitExpr>(User) ||
           (isa_and_nonnull<CallExpr, CXXConstructExpr>(User) &&
            Place->getType().isConstQualified());
  }

  bool isCheapToCopy(QualType Type) {
    if (Type->isIncompleteType() || Type->isReferenceType() ||
        Context.getTypeSizeInChars(Type).getQuantity() > MaxBytes)
      return false;
    const CXXRecordDecl *Own =
        Context.getBaseElementType(Type)->getAsCXXRecordDecl();
    if (const ClassModel *Known = Models.classOf(Own);
        !Own || (Known && Known->Wraps))
      return true;
    return !Own->isDynamicClass() && Own->hasSimpleCopyConstructor() &&
           !Own->hasUserDeclaredDestructor() &&
           llvm::all_of(Own->bases(),
                        [&](const CXXBaseSpecifier &Base) {
                          return isCheapToCopy(Base.getType());
                        }) &&
           llvm::all_of(Own->fields(), [&](const FieldDecl *Field) {
             return isCheapToCopy(Field->getType());
           });
  }

  FunctionBody &Body;
  ASTContext &Context;
  ModelTable Models;
  SourceEditor &Editor;
  QualType Class;
  llvm::MapVector<const ValueDecl *, SmallVector<const MemberExpr *, 2>> Uses;
};

} // namespace

/// The statement that makes the lambda. The copies are made there, so a named
/// lambda must go to the next statement, and nowhere else.
static const Stmt *makerOf(const LambdaExpr &Lambda, const Stmt *Launch,
                           FunctionBody &Body) {
  const Stmt *Maker = Body.statementOf(&Lambda);
  if (Maker == Launch)
    return Maker;
  const auto *Declaration = dyn_cast_or_null<DeclStmt>(Maker);
  const auto *Block = dyn_cast_or_null<CompoundStmt>(
      Declaration ? Body.parent(Maker) : nullptr);
  if (!Block || !Declaration->isSingleDecl() || Block->body_back() == Maker ||
      *std::next(llvm::find(Block->body(), Maker)) != Launch)
    return nullptr;
  unsigned Mentions = 0;
  walk(Block, [&](const Stmt *S) {
    Mentions += isa<DeclRefExpr>(S) &&
                cast<DeclRefExpr>(S)->getDecl() == Declaration->getSingleDecl();
    return true;
  });
  return Mentions == 1 ? Maker : nullptr;
}

std::string stopCapturingThis(FunctionBody &Body, const Expr &Call,
                              SourceEditor &Editor) {
  CaptureRewriter Rewriter(Body, Editor);
  auto Lambdas = lambdasWithThis(cast<CallExpr>(Call));
  for (const LambdaExpr *Lambda : Lambdas)
    Rewriter.survey(*Lambda);
  const Stmt *Statement = Body.statementOf(&Call);
  const Stmt *Maker = makerOf(*Lambdas.front(), Statement, Body);
  if (!Maker || llvm::any_of(Lambdas, [&](const LambdaExpr *Lambda) {
        return Body.statementOf(Lambda) != Maker;
      }))
    Editor.refuse(Call.getExprLoc(),
                  "the members could change between the lambda and its launch");
  // The rest of the statement could change a member before the lambda is made.
  bool IsSimple = isa_and_nonnull<Expr>(Statement) &&
                  cast<Expr>(Statement)->IgnoreImplicit() == &Call;
  walk(&Call, [&](const Stmt *S) {
    const auto *Binary = dyn_cast<BinaryOperator>(S);
    const auto *Unary = dyn_cast<UnaryOperator>(S);
    const auto *Method = isa<CXXMemberCallExpr>(S) && S != &Call
                             ? cast<CXXMemberCallExpr>(S)->getMethodDecl()
                             : nullptr;
    IsSimple &= !(Binary && Binary->isAssignmentOp()) &&
                !(Unary && Unary->isIncrementDecrementOp()) &&
                !(Method && !Method->isConst());
    return !isa<LambdaExpr>(S);
  });
  if (IsSimple && Rewriter.readsOnlyFields()) {
    Rewriter.copyFields(Maker);
    return "copy the members that the lambda reads into local variables";
  }
  for (const LambdaExpr *Lambda : Lambdas)
    Rewriter.copyObject(*Lambda);
  return "capture a copy of the object";
}

} // namespace launchlint
