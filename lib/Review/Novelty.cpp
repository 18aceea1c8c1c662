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
#include "Review/Matching.h"

using namespace llvm;

namespace launchlint {

namespace {

enum class Age : uint8_t { AtBase, InBaseline, New };

/// One instance of a finding, with one of its origins.
struct Part {
  Identity Id;
  size_t Finding = 0;
  StringRef Instance;
  Location Origin;
  Age Is = Age::New;
  /// An entry of the baseline stands for it.
  bool HasEntry = false;
};

} // namespace

/// The origins of an instance follow one another.
static std::vector<Part> partsOf(ArrayRef<Finding> Findings, Identifier &Names,
                                 StringRef Root) {
  static const std::string NoInstance;
  static const Location NoOrigin;
  std::vector<Part> Parts;
  for (auto [Index, F] : enumerate(Findings)) {
    Identity Whole = Names.identify(checkInfo(F.Id).Name, F.Subject, F.Where,
                                    relativeTo(Root, F.Where.File));
    for (const std::string &Instance :
         F.Instances.empty() ? ArrayRef(NoInstance) : ArrayRef(F.Instances))
      for (const Location &Origin :
           F.Origins.empty() ? ArrayRef(NoOrigin) : ArrayRef(F.Origins)) {
        Identity &Id =
            Parts.emplace_back(Part{Whole, Index, Instance, Origin}).Id;
        if (!Instance.empty())
          Id.Subject += " as " + toUtf8(Instance);
        if (Origin.isValid())
          Id.Origin = Names.placeOf(Origin, relativeTo(Root, Origin.File));
      }
  }
  return Parts;
}

std::vector<Identity> identifyAll(ArrayRef<Finding> Findings,
                                  SourceFiles &Files, StringRef Root) {
  Identifier Names(Files);
  std::vector<Identity> Result;
  for (Part &Next : partsOf(Findings, Names, Root))
    Result.push_back(std::move(Next.Id));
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
  auto Rename = [&](Location &Where) {
    if (StringRef New = NewNames.lookup(Where.File); !New.empty())
      Where.File = New;
  };
  for (Finding &F : Findings) {
    Rename(F.Where);
    for_each(F.Origins, Rename);
  }
  // One finding may have been reached under both of its file's names.
  sortAndDeduplicate(Findings);
  return identifyAll(Findings, Files, Root);
}

static void dropOld(std::vector<Finding> &Findings, ArrayRef<Part> Parts,
                    Report &Outcome) {
  std::vector<Finding> New;
  for (auto [Index, F] : enumerate(Findings)) {
    ArrayRef<Part> Own = Parts.take_while(
        [Number = Index](const Part &P) { return P.Finding == Number; });
    Parts = Parts.drop_front(Own.size());
    auto Count = [&](Age Wanted) {
      return static_cast<size_t>(
          count_if(Own, [&](const Part &P) { return P.Is == Wanted; }));
    };
    if (!Count(Age::New)) {
      ++(Count(Age::InBaseline) ? Outcome.InBaseline : Outcome.Preexisting);
      continue;
    }
    for (const Part &Next :
         Count(Age::New) == Own.size() ? ArrayRef<Part>() : Own)
      if (Next.Is == Age::New)
        F.Notes.push_back(
            Next.Instance.empty()
                ? Note{Next.Origin,
                       "memory from here gets there too, which is new"}
                : Note{F.Where, "the instantiation for '" +
                                    Next.Instance.str() + "' is new"});
    New.push_back(std::move(F));
  }
  Findings = std::move(New);
}

namespace {

/// Hands out a baseline's entries.
class Ledger {
public:
  Ledger(std::vector<Identity> Entries, MutableArrayRef<Part> Parts)
      : Unused(std::move(Entries)), Parts(Parts) {}

  /// To the parts of that age. An entry that names no origin covers them all.
  void match(Age Among, const MatchRules &Rules) {
    for (bool ByOrigin : {true, false}) {
      std::vector<Part *> Waiting;
      std::vector<Identity> Wanted;
      for (Part &Next : Parts)
        if (Next.Is == Among && !Next.HasEntry &&
            (ByOrigin
                 ? Next.Origin.isValid()
                 : Waiting.empty() || !areSiblings(*Waiting.back(), Next))) {
          Waiting.push_back(&Next);
          Wanted.emplace_back(Next.Id).Origin =
              ByOrigin ? Next.Id.Origin : CodePlace();
        }
      std::vector<bool> Used(Unused.size());
      for (auto [Found, Entry] :
           zip(Waiting, matchIdentities(Unused, Wanted, Rules)))
        if (Entry) {
          Used[*Entry] = true;
          excuse(*Found, Unused[*Entry]);
        }
      drop(Used);
    }
  }

  /// Lets the unused entries match new findings under their former names.
  void matchFormerNames(ArrayRef<Finding> Findings, const MatchRules &Rules) {
    std::vector<bool> Used(Unused.size());
    for (Likeness Wanted :
         {Likeness::SameStatement, Likeness::SameFunction, Likeness::Shared})
      for (Part &Next : Unused.empty() ? MutableArrayRef<Part>() : Parts) {
        const Location &Launch = Findings[Next.Finding].Launch;
        Identity AtLaunch =
            Launch.isValid()
                ? Rules.Names.identify("", "", Launch,
                                       relativeTo(Rules.Root, Launch.File))
                : Identity();
        for (auto [Index, Entry] : enumerate(Unused))
          if (Entry.Origin.File.empty() &&
              (Wanted == Likeness::Shared ||
               (Next.Is == Age::New && !Used[Index])) &&
              likenessOf(Entry, Next.Id, AtLaunch) == Wanted) {
            Used[Index] = true;
            excuse(Next, Entry);
          }
      }
    drop(Used);
  }

  std::vector<Identity> Unused, Live;

private:
  static bool areSiblings(const Part &A, const Part &B) {
    return A.Finding == B.Finding && A.Instance == B.Instance;
  }

  /// The entry that stays is the finding as it is today.
  void excuse(Part &First, const Identity &Entry) {
    Part *End = &First + 1;
    while (Entry.Origin.File.empty() && End != Parts.end() &&
           areSiblings(First, *End))
      ++End;
    for (Part &Next : MutableArrayRef(&First, End))
      if (!std::exchange(Next.HasEntry, true)) {
        Next.Is = std::min(Next.Is, Age::InBaseline);
        Live.push_back(Next.Id);
      }
  }

  void drop(const std::vector<bool> &Used) {
    for (auto &&[IsUsed, Entry] : zip(Used, std::exchange(Unused, {})))
      if (!IsUsed)
        Unused.push_back(std::move(Entry));
  }

  MutableArrayRef<Part> Parts;
};

} // namespace

std::vector<Identity> keepNew(std::vector<Finding> &Findings,
                              const KnownFindings &Known, SourceFiles &Files,
                              Report &Outcome) {
  if (Known.AtBase.empty() && Known.Baseline.empty())
    return {};
  Identifier Names(Files);
  std::vector<Part> Parts = partsOf(Findings, Names, Outcome.Root);
  std::vector<Identity> Now;
  for (const Part &Next : Parts)
    Now.push_back(Next.Id);
  auto Always = [](const Identity &) { return true; };
  for (auto [Next, Partner] :
       zip(Parts,
           matchIdentities(Known.AtBase, Now, {Names, Outcome.Root, Always})))
    Next.Is = Partner ? Age::AtBase : Age::New;

  Ledger Entries(Known.Baseline, Parts);
  MatchRules Rules = {Names, Outcome.Root, Known.IsInSight};
  Entries.match(Age::AtBase, Rules);
  // What the base lacks was not renamed or moved since, so an entry that is
  // merely like it is stale.
  Rules.IsExact = Known.HasWholeBase;
  Entries.match(Age::New, Rules);
  Entries.matchFormerNames(Findings, Rules);
  for (Identity &Entry : Entries.Unused)
    (Known.IsInSight(Entry) ? Outcome.Stale : Entries.Live)
        .push_back(std::move(Entry));
  dropOld(Findings, Parts, Outcome);
  return std::move(Entries.Live);
}

} // namespace launchlint
