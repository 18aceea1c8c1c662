//===- SharedStart.cpp - One parse of the headers that files begin with ---===//
//
// The plan is a guess, so the parse checks it. Until a file has included the
// headers, the project's files may define no name that those mention, and use
// no macro or header that comes with one still awaited. The leading ones must
// also come in their order, and before any code. System headers are taken to
// mean the same in any order.
//
//===----------------------------------------------------------------------===//

#include "Parse/SharedStart.h"
#include "Source/Respellings.h"
#include "clang/Frontend/CompilerInvocation.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace launchlint {

constexpr llvm::StringLiteral SourcePath = "/launchlint-start.h";
constexpr llvm::StringLiteral Marker = "__launchlint_end_of_start";

class SharedStart::Watcher : public PPCallbacks {
public:
  Watcher(SharedStart &Start, const SourceManager &SM) : Start(Start), SM(SM) {}

  void sawToken(const Token &Next) {
    if (Start.NumLeading && !Next.isAnnotation() && isEarly(Next.getLocation()))
      Start.Differs = true;
  }

private:
  /// Whether the project has this before the last of the headers.
  bool isEarly(SourceLocation Loc) const {
    return Start.HasEntered && !Start.Awaited.empty() &&
           !SM.isInSystemHeader(SM.getExpansionLoc(Loc));
  }
  bool isAwaited(uint64_t Place) const {
    return Place >= Start.Awaited.front().Begin && Place < Start.End;
  }
  void defined(const Token &Name) {
    Start.Differs |= isEarly(Name.getLocation()) &&
                     Start.Mentioned.contains(Name.getIdentifierInfo());
  }
  void used(const Token &Name, const MacroDefinition &Macro) {
    Start.Differs |=
        Macro && isEarly(Name.getLocation()) &&
        isAwaited(Macro.getMacroInfo()->getDefinitionLoc().getRawEncoding());
  }

  void InclusionDirective(SourceLocation Hash, const Token &, StringRef, bool,
                          CharSourceRange, OptionalFileEntryRef File, StringRef,
                          StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind Kind) override {
    if (Start.HasEntered || !File)
      return;
    if (SM.getFilename(Hash) == SourcePath)
      Start.Awaited.push_back({*File, SM.getNextLocalOffset()});
    if (!SrcMgr::isSystem(Kind))
      Start.Begins.try_emplace(*File, SM.getNextLocalOffset());
  }
  void FileSkipped(const FileEntryRef &File, const Token &Name,
                   SrcMgr::CharacteristicKind) override {
    if (!Start.HasEntered)
      return;
    auto Found = llvm::find_if(
        Start.Awaited, [&](const Header &Next) { return File == Next.File; });
    size_t Place = Found - Start.Awaited.begin();
    if (Found == Start.Awaited.end() || (Place && Place < Start.NumLeading)) {
      Start.Differs |=
          isEarly(Name.getLocation()) && isAwaited(Start.Begins.lookup(File));
      return;
    }
    Start.NumLeading -= Place < Start.NumLeading;
    Start.Awaited.erase(Found);
  }
  void MacroDefined(const Token &Name, const MacroDirective *) override {
    defined(Name);
  }
  void MacroUndefined(const Token &Name, const MacroDefinition &,
                      const MacroDirective *) override {
    defined(Name);
  }
  void MacroExpands(const Token &Name, const MacroDefinition &Macro,
                    SourceRange, const MacroArgs *) override {
    used(Name, Macro);
  }
  void Defined(const Token &Name, const MacroDefinition &Macro,
               SourceRange) override {
    used(Name, Macro);
  }
  void Ifdef(SourceLocation, const Token &Name,
             const MacroDefinition &Macro) override {
    used(Name, Macro);
  }
  void Ifndef(SourceLocation, const Token &Name,
              const MacroDefinition &Macro) override {
    used(Name, Macro);
  }
  // A pragma such as 'pack' would reach into the headers.
  void PragmaDirective(SourceLocation Loc, PragmaIntroducerKind) override {
    if (Start.NumLeading && isEarly(Loc) && Loc.isFileID())
      Start.Differs |= !StringRef(SM.getCharacterData(Loc))
                            .take_until([](char C) { return C == '\n'; })
                            .contains("once");
  }

  SharedStart &Start;
  const SourceManager &SM;
};

SharedStart::SharedStart(const StartHeaders &Headers)
    : NumLeading(Headers.Leading.size()) {
  for (const std::string &Name :
       llvm::concat<const std::string>(Headers.Leading, Headers.Libraries))
    Source += "#include " + Name + '\n';
  // The parser has read one token further when it hands over a declaration.
  Source += ("struct " + Marker + ";;\n").str();
}

void SharedStart::apply(CompilerInvocation &Invocation,
                        ParserFiles &Files) const {
  Files.addGenerated(SourcePath, Source);
  Invocation.getPreprocessorOpts().Includes.emplace_back(SourcePath);
}

void SharedStart::watch(Preprocessor &PP) {
  auto Callbacks = std::make_unique<Watcher>(*this, PP.getSourceManager());
  PP.setTokenWatcher(
      [&To = *Callbacks](const Token &Next) { To.sawToken(Next); });
  PP.addPPCallbacks(std::move(Callbacks));
}

void SharedStart::noteQueued(FunctionDecl &Instance) {
  if (!HasEntered)
    Queued.push_back(&Instance);
}

bool SharedStart::endsAt(const Decl &D) const {
  const auto *Class = dyn_cast<RecordDecl>(&D);
  return !HasEntered && Class && Class->getIdentifier() &&
         Class->getName() == Marker;
}

void SharedStart::complete(Sema &S) {
  S.PerformPendingInstantiations();
  // A file may yet define the template.
  for (FunctionDecl *Instance : Queued)
    if (!Instance->isDefined())
      S.PendingInstantiations.emplace_back(Instance,
                                           Instance->getPointOfInstantiation());
  for (const auto &Entry : S.getPreprocessor().getIdentifierTable())
    Mentioned.insert(Entry.second);
  End = S.getSourceManager().getNextLocalOffset();
}

void SharedStart::enter(StringRef File, Preprocessor &PP) {
  HasEntered = true;
  SourceManager &SM = PP.getSourceManager();
  OptionalFileEntryRef Entry =
      SM.getFileManager().getOptionalFileRef(File, /*OpenFile=*/true);
  if (!Entry || Begins.contains(*Entry)) {
    Differs = true;
    return;
  }
  SM.setMainFileID(SM.createFileID(*Entry, SourceLocation(), SrcMgr::C_User));
  respellMainFile(PP);
  PP.markIncluded(*Entry);
  Differs = PP.EnterSourceFile(SM.getMainFileID(), nullptr, SourceLocation());
}

} // namespace launchlint
