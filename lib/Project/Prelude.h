//===- Prelude.h - The precompiled headers that files share ---------------===//
//
// Every CUDA file begins with the runtime's headers, which take longer to
// parse than most files do. They are parsed once, with the library headers
// that many files include, and without the project's search paths and macros,
// so that one precompiled header serves many commands. It is used for a file
// only where those could not have changed it.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_PROJECT_PRELUDE_H
#define LAUNCHLINT_PROJECT_PRELUDE_H

#include "Project/Cache.h"
#include "Project/Frontend.h"
#include "Project/Job.h"
#include "Project/Precompile.h"
#include "Project/Survey.h"
#include "Project/Workers.h"
#include <deque>
#include <map>
#include <string>
#include <vector>

namespace launchlint {

struct Prelude {
  /// The precompiled header; empty if it could not be made.
  llvm::StringRef Bytes;
  /// The library headers in it, besides the runtime's.
  std::vector<std::string> Headers;
  /// The macros of the command line that it was made with.
  llvm::StringSet<> Macros;
  /// The text that it was made from.
  std::string Source;

  /// Has the parser start from this header.
  void apply(clang::CompilerInvocation &Invocation, ParserFiles &Files) const;
};

/// The flags that a job's precompiled header is first tried with. Jobs for
/// which they are equal can share one.
std::vector<std::string> preludeFlags(const Job &Work, Pass Which);

class Preludes {
public:
  struct Request {
    const Job *Work;
    Pass Which;
    HeaderChoice Choice;
    /// Gets null where the file must be parsed whole, and the keys of the lists
    /// of dependencies on which the header and its fitness rest.
    llvm::unique_function<void(const Prelude *, std::vector<std::string>)> Next;
    /// Macros of the command line that turned out to matter.
    llvm::StringSet<> Macros;
  };

  Preludes(Cache &Store, Workers &Pool, bool Verbose)
      : Store(Store), Pool(Pool), Verbose(Verbose) {}

  /// Answers at once, or when the header has been made.
  void provide(Request Wanted);

private:
  struct StoredFacts {
    /// The key of the header's list of dependencies.
    std::string Files;
    Sensitivity Names;

    template <class Archive> void fields(Archive &A) { A(Files, Names); }
  };

  struct Slot {
    Prelude Header;
    StoredFacts Facts;
    std::optional<Cache::Entry> Loaded;
    std::string Built;
    bool IsReady = false;
    std::deque<Request> Waiting;
    /// For each search path, the key of the list that shows that it hides none
    /// of the headers; no value if it does.
    llvm::StringMap<std::optional<std::string>> Directories;
  };

  void tryOn(Slot &Candidate, Request Wanted);
  void giveLess(Request Wanted);
  bool load(const std::string &Key, Slot &Into);
  void build(const std::string &Key, std::vector<std::string> Flags,
             Slot &Into);
  const std::optional<std::string> &checkDirectory(Slot &Candidate,
                                                   llvm::StringRef Directory);
  void log(const llvm::Twine &Message) const;

  Cache &Store;
  Workers &Pool;
  bool Verbose;
  std::map<std::string, Slot> Slots;
};

} // namespace launchlint

#endif // LAUNCHLINT_PROJECT_PRELUDE_H
