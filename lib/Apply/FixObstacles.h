//===- FixObstacles.h - What speaks against editing a file ----------------===//
//
// A check knows whether its fix is right for the code that it saw. These are
// the reasons that lie outside that code.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_APPLY_FIXOBSTACLES_H
#define LAUNCHLINT_APPLY_FIXOBSTACLES_H

#include "Apply/UnseenSources.h"
#include "Commands/Job.h"
#include <functional>

namespace launchlint {

class FixObstacles {
public:
  using Reader = std::function<std::optional<llvm::StringRef>(llvm::StringRef)>;

  /// TextOf gives a file as it would be edited.
  FixObstacles(llvm::ArrayRef<Job> Jobs, llvm::ArrayRef<UnitResult> Units,
               Reader TextOf)
      : Jobs(Jobs), Units(Units), TextOf(std::move(TextOf)), Unseen(Units) {}

  /// Why the finding's fix must not be made; empty if it may.
  std::string find(const Finding &F);
  /// Call it when the units or the texts have changed.
  void forget() { InFiles.clear(); }

private:
  /// Why an edit to this file cannot be trusted; empty if it can.
  std::string findIn(const std::string &File);

  llvm::ArrayRef<Job> Jobs;
  llvm::ArrayRef<UnitResult> Units;
  Reader TextOf;
  UnseenSources Unseen;
  std::map<std::string, std::string> InFiles;
};

/// Takes the fix from a finding, and says why in a note.
void withhold(Finding &F, const std::string &Why);

/// The last part of a path, in quotes.
std::string fileName(llvm::StringRef Path);

} // namespace launchlint

#endif // LAUNCHLINT_APPLY_FIXOBSTACLES_H
