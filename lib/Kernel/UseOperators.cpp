//===- UseOperators.cpp - The walk over operators -------------------------===//
//
// Arithmetic moves an alias and mixes variances, and an assignment writes.
//
//===----------------------------------------------------------------------===//

#include "Kernel/UseWalker.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using llvm::SaveAndRestore;

namespace launchlint {

constexpr int64_t WarpSize = 32;

UseValue UseWalker::evalUnary(const UnaryOperator &Op) {
  UseValue Value = eval(Op.getSubExpr());
  SourceLocation Loc = Op.getSubExpr()->getExprLoc();
  if (Op.getOpcode() == UO_Deref)
    return dereference(Value);
  if (Op.getOpcode() == UO_AddrOf) {
    // Whoever has the address of a variable may change it or use its pointer.
    Record.lose(Value.Pointee, Loc, allowsWrites(Op.getSubExpr()->getType()));
    if (Value.Variable && allowsWrites(Op.getType()))
      update(*Value.Variable, UseValue());
    return addressOf(Value, Op.getSubExpr()->getType());
  }
  if (!Op.isIncrementDecrementOp())
    return Value;
  UseValue Old = load(Value, Loc);
  Record.write(Value.Place, Loc);
  UseValue New = advance(Old, nullptr, 0);
  New.Pointee.Walks |= Top->LoopNesting != 0;
  if (Value.Variable)
    update(*Value.Variable, New);
  return Op.isPrefix() ? Value : Old;
}

/// Dividing or masking a thread's index can leave a whole warp with one value.
Variance UseWalker::combine(BinaryOperatorKind Kind, Variance Left,
                            const Expr &RightExpr, Variance Right) const {
  Variance Both = Left | Right;
  if (!(Both & ByThread))
    return Both;
  Variance Coarse = (Both & ~ByThread) | Unknown;
  if (BinaryOperator::isComparisonOp(Kind))
    return Coarse;
  if (!llvm::is_contained({BO_Div, BO_Shr, BO_And, BO_Rem, BO_Sub}, Kind))
    return Both;
  if (Kind == BO_Sub)
    return (Left & Right & ByThread) ? Coarse : Both;
  Expr::EvalResult Constant;
  if (!RightExpr.EvaluateAsInt(Constant, Context) ||
      !Constant.Val.getInt().isRepresentableByInt64())
    return Kind == BO_Div || Kind == BO_Shr ? Coarse : Both;
  int64_t N = Constant.Val.getInt().getExtValue();
  // Fewer than eight values in a warp cost little.
  bool Fine = Kind == BO_Div   ? N <= 4
              : Kind == BO_Shr ? N <= 2
              : Kind == BO_Rem
                  ? N >= 8
                  : llvm::popcount(uint64_t(N & (WarpSize - 1))) >= 3;
  if (!Fine)
    return Coarse;
  int64_t Divisor = Kind == BO_Div ? N : Kind == BO_Shr && N > 0 ? 1 << N : 1;
  for (; Divisor > 1; Divisor /= 2)
    Both &= (Both & EachLane) ? ~EachLane : ~SecondLane;
  return Both;
}

UseValue UseWalker::evalBinary(const BinaryOperator &Op) {
  UseValue Left = eval(Op.getLHS());
  UseValue Right = eval(Op.getRHS());
  if (Op.isCommaOp())
    return Right;
  if (Op.isPtrMemOp()) {
    if (Op.getOpcode() == BO_PtrMemD)
      Left = addressOf(Left, Op.getType());
    return dereference(advance(Left, Op.getRHS(), Right.Varies));
  }
  // One constant bound is enough to unroll a loop.
  if (Op.getOpcode() == BO_LAnd &&
      (Left.Varies == InLoop || Right.Varies == InLoop))
    return UseValue::of(InLoop);
  if (Left.Pointee && Right.Pointee) {
    auto Ends = [](const Alias &Walker, const Alias &End) {
      return Walker.Walks && !End.Walks && (End.Offset & AtRunTime);
    };
    if (Op.isComparisonOp() && (Ends(Left.Pointee, Right.Pointee) ||
                                Ends(Right.Pointee, Left.Pointee)))
      Record.escapeInSight(
          Left.Pointee, Op.getExprLoc(),
          "walked with a pointer, which nvcc cannot do in place");
  } else if (!Op.isComparisonOp() && !Op.isLogicalOp()) {
    if (Left.Pointee)
      return advance(Left, Op.getRHS(), Right.Varies);
    if (Right.Pointee)
      return advance(Right, Op.getLHS(), Left.Varies);
  }
  UseValue Result = UseValue::of(
      combine(Op.getOpcode(), Left.Varies, *Op.getRHS(), Right.Varies));
  Result.IsLocal = Left.IsLocal && Op.getType()->isPointerType();
  Result.IsShared =
      (Left.IsShared || Right.IsShared) && Op.getType()->isPointerType();
  Result.Reads = Left.Reads | Right.Reads;
  if (Top->LoopNesting && (Left.Reads & Right.Reads))
    Record.reduce(Result.Reads);
  return Result;
}

/// The variable that holds an element or member, if it is named directly.
static const VarDecl *rootVariable(const Expr *E) {
  for (;;) {
    E = E->IgnoreParenCasts();
    if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(E))
      E = Subscript->getBase();
    else if (const auto *Member = dyn_cast<MemberExpr>(E))
      E = Member->getBase();
    else if (const auto *Op = dyn_cast<UnaryOperator>(E))
      E = Op->getSubExpr();
    else if (const auto *Name = dyn_cast<DeclRefExpr>(E))
      return dyn_cast<VarDecl>(Name->getDecl());
    else
      return nullptr;
  }
}

/// Whether E lies in shared memory, directly or through a local pointer.
static bool isInSharedMemory(const Expr *E) {
  const VarDecl *Root = rootVariable(E);
  if (Root && Root->getType()->isPointerType() && Root->getInit())
    if (const VarDecl *Target = rootVariable(Root->getInit()))
      Root = Target;
  return Root && Root->hasAttr<CUDASharedAttr>();
}

UseValue UseWalker::evalAssignment(const BinaryOperator &Op) {
  UseValue Value;
  {
    SaveAndRestore Staged(Staging, isInSharedMemory(Op.getLHS()) &&
                                       !Op.isCompoundAssignmentOp());
    Value = eval(Op.getRHS());
  }
  UseValue Target = eval(Op.getLHS());
  SourceLocation Loc = Op.getLHS()->getExprLoc();
  QualType Type = Op.getLHS()->getType();
  if (Op.isCompoundAssignmentOp()) {
    UseValue Old = load(Target, Loc);
    Variance Varies =
        combine(BinaryOperator::getOpForCompoundAssignment(Op.getOpcode()),
                Old.Varies, *Op.getRHS(), Value.Varies);
    Value = advance(Old, Op.getRHS(), Value.Varies);
    Value.Varies = Varies;
    Value.Pointee.Walks |= Top->LoopNesting != 0;
  }
  Record.write(Target.Place, Loc);
  if (Target.IsShared && !Target.Variable)
    Record.stage(Value.Reads);
  if (Target.Variable && Top->Locals.contains(Target.Variable)) {
    bool Adapts = Target.Variable->getType()->getContainedAutoType() &&
                  Target.Pointee.FollowsConst;
    update(*Target.Variable, bind(Value, Type, Adapts, Loc));
  } else if (Value.Pointee) {
    if (!Target.IsLocal && !Target.Place && !Target.Variable &&
        (Target.Varies & AtRunTime))
      Record.escape(Value.Pointee, Op.getRHS()->getExprLoc(),
                    "stored by address in memory that other threads can read");
    store(Value, Type, Loc);
  }
  Target.Varies = Value.Varies;
  Target.Pointee = Value.Pointee;
  Target.Reads = Value.Reads;
  return Target;
}

UseValue UseWalker::evalConditional(const ConditionalOperator &Op) {
  std::optional<UseValue> Result;
  bool WasInactive = Record.Inactive;
  walkBranches(Op.getCond(), [&](bool Taken) {
    UseValue Value = eval(Taken ? Op.getTrueExpr() : Op.getFalseExpr());
    if (Record.Inactive && !WasInactive)
      Value.Varies = 0;
    if (Result)
      Result->merge(Value);
    else
      Result = Value;
  });
  return Result.value_or(UseValue());
}

} // namespace launchlint
