//===- LaunchArgs.cpp - The launch-args check -----------------------------===//
//
// An array of argument addresses that disagrees with the kernel's parameters.
// The launch copies each parameter from the address in the matching entry,
// whatever lies there. The type that an entry had before it became a void
// pointer shows whether that is what the kernel expects.
//
//===----------------------------------------------------------------------===//

#include "Checks/LaunchChecks.h"
#include "llvm/Support/FormatVariadic.h"

namespace launchlint {

using Type = Term::Type;

static std::string counted(int64_t Count, const char *Noun) {
  return std::to_string(Count) + " " + Noun + (Count == 1 ? "" : "s");
}

/// Whether the bytes of a Given can serve as a Wanted.
static bool fits(const ValueType &Given, const ValueType &Wanted) {
  if (Given.Kind == TypeKind::Other || Wanted.Kind == TypeKind::Other ||
      !Given.Size || !Wanted.Size)
    return true;
  // A struct or array may begin with the value.
  if (Given.Kind == TypeKind::Aggregate)
    return Given.Size >= Wanted.Size;
  if (Given.Size != Wanted.Size)
    return false;
  if (Wanted.Kind == TypeKind::Aggregate && Given.Name == Wanted.Name + " *")
    return false;
  // Handles such as CUdeviceptr are integers.
  return Wanted.Kind == TypeKind::Aggregate ||
         (Given.Kind == TypeKind::Floating) ==
             (Wanted.Kind == TypeKind::Floating);
}

namespace {

class LaunchArgsChecker final : public Checker {
public:
  using Checker::Checker;

  bool onArgumentArray(Value Array) override {
    unsigned Count = parameters().size();
    if (!Count)
      return true;
    std::optional<Space> Where = Memory.spaceOf(Array);
    if (Where == Space::Null)
      return reportMissing(0, 0);
    if (Where == Space::Device) {
      Trace T = traceEntry(0, Array);
      return !Run.Launch->FromDevice &&
             report(T, 0,
                    "the argument array for " + kernelOf(T) +
                        " lies in device memory",
                    "give an array, on the host, of the address of one value "
                    "for each parameter");
    }
    ObjectId Id = Memory.onlyTarget(Array);
    EntriesUsed[Id] = std::max(EntriesUsed[Id], Count);
    int64_t Length = Run.lengthOf(Array);
    if (Length < Count)
      return reportMissing(std::max<int64_t>(Length, 0), Array);
    if (Length != Unbounded && Length > Count &&
        Memory.spaceOf(Run.readPointer(Array, WordSize * Count)) ==
            Space::Host) {
      Trace T = traceEntry(Count, Array);
      // One array may serve several kernels.
      report(T, Count, takes(T) + ", but the argument array has more entries",
             "remove the entry that has no parameter",
             [this, Id, Count] { return EntriesUsed[Id] <= Count; });
    }
    for (unsigned Index = 0; Index != Count; ++Index)
      if (!checkEntry(Index, Run.readPointer(Array, WordSize * Index), Array))
        return false;
    return true;
  }

private:
  const std::vector<Parameter> &parameters() const {
    return Run.Launch->Body->Parameters;
  }
  std::string takes(const Trace &T) const {
    return kernelOf(T) + " takes " +
           counted(static_cast<int64_t>(parameters().size()), "parameter");
  }
  static std::string entry(unsigned Index, const Trace &T) {
    return llvm::formatv("entry {0} of the argument array for {1}", Index,
                         kernelOf(T));
  }

  /// Blamed decides which call the finding stands at.
  Trace traceEntry(unsigned Index, Value Blamed, Value Source = 0) {
    Trace T = Run.trace(Blamed);
    Run.setSource(T, Source);
    if (Index < parameters().size())
      T.Path = {Run.pathTo(Index).Text};
    return T;
  }

  /// Returns false.
  bool report(const Trace &T, unsigned Index, const std::string &Message,
              const std::string &Remedy,
              llvm::unique_function<bool()> Stands = nullptr) {
    Finding F = tracedFinding(Check::LaunchArgs, T, Message);
    bool IsParameter = Index < parameters().size();
    addNote(F,
            Run.Code.locate({Run.Launch->Kernel.Unit,
                             IsParameter ? parameters()[Index].Place
                                         : Run.Launch->Body->Place}),
            IsParameter ? "parameter " + pathOf(T) + " is declared here"
                        : "the kernel is declared here");
    addNote(F, T.Where, Remedy);
    Run.report(std::move(F), T, Message, std::move(Stands));
    return false;
  }

  bool reportMissing(unsigned Index, Value Array) {
    if (!Array && Run.Launch->MayNotRun)
      return false;
    Trace T = traceEntry(Index, Array);
    return report(T, Index,
                  takes(T) + ", but the argument array has no entry for " +
                      pathOf(T),
                  "give the address of one value for each parameter, in order");
  }

  /// An integer may be a handle, but no device memory lies below 4 GiB.
  bool isCountForPointer(Value Entry, const ValueType &Given,
                         const ValueType &Wanted) {
    if (!llvm::is_contained({TypeKind::Integer, TypeKind::Aggregate},
                            Given.Kind) ||
        Wanted.Kind != TypeKind::Pointer)
      return false;
    const Term &Held = Pool[Memory.read(Entry, std::min(Given.Size, WordSize))];
    return Held.is(Type::Number) && Held.number() > 1 &&
           llvm::isUInt<32>(Held.number());
  }

  bool checkEntry(unsigned Index, Value Entry, Value Array) {
    // No object lies in the first pages of memory.
    constexpr int64_t LowestAddress = 65536;
    if (const Term &Number = Pool[Pool.plain(Entry)];
        Number.is(Type::Number) && Number.number() &&
        Number.number() < LowestAddress) {
      Trace T = traceEntry(Index, Array);
      return report(T, Index,
                    entry(Index, T) +
                        " holds a number, not the address of the value of " +
                        pathOf(T),
                    "give the address of a variable that holds the number");
    }
    std::optional<Space> Where = Memory.spaceOf(Entry);
    if (Where == Space::Null || Where == Space::Unset)
      return reportMissing(Index, Array);
    Leaves Targets = Memory.targets(Entry);
    if (Targets.size() != 1 || !Pool[Targets[0].Item].is(Type::Pointer))
      return true;
    const Term &Pointer = Pool[Targets[0].Item];
    Position At = Pointer.position();
    const Object &Holder = Pool.target(Pointer);
    const ValueType &Wanted =
        Run.layoutOf(Run.Launch->Kernel, parameters()[Index]).Type;
    const ValueType *Given = Run.Tags[Pointer.tag()].Pointee;
    bool IsNamed = Holder.Kind == OriginKind::Variable ||
                   Holder.Kind == OriginKind::Global;
    int64_t Room = (At.End != Unbounded ? At.End : Holder.Size) - At.Offset;

    if (Where != Space::Device || Run.Launch->FromDevice) {
      // Bytes may hold anything, and an array may be passed as a vector type.
      if (!Given ||
          (fits(*Given, Wanted) && !isCountForPointer(Entry, *Given, Wanted)) ||
          ((Given->Size == 1 || Wanted.Kind == TypeKind::Aggregate) &&
           (!IsNamed || At.Stride || Room > Given->Size)))
        return true;
      // A struct has the address of its first member.
      if (Wanted.Kind == TypeKind::Aggregate && !At.Offset &&
          Given->Size < Wanted.Size && Holder.Size == Wanted.Size)
        return true;
      // The low bytes of a wider integer come first, and a small one loses
      // nothing.
      if (Given->Kind == TypeKind::Integer &&
          Wanted.Kind == TypeKind::Integer && Given->Size > Wanted.Size) {
        const Term &Number = Pool[Memory.read(Entry, Given->Size)];
        if (Number.is(Type::Number) &&
            llvm::isIntN(8 * Wanted.Size, Number.number()))
          return true;
      }
      if (Wanted.Kind != TypeKind::Pointer ||
          Given->Kind == TypeKind::Pointer ||
          (IsNamed && Room <= Given->Size)) {
        Trace T = traceEntry(Index, Entry, Entry);
        return report(
            T, Index,
            llvm::formatv("{0} points to '{1}' ({2}), but {3} is '{4}' ({5})",
                          entry(Index, T), Given->Name,
                          counted(Given->Size, "byte"), pathOf(T), Wanted.Name,
                          counted(Wanted.Size, "byte")),
            "the bytes are copied without conversion; give the address of a "
            "variable of type '" +
                Wanted.Name + "'");
      }
    }
    Trace T = traceEntry(Index, Array, Entry);
    return report(T, Index,
                  entry(Index, T) +
                      " points to the data, not to the value of " + pathOf(T),
                  "give the address of the variable that holds the value");
  }

  /// The most parameters that any kernel took from each argument array.
  llvm::DenseMap<ObjectId, unsigned> EntriesUsed;
};

} // namespace

std::unique_ptr<Checker> makeLaunchArgsChecker(Execution &Run) {
  return std::make_unique<LaunchArgsChecker>(Run);
}

} // namespace launchlint
