//===- Batch.cpp - One pass over files that begin alike -------------------===//
//
// A batch hands back its results together, so it is kept short: progress is
// then seen, and a run that is stopped loses little.
//
//===----------------------------------------------------------------------===//

#include "Run/Batch.h"
#include "Run/Cache.h"
#include "Support/Archive.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace launchlint {

PassOutcome PassOutcome::of(Expected<std::string> Result, const Workers &Pool) {
  if (!Result)
    return {"", toString(Result.takeError()), Pool.timeTaken()};
  return {std::move(*Result), "", Pool.timeTaken()};
}

std::vector<StartGroup> planBatches(ArrayRef<const Job *> Jobs,
                                    ArrayRef<const Starts *> Files,
                                    unsigned Parallelism) {
  constexpr size_t Shortest = 4, Longest = 24;
  std::map<std::string, std::vector<size_t>> Alike;
  for (auto [Index, Work] : enumerate(Jobs))
    Alike[Cache::keyOf("batch", Work->ClangFlags, Work->IsCuda,
                       Work->hasNvccDialect(), Work->Options.DescribeKernels,
                       sys::path::extension(Work->File).str())]
        .push_back(Index);

  std::vector<StartGroup> Batches;
  for (const std::vector<size_t> &Indices : make_second_range(Alike)) {
    std::vector<const Starts *> Theirs;
    for (size_t Index : Indices)
      Theirs.push_back(Files[Index]);
    for (const StartGroup &Group : planStarts(Theirs)) {
      size_t Size = Group.Members.size(), First = Batches.size();
      // The workers are shared out among the groups by their sizes.
      size_t Share = divideNearest(Parallelism * Size, Jobs.size());
      size_t Count = std::max(std::min(Share, Size / Shortest),
                              static_cast<size_t>(divideCeil(Size, Longest)));
      Batches.resize(First + Count, {Group.Headers, {}});
      // Neighbours tend to cost the same, so they are dealt out.
      for (auto [Place, Member] : enumerate(Group.Members))
        Batches[First + (Place % Count)].Members.push_back(Indices[Member]);
    }
  }
  return Batches;
}

void addBatch(Workers &Pool, std::vector<PassInput> Inputs, PassOptions How,
              const FileOverlay &Overlay,
              unique_function<void(std::vector<PassOutcome>)> Done) {
  auto Run = [&Pool, &Overlay, Inputs = std::move(Inputs),
              How = std::move(How)]() mutable {
    bool IsCopy = false;
    auto Choose = [&]() -> PassInput {
      std::vector<PassOutcome> Outcomes;
      for (PassInput &Next : Inputs) {
        std::optional<Expected<std::string>> Result = Pool.branch();
        if ((IsCopy = !Result))
          return std::move(Next);
        Outcomes.push_back(PassOutcome::of(std::move(*Result), Pool));
      }
      Pool.endTask(toBytes(Outcomes));
    };
    How.Choose = Choose;
    PassResult Result = runPass({Inputs.front().Work}, How, Overlay);
    return IsCopy ? toBytes(Result) : toBytes(std::vector<PassOutcome>());
  };
  Pool.add(std::move(Run),
           [Done = std::move(Done)](Expected<std::string> Bytes) mutable {
             Done(fromBytes<std::vector<PassOutcome>>(
                      expectedToOptional(std::move(Bytes)).value_or(""))
                      .value_or(std::vector<PassOutcome>()));
           });
}

} // namespace launchlint
