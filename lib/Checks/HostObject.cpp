//===- HostObject.cpp - The host-object check -----------------------------===//
//
// Device code uses an object whose origin is out of sight, and whose class the
// program keeps on the host. Anything in the run that could put the class in
// the device's reach outweighs all evidence.
//
// A pointer that is only handed to the device says little, as it may be the
// address of a copy there. It needs a class that could not work as such a copy.
//
//===----------------------------------------------------------------------===//

#include "Checks/LaunchChecks.h"
#include "llvm/ADT/StringExtras.h"

namespace launchlint {

using Sign = ClassFacts::Sign;

/// By the usual conventions: d_mesh, mesh_dev, meshGpu.
static bool isNamedForDevice(llvm::StringRef Name) {
  std::string Words = "_" + llvm::convertToSnakeFromCamelCase(Name) + "_";
  return llvm::any_of(
      llvm::ArrayRef{"_d_", "_dev_", "_device_", "_gpu_", "_managed_"},
      [&](const char *Word) { return llvm::StringRef(Words).contains(Word); });
}

namespace {

class HostObjectChecker final : public Checker {
public:
  using Checker::Checker;

  void onInstance(const InstanceUse &Use) override {
    if (Run.Options.PageableMemoryAccess || Run.Code.replacesNew() ||
        Run.Options.Heap != MemorySpace::Host ||
        !Run.Options.isEnabled(Check::HostObject))
      return;
    Mark New = {Use.Class, Use.Place, Use.Name};
    bool IsUsedOnHost = !Run.OnDevice && !Use.How.is(Node::IsPassed);
    const ClassFacts &Facts = factsOf(New);
    Program::Whereabouts Known = Run.Code.whereaboutsOf(Use.Class);
    New.IsImplicit = IsUsedOnHost && Use.How.is(Node::IsImplicit);
    New.HasSign =
        Facts.Evidence != Sign::None &&
        (IsUsedOnHost || (!Facts.IsPlain && !Known.IsCastTo &&
                          !llvm::StringRef(Facts.Member).starts_with("~")));
    if (IsUsedOnHost &&
        (!Facts.IsPlain || New.IsImplicit || Use.How.is(Node::IsLaunching)))
      New.Built = Known.Built;
    if (Known.IsPlaced || !(New.IsImplicit || New.HasSign || New.Built))
      return;
    for (const Leaf &Target : Memory.targets(Use.Pointer)) {
      const Term &At = Pool[Target.Item];
      if (!At.is(Term::Type::Pointer) ||
          !llvm::is_contained({Space::Unknown, Space::Host},
                              Pool.target(At).Initial))
        continue;
      // A factory out of sight may allocate anywhere.
      const Term &Source = Pool[Pool.target(At).Source];
      if (isNamedForDevice(Use.Name) ||
          (Source.is(Term::Type::Unknown) &&
           Pool.cause(Source.cause()).Kind == Reason::NoBody &&
           Facts.Evidence != Sign::Declared && !New.IsImplicit))
        Cleared.insert(At.object());
      // The outermost class comes first, and tells most.
      auto [Entry, IsNew] = Marks.try_emplace(At.object(), New);
      Condition When =
          IsNew ? Target.When
                : Logic.abridge(Logic.either(Entry->second.When, Target.When));
      if (New.IsImplicit)
        Entry->second = New;
      Entry->second.When = When;
    }
  }

  void onKindTest(Value Pointer) override {
    for (const Leaf &Target : Memory.targets(Pointer))
      if (Pool[Target.Item].is(Term::Type::Pointer))
        Cleared.insert(Pool[Target.Item].object());
  }

  bool watches(ObjectId Id) const override {
    auto Found = Marks.find(Id);
    return Found != Marks.end() && !Cleared.contains(Id) &&
           Memory.spaceOf(Pool.pointer(Id)) == Space::Unknown &&
           Logic.compatible(Found->second.When, Memory.Now.Path);
  }

  void onWatchedAccess(const DeviceAccess &Access) override {
    if (Run.Launch->CapturedAt || Run.Launch->FromDevice ||
        !llvm::all_of(Access.Destinations, [&](const Destination &D) {
          return watches(Pool[D.Pointer].object());
        }))
      return;
    Value Pointer = Access.Destinations.front().Pointer;
    KernelPath Path = Run.pathOf(Pointer);
    if (liesBehindReported(Path.Text))
      return;
    // No flag can have been tied to a capture that nobody asked for.
    const Mark &Known = Marks.at(Pool[Pointer].object());
    if (!(Known.IsImplicit && Path.isCapturedThis()) && !happensRegardless(Run))
      return Run.doubt(Path);
    Trace T = Run.traceAccess(Pointer, Access.Place);
    Run.placeAtLaunch(T);
    T.Writes = Access.Writes;
    T.Source = {};
    T.SourceWhere = {};
    T.RestsOnType = true;
    const std::string &Class = factsOf(Known).Name;
    Finding F = tracedFinding(Check::HostObject, T,
                              actionOf(T) + " a host object of class '" +
                                  Class + "' through " + pathOf(T));
    addEvidence(F, Known, T.Path.isCapturedThis());
    std::string Advice = frameworkAdvice(Run, T, Class);
    addNote(F, T.Where,
            !Advice.empty()           ? Advice
            : T.Path.isCapturedThis() ? CaptureByValue
                                      : "copy the members that the kernel "
                                        "needs, and pass those by value");
    Run.report(std::move(F), T, faultKey(Space::Host, T.Path.Text));
  }

private:
  struct Mark {
    ClassRef Class;
    PlaceRef Place;
    llvm::StringRef Name;
    Condition When = Always;
    /// The kinds of evidence that hold for it.
    bool IsImplicit = false, HasSign = false;
    PlaceRef Built;
  };

  const ClassFacts &factsOf(const Mark &Known) const {
    return Run.Code.unitIR(Known.Class.Unit).Classes[Known.Class.Index];
  }

  /// Of a chain of pointers, the first that is at fault is the finding.
  bool liesBehindReported(llvm::StringRef Path) const {
    for (; !Run.isReported(faultKey(Space::Host, Path));
         Path = Path.rsplit("->").first)
      if (!Path.contains("->"))
        return false;
    return true;
  }

  void addEvidence(Finding &F, const Mark &Known, bool ThroughThis) const {
    const ClassFacts &Facts = factsOf(Known);
    std::vector<Note> Notes;
    auto Add = [&](PlaceRef Place, std::string Text) {
      Location Where = Run.Code.locate(Place);
      Notes.push_back({Where.isValid() ? Where : F.Where, std::move(Text)});
    };
    std::string Class = "'" + Facts.Name + "'";
    if (Known.IsImplicit)
      Add(Known.Place,
          "the lambda captures 'this' implicitly, to use this member");
    else if (!ThroughThis && !Known.Name.empty() && Known.Name != "this")
      Add(Known.Place, "'" + Known.Name.str() + "' leads to a " + Class +
                           " whose origin is out of sight");
    if (Known.HasSign)
      Add({Known.Class.Unit, Facts.EvidencePlace},
          Facts.Evidence == Sign::Declared
              ? "objects of " + Class + " live on the host"
          : Facts.Evidence == Sign::HostMember
              ? Class + " has the member '" + Facts.Member +
                    "', which only host code can use"
              : Class + " has the virtual function '" + Facts.Member +
                    "', whose table is the host's");
    if (Known.Built)
      Add(Known.Built,
          "the program builds a " + Class + " in host memory here");
    F.Notes.insert(F.Notes.begin(), Notes.begin(), Notes.end());
  }

  llvm::DenseMap<ObjectId, Mark> Marks;
  /// The objects that the program may well keep within reach.
  llvm::DenseSet<ObjectId> Cleared;
};

} // namespace

std::unique_ptr<Checker> makeHostObjectChecker(Execution &Run) {
  return std::make_unique<HostObjectChecker>(Run);
}

} // namespace launchlint
