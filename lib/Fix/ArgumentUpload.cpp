//===- ArgumentUpload.cpp - Upload a local that a kernel reads ------------===//
//
// The whole variable is uploaded at each launch, so this is for small ones.
//
//===----------------------------------------------------------------------===//

#include "Fix/ArgumentUpload.h"
#include "Fix/FunctionBody.h"
#include "Fix/UploadHeader.h"
#include "Source/ParsedUnit.h"
#include "Source/TypeParts.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace launchlint {

/// Up to here an upload does not wait for earlier work.
constexpr int64_t MaxBytes = 64 << 10;

static bool isVector(QualType Type) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  return Class && Class->isInStdNamespace() && Class->getName() == "vector";
}

static const VarDecl *localIn(const Expr *E) {
  const auto *Name =
      dyn_cast_or_null<DeclRefExpr>(E ? E->IgnoreParenImpCasts() : nullptr);
  const auto *Variable = Name && !Name->refersToEnclosingVariableOrCapture()
                             ? dyn_cast<VarDecl>(Name->getDecl())
                             : nullptr;
  return Variable && Variable->hasLocalStorage() &&
                 !Variable->getType()->isReferenceType()
             ? Variable
             : nullptr;
}

static const VarDecl *pointeeOf(const Expr *Argument) {
  const Expr *Bare = Argument->IgnoreParenImpCasts();
  if (const VarDecl *Array = localIn(Bare))
    return Array->getType()->isConstantArrayType() ? Array : nullptr;
  const VarDecl *Vector = nullptr;
  if (const auto *Call = dyn_cast<CXXMemberCallExpr>(Bare);
      Call && calleeName(Call) == "data")
    Vector = localIn(Call->getImplicitObjectArgument());
  if (const auto *Address = dyn_cast<UnaryOperator>(Bare);
      Address && Address->getOpcode() == UO_AddrOf) {
    if (const VarDecl *Scalar = localIn(Address->getSubExpr()))
      return isVector(Scalar->getType()) || Scalar->getType()->isArrayType()
                 ? nullptr
                 : Scalar;
    const auto *Element =
        dyn_cast<CXXOperatorCallExpr>(Address->getSubExpr()->IgnoreParens());
    if (const auto *Index =
            Element && Element->getOperator() == OO_Subscript
                ? dyn_cast<IntegerLiteral>(Element->getArg(1)->IgnoreImpCasts())
                : nullptr;
        Index && Index->getValue().isZero())
      Vector = localIn(Element->getArg(0));
  }
  return Vector && isVector(Vector->getType()) ? Vector : nullptr;
}

SmallVector<LocalArgument, 2> findLocalArguments(const Expr &Launch) {
  SmallVector<LocalArgument, 2> Found;
  if (const auto *Call = dyn_cast<CUDAKernelCallExpr>(&Launch))
    for (const Expr *Argument : Call->arguments())
      if (const VarDecl *Variable = Argument->getType()->isPointerType()
                                        ? pointeeOf(Argument)
                                        : nullptr)
        Found.push_back({Argument, Variable});
  return Found;
}

static bool holdsPlainData(QualType Type, const ASTContext &Context) {
  bool IsPlain = Type.isTriviallyCopyableType(Context) &&
                 !Context.getBaseElementType(Type)->isPointerType() &&
                 !Type.isVolatileQualified();
  forEachSubobjectClass(Type, [&](const CXXRecordDecl &Class) {
    for (const FieldDecl *Field : Class.fields())
      IsPlain &= !Context.getBaseElementType(Field->getType())
                      ->hasPointerRepresentation();
  });
  return IsPlain;
}

std::string uploadArgument(FunctionBody &Body, const Expr &Launch,
                           const LocalArgument &Local, SourceEditor &Editor) {
  constexpr StringRef What = "the launch";
  const ParsedUnit &Unit = Body.unit();
  const auto &Call = cast<CUDAKernelCallExpr>(Launch);
  const Expr &Stream =
      *Call.getConfig()->getArg(Call.getConfig()->getNumArgs() - 1);
  QualType Type = Local.Variable->getType(),
           Element = Local.Whole->IgnoreImpCasts()->getType()->getPointeeType();
  if (Type->isArrayType())
    Element = Unit.Context.getAsArrayType(Type)->getElementType();
  std::string Name = Local.Variable->getName().str();
  auto Refuse = [&](const Twine &Why) {
    Editor.refuse(Local.Whole->getExprLoc(), Why);
  };
  if (!Unit.GPU.Toolkit.atLeast(11, 3) || Unit.GPU.oldest().Number < 35)
    Refuse("the upload needs CUDA 11.3 and sm_35");
  else if (Element.isNull() || !holdsPlainData(Element, Unit.Context))
    Refuse("'" + Name + "' holds more than plain data");
  else if (Unit.Context.getTypeSizeInChars(Type).getQuantity() > MaxBytes)
    Refuse("'" + Name + "' is too large to upload at each launch");
  else if (!isa<CXXDefaultArgExpr>(Stream) && !isRepeatable(Stream))
    Refuse("the stream would have to be evaluated twice");
  Body.refuseUnparsedUses(Editor);
  // Another argument might point into it too, or change it.
  for (const Expr *Other : Call.arguments())
    walk(Other == Local.Whole ? nullptr : Other, [&](const Stmt *S) {
      if (const auto *Use = dyn_cast<DeclRefExpr>(S);
          Use && Use->getDecl() == Local.Variable &&
          (!Other->getType()->isArithmeticType() || !isRepeatable(*Other)))
        Refuse("another argument names '" + Name + "' too");
      return true;
    });
  std::optional<Span> Where = Editor.span(Local.Whole->getSourceRange(), What);
  if (!Where || Editor.refused())
    return {};
  std::string Count = isVector(Type) ? Name + ".size()"
                      : Type->isArrayType()
                          ? "sizeof " + Name + " / sizeof *" + Name
                          : "1";
  std::string Queue =
      isa<CXXDefaultArgExpr>(Stream)
          ? ""
          : ", " + Editor.text(Stream.getSourceRange(), What).str();
  Editor.replace(Where->start(), "launchlint::upload_array(");
  Editor.replace(Where->finish(), ", " + Count + Queue + ").get()");
  for (Edit &Change : includeUploadHeader(Unit, Where->File))
    Editor.add(std::move(Change));
  return "upload '" + Name + "' for the launch";
}

} // namespace launchlint
