//===- StartPlan.h - Which files begin with the same headers --------------===//
//
// Most files of a project begin with one large header: the project's own, or
// its framework's. A start is a run of whole headers, before which a file has
// no code and no macro of its own. Files with a start in common can share the
// parse of it; SharedStart.h says how.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_PARSE_STARTPLAN_H
#define LAUNCHLINT_PARSE_STARTPLAN_H

#include "clang/Lex/PPCallbacks.h"
#include <string>
#include <vector>

namespace clang {
class Preprocessor;
} // namespace clang

namespace launchlint {

/// A file's starts, each of which is an earlier one and one more header.
struct Starts {
  struct Step {
    /// One more than the index of the earlier step; zero for none.
    unsigned After = 0;
    /// As an #include spells it, from any file.
    std::string Header;
    /// The size of the whole start, and how many libraries come before its end.
    unsigned Tokens = 0, NumLibraries = 0;

    template <class Archive> void fields(Archive &A) {
      A(After, Header, Tokens, NumLibraries);
    }
  };
  std::vector<Step> Steps;
  /// The costly library headers of the whole file, in order.
  std::vector<std::string> Libraries;
  /// Those that the project itself includes. A system header may configure the
  /// others first.
  std::vector<std::string> Direct;

  template <class Archive> void fields(Archive &A) {
    A(Steps, Libraries, Direct);
  }
};

class StartFinder : public clang::PPCallbacks {
public:
  StartFinder(clang::Preprocessor &PP, Starts &Found) : PP(PP), Found(Found) {}

  /// To be called for each token of the file.
  void sawToken();

private:
  void InclusionDirective(clang::SourceLocation, const clang::Token &,
                          llvm::StringRef Name, bool, clang::CharSourceRange,
                          clang::OptionalFileEntryRef, llvm::StringRef,
                          llvm::StringRef, const clang::Module *, bool,
                          clang::SrcMgr::CharacteristicKind) override;
  void LexedFileChanged(clang::FileID File, LexedFileChangeReason Reason,
                        clang::SrcMgr::CharacteristicKind Kind,
                        clang::FileID Left, clang::SourceLocation) override;
  void MacroDefined(const clang::Token &,
                    const clang::MacroDirective *Macro) override;
  void MacroUndefined(const clang::Token &, const clang::MacroDefinition &,
                      const clang::MacroDirective *) override;

  struct OpenFile {
    unsigned StepAtEntry = 0, TokensAtEntry = 0;
    std::string Header;
    bool IsSystem = false;
    /// No start ends within it from here on.
    bool HasContent = false;
    bool MayDefineGuard = true;
  };

  clang::Preprocessor &PP;
  Starts &Found;
  std::vector<OpenFile> Open;
  std::string LastName;
  bool WasAngled = false;
  unsigned Step = 0, Tokens = 0;
};

/// Each is spelled as in an #include.
struct StartHeaders {
  /// Those that a file must begin with.
  std::vector<std::string> Leading;
  /// Those that it may include anywhere.
  std::vector<std::string> Libraries;
};

struct StartGroup {
  StartHeaders Headers;
  /// Indices of the files.
  std::vector<size_t> Members;
};

/// The starts worth sharing, among files that are parsed with the same flags.
std::vector<StartGroup> planStarts(llvm::ArrayRef<const Starts *> Files);

} // namespace launchlint

#endif // LAUNCHLINT_PARSE_STARTPLAN_H
