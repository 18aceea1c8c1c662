//===- Task.cpp - Work in a process that can be stopped -------------------===//
//
// A copy keeps its parent's other channels open, so it is never told to end by
// one that closes: it is killed, or dies with its parent.
//
//===----------------------------------------------------------------------===//

#include "Run/Task.h"
#include "Run/Fork.h"
#include "llvm/Support/Errno.h"
#include <csignal>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

using namespace llvm;

namespace launchlint {

Task::Task(unsigned Seconds, bool ShowStackTraces) : Seconds(Seconds) {
  int Ends[2] = {-1, -1};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, Ends) != 0 ||
      (Process = forkChild(Seconds, ShowStackTraces)) < 0)
    Failure = " could not be started: " + sys::StrError();
  close(Ends[!isInCopy()]);
  Link = std::make_unique<Channel>(Ends[isInCopy()], Ends[isInCopy()]);
}

Task::Task(Share Priority, unsigned Seconds, function_ref<void(Channel &)> Work)
    : Task(Seconds) {
  if (!isInCopy())
    return;
  setpriority(PRIO_PROCESS, 0, Priority);
  runOnLargeStack([&] { Work(*Link); });
  finish();
}

Task::~Task() {
  if (Process > 0 && kill(Process, SIGKILL) == 0)
    outcome();
}

std::string Task::outcome(bool WithAdvice) {
  if (Process > 0)
    Failure = awaitChild(std::exchange(Process, -1), Seconds);
  return WithAdvice ? Failure : StringRef(Failure).split(';').first.str();
}

void Task::finish() {
  alarm(0);
  Link->flush();
  _exit(0);
}

} // namespace launchlint
