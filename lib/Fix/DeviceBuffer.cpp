//===- DeviceBuffer.cpp - Pass a parameter in a device buffer -------------===//
//
// The body is left as it is, macros and inactive branches included: the
// pointer gets a new name, and a reference with the old name opens the body. A
// failed upload passes null, and the kernel then does nothing, as after a
// failed launch.
//
//===----------------------------------------------------------------------===//

#include "Fix/DeviceBuffer.h"
#include "Fix/FunctionBody.h"
#include "Fix/KernelUses.h"
#include "Fix/UploadHeader.h"
#include "Kernel/ParamLayout.h"
#include "Kernel/ParamUse.h"
#include "Source/Locations.h"
#include "Source/ParsedUnit.h"
#include "Source/TypeParts.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/QualTypeNames.h"
#include "clang/Basic/SourceManager.h"

#include "llvm/ADT/StringExtras.h"
#include <map>
#include <set>

using namespace clang;

namespace launchlint {
namespace {

constexpr StringRef TheDeclaration = "the kernel's declaration";
constexpr StringRef TheLaunch = "the launch";
/// Of cudaLaunchKernel.
constexpr unsigned ArrayArgument = 3;

bool holdsTensorMap(QualType Type) {
  bool Found = false;
  forEachSubobjectClass(
      Type, [&](const CXXRecordDecl &Class) { Found |= isTensorMap(Class); });
  return Found;
}

bool fits(const ParsedUnit &Unit, const KernelLaunch &Launch) {
  std::optional<ParamLayout> Layout = layOutParams(*Launch.Kernel);
  return Layout && Layout->Total <= Unit.GPU.paramLimit() &&
         Layout->Total <= Unit.Options.ParamLimit.value_or(UINT_MAX);
}

class Rewriter {
public:
  Rewriter(const ParsedUnit &Unit, unsigned Index, SourceEditor &Editor)
      : Unit(Unit), Context(Unit.Context), Index(Index), Editor(Editor) {}

  void rewriteDeclaration(const FunctionDecl &Kernel) {
    if (Index >= Kernel.getNumParams() ||
        llvm::any_of(Kernel.parameters().take_front(Index + 1),
                     [](const ParmVarDecl *P) { return P->isParameterPack(); }))
      return Editor.refuse(Kernel.getLocation(),
                           "the parameter is in a parameter pack");
    const ParmVarDecl &Param = *Kernel.getParamDecl(Index);
    if (Param.hasDefaultArg())
      return Editor.refuse(Param.getLocation(),
                           "the parameter has a default argument");
    FunctionTypeLoc Signature = Kernel.getFunctionTypeLoc();
    if (!Signature || !Param.getTypeSourceInfo() ||
        Signature.getLParenLoc().isMacroID())
      return Editor.refuse(Kernel.getLocation(),
                           TheDeclaration + " is in a macro");
    std::optional<Span> List =
        Editor.span(Signature.getParensRange(), TheDeclaration);
    std::optional<Span> Type =
        Editor.span(Param.getTypeSourceInfo()->getTypeLoc().getSourceRange(),
                    TheDeclaration);
    std::optional<Span> Whole =
        List && Type ? wholeParameter(Param, *List, *Type) : std::nullopt;
    if (!Whole)
      return;

    std::string Pointer;
    if (Param.getIdentifier()) {
      Pointer = (Param.getName() + "_buffer").str();
      if (Kernel.doesThisDeclarationHaveABody())
        Pointer = openBody(Kernel, Param, Pointer);
    }
    Editor.replace(*Whole, "const " + Editor.text(*Type) + " *__restrict__" +
                               (Pointer.empty() ? "" : " ") + Pointer);
  }

  void rewriteLaunch(const KernelLaunch &Launch) {
    const CallExpr &Call = *Launch.Call;
    const FunctionDecl *Kernel = Launch.Kernel;
    if (runsOnDevice(*Launch.Caller))
      return Editor.refuse(Call.getBeginLoc(),
                           "the kernel is launched from device code");
    bool TakesArray = calleeName(&Call) == "cudaLaunchKernel";
    // cudaLaunchKernelEx takes the configuration and the kernel first.
    unsigned Position = TakesArray                      ? ArrayArgument
                        : isa<CUDAKernelCallExpr>(Call) ? Index
                                                        : Index + 2;
    if (Index >= Kernel->getNumParams() || Position >= Call.getNumArgs() ||
        Call.containsErrors())
      return Editor.refuse(Call.getBeginLoc(), "the launch does not compile");
    const SourceManager &SM = Context.getSourceManager();
    if (Call.getRParenLoc().isMacroID() &&
        !SM.isMacroArgExpansion(Call.getRParenLoc()))
      return Editor.refuse(Call.getRParenLoc(), TheLaunch + " is in a macro");
    QualType Type = Kernel->getParamDecl(Index)->getType();
    checkType(Type, Call.getBeginLoc());

    const Expr *Argument = Call.getArg(Position);
    std::optional<Span> Where =
        Editor.span(Argument->getSourceRange(), TheLaunch);
    if (!Where)
      return;
    if (TakesArray)
      return rewriteArray(Launch, Type, *Where);
    if (llvm::any_of(
            rawTokens(Context, {Where->File, Where->End, Where->End + 1}),
            [](const RawToken &T) { return T.Text == "..."; }))
      return Editor.refuse(Argument->getBeginLoc(),
                           "the argument is in a parameter pack");
    std::string Explicit;
    if (Editor.text(*Where).starts_with("{") || converts(*Argument, Type))
      Explicit = "<" + spell(Type, Launch) + ">";
    std::string Opening = "launchlint::upload" + Explicit + "(";
    auto [Other, IsNew] =
        Openings.try_emplace({Where->File, Where->Begin}, Opening);
    if (Other->second != Opening)
      Editor.refuse(Argument->getBeginLoc(),
                    "the argument is converted in some instantiations only");
    if (!IsNew)
      return;
    Editor.replace(Where->start(), Opening);
    Editor.replace(Where->finish(), streamArgument(Launch) + ").get()");
    Launching.insert(Where->File);
  }

  const std::set<FileID> &launchingFiles() const { return Launching; }

private:
  /// The entry is set anew in the launch's own statement, where the buffer
  /// lives.
  void rewriteArray(const KernelLaunch &Launch, QualType Type, Span Where) {
    const Expr *Given =
        Launch.Call->getArg(ArrayArgument)->IgnoreParenImpCasts();
    const auto *Array = dyn_cast_or_null<VarDecl>(
        isa<DeclRefExpr>(Given) ? Given->getReferencedDeclOfCallee() : nullptr);
    const auto *List = Array && Array->hasLocalStorage()
                           ? dyn_cast_or_null<InitListExpr>(Array->getInit())
                           : nullptr;
    const auto *Address =
        List && Index < List->getNumInits()
            ? dyn_cast<UnaryOperator>(List->getInit(Index)->IgnoreParenCasts())
            : nullptr;
    const auto *Named =
        Address && Address->getOpcode() == UO_AddrOf
            ? dyn_cast<DeclRefExpr>(Address->getSubExpr()->IgnoreParens())
            : nullptr;
    unsigned Mentions = 0, Namesakes = 0;
    walk(Named ? Launch.Caller->getBody() : nullptr, [&](const Stmt *S) {
      Mentions +=
          isa<DeclRefExpr>(S) && cast<DeclRefExpr>(S)->getDecl() == Array;
      if (const auto *Declaration = dyn_cast<DeclStmt>(S))
        Namesakes += llvm::count_if(Declaration->decls(), [&](const Decl *D) {
          return D != Named->getDecl() && isa<VarDecl>(D) &&
                 cast<VarDecl>(D)->getDeclName() ==
                     Named->getDecl()->getDeclName();
        });
      return true;
    });
    if (Mentions != 1 || Namesakes ||
        !Context.hasSameUnqualifiedType(Named->getType(), Type))
      return Editor.refuse(
          Given->getBeginLoc(),
          "the launch needs a list of variables' addresses that is its own");
    if (!Openings.try_emplace({Where.File, Where.Begin}).second)
      return;
    Editor.replace(Where.start(),
                   "(" + Array->getName() + "[" + Twine(Index) +
                       "] = launchlint::upload(" +
                       Editor.text(Named->getSourceRange(), TheLaunch) +
                       streamArgument(Launch) + ").address(), ");
    Editor.replace(Where.finish(), ")");
    Launching.insert(Where.File);
  }

  /// The parameter's text between its commas. Beside the type and the name it
  /// may hold only what the rewrite makes needless.
  std::optional<Span> wholeParameter(const ParmVarDecl &Param, Span List,
                                     Span Type) {
    std::vector<RawToken> Tokens = rawTokens(Context, List);
    auto From = [&](unsigned Offset) {
      return llvm::partition_point(
          Tokens, [&](const RawToken &T) { return T.Offset < Offset; });
    };
    auto IsNeedless = [&](const RawToken &T) {
      return T.Text == "const" ||
             T.Text.contains_insensitive("grid_constant") ||
             T.Text == Unit.Options.GridConstantSpelling;
    };
    auto First = From(Type.Begin);
    auto End = From(Type.End);
    if (First == Tokens.begin() || End == Tokens.end()) {
      Editor.refuse(Param.getLocation(), TheDeclaration + " is in a macro");
      return std::nullopt;
    }
    while (IsNeedless(First[-1]))
      --First;
    while (IsNeedless(*End) || End->Text == Param.getName())
      ++End;
    bool Conditional = llvm::any_of(
        Tokens, [](const RawToken &T) { return !T.Directive.empty(); });
    if (Conditional || (First[-1].Text != "," && First[-1].Text != "(") ||
        (End->Text != "," && End->Text != ")")) {
      Editor.refuse(
          Param.getLocation(),
          "the parameter is declared with attributes or conditionals");
      return std::nullopt;
    }
    return Span{List.File, First->Offset,
                End[-1].Offset + static_cast<unsigned>(End[-1].Text.size())};
  }

  /// Returns the name of the pointer.
  std::string openBody(const FunctionDecl &Kernel, const ParmVarDecl &Param,
                       StringRef Stem) {
    const auto *Block = dyn_cast_or_null<CompoundStmt>(Kernel.getBody());
    if (!Block) {
      Editor.refuse(Kernel.getLocation(), "the kernel's body is out of sight");
      return {};
    }
    std::optional<Span> Brace =
        Editor.span(Block->getLBracLoc(), TheDeclaration);
    if (!Brace)
      return {};
    FunctionBody Body(Unit, Kernel);
    ArrayRef<RawToken> Tokens = Body.tokens();
    unsigned InSignature = 0;
    for (size_t I = 2; I + 1 < Tokens.size(); ++I) {
      if (!namesFreely(Tokens, I, Param.getName()))
        continue;
      InSignature += Tokens[I].Offset < Brace->Begin;
      if (InSignature > 1 ||
          (Tokens[I - 2].Text == "decltype" && Tokens[I + 1].Text == ")"))
        Editor.refuse(Param.getLocation(),
                      "the kernel depends on the declared type of '" +
                          Param.getName() + "'");
    }

    std::string Pointer = Body.freshName(Stem);
    std::string Separator = " ";
    Span Where = Brace->finish();
    const RawToken *Code = llvm::find_if(Tokens, [&](const RawToken &T) {
      return T.Offset > Brace->Begin && T.Directive.empty();
    });
    if (Code != Tokens.end()) {
      Span Next{Brace->File, Code->Offset, Code->Offset};
      if (Editor.startsLine(Next)) {
        Separator = ("\n" + Editor.indentation(Next)).str();
        Where = Editor.afterTrailingComment(*Brace);
      }
    }
    Editor.replace(Where, Separator + "if (!" + Pointer + ") return;" +
                              Separator + "const auto &" + Param.getName() +
                              " = *" + Pointer + ";");
    return Pointer;
  }

  void checkType(QualType Type, SourceLocation Loc) {
    std::string Name = "'" +
                       launchlint::spell(Type.getUnqualifiedType(),
                                         Context.getPrintingPolicy()) +
                       "'";
    const CXXRecordDecl *Record = Type->getAsCXXRecordDecl();
    if (Type->isReferenceType() || Type->isIncompleteType())
      Editor.refuse(Loc, Name + " cannot be uploaded");
    else if (Record && (Record->hasNonTrivialCopyConstructor() ||
                        Record->hasNonTrivialDestructor()))
      Editor.refuse(Loc, Name + " has a copy constructor or destructor that an "
                                "upload would not run");
    else if (Context.getTypeAlignInChars(Type).getQuantity() > 256)
      Editor.refuse(Loc, Name + " needs more alignment than a buffer has");
    else if (holdsTensorMap(Type))
      Editor.refuse(Loc, "a tensor map in a buffer would need a fence");
  }

  bool converts(const Expr &Argument, QualType Type) const {
    return !Context.hasSameUnqualifiedType(
        Argument.IgnoreUnlessSpelledInSource()->getType(), Type);
  }

  std::string spell(QualType Type, const KernelLaunch &Launch) {
    if (Launch.Caller->isTemplateInstantiation())
      Editor.refuse(
          Launch.Call->getBeginLoc(),
          "the argument is converted to a type that has no name here");
    PrintingPolicy Policy = Context.getPrintingPolicy();
    Policy.SuppressUnwrittenScope = true;
    return TypeName::getFullyQualifiedName(Type.getUnqualifiedType(), Context,
                                           Policy);
  }

  /// The launch's stream as a further argument; empty for the default stream.
  std::string streamArgument(const KernelLaunch &Launch) {
    const auto *Chevrons = dyn_cast<CUDAKernelCallExpr>(Launch.Call);
    if (calleeName(Launch.Call) == "cudaLaunchKernelEx") {
      const Expr &Config = *Launch.Call->getArg(0)->IgnoreImpCasts();
      if (!isRepeatable(Config))
        Editor.refuse(Config.getBeginLoc(),
                      "the configuration would have to be evaluated twice");
      return (", (" + Editor.text(Config.getSourceRange(), TheLaunch) +
              ")->stream")
          .str();
    }
    const CallExpr &Holder = *(Chevrons ? Chevrons->getConfig() : Launch.Call);
    const Expr &Stream = *Holder.getArg(Holder.getNumArgs() - 1);
    if (isa<CXXDefaultArgExpr>(Stream))
      return {};
    StringRef Text = Editor.text(Stream.getSourceRange(), TheLaunch);
    auto Repeats = [](const Expr *E) { return isRepeatable(*E); };
    auto KeepsStream = [&](const Expr *E) {
      return !E->HasSideEffects(Context, /*IncludePossibleEffects=*/false);
    };
    if (Repeats(&Stream) && llvm::all_of(Launch.Call->arguments(), KeepsStream))
      return (", " + Text).str();

    FunctionBody Body(Unit, *Launch.Caller);
    const Stmt *Statement = Body.statementOf(Launch.Call);
    const auto *Whole = dyn_cast_or_null<Expr>(Statement);
    if (!Whole || Whole->IgnoreImplicit() != Launch.Call ||
        Launch.Call->getRParenLoc().isMacroID()) {
      Editor.refuse(Stream.getBeginLoc(),
                    "the stream would have to be evaluated twice");
      return {};
    }
    // The line keeps apart the variables of launches that share a block.
    std::string Name = Body.freshName(
        "stream" + Twine(Context.getSourceManager().getExpansionLineNumber(
                       Stream.getBeginLoc())));
    Body.surround(Editor, Statement,
                  ("cudaStream_t " + Name + " = " + Text + ";").str(), {});
    Editor.replace(Stream.getSourceRange(), TheLaunch, Name);
    return ", " + Name;
  }

  const ParsedUnit &Unit;
  ASTContext &Context;
  unsigned Index;
  SourceEditor &Editor;
  std::set<FileID> Launching;
  std::map<std::pair<FileID, unsigned>, std::string> Openings;
};

} // namespace

BufferPlanner::BufferPlanner(const ParsedUnit &Unit) : Unit(Unit) {}
BufferPlanner::~BufferPlanner() = default;

BufferPart BufferPlanner::plan(const FunctionDecl &Kernel,
                               unsigned ParamIndex) {
  if (!Uses)
    Uses = std::make_unique<KernelUses>(Unit);
  const SourceManager &SM = Unit.Context.getSourceManager();
  const FunctionDecl &Pattern = *kernelPattern(Kernel);
  SourceEditor Editor(Unit.Context);
  BufferPart Part;
  Part.Kernel = locate(Pattern.getLocation(), SM);
  if (ParamIndex < Kernel.getNumParams())
    Part.Parameter = Kernel.getParamDecl(ParamIndex)->getName().str();

  if (!Pattern.getIdentifier() || isa<CXXMethodDecl>(Pattern))
    Editor.refuse(Pattern.getLocation(), "the kernel is a member of a class");
  else if (Pattern.isExternC())
    Editor.refuse(Pattern.getLocation(),
                  "an 'extern \"C\"' kernel may be launched by name, out of "
                  "sight");
  else if (!Unit.GPU.Toolkit.atLeast(11, 3) || Unit.GPU.oldest().Number < 35)
    Editor.refuse(Pattern.getLocation(),
                  "the upload needs CUDA 11.3 and sm_35");
  if (!Editor.refused()) {
    SourceEditor Unseen(Unit.Context);
    KernelMentions Mentions = Uses->find(Kernel, Unseen);
    Rewriter Rewrite(Unit, ParamIndex, Editor);
    for (const FunctionDecl *D : Mentions.Declarations) {
      Rewrite.rewriteDeclaration(*D);
      Part.HasBody |= D->doesThisDeclarationHaveABody();
      Part.InHeader |= !SM.isInMainFile(SM.getExpansionLoc(D->getLocation()));
    }
    for (const KernelLaunch &Launch : Mentions.Launches)
      Rewrite.rewriteLaunch(Launch);
    for (FileID File : Rewrite.launchingFiles()) {
      auto [It, IsNew] = Includes.try_emplace(pathOf(File, SM));
      if (IsNew)
        It->second = includeUploadHeader(Unit, File);
      for (const Edit &Change : It->second)
        Editor.add(Change);
    }
    Part.HasLaunch = !Mentions.Launches.empty();
    Part.Fits = Part.HasLaunch &&
                llvm::all_of(Mentions.Launches, [&](const KernelLaunch &L) {
                  return fits(Unit, L);
                });
    Part.Obstacle = Unseen.obstacle();
  }
  if (Editor.refused())
    Part.Obstacle = Editor.obstacle();
  if (Part.Obstacle.Message.empty())
    Part.Edits = Editor.takeEdits();
  return Part;
}

BufferFix joinBufferParts(ArrayRef<BufferPart> Parts, bool SawAllUnits) {
  BufferFix Result;
  if (Parts.empty())
    return Result;
  auto Any = [&](bool BufferPart::*Flag) {
    return llvm::any_of(Parts, [&](const BufferPart &P) { return P.*Flag; });
  };
  Fix Remedy;
  std::set<std::string> Names;
  for (const BufferPart &Part : Parts) {
    if (!Part.Obstacle.Message.empty())
      return {std::nullopt, Part.Obstacle};
    llvm::append_range(Remedy.Edits, Part.Edits);
    if (Part.HasBody && !Part.Parameter.empty())
      Names.insert("'" + Part.Parameter + "'");
  }
  Result.Obstacle.Where = Parts.front().Kernel;
  if (!Any(&BufferPart::HasBody))
    Result.Obstacle.Message = "the kernel's body is out of sight";
  else if (!SawAllUnits && Any(&BufferPart::InHeader))
    Result.Obstacle.Message = "other files may launch the kernel; "
                              "'launchlint --fix' sees them all";
  else if (!Any(&BufferPart::HasLaunch))
    Result.Obstacle.Message = "the kernel's launches are out of sight";
  if (!Result.Obstacle.Message.empty())
    return Result;
  normalizeEdits(Remedy.Edits);
  fillUploadHeader(Remedy);
  Remedy.Automatic = !Any(&BufferPart::Fits);
  Remedy.Description =
      "pass " + (Names.empty() ? "the parameter" : llvm::join(Names, " and ")) +
      " in a device buffer";
  return {std::move(Remedy), {}};
}

} // namespace launchlint
