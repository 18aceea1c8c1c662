//===- ModelSyntax.h - The language of models -----------------------------===//
//
// A model says what a function does, in place of its body, or what a class is.
// The built-in models and those in the settings are written alike:
//
//   cudaMalloc(out, bytes): *out = allocate(device, bytes); return 0
//   class std::shared_ptr: field(pointer, element_type); field(owner)
//   advice pool::take(result): ask the pool for device memory
//   operands cufftExec* (device): idata|odata
//
// docs/models.md describes the language.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_CONFIG_MODELSYNTAX_H
#define LAUNCHLINT_CONFIG_MODELSYNTAX_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <vector>

namespace launchlint {

enum class Primitive : uint8_t {
#define PRIMITIVE(Id, ...) Id,
#include "Config/Primitives.def"
};

/// In the order of the IR's Role.
constexpr llvm::StringRef OperandRoles[] = {
    "other", "device", "table", "scalar", "result", "context", "type"};

/// Refers to the text that it was parsed from.
struct ModelExpr {
  enum class Type : uint8_t {
    Number,
    Name,
    /// The arguments that have no name.
    Rest,
    /// Text is the operator.
    Unary,
    Binary,
    /// Text is the member of the one operand, or of what that points to.
    Member,
    Index,
    Call,
    /// The condition and two arms, as a statement or an expression.
    If,
    Block,
    Assign,
    /// Text names its value in the rest of the block.
    Let,
    /// Text counts from zero to below the first operand.
    For,
    Return,
  };

  Type Kind = Type::Block;
  llvm::StringRef Text;
  std::vector<ModelExpr> Operands;
  int64_t Number = 0;
  Primitive Called = Primitive::Unknown;

  /// The first call of that primitive in it, or null.
  const ModelExpr *findCall(Primitive Wanted) const;
};

struct ModelParameter {
  llvm::StringRef Name;
  /// What the argument must be for the model to apply; may be empty.
  llvm::StringRef Guard;
  /// It follows a '...', and so is the first argument there to pass the guard.
  bool IsSought = false;
};

/// A model's text in its parts. Finding them is cheap and cannot fail.
struct ModelText {
  explicit ModelText(llvm::StringRef Text);

  enum class Type : uint8_t { Function, Class, Advice, Operands };

  Type Kind = Type::Function;
  /// Separated by spaces. Each part of a name may list alternatives with '|',
  /// and each of those may end in '*'.
  llvm::StringRef Patterns;
  std::optional<llvm::StringRef> Parameters;
  llvm::StringRef Body;
};

struct Model {
  llvm::SmallVector<ModelParameter> Parameters;
  bool TakesMore = false;
  /// It stands for a declaration in the settings, or for an attribute.
  bool IsDeclared = false;
  ModelExpr Body;
};

/// A method's model may name the fields of its class, which are not known here.
llvm::Expected<Model> parseModel(const ModelText &Text);

} // namespace launchlint

#endif // LAUNCHLINT_CONFIG_MODELSYNTAX_H
