//===- LiveLint.cpp - Lints one file as it is typed -----------------------===//
//
// Each text has a number, and an answer to any but the last is dropped.
//
//===----------------------------------------------------------------------===//

#include "Editor/LiveLint.h"
#include "Explain/Explanation.h"
#include "Run/Runner.h"
#include "Support/Archive.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <set>
#include <unistd.h>

using namespace llvm;

namespace launchlint {

namespace {

struct Question {
  uint64_t Number = 1;
  std::string Text;

  template <class Archive> void fields(Archive &A) { A(Number, Text); }
};

/// One of the three is set.
struct Answer {
  uint64_t Number = 0;
  std::optional<Pause> Paused;
  std::optional<FileLint> Lint;
  std::string Failure;
  /// Goes with Lint.
  Dependencies LaterHeaders;

  template <class Archive> void fields(Archive &A) {
    A(Number, Paused, Lint, Failure, LaterHeaders);
  }
};

} // namespace

static unsigned timeLimit() { return RunOptions().TimeoutSeconds; }

static std::string textOf(ArrayRef<Explanation> Kernels) {
  constexpr size_t MaxInstances = 3;
  std::string Text;
  raw_string_ostream OS(Text);
  for (const Explanation &Next : Kernels.take_front(MaxInstances)) {
    OS << (Text.empty() ? "" : "\n");
    printParametersAndLaunches(Next, OS);
  }
  if (Kernels.size() > MaxInstances)
    OS << "\n'launchlint explain' shows all " << Kernels.size()
       << " instances.\n";
  return Text;
}

static std::vector<Hover> makeHovers(const UnitResult &Unit,
                                     ArrayRef<LaunchReport> Launches) {
  constexpr size_t MaxLaunches = 4;
  std::map<Location, std::vector<Explanation>> ByPlace;
  for (Explanation &Next : cantFail(explainKernels(Unit, Launches, ""))) {
    Next.KnowsVariables = false;
    std::vector<LaunchReport> All = std::exchange(Next.Launches, {});
    for (const LaunchReport &Launch : All)
      if (Launch.Where.File == Unit.File)
        ByPlace[Launch.Where].emplace_back(Next).Launches = {Launch};
    Next.Launches = ArrayRef(All).take_front(MaxLaunches);
    for (const Location &Where : std::set(Next.Kernel.Declarations.begin(),
                                          Next.Kernel.Declarations.end()))
      if (Where.File == Unit.File)
        ByPlace[Where].push_back(Next);
  }
  std::vector<Hover> Hovers;
  for (const auto &[Where, Kernels] : ByPlace)
    Hovers.push_back({Where, textOf(Kernels)});
  return Hovers;
}

static FileLint conclude(EditedParse Parsed, const Job &Work,
                         const FileOverlay &Overlay) {
  UnitResult Unit{Work.File, std::move(Parsed.Errors)};
  Unit.Inputs = std::move(Parsed.Inputs);
  Unit.Options = Work.Options;
  Unit.GPU = Work.GPU;
  Unit.Kernels.Descriptions = std::move(Parsed.Kernels);
  FileLint Lint = finishFindings(
      std::move(Parsed.Findings),
      [&](const Finding &F) { return placeIn(Work.File, F); }, Work, Unit,
      Overlay);
  // Paths are shown from the current directory.
  std::ignore = sys::fs::set_current_path(sys::path::parent_path(Work.File));
  Lint.Hovers = makeHovers(Unit, Parsed.Launches);
  Lint.Parses = Unit.Errors.empty() && !Parsed.HasErrorsInDeviceCode;
  if (!Unit.Errors.empty())
    Lint.Incomplete = Unit.Errors.front();
  return Lint;
}

/// Returns only in a copy, which is to answer Wanted through its channel.
static void serveRequests(Channel &Server, std::optional<Task> &Copy,
                          Question &Wanted) {
  for (;;) {
    if (Copy)
      Channel::exchange({&Server, &Copy->link()});
    else
      Channel::exchange(&Server);
    if (Server.hasEnded())
      _exit(0);
    bool IsNew = false;
    for (; std::optional<std::string> Body = Server.receive(); IsNew = true)
      Wanted = fromBytes<Question>(*Body).value_or(Question());
    if (IsNew && Copy.emplace(timeLimit()).isInCopy())
      return;
    if (!Copy)
      continue;
    if (std::optional<std::string> Body = Copy->link().receive())
      Server.send(*Body);
    if (!Copy->link().hasEnded())
      continue;
    if (std::string Why = Copy->outcome(); !Why.empty())
      Server.send(toBytes(Answer{Wanted.Number, {}, {}, Why}));
    Copy.reset();
  }
}

static void runParser(const Job &Work, FileOverlay &Overlay, Channel &Server) {
  std::optional<Task> Copy;
  Question Wanted;
  EditedParse Parsed = parseWithPause(Work, Overlay, [&](const Pause &Here) {
    alarm(0);
    Server.send(toBytes(Answer{0, Here}));
    serveRequests(Server, Copy, Wanted);
    return Wanted.Text;
  });
  Answer Reply{Wanted.Number};
  Reply.LaterHeaders = std::move(Parsed.LaterHeaders);
  Reply.Lint = conclude(std::move(Parsed), Work, Overlay);
  (Copy ? Copy->link() : Server).send(toBytes(Reply));
  if (Copy)
    Copy->finish();
}

LiveLint::LiveLint(const Job &Work, FileOverlay Overlay)
    : JobBytes(toBytes(Work)), FirstText(Overlay[Work.File].value_or("")),
      Text(FirstText), Parser(std::make_unique<Task>(
                           Task::Less, timeLimit(), [&](Channel &Server) {
                             runParser(Work, Overlay, Server);
                           })) {}

bool LiveLint::fits(const std::string &NewText) const {
  size_t Includes = endOfIncludes(NewText);
  size_t Fixed = Paused ? Paused->Fixed : Includes;
  // The parser has a line end after the text.
  return Includes <= Fixed && (!Paused || NewText.size() <= Paused->Capacity) &&
         (NewText + '\n').compare(0, Fixed, FirstText + '\n', 0, Fixed) == 0;
}

void LiveLint::ask() { link().send(toBytes(Question{Asked, Text})); }

bool LiveLint::update(const std::string &NewText) {
  if (!isRunning() || link().hasEnded() || !fits(NewText))
    return false;
  Text = NewText;
  ++Asked;
  if (Paused)
    ask();
  return true;
}

bool LiveLint::holds(const Job &Work, const FileOverlay &Unsaved,
                     bool CheckAllHeaders) const {
  DependencyChecker Files(Unsaved);
  return toBytes(Work) == JobBytes && Files.holds(LaterHeaders) &&
         (!Paused || Files.holds(CheckAllHeaders ? Paused->AllHeaders
                                                 : Paused->OwnHeaders));
}

Expected<std::optional<FileLint>> LiveLint::poll() {
  while (std::optional<std::string> Body = link().receive()) {
    Answer Got = fromBytes<Answer>(*Body).value_or(Answer());
    if (Got.Paused) {
      Paused = std::move(Got.Paused);
      if (!(Spent = !fits(Text)))
        ask();
    } else if (Got.Number == Asked) {
      Answered = Asked;
      LaterHeaders = std::move(Got.LaterHeaders);
      if (!Got.Lint)
        return createStringError(Got.Failure);
      return std::move(Got.Lint);
    }
  }
  if (!link().hasEnded() || !isBusy())
    return std::nullopt;
  std::string Why = Parser->outcome();
  // A parse that found no place to wait answers only its first text.
  if ((Spent = Why.empty()))
    return std::nullopt;
  Answered = Asked;
  return createStringError(Why);
}

} // namespace launchlint
