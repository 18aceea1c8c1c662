//===- Prelude.h - The precompiled header that files share ----------------===//
//
// Every CUDA file begins with the runtime's headers, which take longer to
// parse than most files do. They are parsed once, without the project's search
// paths and macros, so that one precompiled header serves many commands. It is
// used for a file only where those could not have changed it.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_PROJECT_PRELUDE_H
#define LAUNCHLINT_PROJECT_PRELUDE_H

#include "Project/Cache.h"
#include "Project/Frontend.h"
#include "Project/Job.h"
#include "Project/Workers.h"
#include <map>
#include <string>
#include <vector>

namespace launchlint {

struct Prelude {
  /// The precompiled header; empty if it could not be made.
  llvm::StringRef Bytes;
  /// The text that it was made from.
  std::string Source;

  /// Has the parser start from this header.
  void apply(clang::CompilerInvocation &Invocation, ParserFiles &Files) const;
};

class Preludes {
public:
  /// Gets null where the file must be parsed whole, and the keys of the lists
  /// of dependencies on which the choice and the header rest.
  using Continuation =
      llvm::unique_function<void(const Prelude *, std::vector<std::string>)>;

  Preludes(Cache &Store, Workers &Pool, bool Verbose)
      : Store(Store), Pool(Pool), Verbose(Verbose) {}

  /// Calls Next, at once or when the header has been made.
  void provide(const Job &Work, Pass Which, Continuation Next);

private:
  /// What a header was made from.
  struct Contents {
    /// The key of its list of dependencies.
    std::string Files;
    /// The hash of each identifier that it mentions, sorted.
    std::vector<uint32_t> Identifiers;
    /// The first component of each name that it includes or tests for.
    std::vector<std::string> Headers;

    template <class Archive> void fields(Archive &A) {
      A(Files, Identifiers, Headers);
    }
  };

  struct Slot {
    Prelude Header;
    Contents Facts;
    std::optional<Cache::Entry> Loaded;
    std::string Built;
    bool IsReady = false;
    std::vector<llvm::unique_function<void()>> Waiting;
    /// For each search path, the key of the list that shows that it hides none
    /// of the headers; no value if it does.
    llvm::StringMap<std::optional<std::string>> Directories;
  };

  void provide(const Job &Work, Pass Which, llvm::StringSet<> Macros,
               Continuation Next);
  void choose(const Job &Work, Pass Which, llvm::StringSet<> Macros,
              Slot &Candidate, Continuation Next);
  bool load(const std::string &Key, Slot &Into);
  void build(const std::string &Key, std::vector<std::string> Flags,
             Slot &Into);
  const std::optional<std::string> &checkDirectory(Slot &Candidate,
                                                   llvm::StringRef Directory);

  Cache &Store;
  Workers &Pool;
  bool Verbose;
  std::map<std::string, Slot> Slots;
};

} // namespace launchlint

#endif // LAUNCHLINT_PROJECT_PRELUDE_H
