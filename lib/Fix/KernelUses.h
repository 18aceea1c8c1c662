//===- KernelUses.h - Every mention of a kernel in a unit -----------------===//
//
// Changing a kernel's signature is safe only if all its declarations and
// launches change too. The AST has those that this build compiles. The text
// shows the rest: a mention that the AST does not account for may be a launch
// in an inactive branch, an unused macro or template, or a table of addresses.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_FIX_KERNELUSES_H
#define LAUNCHLINT_FIX_KERNELUSES_H

#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"
#include <vector>

namespace clang {
class CallExpr;
class DeclRefExpr;
class FunctionDecl;
} // namespace clang

namespace launchlint {

class SourceEditor;
struct ParsedUnit;

struct KernelLaunch {
  /// With <<<>>>, or of cudaLaunchKernel or cudaLaunchKernelEx.
  const clang::CallExpr *Call;
  const clang::FunctionDecl *Kernel;
  /// The function or lambda that holds the launch.
  const clang::FunctionDecl *Caller;
};

struct KernelMentions {
  /// As the user wrote them: redeclarations and explicit specializations.
  std::vector<const clang::FunctionDecl *> Declarations;
  /// A launch in a template is here once for each instantiation.
  std::vector<KernelLaunch> Launches;
};

class KernelUses {
public:
  explicit KernelUses(const ParsedUnit &Unit);

  /// Refuses in the editor if there is a mention that a new signature would
  /// break and that is neither a declaration nor a launch.
  KernelMentions find(const clang::FunctionDecl &Kernel,
                      SourceEditor &Editor) const;

private:
  struct Reference {
    const clang::DeclRefExpr *Name;
    /// The launch, if Name is what it launches.
    KernelLaunch Launch;
    /// Name is an argument of a query such as cudaFuncSetAttribute.
    bool InQuery;
  };

  void scan(const clang::FunctionDecl &Function,
            std::vector<const clang::FunctionDecl *> &Pending);
  void findUnparsedMentions();

  const ParsedUnit &Unit;
  /// By the first declaration of the kernel or its template.
  llvm::DenseMap<const clang::FunctionDecl *, std::vector<Reference>>
      References;
  /// Where code that Clang understood spells the name of some kernel.
  std::vector<clang::SourceLocation> Parsed;
  /// For each kernel's name, its first other mention, if there is one.
  llvm::StringMap<clang::SourceLocation> Unparsed;
};

/// The first declaration of a kernel, or of the template that it comes from.
const clang::FunctionDecl *kernelPattern(const clang::FunctionDecl &Kernel);

} // namespace launchlint

#endif // LAUNCHLINT_FIX_KERNELUSES_H
