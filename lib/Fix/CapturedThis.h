//===- CapturedThis.h - Stop a device lambda from capturing 'this' --------===//
//
// The lambda gets local copies of the members that it reads. If it also calls
// methods, it captures a copy of the object, where the class allows that.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_FIX_CAPTUREDTHIS_H
#define LAUNCHLINT_FIX_CAPTUREDTHIS_H

#include <string>

namespace clang {
class Expr;
class Stmt;
} // namespace clang

namespace launchlint {

class FunctionBody;
class SourceEditor;

/// Whether S is a call that is given a device lambda which captures 'this'.
bool isGivenThis(const clang::Stmt *S);
/// Returns the description.
std::string stopCapturingThis(FunctionBody &Body, const clang::Expr &Call,
                              SourceEditor &Editor);

} // namespace launchlint

#endif // LAUNCHLINT_FIX_CAPTUREDTHIS_H
