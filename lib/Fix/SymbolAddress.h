//===- SymbolAddress.h - Ask CUDA where a symbol is -----------------------===//
//
// The fix for a device variable that host code names, and hands to a kernel.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_FIX_SYMBOLADDRESS_H
#define LAUNCHLINT_FIX_SYMBOLADDRESS_H

#include <string>

namespace clang {
class Expr;
class Stmt;
} // namespace clang

namespace launchlint {

class FunctionBody;
class SourceEditor;

/// Whether S names a __device__ or __constant__ variable.
bool isDeviceSymbol(const clang::Stmt *S);
/// Whether this use reads a pointer from it, and does not take its address.
bool readsSymbol(const FunctionBody &Body, const clang::Expr &Symbol);
/// Returns the description.
std::string lookUpSymbol(FunctionBody &Body, const clang::Expr &Use,
                         SourceEditor &Editor);

} // namespace launchlint

#endif // LAUNCHLINT_FIX_SYMBOLADDRESS_H
