//===- Finding.h - Findings as plain data ---------------------------------===//
//
// A finding says what is wrong, its notes say how we know and what to do, and
// its fix makes the change. It holds no Clang type, so it can be cached,
// merged and printed in any format.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_FINDING_FINDING_H
#define LAUNCHLINT_FINDING_FINDING_H

#include "Config/Catalogue.h"
#include "Support/Location.h"
#include <optional>
#include <string>
#include <vector>

namespace launchlint {

/// Replaces a range of bytes. An edit to a file that does not exist creates it.
struct Edit {
  std::string File;
  unsigned Offset = 0;
  unsigned Length = 0;
  std::string Text;

  template <class Archive> void fields(Archive &A) {
    A(File, Offset, Length, Text);
  }
};

/// Edits that are applied together or not at all.
struct Fix {
  std::string Description;
  std::vector<Edit> Edits;
  /// False where --fix applies it only if the user names the check.
  bool Automatic = true;

  template <class Archive> void fields(Archive &A) {
    A(Description, Edits, Automatic);
  }
};

struct Note {
  Location Where;
  std::string Message;
  /// A step on the pointer's way from its origin to the device, in order.
  bool IsFlowStep = false;

  template <class Archive> void fields(Archive &A) {
    A(Where, Message, IsFlowStep);
  }
};

struct Finding {
  Check Id = Check::HostPointer;
  Severity Level = Severity::Warning;
  Location Where;
  /// Where is in a macro's expansion; these are the places in the macros.
  std::vector<Location> MacroLocations;
  std::string Message;
  /// What the finding is about, free of line numbers, paths and sizes: for
  /// example "step/grid.cells". Findings with the same check, location and
  /// subject are one finding.
  std::string Subject;
  std::vector<Note> Notes;
  std::optional<Fix> Remedy;
  /// For a finding that stands for several instantiations of a template, the
  /// type at fault in each. To a baseline, each is a finding of its own.
  std::vector<std::string> Instances;
  /// Each place where the user's code gets the memory. To a baseline, each
  /// makes a finding of its own too.
  std::vector<Location> Origins;
  /// The launch, if Where only leads to it. A baseline may know it by that.
  Location Launch;

  template <class Archive> void fields(Archive &A) {
    A(Id, Level, Where, MacroLocations, Message, Subject, Notes, Remedy,
      Instances, Origins, Launch);
  }
};

/// Sorts by location and keeps one of each finding, with the instances and
/// origins of all.
void sortAndDeduplicate(std::vector<Finding> &Findings);

} // namespace launchlint

#endif // LAUNCHLINT_FINDING_FINDING_H
