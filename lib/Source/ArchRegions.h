//===- ArchRegions.h - Code that depends on the compilation pass ----------===//
//
// A compiler sees a CUDA file once for the host and once for each GPU. Where a
// preprocessor conditional tests __CUDA_ARCH__, directly or through other
// macros, this pass cannot tell what the other one sees.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_SOURCE_ARCHREGIONS_H
#define LAUNCHLINT_SOURCE_ARCHREGIONS_H

#include "clang/Basic/SourceLocation.h"
#include <memory>

namespace clang {
class Preprocessor;
} // namespace clang

namespace launchlint {

class ArchRegions {
public:
  explicit ArchRegions(clang::Preprocessor &PP);
  ~ArchRegions();
  /// May be called before the file is parsed; ask only afterwards.
  static std::shared_ptr<ArchRegions> watch(clang::Preprocessor &PP);

  /// Whether the text of Range holds a conditional on the pass, or uses a macro
  /// whose definition depends on the pass.
  bool differsWithin(clang::SourceRange Range) const;
  /// Whether Loc lies in a branch of a conditional on the pass.
  bool encloses(clang::SourceLocation Loc) const;
  /// Whether any code outside system headers depends on the pass.
  bool affectsUserCode() const;
  /// The same of the files read so far. It may be asked during the parse.
  bool affectsUserCodeSoFar() const;

private:
  class Scanner;
  std::unique_ptr<Scanner> Text;
};

} // namespace launchlint

#endif // LAUNCHLINT_SOURCE_ARCHREGIONS_H
