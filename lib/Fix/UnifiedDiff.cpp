//===- UnifiedDiff.cpp - A change as a patch ------------------------------===//
//
// Lines are compared by Myers's algorithm, whose cost grows with the size of
// the change. They keep their line ends, so CR LF survives the patch.
//
//===----------------------------------------------------------------------===//

#include "Fix/UnifiedDiff.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include <vector>

using namespace llvm;

namespace launchlint {
namespace {

constexpr size_t ContextLines = 3;

struct DiffLine {
  /// ' ', '-' or '+'.
  char Mark;
  StringRef Text;
};

std::vector<StringRef> splitLines(StringRef Text) {
  std::vector<StringRef> Lines;
  while (!Text.empty()) {
    Lines.push_back(
        Text.take_front(std::min(Text.find('\n'), Text.size()) + 1));
    Text = Text.drop_front(Lines.back().size());
  }
  return Lines;
}

std::vector<DiffLine> compare(ArrayRef<StringRef> Old,
                              ArrayRef<StringRef> New) {
  // Reach[D][I]: how far into Old a path gets with D changes, I of them
  // removals.
  std::vector<std::vector<size_t>> Reach;
  auto ByAdding = [&](size_t D, size_t I) {
    return I == 0 || (I < D && Reach[D - 1][I - 1] < Reach[D - 1][I]);
  };
  auto Start = [&](size_t D, size_t I) -> size_t {
    if (D == 0)
      return 0;
    return ByAdding(D, I) ? Reach[D - 1][I] : Reach[D - 1][I - 1] + 1;
  };
  size_t Removals = 0;
  for (bool Done = false; !Done;) {
    size_t D = Reach.size();
    Reach.emplace_back(D + 1);
    for (size_t I = 0; I <= D && !Done; ++I) {
      size_t X = Start(D, I);
      size_t Y = X + D - 2 * I;
      while (X < Old.size() && Y < New.size() && Old[X] == New[Y])
        ++X, ++Y;
      Reach[D][I] = X;
      Done = X == Old.size() && Y == New.size();
      Removals = I;
    }
  }
  std::vector<DiffLine> Lines;
  for (size_t D = Reach.size(), I = Removals; D--;) {
    size_t X = Start(D, I);
    for (size_t Same = Reach[D][I]; Same > X; --Same)
      Lines.push_back({' ', Old[Same - 1]});
    if (D == 0)
      break;
    if (ByAdding(D, I)) {
      Lines.push_back({'+', New[X + D - 2 * I - 1]});
    } else {
      Lines.push_back({'-', Old[X - 1]});
      --I;
    }
  }
  std::reverse(Lines.begin(), Lines.end());
  return Lines;
}

/// Quotes a name as git does.
void printName(StringRef Prefix, StringRef Name, raw_ostream &OS) {
  if (Name.starts_with("/"))
    Prefix = "";
  auto IsSpecial = [](char C) {
    return static_cast<unsigned char>(C) < ' ' || C == '"' || C == '\\';
  };
  if (none_of(Name, IsSpecial)) {
    OS << Prefix << Name << (Name.contains(' ') ? "\t\n" : "\n");
    return;
  }
  OS << '"' << Prefix;
  for (char C : Name) {
    if (IsSpecial(C))
      OS << format("\\%03o", C);
    else
      OS << C;
  }
  OS << "\"\n";
}

} // namespace

void printUnifiedDiff(StringRef Name, std::optional<StringRef> Before,
                      StringRef After, raw_ostream &OS) {
  OS << "--- ";
  printName("a/", Before ? Name : "/dev/null", OS);
  OS << "+++ ";
  printName("b/", Name, OS);
  std::vector<DiffLine> All =
      compare(splitLines(Before.value_or("")), splitLines(After));
  auto IsChange = [](const DiffLine &Line) { return Line.Mark != ' '; };
  size_t OldLine = 0;
  size_t NewLine = 0;
  for (ArrayRef<DiffLine> Rest = All; any_of(Rest, IsChange);) {
    size_t Same = Rest.take_until(IsChange).size();
    size_t Skipped = Same - std::min(Same, ContextLines);
    Rest = Rest.drop_front(Skipped);
    size_t Last = Same - Skipped;
    for (size_t I = Last; I < Rest.size() && I <= Last + 2 * ContextLines + 1;
         ++I)
      if (IsChange(Rest[I]))
        Last = I;
    ArrayRef<DiffLine> Hunk = Rest.take_front(Last + 1 + ContextLines);
    Rest = Rest.drop_front(Hunk.size());

    auto PrintRange = [&](size_t &Line, char Absent) {
      size_t Count =
          count_if(Hunk, [&](const DiffLine &L) { return L.Mark != Absent; });
      OS << Line + Skipped + (Count != 0) << ',' << Count;
      Line += Skipped + Count;
    };
    OS << "@@ -";
    PrintRange(OldLine, '+');
    OS << " +";
    PrintRange(NewLine, '-');
    OS << " @@\n";
    for (const DiffLine &Line : Hunk) {
      OS << Line.Mark << Line.Text;
      if (!Line.Text.ends_with("\n"))
        OS << "\n\\ No newline at end of file\n";
    }
  }
}

} // namespace launchlint
