//===- Summary.h - What a function needs and what it does -----------------===//
//
// A summary comes from one run of a function on unknown inputs, and is written
// in terms of them. It is plain data, with values, objects and conditions of
// its own numbering.
//
// It holds no verdict on a caller. Where a caller meets a demand with memory
// of the wrong side, or a check objects to a request with the caller's values,
// the function is followed in place. That yields the exact conditions and the
// trace.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_ENGINE_SUMMARY_H
#define LAUNCHLINT_ENGINE_SUMMARY_H

#include "Domain/Contents.h"

namespace launchlint {

/// The function may free an object.
struct SummaryRelease {
  Condition When = Always;
  PlaceRef Place;
  std::string Function;

  template <class Archive> void fields(Archive &A) { A(When, Place, Function); }
};

/// An input, or an object that the function made and left within reach.
struct SummaryObject {
  ObjectFacts Facts;
  std::string Name;
  /// What fills it where there is no cell; none if that is unchanged.
  std::optional<Value> Background;
  std::vector<Cell> Cells;
  std::vector<SummaryRelease> Releases;
  bool IsUsedOnHost = false;

  template <class Archive> void fields(Archive &A) {
    A(Facts, Name, Background, Cells, Releases, IsUsedOnHost);
  }
};

/// An input that decides what the function does to the device.
struct Demand {
  enum class Type : uint8_t {
    /// A launch passes this very pointer.
    Passed,
    /// A kernel can reach what it points to.
    Reached,
    /// A kernel can reach what lies behind the bytes that it points to.
    Copied,
    /// It says which function is called or launched, or with what.
    Steers,
    /// The host reads or writes through it.
    Dereferenced,
  };
  Type Kind = Type::Passed;
  Value Item = 0;

  bool operator<(const Demand &Other) const {
    return std::tie(Kind, Item) < std::tie(Other.Kind, Other.Item);
  }
  template <class Archive> void fields(Archive &A) { A(Kind, Item); }
};

/// A call of the runtime or of a library, whose operands depend on inputs.
struct Request {
  uint32_t Unit = 0;
  Node What;
  std::vector<Value> Operands;

  template <class Archive> void fields(Archive &A) { A(Unit, What, Operands); }
};

/// What code that is not followed may do with a pointer.
struct Handover {
  /// It changes only what lies further behind.
  bool KeepsFirst = false;
  /// It may keep the pointer, and write through it in any later call.
  bool Escapes = false;
  bool MayRegister = false;

  auto key() const { return std::tie(KeepsFirst, Escapes, MayRegister); }
  bool operator<(const Handover &Other) const { return key() < Other.key(); }
  template <class Archive> void fields(Archive &A) {
    A(KeepsFirst, Escapes, MayRegister);
  }
};

/// What a run has met, apart from reads and writes.
struct Doings {
  bool Launches = false;
  bool RunsUnknownCode = false;
  bool WritesAnyGlobal = false;
  bool SelectsDevice = false;
  bool Throws = false;
  bool Yields = false;
  /// It may wait for the device's work, or order it.
  bool Waits = false;
  /// It returns before work that it has queued is done.
  bool LeavesWork = false;
  bool Configures = false;
  /// It does what no summary can say, such as starting a thread or a capture.
  bool NeedsContext = false;

  template <class Archive> void fields(Archive &A) {
    A(Launches, RunsUnknownCode, WritesAnyGlobal, SelectsDevice, Throws, Yields,
      Waits, LeavesWork, Configures, NeedsContext);
  }
};

struct Summary {
  Doings Did;
  std::vector<Demand> Demands;
  std::vector<Request> Requests;
  /// These happen before the objects' cells are read and written.
  std::vector<std::pair<Value, Handover>> Handovers;
  /// The inputs for which it returns.
  Condition Returns = Always;
  Value Result = 0;

  /// The tables for the numbers above. The first entries are placeholders.
  std::vector<Term> Terms;
  std::vector<SummaryObject> Objects;
  std::vector<Decision> Decisions;
  std::vector<Test> Tests;
  std::vector<Cause> Causes;

  template <class Archive> void fields(Archive &A) {
    A(Did, Demands, Requests, Handovers, Returns, Result, Terms, Objects,
      Decisions, Tests, Causes);
  }
};

} // namespace launchlint

#endif // LAUNCHLINT_ENGINE_SUMMARY_H
