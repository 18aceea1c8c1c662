//===- SymbolAddress.h - Ask CUDA where a symbol is -----------------------===//
//
// In host code the name of a __device__ variable means a placeholder in host
// memory. Its address on the device comes from cudaGetSymbolAddress, and its
// value from cudaMemcpyFromSymbol.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_FIX_SYMBOLADDRESS_H
#define LAUNCHLINT_FIX_SYMBOLADDRESS_H

#include <string>

namespace clang {
class DeclRefExpr;
class Stmt;
} // namespace clang

namespace launchlint {

class FunctionBody;
class SourceEditor;

bool isDeviceSymbol(const clang::Stmt *S);

/// Returns what the edits do, unless the editor has refused.
std::string lookUpSymbol(FunctionBody &Body, const clang::DeclRefExpr &Symbol,
                         SourceEditor &Editor);

} // namespace launchlint

#endif // LAUNCHLINT_FIX_SYMBOLADDRESS_H
