//===- ModelSyntax.cpp - The language of models ---------------------------===//
//
// A recursive descent over C-like expressions. The first error ends it.
//
//===----------------------------------------------------------------------===//

#include "Config/ModelSyntax.h"
#include "Target/Nearest.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace launchlint {

using Type = ModelExpr::Type;

const ModelExpr *ModelExpr::findCall(Primitive Wanted) const {
  if (Kind == Type::Call && Called == Wanted)
    return this;
  for (const ModelExpr &Operand : Operands)
    if (const ModelExpr *Found = Operand.findCall(Wanted))
      return Found;
  return nullptr;
}

ModelText::ModelText(StringRef Text) {
  Text = Text.trim();
  bool IsClass = Text.consume_front("class ");
  Kind = IsClass                           ? Type::Class
         : Text.consume_front("advice ")   ? Type::Advice
         : Text.consume_front("operands ") ? Type::Operands
                                           : Type::Function;
  size_t End = Text.find(IsClass ? ": " : "):");
  Patterns = Text.take_front(End);
  Body = Text.substr(End).substr(2);
  if (size_t Open = Patterns.rfind('(');
      !IsClass && End != StringRef::npos && Open != StringRef::npos) {
    Parameters = Patterns.substr(Open + 1);
    Patterns = Patterns.take_front(Open).rtrim();
  }
}

namespace {

struct PrimitiveInfo {
  StringRef Name;
  unsigned Least, Most;
};
constexpr unsigned Many = ~0U;
constexpr PrimitiveInfo Primitives[] = {
#define PRIMITIVE(Id, ...) {__VA_ARGS__},
#include "Config/Primitives.def"
};

constexpr StringRef Spaces[] = {"host",    "device",  "pinned",
                                "managed", "unknown", "heap",
                                "handle",  "context", "arena"};

/// A braced list would copy each operand's whole tree.
template <class... Parts>
ModelExpr tree(Type Kind, StringRef Text, Parts... Operands) {
  ModelExpr Made = {Kind, Text};
  Made.Operands.reserve(sizeof...(Operands));
  (Made.Operands.push_back(std::move(Operands)), ...);
  return Made;
}

class Parser {
public:
  Parser(StringRef Text, SmallVector<StringRef> Names, bool AllowsAnyName)
      : Rest(Text.ltrim()), Names(std::move(Names)),
        AllowsAnyName(AllowsAnyName) {}

  Expected<ModelExpr> parse() {
    ModelExpr Body = block();
    if (!Rest.trim().empty())
      fail("expected ';'");
    if (!Problem.empty())
      return createStringError(Problem);
    return Body;
  }

private:
  void fail(const Twine &Message) {
    if (Problem.empty())
      Problem =
          (Message + (Rest.trim().empty()
                          ? " at the end"
                          : " before '" + Rest.trim().take_front(20) + "'"))
              .str();
    Rest = {};
  }
  bool accept(StringRef Sign) {
    if (!Rest.consume_front(Sign))
      return false;
    Rest = Rest.drop_while(isSpace);
    return true;
  }
  void expect(StringRef Sign) {
    if (!accept(Sign))
      fail("expected '" + Sign + "'");
  }
  StringRef peekWord() const {
    size_t End = 0;
    while (End < Rest.size() && (isAlnum(Rest[End]) || Rest[End] == '_' ||
                                 Rest.substr(End).starts_with("::")))
      End += Rest[End] == ':' ? 2 : 1;
    return Rest.take_front(End);
  }
  bool acceptWord(StringRef Word) {
    return Rest.starts_with(Word) && peekWord() == Word && accept(Word);
  }
  StringRef word() {
    StringRef Word = peekWord();
    if (Word.empty() || !accept(Word))
      fail("expected a name");
    return Word;
  }

  ModelExpr block() {
    ModelExpr Steps;
    do {
      if (!Steps.Operands.empty() && returns(Steps.Operands.back()))
        fail("nothing may follow a 'return'");
      if (Steps.Operands.size() > MaxDepth)
        fail("the model has too many statements");
      Steps.Operands.push_back(statement());
    } while (accept(";"));
    return Steps;
  }

  static bool returns(const ModelExpr &E) {
    return E.Kind == Type::Return || any_of(E.Operands, returns);
  }

  ModelExpr statement() {
    SaveAndRestore Nesting(Depth, Depth + 1);
    if (Depth > MaxDepth)
      fail("the model is nested too deeply");
    if (accept("{")) {
      ModelExpr Steps = block();
      expect("}");
      return Steps;
    }
    if (acceptWord("return"))
      return tree(Type::Return, "", expression());
    if (acceptWord("if")) {
      expect("(");
      ModelExpr Test = expression();
      expect(")");
      ModelExpr Then = statement();
      return tree(Type::If, "", std::move(Test), std::move(Then),
                  acceptWord("else") ? statement() : ModelExpr());
    }
    if (acceptWord("for")) {
      expect("(");
      StringRef Counter = Names.emplace_back(word());
      expect("<");
      ModelExpr End = expression();
      expect(")");
      return tree(Type::For, Counter, std::move(End), statement());
    }
    if (acceptWord("let")) {
      StringRef Name = Names.emplace_back(word());
      expect("=");
      return tree(Type::Let, Name, expression());
    }
    ModelExpr Left = expression();
    if (!accept("="))
      return Left;
    return tree(Type::Assign, "", std::move(Left), expression());
  }

  ModelExpr expression() {
    ModelExpr Test = binary(0);
    if (!accept("?"))
      return Test;
    SaveAndRestore Nesting(Depth, Depth + 1);
    ModelExpr Then = expression();
    expect(":");
    return tree(Type::If, "", std::move(Test), std::move(Then), expression());
  }

  /// Takes the operators that bind at least that tightly.
  ModelExpr binary(unsigned Level) {
    static constexpr std::pair<StringRef, unsigned> Signs[] = {
        {"||", 0}, {"&&", 1}, {"==", 2}, {"!=", 2},
        {"<", 2},  {"+", 3},  {"-", 3},  {"*", 4}};
    ModelExpr Left = unary();
    for (unsigned Count = 0;; ++Count) {
      const auto *Sign = find_if(Signs, [&](const auto &Next) {
        return Next.second >= Level && accept(Next.first);
      });
      if (Sign == std::end(Signs))
        return Left;
      if (Count > MaxDepth)
        fail("the expression is too long");
      Left = tree(Type::Binary, Sign->first, std::move(Left),
                  binary(Sign->second + 1));
    }
  }

  ModelExpr unary() {
    SaveAndRestore Nesting(Depth, Depth + 1);
    if (Depth > MaxDepth)
      fail("the model is nested too deeply");
    for (StringRef Sign : {"!", "*", "&", "-"})
      if (accept(Sign))
        return tree(Type::Unary, Sign, unary());
    for (ModelExpr Base = primary();; ++Depth) {
      if (Depth > MaxDepth)
        fail("the expression is too long");
      if (accept("->") || accept(".")) {
        Base = tree(Type::Member, word(), std::move(Base));
      } else if (accept("[")) {
        Base = tree(Type::Index, "", std::move(Base), expression());
        expect("]");
      } else {
        return Base;
      }
    }
  }

  ModelExpr primary() {
    if (accept("..."))
      return {Type::Rest};
    if (accept("(")) {
      ModelExpr Inner = expression();
      expect(")");
      return Inner;
    }
    StringRef Word = word();
    if (int64_t Number = 0; to_integer(Word, Number))
      return {Type::Number, Word, {}, Number};
    if (accept("("))
      return call(Word);
    if (!AllowsAnyName && !is_contained(Names, Word) && !Word.contains("::"))
      fail("'" + Word + "' is no parameter");
    return {Type::Name, Word};
  }

  ModelExpr call(StringRef Name) {
    const auto *Info = find_if(
        Primitives, [&](const PrimitiveInfo &P) { return P.Name == Name; });
    if (Info == std::end(Primitives)) {
      Problem = Problem.empty()
                    ? ("unknown primitive '" + Name + "'; did you mean '" +
                       nearest(Name, map_range(Primitives,
                                               [](const PrimitiveInfo &P) {
                                                 return P.Name;
                                               })) +
                       "'?")
                          .str()
                    : Problem;
      Rest = {};
      return {};
    }
    ModelExpr Call = {
        Type::Call, Name, {}, 0, static_cast<Primitive>(Info - Primitives)};
    bool TakesSpace = is_contained(
        {Primitive::Allocate, Primitive::AllocateAsync, Primitive::FreeAs,
         Primitive::Space, Primitive::Lives, Primitive::OnlyFor},
        Call.Called);
    if (!accept(")")) {
      do {
        if (TakesSpace && Call.Operands.empty() &&
            !is_contained(Spaces, peekWord()))
          fail("expected host, device, pinned, managed or unknown");
        Call.Operands.push_back(
            TakesSpace && Call.Operands.empty() ? ModelExpr{Type::Name, word()}
            : is_contained({Primitive::Concurrently, Primitive::Later,
                            Primitive::AddHostNode, Primitive::Atomic,
                            Primitive::Signal},
                           Call.Called)
                ? statement()
                : expression());
      } while (accept(","));
      expect(")");
    }
    if (Call.Operands.size() < Info->Least || Call.Operands.size() > Info->Most)
      fail("'" + Name + "' has the wrong number of arguments");
    return Call;
  }

  static constexpr unsigned MaxDepth = 40;
  /// Never begins with a space.
  StringRef Rest;
  SmallVector<StringRef> Names;
  bool AllowsAnyName;
  std::string Problem;
  unsigned Depth = 0;
};

} // namespace

Expected<Model> parseModel(const ModelText &Text) {
  bool IsClass = Text.Kind == ModelText::Type::Class;
  if (Text.Patterns.empty() || Text.Body.empty() ||
      (!IsClass && !Text.Parameters))
    return createStringError(
        "a model has the form 'NAME(PARAMETERS): STATEMENTS'");
  Model Parsed;
  if (Text.Kind == ModelText::Type::Advice) {
    if (!is_contained({"this", "memory", "result", "host"},
                      Text.Parameters.value_or("")))
      return createStringError(
          "advice is for '(this)', '(memory)', '(result)' or '(host)'");
    return Parsed;
  }
  if (Text.Kind == ModelText::Type::Operands) {
    if (!is_contained(OperandRoles, Text.Parameters.value_or("")))
      return createStringError("the role of operands is one of " +
                               join(ArrayRef(OperandRoles), ", "));
    return Parsed;
  }
  SmallVector<StringRef> Names{"this", "result"};
  for (StringRef Item : split(Text.Parameters.value_or(""), ',')) {
    auto [Name, Guard] = Item.split(':');
    Name = Name.trim();
    if (Name == "...")
      Parsed.TakesMore = true;
    else if (!Name.empty())
      Parsed.Parameters.push_back(
          {Names.emplace_back(Name), Guard.trim(), Parsed.TakesMore});
  }
  if (Error Problem =
          Parser(Text.Body, Names, IsClass || Text.Patterns.contains("::"))
              .parse()
              .moveInto(Parsed.Body))
    return Problem;
  return Parsed;
}

} // namespace launchlint
