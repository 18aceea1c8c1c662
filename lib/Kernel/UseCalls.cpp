//===- UseCalls.cpp - The walk over calls ---------------------------------===//
//
// A call that the compiler inlines leaves a parameter where it is. One that it
// cannot inline needs a real address, unless the callee reads so little that
// the values can travel in registers.
//
//===----------------------------------------------------------------------===//

#include "Kernel/UseWalker.h"
#include "Source/ArchRegions.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using llvm::SaveAndRestore;

namespace launchlint {

/// A longer function is not entered just to see how its result varies.
constexpr unsigned MaxIndexStatements = 6;

void UseWalker::CallSite::forEachAlias(
    llvm::function_ref<void(Argument &, Alias &)> Visit) {
  if (Object.Value.Pointee)
    Visit(Object, Object.Value.Pointee);
  for (Argument &Passed : Arguments)
    for (Alias *A : {&Passed.Value.Place, &Passed.Value.Pointee})
      if (*A)
        Visit(Passed, *A);
}

static StringRef plainName(const NamedDecl *D) {
  return D && D->getIdentifier() ? D->getName() : "";
}

static std::string quoted(const FunctionDecl &Function) {
  if (isLambdaCallOperator(&Function))
    return "a lambda";
  return "'" + Function.getNameAsString() + "'";
}

static bool isInSystemHeader(const Decl &D) {
  const SourceManager &SM = D.getASTContext().getSourceManager();
  return SM.isInSystemHeader(SM.getExpansionLoc(D.getLocation()));
}

/// What a copy constructor copies, where E is one.
static const Expr *copiedObject(const Expr *E) {
  const auto *Construct = dyn_cast<CXXConstructExpr>(E->IgnoreImplicit());
  return Construct && Construct->getNumArgs() == 1 &&
                 Construct->getConstructor()->isCopyConstructor() &&
                 Construct->getConstructor()->isTrivial()
             ? Construct->getArg(0)
             : nullptr;
}

UseValue UseWalker::evalCall(const CallExpr &Call) {
  CallSite Site;
  Site.Call = &Call;
  Site.Callee = Call.getDirectCallee();
  ArrayRef<const Expr *> Arguments(Call.getArgs(), Call.getNumArgs());
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Site.Callee);
  bool HasObject = Method && Method->isImplicitObjectMemberFunction();
  if (const auto *Member = dyn_cast<CXXMemberCallExpr>(&Call)) {
    Site.Object.Source = Member->getImplicitObjectArgument();
  } else if (isa<CXXOperatorCallExpr>(Call) && Method && !Arguments.empty() &&
             !Method->isExplicitObjectMemberFunction()) {
    Site.Object.Source = Arguments.front();
    Arguments = Arguments.drop_front();
  } else if (!Site.Callee) {
    Site.IsIndirect = eval(Call.getCallee()).Varies & AtRunTime;
  }
  if (const Expr *Object = Site.Object.Source) {
    UseValue Value = eval(Object);
    if (!Object->getType()->isPointerType())
      Value = addressOf(Value, Object->getType());
    if (HasObject || !Method)
      Site.Object.Value = Value;
    Site.IsIndirect = HasObject && Method->isVirtual() &&
                      (Value.Varies & AtRunTime) &&
                      !Method->getDevirtualizedMethod(Object, false);
  }
  bool NotInlined = Site.Callee && Site.Callee->hasAttr<NoInlineAttr>();
  for (const Expr *Source : Arguments) {
    const Expr *Copied = NotInlined ? copiedObject(Source) : nullptr;
    UseValue Value = eval(Copied ? Copied : Source);
    if (Copied) {
      load(Value, Source->getExprLoc());
      Value.Place.IsCopy = true;
    }
    Site.Arguments.push_back({Source, Value});
  }
  if (std::optional<UseValue> Known = evalKnownCall(Site))
    return *Known;
  UseValue Result = resolveCall(Site);
  // The callee may have changed a variable that it received by reference.
  for (const Argument &Passed : Site.Arguments)
    if (Passed.Value.Variable && !Passed.Source->getType().isConstQualified()) {
      UseValue Changed = Passed.Value;
      Changed.Varies = Unknown;
      update(*Passed.Value.Variable, Changed);
    }
  return Result;
}

UseValue UseWalker::evalConstruct(const CXXConstructExpr &Construct) {
  CallSite Site;
  Site.Call = &Construct;
  Site.Callee = Construct.getConstructor();
  Site.Object.Value.IsLocal = true;
  for (const Expr *Source : Construct.arguments())
    Site.Arguments.push_back({Source, eval(Source)});
  if (!Site.Callee->isTrivial())
    return resolveCall(Site);
  if (Site.Arguments.empty())
    return {};
  const UseValue &Source = Site.Arguments.front().Value;
  uint64_t Reads = load(Source, Construct.getExprLoc()).Reads;
  UseValue Copy =
      copyObject(Source, Construct.getType(), Construct.getExprLoc());
  Copy.Reads = Reads;
  return Copy;
}

/// threadIdx.x and its kin are calls of members of Clang's built-in variables.
/// Cooperative groups compute their thread_rank() from them.
static std::optional<Variance> builtinVariable(const FunctionDecl &Callee) {
  constexpr Variance ThreadX = AtRunTime | ByThread | EachLane | SecondLane;
  StringRef Name = plainName(&Callee);
  if (Name == "thread_rank" && isInSystemHeader(Callee))
    return ThreadX | Unknown;
  if (!Name.consume_front("__fetch_builtin_"))
    return std::nullopt;
  if (plainName(dyn_cast<NamedDecl>(Callee.getDeclContext())) !=
      "__cuda_builtin_threadIdx_t")
    return AtRunTime;
  return Name == "x" ? ThreadX : AtRunTime | Unknown;
}

UseValue UseWalker::evalNumberCall(CallSite &Site) {
  SourceLocation Loc = Site.Call->getExprLoc();
  std::optional<UseValue> First;
  auto Use = [&](const UseValue &Operand, QualType Type) {
    load(Operand, Loc);
    if (!Type.isConstQualified())
      Record.write(Operand.Place, Loc);
    First = First.value_or(Operand);
  };
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Site.Callee);
      Method && Site.Object.Source && !Method->isStatic())
    Use(dereference(Site.Object.Value),
        Method->getFunctionObjectParameterType());
  for (auto [Passed, Param] :
       llvm::zip(Site.Arguments, Site.Callee->parameters()))
    if (Param->getType()->isReferenceType())
      Use(Passed.Value, Param->getType()->getPointeeType());
  return First && Site.Callee->getReturnType()->isReferenceType() ? *First
                                                                  : UseValue();
}

std::optional<UseValue> UseWalker::evalKnownCall(CallSite &Site) {
  if (!Site.Callee)
    return std::nullopt;
  if (std::optional<Variance> Varies = builtinVariable(*Site.Callee))
    return UseValue::of(*Varies);
  SourceLocation Loc = Site.Call->getExprLoc();
  MutableArrayRef<Argument> Arguments = Site.Arguments;
  if (Site.Callee->isTrivial()) {
    if (Arguments.empty())
      return UseValue();
    uint64_t Reads = load(Arguments.front().Value, Loc).Reads;
    UseValue Target = dereference(Site.Object.Value);
    if (Target.IsShared)
      Record.stage(Reads);
    Record.write(Target.Place, Loc);
    if (Site.Object.Source)
      assignObject(*Site.Object.Source, Arguments.front().Value, Reads, Loc);
    return Target;
  }
  StringRef Name = plainName(Site.Callee);
  if (Name.empty() || Arguments.empty() || isa<CXXMethodDecl>(Site.Callee) ||
      !(Site.Callee->getBuiltinID() || isInSystemHeader(*Site.Callee)))
    return std::nullopt;
  Name.consume_front("__builtin_");
  UseValue &First = Arguments.front().Value;
  if (Arguments.size() == 1 && (Name == "move" || Name == "forward")) {
    // The kernel's own std::forward<T> names the type without const.
    if (Name == "forward" && !Top->Caller)
      Record.needsNonConst(First.Place, Loc, "forwarded as non-const");
    return First;
  }
  if (Arguments.size() == 1 && Name == "addressof")
    return addressOf(First, Arguments.front().Source->getType());
  if (Name == "memcpy" || Name == "memmove" || Name == "memset") {
    Record.write(First.Pointee, Loc);
    for (const Argument &Source : Arguments.drop_front())
      Record.read(Source.Value.Pointee, Loc, Staging || First.IsShared);
    return First;
  }
  if (Name == "printf") {
    Site.forEachAlias([&](Argument &Passed, Alias &A) {
      Record.escape(A, Passed.Source->getExprLoc(),
                    "passed by address to 'printf'");
    });
    return UseValue();
  }
  if (Arguments.size() == 2 && (Name == "min" || Name == "max") &&
      !First.Place && !Arguments[1].Value.Place && !First.Pointee)
    return UseValue::of(First.Varies | Arguments[1].Value.Varies);
  return std::nullopt;
}

void UseWalker::passOutOfSight(CallSite &Site, const Twine &Escape) {
  Site.forEachAlias([&](Argument &Passed, Alias &A) {
    SourceLocation Loc = Passed.Source->getExprLoc();
    if (!Escape.isTriviallyEmpty())
      Record.escape(A, Loc, Escape);
    QualType Type = Passed.Source->getType();
    A.IsTensorMap |= isTensorMap(Type);
    bool MayWrite = &A != &Passed.Value.Place && Type->isPointerType()
                        ? allowsWrites(Type)
                        : !Type.isConstQualified() && !Type->isIntegerType();
    Record.lose(A, Loc,
                MayWrite ||
                    (&A == &Passed.Value.Place && !Type.isConstQualified()));
  });
}

static bool mayComputeIndex(const FunctionDecl &Function) {
  const auto *Body = dyn_cast<CompoundStmt>(Function.getBody());
  return Body && Body->size() <= MaxIndexStatements &&
         Function.getReturnType()->isIntegerType();
}

UseValue UseWalker::resolveCall(CallSite &Site) {
  uint64_t Params = 0;
  Site.forEachAlias([&](Argument &, Alias &A) { Params |= A.Params; });
  if (Site.IsIndirect || !Site.Callee) {
    if (Site.IsIndirect)
      passOutOfSight(Site, "passed by address in an indirect call");
    else
      passOutOfSight(Site, Twine());
    return {};
  }
  if (Models.computesNumber(*Site.Callee))
    return evalNumberCall(Site);
  const FunctionDecl *Definition = Unit.definitionOf(*Site.Callee);
  if (!Definition || !Definition->getBody() || Definition->isInvalidDecl()) {
    if (!Params)
      return {};
    bool External =
        !Definition && !Site.Callee->isImplicit() &&
        Site.Callee->hasAttr<CUDADeviceAttr>() &&
        !Site.Callee->isTemplateInstantiation() && !Site.Callee->isInlined() &&
        Site.Callee->isExternallyVisible() && !isInSystemHeader(*Site.Callee) &&
        !Regions.encloses(Site.Callee->getLocation());
    if (External)
      passOutOfSight(Site, "passed by address to " + quoted(*Site.Callee) +
                               ", which is defined in another file");
    else
      passOutOfSight(Site, Twine());
    return {};
  }
  if (isLambdaCallOperator(Definition) && !Site.Object.Value.Pointee) {
    // With a capture by copy, the body was walked where the copy was made.
    const CXXRecordDecl *Closure = cast<CXXMethodDecl>(Definition)->getParent();
    if (Top->Function->Encloses(Closure) &&
        llvm::none_of(Closure->captures(), [&](const LambdaCapture &Capture) {
          if (Capture.getCaptureKind() != LCK_ByCopy ||
              !Capture.capturesVariable())
            return false;
          Alias Place =
              Top->Locals.lookup(Capture.getCapturedVar()).Value.Place;
          return Place && !Record.isLocalCopy(Place);
        }))
      return walkLambda(*Definition, &Site);
  }
  for (const Frame *F = Top; F; F = F->Caller) {
    if (F->Function != Definition)
      continue;
    if (!Top->TailCalls.contains(Site.Call))
      Site.forEachAlias([&](Argument &Passed, Alias &A) {
        Record.escape(A, Passed.Source->getExprLoc(),
                      "passed by address to " + quoted(*Definition) +
                          ", which is recursive");
      });
    // The next round may receive the address in another of its parameters.
    passOutOfSight(Site, Twine());
    return {};
  }
  if (Params || Record.FollowsLocals || mayComputeIndex(*Definition))
    return enter(Site, *Definition);
  return {};
}

/// The const overload that a const object would call in place of Method, if it
/// returns the same but for const.
static bool hasConstTwin(const CXXMethodDecl &Method) {
  const ASTContext &Context = Method.getASTContext();
  return llvm::any_of(
      Method.getParent()->lookup(Method.getDeclName()), [&](NamedDecl *Found) {
        const auto *Twin = dyn_cast<CXXMethodDecl>(Found);
        if (!Twin || !Twin->isConst() || Twin->isDeleted() ||
            Twin->getAccess() != Method.getAccess() ||
            !(Twin->hasAttr<CUDADeviceAttr>() || Twin->isConstexpr()) ||
            !llvm::equal(Twin->parameters(), Method.parameters(),
                         [&](const ParmVarDecl *A, const ParmVarDecl *B) {
                           return Context.hasSameType(A->getType(),
                                                      B->getType());
                         }))
          return false;
        QualType Mine = Method.getReturnType()->getPointeeType();
        QualType Theirs = Twin->getReturnType()->getPointeeType();
        return !Mine.isNull() && !Theirs.isNull() &&
               Context.hasSameUnqualifiedType(Mine, Theirs);
      });
}

/// Whether the callee could mean something else if T were const: it looks at
/// the type, or another function could be chosen.
static bool dependsOnConst(const FunctionTemplateDecl &Template,
                           const TemplateTypeParmType &Parameter) {
  const FunctionDecl *Pattern = Template.getTemplatedDecl();
  const ASTContext &Context = Template.getASTContext();
  if (isInSystemHeader(Template))
    return false;
  auto IsRival = [&](const NamedDecl *Other) {
    const FunctionDecl *F = Other->getAsFunction();
    return F && F->getCanonicalDecl() != Pattern->getCanonicalDecl() &&
           F->getNumParams() == Pattern->getNumParams();
  };
  if (llvm::any_of(Template.getDeclContext()->getRedeclContext()->lookup(
                       Template.getDeclName()),
                   IsRival) ||
      llvm::any_of(Template.specializations(), [](const FunctionDecl *F) {
        return F->getTemplateSpecializationKind() == TSK_ExplicitSpecialization;
      }))
    return true;
  const Stmt *Body = Pattern->getBody();
  StringRef Text =
      Lexer::getSourceText(Context.getSourceManager().getExpansionRange(
                               Body ? Body->getSourceRange() : SourceRange()),
                           Context.getSourceManager(), Context.getLangOpts());
  SmallVector<StringRef> Words;
  llvm::SplitString(Text, Words, " \t\r\n()[]{}<>&*+-/%,.;?!|^~=");
  StringRef Name =
      Parameter.getIdentifier() ? Parameter.getIdentifier()->getName() : "";
  // A member of the type, as in T::size, is the same either way.
  for (auto [Index, Word] : llvm::enumerate(Words))
    if (Word == "decltype" ||
        (Word == Name && !(Index && (Words[Index - 1].ends_with("forward") ||
                                     Words[Index - 1] == "sizeof"))))
      return true;
  return false;
}

/// Whether a parameter is a T &, T && or T * whose T the call deduces, to no
/// other effect.
static bool isDeduced(const FunctionDecl &Callee, unsigned Index,
                      const Expr *Call) {
  const FunctionTemplateDecl *Template = Callee.getPrimaryTemplate();
  if (!Template || Template->getTemplatedDecl()->param_empty())
    return false;
  const FunctionDecl *Pattern = Template->getTemplatedDecl();
  QualType Pointee =
      Pattern->getParamDecl(std::min(Index, Pattern->getNumParams() - 1))
          ->getType()
          .getNonPackExpansionType()
          ->getPointeeType();
  const auto *Parameter =
      Pointee.isNull() ? nullptr : Pointee->getAs<TemplateTypeParmType>();
  unsigned Explicit = 0;
  if (const auto *Plain = dyn_cast_or_null<CallExpr>(Call)) {
    const Expr *Name = Plain->getCallee()->IgnoreParenImpCasts();
    if (const auto *Free = dyn_cast<DeclRefExpr>(Name))
      Explicit = Free->getNumTemplateArgs();
    else if (const auto *Member = dyn_cast<MemberExpr>(Name))
      Explicit = Member->getNumTemplateArgs();
  }
  return Parameter && Parameter->getIndex() >= Explicit &&
         !dependsOnConst(*Template, *Parameter);
}

void UseWalker::bindParams(const FunctionDecl &Definition,
                           const CallSite *Site) {
  for (auto [Index, Param] : llvm::enumerate(Definition.parameters())) {
    UseValue Value;
    if (Site && Index < Site->Arguments.size()) {
      const Argument &Passed = Site->Arguments[Index];
      Value = Passed.Value.Place.IsCopy
                  ? Passed.Value
                  : bind(Passed.Value, Param->getType(),
                         (Passed.Value.Place || Passed.Value.Pointee) &&
                             allowsWrites(Param->getType()) &&
                             isDeduced(Definition, Index, Site->Call),
                         Passed.Source->getExprLoc());
    }
    Top->Locals[Param] = {Value, Top->Nesting};
  }
}

UseValue UseWalker::walkLambda(const FunctionDecl &Operator,
                               const CallSite *Site) {
  if (!Operator.getBody() || !ActiveLambdas.insert(&Operator).second)
    return {};
  SaveAndRestore Result(Top->Result, std::optional<UseValue>());
  SaveAndRestore Returning(Top->Returning, &Operator);
  SaveAndRestore Nested(Top->Nesting, Top->Nesting + 1);
  bindParams(Operator, Site);
  walk(Operator.getBody());
  ActiveLambdas.erase(&Operator);
  UseValue Value = Top->Result.value_or(UseValue());
  if (!Site && allowsWrites(Operator.getReturnType()))
    store(Value, Operator.getReturnType(), Operator.getLocation());
  return Value;
}

UseValue UseWalker::enter(CallSite &Site, const FunctionDecl &Definition) {
  SourceLocation Loc = Site.Call->getExprLoc();
  bool UsesTwin = false;
  Alias &Object = Site.Object.Value.Pointee;
  if (const auto *Method = dyn_cast<CXXMethodDecl>(&Definition);
      Method && Object && Object.FollowsConst) {
    UsesTwin = !Method->isConst() && hasConstTwin(*Method);
    if (!Method->isConst() && !UsesTwin)
      Record.needsNonConst(Object, Loc,
                           isLambdaCallOperator(Method)
                               ? "called as a mutable lambda"
                               : "used to call " + quoted(*Method) +
                                     ", which is not const");
    Object.FollowsConst = false;
  }
  unsigned OuterCall = 0;
  bool HasAlias = false;
  Site.forEachAlias([&](Argument &Passed, Alias &A) {
    HasAlias = true;
    OuterCall = std::max(OuterCall, A.Call);
    if (A.Call || !Definition.hasAttr<NoInlineAttr>())
      return;
    A.OffsetInCall = 0;
    A.Call = Record.addCall(
        Passed.Source->getExprLoc(),
        Twine(A.IsCopy ? "passed by value to " : "passed by address to ") +
            quoted(Definition) + ", which is __noinline__");
  });
  // What only the device sees may use the address in any way its type allows.
  if (HasAlias && differsByPass(Definition))
    passOutOfSight(Site, Twine());

  for (Argument &Passed : Site.Arguments)
    if (HasAlias && Passed.Source->getType()->isIntegerType())
      Passed.Value.Identity = identityOf(*Passed.Source);

  SaveAndRestore Via(Record.Via, Top->Caller ? Record.Via : Loc);
  Frame Callee;
  Callee.Function = &Definition;
  Callee.Caller = Top;
  Callee.This = Site.Object.Value;
  SaveAndRestore Entered(Top, &Callee);
  bindParams(Definition, &Site);
  llvm::hash_code Key = llvm::hash_combine(&Definition, Callee.This.hash(),
                                           Record.state(), Staging);
  for (const auto &[Param, State] : Callee.Locals)
    Key = llvm::hash_combine(Key, State.Value.hash());
  auto [Known, IsNew] = Results.try_emplace(Key);
  if (IsNew) {
    walkBody(Definition);
    Known->second = Callee.Result.value_or(UseValue());
  }

  UseValue Result = Known->second;
  for (Alias *A : {&Result.Place, &Result.Pointee}) {
    A->Call = OuterCall;
    A->FollowsConst |= UsesTwin;
  }
  if (UsesTwin && !Result.Place && !Result.Pointee) {
    Object.FollowsConst = true;
    Record.needsNonConst(Object, Loc,
                         "used to call the non-const " + quoted(Definition));
  }
  return Result;
}

} // namespace launchlint
