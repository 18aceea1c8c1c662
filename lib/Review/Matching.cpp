//===- Matching.cpp - Pairs old findings with new ones --------------------===//
//
// Equal findings are paired first. The rest are paired by the fewest changes
// that lead from one to the other.
//
//===----------------------------------------------------------------------===//

#include "Review/Matching.h"
#include "Report/Paths.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace launchlint {

/// The statement with every name and number left out.
static std::string shapeOf(StringRef Code) {
  std::string Shape;
  for (char C : Code)
    if (!isAlnum(C) && C != '_' && isASCII(C))
      Shape += C;
  return Shape;
}

namespace {
enum Change : uint8_t { Reworded = 1, Renamed = 2, Moved = 4, Rewritten = 8 };
} // namespace

/// None if the old place is still there, or two things have happened to it.
static std::optional<unsigned> changeBetween(const CodePlace &Old,
                                             const CodePlace &New,
                                             const MatchRules &Rules) {
  if (Old.key() == New.key())
    return 0;
  std::string Path = absoluteFrom(Rules.Root, Old.File);
  if (Old.File == New.File && Old.Function == New.Function)
    return Rules.Names.hasStatement(Path, Old)
               ? std::nullopt
               : std::optional<unsigned>(shapeOf(Old.Code) == shapeOf(New.Code)
                                             ? Reworded
                                             : Rewritten);
  if (Old.Code != New.Code ||
      (Old.File != New.File && Old.Function != New.Function) ||
      Rules.Names.hasFunction(Path, Old))
    return std::nullopt;
  return Old.File == New.File ? Renamed : Moved;
}

static std::optional<unsigned> changeBetween(const Identity &Old,
                                             const Identity &New,
                                             const MatchRules &Rules) {
  const CodePlace &From = Old, &To = New;
  std::optional<unsigned> Own = changeBetween(From, To, Rules);
  std::optional<unsigned> OfOrigin =
      Own && Old.Origin.File.empty() == New.Origin.File.empty()
          ? changeBetween(Old.Origin, New.Origin, Rules)
          : std::nullopt;
  if (!Own || !OfOrigin || (*Own == Moved && !Rules.MayHaveMoved(Old)))
    return std::nullopt;
  // Other memory is another bug. One statement may be both places.
  bool IsOneStatement =
      From.key() == Old.Origin.key() && To.key() == New.Origin.key();
  if ((*OfOrigin == Rewritten && !IsOneStatement) ||
      (*Own && *OfOrigin && *Own != *OfOrigin))
    return std::nullopt;
  return *Own + *OfOrigin;
}

std::vector<std::optional<size_t>> matchIdentities(ArrayRef<Identity> Old,
                                                   ArrayRef<Identity> New,
                                                   const MatchRules &Rules) {
  std::vector<std::optional<size_t>> Partners(New.size());
  std::vector<bool> Taken(Old.size());
  auto Pair = [&](size_t Theirs, size_t Own) {
    if (Taken[Theirs] || Partners[Own])
      return;
    Taken[Theirs] = true;
    Partners[Own] = Theirs;
  };
  auto ForEachPair = [&](auto KeyOf, auto Visit) {
    std::map<decltype(KeyOf(Identity())), std::vector<size_t>> Free;
    for (auto [Index, Entry] : enumerate(Old))
      if (!Taken[Index])
        Free[KeyOf(Entry)].push_back(Index);
    for (auto [Own, Found] : enumerate(New))
      if (auto Alike = Free.find(KeyOf(Found));
          Alike != Free.end() && !Partners[Own])
        for (size_t Theirs : Alike->second)
          Visit(Theirs, Own);
  };
  ForEachPair(
      [](const Identity &Id) {
        return std::tuple_cat(Id.key(), std::tie(Id.Neighbours));
      },
      Pair);
  ForEachPair([](const Identity &Id) { return Id.key(); }, Pair);
  if (Rules.IsExact)
    return Partners;
  std::vector<std::tuple<unsigned, size_t, size_t>> Possible;
  ForEachPair([](const Identity &Id) { return std::tie(Id.Check, Id.Subject); },
              [&](size_t Theirs, size_t Own) {
                if (std::optional<unsigned> Cost =
                        changeBetween(Old[Theirs], New[Own], Rules))
                  Possible.emplace_back(*Cost, Theirs, Own);
              });
  sort(Possible);
  for (auto [Cost, Theirs, Own] : Possible)
    Pair(Theirs, Own);
  return Partners;
}

} // namespace launchlint
