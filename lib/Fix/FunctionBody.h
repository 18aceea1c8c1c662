//===- FunctionBody.h - The statements of one function --------------------===//
//
// Fixes add statements beside an expression. This finds the statement that
// holds the expression, and adds lines before or after it, with braces where
// it stood alone under an 'if', a loop or a label.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_FIX_FUNCTIONBODY_H
#define LAUNCHLINT_FIX_FUNCTIONBODY_H

#include "Fix/CheckMacro.h"
#include "Fix/SourceEditor.h"
#include "clang/AST/ParentMap.h"
#include "llvm/ADT/StringSet.h"
#include <optional>
#include <string>
#include <vector>

namespace clang {
class CallExpr;
class FunctionDecl;
} // namespace clang

namespace launchlint {

struct ParsedUnit;

/// Visits Root and what it holds, in source order and without recursion. Visit
/// returns whether to enter the node.
void walk(const clang::Stmt *Root,
          llvm::function_ref<bool(const clang::Stmt *)> Visit);

/// The unqualified name of the function called; empty if it has none.
llvm::StringRef calleeName(const clang::Stmt *Call);

/// Whether the user marked the function __device__ or __global__.
bool runsOnDevice(const clang::FunctionDecl &Function);

/// Whether evaluating E again, or a little earlier, changes nothing.
bool isRepeatable(const clang::Expr &E);

class FunctionBody {
public:
  FunctionBody(const ParsedUnit &Unit, const clang::FunctionDecl &Function);

  const ParsedUnit &unit() const { return Unit; }
  const clang::FunctionDecl &function() const { return Function; }
  const clang::Stmt *parent(const clang::Stmt *S) const {
    return Parents.getParent(S);
  }
  /// The innermost statement around S beside which the user could write
  /// another; null for the body itself.
  const clang::Stmt *statementOf(const clang::Stmt *S) const;
  /// Whether Inner runs exactly once whenever Outer does.
  bool runsOnceIn(const clang::Stmt *Inner, const clang::Stmt *Outer) const;
  /// Whether the function calls one whose name starts so.
  bool calls(llvm::StringRef Prefix) const;
  bool capturesGraph() const { return calls("cudaStreamBeginCapture"); }
  /// The function as written; empty if it comes from a macro.
  llvm::ArrayRef<RawToken> tokens();

  /// Stem, or Stem and a number: new to the function and to earlier calls.
  std::string freshName(const llvm::Twine &Stem);
  /// The statement that makes a call to the CUDA runtime, inside the macro with
  /// which this function checks such calls, if there is one.
  std::string checked(const llvm::Twine &Call);
  bool canCheck(llvm::StringRef Call);
  /// Refuses if code that this build leaves out could use a pointer of the
  /// function's, or change the device.
  void refuseUnparsedUses(SourceEditor &Editor);

  /// Adds lines around a result of statementOf.
  void surround(SourceEditor &Editor, const clang::Stmt *Statement,
                llvm::ArrayRef<std::string> Before,
                llvm::ArrayRef<std::string> After);

private:
  bool needsBraces(const clang::Stmt *Statement, bool Declares);

  const ParsedUnit &Unit;
  const clang::FunctionDecl &Function;
  clang::ParentMap Parents;
  std::optional<std::vector<RawToken>> Tokens;
  std::optional<std::string> Unparsed;
  bool HasSoughtMacro = false;
  std::optional<CheckMacro> Macro;
  llvm::StringSet<> NewNames;
};

} // namespace launchlint

#endif // LAUNCHLINT_FIX_FUNCTIONBODY_H
