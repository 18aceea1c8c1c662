//===- Respellings.cpp - Changes to a file as Clang opens it --------------===//
//
// A change to the toolkit is found by its text and not by a version, so it
// holds for a release that keeps the line and is skipped for one that mends it.
//
//===----------------------------------------------------------------------===//

#include "Source/Respellings.h"
#include "Source/Directives.h"
#include "Source/SourceText.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace launchlint {
namespace {

struct ToolkitChange {
  /// The header's name, without its folder and extension.
  llvm::StringLiteral Header;
  llvm::StringLiteral From, To;
  /// Clang's error is the right answer where Clang builds the code.
  bool IsForNvcc;
};

constexpr ToolkitChange ToolkitChanges[] = {
    // Clang 22 rejects a deduction guide that is for the host alone.
    {"string_view", "\n_CCCL_HOST basic_string_view(",
     "\n           basic_string_view(", false},
    // Clang's wrapper includes this header, and nvcc does not. A project's own
    // memory.h must stay out of it.
    {"curand_mtgp32_kernel", "<memory.h>", "<string.h>", false},
    // For 'pair = {a, b}', Clang finds this operator as good as the usual one.
    // Without it, a raw pair is converted first.
    {"cuda_fp16", "operator=(const __half2_raw &h2r)",
     "assignRaw(const __half2_raw &h2r)", true},
    {"cuda_bf16", "operator=(const __nv_bfloat162_raw &h2r)",
     "assignRaw(const __nv_bfloat162_raw &h2r)", true}};

} // namespace

/// Makes __clang__ count as defined in the conditionals around each annotation.
static std::optional<std::string> revealAnnotations(StringRef Text) {
  constexpr llvm::StringLiteral Hidden = "__clang__", Defined = "__LINE__ ";
  std::optional<std::string> Result;
  if (!Text.contains("annotate") || !Text.contains(Hidden))
    return Result;
  // The conditions so far of each conditional that is open.
  SmallVector<SmallVector<StringRef, 1>> Open;
  size_t Passed = 0;
  forEachDirective(
      Text, [&](unsigned Offset, StringRef Keyword, StringRef Rest) {
        if (!Keyword.starts_with("if") && !Keyword.starts_with("el") &&
            Keyword != "endif")
          return;
        if (anyIdentifier(Text.slice(std::exchange(Passed, Offset), Offset),
                          [](StringRef Name) { return Name == "annotate"; }))
          for (ArrayRef<StringRef> Conditions : Open)
            for (StringRef Condition : Conditions)
              if (size_t At = Condition.find(Hidden); At != StringRef::npos) {
                if (!Result)
                  Result = Text.str();
                Result->replace(Condition.data() - Text.data() + At,
                                Hidden.size(), Defined);
              }
        if (Keyword.starts_with("if"))
          Open.emplace_back();
        if (Open.empty())
          return;
        if (Keyword == "endif")
          Open.pop_back();
        else
          Open.back().push_back(Rest);
      });
  return Result;
}

namespace {

class Respeller : public PPCallbacks {
public:
  Respeller(Preprocessor &PP, Respelling Also)
      : PP(PP), SM(PP.getSourceManager()), Also(Also) {
    if (OptionalFileEntryRef Main = SM.getFileEntryRefForID(SM.getMainFileID()))
      respellProject(*Main);
  }

  void InclusionDirective(SourceLocation, const Token &, StringRef, bool,
                          CharSourceRange, OptionalFileEntryRef File, StringRef,
                          StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind Kind) override {
    // The text of a file that has been read must stay.
    if (!File || SM.hasFileInfo(*File))
      return;
    respellToolkit(*File);
    if (Kind == SrcMgr::C_User)
      respellProject(*File);
  }

private:
  StringRef textOf(FileEntryRef File) {
    auto Buffer = SM.getMemoryBufferForFileOrNone(File);
    return Buffer ? Buffer->getBuffer() : "";
  }
  void replace(FileEntryRef File, StringRef Text) {
    SM.overrideFileContents(
        File, llvm::MemoryBuffer::getMemBufferCopy(Text, File.getName()));
  }

  void respellProject(FileEntryRef File) {
    for (Respelling Change : {&revealAnnotations, Also})
      if (auto Text = Change ? Change(textOf(File)) : std::nullopt)
        replace(File, *Text);
  }

  void respellToolkit(FileEntryRef File) {
    for (const ToolkitChange &Change : ToolkitChanges) {
      if (Change.Header != llvm::sys::path::stem(File.getName()) ||
          (Change.IsForNvcc && !PP.isMacroDefined("LAUNCHLINT_NVCC_DIALECT_H")))
        continue;
      SmallVector<StringRef> Parts;
      textOf(File).split(Parts, Change.From);
      if (Parts.size() > 1)
        replace(File, llvm::join(Parts, Change.To));
    }
  }

  Preprocessor &PP;
  SourceManager &SM;
  Respelling Also;
};

} // namespace

void respellFiles(Preprocessor &PP, Respelling Also) {
  PP.addPPCallbacks(std::make_unique<Respeller>(PP, Also));
}

} // namespace launchlint
