//===- Baseline.h - Findings that a project has accepted for now ----------===//
//
// A baseline is JSON with one finding to a line, sorted, and without line
// numbers, so that it changes only when the findings do.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_REVIEW_BASELINE_H
#define LAUNCHLINT_REVIEW_BASELINE_H

#include "Finding/Identity.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace launchlint {

/// Name is for errors. It reads no file.
llvm::Expected<std::vector<Identity>> parseBaseline(llvm::StringRef Bytes,
                                                    llvm::StringRef Name);
llvm::Expected<std::vector<Identity>> readBaseline(llvm::StringRef Path);

/// Replaces the file in one step. A file that is no baseline is left alone.
llvm::Error writeBaseline(llvm::StringRef Path, std::vector<Identity> Entries);

} // namespace launchlint

#endif // LAUNCHLINT_REVIEW_BASELINE_H
