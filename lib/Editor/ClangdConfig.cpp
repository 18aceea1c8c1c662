//===- ClangdConfig.cpp - The compile flags in clangd's settings ----------===//
//
// clangd reports the faults in these files, so what cannot be read is skipped.
//
//===----------------------------------------------------------------------===//

#include "Editor/ClangdConfig.h"
#include "Commands/Paths.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"

using namespace llvm;

namespace launchlint {

/// The values of one YAML document, by keys such as "If.PathMatch".
using Fragment = StringMap<std::vector<std::string>>;

static void flatten(yaml::Node *Node, const std::string &Key, Fragment &Into) {
  SmallString<128> Storage;
  if (auto *Scalar = dyn_cast_or_null<yaml::ScalarNode>(Node))
    Into[Key].emplace_back(Scalar->getValue(Storage));
  if (auto *List = dyn_cast_or_null<yaml::SequenceNode>(Node))
    for (yaml::Node &Item : *List)
      flatten(&Item, Key, Into);
  if (auto *Map = dyn_cast_or_null<yaml::MappingNode>(Node))
    for (yaml::KeyValueNode &Pair : *Map)
      if (auto *Name = dyn_cast_or_null<yaml::ScalarNode>(Pair.getKey()))
        flatten(Pair.getValue(),
                Key + (Key.empty() ? "" : ".") + Name->getValue(Storage).str(),
                Into);
}

bool ClangdConfig::removes(StringRef Flag) const {
  return any_of(Remove, [&](StringRef Pattern) {
    // The name of an option stands for it with any value.
    return Pattern.consume_back("*") || is_contained({"-I", "-D"}, Pattern)
               ? Flag.starts_with(Pattern)
               : Flag == Pattern || Flag.split('=').first == Pattern.rtrim('=');
  });
}

/// Folder is that of a project's file, and empty for the user's.
static void apply(Fragment &Values, StringRef Folder, StringRef File,
                  ClangdConfig &Config) {
  StringRef Path =
      Folder.empty() ? File : File.drop_front(Folder.size()).ltrim('/');
  auto Matches = [&](const std::string &Pattern) {
    return Regex("^(" + Pattern + ")$").match(Path);
  };
  if (any_of(Values["If.PathExclude"], Matches) ||
      (Values.contains("If.PathMatch") &&
       none_of(Values["If.PathMatch"], Matches)))
    return;
  ClangdConfig Own{{}, Values["CompileFlags.Remove"]};
  erase_if(Config.Add, [&](StringRef Flag) { return Own.removes(Flag); });
  append_range(Config.Remove, Own.Remove);
  append_range(Config.Add, Values["CompileFlags.Add"]);
  for (const std::string &Place : Values["CompileFlags.CompilationDatabase"])
    Config.Database = Place == "Ancestors" ? ""
                      : Place == "None"    ? Place
                                           : absolutePath(Folder, Place);
}

static void readSettings(const std::string &Path, StringRef Folder,
                         StringRef File, ClangdConfig &Config) {
  if (!sys::fs::is_regular_file(Path))
    return;
  std::string Text = expectedToOptional(readText(Path)).value_or("");
  SourceMgr Sources;
  Sources.setDiagHandler([](const SMDiagnostic &, void *) {});
  yaml::Stream Documents(Text, Sources);
  for (yaml::Document &Next : Documents) {
    Fragment Values;
    flatten(Next.getRoot(), "", Values);
    if (Documents.failed())
      return;
    apply(Values, Folder, File, Config);
  }
}

ClangdConfig readClangdConfig(StringRef File) {
  SmallVector<StringRef> Folders;
  for (StringRef Folder = sys::path::parent_path(File); !Folder.empty();
       Folder = sys::path::parent_path(Folder))
    Folders.push_back(Folder);
  ClangdConfig Config;
  for (StringRef Folder : reverse(Folders))
    readSettings(absolutePath(Folder, ".clangd"), Folder, File, Config);
  if (SmallString<128> Home; sys::path::user_config_directory(Home))
    readSettings(absolutePath(Home, "clangd/config.yaml"), "", File, Config);
  return Config;
}

} // namespace launchlint
