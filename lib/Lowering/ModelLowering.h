//===- ModelLowering.h - Turns one use of a model into instructions -------===//
//
// A model's expressions have the C++ types of the call that it stands for, so
// one model serves every instance of a template. What a model names and the
// call lacks is unknown.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_LOWERING_MODELLOWERING_H
#define LAUNCHLINT_LOWERING_MODELLOWERING_H

#include "Lowering/FunctionLowering.h"

namespace launchlint {

/// A typed value, or a place in memory.
struct ModelOperand {
  uint32_t Node = 0;
  /// Null if it is unknown.
  clang::QualType Type;
  /// Node yields the address. That is always so for a class or an array.
  bool IsPlace = false;
  /// The argument, where it is one.
  const clang::Expr *Source = nullptr;
};

class ModelLowering {
public:
  using Id = uint32_t;
  using Operand = ModelOperand;
  using Operands = llvm::SmallVector<Operand, 4>;

  ModelLowering(FunctionLowering &Host,
                const FunctionLowering::CallParts &Call);

  /// No value if no model fits the call.
  std::optional<Id> lower();
  /// For a body of its own, with these arguments.
  std::optional<Id> lower(llvm::ArrayRef<Operand> Arguments);
  /// Says where the elements of a container lie, if its type knows.
  static Id stateElements(FunctionLowering &Host, Id Address,
                          clang::QualType Type, clang::SourceLocation Loc);
  /// For a field that is read.
  static std::optional<Id> lowerField(FunctionLowering &Host,
                                      const clang::FieldDecl &Field);

private:
  // ModelChoice.cpp.
  const Model *choose(llvm::ArrayRef<Operand> Arguments);
  bool bind(const Model &Wanted, llvm::ArrayRef<Operand> Arguments);
  /// The type that an operand of only_for or tag names; may be null.
  clang::QualType typeIn(const ModelExpr &E);
  bool passes(const Operand &Argument, llvm::StringRef Guard,
              const Operand &First);

  // ModelLowering.cpp: expressions.
  Id run(const Model &Chosen, llvm::ArrayRef<Operand> Arguments);
  Operand evaluate(const ModelExpr &E);
  Operands evaluateAll(llvm::ArrayRef<ModelExpr> Items);
  Operand block(llvm::ArrayRef<ModelExpr> Steps);
  Operand name(llvm::StringRef Name);
  Operand member(Operand Base, llvm::StringRef Name);
  Operand unary(const ModelExpr &E);
  Operand binary(const ModelExpr &E);
  Operand repeat(Id Count, llvm::function_ref<Id(Id)> Body);
  Id assign(const Operand &To, const Operand &From);
  Id yield(const Operand &Given);
  Id valueOf(const Operand &Given);
  Operand pointee(const Operand &Pointer);
  Operand addressOf(const Operand &Place);
  Operand number(Id Node) const { return {Node, Context.LongLongTy}; }
  Operand pointer(Id Node) const { return {Node, Context.VoidPtrTy}; }
  Id here(Id Node) { return Host.at(Node, Call.Loc, Label); }

  // ModelPrimitives.cpp: values and memory.
  Operand primitive(const ModelExpr &E);
  Operand effect(const ModelExpr &E, const Operands &In);
  Operand allocate(const ModelExpr &E);
  Id access(const Operand &Pointer, bool Writes, int64_t Size = 0);
  Id write(const Operands &In);
  Id touch(const Operands &In);
  Id print(const Operands &In);
  Id escape(llvm::ArrayRef<Operand> In);
  /// The instruction with these operands, in their order.
  Operand make(Op Code, const Operands &In);
  Id textOf(const Operand &Given);

  // ModelRuntime.cpp: what the CUDA runtime does.
  Operand runtimeEffect(const ModelExpr &E, const Operands &In);
  Id runtimeCopy(const ModelExpr &E, const Operands &In);
  Id freeAs(const ModelExpr &E);
  Id launch(const ModelExpr &E);

  // ModelWrappers.cpp: what a framework runs.
  using NamedOperands =
      llvm::SmallVector<std::pair<llvm::StringRef, Operand>, 2>;
  NamedOperands handedOver(const ModelExpr &E);
  clang::QualType tagIn(const ModelExpr &E);
  Id runOnDevice(const ModelExpr &E);
  Id runHere(const ModelExpr &E);
  static Id runFunctor(FunctionLowering &In, const Operand &Functor,
                       clang::QualType Tag, clang::SourceLocation Loc);

  // ModelObjects.cpp: containers, construction and callables.
  Operand objectPrimitive(const ModelExpr &E, const Operands &In);
  Space spaceOf(const clang::CXXRecordDecl *Container);
  std::string labelOf(const clang::CXXRecordDecl *Container);
  Operand storage();
  Operand elements(const Operand &Container);
  Id copyElements(const Operand &To, const Operand &From, const Operand &Count);
  Id construct(const Operand &Pointer, llvm::ArrayRef<Operand> Arguments);
  Id constructElements(const Operand &First, const Operand &Count);
  std::optional<Id> constructAsLibraryDoes(Id Address, clang::QualType Type,
                                           llvm::ArrayRef<Operand> Arguments);
  std::optional<Id> convert(Operand Argument, clang::QualType Wanted);
  Operand invoke(Operand Callable, llvm::ArrayRef<Operand> Arguments);
  Operand referent(Operand Given);
  Id makeOwner(const Operands &In);
  Id release(const Operand &Owner);

  FunctionLowering &Host;
  const FunctionLowering::CallParts &Call;
  clang::ASTContext &Context;
  ModelTable &Table;
  /// The class of the object, if there is one.
  const clang::CXXRecordDecl *Class = nullptr;
  /// What notes call the function.
  std::string Label;
  llvm::SmallVector<std::pair<llvm::StringRef, Operand>, 8> Names;
  /// The argument for each parameter of the model.
  llvm::SmallVector<size_t, 4> Bound;
  /// All the arguments, and those that have no name.
  llvm::ArrayRef<Operand> Given, Rest;
};

} // namespace launchlint

#endif // LAUNCHLINT_LOWERING_MODELLOWERING_H
