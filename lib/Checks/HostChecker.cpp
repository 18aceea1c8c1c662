//===- HostChecker.cpp - What the checks on host code share ---------------===//
//
// Code that serves both sides chooses by a flag. Where the flag is out of sight
// it may well record the kind of memory, so a path that hangs on one proves
// nothing. A flag that was tested before the memory existed cannot, nor can a
// test whose other outcome ends the program.
//
//===----------------------------------------------------------------------===//

#include "Checks/HostChecker.h"

namespace launchlint {

using Type = Term::Type;

std::string quoted(llvm::StringRef Name) { return "'" + Name.str() + "'"; }

llvm::StringRef wordsFor(Space Where) {
  switch (Where) {
  case Space::Host:
    return "pageable host memory";
  case Space::Pinned:
    return "pinned memory";
  case Space::Managed:
    return "managed memory";
  case Space::Handle:
    return "a CUDA array";
  case Space::Symbol:
    return "a device variable";
  default:
    return "device memory";
  }
}

Referent HostChecker::referentOf(Value Pointer) {
  if (!Pool[Pointer].hasAddress() || Run.Frames.front().Facts->HadErrors)
    return {};
  Leaves All = Pool.leaves(Pointer, Memory.Now.Path);
  size_t Before = All.size();
  auto IsEmpty = [&](const Leaf &L) {
    return Pool[L.Item].isNumber(0) || Pool.target(Pool[L.Item]).isEmpty();
  };
  if (!llvm::all_of(All, IsEmpty))
    llvm::erase_if(All, IsEmpty);
  Referent Found;
  for (const Leaf &L : All) {
    const Term &T = Pool[L.Item];
    if (!T.is(Type::Pointer))
      return {};
    for (const Leaf &Status :
         Pool.leaves(Memory.contents(T.object()).Status, L.When)) {
      Space Where = spaceOfStatus(Pool[Status.Item]);
      if (Found && (Where != Found.Where ||
                    Pool.target(T).Initial != Found.Info->Initial))
        return {};
      if (!Found)
        Found = {L.Item,
                 Status.Item,
                 T.object(),
                 T.position(),
                 Where,
                 &Pool.target(T),
                 Run.Tags[T.tag()].Pointee};
    }
  }
  if (Found.Where == Space::Freed && Run.FreedTooEarly.contains(Found.Id))
    return {};
  Found.IsOnly = Found && All.size() == 1 && !Found.Info->IsMany;
  Found.IsAlways = All.size() == Before;
  return Found;
}

std::optional<int64_t> HostChecker::numberOf(Value V) {
  Leaves All = Pool.leaves(V, Memory.Now.Path);
  if (!V || All.size() != 1 || !Pool[All.front().Item].is(Type::Number))
    return std::nullopt;
  return Pool[All.front().Item].number();
}

bool HostChecker::isPageable(const Referent &R) {
  return R && Run.faultOf(R.Id, R.At, R.Status) == Space::Host &&
         Logic.compatible(Memory.Now.Path, Logic.negate(Run.Pageable));
}

bool HostChecker::isUnguardedSince(const Referent &R) {
  uint32_t First = R.Info->Preexisting ? 0 : R.Info->FirstTest;
  // An enumeration's order may be tested too, but a count mostly is.
  auto IsCountOrPointer = [&](const Test &T) {
    const Term &Left = Pool[T.Left];
    return T.IsBound || (Pool[T.Right].isNumber(0) && Left.is(Type::Read) &&
                         Left.size() == WordSize);
  };
  return !Logic.dependsOn(Memory.Now.Path, [&](uint32_t Number, const Test &T) {
    return Number >= First && !T.IsAssumed &&
           (T.IsInexact || ((T.Kind & Traits::Opaque) && !IsCountOrPointer(T)));
  });
}

bool HostChecker::isUnguarded(const Referent &R) {
  return (R.IsAlways && !R.Info->Preexisting &&
          R.Info->Call == Run.frame().Call) ||
         isUnguardedSince(R);
}

HostChecker::Draft &HostChecker::Draft::note(const Location &Where,
                                             std::string Message) {
  if (Where.isValid())
    addNote(What, Where, std::move(Message));
  return *this;
}

HostChecker::Draft HostChecker::about(Check Id, const Referent &R,
                                      PlaceRef Place, llvm::StringRef Name,
                                      std::string Message) {
  Trace T = Run.traceAt(Run.Frames.size(), Place, R.Pointer);
  llvm::erase_if(T.Route, [](const RouteStep &Step) {
    return Step.What == RouteStep::Action::Launched;
  });
  if (R.Where == Space::Freed)
    T.addToRoute(Run.releaseOf(R.Status));
  T.Kernel = Name.str();
  Finding F = tracedFinding(Id, T, std::move(Message));
  T.Access = Run.Code.locate(Run.inUserCode(Place, Run.frame().Call));
  T.RestsOnType = R.Info->IsInput && T.Access == T.Where;
  if (T.Access.isValid() && !(T.Access == T.Where))
    F.Notes.push_back({T.Access,
                       Name.empty() ? "used on the host here"
                                    : "given to " + quoted(Name) + " here",
                       /*IsFlowStep=*/true});
  Draft Found = {std::move(F), std::move(T)};
  // A destructor's own line does not say which object it is.
  if (R.Where == Space::Freed && Found.isInPlace() &&
      R.Info->Call != Run.frame().Call)
    noteCallers(Found);
  return Found;
}

HostChecker::Draft HostChecker::at(Check Id, PlaceRef Place,
                                   std::string Subject, std::string Message) {
  Trace T;
  PlaceRef Own = Run.inUserCode(Place, Run.frame().Call);
  T.Where = Run.Code.locate(Own);
  T.MacroLocations = Run.Code.macroLocations(Own);
  Draft Found = {tracedFinding(Id, T, std::move(Message)), T};
  Found.What.Subject = std::move(Subject);
  Found.Evidence.Access = T.Where;
  noteCallers(Found);
  return Found;
}

void HostChecker::noteCallers(Draft &Found) {
  constexpr size_t MaxCallers = 3;
  size_t End = Found.What.Notes.size() + MaxCallers;
  for (uint32_t Call = Run.frame().Call; Call && Found.What.Notes.size() < End;
       Call = Run.Calls[Call].Parent)
    if (PlaceRef Site = Run.Calls[Call].Site;
        Site && !Run.Code.place(Site).InSystemHeader &&
        Run.Code.locate(Site) != Found.What.Where)
      Found.note(Run.Code.locate(Site),
                 "during this call to " +
                     quoted(Run.Code.declaration(Run.Calls[Call].Callee).Name));
}

void HostChecker::report(Draft Found, std::string Remedy) {
  addNote(Found.What, Found.What.Where, std::move(Remedy));
  Run.report(std::move(Found.What), Found.Evidence, "");
}

bool HostChecker::settlesAlone(Draft &Found,
                               llvm::ArrayRef<Referent> Operands) {
  if (!Found.isInPlace() || llvm::any_of(Operands, [&](const Referent &R) {
        return !R.IsOnly || R.Info->Preexisting ||
               R.Id < Run.frame().FirstObject;
      }))
    return false;
  bool IsAlone = Run.Frames.size() == 1 || !Run.frame().Body->NumArguments;
  Found.Evidence.RestsOnType |= !IsAlone;
  return IsAlone;
}

bool HostChecker::isFirst(std::pair<uint64_t, uint64_t> Key) {
  return Run.InGeneralRound || Run.IsRehearsal ? !Reported.contains(Key)
                                               : Reported.insert(Key).second;
}

} // namespace launchlint
