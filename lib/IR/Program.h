//===- Program.h - Units linked into one program --------------------------===//
//
// A call to a function that its unit only declares goes to the definition in
// another unit. A compile database may hold several programs that reuse a
// name; the definition in the nearest directory wins, and a tie leaves the
// function unknown.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_IR_PROGRAM_H
#define LAUNCHLINT_IR_PROGRAM_H

#include "Config/Settings.h"
#include "IR/UnitIR.h"
#include "Support/Location.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include <optional>

namespace launchlint {

/// An entry of one unit's table, named across the program.
template <class T> struct Ref {
  uint32_t Unit = 0;
  uint32_t Index = 0;

  explicit operator bool() const { return Index != 0; }
  uint64_t id() const { return (uint64_t{Unit} << 32) | Index; }
  bool operator==(const Ref &Other) const { return id() == Other.id(); }
  bool operator!=(const Ref &Other) const { return id() != Other.id(); }
  template <class Archive> void fields(Archive &A) { A(Unit, Index); }
};
using FunctionRef = Ref<Function>;
using GlobalRef = Ref<Global>;
using ClassRef = Ref<ClassFacts>;
using FieldRef = Ref<FieldFacts>;
using PlaceRef = Ref<Place>;

class Program {
public:
  struct Unit {
    std::string File;
    UnitIR *Facts = nullptr;
    const Settings *Options = nullptr;
    IRSource *Source = nullptr;
    /// The unit that holds the device pass of this one.
    std::optional<uint32_t> DevicePass;
    /// This is such a unit, and has no entries of its own.
    bool IsCompanion = false;
    /// Of its instructions and settings, where results are cached.
    uint64_t Hash = 0;
  };

  explicit Program(std::vector<Unit> Units);

  llvm::ArrayRef<Unit> units() const { return Units; }
  const UnitIR &unitIR(uint32_t Index) const { return *Units[Index].Facts; }
  /// Perhaps without its body and parameters.
  const Function &declaration(FunctionRef F) const {
    return unitIR(F.Unit).Functions[F.Index];
  }
  /// With all but its instructions.
  const Function &outline(FunctionRef F) const;
  /// With its body and parameters.
  const Function &function(FunctionRef F) const;
  /// With its parameters, and perhaps without its body.
  const Function &signature(FunctionRef F) const;
  const Place &place(PlaceRef P) const;
  Location locate(PlaceRef P) const;
  std::vector<Location> macroLocations(PlaceRef P) const;

  /// The definition if there is one in sight, else F.
  FunctionRef definition(FunctionRef F) const;
  /// The same kernel as the device pass saw it, if there was one and it did.
  FunctionRef inDevicePass(FunctionRef Kernel) const;
  /// That, or else the kernel as it is.
  FunctionRef onDevice(FunctionRef Kernel) const {
    FunctionRef Twin = inDevicePass(Kernel);
    return Twin ? Twin : Kernel;
  }

  const Layout &layoutOf(GlobalRef G) const {
    return unitIR(G.Unit).Layouts[unitIR(G.Unit).Globals[G.Index].Shape];
  }
  /// With the results of surveyGlobals.
  const Global &surveyed(GlobalRef G) const;
  /// Whether the global is private to its file, and receives nothing but null
  /// and the host memory that its HostPlace names.
  bool holdsOnlyHostMemory(GlobalRef G) const;
  /// What all units together show of a class.
  struct Whereabouts {
    /// A place where one is built on the host.
    PlaceRef Built;
    /// One may lie in memory that the device can reach.
    bool IsPlaced = false;
    /// A pointer to one is made out of a pointer to void.
    bool IsCastTo = false;
  };
  Whereabouts whereaboutsOf(ClassRef Class) const;
  /// If every constructor gives the field host memory, and nothing gives it any
  /// other: a place where that happens, and the allocator's name.
  std::pair<PlaceRef, llvm::StringRef> hostOriginOf(FieldRef Field) const;
  bool replacesNew() const { return ReplacesNew; }
  /// Whether a file without main runs the user's code before that.
  bool runsBeforeMain() const { return RunsBeforeMain; }

private:
  std::vector<Unit> Units;
  llvm::DenseMap<uint64_t, llvm::SmallVector<FunctionRef, 1>> Definitions;
  llvm::DenseMap<std::pair<uint32_t, uint64_t>, uint32_t> DeviceKernels;
  /// The keys of the globals that some unit may give other than host memory.
  llvm::DenseSet<uint64_t> MayHoldOther;
  /// The entries of all units, by their keys.
  llvm::DenseMap<uint64_t, Whereabouts> Classes;
  llvm::DenseMap<uint64_t, llvm::SmallVector<FieldRef, 1>> Fields;
  bool ReplacesNew = false, RunsBeforeMain = false;
};

} // namespace launchlint

#endif // LAUNCHLINT_IR_PROGRAM_H
