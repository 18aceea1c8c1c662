//===- Glob.cpp - Patterns for names and paths ----------------------------===//
//
// One matcher serves characters and path components. It retries only the last
// wildcard, so its time is at worst the product of the two lengths.
//
//===----------------------------------------------------------------------===//

#include "Config/Glob.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include <optional>

using namespace llvm;

namespace launchlint {

template <class Sequence, class Item, class Predicate>
static bool matches(const Sequence &Pattern, const Sequence &Text,
                    const Item &Wildcard, Predicate Accepts) {
  size_t P = 0;
  std::optional<size_t> AfterWildcard;
  for (size_t T = 0, Retry = 0; T < Text.size();) {
    if (P < Pattern.size() && Pattern[P] == Wildcard) {
      AfterWildcard = ++P;
      Retry = T;
    } else if (P < Pattern.size() && Accepts(Pattern[P], Text[T])) {
      ++P;
      ++T;
    } else if (AfterWildcard) {
      P = *AfterWildcard;
      T = ++Retry;
    } else {
      return false;
    }
  }
  while (P < Pattern.size() && Pattern[P] == Wildcard)
    ++P;
  return P == Pattern.size();
}

bool matchesName(StringRef Pattern, StringRef Name) {
  return matches(Pattern, Name, '*', [](char Wanted, char C) {
    return Wanted == '?' || Wanted == C;
  });
}

bool matchesPath(StringRef Pattern, StringRef Path) {
  SmallVector<StringRef> Wanted;
  SmallVector<StringRef> Parts;
  if (!Pattern.rtrim('/').contains('/'))
    Wanted.push_back("**");
  Pattern.split(Wanted, '/', -1, /*KeepEmpty=*/false);
  erase(Wanted, ".");
  Wanted.push_back("**");
  Path.split(Parts, '/', -1, /*KeepEmpty=*/false);
  return matches(Wanted, Parts, StringRef("**"), matchesName);
}

} // namespace launchlint
