//===- BufferSize.cpp - The buffer-size check -----------------------------===//
//
// Sizes are compared as polynomials, so n need not be known. A size that is too
// small is reported only where the way that it is written shows the mistake.
//
//===----------------------------------------------------------------------===//

#include "Checks/HostChecker.h"
#include "Domain/Polynomial.h"

namespace launchlint {

/// The widest load, and an alignment that every allocation has.
constexpr int64_t VectorBytes = 16;

using Copy = Asked<ops::RuntimeCopy>;

namespace {

class BufferSizeChecker final : public HostChecker {
public:
  using HostChecker::HostChecker;

  void onRuntimeCopy(const Copy &Call) override {
    Side Sides[] = {sideOf(Call.To, "destination"),
                    sideOf(Call.From, "source")};
    std::optional<Polynomial> Bytes = polynomialOf(Call.Bytes);
    for (const Side &Next : Sides)
      if (Bytes && Next.Room && Bytes->exceeds(*Next.Room) &&
          isUnguardedSince(Next.R) && !isCompared(Call.Bytes))
        return reportExcess(Call, *Bytes, Next);
    if (Call.How.form() != SizeForm::Count)
      checkSizeOf(Call, Sides);
    else if (Bytes)
      checkCount(Call, *Bytes, Sides);
  }

  void onQueue(const QueuedWork &Work) override {
    auto IsAligned = [&](ObjectId Id) {
      const Object &Info = Pool.object(Id);
      return Info.Initial != Space::Host && !Info.Source &&
             (Info.Kind == OriginKind::Allocation ||
              Info.Kind == OriginKind::Container);
    };
    auto IsShifted = [&](Value V) {
      return Pool[V].is(Term::Type::Pointer) &&
             Pool[V].position().Offset % VectorBytes;
    };
    if (!Work.Kernel || llvm::none_of(Work.Reached, IsAligned) ||
        !(llvm::any_of(Work.Passed, IsShifted) ||
          (Run.flagsWithin(Work.Kernel) & Function::Realigns)))
      return;
    for (int64_t Thread : {0, 1})
      for (const Touch &Use : Run.witness(Work, Thread)) {
        int64_t Needed = std::min(Use.Size, VectorBytes);
        if (!(Use.Flags & Node::IsVector) || !Use.Offset ||
            *Use.Offset % Needed == 0 || !IsAligned(Use.Id))
          continue;
        // The host may have tested the alignment.
        if (Referent R = referentOf(Pool.pointer(Use.Id));
            R && isUnguardedSince(R))
          return reportAlignment(Work, Use, Needed, R);
      }
  }

private:
  struct Side {
    Referent R;
    const char *Name;
    /// The bytes from the pointer to the end of its object.
    std::optional<Polynomial> Room;

    int64_t element() const { return R.Element ? R.Element->Size : 0; }
    bool holds(int64_t Bytes) const {
      return Room && Room->constant() == Bytes;
    }
  };

  std::optional<Polynomial> polynomialOf(Value V) {
    Leaves All = Pool.leaves(V, Memory.Now.Path);
    return All.size() == 1 ? Polynomial::of(Pool, All.front().Item)
                           : std::nullopt;
  }

  Side sideOf(Value Pointer, const char *Name) {
    Side Found = {referentOf(Pointer), Name};
    const Referent &R = Found.R;
    if (!R.IsOnly || R.Info->HasSpareRoom ||
        !llvm::is_contained(
            {Space::Host, Space::Device, Space::Pinned, Space::Managed},
            R.Where))
      return Found;
    auto [Count, Element] = Run.elementsOf(R.Id);
    Found.Room = R.Info->Size ? R.Info->Size
                              : polynomialOf(Count ? Count : R.Info->Bytes);
    if (Found.Room)
      Found.Room = *Found.Room * (Count ? Element : 1) +
                   (R.At.Stride ? 0 : -R.At.Offset);
    return Found;
  }

  /// Whether the program tests the size against one that is out of sight.
  bool isCompared(Value Bytes) {
    return Logic.dependsOn(Memory.Now.Path, [&](uint32_t, const Test &T) {
      return T.IsBound && (T.Left == Bytes || T.Right == Bytes) &&
             !Pool[T.Left].isNumber(0);
    });
  }

  void reportExcess(const Copy &Call, const Polynomial &Bytes,
                    const Side &Short) {
    std::optional<int64_t> Asked = Bytes.constant(),
                           Room = Short.Room->constant();
    std::optional<int64_t> Excess = (Bytes + *Short.Room * -1).constant();
    int64_t Times = Bytes.multipleOf(*Short.Room);
    std::string Detail =
        Asked && Room
            ? ": " + std::to_string(*Asked) + " bytes, where " +
                  std::to_string(std::max<int64_t>(*Room, 0)) + " are left"
        : Excess ? " by " + std::to_string(*Excess) + " bytes"
        : Times  ? ": it takes " + std::to_string(Times) + " times the size"
                 : "";
    Draft Found = about(Check::BufferSize, Short.R, Call.Place, Call.Name,
                        quoted(Call.Name) + " runs past the end of its " +
                            Short.Name + Detail);
    SizeForm Form = Call.How.form();
    report(std::move(Found),
           Form == SizeForm::Squared ? "multiply by sizeof once"
           : Form == SizeForm::OfPointer
               ? "sizeof of a pointer is not the size of what it points to"
           : Times > 1 && Times == Short.element() &&
                   Short.R.Info->Kind == OriginKind::Allocation
               ? "check that the allocation counts bytes, and not elements"
               : "make the size agree with that of the buffer");
  }

  void checkCount(const Copy &Call, const Polynomial &Bytes,
                  llvm::ArrayRef<Side> Sides) {
    // Bytes, or a variable that the size just fills, may be the first part of
    // an array.
    if (llvm::any_of(Sides, [&](const Side &S) {
          return S.R &&
                 (S.element() == 1 || (S.R.Info->Size && S.Room == Bytes));
        }))
      return;
    for (const Side &Next : Sides) {
      std::optional<int64_t> Number = Bytes.constant();
      int64_t Element = Next.element();
      if (Element < 2 || Next.R.At.Stride || !(Next.Room == Bytes * Element) ||
          Number == 0 ||
          (Number && *Number <= VectorBytes && *Number % Element == 0) ||
          !isUnguardedSince(Next.R))
        continue;
      return report(about(Check::BufferSize, Next.R, Call.Place, Call.Name,
                          quoted(Call.Name) +
                              " takes a number of bytes, and is given the "
                              "number of elements of its " +
                              Next.Name),
                    "multiply it by sizeof(" + Next.R.Element->Name + ")");
    }
  }

  void checkSizeOf(const Copy &Call, llvm::ArrayRef<Side> Sides) {
    auto Report = [&](const char *Problem) {
      report(at(Check::BufferSize, Call.Place, Call.Name.str() + "/sizeof",
                "the size given to " + quoted(Call.Name) + Problem),
             "write the number of elements times the size of one");
    };
    SizeForm Form = Call.How.form();
    // A caller's values add nothing to how the size is written.
    if (Run.IsRehearsal && Form != SizeForm::OfPointer)
      return;
    if (Form == SizeForm::OfPointers)
      Report(" counts the size of a pointer for each element");
    if (Form == SizeForm::Squared &&
        llvm::none_of(Sides, [](const Side &S) { return S.Room.has_value(); }))
      Report(" is multiplied by sizeof twice");
    // One element that is as large as a pointer may be all that is meant.
    if (Form == SizeForm::OfPointer &&
        llvm::none_of(Sides, [](const Side &S) { return S.holds(WordSize); }) &&
        llvm::any_of(Sides, [](const Side &S) {
          return S.Room || (S.element() && S.element() != WordSize);
        }))
      Report(" is that of a pointer, and not of what it points to");
  }

  void reportAlignment(const QueuedWork &Work, const Touch &Use, int64_t Needed,
                       const Referent &R) {
    Draft Found =
        at(Check::BufferSize, Work.Site, Work.Name.str() + "/alignment",
           "kernel " + quoted(Work.Name) + (Use.Writes ? " writes" : " reads") +
               " a vector at an address that is no multiple of " +
               std::to_string(Needed));
    Run.setSource(Found.Evidence, R.Pointer);
    Found
        .note(Found.Evidence.SourceWhere,
              Found.Evidence.Source.describe("here"))
        .note(Run.Code.locate(Use.Place),
              "used here, " + std::to_string(*Use.Offset) +
                  " bytes from the start of the allocation");
    report(
        std::move(Found),
        "use single elements up to the first aligned address, or pad the data");
  }
};

} // namespace

std::unique_ptr<Checker> makeBufferSizeChecker(Execution &Run) {
  return std::make_unique<BufferSizeChecker>(Run);
}

} // namespace launchlint
