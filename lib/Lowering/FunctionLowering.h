//===- FunctionLowering.h - Turns one function into instructions ----------===//
//
// An expression becomes a node that yields its value, or its address if it is
// an lvalue or has a class type. Destructor calls are written out wherever a
// scope is left. A scalar variable that is only ever read lives in a slot; all
// others live in memory. Whatever cannot be expressed becomes Unknown or
// Abandon, never a guess.
//
// The methods are spread over the Lower*.cpp files by the kind of code they
// take.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_LOWERING_FUNCTIONLOWERING_H
#define LAUNCHLINT_LOWERING_FUNCTIONLOWERING_H

#include "Lowering/UnitLowering.h"
#include "Models/Algorithms.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace launchlint {

class FunctionLowering {
public:
  FunctionLowering(UnitLowering &Owner, Function &Target);

  void lowerFunction(const clang::FunctionDecl &D);
  /// Lowers the initializer of a global.
  void lowerInitializer(const clang::VarDecl &D);
  /// Lowers the model of a function whose address is taken.
  void lowerModel(const clang::FunctionDecl &D);

private:
  friend class ModelLowering;

  /// An index into the function's nodes. Zero does nothing.
  using Id = uint32_t;
  using Ids = llvm::SmallVector<Id, 8>;
  using Continuation = llvm::function_ref<Id(Id)>;

  // FunctionLowering.cpp: nodes.
  Id node(Op Code, llvm::ArrayRef<Id> Operands = {}, int64_t Imm = 0,
          int64_t Size = 0);
  Id at(Id N, clang::SourceLocation Loc, llvm::StringRef Text = {});
  Id flagged(Id N, uint8_t Flags);
  /// Adds flags to the accesses among the nodes from First on.
  void flagAccesses(Id First, uint8_t Flags);
  Id copy(Id To, Id From, clang::QualType Type, clang::SourceLocation Loc);
  Id mayWait() { return flagged(node(Op::Wait, {0}), Node::ForAll); }
  /// Makes a function of the host worth analysing.
  void noteDeviceUse();
  Id constant(int64_t Number) { return node(Op::Const, {}, Number); }
  Id unknown(llvm::ArrayRef<Id> Inputs = {}, uint8_t Kind = Traits::Opaque) {
    return node(Op::Unknown, Inputs, Kind);
  }
  Id binary(Operator Kind, Id Left, Id Right) {
    return node(Op::Binary, {Left, Right}, static_cast<int64_t>(Kind));
  }
  Id sequence(llvm::ArrayRef<Id> Steps);
  /// Evaluates Value once, and gives Rest a node that may be used many times.
  Id let(Id Value, Continuation Rest);
  /// Makes a variable and yields its address after Fill has used it.
  Id temporary(clang::QualType Type, clang::SourceLocation Loc,
               Continuation Fill);
  Id offset(Id Base, int64_t Bytes);
  Id field(Id Base, const clang::FieldDecl &Field);
  Id load(Id Address, clang::QualType Type, clang::SourceLocation Loc);
  Id store(Id Address, Id Value, clang::QualType Type,
           clang::SourceLocation Loc);
  Id clobber(Id Address, clang::QualType Type);
  Id abandon(llvm::StringRef What = "code that Clang rejects");
  void finish(Id Body);
  Id forwardToLambda(const clang::CXXMethodDecl &Invoker);
  uint32_t mention(const clang::FunctionDecl &D);
  int64_t size(clang::QualType Type) const;

  // LowerStatements.cpp.
  struct JumpTarget {
    int64_t Label = 0;
    size_t Cleanups = 0;
  };
  Id statement(const clang::Stmt *S);
  Id block(const clang::CompoundStmt &Block);
  Id statements(llvm::ArrayRef<clang::Stmt *> Body,
                clang::SourceLocation &Previous);
  Id loopBack(llvm::ArrayRef<clang::Stmt *> Body,
              clang::SourceLocation &Previous);
  Id statementExpression(const clang::StmtExpr &E);
  Id gotoStatement(const clang::LabelDecl &Label);
  Id throwExpression(const clang::CXXThrowExpr &E);
  Id tryStatement(const clang::CXXTryStmt &S);
  Id scoped(llvm::function_ref<Id()> Body);
  Id declare(const clang::VarDecl &D);
  Id declareStatic(const clang::VarDecl &D);
  Id elseIfChain(const clang::IfStmt &First);
  Id ifStatement(const clang::IfStmt &S);
  Id switchStatement(const clang::SwitchStmt &S);
  Id loop(const clang::Stmt *Variable, const clang::Expr *Test,
          llvm::ArrayRef<const clang::Stmt *> Body, const clang::Expr *Step);
  Id doLoop(const clang::DoStmt &S);
  Id returnStatement(const clang::ReturnStmt &S);
  Id assembly(const clang::GCCAsmStmt &S);
  Id leave(size_t Kept, Id Exit);
  Id jump(JumpTarget Target);
  JumpTarget newTarget() { return {++LastLabel, Cleanups.size()}; }
  Id label(JumpTarget Target) { return node(Op::Label, {}, Target.Label); }
  int64_t labelOf(const void *Key);
  Id passBarrier(clang::SourceRange Range);

  // LowerExpressions.cpp.
  Id value(const clang::Expr *E);
  Id expression(const clang::Expr &E);
  Id unknownEffects(const clang::Expr &E);
  Id fullExpression(llvm::function_ref<Id()> Body);
  Id conditionally(llvm::function_ref<Id()> Body);
  Id reference(const clang::ValueDecl &D, clang::SourceLocation Loc);
  /// Its own storage, also if it is a reference.
  Id staticVariable(const clang::VarDecl &D, clang::SourceLocation Loc);
  Id addressOf(const clang::FunctionDecl &D, clang::SourceLocation Loc);
  Id read(const clang::Expr &Source);
  Id member(const clang::MemberExpr &E);
  Id subscript(const clang::ArraySubscriptExpr &E);
  Id cast(const clang::CastExpr &E);
  Id baseCast(const clang::CastExpr &E, Id Operand, bool ToBase);
  Id unary(const clang::UnaryOperator &E);
  Id binaryExpression(const clang::BinaryOperator &E);
  Id arithmetic(clang::BinaryOperatorKind Kind, Id Left,
                clang::QualType LeftType, Id Right, clang::QualType RightType);
  Id choice(const clang::AbstractConditionalOperator &E,
            llvm::function_ref<Id(const clang::Expr *)> Arm);
  Id thisPointer(clang::SourceLocation Loc);
  std::optional<Id> folded(const clang::Expr &E);

  // LowerObjects.cpp.
  Id initialize(Id Address, clang::QualType Type, const clang::Expr *Init);
  Id initializeAggregate(Id Address, const clang::Expr &E);
  Id initializeList(Id Address, const clang::Expr &E,
                    llvm::ArrayRef<const clang::Expr *> Items,
                    const clang::Expr *Filler,
                    const clang::FieldDecl *UnionField);
  Id zero(Id Address, clang::QualType Type);
  Id construct(Id Address, const clang::CXXConstructExpr &E);
  Id closure(Id Address, const clang::LambdaExpr &E);
  Id materialize(const clang::Expr &E, clang::StorageDuration Lasts);
  Id destroy(Id Address, clang::QualType Type, clang::SourceLocation Loc);
  /// Stands for a destructor that is not followed.
  Id skipDestructor(clang::QualType Type);
  /// Destroys an object whose dynamic type may derive from Type.
  Id destroyDynamically(Id Address, clang::QualType Type,
                        clang::SourceLocation Loc);
  Space heapSpace() const;
  Id allocateByNew(Id Bytes, clang::SourceLocation Loc, llvm::StringRef Name);
  Id freeByDelete(Id Address, clang::SourceLocation Loc, llvm::StringRef Name);
  Id startUp();
  Id newExpression(const clang::CXXNewExpr &E);
  Id deleteExpression(const clang::CXXDeleteExpr &E);
  Id constructorPrologue(const clang::CXXConstructorDecl &D);
  /// Makes virtual calls on the object go to the methods of Class.
  Id setTable(const clang::CXXRecordDecl &Class, clang::SourceLocation Loc);
  Id destructorEpilogue(const clang::CXXDestructorDecl &D);

  // LowerCalls.cpp. Result is where a class result goes, else zero.
  struct CallParts {
    const clang::FunctionDecl *Callee = nullptr;
    /// The object of a method call, as a pointer or an lvalue.
    const clang::Expr *Object = nullptr;
    llvm::ArrayRef<const clang::Expr *> Arguments;
    clang::QualType ResultType;
    Id Result = 0;
    clang::SourceLocation Loc;
    /// For a constructor or destructor, the object's address.
    Id Self = 0;
  };
  const clang::CXXRecordDecl *classOfObject(const CallParts &Call);
  Id call(const clang::CallExpr &E, Id Result);
  std::optional<Id> modelledCall(const clang::CallExpr &E,
                                 const CallParts &Call);
  Id argument(const clang::Expr &E);
  /// Adds to a call that is not followed what the user's code in it may do.
  Id withHiddenCalls(const clang::FunctionDecl &Callee, Id Result);
  Id invoke(Op Code, int64_t Callee, Ids Operands, const CallParts &Call);
  Id invoke(const clang::FunctionDecl &Callee, Ids Operands,
            llvm::ArrayRef<const clang::Expr *> Arguments,
            clang::SourceLocation Loc);
  /// Evaluates each argument once, for Rest to use.
  Id withArguments(llvm::ArrayRef<const clang::Expr *> Arguments,
                   llvm::function_ref<Id(llvm::ArrayRef<Id>)> Rest);
  Id unknownResult(const CallParts &Call);
  /// The work of a function on numbers. Sources, if any, place its accesses.
  Id computeNumber(const clang::FunctionDecl &F, llvm::ArrayRef<Id> Operands,
                   Id Result, llvm::ArrayRef<const clang::Expr *> Sources = {});
  std::optional<Id> numberClassCall(const CallParts &Call);

  Id rejected(const clang::Expr *E);
  bool leavesDevice(const clang::FunctionDecl &Callee,
                    clang::SourceLocation Loc);

  // LowerLibraries.cpp.
  Id libraryCall(llvm::ArrayRef<Role> Roles, const CallParts &Call);
  Id libraryLaunch(llvm::ArrayRef<Role> Roles, const CallParts &Call,
                   llvm::ArrayRef<Id> Arguments);
  std::optional<Id> directAlgorithm(const clang::CallExpr &E,
                                    const CallParts &Call);

  // LowerLaunches.cpp.
  Function unresolvedKernel(const clang::Expr &Pointer);
  void addSizes(const clang::Expr &Dim, Ids &Steps, Ids &Sizes);
  Id chevronLaunch(const clang::CUDAKernelCallExpr &E);
  Function standInKernel(const CallParts &Call);
  /// Yields the kernel's address.
  Id addKernel(Function Kernel);
  Id algorithmLaunch(const AlgorithmLaunch &Found, const CallParts &Call);
  Id elementFor(const clang::CXXMethodDecl &Operator,
                const AlgorithmLaunch &Found, const CallParts &Call);
  Id hasElements(const AlgorithmLaunch &Found, const CallParts &Call,
                 llvm::ArrayRef<Id> Arguments);
  Id copyBatch(const AlgorithmLaunch &Found, const CallParts &Call);
  void lowerAlgorithmKernel(const AlgorithmLaunch &Found,
                            const CallParts &Call);
  void recordSite(const clang::CUDAKernelCallExpr &E);

  // LowerClasses.cpp: what types say of memory.
  Id instance(Id Pointer, const clang::CXXRecordDecl *Class, uint8_t Flags,
              clang::SourceLocation Loc, llvm::StringRef Name);
  Id markThis(const clang::FunctionDecl &D);
  Id markCapturedThis(const clang::LambdaExpr &E);
  Id objectOf(const clang::MemberExpr &E);
  Id fromField(Id Pointer, const clang::FieldDecl &Field);
  /// Yields the argument of a launch, once its type has said what it can.
  Id withTypeFacts(Id Argument, clang::QualType Type,
                   clang::SourceLocation Loc);
  Id launchArgument(const clang::Expr &E);
  void addTypeFacts(Id Base, int64_t Offset, clang::QualType Type,
                    clang::SourceLocation Loc, Ids &Steps, unsigned &Visits);
  void notePlaced(clang::QualType Type);

  UnitLowering &Owner;
  clang::ASTContext &Context;
  Function &Target;
  const clang::FunctionDecl *Current = nullptr;

  /// For each variable, a node that yields its address.
  llvm::DenseMap<const clang::ValueDecl *, Id> Addresses;
  /// For variables that live in slots, and opaque values, the value.
  llvm::DenseMap<const void *, Id> Values;
  llvm::SmallPtrSet<const clang::ValueDecl *, 16> InMemory;
  llvm::DenseMap<const clang::ValueDecl *, clang::FieldDecl *> Captures;
  clang::FieldDecl *ThisCapture = nullptr;
  Id This = 0;
  /// What 'this' means in a default member initializer of an aggregate.
  Id InitializedObject = 0;
  Id ResultAddress = 0;
  Ids Parameters;
  /// The functions, kernels apart, that it calls or takes the address of.
  std::vector<uint32_t> Mentioned;
  /// The statement being lowered.
  clang::SourceLocation Statement;
  /// While a library's code stands for the user's call, that call.
  clang::SourceLocation InPlaceOf;
  /// The variables that a pragma has made device addresses.
  llvm::SmallVector<llvm::StringRef> Remapped;

  /// The destructor calls of the open scopes, and of the full expression.
  Ids Cleanups, Temporaries;
  struct OpenStatement {
    const clang::Stmt *Whole;
    /// How many there were when it began.
    size_t Cleanups;
    const OpenStatement *Outer;
  };
  const OpenStatement *Innermost = nullptr;
  llvm::SmallVector<JumpTarget> Breaks, Continues;
  llvm::DenseMap<const void *, int64_t> Labels;
  /// For the labels that a later goto returns to, the end of that round.
  llvm::DenseMap<const void *, JumpTarget> Repeats;
  int64_t LastLabel = 0;
  unsigned Depth = 0;
  unsigned ConditionalDepth = 0;
  bool DependsOnPass = false;
  /// It makes a lambda for the device.
  bool MakesDeviceCode = false;
  /// Arguments that are in a slot already.
  llvm::SmallDenseMap<const clang::Expr *, Id, 2> Evaluated;
  /// The field that is being read or assigned, and so does not escape.
  const clang::Expr *PlainUse = nullptr;

  /// Deeper code is abandoned, to spare the stack.
  static constexpr unsigned MaxDepth = 256;
};

} // namespace launchlint

#endif // LAUNCHLINT_LOWERING_FUNCTIONLOWERING_H
