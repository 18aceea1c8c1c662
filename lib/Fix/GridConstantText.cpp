//===- GridConstantText.cpp - Declarations that only the text shows -------===//
//
// A 'template' that no '<' follows, and no member access precedes, starts an
// explicit instantiation.
//
//===----------------------------------------------------------------------===//

#include "Fix/GridConstantText.h"
#include "clang/Lex/Lexer.h"
#include <optional>

using namespace clang;

namespace launchlint {
namespace {

class RawTokens {
public:
  RawTokens(StringRef Text, const LangOptions &Language)
      : Lex(SourceLocation(), Language, Text.begin(), Text.begin(),
            Text.end()) {
    next();
  }

  void next() {
    PreviousEnd = Offset + Length;
    Lex.LexFromRawLexer(Current);
    Length = Current.getLength();
    Offset = Lex.getCurrentBufferOffset() - Length;
  }
  bool is(tok::TokenKind Kind) const { return Current.is(Kind); }
  StringRef word() const {
    return is(tok::raw_identifier) ? Current.getRawIdentifier() : "";
  }
  bool endsDeclaration() const {
    return Current.isOneOf(tok::eof, tok::semi, tok::hash) ||
           word() == "template";
  }
  /// Follows brackets. Within round ones, '<' and '>' are operators.
  void track() {
    Round += Current.isOneOf(tok::l_paren, tok::l_square, tok::l_brace);
    Round -= Current.isOneOf(tok::r_paren, tok::r_square, tok::r_brace);
    if (Round == 0)
      Angle += is(tok::less) - is(tok::greater) - 2 * is(tok::greatergreater) -
               3 * is(tok::greatergreatergreater);
  }
  bool isOutermost() const { return Round == 0 && Angle <= 0; }

  Token Current;
  unsigned Offset = 0;
  unsigned Length = 0;
  unsigned PreviousEnd = 0;
  int Round = 0;
  int Angle = 0;

private:
  Lexer Lex;
};

} // namespace

static std::optional<WrittenInstantiation> readInstantiation(RawTokens &Tokens,
                                                             StringRef Name) {
  Tokens.Round = Tokens.Angle = 0;
  for (; !(Tokens.isOutermost() && Tokens.word() == Name); Tokens.next()) {
    if (Tokens.endsDeclaration())
      return std::nullopt;
    Tokens.track();
  }
  WrittenInstantiation Result{Tokens.Offset, {}};
  for (; !(Tokens.isOutermost() && Tokens.is(tok::l_paren)); Tokens.next()) {
    if (Tokens.is(tok::eof) || Tokens.is(tok::semi))
      return std::nullopt;
    Tokens.track();
  }
  while (!Tokens.is(tok::r_paren)) {
    Tokens.next();
    WrittenParam Param{Tokens.Offset};
    for (; !Tokens.isOutermost() ||
           !Tokens.Current.isOneOf(tok::comma, tok::r_paren);
         Tokens.next()) {
      if (Tokens.is(tok::eof) || Tokens.is(tok::semi) || Tokens.is(tok::hash))
        return std::nullopt;
      Param.IsConst |= Tokens.isOutermost() && Tokens.word() == "const";
      Tokens.track();
    }
    Param.End = Tokens.Offset;
    Result.Params.push_back(Param);
  }
  return Result;
}

std::vector<WrittenInstantiation>
findExplicitInstantiations(StringRef Text, StringRef Name,
                           const LangOptions &Language) {
  std::vector<WrittenInstantiation> Found;
  if (!Text.contains(Name))
    return Found;
  bool AfterAccess = false;
  for (RawTokens Tokens(Text, Language); !Tokens.is(tok::eof);) {
    bool Starts = Tokens.word() == "template" && !AfterAccess;
    AfterAccess =
        Tokens.Current.isOneOf(tok::period, tok::arrow, tok::coloncolon);
    Tokens.next();
    if (Starts && !Tokens.is(tok::less))
      if (auto Instantiation = readInstantiation(Tokens, Name))
        Found.push_back(std::move(*Instantiation));
  }
  return Found;
}

unsigned findEndOfDirectives(StringRef Text, const LangOptions &Language) {
  RawTokens Tokens(Text, Language);
  size_t Result = Text.starts_with("\xEF\xBB\xBF") ? 3 : 0;
  // With no directive, keep the file's opening comment on top.
  if (size_t Blank = Text.take_front(Tokens.Offset).rfind("\n\n");
      Blank != StringRef::npos &&
      !Text.slice(Blank, Tokens.Offset).contains("*/"))
    Result = Blank + 1;
  int Depth = 0;
  StringRef Guard;
  for (unsigned Count = 0; Tokens.is(tok::hash); ++Count) {
    Tokens.next();
    StringRef Keyword = Tokens.word();
    SmallVector<StringRef, 4> Words;
    for (Tokens.next();
         !Tokens.is(tok::eof) && !Tokens.Current.isAtStartOfLine();
         Tokens.next())
      Words.push_back(Tokens.word());
    Depth += Keyword.starts_with("if") - (Keyword == "endif");
    if (Count == 0 && Keyword == "ifndef" && Words.size() == 1)
      Guard = Words.front();
    else if (Count == 1 && Keyword == "define" && !Guard.empty() &&
             !Words.empty() && Words.front() == Guard)
      --Depth;
    Depth = std::max(Depth, 0);
    size_t End = Text.find('\n', Tokens.PreviousEnd);
    StringRef Rest = Text.slice(Tokens.PreviousEnd, End);
    if (Depth == 0 && End != StringRef::npos &&
        Rest.contains("/*") == Rest.contains("*/"))
      Result = End + 1;
  }
  return Result;
}

} // namespace launchlint
