//===- Baseline.cpp - Findings that a project has accepted for now --------===//
//
// Entries of checks that this release does not know are kept, so that releases
// can share a baseline. For the same reason an origin is optional.
//
//===----------------------------------------------------------------------===//

#include "Review/Baseline.h"
#include "Config/Text.h"
#include "Review/Storage.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace launchlint {

static constexpr StringLiteral Kind = "baseline";
static constexpr unsigned BaselineVersion = 1;

static constexpr std::pair<StringLiteral, std::string Identity::*> Members[] = {
    {"file", &Identity::File},
    {"function", &Identity::Function},
    {"check", &Identity::Check},
    {"subject", &Identity::Subject},
    {"code", &Identity::Code}};

static constexpr std::pair<StringLiteral, std::string CodePlace::*>
    OriginMembers[] = {{"originFile", &CodePlace::File},
                       {"originFunction", &CodePlace::Function},
                       {"originCode", &CodePlace::Code}};

Expected<std::vector<Identity>> parseBaseline(StringRef Bytes, StringRef Name) {
  Expected<json::Object> Top = parseStored(Bytes, Name, Kind, BaselineVersion);
  if (!Top)
    return Top.takeError();
  const json::Array *Findings = Top->getArray("findings");
  if (!Findings)
    return createStringError(Name + ": the baseline lacks the list 'findings'");
  std::vector<Identity> Entries;
  for (const json::Value &Item : *Findings) {
    Identity &Entry = Entries.emplace_back();
    for (const auto &[Key, Member] : Members) {
      const json::Object *Fields = Item.getAsObject();
      std::optional<StringRef> Text =
          Fields ? Fields->getString(Key) : std::nullopt;
      if (!Text)
        return createStringError(Name + ": entry " + Twine(Entries.size()) +
                                 " lacks the string '" + Key + "'");
      Entry.*Member = Text->str();
    }
    for (const auto &[Key, Member] : OriginMembers)
      Entry.Origin.*Member = Item.getAsObject()->getString(Key).value_or("");
  }
  return Entries;
}

Expected<std::vector<Identity>> readBaseline(StringRef Path) {
  Expected<std::string> Bytes = readWholeFile(Path, "the baseline");
  if (!Bytes)
    return createStringError(toString(Bytes.takeError()) +
                             "; --write-baseline makes one");
  return parseBaseline(*Bytes, Path);
}

Error writeBaseline(StringRef Path, std::vector<Identity> Entries) {
  std::string Old;
  if (sys::fs::is_regular_file(Path))
    if (Error Problem = readWholeFile(Path, "the baseline").moveInto(Old))
      return Problem;
  // A damaged baseline may be replaced, as after a merge conflict.
  if (std::string Text = decodeText(Old);
      !StringRef(Text).trim().empty() &&
      !StringRef(Text).contains("\"launchlint-baseline\""))
    return createStringError("'" + Path +
                             "' is not a baseline, so it is left alone; name "
                             "another file or remove it");

  sort(Entries,
       [](const Identity &A, const Identity &B) { return A.key() < B.key(); });
  StringRef LineEnd = StringRef(Old).contains("\r\n") ? "\r\n" : "\n";
  std::string Text;
  raw_string_ostream OS(Text);
  OS << '{' << LineEnd << R"(  "format": "launchlint-baseline",)" << LineEnd
     << R"(  "version": )" << BaselineVersion << ',' << LineEnd
     << R"(  "findings": [)";
  ListSeparator BetweenEntries(",");
  for (const Identity &Entry : Entries) {
    OS << BetweenEntries << LineEnd << "    {";
    ListSeparator BetweenMembers;
    for (const auto &[Key, Member] : Members)
      OS << BetweenMembers << '"' << Key
         << "\": " << json::Value(Entry.*Member);
    for (const auto &[Key, Member] : OriginMembers)
      if (!Entry.Origin.File.empty())
        OS << BetweenMembers << '"' << Key
           << "\": " << json::Value(Entry.Origin.*Member);
    OS << '}';
  }
  OS << LineEnd << "  ]" << LineEnd << '}' << LineEnd;
  return Text == Old ? Error::success() : writeAtomically(Path, Text);
}

} // namespace launchlint
