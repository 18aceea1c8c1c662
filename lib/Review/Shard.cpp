//===- Shard.cpp - One machine's part of a run ----------------------------===//
//
// The JSON around the data is stable across releases. The data is not, so
// shards are merged by the release that made them.
//
//===----------------------------------------------------------------------===//

#include "Review/Shard.h"
#include "Config/Configuration.h"
#include "Finding/SourceFiles.h"
#include "Report/Paths.h"
#include "Review/Rebase.h"
#include "Review/Storage.h"
#include "Support/Archive.h"
#include "Support/BuildInfo.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/xxhash.h"
#include <set>

using namespace llvm;

namespace launchlint {

static constexpr unsigned ShardVersion = 1;

Expected<ShardNumber> parseShardNumber(StringRef Text) {
  ShardNumber Number;
  auto [Index, Count] = Text.split('/');
  if (Index.trim().getAsInteger(10, Number.Index) ||
      Count.trim().getAsInteger(10, Number.Count) || Number.Index < 1 ||
      Number.Index > Number.Count)
    return createStringError("--shard takes I/N with I from 1 to N, not '" +
                             Text + "'");
  return Number;
}

static std::string nameOf(ShardNumber Number) {
  return utostr(Number.Index) + "/" + utostr(Number.Count);
}

Shard makeShard(ShardNumber Number, ArrayRef<Job> Jobs, StringRef Root,
                const JobRequest &Request, const RunOptions &Run) {
  Shard Part{Number, Root.str(), Request};
  if (!Request.BuildDirectory.empty())
    Part.Request.BuildDirectory = resolvePath(Request.BuildDirectory);
  for (const auto &[Position, Work] : enumerate(Jobs)) {
    Part.Project.push_back(relativeTo(Root, Work.File).str());
    if (Number.takes(Position))
      Part.Jobs.push_back(Work);
  }
  Part.Units = analyzeJobs(Part.Jobs, Run);

  std::set<std::string> SettingsFiles;
  for (const UnitResult &Unit : Part.Units) {
    for (const auto &Input : Unit.Inputs)
      if (!Part.Sources.count(Input.first))
        if (std::optional<std::string> Text = readFile(Input.first))
          Part.Sources[Input.first] = std::move(*Text);
    if (auto Config = expectedToStdOptional(loadConfiguration(Unit.File, {})))
      for (const std::string &File : Config->Files)
        if (relativeTo(Root, File) != File)
          SettingsFiles.insert(File);
  }
  Part.SettingsFiles.assign(SettingsFiles.begin(), SettingsFiles.end());
  return Part;
}

static std::string checksum(StringRef Bytes) {
  return utohexstr(xxh3_64bits(Bytes), /*LowerCase=*/true);
}

std::string printShard(const Shard &Part) {
  std::string Bytes = toBytes(Part);
  std::string Text;
  raw_string_ostream OS(Text);
  json::OStream J(OS, 2);
  J.object([&] {
    J.attribute("format", "launchlint-shard");
    J.attribute("version", ShardVersion);
    J.attribute("release", LAUNCHLINT_VERSION);
    J.attribute("shard", nameOf(Part.Number));
    J.attribute("checksum", checksum(Bytes));
    J.attribute("data", encodeBase64(Bytes));
  });
  return Text + "\n";
}

Expected<Shard> parseShard(StringRef Bytes, StringRef Name) {
  Expected<json::Object> Top = parseStored(Bytes, Name, "shard", ShardVersion);
  if (!Top)
    return Top.takeError();
  if (StringRef Release = Top->getString("release").value_or("?");
      Release != LAUNCHLINT_VERSION)
    return createStringError(Name + ": made by launchlint " + Release +
                             ", but this is " LAUNCHLINT_VERSION
                             "; use one release for the shards and the merge");
  std::vector<char> Decoded;
  StringRef Encoded = Top->getString("data").value_or("");
  std::optional<Shard> Part;
  if (isASCII(Encoded) && !errorToBool(decodeBase64(Encoded, Decoded))) {
    StringRef Data(Decoded.data(), Decoded.size());
    if (Top->getString("checksum") == checksum(Data))
      Part = fromBytes<Shard>(Data);
  }
  if (!Part || Part->Jobs.size() != Part->Units.size() ||
      errorToBool(parseShardNumber(nameOf(Part->Number)).takeError()))
    return createStringError(Name + ": the shard is damaged; make it again");
  return std::move(*Part);
}

static Error checkOneRun(ArrayRef<Shard> Parts) {
  const Shard &First = Parts.front();
  for (const auto &[Position, Part] : enumerate(Parts)) {
    std::string Pair =
        "the shards " + nameOf(First.Number) + " and " + nameOf(Part.Number);
    if (Part.Number.Count != First.Number.Count ||
        Part.Project != First.Project)
      return createStringError(Pair + " divide different runs");
    if (Part.Request.Overrides != First.Request.Overrides)
      return createStringError(Pair + " were made with different options");
    if (Position && Part.Number.Index == Parts[Position - 1].Number.Index)
      return createStringError("shard " + nameOf(Part.Number) +
                               " is given twice");
  }
  unsigned Missing = 1;
  while (Missing <= Parts.size() && Parts[Missing - 1].Number.Index == Missing)
    ++Missing;
  if (Missing <= First.Number.Count)
    return createStringError("shard " + nameOf({Missing, First.Number.Count}) +
                             " is missing; merge needs them all");
  return Error::success();
}

static Error checkCheckout(const Shard &Part) {
  for (const std::string &File : Part.SettingsFiles)
    if (!sys::fs::exists(File))
      return createStringError("'" + File +
                               "' is missing; merge in a checkout of the "
                               "commit that the shards analysed");
  // Generated files may differ between machines, and the shard has its own.
  const std::string &Build = Part.Request.BuildDirectory;
  for (const auto &[File, Text] : Part.Sources)
    if (relativeTo(Part.Root, File) != File &&
        (Build == Part.Root || relativeTo(Build, File) == File) &&
        readFile(File).value_or(Text) != Text)
      return createStringError("'" + File + "' differs from what shard " +
                               nameOf(Part.Number) +
                               " analysed; merge in a checkout of that commit");
  return Error::success();
}

Expected<Shard> mergeShards(std::vector<Shard> Parts, StringRef Root) {
  if (Parts.empty())
    return createStringError("merge needs the files that --shard wrote");
  sort(Parts, [](const Shard &A, const Shard &B) {
    return A.Number.Index < B.Number.Index;
  });
  for (Shard &Part : Parts)
    rebase(Part, Root);
  if (Error Problem = checkOneRun(Parts))
    return Problem;

  Shard Whole{{1, 1}, Root.str(), Parts.front().Request, Parts.front().Project};
  for (Shard &Part : Parts) {
    if (Error Problem = checkCheckout(Part))
      return Problem;
    Whole.Sources.merge(Part.Sources);
  }
  for (size_t Position = 0; Position < Whole.Project.size(); ++Position) {
    Shard &Part = Parts[Position % Parts.size()];
    size_t Slot = Position / Parts.size();
    if (Slot >= Part.Jobs.size())
      return createStringError("shard " + nameOf(Part.Number) + " lacks '" +
                               Whole.Project[Position] + "'; make it again");
    Whole.Jobs.push_back(std::move(Part.Jobs[Slot]));
    Whole.Units.push_back(std::move(Part.Units[Slot]));
  }
  return Whole;
}

} // namespace launchlint
