//===- UnitIR.h - A translation unit as instructions ----------------------===//
//
// The IR is plain data, so the same analysis runs inside a compiler, across
// files and from a cache. Functions, places and strings are numbered within
// their unit; zero is the empty place and the empty string.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_IR_UNITIR_H
#define LAUNCHLINT_IR_UNITIR_H

#include "IR/Node.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Allocator.h"
#include <array>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace launchlint {

struct Place {
  /// An index into Strings.
  uint32_t File = 0;
  uint32_t Line = 0;
  uint32_t Column = 0;
  bool InSystemHeader = false;
  /// The next place in the macros through which this one was expanded.
  uint32_t Macro = 0;

  template <class Archive> void fields(Archive &A) {
    A(File, Line, Column, InSystemHeader, Macro);
  }
};

enum class TypeKind : uint8_t {
  Other,
  Integer,
  Floating,
  LongDouble,
  Pointer,
  Aggregate
};

struct ValueType {
  std::string Name;
  TypeKind Kind = TypeKind::Other;
  int64_t Size = 0;

  bool isClosure() const { return Name == "lambda"; }
  template <class Archive> void fields(Archive &A) { A(Name, Kind, Size); }
};

/// A pointer in the object that another pointer leads to.
struct InnerPointer {
  /// Such as "->next" or "[0]".
  std::string Path;
  int64_t Offset = 0;
  /// It lies behind the last one before it that does not.
  bool IsFurther = false;

  template <class Archive> void fields(Archive &A) {
    A(Path, Offset, IsFurther);
  }
};

/// A scalar within a parameter or class, or an array of them.
struct Member {
  std::string Path;
  TypeKind Kind = TypeKind::Other;
  int64_t Offset = 0;
  int64_t Size = 0;
  uint32_t Place = 0;
  /// The length of Path up to the last member that the user declared. The
  /// rest is the inside of a library's class.
  uint32_t UserLength = 0;
  /// Where in Path the name of the innermost capture begins; zero if none does.
  uint32_t CaptureStart = 0;
  /// One step, or two through a table of pointers. None where a library points
  /// to its own classes.
  std::vector<InnerPointer> Behind;

  template <class Archive> void fields(Archive &A) {
    A(Path, Kind, Offset, Size, Place, UserLength, CaptureStart, Behind);
  }
};

struct Layout {
  ValueType Type;
  int64_t Alignment = 1;
  /// Where the class is defined.
  uint32_t Place = 0;
  /// The first members, in order.
  std::vector<Member> Members;
  /// The qualified names of the classes in it, its own too.
  std::vector<std::string> Classes;

  template <class Archive> void fields(Archive &A) {
    A(Type, Alignment, Place, Members, Classes);
  }
};

/// The index of the first member at which two layouts part, which may be past
/// the end of one or both. No value if they agree.
std::optional<size_t> firstDifference(const Layout &A, const Layout &B);

struct Parameter {
  std::string Name;
  uint32_t Place = 0;
  /// An index into Layouts.
  uint32_t Shape = 0;
  /// Likewise for the user's class that it points or refers to; else zero.
  uint32_t Pointee = 0;
  /// A subobject that has virtual functions or bases, and its first such
  /// member.
  std::string DynamicClass;
  uint32_t DynamicPlace = 0;
  bool HasVirtualBase = false;
  bool HasHostOnlyFunctor = false;

  template <class Archive> void fields(Archive &A) {
    A(Name, Place, Shape, Pointee, DynamicClass, DynamicPlace, HasVirtualBase,
      HasHostOnlyFunctor);
  }
};

/// A function that another calls or takes the address of.
struct Callee {
  uint32_t Index = 0;
  /// An estimate of how often the analysis meets a call of it.
  uint32_t Calls = 0;

  template <class Archive> void fields(Archive &A) { A(Index, Calls); }
};

struct Function {
  enum Flag : uint32_t {
    HasBody = 1 << 0,
    IsKernel = 1 << 1,
    HostOnly = 1 << 2,
    DeviceOnly = 1 << 3,
    /// Part of the C or C++ library or the toolkit: it touches only its
    /// arguments, and registers no memory.
    IsLibrary = 1 << 4,
    /// Its results say nothing about the GPU or the program's state.
    IsStandard = 1 << 5,
    IsTemplate = 1 << 6,
    /// It returns bool, so two calls with the same arguments likely agree.
    IsPredicate = 1 << 7,
    /// Other units can call this definition, or may define this declaration.
    IsLinkable = 1 << 8,
    /// The call operator of a user's class that has none for the device.
    IsHostFunctor = 1 << 9,
    IsMethod = 1 << 10,
    Launches = 1 << 11,
    Registers = 1 << 12,
    /// A kernel that stands for a library's algorithm.
    IsAlgorithm = 1 << 13,
    /// A kernel that stands for whichever one a pointer holds.
    IsUnresolved = 1 << 14,
    /// A definition that code outside the project could call.
    IsVisible = 1 << 15,
    IsMain = 1 << 16,
    /// A pointer, a closure or a virtual table leads to it.
    IsAddressTaken = 1 << 17,
    NeverReturns = 1 << 18,
    /// A definition in another unit takes its place.
    IsWeak = 1 << 19,
    /// An algorithm that stands for a framework's launch wrapper. Its
    /// InstanceName is what messages call it.
    IsWrapper = 1 << 20,
    /// A template that is given a lambda, or a functor to run.
    TakesFunctor = 1 << 21,
    /// Its class is explicitly instantiated for a memory space of the host, as
    /// a library does for every space whether that is used or not.
    IsHostInstance = 1 << 22,
    /// It calls the runtime or a CUDA library with memory, or names memory of
    /// the device.
    UsesDevice = 1 << 23,
    /// It sets an attribute of a kernel.
    Configures = 1 << 24,
    /// It has a call with Node::LeavesDevice.
    CallsHost = 1 << 25,
    UsesDynamicShared = 1 << 26,
    /// It casts a pointer to a type of a stricter alignment.
    Realigns = 1 << 27,
    /// It begins to capture a stream.
    Captures = 1 << 28,
    Forks = 1 << 29,
    /// It gives a stream or a graph a callback.
    QueuesCallback = 1 << 30,
  };

  std::string Name;
  /// A hash of the mangled name, for kernels and linkable functions.
  uint64_t Key = 0;
  uint32_t Place = 0;
  uint32_t Flags = 0;

  uint32_t NumArguments = 0;
  /// Bit N says that argument N is a number.
  uint64_t NumericArguments = 0;
  /// Likewise for a pointer to numbers or to void.
  uint64_t DataArguments = 0;
  uint32_t NumSlots = 0;
  uint32_t Body = 0;
  std::vector<Node> Nodes;
  std::vector<uint32_t> Operands;
  /// Those two as bytes, until they are needed. A join needs few.
  llvm::StringRef Packed;
  /// An estimate of the steps that one run takes, without those of callees.
  uint32_t Weight = 0;
  /// Kernels apart.
  std::vector<Callee> Callees;
  /// The other functions that a run may enter: kernels, and the initializers
  /// of globals.
  std::vector<uint32_t> Mentions;

  /// The device's variables whose pointers it may read, in Globals.
  std::vector<uint32_t> DevicePointers;

  /// For a kernel. The name has its template arguments.
  std::string InstanceName;
  std::vector<Parameter> Parameters;
  /// From __launch_bounds__ and __cluster_dims__; zero without.
  uint32_t MaxThreads = 0;
  std::array<uint16_t, NumAxes> Cluster = {};
  /// For a linkable function, the Layouts of the classes in its signature; zero
  /// for one that is incomplete or a library's.
  std::vector<uint32_t> Signature;

  bool is(Flag Wanted) const { return Flags & Wanted; }
  /// Only a function that is packed can be stored.
  void pack(llvm::BumpPtrAllocator &Memory);
  void unpack();
  llvm::ArrayRef<uint32_t> operandsOf(const Node &N) const {
    return llvm::ArrayRef(Operands).slice(N.First, N.Count);
  }
  template <class Archive> void fields(Archive &A) {
    A(Name, Key, Place, Flags, NumArguments, NumericArguments, DataArguments,
      NumSlots, Body, Packed, Weight, Callees, Mentions, DevicePointers,
      InstanceName, Parameters, MaxThreads, Cluster, Signature);
  }
};

struct Global {
  std::string Name;
  /// A hash of the mangled name; zero without external linkage.
  uint64_t Key = 0;
  uint32_t Place = 0;
  Space Where = Space::Host;
  int64_t Size = 0;
  /// A function without arguments that writes the first value, or zero.
  uint32_t Initializer = 0;
  /// For a variable of the device that holds pointers, an index into Layouts.
  uint32_t Shape = 0;
  bool IsConstant = false;
  /// It is defined here, is null at first, and no header lets other files name
  /// it.
  bool IsPrivate = false;
  /// Host code assigns to it, or to its stand-in, or lets another function do
  /// so.
  bool WrittenByHost = false;
  /// It is __constant__, so only the host can change it.
  bool IsReadOnlyOnDevice = false;
  /// No other unit can name it.
  bool IsInternal = false;
  /// It is 'extern __shared__', so a launch gives its size.
  bool IsDynamic = false;
  /// Another unit's static objects could set it before main: it is the
  /// device's, or a static local, and that unit can name it or its function.
  bool MayBeSetEarly = false;
  bool IsThreadLocal = false;

  /// These come from surveyGlobals.
  /// @{
  /// A place where it is given fresh host memory, and the allocator's name.
  uint32_t HostPlace = 0, HostAllocator = 0;
  /// It may be given something other than that, and other than null.
  bool MayHoldOther = false;
  /// A function that code out of sight can reach mentions it.
  bool IsOpen = false;
  /// @}

  template <class Archive> void fields(Archive &A) {
    A(Name, Key, Place, Where, Size, Initializer, Shape, IsConstant, IsPrivate,
      WrittenByHost, IsReadOnlyOnDevice, IsInternal, IsDynamic, MayBeSetEarly,
      IsThreadLocal, HostPlace, HostAllocator, MayHoldOther, IsOpen);
  }
};

/// The same in every unit that shares the global. Keys are odd.
inline uint64_t identityOf(const Global &G, uint32_t Unit, uint64_t Index) {
  return G.Key ? G.Key : ((uint64_t{Unit} << 32) | Index) * 2;
}

/// What one unit shows of where the objects of a class lie.
struct ClassFacts {
  enum class Sign : uint8_t { None, Declared, HostMember, HostTable };

  /// Qualified, without template arguments.
  std::string Name;
  uint64_t Key = 0;
  /// What in its definition says that it lives on the host.
  Sign Evidence = Sign::None;
  uint32_t EvidencePlace = 0;
  std::string Member;
  /// It can be copied bit for bit.
  bool IsPlain = false;
  /// A place where the unit builds one on the host.
  uint32_t BuiltPlace = 0;
  /// The unit may put one in memory that the device can reach.
  bool IsPlaced = false;
  /// The unit makes a pointer to one out of a pointer to void.
  bool IsCastTo = false;

  template <class Archive> void fields(Archive &A) {
    A(Name, Key, Evidence, EvidencePlace, Member, IsPlain, BuiltPlace, IsPlaced,
      IsCastTo);
  }
};

/// What one unit shows of a pointer field.
struct FieldFacts {
  std::string Name;
  uint64_t Key = 0;
  /// A bit for each constructor that is not seen to give it host memory.
  uint32_t Unseen = 0;
  /// A place where one does, and the allocator's name.
  uint32_t HostPlace = 0, HostAllocator = 0;
  /// It may be given something other than that, and other than null.
  bool MayHoldOther = false;

  template <class Archive> void fields(Archive &A) {
    A(Name, Key, Unseen, HostPlace, HostAllocator, MayHoldOther);
  }
};

struct VirtualTable {
  std::string Class;
  /// From a method's key to its final overrider.
  std::map<int64_t, uint32_t> Methods;

  template <class Archive> void fields(Archive &A) { A(Class, Methods); }
};

/// A constant in a launch's configuration that the kernel uses too.
struct SharedConstant {
  std::string Name;
  int64_t Value = 0;
  uint32_t Definition = 0;

  template <class Archive> void fields(Archive &A) {
    A(Name, Value, Definition);
  }
};

/// A <<<>>> launch of a named kernel, for comparing the two passes.
struct LaunchSite {
  uint32_t Place = 0;
  uint32_t Kernel = 0;
  std::vector<SharedConstant> Constants;
  /// The kernel's name may hold a closure's number, which can differ by pass.
  bool PassesClosure = false;

  template <class Archive> void fields(Archive &A) {
    A(Place, Kernel, Constants, PassesClosure);
  }
};

struct UnitIR {
  bool IsDevicePass = false;
  /// Statements may be missing.
  bool HadErrors = false;
  bool ReplacesNew = false;
  /// It has no main, and its static objects run the user's code before that.
  bool RunsBeforeMain = false;
  /// As Target::maxSharedBytes.
  uint32_t MaxSharedBytes = 0;
  /// Function zero stands for library functions that are not followed.
  std::deque<Function> Functions;
  /// The functions that the program can enter from outside this unit.
  std::vector<uint32_t> Entries;
  std::deque<Global> Globals;
  std::deque<ClassFacts> Classes;
  std::deque<FieldFacts> Fields;
  std::deque<VirtualTable> Tables;
  std::deque<ValueType> Types;
  std::deque<Layout> Layouts;
  std::vector<LaunchSite> Sites;
  std::deque<Place> Places;
  std::deque<std::string> Strings;

  template <class Archive> void fields(Archive &A) {
    A(IsDevicePass, HadErrors, ReplacesNew, RunsBeforeMain, MaxSharedBytes,
      Functions, Entries, Globals, Classes, Fields, Tables, Types, Layouts,
      Sites, Places, Strings);
  }
};

/// Sets the Weight of a function whose nodes are complete, and lists the
/// functions that it mentions as its Callees.
void weigh(Function &F, llvm::ArrayRef<uint32_t> Mentioned);

/// Fills the IR in on demand, while its AST is alive.
class IRSource {
public:
  virtual ~IRSource() = default;
  virtual void completeSignature(uint32_t Index) = 0;
  virtual void completeFunction(uint32_t Index) = 0;
  virtual void completePlace(uint32_t Index) = 0;
  /// Runs surveyGlobals, once.
  virtual void completeGlobals() = 0;
};

} // namespace launchlint

#endif // LAUNCHLINT_IR_UNITIR_H
