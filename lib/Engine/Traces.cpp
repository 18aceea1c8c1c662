//===- Traces.cpp - Gathers the evidence for a finding --------------------===//
//
// The warning belongs where the user's code hands the pointer over, so it
// moves out of every function that merely passes on what it was given. The
// calls that it moves past become notes.
//
//===----------------------------------------------------------------------===//

#include "Engine/Execution.h"

namespace launchlint {

using Type = Term::Type;

void Trace::addToRoute(RouteStep Step) {
  auto Later = llvm::find_if(
      Route, [&](const RouteStep &Other) { return Other.What > Step.What; });
  Route.insert(Later, std::move(Step));
}

/// The place in frame Level that leads on towards Last, which lies in the frame
/// below Depth.
PlaceRef Execution::siteIn(size_t Level, size_t Depth, PlaceRef Last) const {
  return Level + 1 == Depth ? Last : Calls[Frames[Level + 1].Call].Site;
}

static Value firstRealLeaf(Values &Pool, Value V, Condition Path) {
  Leaves All = Pool.leaves(V, Path);
  for (const Leaf &L : All)
    if (const Term &T = Pool[L.Item];
        T.hasAddress() && Pool.target(T).Initial != Space::Null)
      return L.Item;
  return All.empty() ? 0 : All.front().Item;
}

/// Whether Subject is one of Roots, or lies within MaxHops of them.
static bool leadsTo(Store &Memory, Values &Pool, llvm::ArrayRef<Value> Roots,
                    Value Subject, unsigned MaxHops) {
  const Term &Wanted = Pool[Subject];
  bool Found = llvm::is_contained(Roots, Subject);
  Memory.walk(Roots, [&](ByteRange Range, unsigned Hops) {
    const Contents &Holder = Memory.contents(Range.Id);
    const Term &Fill = Pool[Holder.background()];
    if (Wanted.is(Type::Pointer))
      Found |= Range.Id == Wanted.object() ||
               (Fill.is(Type::Pointer) && Fill.object() == Wanted.object());
    else
      Found |= llvm::any_of(Holder.addresses(Range.Begin, Range.End, Pool),
                            [&](const Cell &C) { return C.Item == Subject; });
    return !Found && Hops < MaxHops;
  });
  return Found;
}

bool Execution::receives(const Frame &F, Value Subject) {
  if (!Subject)
    return F.Body->is(Function::IsTemplate);
  // What a type says of memory may be learnt only at the launch.
  if (const Term &T = Pool[Subject];
      T.is(Type::Pointer) && T.object() >= F.FirstObject)
    return Pool.target(T).Source && F.Body->is(Function::TakesFunctor);
  // A class's own state is the class's business, unless it is a generic holder.
  // The lambda of a dispatch macro is such a holder.
  bool SkipsThis = F.Body->is(Function::IsMethod) &&
                   !F.Body->is(Function::IsTemplate) &&
                   !(F.Body->Name == "lambda" &&
                     Code.place({F.Ref.Unit, F.Body->Place}).Macro);
  constexpr unsigned MaxHops = 3;
  return leadsTo(Memory, Pool,
                 llvm::ArrayRef(F.Slots)
                     .take_front(F.Body->NumArguments)
                     .drop_front(SkipsThis),
                 Subject, MaxHops);
}

size_t Execution::blame(size_t Depth, PlaceRef Last, Value Subject) {
  size_t Level = Depth - 1;
  while (Level && (Code.place(siteIn(Level, Depth, Last)).InSystemHeader ||
                   receives(Frames[Level], Subject)))
    --Level;
  return Level;
}

/// Moves Call along with the place.
PlaceRef Execution::leaveSystemHeaders(PlaceRef Place, uint32_t &Call) const {
  for (;
       Call && Calls[Call].Site && (!Place || Code.place(Place).InSystemHeader);
       Call = Calls[Call].Parent)
    Place = Calls[Call].Site;
  return Place;
}

Origin Execution::originOf(const Object &Target, PlaceRef Place,
                           uint32_t &Call) const {
  Call = Target.Call;
  Origin Found = {Target.Kind, Target.Name.str(),
                  leaveSystemHeaders(Place, Call), Target.IsDeviceView};
  // Name the library function that the user called, not what it uses.
  if (Call != Target.Call && Target.Kind == OriginKind::Allocation) {
    uint32_t Outermost = Target.Call;
    while (Calls[Outermost].Parent != Call)
      Outermost = Calls[Outermost].Parent;
    Found.Name = Code.declaration(Calls[Outermost].Callee).Name;
  }
  return Found;
}

Origin Execution::originOf(Value Pointer, uint32_t *MadeIn) {
  const Term &T = Pool[firstRealLeaf(Pool, Pointer, Memory.Now.Path)];
  if (T.is(Type::Function))
    return {OriginKind::Function, Code.declaration(T.function()).Name,
            T.mention()};
  if (!T.is(Type::Pointer))
    return {};
  const Object &Target = Pool.target(T);
  PlaceRef Mention = Tags[T.tag()].Mention;
  uint32_t Call = 0;
  return originOf(Target,
                  Target.Kind == OriginKind::Symbol && Mention ? Mention
                                                               : Target.Place,
                  MadeIn ? *MadeIn : Call);
}

void Execution::setSource(Trace &Evidence, Value Pointer) {
  Evidence.Source = originOf(Pointer);
  Evidence.SourceWhere = Code.locate(Evidence.Source.Place);
}

RouteStep Execution::releaseOf(Value Status) const {
  const Release &Cause = Releases[detailOfStatus(Pool[Status])];
  return {RouteStep::Action::Freed, Cause.Function.str(),
          Code.locate(inUserCode(Cause.Place, Cause.Call))};
}

Trace Execution::traceAt(size_t Depth, PlaceRef Last, Value Subject) {
  Subject = Subject ? firstRealLeaf(Pool, Subject, Memory.Now.Path) : 0;
  size_t Level = blame(Depth, Last, Subject);
  Trace Found;
  Found.Where = Code.locate(siteIn(Level, Depth, Last));
  Found.MacroLocations = Code.macroLocations(siteIn(Level, Depth, Last));

  constexpr size_t MaxSteps = 3;
  if (Subject) {
    uint32_t Call = 0;
    Found.Source = originOf(Subject, &Call);
    Found.SourceWhere = Code.locate(Found.Source.Place);
    const Object &Target = Pool.target(Pool[Subject]);
    Found.RestsOnType = Target.IsInput && Target.Kind == OriginKind::Container;
    auto IsActive = [&] {
      return llvm::any_of(Frames,
                          [&](const Frame &F) { return F.Call == Call; });
    };
    for (; Call && !IsActive(); Call = Calls[Call].Parent)
      if (!Code.place(Calls[Call].Site).InSystemHeader &&
          Found.Route.size() < MaxSteps &&
          !llvm::is_contained({Found.Where, Found.SourceWhere},
                              Code.locate(Calls[Call].Site)))
        Found.Route.push_back({RouteStep::Action::Returned,
                               Code.declaration(Calls[Call].Callee).Name,
                               Code.locate(Calls[Call].Site)});
  }
  size_t Steps = 0;
  for (size_t Inner = Level + 1; Inner + 1 < Depth; ++Inner)
    if (PlaceRef Site = siteIn(Inner, Depth, Last);
        !Code.place(Site).InSystemHeader && ++Steps <= MaxSteps)
      Found.Route.push_back({RouteStep::Action::Passed,
                             Frames[Inner + 1].Body->Name, Code.locate(Site)});
  if (Level + 1 != Depth)
    Found.Route.push_back({RouteStep::Action::Launched, "", Code.locate(Last)});
  return Found;
}

Trace Execution::trace(Value Subject) {
  Trace Found = traceAt(Launch->Depth, Launch->Site, Subject);
  Found.Kernel = Launch->Body->Name;
  Found.IsAlgorithm = Launch->Body->is(Function::IsAlgorithm);
  if (Launch->Body->is(Function::IsWrapper))
    Found.Wrapper = Launch->Body->InstanceName;
  if (Launch->CapturedAt) {
    llvm::erase_if(Found.Route, [](const RouteStep &Step) {
      return Step.What != RouteStep::Action::Returned;
    });
    Found.Route.push_back(
        {RouteStep::Action::Replayed, "", Code.locate(Launch->Site)});
    Found.Where = Code.locate(Launch->CapturedAt);
    Found.MacroLocations = Code.macroLocations(Launch->CapturedAt);
  }
  return Found;
}

PlaceRef Execution::launchInUserCode() const {
  for (size_t Level = Launch->Depth - 1;; --Level)
    if (PlaceRef Site = siteIn(Level, Launch->Depth, Launch->Site);
        !Level || !(Code.place(Site).InSystemHeader ||
                    Frames[Level].Body->is(Function::TakesFunctor)))
      return Site;
}

void Execution::placeAtLaunch(Trace &Evidence) {
  PlaceRef Site = launchInUserCode();
  Evidence.Where = Code.locate(Site);
  Evidence.MacroLocations = Code.macroLocations(Site);
  Evidence.Route.clear();
  if (Site != Launch->Site)
    Evidence.Route.push_back(
        {RouteStep::Action::Launched, "", Code.locate(Launch->Site)});
}

KernelPath Execution::pathOf(Value Subject) {
  Subject = firstRealLeaf(Pool, Subject, Memory.Now.Path);
  if (const Term &T = Pool[Subject];
      T.is(Type::Pointer) && T.tag() >= Launch->FirstTag)
    return Tags[T.tag()].Path;
  constexpr unsigned MaxHops = 8;
  for (auto [Index, Argument] : llvm::enumerate(Launch->Passed))
    if (leadsTo(Memory, Pool, Argument, Subject, MaxHops))
      return pathTo(Index);
  return {};
}

Trace Execution::traceAccess(Value Subject, PlaceRef Access) {
  Trace Found = trace(Subject);
  if (Access) {
    for (size_t Level = Frames.size() - 1;
         Level > Launch->Depth && Code.place(Access).InSystemHeader; --Level)
      Access = Calls[Frames[Level].Call].Site;
    Found.Access = Code.locate(Access);
  }
  if (!Subject)
    return Found;
  Found.Path = pathOf(Subject);

  Subject = firstRealLeaf(Pool, Subject, Memory.Now.Path);
  Arguments Roots = Launch->Passed;
  llvm::append_range(Roots, DeviceGlobals);
  bool Noted = false;
  Memory.walk(Roots, [&](ByteRange Range, unsigned) {
    auto Upload = Uploads.find(Range.Id);
    if (!Noted && Upload != Uploads.end() &&
        leadsTo(Memory, Pool, Pool.pointer(Range.Id), Subject, 1)) {
      auto [Place, Function] = Upload->second;
      Found.addToRoute(
          {RouteStep::Action::Uploaded, Function.str(), Code.locate(Place)});
      Noted = true;
    }
    return !Noted;
  });
  return Found;
}

} // namespace launchlint
