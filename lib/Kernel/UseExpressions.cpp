//===- UseExpressions.cpp - The walk over expressions ---------------------===//
//
// Names, members, subscripts and casts carry an alias along, and a conversion
// to an rvalue reads it.
//
//===----------------------------------------------------------------------===//

#include "Kernel/UseWalker.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "llvm/ADT/FoldingSet.h"
#include "llvm/ADT/Hashing.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using llvm::SaveAndRestore;

namespace launchlint {

UseValue UseWalker::dereference(const UseValue &Pointer) {
  UseValue Place = UseValue::of(Pointer.Varies);
  Place.Place = Pointer.Pointee;
  Place.IsLocal = Pointer.IsLocal;
  Place.IsShared = Pointer.IsShared;
  if (Place.Place)
    Place.Varies = Place.Place.Offset | AtRunTime;
  else if (!(Place.Varies & AtRunTime))
    Place.Varies |= Unknown;
  return Place;
}

UseValue UseWalker::addressOf(const UseValue &Place, QualType Type) {
  UseValue Pointer =
      UseValue::of(Place.Place ? Place.Place.Offset : Place.Varies);
  Pointer.Pointee = Place.Place;
  Pointer.IsLocal = Place.IsLocal;
  Pointer.IsShared = Place.IsShared && !Place.Variable;
  if (Place.Place)
    Pointer.Pointee.IsTensorMap |= isTensorMap(Type);
  return Pointer;
}

UseValue UseWalker::load(const UseValue &Place, SourceLocation Loc,
                         uint64_t Width) {
  UseValue Value = UseValue::of(Place.Varies);
  Value.Reads = Place.Reads | Record.read(Place.Place, Loc, Staging, Width);
  if (Staging)
    Record.stage(Value.Reads);
  if (Place.Variable)
    Value.IsShared = Place.IsShared;
  else if (Place.Varies & ByThread)
    Value.Varies |= Gathered;
  Value.Pointee = Place.Pointee;
  Value.IsLocal = Place.IsLocal;
  return Value;
}

size_t UseWalker::identityOf(const Expr &Index) const {
  const Expr *Plain = Index.IgnoreParenCasts();
  if (const auto *Name = dyn_cast<DeclRefExpr>(Plain))
    if (size_t Passed = Top->Locals.lookup(Name->getDecl()).Value.Identity)
      return Passed;
  llvm::FoldingSetNodeID Identity;
  Plain->Profile(Identity, Context, /*Canonical=*/true);
  return Identity.ComputeHash();
}

UseValue UseWalker::advance(UseValue Pointer, const Expr *Amount,
                            Variance Varies) const {
  Pointer.Varies |= Varies;
  Alias &A = Pointer.Pointee;
  if (!A)
    return Pointer;
  A.Offset |= Varies;
  A.OffsetInCall |= Varies;
  A.Path = llvm::hash_combine(A.Path, Amount ? identityOf(*Amount) : 0);
  return Pointer;
}

UseValue UseWalker::eval(const Expr *E) {
  if (!E || !spendStep())
    return {};
  if (E->isInstantiationDependent()) {
    Record.giveUp(~uint64_t{0});
    return {};
  }
  SaveAndRestore Deeper(Depth, Depth + 1);
  return evalByKind(*E);
}

UseValue UseWalker::evalByKind(const Expr &E) {
  if (const auto *Cast = dyn_cast<CastExpr>(&E))
    return evalCast(*Cast);
  if (const auto *Name = dyn_cast<DeclRefExpr>(&E))
    return evalName(*Name);
  if (const auto *Op = dyn_cast<BinaryOperator>(&E))
    return Op->isAssignmentOp() ? evalAssignment(*Op) : evalBinary(*Op);
  if (isa<IntegerLiteral, FloatingLiteral, CharacterLiteral, CXXBoolLiteralExpr,
          UnaryExprOrTypeTraitExpr, SubstNonTypeTemplateParmExpr, ConstantExpr,
          SizeOfPackExpr, CXXNoexceptExpr, TypeTraitExpr, CXXNullPtrLiteralExpr,
          ImplicitValueInitExpr, CXXDefaultArgExpr>(E))
    return UseValue::of(0);
  if (const auto *Member = dyn_cast<MemberExpr>(&E)) {
    UseValue Base = eval(Member->getBase());
    const auto *Field = dyn_cast<FieldDecl>(Member->getMemberDecl());
    if (!Field)
      return UseValue::of(
          isa<EnumConstantDecl, VarDecl>(Member->getMemberDecl()) ? 0
                                                                  : Unknown);
    return evalMember(Member->isArrow() ? dereference(Base) : Base, *Field,
                      E.getExprLoc());
  }
  if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(&E)) {
    UseValue Base = eval(Subscript->getBase());
    if (!Subscript->getBase()->getType()->isPointerType())
      Base = addressOf(Base, E.getType());
    Variance Index = eval(Subscript->getIdx()).Varies;
    return dereference(advance(Base, Subscript->getIdx(), Index));
  }
  if (const auto *Call = dyn_cast<CallExpr>(&E))
    return evalCall(*Call);
  if (const auto *Op = dyn_cast<UnaryOperator>(&E))
    return evalUnary(*Op);
  if (const auto *Paren = dyn_cast<ParenExpr>(&E))
    return eval(Paren->getSubExpr());
  if (const auto *Full = dyn_cast<FullExpr>(&E))
    return eval(Full->getSubExpr());
  if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(&E))
    return eval(Temporary->getSubExpr());
  if (const auto *Bound = dyn_cast<CXXBindTemporaryExpr>(&E))
    return eval(Bound->getSubExpr());
  if (const auto *Pseudo = dyn_cast<PseudoObjectExpr>(&E))
    return eval(Pseudo->getResultExpr());
  if (isa<CXXThisExpr>(E))
    return isLambdaCallOperator(Top->Function) ? evalCapture(nullptr)
                                               : Top->This;
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(&E))
    return evalConstruct(*Construct);
  if (const auto *Choice = dyn_cast<ConditionalOperator>(&E))
    return evalConditional(*Choice);
  if (const auto *List = dyn_cast<InitListExpr>(&E))
    return evalInitList(*List);
  if (const auto *Lambda = dyn_cast<LambdaExpr>(&E))
    return evalLambda(*Lambda);
  if (const auto *Loop = dyn_cast<ArrayInitLoopExpr>(&E)) {
    load(eval(Loop->getCommonExpr()->getSourceExpr()), E.getExprLoc());
    return {};
  }
  return evalChildren(E);
}

UseValue UseWalker::evalChildren(const Expr &E) {
  if (const auto *Block = dyn_cast<StmtExpr>(&E)) {
    UseValue Last;
    for (const Stmt *S : Block->getSubStmt()->body())
      if (const auto *Value = dyn_cast<Expr>(S))
        Last = eval(Value);
      else
        walk(S);
    return Last;
  }
  for (const Stmt *Child : E.children()) {
    const auto *Operand = dyn_cast_or_null<Expr>(Child);
    if (!Operand) {
      walk(Child);
      continue;
    }
    QualType Type = Operand->getType();
    store(eval(Operand),
          Operand->isGLValue() && !Type->isPlaceholderType()
              ? Context.getLValueReferenceType(Type)
              : Type,
          Operand->getExprLoc());
  }
  return {};
}

UseValue UseWalker::evalName(const DeclRefExpr &Name) {
  const ValueDecl *D = Name.getDecl();
  if (auto *Found = Top->Locals.find(D); Found != Top->Locals.end()) {
    UseValue Value = Found->second.Value;
    if (D->getType()->isScalarType())
      Value.Variable = dyn_cast<VarDecl>(D);
    return Value;
  }
  if (Name.isNonOdrUse() == NOUR_Constant ||
      isa<EnumConstantDecl, FunctionDecl>(D))
    return UseValue::of(0);
  if (Name.refersToEnclosingVariableOrCapture() &&
      isLambdaCallOperator(Top->Function))
    return evalCapture(D);
  if (const auto *Binding = dyn_cast<BindingDecl>(D))
    return eval(Binding->getBinding());
  const auto *Variable = dyn_cast<VarDecl>(D);
  bool InMemory = Variable && Variable->hasGlobalStorage() &&
                  !Variable->getType().isConstQualified();
  UseValue Value = UseValue::of(InMemory ? AtRunTime : Unknown);
  Value.IsShared = D->hasAttr<CUDASharedAttr>();
  return Value;
}

/// A capture of the closure whose operator is being walked; null for 'this'.
UseValue UseWalker::evalCapture(const ValueDecl *Captured) {
  const CXXRecordDecl *Closure =
      cast<CXXMethodDecl>(Top->Function)->getParent();
  for (auto [Capture, Field] :
       llvm::zip(Closure->captures(), Closure->fields())) {
    if (Captured ? !Capture.capturesVariable() ||
                       Capture.getCapturedVar() != Captured
                 : !Capture.capturesThis())
      continue;
    UseValue Member =
        evalMember(dereference(Top->This), *Field, Capture.getLocation());
    if (Captured)
      return Member;
    return Capture.getCaptureKind() == LCK_StarThis
               ? addressOf(Member, Field->getType())
               : load(Member, Capture.getLocation());
  }
  return {};
}

UseValue UseWalker::evalMember(UseValue Object, const FieldDecl &Field,
                               SourceLocation Loc) {
  Object.Variable = nullptr;
  Alias &A = Object.Place;
  if (!A)
    return Object;
  if (const FieldDecl *Holder = std::exchange(A.Holder, nullptr);
      Holder && Holder != &Field) {
    A = {};
    Object.Varies = Unknown;
    return Object;
  }
  A.Path = llvm::hash_combine(A.Path, &Field);
  A.FollowsConst &= !Field.isMutable();
  return Field.getType()->isReferenceType() ? load(Object, Loc) : Object;
}

UseValue UseWalker::evalCast(const CastExpr &Cast) {
  const Expr *Operand = Cast.getSubExpr();
  UseValue Value = eval(Operand);
  SourceLocation Loc = Operand->getExprLoc();
  switch (Cast.getCastKind()) {
  case CK_LValueToRValue:
  case CK_LValueToRValueBitCast:
    return load(Value, Loc,
                Value.Place && Cast.getType()->isScalarType()
                    ? Context.getTypeSizeInChars(Cast.getType()).getQuantity()
                    : 0);
  case CK_ArrayToPointerDecay:
    Value = addressOf(Value, QualType(Cast.getType()->getPointeeType()));
    // The longest dimension bounds how many addresses a warp can ask for.
    if (const auto *Array = Context.getAsConstantArrayType(Operand->getType());
        Array && !(Value.Pointee.Offset & ByThread))
      Value.Pointee.Extent = Array->getZExtSize();
    return Value;
  case CK_PointerToBoolean:
  case CK_IntegralToBoolean:
  case CK_ToVoid:
    return UseValue::of(Value.Varies & ~ByThread);
  case CK_BitCast:
  case CK_LValueBitCast:
    Value.Pointee.Extent = Value.Place.Extent = 0;
    break;
  default:
    break;
  }
  const auto *Explicit = dyn_cast<ExplicitCastExpr>(&Cast);
  if (!Explicit)
    return Value;
  if (isa<CXXStaticCastExpr, CXXReinterpretCastExpr, CXXDynamicCastExpr>(Cast))
    return bind(Value, Explicit->getTypeAsWritten(), /*Adapts=*/false, Loc);
  Value.Place.FollowsConst = Value.Pointee.FollowsConst = false;
  return Value;
}

UseValue UseWalker::evalInitList(const InitListExpr &List) {
  if (List.getNumInits() == 1 &&
      (List.isGLValue() || List.getType()->isScalarType()))
    return eval(List.getInit(0));
  if (std::optional<UseValue> Object = evalAggregate(List))
    return *Object;
  return evalChildren(List);
}

UseValue UseWalker::evalLambda(const LambdaExpr &Lambda) {
  SmallVector<std::pair<const ValueDecl *, Local>> Shadowed;
  for (auto [Capture, Init] :
       llvm::zip(Lambda.captures(), Lambda.capture_inits())) {
    if (!Capture.capturesVariable())
      continue;
    const ValueDecl *Captured = Capture.getCapturedVar();
    if (Lambda.isInitCapture(&Capture)) {
      declare(*cast<VarDecl>(Captured));
    } else if (Capture.getCaptureKind() == LCK_ByCopy) {
      eval(Init);
      // Within the body, the name stands for the closure's copy.
      if (auto *Found = Top->Locals.find(Captured);
          Found != Top->Locals.end()) {
        Shadowed.push_back(*Found);
        Record.needsNonConst(
            Lambda.isMutable() ? Found->second.Value.Place : Alias(),
            Capture.getLocation(), "captured by a mutable lambda");
        Found->second.Value.Place = {};
      }
    }
  }
  if (const FunctionTemplateDecl *Generic = Lambda.getDependentCallOperator()) {
    for (const FunctionDecl *Instance : Generic->specializations())
      walkLambda(*Instance, nullptr);
  } else {
    walkLambda(*Lambda.getCallOperator(), nullptr);
  }
  for (const auto &[Captured, State] : Shadowed)
    Top->Locals[Captured] = State;
  return {};
}

} // namespace launchlint
