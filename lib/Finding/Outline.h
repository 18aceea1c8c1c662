//===- Outline.h - The shape of a file, from its tokens alone -------------===//
//
// Fingerprints and --diff must look at files without parsing them. Braces and
// a few keywords are enough to tell which function a token is in. Comments and
// spacing play no part, so reformatting changes nothing.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_FINDING_OUTLINE_H
#define LAUNCHLINT_FINDING_OUTLINE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <string>
#include <vector>

namespace launchlint {

class SourceText;

class Outline {
public:
  enum class Context : uint8_t {
    /// In a namespace or a class, where functions are declared.
    Declarations,
    Body,
    Directive,
    /// In an initializer, or in braces that are not understood.
    Other,
  };

  struct Token {
    llvm::StringRef Text;
    Context Within = Context::Other;
    /// An identifier, a keyword or a number.
    bool IsWord = false;
    /// The name in a function's declaration that is no definition.
    bool IsOnlyDeclared = false;
    /// Tokens between two of ';', '{' and '}' share this number.
    unsigned Statement = 0;
    unsigned Function = 0;
    /// The name in a function's definition, or in a declaration that the same
    /// scope goes on to define in the same words.
    bool IsDefinedHere = false;
  };

  /// Text must outlive the outline.
  explicit Outline(const SourceText &Text);

  llvm::ArrayRef<Token> tokens() const { return Tokens; }
  /// The function whose body or head holds the offset; empty outside any.
  llvm::StringRef functionAt(unsigned Offset) const;
  /// The statement that holds the offset, or the one Shift places later,
  /// spaced in one fixed way.
  std::string statementAt(unsigned Offset, int Shift = 0) const;
  bool hasFunction(llvm::StringRef Name) const;
  /// Those of all the functions with this name, spaced as by statementAt.
  std::vector<std::string> statementsOf(llvm::StringRef Function) const;

private:
  class Builder;
  const Token *tokenAt(unsigned Offset) const;

  llvm::StringRef Bytes;
  std::vector<Token> Tokens;
  std::vector<std::string> Functions{""};
};

} // namespace launchlint

#endif // LAUNCHLINT_FINDING_OUTLINE_H
