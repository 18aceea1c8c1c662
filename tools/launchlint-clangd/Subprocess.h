//===- Subprocess.h - A program that is spoken to -------------------------===//
//
// Its standard input and output are a channel, and its standard error is ours.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_LAUNCHLINT_CLANGD_SUBPROCESS_H
#define LAUNCHLINT_LAUNCHLINT_CLANGD_SUBPROCESS_H

#include "Protocol/Channel.h"
#include <memory>
#include <string>

namespace launchlint {

class Subprocess {
public:
  /// Command begins with the program's path. One that cannot be run ends at
  /// once.
  explicit Subprocess(llvm::ArrayRef<std::string> Command);

  Channel &link() { return *Link; }
  /// Waits for its end, and returns a status as a shell would.
  int wait() const;
  void stop() const;

private:
  int Process = -1;
  std::unique_ptr<Channel> Link;
};

/// Becomes that program; returns only if that fails.
void replaceProcess(llvm::ArrayRef<std::string> Command);

} // namespace launchlint

#endif // LAUNCHLINT_LAUNCHLINT_CLANGD_SUBPROCESS_H
