//===- HiddenCalls.h - The user's code behind a library's -----------------===//
//
// Where the standard library is modelled or not followed, the analysis misses
// what it calls: operators, constructors, destructors, allocators and locks.
// Any of them may wait for the device.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_LOWERING_HIDDENCALLS_H
#define LAUNCHLINT_LOWERING_HIDDENCALLS_H

#include "clang/AST/Decl.h"

namespace launchlint {

/// Whether destroying such an object may run code other than the standard
/// library's.
bool releasesByUserCode(clang::QualType Type);
/// Whether F is the standard library's, and may call other code through a type.
bool mayCallUserCode(const clang::FunctionDecl &F);

} // namespace launchlint

#endif // LAUNCHLINT_LOWERING_HIDDENCALLS_H
