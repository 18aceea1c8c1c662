//===- Reach.cpp - What a file may touch, judged without parsing ----------===//
//
// Each file is lexed once, however many jobs read it.
//
//===----------------------------------------------------------------------===//

#include "Review/Reach.h"
#include "Config/Configuration.h"
#include "Finding/Outline.h"
#include "Finding/SourceFiles.h"
#include "Project/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace launchlint {

Reach::Reach(ArrayRef<Job> Jobs)
    : NumJobs(Jobs.size()), Pasting(NumJobs), ComputingIncludes(NumJobs) {
  for (const auto &[Index, Work] : enumerate(Jobs))
    for (const auto &File : Scanner.filesReadBy(Work))
      Readers.try_emplace(File.first(), NumJobs).first->second.set(Index);
}

void Reach::indexFile(StringRef File, const BitVector &Jobs) {
  SourceText Text(readFile(File).value_or(""));
  Outline Shape(Text);
  auto Add = [&](WordIndex &Index, StringRef Word) {
    std::vector<const BitVector *> &Files = Index[Word];
    if (Files.empty() || Files.back() != &Jobs)
      Files.push_back(&Jobs);
  };
  StringRef Previous;
  for (const Outline::Token &Token : Shape.tokens()) {
    if (Token.Text == "##")
      Pasting |= Jobs;
    if (Previous == "include" && Token.IsWord &&
        Token.Within == Outline::Context::Directive)
      ComputingIncludes |= Jobs;
    Previous = Token.Text;
    if (!Token.IsWord)
      continue;
    // The language calls these without the caller naming them.
    if (Token.IsOnlyDeclared &&
        !is_contained({"begin", "end", "get", "operator"}, Token.Text))
      continue;
    Add(Mentions, Token.Text);
    if (Token.Within != Outline::Context::Body && !Token.IsOnlyDeclared)
      Add(OutsideBodies, Token.Text);
  }
}

void Reach::indexWords() {
  if (!std::exchange(IsIndexed, true))
    for (const auto &Entry : Readers)
      indexFile(Entry.first(), Entry.second);
}

BitVector Reach::dependents(const std::set<std::string> &Files) {
  BitVector Result(NumJobs);
  StringSet<> LeafNames;
  std::vector<StringRef> Folders;
  bool HasHeader = false;
  for (const std::string &File : Files) {
    if (auto Found = Readers.find(File); Found != Readers.end())
      Result |= Found->second;
    if (isSettingsFile(File))
      Folders.push_back(sys::path::parent_path(File));
    // The scan cannot arrive at a file that is gone, or stop at a link.
    if (!sys::fs::exists(File) || sys::fs::is_symlink_file(File))
      LeafNames.insert(sys::path::filename(File));
    HasHeader |= kindOfFile(File) == FileKind::Header ||
                 StringRef(File).ends_with(".def");
  }
  for (const auto &Entry : Readers) {
    StringRef File = Entry.first();
    if (any_of(Folders, [&](StringRef Top) { return isWithin(File, Top); }) ||
        any_of(Scanner.directivesOf(File), [&](const auto &Include) {
          return LeafNames.contains(sys::path::filename(Include.Name));
        }))
      Result |= Entry.second;
  }
  if (HasHeader) {
    indexWords();
    Result |= ComputingIncludes;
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
BitVector Reach::mayPaste(StringRef Name, unsigned Pieces) const {
  BitVector Result = lookUp(Mentions, Name);
  for (size_t Cut = 1; Pieces > 1 && Cut < Name.size(); ++Cut) {
    if (!Mentions.contains(Name.take_front(Cut)))
      continue;
    BitVector Both = mayPaste(Name.drop_front(Cut), Pieces - 1);
    if (Both.any())
      Result |= Both &= lookUp(Mentions, Name.take_front(Cut));
  }
  return Result;
}

BitVector Reach::mayName(const WordIndex &Index, StringRef Name) {
  constexpr unsigned MostPieces = 5;
  indexWords();
  Name.consume_front("~");
  Name = Name.take_while([](char C) { return !isPunct(C) || C == '_'; })
             .split(' ')
             .first;
  BitVector Result = lookUp(Index, Name);
  if (Pasting.any()) {
    BitVector Pasted = mayPaste(Name, MostPieces);
    Result |= Pasted &= Pasting;
  }
  return Result;
}

BitVector Reach::mayCall(StringRef Name) { return mayName(Mentions, Name); }

BitVector Reach::mayDefine(StringRef Name) {
  return mayName(OutsideBodies, Name);
}

} // namespace launchlint
