//===- DeviceWait.h - A wait after a call that uses the device ------------===//
//
// Managed memory is safe to use if the device is idle after each call that
// hands it over. So the wait goes right after that call, and moves on only past
// statements that can neither touch memory nor skip it.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_FIX_DEVICEWAIT_H
#define LAUNCHLINT_FIX_DEVICEWAIT_H

#include <string>

namespace clang {
class Expr;
class Stmt;
} // namespace clang

namespace launchlint {

class FunctionBody;
class SourceEditor;

/// Whether S is a call that might hand memory to the device.
bool mayUseDevice(const clang::Stmt *S);
/// It makes no edit where the code waits in every build.
std::string waitForDevice(FunctionBody &Body, const clang::Expr &Call,
                          SourceEditor &Editor);

} // namespace launchlint

#endif // LAUNCHLINT_FIX_DEVICEWAIT_H
