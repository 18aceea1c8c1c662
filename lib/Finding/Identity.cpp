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

const Outline &Identifier::outlineOf(StringRef Path) {
  return Outlines.try_emplace(Path.str(), Files.get(Path)).first->second;
}

CodePlace Identifier::placeOf(const Location &Where, StringRef Name) {
  const Outline &Shape = outlineOf(Where.File);
  unsigned Offset = Files.get(Where.File).offset(Where.Line, Where.Column);
  return {toUtf8(Name), toUtf8(Shape.functionAt(Offset)),
          toUtf8(abbreviate(Shape.statementAt(Offset)))};
}

Identity Identifier::identify(StringRef Check, StringRef Subject,
                              const Location &Where, StringRef Name) {
  const Outline &Shape = outlineOf(Where.File);
  unsigned Offset = Files.get(Where.File).offset(Where.Line, Where.Column);
  return {placeOf(Where, Name),
          Check.str(),
          toUtf8(Subject),
          {},
          digest(Shape.statementAt(Offset, -1) + '\n' +
                 Shape.statementAt(Offset, 1))};
}

bool Identifier::hasFunction(StringRef Path, const CodePlace &Place) {
  return Place.Function.empty() ? hasStatement(Path, Place)
                                : outlineOf(Path).hasFunction(Place.Function);
}

bool Identifier::hasStatement(StringRef Path, const CodePlace &Place) {
  return any_of(
      outlineOf(Path).statementsOf(Place.Function),
      [&](StringRef Code) { return toUtf8(abbreviate(Code)) == Place.Code; });
}

std::vector<std::string> fingerprints(ArrayRef<Identity> Identities) {
  std::vector<std::string> Result;
  StringMap<unsigned> Copies;
  for (const Identity &Id : Identities) {
    std::string Key = join_items('\0', Id.Check, Id.Subject, Id.File,
                                 Id.Function, Id.Code, "");
    Result.push_back(digest(Key + '\0' + utostr(Copies[Key]++)));
  }
  return Result;
}

} // namespace launchlint
