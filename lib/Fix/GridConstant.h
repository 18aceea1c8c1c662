//===- GridConstant.h - Annotate a parameter everywhere -------------------===//
//
// nvcc rejects a kernel whose declarations, specializations and explicit
// instantiations disagree on __grid_constant__, and these may lie in several
// units. Each unit plans the part that it sees, as plain data, and
// joinAnnotationParts makes one fix of the parts or says what stands in the
// way.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_FIX_GRIDCONSTANT_H
#define LAUNCHLINT_FIX_GRIDCONSTANT_H

#include "Finding/Finding.h"
#include "Target/Target.h"
#include "llvm/ADT/ArrayRef.h"
#include <optional>
#include <string>
#include <vector>

namespace launchlint {

struct KernelFamily;
struct ParsedUnit;

/// One declaration of the parameter.
struct AnnotationSite {
  std::string File;
  /// After a leading 'const', or else at the parameter's start.
  unsigned Offset = 0;
  bool IsConst = false;
  /// A macro of the project's that is defined here and is empty on old targets.
  std::string Macro;
  /// Where such a macro can be defined for the whole file.
  unsigned MacroOffset = 0;
  bool UsesCRLF = false;

  template <class Archive> void fields(Archive &A) {
    A(File, Offset, IsConst, Macro, MacroOffset, UsesCRLF);
  }
};

struct AnnotationPart {
  std::vector<AnnotationSite> Sites;
  /// Why this unit forbids the annotation; the message is empty if it does not.
  Note Obstacle;
  Target GPU;
  /// The spelling that the settings ask for, if any.
  std::string Spelling;

  template <class Archive> void fields(Archive &A) {
    A(Sites, Obstacle, GPU, Spelling);
  }
};

class AnnotationPlanner {
public:
  explicit AnnotationPlanner(const ParsedUnit &Unit) : Unit(Unit) {}

  /// The caller vouches that every instance only reads the parameter, and
  /// compiles and means the same once it is const.
  AnnotationPart plan(const KernelFamily &Family, unsigned WrittenIndex);

private:
  const std::vector<std::string> &projectMacros();

  const ParsedUnit &Unit;
  std::optional<std::vector<std::string>> Macros;
};

struct AnnotationFix {
  std::optional<Fix> Remedy;
  /// Where there is no remedy: a clause such as "it is declared in a macro".
  Note Obstacle;
};

AnnotationFix joinAnnotationParts(llvm::ArrayRef<const AnnotationPart *> Parts);

} // namespace launchlint

#endif // LAUNCHLINT_FIX_GRIDCONSTANT_H
