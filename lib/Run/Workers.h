//===- Workers.h - Runs tasks in processes of their own -------------------===//
//
// Each task runs in a fork of this process and hands back bytes. A crash or a
// hang costs that task alone, and its memory goes when it ends.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_RUN_WORKERS_H
#define LAUNCHLINT_RUN_WORKERS_H

#include "llvm/ADT/FunctionExtras.h"
#include "llvm/Support/Error.h"
#include <chrono>
#include <deque>
#include <optional>
#include <string>
#include <vector>

namespace launchlint {

class Workers {
public:
  /// Runs in the child; what it changes there is lost.
  using Work = llvm::unique_function<std::string()>;
  /// Runs in the parent, and may add tasks. An error says how the child ended.
  using Completion = llvm::unique_function<void(llvm::Expected<std::string>)>;

  /// Errors call a task Name. It is stopped after Seconds, unless that is zero.
  Workers(unsigned Parallelism, unsigned Seconds, bool ShowStackTraces,
          std::string Name = "the parser");

  /// An urgent task goes before those that wait.
  void add(Work Task, Completion Done, bool Urgent = false);
  /// Returns when no task is left.
  void run();
  /// For a completion: how long its task took, as "1.2 s".
  std::string timeTaken() const;

  /// For a task: copies its process, like fork. In the copy this gives nothing,
  /// and the task goes on. In the first it gives what the task then returned.
  std::optional<llvm::Expected<std::string>> branch();
  /// For a task: ends it, as if it had returned this.
  [[noreturn]] void endTask(llvm::StringRef Result) const;
  unsigned parallelism() const { return Parallelism; }

private:
  struct Task {
    Work Run;
    Completion Done;
    int Process = 0;
    int Pipe = -1;
    std::string Output;
    std::chrono::steady_clock::time_point Started;
  };

  /// Returns false in the child.
  bool start(Task &Next);
  void waitForOutput();
  void finish(Task Ended);

  std::string Name;
  unsigned Parallelism;
  unsigned Seconds;
  bool ShowStackTraces;
  std::deque<Task> Waiting;
  std::vector<Task> Running;
  std::chrono::duration<double> LastTaken{};
  /// In a child, where its result goes.
  int ResultPipe = -1;
};

} // namespace launchlint

#endif // LAUNCHLINT_RUN_WORKERS_H
