//===- Survey.h - Which library headers are worth precompiling ------------===//
//
// Most of a file's parse goes on the standard library and the toolkit. A
// survey preprocesses the project's own code alone, to learn which of their
// headers it includes. A plan then picks sets of headers that enough files
// have in common.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_PARSE_SURVEY_H
#define LAUNCHLINT_PARSE_SURVEY_H

#include "Commands/Job.h"
#include "Parse/Dependencies.h"
#include "Parse/StartPlan.h"
#include <string>
#include <vector>

namespace launchlint {

struct Survey {
  struct Include {
    std::string Name;
    /// How many entries of Defined and of Tested come before it.
    unsigned DefinedBefore = 0;
    unsigned TestedBefore = 0;

    template <class Archive> void fields(Archive &A) {
      A(Name, DefinedBefore, TestedBefore);
    }
  };
  /// The costly library headers that are included outside braces, in order.
  std::vector<Include> Includes;
  /// The macros that the project defines or undefines, and those that it tests,
  /// in order.
  std::vector<std::string> Defined, Tested;
  bool TestsArchitecture = false;
  Starts Beginnings;

  template <class Archive> void fields(Archive &A) {
    A(Includes, Defined, Tested, TestsArchitecture, Beginnings);
  }
};

/// Must run in a process of its own, as it changes the current directory. It
/// may be wrong where a condition tests a library's macro.
Survey survey(const Job &Work, const FileOverlay &Overlay);

/// Headers to precompile together, and what precedes the last of them in a
/// file.
struct HeaderLayer {
  /// Sorted.
  std::vector<std::string> Names;
  std::vector<std::string> Defined, Tested;
};
/// Each layer is precompiled on top of those before it.
using HeaderChoice = std::vector<HeaderLayer>;

/// A choice for each of the files, which are parsed with the same flags. It
/// has only headers that the file includes, and may have none.
std::vector<HeaderChoice> planHeaders(llvm::ArrayRef<const Survey *> Files);

/// Roughly what parsing the header costs, in tenths of a second. It is zero for
/// one that is cheap, or that may depend on what was included before it.
unsigned costOfHeader(llvm::StringRef Name);

} // namespace launchlint

#endif // LAUNCHLINT_PARSE_SURVEY_H
