//===- Runner.cpp - Analyses the files of a project -----------------------===//
//
// A job is looked up in the cache. If it is not there, it joins a group or
// waits for its precompiled header, runs the host pass, and then the device
// pass if that sees other code. All of this is driven from one thread, as tasks
// end.
//
//===----------------------------------------------------------------------===//

#include "Run/Runner.h"
#include "Commands/Causes.h"
#include "Parse/Parse.h"
#include "Run/Cache.h"
#include "Run/Prelude.h"
#include "Run/Sharing.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace launchlint {

namespace {

struct StoredUnit {
  /// The keys of its lists of dependencies.
  std::vector<std::string> Lists;
  UnitResult Unit;

  template <class Archive> void fields(Archive &A) { A(Lists, Unit); }
};

class Runner {
public:
  Runner(ArrayRef<Job> Jobs, const RunOptions &Options)
      : Jobs(Jobs), Options(Options), States(Jobs.size()), Store(Options),
        Pool(Options.Parallelism, Options.TimeoutSeconds, Options.Verbose),
        Headers(Store, Pool, Options.Verbose) {}

  std::vector<UnitResult> run() {
    for (size_t I = 0; I < Jobs.size(); ++I)
      begin(I);
    constexpr size_t FewestToPlan = 5;
    std::vector<size_t> Others = Stale;
    if (Options.TakeShortCuts && Stale.size() >= FewestToPlan) {
      surveyFiles();
      Others = startGroups();
      planPreludes(Others);
    }
    for (size_t Index : Others)
      startPass(Index, Pass::Host);
    Pool.run();
    showProgress("");
    if (!Store.problem().empty())
      errs() << "launchlint: note: cannot write to the cache: "
             << Store.problem() << '\n';

    std::vector<UnitResult> Units;
    Units.reserve(States.size());
    for (auto [Work, Ended] : zip(Jobs, States)) {
      UnitResult &Unit = Units.emplace_back(std::move(Ended.Result.Unit));
      append_range(Unit.Differences, Work.Differences);
      if (std::string Cause = findCause(Work, Unit.Errors); !Cause.empty())
        Unit.Errors.push_back("cause: " + Cause);
    }
    requireHeadersRead(Units);
    return Units;
  }

private:
  struct State {
    StoredUnit Result;
    bool UsedOverlay = false;
    Fallback Ways;
    /// What the host pass hands to the device pass and to the fallback.
    std::vector<DeviceError> Undecided;
    MacroUse Suspects;
    bool LeavesKernels = true;
    /// No other file could use its precompiled header.
    bool IsAlone = false;
    Survey Includes;
    /// The library headers to precompile for each pass.
    std::map<Pass, HeaderChoice> Choices;
  };

  /// Results under an overlay are kept apart, so that comparing two versions of
  /// a file does not have each evict the other.
  std::string keyOf(const Job &Work, bool UsedOverlay) const {
    return Cache::keyOf("unit", Work.File, Work.Directory, Work.ClangFlags,
                        Work.GPU, Work.Options, Options.TakeShortCuts,
                        UsedOverlay);
  }

  bool loadFromCache(size_t Index) {
    for (bool UsedOverlay : {false, true}) {
      auto Stored =
          Store.loadValue<StoredUnit>(keyOf(Jobs[Index], UsedOverlay));
      if (Stored && all_of(Stored->Lists, [&](StringRef List) {
            return Store.dependenciesHold(List);
          })) {
        States[Index].Result = std::move(*Stored);
        return true;
      }
    }
    return false;
  }

  UnitResult &clearResult(size_t Index) {
    UnitResult &Unit = States[Index].Result.Unit = {Jobs[Index].File};
    Unit.Options = Jobs[Index].Options;
    Unit.GPU = Jobs[Index].GPU;
    return Unit;
  }

  void begin(size_t Index) {
    const Job &Work = Jobs[Index];
    UnitResult &Unit = clearResult(Index);
    if (Options.Verbose && !Work.UnknownFlags.empty())
      log(Work, "skipped unknown flags: " + join(Work.UnknownFlags, " "));
    if (!Work.Problem.empty()) {
      Unit.Errors = {Work.Problem};
      end(Index);
    } else if (loadFromCache(Index)) {
      log(Work, "unchanged, taken from the cache");
      end(Index);
    } else if (Options.OnlyFromCache) {
      Unit.Errors = {NotInCache.str()};
      end(Index);
    } else {
      log(Work, "parsing with " + join(Work.ClangFlags, " "));
      showProgress(Work.File);
      Stale.push_back(Index);
    }
  }

  void surveyFiles() {
    for (size_t Index : Stale)
      Pool.add(
          [this, Index] {
            return toBytes(survey(Jobs[Index], Options.Overlay));
          },
          [this, Index](Expected<std::string> Bytes) {
            // A file that fails here fails again, and is reported then.
            States[Index].Includes =
                fromBytes<Survey>(
                    expectedToOptional(std::move(Bytes)).value_or(""))
                    .value_or(Survey());
            showProgress(Jobs[Index].File);
          });
    Pool.run();
  }

  /// Returns the stale jobs that are in none.
  std::vector<size_t> startGroups() {
    std::vector<const Job *> Works;
    std::vector<const Starts *> Files;
    for (size_t Index : Stale) {
      Works.push_back(&Jobs[Index]);
      Files.push_back(&States[Index].Includes.Beginnings);
    }
    std::vector<size_t> Others = Stale;
    for (StartGroup &Group : planGroups(Works, Files)) {
      for (size_t &Member : Group.Members)
        erase(Others, Member = Stale[Member]);
      SharedParse &Shared =
          Groups.emplace_back(Pool, Jobs, Group, Options.Overlay);
      for (size_t Index : Group.Members)
        startSharedPass(Index, Pass::Host, Shared);
    }
    return Others;
  }

  PassInput inputOf(size_t Index) const {
    return {&Jobs[Index], States[Index].Result.Unit, States[Index].Undecided};
  }

  void startSharedPass(size_t Index, Pass Which, SharedParse &Shared) {
    log(Jobs[Index], "shares a parse up to " + Shared.description());
    Shared.add(inputOf(Index), Which,
               [this, Index, Which, &Shared](Expected<std::string> Bytes) {
                 if (Bytes && Bytes->empty())
                   parseAlone(Index, Which);
                 else if (endPass(Index, Which, std::move(Bytes)))
                   startSharedPass(Index, Pass::Device, Shared);
               });
  }

  void parseAlone(size_t Index, Pass Which) {
    log(Jobs[Index], "parsing again without the shared library headers");
    startPass(Index, Which);
  }

  void planPreludes(ArrayRef<size_t> Indices) {
    for (Pass Which : {Pass::Host, Pass::Device}) {
      std::map<std::vector<std::string>, std::vector<size_t>> Alike;
      for (size_t Index : Indices)
        if (Which == Pass::Host || States[Index].Includes.TestsArchitecture)
          Alike[preludeFlags(Jobs[Index], Which)].push_back(Index);
      for (const auto &[Flags, Members] : Alike) {
        if (Which == Pass::Host)
          States[Members.front()].IsAlone = Members.size() == 1;
        std::vector<const Survey *> Files;
        for (size_t Index : Members)
          Files.push_back(&States[Index].Includes);
        auto Choices = planHeaders(Files);
        for (auto [Index, Choice] : zip(Members, Choices))
          States[Index].Choices[Which] = std::move(Choice);
      }
    }
  }

  void startPass(size_t Index, Pass Which) {
    auto Start = [this, Index, Which](const Prelude *Header,
                                      const std::vector<std::string> &Lists) {
      State &Current = States[Index];
      append_range(Current.Result.Lists, Lists);
      PassOptions How{Which,
                      Header,
                      Options.TakeShortCuts,
                      Current.Ways.view(),
                      Current.Ways.isTrying(),
                      Current.LeavesKernels};
      Pool.add(
          [this, Index, How] {
            return toBytes(runPass(inputOf(Index), How, Options.Overlay));
          },
          [this, Index, Which](Expected<std::string> Bytes) {
            if (endPass(Index, Which, std::move(Bytes)))
              startPass(Index, Pass::Device);
          });
    };
    // Making a header costs more than one parse, so it must be used again.
    if (Options.TakeShortCuts && !States[Index].IsAlone &&
        (Store.isEnabled() || Stale.size() > 2))
      Headers.provide({&Jobs[Index], Which,
                       std::exchange(States[Index].Choices[Which], {}), Start});
    else
      Start(nullptr, {});
  }

  /// Returns whether the device pass is to follow.
  bool endPass(size_t Index, Pass Which, Expected<std::string> Bytes) {
    State &Current = States[Index];
    UnitResult &Unit = Current.Result.Unit;
    log(Jobs[Index], Twine(Which == Pass::Host ? "the host" : "the device") +
                         " pass took " + Pool.timeTaken());
    std::optional<PassResult> Ended =
        Bytes ? fromBytes<PassResult>(*Bytes) : std::nullopt;
    if (!Ended) {
      Unit.Errors.push_back(Bytes ? "the parser gave no result"
                                  : toString(Bytes.takeError()));
      end(Index);
      return false;
    }
    if (Ended->HeadersDidNotFit) {
      parseAlone(Index, Which);
      return false;
    }
    if (Ended->KernelsAreMissing) {
      log(Jobs[Index], "parsing again, with the kernels that the device pass "
                       "could not supply");
      Current.LeavesKernels = false;
      clearResult(Index);
      startPass(Index, Pass::Host);
      return false;
    }

    bool HadFailed = !Unit.Errors.empty();
    Unit = std::move(Ended->Unit);
    Current.Undecided = std::move(Ended->Undecided);
    if (Which == Pass::Host || !HadFailed)
      Current.Suspects = std::move(Ended->Suspects);
    Current.UsedOverlay |= Ended->UsedOverlay;
    Current.Result.Lists.push_back(Store.storeDependencies(Ended->Files));
    for (const std::string &Message : Ended->Tolerated)
      log(Jobs[Index], Message);
    if (Which == Pass::Host && Unit.WantsDevicePass && Jobs[Index].IsCuda)
      return true;
    conclude(Index);
    return false;
  }

  void conclude(size_t Index) {
    State &Current = States[Index];
    UnitResult &Unit = Current.Result.Unit;
    if (Current.Ways.retry(Unit, Current.Suspects)) {
      log(Jobs[Index], "parsing again with more of Clang's own macros: " +
                           Unit.Errors.front());
      clearResult(Index);
      return startPass(Index, Pass::Host);
    }
    if (Store.isEnabled())
      Store.store(keyOf(Jobs[Index], Current.UsedOverlay),
                  toBytes(Current.Result));
    end(Index);
  }

  void end(size_t Index) {
    ++Finished;
    showProgress(Jobs[Index].File);
  }

  /// The scan that chose a header's includers does not see conditionals.
  void requireHeadersRead(MutableArrayRef<UnitResult> Units) const {
    StringSet<> Covered;
    for (const UnitResult &Unit : Units)
      for (const auto &Input : Unit.Inputs)
        Covered.insert(Input.first);
    for (auto [Work, Unit] : zip(Jobs, Units))
      for (const std::string &Header : Work.ForHeaders)
        if (Unit.Errors.empty() && Covered.insert(Header).second)
          Unit.Errors.push_back("'" + Header +
                                "' was not analysed: these flags leave its "
                                "#include out, or make it a system header");
  }

  void log(const Job &Work, const Twine &Message) const {
    if (Options.Verbose)
      errs() << "launchlint: " << Work.File << ": " << Message << '\n';
  }

  /// Redraws the terminal's last line; an empty File clears it.
  void showProgress(StringRef File) const {
    if (!Options.ShowProgress || Options.Verbose || Jobs.size() < 2)
      return;
    std::string Line;
    if (!File.empty())
      Line = ("[" + Twine(Finished) + "/" + Twine(Jobs.size()) + "] " +
              sys::path::filename(File))
                 .str();
    unsigned Columns = sys::Process::StandardErrColumns();
    errs() << ("\r" + StringRef(Line).take_front((Columns ? Columns : 80) - 1) +
               "\x1b[K")
                  .str();
  }

  ArrayRef<Job> Jobs;
  const RunOptions &Options;
  std::vector<State> States;
  /// The jobs that the cache has no result for.
  std::vector<size_t> Stale;
  Cache Store;
  Workers Pool;
  Preludes Headers;
  std::deque<SharedParse> Groups;
  size_t Finished = 0;
};

} // namespace

std::vector<UnitResult> analyzeJobs(ArrayRef<Job> Jobs,
                                    const RunOptions &Options) {
  return Runner(Jobs, Options).run();
}

} // namespace launchlint
