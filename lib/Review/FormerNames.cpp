//===- FormerNames.cpp - Baseline entries that name a framework's kernel --===//
//
// A wrapper's name is qualified, and a kernel's is not.
//
//===----------------------------------------------------------------------===//

#include "Review/FormerNames.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace launchlint {

static bool namesSameMember(StringRef Old, StringRef New) {
  auto Has = [Whole = ("." + Old + ".").str()](StringRef Part) {
    return StringRef(Whole).contains(("." + Part + ".").str());
  };
  // A functor's members follow the name of the wrapper's parameter.
  return New.empty() || Has(New) ||
         (New.contains('.') && Has(New.split('.').second));
}

static bool isInFramework(StringRef File) {
  StringRef Name = sys::path::filename(File);
  return Name.starts_with("Kokkos_") || Name.starts_with("AMReX_") ||
         File.contains("include/RAJA/");
}

Likeness likenessOf(const Identity &Entry, const Identity &Now,
                    const Identity &AtLaunch) {
  auto [OldKernel, OldPath] = StringRef(Entry.Subject).split('/');
  auto [Kernel, Path] = StringRef(Now.Subject).split('/');
  bool IsRenamed = Kernel.contains("::") && !OldKernel.contains("::") &&
                   namesSameMember(OldPath, Path);
  if (Entry.Check != Now.Check || (!IsRenamed && Entry.Subject != Now.Subject))
    return Likeness::None;
  if (IsRenamed && Entry.File == Now.File && Entry.Function == Now.Function)
    return Entry.Code == Now.Code ? Likeness::SameStatement
                                  : Likeness::SameFunction;
  if (Entry.File == AtLaunch.File && Entry.Code == AtLaunch.Code)
    return Likeness::SameStatement;
  return IsRenamed && isInFramework(Entry.File) ? Likeness::Shared
                                                : Likeness::None;
}

} // namespace launchlint
