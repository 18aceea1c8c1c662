//===- HeaderPlan.cpp - Which library headers to precompile together ------===//
//
// A set of headers saves its cost for each file that includes all of them,
// less what it costs to precompile. The set that saves most is grown one
// header at a time, its files are set aside, and the rest are planned likewise.
//
//===----------------------------------------------------------------------===//

#include "Project/Survey.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include <map>
#include <set>

using namespace llvm;

namespace launchlint {

unsigned costOfHeader(StringRef Name) {
  auto StartsWithOneOf = [&](std::initializer_list<StringRef> Prefixes) {
    return any_of(Prefixes, [&](StringRef P) { return Name.starts_with(P); });
  };
  if (StartsWithOneOf({"thrust/", "cub/"}))
    return 8;
  if (StartsWithOneOf({"cuda/", "cooperative_groups", "cuda_fp", "cuda_bf16",
                       "cublas_v2", "cublasLt", "curand_kernel", "mma.h"}))
    return 3;
  // The standard library's headers. Those for C are cheap.
  bool IsStandard =
      all_of(Name, [](char C) { return (C >= 'a' && C <= 'z') || C == '_'; });
  bool IsForC = Name.starts_with("c") &&
                !StartsWithOneOf({"chrono", "complex", "condition_", "cmath"});
  return IsStandard && !IsForC;
}

namespace {

struct SharedSet {
  std::set<StringRef> Names;
  std::vector<size_t> Users;
  int64_t Saving = 0;
};

} // namespace

static SharedSet growBestSet(ArrayRef<const Survey *> Files,
                             std::vector<size_t> Users) {
  // Precompiling costs about two parses.
  auto SavingOf = [](size_t Count, int64_t Cost) {
    return (static_cast<int64_t>(Count) - 2) * Cost;
  };
  SharedSet Best, Current{{}, std::move(Users)};
  int64_t Cost = 0;
  while (true) {
    std::map<StringRef, std::vector<size_t>> UsersOf;
    for (size_t File : Current.Users)
      for (const Survey::Include &Header : Files[File]->Includes)
        if (!Current.Names.count(Header.Name))
          UsersOf[Header.Name].push_back(File);
    StringRef Next;
    Current.Saving = 0;
    for (const auto &[Name, Having] : UsersOf)
      if (int64_t Saving = SavingOf(Having.size(), Cost + costOfHeader(Name));
          Saving > Current.Saving) {
        Current.Saving = Saving;
        Next = Name;
      }
    if (Next.empty())
      return Best;
    Current.Names.insert(Next);
    Current.Users = std::move(UsersOf[Next]);
    Cost += costOfHeader(Next);
    if (Current.Saving > Best.Saving)
      Best = Current;
  }
}

static HeaderChoice choiceFor(const Survey &File, const SharedSet &Set) {
  auto Last = find_if(reverse(File.Includes), [&](const Survey::Include &I) {
    return Set.Names.count(I.Name);
  });
  return {{Set.Names.begin(), Set.Names.end()},
          ArrayRef(File.Defined).take_front(Last->DefinedBefore),
          ArrayRef(File.Tested).take_front(Last->TestedBefore)};
}

std::vector<HeaderChoice> planHeaders(ArrayRef<const Survey *> Files,
                                      bool IsCuda) {
  // Each precompiled header for CUDA holds the runtime's headers again.
  const int64_t LeastSaving = IsCuda ? 16 : 4;
  std::vector<HeaderChoice> Choices(Files.size());
  std::vector<size_t> Left;
  append_range(Left, seq(Files.size()));
  while (true) {
    SharedSet Set = growBestSet(Files, Left);
    if (Set.Saving < LeastSaving)
      return Choices;
    for (size_t File : Set.Users)
      Choices[File] = choiceFor(*Files[File], Set);
    erase_if(Left, [&](size_t File) { return !Choices[File].Names.empty(); });
  }
}

} // namespace launchlint
