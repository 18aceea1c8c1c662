//===- WrongFree.cpp - The wrong-free check -------------------------------===//
//
// The wrong function, a second release, or a pointer into the middle. A mistake
// between the host's own functions, such as free after new, is left to the
// compiler's analyzer.
//
//===----------------------------------------------------------------------===//

#include "Checks/HostChecker.h"

namespace launchlint {

/// The space of the function that releases such memory.
static Space familyOf(Space Made) {
  return Made == Space::Managed ? Space::Device : Made;
}

static llvm::StringRef releaserOf(Space Made) {
  return Made == Space::Pinned   ? "cudaFreeHost"
         : Made == Space::Handle ? "cudaFreeArray"
                                 : "cudaFree";
}

namespace {

class WrongFreeChecker final : public HostChecker {
public:
  using HostChecker::HostChecker;

  void onFree(const Asked<ops::Free> &Call) override {
    Space Family = Call.How.space();
    Referent R = referentOf(Call.Pointer);
    if (!R || Family == Space::Unknown || R.Info->HasMoved ||
        (Call.How.is(Node::ByNew) && Run.Code.replacesNew()))
      return;
    Space Made = R.Info->Initial;
    if (Family == Space::Host &&
        (Made == Space::Host || Made == Space::Unknown))
      return;
    if (R.Where == Space::Freed)
      return checkSecond(Call, R);
    if (!llvm::is_contained({Space::Host, Space::Device, Space::Managed,
                             Space::Pinned, Space::Handle, Space::Symbol},
                            Made) ||
        !isUnguarded(R))
      return;
    auto About = [&](const std::string &Problem) {
      return about(Check::WrongFree, R, Call.Place, Call.Name,
                   quoted(Call.Name) + Problem);
    };
    OriginKind Kind = R.Info->Kind;
    if (Kind != OriginKind::Allocation && Kind != OriginKind::Container)
      return report(
          About(" is given " +
                std::string(Made == Space::Host ? "a host variable"
                                                : "a device variable") +
                ", which was never allocated"),
          "pass the pointer that the allocator returned, or remove the call");
    if (Family != familyOf(Made) ||
        (Made == Space::Managed && Call.How.is(Node::InStreamOrder))) {
      Draft Found = About(" cannot release " + wordsFor(Made).str());
      if (Kind == OriginKind::Container)
        return report(std::move(Found),
                      "remove the call: the container owns the memory");
      if (Made == Space::Host)
        return report(std::move(Found),
                      "use free after malloc, and delete after new");
      bool IsPlain = settlesAlone(Found, R) &&
                     R.Info->Call == Run.frame().Call && !R.At.Offset &&
                     !R.At.Stride && Made != Space::Handle;
      report(std::move(Found), "use " + releaserOf(Made).str());
      if (IsPlain)
        Run.requestFix(Call.Place, releaserOf(Made));
    } else if (R.IsOnly && R.At.Offset > 0 && !R.At.Stride && !R.Info->Source) {
      report(About(" is given a pointer " + std::to_string(R.At.Offset) +
                   " bytes into an allocation"),
             "keep the pointer that the allocator returned, and release that");
    }
  }

private:
  void checkSecond(const Asked<ops::Free> &Call, const Referent &R) {
    // Objects that outlive a reset free in vain, and harmlessly.
    if (!R.IsOnly || Run.InGeneralRound || !isUnguardedSince(R) ||
        llvm::is_contained({"cudaDeviceReset", "cudaThreadExit"},
                           Run.releaseOf(R.Status).Function))
      return;
    report(about(Check::WrongFree, R, Call.Place, Call.Name,
                 quoted(Call.Name) + " releases memory that is already freed"),
           "give the memory one owner, or set the pointer to null when it is "
           "freed");
  }
};

} // namespace

std::unique_ptr<Checker> makeWrongFreeChecker(Execution &Run) {
  return std::make_unique<WrongFreeChecker>(Run);
}

} // namespace launchlint
