//===- Presentation.h - Results as the protocol has them ------------------===//
//
// A finding becomes a diagnostic, its notes related places, and its fix a code
// action.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_EDITOR_PRESENTATION_H
#define LAUNCHLINT_EDITOR_PRESENTATION_H

#include "Editor/Client.h"
#include "Editor/Results.h"

namespace launchlint {

/// What the editor has of a file that is open.
struct OpenFile {
  std::string Uri;
  int64_t Version = 0;
  SourceText Text{""};
};
/// Null for a file that is not open.
using OpenFiles = llvm::function_ref<const OpenFile *(llvm::StringRef)>;

/// The parameters of NewResults for an open file, but for "done".
llvm::json::Object present(llvm::StringRef File, const Results &Known,
                           const Client &Editor, OpenFiles Open);

} // namespace launchlint

#endif // LAUNCHLINT_EDITOR_PRESENTATION_H
