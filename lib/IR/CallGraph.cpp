//===- CallGraph.cpp - What follows from who calls whom -------------------===//
//
// A fingerprint covers whole units, so an edit to a file changes those of all
// its functions, and of the functions that lead to them.
//
//===----------------------------------------------------------------------===//

#include "IR/CallGraph.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/xxhash.h"

namespace launchlint {

CallGraph::CallGraph(const Program &Code)
    : Code(Code), UnitHashes(Code.units().size()) {
  llvm::IntEqClasses Connected(Code.units().size());
  std::vector<uint32_t> Flags(Code.units().size());
  auto Append = [&](FunctionRef F, std::vector<FunctionRef> &List) {
    size_t Before = List.size();
    appendCallees(F, List);
    for (FunctionRef Next : llvm::drop_begin(List, Before)) {
      Infos[Next].HasCallers |= Next != F;
      Connected.join(F.Unit, Next.Unit);
    }
    Flags[F.Unit] |=
        Code.outline(F).Flags &
        (Function::Registers | Function::Configures | Function::Captures |
         Function::Forks | Function::QueuesCallback);
  };
  auto Visit = [&](llvm::ArrayRef<FunctionRef> Component) {
    describe(Component);
    if (Infos[Component.front()].Leads)
      llvm::append_range(DeviceUsers, llvm::reverse(Component));
  };
  for (uint32_t U = Code.units().size(); U-- != 0;)
    if (!Code.units()[U].IsCompanion)
      for (uint32_t Entry : llvm::reverse(Code.unitIR(U).Entries))
        Calls.from({U, Entry}, Append, Visit);
  std::reverse(DeviceUsers.begin(), DeviceUsers.end());

  Connected.compress();
  std::vector<uint32_t> OfGroup(Connected.getNumClasses());
  for (auto [U, Own] : llvm::enumerate(Flags))
    OfGroup[Connected[U]] |= Own;
  for (uint32_t U = 0; U != Code.units().size(); ++U)
    Nearby.push_back(OfGroup[Connected[U]]);
}

void CallGraph::appendCallees(FunctionRef F,
                              std::vector<FunctionRef> &List) const {
  for (Callee Next : Code.outline(F).Callees)
    List.push_back(Code.definition({F.Unit, Next.Index}));
}

llvm::ArrayRef<GlobalRef> CallGraph::devicePointersWithin(FunctionRef Kernel) {
  auto [Entry, IsNew] = DevicePointers.try_emplace(Kernel.id());
  llvm::SmallDenseSet<uint64_t, 16> Functions, Globals;
  for (std::vector<FunctionRef> Pending(IsNew, Code.onDevice(Kernel));
       !Pending.empty();) {
    FunctionRef F = Pending.back();
    Pending.pop_back();
    if (!Functions.insert(F.id()).second)
      continue;
    for (uint32_t Index : Code.outline(F).DevicePointers)
      if (Globals
              .insert(
                  identityOf(Code.unitIR(F.Unit).Globals[Index], F.Unit, Index))
              .second)
        Entry->second.push_back({F.Unit, Index});
    if (!Code.units()[F.Unit].Source)
      appendCallees(F, Pending);
  }
  return Entry->second;
}

void CallGraph::describe(llvm::ArrayRef<FunctionRef> Component) {
  constexpr uint64_t Most = 1 << 30;
  uint64_t Weight = 0;
  uint32_t Leads = 0;
  for (FunctionRef F : Component) {
    const Function &Body = Code.outline(F);
    Leads |= Body.Flags & (Function::Launches | Function::UsesDevice);
    Weight += Body.Weight;
    for (Callee Next : Body.Callees) {
      const Info &Known = Infos[Code.definition({F.Unit, Next.Index})];
      Leads |= Known.Leads;
      // One that is not yet described lies in this cycle.
      Weight = std::min(
          Most, Weight + (uint64_t{Next.Calls} *
                          (Known.Component ? Known.Weight : Body.Weight)));
    }
  }
  ++NumComponents;
  for (FunctionRef F : Component) {
    Info &Known = Infos[F];
    Known.Component = NumComponents;
    Known.Weight = Weight;
    Known.Leads = Leads;
  }
}

CallGraph::Info &CallGraph::infoOf(FunctionRef F) {
  Info &Known = Infos[F];
  if (!Known.Component)
    Calls.from(
        F,
        [&](FunctionRef Caller, std::vector<FunctionRef> &List) {
          appendCallees(Caller, List);
        },
        [&](llvm::ArrayRef<FunctionRef> Component) { describe(Component); });
  return Known;
}

void CallGraph::appendMentioned(FunctionRef F,
                                std::vector<FunctionRef> &List) const {
  appendCallees(F, List);
  const Function &Body = Code.outline(F);
  for (uint32_t Index : Body.Mentions)
    List.push_back(Code.definition({F.Unit, Index}));
  if (FunctionRef Twin =
          Body.is(Function::IsKernel) ? Code.inDevicePass(F) : FunctionRef())
    List.push_back(Twin);
}

static uint64_t hashOf(llvm::ArrayRef<uint64_t> Words) {
  return llvm::xxh3_64bits(
      llvm::StringRef(reinterpret_cast<const char *>(Words.data()),
                      Words.size() * sizeof(uint64_t)));
}

/// With what the unit learns from the others, apart from their functions.
uint64_t CallGraph::hashOfUnit(uint32_t Unit) {
  uint64_t &Hash = UnitHashes[Unit];
  if (Hash)
    return Hash;
  std::vector<uint64_t> Parts{Unit, Code.units()[Unit].Hash, Nearby[Unit],
                              Code.replacesNew(), Code.runsBeforeMain()};
  for (uint32_t I = 0; I != Code.unitIR(Unit).Globals.size(); ++I)
    Parts.push_back(Code.holdsOnlyHostMemory({Unit, I}));
  auto Add = [&](PlaceRef Place) {
    Location Where = Code.locate(Place);
    Parts.insert(Parts.end(),
                 {llvm::xxh3_64bits(Where.File), Where.Line, Where.Column});
  };
  for (uint32_t I = 0; I != Code.unitIR(Unit).Classes.size(); ++I) {
    Program::Whereabouts Known = Code.whereaboutsOf({Unit, I});
    Parts.insert(Parts.end(), {Known.IsPlaced, Known.IsCastTo});
    Add(Known.Built);
  }
  for (uint32_t I = 0; I != Code.unitIR(Unit).Fields.size(); ++I)
    if (auto [Place, Allocator] = Code.hostOriginOf({Unit, I}); Place) {
      Parts.insert(Parts.end(), {I, Place.id(), llvm::xxh3_64bits(Allocator)});
      Add(Place);
    }
  return Hash = hashOf(Parts);
}

uint64_t CallGraph::fingerprint(FunctionRef Start) {
  std::vector<FunctionRef> Next;
  std::vector<uint64_t> Parts;
  auto Visit = [&](llvm::ArrayRef<FunctionRef> Component) {
    // A sum does not depend on where the walk entered the cycle.
    uint64_t Sum = 0;
    for (FunctionRef F : Component) {
      Next.clear();
      appendMentioned(F, Next);
      Parts = {hashOfUnit(F.Unit), F.Index, hasCallers(F)};
      for (FunctionRef Other : Next)
        Parts.insert(Parts.end(), {Other.id(), Infos[Other].Fingerprint});
      Sum += hashOf(Parts);
    }
    for (FunctionRef F : Component)
      Infos[F].Fingerprint = hashOf({Sum, F.id()});
  };
  Mentions.from(
      Start,
      [&](FunctionRef F, std::vector<FunctionRef> &List) {
        appendMentioned(F, List);
      },
      Visit);
  return Infos[Start].Fingerprint;
}

} // namespace launchlint
