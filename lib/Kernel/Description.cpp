//===- Description.cpp - A kernel as plain data ---------------------------===//
//
// Parameters come from the layout and the uses. Shared variables and locals
// come from one pass over each function that the kernel can call.
//
//===----------------------------------------------------------------------===//

#include "Kernel/Description.h"
#include "Kernel/Annotation.h"
#include "Kernel/Kernels.h"
#include "Source/Locations.h"
#include "Source/ParsedUnit.h"
#include "Source/Statements.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/Mangle.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace launchlint {

static ValueDescription describeSlot(const Slot &S, const ASTContext &Context) {
  return {S.Name,
          typeName(S.Type, Context),
          locate(S.Decl->getLocation(), Context.getSourceManager()),
          S.Offset,
          S.Size,
          S.Alignment,
          S.Padding};
}

static ValueDescription describeVariable(const VarDecl &Variable) {
  const ASTContext &Context = Variable.getASTContext();
  QualType Type = Variable.getType();
  return describeSlot({&Variable, Variable.getNameAsString(), Type,
                       /*Offset=*/0, sizeOf(Type, Context),
                       alignmentOf(Type, Context)},
                      Context);
}

static void describeResidence(const ParamUse &Use, const FunctionDecl &Kernel,
                              ParamDescription &Param) {
  const SourceManager &SM = Kernel.getASTContext().getSourceManager();
  auto Say = [&](Residence Lives, std::string Reason, SourceLocation Loc = {}) {
    Param.Lives = Lives;
    Param.Reason = std::move(Reason);
    Param.ReasonWhere = locate(Loc, SM);
  };
  const std::optional<UseSite> &Cause = Use.Copy ? Use.Copy : Use.TensorMap;
  if (!Param.IsAggregate)
    Say(Residence::InPlace, "a scalar");
  else if (Cause && (!Param.IsAnnotated || Use.CopyIsExplicit))
    Say(Residence::Copied, Cause->What, Cause->Loc);
  else if (Param.IsAnnotated)
    Say(Residence::InPlace, "__grid_constant__");
  else if (!Use.Complete)
    Say(Residence::Unknown,
        "used in a body that is out of sight or has errors");
  else if (Use.Write)
    Say(Residence::InPlace, "written only where registers can hold the change",
        Use.Write->Loc);
  else if (Use.DivergentRead)
    Say(Residence::InPlace,
        "only read, though slowly: the index differs within a warp",
        Use.DivergentRead->Loc);
  else
    Say(Residence::InPlace, "only read");
}

static ParamDescription describeParam(const KernelFamily &Family,
                                      const KernelInstance &Instance,
                                      unsigned Index, const ParsedUnit &Unit) {
  const Slot &S = Instance.Layout.Params[Index];
  ParamDescription Param;
  Param.Value = describeSlot(S, Unit.Context);
  Param.WrittenIndex = writtenIndex(Family, Index, Instance.Uses.size());
  Param.IsAggregate = S.Type->isRecordType();
  if (const CXXRecordDecl *Class = S.Type->getAsCXXRecordDecl();
      Class && Class->isLambda())
    Param.Lambda =
        locate(Class->getLocation(), Unit.Context.getSourceManager());
  Param.IsAnnotated = isAnnotated(Family, Instance, Index, Unit);
  describeResidence(Instance.Uses[Index], *Instance.Decl, Param);
  for (const Slot &Member : membersOf(S.Type, Unit.Context)) {
    ValueDescription &Value =
        Param.Members.emplace_back(describeSlot(Member, Unit.Context));
    if (!isa<FieldDecl>(Member.Decl))
      Value.Detail = "base";
    else if (!Param.Lambda.isValid())
      Value.Detail = "field";
    else
      Value.Detail = Member.Type->isReferenceType() || Member.Name == "this"
                         ? "reference"
                         : "copy";
  }
  return Param;
}

/// Finds the shared variables of a kernel and of all that it calls.
static void findShared(const FunctionDecl &Kernel, KernelDescription &Result) {
  llvm::SetVector<const FunctionDecl *> Functions;
  llvm::SetVector<const VarDecl *> Shared;
  auto Consider = [&](const Decl *D) {
    if (const auto *Function = dyn_cast<FunctionDecl>(D)) {
      if (const FunctionDecl *Definition = Function->getDefinition();
          Definition && !Definition->hasAttr<CUDAGlobalAttr>())
        Functions.insert(Definition);
    } else if (isa<VarDecl>(D) && D->hasAttr<CUDASharedAttr>()) {
      Shared.insert(cast<VarDecl>(D)->getCanonicalDecl());
    }
  };
  Functions.insert(&Kernel);
  for (size_t I = 0; I != Functions.size(); ++I) {
    SmallVector<const Stmt *, 64> Pending{Functions[I]->getBody()};
    while (!Pending.empty()) {
      const Stmt *S = Pending.pop_back_val();
      if (!S)
        continue;
      if (const auto *Name = dyn_cast<DeclRefExpr>(S))
        Consider(Name->getDecl());
      else if (const auto *Member = dyn_cast<MemberExpr>(S))
        Consider(Member->getMemberDecl());
      else if (const auto *Construct = dyn_cast<CXXConstructExpr>(S))
        Consider(Construct->getConstructor());
      else if (const auto *Declarations = dyn_cast<DeclStmt>(S))
        llvm::for_each(Declarations->decls(), Consider);
      addChildren(*S, Pending);
    }
  }
  for (const VarDecl *Variable : Shared)
    Result.Shared.push_back(describeVariable(*Variable));
  llvm::sort(Result.Shared,
             [](const ValueDescription &A, const ValueDescription &B) {
               return std::tie(A.Where, A.Type) < std::tie(B.Where, B.Type);
             });
}

/// The symbol of the device code. The host's stub has a longer one.
static std::string symbolOf(const FunctionDecl &Kernel, ASTContext &Context) {
  std::unique_ptr<MangleContext> Mangler(Context.createMangleContext());
  if (Kernel.isTemplated() || !Mangler->shouldMangleDeclName(&Kernel))
    return Kernel.getNameAsString();
  std::string Symbol;
  llvm::raw_string_ostream OS(Symbol);
  Mangler->mangleName(GlobalDecl(&Kernel, KernelReferenceKind::Kernel), OS);
  return Symbol;
}

KernelDescription describeParameters(const KernelFamily &Family,
                                     const KernelInstance &Instance,
                                     const ParsedUnit &Unit) {
  const FunctionDecl &Kernel = *Instance.Decl;
  KernelDescription Result;
  Result.FamilyKey = familyKey(Family);
  Result.Name = kernelName(Kernel);
  Result.InstanceName = instanceName(Kernel);
  Result.Symbol = symbolOf(Kernel, Unit.Context);
  Result.Where = locate(writtenDecl(Kernel).getLocation(),
                        Unit.Context.getSourceManager());
  for (const FunctionDecl *Redecl : writtenDecl(Kernel).redecls())
    Result.Declarations.push_back(
        locate(Redecl->getLocation(), Unit.Context.getSourceManager()));
  Result.HasBody = Kernel.getBody() && !Kernel.isTemplated();
  Result.FromDevicePass = Unit.Context.getLangOpts().CUDAIsDevice;
  Result.Total = Instance.Layout.Total;
  Result.MaxThreads = launchBoundOf(Kernel);
  for (unsigned I = 0; I != Instance.Layout.Params.size(); ++I)
    Result.Params.push_back(describeParam(Family, Instance, I, Unit));
  return Result;
}

KernelDescription describeKernel(const KernelFamily &Family,
                                 const KernelInstance &Instance,
                                 const ParsedUnit &Unit) {
  const FunctionDecl &Kernel = *Instance.Decl;
  KernelDescription Result = describeParameters(Family, Instance, Unit);
  if (!Result.HasBody)
    return Result;
  findShared(Kernel, Result);
  for (const auto &[Variable, Cause] : findMemoryLocals(Kernel, Unit))
    Result.Locals.emplace_back(describeVariable(*Variable)).Detail = Cause.What;
  return Result;
}

} // namespace launchlint
