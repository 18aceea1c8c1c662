//===- LowerClasses.cpp - Lowers what types say of memory -----------------===//
//
// The IR has no types, so where one may tell where an object of unknown origin
// lies, an instruction says so.
//
//===----------------------------------------------------------------------===//

#include "Lowering/ModelLowering.h"
#include "Lowering/Types.h"
#include "Models/Library.h"
#include "Source/TypeParts.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/RecordLayout.h"

using namespace clang;

namespace launchlint {

using Id = uint32_t;

/// Yields the pointer as it is where the class can tell nothing.
Id FunctionLowering::instance(Id Pointer, const CXXRecordDecl *Class,
                              uint8_t Flags, SourceLocation Loc,
                              StringRef Name) {
  std::optional<uint32_t> Index = Owner.classes().entryOf(Class);
  if (!Index)
    return Pointer;
  const ClassFacts &Facts = Owner.unitIR().Classes[*Index];
  bool HasSign = Facts.Evidence != ClassFacts::Sign::None;
  bool CanTell = Flags & (Node::IsLaunching | Node::IsImplicit) ||
                 (Flags & Node::IsPassed || Target.is(Function::DeviceOnly) ||
                          Target.is(Function::IsKernel)
                      ? HasSign && !Facts.IsPlain
                      : HasSign || !Facts.IsPlain);
  return CanTell && !Facts.IsPlaced
             ? flagged(at(node(Op::Instance, {Pointer}, *Index), Loc, Name),
                       Flags)
             : Pointer;
}

/// For the start of a function whose body has been lowered.
Id FunctionLowering::markThis(const FunctionDecl &D) {
  if (!This)
    return 0;
  bool Launches = Target.is(Function::HostOnly) &&
                  (MakesDeviceCode || Target.is(Function::Launches));
  Id Marked =
      instance(This, llvm::cast<CXXMethodDecl>(D).getParent(),
               Launches ? Node::IsLaunching : 0, D.getLocation(), "this");
  return Marked == This ? 0 : Marked;
}

Id FunctionLowering::markCapturedThis(const LambdaExpr &E) {
  const auto *Device = E.getCallOperator()->getAttr<CUDADeviceAttr>();
  if (!Device || Device->isImplicit())
    return 0;
  MakesDeviceCode = true;
  for (auto [Capture, Init] : llvm::zip(E.captures(), E.capture_inits()))
    if (Capture.getCaptureKind() == LCK_This && Capture.isImplicit())
      return instance(value(Init), Init->getType()->getPointeeCXXRecordDecl(),
                      Node::IsImplicit, Capture.getLocation(), "this");
  return 0;
}

Id FunctionLowering::objectOf(const MemberExpr &E) {
  const Expr *Base = E.getBase()->IgnoreParenImpCasts();
  const auto *Named = dyn_cast_or_null<ValueDecl>(
      isa<DeclRefExpr, MemberExpr>(Base) ? Base->getReferencedDeclOfCallee()
                                         : nullptr);
  // A variable's origin is known, and a member lies where its owner does.
  if (isa<CXXThisExpr>(Base) ||
      (!E.isArrow() &&
       (Base->isPRValue() || (Named && !Named->getType()->isReferenceType()))))
    return value(E.getBase());
  QualType Type = Base->getType();
  return instance(value(E.getBase()),
                  Type->isPointerType() ? Type->getPointeeCXXRecordDecl()
                                        : Type->getAsCXXRecordDecl(),
                  0, Base->getExprLoc(), Named ? identifierOf(*Named) : "");
}

Id FunctionLowering::fromField(Id Pointer, const FieldDecl &Field) {
  std::optional<uint32_t> Index = Owner.classes().entryOf(Field);
  return Index ? node(Op::FromField, {Pointer}, *Index) : Pointer;
}

void FunctionLowering::addTypeFacts(Id Base, int64_t Offset, QualType Type,
                                    SourceLocation Loc, Ids &Steps,
                                    unsigned &Visits) {
  constexpr unsigned MaxVisits = 400;
  const CXXRecordDecl *Class = usableDefinition(Type->getAsCXXRecordDecl());
  if (!Class || Class->isUnion() || ++Visits > MaxVisits)
    return;
  if (const ClassModel *Known = Owner.models().classOf(Class);
      Known && !Known->Fields.empty()) {
    if (Known->Wraps)
      Steps.push_back(
          ModelLowering::stateElements(*this, offset(Base, Offset), Type, Loc));
    return;
  }
  const ASTRecordLayout &Layout = Context.getASTRecordLayout(Class);
  for (const CXXBaseSpecifier &Next : Class->bases())
    if (const CXXRecordDecl *Part =
            usableDefinition(Next.getType()->getAsCXXRecordDecl());
        Part && !Next.isVirtual())
      addTypeFacts(Base, Offset + Layout.getBaseClassOffset(Part).getQuantity(),
                   Next.getType(), Loc, Steps, Visits);
  for (const FieldDecl *Field : Class->fields()) {
    int64_t At = Offset + offsetOf(*Field).value_or(0);
    QualType Own = Field->getType();
    SourceLocation Declared =
        Class->isLambda() || !Owner.isInSystemHeader(*Field)
            ? Field->getLocation()
            : Loc;
    addTypeFacts(Base, At, Own, Declared, Steps, Visits);
    const CXXRecordDecl *Pointee = Own->getPointeeCXXRecordDecl();
    if (!Pointee && !Owner.classes().entryOf(*Field))
      continue;
    Id Loaded = load(offset(Base, At), Own, Loc);
    Id Told = instance(fromField(Loaded, *Field), Pointee, Node::IsPassed,
                       Declared, nameOf(*Field));
    // The launch must find the host's memory where it looks.
    if (Told != Loaded)
      Steps.push_back(Owner.classes().entryOf(*Field) && !Own.isConstQualified()
                          ? store(offset(Base, At), Told, Own, Loc)
                          : Told);
  }
}

Id FunctionLowering::withTypeFacts(Id Argument, QualType Type,
                                   SourceLocation Loc) {
  if (Type->isPointerType())
    return instance(Argument, Type->getPointeeCXXRecordDecl(), Node::IsPassed,
                    Loc, "");
  if (!Type->isRecordType())
    return Argument;
  return let(Argument, [&](Id Address) {
    Ids Steps;
    unsigned Visits = 0;
    addTypeFacts(Address, 0, Type, Loc, Steps, Visits);
    Steps.push_back(Address);
    return sequence(Steps);
  });
}

Id FunctionLowering::launchArgument(const Expr &E) {
  if (const auto *Named =
          dyn_cast_or_null<ValueDecl>(E.getReferencedDeclOfCallee());
      Named && E.isPRValue() && E.getType()->isPointerType())
    return instance(argument(E), E.getType()->getPointeeCXXRecordDecl(),
                    Node::IsPassed, E.getExprLoc(), identifierOf(*Named));
  if (!E.isGLValue())
    return withTypeFacts(argument(E), E.getType(), E.getExprLoc());
  // Host code hardly takes a reference to an object on the device.
  const auto *Given = dyn_cast_or_null<ParmVarDecl>(
      isa<DeclRefExpr>(E.IgnoreParenImpCasts()) ? E.getReferencedDeclOfCallee()
                                                : nullptr);
  return instance(argument(E), E.getType()->getAsCXXRecordDecl(),
                  Given && Target.is(Function::HostOnly) ? Node::IsLaunching
                                                         : Node::IsPassed,
                  E.getExprLoc(), Given ? identifierOf(*Given) : "");
}

/// The standard library's own containers measure and place what they hold.
void FunctionLowering::notePlaced(QualType Type) {
  if (!Current || libraryOf(*Current) != Library::Standard)
    Owner.classes().notePlaced(Type);
}

} // namespace launchlint
