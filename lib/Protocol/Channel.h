//===- Channel.h - Messages to and from another process -------------------===//
//
// A message is framed as in the Language Server Protocol. Nothing here waits
// for the other side unless asked to, so a process that hangs stops no other.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_PROTOCOL_CHANNEL_H
#define LAUNCHLINT_PROTOCOL_CHANNEL_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/JSON.h"
#include <optional>
#include <string>

namespace launchlint {

class Channel {
public:
  /// Owns both files, which may be one socket.
  Channel(int In, int Out);
  Channel(const Channel &) = delete;
  Channel &operator=(const Channel &) = delete;
  ~Channel();

  void send(llvm::StringRef Body);
  void sendJson(llvm::json::Object Message);
  void notify(llvm::StringRef Method, llvm::json::Object Params);
  /// Waits until all that was sent is written, or cannot be.
  void flush();
  /// Closes the way out, once all that was sent is written.
  void hangUp();

  /// The next message that has arrived whole.
  std::optional<std::string> receive();
  /// Waits for one; nothing once the other side has gone.
  std::optional<std::string> await();
  /// Whether nothing more will arrive.
  bool hasEnded() const { return Ended; }

  /// Reads and writes what can be, after waiting until there is something, for
  /// at most so long if that is not negative.
  static void exchange(llvm::ArrayRef<Channel *> Channels,
                       int Milliseconds = -1);

private:
  void read();
  void write();

  int In, Out;
  int FlagsOfOut;
  std::string Arrived, Unwritten;
  size_t Written = 0;
  bool Ended, HangsUp = false;
};

/// Empty unless the text is a JSON object.
llvm::json::Object parseMessage(llvm::StringRef Body);

/// The member at the end of a path of objects; null if there is none.
const llvm::json::Value &memberOf(const llvm::json::Object &Root,
                                  llvm::ArrayRef<llvm::StringRef> Path);
/// Empty if it is no string.
llvm::StringRef textOf(const llvm::json::Object &Root,
                       llvm::ArrayRef<llvm::StringRef> Path);
/// Empty if it is no array.
const llvm::json::Array &listOf(const llvm::json::Object &Root,
                                llvm::ArrayRef<llvm::StringRef> Path);
/// Empty if it is no object.
const llvm::json::Object &asObject(const llvm::json::Value &Value);

} // namespace launchlint

#endif // LAUNCHLINT_PROTOCOL_CHANNEL_H
