//===- Text.cpp - Findings as Clang would print them ----------------------===//
//
// Each message is followed by its source line, a caret, and for a fix the text
// that goes there. Editors and people already know how to read this.
//
//===----------------------------------------------------------------------===//

#include "Report/Paths.h"
#include "Report/Report.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Unicode.h"
#include <algorithm>
#include <map>

using namespace llvm;

namespace launchlint {
namespace {

/// An edit as it shows under one source line.
struct Hint {
  unsigned Column;
  unsigned Length;
  StringRef Text;
};

class TextPrinter {
public:
  TextPrinter(SourceFiles &Files, bool Color, raw_ostream &OS)
      : Files(Files), Color(Color), OS(OS) {}

  void print(const ReportItem &Item);

private:
  void paint(StringRef Style, const Twine &Text) {
    if (Color)
      OS << "\033[" << Style << 'm' << Text << "\033[0m";
    else
      OS << Text;
  }
  void printHeading(const Location &Where, Severity Level, StringRef Message,
                    bool IsNote);
  void printSnippet(const Location &Where, ArrayRef<Hint> Hints = {});
  void printNote(const Location &Where, StringRef Message);
  void printFix(const Finding &F, const Fix &Remedy);

  SourceFiles &Files;
  bool Color;
  raw_ostream &OS;
  /// Where the last caret stood. Like Clang, we do not repeat it.
  Location LastShown;
};

} // namespace

static unsigned widthOf(StringRef Text) {
  int Width = sys::unicode::columnWidthUTF8(Text);
  return Width < 0 ? Text.size() : Width;
}

/// The start of a source line as a terminal shows it.
static std::string render(StringRef Bytes) {
  Bytes.consume_front("\xEF\xBB\xBF");
  std::string Shown;
  bool IsFirst = true;
  for (StringRef Part : split(Bytes, '\t')) {
    if (!std::exchange(IsFirst, false))
      Shown.append(8 - (widthOf(Shown) % 8), ' ');
    Shown += printable(Part);
  }
  return Shown;
}

/// The macro whose definition holds the line; empty if there is none.
static StringRef macroAt(const SourceText &Text, unsigned Line) {
  while (Line > 1 && Text.line(Line - 1).rtrim().ends_with("\\"))
    --Line;
  StringRef Rest = Text.line(Line);
  Rest.consume_front("\xEF\xBB\xBF");
  for (StringRef Word : {"#", "define"}) {
    Rest = Rest.ltrim();
    if (!Rest.consume_front(Word))
      return {};
  }
  return Rest.ltrim().take_while([](char C) { return isAlnum(C) || C == '_'; });
}

void TextPrinter::printHeading(const Location &Where, Severity Level,
                               StringRef Message, bool IsNote) {
  static constexpr StringLiteral Styles[] = {"1;36", "1;35", "1;31"};
  if (Where.isValid())
    paint("1", displayPath(Where.File) + ":" + Twine(Where.Line) + ":" +
                   Twine(Where.Column) + ": ");
  paint(Styles[static_cast<unsigned>(Level)], severityName(Level) + ": ");
  paint(IsNote ? "0" : "1", printable(Message));
  OS << '\n';
}

void TextPrinter::printSnippet(const Location &Where, ArrayRef<Hint> Hints) {
  constexpr size_t LongestLine = 4096;
  if (!Where.isValid() || (Where == LastShown && Hints.empty()))
    return;
  LastShown = Where;
  StringRef Line = Files.get(Where.File).line(Where.Line);
  if ((Line.empty() && Hints.empty()) || Line.size() > LongestLine)
    return;
  auto ColumnOf = [&](unsigned Column) {
    return widthOf(render(Line.take_front(Column - 1)));
  };

  std::string Marks(ColumnOf(Where.Column) + 1, ' ');
  std::string Insertions;
  for (const Hint &Change : Hints) {
    unsigned Begin = ColumnOf(Change.Column);
    unsigned End = ColumnOf(Change.Column + Change.Length);
    Marks.resize(std::max<size_t>(Marks.size(), End), ' ');
    for (unsigned I = Begin; I < End; ++I)
      Marks[I] = '~';
    unsigned Width = widthOf(Insertions);
    Insertions.append(Begin >= Width ? Begin - Width : 1, ' ');
    Insertions += render(Change.Text);
  }
  Marks[ColumnOf(Where.Column)] = '^';

  std::string Number = formatv("{0,5}", Where.Line);
  std::string Gutter = std::string(Number.size(), ' ') + " | ";
  OS << Number << " | " << render(Line) << '\n' << Gutter;
  paint("1;32", Marks);
  OS << '\n';
  if (StringRef Shown = StringRef(Insertions).rtrim(); !Shown.empty()) {
    OS << Gutter;
    paint("32", Shown);
    OS << '\n';
  }
}

void TextPrinter::printNote(const Location &Where, StringRef Message) {
  printHeading(Where, Severity::Note, Message, /*IsNote=*/true);
  printSnippet(Where);
}

void TextPrinter::printFix(const Finding &F, const Fix &Remedy) {
  std::string Message =
      (Remedy.Automatic ? "fix: " : "fix, on request: ") + Remedy.Description;
  // Like Clang, show edits only if each stays within a line.
  std::map<std::pair<std::string, unsigned>, std::vector<Hint>> ByLine;
  for (const Edit &Change : Remedy.Edits) {
    const SourceText &Text = Files.get(Change.File);
    auto [Line, Column] = Text.lineAndColumn(Change.Offset);
    if (StringRef(Change.Text).contains('\n') ||
        Text.lineAndColumn(Change.Offset + Change.Length).first != Line) {
      ByLine.clear();
      break;
    }
    ByLine[{Change.File, Line}].push_back({Column, Change.Length, Change.Text});
  }
  if (ByLine.empty())
    printHeading(F.Where, Severity::Note, Message, /*IsNote=*/true);
  for (auto &[Place, Hints] : ByLine) {
    sort(Hints, [](const Hint &A, const Hint &B) {
      return std::pair(A.Column, A.Length) < std::pair(B.Column, B.Length);
    });
    Location Where{Place.first, Place.second, Hints.front().Column};
    printHeading(Where, Severity::Note, Message, /*IsNote=*/true);
    printSnippet(Where, Hints);
    Message = "the fix also changes this line";
  }
}

void TextPrinter::print(const ReportItem &Item) {
  const Finding &F = Item.What;
  LastShown = {};
  printHeading(F.Where, F.Level, F.Message + " [" + Item.Kind->id() + "]",
               /*IsNote=*/false);
  printSnippet(F.Where);
  for (const Location &At : reverse(F.MacroLocations))
    if (StringRef Macro = macroAt(Files.get(At.File), At.Line); !Macro.empty())
      printNote(At, ("expanded from macro '" + Macro + "'").str());
  for (const Note &Detail : F.Notes)
    printNote(Detail.Where, Detail.Message);
  if (F.Remedy)
    printFix(F, *F.Remedy);
}

void printText(const Report &Outcome, SourceFiles &Files, bool Color,
               raw_ostream &OS) {
  TextPrinter Printer(Files, Color, OS);
  for (const ReportItem &Item : Outcome.Items)
    Printer.print(Item);
}

} // namespace launchlint
