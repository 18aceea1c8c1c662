//===- Repairs.cpp - Respells what nvcc accepts and Clang rejects ---------===//
//
// nvcc ignores the constructor of a __shared__ variable, as cuda::barrier
// relies on; the variable becomes static. It allows operands of asm without a
// comma between them. Its threadIdx and the like are plain values that can be
// copied. A deduction guide may be for one side alone.
//
//===----------------------------------------------------------------------===//

#include "Parse/Repairs.h"
#include "Source/Locations.h"
#include "clang/AST/Attr.h"
#include "clang/AST/Decl.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Basic/Cuda.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Frontend/CompilerInvocation.h"
#include "clang/Lex/PreprocessorOptions.h"

using namespace clang;

namespace launchlint {
namespace {

struct BuiltinVariable {
  llvm::StringLiteral Name;
  /// A macro of the same length, for its value.
  llvm::StringLiteral Macro;
  llvm::StringLiteral Type;
};
constexpr BuiltinVariable BuiltinVariables[] = {
    {"threadIdx", "__ll_tIdx", "uint3"},
    {"blockIdx", "__llbIdx", "uint3"},
    {"blockDim", "__llbDim", "dim3"},
    {"gridDim", "__llgDm", "dim3"}};

/// The statement around an error.
struct Statement {
  Statement(StringRef File, size_t ErrorOffset) {
    Begin = File.find_last_of(";{}", ErrorOffset) + 1;
    Text = File.slice(Begin, File.find(';', ErrorOffset));
    Before = File.slice(Begin, ErrorOffset);
  }

  /// The offsets in the file at which a word stands in Part, a prefix of Text.
  std::vector<size_t> find(StringRef Word, StringRef Part) const {
    std::vector<size_t> Offsets;
    for (size_t At = Part.find(Word); At != StringRef::npos;
         At = Part.find(Word, At + 1)) {
      StringRef Rest = Text.substr(At + Word.size());
      if ((At == 0 || !isAsciiIdentifierContinue(Text[At - 1])) &&
          (Rest.empty() || !isAsciiIdentifierContinue(Rest.front())) &&
          !Rest.ltrim().starts_with("."))
        Offsets.push_back(Begin + At);
    }
    return Offsets;
  }

  size_t Begin;
  StringRef Text, Before;
};

} // namespace

const NamedDecl *deviceFunctionNamedByHost(const Diagnostic &Error) {
  // The arguments are the callee's side, its kind, the callee and the caller's
  // side.
  auto IsOn = [&](unsigned Index, CUDAFunctionTarget Side) {
    return (Error.getArgKind(Index) == DiagnosticsEngine::ak_sint
                ? Error.getArgSInt(Index)
                : static_cast<int64_t>(Error.getArgUInt(Index))) ==
           llvm::to_underlying(Side);
  };
  if (Error.getID() != diag::err_ref_bad_target || Error.getNumArgs() != 4 ||
      Error.getArgKind(2) != DiagnosticsEngine::ak_nameddecl ||
      !IsOn(0, CUDAFunctionTarget::Device) ||
      !IsOn(3, CUDAFunctionTarget::Host))
    return nullptr;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): that is how a diagnostic holds
  // it.
  return dyn_cast<FunctionDecl>(
      reinterpret_cast<const NamedDecl *>(Error.getRawArg(2)));
}

void Repairs::consider(const Diagnostic &Error) {
  if (!Error.hasSourceManager() || Error.getLocation().isInvalid())
    return;
  const SourceManager &SM = Error.getSourceManager();
  if (const NamedDecl *Callee = deviceFunctionNamedByHost(Error)) {
    for (const Decl *D : Callee->redecls())
      if (const auto *Device = D->getAttr<CUDADeviceAttr>();
          Device && !Device->isInherited()) {
        auto [File, Offset] =
            SM.getDecomposedExpansionLoc(Device->getLocation());
        if (SM.getBufferData(File).substr(Offset).starts_with("__device__"))
          Files[pathOf(File, SM)].push_back({Offset, "__lleither"});
      }
    return;
  }
  std::pair<FileID, unsigned> Place =
      SM.getDecomposedSpellingLoc(Error.getLocation());
  std::string Path = pathOf(Place.first, SM);
  if (Path.empty())
    return;
  StringRef File = SM.getBufferData(Place.first);
  size_t Offset = Place.second;
  Statement Around(File, Offset);

  if (Error.getID() == diag::err_shared_var_init) {
    bool IsStatic = !Around.find("static", Around.Before).empty();
    for (size_t At : Around.find("__shared__", Around.Before))
      Files[Path].push_back({At, IsStatic ? "__device__" : "__llstatic"});
    return;
  }
  if (Error.getID() == diag::err_expected &&
      File.substr(Offset).starts_with("\"") &&
      Around.Before.rtrim().ends_with(")") &&
      isHorizontalWhitespace(File[Offset - 1]) && Around.Before.contains(':')) {
    Files[Path].push_back({Offset - 1, ","});
    return;
  }
  SmallString<128> Message;
  Error.FormatDiagnostic(Message);
  if (Message.str().contains("deduction guides may only be annotated"))
    for (auto [Side, Blank] :
         {std::pair("__host__", "        "), {"__device__", "          "}})
      for (size_t At : Around.find(Side, Around.Before))
        Files[Path].push_back({At, Blank});
  if (Message.str().contains("deleted constructor of '__cuda_builtin_"))
    for (const BuiltinVariable &Variable : BuiltinVariables)
      for (size_t At : Around.find(Variable.Name, Around.Text))
        Files[Path].push_back({At, Variable.Macro});
}

std::optional<std::string> dropPragmaMacros(StringRef Source) {
  std::optional<std::string> Result;
  // Every header is searched, and this search is the quicker.
  std::string_view Text = Source;
  for (size_t At = Text.find("#pragma"); At != StringRef::npos;
       At = Text.find("#pragma", At + 1)) {
    StringRef Line = Source.slice(Source.rfind('\n', At) + 1, At).trim();
    if (!Line.consume_front("#"))
      continue;
    Line = Line.ltrim();
    if (!Line.consume_front("define") || !isValidAsciiIdentifier(Line.ltrim()))
      continue;
    if (!Result)
      Result = Source.str();
    size_t Length = Source.slice(At, Source.find_first_of("\r\n/", At)).size();
    Result->replace(At, Length, Length, ' ');
  }
  return Result;
}

size_t Repairs::size() const {
  size_t Count = 0;
  for (const auto &File : Files)
    Count += File.second.size();
  return Count;
}

void Repairs::apply(StringRef Path, std::string &Text) const {
  for (const Replacement &Change : Files.lookup(Path))
    if (Change.Offset + Change.Text.size() <= Text.size())
      Text.replace(Change.Offset, Change.Text.size(), Change.Text);
}

void Repairs::apply(CompilerInvocation &Invocation) {
  Invocation.getLangOpts().GPUAllowDeviceInit = true;
  Invocation.getPreprocessorOpts().addMacroDef(
      "__lleither=__host__ __device__");
  Invocation.getPreprocessorOpts().addMacroDef("__llstatic=static __device__");
  for (const BuiltinVariable &Variable : BuiltinVariables)
    Invocation.getPreprocessorOpts().addMacroDef((Variable.Macro + "=(" +
                                                  Variable.Name + ".operator " +
                                                  Variable.Type + "())")
                                                     .str());
}

} // namespace launchlint
