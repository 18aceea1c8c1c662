//===- ParamCheck.cpp - What the parameter checks share -------------------===//
//
// Places, names and the notes that several checks give.
//
//===----------------------------------------------------------------------===//

#include "Checks/ParamCheck.h"
#include "Kernel/Annotation.h"
#include "Source/Locations.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using llvm::formatv;

namespace launchlint {

uint64_t paramLimit(const Target &GPU, const Settings &Options) {
  return std::min(GPU.paramLimit(), Options.ParamLimit.value_or(~0U));
}

/// The parameter that a finding is about, or the largest for the whole list.
static const Slot &mainSlot(ArrayRef<Slot> Params,
                            std::optional<unsigned> Index) {
  if (Index)
    return Params[*Index];
  return *llvm::max_element(
      Params, [](const Slot &A, const Slot &B) { return A.Size < B.Size; });
}

SourceLocation ParamCheck::placeOf(std::optional<unsigned> Index) const {
  if (Instance.UserCall.isValid())
    return Instance.UserCall;
  const SourceManager &SM = Unit.Context.getSourceManager();
  const FunctionDecl &Written = writtenDecl(*Instance.Decl);
  ArrayRef<Slot> Params = Instance.Layout.Params;
  const Slot &Main = mainSlot(Params, Index);
  // A launcher's own lambda may wrap the user's.
  SourceLocation Lambda;
  Slot Inner = Main;
  for (const CXXRecordDecl *Closure;
       (Closure = Inner.Type->getAsCXXRecordDecl()) && Closure->isLambda();) {
    SourceLocation Loc = SM.getExpansionLoc(Closure->getLocation());
    if (!SM.isInSystemHeader(Loc) &&
        !SM.isWrittenInSameFile(Loc, SM.getExpansionLoc(Written.getLocation())))
      Lambda = Closure->getLocation();
    std::vector<Slot> Captures = membersOf(Inner.Type, Unit.Context);
    auto Wrapped = llvm::find_if(
        Captures, [&](const Slot &S) { return S.Size > Main.Size / 2; });
    if (Wrapped == Captures.end())
      break;
    Inner = *Wrapped;
  }
  if (Lambda.isValid())
    return Lambda;
  if (!Index)
    return Written.getLocation();
  if (Written.getNumParams() != Params.size())
    Index = writtenIndex(*Family, *Index, Params.size());
  return Written.getParamDecl(*Index)->getLocation();
}

std::string ParamCheck::subjectOf(std::optional<unsigned> Index) const {
  // The elements of a pack are one subject.
  StringRef Name =
      Index ? StringRef(Instance.Layout.Params[*Index].Name) : "parameters";
  return kernelName(*Instance.Decl) + "/" + Name.split('[').first.str();
}

std::string ParamCheck::nameOf(unsigned Index) const {
  return "parameter '" + Instance.Layout.Params[Index].Name + "' of kernel '" +
         kernelName(*Instance.Decl) + "'";
}

bool ParamCheck::isAggregate(unsigned Index) const {
  return Instance.Layout.Params[Index].Type->isRecordType();
}

bool ParamCheck::isAnnotated(unsigned Index) const {
  return launchlint::isAnnotated(*Family, Instance, Index, Unit);
}

ParamFinding &ParamCheck::report(Check Id, std::optional<unsigned> Index,
                                 const Twine &Message) {
  const SourceManager &SM = Unit.Context.getSourceManager();
  SourceLocation Loc = placeOf(Index);
  ParamFinding &New = Found.emplace_back();
  New.Bytes =
      Index ? Instance.Layout.Params[*Index].Size : Instance.Layout.Total;
  New.What.Id = New.Request.Id = Id;
  New.What.Where = New.Request.Where = locate(Loc, SM);
  New.What.Subject = New.Request.Subject = subjectOf(Index);
  New.What.MacroLocations = macroLocations(Loc, SM);
  New.What.Message = Message.str();
  if (Instance.Decl->isTemplateInstantiation())
    New.What.Instances = {typeName(
        mainSlot(Instance.Layout.Params, Index).Type.getUnqualifiedType(),
        Unit.Context)};
  if (Family) {
    New.Request.Kernel = familyKey(*Family);
    New.Request.AtDeclaration = !Instance.Decl->isTemplateInstantiation() &&
                                !Instance.Decl->isDefined();
  }
  return New;
}

void ParamCheck::note(SourceLocation Loc, const Twine &Message) {
  Finding &Last = Found.back().What;
  Location Where = locate(Loc, Unit.Context.getSourceManager());
  Last.Notes.push_back({Where.isValid() ? Where : Last.Where, Message.str()});
}

void ParamCheck::noteUse(unsigned Index, const UseSite &Use) {
  note(Use.Loc, "'" + Instance.Layout.Params[Index].Name + "' is " + Use.What);
  if (Use.Via.isValid())
    note(Use.Via, "reached through this call");
}

void ParamCheck::noteMembers(const Slot &Param) {
  for (const Slot &Member : largestMembers(Param, Unit.Context))
    note(Member.Decl->getLocation(),
         formatv("'{0}' takes {1} bytes", Member.Name, Member.Size));
}

void ParamCheck::noteInstantiation() {
  constexpr size_t MaxLength = 160;
  if (!Instance.Decl->isTemplateInstantiation())
    return;
  std::string Name = instanceName(*Instance.Decl);
  if (Name.size() > MaxLength)
    Name = kernelName(*Instance.Decl) + "<...>";
  note(Instance.Decl->getPointOfInstantiation(),
       "in '" + Name + "', instantiated here");
}

void ParamCheck::request(RemedyKind Kind, ArrayRef<unsigned> Indices,
                         bool Automatic) {
  RemedyRequest &Request = Found.back().Request;
  Request.Kind = Kind;
  Request.Automatic = Automatic;
  for (unsigned Index : Indices)
    Request.Params.push_back(
        writtenIndex(*Family, Index, Instance.Layout.Params.size()));
}

} // namespace launchlint
