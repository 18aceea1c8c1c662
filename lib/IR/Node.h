//===- Node.h - One instruction -------------------------------------------===//
//
// A function is a tree that keeps what it does with pointers, and the integers
// that decide its branches. Types are gone: memory is objects and byte offsets,
// and a class value is passed by its address. A call passes 'this' first, then
// the address for a class result, then the arguments; the callee finds them in
// its first slots. Ops.def lists the instructions.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_IR_NODE_H
#define LAUNCHLINT_IR_NODE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <cassert>
#include <cstdint>
#include <cstring>

namespace launchlint {

enum class Op : uint8_t {
#define OP(Name, ...) Name,
#include "IR/Ops.def"
};

/// What the immediate of an instruction means.
enum class Immediate : uint8_t {
  None,
  Number,
  Traits,
  Axis,
  Slot,
  Operator,
  Function,
  Table,
  Global,
  Offset,
  Step,
  Type,
  Class,
  Field,
  Label,
  Key,
  Form,
  Role,
  Space
};

struct OpInfo {
  llvm::StringLiteral Name;
  Immediate Meaning;
  /// Separated by commas.
  llvm::StringLiteral OperandNames;
  unsigned NumNamed;
  bool TakesMore;
};

const OpInfo &infoOf(Op Code);

/// The operands of each instruction by name: as nodes, or as their values.
namespace ops {
#define LEAF(Name, Immediate)
#define OP(Name, Immediate, ...)                                               \
  struct Name {                                                                \
    uint32_t __VA_ARGS__;                                                      \
  };
#include "IR/Ops.def"
} // namespace ops

template <class Operands> Operands named(llvm::ArrayRef<uint32_t> All) {
  assert(All.size() * sizeof(uint32_t) >= sizeof(Operands));
  Operands Result;
  std::memcpy(&Result, All.data(), sizeof(Operands));
  return Result;
}

/// The operands that follow the named ones.
template <class Operands>
llvm::ArrayRef<uint32_t> after(llvm::ArrayRef<uint32_t> All) {
  return All.drop_front(sizeof(Operands) / sizeof(uint32_t));
}

enum class Operator : uint8_t {
  Add,
  Sub,
  Mul,
  Div,
  Rem,
  Shl,
  Shr,
  And,
  Or,
  Xor,
  Min,
  Max,
  Equal,
  Less
};

llvm::StringRef symbolOf(Operator Kind);

/// Where an unknown value comes from, which decides how far to trust a branch
/// on it. A computed value has the traits of all its inputs.
enum Traits : uint8_t {
  /// Any value can occur: an argument of the program, a number read from a
  /// file.
  Free = 0,
  /// Code out of sight may tie it to the kind of memory in use.
  Opaque = 1,
  /// It counts threads.
  PerThread = 2,
  /// A kernel read it from memory.
  Data = 4,
  /// It may be the distance between two allocations.
  Displacement = 8,
};

/// Where an object lies.
enum class Space : uint8_t {
  Unknown,
  Host,
  Device,
  Pinned,
  Managed,
  /// A thread's own variables.
  Local,
  Shared,
  Freed,
  /// What a null pointer and one that was never set point to.
  Null,
  Unset,
  /// The host's stand-in for a __device__ variable.
  Symbol,
  /// What a pointer read from such a stand-in points to.
  SymbolValue,
  /// What the handle of a CUDA array points to.
  Handle,
  /// What the handle of a stream, an event or a library points to.
  Context,
  /// Only in instructions: device memory that a setting can make managed.
  Arena,
};

llvm::StringRef nameOf(Space Where);

/// In the order of cudaMemoryType.
constexpr Space MemoryTypes[] = {Space::Host, Space::Pinned, Space::Device,
                                 Space::Managed};

/// How the source writes a number of bytes.
enum class SizeForm : uint8_t {
  Other,
  /// With nothing that makes bytes of a count.
  Count,
  /// As the size of a pointer that is an operand of the same call.
  OfPointer,
  /// As a multiple of that, where the elements are larger.
  OfPointers,
  /// With a factor of sizeof twice.
  Squared,
};

/// What a parameter is to a CUDA library.
enum class Role : uint8_t {
  Other,
  Device,
  /// A device array of device pointers.
  Table,
  /// An input or an output that follows the pointer mode.
  Scalar,
  Result,
  /// It holds the pointer mode.
  Context,
  /// It gives the type of the scalars.
  Type,
};

/// The built-in variables of a kernel.
enum class Extent : uint8_t { ThreadIndex, BlockIndex, BlockSize, GridSize };
constexpr unsigned NumAxes = 3;

struct Node {
  enum Flag : uint8_t {
    IsPointer = 1,     ///< Const, Load: the value has a pointer type.
    Writes = 1,        ///< Access.
    KeepsContents = 2, ///< Access: it writes nothing that is tracked.
    MayOnlyRead = 4,   ///< Access: it is not known to write.
    KeepsFirst = 1,    ///< Clobber, Discard: only what the bytes point to.
    IfFull = 2,        ///< Discard: not if the container may have spare room.
    IsRemote = 8,  ///< Memory: a library does it, on the side where that lies.
    IsSignal = 16, ///< Memory: it is volatile, or atomic for the whole system.
    IsAtomic = 32, ///< Memory.
    IsVector = 64, ///< Copy: it needs an alignment of its size, up to 16.
    IsQueued = 1,  ///< RuntimeCopy: it may run after the call has returned.
    IsFill = 2,    ///< RuntimeCopy: there is no From.
    InGraph = 1,   ///< Later: it runs when a graph does.
    ForDevice = 1, ///< Wait: for all work on the current device.
    ForAll = 2,    ///< Wait: for anything, or perhaps for nothing.
    HasLabel = 1,  ///< Sequence: a Goto may enter it.
    Inexact = 2,   ///< Binary: it compares floating-point numbers.
    Unsigned = 1,  ///< Binary.
    ByNew = 1,     ///< Allocate, Buffer, Free: a replaced operator changes it.
    InContainer = 2,   ///< Allocate: Text names a container, not a function.
    InStreamOrder = 4, ///< Allocate, Free: a graph may repeat it.
    InArena = 8,       ///< AllocateAs: as for Space::Arena.
    MayWrap = 2,       ///< Buffer: memory of a known origin stays what it is.
    IsPassed = 1,      ///< Instance: it is only passed to a launch.
    IsLaunching =
        2, ///< Instance: the host passed it to the function that launches.
    IsImplicit =
        4,         ///< Instance: a device lambda captures it without saying so.
    CallsBack = 1, ///< Call: a library is given the user's code to run.
    LeavesDevice = 4, ///< Call: code for both sides calls the host's.
    OnlyDestroys = 2, ///< CallVirtual: it touches nothing but its object.
    MayNotRun = 1,    ///< Launch: its arguments may be placeholders.
    ByAddresses =
        2,        ///< Launch: its one argument is an array of their addresses.
    InBuffer = 4, ///< Launch: its one argument points to them all, in a row.
    Lingers = 8,  ///< Launch: it is known to run after the call has returned.
  };

  Op Code = Op::Nop;
  uint8_t Flags = 0;
  /// For a call, bit N says that the callee cannot write through argument N.
  uint32_t ReadOnly = 0;
  /// Indices into the unit's Places and Strings.
  uint32_t Place = 0;
  uint32_t Text = 0;
  /// A range of the function's Operands.
  uint32_t First = 0;
  uint32_t Count = 0;
  /// Read it through the accessors, which check what it means.
  int64_t Imm = 0;
  int64_t Size = 0;

  bool is(Flag Wanted) const { return Flags & Wanted; }
  bool cannotWriteThrough(size_t Argument) const {
    return Argument < 32 && (ReadOnly >> Argument & 1);
  }

  int64_t number() const { return as<int64_t>(Immediate::Number); }
  uint8_t traits() const { return as<uint8_t>(Immediate::Traits); }
  Extent extent() const {
    return static_cast<Extent>(as<unsigned>(Immediate::Axis) / NumAxes);
  }
  unsigned axis() const { return as<unsigned>(Immediate::Axis) % NumAxes; }
  uint32_t slot() const { return as<uint32_t>(Immediate::Slot); }
  Operator operation() const { return as<Operator>(Immediate::Operator); }
  uint32_t function() const { return as<uint32_t>(Immediate::Function); }
  uint32_t table() const { return as<uint32_t>(Immediate::Table); }
  uint32_t global() const { return as<uint32_t>(Immediate::Global); }
  int64_t offset() const { return as<int64_t>(Immediate::Offset); }
  int64_t step() const { return as<int64_t>(Immediate::Step); }
  uint32_t type() const { return as<uint32_t>(Immediate::Type); }
  uint32_t classIndex() const { return as<uint32_t>(Immediate::Class); }
  uint32_t field() const { return as<uint32_t>(Immediate::Field); }
  int64_t label() const { return as<int64_t>(Immediate::Label); }
  int64_t methodKey() const { return as<int64_t>(Immediate::Key); }
  SizeForm form() const { return as<SizeForm>(Immediate::Form); }
  Role role() const { return as<Role>(Immediate::Role); }
  Space space() const { return as<Space>(Immediate::Space); }

  template <class Archive> void fields(Archive &A) {
    A(Code, Flags, ReadOnly, Place, Text, First, Count, Imm, Size);
  }

private:
  template <class T> T as([[maybe_unused]] Immediate Meaning) const {
    assert(infoOf(Code).Meaning == Meaning &&
           "the immediate means another thing");
    return static_cast<T>(Imm);
  }
};

} // namespace launchlint

#endif // LAUNCHLINT_IR_NODE_H
