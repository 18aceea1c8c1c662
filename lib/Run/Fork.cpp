//===- Fork.cpp - A copy of this process that does one task ---------------===//
//
// A child never returns to its parent's code, and frees nothing.
//
//===----------------------------------------------------------------------===//

#include "Run/Fork.h"
#include "clang/Basic/Stack.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/Support/thread.h"
#include <csignal>
#include <cstring>
#include <new>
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

int forkChild(unsigned Seconds, bool ShowStackTraces) {
  // A parent that ignores this signal cannot learn how its children ended.
  std::signal(SIGCHLD, SIG_DFL);
  outs().flush();
  int Parent = getpid();
  if (int Process = fork())
    return Process;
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
  return 0;
}

void runOnLargeStack(function_ref<void()> Task) {
  constexpr std::optional<unsigned> StackSize = 64U << 20;
  llvm::thread(StackSize, [&] {
    clang::noteBottomOfStack();
    Task();
  }).join();
}

std::string awaitChild(int Process, unsigned Seconds) {
  int Status = 0;
  sys::RetryAfterSignal(-1, waitpid, Process, &Status, 0);
  if (WIFEXITED(Status) && WEXITSTATUS(Status) == 0)
    return {};
  if (WIFEXITED(Status) && WEXITSTATUS(Status) == OutOfMemory)
    return " ran out of memory";
  if (WIFEXITED(Status))
    return " stopped with exit status " + std::to_string(WEXITSTATUS(Status));
  if (WTERMSIG(Status) == SIGALRM)
    return " was stopped after " + std::to_string(Seconds) +
           " s; --timeout sets this limit";
  if (WTERMSIG(Status) == SIGXCPU)
    return " reached the limit on CPU time";
  if (WTERMSIG(Status) == SIGKILL)
    return " was killed, perhaps for lack of memory; try a lower -j";
  return std::string(" crashed (") + strsignal(WTERMSIG(Status)) +
         "); --verbose shows where";
}

} // namespace launchlint
