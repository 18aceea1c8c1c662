//===- Novelty.cpp - Tells new findings from old ones ---------------------===//
//
// An entry that this run could not have confirmed is neither stale nor free to
// match a finding in another file.
//
//===----------------------------------------------------------------------===//

#include "Review/Novelty.h"
#include "Config/Text.h"
#include "Finding/Policy.h"
#include "Report/Paths.h"
#include "Review/FormerNames.h"

using namespace llvm;

namespace launchlint {

std::vector<Identity> identifyAll(ArrayRef<Finding> Findings,
                                  SourceFiles &Files, StringRef Root) {
  Identifier Names(Files);
  std::vector<Identity> Result;
  for (const Finding &F : Findings) {
    Identity Whole = Names.identify(checkInfo(F.Id).Name, F.Subject, F.Where,
                                    relativeTo(Root, F.Where.File));
    if (F.Instances.empty())
      Result.push_back(Whole);
    for (const std::string &Instance : F.Instances)
      Result.emplace_back(Whole).Subject += " as " + toUtf8(Instance);
  }
  return Result;
}

std::vector<Identity> identifyAtBase(std::vector<Finding> Findings,
                                     const Change &Changed,
                                     ArrayRef<SettingOverride> Overrides,
                                     StringRef Root) {
  SourceFiles Files([&](StringRef Path) {
    auto Found = Changed.Base.find(Path.str());
    return Found == Changed.Base.end() ? readFile(Path) : Found->second;
  });
  // The change may be the one that mends the settings.
  consumeError(PolicyFilter(Files, Overrides, Changed.Base).apply(Findings));

  StringMap<StringRef> NewNames;
  for (const auto &[New, Old] : Changed.OldNames)
    NewNames[Old] = New;
  for (Finding &F : Findings)
    if (StringRef New = NewNames.lookup(F.Where.File); !New.empty())
      F.Where.File = New;
  // One finding may have been reached under both of its file's names.
  sortAndDeduplicate(Findings);
  return identifyAll(Findings, Files, Root);
}

namespace {
enum class Age : uint8_t { AtBase, InBaseline, New };
} // namespace

/// Ages is in the order of identifyAll.
static void dropOld(std::vector<Finding> &Findings, ArrayRef<Age> Ages,
                    Report &Outcome) {
  std::vector<Finding> New;
  for (Finding &F : Findings) {
    ArrayRef<Age> Own =
        Ages.take_front(std::max<size_t>(F.Instances.size(), 1));
    Ages = Ages.drop_front(Own.size());
    if (!is_contained(Own, Age::New)) {
      ++(is_contained(Own, Age::InBaseline) ? Outcome.InBaseline
                                            : Outcome.Preexisting);
      continue;
    }
    if (!all_equal(Own))
      for (const auto &[Instance, Its] : zip(F.Instances, Own))
        if (Its == Age::New)
          F.Notes.push_back(
              {F.Where, "the instantiation for '" + Instance + "' is new"});
    New.push_back(std::move(F));
  }
  Findings = std::move(New);
}

/// Lets the unused entries match new findings under their former names.
static void matchFormerNames(ArrayRef<Finding> Findings, ArrayRef<Identity> Now,
                             Identifier Names, StringRef Root,
                             MutableArrayRef<Age> Ages,
                             std::vector<Identity> &Unused,
                             std::vector<Identity> &Live) {
  std::vector<bool> Used(Unused.size());
  for (Likeness Wanted :
       {Likeness::SameStatement, Likeness::SameFunction, Likeness::Shared}) {
    size_t Next = 0;
    for (const Finding &F : Findings) {
      size_t I =
          std::exchange(Next, Next + std::max<size_t>(F.Instances.size(), 1));
      if (Unused.empty() || (Ages[I] != Age::New && Wanted != Likeness::Shared))
        continue;
      Identity AtLaunch = F.Launch.isValid()
                              ? Names.identify("", "", F.Launch,
                                               relativeTo(Root, F.Launch.File))
                              : Identity();
      for (auto [Index, Entry] : enumerate(Unused))
        if ((Wanted == Likeness::Shared ||
             (Ages[I] == Age::New && !Used[Index])) &&
            likenessOf(Entry, Now[I], AtLaunch) == Wanted) {
          Used[Index] = true;
          Ages[I] = std::min(Ages[I], Age::InBaseline);
        }
    }
  }
  for (auto &&[IsUsed, Entry] : zip(Used, std::exchange(Unused, {})))
    (IsUsed ? Live : Unused).push_back(std::move(Entry));
}

std::vector<Identity> keepNew(std::vector<Finding> &Findings,
                              const KnownFindings &Known, SourceFiles &Files,
                              Report &Outcome) {
  if (Known.AtBase.empty() && Known.Baseline.empty())
    return {};
  std::vector<Identity> Now = identifyAll(Findings, Files, Outcome.Root);
  auto AtBase =
      matchIdentities(Known.AtBase, Now, [](const Identity &) { return true; });

  std::vector<Identity> Unused = Known.Baseline;
  std::vector<Identity> Live;
  std::vector<Age> Ages(Now.size(), Age::New);
  for (bool WasAtBase : {true, false}) {
    std::vector<size_t> Positions;
    std::vector<Identity> Group;
    for (size_t I = 0; I < Now.size(); ++I)
      if (AtBase[I].has_value() == WasAtBase) {
        Positions.push_back(I);
        Group.push_back(Now[I]);
      }
    std::vector<bool> Used(Unused.size());
    for (const auto &[I, Entry] :
         zip(Positions, matchIdentities(Unused, Group, Known.IsInSight))) {
      if (Entry)
        Used[*Entry] = true;
      if (WasAtBase || Entry)
        Ages[I] = WasAtBase ? Age::AtBase : Age::InBaseline;
    }
    for (auto &&[IsUsed, Entry] : zip(Used, std::exchange(Unused, {})))
      (IsUsed ? Live : Unused).push_back(std::move(Entry));
  }
  matchFormerNames(Findings, Now, Identifier(Files), Outcome.Root, Ages, Unused,
                   Live);
  for (Identity &Entry : Unused)
    (Known.IsInSight(Entry) ? Outcome.Stale : Live).push_back(std::move(Entry));
  dropOld(Findings, Ages, Outcome);
  return Live;
}

} // namespace launchlint
