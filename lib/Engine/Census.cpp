//===- Census.cpp - Adds up the launches and gaps of all functions --------===//
//
// A launch that several callers reach is counted once. A pointer is traced only
// if it is for each of them.
//
//===----------------------------------------------------------------------===//

#include "Engine/Census.h"
#include "Engine/BlindSpots.h"
#include <set>

namespace launchlint {

using Kind = Provenance::Type;

void Census::add(FunctionRef Root,
                 llvm::function_ref<const Outcome *(FunctionRef)> OutcomeOf) {
  size_t Next = Functions.size();
  Functions.insert({Root.id(), {Root}});
  for (; Next != Functions.size(); ++Next) {
    FunctionRef Caller = Functions.begin()[Next].second.Ref;
    const Outcome *Known = Functions.begin()[Next].second.Known =
        OutcomeOf(Caller);
    for (FunctionRef Followed : Known->Followed)
      Called.insert(Followed.id());
    for (const Visit &Call : Known->Calls) {
      Functions.insert({Call.Target.id(), {Call.Target}})
          .first->second.Uses.emplace_back(Caller, &Call);
      if (OutcomeOf(Call.Target)->IsComplete)
        Called.insert(Call.Target.id());
    }
  }
}

static void merge(std::optional<Provenance> &Into,
                  const std::optional<Provenance> &Other) {
  if (!Other || (Into && Into->Kind == Kind::Untraced))
    return;
  if (!Into || Other->Kind == Kind::Untraced)
    Into = Other;
  else if (Into->Kind != Other->Kind || Into->Where != Other->Where)
    Into = {Kind::Mixed};
}

/// None if it comes from callers that are all counted by themselves.
std::optional<Provenance> Census::resolve(FunctionRef In,
                                          const Provenance &Pointer) {
  if (Pointer.Kind != Kind::Demanded)
    return Pointer;
  const Counted &Own = Functions.find(In.id())->second;
  if (Own.Supplied && Pointer.Demand < Own.Supplied->size())
    return (*Own.Supplied)[Pointer.Demand];
  if (covers(In))
    return std::nullopt;
  return Provenance{Kind::Untraced, {}, {}, {Reason::Caller, In}};
}

/// Callers come first, by a stack of its own.
void Census::supply(Counted &Start) {
  llvm::SmallVector<std::pair<Counted *, size_t>> Stack;
  auto Push = [&](Counted &Next) {
    if (!Next.Supplied) {
      Next.Supplied.emplace();
      Stack.emplace_back(&Next, 0);
    }
  };
  for (Push(Start); !Stack.empty();) {
    auto [Callee, Next] = Stack.back();
    if (Next != Callee->Uses.size()) {
      ++Stack.back().second;
      Push(Functions.find(Callee->Uses[Next].first.id())->second);
      continue;
    }
    Stack.pop_back();
    std::vector<std::optional<Provenance>> All;
    for (auto [Caller, Call] : Callee->Uses) {
      All.resize(std::max(All.size(), Call->Pointers.size()));
      for (auto [Into, Pointer] : llvm::zip(All, Call->Pointers))
        merge(Into, resolve(Caller, Pointer));
    }
    Callee->Supplied = std::move(All);
  }
}

void Census::count(FunctionRef Start, Visit First) {
  // Templates that call one another can multiply a launch without end.
  constexpr unsigned MaxMoves = 2000;
  llvm::SmallVector<std::pair<FunctionRef, Visit>, 1> Pending;
  Pending.emplace_back(Start, std::move(First));
  for (unsigned Moves = 0; !Pending.empty();) {
    auto [In, Launch] = Pending.pop_back_val();
    const Counted &Own = Functions.find(In.id())->second;
    if (Launch.MovesOut && !Own.Uses.empty() &&
        (Moves += Own.Uses.size()) < MaxMoves) {
      for (auto [Caller, Call] : Own.Uses) {
        Visit &Moved = Pending.emplace_back(Caller, Launch).second;
        Moved.Site = Call->Site;
        Moved.MovesOut = Call->MovesOut;
        for (Provenance &Pointer : Moved.Pointers)
          if (Pointer.Kind == Kind::Demanded &&
              Pointer.Demand < Call->Pointers.size())
            Pointer = Call->Pointers[Pointer.Demand];
      }
      continue;
    }
    Tally &Known = Tallies
                       .insert({{Launch.Site.id(), Launch.Target.id()},
                                {Launch.Target, Launch.Site, Launch.Sizes}})
                       .first->second;
    Known.Sizes.merge(Launch.Sizes);
    Known.Pointers.resize(Launch.Pointers.size());
    for (auto [Into, Pointer] : llvm::zip(Known.Pointers, Launch.Pointers))
      merge(Into, resolve(In, Pointer));
  }
}

static bool isFromLibrary(const Program &Code, FunctionRef F,
                          const Parameter &P) {
  return !Code.declaration(F).is(Function::IsAlgorithm) &&
         Code.place({F.Unit, P.Place}).InSystemHeader;
}

static bool hasMemory(const Provenance &Pointer) {
  return Pointer.Kind != Kind::Untraced && Pointer.Where != Space::Null;
}

void Census::describe(const Tally &Launch, LaunchReport &Report,
                      Coverage *Seen) const {
  Report.Sizes = Launch.Sizes;
  Report.MayOptIn = Graph.configuresKernels(Launch.Site.Unit);
  if (!Seen)
    return;
  ++Seen->Launches;
  const Function &Kernel = Code.signature(Launch.Kernel);
  const Provenance FromCaller = {Kind::Untraced, {}, {}, {Reason::Caller}};
  auto AddUntraced = [&](const std::string &Path, Cause Why) {
    Seen->Untraced.push_back(
        describeUntraced(Code, Report.Where, Kernel, Path, Why));
    if (isCutOff(Why.Kind))
      Seen->Gaps.push_back(Seen->Untraced.back());
  };
  llvm::ArrayRef<std::optional<Provenance>> Left = Launch.Pointers;
  auto Next = [&]() -> const Provenance & {
    const std::optional<Provenance> &First = Left.front();
    Left = Left.drop_front();
    return First ? *First : FromCaller;
  };
  // Without CountsWhole, only the members that the user declared are counted.
  auto Count = [&](const Layout &Shape, const std::string &Name,
                   bool CountsWhole, auto List) {
    // A library's object is traced if it is known to point to real memory.
    struct Group {
      const Provenance *Untraced = nullptr;
      bool HasMemory = false;
    };
    llvm::SmallMapVector<llvm::StringRef, Group, 4> Groups;
    for (const Member &M : Shape.Members) {
      if (M.Kind != TypeKind::Pointer || Left.size() <= M.Behind.size())
        continue;
      const Provenance &Pointer = Next();
      List(Name + M.Path, Pointer);
      bool IsCounted = M.UserLength || CountsWhole;
      bool Leads = IsCounted && hasMemory(Pointer), LeadsFurther = false;
      for (const InnerPointer &Inner : M.Behind) {
        const Provenance &Held = Next();
        if (!Leads || (Inner.IsFurther && !LeadsFurther))
          continue;
        LeadsFurther = Inner.IsFurther || hasMemory(Held);
        ++Seen->Pointers;
        if (Held.Kind == Kind::Untraced)
          AddUntraced(Name + M.Path.substr(0, M.UserLength) + Inner.Path,
                      Held.Why);
      }
      if (!IsCounted)
        continue;
      Group &Whole = Groups[llvm::StringRef(M.Path).take_front(M.UserLength)];
      if (Pointer.Kind == Kind::Untraced && !Whole.Untraced)
        Whole.Untraced = &Pointer;
      Whole.HasMemory |= hasMemory(Pointer);
    }
    Seen->Pointers += Groups.size();
    for (const auto &[Path, Whole] : Groups)
      if (Whole.Untraced && !Whole.HasMemory)
        AddUntraced(Name + Path.str(), Whole.Untraced->Why);
  };
  for (auto [Index, P] : llvm::enumerate(Kernel.Parameters)) {
    std::string Name =
        P.Name.empty() ? "#" + std::to_string(Index + 1) : P.Name;
    size_t Listed = Report.Arguments.size();
    Count(Code.unitIR(Launch.Kernel.Unit).Layouts[P.Shape], Name,
          !isFromLibrary(Code, Launch.Kernel, P),
          [&](std::string Path, const Provenance &Pointer) {
            Report.Arguments.push_back(
                {std::move(Path),
                 Pointer.Kind == Kind::Mixed ? "mixed"
                                             : nameOf(Pointer.Where).str(),
                 Pointer.Source.describe(), Code.locate(Pointer.Source.Place)});
          });
    if (Listed == Report.Arguments.size())
      Report.Arguments.push_back({Name, "value"});
  }
  for (GlobalRef Variable : Graph.devicePointersWithin(Launch.Kernel))
    Count(Code.layoutOf(Variable),
          Code.unitIR(Variable.Unit).Globals[Variable.Index].Name,
          /*CountsWhole=*/true, [](const auto &...) {});
}

void Census::addGaps(Coverage &Seen) const {
  std::set<std::string> OverBudget;
  for (const auto &[Id, F] : Functions)
    for (const Gap &Found : F.Known->Gaps) {
      Seen.Gaps.push_back(describeGap(Code, Found));
      const Location &Where = Seen.Gaps.back().Where;
      if (Found.Kind == Gap::Type::WorkBudget)
        OverBudget.insert(Code.declaration(Found.Subject).Name + " (" +
                          Where.File + ":" + std::to_string(Where.Line) + ")");
    }
  Seen.OverBudget.assign(OverBudget.begin(), OverBudget.end());
  for (std::vector<BlindSpot> *List : {&Seen.Gaps, &Seen.Untraced})
    llvm::sort(*List, [](const BlindSpot &A, const BlindSpot &B) {
      return A.key() < B.key();
    });
  Seen.Gaps.erase(llvm::unique(Seen.Gaps,
                               [](const BlindSpot &A, const BlindSpot &B) {
                                 return A.key() == B.key();
                               }),
                  Seen.Gaps.end());
}

void Census::conclude(std::vector<LaunchReport> &Launches, Coverage *Seen) {
  for (auto &[Id, F] : Functions)
    supply(F);
  for (auto &[Id, F] : Functions)
    for (const Visit &Launch : F.Known->Launches)
      count(F.Ref, Launch);

  // A header's launch stands in every unit that includes it.
  std::map<std::tuple<Location, Location, llvm::StringRef>, Tally *> Distinct;
  for (auto &[Key, Launch] : Tallies) {
    const Function &Kernel = Code.signature(Launch.Kernel);
    auto [Entry, IsNew] = Distinct.try_emplace(
        {Code.locate(Launch.Site),
         Code.locate({Launch.Kernel.Unit, Kernel.Place}),
         Kernel.InstanceName.empty() ? Kernel.Name : Kernel.InstanceName},
        &Launch);
    Tally &Known = *Entry->second;
    Known.Sizes.merge(Launch.Sizes);
    if (!IsNew && Known.Pointers.size() == Launch.Pointers.size())
      for (auto [Into, Pointer] : llvm::zip(Known.Pointers, Launch.Pointers))
        merge(Into, Pointer);
  }
  for (const auto &[Key, Launch] : Distinct) {
    const auto &[Where, KernelWhere, Name] = Key;
    describe(
        *Launch,
        Launches.emplace_back(LaunchReport{Name.str(), KernelWhere, Where}),
        Seen);
  }
  if (Seen)
    addGaps(*Seen);
}

} // namespace launchlint
