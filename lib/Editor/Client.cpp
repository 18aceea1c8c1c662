//===- Client.cpp - What the editor and its clangd are like ---------------===//
//
// clangd judges its own arguments, so only ours can be wrong here.
//
//===----------------------------------------------------------------------===//

#include "Editor/Client.h"
#include "Commands/Paths.h"
#include "Config/Text.h"
#include "Protocol/Channel.h"
#include "Protocol/Uri.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace launchlint {

Error Client::readArguments(ArrayRef<std::string> Arguments) {
  for (StringRef Word : Arguments) {
    auto [Name, Value] = Word.ltrim('-').split('=');
    bool IsOn = Value != "0" && !Value.equals_insensitive("false");
    if (Name == "compile-commands-dir" && !Value.empty()) {
      DatabaseDirectory = absolutePath("", Value);
    } else if (Name == "enable-config") {
      ReadsConfig = IsOn;
    } else if (Name == "background-index") {
      IndexesProject = IsOn;
    } else if (Name == "path-mappings") {
      for (StringRef Pair : split(Value, ','))
        Mappings.emplace_back(Pair.split('=').first.rtrim('/'),
                              Pair.split('=').second.rtrim('/'));
    } else if (Name.starts_with("launchlint-")) {
      auto Chosen = StringSwitch<std::optional<OnSave>>(Value)
                        .Case("parse", OnSave::Parse)
                        .Case("cache", OnSave::UseCache)
                        .Case("nothing", OnSave::Nothing)
                        .Default(std::nullopt);
      if (Name != "launchlint-on-save" || !Chosen)
        return createStringError("'" + Word +
                                 "' is not understood; the options are "
                                 "--launchlint-clangd=PATH and "
                                 "--launchlint-on-save=parse|cache|nothing");
      Saving = *Chosen;
    }
  }
  return Error::success();
}

void Client::readInitialize(const json::Object &Params) {
  const json::Object &Options =
      asObject(memberOf(Params, {"initializationOptions"}));
  if (StringRef Path = textOf(Options, {"compilationDatabasePath"});
      !Path.empty())
    DatabaseDirectory = absolutePath("", Path);
  for (const json::Value &Flag : listOf(Options, {"fallbackFlags"}))
    FallbackFlags.emplace_back(Flag.getAsString().value_or(""));

  const json::Object &Text =
      asObject(memberOf(Params, {"capabilities", "textDocument"}));
  const json::Object &Edits = asObject(
      memberOf(Params, {"capabilities", "workspace", "workspaceEdit"}));
  ShowsRelatedPlaces =
      memberOf(Text, {"publishDiagnostics", "relatedInformation"}) == true;
  TakesCodeActions =
      memberOf(Text, {"codeAction", "codeActionLiteralSupport"}) != nullptr;
  // Older versions of clangd's command for fixes know only plain changes.
  TakesDocumentChanges =
      TakesCodeActions && memberOf(Edits, {"documentChanges"}) == true;
  CreatesFiles = TakesDocumentChanges &&
                 is_contained(listOf(Edits, {"resourceOperations"}),
                              json::Value("create"));
  const json::Array &Formats = listOf(Text, {"hover", "contentFormat"});
  ShowsMarkdown = !Formats.empty() && Formats.front() == "markdown";
}

void Client::readClangdsAnswer(const json::Object &Result) {
  for (StringRef Name : {textOf(Result, {"offsetEncoding"}),
                         textOf(Result, {"capabilities", "positionEncoding"})})
    if (Name.consume_front("utf-"))
      to_integer(Name, ColumnUnit);
}

std::string Client::pathOf(StringRef Uri) const {
  std::string Path = pathOfUri(Uri);
  for (const auto &[There, Here] : Mappings)
    if (isWithin(Path, There))
      return Here + Path.substr(There.size());
  return Path;
}

std::string Client::uriOf(StringRef Path) const {
  for (const auto &[There, Here] : Mappings)
    if (isWithin(Path, Here))
      return uriOfPath(There + Path.drop_front(Here.size()).str());
  return uriOfPath(Path);
}

/// How many units a byte of UTF-8 adds to a column.
static unsigned unitsOf(unsigned char Byte, unsigned Unit) {
  return Unit == 8 ? 1 : ((Byte & 0xC0) != 0x80) + (Unit == 16 && Byte >= 0xF0);
}

unsigned Client::offsetOf(const json::Object &Position,
                          const SourceText &Text) const {
  unsigned Line = Position.getInteger("line").value_or(0) + 1;
  int64_t Left = Position.getInteger("character").value_or(0);
  StringRef Before = Text.line(Line).take_while(
      [&](char Byte) { return (Left -= unitsOf(Byte, ColumnUnit)) >= 0; });
  return Text.offset(Line, 1) + Before.size();
}

json::Object Client::positionOf(unsigned Offset, const SourceText &Text) const {
  auto [Line, Column] = Text.lineAndColumn(Offset);
  StringRef Before = Text.line(Line).take_front(Column - 1);
  // An editor that opens the file hides its byte order mark.
  Before.consume_front("\xEF\xBB\xBF");
  unsigned Units = 0;
  for (char Byte : toUtf8(Before))
    Units += unitsOf(Byte, ColumnUnit);
  return json::Object{{"line", Line - 1}, {"character", Units}};
}

} // namespace launchlint
