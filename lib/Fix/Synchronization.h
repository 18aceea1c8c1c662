//===- Synchronization.h - Wait before the host's next access -------------===//
//
// A launch returns at once, so the host must wait before it touches managed
// memory that the kernel uses. The wait goes as late as the block structure
// allows: a loop of launches that the host does not interrupt gets one wait
// after it, and code that already waits gets none.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_FIX_SYNCHRONIZATION_H
#define LAUNCHLINT_FIX_SYNCHRONIZATION_H

namespace launchlint {

class FunctionBody;
class SourceEditor;
struct PointerUses;

void synchronizeHostAccesses(FunctionBody &Body, const PointerUses &Uses,
                             SourceEditor &Editor);

/// Whether the function needs no further wait.
bool waitsAlready(FunctionBody &Body, const PointerUses &Uses);

} // namespace launchlint

#endif // LAUNCHLINT_FIX_SYNCHRONIZATION_H
