//===- Program.cpp - Units linked into one program ------------------------===//
//
// Resolves names across units.
//
//===----------------------------------------------------------------------===//

#include "IR/Program.h"
#include "llvm/Support/Path.h"

namespace launchlint {

Program::Program(std::vector<Unit> AllUnits) : Units(std::move(AllUnits)) {
  for (uint32_t U = 0; U != Units.size(); ++U) {
    const UnitIR &Facts = unitIR(U);
    ReplacesNew |= Facts.ReplacesNew;
    RunsBeforeMain |= Facts.RunsBeforeMain;
    for (const Global &G : Facts.Globals)
      if (G.Key && G.MayHoldOther && !Units[U].IsCompanion)
        MayHoldOther.insert(G.Key);
    for (const ClassFacts &Class : Facts.Classes) {
      Whereabouts &Known = Classes[Class.Key];
      Known.IsPlaced |= Class.IsPlaced;
      Known.IsCastTo |= Class.IsCastTo;
      if (!Known.Built)
        Known.Built = {U, Class.BuiltPlace};
    }
    for (uint32_t I = 0; I != Facts.Fields.size(); ++I)
      Fields[Facts.Fields[I].Key].push_back({U, I});
    for (uint32_t I = 1; I < Facts.Functions.size(); ++I) {
      const Function &F = Facts.Functions[I];
      if (!F.Key || !F.is(Function::HasBody))
        continue;
      if (Units[U].IsCompanion)
        DeviceKernels[{U, F.Key}] = I;
      else if (F.is(Function::IsLinkable))
        Definitions[F.Key].push_back({U, I});
    }
  }
  auto IsWeak = [&](FunctionRef F) {
    return declaration(F).is(Function::IsWeak);
  };
  for (auto &[Key, All] : Definitions)
    if (!llvm::all_of(All, IsWeak))
      llvm::erase_if(All, IsWeak);
}

const Global &Program::surveyed(GlobalRef G) const {
  if (IRSource *Source = Units[G.Unit].Source)
    Source->completeGlobals();
  return unitIR(G.Unit).Globals[G.Index];
}

bool Program::holdsOnlyHostMemory(GlobalRef Variable) const {
  if (!unitIR(Variable.Unit).Globals[Variable.Index].IsPrivate)
    return false;
  const Global &G = surveyed(Variable);
  return G.HostPlace && !G.MayHoldOther && !MayHoldOther.contains(G.Key);
}

Program::Whereabouts Program::whereaboutsOf(ClassRef Class) const {
  const ClassFacts &Own = unitIR(Class.Unit).Classes[Class.Index];
  // A unit with a source is alone, and still growing.
  return Units[Class.Unit].Source ? Whereabouts{{Class.Unit, Own.BuiltPlace},
                                                Own.IsPlaced,
                                                Own.IsCastTo}
                                  : Classes.lookup(Own.Key);
}

std::pair<PlaceRef, llvm::StringRef>
Program::hostOriginOf(FieldRef Field) const {
  std::pair<PlaceRef, llvm::StringRef> Found;
  uint32_t Unseen = ~0U;
  for (FieldRef Next : Units[Field.Unit].Source
                           ? llvm::ArrayRef(Field)
                           : llvm::ArrayRef(Fields.at(
                                 unitIR(Field.Unit).Fields[Field.Index].Key))) {
    const UnitIR &Unit = unitIR(Next.Unit);
    const FieldFacts &Part = Unit.Fields[Next.Index];
    if (Part.MayHoldOther)
      return {};
    Unseen &= Part.Unseen;
    if (!Found.first)
      Found = {{Next.Unit, Part.HostPlace}, Unit.Strings[Part.HostAllocator]};
  }
  return Unseen || ReplacesNew ? decltype(Found)() : Found;
}

const Function &Program::function(FunctionRef F) const {
  Units[F.Unit].Facts->Functions[F.Index].unpack();
  return outline(F);
}

const Function &Program::outline(FunctionRef F) const {
  if (IRSource *Source = Units[F.Unit].Source)
    Source->completeFunction(F.Index);
  return unitIR(F.Unit).Functions[F.Index];
}

const Function &Program::signature(FunctionRef F) const {
  if (IRSource *Source = Units[F.Unit].Source)
    Source->completeSignature(F.Index);
  return unitIR(F.Unit).Functions[F.Index];
}

const Place &Program::place(PlaceRef P) const {
  if (IRSource *Source = Units[P.Unit].Source)
    Source->completePlace(P.Index);
  return unitIR(P.Unit).Places[P.Index];
}

Location Program::locate(PlaceRef P) const {
  const Place &Found = place(P);
  return {unitIR(P.Unit).Strings[Found.File], Found.Line, Found.Column};
}

std::vector<Location> Program::macroLocations(PlaceRef P) const {
  std::vector<Location> Result;
  while ((P.Index = place(P).Macro))
    Result.push_back(locate(P));
  return Result;
}

static size_t sharedDirectories(llvm::StringRef A, llvm::StringRef B) {
  namespace path = llvm::sys::path;
  A = path::parent_path(A);
  B = path::parent_path(B);
  size_t Count = 0;
  auto I = path::begin(A), J = path::begin(B);
  for (; I != path::end(A) && J != path::end(B) && *I == *J; ++I, ++J)
    ++Count;
  return Count + (A == B);
}

FunctionRef Program::definition(FunctionRef F) const {
  const Function &Declared = unitIR(F.Unit).Functions[F.Index];
  if ((Declared.is(Function::HasBody) && !Declared.is(Function::IsWeak)) ||
      !Declared.is(Function::IsLinkable))
    return F;
  auto Found = Definitions.find(Declared.Key);
  if (Found == Definitions.end())
    return F;
  if (Found->second.size() == 1)
    return Found->second.front();
  FunctionRef Best = F;
  size_t BestScore = 0;
  for (FunctionRef Candidate : Found->second) {
    size_t Score =
        1 + sharedDirectories(Units[F.Unit].File, Units[Candidate.Unit].File);
    if (Score >= BestScore)
      Best = Score > BestScore ? Candidate : F;
    BestScore = std::max(Score, BestScore);
  }
  return Best;
}

FunctionRef Program::inDevicePass(FunctionRef Kernel) const {
  std::optional<uint32_t> Pass = Units[Kernel.Unit].DevicePass;
  if (!Pass)
    return {};
  return {*Pass, DeviceKernels.lookup({*Pass, signature(Kernel).Key})};
}

} // namespace launchlint
