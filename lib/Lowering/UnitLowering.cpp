//===- UnitLowering.cpp - Builds a translation unit's IR ------------------===//
//
// Keeps the tables of types and places. Functions are in UnitFunctions.cpp, and
// globals in UnitGlobals.cpp.
//
//===----------------------------------------------------------------------===//

#include "Lowering/UnitLowering.h"

#include "Models/Library.h"

#include "Lowering/Types.h"
#include "Source/Locations.h"
#include "Source/SourceText.h"
#include "Source/TypeParts.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/CXXInheritance.h"
#include "clang/AST/Mangle.h"
#include "clang/Basic/SourceManager.h"

#include "llvm/Support/xxhash.h"

using namespace clang;

namespace launchlint {

UnitLowering::UnitLowering(const ParsedUnit &Unit, bool Linking)
    : Unit(Unit), Models(Unit.Options) {
  ASTContext &Context = Unit.Context;
  NamesInstances = Linking;
  if (Linking)
    Mangler.reset(
        ItaniumMangleContext::create(Context, Context.getDiagnostics()));
  Result.IsDevicePass = Context.getLangOpts().CUDAIsDevice;
  Result.HadErrors = Context.getDiagnostics().hasUncompilableErrorOccurred();
  Result.MaxSharedBytes = Unit.GPU.maxSharedBytes();
  addFunction({});
  Result.Functions.front().Flags = Function::IsLibrary | Function::IsStandard;
  Result.Layouts.emplace_back();
  Result.Places.emplace_back();
  PendingPlaces.emplace_back();
  text("");
  addEntries();
  surveyVariables();
}

UnitLowering::~UnitLowering() = default;

bool UnitLowering::isInSystemHeader(const Decl &D) const {
  const SourceManager &SM = Unit.Context.getSourceManager();
  return D.getLocation().isInvalid() ||
         SM.isInSystemHeader(SM.getExpansionLoc(D.getLocation()));
}

uint64_t UnitLowering::keyOf(const NamedDecl &D) {
  std::string Name;
  llvm::raw_string_ostream Stream(Name);
  const auto *F = dyn_cast<FunctionDecl>(&D);
  if (!Mangler->shouldMangleDeclName(&D))
    Stream << identifierOf(D);
  else if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&D))
    Mangler->mangleName(GlobalDecl(Constructor, Ctor_Complete), Stream);
  else if (const auto *Destructor = dyn_cast<CXXDestructorDecl>(&D))
    Mangler->mangleName(GlobalDecl(Destructor, Dtor_Complete), Stream);
  else if (F && F->hasAttr<CUDAGlobalAttr>())
    Mangler->mangleName(GlobalDecl(F, KernelReferenceKind::Kernel), Stream);
  else
    Mangler->mangleName(F ? GlobalDecl(F) : GlobalDecl(cast<VarDecl>(&D)),
                        Stream);
  // The top values are reserved by DenseMap, and zero means no key.
  return (llvm::xxh3_64bits(Name) >> 1) | 1;
}

void UnitLowering::completeAll() {
  for (uint32_t I = 0; I != Result.Functions.size(); ++I)
    completeFunction(I);
  completeGlobals();
  for (uint32_t I = 0; I != Result.Places.size(); ++I)
    completePlace(I);
}

int64_t virtualKey(const CXXMethodDecl &Method) {
  if (isa<CXXDestructorDecl>(Method))
    return 0;
  const CXXMethodDecl *Root = Method.getCanonicalDecl();
  while (Root->size_overridden_methods())
    Root = *Root->begin_overridden_methods();
  return static_cast<int64_t>(llvm::xxh3_64bits(
      plainQualifiedName(*Root) +
      spell(Root->getType().getCanonicalType(), LangOptions())));
}

uint32_t UnitLowering::table(const CXXRecordDecl &Class) {
  auto [Entry, IsNew] =
      Numbers.try_emplace(Class.getCanonicalDecl(), Result.Tables.size());
  uint32_t Index = Entry->second;
  if (!IsNew)
    return Index;
  VirtualTable &Table = Result.Tables.emplace_back();
  Table.Class = Class.getNameAsString();
  // Only the chain of primary bases shares the object's address.
  for (const CXXRecordDecl *Level = &Class; Level;
       Level = Unit.Context.getASTRecordLayout(Level).getPrimaryBase())
    for (const CXXMethodDecl *Method : Level->methods())
      if (Method->isVirtual() && !Method->isInvalidDecl())
        if (int64_t Key = virtualKey(*Method); !Table.Methods.count(Key))
          noteAddressTaken(Table.Methods[Key] = function(*Method));
  return Index;
}

uint32_t UnitLowering::type(QualType Type) {
  auto [Entry, IsNew] =
      TypeNumbers.try_emplace(Type.getTypePtr(), Result.Types.size());
  if (IsNew)
    Result.Types.push_back(describeType(Type, Unit.Context));
  return Entry->second;
}

uint32_t UnitLowering::layout(QualType Type) {
  auto [Entry, IsNew] =
      LayoutNumbers.try_emplace(Type.getTypePtr(), Result.Layouts.size());
  if (IsNew)
    Result.Layouts.push_back(
        describeLayout(Type, Unit.Context, Models,
                       [&](SourceLocation Loc) { return place(Loc); }));
  return Entry->second;
}

Parameter UnitLowering::parameter(StringRef Name, QualType Type,
                                  SourceLocation Loc) {
  Parameter P;
  P.Name = Name.str();
  P.Place = place(Loc);
  P.Shape = layout(Type);
  if (const CXXRecordDecl *Class = Type->getPointeeCXXRecordDecl();
      isLinking() && Class && !isInSystemHeader(*Class)) {
    Unit.complete(Type->getPointeeType());
    if (usableDefinition(Class))
      P.Pointee = layout(Type->getPointeeType());
  }
  forEachSubobjectClass(Type, [&](const CXXRecordDecl &Class) {
    P.HasHostOnlyFunctor |=
        !isInSystemHeader(Class) && isHostOnlyFunctor(Class);
    if (SourceLocation Cause = firstVirtualMember(Class);
        Cause.isValid() && P.DynamicClass.empty()) {
      P.DynamicClass = Class.getNameAsString();
      P.DynamicPlace = place(Cause);
      P.HasVirtualBase = !Class.isPolymorphic();
    }
  });
  return P;
}

uint32_t UnitLowering::place(SourceLocation Loc) {
  if (Loc.isInvalid())
    return 0;
  auto [Entry, IsNew] = PlaceNumbers.try_emplace(Loc, Result.Places.size());
  if (IsNew) {
    Result.Places.emplace_back();
    PendingPlaces.push_back(Loc);
  }
  return Entry->second;
}

void UnitLowering::completePlace(uint32_t Index) {
  SourceLocation Loc = std::exchange(PendingPlaces[Index], SourceLocation());
  if (Loc.isInvalid())
    return;
  const SourceManager &SM = Unit.Context.getSourceManager();
  SourceLocation Written = SM.getFileLoc(Loc);
  auto [File, Offset] = SM.getDecomposedLoc(Written);
  auto [Name, IsNew] = FileNumbers.try_emplace(File);
  if (IsNew)
    Name->second = text(pathOf(File, SM));
  if (!Name->second)
    return;
  Place &P = Result.Places[Index];
  P = {Name->second, SM.getLineNumber(File, Offset),
       SM.getColumnNumber(File, Offset), SM.isInSystemHeader(Written)};
  if (P.InSystemHeader || !Loc.isMacroID())
    return;
  Place *Last = &P;
  for (const Location &InMacro : macroLocations(Loc, SM)) {
    Last->Macro = Result.Places.size();
    PendingPlaces.emplace_back();
    Last = &Result.Places.emplace_back(
        Place{text(InMacro.File), InMacro.Line, InMacro.Column});
  }
}

void UnitLowering::addDeviceAddresses(SourceRange Range,
                                      SmallVectorImpl<StringRef> &Names) {
  const SourceManager &SM = Unit.Context.getSourceManager();
  if (Range.isInvalid() || !Range.getEnd().isFileID())
    return;
  auto [File, End] = SM.getDecomposedLoc(Range.getEnd());
  auto [Entry, IsNew] = MayRemap.try_emplace(File);
  if (IsNew)
    Entry->second =
        !SM.isInSystemHeader(Range.getEnd()) &&
        SM.getBufferDataOrNone(File).value_or("").contains("use_device");
  if (!Entry->second)
    return;
  auto [First, Begin] = SM.getDecomposedExpansionLoc(Range.getBegin());
  StringRef Text =
      First == File ? SM.getBufferData(File).slice(Begin, End) : "";
  // The clauses are use_device, use_device_ptr and use_device_addr.
  while (!(Text = Text.split("use_device").second).empty())
    anyIdentifier(Text.split('(').second.split(')').first, [&](StringRef Name) {
      Names.push_back(Unit.Context.Idents.get(Name).getName());
      return false;
    });
}

uint32_t UnitLowering::text(StringRef Text) {
  auto [Entry, IsNew] = TextNumbers.try_emplace(Text, Result.Strings.size());
  if (IsNew)
    Result.Strings.push_back(Text.str());
  return Entry->second;
}

} // namespace launchlint
