//===- BuildMacros.cpp - The predefined macros of the real build ----------===//
//
// The flag -D__LAUNCHLINT_HOST___GNUC__=12 defines a macro that holds the real
// value. Clang's own is the first in the macro's history. Both survive in a
// precompiled header, so a parse can go on from one.
//
//===----------------------------------------------------------------------===//

#include "Source/BuildMacros.h"
#include "Source/Locations.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace launchlint {

static StringRef prefixOf(MacroOwner Owner) {
  constexpr llvm::StringLiteral Prefixes[] = {
      DeviceMacroPrefix, "__LAUNCHLINT_CUDA_", "__LAUNCHLINT_HOST_"};
  return Prefixes[llvm::to_underlying(Owner)];
}

std::string BuildMacro::flag() const {
  std::string Carrier = (prefixOf(Owner) + Name).str();
  return Value ? "-D" + Carrier + "=" + *Value : "-U" + Carrier;
}

static SmallVector<StringRef> namesOf(MacroOwner Owner,
                                      const Preprocessor &PP) {
  SmallVector<StringRef> Names;
  for (const auto &[Text, IsUndef] : PP.getPreprocessorOpts().Macros)
    if (StringRef Name = StringRef(Text).split('=').first;
        Name.consume_front(prefixOf(Owner)))
      Names.push_back(Name);
  return Names;
}

/// Whether a header was found in the toolkit, in a copy of Thrust, CUB or
/// libcu++ that the project brings, or among the system's own.
static bool isWrittenForClang(StringRef Path, bool IsSystem,
                              const Preprocessor &PP) {
  if (IsSystem &&
      (Path.contains("/include/c++/") || Path.contains("/usr/include/") ||
       Path.contains("/lib/clang/")))
    return true;
  for (const DirectoryLookup &Searched :
       PP.getHeaderSearchInfo().search_dir_range()) {
    StringRef Below = Path;
    if (!Below.consume_front(Searched.getName()) || !Below.consume_front("/"))
      continue;
    auto Has = [&](const Twine &Name) {
      return PP.getFileManager().getVirtualFileSystem().exists(
          Searched.getName() + "/" + Name);
    };
    StringRef Folder = Below.split('/').first;
    if (IsSystem && (Has("driver_types.h") || Has("crt/host_defines.h")))
      return true;
    for (StringRef Mark : {"thrust/version.h", "cub/version.cuh",
                           "cuda/std/version", "nv/target"})
      if (Folder == Mark.split('/').first && Has(Mark))
        return true;
  }
  return false;
}

/// The last owner whose real macros a file can take.
static MacroOwner reachOf(FileID File, const Preprocessor &PP) {
  const SourceManager &SM = PP.getSourceManager();
  OptionalFileEntryRef Entry = SM.getFileEntryRefForID(File);
  if (!Entry)
    return MacroOwner::Device;
  if (File == SM.getMainFileID())
    return MacroOwner::HostCompiler;
  bool IsSystem =
      SrcMgr::isSystem(SM.getSLocEntry(File).getFile().getFileCharacteristic());
  if (isWrittenForClang(Entry->getName(), IsSystem, PP))
    return MacroOwner::Device;
  if (IsSystem)
    return MacroOwner::CudaCompiler;
  // A header that takes GCC's spelling of a function's name apart would fail on
  // Clang's.
  StringRef Text = SM.getBufferDataOrNone(File).value_or("");
  return Text.contains("[with ") && Text.contains("__PRETTY_FUNCTION__")
             ? MacroOwner::CudaCompiler
             : MacroOwner::HostCompiler;
}

bool dependsOnBuildMacros(FileID File, MacroOwner Owner, Preprocessor &PP) {
  if (reachOf(File, PP) < Owner)
    return false;
  StringRef Text = PP.getSourceManager().getBufferDataOrNone(File).value_or("");
  return llvm::any_of(namesOf(Owner, PP),
                      [&](StringRef Name) { return Text.contains(Name); });
}

namespace {

class MacroSwitch : public PPCallbacks {
public:
  MacroSwitch(Preprocessor &PP, ClangView Except)
      : PP(PP), SM(PP.getSourceManager()), Except(std::move(Except)) {}

  void FileChanged(SourceLocation Loc, FileChangeReason Reason,
                   SrcMgr::CharacteristicKind, FileID) override {
    FileID File = SM.getFileID(Loc);
    // The main file is entered before the flags are read, and again after them.
    if ((Reason != EnterFile && Reason != ExitFile) ||
        (Reason == EnterFile && File == SM.getMainFileID()) ||
        !SM.getFileEntryRefForID(File))
      return;
    auto [Known, IsNew] = Reaches.try_emplace(File);
    if (IsNew)
      Known->second =
          !Except.Headers.empty() &&
                  llvm::is_contained(Except.Headers, pathOf(File, SM))
              ? MacroOwner::Device
              : std::min(reachOf(File, PP), Except.RealUpTo);
    MacroOwner Reach = Known->second;
    if (!Current && PP.getLangOpts().CUDAIsDevice)
      set(MacroOwner::Device, /*ToReal=*/true, Loc);
    for (MacroOwner Owner :
         {MacroOwner::CudaCompiler, MacroOwner::HostCompiler})
      if (!Current || (Owner <= Reach) != (Owner <= *Current))
        set(Owner, Owner <= Reach, Loc);
    Current = Reach;
  }

private:
  bool isClangs(const MacroInfo &Macro) const {
    return Macro.isBuiltinMacro() ||
           SM.isWrittenInBuiltinFile(Macro.getDefinitionLoc());
  }

  MacroInfo *valueInClang(const IdentifierInfo &Name) const {
    MacroDirective *First = PP.getLocalMacroDirectiveHistory(&Name);
    while (First && First->getPrevious())
      First = First->getPrevious();
    auto *Defined = dyn_cast_or_null<DefMacroDirective>(First);
    return Defined && isClangs(*Defined->getInfo()) ? Defined->getInfo()
                                                    : nullptr;
  }

  void define(IdentifierInfo *Name, MacroInfo *Wanted, SourceLocation Loc) {
    if (Wanted == PP.getMacroInfo(Name))
      return;
    if (Wanted)
      PP.appendDefMacroDirective(Name, Wanted, Loc);
    else
      PP.appendMacroDirective(Name, new (PP.getPreprocessorAllocator())
                                        UndefMacroDirective(Loc));
  }

  void set(MacroOwner Owner, bool ToReal, SourceLocation Loc) {
    for (StringRef Text : namesOf(Owner, PP)) {
      IdentifierInfo *Name = PP.getIdentifierInfo(Text);
      IdentifierInfo *Carrier =
          PP.getIdentifierInfo((prefixOf(Owner) + Text).str());
      // The project may define what its compiler lacks, as __has_feature.
      if (MacroInfo *Now = PP.getMacroInfo(Name);
          Now && !isClangs(*Now) && !PP.getMacroInfo(Carrier))
        define(Carrier, Now, Loc);
      define(Name, ToReal ? PP.getMacroInfo(Carrier) : valueInClang(*Name),
             Loc);
    }
  }

  Preprocessor &PP;
  const SourceManager &SM;
  ClangView Except;
  llvm::DenseMap<FileID, MacroOwner> Reaches;
  std::optional<MacroOwner> Current;
};

} // namespace

void showBuildMacros(Preprocessor &PP, ClangView Except) {
  const auto &Macros = PP.getPreprocessorOpts().Macros;
  if (llvm::is_contained(llvm::make_first_range(Macros), "LAUNCHLINT_AS_CLANG"))
    Except.RealUpTo = MacroOwner::Device;
  if (llvm::any_of(Macros, [](const auto &Macro) {
        return StringRef(Macro.first).starts_with(OwnMacroPrefix);
      }))
    PP.addPPCallbacks(std::make_unique<MacroSwitch>(PP, std::move(Except)));
}

static std::string macroFor(MemoryMode Mode) {
  constexpr llvm::StringLiteral Names[] = {"SEPARATE", "PINNED_HEAP",
                                           "MANAGED_HEAP", "UNIFIED"};
  return (OwnMacroPrefix + "MEMORY_" + Names[llvm::to_underlying(Mode)]).str();
}

std::string flagFor(MemoryMode Mode) { return "-D" + macroFor(Mode); }

void applyMemoryMode(Preprocessor &PP, Settings &Options) {
  if (PP.isMacroDefined(macroFor(MemoryMode::PinnedHeap)))
    Options.Heap = MemorySpace::Pinned;
  if (PP.isMacroDefined(macroFor(MemoryMode::ManagedHeap)))
    Options.Heap = MemorySpace::Managed;
  if (PP.isMacroDefined(macroFor(MemoryMode::Unified)))
    Options.PageableMemoryAccess = true;
}

} // namespace launchlint
