//===- Nearest.h - The valid word nearest to a wrong one ------------------===//
//
// Errors about an unknown name suggest what the user may have meant.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_TARGET_NEAREST_H
#define LAUNCHLINT_TARGET_NEAREST_H

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include <string>

namespace launchlint {

/// The first of the closest candidates. One that holds the word, or that the
/// word holds, beats one that merely has a like length.
template <class Range>
std::string nearest(llvm::StringRef Word, const Range &Candidates) {
  Word = Word.take_front(100);
  std::string Best;
  std::pair<bool, unsigned> BestScore;
  for (llvm::StringRef Candidate : Candidates) {
    unsigned Distance = Word.edit_distance_insensitive(Candidate);
    bool Related = Distance <= 2 || Candidate.contains_insensitive(Word) ||
                   Word.contains_insensitive(Candidate);
    std::pair Score(!Related, Distance);
    if (Best.empty() || Score < BestScore) {
      Best = Candidate.str();
      BestScore = Score;
    }
  }
  return Best;
}

} // namespace launchlint

#endif // LAUNCHLINT_TARGET_NEAREST_H
