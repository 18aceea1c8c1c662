//===- LiveLint.h - Lints one file as it is typed -------------------------===//
//
// A process parses the file's includes and waits. For each text it makes a copy
// of itself, which parses the rest; a newer text stops that copy.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_EDITOR_LIVELINT_H
#define LAUNCHLINT_EDITOR_LIVELINT_H

#include "Editor/Results.h"
#include "Parse/PausedParse.h"
#include "Run/Task.h"

namespace launchlint {

class LiveLint {
public:
  /// Overlay has the file's text, and that of all others that are unsaved.
  LiveLint(const Job &Work, FileOverlay Overlay);

  /// Starts on a new text, unless its includes are not those that were parsed.
  bool update(const std::string &NewText);
  /// Whether it still parses what this job would.
  bool holds(const Job &Work, const FileOverlay &Unsaved,
             bool CheckAllHeaders) const;

  /// Ends its processes. It can then only tell whether its result holds.
  void stop() { Parser.reset(); }
  bool isRunning() const { return Parser != nullptr; }

  Channel &link() { return Parser->link(); }
  /// The result for the latest text, once. An error says how a process failed.
  llvm::Expected<std::optional<FileLint>> poll();
  bool isBusy() const { return Answered != Asked; }
  /// Whether the latest text turned out not to fit, so a new lint must start.
  bool isSpent() const { return Spent; }

private:
  bool fits(const std::string &NewText) const;
  void ask();

  std::string JobBytes, FirstText, Text;
  std::unique_ptr<Task> Parser;
  std::optional<Pause> Paused;
  /// Those that the last result read besides.
  Dependencies LaterHeaders;
  uint64_t Asked = 1, Answered = 0;
  bool Spent = false;
};

} // namespace launchlint

#endif // LAUNCHLINT_EDITOR_LIVELINT_H
