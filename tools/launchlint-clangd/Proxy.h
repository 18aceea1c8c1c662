//===- Proxy.h - Between the editor, clangd and the lint ------------------===//
//
// The editor and clangd hear all that the other says. The lint listens in.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_LAUNCHLINT_CLANGD_PROXY_H
#define LAUNCHLINT_LAUNCHLINT_CLANGD_PROXY_H

#include "Subprocess.h"

namespace launchlint {

/// Runs until clangd ends, and returns its status.
int runProxy(Channel &Editor, Subprocess &Clangd, Subprocess &Lint);

/// Has the editor show an error to the user.
void showError(Channel &Editor, const llvm::Twine &Text);

} // namespace launchlint

#endif // LAUNCHLINT_LAUNCHLINT_CLANGD_PROXY_H
