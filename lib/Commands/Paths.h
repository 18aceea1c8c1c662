//===- Paths.h - Paths and text as people save them -----------------------===//
//
// Databases and options files come from many tools and editors. They are read
// here, so that the rest sees absolute paths and plain text.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_COMMANDS_PATHS_H
#define LAUNCHLINT_COMMANDS_PATHS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"
#include <algorithm>
#include <string>

namespace launchlint {

/// Path as seen from Directory, or from the current directory if that is empty.
std::string absolutePath(llvm::StringRef Directory, llvm::StringRef Path);
/// The same without symbolic links, as far as the path exists.
std::string canonicalPath(llvm::StringRef Directory, llvm::StringRef Path);
/// Whether Path is Directory or lies below it.
bool isWithin(llvm::StringRef Path, llvm::StringRef Directory);

/// Of the items that fit, the one whose File begins most like Path; or null.
template <class Item, class Test>
const Item *nearestTo(llvm::StringRef Path, llvm::ArrayRef<Item> Items,
                      Test Fits) {
  const Item *Nearest = nullptr;
  ptrdiff_t Best = 0;
  for (const Item &Next : Items)
    if (ptrdiff_t Shared = std::mismatch(Path.begin(), Path.end(),
                                         Next.File.begin(), Next.File.end())
                               .first -
                           Path.begin();
        Shared > Best && Fits(Next)) {
      Best = Shared;
      Nearest = &Next;
    }
  return Nearest;
}

/// Reads a file, dropping a byte order mark and converting UTF-16.
llvm::Expected<std::string> readText(llvm::StringRef Path);

enum class FileKind : uint8_t { Other, C, Cxx, Cuda, Header };
FileKind kindOfFile(llvm::StringRef Path);

} // namespace launchlint

#endif // LAUNCHLINT_COMMANDS_PATHS_H
