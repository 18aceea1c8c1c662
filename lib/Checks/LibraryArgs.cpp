//===- LibraryArgs.cpp - The library-args check ---------------------------===//
//
// Scalars against the pointer mode and the compute type, and the tables of
// batched routines. In host mode a result may still lie on the device.
//
//===----------------------------------------------------------------------===//

#include "Checks/HostChecker.h"
#include "llvm/ADT/StringExtras.h"

namespace launchlint {

/// The type of the scalars, or of their parts, for a cudaDataType or a
/// cublasComputeType_t; empty where unknown.
static llvm::StringRef scalarsOf(int64_t Type) {
  constexpr std::pair<int64_t, llvm::StringRef> Types[] = {
      {0, "float"},  {1, "double"}, {2, "__half"},  {4, "float"},
      {5, "double"}, {10, "int"},   {64, "__half"}, {65, "__half"},
      {68, "float"}, {69, "float"}, {70, "double"}, {71, "double"},
      {72, "int"},   {73, "int"},   {74, "float"},  {75, "float"},
      {77, "float"}, {78, "float"}, {79, "double"}};
  const auto *Found = llvm::find_if(
      Types, [&](const auto &Entry) { return Entry.first == Type; });
  return Found == std::end(Types) ? llvm::StringRef() : Found->second;
}

/// Likewise for the type of a variable. Others may hold any bits.
static llvm::StringRef scalarOf(const ValueType &Given) {
  if (Given.Size == 2 && Given.Kind != TypeKind::Integer)
    return "__half";
  if (Given.Kind == TypeKind::Floating)
    return Given.Size == 4 ? "float" : "double";
  return Given.Name == "int" ? "int" : "";
}

constexpr int64_t HostMode = 0, DeviceMode = 1;

namespace {

class LibraryArgsChecker final : public HostChecker {
public:
  using HostChecker::HostChecker;

  void onOperand(const Asked<ops::Operand> &Call) override {
    Referent R = referentOf(Call.Pointer);
    if (!R || !isUnguarded(R))
      return;
    if (Call.How.role() == Role::Table)
      return checkTable(Call, R);
    std::optional<int64_t> Mode = numberOf(Call.Mode);
    if (Mode == DeviceMode && isPageable(R))
      return reportOn(
          Call, R,
          "lies in pageable host memory, and the pointer mode is the device's",
          "keep it in device memory, or set the pointer mode to the host's "
          "first");
    if (Mode == HostMode && Call.How.role() == Role::Scalar &&
        R.Where == Space::Device && !R.Info->MayBeManaged)
      return reportOn(
          Call, R, "lies in device memory, and the pointer mode is the host's",
          "pass the address of a host variable, or set the pointer mode to the "
          "device's first");
    llvm::StringRef Wanted = scalarsOf(numberOf(Call.Type).value_or(-1));
    llvm::StringRef Given = R.Element && R.IsOnly ? scalarOf(*R.Element) : "";
    if (!Wanted.empty() && !Given.empty() && Wanted != Given)
      reportOn(Call, R,
               "has the type " + quoted(R.Element->Name) + ", and is read as " +
                   quoted(Wanted),
               "give it the type " + quoted(Wanted) +
                   ", which the call names for its computation");
  }

  void onCopy(Value To, Value From, Value, PlaceRef) override {
    const Term &Source = Pool[From], &Target = Pool[To];
    const ValueType *Copied = Source.is(Term::Type::Pointer)
                                  ? Run.Tags[Source.tag()].Pointee
                                  : nullptr;
    if (Copied && Copied->Kind == TypeKind::Floating &&
        Target.is(Term::Type::Pointer) && !Target.position().Offset &&
        !Target.position().Stride)
      HoldsNumbers.insert(Target.object());
    else if (!HoldsNumbers.empty())
      HoldsNumbers.erase(Memory.onlyTarget(To));
  }
  void onHandOver(ObjectId Id) override { HoldsNumbers.erase(Id); }

private:
  void checkTable(const Asked<ops::Operand> &Call, const Referent &R) {
    const char *Remedy = "fill an array with the device's address of each "
                         "matrix, and copy that array to the device";
    if (isPageable(R))
      return reportOn(
          Call, R, "is a table in pageable host memory, which the device reads",
          Remedy);
    if (!R.IsOnly || R.At.Stride)
      return;
    if (HoldsNumbers.contains(R.Id) && !R.At.Offset)
      return reportOn(
          Call, R, "holds numbers, and is read as a table of pointers", Remedy);
    if (Referent First = referentOf(Run.readPointer(R.Pointer, 0));
        isPageable(First) && isUnguardedSince(First))
      reportOn(Call, First, "is a table of pointers to pageable host memory",
               Remedy);
  }

  void reportOn(const Asked<ops::Operand> &Call, const Referent &R,
                const std::string &Problem, std::string Remedy) {
    auto [Routine, Parameter] = Call.Name.split(' ');
    Draft Found =
        about(Check::LibraryArgs, R, Call.Place, Routine,
              quoted(Parameter) + " of " + quoted(Routine) + " " + Problem);
    Found.What.Subject = (Routine + "/" + Parameter).str();
    report(std::move(Found), std::move(Remedy));
  }

  /// The buffers that an upload has filled, and nothing else has seen since.
  llvm::SmallDenseSet<ObjectId, 8> HoldsNumbers;
};

} // namespace

std::unique_ptr<Checker> makeLibraryArgsChecker(Execution &Run) {
  return std::make_unique<LibraryArgsChecker>(Run);
}

} // namespace launchlint
