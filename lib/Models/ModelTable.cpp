//===- ModelTable.cpp - What is known of library functions and classes ----===//
//
// Only the names of the models are read at first. A body is parsed when a
// function first fits it.
//
//===----------------------------------------------------------------------===//

#include "Models/ModelTable.h"
#include "Config/Glob.h"
#include "Models/Library.h"
#include "Source/TypeParts.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace clang;

namespace launchlint {

using Kind = ModelText::Type;
using Scopes = SmallVector<StringRef, 4>;

static constexpr llvm::StringLiteral BuiltIn[] = {
#include "Models/AMReX.inc"
#include "Models/C.inc"
#include "Models/Containers.inc"
#include "Models/Cuda.inc"
#include "Models/Kokkos.inc"
#include "Models/Libraries.inc"
#include "Models/RAJA.inc"
#include "Models/Standard.inc"
#include "Models/Torch.inc"
};

static constexpr llvm::StringLiteral BuiltInOperands[] = {
#include "Models/Operands.inc"
};

std::vector<StringRef> ModelTable::builtInTexts() {
  std::vector<StringRef> All(std::begin(BuiltIn), std::end(BuiltIn));
  llvm::append_range(All, BuiltInOperands);
  return All;
}

static bool isWildcard(StringRef Name) {
  return Name.ends_with("*") && (Name != "operator*");
}

bool fits(StringRef Alternatives, StringRef Name) {
  return llvm::any_of(llvm::split(Alternatives, '|'), [&](StringRef One) {
    return isWildcard(One) ? Name.starts_with(One.drop_back()) : Name == One;
  });
}

/// Finds the texts of models by name.
class ModelIndex {
public:
  template <class Range> explicit ModelIndex(const Range &Texts) {
    for (StringRef Text : Texts) {
      ModelText Parts(Text);
      if (Parts.Kind == Kind::Operands)
        continue;
      if (auto [First, Rest] = Parts.Patterns.split(' ');
          Parts.Kind == Kind::Class && First.starts_with("$"))
        Lists[First] = Parts.Patterns = Rest;
      for (StringRef Pattern : llvm::split(Parts.Patterns, ' ')) {
        Pattern.consume_front("::");
        auto [Scope, Last] = Pattern.contains("::")
                                 ? Pattern.rsplit("::")
                                 : std::pair(StringRef(), Pattern);
        for (StringRef Name : llvm::split(Last, '|'))
          (isWildcard(Name) ? Wild : Exact[Name])
              .push_back({Scope, Name, Text, Count, Parts.Kind});
      }
      ++Count;
    }
  }

  /// In the order of the table. Wildcards at file scope count only with
  /// AllowsWild.
  SmallVector<StringRef, 2> find(ArrayRef<Scopes> Around, StringRef Name,
                                 Kind Wanted, bool AllowsWild) const {
    SmallVector<const Entry *> Found;
    auto Consider = [&](const Entry &Next) {
      if (Next.Of == Wanted && llvm::any_of(Around, [&](const Scopes &Path) {
            return isWithin(Next.Scope, Path);
          }))
        Found.push_back(&Next);
    };
    if (auto Named = Exact.find(Name); Named != Exact.end())
      llvm::for_each(Named->second, Consider);
    for (const Entry &Next : Wild)
      if (Name.starts_with(Next.Name.drop_back()) &&
          (AllowsWild || !Next.Scope.empty()))
        Consider(Next);
    llvm::sort(Found, [](const Entry *A, const Entry *B) {
      return A->Order < B->Order;
    });
    SmallVector<StringRef, 2> Texts;
    for (const Entry *Next : Found)
      Texts.push_back(Next->Text);
    return Texts;
  }

private:
  struct Entry {
    StringRef Scope, Name, Text;
    unsigned Order;
    Kind Of;
  };

  bool isWithin(StringRef Scope, ArrayRef<StringRef> Path) const {
    if (Scope.starts_with("$"))
      return llvm::any_of(llvm::split(Lists.lookup(Scope), ' '),
                          [&](StringRef One) { return isWithin(One, Path); });
    for (StringRef Part : Path) {
      auto [First, Rest] = Scope.split("::");
      if (First.empty() || !fits(First, Part))
        return false;
      Scope = Rest;
    }
    return Scope.empty();
  }

  llvm::StringMap<SmallVector<Entry, 1>> Exact;
  SmallVector<Entry, 1> Wild;
  llvm::StringMap<StringRef> Lists;
  unsigned Count = 0;
};

static const ModelIndex &builtInIndex() {
  static const ModelIndex Index(BuiltIn);
  return Index;
}

/// The named namespaces and classes around and including Scope, outermost
/// first.
static Scopes pathOf(const DeclContext *Scope) {
  Scopes Path;
  for (; Scope; Scope = Scope->getParent()) {
    const auto *Outer = dyn_cast<NamedDecl>(Scope);
    if (!Outer || !Outer->getIdentifier() || Scope->isInlineNamespace())
      continue;
    Path.insert(Path.begin(), Outer->getName());
    // A project may wrap these in a namespace of its own.
    if (Scope->isNamespace() &&
        (Path.front() == "thrust" || Path.front() == "cub"))
      break;
  }
  return Path;
}

StringRef publicName(const NamedDecl &D) {
  StringRef Name = identifierOf(D);
  Name.consume_front("__builtin_");
  if (Name.starts_with("cu"))
    for (StringRef Suffix : {"_ptsz", "_ptds", "_v2", "_v3"})
      Name.consume_back(Suffix);
  return Name;
}

static std::string keyOf(const NamedDecl &D) {
  if (isa<CXXConstructorDecl, CXXDestructorDecl>(D))
    return isa<CXXConstructorDecl>(D) ? "constructor" : "destructor";
  if (isa<CXXConversionDecl>(D))
    return "conversion";
  return D.getIdentifier() ? publicName(D).str() : D.getNameAsString();
}

static bool isInSystemHeader(const Decl &D) {
  const SourceManager &SM = D.getASTContext().getSourceManager();
  return SM.isInSystemHeader(SM.getExpansionLoc(D.getLocation()));
}

/// A program's own function may share a name with the library's.
static bool mayBeLibrarys(const NamedDecl &D) {
  const auto *F = dyn_cast<FunctionDecl>(&D);
  if (!F || !F->getDeclContext()->getRedeclContext()->isTranslationUnit() ||
      identifierOf(D).starts_with("cuda"))
    return true;
  const FunctionDecl *Definition = nullptr;
  return F->hasBody(Definition)
             ? isInSystemHeader(*Definition)
             : F->isExternC() || F->getBuiltinID() || isInSystemHeader(D);
}

std::optional<Space> spaceNamed(StringRef Name) {
  for (Space Where : {Space::Host, Space::Device, Space::Pinned, Space::Managed,
                      Space::Handle, Space::Arena, Space::Unknown})
    if (nameOf(Where) == Name)
      return Where;
  return Name == "context" ? std::optional(Space::Context) : std::nullopt;
}

std::optional<unsigned> ClassModel::indexOf(StringRef Name) const {
  const auto *Found =
      llvm::find_if(Fields, [&](const Field &F) { return F.Name == Name; });
  return Found == Fields.end()
             ? std::nullopt
             : std::optional<unsigned>(Found - Fields.begin());
}

ModelTable::ModelTable(const Settings &Options)
    : Options(Options), Own(std::make_unique<ModelIndex>(Options.Models)) {}
ModelTable::~ModelTable() = default;

/// The settings and the tests have rejected the texts that do not parse.
Model *ModelTable::parsed(StringRef Text) {
  std::unique_ptr<Model> &Known = Models[Text.data()];
  if (!Known)
    Known = std::make_unique<Model>(
        llvm::expectedToOptional(parseModel(ModelText(Text)))
            .value_or(Model()));
  return Known.get();
}

/// What follows "launchlint:ROLE:" in an annotation of F.
static std::optional<StringRef> annotation(const FunctionDecl &F,
                                           StringRef Role) {
  for (const auto *Attribute :
       F.getMostRecentDecl()->specific_attrs<AnnotateAttr>()) {
    StringRef Text = Attribute->getAnnotation();
    if (Text.consume_front("launchlint:") && Text.consume_front(Role) &&
        (Text.empty() || Text.consume_front(":")))
      return Text;
  }
  return std::nullopt;
}

/// An attribute wins over the settings.
const Model *ModelTable::declaredModel(const FunctionDecl &F) {
  auto IsNamed = [&](StringRef Wanted) {
    Wanted.consume_front("::");
    return Wanted.ends_with(identifierOf(F)) && plainQualifiedName(F) == Wanted;
  };
  auto Make = [&](std::optional<unsigned> Index,
                  const Twine &Body) -> const Model * {
    if (Index && *Index >= F.getNumParams())
      return nullptr;
    std::string Head = "f(";
    for (unsigned I = 0; Index && I <= *Index; ++I)
      Head += I == *Index ? "p, " : "skipped, ";
    Model *Made = parsed(Texts.emplace_back((Head + "...): " + Body).str()));
    Made->IsDeclared = true;
    return Made;
  };
  auto Allocator = [&](StringRef Where, std::optional<unsigned> Out) {
    std::string Memory =
        ("allocate(" + nameOf(spaceNamed(Where).value_or(Space::Unknown)) + ")")
            .str();
    if (!Out)
      return Make(Out, "return " + Memory);
    bool ByReference = *Out < F.getNumParams() &&
                       F.getParamDecl(*Out)->getType()->isReferenceType();
    return Make(Out, (ByReference ? "p = " : "*p = ") + Memory);
  };
  auto IndexIn = [](StringRef Text) {
    unsigned Index = 0;
    return llvm::to_integer(Text, Index) ? std::optional(Index) : std::nullopt;
  };

  if (annotation(F, "launch-wrapper") ||
      llvm::any_of(Options.LaunchWrappers, IsNamed))
    return Make(std::nullopt, "run_on_device(...)");
  if (std::optional<StringRef> Text = annotation(F, "allocator"))
    return Allocator(Text->split(':').first, IndexIn(Text->split(':').second));
  constexpr llvm::StringLiteral Spaces[] = {"host", "device", "pinned",
                                            "managed", "unknown"};
  for (const AllocatorSetting &Entry : Options.Allocators)
    if (IsNamed(Entry.Function))
      return Allocator(Spaces[static_cast<unsigned>(Entry.Space)],
                       Entry.Argument);
  if (std::optional<StringRef> Text = annotation(F, "deallocator"))
    return Text->empty() || IndexIn(*Text)
               ? Make(IndexIn(*Text).value_or(0), "free(p)")
               : nullptr;
  for (const DeallocatorSetting &Entry : Options.Deallocators)
    if (IsNamed(Entry.Function))
      return Make(Entry.Argument, "free(p)");
  return nullptr;
}

SmallVector<const Model *, 2>
ModelTable::modelsOf(const NamedDecl &D, const CXXRecordDecl *Object) {
  std::pair<const void *, const void *> Key(D.getCanonicalDecl(), Object);
  if (auto Known = Functions.find(Key); Known != Functions.end())
    return Known->second;
  SmallVector<const Model *, 2> Found;
  const auto *F = dyn_cast<FunctionDecl>(&D);
  if (const Model *Declared = F ? declaredModel(*F) : nullptr)
    Found.push_back(Declared);
  SmallVector<Scopes, 2> Around{pathOf(D.getDeclContext())};
  if (Object && Object != D.getDeclContext())
    Around.push_back(pathOf(Object));
  std::string Name = keyOf(D);
  for (StringRef Text :
       Own->find(Around, Name, Kind::Function, /*AllowsWild=*/true))
    Found.push_back(parsed(Text));
  const auto *Class = dyn_cast<CXXRecordDecl>(D.getDeclContext());
  if (mayBeLibrarys(D) && !(Class && packsBits(*Class)))
    for (StringRef Text :
         builtInIndex().find(Around, Name, Kind::Function,
                             isInSystemHeader(D) || (F && F->getBuiltinID())))
      Found.push_back(parsed(Text));
  return Functions[Key] = Found;
}

static bool fitsGlob(StringRef Alternatives, StringRef Name) {
  return llvm::any_of(llvm::split(Alternatives, '|'), [&](StringRef One) {
    return matchesName(One.trim(), Name);
  });
}

ArrayRef<Role> ModelTable::rolesOf(const FunctionDecl &F) {
  StringRef Name = publicName(F);
  bool IsBuiltIn = llvm::any_of(
      ArrayRef<StringRef>{"cublas", "cusparse", "cusolver", "cufft", "nccl"},
      [&](StringRef Prefix) { return Name.starts_with(Prefix); });
  if (!IsBuiltIn && Options.Models.empty())
    return {};
  auto [Entry, IsNew] = Roles.try_emplace(F.getCanonicalDecl());
  if (!IsNew)
    return Entry->second;
  SmallVector<ModelText> Fitting;
  auto Consider = [&](StringRef Text) {
    if (ModelText Parts(Text);
        Parts.Kind == Kind::Operands && fitsGlob(Parts.Patterns, Name))
      Fitting.push_back(Parts);
  };
  llvm::for_each(Options.Models, Consider);
  if (IsBuiltIn && mayBeLibrarys(F) &&
      (isInSystemHeader(F) || Name.starts_with("nccl")))
    llvm::for_each(BuiltInOperands, Consider);
  if (Fitting.empty())
    return {};
  for (const ParmVarDecl *P : F.getFirstDecl()->parameters()) {
    const auto *Found = llvm::find_if(Fitting, [&](const ModelText &Parts) {
      return fitsGlob(Parts.Body, identifierOf(*P));
    });
    Entry->second.push_back(
        Found == Fitting.end()
            ? Role::Other
            : static_cast<Role>(llvm::find(OperandRoles, Found->Parameters) -
                                OperandRoles));
  }
  return Entry->second;
}

static ClassModel describeClass(const Model &Parsed) {
  ClassModel Class;
  for (const ModelExpr &Item : Parsed.Body.Operands) {
    if (Item.Kind != ModelExpr::Type::Call)
      continue;
    auto Word = [&](size_t Index) {
      return Index < Item.Operands.size() ? Item.Operands[Index].Text
                                          : StringRef();
    };
    if (Item.Called == Primitive::Field)
      Class.Fields.push_back({Word(0), Word(1)});
    else if (Item.Called == Primitive::Space)
      Class.Where = spaceNamed(Word(0));
    else if (Item.Called == Primitive::SpaceOf)
      Class.SpaceOf = Item.Operands.data();
    else if (Item.Called == Primitive::Lives)
      Class.Lives = spaceNamed(Word(0));
    else if (Item.Called == Primitive::Label)
      Class.Label = Word(0);
    Class.IsNumber |= Item.Called == Primitive::IsNumber;
    Class.Wraps |= Item.Called == Primitive::Wraps;
    Class.Refers |= Item.Called == Primitive::Refers;
  }
  return Class;
}

const ClassModel *ModelTable::classOf(const CXXRecordDecl *Class) {
  if (!Class || !Class->getIdentifier())
    return nullptr;
  auto [Entry, IsNew] = Classes.try_emplace(Class->getCanonicalDecl());
  if (!IsNew || packsBits(*Class))
    return Entry->second;
  Scopes Around = pathOf(Class->getDeclContext());
  SmallVector<StringRef, 2> Found =
      Own->find(Around, Class->getName(), Kind::Class, /*AllowsWild=*/true);
  llvm::append_range(Found,
                     builtInIndex().find(Around, Class->getName(), Kind::Class,
                                         isInSystemHeader(*Class)));
  if (Found.empty())
    return nullptr;
  std::unique_ptr<ClassModel> &Known = ClassModels[Found.front().data()];
  if (!Known)
    Known = std::make_unique<ClassModel>(describeClass(*parsed(Found.front())));
  return Entry->second = Known.get();
}

const ClassModel *ModelTable::classOf(QualType Type) {
  return Type.isNull() ? nullptr : classOf(Type->getAsCXXRecordDecl());
}

/// A number, or a struct of them such as float2.
static bool isPlainNumbers(QualType Type) {
  const CXXRecordDecl *Class = usableDefinition(Type->getAsCXXRecordDecl());
  if (!Class)
    return Type->isArithmeticType();
  return Class->isCLike() && llvm::all_of(Class->fields(), [](FieldDecl *Part) {
           return Part->getType()->isArithmeticType();
         });
}

bool ModelTable::computesNumber(const FunctionDecl &F) {
  if (F.isDependentContext() || F.isVariadic() || F.isDefaulted())
    return false;
  SmallVector<QualType> Operands;
  if (const auto *Method = dyn_cast<CXXMethodDecl>(&F))
    Operands.push_back(Method->getFunctionObjectParameterType());
  for (const ParmVarDecl *P : F.parameters())
    Operands.push_back(P->getType().getNonReferenceType());
  auto IsNumber = [&](QualType Type) {
    const ClassModel *Known = classOf(Type);
    return Known && Known->IsNumber;
  };
  auto IsPlain = [&](QualType Type) {
    return isPlainNumbers(Type) || IsNumber(Type);
  };
  QualType Result = F.getReturnType().getNonReferenceType();
  if (!llvm::all_of(Operands, IsPlain) ||
      !(Result->isVoidType() || IsPlain(Result)))
    return false;
  // Another library's function may do anything to come by such a number.
  const SourceManager &SM = F.getASTContext().getSourceManager();
  auto FileOf = [&](const Decl *D) {
    return SM.getFileID(
        SM.getExpansionLoc(D->getCanonicalDecl()->getLocation()));
  };
  return (llvm::any_of(Operands, IsNumber) ||
          (IsNumber(Result) &&
           FileOf(&F) == FileOf(Result->getAsCXXRecordDecl()))) &&
         libraryOf(F) == Library::None && isInSystemHeader(F);
}

std::string ModelTable::adviceFor(StringRef Name, StringRef Topic,
                                  const Settings &Options) {
  Scopes Around(llvm::split(Name.split('<').first, "::"));
  Name = Around.pop_back_val();
  ModelIndex Own(Options.Models);
  for (const ModelIndex *Index : {&std::as_const(Own), &builtInIndex()})
    for (StringRef Text :
         Index->find(Around, Name, Kind::Advice, /*AllowsWild=*/true))
      if (ModelText Parts(Text); Parts.Parameters == Topic)
        return Parts.Body.trim().str();
  return "";
}

} // namespace launchlint
