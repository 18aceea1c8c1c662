//===- Reach.cpp - What a file may touch, judged without parsing ----------===//
//
// The cost is by file, however many jobs read it.
//
//===----------------------------------------------------------------------===//

#include "Review/Reach.h"
#include "Commands/Installation.h"
#include "Commands/Paths.h"
#include "Config/Configuration.h"
#include "Finding/SourceFiles.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace launchlint {

Reach::Reach(ArrayRef<Job> Jobs)
    : Jobs(Jobs), NumJobs(Jobs.size()), Pasting(NumJobs),
      ComputingIncludes(NumJobs) {
  for (const auto &[Index, Work] : enumerate(Jobs))
    for (const auto &File : Scanner.filesReadBy(Work))
      Readers.try_emplace(File.first(), NumJobs).first->second.set(Index);
  Readers.erase(canonicalPath("", dialectHeader()));
  for (const auto &Entry : Readers)
    for (const IncludeDirective &Include : Scanner.directivesOf(Entry.first()))
      if (Include.Name.empty())
        ComputingIncludes |= Entry.second;
}

void Reach::indexFile(const Outline &Shape, const BitVector &ItsReaders,
                      const StringSet<> &Macros) {
  auto Add = [&](WordIndex &Index, StringRef Word) {
    std::vector<const BitVector *> &Files = Index[Word];
    if (Files.empty() || Files.back() != &ItsReaders)
      Files.push_back(&ItsReaders);
  };
  StringRef Previous;
  bool PreviousIsWord = false;
  unsigned OpenInMacro = 0;
  std::optional<unsigned> PlainInclude;
  for (const Outline::Token &Token : Shape.tokens()) {
    bool InDirective = Token.Within == Outline::Context::Directive;
    if (Token.Text == "##")
      Pasting |= ItsReaders;
    if (Previous == "include" && InDirective && !Token.IsWord)
      PlainInclude = Token.Statement;
    bool InInclude = PlainInclude == Token.Statement;
    if (Token.Text == "(" && (OpenInMacro || Macros.contains(Previous)))
      ++OpenInMacro;
    else if (Token.Text == ")" && OpenInMacro)
      --OpenInMacro;
    bool FollowsType =
        Previous == "*" || Previous == "&" || Previous == ">" ||
        (PreviousIsWord && !is_contained({"return", "else"}, Previous));
    Previous = Token.Text;
    PreviousIsWord = Token.IsWord;
    if (Token.Text.starts_with("\"") && (InDirective || OpenInMacro) &&
        !InInclude)
      Add(Pieces, sys::path::stem(Token.Text.trim('"')));
    if (!Token.IsWord || InInclude)
      continue;
    // The language calls these without the caller naming them.
    if (!Token.IsOnlyDeclared ||
        is_contained({"begin", "end", "get", "operator"}, Token.Text))
      Add(Mentions, Token.Text);
    if (Token.Within != Outline::Context::Body && !Token.IsOnlyDeclared)
      Add(OutsideBodies, Token.Text);
    if (Token.Within == Outline::Context::Body ? FollowsType
                                               : !Token.IsDefinedHere)
      Add(Imports, Token.Text);
    if (InDirective || OpenInMacro)
      Add(Pieces, Token.Text);
  }
}

void Reach::indexWords() {
  if (std::exchange(IsIndexed, true))
    return;
  auto ForEachFile = [&](auto Visit) {
    for (const auto &Entry : Readers) {
      SourceText Text(readFile(Entry.first()).value_or(""));
      Visit(Outline(Text), Entry.second);
    }
  };
  StringSet<> Macros;
  ForEachFile([&](const Outline &Shape, const BitVector &) {
    ArrayRef<Outline::Token> Tokens = Shape.tokens();
    for (size_t I = 2; I < Tokens.size(); ++I)
      if (Tokens[I - 2].Text == "#" && Tokens[I - 1].Text == "define")
        Macros.insert(Tokens[I].Text);
  });
  ForEachFile([&](const Outline &Shape, const BitVector &Jobs) {
    indexFile(Shape, Jobs, Macros);
  });
}

bool sharesHostMemory(StringRef Text) {
  return Text.contains("HostRegister") || Text.contains("operator new");
}

BitVector Reach::mayShareHostMemory() {
  BitVector Result(NumJobs);
  for (const auto &Entry : Readers)
    if (sharesHostMemory(readFile(Entry.first()).value_or("")))
      Result |= Entry.second;
  return Result;
}

/// The scan does not follow an include whose name is a macro. Such a one may
/// lead to a header that a macro names, or to one that nothing else includes.
BitVector Reach::mayComputeInclude(StringRef Header) {
  if (ComputingIncludes.none() || !isRead(Header))
    return ComputingIncludes;
  StringRef Stem = sys::path::stem(Header);
  BitVector Result = mayName(Pieces, Stem);
  for (const auto &[Index, Work] : enumerate(Jobs))
    if (any_of(Work.ClangFlags, [&](StringRef Flag) {
          return Flag.starts_with("-D") && Flag.contains(Stem);
        }))
      Result.set(Index);
  return Result &= ComputingIncludes;
}

BitVector Reach::dependents(const std::set<std::string> &Files) {
  BitVector Result(NumJobs);
  StringSet<> LeafNames;
  std::vector<StringRef> Folders;
  for (const std::string &File : Files) {
    if (auto Found = Readers.find(File); Found != Readers.end())
      Result |= Found->second;
    if (isSettingsFile(File))
      Folders.push_back(sys::path::parent_path(File));
    // The scan cannot arrive at a file that is gone, or stop at a link.
    if (!sys::fs::exists(File) || sys::fs::is_symlink_file(File))
      LeafNames.insert(sys::path::filename(File));
    if ((kindOfFile(File) == FileKind::Header ||
         StringRef(File).ends_with(".def")) &&
        sys::fs::exists(File))
      Result |= mayComputeInclude(File);
  }
  for (const auto &Entry : Readers) {
    StringRef File = Entry.first();
    // A header matters by being there, too.
    std::string Text = readFile(File).value_or("");
    bool Asks = StringRef(Text).contains("__has_include") &&
                any_of(Files, [&](StringRef Other) {
                  return StringRef(Text).contains(sys::path::filename(Other));
                });
    if (Asks ||
        any_of(Folders, [&](StringRef Top) { return isWithin(File, Top); }) ||
        any_of(Scanner.directivesOf(File), [&](const auto &Include) {
          return LeafNames.contains(sys::path::filename(Include.Name));
        }))
      Result |= Entry.second;
  }
  return Result;
}

BitVector Reach::lookUp(const WordIndex &Index, StringRef Word) const {
  BitVector Result(NumJobs);
  if (auto Found = Index.find(Word); Found != Index.end())
    for (const BitVector *Jobs : Found->second)
      Result |= *Jobs;
  return Result;
}

/// The jobs that hold up to that many words from which Name can be pasted.
BitVector Reach::mayPaste(StringRef Name, unsigned Count) const {
  BitVector Result = lookUp(Pieces, Name);
  for (size_t Cut = 1; Count > 1 && Cut < Name.size(); ++Cut) {
    if (!Pieces.contains(Name.take_front(Cut)))
      continue;
    BitVector Both = mayPaste(Name.drop_front(Cut), Count - 1);
    if (Both.any())
      Result |= Both &= lookUp(Pieces, Name.take_front(Cut));
  }
  return Result;
}

BitVector Reach::mayName(const WordIndex &Index, StringRef Name) {
  constexpr unsigned MostPieces = 5;
  indexWords();
  Name.consume_front("~");
  Name = Name.take_while(
      [](char C) { return isAlnum(C) || C == '_' || !isASCII(C); });
  BitVector Result = lookUp(Index, Name);
  if (Pasting.any()) {
    BitVector Pasted = mayPaste(Name, MostPieces);
    Result |= Pasted &= Pasting;
  }
  return Result;
}

BitVector Reach::mayCall(StringRef Name) {
  BitVector Result = mayName(Mentions, Name);
  return Result &= mayName(Imports, Name);
}

BitVector Reach::mayDefine(StringRef Name) {
  return mayName(OutsideBodies, Name);
}

} // namespace launchlint
