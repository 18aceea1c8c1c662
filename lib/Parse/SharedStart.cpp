//===- SharedStart.cpp - One parse of the headers that files begin with ---===//
//
// The plan is a guess, so the parse checks it. Until a file has included the
// headers, nothing may define a name that they mention, and the project's files
// may use no macro or header that comes with one still awaited. A system header
// may use those of the parts that have been included. The leading headers must
// also come in their order, and before any of the project's code.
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
  Watcher(SharedStart &Start, const Preprocessor &PP)
      : Start(Start), PP(PP), SM(PP.getSourceManager()) {}

  void sawToken(const Token &Next) {
    // A name that is left in a condition counts as zero.
    if (PP.isParsingIfOrElifDirective() && Next.is(tok::identifier) &&
        !Next.getIdentifierInfo()->hasMacroDefinition())
      used(Next, {});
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
    SourceLocation Loc = Name.getLocation();
    if (!Start.HasEntered) {
      Start.OrderMatters |= Start.Missed.contains(Name.getIdentifierInfo()) &&
                            SM.isInSystemHeader(Loc);
      return;
    }
    if (Start.Awaited.empty() ||
        !Start.Mentioned.contains(Name.getIdentifierInfo()))
      return;
    // A header such as assert.h defines its macros each time.
    Start.Differs |=
        !SM.isInSystemHeader(Loc) || !Start.Parts.contains(fileOf(Loc));
  }
  void used(const Token &Name, const MacroDefinition &Macro) {
    if (!Start.HasEntered && !Macro &&
        !SM.isInSystemHeader(SM.getExpansionLoc(Name.getLocation())))
      Start.Missed.insert(Name.getIdentifierInfo());
    if (!Macro || !Start.HasEntered || Start.Awaited.empty())
      return;
    SourceLocation Definition = Macro.getMacroInfo()->getDefinitionLoc();
    if (!isAwaited(Definition.getRawEncoding()))
      return;
    auto Found = Start.Parts.find(fileOf(Definition));
    Start.Differs |= isEarly(Name.getLocation()) ||
                     Found == Start.Parts.end() || !Found->second.IsReached;
  }
  const FileEntry *fileOf(SourceLocation Loc) const {
    return SM.getFileEntryForID(SM.getFileID(Loc));
  }
  void reach(const FileEntry *File) {
    for (std::vector<const FileEntry *> Pending{File}; !Pending.empty();) {
      Part &Next = Start.Parts[Pending.back()];
      Pending.pop_back();
      if (!std::exchange(Next.IsReached, true))
        llvm::append_range(Pending, Next.Includes);
    }
  }

  void InclusionDirective(SourceLocation Hash, const Token &, StringRef, bool,
                          CharSourceRange, OptionalFileEntryRef File, StringRef,
                          StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind Kind) override {
    if (!File)
      return;
    if (Start.HasEntered) {
      auto Found = Start.Parts.find(*File);
      if (Start.Awaited.empty() || Found == Start.Parts.end())
        return;
      // What a system header includes first is one too.
      const Part &Known = Found->second;
      Start.Differs |= !Known.IsReached && isAwaited(Known.Begin) &&
                       Known.IsSystem != SrcMgr::isSystem(Kind);
      return reach(*File);
    }
    if (SM.getFilename(Hash) == SourcePath)
      Start.Awaited.push_back({*File, SM.getNextLocalOffset()});
    Start.Parts.try_emplace(
        *File, Part{SM.getNextLocalOffset(), SrcMgr::isSystem(Kind)});
    if (auto Includer = Start.Parts.find(fileOf(Hash));
        Includer != Start.Parts.end())
      Includer->second.Includes.push_back(*File);
  }
  void FileSkipped(const FileEntryRef &File, const Token &,
                   SrcMgr::CharacteristicKind Kind) override {
    if (!Start.HasEntered || Start.Awaited.empty())
      return;
    auto Found = llvm::find_if(
        Start.Awaited, [&](const Header &Next) { return File == Next.File; });
    size_t Place = Found - Start.Awaited.begin();
    if (Place != 0 && (!SrcMgr::isSystem(Kind) || Start.OrderMatters))
      Start.Differs |= isAwaited(Start.Parts.lookup(File).Begin);
    if (Found == Start.Awaited.end() || (Place && Place < Start.NumLeading))
      return;
    Start.NumLeading -= Place < Start.NumLeading;
    Start.Awaited.erase(Found);
  }
  void MacroDefined(const Token &Name, const MacroDirective *) override {
    defined(Name);
  }
  void MacroUndefined(const Token &Name, const MacroDefinition &Macro,
                      const MacroDirective *) override {
    if (Macro)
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
  using PPCallbacks::Elifdef, PPCallbacks::Elifndef;
  void Elifdef(SourceLocation, const Token &Name,
               const MacroDefinition &Macro) override {
    used(Name, Macro);
  }
  void Elifndef(SourceLocation, const Token &Name,
                const MacroDefinition &Macro) override {
    used(Name, Macro);
  }
  // Libraries undo their pragmas, but for those that exist to set a packing or
  // to hide a macro from what they include.
  void PragmaDirective(SourceLocation Loc, PragmaIntroducerKind) override {
    if (!Start.HasEntered || !Start.NumLeading || !Loc.isFileID())
      return;
    StringRef Line = SM.getBufferData(SM.getFileID(Loc))
                         .substr(SM.getFileOffset(Loc))
                         .split('\n')
                         .first;
    Start.Differs |= SM.isInSystemHeader(Loc)
                         ? Line.contains(" pack") || Line.contains("push_macro")
                         : !Line.contains("once");
  }

  SharedStart &Start;
  const Preprocessor &PP;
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
  auto Callbacks = std::make_unique<Watcher>(*this, PP);
  PP.setPreprocessToken(true);
  PP.setTokenWatcher(
      [&To = *Callbacks](const Token &Next) { To.sawToken(Next); });
  PP.addPPCallbacks(std::move(Callbacks));
}

bool SharedStart::endsAt(const Decl &D) const {
  const auto *Class = dyn_cast<RecordDecl>(&D);
  return !HasEntered && Class && Class->getIdentifier() &&
         Class->getName() == Marker;
}

void SharedStart::complete(Sema &S) {
  // What the project uses or defines must see the file's own overloads.
  const SourceManager &SM = S.getSourceManager();
  auto All = std::exchange(S.PendingInstantiations, {});
  for (auto [Instance, Point] : All)
    if (SM.isInSystemHeader(SM.getExpansionLoc(Point)) &&
        SM.isInSystemHeader(SM.getExpansionLoc(Instance->getLocation())))
      S.PendingInstantiations.emplace_back(Instance, Point);
  S.PerformPendingInstantiations();
  // Sema passes over those that are done.
  S.PendingInstantiations = std::move(All);
  for (const auto &Entry : S.getPreprocessor().getIdentifierTable())
    Mentioned.insert(Entry.second);
  End = SM.getNextLocalOffset();
}

void SharedStart::enter(StringRef File, Preprocessor &PP) {
  HasEntered = true;
  PP.setPreprocessToken(false);
  SourceManager &SM = PP.getSourceManager();
  OptionalFileEntryRef Entry =
      SM.getFileManager().getOptionalFileRef(File, /*OpenFile=*/true);
  if (!Entry || Parts.contains(*Entry)) {
    Differs = true;
    return;
  }
  SM.setMainFileID(SM.createFileID(*Entry, SourceLocation(), SrcMgr::C_User));
  respellMainFile(PP);
  PP.markIncluded(*Entry);
  Differs = PP.EnterSourceFile(SM.getMainFileID(), nullptr, SourceLocation());
}

} // namespace launchlint
