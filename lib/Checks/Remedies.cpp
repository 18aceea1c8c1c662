//===- Remedies.cpp - Fixes for the findings of the engine ----------------===//
//
// Each kind of fix asks for the uses of the memory, and lists what it cannot
// live with.
//
//===----------------------------------------------------------------------===//

#include "Checks/Remedies.h"
#include "Checks/KernelRemedies.h"
#include "Checks/LaunchChecks.h"
#include "Checks/MemoryUses.h"
#include "Fix/SourceEditor.h"
#include "Fix/UploadHeader.h"

namespace launchlint {

namespace {

/// It has neither if no fix applies.
struct Answer {
  std::optional<Fix> Remedy;
  std::string Obstacle;
};

class Planner {
public:
  Planner(Analyzer &Engine, PreparedFixes Prepared)
      : Engine(Engine), Prepared(Prepared) {}

  Answer plan(const Verdict &Found) {
    Check Id = Found.What.Id;
    if (Found.IsThroughThis)
      return take(find(Found.Launch, Repair::Capture));
    if (!Found.Origin.isValid())
      return {};
    if (Id == Check::DeviceSymbol)
      return lookUp(Found.Origin);
    if (Id == Check::HostPointer) {
      if (const OriginFix *Upload =
              Prepared({Found.Launch, Repair::Upload, Found.Origin}))
        return upload(*Upload);
      auto [Entry, IsNew] = Moves.try_emplace(Found.Origin);
      return IsNew ? Entry->second = move(Found.Origin) : Entry->second;
    }
    const OriginFix *Edit =
        Id == Check::CopyArgs      ? find(Found.Origin, Repair::Direction)
        : Id == Check::WrongFree   ? find(Found.Origin, Repair::Releaser)
        : Id == Check::MissingSync ? find(Found.Origin, Repair::StreamWait)
                                   : nullptr;
    return Edit ? Answer{Edit->filledIn(Found.Replacement), Edit->Obstacle}
                : Answer();
  }

private:
  const OriginFix *find(const Location &Where, Repair Kind) const {
    return Prepared({Where, Kind, {}});
  }
  static Answer take(const OriginFix *Edit) {
    return Edit ? Answer{Edit->Remedy, Edit->Obstacle} : Answer();
  }
  static Answer refuse(std::string Why) {
    return {std::nullopt, std::move(Why)};
  }

  MemoryUses usesOf(const Location &Function,
                    const std::set<Location> &Origins) {
    MemoryUses Uses = findUses(Engine, Function, Origins);
    for (const Location &Callee : Uses.Callees)
      if (const OriginFix *Varying = find(Callee, Repair::Callee);
          Varying && Uses.Obstacle.empty())
        Uses.Obstacle = Varying->Obstacle;
    return Uses;
  }

  Answer upload(const OriginFix &Edit) {
    MemoryUses Uses = usesOf(Edit.Function, {Edit.Variable});
    if (!Uses.Obstacle.empty())
      return refuse(Uses.Obstacle);
    if (Uses.IsWrittenOnDevice)
      return refuse(
          "a kernel may write to it, and an upload brings nothing back");
    if (Uses.Signals)
      return refuse("a kernel may be waiting for the host to change it");
    if (Uses.MayCapture)
      return refuse("the launch may be captured, and a graph would not see "
                    "later changes");
    Answer Found = take(&Edit);
    if (Found.Remedy)
      fillUploadHeader(*Found.Remedy);
    return Found;
  }

  Answer lookUp(const Location &Origin) {
    const OriginFix *Edit = find(Origin, Repair::SymbolAddress);
    Edit = Edit ? Edit : find(Origin, Repair::SymbolValue);
    if (!Edit || !Edit->Remedy)
      return take(Edit);
    MemoryUses Uses = usesOf(Edit->Function, {Origin});
    bool IsAddress = Edit->Kind == Repair::SymbolAddress;
    if (IsAddress && Uses.IsUsedOnHost)
      return refuse("the host uses the same pointer, and could not use an "
                    "address on the device");
    if (!Uses.Obstacle.empty())
      return refuse(Uses.Obstacle);
    if (Uses.IsLaunchedAfterChange)
      return refuse("the device changes before the launch, and the symbol's "
                    "address with it");
    if (!IsAddress && (Uses.UsesStreams || Uses.MayCapture))
      return refuse("the copy from the symbol would not follow the work in the "
                    "launch's stream");
    return take(Edit);
  }

  static std::string obstacleToMove(const MemoryUses &Uses) {
    if (!Uses.Obstacle.empty())
      return Uses.Obstacle;
    if (Uses.MayCapture)
      return "the program captures a graph, during which managed memory can be "
             "neither made nor waited for";
    if (Uses.MayFork)
      return "the program forks, and a child process cannot use its parent's "
             "managed memory";
    if (Uses.MeetsReset)
      return "cudaDeviceReset would free the memory";
    if (Uses.MeetsOtherDevice)
      return "the program chooses another device while the memory exists";
    if (Uses.Signals)
      return "a kernel and the host may signal to one another, and a wait "
             "could then deadlock";
    return {};
  }

  Answer move(const Location &Origin) {
    const OriginFix *First = find(Origin, Repair::Allocation);
    if (!First || !First->Remedy)
      return take(First);
    // Allocations that share a release move together.
    std::set<Location> Origins = {Origin};
    std::vector<const OriginFix *> Parts;
    MemoryUses Uses;
    for (size_t Before = 0;
         std::exchange(Before, Origins.size()) != Origins.size();) {
      Uses = usesOf(First->Function, Origins);
      if (std::string Why = obstacleToMove(Uses); !Why.empty())
        return refuse(std::move(Why));
      Parts.clear();
      for (const auto &[Where, Sources] : Uses.Releases) {
        if (llvm::none_of(Sources, [&](const Location &Source) {
              return Origins.count(Source);
            }))
          continue;
        for (const Location &Source : Sources)
          if (const OriginFix *Other = find(Source, Repair::Allocation);
              !Other || Other->Function != First->Function)
            return refuse(
                "the pointer that is released may hold other memory too");
        Origins.insert(Sources.begin(), Sources.end());
        if (!Parts.emplace_back(find(Where, Repair::Release)))
          return refuse(
              "the memory is released by something other than free or delete");
      }
    }
    for (const Location &Next : Origins)
      Parts.push_back(find(Next, Repair::Allocation));
    for (const auto &[Call, Inner] : Uses.Launches) {
      if (llvm::all_of(Inner, [&](const Location &Site) {
            const OriginFix *Wait = find(Site, Repair::DeviceWait);
            return Wait && Wait->Remedy && Wait->Remedy->Edits.empty();
          }))
        continue;
      if (auto Callee = Uses.UsedWithin.find(Call);
          Callee != Uses.UsedWithin.end())
        return refuse(
            "'" + Callee->second +
            "' uses the memory on the host without waiting for the device");
      if (!Parts.emplace_back(find(Call, Repair::DeviceWait)))
        return refuse("no wait can follow the launch");
    }
    Fix Whole = {First->Remedy->Description};
    for (const OriginFix *Part : Parts) {
      if (!Part->Remedy)
        return take(Part);
      llvm::append_range(Whole.Edits, Part->Remedy->Edits);
    }
    normalizeEdits(Whole.Edits);
    return {std::move(Whole)};
  }

  Analyzer &Engine;
  PreparedFixes Prepared;
  std::map<Location, Answer> Moves;
};

} // namespace

std::vector<Finding> addRemedies(std::vector<Verdict> Verdicts,
                                 Analyzer &Engine, PreparedFixes Prepared) {
  // Each plan runs a function again.
  constexpr size_t MaxPlans = 200;
  Planner Plans(Engine, Prepared);
  std::vector<Finding> Findings;
  for (Verdict &Next : Verdicts) {
    Answer Found = Findings.size() < MaxPlans || Engine.Goal == Effort::Thorough
                       ? Plans.plan(Next)
                       : Answer();
    Finding &F = Findings.emplace_back(std::move(Next.What));
    F.Remedy = std::move(Found.Remedy);
    if (!F.Remedy && !Found.Obstacle.empty())
      addNote(F, Next.IsThroughThis ? Location() : Next.Origin,
              std::string(NoFix) + Found.Obstacle);
  }
  return Findings;
}

} // namespace launchlint
