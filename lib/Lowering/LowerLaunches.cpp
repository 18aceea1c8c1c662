//===- LowerLaunches.cpp - Lowers kernel launches -------------------------===//
//
// An algorithm becomes a launch of a small kernel, made here, that uses its
// arguments as the real one would.
//
//===----------------------------------------------------------------------===//

#include "Lowering/FunctionLowering.h"
#include "Lowering/Types.h"
#include "Models/Algorithms.h"
#include "Models/Library.h"
#include "Source/SourceText.h"
#include "Source/Statements.h"
#include "Source/TypeParts.h"
#include "clang/AST/ASTContext.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace launchlint {

using Id = uint32_t;

/// What is known of a kernel behind a pointer or handle that cannot be
/// resolved.
Function FunctionLowering::unresolvedKernel(const Expr &Pointer) {
  Function Unknown;
  const auto *Named = dyn_cast_or_null<NamedDecl>(
      Pointer.IgnoreParenCasts()->getReferencedDeclOfCallee());
  Unknown.Name = Named ? Named->getNameAsString() : "(pointer)";
  Unknown.Flags = Function::IsKernel | Function::IsUnresolved;
  Unknown.Place = Owner.place(Pointer.getBeginLoc());
  return Unknown;
}

/// A dim3 that is made on the spot needs no object.
void FunctionLowering::addSizes(const Expr &Dim, Ids &Steps, Ids &Sizes) {
  const Expr *E = &Dim;
  while (const auto *Construct = dyn_cast<CXXConstructExpr>(
             E->IgnoreImplicit()->IgnoreParenCasts())) {
    if (Construct->getNumArgs() == NumAxes) {
      for (const Expr *Size : Construct->arguments())
        Sizes.push_back(value(Size));
      return;
    }
    if (!Construct->getConstructor()->isTrivial() ||
        Construct->getNumArgs() != 1)
      break;
    E = Construct->getArg(0);
  }
  int64_t Slot = Target.NumSlots++;
  Steps.push_back(node(Op::Bind, {value(E)}, Slot));
  for (unsigned Axis = 0; Axis != NumAxes; ++Axis)
    Sizes.push_back(load(
        offset(node(Op::Slot, {}, Slot), Axis * size(Context.UnsignedIntTy)),
        Context.UnsignedIntTy, E->getExprLoc()));
}

Id FunctionLowering::chevronLaunch(const CUDAKernelCallExpr &E) {
  Target.Flags |= Function::Launches;
  Ids Steps, Operands = {value(E.getCallee())};
  for (const Expr *Setting : E.getConfig()->arguments())
    if (Setting->getType()->isRecordType())
      addSizes(*Setting, Steps, Operands);
    else
      Operands.push_back(value(Setting));
  Operands.resize(infoOf(Op::Launch).NumNamed);
  for (const Expr *Argument : E.arguments())
    Operands.push_back(launchArgument(*Argument));

  uint32_t Fallback = 0;
  if (E.getDirectCallee()) {
    recordSite(E);
  } else {
    Function Unknown = unresolvedKernel(*E.getCallee());
    for (const Expr *Argument : E.arguments())
      Unknown.Parameters.push_back(Owner.parameter(
          "", Argument->isGLValue() ? Context.VoidPtrTy : Argument->getType(),
          Argument->getExprLoc()));
    Fallback = Owner.addFunction(std::move(Unknown));
  }
  Steps.push_back(
      flagged(at(node(Op::Launch, Operands, Fallback), E.getBeginLoc()),
              Node::Lingers));
  return sequence(Steps);
}

/// What a functor gets first, if just one of the ranges has such elements and
/// they can hold pointers; else zero.
Id FunctionLowering::elementFor(const CXXMethodDecl &Operator,
                                const AlgorithmLaunch &Found,
                                const CallParts &Call) {
  if (Operator.param_empty())
    return 0;
  QualType Wanted = Operator.getParamDecl(0)->getType();
  QualType Type =
      Wanted.getNonReferenceType().getCanonicalType().getUnqualifiedType();
  if (!size(Type) || !holdsPointers(Type))
    return 0;
  Id Start = 0;
  for (auto [Slot, Index] : llvm::enumerate(Found.DeviceArguments)) {
    const Expr &E = *Call.Arguments[Index];
    // Another kind of iterator may yield anything.
    if (contiguousElement(E.getType()).isNull() &&
        typeNamed(E.getType()->getAsCXXRecordDecl(), "iterator_category")
            .getTypePtrOrNull())
      return 0;
    if (contiguousElement(E.getType()) != Type)
      continue;
    // The range may be only an output.
    if (Start || Slot)
      return 0;
    Start = node(Op::Slot, {}, 0);
    if (isAggregate(E.getType()))
      Start = load(Start, Context.VoidPtrTy, E.getExprLoc());
  }
  if (!Start)
    return 0;
  Id Address =
      node(Op::Index, {Start, unknown({}, Traits::PerThread)}, size(Type));
  if (Wanted->isReferenceType())
    return Address;
  if (!isAggregate(Type))
    return load(Address, Type, Call.Loc);
  return temporary(Type, Call.Loc,
                   [&](Id Own) { return copy(Own, Address, Type, Call.Loc); });
}

/// An empty buffer may have any address, so only the first is used: its size is
/// the one that can be told from the others.
Id FunctionLowering::copyBatch(const AlgorithmLaunch &Found,
                               const CallParts &Call) {
  int64_t Sizes = static_cast<int64_t>(Found.DeviceArguments.size()) - 1,
          Outputs = Sizes - 1, Inputs = Sizes - 2;
  auto First = [&](int64_t Slot) {
    const Expr &E = *Call.Arguments[Found.DeviceArguments[Slot]];
    return load(node(Op::Slot, {}, Slot), E.getType()->getPointeeType(),
                E.getExprLoc());
  };
  auto Use = [&](int64_t Slot, uint8_t Flags) {
    return flagged(at(node(Op::Access, {First(Slot)}), Call.Loc), Flags);
  };
  Id Copy = sequence({Use(Inputs, 0), Use(Outputs, Node::Writes)});
  return sequence({node(Op::If, {First(Sizes), Copy, 0}),
                   flagged(node(Op::Clobber, {node(Op::Slot, {}, Outputs)}),
                           Node::KeepsFirst)});
}

Id FunctionLowering::hasElements(const AlgorithmLaunch &Found,
                                 const CallParts &Call,
                                 ArrayRef<Id> Arguments) {
  if (!Found.Extent)
    return constant(1);
  QualType Type = Call.Arguments[*Found.Extent]->getType();
  bool IsCount = Type->isIntegerType();
  if (!IsCount)
    Type = positionType(Type, Context);
  auto Position = [&](unsigned Index) {
    const Expr &E = *Call.Arguments[Index];
    return E.isGLValue() || isAggregate(E.getType())
               ? load(Arguments[Index], Type, Call.Loc)
               : Arguments[Index];
  };
  return arithmetic(BO_LT, IsCount ? constant(0) : Position(*Found.Extent - 1),
                    Type, Position(*Found.Extent), Type);
}

/// Its last parameter says whether there are any elements.
void FunctionLowering::lowerAlgorithmKernel(const AlgorithmLaunch &Found,
                                            const CallParts &Call) {
  Target.NumSlots = Target.NumArguments = Found.DeviceArguments.size() + 1;
  // The functors come first, while the elements are still known.
  Ids Steps, Accesses, Totals;
  for (auto [Slot, Index] : llvm::enumerate(Found.DeviceArguments)) {
    const Expr &E = *Call.Arguments[Index];
    StringRef Name = Index < Call.Callee->getNumParams()
                         ? identifierOf(*Call.Callee->getParamDecl(Index))
                         : "";
    Target.Parameters.push_back(
        Owner.parameter(Name, E.getType(), E.getExprLoc()));
    Id Argument = node(Op::Slot, {}, static_cast<int64_t>(Slot));
    uint8_t Writing =
        Node::Writes |
        (llvm::is_contained(Found.Outputs, Index) ? 0 : Node::MayOnlyRead);
    for (const DeviceUse &Use : deviceUses(E.getType(), Context)) {
      Id Address = offset(Argument, Use.Offset);
      if (Use.Operator) {
        Ids Passed = Use.Operator->isStatic() ? Ids{} : Ids{Address};
        if (Id Element = isAggregate(Use.Operator->getReturnType())
                             ? 0
                             : elementFor(*Use.Operator, Found, Call))
          Passed.push_back(Element);
        Steps.push_back(invoke(*Use.Operator, Passed, {}, E.getExprLoc()));
        continue;
      }
      Id Pointer = isAggregate(E.getType())
                       ? load(Address, Context.VoidPtrTy, E.getExprLoc())
                       : Argument;
      (llvm::is_contained(Found.Totals, Index) ? Totals : Accesses)
          .push_back(flagged(at(node(Op::Access, {Pointer}), E.getExprLoc()),
                             Use.MayWrite ? Writing : 0));
    }
  }
  if (Found.CopiesBatch)
    Steps.push_back(copyBatch(Found, Call));
  llvm::append_range(Steps, Accesses);
  llvm::append_range(Target.Mentions, std::exchange(Mentioned, {}));
  Target.Parameters.push_back(Owner.parameter("", Context.BoolTy, Call.Loc));
  Id HasElements = node(Op::Slot, {}, Target.NumArguments - 1);
  finish(sequence(
      {node(Op::If, {HasElements, sequence(Steps), 0}), sequence(Totals)}));
}

Function FunctionLowering::standInKernel(const CallParts &Call) {
  Function Kernel;
  Kernel.Name = plainQualifiedName(*Call.Callee);
  Kernel.Flags = Function::IsKernel | Function::HasBody | Function::IsAlgorithm;
  Kernel.Place = Owner.place(Call.Loc);
  if (Owner.isLinking())
    Kernel.Key = Owner.keyOf(*Call.Callee) ^
                 (llvm::xxh3_64bits(
                      Call.Loc.printToString(Context.getSourceManager())) >>
                  2 << 1);
  return Kernel;
}

Id FunctionLowering::addKernel(Function Kernel) {
  uint32_t Index = Owner.addFunction(std::move(Kernel));
  Target.Flags |= Function::Launches;
  Target.Mentions.push_back(Index);
  return node(Op::Function, {}, Index);
}

Id FunctionLowering::algorithmLaunch(const AlgorithmLaunch &Found,
                                     const CallParts &Call) {
  Function Kernel = standInKernel(Call);
  FunctionLowering(Owner, Kernel).lowerAlgorithmKernel(Found, Call);
  Id Address = addKernel(std::move(Kernel));

  Id Object = Call.Object ? value(Call.Object) : 0;
  return sequence(
      {Object, withArguments(Call.Arguments, [&](ArrayRef<Id> Arguments) {
         Ids Operands = {Address}, Steps;
         Operands.resize(infoOf(Op::Launch).NumNamed);
         for (auto [I, E] : llvm::enumerate(Call.Arguments)) {
           if (llvm::is_contained(Found.DeviceArguments, I))
             Operands.push_back(E->isGLValue() && !isAggregate(E->getType())
                                    ? load(Arguments[I], E->getType(), Call.Loc)
                                    : withTypeFacts(Arguments[I], E->getType(),
                                                    E->getExprLoc()));
           if (E->isLValue() && !E->getType().isConstQualified() &&
               (!isAggregate(E->getType()) || Found.Storage))
             Steps.push_back(flagged(
                 node(Op::Access, {Arguments[I]}, 0, size(E->getType())),
                 Node::Writes));
         }
         Operands.push_back(hasElements(Found, Call, Arguments));
         Id Run =
             flagged(at(node(Op::Launch, Operands), Call.Loc), Node::MayNotRun);
         Steps.insert(Steps.begin(),
                      Found.Storage
                          ? node(Op::If, {Arguments[*Found.Storage], Run, 0})
                          : Run);
         Steps.append({mayWait(), unknownResult(Call)});
         return sequence(Steps);
       })});
}

static StringRef sourceText(SourceRange Range, const ASTContext &Context) {
  const SourceManager &SM = Context.getSourceManager();
  return Lexer::getSourceText(SM.getExpansionRange(Range), SM,
                              Context.getLangOpts());
}

/// Visits the named constants that Roots are computed from: variables,
/// enumerators, macros and constexpr calls. With EntersCalls, also those that
/// the user's functions use.
static void
forEachConstant(SmallVector<const Stmt *> Pending, bool EntersCalls,
                const UnitLowering &Owner,
                llvm::function_ref<void(const Expr &, StringRef Name,
                                        SourceRange Definition)>
                    Visit) {
  const ASTContext &Context = Owner.unit().Context;
  const SourceManager &SM = Context.getSourceManager();
  llvm::SmallPtrSet<const Decl *, 8> Seen;
  while (!Pending.empty()) {
    const Stmt *Part = Pending.pop_back_val();
    if (!Part)
      continue;
    addChildren(*Part, Pending);
    if (const auto *Literal = dyn_cast<IntegerLiteral>(Part);
        Literal && Literal->getLocation().isMacroID())
      Visit(*Literal,
            Lexer::getImmediateMacroName(Literal->getLocation(), SM,
                                         Context.getLangOpts()),
            SM.getSpellingLoc(Literal->getLocation()));
    const auto *Use = dyn_cast<DeclRefExpr>(Part);
    const auto *Call = dyn_cast<CallExpr>(Part);
    const ValueDecl *Named =
        Call ? Call->getDirectCallee()
        : Use && !isa<FunctionDecl, ParmVarDecl>(Use->getDecl())
            ? Use->getDecl()
            : nullptr;
    if (!Named || Owner.isInSystemHeader(*Named) || !Seen.insert(Named).second)
      continue;
    if (!Named->getDeclContext()->isFunctionOrMethod())
      Visit(*cast<Expr>(Part), identifierOf(*Named),
            {Named->getLocation(), Named->getEndLoc()});
    if (const auto *Variable = dyn_cast<VarDecl>(Named))
      Pending.push_back(Variable->getAnyInitializer());
    else if (const auto *Callee = dyn_cast<FunctionDecl>(Named);
             Callee && (EntersCalls || Callee->isConstexpr()))
      Pending.push_back(Callee->getBody());
  }
}

void FunctionLowering::recordSite(const CUDAKernelCallExpr &E) {
  const ArchRegions &Regions = Owner.unit().Regions;
  if (!Owner.isLinking() || !Regions.affectsUserCode())
    return;
  const FunctionDecl *Kernel = E.getDirectCallee();
  bool IsLeft = Owner.unit().leavesToDevicePass(*Kernel);
  if (!IsLeft)
    Kernel = Owner.unit().definitionOf(*Kernel);
  if (!IsLeft && !(Kernel && Kernel->getBody()))
    return;
  LaunchSite Site = {Owner.place(E.getBeginLoc()), Owner.function(*Kernel)};
  for (const ParmVarDecl *P : Kernel->parameters())
    Site.PassesClosure |= holdsClosure(P->getType());
  auto KernelUses = [&](StringRef Wanted) {
    // The text also shows what the body's tree does not, such as arrays'
    // bounds.
    bool Found = anyIdentifier(sourceText(Kernel->getSourceRange(), Context),
                               [&](StringRef Word) { return Word == Wanted; });
    if (!Found)
      forEachConstant({Kernel->getBody()}, /*EntersCalls=*/true, Owner,
                      [&](const Expr &, StringRef Name, SourceRange) {
                        Found |= Name == Wanted;
                      });
    return Found;
  };
  forEachConstant(
      SmallVector<const Stmt *>(E.getConfig()->arguments()),
      /*EntersCalls=*/false, Owner,
      [&](const Expr &Use, StringRef Name, SourceRange Definition) {
        if (Name.empty() || !(Regions.encloses(Definition.getBegin()) ||
                              Regions.differsWithin(Definition)))
          return;
        // For a kernel that is left to it, the device pass sees to its uses.
        if (std::optional<int64_t> Value = constantOf(Use, Context);
            Value && (IsLeft || KernelUses(Name)))
          Site.Constants.push_back(
              {Name.str(), *Value, Owner.place(Definition.getBegin())});
      });
  Owner.addSite(std::move(Site));
}

} // namespace launchlint
