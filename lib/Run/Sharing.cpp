//===- Sharing.cpp - Passes over files that begin alike -------------------===//
//
// A trunk has all the jobs from its parent. What a file's earlier pass has
// found may be newer than the trunk, so that is sent to it.
//
//===----------------------------------------------------------------------===//

#include "Run/Sharing.h"
#include "Run/Cache.h"
#include "Support/Archive.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace launchlint {

std::vector<StartGroup> planGroups(ArrayRef<const Job *> Jobs,
                                   ArrayRef<const Starts *> Files) {
  std::map<std::string, std::vector<size_t>> Alike;
  for (auto [Index, Work] : enumerate(Jobs))
    Alike[Cache::keyOf("group", Work->ClangFlags, Work->IsCuda,
                       Work->hasNvccDialect(), Work->Options.DescribeKernels,
                       sys::path::extension(Work->File).str())]
        .push_back(Index);

  std::vector<StartGroup> Groups;
  for (const std::vector<size_t> &Indices : make_second_range(Alike)) {
    std::vector<const Starts *> Theirs;
    for (size_t Index : Indices)
      Theirs.push_back(Files[Index]);
    for (StartGroup &Group : planStarts(Theirs)) {
      for (size_t &Member : Group.Members)
        Member = Indices[Member];
      Groups.push_back(std::move(Group));
    }
  }
  return Groups;
}

namespace {

struct SentInput {
  uint64_t Job = 0;
  UnitResult Unit;
  std::vector<DeviceError> Undecided;

  template <class Archive> void fields(Archive &A) { A(Job, Unit, Undecided); }
};

} // namespace

SharedParse::SharedParse(Workers &Pool, ArrayRef<Job> Jobs,
                         const StartGroup &Group, const FileOverlay &Overlay)
    : Pool(Pool), Jobs(Jobs), Description(Group.Headers.Leading.back()) {
  if (!Group.Headers.Libraries.empty())
    Description += ", with " + join(Group.Headers.Libraries, ", ");
  for (Pass Which : {Pass::Host, Pass::Device})
    Trunks[Which] = &Pool.addTrunk([&Pool, &Overlay, Jobs, Group, Which] {
      bool IsBranch = false;
      auto Choose = [&]() -> PassInput {
        SentInput Sent =
            fromBytes<SentInput>(Pool.awaitBranch()).value_or(SentInput());
        IsBranch = true;
        return {&Jobs[Sent.Job], std::move(Sent.Unit),
                std::move(Sent.Undecided)};
      };
      PassOptions How{Which};
      How.Start = Group.Headers;
      How.Choose = Choose;
      PassResult Result = runPass({&Jobs[Group.Members.front()]}, How, Overlay);
      return IsBranch ? toBytes(Result) : "";
    });
}

void SharedParse::add(const PassInput &Input, Pass Which,
                      Workers::Completion Done) {
  uint64_t Index = Input.Work - Jobs.data();
  Pool.addBranch(*Trunks[Which],
                 toBytes(SentInput{Index, Input.Unit, Input.Undecided}),
                 std::move(Done));
}

} // namespace launchlint
