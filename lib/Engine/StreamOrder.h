//===- StreamOrder.h - The work that the device has yet to do -------------===//
//
// Work is pending where some path has queued it and none may have waited for
// it. What is not known of a stream, an event or a device counts as order, so
// two pieces of work are unordered only on evidence.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_ENGINE_STREAMORDER_H
#define LAUNCHLINT_ENGINE_STREAMORDER_H

#include "Domain/Store.h"
#include <map>

namespace launchlint {

using Arguments = llvm::SmallVector<Value, 8>;

struct LaunchShape {
  std::array<Value, NumAxes> Grid = {}, Block = {};
  Value SharedBytes = 0, Stream = 0;
};

/// A launch, or a copy or fill by the runtime.
struct QueuedWork {
  /// In the user's code, and the call that it lies in.
  PlaceRef Site;
  uint32_t Call = 0;
  /// The kernel, or the function that copies.
  llvm::StringRef Name;
  /// None for a copy.
  FunctionRef Kernel;
  /// A copy has only the stream.
  LaunchShape Shape;
  /// For a copy, those of a Transfer; a fill has no source.
  Arguments Passed;
  /// The state that it was queued in.
  State Before;
  /// All the objects that it can use.
  llvm::SmallVector<ObjectId, 4> Reached;
};

class StreamOrder {
public:
  using WorkList = llvm::SmallVector<const QueuedWork *, 2>;

  StreamOrder(Values &Pool, Store &Memory) : Pool(Pool), Memory(Memory) {}

  void queue(QueuedWork Work);
  /// Both take streams and events.
  /// @{
  void order(Value Later, Value Earlier);
  void wait(Value Handle) { Memory.Now.Ended |= before(Handle); }
  /// @}
  void waitForDevice();
  void waitForAll() { Memory.Now.Ended = ~uint64_t{0}; }
  /// IsSure says that every path selects it.
  void selectDevice(Value Number, bool IsSure);
  bool isSelected(Value Number) const {
    return Device != AnyDevice && Pool[Number].isNumber(Device);
  }

  bool isIdle() const { return !pending(); }
  /// The pending work that can use the object, newest first.
  WorkList pendingOn(ObjectId Id) const { return select(pending(), Id); }
  /// Of that, what new work in the stream would not follow.
  WorkList unorderedWith(Value Stream, ObjectId Id);
  /// Whether it is the default stream, or one that was made in sight.
  bool isKnown(Value Stream) { return identify(Stream).has_value(); }
  bool isNonBlocking(Value Stream);

private:
  using Mask = uint64_t;
  static constexpr unsigned Capacity = 64;
  static constexpr int64_t AnyDevice = -1;

  Mask pending() const { return Memory.Now.Begun & ~Memory.Now.Ended; }
  WorkList select(Mask Among, ObjectId Id) const;
  /// Zero for the default stream.
  std::optional<ObjectId> identify(Value Handle);
  /// What the next work in a stream follows.
  Mask before(Value Handle);
  void addBefore(Value Handle, Mask Work);

  Values &Pool;
  Store &Memory;
  /// A ring, in which a piece has the bit of its position.
  std::deque<QueuedWork> Queued;
  llvm::SmallVector<int64_t, 0> Devices;
  uint64_t Count = 0;
  llvm::SmallDenseMap<ObjectId, Mask> Before;
  /// What any stream may follow, and what the default stream follows.
  Mask BeforeAny = 0, BeforeDefault = 0;
  int64_t Device = AnyDevice;
};

} // namespace launchlint

#endif // LAUNCHLINT_ENGINE_STREAMORDER_H
