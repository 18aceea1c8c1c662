//===- FunctionBody.cpp - The statements of one function ------------------===//
//
// New lines take the indentation of their neighbour, or share its line if it
// does not start one.
//
//===----------------------------------------------------------------------===//

#include "Fix/FunctionBody.h"
#include "Fix/OtherBuilds.h"
#include "Source/ParsedUnit.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace launchlint {

void walk(const Stmt *Root, llvm::function_ref<bool(const Stmt *)> Visit) {
  SmallVector<const Stmt *, 32> Pending{Root};
  while (!Pending.empty()) {
    const Stmt *S = Pending.pop_back_val();
    if (!S || !Visit(S))
      continue;
    size_t First = Pending.size();
    for (const Stmt *Child : S->children())
      Pending.push_back(Child);
    std::reverse(Pending.begin() + First, Pending.end());
  }
}

StringRef calleeName(const Stmt *S) {
  const auto *Call = dyn_cast<CallExpr>(S);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  return Callee && Callee->getIdentifier() ? Callee->getName() : "";
}

bool runsOnDevice(const FunctionDecl &Function) {
  const auto *Device = Function.getAttr<CUDADeviceAttr>();
  return (Device && !Device->isImplicit()) ||
         Function.hasAttr<CUDAGlobalAttr>();
}

bool isRepeatable(const Expr &E) {
  bool Repeatable = true;
  walk(&E, [&](const Stmt *S) {
    if (const auto *Call = dyn_cast<CallExpr>(S)) {
      // Reading a standard container: v.size(), streams[i].
      const auto *Method =
          dyn_cast_or_null<CXXMethodDecl>(Call->getCalleeDecl());
      Repeatable &= Method && Method->getParent()->isInStdNamespace() &&
                    (calleeName(Call) == "size" ||
                     Method->getOverloadedOperator() == OO_Subscript);
    } else if (const auto *Unary = dyn_cast<UnaryOperator>(S)) {
      Repeatable &= !Unary->isIncrementDecrementOp();
    } else if (const auto *Binary = dyn_cast<BinaryOperator>(S)) {
      Repeatable &= !Binary->isAssignmentOp();
    } else if (isa<CXXConstructExpr, CXXNewExpr, StmtExpr, LambdaExpr>(S)) {
      Repeatable = false;
    }
    return Repeatable && !isa<UnaryExprOrTypeTraitExpr>(S);
  });
  return Repeatable;
}

/// Whether Child stands where Parent's grammar has a statement.
static bool isSubStatement(const Stmt *Parent, const Stmt *Child) {
  if (const auto *If = dyn_cast<IfStmt>(Parent))
    return Child == If->getThen() || Child == If->getElse();
  if (const auto *For = dyn_cast<ForStmt>(Parent))
    return Child == For->getBody();
  if (const auto *For = dyn_cast<CXXForRangeStmt>(Parent))
    return Child == For->getBody();
  if (const auto *While = dyn_cast<WhileStmt>(Parent))
    return Child == While->getBody();
  if (const auto *Do = dyn_cast<DoStmt>(Parent))
    return Child == Do->getBody();
  if (const auto *Case = dyn_cast<SwitchCase>(Parent))
    return Child == Case->getSubStmt();
  return isa<CompoundStmt, LabelStmt>(Parent);
}

FunctionBody::FunctionBody(const ParsedUnit &Unit, const FunctionDecl &Function)
    : Unit(Unit), Function(Function), Parents(Function.getBody()) {}

const Stmt *FunctionBody::statementOf(const Stmt *S) const {
  for (; const Stmt *Parent = parent(S); S = Parent)
    if (isSubStatement(Parent, S) && Parent->getBeginLoc().isFileID() &&
        !isa_and_nonnull<StmtExpr>(parent(Parent)))
      return S;
  return nullptr;
}

bool FunctionBody::runsOnceIn(const Stmt *Inner, const Stmt *Outer) const {
  for (const Stmt *Parent; Inner != Outer; Inner = Parent) {
    Parent = parent(Inner);
    if (!Parent || isa<ForStmt, CXXForRangeStmt, WhileStmt, SwitchStmt,
                       CXXCatchStmt, LambdaExpr>(Parent))
      return false;
    if (isa<IfStmt>(Parent) && isSubStatement(Parent, Inner))
      return false;
    if (const auto *Do = dyn_cast<DoStmt>(Parent)) {
      const Expr *Again = Do->getCond();
      bool Repeats = true;
      if (Again->isValueDependent() ||
          !Again->EvaluateAsBooleanCondition(Repeats, Unit.Context) || Repeats)
        return false;
    }
    if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(Parent);
        Choice && Inner != Choice->getCond())
      return false;
    if (const auto *Binary = dyn_cast<BinaryOperator>(Parent);
        Binary && Binary->isLogicalOp() && Inner == Binary->getRHS())
      return false;
  }
  return true;
}

bool FunctionBody::calls(StringRef Prefix) const {
  bool Found = false;
  walk(Function.getBody(), [&](const Stmt *S) {
    Found |= calleeName(S).starts_with(Prefix);
    return !Found;
  });
  return Found;
}

ArrayRef<RawToken> FunctionBody::tokens() {
  if (!Tokens) {
    Tokens.emplace();
    SourceRange Range(Function.getLocation(), Function.getBody()->getEndLoc());
    if (std::optional<Span> Where = SourceEditor(Unit.Context).span(Range, ""))
      Tokens = rawTokens(Unit.Context, *Where);
  }
  return *Tokens;
}

std::string FunctionBody::freshName(const Twine &Stem) {
  for (unsigned N = 1;; ++N) {
    std::string Name = Stem.str() + (N == 1 ? "" : llvm::utostr(N));
    auto Spells = [&](const RawToken &T) { return T.Text == Name; };
    if (llvm::none_of(tokens(), Spells) && !Unit.PP.isMacroDefined(Name) &&
        NewNames.insert(Name).second)
      return Name;
  }
}

bool FunctionBody::canCheck(StringRef Call) {
  // The first call that stands in a macro decides.
  walk(HasSoughtMacro ? nullptr : Function.getBody(), [&](const Stmt *S) {
    if (!HasSoughtMacro && calleeName(S).starts_with("cuda") &&
        cast<Expr>(S)->getType()->isEnumeralType() &&
        Unit.Context.getSourceManager().isMacroArgExpansion(S->getBeginLoc())) {
      HasSoughtMacro = true;
      Macro = checkMacroAround(*this, S);
    }
    return !HasSoughtMacro;
  });
  HasSoughtMacro = true;
  SmallVector<StringRef> Words;
  llvm::SplitString(Call, Words, " \t\r\n()[]{}<>&*+-/%,.?:!|^~=");
  return Macro && llvm::none_of(Words, [&](StringRef Word) {
           return Macro->Declared.contains(Word);
         });
}

std::string FunctionBody::checked(const Twine &Call) {
  std::string Text = Call.str();
  return (canCheck(Text) ? Macro->Name.str() + "(" + Text + ")" : Text) + ";";
}

void FunctionBody::refuseUnparsedUses(SourceEditor &Editor) {
  if (!Unparsed)
    Unparsed = findUnparsedUse(*this);
  if (!Unparsed->empty())
    Editor.refuse(Function.getLocation(), *Unparsed);
}

bool FunctionBody::needsBraces(const Stmt *Statement, bool Declares) {
  if (isa<DeclStmt>(Statement))
    return false;
  const Stmt *Parent = parent(Statement);
  if (!isa<CompoundStmt>(Parent))
    return true;
  // A jump must not pass a new declaration.
  return Declares && (isa_and_nonnull<SwitchStmt>(parent(Parent)) ||
                      llvm::any_of(Parent->children(), [](const Stmt *S) {
                        return isa<LabelStmt>(S);
                      }));
}

/// Moves the start of a statement above the comments and pragmas that lead it.
static unsigned aboveLeadingLines(StringRef Text, unsigned Offset) {
  unsigned Start = Text.rfind('\n', Offset) + 1;
  for (unsigned Line = Start; Line;) {
    unsigned End = Line;
    Line = Text.rfind('\n', End - 1) + 1;
    if (Text.take_front(Line).rtrim("\r\n").ends_with("\\"))
      continue;
    StringRef Lead = Text.slice(Line, End).ltrim(" \t");
    if (!Lead.starts_with("//") &&
        !(Lead.consume_front("#") && Lead.ltrim().starts_with("pragma")))
      break;
    Start = Line;
  }
  return Start;
}

/// The end of the "if (...)" or "else" that leads a statement, if a brace can
/// go there.
static std::optional<unsigned> endOfHeader(StringRef Text, unsigned Offset) {
  StringRef Before = Text.take_front(Offset).rtrim();
  StringRef Line = Before.substr(Before.rfind('\n') + 1);
  if (Line.find_first_of("#/") == StringRef::npos &&
      (Line.ends_with(")") || Line.ends_with("else") || Line.ends_with(":")))
    return Before.size();
  return std::nullopt;
}

void FunctionBody::surround(SourceEditor &Editor, const Stmt *Statement,
                            ArrayRef<std::string> Before,
                            ArrayRef<std::string> After) {
  const SourceManager &SM = Unit.Context.getSourceManager();
  const LangOptions &Language = Unit.Context.getLangOpts();
  if (!Statement)
    return Editor.refuse(Function.getLocation(), "the function is in a macro");
  SourceLocation Begin = Statement->getBeginLoc();
  if (Begin.isMacroID() &&
      !Lexer::isAtStartOfMacroExpansion(Begin, SM, Language, &Begin))
    return Editor.refuse(Begin, "the statement is in a macro");
  SourceLocation End = SM.getExpansionRange(Statement->getEndLoc()).getEnd();
  if (std::optional<Token> Next = Lexer::findNextToken(End, SM, Language);
      Next && Next->is(tok::semi))
    End = Next->getLocation();
  std::optional<Span> Where = Editor.span({Begin, End}, "the statement");
  if (!Where)
    return;

  StringRef Text = Editor.fileText(Where->File);
  auto At = [&](unsigned Offset) { return Span{Where->File, Offset, Offset}; };
  bool Braces = needsBraces(Statement, !Before.empty() &&
                                           StringRef(Before[0]).contains('='));
  std::optional<unsigned> Header;
  if (Braces && !isa<CompoundStmt>(parent(Statement)))
    Header = endOfHeader(Text, Where->Begin);
  std::string Head;
  std::string Tail;
  if (!Editor.startsLine(*Where) || (Braces && !Header)) {
    for (const std::string &Line : Before)
      Head += Line + " ";
    for (const std::string &Line : After)
      Tail += " " + Line;
    if (Braces || !Head.empty())
      Editor.replace(Where->start(), (Braces ? "{ " : "") + Head);
    if (Braces || !Tail.empty())
      Editor.replace(Where->finish(), Tail + (Braces ? " }" : ""));
    return;
  }
  StringRef Indent = Editor.indentation(*Where);
  for (const std::string &Line : Before)
    Head += (Indent + Line + "\n").str();
  for (const std::string &Line : After)
    Tail += ("\n" + Indent + Line).str();
  if (Header) {
    Editor.replace(At(*Header), " {");
    Tail += ("\n" + Editor.indentation(At(*Header)) + "}").str();
  }
  if (!Head.empty())
    Editor.replace(At(aboveLeadingLines(Text, Where->Begin)), Head);
  if (!Tail.empty())
    Editor.replace(Editor.afterTrailingComment(*Where), Tail);
}

} // namespace launchlint
