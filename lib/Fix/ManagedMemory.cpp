//===- ManagedMemory.cpp - Move an allocation to managed memory -----------===//
//
// cudaMallocManaged is a statement where malloc was an expression. Where the
// allocation is all that sets a pointer, that pointer receives the memory
// directly. Anywhere else the memory is allocated into a new variable before
// the statement, and 'new' constructs its object there.
//
//===----------------------------------------------------------------------===//

#include "Fix/ManagedMemory.h"
#include "Fix/FunctionBody.h"
#include "Source/ParsedUnit.h"
#include "Source/TypeParts.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace launchlint {
namespace {

constexpr StringRef TheAllocation = "the allocation";
/// What every CUDA allocation is aligned to.
constexpr int64_t CudaAlignment = 256;

/// The variable or field that an expression names, if any.
const Decl *declarationOf(const Stmt *S) {
  if (const auto *Ref = dyn_cast<DeclRefExpr>(S))
    return Ref->getDecl();
  const auto *Member = dyn_cast<MemberExpr>(S);
  return Member ? Member->getMemberDecl() : nullptr;
}

class Mover {
public:
  Mover(FunctionBody &Body, const Expr &Allocation, SourceEditor &Editor)
      : Body(Body), Context(Body.unit().Context), Allocation(Allocation),
        New(dyn_cast<CXXNewExpr>(&Allocation)),
        Statement(Body.statementOf(&Allocation)), Editor(Editor) {
    if (!New)
      llvm::append_range(Factors, cast<CallExpr>(Allocation).arguments());
    else if (std::optional<const Expr *> Count = New->getArraySize())
      Factors.push_back(*Count);
  }

  void run() {
    if (!Statement || !Body.runsOnceIn(&Allocation, Statement))
      return refuse("the allocation is a conditional part of its statement");
    if (New)
      checkType();
    if (Editor.refused())
      return;
    bool InPlace = allocateInPlace();
    if (!InPlace)
      allocateBefore();
    // For placement and std::bad_alloc: Clang includes it by itself, nvcc does
    // not.
    if (New && (!InPlace || Throws))
      if (std::optional<Span> Where =
              Editor.span(New->getBeginLoc(), TheAllocation))
        Editor.include(Where->File, "<new>");
  }

private:
  void refuse(const Twine &Why) {
    Editor.refuse(Allocation.getBeginLoc(), Why);
  }

  void checkType() {
    QualType Type = Context.getBaseElementType(New->getAllocatedType());
    std::string Name = "'" + spell(Type, Context.getPrintingPolicy()) + "'";
    const CXXRecordDecl *Record = Type->getAsCXXRecordDecl();
    const FunctionDecl *Operator = New->getOperatorNew();
    if (!Operator || !Operator->isReplaceableGlobalAllocationFunction() ||
        New->getNumPlacementArgs())
      refuse("the allocation does not use the ordinary 'operator new'");
    else if (Record && Record->isDynamicClass())
      refuse(Name + " has virtual functions or bases");
    else if (Type.isDestructedType())
      refuse(Name + " has a destructor, and may own other host memory");
    else if (Context.getTypeAlignInChars(Type).getQuantity() > CudaAlignment)
      refuse(Name + " needs more alignment than managed memory has");
    else if (Type->getContainedAutoType() || New->isParenTypeId() ||
             New->getAllocatedType()->isArrayType() ||
             (New->isArray() && Factors.empty()))
      refuse("the allocated type is not simply written");
  }

  StringRef allocatedType() {
    SourceRange Type =
        New->getAllocatedTypeSourceInfo()->getTypeLoc().getSourceRange();
    return Editor.text(Type, TheAllocation);
  }

  /// The size in bytes, as an expression of type size_t.
  std::string size() {
    if (!New && Factors.size() == 1)
      return Editor.text(Factors[0]->getSourceRange(), TheAllocation).str();
    std::string Product;
    bool Widen = !New && llvm::none_of(Factors, [&](const Expr *Factor) {
      return Context.hasSameUnqualifiedType(Factor->IgnoreImpCasts()->getType(),
                                            Context.getSizeType());
    });
    for (const Expr *Factor : Factors) {
      std::string Text =
          Editor.text(Factor->getSourceRange(), TheAllocation).str();
      if (std::exchange(Widen, false))
        Text = "size_t(" + Text + ")";
      else if (isa<BinaryOperator, AbstractConditionalOperator,
                   CXXOperatorCallExpr>(Factor->IgnoreImplicit()))
        Text = "(" + Text + ")";
      Product += (Product.empty() ? "" : " * ") + Text;
    }
    if (!New)
      return Product;
    return (Product + (Product.empty() ? "" : " * ") + "sizeof(" +
            allocatedType() + ")")
        .str();
  }

  /// The lines that point Pointer, which is null, at the memory.
  std::vector<std::string> allocationLines(StringRef Pointer) {
    std::string Call =
        ("cudaMallocManaged(&" + Pointer + ", " + size() + ")").str();
    std::vector<std::string> Lines;
    Throws = New && !Body.canCheck(Call);
    if (!Throws)
      Lines.push_back(Body.checked(Call));
    else
      Lines.push_back("if (" + Call + " != cudaSuccess) " +
                      (Context.getLangOpts().CXXExceptions
                           ? "throw std::bad_alloc();"
                           : "abort();"));
    if (calleeName(&Allocation) == "calloc")
      Lines.push_back(
          ("if (" + Pointer + ") memset(" + Pointer + ", 0, " + size() + ");")
              .str());
    return Lines;
  }

  bool sizeIsRepeatable() const {
    return llvm::all_of(Factors,
                        [](const Expr *E) { return isRepeatable(*E); });
  }

  /// Rewrites "T *p = (T *)malloc(n);" and "p = new T[n];".
  bool allocateInPlace() {
    const CXXConstructExpr *Construct = New ? New->getConstructExpr() : nullptr;
    if ((New && New->hasInitializer() &&
         !(Construct && Construct->getConstructor()->isTrivial() &&
           New->getDirectInitRange().isInvalid())) ||
        (calleeName(&Allocation) == "calloc" && !sizeIsRepeatable()))
      return false;
    auto IsAllocation = [&](const Expr *E) {
      return E && E->IgnoreParenCasts() == &Allocation &&
             !E->getType()->getPointeeType().isConstQualified() &&
             (!New || Context.hasSameType(E->getType(), New->getType()));
    };
    std::string Pointer;
    const auto *Declaration = dyn_cast<DeclStmt>(Statement);
    const auto *Assignment = dyn_cast<BinaryOperator>(Statement);
    if (Declaration && Declaration->isSingleDecl()) {
      const auto *Variable = dyn_cast<VarDecl>(Declaration->getSingleDecl());
      if (!Variable || !IsAllocation(Variable->getInit()) ||
          Variable->getType().hasQualifiers() ||
          Variable->getInitStyle() != VarDecl::CInit || !spellType(*Variable))
        return false;
      Pointer = Variable->getName().str();
      replaceByNull(*Variable->getInit());
    } else if (Assignment && Assignment->getOpcode() == BO_Assign &&
               IsAllocation(Assignment->getRHS()) &&
               !Assignment->getLHS()->getType().hasQualifiers() &&
               !sizeReads(
                   {declarationOf(Assignment->getLHS()->IgnoreParens())})) {
      Pointer =
          Editor.text(Assignment->getLHS()->getSourceRange(), TheAllocation);
      replaceByNull(*Assignment->getRHS());
    } else {
      return false;
    }
    Body.surround(Editor, Statement, {}, allocationLines(Pointer));
    return true;
  }

  void replaceByNull(const Expr &Value) {
    SourceRange Range = Value.getSourceRange();
    // In an instantiation the range of "new T[n]" ends before the bracket.
    const SourceManager &SM = Context.getSourceManager();
    if (New && New->isArray() && Range.getEnd() == New->getEndLoc() &&
        Range.getEnd().isFileID())
      if (std::optional<Token> Bracket = Lexer::findNextToken(
              SM.getExpansionRange(Factors[0]->getEndLoc()).getEnd(), SM,
              Context.getLangOpts()))
        Range.setEnd(Bracket->getLocation());
    Editor.replace(Range, TheAllocation, "nullptr");
  }

  /// Replaces 'auto', which nullptr would change, by the type of the cast or of
  /// the new-expression.
  bool spellType(const VarDecl &Variable) {
    if (!Variable.getType()->getContainedAutoType())
      return true;
    const auto *Cast = dyn_cast<ExplicitCastExpr>(Variable.getInit());
    std::string Type;
    if (Cast)
      Type = Editor.text(
          Cast->getTypeInfoAsWritten()->getTypeLoc().getSourceRange(),
          TheAllocation);
    else if (New)
      Type = (allocatedType() + " *").str();
    std::optional<Span> Where = Editor.span(
        {Variable.getBeginLoc(), Variable.getLocation()}, TheAllocation);
    if (!Where || !StringRef(Type).ends_with("*") ||
        Variable.getType()->getPointeeType().hasQualifiers())
      return false;
    Where->End -= Variable.getName().size();
    Editor.replace(*Where, Type + (StringRef(Type).ends_with(" *") ? "" : " "));
    return true;
  }

  /// Whether the rest of the statement declares or sets what the size reads.
  bool sizeDependsOnStatement() const {
    SmallVector<const Decl *> Changed;
    walk(Statement, [&](const Stmt *S) {
      const auto *Read = dyn_cast_or_null<CastExpr>(Body.parent(S));
      if (const auto *Declaration = dyn_cast<DeclStmt>(S))
        llvm::append_range(Changed, Declaration->decls());
      else if (!(Read && Read->getCastKind() == CK_LValueToRValue) &&
               !isa_and_nonnull<MemberExpr>(Body.parent(S)))
        Changed.push_back(declarationOf(S));
      return S != &Allocation && !isa<CompoundStmt>(S);
    });
    return sizeReads(Changed, /*OrNames=*/isa<DeclStmt>(Statement));
  }

  bool sizeReads(ArrayRef<const Decl *> Variables, bool OrNames = false) const {
    bool Reads = false;
    for (const Expr *Factor : Factors)
      walk(Factor, [&](const Stmt *S) {
        const Decl *Read = declarationOf(S);
        Reads |= Read && llvm::is_contained(Variables, Read);
        return OrNames || !isa<UnaryExprOrTypeTraitExpr>(S);
      });
    return Reads;
  }

  void allocateBefore() {
    if (!sizeIsRepeatable() || sizeDependsOnStatement())
      return refuse("the size cannot be computed before the statement");
    std::string Memory = Body.freshName("managed");
    std::vector<std::string> Lines = allocationLines(Memory);
    Lines.insert(Lines.begin(), "void *" + Memory + " = nullptr;");
    Body.surround(Editor, Statement, Lines, {});
    if (!New)
      return Editor.replace(Allocation.getSourceRange(), TheAllocation, Memory);
    std::optional<Span> Where =
        Editor.span(New->getSourceRange(), TheAllocation);
    if (!Where)
      return;
    size_t Keyword = Editor.text(*Where).find("new");
    if (Keyword == StringRef::npos || New->getBeginLoc().isMacroID())
      return refuse("the allocation is in a macro");
    Where->End = Where->Begin + Keyword + StringRef("new").size();
    Editor.replace(Where->finish(), " (" + Memory + ")");
  }

  FunctionBody &Body;
  ASTContext &Context;
  const Expr &Allocation;
  const CXXNewExpr *New;
  const Stmt *Statement;
  SourceEditor &Editor;
  /// The arguments of malloc or calloc, or the length of a new array.
  SmallVector<const Expr *, 2> Factors;
  bool Throws = false;
};

} // namespace

bool isHostAllocation(const Stmt *S) {
  if (isa<CXXNewExpr>(S))
    return true;
  StringRef Name = calleeName(S);
  if (Name != "malloc" && Name != "calloc")
    return false;
  const auto &Call = cast<CallExpr>(*S);
  return Call.getDirectCallee()->isExternC() &&
         Call.getNumArgs() == (Name == "malloc" ? 1 : 2);
}

std::string allocateManaged(FunctionBody &Body, const Expr &Allocation,
                            SourceEditor &Editor) {
  Body.refuseUnparsedUses(Editor);
  Mover(Body, Allocation, Editor).run();
  return "allocate with cudaMallocManaged";
}

std::string releaseManaged(FunctionBody &Body, const Expr &Release,
                           SourceEditor &Editor) {
  constexpr StringRef What = "the release";
  if (calleeName(&Release) == "cudaFree")
    return {};
  const auto *Delete = dyn_cast<CXXDeleteExpr>(&Release);
  const Expr *Pointer =
      Delete ? Delete->getArgument() : cast<CallExpr>(Release).getArg(0);
  if (Delete && (Delete->getDestroyedType().isNull() ||
                 Delete->getDestroyedType().isDestructedType()))
    Editor.refuse(Release.getBeginLoc(), "the release runs a destructor");
  std::string Text = Editor.text(Pointer->getSourceRange(), What).str();
  if (Pointer->getType()->getPointeeType().hasQualifiers())
    Text = "(void *)" + Text;
  Text = "cudaFree(" + Text + ")";
  if (Body.statementOf(&Release) == &Release &&
      isa<CompoundStmt>(Body.parent(&Release)))
    Text = StringRef(Body.checked(Text)).drop_back().str();
  else if (isa_and_nonnull<Expr, ReturnStmt>(Body.parent(&Release)))
    Text = "(void)" + Text;
  Editor.replace(Release.getSourceRange(), What, Text);
  return {};
}

} // namespace launchlint
