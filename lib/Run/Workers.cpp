//===- Workers.cpp - Runs tasks in processes of their own -----------------===//
//
// The parent has one thread, which polls the channels of its children. A trunk
// does the same for its branches, and passes their results on. It takes no
// worker's place but that of its first branch, until it is ready.
//
//===----------------------------------------------------------------------===//

#include "Run/Workers.h"
#include "Run/Fork.h"
#include "Support/Archive.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Threading.h"
#include <chrono>
#include <map>
#include <unistd.h>

using namespace llvm;

namespace launchlint {

using Clock = std::chrono::steady_clock;

struct Workers::Trunk {
  Work Run;
  std::unique_ptr<Task> Process;
  bool IsReady = false, IsLost = false;
  size_t NumWaiting = 0;
  /// The branches that it has been sent, by their numbers.
  std::map<uint64_t, Completion> Sent;
};

struct Workers::Order {
  Work Run;
  Completion Done;
  Trunk *From = nullptr;
  std::string Input;
};

struct Workers::Child {
  std::unique_ptr<Task> Process;
  Completion Done;
  Clock::time_point Started = Clock::now();
};

namespace {

/// A branch's input, or its result. A trunk says that it is ready with one that
/// has no number.
struct Parcel {
  uint64_t Number = 0;
  std::string Bytes, Failure;
  uint64_t Microseconds = 0;

  template <class Archive> void fields(Archive &A) {
    A(Number, Bytes, Failure, Microseconds);
  }
};

} // namespace

Workers::Workers(unsigned Parallelism, unsigned Seconds, bool ShowStackTraces,
                 std::string Name)
    : Name(std::move(Name)),
      Parallelism(Parallelism ? Parallelism
                              : hardware_concurrency().compute_thread_count()),
      Seconds(Seconds), ShowStackTraces(ShowStackTraces) {}

Workers::~Workers() = default;

void Workers::add(Work Run, Completion Done, bool Urgent) {
  Waiting.insert(Urgent ? Waiting.begin() : Waiting.end(),
                 {std::move(Run), std::move(Done)});
}

Workers::Trunk &Workers::addTrunk(Work Run) {
  return Trunks.emplace_back(Trunk{std::move(Run)});
}

void Workers::addBranch(Trunk &From, std::string Input, Completion Done) {
  ++From.NumWaiting;
  Waiting.push_back({nullptr, std::move(Done), &From, std::move(Input)});
}

std::string Workers::timeTaken() const {
  return formatv("{0:f2} s", static_cast<double>(LastMicroseconds) / 1e6);
}

/// Returns false in the child.
bool Workers::start(Completion Done) {
  auto Process = std::make_unique<Task>(Seconds, ShowStackTraces);
  if (Process->isInCopy()) {
    Self = Process.release();
    return false;
  }
  Running.push_back({std::move(Process), std::move(Done)});
  return true;
}

void Workers::runInChild(Work &Run) {
  runOnLargeStack([&] {
    if (std::string Result = Run(); !Result.empty())
      Self->link().send(Result);
    Self->finish();
  });
  llvm_unreachable("the child has ended");
}

void Workers::startBranch(Order Next) {
  Trunk &From = *Next.From;
  --From.NumWaiting;
  if (From.IsLost)
    return Next.Done("");
  if (!From.Process) {
    // Each holds a whole syntax tree.
    for (Trunk &Other : Trunks)
      if (!Other.NumWaiting && Other.Sent.empty())
        Other.Process.reset();
    From.IsReady = false;
    From.Process = std::make_unique<Task>(Seconds, ShowStackTraces);
    if (From.Process->isInCopy()) {
      Self = From.Process.get();
      runInChild(From.Run);
    }
  }
  ++BranchesRunning;
  From.Sent[++NumBranches] = std::move(Next.Done);
  From.Process->link().send(
      toBytes(Parcel{NumBranches, std::move(Next.Input)}));
}

bool Workers::startNext() {
  if (Running.size() + BranchesRunning >= Parallelism)
    return false;
  auto Found = find_if(Waiting, [](const Order &Next) {
    return !Next.From || !Next.From->Process || Next.From->IsReady;
  });
  if (Found == Waiting.end())
    return false;
  Order Next = std::move(*Found);
  Waiting.erase(Found);
  if (Next.From)
    startBranch(std::move(Next));
  else if (!start(std::move(Next.Done)))
    runInChild(Next.Run);
  return true;
}

std::string Workers::awaitBranch() {
  // Each branch has the time limit to itself.
  alarm(0);
  // Its end in a branch would stop the other branches, so it has none.
  Workers &Branches = *new Workers(Parallelism, Seconds, ShowStackTraces, Name);
  Channel &Parent = Self->link();
  for (Parent.send(toBytes(Parcel())); !Parent.hasEnded();
       Branches.wait(&Parent))
    while (std::optional<std::string> Body = Parent.receive()) {
      Parcel Asked = fromBytes<Parcel>(*Body).value_or(Parcel());
      if (!Branches.start(
              [&, Number = Asked.Number](Expected<std::string> Result) {
                Parcel Answer{Number, "", "", Branches.LastMicroseconds};
                if (Error Problem = std::move(Result).moveInto(Answer.Bytes))
                  Answer.Failure = toString(std::move(Problem));
                Parent.send(toBytes(Answer));
              })) {
        Self = Branches.Self;
        return std::move(Asked.Bytes);
      }
    }
  _exit(0);
}

void Workers::hearFrom(Trunk &From) {
  Channel &Link = From.Process->link();
  while (std::optional<std::string> Body = Link.receive()) {
    Parcel Answer = fromBytes<Parcel>(*Body).value_or(Parcel());
    From.IsReady = true;
    auto Branch = From.Sent.extract(Answer.Number);
    if (!Branch)
      continue;
    --BranchesRunning;
    LastMicroseconds = Answer.Microseconds;
    if (Answer.Failure.empty())
      Branch.mapped()(std::move(Answer.Bytes));
    else
      Branch.mapped()(createStringError(Answer.Failure));
  }
  if (!Link.hasEnded())
    return;
  From.Process.reset();
  From.IsLost = true;
  BranchesRunning -= From.Sent.size();
  for (auto &[Number, Done] : std::exchange(From.Sent, {}))
    Done("");
}

/// Completes the tasks that have ended, after waiting for news from a child or
/// from Other.
void Workers::wait(Channel *Other) {
  SmallVector<Channel *> Links;
  for (Child &Next : Running)
    Links.push_back(&Next.Process->link());
  if (Other)
    Links.push_back(Other);
  for (Trunk &Next : Trunks)
    if (Next.Process)
      Links.push_back(&Next.Process->link());
  if (none_of(Links, [](Channel *Link) { return Link->hasEnded(); }))
    Channel::exchange(Links);

  for (auto Next = Running.begin(); Next != Running.end();) {
    if (!Next->Process->link().hasEnded()) {
      ++Next;
      continue;
    }
    Child Ended = std::move(*Next);
    Next = Running.erase(Next);
    LastMicroseconds =
        (Clock::now() - Ended.Started) / std::chrono::microseconds(1);
    if (std::string Why = Ended.Process->outcome(/*WithAdvice=*/true);
        Why.empty())
      Ended.Done(Ended.Process->link().receive().value_or(""));
    else
      Ended.Done(createStringError(Name + Why));
  }
}

void Workers::run() {
  for (;;) {
    while (startNext()) {
    }
    if (Running.empty() && !BranchesRunning)
      break;
    wait();
    for (Trunk &Next : Trunks)
      if (Next.Process)
        hearFrom(Next);
  }
  for (Trunk &Next : Trunks)
    Next.Process.reset();
}

} // namespace launchlint
