//===- Workers.h - Runs tasks in processes of their own -------------------===//
//
// Each task runs in a fork of this process and hands back bytes. A crash or a
// hang costs that task alone, and its memory goes when it ends.
//
// Tasks that would all begin with the same work can branch from a trunk: one
// process does that work, and each task goes on in a copy of it.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_RUN_WORKERS_H
#define LAUNCHLINT_RUN_WORKERS_H

#include "Run/Task.h"
#include "llvm/ADT/FunctionExtras.h"
#include "llvm/Support/Error.h"
#include <list>
#include <string>

namespace launchlint {

class Workers {
public:
  /// Runs in the child; what it changes there is lost.
  using Work = llvm::unique_function<std::string()>;
  /// Runs in the parent, and may add tasks. An error says how the child ended.
  using Completion = llvm::unique_function<void(llvm::Expected<std::string>)>;
  struct Trunk;

  /// Errors call a task Name. It is stopped after Seconds, unless that is zero.
  Workers(unsigned Parallelism, unsigned Seconds, bool ShowStackTraces,
          std::string Name = "the parser");
  ~Workers();

  /// An urgent task goes before those that wait.
  void add(Work Run, Completion Done, bool Urgent = false);
  /// Run calls awaitBranch after the common work, and returns a branch's
  /// result. It starts when the first branch is due.
  Trunk &addTrunk(Work Run);
  /// Done gets no bytes if the trunk has ended by itself.
  void addBranch(Trunk &From, std::string Input, Completion Done);
  /// For a trunk's work. Returns once for each branch, in a process of its own,
  /// with that branch's input.
  std::string awaitBranch();

  /// Returns when no task is left.
  void run();
  /// For a completion: how long its task took, as "1.2 s".
  std::string timeTaken() const;

private:
  struct Order;
  struct Child;

  bool startNext();
  bool start(Completion Done);
  void startBranch(Order Next);
  [[noreturn]] void runInChild(Work &Run);
  void wait(Channel *Other = nullptr);
  void hearFrom(Trunk &From);

  std::string Name;
  unsigned Parallelism;
  unsigned Seconds;
  bool ShowStackTraces;
  std::list<Order> Waiting;
  std::list<Child> Running;
  std::list<Trunk> Trunks;
  /// Those that have been sent to a trunk, and those of them that still run.
  uint64_t NumBranches = 0, BranchesRunning = 0;
  uint64_t LastMicroseconds = 0;
  /// In a child, its own end of the task.
  Task *Self = nullptr;
};

} // namespace launchlint

#endif // LAUNCHLINT_RUN_WORKERS_H
