//===- Proxy.cpp - Between the editor, clangd and the lint ----------------===//
//
// Only a file that is being opened holds clangd up, until its command has been
// translated: clangd would otherwise parse it twice, and first with errors. The
// lint in turn is held up while a completion needs the processor.
//
//===----------------------------------------------------------------------===//

#include "Proxy.h"
#include "Merger.h"
#include "Protocol/Messages.h"
#include "Protocol/Uri.h"
#include "llvm/ADT/StringMap.h"
#include <chrono>
#include <deque>

using namespace llvm;

namespace launchlint {

void showError(Channel &Editor, const Twine &Text) {
  std::string Message = Text.str();
  errs() << Message << '\n';
  Editor.notify(
      "window/showMessage",
      json::Object{{"type", 1},
                   {"message",
                    json::isUTF8(Message) ? Message : json::fixUTF8(Message)}});
}

namespace {

constexpr StringLiteral Publish = "textDocument/publishDiagnostics";

class Proxy {
public:
  Proxy(Channel &Editor, Channel &Clangd, Channel &Lint)
      : Editor(Editor), Clangd(Clangd), Lint(Lint) {}

  void run() {
    while (!Clangd.hasEnded()) {
      Channel::exchange({&Editor, &Clangd, &Lint}, millisecondsToWait());
      while (std::optional<std::string> Body = Editor.receive())
        fromEditor(std::move(*Body));
      while (std::optional<std::string> Body = Lint.receive())
        fromLint(parseMessage(*Body));
      while (std::optional<std::string> Body = Clangd.receive())
        fromClangd(*Body);
      if (Lint.hasEnded() && std::exchange(HasLint, false))
        loseLint();
      release();
      releaseToLint();
      if (Editor.hasEnded() && Held.empty())
        Clangd.hangUp();
    }
    Editor.flush();
  }

private:
  using Clock = std::chrono::steady_clock;

  struct HeldMessage {
    std::string Body;
    /// The number of files that had been opened, with this message.
    unsigned Opened = 0;
    Clock::time_point Since = Clock::now();
  };

  /// Negative unless a message is held.
  int millisecondsToWait() const {
    constexpr int AtATime = 100;
    if (!ForLint.empty() && Completing.empty())
      return 1;
    return Held.empty() && ForLint.empty() ? -1 : AtATime;
  }

  void release() {
    constexpr std::chrono::seconds Patience(5);
    for (; !Held.empty() && (Held.front().Opened <= Translated || !HasLint ||
                             Clock::now() > Held.front().Since + Patience);
         Held.pop_front()) {
      Translated = std::max(Translated, Held.front().Opened);
      Clangd.send(Held.front().Body);
    }
  }

  /// An editor asks for a completion right after the edit that calls for it.
  void releaseToLint() {
    using std::chrono::milliseconds;
    milliseconds Delay(Completing.empty() ? 4 : 500);
    for (; !ForLint.empty() && Clock::now() > ForLint.front().Since + Delay;
         ForLint.pop_front())
      Lint.send(ForLint.front().Body);
  }

  static std::string keyOf(const json::Value &Id) {
    std::string Key;
    raw_string_ostream(Key) << Id;
    return Key;
  }

  void fromEditor(std::string Body) {
    json::Object Message = parseMessage(Body);
    StringRef Method = textOf(Message, {"method"});
    Opened += Method == "textDocument/didOpen";
    Held.push_back({Body, Opened});
    release();

    const json::Object &Document =
        asObject(memberOf(Message, {"params", "textDocument"}));
    StringRef Uri = textOf(Document, {"uri"});
    if (Method == "textDocument/didOpen" || Method == "textDocument/didClose")
      Documents.erase(Uri);
    if (Method == "textDocument/didOpen" || Method == "textDocument/didChange")
      Documents[Uri].edited(Document.getInteger("version").value_or(0));
    if (Method == "initialize" || Method.contains("/did"))
      ForLint.push_back({Body});
    if (Method == "textDocument/completion")
      Completing = keyOf(memberOf(Message, {"id"}));
    if (is_contained(
            {"initialize", "textDocument/codeAction", "textDocument/hover"},
            Method))
      Requests[keyOf(memberOf(Message, {"id"}))] = Message;
    else if (Method == "textDocument/didChange")
      dropRequestsAbout(Uri);
  }

  /// Their positions are in a text that the lint no longer has.
  void dropRequestsAbout(StringRef Uri) {
    for (auto It = Requests.begin(); It != Requests.end();)
      It = textOf(It->second, {"params", "textDocument", "uri"}) == Uri
               ? Requests.erase(It)
               : std::next(It);
  }

  void fromClangd(StringRef Body) {
    // Completions are large, so they are not parsed. clangd sorts the keys.
    if (!Completing.empty() &&
        Body.take_front(1000).contains("\"id\":" + Completing + ",")) {
      Completing.clear();
      // The editor has yet to read and show it.
      for (HeldMessage &Waiting : ForLint)
        Waiting.Since = Clock::now();
    }
    if (Requests.empty() && !Body.contains(Publish))
      return Editor.send(Body);
    json::Object Message = parseMessage(Body);
    if (textOf(Message, {"method"}) == Publish
            ? amendDiagnostics(Message)
            : !Message.get("method") && amendReply(Message))
      return Editor.sendJson(std::move(Message));
    Editor.send(Body);
  }

  /// clangd spells a URI in its own way.
  Merger *findDocument(StringRef Uri) {
    for (auto &Entry : Documents)
      if (decodeUri(Entry.first()) == decodeUri(Uri))
        return &Entry.second;
    return nullptr;
  }

  bool amendDiagnostics(json::Object &Message) {
    Merger *Document = findDocument(textOf(Message, {"params", "uri"}));
    // Without a version, it clears those of a file that was closed.
    if (!Document || !memberOf(Message, {"params", "version"}).getAsInteger())
      return false;
    Message["params"] =
        Document->onDiagnostics(std::move(*Message.getObject("params")));
    return true;
  }

  bool amendReply(json::Object &Reply) {
    auto Asked = Requests.extract(keyOf(memberOf(Reply, {"id"})));
    json::Value *Result = Reply.get("result");
    if (!Asked || !Result)
      return false;
    StringRef Method = textOf(Asked.mapped(), {"method"});
    if (Method == "initialize")
      Lint.notify(ClangdStarted, asObject(*Result));
    const json::Object &Params = asObject(memberOf(Asked.mapped(), {"params"}));
    auto Document = Documents.find(textOf(Params, {"textDocument", "uri"}));
    if (Document == Documents.end())
      return false;
    if (Method == "textDocument/hover")
      Document->second.addHover(Params, *Result);
    else
      Document->second.addActions(Params, *Result);
    return true;
  }

  void fromLint(json::Object Message) {
    StringRef Method = textOf(Message, {"method"});
    json::Object *Params = Message.getObject("params");
    if (!Params)
      return;
    if (Method == LintFailed)
      return tellOnce(textOf(*Params, {"message"}));
    if (Method == NewCommands)
      return takeCommands(*Params);
    auto Document = Documents.find(textOf(*Params, {"uri"}));
    if (Document == Documents.end())
      return;
    Document->second.onResults(std::move(*Params));
    publish(Document->second);
  }

  void takeCommands(const json::Object &Params) {
    const json::Value &Changes = memberOf(Params, {"changes"});
    if (!asObject(Changes).empty())
      Clangd.notify(
          "workspace/didChangeConfiguration",
          json::Object{{"settings", json::Object{{"compilationDatabaseChanges",
                                                  Changes}}}});
    if (Params.get("opened"))
      Translated = std::max(Translated, ++Answered);
  }

  void publish(Merger &Document) {
    if (std::optional<json::Object> Params = Document.diagnostics())
      Editor.notify(Publish, std::move(*Params));
  }

  void tellOnce(const Twine &Text) {
    if (!std::exchange(HasTold, true))
      showError(Editor, "launchlint: " + Text);
  }

  void loseLint() {
    if (Editor.hasEnded())
      return;
    // This is news even after a failure on one file.
    showError(Editor, "launchlint: the lint has stopped, and clangd goes on "
                      "without it; restart the language server to get "
                      "findings again");
    for (auto &Entry : Documents) {
      Entry.second.forgetResults();
      publish(Entry.second);
    }
  }

  Channel &Editor, &Clangd, &Lint;
  bool HasLint = true, HasTold = false;
  StringMap<Merger> Documents;
  /// Those whose replies are added to, by their ids.
  std::map<std::string, json::Object> Requests;
  std::deque<HeldMessage> Held, ForLint;
  /// The id of the last completion, until it is answered.
  std::string Completing;
  /// How many files the editor has opened, how many of them the lint has
  /// answered, and how many clangd may see.
  unsigned Opened = 0, Answered = 0, Translated = 0;
};

} // namespace

int runProxy(Channel &Editor, Subprocess &Clangd, Subprocess &Lint) {
  Proxy(Editor, Clangd.link(), Lint.link()).run();
  Lint.stop();
  Lint.wait();
  return Clangd.wait();
}

} // namespace launchlint
