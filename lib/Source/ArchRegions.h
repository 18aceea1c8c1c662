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
#include "llvm/ADT/DenseMap.h"
#include <memory>
#include <vector>

namespace clang {
class Preprocessor;
} // namespace clang

namespace launchlint {

class ArchRegions {
public:
  /// Starts recording. Call it before the file is parsed.
  static std::shared_ptr<ArchRegions> watch(clang::Preprocessor &PP);

  /// Whether the text of Range holds a conditional on the pass, or uses a macro
  /// whose definition depends on the pass.
  bool differsWithin(clang::SourceRange Range) const;
  /// Whether Loc lies in a branch of a conditional on the pass.
  bool encloses(clang::SourceLocation Loc) const;
  /// Whether any code outside system headers depends on the pass.
  bool affectsUserCode() const { return InUserCode; }

private:
  class Recorder;
  struct FileMarks {
    /// Offsets of conditionals and macro uses, in order.
    std::vector<unsigned> Points;
    /// From each outermost conditional to its #endif, in order.
    std::vector<std::pair<unsigned, unsigned>> Spans;
  };

  const clang::SourceManager *SM = nullptr;
  llvm::DenseMap<clang::FileID, FileMarks> Marks;
  bool InUserCode = false;
};

} // namespace launchlint

#endif // LAUNCHLINT_SOURCE_ARCHREGIONS_H
