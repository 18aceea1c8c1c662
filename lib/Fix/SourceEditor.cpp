//===- SourceEditor.cpp - Edits from source ranges ------------------------===//
//
// A range in a macro's argument is edited where the argument is written.
//
//===----------------------------------------------------------------------===//

#include "Fix/SourceEditor.h"
#include "Fix/Patch.h"
#include "Source/Locations.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include <set>

using namespace clang;

namespace launchlint {

std::vector<RawToken> rawTokens(const ASTContext &Context, Span Where) {
  const SourceManager &SM = Context.getSourceManager();
  StringRef Buffer = SM.getBufferData(Where.File);
  Lexer Raw(SM.getLocForStartOfFile(Where.File), Context.getLangOpts(),
            Buffer.begin(), Buffer.begin() + Where.Begin, Buffer.end());
  std::vector<RawToken> Tokens;
  StringRef Directive;
  int Depth = 0;
  Token Next;
  for (Raw.LexFromRawLexer(Next); Next.isNot(tok::eof);
       Raw.LexFromRawLexer(Next)) {
    unsigned Offset = SM.getFileOffset(Next.getLocation());
    if (Offset >= Where.End)
      break;
    StringRef Text = Buffer.substr(Offset, Next.getLength());
    if (Next.isAtStartOfLine()) {
      Directive = Next.is(tok::hash) ? Text : "";
    } else if (Directive == "#") {
      Directive = Tokens.back().Directive = Text;
      Depth += Text.starts_with("if") - (Text == "endif");
    }
    Tokens.push_back({Text, Offset, Directive, Depth});
  }
  return Tokens;
}

bool namesFreely(ArrayRef<RawToken> Tokens, size_t Index, StringRef Name) {
  StringRef Before = Index ? Tokens[Index - 1].Text : "";
  return Tokens[Index].Text == Name && Before != "." && Before != "->" &&
         Tokens[Index].Directive != "include";
}

std::optional<Span> SourceEditor::span(SourceRange Range, StringRef What) {
  const SourceManager &SM = Context.getSourceManager();
  CharSourceRange Written = Lexer::makeFileCharRange(
      CharSourceRange::getTokenRange(Range), SM, Context.getLangOpts());
  if (Written.isInvalid()) {
    refuse(Range.getBegin(), What + " is in a macro");
    return std::nullopt;
  }
  auto [File, Begin] = SM.getDecomposedLoc(Written.getBegin());
  if (SM.isInSystemHeader(Written.getBegin()) ||
      !SM.getFileEntryRefForID(File)) {
    refuse(Range.getBegin(), What + " is in a system header");
    return std::nullopt;
  }
  return Span{File, Begin, SM.getFileOffset(Written.getEnd())};
}

StringRef SourceEditor::fileText(FileID File) const {
  return Context.getSourceManager().getBufferData(File);
}

StringRef SourceEditor::text(Span Where) const {
  return fileText(Where.File).slice(Where.Begin, Where.End);
}

StringRef SourceEditor::text(SourceRange Range, StringRef What) {
  std::optional<Span> Where = span(Range, What);
  return Where ? text(*Where) : "";
}

StringRef SourceEditor::indentation(Span Where) const {
  StringRef Before = fileText(Where.File).take_front(Where.Begin);
  StringRef Line = Before.substr(Before.rfind('\n') + 1);
  return Line.take_front(Line.find_first_not_of(" \t"));
}

bool SourceEditor::startsLine(Span Where) const {
  return indentation(Where).end() == text(Where).begin();
}

Span SourceEditor::afterTrailingComment(Span Where) const {
  StringRef Rest = fileText(Where.File).substr(Where.End);
  Rest = Rest.take_front(Rest.find_first_of("\r\n"));
  if (Rest.ltrim().starts_with("//") && !Rest.ends_with("\\"))
    Where.End += Rest.size();
  return Where.finish();
}

void SourceEditor::replace(Span Where, const Twine &Text) {
  add({pathOf(Where.File, Context.getSourceManager()), Where.Begin,
       Where.End - Where.Begin,
       withLineEndsOf(fileText(Where.File), Text.str())});
}

void SourceEditor::replace(SourceRange Range, StringRef What,
                           const Twine &Text) {
  if (std::optional<Span> Where = span(Range, What))
    replace(*Where, Text);
}

/// The start of the line after the last unconditional #include that comes
/// before any code, or else of the first line that is neither a comment nor a
/// part of the include guard.
static unsigned includeOffset(ArrayRef<RawToken> Tokens, StringRef Text) {
  constexpr size_t GuardLength = 6;
  constexpr size_t PragmaLength = 3;
  bool Guarded =
      Tokens.size() > GuardLength && Tokens[0].Directive == "ifndef" &&
      Tokens[3].Directive == "define" && Tokens[2].Text == Tokens[5].Text &&
      Tokens.back().Directive == "endif";
  if (Guarded)
    Tokens = Tokens.drop_front(GuardLength);
  else if (Tokens.size() > PragmaLength && Tokens[2].Text == "once")
    Tokens = Tokens.drop_front(PragmaLength);
  auto LineStart = [&](unsigned Offset) {
    return static_cast<unsigned>(
        Text.take_front(Offset).rtrim(" \t").ends_with("\n")
            ? Text.rfind('\n', Offset) + 1
            : Offset);
  };
  const RawToken *First = llvm::find_if(
      Tokens, [](const RawToken &T) { return T.Directive != "define"; });
  unsigned Offset = LineStart(Tokens.front().Offset);
  for (const RawToken *T = First; T != Tokens.end() && !T->Directive.empty();
       ++T) {
    size_t End = Text.find('\n', T->Offset);
    StringRef Line = Text.slice(T->Offset, End);
    if (T->Directive == "include" && T->Text == "#" &&
        T->Depth == (Guarded ? 1 : 0) && End != StringRef::npos &&
        Line.count("/*") == Line.count("*/"))
      Offset = End + 1;
  }
  return Offset;
}

void SourceEditor::include(FileID File, const Twine &Header) {
  StringRef Text = fileText(File);
  std::string Line = ("#include " + Header).str();
  if (Text.contains(Line))
    return;
  unsigned Offset = includeOffset(
      rawTokens(Context, {File, 0, static_cast<unsigned>(Text.size())}), Text);
  replace(Span{File, Offset, Offset}, Line + "\n");
}

void SourceEditor::refuse(SourceLocation Loc, const Twine &Why) {
  if (!refused())
    Obstacle = {locate(Loc, Context.getSourceManager()), Why.str()};
}

std::vector<Edit> SourceEditor::takeEdits() {
  normalizeEdits(Edits);
  return std::move(Edits);
}

void normalizeEdits(std::vector<Edit> &Edits) {
  std::multiset<Edit, decltype(&startsBefore)> Sorted(
      Edits.begin(), Edits.end(), startsBefore);
  std::vector<Edit> Joined;
  for (auto It = Sorted.begin(), Group = It; It != Sorted.end(); ++It) {
    if (It->File != Group->File || It->Offset != Group->Offset)
      Group = It;
    if (std::any_of(Group, It, [&](const Edit &E) { return sameEdit(E, *It); }))
      continue;
    if (It == Group || Joined.back().Length) {
      Joined.push_back(*It);
    } else {
      Joined.back().Text += It->Text;
      Joined.back().Length = It->Length;
    }
  }
  Edits = std::move(Joined);
}

} // namespace launchlint
