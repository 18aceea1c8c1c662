//===- Storage.h - Files that launchlint writes and reads back ------------===//
//
// Each is a JSON object that names its format and version, so that a later
// release can tell what it has before it.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_REVIEW_STORAGE_H
#define LAUNCHLINT_REVIEW_STORAGE_H

#include "llvm/Support/Error.h"
#include "llvm/Support/JSON.h"

namespace launchlint {

/// Reads a file of the format "launchlint-<Kind>", of at most that version.
/// Name is for errors.
llvm::Expected<llvm::json::Object> parseStored(llvm::StringRef Bytes,
                                               llvm::StringRef Name,
                                               llvm::StringRef Kind,
                                               unsigned Version);

/// Leaves the old contents or the new, whatever happens. It writes through a
/// symbolic link and keeps permissions.
llvm::Error writeAtomically(llvm::StringRef Path, llvm::StringRef Bytes);

} // namespace launchlint

#endif // LAUNCHLINT_REVIEW_STORAGE_H
