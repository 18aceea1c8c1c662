//===- GridConstant.cpp - Annotate a parameter everywhere -----------------===//
//
// The annotation is spelled as the settings say; else plainly, if every target
// has it; else by the project's own macro; else by a macro that the fix
// defines.
//
//===----------------------------------------------------------------------===//

#include "Fix/GridConstant.h"
#include "Fix/GridConstantText.h"
#include "Kernel/Annotation.h"
#include "Kernel/Kernels.h"
#include "Source/Locations.h"
#include "Source/ParsedUnit.h"
#include "Source/SourceText.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/SetVector.h"
#include <set>

using namespace clang;

namespace launchlint {

constexpr llvm::StringLiteral Keyword = "__grid_constant__";
constexpr llvm::StringLiteral OwnMacro = "KERNEL_GRID_CONSTANT";

namespace {

/// Gathers the sites of one parameter in one unit.
class SiteFinder {
public:
  SiteFinder(const ParsedUnit &Unit, const KernelFamily &Family, unsigned Index,
             ArrayRef<std::string> Macros, AnnotationPart &Part)
      : Unit(Unit), SM(Unit.Context.getSourceManager()), Family(Family),
        Index(Index), Macros(Macros), Part(Part) {}

  void addDeclaration(const FunctionDecl &Function);
  void addExplicitInstantiations();

private:
  void forbid(SourceLocation Loc, const Twine &Why) {
    if (Part.Obstacle.Message.empty())
      Part.Obstacle = {locate(Loc, SM), Why.str()};
  }
  bool isDefinedAt(StringRef Macro, SourceLocation Loc) const {
    return Unit.PP
        .getMacroDefinitionAtLoc(Unit.PP.getIdentifierInfo(Macro), Loc)
        .getMacroInfo();
  }
  void addSite(SourceLocation Begin, bool IsConst);
  bool hasNamesake() const;

  const ParsedUnit &Unit;
  const SourceManager &SM;
  const KernelFamily &Family;
  unsigned Index;
  ArrayRef<std::string> Macros;
  AnnotationPart &Part;
};

} // namespace

void SiteFinder::addSite(SourceLocation Begin, bool IsConst) {
  if (SM.isInSystemHeader(Begin))
    return forbid(Begin, "it is declared in a system header");
  auto [File, Offset] = SM.getDecomposedLoc(Begin);
  StringRef Text = SM.getBufferDataOrNone(File).value_or("");
  AnnotationSite Site{pathOf(File, SM), Offset, IsConst};
  if (Site.File.empty())
    return forbid(Begin, "it is not declared in a file");
  if (Text.substr(Offset).starts_with("const "))
    Site.Offset += StringRef("const ").size();
  for (const std::string &Macro : Macros)
    if (Site.Macro.empty() && isDefinedAt(Macro, Begin))
      Site.Macro = Macro;
  Site.MacroOffset = findEndOfDirectives(Text, Unit.Context.getLangOpts());
  if (Site.MacroOffset > Offset)
    Site.MacroOffset = Text.starts_with("\xEF\xBB\xBF") ? 3 : 0;
  Site.UsesCRLF = Text.take_front(Text.find('\n')).ends_with("\r");
  if (isValidAsciiIdentifier(Part.Spelling) && Part.Spelling != Keyword &&
      !isDefinedAt(Part.Spelling, Begin))
    forbid(Begin, "'" + Part.Spelling + "' is not defined here");
  Part.Sites.push_back(std::move(Site));
}

void SiteFinder::addDeclaration(const FunctionDecl &Function) {
  if (Function.getNumParams() != Family.Primary->getNumParams())
    return forbid(Function.getLocation(), "this specialization expands a pack");
  const ParmVarDecl &Param = *Function.getParamDecl(Index);
  if (Param.isParameterPack())
    return forbid(Param.getLocation(), "it is part of a parameter pack");
  if (isAnnotated(Function, Index, Unit))
    return;
  // Its twin in the other branch would be left as it is.
  if (Family.Declarations.size() > 1 &&
      Unit.Regions.encloses(Function.getLocation()) &&
      !Unit.Regions.encloses(Family.Primary->getFirstDecl()->getLocation()))
    return forbid(Function.getLocation(),
                  "this declaration depends on __CUDA_ARCH__");
  FunctionTypeLoc Type = Function.getFunctionTypeLoc();
  SourceLocation Begin = Param.getBeginLoc();
  if (!Type || Param.isImplicit())
    return forbid(Function.getLocation(), "it is declared through a typedef");
  if (Type.getLParenLoc().isMacroID() ||
      Lexer::makeFileCharRange(
          CharSourceRange::getTokenRange(Param.getSourceRange()), SM,
          Unit.Context.getLangOpts())
          .isInvalid() ||
      (Begin.isMacroID() && !Lexer::isAtStartOfMacroExpansion(
                                Begin, SM, Unit.Context.getLangOpts(), &Begin)))
    return forbid(Param.getBeginLoc(), "it is declared in a macro");
  addSite(Begin, Param.getType().isLocalConstQualified());
}

bool SiteFinder::hasNamesake() const {
  return llvm::any_of(Unit.allFunctions(), [&](const FunctionDecl *Other) {
    return Other->getDeclName() == Family.Primary->getDeclName() &&
           Other->getDescribedFunctionTemplate() &&
           Other->getFirstDecl() != Family.Primary->getFirstDecl();
  });
}

void SiteFinder::addExplicitInstantiations() {
  const FunctionTemplateDecl *Template =
      Family.Primary->getDescribedFunctionTemplate();
  if (!Template || !Template->getIdentifier())
    return;
  SmallVector<SourceLocation> Points;
  for (const FunctionDecl *Instance : Template->specializations())
    if (isTemplateExplicitInstantiationOrSpecialization(
            Instance->getTemplateSpecializationKind()) &&
        Instance->isTemplateInstantiation())
      Points.push_back(SM.getSpellingLoc(Instance->getPointOfInstantiation()));
  if (Points.empty())
    return;
  if (hasNamesake())
    return forbid(Points.front(), "this explicit instantiation cannot be told "
                                  "from those of a template of the same name");
  llvm::SmallSetVector<FileID, 8> Files;
  for (SourceLocation Point : Points)
    Files.insert(SM.getFileID(Point));
  for (unsigned I = 0, E = SM.local_sloc_entry_size(); I != E; ++I)
    if (const SrcMgr::SLocEntry &Entry = SM.getLocalSLocEntry(I);
        I != 0 && Entry.isFile() &&
        !SrcMgr::isSystem(Entry.getFile().getFileCharacteristic()))
      Files.insert(
          SM.getFileID(SourceLocation::getFromRawEncoding(Entry.getOffset())));
  std::set<SourceLocation> Names;
  for (FileID File : Files) {
    StringRef Text = SM.getBufferDataOrNone(File).value_or("");
    for (const WrittenInstantiation &Found : findExplicitInstantiations(
             Text, Template->getName(), Unit.Context.getLangOpts())) {
      SourceLocation Name = SM.getComposedLoc(File, Found.NameOffset);
      Names.insert(Name);
      if (Found.Params.size() != Family.Primary->getNumParams())
        return forbid(Name, "this explicit instantiation hides its parameters "
                            "in a macro or a pack");
      const WrittenParam &Param = Found.Params[Index];
      if (!Text.slice(Param.Begin, Param.End)
               .contains_insensitive("grid_const"))
        addSite(SM.getComposedLoc(File, Param.Begin), Param.IsConst);
    }
  }
  // An instance that was used first has that use as its point of instantiation.
  for (SourceLocation Point : Points)
    if (!Names.count(Point) && Names.size() < Points.size())
      forbid(Point, "an explicit instantiation is put together by a macro");
}

const std::vector<std::string> &AnnotationPlanner::projectMacros() {
  if (Macros)
    return *Macros;
  Macros.emplace();
  // Loading a precompiled header's macros is only worth it where one is needed.
  for (const auto &Entry : Unit.PP.macros(!Unit.GPU.supportsGridConstant()))
    if (StringRef Name = Entry.first->getName();
        Name.contains_insensitive("const") ||
        Name.contains_insensitive("param"))
      Macros->push_back(Name.str());
  llvm::erase_if(*Macros, [&](const std::string &Name) {
    const MacroInfo *Macro = findMacro(Name, Unit.PP);
    return !Macro || Macro->isFunctionLike() || Macro->getNumTokens() > 1 ||
           !isGuardedAnnotation(Name, Unit.PP);
  });
  llvm::sort(*Macros);
  return *Macros;
}

AnnotationPart AnnotationPlanner::plan(const KernelFamily &Family,
                                       unsigned WrittenIndex) {
  AnnotationPart Part;
  Part.GPU = Unit.GPU;
  Part.Spelling = Unit.Options.GridConstantSpelling;
  if (Unit.CompilerIgnoresAnnotation)
    Part.Obstacle.Message =
        "this Clang ignores __grid_constant__, which needs Clang 20 or nvcc";
  SiteFinder Finder(Unit, Family, WrittenIndex, projectMacros(), Part);
  for (const FunctionDecl *Declaration : Family.Declarations)
    Finder.addDeclaration(*Declaration);
  Finder.addExplicitInstantiations();
  return Part;
}

static std::string macroDefinition(bool UsesCRLF) {
  std::string Name = OwnMacro.str();
  std::string Text;
  for (const std::string &Line :
       {std::string(), "#ifndef " + Name,
        std::string("#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700"),
        "#define " + Name + " " + Keyword.str(), std::string("#else"),
        "#define " + Name, std::string("#endif"), std::string("#endif")})
    Text += Line + (UsesCRLF ? "\r\n" : "\n");
  return Text;
}

static std::string targetObstacle(ArrayRef<const AnnotationPart *> Parts) {
  bool AnyGains = false;
  for (const AnnotationPart *Part : Parts) {
    if (!Part->GPU.Toolkit.atLeast(11, 7))
      return "it needs CUDA 11.7, and the toolkit is " +
             Part->GPU.Toolkit.name();
    // The real targets may be newer than the toolkit's default.
    AnyGains |= Part->GPU.Assumed ||
                llvm::any_of(Part->GPU.Archs,
                             [](const Arch &A) { return A.Number >= 70; });
  }
  return AnyGains ? "" : "it needs sm_70, and every target is older";
}

AnnotationFix joinAnnotationParts(ArrayRef<const AnnotationPart *> Parts) {
  if (std::string Why = targetObstacle(Parts); !Why.empty())
    return {std::nullopt, {{}, Why}};
  std::set<std::string> Spellings;
  std::set<std::string> Macros;
  bool Plain = true;
  for (const AnnotationPart *Part : Parts) {
    if (!Part->Obstacle.Message.empty())
      return {std::nullopt, Part->Obstacle};
    Plain &= Part->GPU.supportsGridConstant();
    if (!Part->Spelling.empty() && Part->Spelling != Keyword)
      Spellings.insert(Part->Spelling);
    for (const AnnotationSite &Site : Part->Sites)
      Macros.insert(Site.Macro);
  }
  if (Macros.empty())
    return {std::nullopt, {{}, "it is annotated already"}};
  std::string Spelling = OwnMacro.str();
  bool Defines = false;
  if (!Spellings.empty())
    Spelling = *Spellings.begin();
  else if (Plain)
    Spelling = Keyword;
  else if (Macros.size() == 1 && !Macros.begin()->empty())
    Spelling = *Macros.begin();
  else
    Defines = true;
  if (StringRef Rest = Spelling; Rest.consume_front("const "))
    Spelling = Rest.ltrim().str();

  std::set<std::tuple<std::string, unsigned, std::string>> Insertions;
  for (const AnnotationPart *Part : Parts)
    for (const AnnotationSite &Site : Part->Sites) {
      Insertions.emplace(Site.File, Site.Offset,
                         (Site.IsConst ? "" : "const ") + Spelling + " ");
      if (Defines && Site.Macro != OwnMacro)
        Insertions.emplace(Site.File, Site.MacroOffset,
                           macroDefinition(Site.UsesCRLF));
    }
  Fix Remedy{"declare it 'const " + Spelling +
             "', so that threads read it in place"};
  for (const auto &[File, Offset, Text] : Insertions)
    Remedy.Edits.push_back({File, Offset, 0, Text});
  return {std::move(Remedy), {}};
}

} // namespace launchlint
