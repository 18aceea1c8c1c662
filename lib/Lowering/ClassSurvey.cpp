//===- ClassSurvey.cpp - Where a unit keeps the objects of its classes ----===//
//
// What is placed errs towards more, as that only silences. The instances of a
// template are classes of their own.
//
//===----------------------------------------------------------------------===//

#include "Lowering/ClassSurvey.h"
#include "Lowering/Types.h"
#include "Lowering/UnitLowering.h"
#include "Models/Library.h"
#include "Source/Statements.h"
#include "Source/TypeParts.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace launchlint {

using Sign = ClassFacts::Sign;

static uint64_t keyOf(const CXXRecordDecl &Class, StringRef Member = "") {
  std::string Name = spell(typeOf(Class).getCanonicalType(),
                           Class.getASTContext().getPrintingPolicy());
  // The top values are reserved by DenseMap.
  return llvm::xxh3_64bits(Name + "::" + Member.str()) >> 1;
}

static bool isDeclaredReachable(const CXXRecordDecl &Class) {
  return llvm::any_of(
      Class.specific_attrs<AnnotateAttr>(), [](const AnnotateAttr *Attribute) {
        return Attribute->getAnnotation() == "launchlint:device-reachable";
      });
}

void ClassSurvey::findEvidence(const CXXRecordDecl &Class, ClassFacts &Facts) {
  auto Found = [&](Sign Kind, const NamedDecl &D) {
    if (Facts.Evidence == Sign::None) {
      Facts.Evidence = Kind;
      Facts.EvidencePlace = Owner.place(D.getLocation());
      Facts.Member = D.getNameAsString();
    }
  };
  auto LivesOnHost = [&](const CXXRecordDecl &Part) {
    const ClassModel *Known = Owner.models().classOf(&Part);
    return Known && Known->Lives == Space::Host;
  };
  const CXXMethodDecl *HostVirtual = nullptr;
  bool HasDeviceVirtual = false;
  llvm::SmallSetVector<const CXXRecordDecl *, 4> Levels;
  Levels.insert(&Class);
  for (size_t Next = 0; Next != Levels.size(); ++Next) {
    const CXXRecordDecl &Level = *Levels[Next];
    for (const CXXBaseSpecifier &Base : Level.bases())
      if (const CXXRecordDecl *Usable =
              usableDefinition(Base.getType()->getAsCXXRecordDecl()))
        Levels.insert(Usable);
    const ClassModel *Known = Owner.models().classOf(&Level);
    Facts.IsPlaced |=
        (Known && Known->Lives && Known->Lives != Space::Host) ||
        isDeclaredReachable(Level) ||
        !Level
             .lookup(Level.getASTContext().DeclarationNames.getCXXOperatorName(
                 OO_New))
             .empty();
    if (LivesOnHost(Level))
      Found(Sign::Declared, Level);
    if (Facts.IsPlain || libraryOf(Level) != Library::None)
      continue;
    for (const FieldDecl *Field : Level.fields())
      if (Facts.Evidence == Sign::None)
        forEachSubobjectClass(Field->getType(), [&](const CXXRecordDecl &Part) {
          if (isHostOnlyClass(Part) ||
              (LivesOnHost(Part) && !Part.isTriviallyCopyable()))
            Found(Sign::HostMember, *Field);
        });
    if (Level.isPolymorphic())
      for (const CXXMethodDecl *Method : Level.methods())
        if (Method->isVirtual() && !Method->isImplicit()) {
          const auto *Device = Method->getAttr<CUDADeviceAttr>();
          HasDeviceVirtual |= Device && !Device->isImplicit();
          // A defaulted one is compiled for either side.
          if ((!HostVirtual || isa<CXXDestructorDecl>(HostVirtual)) &&
              !Device && !Method->isDefaulted())
            HostVirtual = Method;
        }
  }
  if (HostVirtual && !HasDeviceVirtual &&
      !infersExecutionSpaces(Class.getASTContext()))
    Found(Sign::HostTable, *HostVirtual);
}

std::optional<uint32_t> ClassSurvey::entryOf(const CXXRecordDecl *Class) {
  Class = usableDefinition(Class);
  if (!Class || Class->isLambda())
    return std::nullopt;
  auto [Entry, IsNew] = Entries.try_emplace(Class);
  if (!IsNew || Class->isEmpty() || libraryOf(*Class) != Library::None ||
      Owner.models().replacesFields(Class))
    return Entry->second;
  std::deque<ClassFacts> &All = Owner.unitIR().Classes;
  Entry->second = All.size();
  ClassFacts &Facts = All.emplace_back();
  Facts.Name = plainQualifiedName(*Class);
  Facts.Key = Owner.isLinking() ? keyOf(*Class) : 0;
  Facts.IsPlain = Class->isTriviallyCopyable();
  findEvidence(*Class, Facts);
  return All.size() - 1;
}

void ClassSurvey::noteBuilt(const CXXRecordDecl *Class, SourceLocation Loc) {
  const SourceManager &SM = Owner.unit().Context.getSourceManager();
  if (!Class || Loc.isInvalid() || SM.isInSystemHeader(SM.getExpansionLoc(Loc)))
    return;
  std::optional<uint32_t> Index = entryOf(Class);
  if (!Index || Owner.unitIR().Classes[*Index].BuiltPlace)
    return;
  Owner.unitIR().Classes[*Index].BuiltPlace = Owner.place(Loc);
  for (const CXXBaseSpecifier &Base : Class->getDefinition()->bases())
    noteBuilt(Base.getType()->getAsCXXRecordDecl(), Loc);
}

void ClassSurvey::notePlaced(QualType Type) {
  const CXXRecordDecl *Whole =
      Type.isNull()
          ? nullptr
          : usableDefinition(
                Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl());
  // What a closure holds is a copy, which nothing points to.
  if (!Whole || Whole->isLambda() || !Placed.insert(Whole).second)
    return;
  forEachSubobjectClass(Type, [&](const CXXRecordDecl &Part) {
    if (std::optional<uint32_t> Index = entryOf(&Part))
      Owner.unitIR().Classes[*Index].IsPlaced = true;
  });
}

void ClassSurvey::noteCast(const CXXRecordDecl *Class) {
  if (std::optional<uint32_t> Index = entryOf(Class))
    Owner.unitIR().Classes[*Index].IsCastTo = true;
}

StringRef ClassSurvey::hostAllocatorOf(const Expr &E) {
  const Expr *Inner = E.IgnoreImplicit()->IgnoreParenCasts();
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(Inner))
    return hostAllocatorOf(*Default->getExpr());
  if (const auto *List = dyn_cast<InitListExpr>(Inner))
    return List->getNumInits() == 1 ? hostAllocatorOf(*List->getInit(0)) : "";
  if (const auto *New = dyn_cast<CXXNewExpr>(Inner)) {
    const FunctionDecl *Allocator = New->getOperatorNew();
    return Allocator && Allocator->isReplaceableGlobalAllocationFunction()
               ? "new"
               : "";
  }
  const auto *Call = dyn_cast<CallExpr>(Inner);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  auto Models = Callee ? Owner.models().modelsOf(*Callee)
                       : SmallVector<const Model *, 2>();
  const ModelExpr *Allocation =
      Models.empty() ? nullptr
                     : Models.front()->Body.findCall(Primitive::Allocate);
  return Allocation && llvm::is_contained({"host", "heap"},
                                          Allocation->Operands.front().Text)
             ? publicName(*Callee)
             : "";
}

/// What the constructor gives the field last, outside any branch.
static const Expr *lastValueIn(const CXXConstructorDecl &Definition,
                               const FieldDecl &Field) {
  const Expr *Last = nullptr;
  for (const CXXCtorInitializer *Init : Definition.inits())
    if (Init->getMember() == &Field)
      Last = Init->getInit();
  if (const auto *Body = dyn_cast_or_null<CompoundStmt>(Definition.getBody()))
    for (const Stmt *S : Body->body()) {
      const auto *E = dyn_cast<Expr>(S);
      const auto *Assignment =
          E ? dyn_cast<BinaryOperator>(E->IgnoreImplicit()) : nullptr;
      const auto *Target =
          Assignment && Assignment->getOpcode() == BO_Assign
              ? dyn_cast<MemberExpr>(Assignment->getLHS()->IgnoreParens())
              : nullptr;
      if (Target && Target->getMemberDecl() == &Field &&
          isa<CXXThisExpr>(Target->getBase()->IgnoreParenImpCasts()))
        Last = Assignment->getRHS();
    }
  return Last;
}

/// Whether a function out of sight gets the field, and so may register its
/// memory.
static bool handsOn(const Stmt *Body, const FieldDecl &Field,
                    const UnitLowering &Owner) {
  for (SmallVector<const Stmt *> Pending = {Body}; !Pending.empty();) {
    const Stmt *S = Pending.pop_back_val();
    if (!S)
      continue;
    addChildren(*S, Pending);
    const auto *Call = dyn_cast<CallExpr>(S);
    const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    if (Call && !(Callee && Owner.isInSystemHeader(*Callee)) &&
        !(Callee && Callee->hasBody()) &&
        (isa<CXXMemberCallExpr>(Call) ||
         llvm::any_of(Call->arguments(), [&](const Expr *Argument) {
           return Argument->IgnoreParenCasts()->getReferencedDeclOfCallee() ==
                  &Field;
         })))
      return true;
  }
  return false;
}

/// Returns false if a constructor is known to do otherwise.
bool ClassSurvey::describe(const FieldDecl &Field, FieldFacts &Facts) {
  const auto &Class = *cast<CXXRecordDecl>(Field.getParent());
  auto Gives = [&](const Expr *Value) {
    StringRef Allocator = Value ? hostAllocatorOf(*Value) : "";
    if (!Allocator.empty()) {
      Facts.HostPlace = Owner.place(Value->IgnoreParenCasts()->getBeginLoc());
      Facts.HostAllocator = Owner.text(Allocator);
    }
    return !Allocator.empty();
  };
  if (!Class.hasUserDeclaredConstructor())
    return Gives(Field.getInClassInitializer());
  uint32_t Bit = 1;
  for (const Decl *Member : Class.decls()) {
    const auto *Constructor =
        dyn_cast_or_null<CXXConstructorDecl>(Member->getAsFunction());
    if (!Constructor || Constructor->isDeleted() ||
        (Constructor->isCopyOrMoveConstructor() && Constructor->isDefaulted()))
      continue;
    if (!Bit || Constructor->isDependentContext() || Constructor->isImplicit())
      return false;
    const FunctionDecl *Definition = nullptr;
    if (!Constructor->hasBody(Definition) || Definition->isInvalidDecl()) {
      Facts.Unseen |= Bit;
    } else if (const auto &Written = *cast<CXXConstructorDecl>(Definition);
               !Written.isDelegatingConstructor() &&
               !Written.isMoveConstructor()) {
      if (!Gives(lastValueIn(Written, Field)) ||
          handsOn(Written.getBody(), Field, Owner))
        return false;
    }
    Bit <<= 1;
  }
  return Owner.isLinking() ? Bit != 1 : Facts.HostPlace && !Facts.Unseen;
}

std::optional<uint32_t> ClassSurvey::entryOf(const FieldDecl &Field) {
  const auto *Class = dyn_cast<CXXRecordDecl>(Field.getParent());
  if (!Field.getType()->isObjectPointerType() || !Class || Class->isUnion() ||
      (Class->isAggregate() && !Field.hasInClassInitializer()))
    return std::nullopt;
  if (auto Known = Entries.find(&Field); Known != Entries.end())
    return Known->second;
  FieldFacts Facts;
  if (Owner.unit().Options.Heap != MemorySpace::Host ||
      Owner.isInSystemHeader(*Class) || !describe(Field, Facts))
    return Entries[&Field] = std::nullopt;
  Facts.Name = Field.getNameAsString();
  Facts.Key = Owner.isLinking() ? keyOf(*Class, Facts.Name) : 0;
  Owner.unitIR().Fields.push_back(std::move(Facts));
  return Entries[&Field] = Owner.unitIR().Fields.size() - 1;
}

void ClassSurvey::noteStore(const FieldDecl &Field, const Expr *Value) {
  std::optional<uint32_t> Index = entryOf(Field);
  if (!Index)
    return;
  const Expr *Inner = Value ? Value->IgnoreParenCasts() : nullptr;
  if (const auto *Default = dyn_cast_or_null<CXXDefaultInitExpr>(Inner))
    Inner = Default->getExpr()->IgnoreParenCasts();
  bool IsHarmless =
      Inner && !Inner->isInstantiationDependent() &&
      (Inner->getReferencedDeclOfCallee() == &Field ||
       isa<ImplicitValueInitExpr>(Inner) || !hostAllocatorOf(*Inner).empty() ||
       Inner->isNullPointerConstant(Owner.unit().Context,
                                    Expr::NPC_ValueDependentIsNotNull));
  Owner.unitIR().Fields[*Index].MayHoldOther |= !IsHarmless;
}

} // namespace launchlint
