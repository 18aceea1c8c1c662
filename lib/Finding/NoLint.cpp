//===- NoLint.cpp - The NOLINT comments of a file -------------------------===//
//
// As in clang-tidy, a negative pattern is ignored, and an empty list silences
// nothing.
//
//===----------------------------------------------------------------------===//

#include "Finding/NoLint.h"
#include "Config/Glob.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace launchlint {

static constexpr StringLiteral Stem = "NOLINT";

uint32_t checksNamedBy(StringRef Pattern) {
  uint32_t Named = 0;
  for (const CheckInfo &Info : allChecks())
    if (matchesName(Pattern, (CheckPrefix + Info.Name).str()))
      Named |= 1U << static_cast<unsigned>(Info.Id);
  return Named;
}

static NoLintComment readComment(StringRef Bytes, size_t Offset) {
  StringRef Rest = Bytes.drop_front(Offset);
  NoLintComment Comment{Rest.take_while(isAlpha).str(), unsigned(Offset)};
  Rest = Rest.drop_front(Comment.Marker.size());
  StringRef List = "*";
  if (Rest.consume_front("("))
    if (size_t End = Rest.find_first_of("\n)");
        End != StringRef::npos && Rest[End] == ')')
      List = Rest.take_front(End);
  for (StringRef Pattern : split(List, ',')) {
    Comment.Patterns.push_back(Pattern.trim().str());
    Comment.Checks |= checksNamedBy(Pattern.trim());
  }
  return Comment;
}

NoLintComments::NoLintComments(const SourceText &Text) : Text(Text) {
  StringRef Bytes = Text.bytes();
  std::vector<NoLintComment> Open;
  for (size_t At = Bytes.find(Stem); At != StringRef::npos;) {
    NoLintComment Comment = readComment(Bytes, At);
    At = Bytes.find(Stem, At + Comment.Marker.size());
    std::string Kind = Comment.Marker.substr(Stem.size());
    if (Kind.empty() || Kind == "NEXTLINE") {
      unsigned Line = Text.lineAndColumn(Comment.Offset).first;
      ByLine.emplace(Kind.empty() ? Line : Line + 1, Comments.size());
      Comments.push_back(std::move(Comment));
    } else if (Kind == "BEGIN") {
      Open.push_back(std::move(Comment));
    } else if (Kind == "END") {
      if (Open.empty() || Open.back().Patterns != Comment.Patterns) {
        Unmatched.push_back(std::move(Comment));
        continue;
      }
      Blocks.emplace_back(Comments.size(), Comment.Offset);
      Comments.push_back(std::move(Open.back()));
      Open.pop_back();
    }
  }
  append_range(Unmatched, Open);
}

bool NoLintComments::suppress(Check Id, unsigned Line, unsigned Column) {
  bool Suppressed = false;
  auto Use = [&](NoLintComment &Comment) {
    uint32_t Bit = Comment.Checks & (1U << static_cast<unsigned>(Id));
    Comment.Used |= Bit;
    Suppressed |= Bit != 0;
  };
  for (const auto &Entry : make_range(ByLine.equal_range(Line)))
    Use(Comments[Entry.second]);
  unsigned Offset = Text.offset(Line, Column);
  for (auto [Index, End] : Blocks)
    if (Comments[Index].Offset < Offset && Offset < End)
      Use(Comments[Index]);
  return Suppressed;
}

} // namespace launchlint
