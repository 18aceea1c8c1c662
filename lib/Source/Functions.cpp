//===- Functions.cpp - Finds the user's functions -------------------------===//
//
// Walking declarations alone costs little beside a parse.
//
//===----------------------------------------------------------------------===//

#include "Source/Functions.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExternalASTSource.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace clang;

namespace launchlint {
namespace {

class Collector {
public:
  explicit Collector(const SourceManager &SM) : SM(SM) {}

  void visitIfUserCode(const Decl *D) {
    SourceLocation Loc = D->getLocation();
    if (Loc.isInvalid())
      return;
    // Thousands of declarations in a row lie in one system header.
    Loc = SM.getExpansionLoc(Loc);
    if (LastSystemFile.isValid() && SM.isInFileID(Loc, LastSystemFile))
      return;
    if (!SM.isInSystemHeader(Loc))
      return visit(D);
    FileID File = SM.getFileID(Loc);
    if (!SM.getSLocEntry(File).getFile().hasLineDirectives())
      LastSystemFile = File;
  }

  void visitFiles(ExternalASTSource &Source, ArrayRef<FileID> Files) {
    for (FileID File : Files) {
      SmallVector<Decl *> Decls;
      Source.FindFileRegionDecls(File, 0, SM.getFileIDSize(File), Decls);
      for (const Decl *D : Decls)
        visitIfUserCode(D);
    }
  }

  void visitParsed(const ASTContext &Context) {
    for (const Decl *D : Context.getTranslationUnitDecl()->noload_decls())
      visitIfUserCode(D);
  }

  UserCode Found;

private:
  void visit(const Decl *D) {
    if (const auto *Variable = dyn_cast_or_null<VarDecl>(D);
        Variable && Variable->isFileVarDecl() &&
        (Variable->hasInit() ||
         Variable->getType()->getBaseElementTypeUnsafe()->isPointerType()) &&
        !Variable->isFromASTFile() && Seen.insert(D).second)
      Found.Variables.push_back(Variable);
    if (!D || !isa<DeclContext, TemplateDecl, FriendDecl>(D) ||
        !Seen.insert(D).second)
      return;
    if (const auto *Function = dyn_cast<FunctionDecl>(D)) {
      Found.Functions.push_back(Function);
    } else if (const auto *Template = dyn_cast<FunctionTemplateDecl>(D)) {
      visitTemplate(*Template);
    } else if (const auto *Template = dyn_cast<ClassTemplateDecl>(D)) {
      visitTemplate(*Template);
    } else if (const auto *Template = dyn_cast<VarTemplateDecl>(D)) {
      visitTemplate(*Template);
    } else if (const auto *Friend = dyn_cast<FriendDecl>(D)) {
      visit(Friend->getFriendDecl());
    } else if (isa<NamespaceDecl, LinkageSpecDecl, ExportDecl, RecordDecl>(D)) {
      for (const Decl *Member : cast<DeclContext>(D)->decls())
        visit(Member);
    }
  }

  template <class TemplateType>
  void visitTemplate(const TemplateType &Template) {
    visit(Template.getTemplatedDecl());
    for (const auto *Instance : Template.specializations())
      visit(Instance);
  }

  const SourceManager &SM;
  FileID LastSystemFile;
  llvm::SmallPtrSet<const Decl *, 32> Seen;
};

} // namespace

std::vector<FileID> precompiledUserFiles(const SourceManager &SM) {
  std::vector<FileID> Files;
  for (unsigned I = 0, E = SM.loaded_sloc_entry_size(); I != E; ++I) {
    bool Invalid = false;
    const SrcMgr::SLocEntry &Entry = SM.getLoadedSLocEntry(I, &Invalid);
    if (!Invalid && Entry.isFile() &&
        !SrcMgr::isSystem(Entry.getFile().getFileCharacteristic()))
      Files.push_back(
          SM.getFileID(SourceLocation::getFromRawEncoding(Entry.getOffset())));
  }
  return Files;
}

UserCode collectFunctions(ASTContext &Context, ArrayRef<FileID> Precompiled) {
  Collector Walk(Context.getSourceManager());
  if (ExternalASTSource *Source = Context.getExternalSource())
    Walk.visitFiles(*Source, Precompiled);
  Walk.visitParsed(Context);
  return std::move(Walk.Found);
}

UserCode collectFunctionsIn(ASTContext &Context,
                            ArrayRef<const Decl *> Declarations) {
  Collector Walk(Context.getSourceManager());
  for (const Decl *D : Declarations)
    if (!D->getParentFunctionOrMethod())
      Walk.visitIfUserCode(D);
  // A kernel is judged together with all the instances of its template.
  for (size_t I = 0; I != Walk.Found.Functions.size(); ++I)
    if (const FunctionDecl *Function = Walk.Found.Functions[I];
        Function->hasAttr<CUDAGlobalAttr>() && Function->getPrimaryTemplate())
      Walk.visitIfUserCode(Function->getPrimaryTemplate());
  return std::move(Walk.Found);
}

} // namespace launchlint
