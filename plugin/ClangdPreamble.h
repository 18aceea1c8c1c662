//===- ClangdPreamble.h - Shapes clangd's preamble ------------------------===//
//
// The preamble normally has no function bodies. Those of the project's own
// headers are kept, as they hold its kernels and wrappers.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_PLUGIN_CLANGDPREAMBLE_H
#define LAUNCHLINT_PLUGIN_CLANGDPREAMBLE_H

#include "clang/Basic/SourceLocation.h"
#include <memory>
#include <vector>

namespace clang {
class ASTConsumer;
} // namespace clang

namespace launchlint {

/// For the parse that builds a preamble.
std::unique_ptr<clang::ASTConsumer> createPreambleConsumer();

/// As precompiledUserFiles, but quick for a preamble that was built here.
std::vector<clang::FileID> preambleUserFiles(const clang::SourceManager &SM);

} // namespace launchlint

#endif // LAUNCHLINT_PLUGIN_CLANGDPREAMBLE_H
