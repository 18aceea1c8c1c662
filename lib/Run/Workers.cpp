//===- Workers.cpp - Runs tasks in processes of their own -----------------===//
//
// Forking, unlike starting the program again, does not load LLVM anew, and
// shares the precompiled header with the child.
//
//===----------------------------------------------------------------------===//

#include "Run/Workers.h"
#include "clang/Basic/Stack.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/Threading.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/Support/thread.h"
#include <csignal>
#include <cstring>
#include <new>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif
#ifdef __GLIBC__
#include <malloc.h>
#endif

using namespace llvm;

namespace launchlint {

/// The exit status of a child that could get no more memory.
constexpr int OutOfMemory = 71;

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

void Workers::runInChild(Task &Next, int Pipe, int Parent) const {
#ifdef __linux__
  prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
  if (getppid() != Parent)
    _exit(1);
#ifdef __GLIBC__
  // A thread's own arena would grow a page at a time.
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_TOP_PAD, 16 << 20);
#endif
  if (!ShowStackTraces)
    sys::unregisterHandlers();
  std::set_new_handler([] { _exit(OutOfMemory); });
  install_bad_alloc_error_handler(
      [](void *, const char *, bool) { _exit(OutOfMemory); });
  std::signal(SIGALRM, SIG_DFL);
  alarm(Seconds);

  std::string Result;
  constexpr std::optional<unsigned> StackSize = 64U << 20;
  llvm::thread(StackSize, [&] {
    clang::noteBottomOfStack();
    Result = Next.Run();
  }).join();
  alarm(0);
  raw_fd_ostream Out(Pipe, /*shouldClose=*/false, /*unbuffered=*/true);
  Out << Result;
  _exit(Out.has_error());
}

void Workers::start(Task Next) {
  auto Refuse = [&](int Number) {
    Next.Done(
        createStringError("cannot start a process: " + sys::StrError(Number)));
  };
  int Ends[2];
  if (pipe(Ends) != 0)
    return Refuse(errno);
  outs().flush();
  int Parent = getpid();
  Next.Process = fork();
  int Number = errno;
  if (Next.Process == 0) {
    close(Ends[0]);
    runInChild(Next, Ends[1], Parent);
  }
  close(Ends[1]);
  if (Next.Process < 0) {
    close(Ends[0]);
    return Refuse(Number);
  }
  Next.Pipe = Ends[0];
  Next.Started = std::chrono::steady_clock::now();
  Running.push_back(std::move(Next));
}

std::string Workers::timeTaken() const {
  return formatv("{0:f2} s", LastTaken.count());
}

void Workers::finish(Task Ended) {
  LastTaken = std::chrono::steady_clock::now() - Ended.Started;
  close(Ended.Pipe);
  int Status = 0;
  sys::RetryAfterSignal(-1, waitpid, Ended.Process, &Status, 0);
  if (WIFEXITED(Status) && WEXITSTATUS(Status) == 0)
    return Ended.Done(std::move(Ended.Output));

  std::string Why;
  if (WIFEXITED(Status) && WEXITSTATUS(Status) == OutOfMemory)
    Why = " ran out of memory";
  else if (WIFEXITED(Status))
    Why = " stopped with exit status " + std::to_string(WEXITSTATUS(Status));
  else if (WTERMSIG(Status) == SIGALRM)
    Why = " was stopped after " + std::to_string(Seconds) +
          " s; --timeout sets this limit";
  else if (WTERMSIG(Status) == SIGXCPU)
    Why = " reached the limit on CPU time";
  else if (WTERMSIG(Status) == SIGKILL)
    Why = " was killed, perhaps for lack of memory; try a lower -j";
  else
    Why = std::string(" crashed (") + strsignal(WTERMSIG(Status)) +
          "); --verbose shows where";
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
  // A parent that ignores this signal cannot learn how its children ended.
  std::signal(SIGCHLD, SIG_DFL);
  while (!Waiting.empty() || !Running.empty()) {
    if (Waiting.empty() || Running.size() >= Parallelism) {
      waitForOutput();
      continue;
    }
    Task Next = std::move(Waiting.front());
    Waiting.pop_front();
    start(std::move(Next));
  }
}

} // namespace launchlint
