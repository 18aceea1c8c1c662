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

/// The accesses come first, and then the call is lowered as any other.
std::optional<Id> FunctionLowering::directAlgorithm(const CallExpr &E,
                                                    const CallParts &Call) {
  auto Ranges = findDirectRanges(E);
  if (Ranges.empty() || Evaluated.contains(E.getArg(Ranges.front().first)))
    return std::nullopt;
  SmallVector<const Expr *, 2> Pointers;
  for (auto [Index, IsOutput] : Ranges)
    Pointers.push_back(E.getArg(Index));
  return withArguments(Pointers, [&](ArrayRef<Id> Slots) {
    Ids Steps;
    for (auto [Pointer, Slot, Range] : llvm::zip(Pointers, Slots, Ranges)) {
      Evaluated[Pointer] = Slot;
      Id Address = Pointer->isGLValue() || isAggregate(Pointer->getType())
                       ? load(Slot, Context.VoidPtrTy, Call.Loc)
                       : Slot;
      Steps.push_back(
          flagged(at(node(Op::Access, {Address}), Call.Loc,
                     plainQualifiedName(*Call.Callee)),
                  Range.second ? Node::Writes | Node::KeepsContents : 0));
    }
    Steps.push_back(call(E, Call.Result));
    for (const Expr *Pointer : Pointers)
      Evaluated.erase(Pointer);
    return sequence(Steps);
  });
}

} // namespace launchlint
