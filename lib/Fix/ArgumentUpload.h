//===- ArgumentUpload.h - Upload a local that a kernel reads --------------===//
//
// The argument becomes a temporary buffer on the device, by the helper of the
// device-buffer fix. The kernel stays as it is.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_FIX_ARGUMENTUPLOAD_H
#define LAUNCHLINT_FIX_ARGUMENTUPLOAD_H

#include "llvm/ADT/SmallVector.h"
#include <string>

namespace clang {
class Expr;
class VarDecl;
} // namespace clang

namespace launchlint {

class FunctionBody;
class SourceEditor;

/// An argument of the form "array", "&scalar", "vector.data()" or "&vector[0]".
struct LocalArgument {
  const clang::Expr *Whole = nullptr;
  const clang::VarDecl *Variable = nullptr;
};

llvm::SmallVector<LocalArgument, 2>
findLocalArguments(const clang::Expr &Launch);
/// Returns the description.
std::string uploadArgument(FunctionBody &Body, const clang::Expr &Launch,
                           const LocalArgument &Local, SourceEditor &Editor);

} // namespace launchlint

#endif // LAUNCHLINT_FIX_ARGUMENTUPLOAD_H
