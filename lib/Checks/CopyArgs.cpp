//===- CopyArgs.cpp - The copy-args check ---------------------------------===//
//
// A wrong direction fails only where it calls pageable memory the device's.
// Between device, pinned and managed memory every direction works.
//
//===----------------------------------------------------------------------===//

#include "Checks/HostChecker.h"

namespace launchlint {

/// In the order of cudaMemcpyKind.
constexpr llvm::StringLiteral Directions[] = {
    "cudaMemcpyHostToHost", "cudaMemcpyHostToDevice", "cudaMemcpyDeviceToHost",
    "cudaMemcpyDeviceToDevice"};
/// The bits of a direction.
constexpr int64_t ToDevice = 1, FromDevice = 2;

using Copy = Asked<ops::RuntimeCopy>;

namespace {

class CopyArgsChecker final : public HostChecker {
public:
  using HostChecker::HostChecker;

  void onRuntimeCopy(const Copy &Call) override {
    std::optional<int64_t> Bytes = numberOf(Call.Bytes);
    if (Bytes == 0)
      return;
    bool IsFill = Call.How.is(Node::IsFill);
    int64_t Direction =
        IsFill ? ToDevice : numberOf(Call.Direction).value_or(0);
    if (Direction < 0 || Direction > (ToDevice | FromDevice))
      Direction = 0;
    Referent To = referentOf(Call.To), From = referentOf(Call.From);
    bool IsWrongTo =
        (Direction & ToDevice) && isPageable(To) && isUnguarded(To);
    if (IsWrongTo ||
        ((Direction & FromDevice) && isPageable(From) && isUnguarded(From)))
      return IsFill ? report(about(Check::CopyArgs, To, Call.Place, Call.Name,
                                   quoted(Call.Name) +
                                       " cannot fill pageable host memory"),
                             "use memset, or pass the device's buffer")
                    : reportDirection(Call, Direction, To, From, IsWrongTo);
    checkOperand(Call, To, "destination", Direction & ToDevice,
                 Bytes.has_value());
    checkOperand(Call, From, "source", Direction & FromDevice,
                 Bytes.has_value());
  }

  void onSymbol(const Asked<ops::SymbolAddress> &Call) override {
    Referent R = referentOf(Call.Symbol);
    if (!R.IsOnly || !isUnguarded(R))
      return;
    auto [Given, Remedy] = describeAsSymbol(R);
    if (!Given.empty())
      report(about(Check::CopyArgs, R, Call.Place, Call.Name,
                   quoted(Call.Name) +
                       " takes a device variable, and is given " + Given),
             Remedy);
  }

  void onQueue(const QueuedWork &Work) override {
    if (Work.Kernel)
      GivenToKernels.insert(Work.Reached.begin(), Work.Reached.end());
  }

private:
  llvm::SmallDenseSet<ObjectId, 8> GivenToKernels;

  /// What it is instead of a symbol, and the remedy; empty if it may be one.
  std::pair<std::string, const char *> describeAsSymbol(const Referent &R) {
    const char *UseMemcpy = "use cudaMemcpy for memory from cudaMalloc";
    OriginKind Kind = R.Info->Kind;
    if (R.Where == Space::Symbol)
      return {R.At.Offset && !R.At.Stride ? "a part of one" : "",
              "pass the whole variable, and the part's offset as the fourth "
              "argument"};
    if (Kind == OriginKind::Literal)
      return {"a string", "pass the variable itself, without quotes"};
    if (Kind == OriginKind::Allocation && !R.Info->Source)
      return {wordsFor(R.Info->Initial).str(), UseMemcpy};
    if (R.Where != Space::Host || R.Info->Source)
      return {};
    Referent Held = R.Info->Size == WordSize
                        ? referentOf(Run.readPointer(R.Pointer, 0))
                        : Referent();
    if (Held.Where == Space::Symbol)
      return {"a pointer to " + quoted(Held.Info->Name),
              "pass the variable itself, without '&' or a cast"};
    if (Held.Where == Space::Device)
      return {"a pointer to device memory", UseMemcpy};
    // A macro may make a global __constant__ in the device's pass only.
    return {Kind == OriginKind::Global ? "" : "a host variable",
            "pass a __device__ or __constant__ variable by its name, or by "
            "reference"};
  }

  void checkOperand(const Copy &Call, const Referent &R, const char *Side,
                    bool IsCalledDevice, bool HasBytes) {
    if (!R)
      return;
    std::string Problem;
    const char *Remedy = "allocate it first; a function that does so must take "
                         "the pointer by reference or by address";
    if (R.Where == Space::Symbol && IsCalledDevice) {
      Problem =
          "the host's stand-in for device variable " + quoted(R.Info->Name);
      Remedy = "use cudaMemcpyToSymbol or cudaMemcpyFromSymbol, or get its "
               "address from cudaGetSymbolAddress";
    } else if (R.Where == Space::SymbolValue && IsCalledDevice) {
      Problem = "read from the host's stand-in for device variable " +
                quoted(R.Info->Name);
      Remedy = "read the pointer with cudaMemcpyFromSymbol first";
    } else if (R.Where == Space::Handle) {
      Problem = "the handle of a CUDA array, and no address";
      Remedy = "use cudaMemcpy2DToArray or cudaMemcpy2DFromArray";
    } else if (R.Where == Space::Freed && R.Info->Initial != Space::Host &&
               R.IsOnly && !R.Info->InStreamOrder && !Run.InGeneralRound) {
      Problem = "freed memory";
      Remedy = "free it after its last use";
    } else if (HasBytes &&
               (R.Where == Space::Null || R.Where == Space::Unset)) {
      Problem =
          R.Where == Space::Null ? "null" : "a pointer that was never set";
    }
    if (!Problem.empty() && isUnguardedSince(R))
      report(about(Check::CopyArgs, R, Call.Place, Call.Name,
                   std::string("the ") + Side + " of " + quoted(Call.Name) +
                       " is " + Problem),
             Remedy);
  }

  bool isBlank(const Referent &R) {
    const Contents &Held = Memory.contents(R.Id);
    const Term &Fill = Pool[Held.background()];
    return !Held.numCells() && (Fill.is(Term::Type::Blank) ||
                                Pool.target(Fill).Initial == Space::Unset);
  }

  void reportDirection(const Copy &Call, int64_t Direction, const Referent &To,
                       const Referent &From, bool IsWrongTo) {
    const Referent &Wrong = IsWrongTo ? To : From,
                   &Other = IsWrongTo ? From : To;
    Draft Found =
        about(Check::CopyArgs, Wrong, Call.Place, Call.Name,
              quoted(Call.Name) + " is told that its " +
                  (IsWrongTo ? "destination" : "source") +
                  " lies on the device, and it is pageable host memory");
    if (Other.Where != Space::Device)
      return report(std::move(Found),
                    "pass the device's buffer, or the direction that fits");
    int64_t Fitting = IsWrongTo ? FromDevice : ToDevice;
    bool IsReversed = Direction + Fitting == (ToDevice | FromDevice);
    // The operands may be swapped instead. What they hold so far tells.
    bool IsPlain =
        (IsWrongTo ? GivenToKernels.contains(From.Id)
                   : !isBlank(From) && (!IsReversed || isBlank(To))) &&
        settlesAlone(Found, {To, From});
    report(std::move(Found),
           "use " + Directions[Fitting].str() +
               (IsReversed
                    ? ", or swap the operands: the destination comes first"
                    : ""));
    if (IsPlain)
      Run.requestFix(Call.Place, Directions[Fitting]);
  }
};

} // namespace

std::unique_ptr<Checker> makeCopyArgsChecker(Execution &Run) {
  return std::make_unique<CopyArgsChecker>(Run);
}

} // namespace launchlint
