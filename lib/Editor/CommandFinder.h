//===- CommandFinder.h - How an open file is compiled ---------------------===//
//
// The command is looked for where clangd would look, so that both parse the
// same code. Nothing but a database is kept from one question to the next.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_EDITOR_COMMANDFINDER_H
#define LAUNCHLINT_EDITOR_COMMANDFINDER_H

#include "Commands/Job.h"
#include "Editor/ClangdCommand.h"
#include "Editor/Client.h"
#include "llvm/Support/Chrono.h"
#include <map>

namespace launchlint {

struct FileCommand {
  /// Work.Problem says why a CUDA file cannot be linted.
  Job Work;
  /// The compile_commands.json that it comes from, or empty.
  std::string Database;
  /// Its entry in 'compilationDatabaseChanges'; empty if clangd needs none.
  llvm::json::Object ForClangd;
  /// The lint sees the same side as clangd, and more nearly as the build does.
  bool OverrulesClangd = false;
};

class CommandFinder {
public:
  explicit CommandFinder(const Client &Editor)
      : Editor(Editor), Clangd(Editor.Clangd) {}

  /// Takes the editor's own 'compilationDatabaseChanges'.
  void addGiven(const llvm::json::Object &Changes);
  /// Path is as the editor spells it. This changes the current directory.
  FileCommand find(const std::string &Path);

  /// The databases that have been read since the last call.
  std::vector<std::string> takeNewDatabases() { return std::exchange(New, {}); }
  /// The 'compilationDatabaseChanges' for all the files of one.
  llvm::json::Object commandsOf(const std::string &Database);

private:
  struct LoadedDatabase {
    std::pair<llvm::sys::TimePoint<>, uint64_t> Stamp;
    std::vector<DatabaseEntry> Entries;
    std::string Problem;
  };

  const LoadedDatabase &load(const std::string &Path);
  llvm::json::Object forClangd(const DatabaseEntry &Entry,
                               llvm::ArrayRef<std::string> UserFlags);

  const Client &Editor;
  ClangdCommands Clangd;
  std::map<std::string, DatabaseEntry> Given;
  std::map<std::string, LoadedDatabase> Databases;
  std::vector<std::string> New;
};

} // namespace launchlint

#endif // LAUNCHLINT_EDITOR_COMMANDFINDER_H
