//===- UseRecorder.cpp - From accesses to verdicts ------------------------===//
//
// The thresholds are the smallest at which ptxas reports a stack frame, for
// nvcc 13.0 or Clang 22. Below them the compilers keep the values in registers.
//
//===----------------------------------------------------------------------===//

#include "Kernel/UseRecorder.h"
#include "Kernel/ParamLayout.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "llvm/ADT/bit.h"

using namespace clang;

namespace launchlint {

/// Bytes from which a write at a run-time index forces a copy.
constexpr uint64_t DynamicWriteSize = 128;
/// Bytes from which any write does, if a read at a run-time index follows.
constexpr uint64_t AnyWriteSize = 256;
/// A callee that reads no more values than this receives them in registers.
constexpr unsigned PromotedReads = 3;
/// A shorter array cannot serialise a warp by much.
constexpr uint64_t DivergentExtent = 8;
constexpr unsigned MaxParams = 64;

UseRecorder::UseRecorder(const FunctionDecl &Kernel)
    : Uses(Kernel.getNumParams()), Histories(Kernel.getNumParams()) {
  if (!Kernel.doesThisDeclarationHaveABody() || !Kernel.getBody() ||
      Kernel.isTemplated() || Kernel.isInvalidDecl())
    return;
  for (unsigned I = 0; I != std::min(Kernel.getNumParams(), MaxParams); ++I) {
    QualType Type = Kernel.getParamDecl(I)->getType();
    if (!Type->isRecordType() || !hasLayout(Type))
      continue;
    Followed |= uint64_t{1} << I;
    Const |= static_cast<uint64_t>(Type.isConstQualified()) << I;
    Uses[I].Complete = true;
    Histories[I].Size = sizeOf(Type, Kernel.getASTContext());
    Histories[I].HasMutable = Type->getAsCXXRecordDecl()->hasMutableFields();
  }
}

Alias UseRecorder::storageOf(unsigned Index) const {
  Alias Storage;
  if (Index < MaxParams) {
    Storage.Params = Followed & (uint64_t{1} << Index);
    Storage.FollowsConst = (Storage.Params & ~Const) != 0;
    Storage.Path = Index;
  }
  return Storage;
}

Alias UseRecorder::storageOf(const VarDecl &Local) {
  if (!FollowsLocals || Local.getType().isConstant(Local.getASTContext()))
    return {};
  size_t Index = llvm::find(Locals, &Local) - Locals.begin();
  if (Index == Locals.size() && Index < MaxParams) {
    Locals.push_back(&Local);
    Uses.emplace_back();
    Histories.emplace_back();
    Followed |= uint64_t{1} << Index;
  }
  return storageOf(Index);
}

template <class Function>
void UseRecorder::forEach(uint64_t Params, Function Visit) {
  for (Params &= Followed; Params; Params &= Params - 1) {
    unsigned Index = llvm::countr_zero(Params);
    Visit(Uses[Index], Histories[Index]);
  }
}

void UseRecorder::keep(std::optional<UseSite> &Slot, SourceLocation Loc,
                       const Twine &What) const {
  if (!Slot)
    Slot = UseSite{Loc, What.str(), Via};
}

unsigned UseRecorder::addCall(SourceLocation Loc, const Twine &How) {
  Calls.push_back({{Loc, How.str(), Via}, {}});
  return Calls.size();
}

void UseRecorder::copyForCall(const Alias &A) {
  forEach(A.Params, [&](ParamUse &Use, History &) {
    if (Use.Copy)
      return;
    Use.Copy = Calls[A.Call - 1].Site;
    Use.CopyIsExplicit = A.IsCopy;
  });
}

void UseRecorder::read(const Alias &A, SourceLocation Loc, bool Staged) {
  if (!A || Inactive)
    return;
  if (A.Call) {
    auto &Read = Calls[A.Call - 1].Read;
    Read.insert(A.Path);
    if ((A.OffsetInCall & AtRunTime) ||
        (!A.IsCopy &&
         (A.OffsetInCall == InLoop || Read.size() > PromotedReads)))
      copyForCall(A);
  }
  if (A.IsCopy)
    return;
  bool Dynamic = A.Offset & AtRunTime;
  bool Diverges = (A.Offset & PerThread) && !A.Call && !SingleThread &&
                  !Staged && (A.Extent == 0 || A.Extent >= DivergentExtent);
  forEach(A.Params, [&](ParamUse &Use, History &Past) {
    if (Dynamic)
      keep(Use.DynamicRead, Loc, "read at an index known only at run time");
    if (Diverges)
      keep(Use.DivergentRead, Loc,
           "read at an index that depends on threadIdx");
    Use.MayDiverge |= !A.Call && (A.Offset & (Unknown | PerThread));
    Use.ReadOften |= A.Call && Repeats;
    // A value that was just written is still in a register.
    if (Use.Copy || !Past.LastWrite || Past.Written.contains(A.Path))
      return;
    if (Past.WriteIsDynamic ? Past.Size >= DynamicWriteSize
                            : Dynamic && Past.Size >= AnyWriteSize)
      Use.Copy = Past.LastWrite;
  });
}

void UseRecorder::write(const Alias &A, SourceLocation Loc) {
  if (!A || A.IsCopy)
    return;
  forEach(A.Params, [&](ParamUse &Use, History &Past) {
    keep(Use.Write, Loc, "written");
    if (Inactive)
      return;
    Writes += Past.Written.insert(A.Path).second;
    if ((A.Offset & AtRunTime) && !Past.WriteIsDynamic) {
      Past.WriteIsDynamic = true;
      if (FollowsLocals)
        keep(Use.DynamicRead, Loc,
             "written at an index known only at run time");
      Past.LastWrite = {Loc, "written at an index known only at run time", Via};
    }
    keep(Past.LastWrite, Loc,
         "written, and then read at an index known only at run time");
  });
  if (A.Call && !Inactive)
    copyForCall(A);
}

void UseRecorder::escape(const Alias &A, SourceLocation Loc, const Twine &How) {
  if (Inactive)
    return;
  forEach(A.Params, [&](ParamUse &Use, History &) {
    Use.ReadOften |= Repeats;
    if (!Use.Copy)
      Use.CopyIsExplicit = A.IsCopy;
    keep(Use.Copy, Loc, How);
  });
}

void UseRecorder::lose(const Alias &A, SourceLocation Loc, bool MayWrite) {
  if (A.IsCopy)
    return;
  forEach(A.Params, [&](ParamUse &Use, History &Past) {
    Use.MayDiverge = true;
    if (MayWrite)
      keep(Use.Write, Loc, "handed to code that may write it");
    else if (Past.HasMutable)
      keep(Use.Write, Loc, "handed to code that may write its mutable members");
    if (A.IsTensorMap)
      keep(Use.TensorMap, Loc, "used by address");
  });
}

void UseRecorder::needsNonConst(const Alias &A, SourceLocation Loc,
                                const Twine &How) {
  if (A.FollowsConst && !A.IsCopy)
    forEach(A.Params & ~Const,
            [&](ParamUse &Use, History &) { keep(Use.NonConst, Loc, How); });
}

void UseRecorder::giveUp(uint64_t Params) {
  forEach(Params, [](ParamUse &Use, History &) { Use.Complete = false; });
}

} // namespace launchlint
