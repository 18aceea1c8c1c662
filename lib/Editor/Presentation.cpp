//===- Presentation.cpp - Results as the protocol has them ----------------===//
//
// A place is counted in the editor's text where the file is open, and otherwise
// in the file on disk. The lint read the same.
//
//===----------------------------------------------------------------------===//

#include "Editor/Presentation.h"
#include "Config/Text.h"
#include "Parse/Chevrons.h"
#include "clang/Basic/CharInfo.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace launchlint {

namespace {

enum DiagnosticSeverity : uint8_t { AsError = 1, AsWarning, AsInformation };

class Presenter {
public:
  Presenter(StringRef File, const Client &Editor, OpenFiles Open)
      : File(File), Editor(Editor), Open(Open) {}

  json::Object run(const Results &Known) {
    for (const Finding *F : Known.findings())
      if (const Location *Place = placeIn(File, *F))
        add(*F, *Place);
    for (const Note &Fault : Known.own().Faults)
      Diagnostics.push_back(
          diagnostic(Fault.Where, AsError, "launchlint: " + Fault.Message));
    json::Array Hovers;
    for (const Hover &Next : Known.own().Hovers)
      Hovers.push_back(hover(Next));
    const OpenFile &Own = *Open(File);
    json::Object Params{{"uri", Own.Uri},
                        {"version", Own.Version},
                        {"text", utohexstr(xxh3_64bits(Own.Text.bytes()))},
                        {"diagnostics", std::move(Diagnostics)},
                        {"dialect", dialectLines(Own.Text)},
                        {"actions", std::move(Actions)},
                        {"hovers", std::move(Hovers)}};
    if (const std::string &Why = Known.own().Incomplete; !Why.empty())
      Params["problem"] = diagnostic({}, AsInformation,
                                     "launchlint: not analysed whole: " + Why);
    return Params;
  }

private:
  const SourceText &textOf(StringRef Path) {
    const OpenFile *Known = Open(Path);
    return Known ? Known->Text : Disk.get(Path);
  }

  std::string uriOf(StringRef Path) const {
    const OpenFile *Known = Open(Path);
    return Known ? Known->Uri : Editor.uriOf(Path);
  }

  json::Object range(StringRef Path, unsigned Offset, size_t Length) {
    return json::Object{
        {"start", Editor.positionOf(Offset, textOf(Path))},
        {"end", Editor.positionOf(Offset + Length, textOf(Path))}};
  }

  /// The word at a place, and with IsLaunch the brackets that follow it.
  json::Object range(const Location &Where, bool IsLaunch = false) {
    const SourceText &Text = textOf(Where.File);
    StringRef Rest =
        Text.line(Where.Line).substr(std::max(Where.Column, 1U) - 1);
    size_t Length =
        Rest.take_while([](char C) {
              return clang::isAsciiIdentifierContinue(C) || !isASCII(C);
            })
            .size();
    if (size_t End = Rest.split(';').first.find(">>>");
        IsLaunch && End != StringRef::npos)
      Length = End + 3;
    return range(Where.File, Text.offset(Where.Line, Where.Column),
                 std::max<size_t>(Length, !Rest.empty()));
  }

  /// A place in another file stands for the top of this one.
  json::Object diagnostic(const Location &Where, DiagnosticSeverity Level,
                          StringRef Message) {
    return json::Object{
        {"range",
         range(Where.File == File ? Where : Location{File.str(), 1, 1})},
        {"severity", static_cast<int>(Level)},
        {"source", "launchlint"},
        {"message", toUtf8(Message)}};
  }

  void add(const Finding &F, const Location &Place) {
    std::string Check = (CheckPrefix + checkInfo(F.Id).Name).str();
    std::string Message = F.Message + " [" + Check + "]";
    std::vector<Note> Notes;
    if (Place != F.Where)
      Notes.push_back({F.Where, "the finding stands here"});
    for (const Location &InMacro : reverse(F.MacroLocations))
      if (InMacro != F.Where)
        Notes.push_back({InMacro, "expanded from this macro"});
    append_range(Notes, F.Notes);
    std::optional<json::Object> Change =
        F.Remedy ? workspaceEdit(*F.Remedy) : std::nullopt;
    if (Change)
      Message += " (fix available)";
    else if (F.Remedy)
      Notes.push_back({Place, "run 'launchlint --fix --checks=" +
                                  checkInfo(F.Id).Name.str() + "' to " +
                                  F.Remedy->Description});

    json::Array Related;
    for (const Note &Step : Notes) {
      const Location &Where = Step.Where.isValid() ? Step.Where : Place;
      if (Editor.ShowsRelatedPlaces)
        Related.push_back(
            json::Object{{"location", json::Object{{"uri", uriOf(Where.File)},
                                                   {"range", range(Where)}}},
                         {"message", toUtf8(Step.Message)}});
      else
        Message +=
            ("\n" + sys::path::filename(Where.File) + ":" + Twine(Where.Line) +
             ":" + Twine(Where.Column) + ": note: " + Step.Message)
                .str();
    }
    json::Object Shown = diagnostic(Place,
                                    F.Level == Severity::Error  ? AsError
                                    : F.Level == Severity::Note ? AsInformation
                                                                : AsWarning,
                                    Message);
    if (Editor.ShowsRelatedPlaces)
      Shown["relatedInformation"] = std::move(Related);
    if (Change)
      addAction(*F.Remedy, std::move(*Change), Shown, Place);
    Diagnostics.push_back(std::move(Shown));
  }

  /// Nothing if the editor could not make all of it.
  std::optional<json::Object> workspaceEdit(const Fix &Remedy) {
    std::map<std::string, json::Array> ByFile;
    for (const Edit &Part : Remedy.Edits) {
      if (!json::isUTF8(Part.Text))
        return std::nullopt;
      ByFile[Part.File].push_back(
          json::Object{{"range", range(Part.File, Part.Offset, Part.Length)},
                       {"newText", Part.Text}});
    }
    json::Object Changes;
    json::Array Steps;
    for (auto &[Path, Edits] : ByFile) {
      const OpenFile *Known = Open(Path);
      if (!Known && !Disk.exists(Path)) {
        if (!Editor.CreatesFiles)
          return std::nullopt;
        Steps.push_back(json::Object{{"kind", "create"}, {"uri", uriOf(Path)}});
      }
      Changes[uriOf(Path)] = json::Array(Edits);
      json::Object Document{
          {"uri", uriOf(Path)},
          {"version", Known ? json::Value(Known->Version) : nullptr}};
      Steps.push_back(json::Object{{"textDocument", std::move(Document)},
                                   {"edits", std::move(Edits)}});
    }
    if (Editor.TakesDocumentChanges)
      return json::Object{{"documentChanges", std::move(Steps)}};
    return json::Object{{"changes", std::move(Changes)}};
  }

  void addAction(const Fix &Remedy, json::Object Change,
                 const json::Object &Shown, const Location &Place) {
    json::Object Action{{"title", toUtf8(Remedy.Description)}};
    if (Editor.TakesCodeActions) {
      Action["kind"] = "quickfix";
      Action["isPreferred"] = Remedy.Automatic;
      Action["diagnostics"] = json::Array{json::Object(Shown)};
      Action["edit"] = std::move(Change);
    } else {
      Action["command"] = "clangd.applyFix";
      Action["arguments"] = json::Array{std::move(Change)};
    }
    const SourceText &Text = textOf(File);
    Actions.push_back(
        json::Object{{"range", range(File, Text.offset(Place.Line, 1),
                                     Text.line(Place.Line).size())},
                     {"action", std::move(Action)}});
  }

  json::Object hover(const Hover &Next) {
    std::string Text = toUtf8(Next.Text);
    return json::Object{
        {"range", range(Next.Where, /*IsLaunch=*/true)},
        {"kind", Editor.ShowsMarkdown ? "markdown" : "plaintext"},
        {"value", Editor.ShowsMarkdown ? "```text\n" + Text + "```" : Text}};
  }

  /// Those with launch brackets that nvcc accepts and Clang does not.
  static json::Array dialectLines(const SourceText &Text) {
    json::Array Lines;
    std::string Joined = joinChevrons(Text.bytes()).value_or("");
    for (auto [Offset, C] : enumerate(Joined))
      if (C != Text.bytes()[Offset])
        Lines.push_back(Text.lineAndColumn(Offset).first - 1);
    return Lines;
  }

  StringRef File;
  const Client &Editor;
  OpenFiles Open;
  SourceFiles Disk;
  json::Array Diagnostics, Actions;
};

} // namespace

json::Object present(StringRef File, const Results &Known, const Client &Editor,
                     OpenFiles Open) {
  return Presenter(File, Editor, Open).run(Known);
}

} // namespace launchlint
