//===- UseWalker.h - Follows parameters through a kernel ------------------===//
//
// The walk runs through a kernel's body in source order and gives each
// expression a UseValue. It enters a callee that receives part of a parameter,
// and a short one that may compute an index. A loop is walked again while its
// variables change, and branches merge into the variables they assign. An
// address that is stored in an object is not followed further; a copy is.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_KERNEL_USEWALKER_H
#define LAUNCHLINT_KERNEL_USEWALKER_H

#include "Kernel/UseRecorder.h"
#include "Kernel/UseValue.h"
#include "Models/ModelTable.h"
#include "Source/ParsedUnit.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallPtrSet.h"
#include <map>
#include <optional>

namespace launchlint {

class UseWalker {
public:
  UseWalker(const clang::FunctionDecl &Kernel, const ParsedUnit &Unit,
            UseRecorder &Record)
      : Context(Kernel.getASTContext()), Kernel(Kernel), Unit(Unit),
        Regions(Unit.Regions), Record(Record) {}

  /// Returns the kernel's own variables whose type follows a parameter's
  /// constness, the parameters included.
  std::vector<std::pair<const clang::ValueDecl *, Alias>> run();

private:
  struct Local {
    UseValue Value;
    /// The number of branches and loops around its declaration.
    unsigned Nesting = 0;
  };

  /// One call of one function. Its own lambdas are walked in the same frame.
  struct Frame {
    const clang::FunctionDecl *Function = nullptr;
    Frame *Caller = nullptr;
    llvm::MapVector<const clang::ValueDecl *, Local> Locals;
    UseValue This;
    std::optional<UseValue> Result;
    /// The function or lambda that a return statement leaves.
    const clang::FunctionDecl *Returning = nullptr;
    /// Calls that the compiler can turn into jumps.
    llvm::SmallPtrSet<const clang::Stmt *, 4> TailCalls;
    unsigned Nesting = 0;
    /// The nesting of the innermost loop's body, and how its rounds vary.
    unsigned LoopNesting = 0;
    Variance Rounds = 0;
    bool Changed = false;
    /// This is the host pass, and the device sees other code in the function.
    bool DependsOnPass = false;
  };

  struct Argument {
    const clang::Expr *Source = nullptr;
    UseValue Value;
  };

  struct CallSite {
    const clang::Expr *Call = nullptr;
    const clang::FunctionDecl *Callee = nullptr;
    /// Its value points to the object.
    Argument Object;
    llvm::SmallVector<Argument, 4> Arguments;
    bool IsIndirect = false;

    /// Calls Visit with each argument and the alias that it hands over.
    void forEachAlias(llvm::function_ref<void(Argument &, Alias &)> Visit);
  };

  // UseStatements.cpp
  void walk(const clang::Stmt *S);
  void walkBody(const clang::FunctionDecl &Function);
  void walkBlock(const clang::CompoundStmt &Block);
  void walkBranches(const clang::Expr *Condition,
                    llvm::function_ref<void(bool)> WalkBranch);
  void walkLoop(const clang::Expr *Condition,
                llvm::ArrayRef<const clang::Stmt *> Parts);
  void walkReturn(const clang::ReturnStmt &Return);
  void walkAsm(const clang::GCCAsmStmt &Asm);
  void markTailCalls(const clang::Stmt *S);
  void declare(const clang::VarDecl &Variable);
  /// Initializes a reference or pointer. Adapts means its type is deduced.
  UseValue bind(UseValue Value, clang::QualType Type, bool Adapts,
                clang::SourceLocation Loc);
  /// Initializes a member or element, where the walk does not follow.
  void store(const UseValue &Value, clang::QualType Type,
             clang::SourceLocation Loc);
  void update(const clang::VarDecl &Variable, UseValue Value);
  bool spendStep();
  bool differsByPass(const clang::FunctionDecl &Function);

  // UseExpressions.cpp
  UseValue eval(const clang::Expr *E);
  UseValue evalByKind(const clang::Expr &E);
  UseValue evalChildren(const clang::Expr &E);
  UseValue evalName(const clang::DeclRefExpr &Name);
  UseValue evalCapture(const clang::ValueDecl *Captured);
  UseValue evalMember(UseValue Object, const clang::FieldDecl &Field,
                      clang::SourceLocation Loc);
  UseValue evalCast(const clang::CastExpr &Cast);
  UseValue evalInitList(const clang::InitListExpr &List);
  UseValue evalLambda(const clang::LambdaExpr &Lambda);
  UseValue load(const UseValue &Place, clang::SourceLocation Loc,
                uint64_t Width = 0);
  /// Equal for two mentions of the same index, also through calls.
  size_t identityOf(const clang::Expr &Index) const;
  UseValue advance(UseValue Pointer, const clang::Expr *Amount,
                   Variance Varies) const;
  static UseValue dereference(const UseValue &Pointer);
  static UseValue addressOf(const UseValue &Place, clang::QualType Type);

  // UseOperators.cpp
  UseValue evalUnary(const clang::UnaryOperator &Op);
  UseValue evalBinary(const clang::BinaryOperator &Op);
  UseValue evalAssignment(const clang::BinaryOperator &Op);
  UseValue evalConditional(const clang::ConditionalOperator &Op);
  Variance combine(clang::BinaryOperatorKind Kind, Variance Left,
                   const clang::Expr &RightExpr, Variance Right) const;

  // UseCopies.cpp
  /// The object that a bitwise copy of Source makes.
  UseValue copyObject(const UseValue &Source, clang::QualType Type,
                      clang::SourceLocation Loc);
  /// Target is overwritten as a whole with a bitwise copy of Source, whose
  /// value comes from Reads.
  void assignObject(const clang::Expr &Target, const UseValue &Source,
                    uint64_t Reads, clang::SourceLocation Loc);
  /// Initializes a member of Object, which then stands for a local copy in it.
  void initMember(UseValue &Object, const clang::FieldDecl &Field,
                  const clang::Expr &Init);
  std::optional<UseValue> evalAggregate(const clang::InitListExpr &List);

  // UseCalls.cpp
  UseValue evalCall(const clang::CallExpr &Call);
  UseValue evalConstruct(const clang::CXXConstructExpr &Construct);
  UseValue evalNumberCall(CallSite &Site);
  std::optional<UseValue> evalKnownCall(CallSite &Site);
  UseValue resolveCall(CallSite &Site);
  void passOutOfSight(CallSite &Site, const llvm::Twine &Escape);
  UseValue enter(CallSite &Site, const clang::FunctionDecl &Definition);
  UseValue walkLambda(const clang::FunctionDecl &Operator,
                      const CallSite *Site);
  void bindParams(const clang::FunctionDecl &Definition, const CallSite *Site);

  const clang::ASTContext &Context;
  const clang::FunctionDecl &Kernel;
  const ParsedUnit &Unit;
  ModelTable Models{Unit.Options};
  const ArchRegions &Regions;
  UseRecorder &Record;
  Frame *Top = nullptr;
  unsigned Steps = 0;
  unsigned Depth = 0;
  /// The value being computed goes straight to shared memory.
  bool Staging = false;
  llvm::SmallPtrSet<const clang::FunctionDecl *, 4> ActiveLambdas;
  llvm::DenseMap<const clang::FunctionDecl *, bool> DiffersByPass;
  /// What each walked call returned, by a hash of the callee and its arguments.
  std::map<size_t, UseValue> Results;
};

/// Whether a pointer or reference of this type can write what it refers to.
inline bool allowsWrites(clang::QualType Type) {
  clang::QualType Pointee = Type->getPointeeType();
  return !Pointee.isNull() && !Pointee.isConstQualified();
}

} // namespace launchlint

#endif // LAUNCHLINT_KERNEL_USEWALKER_H
