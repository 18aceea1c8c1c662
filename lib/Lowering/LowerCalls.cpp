//===- LowerCalls.cpp - Lowers calls --------------------------------------===//
//
// A call is first offered to the models. Any other becomes a node that the
// analysis follows if the body is in sight.
//
//===----------------------------------------------------------------------===//

#include "Lowering/HiddenCalls.h"
#include "Lowering/ModelLowering.h"
#include "Lowering/Types.h"
#include "Models/Algorithms.h"
#include "Models/Library.h"
#include "Source/Statements.h"
#include "Source/TypeParts.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/Builtins.h"

using namespace clang;

namespace launchlint {

using Id = uint32_t;

static const CXXConstructExpr *copyOfNamedObject(const Expr &E) {
  const auto *Construct = dyn_cast<CXXConstructExpr>(E.IgnoreImplicit());
  if (!Construct || !Construct->getConstructor()->isCopyOrMoveConstructor() ||
      isa<MaterializeTemporaryExpr>(Construct->getArg(0)))
    return nullptr;
  return Construct;
}

Id FunctionLowering::argument(const Expr &E) {
  if (Id Slot = Evaluated.lookup(&E))
    return Slot;
  if (E.isLValue() && !E.getType().isConstQualified() &&
      E.getType()->isPointerType() && Target.is(Function::HostOnly))
    Owner.noteHostWrite(E);
  const CXXConstructExpr *Copy =
      E.isPRValue() && !E.containsErrors() && !ConditionalDepth
          ? copyOfNamedObject(E)
          : nullptr;
  if (!Copy || !E.getType().isDestructedType() ||
      libraryOf(*Copy->getConstructor()) != Library::None)
    return value(&E);

  // The copy's destructor may free what the original still owns.
  QualType Type = E.getType();
  SourceLocation Loc = E.getExprLoc();
  const CXXConstructorDecl &Constructor = *Copy->getConstructor();
  return let(value(Copy->getArg(0)), [&](Id Original) {
    return temporary(Type, Loc, [&](Id Address) {
      Id Construction =
          Constructor.isTrivial()
              ? node(Op::Copy, {Address, Original}, 0,
                     dataBytesOf(Type, Context))
              : invoke(
                    Constructor, {Address, Original},
                    ArrayRef(Copy->getArgs(), Copy->getNumArgs()).drop_front(),
                    Loc);
      Temporaries.push_back(at(
          node(Op::DestroyCopy,
               {Address, Original, destroy(Address, Type, Loc)}, 0, size(Type)),
          Loc, describeType(Type, Context).Name));
      return node(Op::MakeCopy, {Address, Construction});
    });
  });
}

/// Whether a callee that receives E cannot change what E refers to.
static bool isReadOnly(const Expr &E) {
  QualType Type = E.getType();
  if (E.isPRValue() && Type->isPointerType())
    Type = Type->getPointeeType();
  else if (E.isPRValue())
    return !isAggregate(Type);
  // A const closure still writes through its captures.
  const CXXRecordDecl *Class = usableDefinition(Type->getAsCXXRecordDecl());
  return Type.isConstQualified() &&
         !(Class && (Class->isLambda() || Class->hasMutableFields()));
}

static bool isCallback(const Expr &E) {
  const auto *Named = dyn_cast<DeclRefExpr>(E.IgnoreParenCasts());
  if (E.getType()->isFunctionPointerType() || E.getType()->isFunctionType())
    return !Named || (!Named->getDecl()->hasAttr<CUDAGlobalAttr>() &&
                      libraryOf(*Named->getDecl()) == Library::None);
  const CXXRecordDecl *Class =
      usableDefinition(E.getType()->getAsCXXRecordDecl());
  if (Class && libraryOf(*Class) != Library::None)
    return holdsCallable(*Class);
  return Class && !callOperators(*Class).empty();
}

/// Whether a copy of the value lets its holder write elsewhere, or own more.
static bool mayBeKept(QualType Type, ModelTable &Table) {
  bool Owns = false;
  forEachSubobjectClass(Type, [&](const CXXRecordDecl &Class) {
    const ClassModel *Known = Table.classOf(&Class);
    Owns |= Known && Known->indexOf("owner");
  });
  return Owns || holdsPointers(Type);
}

/// The value of 'typeid(A) == typeid(B)', where neither depends on an object.
static std::optional<bool> compareTypes(const CallExpr &E,
                                        ASTContext &Context) {
  const auto *Call = dyn_cast<CXXOperatorCallExpr>(&E);
  if (!Call || !llvm::is_contained({OO_EqualEqual, OO_ExclaimEqual},
                                   Call->getOperator()))
    return std::nullopt;
  SmallVector<QualType, 2> Types;
  for (const Expr *Side : Call->arguments()) {
    const auto *Of = dyn_cast<CXXTypeidExpr>(Side->IgnoreParenImpCasts());
    if (!Of || Of->isPotentiallyEvaluated())
      return std::nullopt;
    Types.push_back(Of->isTypeOperand() ? Of->getTypeOperand(Context)
                                        : Of->getExprOperand()->getType());
  }
  return Context.hasSameUnqualifiedType(Types.front(), Types.back()) ==
         (Call->getOperator() == OO_EqualEqual);
}

/// Whether the device would make this call of a host function too.
bool FunctionLowering::leavesDevice(const FunctionDecl &Callee,
                                    SourceLocation Loc) {
  if (!Current || Target.is(Function::HostOnly) ||
      !Context.getLangOpts().CUDA || Owner.isInSystemHeader(*Current) ||
      ((Owner.isInSystemHeader(Callee) || Callee.getBuiltinID()) &&
       !lacksDeviceCode(Callee)))
    return false;
  if (Context.getLangOpts().CUDAIsDevice)
    return true;
  // The device's pass may see another declaration, or choose another overload.
  const ArchRegions &Regions = Owner.unit().Regions;
  return !Regions.encloses(Loc) && !Regions.encloses(Callee.getLocation()) &&
         !Regions.differsWithin({Callee.getBeginLoc(), Callee.getLocation()}) &&
         llvm::none_of(Callee.getDeclContext()->getRedeclContext()->lookup(
                           Callee.getDeclName()),
                       [](const NamedDecl *Other) {
                         const FunctionDecl *F = Other->getAsFunction();
                         return F && F->hasAttr<CUDADeviceAttr>() &&
                                !F->hasAttr<CUDAHostAttr>();
                       });
}

/// In the device's pass, a call of a host function may be what Clang rejects.
Id FunctionLowering::rejected(const Expr *E) {
  SmallVector<const Stmt *> Pending = {E};
  while (Context.getLangOpts().CUDAIsDevice && !Pending.empty()) {
    const auto *Next = dyn_cast_or_null<Expr>(Pending.pop_back_val());
    if (!Next || !Next->containsErrors() ||
        isa<AbstractConditionalOperator>(Next) ||
        (isa<BinaryOperator>(Next) &&
         llvm::cast<BinaryOperator>(Next)->isLogicalOp()))
      continue;
    addChildren(*Next, Pending);
    const auto *Broken = dyn_cast<RecoveryExpr>(Next);
    const auto *Name =
        Broken && !Broken->subExpressions().empty()
            ? dyn_cast<OverloadExpr>(Broken->subExpressions().front())
            : nullptr;
    const auto *Callee = Name && Name->getNumDecls() == 1
                             ? dyn_cast<FunctionDecl>(*Name->decls_begin())
                             : nullptr;
    if (!Callee || Callee->hasAttr<CUDADeviceAttr>() ||
        Callee->hasAttr<CUDAGlobalAttr>() ||
        !leavesDevice(*Callee, Name->getBeginLoc()))
      continue;
    CallParts Call;
    Call.Callee = Callee;
    Call.ResultType = Context.VoidTy;
    Call.Loc = Name->getBeginLoc();
    return sequence(
        {invoke(Op::Call, Owner.function(*Callee), {}, Call), abandon()});
  }
  return abandon();
}

Id FunctionLowering::withHiddenCalls(const FunctionDecl &Callee, Id Result) {
  if (!mayCallUserCode(Callee))
    return Result;
  return let(Result, [&](Id Value) { return sequence({mayWait(), Value}); });
}

Id FunctionLowering::invoke(Op Code, int64_t Callee, Ids Operands,
                            const CallParts &Call) {
  uint32_t ReadOnly = 0;
  bool CallsBack = false;
  bool IsLibrary = Call.Callee && Owner.isInSystemHeader(*Call.Callee);
  bool IsOpaqueTemplate =
      IsLibrary && Code == Op::Call && Call.Callee->isTemplateInstantiation() &&
      !CXXOperatorCallExpr::isComparisonOp(
          Call.Callee->getOverloadedOperator()) &&
      !Owner.unitIR().Functions[Callee].is(Function::HasBody);
  auto Add = [&](const Expr &E, Id Lowered) {
    size_t Position = Operands.size() - (Code == Op::CallIndirect);
    // A function that takes a void pointer may test or register the memory.
    bool Probes = E.getType()->isVoidPointerType() && !IsLibrary;
    CallsBack = CallsBack || (IsLibrary && isCallback(E));
    // A library writes no further than the one member whose address it gets.
    const auto *Address = dyn_cast<UnaryOperator>(E.IgnoreParenCasts());
    const Expr *Member = Address && Address->getOpcode() == UO_AddrOf
                             ? Address->getSubExpr()->IgnoreParens()
                             : nullptr;
    bool IsBounded = isa_and_nonnull<MemberExpr>(Member) &&
                     Member->getType()->isScalarType() && !isReadOnly(E) &&
                     IsLibrary && writesScalarsOnly(*Call.Callee);
    if (IsBounded)
      Lowered = let(Lowered, [&](Id Pointer) {
        return sequence(
            {flagged(node(Op::Access, {Pointer}, 0, size(Member->getType())),
                     Node::Writes),
             Pointer});
      });
    // A template may keep a copy of a constant, and with it what that points
    // to.
    if (IsOpaqueTemplate && &E != Call.Object && E.isGLValue() &&
        isReadOnly(E) && mayBeKept(E.getType(), Owner.models()))
      Lowered = let(Lowered, [&](Id Address) {
        return sequence(
            {flagged(clobber(Address, E.getType()), Node::KeepsFirst),
             Address});
      });
    if (Position < 32 && (isReadOnly(E) || IsBounded) && !Probes)
      ReadOnly |= 1U << Position;
    Operands.push_back(Lowered);
  };
  if (Call.Object)
    Add(*Call.Object, value(Call.Object));
  if (Call.Result)
    Operands.push_back(
        node(Op::Field, {Call.Result}, 0, size(Call.ResultType)));
  for (const Expr *E : Call.Arguments)
    Add(*E, argument(*E));
  Id Result = flagged(at(node(Code, Operands, Callee), Call.Loc),
                      CallsBack && Code == Op::Call ? Node::CallsBack : 0);
  Target.Nodes[Result].ReadOnly = ReadOnly;
  if (Code == Op::Call && Call.Callee &&
      Owner.unitIR().Functions[Callee].is(Function::HostOnly) &&
      leavesDevice(*Call.Callee, Call.Loc)) {
    flagged(Result, Node::LeavesDevice);
    Target.Flags |= Function::CallsHost;
  }
  if (Code == Op::Call && Call.Callee &&
      !Owner.unitIR().Functions[Callee].is(Function::HasBody))
    Result = withHiddenCalls(*Call.Callee, Result);
  return Call.Callee && Call.Callee->isNoReturn()
             ? sequence({Result,
                         node(Call.Callee->isExternC() ? Op::Stop : Op::Throw)})
             : Result;
}

Id FunctionLowering::invoke(const FunctionDecl &Callee, Ids Operands,
                            ArrayRef<const Expr *> Arguments,
                            SourceLocation Loc) {
  CallParts Call;
  Call.Callee = &Callee;
  Call.Arguments = Arguments;
  Call.Loc = Loc;
  return invoke(Op::Call, mention(Callee), std::move(Operands), Call);
}

Id FunctionLowering::withArguments(ArrayRef<const Expr *> Arguments,
                                   llvm::function_ref<Id(ArrayRef<Id>)> Rest) {
  Ids Steps, Slots;
  for (const Expr *E : Arguments) {
    int64_t Slot = Target.NumSlots++;
    Steps.push_back(node(Op::Bind, {argument(*E)}, Slot));
    Slots.push_back(node(Op::Slot, {}, Slot));
  }
  Steps.push_back(Rest(Slots));
  return sequence(Steps);
}

Id FunctionLowering::unknownResult(const CallParts &Call) {
  return Call.Result ? clobber(Call.Result, Call.ResultType) : unknown();
}

/// The class that a method is called on, unless that is the user's and the
/// method a library's.
const CXXRecordDecl *FunctionLowering::classOfObject(const CallParts &Call) {
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Call.Callee);
  if (!Method || (!Call.Object && !Call.Self))
    return nullptr;
  QualType Type =
      Call.Object ? Call.Object->IgnoreParenImpCasts()->getType() : QualType();
  const CXXRecordDecl *Written = Type.isNull() ? nullptr
                                 : Type->isPointerType()
                                     ? Type->getPointeeCXXRecordDecl()
                                     : Type->getAsCXXRecordDecl();
  if (Owner.models().replacesFields(Method->getParent()) &&
      !Owner.models().replacesFields(Written))
    return Method->getParent();
  return Written &&
                 Owner.isInSystemHeader(*Written) ==
                     Owner.isInSystemHeader(*Method) &&
                 Written->getIdentifier()
             ? Written
             : Method->getParent();
}

Id FunctionLowering::computeNumber(const FunctionDecl &F, ArrayRef<Id> Operands,
                                   Id Result, ArrayRef<const Expr *> Sources) {
  Ids Steps;
  auto Access = [&](Id Address, QualType Type, SourceLocation Loc) {
    Steps.push_back(flagged(at(node(Op::Access, {Address}, 0, size(Type)), Loc),
                            Type.isConstQualified() ? 0 : Node::Writes));
  };
  const auto *Method = dyn_cast<CXXMethodDecl>(&F);
  size_t First = Method && Method->isImplicitObjectMemberFunction();
  for (auto [Index, Operand] : llvm::enumerate(Operands)) {
    SourceLocation Loc =
        Sources.empty() ? F.getLocation() : Sources[Index]->getExprLoc();
    if (Index < First)
      Access(Operand, Method->getFunctionObjectParameterType(), Loc);
    else if (QualType Type = F.getParamDecl(Index - First)->getType();
             Type->isReferenceType())
      Access(Operand, Type->getPointeeType(), Loc);
  }
  if (Result)
    Access(Result, F.getReturnType().getUnqualifiedType(),
           Sources.empty() ? F.getLocation() : Sources.front()->getExprLoc());
  Steps.push_back(F.getReturnType()->isReferenceType() && !Operands.empty()
                      ? Operands.front()
                      : unknown({}, Traits::Data));
  return sequence(Steps);
}

std::optional<Id> FunctionLowering::numberClassCall(const CallParts &Call) {
  if (!Owner.models().computesNumber(*Call.Callee))
    return std::nullopt;
  SmallVector<const Expr *> Operands(Call.Arguments);
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Call.Callee);
      Method && Method->isImplicitObjectMemberFunction()) {
    if (!Call.Object)
      return std::nullopt;
    Operands.insert(Operands.begin(), Call.Object);
  }
  return withArguments(Operands, [&](ArrayRef<Id> Arguments) {
    return computeNumber(*Call.Callee, Arguments, Call.Result, Operands);
  });
}

std::optional<Id> FunctionLowering::modelledCall(const CallExpr &E,
                                                 const CallParts &Call) {
  const FunctionDecl &Callee = *Call.Callee;
  switch (Callee.getBuiltinID()) {
  case Builtin::BImove:
  case Builtin::BIforward:
  case Builtin::BIforward_like:
  case Builtin::BImove_if_noexcept:
  case Builtin::BIas_const:
  case Builtin::BIaddressof:
  case Builtin::BI__addressof:
  case Builtin::BI__builtin_addressof:
  case Builtin::BI__builtin_launder:
  case Builtin::BI__builtin_expect:
  case Builtin::BI__builtin_assume_aligned:
    return Call.Arguments.empty() ? 0 : value(Call.Arguments.front());
  case Builtin::BI__builtin_is_constant_evaluated:
    return constant(0);
  case Builtin::BI__builtin_assume:
  case Builtin::BI__builtin_constant_p:
  case Builtin::BI__builtin_object_size:
    return unknown();
  default:
    break;
  }
  if (Callee.isReplaceableGlobalAllocationFunction() &&
      !Call.Arguments.empty() &&
      (!Callee.hasBody() || Owner.isInSystemHeader(*Callee.getDefinition())))
    return Callee.getReturnType()->isVoidType()
               ? freeByDelete(value(Call.Arguments.front()), Call.Loc,
                              "operator delete")
               : allocateByNew(value(Call.Arguments.front()), Call.Loc,
                               "operator new");
  if (const auto *Method = dyn_cast<CXXMethodDecl>(&Callee);
      Method && Method->isTrivial() && Call.Object) {
    if (Call.Arguments.empty())
      return value(Call.Object);
    return let(value(Call.Arguments.front()), [&](Id From) {
      return let(value(Call.Object), [&](Id To) {
        return sequence({copy(To, From, E.getType(), Call.Loc), To});
      });
    });
  }
  if (std::optional<bool> Holds = compareTypes(E, Context))
    return constant(*Holds);
  if (std::optional<Id> Modelled = directAlgorithm(E, Call))
    return Modelled;
  if (std::optional<Id> Modelled = ModelLowering(*this, Call).lower())
    return Modelled;
  if (ArrayRef<Role> Roles = Owner.models().rolesOf(Callee);
      !Roles.empty() && Roles.size() == Call.Arguments.size() && !Call.Object &&
      !Call.Result)
    return libraryCall(Roles, Call);
  if (std::optional<Id> Modelled = numberClassCall(Call))
    return Modelled;
  if (std::optional<AlgorithmLaunch> Found =
          isa<CXXOperatorCallExpr>(E) ? std::nullopt : findAlgorithmLaunch(E))
    return algorithmLaunch(*Found, Call);
  // The real body would not agree with the model's picture of the object.
  if (Call.Object && Owner.models().replacesFields(classOfObject(Call)))
    return invoke(Op::Call, Owner.opaqueLibraryFunction(), {}, Call);
  if (Callee.isConstexpr() && Call.Arguments.empty() && !Call.Object &&
      E.isPRValue() && Owner.isInSystemHeader(Callee))
    return folded(E);
  return std::nullopt;
}

Id FunctionLowering::call(const CallExpr &E, Id Result) {
  CallParts Call;
  Call.Callee = E.getDirectCallee();
  Call.Arguments = {E.getArgs(), E.getNumArgs()};
  Call.ResultType = E.getType();
  Call.Result = Result;
  Call.Loc = isa<CXXMemberCallExpr>(E) ? E.getExprLoc() : E.getBeginLoc();
  if (isa<CXXPseudoDestructorExpr>(E.getCallee()->IgnoreParens()))
    return 0;

  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Call.Callee);
  if (const auto *Member = dyn_cast<CXXMemberCallExpr>(&E)) {
    Call.Object = Member->getImplicitObjectArgument();
  } else if (Method && isa<CXXOperatorCallExpr>(E) &&
             !Method->isExplicitObjectMemberFunction()) {
    Call.Object = Method->isStatic() ? nullptr : Call.Arguments.front();
    Call.Arguments = Call.Arguments.drop_front();
  }
  if (const auto *Chevrons = dyn_cast<CUDAKernelCallExpr>(&E))
    return chevronLaunch(*Chevrons);
  if (!Call.Callee) {
    const auto *Member =
        dyn_cast<BinaryOperator>(E.getCallee()->IgnoreParens());
    Id Pointer = !Call.Object ? value(E.getCallee())
                 : Member     ? value(Member->getRHS())
                              : unknown();
    return invoke(Op::CallIndirect, 0, {Pointer}, Call);
  }
  if (Call.Callee->isInvalidDecl())
    return abandon();
  notePlaced(typePlacedBy(*Call.Callee));
  Owner.classes().noteBuilt(classMadeBy(*Call.Callee), Call.Loc);
  if (std::optional<Id> Modelled = modelledCall(E, Call))
    return *Modelled;

  const auto *Access = dyn_cast<MemberExpr>(E.getCallee()->IgnoreParens());
  if (Method && Method->isVirtual() && Call.Object &&
      !(Access && Access->hasQualifier())) {
    const CXXMethodDecl *Exact =
        Method->getDevirtualizedMethod(Call.Object, /*IsAppleKext=*/false);
    if (!Exact || Exact->getParent() != Method->getParent()) {
      mention(*Method);
      return invoke(Op::CallVirtual, virtualKey(*Method), {}, Call);
    }
  }
  return invoke(Op::Call, mention(*Call.Callee), {}, Call);
}

} // namespace launchlint
