//===- SymbolAddress.cpp - Ask CUDA where a symbol is ---------------------===//
//
// The answer goes into a new variable before the statement, which stands in
// for the symbol at this one use.
//
//===----------------------------------------------------------------------===//

#include "Fix/SymbolAddress.h"
#include "Fix/FunctionBody.h"
#include "Source/ParsedUnit.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace launchlint {
namespace {

constexpr StringRef TheUse = "the use of the symbol";

bool isCast(const Stmt *S, CastKind Kind) {
  const auto *Cast = dyn_cast_or_null<CastExpr>(S);
  return Cast && Cast->getCastKind() == Kind;
}

bool isAddressOf(const Stmt *S) {
  const auto *Unary = dyn_cast_or_null<UnaryOperator>(S);
  return Unary && Unary->getOpcode() == UO_AddrOf;
}

/// The pointer to the symbol, or to a part of it, that this use makes.
const Expr *addressTaken(const FunctionBody &Body, const Expr *Place) {
  while (const auto *User = dyn_cast_or_null<Expr>(Body.parent(Place))) {
    if (isAddressOf(User) || isCast(User, CK_ArrayToPointerDecay))
      return User;
    if (!isa<ParenExpr, MemberExpr>(User))
      break;
    Place = User;
  }
  return nullptr;
}

/// Declares a null pointer. Only built-in types are sure to have the same name
/// here and in every instantiation; the others are those of an expression.
std::string declare(const ASTContext &Context, QualType Pointer,
                    const Twine &Expression, StringRef Name) {
  QualType Pointee = Pointer->getPointeeType();
  std::string Type = ("decltype(" + Expression + ") ").str();
  if (isa<BuiltinType>(Pointee.getTypePtr()))
    Type = Pointee.getAsString(Context.getPrintingPolicy()) + " *";
  return (Type + Name + " = nullptr;").str();
}

std::string readValue(FunctionBody &Body, const DeclRefExpr &Symbol,
                      SourceEditor &Editor) {
  const Stmt *Statement = Body.statementOf(&Symbol);
  if (!Body.runsOnceIn(&Symbol, Statement))
    Editor.refuse(Symbol.getLocation(),
                  "the symbol's value cannot be fetched before the statement");
  StringRef Text = Editor.text(Symbol.getSourceRange(), TheUse);
  std::string Name = Body.freshName(Symbol.getDecl()->getName() + "_value");
  Body.surround(
      Editor, Statement,
      {declare(Body.unit().Context, Symbol.getType(), "+" + Text, Name),
       Body.checked("cudaMemcpyFromSymbol(&" + Name + ", " + Text +
                    ", sizeof(" + Name + "))")},
      {});
  Editor.replace(Symbol.getSourceRange(), TheUse, Name);
  return "fetch the pointer with cudaMemcpyFromSymbol";
}

} // namespace

bool isDeviceSymbol(const Stmt *S) {
  const auto *Ref = dyn_cast<DeclRefExpr>(S);
  const auto *Variable = Ref ? dyn_cast<VarDecl>(Ref->getDecl()) : nullptr;
  if (!Variable || !Variable->hasAttrs())
    return false;
  const auto *Constant = Variable->getAttr<CUDAConstantAttr>();
  return Variable->hasAttr<CUDADeviceAttr>() ||
         (Constant && !Constant->isImplicit());
}

bool readsSymbol(const FunctionBody &Body, const Expr &Symbol) {
  return isCast(Body.parent(&Symbol), CK_LValueToRValue) &&
         Symbol.getType()->isPointerType();
}

std::string lookUpSymbol(FunctionBody &Body, const Expr &Use,
                         SourceEditor &Editor) {
  const auto &Symbol = cast<DeclRefExpr>(Use);
  const Stmt *User = Body.parent(&Symbol);
  Body.refuseUnparsedUses(Editor);
  if (readsSymbol(Body, Symbol))
    return readValue(Body, Symbol, Editor);
  const Expr *Address = addressTaken(Body, &Symbol);
  if (!Address) {
    Editor.refuse(Symbol.getLocation(),
                  "the symbol's address is not taken here");
    return {};
  }
  // The statement might change the device first, or do so between two uses.
  if (!Body.runsOnceIn(&Symbol, Body.statementOf(&Symbol)) &&
      !isa_and_nonnull<Expr, DeclStmt>(Body.statementOf(&Symbol)))
    Editor.refuse(Symbol.getLocation(),
                  "the address cannot be fetched before the statement");

  // An array stands for its first element; anything else is pointed at whole.
  StringRef Text = Editor.text(Symbol.getSourceRange(), TheUse);
  std::string Name = Body.freshName(Symbol.getDecl()->getName() + "_address");
  ASTContext &Context = Body.unit().Context;
  bool Decays = isCast(User, CK_ArrayToPointerDecay);
  std::string Declaration =
      Decays ? declare(Context, Address->getType(), "&" + Text + "[0]", Name)
             : declare(Context, Context.getPointerType(Symbol.getType()),
                       "&" + Text, Name);
  Body.surround(Editor, Body.statementOf(&Symbol),
                {Declaration, Body.checked("cudaGetSymbolAddress((void **)&" +
                                           Name + ", " + Text + ")")},
                {});
  if (Decays)
    Editor.replace(Symbol.getSourceRange(), TheUse, Name);
  else if (User == Address)
    Editor.replace(Address->getSourceRange(), TheUse, Name);
  else
    Editor.replace(Symbol.getSourceRange(), TheUse, "(*" + Name + ")");
  return "get the address with cudaGetSymbolAddress";
}

} // namespace launchlint
