//===- ServeCommand.cpp - The lint behind launchlint-clangd ---------------===//
//
// Its operand is the clangd that runs beside it, whose arguments follow "--".
//
//===----------------------------------------------------------------------===//

#include "Commands.h"
#include "Config/Text.h"
#include "Editor/Server.h"
#include "Protocol/Messages.h"
#include <csignal>
#include <fcntl.h>
#include <sched.h>
#include <unistd.h>

using namespace llvm;

namespace launchlint {

ExitStatus runServe(const Invocation &Call) {
  if (Call.Request.Files.size() != 1)
    return fail(createStringError(
        "'serve' is for launchlint-clangd; point your editor at that"));
  Client Editor{Call.Request.Files.front()};
  std::signal(SIGPIPE, SIG_IGN);
  // Neither this process nor its copies then displace clangd when they wake.
  sched_param Priority{};
  sched_setscheduler(0, SCHED_BATCH, &Priority);
  // Nothing that a child prints or reads may get into the protocol.
  Channel Proxy(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0),
                fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0));
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  if (Error Problem = Editor.readArguments(Call.Request.Flags))
    Proxy.notify(
        LintFailed,
        json::Object{{"message", toUtf8(toString(std::move(Problem)))}});
  serve(std::move(Editor), Proxy);
  return ExitClean;
}

} // namespace launchlint
