//===- Results.h - What is known of an open file --------------------------===//
//
// Results come from a lint of the file as it is typed, and from one of the
// whole project when it is saved. Between two lints they move with the text.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_EDITOR_RESULTS_H
#define LAUNCHLINT_EDITOR_RESULTS_H

#include "Checks/Analysis.h"
#include "Commands/Job.h"
#include "Config/Configuration.h"

namespace launchlint {

struct Hover {
  Location Where;
  std::string Text;

  template <class Archive> void fields(Archive &A) { A(Where, Text); }
};

struct FileLint {
  std::vector<Finding> Findings;
  std::vector<Hover> Hovers;
  /// Faults in the settings or in comments; one may have no place.
  std::vector<Note> Faults;
  /// Why findings may be missing; empty if the file was parsed whole.
  std::string Incomplete;
  /// There was no error, not even one that the device may lack.
  bool Parses = false;

  template <class Archive> void fields(Archive &A) {
    A(Findings, Hovers, Faults, Incomplete, Parses);
  }
};

/// The lines that an edit replaced, counted from 1.
struct LineChange {
  std::string File;
  unsigned First = 0, Removed = 0, Added = 0;
};
LineChange compareLines(std::string File, llvm::StringRef Before,
                        llvm::StringRef After);

/// Applies the comments and settings, and withholds the fixes that reach too
/// far. Only findings that Matter are kept.
FileLint finishFindings(std::vector<Finding> Findings,
                        llvm::function_ref<bool(const Finding &)> Matters,
                        llvm::ArrayRef<Job> Jobs,
                        llvm::ArrayRef<UnitResult> Units,
                        const FileOverlay &Overlay);

/// Where a finding is shown in a file: at its own place, or else at the first
/// note there. Null if it has neither.
const Location *placeIn(llvm::StringRef File, const Finding &F);

class Results {
public:
  void setOwn(FileLint Lint);
  /// Since are the edits after that lint began. IsWhole says that it saw all of
  /// the project.
  void setFromProject(std::vector<Finding> Findings,
                      llvm::ArrayRef<LineChange> Since, bool IsWhole);
  /// Drops what the change touches, and every fix that it could spoil. Returns
  /// whether it concerned these results at all.
  bool follow(const LineChange &Change);

  const FileLint &own() const { return Own; }
  std::vector<const Finding *> findings() const;

private:
  FileLint Own;
  std::vector<Finding> FromProject;
  /// What the file alone suggests, and the project does not bear out.
  std::vector<Finding> Refuted;
};

} // namespace launchlint

#endif // LAUNCHLINT_EDITOR_RESULTS_H
