//===- Database.cpp - Reads compile databases -----------------------------===//
//
// Clang's own reader is not used: it rejects a whole database for one unknown
// key or a path that is not UTF-8, and its errors give no place.
//
//===----------------------------------------------------------------------===//

#include "Commands/Database.h"
#include "Commands/CommandLine.h"
#include "Commands/Paths.h"
#include "Config/Text.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace launchlint {

constexpr StringLiteral DatabaseName = "compile_commands.json";

/// JSON must be UTF-8, but tools copy the bytes of paths as they are. Such a
/// text is read as Latin-1, and narrow gives each string its bytes back.
static std::string widen(StringRef Bytes) {
  std::string Text;
  for (const char &Byte : Bytes)
    Text += toUtf8(StringRef(&Byte, 1));
  return Text;
}

static void narrow(std::string &Text) {
  std::string Bytes;
  for (StringRef Rest = Text; !Rest.empty();) {
    const UTF8 *Next = Rest.bytes_begin();
    UTF32 Point = 0;
    // An escape such as \u20AC stands for no byte, and stays UTF-8.
    if (convertUTF8Sequence(&Next, Rest.bytes_end(), &Point,
                            strictConversion) != conversionOK ||
        Point > 0xFF) {
      Next = Rest.bytes_begin() + 1;
      Point = *Rest.bytes_begin();
    }
    Bytes += static_cast<char>(Point);
    Rest = Rest.drop_front(Next - Rest.bytes_begin());
  }
  Text = std::move(Bytes);
}

/// LLVM's parser recurses once for each level of nesting.
static bool isNestedTooDeeply(StringRef Text) {
  constexpr int MaxDepth = 64;
  int Depth = 0;
  bool Quoted = false;
  for (size_t I = 0; I < Text.size() && Depth <= MaxDepth; ++I) {
    char C = Text[I];
    if (C == '"')
      Quoted = !Quoted;
    else if (Quoted)
      I += C == '\\';
    else
      Depth += (C == '[' || C == '{') - (C == ']' || C == '}');
  }
  return Depth > MaxDepth;
}

static bool readEntry(const json::Value &Value, DatabaseEntry &Entry,
                      json::Path Place) {
  json::ObjectMapper Fields(Value, Place);
  std::string Command;
  if (!Fields || !Fields.map("directory", Entry.Directory) ||
      !Fields.map("file", Entry.File) ||
      !Fields.mapOptional("arguments", Entry.Arguments) ||
      !Fields.mapOptional("command", Command))
    return false;
  const json::Object &Object = *Value.getAsObject();
  if (!Object.get("arguments") && !Object.get("command")) {
    Place.report("expected \"arguments\" or \"command\"");
    return false;
  }
  if (Entry.Arguments.empty())
    Entry.Arguments = splitWords(Command);
  return true;
}

static bool compilesSource(const DatabaseEntry &Entry) {
  FileKind Kind = kindOfFile(Entry.File);
  if (Entry.Arguments.empty() || Kind == FileKind::Header)
    return false;
  if (Kind == FileKind::Other)
    return is_contained(Entry.Arguments, "-x") &&
           (is_contained(Entry.Arguments, "cu") ||
            is_contained(Entry.Arguments, "cuda"));
  bool IsStepOfNvcc =
      sys::path::filename(Entry.File).starts_with("tmpxft_") ||
      is_contained(Entry.Arguments, "-D__NVCC__") ||
      is_contained(Entry.Arguments, "-DCUDA_DOUBLE_MATH_FUNCTIONS");
  return !(IsStepOfNvcc && driverOf(Entry.Arguments) == Driver::Host) &&
         !is_contained(Entry.Arguments, "-cc1");
}

Expected<std::vector<DatabaseEntry>> parseDatabase(StringRef Text,
                                                   StringRef Path) {
  auto Invalid = [&](const Twine &Why) {
    return createStringError("'" + Path +
                             "' is not a compile database: " + Why);
  };
  if (Text.trim().empty())
    return Invalid("it is empty");
  if (isNestedTooDeeply(Text))
    return Invalid("it is nested too deeply");
  bool IsUtf8 = json::isUTF8(Text);
  std::string Json = IsUtf8 ? Text.str() : widen(Text);
  // Joining the pieces that 'clang -MJ' writes leaves a last comma.
  if (StringRef Body = StringRef(Json).rtrim();
      Body.consume_back("]") && Body.rtrim().ends_with(","))
    Json[Body.rtrim().size() - 1] = ' ';
  Expected<json::Value> Root = json::parse(Json);
  if (!Root)
    return Invalid("it is not JSON at line:column " +
                   toString(Root.takeError()));
  const json::Array *Items = Root->getAsArray();
  if (!Items)
    return Invalid("expected an array of commands");

  std::string Base = absolutePath("", sys::path::parent_path(Path));
  std::vector<DatabaseEntry> Entries;
  for (auto [Index, Item] : enumerate(*Items)) {
    DatabaseEntry Entry;
    json::Path::Root Place("entry");
    if (!readEntry(Item, Entry, json::Path(Place).index(Index)))
      return Invalid(toString(Place.getError()));
    if (!IsUtf8) {
      narrow(Entry.Directory);
      narrow(Entry.File);
      for_each(Entry.Arguments, narrow);
    }
    if (!compilesSource(Entry))
      continue;
    Entry.Directory = absolutePath(Base, Entry.Directory);
    Entry.File = canonicalPath(Entry.Directory, Entry.File);
    Entries.push_back(std::move(Entry));
  }
  return Entries;
}

Expected<std::vector<DatabaseEntry>> readDatabase(StringRef Path) {
  SmallString<256> File(Path);
  if (sys::fs::is_directory(File))
    sys::path::append(File, DatabaseName);
  if (!sys::fs::exists(File))
    return createStringError(
        "there is no " + DatabaseName + " in '" + Path +
        "'; configure with 'cmake -DCMAKE_EXPORT_COMPILE_COMMANDS=ON', or "
        "build with 'bear -- make'");
  Expected<std::string> Text = readText(File);
  if (!Text)
    return Text.takeError();
  return parseDatabase(*Text, File);
}

std::optional<DatabaseEntry>
borrowEntry(ArrayRef<DatabaseEntry> Database, const std::string &File,
            function_ref<bool(const DatabaseEntry &)> Fits) {
  const DatabaseEntry *Nearest = nearestTo(File, Database, Fits);
  if (!Nearest)
    return std::nullopt;
  DatabaseEntry Guess{Nearest->Directory, File, Nearest->Arguments};
  for (std::string &Word : Guess.Arguments)
    if (sys::path::filename(Word) == sys::path::filename(Nearest->File))
      Word = File;
  return Guess;
}

std::string findDatabase(StringRef Directory) {
  for (; !Directory.empty(); Directory = sys::path::parent_path(Directory))
    for (StringRef Below : {"", "build"}) {
      SmallString<256> File(Directory);
      sys::path::append(File, Below, DatabaseName);
      if (sys::fs::exists(File))
        return std::string(File);
    }
  return {};
}

} // namespace launchlint
