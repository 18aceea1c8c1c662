//===- Task.h - Work in a process that can be stopped ---------------------===//
//
// The main process of the command or the editor's lint only hands out work. All
// that parses runs in copies of it, each with a channel to its parent.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_RUN_TASK_H
#define LAUNCHLINT_RUN_TASK_H

#include "Protocol/Channel.h"
#include <memory>

namespace launchlint {

class Task {
public:
  /// Of the processor, beside other programs.
  enum Share : uint8_t { Less = 5, Least = 19 };

  /// Runs Work in a copy of this process, for at most Seconds unless that is
  /// zero. The copy ends when Work returns.
  Task(Share Priority, unsigned Seconds,
       llvm::function_ref<void(Channel &)> Work);
  /// Like fork: both processes go on, each with its end of the channel. If
  /// there can be no copy, the channel has ended.
  explicit Task(unsigned Seconds, bool ShowStackTraces = false);
  Task(const Task &) = delete;
  Task &operator=(const Task &) = delete;
  /// Stops the copy.
  ~Task();

  bool isInCopy() const { return Process == 0; }
  Channel &link() { return *Link; }
  /// Once the channel has ended: how the copy failed, in words that follow its
  /// name, or empty. The advice is about the command's options.
  std::string outcome(bool WithAdvice = false);
  /// Ends the copy, from within.
  [[noreturn]] void finish();

private:
  int Process = -1;
  unsigned Seconds;
  std::string Failure;
  std::unique_ptr<Channel> Link;
};

} // namespace launchlint

#endif // LAUNCHLINT_RUN_TASK_H
