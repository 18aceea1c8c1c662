//===- UnifiedDiff.h - A change as a patch --------------------------------===//
//
// The output is what 'git apply' and 'patch -p1' read.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_FIX_UNIFIEDDIFF_H
#define LAUNCHLINT_FIX_UNIFIEDDIFF_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/raw_ostream.h"
#include <optional>

namespace launchlint {

/// Before has no value for a new file.
void printUnifiedDiff(llvm::StringRef Name,
                      std::optional<llvm::StringRef> Before,
                      llvm::StringRef After, llvm::raw_ostream &OS);

} // namespace launchlint

#endif // LAUNCHLINT_FIX_UNIFIEDDIFF_H
