//===- Values.h - The pool of values and objects --------------------------===//
//
// Where two paths meet, what differs becomes a choice, so 'if (useGpu)' in two
// places stays correlated without following the paths apart. Equal values have
// equal numbers.
//
// An input is what the caller of the function under analysis supplies: an
// argument, or the first contents of a global or of what an input points to. A
// summary is written in terms of inputs.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_DOMAIN_VALUES_H
#define LAUNCHLINT_DOMAIN_VALUES_H

#include "Domain/Term.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include <deque>

namespace launchlint {

/// How a piece of memory came to be.
enum class OriginKind : uint8_t {
  None,
  Variable,
  Temporary,
  Global,
  Literal,
  CommandLine,
  Allocation,
  Container,
  Null,
  Unset,
  Symbol,
  Function
};

/// What never changes about a variable or an allocation, but for its name.
struct ObjectFacts {
  Space Initial = Space::Unknown;
  OriginKind Kind = OriginKind::None;
  PlaceRef Place;
  /// Of a variable; zero where unknown.
  int64_t Size = 0;
  /// For a string literal, the number that stands for its characters.
  int64_t Text = 0;
  /// For a global, which one, and whether this is the device's side of it.
  GlobalRef Variable;
  bool IsDeviceView = false;
  /// It existed before the analysis first met it.
  bool Preexisting = false;
  /// Code out of sight may have registered it before that.
  bool MayBeRegistered = false;
  /// It stands for all that a loop allocates at one place.
  bool IsMany = false;
  bool IsConstant = false;
  bool IsInput = false;
  bool InStreamOrder = false;
  /// A setting may have made this device memory managed.
  bool MayBeManaged = false;
  /// It is a container's, and may have room for more than its elements.
  bool HasSpareRoom = false;
  /// A callee has changed its space, so that does not say how it was made.
  bool HasMoved = false;
  /// The size of an allocation; zero where unknown.
  Value Bytes = 0;
  /// The unknown pointer that stands for it, if that is all we have.
  Value Source = 0;

  /// A pointer to it is null, or was never set.
  bool isEmpty() const {
    return Initial == Space::Null || Initial == Space::Unset;
  }
  bool isGlobal() const {
    return Kind == OriginKind::Global ||
           (Kind == OriginKind::Symbol && Initial == Space::Symbol);
  }
  template <class Archive> void fields(Archive &A) {
    A(Initial, Kind, Place, Size, Text, Variable, IsDeviceView, Preexisting,
      MayBeRegistered, IsMany, IsConstant, IsInput, InStreamOrder, MayBeManaged,
      HasSpareRoom, HasMoved, Bytes, Source);
  }
};

struct Object : ObjectFacts {
  /// The variable, the allocating function or the container's type.
  llvm::StringRef Name;
  /// The call in which it was made.
  uint32_t Call = 0;
  /// For a Symbol, the variable on the device.
  ObjectId Twin = 0;
  /// The first test that is newer than it.
  uint32_t FirstTest = 0;
};

/// Why a value is unknown.
enum class Reason : uint8_t {
  /// It is computed, or read from memory, in a way that is not followed.
  NotFollowed,
  /// The caller of the function under analysis supplies it.
  Caller,
  /// It comes from a global that nothing before it in main was seen to set.
  NotSet,
  /// It lies in fresh memory that nothing was seen to write.
  Blank,
  /// It comes from a function with no body and no model.
  NoBody,
  /// It comes from a function that the analysis gave up on.
  GaveUp,
  TooManyAlternatives,
  /// A loop changes it without end.
  Unsettled,
  /// A kernel that was not followed may have written it.
  Kernel,
  /// A handler or another thread may have written it.
  OtherWriter,
  /// A container may have freed it.
  Discarded,
};

struct Cause {
  Reason Kind = Reason::NotFollowed;
  /// The function that it concerns, if any.
  FunctionRef Subject;

  template <class Archive> void fields(Archive &A) { A(Kind, Subject); }
};

struct Leaf {
  Value Item;
  Condition When;
};
using Leaves = llvm::SmallVector<Leaf, 2>;

class Values {
public:
  explicit Values(Conditions &Logic);

  const Term &operator[](Value V) const { return Terms[V]; }
  Value intern(const Term &T);
  ObjectId addObject(const Object &Info);
  Object &object(ObjectId Id) { return Objects[Id]; }
  ObjectId nextObject() const { return Objects.size(); }
  /// The object that a Pointer points into; for another term, the empty one.
  Object &target(const Term &T) {
    return Objects[T.is(Term::Type::Pointer) ? T.object() : 0];
  }

  Value number(int64_t N) { return intern(Term::number(N)); }
  Value unknown(uint8_t Origin, Interval Within = {});
  Value widened(uint8_t Origin);
  Value argument(unsigned Index, uint8_t Origin);
  /// The same unknown each time for the same arguments.
  Value derived(uint32_t Operation, Value Left, Value Right, uint8_t Origin = 0,
                int64_t Key = 0);
  Value bytes(uint8_t Origin = Traits::Opaque);
  /// What an object holds before anything in sight writes to it.
  Value firstBytes(ObjectId Id);
  Value shifted(Value Bytes, int64_t By);
  /// Reads from Bytes; the same unknown each time for an exact position.
  Value read(Value Bytes, Position At, int64_t Size, uint8_t Origin);
  Value blank();
  Value pointer(ObjectId Id, Position At = {}) {
    return intern(Term::pointer(Id, At));
  }
  Value null(PlaceRef Where);
  Value boolean(Condition C) { return choose(C, number(1), number(0)); }
  /// The number that stands for the characters at Pointer.
  Value textOf(Value Pointer);

  Value choose(Condition C, Value Then, Value Else);
  /// One of the two, with nothing to say which.
  Value join(Value A, Value B);
  Condition coinToss() {
    return Logic.newTest({Traits::Opaque | Traits::Data});
  }
  /// The alternatives that are possible under Given.
  Leaves leaves(Value V, Condition Given = Always);
  /// Whether an alternative, possible or not, is as wanted.
  bool anyLeaf(Value V, llvm::function_ref<bool(const Term &)> Wanted) const;
  Value map(Value V, llvm::function_ref<Value(Value)> Change);

  /// Makes every leaf a Pointer, giving unknown ones an object of their own.
  Value asPointer(Value V);
  /// Says what an unknown pointer points to, unless that is known.
  Value adopt(Value Unknown, Object Info);
  /// Undoes asPointer and drops tags, so that equal pointers are equal values.
  Value plain(Value V);
  Value tagged(Value V, uint32_t Tag);
  /// Size bounds the result, if it is not zero.
  Value field(Value Base, int64_t Offset, int64_t Size);
  Value index(Value Base, Value Index, int64_t Step, int64_t Extent);
  /// The place that At is from the start of its object, but from Base.
  Value displaced(Value Base, Position At);
  /// A pointer that may be either of two into the same object.
  Value spanning(Value A, Value B);

  Value apply(Operator Kind, Value Left, Value Right, bool IsUnsigned);
  Condition compare(Operator Kind, Value Left, Value Right, bool IsUnsigned);
  Condition isTrue(Value V) {
    return Logic.negate(compare(Operator::Equal, V, number(0), false));
  }

  CauseId addCause(Cause Why);
  const Cause &cause(CauseId Id) const { return Causes[Id]; }
  /// What the unknowns that are made now are blamed on.
  CauseId Blame = 0;

  /// Pointers that were dropped because a value had too many alternatives.
  std::vector<Value> Forgotten;
  /// The last two numbers that were compared for order, or offsets in one
  /// object.
  std::pair<int64_t, int64_t> LastCompared;

private:
  Term fresh(Term::Type Kind, uint8_t Origin) const;
  Value append(const Term &T);
  void addLeaves(Value V, Condition Given, Leaves &Found);
  Value compact(Value V);
  Interval intervalOf(uint32_t Operation, Value Left, Value Right) const;
  Value applyToLeaves(Operator Kind, Value Left, Value Right);
  Value offsetPointer(Operator Kind, Value Pointer, Value Amount);
  Value realigned(Operator Kind, Value Left, Value Right);
  Condition equal(Value Left, Value Right);
  Condition less(Value Left, Value Right, bool IsUnsigned);
  Condition test(Operator Kind, Value Left, Value Right,
                 bool IsUnsigned = false);

  Conditions &Logic;
  std::deque<Term> Terms;
  Interned Numbers;
  std::deque<Object> Objects;
  std::vector<Cause> Causes = std::vector<Cause>(1);
  llvm::DenseMap<std::pair<unsigned, uint64_t>, CauseId> CauseNumbers;
  llvm::DenseMap<Value, ObjectId> Pointees;
  llvm::DenseMap<uint64_t, ObjectId> Nulls;
  llvm::DenseMap<std::tuple<uint32_t, Value, Value>, Condition> Comparisons;
  /// For an unknown, that it equals none of the numbers it was compared with.
  llvm::DenseMap<Value, Condition> EqualsNone;
};

/// Blames the unknowns that are made during its life.
class Blaming {
public:
  Blaming(Values &Pool, Cause Why)
      : Pool(Pool), Before(std::exchange(Pool.Blame, Pool.addCause(Why))) {}
  Blaming(const Blaming &) = delete;
  Blaming &operator=(const Blaming &) = delete;
  ~Blaming() { Pool.Blame = Before; }

private:
  Values &Pool;
  CauseId Before;
};

} // namespace launchlint

#endif // LAUNCHLINT_DOMAIN_VALUES_H
