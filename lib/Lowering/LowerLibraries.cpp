//===- LowerLibraries.cpp - Lowers calls that hand a library memory -------===//
//
// A CUDA library's routine becomes the launch of a small kernel, made here,
// that uses its device arrays. An algorithm on the host uses its ranges in
// place.
//
//===----------------------------------------------------------------------===//

#include "Lowering/FunctionLowering.h"
#include "Lowering/Types.h"
#include "Models/Library.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace launchlint {

using Id = uint32_t;

Id FunctionLowering::libraryLaunch(ArrayRef<Role> Roles, const CallParts &Call,
                                   ArrayRef<Id> Arguments) {
  Function Kernel = standInKernel(Call);
  Kernel.Name = publicName(*Call.Callee).str();
  Kernel.InstanceName = "'" + Kernel.Name + "'";
  Kernel.Flags |= Function::IsWrapper;
  FunctionLowering Inner(Owner, Kernel);
  Ids Steps, Passed(infoOf(Op::Launch).NumNamed);
  for (auto [Part, P, E, Argument] :
       llvm::zip(Roles, Call.Callee->getFirstDecl()->parameters(),
                 Call.Arguments, Arguments)) {
    if (Part != Role::Device || !P->getType()->isPointerType())
      continue;
    Id Own = Inner.node(Op::Slot, {}, Kernel.NumSlots++);
    Kernel.Parameters.push_back(
        Owner.parameter(identifierOf(*P), Context.VoidPtrTy, E->getExprLoc()));
    Steps.push_back(Inner.flagged(
        Inner.at(Inner.node(Op::Access, {Own}), E->getExprLoc()),
        P->getType()->getPointeeType().isConstQualified() ? 0 : Node::Writes));
    Passed.push_back(Argument);
  }
  if (Steps.empty())
    return mayWait();
  Kernel.NumArguments = Kernel.NumSlots;
  Inner.finish(Inner.sequence(Steps));
  Passed.front() = addKernel(std::move(Kernel));
  // A routine that computes with scalars, and returns nothing to the host, does
  // not wait.
  bool Lingers = llvm::is_contained(Roles, Role::Scalar) &&
                 !llvm::is_contained(Roles, Role::Result);
  return sequence(
      {mayWait(), flagged(at(node(Op::Launch, Passed), Call.Loc),
                          Node::MayNotRun | (Lingers ? Node::Lingers : 0))});
}

Id FunctionLowering::libraryCall(ArrayRef<Role> Roles, const CallParts &Call) {
  return withArguments(Call.Arguments, [&](ArrayRef<Id> Arguments) {
    auto WithRole = [&](Role Wanted) {
      const Role *Found = llvm::find(Roles, Wanted);
      return Found == Roles.end() ? 0 : Arguments[Found - Roles.begin()];
    };
    auto Setting = [&](int64_t Offset) {
      Id Holder = WithRole(Role::Context);
      return Holder ? load(offset(Holder, Offset), Context.LongLongTy, {}) : 0;
    };
    Ids Steps, Effects;
    for (auto [Part, P, Argument] : llvm::zip(
             Roles, Call.Callee->getFirstDecl()->parameters(), Arguments)) {
      QualType Pointee = P->getType()->getPointeeType();
      // A pointer to an incomplete class is a handle.
      if (Pointee.isNull() || Part == Role::Device ||
          (Pointee->isRecordType() && Pointee->isIncompleteType()))
        continue;
      if (llvm::is_contained({Role::Table, Role::Scalar, Role::Result}, Part)) {
        Id Type = !Pointee->isVoidType() || Part != Role::Scalar ? 0
                  : WithRole(Role::Type) ? WithRole(Role::Type)
                                         : Setting(size(Context.LongLongTy));
        Steps.push_back(
            at(node(Op::Operand, {Argument, Setting(0), Type},
                    static_cast<int64_t>(Part)),
               Call.Loc,
               (publicName(*Call.Callee) + " " + identifierOf(*P)).str()));
        noteDeviceUse();
      }
      if (Part == Role::Table || !Pointee.isConstQualified())
        Effects.push_back(flagged(node(Op::Clobber, {Argument}),
                                  Part == Role::Table ? Node::KeepsFirst : 0));
    }
    Steps.push_back(libraryLaunch(Roles, Call, Arguments));
    llvm::append_range(Steps, Effects);
    Steps.push_back(Call.ResultType->isEnumeralType() ? constant(0)
                                                      : unknown());
    return sequence(Steps);
  });
}

/// The end or the count that follows the start of an algorithm's first range.
static const Expr *extentOfRange(const CallExpr &Call, unsigned Start) {
  if (Start > 1 || Start + 1 >= Call.getNumArgs())
    return nullptr;
  const Expr *Next = Call.getArg(Start + 1);
  bool IsEnd = Next->getType()->getCanonicalTypeUnqualified() ==
               Call.getArg(Start)->getType()->getCanonicalTypeUnqualified();
  return IsEnd || Next->getType()->isIntegerType() ? Next : nullptr;
}

/// The accesses come first, and then the call is lowered as any other.
std::optional<Id> FunctionLowering::directAlgorithm(const CallExpr &E,
                                                    const CallParts &Call) {
  auto Ranges = findDirectRanges(E);
  if (Ranges.empty() || Evaluated.contains(E.getArg(Ranges.front().first)))
    return std::nullopt;
  SmallVector<const Expr *, 3> Pointers;
  for (auto [Index, IsOutput] : Ranges)
    Pointers.push_back(E.getArg(Index));
  const Expr *Extent = extentOfRange(E, Ranges.front().first);
  // In iter_swap, the next argument is a range of its own.
  if (llvm::is_contained(Pointers, Extent))
    Extent = nullptr;
  if (Extent)
    Pointers.push_back(Extent);
  return withArguments(Pointers, [&](ArrayRef<Id> Slots) {
    Ids Values, Steps;
    for (auto [Pointer, Slot] : llvm::zip(Pointers, Slots)) {
      Evaluated[Pointer] = Slot;
      QualType Type = Pointer->getType();
      Values.push_back(isAggregate(Type)
                           ? load(Slot, Context.VoidPtrTy, Call.Loc)
                       : Pointer->isGLValue() ? load(Slot, Type, Call.Loc)
                                              : Slot);
    }
    for (auto [Address, Range] : llvm::zip(Values, Ranges))
      Steps.push_back(
          flagged(at(node(Op::Access, {Address}), Call.Loc,
                     plainQualifiedName(*Call.Callee)),
                  Range.second ? Node::Writes | Node::KeepsContents : 0));
    // Nothing is touched if the range is known to be empty.
    if (Extent) {
      Id Length = Extent->getType()->isIntegerType()
                      ? Values.back()
                      : binary(Operator::Sub, Values.back(), Values.front());
      Steps = {node(Op::If, {node(Op::Usually, {Length, constant(1)}),
                             sequence(Steps), 0})};
    }
    Steps.push_back(call(E, Call.Result));
    for (const Expr *Pointer : Pointers)
      Evaluated.erase(Pointer);
    return sequence(Steps);
  });
}

} // namespace launchlint
