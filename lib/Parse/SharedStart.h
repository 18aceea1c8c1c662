//===- SharedStart.h - One parse of the headers that files begin with -----===//
//
// The parser reads the headers with no file in hand. Its process is then copied
// for each file, and the copy goes on with that one, whose includes of those
// headers now do nothing. Unlike a precompiled header, this writes and reads
// nothing, and leaves the project's headers as the analysis expects them.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_PARSE_SHAREDSTART_H
#define LAUNCHLINT_PARSE_SHAREDSTART_H

#include "Parse/ParserFiles.h"
#include "Parse/StartPlan.h"
#include "llvm/ADT/DenseSet.h"
#include <deque>

namespace clang {
class CompilerInvocation;
class Decl;
class FileEntry;
class IdentifierInfo;
class Preprocessor;
class Sema;
} // namespace clang

namespace launchlint {

class SharedStart {
public:
  /// The main file of the parse, until one is entered.
  static constexpr llvm::StringLiteral NoFile = "/launchlint-no-file";

  explicit SharedStart(const StartHeaders &Headers);
  void apply(clang::CompilerInvocation &Invocation, ParserFiles &Files) const;
  /// To be called before the parse.
  void watch(clang::Preprocessor &PP);

  /// Whether the parser has all the headers behind it with this declaration.
  bool endsAt(const clang::Decl &D) const;
  /// Does the work that each file would otherwise repeat at its end.
  void complete(clang::Sema &S);
  /// Has the parser go on with this as its main file.
  void enter(llvm::StringRef File, clang::Preprocessor &PP);

  /// Whether the file has shown that it would see the headers otherwise.
  bool differs() const { return Differs; }
  /// Whether it has included them all, and does not differ.
  bool fits() const { return HasEntered && !Differs && Awaited.empty(); }

private:
  class Watcher;

  struct Header {
    const clang::FileEntry *File;
    /// The source locations from this one on are in it or after it.
    uint64_t Begin;
  };

  struct Part {
    uint64_t Begin = 0;
    bool IsSystem = false;
    /// The file has included it by now, directly or not.
    bool IsReached = false;
    std::vector<const clang::FileEntry *> Includes;
  };

  std::string Source;
  /// Those that the file has yet to include.
  std::deque<Header> Awaited;
  /// So many of them, at the front, must come before any code.
  size_t NumLeading;
  /// The files among and within the headers.
  llvm::DenseMap<const clang::FileEntry *, Part> Parts;
  /// Every identifier that the headers mention, and where their locations end.
  llvm::DenseSet<const clang::IdentifierInfo *> Mentioned;
  uint64_t End = 0;
  /// The macros that the project's headers tested and found undefined, and
  /// whether a system header among them went on to define one.
  llvm::DenseSet<const clang::IdentifierInfo *> Missed;
  bool OrderMatters = false;
  bool HasEntered = false, Differs = false;
};

} // namespace launchlint

#endif // LAUNCHLINT_PARSE_SHAREDSTART_H
