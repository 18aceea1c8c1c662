//===- Execution.cpp - The state of one function under analysis -----------===//
//
// Reads for the checkers, and takes their reports.
//
//===----------------------------------------------------------------------===//

#include "Engine/Execution.h"
#include "llvm/Support/SaveAndRestore.h"

namespace launchlint {

using Type = Term::Type;

Value Execution::readValue(Value Address, int64_t Size, bool IsPointer) {
  Value Raw = Memory.read(Address, Size, OnDevice);
  const Term &Whole = Pool[Raw];
  if (Whole.is(Type::Number) ||
      (Whole.isUnknown() && !(IsPointer && Whole.isInput())))
    return Raw;
  // What was never written cannot be what a correct program reads, so a real
  // pointer beside it decides.
  Value Real = 0;
  if (Whole.is(Type::Choice) && Whole.hasAddress())
    for (const Leaf &L : Pool.leaves(Raw, Memory.Now.Path))
      if (const Term &T = Pool[L.Item];
          T.hasAddress() && Pool.target(T).Initial != Space::Unset &&
          Pool.target(T).Initial != Space::Null)
        Real = L.Item;
  const Term &At = Pool[Address];
  bool KeepsUnset =
      IsPointer && !(At.is(Type::Pointer) && At.position().Stride);
  return Pool.map(Raw, [&](Value Item) {
    const Term &T = Pool[Item];
    // The caller's pointers are followed like any other.
    if (IsPointer && T.isInput())
      return Pool.asPointer(Item);
    Space Where = Pool.target(T).Initial;
    if (T.is(Type::Blank) || (Where == Space::Unset && !KeepsUnset))
      return Real ? Real
                  : Pool.unknown(OnDevice ? Traits::Data : Traits::Opaque);
    if (Where != Space::SymbolValue)
      return Item;
    if (!IsPointer)
      return Pool.unknown(Traits::Opaque);
    return At.is(Type::Pointer) && !T.tag() && !OnDevice
               ? Pool.tagged(Item, At.tag())
               : Item;
  });
}

int64_t Execution::lengthOf(Value Array) {
  const Term &T = Pool[Array];
  if (!T.is(Type::Pointer) || T.position().Stride)
    return Unbounded;
  Position At = T.position();
  if (int64_t Size = Pool.target(T).Size)
    return (std::min(At.End, Size) - At.Offset) / WordSize;
  auto [Container, LengthOffset] = Owners.lookup(T.object());
  if (!Container || At.Offset ||
      Memory.onlyTarget(Memory.read(Container, WordSize)) != T.object())
    return Unbounded;
  const Term &Length =
      Pool[Memory.read(Pool.field(Container, LengthOffset, 0), WordSize)];
  return Length.is(Type::Number) ? Length.number() : Unbounded;
}

KernelPath Execution::pathTo(unsigned Index, llvm::StringRef MemberPath) const {
  const Parameter &P = Launch->Body->Parameters[Index];
  if (layoutOf(Launch->Kernel, P).Type.isClosure() && !MemberPath.empty())
    return {MemberPath.drop_front().str(), true};
  return {(P.Name.empty() ? "#" + std::to_string(Index + 1) : P.Name) +
          MemberPath.str()};
}

void Execution::report(Finding What, const Trace &Evidence, llvm::StringRef Key,
                       llvm::unique_function<bool()> Stands) {
  if (Work.exhausted() || !What.Where.isValid() ||
      (Launch && !Launch->Reported.insert(Key).second) ||
      !Options.isEnabled(What.Id))
    return;
  Candidates.push_back(
      {{std::move(What), Evidence.SourceWhere,
        Launch ? Code.locate(launchInUserCode()) : Location(),
        Evidence.RestsOnType, Evidence.Source.Kind == OriginKind::Container},
       std::move(Stands)});
}

void Execution::doubt(const KernelPath &Path) {
  noteGap({Gap::Type::Undecided,
           siteIn(blame(Launch->Depth, Launch->Site, 0), Launch->Depth,
                  Launch->Site),
           Launch->Kernel, Path.Text});
}

void Execution::noteGap(Gap Found) {
  if (llvm::none_of(Result.Gaps, [&](const Gap &Known) {
        return Known.Kind == Found.Kind && Known.Place == Found.Place &&
               Known.Detail == Found.Detail;
      }))
    Result.Gaps.push_back(std::move(Found));
}

} // namespace launchlint
