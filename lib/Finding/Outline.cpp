//===- Outline.cpp - The shape of a file, from its tokens alone -----------===//
//
// Each branch of a preprocessor conditional starts from the braces that were
// open at its #if, so two heads for one body keep the file balanced.
//
//===----------------------------------------------------------------------===//

#include "Finding/Outline.h"
#include "Finding/SourceFiles.h"
#include "clang/Basic/LangOptions.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <map>

using namespace llvm;

namespace launchlint {

static std::string spell(ArrayRef<Outline::Token> Tokens) {
  std::string Text;
  for (const auto &[Index, Token] : enumerate(Tokens)) {
    if (Index && (Tokens[Index - 1].Text == "," ||
                  (Token.IsWord && Tokens[Index - 1].IsWord)))
      Text += ' ';
    Text += Token.Text;
  }
  return Text;
}

class Outline::Builder {
public:
  explicit Builder(Outline &Result) : Result(Result), Tokens(Result.Tokens) {}

  void build() {
    clang::LangOptions Language;
    Language.CPlusPlus = Language.CPlusPlus11 = Language.CPlusPlus14 = true;
    Language.LineComment = true;
    StringRef Bytes = Result.Bytes;
    clang::Lexer Lexer({}, Language, Bytes.begin(), Bytes.begin(), Bytes.end());
    bool InDirective = false;
    for (clang::Token Raw;
         Lexer.LexFromRawLexer(Raw), Raw.isNot(clang::tok::eof);) {
      StringRef Text(Lexer.getBufferLocation() - Raw.getLength(),
                     Raw.getLength());
      if (Raw.isAtStartOfLine()) {
        Statement += InDirective || Raw.is(clang::tok::hash);
        InDirective = Raw.is(clang::tok::hash);
      }
      Tokens.push_back({Text.ltrim("\\\r\n"), Open.back().Kind,
                        Raw.isOneOf(clang::tok::raw_identifier,
                                    clang::tok::numeric_constant),
                        false, Statement, Open.back().Function});
      if (InDirective)
        addDirectiveToken();
      else
        addToken();
    }
    if (Open.size() != 1 || !Balanced)
      for (Token &Each : Tokens) {
        Each.IsOnlyDeclared = Each.IsDefinedHere = false;
        if (Each.Within != Context::Directive)
          Each.Within = Context::Other;
      }
  }

private:
  struct Brace {
    Context Kind;
    unsigned Function;
    /// Tells one namespace or class from another.
    size_t Scope = 0;
  };

  /// What the tokens before a '{' or a ';' declare.
  struct Declarator {
    /// The token of the function's name, and of the end of its parameters.
    std::optional<size_t> Name;
    size_t End = 0;
    bool IsNamespace = false;
    bool HasClassKey = false;
    bool HasInitializer = false;
  };

  void addDirectiveToken() {
    Token &Last = Tokens.back();
    Last.Within = Context::Directive;
    if (Tokens.size() < 2 || Tokens.end()[-2].Text != "#" ||
        (Tokens.size() > 2 && Tokens.end()[-3].Statement == Statement))
      return;
    if (Last.Text.starts_with("if"))
      AtConditional.push_back({Open.size(), Open.back()});
    else if (Last.Text == "endif" && !AtConditional.empty())
      AtConditional.pop_back();
    else if (Last.Text.starts_with("el") && !AtConditional.empty())
      Open.resize(AtConditional.back().first, AtConditional.back().second);
  }

  void addToken() {
    StringRef Text = Tokens.back().Text;
    if (Text != "{" && Text != "}" && Text != ";") {
      Head.push_back(Tokens.size() - 1);
      return;
    }
    ++Statement;
    if (Text == "}") {
      Balanced &= Open.size() > 1;
      if (Open.size() > 1)
        Open.pop_back();
    } else if (Open.back().Kind != Context::Declarations) {
      if (Text == "{")
        Open.push_back(Open.back());
    } else if (Text == "{") {
      Open.push_back(openBrace());
    } else if (Declarator Read = readHead();
               Read.Name && !Read.HasInitializer) {
      nameFunction(Read);
      Tokens[*Read.Name].IsOnlyDeclared = *Read.Name != Head.front();
      Declared[signature()] = *Read.Name;
    }
    Head.clear();
  }

  Brace openBrace() {
    // What follows a member's braced initializer belongs to the constructor.
    if (Head.empty() || Tokens[Head.front()].Text == ",")
      return {Context::Other, unsigned(Result.Functions.size() - 1)};
    Declarator Read = readHead();
    StringRef Last = Tokens[Head.back()].Text;
    bool EndsLikeFunction =
        is_contained({")", "const", "noexcept", "override"}, Last);
    if (Read.IsNamespace || Last.ends_with("\"") ||
        (Read.HasClassKey && !Read.HasInitializer && !EndsLikeFunction))
      return {Context::Declarations, 0, Tokens.size()};
    if (!Read.Name)
      return {Context::Other, 0};
    Tokens[*Read.Name].IsDefinedHere = true;
    if (auto Found = Declared.find(signature()); Found != Declared.end())
      Tokens[Found->second].IsDefinedHere = true;
    return {Context::Body, nameFunction(Read)};
  }

  std::pair<size_t, std::string> signature() const {
    return {Open.back().Scope,
            spell(ArrayRef(Tokens).slice(Head.front(),
                                         Head.back() - Head.front() + 1))};
  }

  Declarator readHead() const {
    Declarator Read;
    std::optional<size_t> LastWord;
    int Parentheses = 0;
    int Angles = 0;
    for (size_t Index : Head) {
      StringRef Text = Tokens[Index].Text;
      bool InOperator = LastWord && Tokens[*LastWord].Text == "operator";
      if (Text == "(") {
        if (Parentheses++ == 0 && Angles == 0 && LastWord &&
            !Read.HasInitializer && !isSpecifier(Tokens[*LastWord].Text))
          Read.Name = LastWord;
      } else if (Text == ")") {
        if (--Parentheses == 0 && Read.Name == LastWord)
          Read.End = Index;
      } else if (Parentheses || (InOperator && Read.Name != LastWord)) {
        continue;
      } else if (Text == "<") {
        ++Angles;
      } else if (Text == ">" || Text == ">>") {
        Angles = std::max(0, Angles - int(Text.size()));
      } else if (Angles == 0) {
        if (Read.Name && (Text == ":" || Text == "->") && !Read.HasClassKey &&
            Tokens[Index - 1].Text.ends_with(")"))
          break;
        Read.IsNamespace |= Text == "namespace";
        Read.HasClassKey |= is_contained({"class", "struct", "union"}, Text);
        Read.HasInitializer |= Text == "=";
        if (Tokens[Index].IsWord)
          LastWord = Index;
      }
    }
    return Read;
  }

  static bool isSpecifier(StringRef Word) {
    return Word.starts_with("__") ||
           is_contained(
               {"alignas", "decltype", "noexcept", "requires", "throw"}, Word);
  }

  /// Records the function's name, and gives it to the tokens of its head.
  unsigned nameFunction(const Declarator &Read) {
    size_t First = *Read.Name;
    while (First >= 2 && Tokens[First - 1].Text == "::" &&
           Tokens[First - 2].IsWord)
      First -= 2;
    // The arguments of a macro such as TEST(Suite, Case) are the name.
    bool IsMacro =
        none_of(Tokens[*Read.Name].Text, isLower) && *Read.Name == Head.front();
    size_t Last = IsMacro ? std::max(Read.End, *Read.Name) : *Read.Name;
    Result.Functions.push_back(
        spell(ArrayRef(Tokens).slice(First, Last - First + 1)));
    unsigned Function = Result.Functions.size() - 1;
    for (size_t Index : Head)
      Tokens[Index].Function = Function;
    return Function;
  }

  Outline &Result;
  std::vector<Token> &Tokens;
  std::vector<Brace> Open{{Context::Declarations, 0}};
  std::vector<std::pair<size_t, Brace>> AtConditional;
  /// The tokens since the last ';', '{' or '}', without directives.
  std::vector<size_t> Head;
  /// The name of each declaration so far, by its signature.
  std::map<std::pair<size_t, std::string>, size_t> Declared;
  unsigned Statement = 0;
  bool Balanced = true;
};

Outline::Outline(const SourceText &Text) : Bytes(Text.bytes()) {
  Builder(*this).build();
}

const Outline::Token *Outline::tokenAt(unsigned Offset) const {
  auto Found = partition_point(Tokens, [&](const Token &Each) {
    return Each.Text.end() - Bytes.begin() <= ptrdiff_t(Offset);
  });
  return Found == Tokens.end() ? nullptr : &*Found;
}

StringRef Outline::functionAt(unsigned Offset) const {
  const Token *Found = tokenAt(Offset);
  return Functions[Found ? Found->Function : 0];
}

bool Outline::hasFunction(StringRef Name) const {
  return is_contained(Functions, Name);
}

std::vector<std::string> Outline::statementsOf(StringRef Function) const {
  std::vector<std::string> All;
  for (auto [Index, Each] : enumerate(Tokens))
    if ((!Index || Tokens[Index - 1].Statement != Each.Statement) &&
        Functions[Each.Function] == Function)
      All.push_back(statementAt(Each.Text.begin() - Bytes.begin()));
  return All;
}

std::string Outline::statementAt(unsigned Offset, int Shift) const {
  const Token *Found = tokenAt(Offset);
  if (!Found)
    return "";
  unsigned Wanted = Found->Statement + Shift;
  auto Begin = partition_point(
      Tokens, [&](const Token &Each) { return Each.Statement < Wanted; });
  ArrayRef<Token> Statement = ArrayRef(Tokens)
                                  .drop_front(Begin - Tokens.begin())
                                  .take_while([&](const Token &Each) {
                                    return Each.Statement == Wanted;
                                  });
  return StringRef(spell(Statement)).rtrim(";{}").str();
}

} // namespace launchlint
