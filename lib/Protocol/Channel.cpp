//===- Channel.cpp - Messages to and from another process -----------------===//
//
// What cannot be written is dropped. A program that writes to a pipe, and not
// to a socket, must ignore SIGPIPE.
//
//===----------------------------------------------------------------------===//

#include "Protocol/Channel.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

using namespace llvm;

namespace launchlint {

Channel::Channel(int In, int Out)
    : In(In), Out(Out), FlagsOfOut(fcntl(Out, F_GETFL)), Ended(In < 0) {
  fcntl(Out, F_SETFL, FlagsOfOut | O_NONBLOCK);
}

Channel::~Channel() {
  // A terminal is shared with the shell.
  fcntl(Out, F_SETFL, FlagsOfOut);
  close(In);
  if (Out != In)
    close(Out);
}

void Channel::send(StringRef Body) {
  Unwritten += "Content-Length: " + utostr(Body.size()) + "\r\n\r\n";
  Unwritten += Body;
  write();
}

void Channel::sendJson(json::Object Message) {
  Message["jsonrpc"] = "2.0";
  std::string Body;
  raw_string_ostream(Body) << json::Value(std::move(Message));
  send(Body);
}

void Channel::notify(StringRef Method, json::Object Params) {
  sendJson(json::Object{{"method", Method}, {"params", std::move(Params)}});
}

void Channel::write() {
  while (Written != Unwritten.size()) {
    StringRef Rest = StringRef(Unwritten).drop_front(Written);
    ssize_t Size = sys::RetryAfterSignal(-1, [&] {
      return In == Out ? ::send(Out, Rest.data(), Rest.size(), MSG_NOSIGNAL)
                       : ::write(Out, Rest.data(), Rest.size());
    });
    if (Size < 0 && errno == EAGAIN)
      return;
    if (Size < 0)
      break;
    Written += Size;
  }
  Unwritten.clear();
  Written = 0;
  if (HangsUp && Out >= 0)
    close(std::exchange(Out, -1));
}

void Channel::flush() {
  while (!Unwritten.empty())
    exchange(this);
}

void Channel::hangUp() {
  HangsUp = true;
  write();
}

void Channel::read() {
  char Chunk[1 << 16];
  ssize_t Size = sys::RetryAfterSignal(-1, ::read, In, +Chunk, sizeof(Chunk));
  if (Size > 0)
    Arrived.append(Chunk, Size);
  else if (Size == 0 || errno != EAGAIN)
    Ended = true;
}

std::optional<std::string> Channel::receive() {
  size_t Length = 0;
  for (StringRef Rest = Arrived; Rest.contains('\n');) {
    StringRef Line;
    std::tie(Line, Rest) = Rest.split('\n');
    if (Line.consume_front_insensitive("Content-Length:")) {
      to_integer(Line.trim(), Length, 10);
    } else if (Line.trim().empty() && Length) {
      if (Rest.size() < Length)
        break;
      std::string Body = Rest.take_front(Length).str();
      Arrived.erase(0, Arrived.size() - Rest.size() + Length);
      return Body;
    }
  }
  return std::nullopt;
}

std::optional<std::string> Channel::await() {
  std::optional<std::string> Body;
  while (!(Body = receive()) && !Ended)
    exchange(this);
  return Body;
}

void Channel::exchange(ArrayRef<Channel *> Channels, int Milliseconds) {
  // poll fails if it gets more entries than the process may have files.
  SmallVector<pollfd, 16> Files;
  SmallVector<Channel *, 16> Owners;
  for (Channel *Next : Channels)
    for (auto [File, Event] :
         {std::pair<int, short>(Next->Ended ? -1 : Next->In, POLLIN),
          {Next->Unwritten.empty() ? -1 : Next->Out, POLLOUT}}) {
      if (File < 0)
        continue;
      if (Files.empty() || Files.back().fd != File) {
        Files.push_back({File, 0, 0});
        Owners.push_back(Next);
      }
      Files.back().events = static_cast<short>(Files.back().events | Event);
    }
  if (poll(Files.data(), Files.size(), Milliseconds) <= 0)
    return;
  for (auto [File, Next] : zip(Files, Owners)) {
    if ((File.events & POLLIN) && (File.revents & ~POLLOUT))
      Next->read();
    if ((File.events & POLLOUT) && (File.revents & ~POLLIN))
      Next->write();
  }
}

json::Object parseMessage(StringRef Body) {
  json::Value Parsed = expectedToOptional(json::parse(Body)).value_or(nullptr);
  json::Object *Message = Parsed.getAsObject();
  return Message ? std::move(*Message) : json::Object();
}

const json::Object &asObject(const json::Value &Value) {
  static const json::Object None;
  const json::Object *Found = Value.getAsObject();
  return Found ? *Found : None;
}

const json::Value &memberOf(const json::Object &Root,
                            ArrayRef<StringRef> Path) {
  static const json::Value None = nullptr;
  const json::Value *Found = Root.get(Path.front());
  if (!Found || Path.size() == 1)
    return Found ? *Found : None;
  return memberOf(asObject(*Found), Path.drop_front());
}

StringRef textOf(const json::Object &Root, ArrayRef<StringRef> Path) {
  return memberOf(Root, Path).getAsString().value_or("");
}

const json::Array &listOf(const json::Object &Root, ArrayRef<StringRef> Path) {
  static const json::Array None;
  const json::Array *Found = memberOf(Root, Path).getAsArray();
  return Found ? *Found : None;
}

} // namespace launchlint
