//===- Task.h - Work in a process that can be stopped ---------------------===//
//
// The lint's main process only keeps the documents. All that parses runs in
// copies of it, which yield to clangd for the processor.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_EDITOR_TASK_H
#define LAUNCHLINT_EDITOR_TASK_H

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
  /// Like fork: both processes go on, each with its end of the channel.
  explicit Task(unsigned Seconds);
  Task(const Task &) = delete;
  Task &operator=(const Task &) = delete;
  /// Stops the copy.
  ~Task();

  bool isInCopy() const { return Process == 0; }
  Channel &link() { return *Link; }
  /// Once the channel has ended: how the copy failed, or empty.
  std::string outcome();
  /// Ends the copy, from within.
  [[noreturn]] void finish();

private:
  int Process = -1;
  unsigned Seconds;
  std::string Failure;
  std::unique_ptr<Channel> Link;
};

} // namespace launchlint

#endif // LAUNCHLINT_EDITOR_TASK_H
