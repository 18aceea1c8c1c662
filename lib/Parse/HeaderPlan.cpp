//===- HeaderPlan.cpp - Which library headers to precompile together ------===//
//
// The plan is a tree. A layer of headers saves its cost for each file that
// includes all of them, less what it costs to precompile. The layer that saves
// most is chosen, its files are planned further on top of it, and the rest
// beside it.
//
//===----------------------------------------------------------------------===//

#include "Parse/Survey.h"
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
    return 20;
  if (StartsWithOneOf({"cuda/", "cooperative_groups"}))
    return 10;
  if (StartsWithOneOf({"cuda_fp", "cuda_bf16", "cublas_v2", "cublasLt",
                       "curand_kernel", "mma.h"}))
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
  int64_t Worth = INT64_MIN;
};

class Planner {
public:
  explicit Planner(ArrayRef<const Survey *> Files)
      : Choices(Files.size()), Files(Files) {}

  /// Adds layers for files that so far share the headers in Below.
  void plan(std::vector<size_t> Users, const std::set<StringRef> &Below) {
    constexpr size_t MaxLayers = 4;
    while (!Users.empty() && Choices[Users.front()].size() < MaxLayers) {
      SharedSet Set = bestSet(Users, Below);
      if (Set.Users.empty())
        return;
      for (size_t File : Set.Users)
        Choices[File].push_back(layerFor(*Files[File], Set));
      erase_if(Users,
               [&](size_t File) { return binary_search(Set.Users, File); });
      Set.Names.insert(Below.begin(), Below.end());
      plan(std::move(Set.Users), Set.Names);
    }
  }

  std::vector<HeaderChoice> Choices;

private:
  /// Headers that the same files include go together.
  SharedSet bestSet(ArrayRef<size_t> Users,
                    const std::set<StringRef> &Below) const {
    // Each layer takes a process to make, and slows its users a little.
    constexpr int64_t LeastSaving = 4;
    std::map<StringRef, std::vector<size_t>> UsersOf;
    for (size_t File : Users)
      for (const Survey::Include &Header : Files[File]->Includes)
        if (!Below.count(Header.Name))
          UsersOf[Header.Name].push_back(File);
    SharedSet Best;
    for (const auto &[Seed, Having] : UsersOf) {
      SharedSet Set{{}, Having};
      int64_t Cost = 0, Again = 0;
      for (const auto &[Name, Others] : UsersOf)
        if (std::includes(Others.begin(), Others.end(), Having.begin(),
                          Having.end())) {
          Set.Names.insert(Name);
          Cost += costOfHeader(Name);
          // Its other users will parse or precompile it once more.
          Again += Others.size() > Having.size() ? costOfHeader(Name) : 0;
        }
      // Precompiling costs about one and a half parses.
      int64_t Saving =
          ((2 * static_cast<int64_t>(Having.size())) - 3) * Cost / 2;
      Set.Worth = Saving - (3 * Again / 2);
      if (Saving >= LeastSaving && Set.Worth > Best.Worth)
        Best = std::move(Set);
    }
    return Best;
  }

  static HeaderLayer layerFor(const Survey &File, const SharedSet &Set) {
    auto Last = find_if(reverse(File.Includes), [&](const Survey::Include &I) {
      return Set.Names.count(I.Name);
    });
    return {{Set.Names.begin(), Set.Names.end()},
            ArrayRef(File.Defined).take_front(Last->DefinedBefore),
            ArrayRef(File.Tested).take_front(Last->TestedBefore)};
  }

  ArrayRef<const Survey *> Files;
};

} // namespace

std::vector<HeaderChoice> planHeaders(ArrayRef<const Survey *> Files) {
  std::vector<size_t> All;
  append_range(All, seq(Files.size()));
  Planner Tree(Files);
  Tree.plan(std::move(All), {});
  return std::move(Tree.Choices);
}

} // namespace launchlint
