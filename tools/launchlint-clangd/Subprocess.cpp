//===- Subprocess.cpp - A program that is spoken to -----------------------===//
//
// LLVM's Program.h connects a child only to named files.
//
//===----------------------------------------------------------------------===//

#include "Subprocess.h"
#include "llvm/Support/Errno.h"
#include <csignal>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace launchlint {

void replaceProcess(ArrayRef<std::string> Command) {
  std::vector<char *> Words;
  for (const std::string &Word : Command)
    Words.push_back(const_cast<char *>(Word.c_str()));
  Words.push_back(nullptr);
  std::signal(SIGPIPE, SIG_DFL);
  execv(Words.front(), Words.data());
}

Subprocess::Subprocess(ArrayRef<std::string> Command) {
  int To[2] = {-1, -1}, From[2] = {-1, -1};
  if (pipe2(To, O_CLOEXEC) != 0 || pipe2(From, O_CLOEXEC) != 0 ||
      (Process = fork()) < 0)
    report_fatal_error("cannot start '" + Twine(Command.front()) +
                           "': " + sys::StrError(),
                       /*gen_crash_diag=*/false);
  if (Process == 0) {
    // An editor that kills its server means this process too.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(To[0], STDIN_FILENO);
    dup2(From[1], STDOUT_FILENO);
    replaceProcess(Command);
    _exit(127);
  }
  close(To[0]);
  close(From[1]);
  Link = std::make_unique<Channel>(From[0], To[1]);
}

int Subprocess::wait() const {
  int Status = 0;
  sys::RetryAfterSignal(-1, waitpid, Process, &Status, 0);
  return WIFSIGNALED(Status) ? 128 + WTERMSIG(Status) : WEXITSTATUS(Status);
}

void Subprocess::stop() const { kill(Process, SIGKILL); }

} // namespace launchlint
