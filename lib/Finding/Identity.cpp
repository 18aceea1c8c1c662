//===- Identity.cpp - Knowing a finding again -----------------------------===//
//
// Baselines and code scanning services store what is computed here. A change
// to it makes their old findings new.
//
//===----------------------------------------------------------------------===//

#include "Finding/Identity.h"
#include "Config/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/MD5.h"

using namespace llvm;

namespace launchlint {

static std::string digest(StringRef Text) {
  return MD5::hash(arrayRefFromStringRef(Text)).digest().str().str();
}

/// Keeps a baseline's lines readable without making two statements alike.
static std::string abbreviate(StringRef Code) {
  constexpr size_t Longest = 120;
  if (Code.size() <= Longest)
    return Code.str();
  return (Code.take_front(Longest - 12) + "... " + digest(Code).substr(0, 8))
      .str();
}

Identity Identifier::identify(StringRef Check, StringRef Subject,
                              const Location &Where, StringRef Name) {
  const SourceText &Text = Files.get(Where.File);
  const Outline &Shape = Outlines.try_emplace(Where.File, Text).first->second;
  unsigned Offset = Text.offset(Where.Line, Where.Column);
  return {toUtf8(Name),
          toUtf8(Shape.functionAt(Offset)),
          Check.str(),
          toUtf8(Subject),
          toUtf8(abbreviate(Shape.statementAt(Offset))),
          digest(Shape.statementAt(Offset, -1) + '\n' +
                 Shape.statementAt(Offset, 1))};
}

namespace {
enum Part : uint8_t { File = 1, Function = 2, Code = 4, Neighbours = 8 };
} // namespace

static std::string keyOf(const Identity &Id, unsigned Parts) {
  auto Pick = [&](Part Wanted, StringRef Text) {
    return Parts & Wanted ? Text : "";
  };
  return join_items('\0', Id.Check, Id.Subject, Pick(File, Id.File),
                    Pick(Function, Id.Function), Pick(Code, Id.Code),
                    Pick(Neighbours, Id.Neighbours));
}

std::vector<std::optional<size_t>>
matchIdentities(ArrayRef<Identity> Old, ArrayRef<Identity> New,
                function_ref<bool(const Identity &)> MayHaveMoved) {
  static constexpr unsigned Rounds[] = {File | Function | Code | Neighbours,
                                        File | Function | Code, File | Function,
                                        File | Code, Function | Code};
  std::vector<std::optional<size_t>> Partners(New.size());
  std::vector<bool> Taken(Old.size());
  for (unsigned Parts : Rounds) {
    StringMap<std::vector<size_t>> Free;
    for (size_t I = Old.size(); I--;)
      if (!Taken[I] && ((Parts & File) || MayHaveMoved(Old[I])))
        Free[keyOf(Old[I], Parts)].push_back(I);
    for (size_t I = 0; I < New.size(); ++I) {
      if (Partners[I])
        continue;
      std::vector<size_t> &Candidates = Free[keyOf(New[I], Parts)];
      if (Candidates.empty())
        continue;
      Partners[I] = Candidates.back();
      Taken[Candidates.back()] = true;
      Candidates.pop_back();
    }
  }
  return Partners;
}

std::vector<std::string> fingerprints(ArrayRef<Identity> Identities) {
  std::vector<std::string> Result;
  StringMap<unsigned> Copies;
  for (const Identity &Id : Identities) {
    std::string Key = keyOf(Id, File | Function | Code);
    Result.push_back(digest(Key + '\0' + utostr(Copies[Key]++)));
  }
  return Result;
}

} // namespace launchlint
