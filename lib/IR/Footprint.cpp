//===- Footprint.cpp - The most that a function could change --------------===//
//
// Each value is marked with where it may point: at what an argument points to,
// further behind an argument, at a global, or at the function's own memory. All
// of that own memory counts as one place.
//
//===----------------------------------------------------------------------===//

#include "IR/Footprint.h"
#include "llvm/ADT/STLExtras.h"

namespace launchlint {
namespace {

/// The low half has Footprint's bits and the two below; the high half has the
/// same for what lies further behind.
using Marks = uint64_t;
constexpr Marks OwnMemory = 1U << 30, AnyGlobal = 1U << 31;
constexpr unsigned Half = 32;

class Marker {
public:
  Marker(const Program &Code, FunctionRef Ref, FunctionMap<Footprint> &Known)
      : Code(Code), Ref(Ref), F(Code.function(Ref)), Known(Known),
        Result(Known[Ref]), Values(F.Nodes.size()), Slots(F.NumSlots) {}

  /// Returns whether the footprint grew.
  bool run() {
    auto Extent = [&] {
      return std::tuple(Result.Written, Result.WrittenBehind, Result.Kept,
                        Result.Globals.size(), Result.WritesAnyGlobal,
                        Result.MentionsGlobals, Result.RunsUnknownCode,
                        Result.Registers);
    };
    auto Before = Extent();
    for (unsigned I = 0; I != F.NumArguments; ++I)
      if (I >= 64 || !(F.NumericArguments >> I & 1))
        Slots[I] = Footprint::bitOf(I);
    do {
      Grew = false;
      for (auto [Index, N] : llvm::enumerate(F.Nodes))
        Values[Index] = mark(N);
    } while (Grew);

    constexpr Marks Arguments = OwnMemory - 1;
    Result.Written |= Written & Arguments;
    Result.WrittenBehind |= (Written >> Half) & Arguments;
    Result.Kept |= Kept & Arguments;
    if ((Written | (Written >> Half)) & AnyGlobal)
      for (const Node &N : F.Nodes)
        if (N.Code == Op::Global &&
            !Code.unitIR(Ref.Unit).Globals[N.global()].IsConstant)
          addGlobal({Ref.Unit, N.global()});
    return Before != Extent();
  }

private:
  void grow(Marks &Into, Marks More) {
    Grew |= (More & ~Into) != 0;
    Into |= More;
  }
  Marks behind(Marks At) const {
    Marks Further = ((At | (At >> Half)) & ~OwnMemory) << Half;
    return At & OwnMemory ? Further | Stored : Further;
  }
  Marks reach(Marks At) const { return At | behind(At) | behind(behind(At)); }

  void store(Marks Address, Marks Item) {
    Written |= Address;
    if (Address & OwnMemory)
      grow(Stored, Item);
    if (Address != OwnMemory)
      escape(Item);
  }
  void escape(Marks Item) {
    Written |= reach(Item);
    Kept |= reach(Item);
  }

  void addGlobal(GlobalRef G) {
    constexpr size_t MaxGlobals = 64;
    if (llvm::is_contained(Result.Globals, G))
      return;
    if (Result.Globals.size() == MaxGlobals)
      Result.WritesAnyGlobal = true;
    else
      Result.Globals.push_back(G);
  }

  Marks callUnseen(const Node &N, llvm::ArrayRef<uint32_t> Arguments,
                   bool IsLibrary) {
    Marks All = 0;
    for (auto [Position, Argument] : llvm::enumerate(Arguments)) {
      Marks At = Values[Argument];
      All |= reach(At);
      Marks Writable = !N.cannotWriteThrough(Position) ? At
                       : IsLibrary                     ? 0
                                                       : behind(At);
      Written |= reach(Writable);
      Kept |= IsLibrary ? 0 : reach(Writable);
    }
    Result.RunsUnknownCode |= !IsLibrary;
    return All;
  }

  Marks call(const Node &N, llvm::ArrayRef<uint32_t> Arguments) {
    FunctionRef Target = Code.definition({Ref.Unit, N.function()});
    const Function &Declared = Code.declaration(Target);
    if (!Declared.is(Function::HasBody))
      return callUnseen(N, Arguments,
                        Declared.is(Function::IsLibrary) &&
                            !N.is(Node::CallsBack));
    // A copy, as the callee may be this very function.
    Footprint Theirs = Known[Target];
    Marks All = Theirs.MentionsGlobals ? reach(AnyGlobal) : 0;
    for (uint32_t Argument : Arguments)
      All |= reach(Values[Argument]);
    for (auto [Position, Argument] : llvm::enumerate(Arguments)) {
      uint32_t Bit = Footprint::bitOf(Position);
      Marks At = Values[Argument];
      Marks Changed = (Theirs.Written & Bit ? At : 0) |
                      (Theirs.WrittenBehind & Bit ? reach(behind(At)) : 0);
      Written |= Changed;
      Kept |= Theirs.Kept & Bit ? reach(At) : 0;
      if (Changed & OwnMemory)
        grow(Stored, All);
    }
    for (GlobalRef G : Theirs.Globals)
      addGlobal(G);
    // A global that it hands back may be written here.
    Result.WritesAnyGlobal |=
        Theirs.WritesAnyGlobal ||
        (Theirs.MentionsGlobals && ((Written | (Written >> Half)) & AnyGlobal));
    Result.MentionsGlobals |= Theirs.MentionsGlobals;
    Result.RunsUnknownCode |= Theirs.RunsUnknownCode;
    Result.Registers |= Theirs.Registers;
    return All;
  }

  Marks mark(const Node &N) {
    llvm::ArrayRef<uint32_t> Operands = F.operandsOf(N);
    Marks All = 0;
    for (uint32_t Operand : Operands)
      All |= Values[Operand];
    switch (N.Code) {
    case Op::Slot:
      return Slots[N.slot()];
    case Op::Bind:
      grow(Slots[N.slot()], All);
      return All;
    case Op::Variable:
      grow(Slots[N.slot()], OwnMemory);
      return OwnMemory;
    case Op::Allocate:
    case Op::AllocateAs:
      return OwnMemory;
    case Op::Global:
      Result.MentionsGlobals |=
          !Code.unitIR(Ref.Unit).Globals[N.global()].IsConstant;
      return AnyGlobal;
    case Op::Sequence:
      return Operands.empty() ? 0 : Values[Operands.back()];
    case Op::If: {
      auto Arms = named<ops::If>(Operands);
      return Values[Arms.Then] | Values[Arms.Else];
    }
    case Op::Index:
      return Values[named<ops::Index>(Operands).Base];
    case Op::Not:
    case Op::Text:
      return 0;
    case Op::Load:
      return N.Size < static_cast<int64_t>(sizeof(uint64_t)) ? 0 : behind(All);
    case Op::Buffer:
      return behind(All);
    case Op::Store: {
      auto [Address, Item] = named<ops::Store>(Operands);
      store(Values[Address], Values[Item]);
      return Values[Item];
    }
    case Op::Copy:
    case Op::Transfer:
    case Op::RuntimeCopy: {
      auto [To, From] = named<ops::Copy>(Operands);
      store(Values[To], behind(Values[From]));
      return Values[To];
    }
    case Op::Access:
      Written |= N.is(Node::Writes) ? All : 0;
      return 0;
    case Op::Zero:
    case Op::Count:
      Written |= All;
      return 0;
    case Op::Clobber:
    case Op::Launch:
      Written |= reach(All);
      return 0;
    case Op::Register:
      Result.Registers = true;
      return 0;
    case Op::Abandon:
    case Op::OtherPass:
    case Op::Reenter:
      escape(OwnMemory | (OwnMemory - 1));
      Result.RunsUnknownCode = Result.WritesAnyGlobal = true;
      return 0;
    case Op::Call:
      return call(N, Operands);
    case Op::CallIndirect:
      return callUnseen(N, after<ops::CallIndirect>(Operands),
                        /*IsLibrary=*/false);
    case Op::CallVirtual:
      return callUnseen(N, Operands, N.is(Node::OnlyDestroys));
    default:
      return All;
    }
  }

  const Program &Code;
  FunctionRef Ref;
  const Function &F;
  FunctionMap<Footprint> &Known;
  Footprint &Result;
  std::vector<Marks> Values, Slots;
  /// What the function's own memory may hold.
  Marks Stored = 0;
  Marks Written = 0, Kept = 0;
  bool Grew = false;
};

} // namespace

const Footprint &Footprints::of(FunctionRef Start) {
  Walk.from(
      Start,
      [&](FunctionRef F, std::vector<FunctionRef> &List) {
        std::optional<Footprint> Stored = Recall ? Recall(F) : std::nullopt;
        WasRecalled[F] = Stored.has_value();
        if (Stored)
          Known[F] = std::move(*Stored);
        else
          Graph.appendCallees(F, List);
      },
      [&](llvm::ArrayRef<FunctionRef> Component) {
        if (WasRecalled[Component.front()])
          return;
        for (bool Grew = true; Grew;) {
          Grew = false;
          for (FunctionRef F : Component)
            Grew |= Marker(Code, F, Known).run();
        }
        if (Remember)
          for (FunctionRef F : Component)
            Remember(F, Known[F]);
      });
  return Known[Start];
}

} // namespace launchlint
