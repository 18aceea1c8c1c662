//===- Merge.cpp - The merge command --------------------------------------===//
//
// It joins the shards of a run and reports as the single run would have.
// Options that the shards were given still hold; merge's own come after them.
//
//===----------------------------------------------------------------------===//

#include "Commands.h"
#include "Config/Text.h"
#include "Review.h"
#include "Review/Shard.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace launchlint {

ExitStatus runMerge(const Invocation &Call) {
  if (Error Problem = checkReviewOptions(/*IsShard=*/false))
    return fail(std::move(Problem));
  std::vector<Shard> Parts;
  for (const std::string &File : Call.Request.Files) {
    Expected<std::string> Bytes = readWholeFile(File, "the shard");
    if (!Bytes)
      return fail(Bytes.takeError());
    if (Error Problem = parseShard(*Bytes, File).moveInto(Parts.emplace_back()))
      return fail(std::move(Problem));
  }

  // Outside a checkout of the project, the shards' own may still be there.
  std::string Root = chooseRoot({});
  if (!Parts.empty() && sys::fs::is_directory(Parts.front().Root) &&
      none_of(Parts.front().Project, [&](const std::string &File) {
        return sys::fs::exists(Root + "/" + File);
      }))
    Root = Parts.front().Root;
  Expected<Shard> Whole = mergeShards(std::move(Parts), Root);
  if (!Whole)
    return fail(Whole.takeError());

  Invocation Original{Whole->Request, Call.Run};
  append_range(Original.Request.Overrides, Call.Request.Overrides);
  auto Read = [&](StringRef Path) {
    std::optional<std::string> Text = readFile(Path);
    if (auto Found = Whole->Sources.find(Path.str());
        !Text && Found != Whole->Sources.end())
      Text = Found->second;
    return Text;
  };
  return review(Original,
                {Root, std::move(Whole->Jobs), std::move(Whole->Units), Read});
}

} // namespace launchlint
