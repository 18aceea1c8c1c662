//===- ClangdCommand.h - A command that a stock clangd can read -----------===//
//
// That clangd may be years older than our Clang, and nothing of ours runs in
// it, so all that it needs of nvcc's dialect must come through flags.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_EDITOR_CLANGDCOMMAND_H
#define LAUNCHLINT_EDITOR_CLANGDCOMMAND_H

#include "Commands/Translate.h"
#include <map>

namespace launchlint {

class ClangdCommands {
public:
  explicit ClangdCommands(std::string Clangd) : Clangd(std::move(Clangd)) {}

  /// Entry is what was translated, and UserFlags were given beside it. Empty
  /// where clangd needs no help.
  std::vector<std::string> commandFor(const DatabaseEntry &Entry,
                                      const Translation &Flags,
                                      llvm::ArrayRef<std::string> UserFlags);

private:
  unsigned version();
  const std::string &respelledToolkit(const Translation &Flags);

  std::string Clangd;
  std::map<std::pair<std::vector<std::string>, bool>, std::string> Toolkits;
};

} // namespace launchlint

#endif // LAUNCHLINT_EDITOR_CLANGDCOMMAND_H
