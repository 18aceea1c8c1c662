//===- Database.h - Reads compile databases -------------------------------===//
//
// A database lists more than the files to analyse: linker steps, other
// languages, and, from tools that watch a build, the steps that nvcc runs
// itself. Those are left out.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_COMMANDS_DATABASE_H
#define LAUNCHLINT_COMMANDS_DATABASE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <string>
#include <vector>

namespace launchlint {

struct DatabaseEntry {
  /// Both are absolute, and File is like Location::File.
  std::string Directory;
  std::string File;
  /// The compiler, or a launcher of it, comes first.
  std::vector<std::string> Arguments;
};

/// Reads a compile_commands.json, given its path or its directory.
llvm::Expected<std::vector<DatabaseEntry>> readDatabase(llvm::StringRef Path);

/// Reads the text of the database at Path.
llvm::Expected<std::vector<DatabaseEntry>> parseDatabase(llvm::StringRef Text,
                                                         llvm::StringRef Path);

/// The entry for a file that the database does not list: that of the fitting
/// one whose path begins most like File. Nothing if none fits.
std::optional<DatabaseEntry>
borrowEntry(llvm::ArrayRef<DatabaseEntry> Database, const std::string &File,
            llvm::function_ref<bool(const DatabaseEntry &)> Fits);

/// The nearest database in or above Directory, or in a build/ there; or empty.
std::string findDatabase(llvm::StringRef Directory);

} // namespace launchlint

#endif // LAUNCHLINT_COMMANDS_DATABASE_H
