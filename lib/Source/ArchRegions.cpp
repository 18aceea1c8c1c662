//===- ArchRegions.cpp - Code that depends on the compilation pass --------===//
//
// A name depends on the pass if it is __CUDA_ARCH__ or one of its kin, if a
// conditional on the pass defines it, or if its definition uses such a name.
// Only names without lower-case letters are looked up, which keeps the scan
// cheap.
//
//===----------------------------------------------------------------------===//

#include "Source/ArchRegions.h"
#include "Source/Directives.h"
#include "Source/SourceText.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringMap.h"
#include <map>

using namespace clang;

namespace launchlint {

static bool isPassName(StringRef Name) {
  if (Name.starts_with("__CUDA_ARCH_"))
    return Name != "__CUDA_ARCH_LIST__";
  return Name == "NV_IF_TARGET" || Name == "NV_IF_ELSE_TARGET" ||
         Name == "NV_DISPATCH_TARGET";
}

class ArchRegions::Scanner {
public:
  explicit Scanner(Preprocessor &PP) : PP(PP), SM(PP.getSourceManager()) {}

  bool differsWithin(SourceRange Range) {
    scanUserFiles();
    auto [File, Begin] = SM.getDecomposedExpansionLoc(Range.getBegin());
    auto [EndFile, End] =
        SM.getDecomposedLoc(SM.getExpansionRange(Range.getEnd()).getEnd());
    if (File != EndFile || File.isInvalid())
      return false;
    StringRef Text = textOf(File);
    // Each instance of a template asks about the same text.
    std::tuple Key(File, Begin, End);
    if (auto Known = Answers.find(Key); Known != Answers.end())
      return Known->second;
    while (End < Text.size() && isAsciiIdentifierContinue(Text[End]))
      ++End;
    const std::vector<unsigned> &Points = marksOf(Text).Directives;
    auto Next = llvm::lower_bound(Points, Begin);
    return Answers[Key] = (Next != Points.end() && *Next <= End) ||
                          usesDependentName(Text.slice(Begin, End));
  }

  bool encloses(SourceLocation Loc) {
    scanUserFiles();
    if (Loc.isInvalid())
      return false;
    auto [File, Offset] = SM.getDecomposedExpansionLoc(Loc);
    StringRef Text = textOf(File);
    // A version's macro stands at the top of a very long header.
    if (Offset < Text.size() / 16 && !Files.count(Text.data()) &&
        !mayTestPass(Text.take_front(Offset)))
      return false;
    const auto &Spans = marksOf(Text).Spans;
    auto Next = Spans.upper_bound(Offset);
    return Next != Spans.begin() && Offset < std::prev(Next)->second;
  }

  bool affectsUserCode() {
    scanUserFiles();
    return InUserCode;
  }

  /// The texts, by name, of the user's files that may test the pass.
  std::map<StringRef, StringRef> suspectUserFiles() const {
    std::map<StringRef, StringRef> Texts;
    for (const auto &[File, Content] :
         llvm::make_range(SM.fileinfo_begin(), SM.fileinfo_end())) {
      const HeaderFileInfo *Info =
          PP.getHeaderSearchInfo().getExistingFileInfo(File);
      if (Info && Info->DirInfo != SrcMgr::C_User)
        continue;
      std::optional<llvm::MemoryBufferRef> Buffer =
          Content->getBufferOrNone(PP.getDiagnostics(), SM.getFileManager());
      if (Buffer && (Buffer->getBuffer().contains("__CUDA_ARCH_") ||
                     Buffer->getBuffer().contains("NV_IF_")))
        Texts[File.getName()] = Buffer->getBuffer();
    }
    return Texts;
  }

private:
  /// Its offset, its keyword and the rest.
  using Directive = std::tuple<unsigned, StringRef, StringRef>;
  struct Marks {
    /// The offset of each #if, #elif, #else and #endif on the pass, in order.
    std::vector<unsigned> Directives;
    /// From each outermost such conditional to its #endif.
    std::map<unsigned, unsigned> Spans;
  };

  StringRef textOf(FileID File) const {
    return SM.getBufferDataOrNone(File).value_or("");
  }

  /// Learns the macros that only the other pass defines.
  void scanUserFiles() {
    if (std::exchange(Scanned, true))
      return;
    for (const auto &[Name, Text] : suspectUserFiles()) {
      InUserCode = InUserCode || anyIdentifier(Text, isPassName);
      marksOf(Text);
    }
    // A file scanned early may test a macro that a later one defines.
    Files.clear();
    for (auto It = Dependent.begin(); It != Dependent.end();)
      if (auto Entry = It++; !Entry->second)
        Dependent.erase(Entry);
  }

  bool usesDependentName(StringRef Text) {
    return anyIdentifier(Text,
                         [&](StringRef Name) { return isDependent(Name); });
  }

  bool isDependent(StringRef Name) {
    if (Name.size() < 2 ||
        llvm::any_of(Name, [](char C) { return isLowercase(C); }))
      return false;
    if (isPassName(Name))
      return true;
    auto [Known, IsNew] = Dependent.try_emplace(Name, false);
    if (!IsNew)
      return Known->second;
    const MacroInfo *Macro = findMacro(Name, PP);
    if (!Macro || Depth > MaxDepth)
      return false;
    ++Depth;
    // The toolkit's and the C library's own macros mean the same in each pass.
    bool Reserved =
        Name.starts_with("_") && SM.isInSystemHeader(Macro->getDefinitionLoc());
    bool Result =
        !Reserved && (encloses(Macro->getDefinitionLoc()) ||
                      llvm::any_of(Macro->tokens(), [&](const Token &Part) {
                        const IdentifierInfo *Id = Part.getIdentifierInfo();
                        return Id && isDependent(Id->getName());
                      }));
    --Depth;
    return Dependent[Name] |= Result;
  }

  /// False for most headers, and found several times faster than their
  /// directives.
  bool mayTestPass(StringRef Text) {
    for (size_t Hash = Text.find('#'); Hash != StringRef::npos;) {
      size_t End = Text.find('\n', Hash);
      while (End != StringRef::npos &&
             Text.take_front(End).rtrim(" \t\r").ends_with("\\"))
        End = Text.find('\n', End + 1);
      StringRef Line = Text.slice(Hash + 1, End).ltrim();
      if (Line.starts_with("/*") || Line.starts_with("\\"))
        return true;
      if ((Line.starts_with("if") || Line.starts_with("elif")) &&
          (usesDependentName(Line) || Line.count("/*") != Line.count("*/")))
        return true;
      Hash = Text.find('#', End);
    }
    return false;
  }

  ArrayRef<Directive> directivesOf(StringRef Text) {
    auto [Entry, IsNew] = Directives.try_emplace(Text.data());
    std::vector<Directive> &List = Entry->second;
    if (IsNew)
      forEachDirective(Text,
                       [&](unsigned Offset, StringRef Keyword, StringRef Rest) {
                         List.emplace_back(Offset, Keyword, Rest);
                       });
    return List;
  }

  const Marks &marksOf(StringRef Text) {
    auto [Entry, IsNew] = Files.try_emplace(Text.data());
    Marks &Result = Entry->second;
    if (!IsNew || !mayTestPass(Text))
      return Result;
    // For each open conditional, where it began to depend on the pass.
    SmallVector<std::optional<unsigned>> Open;
    unsigned DependentDepth = 0;
    for (auto [Offset, Keyword, Rest] : directivesOf(Text)) {
      if (Keyword == "define" && DependentDepth)
        Dependent[Rest.take_while(
            [](char C) { return isAsciiIdentifierContinue(C); })] = true;
      if (Keyword.starts_with("if"))
        Open.emplace_back();
      if (Open.empty() || !(Keyword.starts_with("if") ||
                            Keyword.starts_with("el") || Keyword == "endif"))
        continue;
      if (!Open.back() && Keyword != "endif" && usesDependentName(Rest)) {
        Open.back() = Offset;
        ++DependentDepth;
      }
      if (Open.back())
        Result.Directives.push_back(Offset);
      if (Keyword != "endif")
        continue;
      if (std::optional<unsigned> Begin = Open.pop_back_val();
          Begin && --DependentDepth == 0)
        Result.Spans[*Begin] = Offset;
    }
    return Result;
  }

  static constexpr unsigned MaxDepth = 32;

  Preprocessor &PP;
  const SourceManager &SM;
  std::map<const char *, std::vector<Directive>> Directives;
  std::map<const char *, Marks> Files;
  llvm::StringMap<bool> Dependent;
  llvm::DenseMap<std::tuple<FileID, unsigned, unsigned>, bool> Answers;
  unsigned Depth = 0;
  bool Scanned = false;
  bool InUserCode = false;
};

ArchRegions::ArchRegions(Preprocessor &PP)
    : Text(std::make_unique<Scanner>(PP)) {}
ArchRegions::~ArchRegions() = default;

std::shared_ptr<ArchRegions> ArchRegions::watch(Preprocessor &PP) {
  return std::make_shared<ArchRegions>(PP);
}

bool ArchRegions::differsWithin(SourceRange Range) const {
  return Range.isValid() && Text->differsWithin(Range);
}

bool ArchRegions::encloses(SourceLocation Loc) const {
  return Text->encloses(Loc);
}

bool ArchRegions::affectsUserCode() const { return Text->affectsUserCode(); }

bool ArchRegions::affectsUserCodeSoFar() const {
  return llvm::any_of(Text->suspectUserFiles(), [](const auto &File) {
    return anyIdentifier(File.second, isPassName);
  });
}

} // namespace launchlint
