//===- Server.cpp - The lint behind launchlint-clangd ---------------------===//
//
// After an edit, what was known moves with the text and is sent at once, so
// that findings do not flicker. The lint of the new text follows.
//
//===----------------------------------------------------------------------===//

#include "Editor/Server.h"
#include "Commands/Paths.h"
#include "Config/Text.h"
#include "Editor/CommandFinder.h"
#include "Editor/LiveLint.h"
#include "Editor/Presentation.h"
#include "Editor/ProjectLint.h"
#include "Protocol/Messages.h"
#include "Support/Archive.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace launchlint {

namespace {

struct Document : OpenFile {
  /// As the editor spells it, and like Location::File.
  std::string Path, File;
  bool IsSaved = false;
  FileCommand Command;
  Results Known;
  std::unique_ptr<LiveLint> Lint;
  /// Orders the documents by their last use.
  uint64_t Used = 0;
  /// A result was dropped for a stale header, and nothing has been edited
  /// since.
  bool IsOnSecondTry = false;

  bool isLive() const { return Lint && Lint->isRunning(); }
};

class Server {
public:
  Server(Client Given, Channel &Proxy)
      : Editor(std::move(Given)), Proxy(Proxy), Commands(Editor) {}

  void run() {
    while (!Proxy.hasEnded()) {
      std::vector<Channel *> Channels{&Proxy};
      for (auto &[Uri, Doc] : Documents)
        if (Doc.isLive())
          Channels.push_back(&Doc.Lint->link());
      for (std::optional<Task> *Next : {&Project, &Translation})
        if (*Next)
          Channels.push_back(&(*Next)->link());
      Channel::exchange(Channels);
      while (std::optional<std::string> Body = Proxy.receive())
        handle(parseMessage(*Body));
      for (auto &[Uri, Doc] : Documents)
        pollLint(Doc);
      pollProject();
      pollTranslation();
    }
  }

private:
  void handle(const json::Object &Message) {
    StringRef Method = textOf(Message, {"method"});
    const json::Object &Params = asObject(memberOf(Message, {"params"}));
    const json::Object &Named = asObject(memberOf(Params, {"textDocument"}));
    if (Method == ClangdStarted)
      return Editor.readClangdsAnswer(Params);
    if (Method == "initialize")
      Editor.readInitialize(Params);
    if (Method == "initialize" || Method == "workspace/didChangeConfiguration")
      return configure(memberOf(
          Params,
          {Method == "initialize" ? "initializationOptions" : "settings",
           "compilationDatabaseChanges"}));
    if (Method == "workspace/didChangeWatchedFiles")
      return refreshAll();
    if (Method == "textDocument/didOpen")
      return open(Named);
    auto Found = Documents.find(textOf(Named, {"uri"}).str());
    if (Found == Documents.end())
      return;
    Document &Doc = Found->second;
    if (Method == "textDocument/didChange") {
      Doc.Version = Named.getInteger("version").value_or(0);
      change(Doc, listOf(Params, {"contentChanges"}));
    } else if (Method == "textDocument/didSave") {
      save(Doc);
    } else if (Method == "textDocument/didClose") {
      // Its changes may have been thrown away.
      replaceText(Doc, readFile(Doc.File).value_or(""));
      Documents.erase(Found);
      refreshAll();
    }
  }

  void configure(const json::Value &Changes) {
    Commands.addGiven(asObject(Changes));
    for (auto &[Uri, Doc] : Documents)
      if (asObject(Changes).get(Doc.Path))
        Doc.Command.ForClangd.clear();
    refreshAll();
  }

  void open(const json::Object &Named) {
    std::string Uri = textOf(Named, {"uri"}).str(), Path = Editor.pathOf(Uri);
    Documents.erase(Uri);
    if (Path.empty())
      return Proxy.notify(NewCommands, json::Object{{"opened", true}});
    Document &Doc = Documents[Uri];
    Doc.Uri = Uri;
    Doc.Version = Named.getInteger("version").value_or(0);
    Doc.Path = Path;
    Doc.File = canonicalPath("", Path);
    Doc.Text = SourceText(readFile(Doc.File).value_or(""));
    Doc.IsSaved = true;
    Doc.Used = ++Clock;
    replaceText(Doc, textOf(Named, {"text"}).str());
    findCommand(Doc, /*IsOpening=*/true);
    restart(Doc);
    publish(Doc);
    if (!Project)
      startProject(Doc, /*WasSaved=*/false);
  }

  void change(Document &Doc, const json::Array &Changes) {
    for (const json::Value &Next : Changes) {
      const json::Object &Change = asObject(Next);
      std::string Text = textOf(Change, {"text"}).str();
      if (const json::Object *Range = Change.getObject("range")) {
        auto OffsetOf = [&](StringRef End) {
          return Editor.offsetOf(asObject(memberOf(*Range, {End})), Doc.Text);
        };
        StringRef Old = Doc.Text.bytes();
        Text = (Old.take_front(OffsetOf("start")) + Text +
                Old.drop_front(OffsetOf("end")))
                   .str();
      }
      replaceText(Doc, std::move(Text));
    }
    Doc.Used = ++Clock;
    // The lint starts before it is known that nothing else has changed.
    bool GoesOn = Doc.Lint && Doc.Lint->update(Doc.Text.bytes().str());
    findCommand(Doc);
    if (!GoesOn || !holds(Doc, /*CheckAllHeaders=*/false))
      restart(Doc);
    publish(Doc);
  }

  void replaceText(Document &Doc, std::string Text) {
    if (Text == Doc.Text.bytes())
      return;
    LineChange Change = compareLines(Doc.File, Doc.Text.bytes(), Text);
    Doc.Text = SourceText(std::move(Text));
    Doc.IsSaved = false;
    if (Project)
      SinceProject.push_back(Change);
    for (auto &[Uri, Other] : Documents) {
      Other.IsOnSecondTry = false;
      if (Other.Known.follow(Change) && &Other != &Doc)
        publish(Other);
    }
  }

  void save(Document &Doc) {
    refreshAll();
    startProject(Doc, /*WasSaved=*/true);
  }

  /// Another program may have changed a file that the editor has not reloaded.
  void compareWithDisk() {
    for (auto &[Uri, Doc] : Documents)
      Doc.IsSaved = readFile(Doc.File) == Doc.Text.bytes();
  }

  /// Lints again the files whose commands or headers have changed.
  void refreshAll() {
    compareWithDisk();
    for (auto &[Uri, Doc] : Documents) {
      std::string Before = toBytes(Doc.Command.Work);
      findCommand(Doc);
      if (Doc.Lint ? holds(Doc, /*CheckAllHeaders=*/true)
                   : Before == toBytes(Doc.Command.Work))
        continue;
      restart(Doc);
      publish(Doc);
    }
  }

  void findCommand(Document &Doc, bool IsOpening = false) {
    FileCommand Old = std::exchange(Doc.Command, Commands.find(Doc.Path));
    const json::Object &Change = Doc.Command.ForClangd;
    json::Object Params;
    if (!Change.empty() && Change != Old.ForClangd && json::isUTF8(Doc.Path))
      Params["changes"] = json::Object{{Doc.Path, json::Object(Change)}};
    if (IsOpening)
      Params["opened"] = true;
    if (!Params.empty())
      Proxy.notify(NewCommands, std::move(Params));
  }

  FileOverlay unsavedFiles(const Document *Except = nullptr) const {
    FileOverlay Unsaved;
    for (const auto &[Uri, Doc] : Documents)
      if (!Doc.IsSaved && &Doc != Except)
        Unsaved[Doc.File] = Doc.Text.bytes().str();
    return Unsaved;
  }

  bool holds(const Document &Doc, bool CheckAllHeaders) const {
    return Doc.Lint->holds(Doc.Command.Work, unsavedFiles(&Doc),
                           CheckAllHeaders);
  }

  void restart(Document &Doc) {
    Doc.Lint.reset();
    const Job &Work = Doc.Command.Work;
    if (!Work.IsCuda || !Work.Problem.empty()) {
      FileLint None;
      if (!Work.Problem.empty())
        None.Faults.push_back({{}, Work.Problem});
      return Doc.Known.setOwn(std::move(None));
    }
    FileOverlay Overlay = unsavedFiles();
    Overlay[Doc.File] = Doc.Text.bytes().str();
    Doc.Lint = std::make_unique<LiveLint>(Work, std::move(Overlay));
  }

  /// Each holds a whole syntax tree.
  void stopIdleParsers() {
    constexpr size_t MaxIdle = 4;
    std::vector<Document *> Idle;
    for (auto &[Uri, Doc] : Documents)
      if (Doc.isLive() && !Doc.Lint->isBusy())
        Idle.push_back(&Doc);
    llvm::sort(Idle,
               [](Document *A, Document *B) { return A->Used > B->Used; });
    for (size_t I = MaxIdle; I < Idle.size(); ++I)
      Idle[I]->Lint->stop();
  }

  void pollLint(Document &Doc) {
    if (!Doc.isLive())
      return;
    Expected<std::optional<FileLint>> Got = Doc.Lint->poll();
    if (!Got) {
      FileLint None;
      None.Incomplete = "the lint of '" + sys::path::filename(Doc.File).str() +
                        "'" + toString(Got.takeError());
      fail(None.Incomplete);
      Doc.Known.setOwn(std::move(None));
    } else if (*Got) {
      // Its places in a header that has changed meanwhile would be wrong.
      if (!holds(Doc, /*CheckAllHeaders=*/false) &&
          !std::exchange(Doc.IsOnSecondTry, true))
        return restart(Doc);
      Doc.Known.setOwn(std::move(**Got));
    } else {
      if (Doc.Lint->isSpent())
        restart(Doc);
      return;
    }
    publish(Doc);
    stopIdleParsers();
  }

  void fail(const std::string &What) {
    Proxy.notify(LintFailed,
                 json::Object{{"message", toUtf8(What) + "; clangd goes on"}});
  }

  void startProject(const Document &Doc, bool WasSaved) {
    if (Editor.Saving == OnSave::Nothing ||
        (Doc.Command.Database.empty() && !(WasSaved && Doc.Lint)))
      return;
    compareWithDisk();
    ProjectRequest Request{Doc.Command.Database,
                           Doc.Command.Work,
                           Doc.File,
                           {},
                           unsavedFiles(),
                           WasSaved,
                           WasSaved && Editor.Saving == OnSave::Parse};
    for (const auto &[Uri, Other] : Documents)
      Request.OpenFiles.push_back(Other.File);
    SinceProject.clear();
    Project.emplace(Task::Least, /*Seconds=*/0,
                    [&](Channel &Link) { lintProject(Request, Link); });
  }

  void pollProject() {
    if (!Project)
      return;
    while (std::optional<std::string> Body = Project->link().receive())
      take(fromBytes<ProjectAnswer>(*Body).value_or(ProjectAnswer()));
    if (!Project->link().hasEnded())
      return;
    if (std::string Why = Project->outcome(); !Why.empty())
      fail("the lint of the project" + Why);
    Project.reset();
  }

  void take(const ProjectAnswer &Answer) {
    if (!Answer.Failure.empty())
      fail(Answer.Failure);
    for (auto &[Uri, Doc] : Documents) {
      if (!is_contained(Answer.Covered, Doc.File))
        continue;
      Doc.Known.setFromProject(Answer.Findings, SinceProject, Answer.IsWhole);
      publish(Doc);
    }
  }

  /// clangd's index covers the files that are not open too.
  void pollTranslation() {
    if (!Translation) {
      std::vector<std::string> Databases = Commands.takeNewDatabases();
      if (Databases.empty() || !Editor.IndexesProject)
        return;
      Translation.emplace(Task::Less, /*Seconds=*/0, [&](Channel &Link) {
        for (const std::string &Database : Databases)
          Link.sendJson(
              json::Object{{"changes", Commands.commandsOf(Database)}});
      });
    }
    while (std::optional<std::string> Body = Translation->link().receive()) {
      json::Object Params = parseMessage(*Body);
      if (json::Object *Changes = Params.getObject("changes"))
        for (const auto &[Uri, Doc] : Documents)
          Changes->erase(Doc.Path);
      Proxy.notify(NewCommands, std::move(Params));
    }
    if (Translation->link().hasEnded())
      Translation.reset();
  }

  void publish(const Document &Doc) {
    json::Object Params =
        present(Doc.File, Doc.Known, Editor, [&](StringRef File) {
          const OpenFile *Found = File == Doc.File ? &Doc : nullptr;
          for (const auto &[Uri, Other] : Documents)
            if (!Found && Other.File == File)
              Found = &Other;
          return Found;
        });
    bool IsDone = !Doc.Lint || !Doc.Lint->isBusy();
    Params["done"] = IsDone;
    Params["parses"] =
        IsDone && Doc.Known.own().Parses && Doc.Command.OverrulesClangd;
    Proxy.notify(NewResults, std::move(Params));
  }

  Client Editor;
  Channel &Proxy;
  CommandFinder Commands;
  /// By their URIs.
  std::map<std::string, Document> Documents;
  uint64_t Clock = 0;
  std::optional<Task> Project, Translation;
  /// The edits that the lint of the project has not seen.
  std::vector<LineChange> SinceProject;
};

} // namespace

void serve(Client Editor, Channel &Proxy) {
  Server(std::move(Editor), Proxy).run();
}

} // namespace launchlint
