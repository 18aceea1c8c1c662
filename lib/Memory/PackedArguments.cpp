//===- PackedArguments.cpp - Reads an array of argument addresses ---------===//
//
// cudaLaunchKernel copies each parameter from the address in the matching
// entry, whatever lies there. The type that an entry had before it became a
// void pointer shows whether that is what the kernel expects.
//
//===----------------------------------------------------------------------===//

#include "Memory/Interpreter.h"

namespace launchlint {

using Type = Term::Type;

constexpr int64_t EntrySize = 8;

Hazard Interpreter::entryHazard(Hazard::Type Kind, unsigned Index) {
  const std::vector<Parameter> &Parameters = Launch->Body->Parameters;
  Hazard Found = hazard(Kind, 0);
  Found.Index = Index;
  Found.Count = Parameters.size();
  Found.Declaration = Code.locate(
      {Launch->Kernel.Unit,
       Index < Found.Count ? Parameters[Index].Place : Launch->Body->Place});
  if (Index < Found.Count) {
    const TypeSummary &Wanted =
        layoutOf(Launch->Kernel, Parameters[Index]).Type;
    Found.Path = pathTo(Index, "").Path;
    Found.Expected = Wanted.Name;
    Found.ExpectedSize = Wanted.Size;
  }
  return Found;
}

/// Whether the bytes of a Given can serve as a Wanted.
static bool fits(const TypeSummary &Given, const TypeSummary &Wanted) {
  if (Given.Kind == TypeKind::Other || Wanted.Kind == TypeKind::Other ||
      !Given.Size || !Wanted.Size)
    return true;
  // A struct or array may begin with the value.
  if (Given.Kind == TypeKind::Aggregate)
    return Given.Size >= Wanted.Size;
  if (Given.Size != Wanted.Size)
    return false;
  // Handles such as CUdeviceptr are integers.
  return Wanted.Kind == TypeKind::Aggregate ||
         (Given.Kind == TypeKind::Floating) ==
             (Wanted.Kind == TypeKind::Floating);
}

bool Interpreter::checkEntry(unsigned Index, Value Entry) {
  std::optional<Space> Where = Memory.spaceOf(Entry);
  if (Where == Space::Null || Where == Space::Unset) {
    if (!Launch->MayNotRun || Where == Space::Unset)
      report(entryHazard(Hazard::Type::ArgumentMissing, Index));
    return false;
  }
  Leaves Targets = Memory.targets(Entry);
  if (Targets.size() != 1 || !Pool[Targets[0].Item].is(Type::Pointer))
    return true;
  const Term &At = Pool[Targets[0].Item];
  const Object &Holder = Pool.object(At.A);
  const TypeSummary &Wanted =
      layoutOf(Launch->Kernel, Launch->Body->Parameters[Index]).Type;
  const TypeSummary *Given = Tags[At.B].Pointee;
  bool IsNamed =
      Holder.Kind == OriginKind::Variable || Holder.Kind == OriginKind::Global;
  int64_t Room = At.End != Unbounded ? At.End - At.N : Holder.Size - At.N;

  bool IsData = Where == Space::Device && !Launch->FromDevice;
  if (!IsData) {
    // Bytes may hold anything, and an array may be passed as a vector type.
    bool IsStorage = Given &&
                     (Given->Size == 1 || Wanted.Kind == TypeKind::Aggregate) &&
                     (!IsNamed || At.Stride || Room > Given->Size);
    if (!Given || IsStorage || fits(*Given, Wanted))
      return true;
    // The low bytes of a wider integer come first, and a small one loses
    // nothing.
    if (Given->Kind == TypeKind::Integer && Wanted.Kind == TypeKind::Integer &&
        Given->Size > Wanted.Size) {
      const Term &Number = Pool[Memory.read(Entry, Given->Size)];
      if (Number.is(Type::Number) && llvm::isIntN(8 * Wanted.Size, Number.N))
        return true;
    }
    IsData = Wanted.Kind == TypeKind::Pointer &&
             Given->Kind != TypeKind::Pointer &&
             (!IsNamed || Room > Given->Size);
  }
  Hazard Found = entryHazard(IsData ? Hazard::Type::ArgumentNotAddress
                                    : Hazard::Type::ArgumentMismatch,
                             Index);
  Found.Source = originOf(Entry);
  if (Given) {
    Found.Actual = Given->Name;
    Found.ActualSize = Given->Size;
  }
  report(std::move(Found));
  return false;
}

std::optional<Interpreter::Arguments> Interpreter::unpack(Value Array) {
  const std::vector<Parameter> &Parameters = Launch->Body->Parameters;
  ObjectId Id = Memory.onlyTarget(Array);
  const Object &Holder = Pool.object(Id);
  // The driver's launch can take its arguments another way.
  if (Holder.Initial == Space::Null)
    return Parameters.empty() ? std::optional(Arguments()) : std::nullopt;
  int64_t Length = Unbounded;
  if (const Term &At = Pool[Array];
      At.is(Type::Pointer) && !At.Stride && Holder.Size)
    Length = (std::min(At.End, Holder.Size) - At.N) / EntrySize;
  auto EntryAt = [&](unsigned Index) {
    return readValue(Pool.field(Array, EntrySize * Index, 0), EntrySize,
                     /*IsPointer=*/true);
  };

  unsigned Count = Parameters.size();
  EntriesUsed[Id] = std::max(EntriesUsed[Id], Count);
  if (Length < Count) {
    report(entryHazard(Hazard::Type::ArgumentMissing,
                       std::max<int64_t>(Length, 0)));
    return std::nullopt;
  }
  if (Count && Length != Unbounded && Length > Count &&
      Memory.spaceOf(EntryAt(Count)) == Space::Host &&
      Holder.Kind == OriginKind::Variable)
    report(entryHazard(Hazard::Type::ArgumentExtra, Count), Id);

  Arguments Passed;
  for (auto [Index, P] : llvm::enumerate(Parameters)) {
    Value Entry = EntryAt(Index);
    if (!checkEntry(Index, Entry))
      return std::nullopt;
    const TypeSummary &Wanted = layoutOf(Launch->Kernel, P).Type;
    Passed.push_back(
        Wanted.Kind == TypeKind::Aggregate
            ? Entry
            : readValue(Entry, Wanted.Size, Wanted.Kind == TypeKind::Pointer));
  }
  return Passed;
}

} // namespace launchlint
