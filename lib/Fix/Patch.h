//===- Patch.h - Edits applied to text ------------------------------------===//
//
// A patch is the union of whole fixes that do not conflict. Files are bytes
// here: nothing is decoded, so a byte order mark and any encoding survive.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_FIX_PATCH_H
#define LAUNCHLINT_FIX_PATCH_H

#include "Finding/Finding.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <map>
#include <string>
#include <vector>

namespace launchlint {

bool sameEdit(const Edit &A, const Edit &B);
bool startsBefore(const Edit &A, const Edit &B);

/// Text with CR LF for each line end, if Model's first line ends so.
std::string withLineEndsOf(llvm::StringRef Model, llvm::StringRef Text);

/// Gives each edit the line ends of its file. A new file takes those of the
/// file that asked for it.
void adoptLineEnds(
    Fix &Remedy,
    llvm::function_ref<std::optional<llvm::StringRef>(llvm::StringRef)> TextOf);

class Patch {
public:
  /// Adds all of the edits, or none if one overlaps an edit of the patch or
  /// starts where that does. An edit that the patch already has is no conflict.
  bool add(llvm::ArrayRef<Edit> Edits);
  /// Each file's edits, in order.
  const std::map<std::string, std::vector<Edit>> &files() const {
    return Files;
  }

private:
  std::map<std::string, std::vector<Edit>> Files;
};

/// The edits are in order, apart and within Text.
std::string applyEdits(llvm::StringRef Text, llvm::ArrayRef<Edit> Edits);

/// Where a place in Before lies once the edits are applied. A place in replaced
/// text moves to the start of the replacement.
void moveLocation(Location &Where, llvm::StringRef Before,
                  llvm::ArrayRef<Edit> Edits);

/// Adjusts an edit for others made before it. Fails if they conflict.
bool moveEdit(Edit &Change, llvm::ArrayRef<Edit> Edits);

} // namespace launchlint

#endif // LAUNCHLINT_FIX_PATCH_H
