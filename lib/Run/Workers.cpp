//===- Workers.cpp - Runs tasks in processes of their own -----------------===//
//
// The parent has one thread, which polls the pipes of its children.
//
//===----------------------------------------------------------------------===//

#include "Run/Workers.h"
#include "Run/Fork.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Threading.h"
#include "llvm/Support/raw_ostream.h"
#include <poll.h>
#include <unistd.h>

using namespace llvm;

namespace launchlint {

Workers::Workers(unsigned Parallelism, unsigned Seconds, bool ShowStackTraces,
                 std::string Name)
    : Name(std::move(Name)),
      Parallelism(Parallelism ? Parallelism
                              : hardware_concurrency().compute_thread_count()),
      Seconds(Seconds), ShowStackTraces(ShowStackTraces) {}

void Workers::add(Work Run, Completion Done, bool Urgent) {
  Waiting.insert(Urgent ? Waiting.begin() : Waiting.end(),
                 {std::move(Run), std::move(Done)});
}

void Workers::endTask(StringRef Result) const {
  alarm(0);
  raw_fd_ostream Out(ResultPipe, /*shouldClose=*/false, /*unbuffered=*/true);
  Out << Result;
  _exit(Out.has_error());
}

bool Workers::start(Task &Next) {
  auto Refuse = [&](int Number) {
    Next.Done(
        createStringError("cannot start a process: " + sys::StrError(Number)));
    return true;
  };
  int Ends[2];
  if (pipe(Ends) != 0)
    return Refuse(errno);
  Next.Process = forkChild(Seconds, ShowStackTraces);
  int Number = errno;
  if (Next.Process == 0) {
    close(Ends[0]);
    ResultPipe = Ends[1];
    // The other tasks are the parent's.
    Running.clear();
    return false;
  }
  close(Ends[1]);
  if (Next.Process < 0) {
    close(Ends[0]);
    return Refuse(Number);
  }
  Next.Pipe = Ends[0];
  Next.Started = std::chrono::steady_clock::now();
  Running.push_back(std::move(Next));
  return true;
}

std::optional<Expected<std::string>> Workers::branch() {
  // Each copy has the time limit to itself.
  alarm(0);
  std::optional<Expected<std::string>> Result;
  Task Copy{nullptr,
            [&](Expected<std::string> Bytes) { Result = std::move(Bytes); }};
  if (start(Copy))
    while (!Running.empty())
      waitForOutput();
  return Result;
}

std::string Workers::timeTaken() const {
  return formatv("{0:f2} s", LastTaken.count());
}

void Workers::finish(Task Ended) {
  LastTaken = std::chrono::steady_clock::now() - Ended.Started;
  close(Ended.Pipe);
  std::string Why = awaitChild(Ended.Process, Seconds);
  if (Why.empty())
    return Ended.Done(std::move(Ended.Output));
  Ended.Done(createStringError(Name + Why));
}

void Workers::waitForOutput() {
  std::vector<pollfd> Pipes;
  Pipes.reserve(Running.size());
  for (const Task &Child : Running)
    Pipes.push_back({Child.Pipe, POLLIN, 0});
  sys::RetryAfterSignal(-1, poll, Pipes.data(), Pipes.size(), -1);
  for (size_t I = Pipes.size(); I-- > 0;) {
    if (!Pipes[I].revents)
      continue;
    char Chunk[1 << 16];
    ssize_t Size =
        sys::RetryAfterSignal(-1, read, Pipes[I].fd, +Chunk, sizeof(Chunk));
    if (Size > 0) {
      Running[I].Output.append(Chunk, Size);
      continue;
    }
    Task Ended = std::move(Running[I]);
    Running.erase(Running.begin() + static_cast<ptrdiff_t>(I));
    finish(std::move(Ended));
  }
}

void Workers::run() {
  while (!Waiting.empty() || !Running.empty()) {
    if (Waiting.empty() || Running.size() >= Parallelism) {
      waitForOutput();
      continue;
    }
    Task Next = std::move(Waiting.front());
    Waiting.pop_front();
    if (!start(Next))
      runOnLargeStack([&] { endTask(Next.Run()); });
  }
}

} // namespace launchlint
