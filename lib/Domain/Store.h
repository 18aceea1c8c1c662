//===- Store.h - The memory of the program being followed -----------------===//
//
// Holds the current path and heap, and reads and writes through values. A
// pointer that may refer to several objects changes each under its own
// condition. Nothing here judges an access.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_DOMAIN_STORE_H
#define LAUNCHLINT_DOMAIN_STORE_H

#include "Domain/Heap.h"
#include "llvm/ADT/MapVector.h"

namespace launchlint {

struct State {
  /// What must hold to get here; Never where no path does.
  Condition Path = Always;
  Heap Memory;
  /// What the function returns, once it does.
  Value Result = 0;
  /// A bit for each piece of the device's work that some path has queued, and
  /// for each that some path may have waited for.
  uint64_t Begun = 0, Ended = 0;

  bool isLive() const { return Path != Never; }
};

/// The bytes of an object from Begin to End.
struct ByteRange {
  ObjectId Id = 0;
  int64_t Begin = 0, End = Unbounded;
};

/// Memory that other code may change at certain times.
using ByteRanges = llvm::MapVector<ObjectId, std::pair<int64_t, int64_t>>;

void addRange(ByteRanges &Set, ByteRange Range);

class Store {
public:
  Store(Values &Pool, Conditions &Logic, Budget &Work)
      : Pool(Pool), Logic(Logic), Work(Work) {}

  State Now;
  /// Once that has happened, reading unknown bytes again after they may have
  /// changed must not yield the pointer that was freed.
  bool FreedUnknownMemory = false;
  /// The objects that are not forgotten until the next launch.
  llvm::SmallDenseSet<ObjectId, 2> Sealed;
  /// If set, it is told of each pointer that is forgotten.
  std::function<void(Value)> OnForget;

  /// Makes an object that exists from here on.
  ObjectId create(const Object &Info, Value Background);
  void destroy(ObjectId Id) { Now.Memory.entry(Id) = nullptr; }
  /// Sets what a preexisting object holds until it is written.
  void setInitial(ObjectId Id, ContentsRef Start) {
    Initial[Id] = std::move(Start);
  }
  Contents &contents(ObjectId Id);
  Contents &modify(ObjectId Id);
  /// The pointers that Address may be on this path.
  Leaves targets(Value Address) {
    return Pool.leaves(Pool.asPointer(Address), Now.Path);
  }
  /// The object, if Address can only point into one.
  ObjectId onlyTarget(Value Address);
  /// The space that all of Address's targets lie in, or no value if they
  /// differ.
  std::optional<Space> spaceOf(Value Address);

  /// Blank and unset leaves are kept.
  Value read(Value Address, int64_t Size, bool OnDevice = false);
  void write(Value Address, int64_t Size, Value Item);
  void zero(Value Address, int64_t Size);
  /// Size may be Unbounded.
  void copy(Value To, Value From, int64_t Size);
  void
  changeStatus(Value Address,
               llvm::function_ref<Value(Value Status, const Term &At)> Change);

  /// Forgets Size bytes, or if Size is zero the member or object at Address.
  void forget(Value Address, int64_t Size);
  void forget(ByteRange Range);
  /// Forgets the spans, and all that can be reached from them.
  void forget(const ByteRanges &Spans);
  /// Forgets all that can be reached from Address.
  void forgetReachable(Value Address, bool KeepsFirst = false);
  /// Visits the spans that Roots point to, and those that they point to in
  /// turn, while Visit returns true.
  void walk(llvm::ArrayRef<Value> Roots,
            llvm::function_ref<bool(ByteRange, unsigned Hops)> Visit);
  /// Visits the inputs that were copied into a span without being followed as
  /// pointers: for a single word what it may point to, and for unknown bytes
  /// where they came from, with IsCopy.
  void inputsIn(ByteRange Range,
                llvm::function_ref<void(ByteRange, bool IsCopy)> Visit);
  /// Whether nothing has changed the object on this path.
  bool isUntouched(ObjectId Id) const { return !Now.Memory.find(Id); }
  Contents &initial(ObjectId Id);

  /// Also yields the condition under which the result is A. Whole is the path
  /// that the two are known to divide between them, or Never.
  State merge(State A, State B, Condition *ChoosesA = nullptr,
              Condition Whole = Never);
  Heap merge(const Heap &A, const Heap &B, Combiner Combine);

private:
  void update(Value Address,
              llvm::function_ref<void(Contents &, const Term &At)> Change);
  void noteForgotten(const Contents &Holder, int64_t Begin, int64_t End);
  void copyByWords(Value To, Value From, int64_t Size);

  Values &Pool;
  Conditions &Logic;
  Budget &Work;
  llvm::DenseMap<ObjectId, ContentsRef> Initial;
};

} // namespace launchlint

#endif // LAUNCHLINT_DOMAIN_STORE_H
