//===- ModelWrappers.cpp - The primitives that run a user's functor -------===//
//
// A framework's wrapper becomes the launch of a small kernel, made here, that
// calls the functor for one arbitrary index. How the real one gets the functor
// to the device does not matter.
//
//===----------------------------------------------------------------------===//

#include "Lowering/ModelLowering.h"
#include "Lowering/Types.h"
#include "Models/Library.h"
#include "Source/TypeParts.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace launchlint {

using Id = uint32_t;
using Operand = ModelOperand;
using Operators = SmallVector<const CXXMethodDecl *>;

static bool isTag(const ModelExpr &E) {
  return E.Kind == ModelExpr::Type::Call && E.Called == Primitive::Tag;
}

QualType ModelLowering::tagIn(const ModelExpr &E) {
  auto Found = llvm::find_if(E.Operands, isTag);
  QualType Tag =
      Found == E.Operands.end() ? QualType() : typeIn(Found->Operands.front());
  return Tag.isNull() || Tag->isVoidType() ? QualType() : Tag;
}

/// The functors and pointers among the operands. A range stands as the pointer
/// to its elements.
ModelLowering::NamedOperands ModelLowering::handedOver(const ModelExpr &E) {
  NamedOperands Found;
  auto Add = [&](const Operand &Item, StringRef Name) {
    const auto *Position = llvm::find_if(
        Given, [&](const Operand &A) { return A.Node == Item.Node; });
    if (size_t Index = Position - Given.begin();
        Position != Given.end() && Index < Call.Callee->getNumParams())
      Name = identifierOf(*Call.Callee->getParamDecl(Index));
    if (const auto *Own = dyn_cast_or_null<VarDecl>(
            Item.Source ? Item.Source->getReferencedDeclOfCallee() : nullptr))
      Name = identifierOf(*Own);
    const ClassModel *Known = Table.classOf(Item.Type);
    if (Item.Type.isNull() || (Known && Known->indexOf("text")))
      return;
    if (Known && Known->indexOf("data"))
      Found.emplace_back(Name, elements(Item));
    else if (Known && Known->Wraps)
      Found.emplace_back(
          Name, pointer(Host.load(Item.Node, Context.VoidPtrTy, Call.Loc)));
    else if (reachesDevice(Item.Type))
      Found.emplace_back(Name, Operand{valueOf(Item), Item.Type,
                                       Item.Type->isRecordType(), Item.Source});
  };
  for (const ModelExpr &Item : E.Operands)
    if (!isTag(Item))
      for (const Operand &One : evaluateAll(Item))
        Add(One, Item.Text);
  return Found;
}

/// Those that the framework may call, given the type of its first argument.
static Operators operatorsFor(const CXXRecordDecl &Class, QualType Tag) {
  Operators All = callOperators(Class);
  auto FirstOf = [](const CXXMethodDecl *M) {
    return M->getNumParams()
               ? M->getParamDecl(0)->getType().getNonReferenceType()
               : QualType();
  };
  llvm::erase_if(All, [&](const CXXMethodDecl *M) {
    return M->isInvalidDecl() || M->isDependentContext() ||
           (!Tag.isNull() &&
            (FirstOf(M).isNull() ||
             !Class.getASTContext().hasSameUnqualifiedType(Tag, FirstOf(M))));
  });
  auto Prefer = [&](auto IsWanted) {
    if (llvm::any_of(All, IsWanted))
      llvm::erase_if(All, std::not_fn(IsWanted));
  };
  Prefer([&](const CXXMethodDecl *M) {
    const CXXRecordDecl *First =
        FirstOf(M).isNull()
            ? nullptr
            : usableDefinition(FirstOf(M)->getAsCXXRecordDecl());
    return !First || !First->isEmpty();
  });
  Prefer([](const CXXMethodDecl *M) { return M->hasAttr<CUDADeviceAttr>(); });
  Prefer([](const CXXMethodDecl *M) { return M->isUsed(); });
  return All;
}

Id ModelLowering::runFunctor(FunctionLowering &In, const Operand &Functor,
                             QualType Tag, SourceLocation Loc) {
  const CXXRecordDecl *Class =
      usableDefinition(Functor.Type->getAsCXXRecordDecl());
  if (!Class)
    return 0;
  // An index may be any, and none in particular is sure to occur.
  auto Index = [&] { return In.unknown({}, Traits::PerThread | Traits::Data); };
  auto InMemory = [&](QualType Type) {
    return In.temporary(Type, Loc, [&](Id Address) {
      return isAggregate(Type) ? In.clobber(Address, Type)
                               : In.store(Address, Index(), Type, Loc);
    });
  };
  Operators Candidates = operatorsFor(*Class, Tag);
  Id Rest = 0;
  for (const CXXMethodDecl *Operator : Candidates) {
    FunctionLowering::Ids Passed;
    if (!Operator->isStatic())
      Passed.push_back(Functor.Node);
    if (isAggregate(Operator->getReturnType()))
      Passed.push_back(InMemory(Operator->getReturnType()));
    for (const ParmVarDecl *P : Operator->parameters())
      Passed.push_back(P->getType()->isReferenceType() ||
                               isAggregate(P->getType())
                           ? InMemory(P->getType().getNonReferenceType())
                           : Index());
    In.Owner.noteUse(*Operator);
    Id Run = In.invoke(*Operator, Passed, {}, Loc);
    // The instances of a generic lambda are all the same code.
    Rest = Rest ? In.node(Op::If,
                          {In.unknown({}, Class->isLambda() ? Traits::Data
                                                            : Traits::Opaque),
                           Run, Rest})
                : Run;
  }
  return Rest;
}

Id ModelLowering::runHere(const ModelExpr &E) {
  FunctionLowering::Ids Steps;
  for (const auto &[Name, Item] : handedOver(E))
    if (Item.IsPlace)
      Steps.push_back(runFunctor(Host, Item, tagIn(E), Call.Loc));
  return Host.sequence(Steps);
}

/// The first string among the arguments, which may have been converted.
static StringRef labelIn(ArrayRef<Operand> Arguments) {
  for (const Operand &Argument : Arguments)
    for (const Expr *E = Argument.Source; E;) {
      E = E->IgnoreImplicit()->IgnoreParenCasts();
      if (const auto *Literal = dyn_cast<StringLiteral>(E);
          Literal && Literal->isOrdinary())
        return Literal->getString();
      const auto *Construct = dyn_cast<CXXConstructExpr>(E);
      E = Construct && Construct->getNumArgs() ? Construct->getArg(0) : nullptr;
    }
  return "";
}

Id ModelLowering::runOnDevice(const ModelExpr &E) {
  Function Kernel = Host.standInKernel(Call);
  Kernel.Flags |= Function::IsWrapper;
  StringRef Short = Kernel.Name;
  llvm::raw_string_ostream Name(Kernel.InstanceName);
  Short = Short.contains("::") ? Short.split("::").second : Short;
  Short.consume_front("experimental::");
  Name << (Call.Callee->isExternC() ? "'" + Short.str() + "'" : Short.str());
  if (StringRef Text = labelIn(Given); !Text.empty())
    (Name << " \"").write_escaped(Text) << '"';

  NamedOperands Items = handedOver(E);
  FunctionLowering Inner(Host.Owner, Kernel);
  Kernel.NumSlots = Kernel.NumArguments = Items.size();
  FunctionLowering::Ids Steps, Passed(infoOf(Op::Launch).NumNamed);
  for (const auto &[Called, Item] : Items) {
    SourceLocation Loc = Item.Source ? Item.Source->getExprLoc() : Call.Loc;
    Id Own = Inner.node(Op::Slot, {},
                        static_cast<int64_t>(Kernel.Parameters.size()));
    Kernel.Parameters.push_back(Host.Owner.parameter(Called, Item.Type, Loc));
    Steps.push_back(
        Item.IsPlace ? runFunctor(Inner, {Own, Item.Type, true}, tagIn(E), Loc)
                     : Inner.at(Inner.node(Op::Access, {Own}), Loc));
    Passed.push_back(Host.withTypeFacts(Item.Node, Item.Type, Loc));
  }
  llvm::append_range(Kernel.Mentions, std::exchange(Inner.Mentioned, {}));
  Inner.finish(Inner.sequence(Steps));
  // Nothing runs for a count of zero.
  const auto *Count = llvm::find_if(
      Given, [](const Operand &A) { return A.Type->isIntegerType(); });
  if (Count != Given.end() && Items.size() == 1 && Count + 1 != Given.end() &&
      Count[1].Node == Items[0].second.Node)
    Passed[1] = valueOf(*Count);
  Passed[0] = Host.addKernel(std::move(Kernel));
  Id Launch = Host.at(Host.node(Op::Launch, Passed), Call.Loc);
  return E.Called == Primitive::QueueOnDevice
             ? Host.flagged(Launch, Node::Lingers)
             : Host.sequence({Launch, Host.mayWait()});
}

} // namespace launchlint
