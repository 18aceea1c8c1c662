//===- UploadHeader.h - The helper that rewritten launches use ------------===//
//
// The device-buffer rewrite adds one header to the user's project. It is
// written beside the launch, unless that folder or one above it has the header
// already.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_FIX_UPLOADHEADER_H
#define LAUNCHLINT_FIX_UPLOADHEADER_H

#include "Finding/Finding.h"
#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

namespace launchlint {

struct ParsedUnit;

inline constexpr llvm::StringLiteral UploadHeaderName = "launchlint_upload.cuh";

/// The edits that make File include the header. If there is no header yet, one
/// of them creates it empty, which keeps unused plans small.
std::vector<Edit> includeUploadHeader(const ParsedUnit &Unit,
                                      clang::FileID File);
/// Gives such an edit the header's text.
void fillUploadHeader(Fix &Remedy);

/// Each fix was planned alone, and perhaps long ago. This points them all at
/// the headers that exist now, and the rest at one new header in the folder
/// that they have in common.
void shareUploadHeader(llvm::ArrayRef<Fix *> Fixes,
                       llvm::function_ref<bool(llvm::StringRef)> Exists);

} // namespace launchlint

#endif // LAUNCHLINT_FIX_UPLOADHEADER_H
