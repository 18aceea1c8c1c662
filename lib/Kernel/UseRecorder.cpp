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
constexpr unsigned MaxParams = 64;
/// The bits of UseValue::Reads. Later reads count wherever their values go.
constexpr unsigned MaxFollowedReads = 64;

UseRecorder::UseRecorder(const FunctionDecl &Kernel, const Target &GPU)
    : Rules(GPU), NumParams(Kernel.getNumParams()), Uses(Kernel.getNumParams()),
      Histories(Kernel.getNumParams()) {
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

Alias UseRecorder::copyOf(const Alias &Source, uint64_t Size,
                          SourceLocation Loc) {
  // An element that is picked at run time is not the parameter.
  if (FollowsLocals || Inactive || !llvm::has_single_bit(Source.Params) ||
      Source.Offset || Source.Call || Size < MinLocalCopySize)
    return {};
  unsigned From = llvm::countr_zero(Source.Params);
  if (Histories[From].IsDiscarded)
    return {};
  History Fresh;
  Fresh.Size = Source.Holder ? Histories[From].Size : Size;
  Fresh.Original = isLocalCopy(Source) ? Histories[From].Original : From;
  Fresh.Made = {Loc, "copied into a local object", Via};
  Fresh.Holder = Source.Holder;
  size_t Index = NumParams;
  while (Index != Histories.size() &&
         (Histories[Index].Made.Loc != Loc ||
          Histories[Index].Made.Via != Via ||
          Histories[Index].Original != Fresh.Original ||
          Histories[Index].Size != Fresh.Size))
    ++Index;
  if (Index >= MaxParams)
    return {};
  if (Index == Histories.size()) {
    Uses.emplace_back();
    Histories.emplace_back();
  }
  Histories[Index] = std::move(Fresh);
  Alias Storage;
  Storage.Params = uint64_t{1} << Index;
  Storage.Path = Index;
  Storage.Holder = Source.Holder;
  Followed |= Storage.Params;
  Copies |= Storage.Params;
  return Storage;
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

Alias UseRecorder::holdIn(Alias A, const FieldDecl &Field) {
  if (!isLocalCopy(A) || A.Holder)
    return {};
  forEach(A.Params, [&](ParamUse &, History &Past) { Past.Holder = &Field; });
  A.Holder = &Field;
  return A;
}

void UseRecorder::discard(const Alias &A) {
  forEach(A.Params & Copies,
          [](ParamUse &, History &Past) { Past.IsDiscarded = true; });
}

void UseRecorder::needAddress(const Alias &A, const UseSite &Site,
                              bool InSight) {
  forEach(A.Params & Copies, [&](ParamUse &Use, History &Past) {
    if (!Use.Copy && !Past.IsDiscarded)
      Use.Copy = Site;
  });
  forEach(A.Params & ~Copies, [&](ParamUse &Use, History &Past) {
    if (InSight && !A.IsCopy && !Rules.copiesForVisibleAddress(Past.Size)) {
      if (!Past.CopyIfWritten)
        Past.CopyIfWritten = Site;
    } else if (!Use.Copy || (A.IsCopy && !Use.CopyIsExplicit)) {
      Use.Copy = Site;
      Use.CopyIsExplicit = A.IsCopy;
    }
  });
}

void UseRecorder::copyForCall(const Alias &A) {
  needAddress(A, Calls[A.Call - 1].Site, /*InSight=*/true);
}

void UseRecorder::readLocalCopy(const Alias &A, SourceLocation Loc,
                                uint64_t Width) {
  forEach(A.Params & Copies, [&](ParamUse &Use, History &Past) {
    if (Use.Copy || Past.IsDiscarded || Past.Written.contains(A.Path))
      return;
    LocalRead Read;
    Read.Size = Past.Size;
    Read.Width = Width;
    Read.IsMember = Past.Holder != nullptr;
    Read.IsLaterMember =
        Past.Holder &&
        Past.Holder->getASTContext().getFieldOffset(Past.Holder) != 0;
    Read.IsRepeated =
        (A.Offset & InLoop) || Past.DynamicPath.value_or(A.Path) != A.Path;
    Read.FollowsWrite = Past.LastWrite.has_value();
    Read.FollowsDynamicWrite = Past.WriteIsDynamic;
    Past.DynamicPath = A.Path;
    if (Rules.keepsCopy(Read))
      Use.Copy = Past.LastWrite.value_or(
          UseSite{Loc, "read at an index known only at run time", Via});
  });
}

uint64_t UseRecorder::addDivergentRead(const Alias &A, SourceLocation Loc) {
  auto Found = llvm::find_if(DivergentReads, [&](const DivergentRead &Read) {
    return Read.Site.Loc == Loc && Read.Site.Via == Via &&
           Read.Params == A.Params;
  });
  size_t Index = Found - DivergentReads.begin();
  if (Found == DivergentReads.end())
    DivergentReads.push_back(
        {{Loc, "read at an index that depends on threadIdx", Via}, A.Params});
  DivergentReads[Index].Index |= A.Offset;
  return Index < MaxFollowedReads ? uint64_t{1} << Index : 0;
}

static Spread spreadOf(Variance Index) {
  if (Index & Unknown)
    return Spread::EachThread;
  if (Index & EachLane)
    return Spread::EachX;
  return (Index & SecondLane) ? Spread::SecondX : Spread::FourthX;
}

void UseRecorder::judgeDivergentReads() {
  uint64_t Staged = StagedReads & ~ReducedReads;
  for (const DivergentRead &Read : DivergentReads) {
    // A look-up in a table does not read each word once.
    bool IsStaged = (Staged & 1) && !(Read.Index & Gathered);
    Staged >>= 1;
    if (IsStaged)
      continue;
    forEach(Read.Params, [&](ParamUse &Use, History &) {
      if (Use.DivergentRead && Use.DivergentSpread >= spreadOf(Read.Index))
        return;
      Use.DivergentRead = Read.Site;
      Use.DivergentSpread = spreadOf(Read.Index);
    });
  }
}

uint64_t UseRecorder::read(const Alias &A, SourceLocation Loc, bool Staged,
                           uint64_t Width) {
  if (!A || Inactive)
    return 0;
  if (A.Call) {
    auto &Read = Calls[A.Call - 1].Read;
    Read.insert(A.Path);
    if ((A.OffsetInCall & AtRunTime) ||
        (!A.IsCopy &&
         (A.OffsetInCall == InLoop || Read.size() > PromotedReads)))
      copyForCall(A);
  }
  if (A.IsCopy)
    return 0;
  bool Dynamic = A.Offset & AtRunTime;
  if (Dynamic && !A.Holder)
    readLocalCopy(A, Loc, Width);
  bool Diverges = (A.Offset & ByThread) && !A.Call && !SingleThread &&
                  !Staged && (A.Extent == 0 || A.Extent >= DivergentAddresses);
  forEach(A.Params & ~Copies, [&](ParamUse &Use, History &Past) {
    if (Dynamic)
      keep(Use.DynamicRead, Loc, "read at an index known only at run time");
    Use.MayDiverge |= !A.Call && (A.Offset & (Unknown | ByThread));
    Use.ReadOften |= A.Call && Repeats;
    // A value that was just written is still in a register.
    if (Use.Copy || !Past.LastWrite || Past.Written.contains(A.Path))
      return;
    if (Past.WriteIsDynamic ? Past.Size >= DynamicWriteSize
                            : Dynamic && Past.Size >= AnyWriteSize)
      Use.Copy = Past.LastWrite;
  });
  return Diverges && !isLocalCopy(A) ? addDivergentRead(A, Loc) : 0;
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
  forEach(A.Params,
          [&](ParamUse &Use, History &) { Use.ReadOften |= Repeats; });
  if (A)
    needAddress(A, {Loc, How.str(), Via}, /*InSight=*/false);
}

void UseRecorder::escapeInSight(const Alias &A, SourceLocation Loc,
                                const Twine &How) {
  if (Inactive)
    return;
  forEach(A.Params,
          [&](ParamUse &Use, History &) { Use.ReadOften |= Repeats; });
  needAddress(A, {Loc, How.str(), Via}, /*InSight=*/true);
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

std::vector<ParamUse> UseRecorder::take() {
  if (FollowsLocals)
    return std::move(Uses);
  judgeDivergentReads();
  for (auto [Use, Past] : llvm::zip(Uses, Histories))
    if (!Use.Copy && Past.LastWrite)
      Use.Copy = Past.CopyIfWritten;
  // A copy that the source asks for comes first, as no annotation removes it.
  forEach(Copies, [&](ParamUse &Local, History &Past) {
    ParamUse &Use = Uses[Past.Original];
    if (!Local.Copy || Use.CopyIsExplicit)
      return;
    Use.Copy = Past.Made;
    Use.CopyIsExplicit = true;
    Use.LocalSize = Past.Size;
    Use.LocalUse = Local.Copy;
  });
  Uses.resize(NumParams);
  return std::move(Uses);
}

} // namespace launchlint
