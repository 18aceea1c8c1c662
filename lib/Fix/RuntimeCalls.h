//===- RuntimeCalls.h - One edit at a call of the runtime -----------------===//
//
// Each pair says which expressions a fix is prepared for, and makes it. The
// second returns the description. Whether the edit is right, the check decides.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_FIX_RUNTIMECALLS_H
#define LAUNCHLINT_FIX_RUNTIMECALLS_H

#include <string>

namespace clang {
class Expr;
class Stmt;
} // namespace clang

namespace launchlint {

class FunctionBody;
class SourceEditor;

bool isCopyWithDirection(const clang::Stmt *S);
std::string changeDirection(FunctionBody &Body, const clang::Expr &Copy,
                            SourceEditor &Editor);

bool isRelease(const clang::Stmt *S);
std::string changeRelease(FunctionBody &Body, const clang::Expr &Release,
                          SourceEditor &Editor);

bool queuesWork(const clang::Stmt *S);
std::string waitAfter(FunctionBody &Body, const clang::Expr &Work,
                      SourceEditor &Editor);

} // namespace launchlint

#endif // LAUNCHLINT_FIX_RUNTIMECALLS_H
