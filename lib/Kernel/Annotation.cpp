//===- Annotation.cpp - Recognises __grid_constant__ ----------------------===//
//
// A macro stands for the annotation if its name says so, or if one of the
// definitions in the file that defines it does, even in a branch that was not
// taken.
//
//===----------------------------------------------------------------------===//

#include "Kernel/Annotation.h"
#include "Kernel/Kernels.h"
#include "Source/ParsedUnit.h"
#include "Source/SourceText.h"
#include "clang/AST/Attr.h"
#include "clang/AST/Decl.h"
#include "clang/AST/TypeLoc.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace launchlint {

/// The text after the name in each #define of a macro, without comments.
static SmallVector<StringRef, 2> definitionsOf(StringRef Name,
                                               Preprocessor &PP) {
  SmallVector<StringRef, 2> Bodies;
  const MacroInfo *Macro = findMacro(Name, PP);
  if (!Macro || Macro->getDefinitionLoc().isInvalid())
    return Bodies;
  const SourceManager &SM = PP.getSourceManager();
  StringRef Text =
      SM.getBufferDataOrNone(SM.getFileID(Macro->getDefinitionLoc()))
          .value_or("");
  for (size_t At = Text.find(Name); At != StringRef::npos;
       At = Text.find(Name, At + 1)) {
    StringRef Rest = Text.drop_front(At + Name.size());
    if (!Text.take_front(At).rtrim(" \t").ends_with("define") ||
        (!Rest.empty() && isAsciiIdentifierContinue(Rest.front())))
      continue;
    if (StringRef Next = Rest.ltrim(" \t"); Next.consume_front("\\"))
      Rest = Next.ltrim();
    Bodies.push_back(Rest.take_front(Rest.find_first_of("\n/")).trim());
  }
  return Bodies;
}

bool isGuardedAnnotation(StringRef Macro, Preprocessor &PP) {
  SmallVector<StringRef, 2> Bodies = definitionsOf(Macro, PP);
  size_t Empty = llvm::count(Bodies, "");
  size_t Annotating = llvm::count(Bodies, "__grid_constant__");
  return Empty && Annotating && Empty + Annotating == Bodies.size();
}

static bool namesAnnotation(StringRef Name, const ParsedUnit &Unit,
                            unsigned Depth) {
  constexpr unsigned MaxDepth = 4;
  if (Name == "__grid_constant__" || Name == "grid_constant")
    return true;
  if (Depth == MaxDepth || !findMacro(Name, Unit.PP))
    return false;
  if (Name.contains_insensitive("grid_const") ||
      Name == Unit.Options.GridConstantSpelling)
    return true;
  return llvm::any_of(definitionsOf(Name, Unit.PP), [&](StringRef Body) {
    return anyIdentifier(Body, [&](StringRef Inner) {
      return namesAnnotation(Inner, Unit, Depth + 1);
    });
  });
}

/// The text of a parameter, from the comma before it to the one after it.
static StringRef spellingOf(const FunctionDecl &Kernel,
                            const ParmVarDecl &Param, const SourceManager &SM) {
  FunctionTypeLoc Type = Kernel.getFunctionTypeLoc();
  if (!Type || Type.getLParenLoc().isInvalid())
    return {};
  auto [File, Open] = SM.getDecomposedSpellingLoc(Type.getLParenLoc());
  auto [CloseFile, Close] = SM.getDecomposedSpellingLoc(Type.getRParenLoc());
  // The offset in the list of a token, or of the macro that gave it.
  auto OffsetOf = [&, File = File, Open = Open,
                   Close = Close](SourceLocation Loc) -> std::optional<size_t> {
    for (; Loc.isValid(); Loc = SM.getImmediateExpansionRange(Loc).getBegin()) {
      auto [In, Offset] = SM.getDecomposedSpellingLoc(Loc);
      if (In == File && Open < Offset && Offset <= Close)
        return Offset;
      if (Loc.isFileID())
        break;
    }
    return std::nullopt;
  };
  std::optional<size_t> Begin = OffsetOf(Param.getBeginLoc());
  std::optional<size_t> End = OffsetOf(Param.getEndLoc());
  if (File != CloseFile || !Begin || !End)
    return {};
  StringRef Text = SM.getBufferDataOrNone(File).value_or("").take_front(Close);
  // A comma in a comment or in a conditional does not start the parameter.
  size_t Start = Open + 1;
  if (unsigned Index = Param.getFunctionScopeIndex();
      Index != 0 && Index < Kernel.getNumParams())
    if (auto Previous = OffsetOf(Kernel.getParamDecl(Index - 1)->getEndLoc()))
      Start = std::min(Text.find(',', *Previous), *Begin);
  return Text.slice(Start, Text.find(',', *End));
}

bool isAnnotated(const FunctionDecl &Kernel, unsigned Index,
                 const ParsedUnit &Unit) {
  const ParmVarDecl &Param = *Kernel.getParamDecl(Index);
  if (llvm::any_of(Param.attrs(), [](const Attr *A) {
        return StringRef(A->getSpelling()).contains("grid_constant");
      }))
    return true;
  return anyIdentifier(
      spellingOf(Kernel, Param, Unit.PP.getSourceManager()),
      [&](StringRef Name) { return namesAnnotation(Name, Unit, 0); });
}

bool isAnnotated(const KernelFamily &Family, const KernelInstance &Instance,
                 unsigned Index, const ParsedUnit &Unit) {
  const FunctionDecl &Written = writtenDecl(*Instance.Decl);
  if (Written.getNumParams() != Instance.Decl->getNumParams())
    Index = writtenIndex(Family, Index, Instance.Decl->getNumParams());
  return llvm::all_of(Family.Declarations, [&](const FunctionDecl *Function) {
    return Function->getFirstDecl() != Written.getFirstDecl() ||
           (Index < Function->getNumParams() &&
            isAnnotated(*Function, Index, Unit));
  });
}

} // namespace launchlint
