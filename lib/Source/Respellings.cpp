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
  /// To is padded: a precompiled header holds each file to its size.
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
     "assignRaw(const __nv_bfloat162_raw &h2r)", true},
    // NV_IF_TARGET copies its statements many times over. These mean the
    // same, and copy them less.
    {"__preprocessor", "_NV_IF1(_NV_EVAL(cond), _NV_EVAL(t), _NV_EVAL(f))",
     "_NV_IF_BIT(cond)(t, f)", false},
    {"__preprocessor",
     "_NV_REMOVE_PAREN1(__VA_ARGS__)\n#  define _NV_REMOVE_PAREN1(...) \\\n    "
     "_NV_STRIP_PAREN(_NV_IF(_NV_TEST_PAREN(__VA_ARGS__), "
     "(_NV_STRIP_PAREN(__VA_ARGS__)), (__VA_ARGS__)))",
     "_NV_A(_NV_M __VA_ARGS__)\n#define _NV_M(a...) _NV_M a\n#define "
     "_NV_A(a...) _NV_B(a)\n#define _NV_B(a...) _NV##a\n#define _NV_NV_M",
     false}};

} // namespace

ArrayRef<llvm::StringLiteral> respelledHeaders() {
  static constexpr llvm::StringLiteral Names[] = {
      "cuda/std/string_view", "curand_mtgp32_kernel.h",
      "cuda_fp16.h",          "cuda_fp16.hpp",
      "cuda_bf16.h",          "cuda_bf16.hpp"};
  return Names;
}

static auto changesFor(StringRef Path) {
  return llvm::make_filter_range(
      ToolkitChanges, [Name = llvm::sys::path::stem(Path)](
                          const ToolkitChange &C) { return C.Header == Name; });
}

std::optional<std::string> respellHeader(StringRef Path, StringRef Text,
                                         bool IsForNvcc) {
  std::optional<std::string> Result;
  for (const ToolkitChange &Change : changesFor(Path)) {
    if ((Change.IsForNvcc && !IsForNvcc) || !Text.contains(Change.From))
      continue;
    std::string To = Change.To.str();
    To.resize(Change.From.size(), ' ');
    Result = llvm::join(llvm::split(Text, Change.From), To);
    Text = *Result;
  }
  return Result;
}

/// Makes __clang__ count as defined in the conditionals around each annotation.
std::optional<std::string> revealAnnotations(StringRef Text) {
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
  explicit Respeller(Preprocessor &PP) : PP(PP), SM(PP.getSourceManager()) {}

  void respellMain() {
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
    if (auto Text = revealAnnotations(textOf(File)))
      replace(File, *Text);
  }

  void respellToolkit(FileEntryRef File) {
    if (!changesFor(File.getName()).empty())
      if (auto Text =
              respellHeader(File.getName(), textOf(File),
                            PP.isMacroDefined("LAUNCHLINT_NVCC_DIALECT_H")))
        replace(File, *Text);
  }

  Preprocessor &PP;
  SourceManager &SM;
};

} // namespace

void respellMainFile(Preprocessor &PP) { Respeller(PP).respellMain(); }

void respellFiles(Preprocessor &PP) {
  respellMainFile(PP);
  PP.addPPCallbacks(std::make_unique<Respeller>(PP));
}

} // namespace launchlint
