//===- StreamOrder.cpp - The work that the device has yet to do -----------===//
//
// The default stream is taken to be the legacy one, which orders the most: it
// follows every blocking stream, and they follow it.
//
//===----------------------------------------------------------------------===//

#include "Engine/StreamOrder.h"

namespace launchlint {

std::optional<ObjectId> StreamOrder::identify(Value Handle) {
  if (!Handle)
    return std::nullopt;
  if (Pool[Pool.plain(Handle)].isNumber(0))
    return 0;
  ObjectId Id = Pool[Handle].hasAddress() ? Memory.onlyTarget(Handle) : 0;
  const Object &Info = Pool.object(Id);
  return Info.Initial == Space::Context && !Info.IsMany ? std::optional(Id)
                                                        : std::nullopt;
}

bool StreamOrder::isNonBlocking(Value Stream) {
  const Term &Flags = Pool[Pool.object(identify(Stream).value_or(0)).Bytes];
  return Flags.is(Term::Type::Number) && (Flags.number() & 1);
}

StreamOrder::Mask StreamOrder::before(Value Handle) {
  std::optional<ObjectId> Id = identify(Handle);
  if (!Id)
    return ~Mask{0};
  return BeforeAny | Before.lookup(*Id) |
         (!*Id                    ? BeforeDefault
          : isNonBlocking(Handle) ? 0
                                  : Before.lookup(0));
}

void StreamOrder::addBefore(Value Handle, Mask Work) {
  std::optional<ObjectId> Id = identify(Handle);
  (Id ? Before[*Id] : BeforeAny) |= Work;
  if (!isNonBlocking(Handle))
    BeforeDefault |= Work;
}

void StreamOrder::order(Value Later, Value Earlier) {
  // Either is a step of its stream, and the default stream's holds up the
  // others.
  addBefore(Earlier, before(Earlier) & Memory.Now.Begun);
  addBefore(Later, (before(Earlier) | before(Later)) & Memory.Now.Begun);
}

void StreamOrder::queue(QueuedWork Work) {
  unsigned Position = Count++ % Capacity;
  Mask Own = Mask{1} << Position;
  if (Position == Queued.size()) {
    Queued.emplace_back();
    Devices.emplace_back();
  } else {
    for (auto &[Id, Earlier] : Before)
      Earlier &= ~Own;
    BeforeAny &= ~Own;
    BeforeDefault &= ~Own;
  }
  // Another stream belongs to the device that was current when it was made.
  Value Stream = Work.Shape.Stream;
  Devices[Position] =
      Work.Kernel || identify(Stream) == 0U ? Device : AnyDevice;
  Queued[Position] = std::move(Work);
  addBefore(Stream, (before(Stream) & Memory.Now.Begun) | Own);
  Memory.Now.Begun |= Own;
  Memory.Now.Ended &= ~Own;
}

void StreamOrder::waitForDevice() {
  for (auto [Position, Own] : llvm::enumerate(Devices))
    if (Own == AnyDevice || Device == AnyDevice || Own == Device)
      Memory.Now.Ended |= Mask{1} << Position;
  // Work on this device may follow another's.
  for (const auto &[Id, Earlier] : Before)
    if (Id)
      Memory.Now.Ended |= Earlier;
  Memory.Now.Ended |= BeforeAny | (Before.size() > 1 ? Before.lookup(0) : 0);
}

void StreamOrder::selectDevice(Value Number, bool IsSure) {
  Device = IsSure && Pool[Number].is(Term::Type::Number) ? Pool[Number].number()
                                                         : AnyDevice;
}

StreamOrder::WorkList StreamOrder::select(Mask Among, ObjectId Id) const {
  WorkList Found;
  // Any kernel may name a __managed__ variable.
  bool IsNamed =
      Pool.object(Id).isGlobal() && Pool.object(Id).Initial == Space::Managed;
  for (uint64_t Next = Count; Among && Next;
       Among &= ~(Mask{1} << (Next % Capacity)))
    if (unsigned Position = --Next % Capacity;
        (Among >> Position & 1) &&
        (llvm::is_contained(Queued[Position].Reached, Id) ||
         (IsNamed && Queued[Position].Kernel)))
      Found.push_back(&Queued[Position]);
  return Found;
}

StreamOrder::WorkList StreamOrder::unorderedWith(Value Stream, ObjectId Id) {
  return select(pending() & ~before(Stream), Id);
}

} // namespace launchlint
