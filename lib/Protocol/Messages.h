//===- Messages.h - What the proxy and the lint tell each other -----------===//
//
// launchlint-clangd starts 'launchlint serve CLANGD -- ARGUMENTS'. It passes on
// the editor's 'initialize' and its notifications about documents and settings.
// The lint answers none of them, and sends the notifications below.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_PROTOCOL_MESSAGES_H
#define LAUNCHLINT_PROTOCOL_MESSAGES_H

#include "llvm/ADT/StringRef.h"

namespace launchlint {

/// To the lint: clangd's answer to 'initialize'.
constexpr llvm::StringLiteral ClangdStarted = "launchlint/clangdStarted";

/// "changes" has commands as clangd's 'compilationDatabaseChanges' does. One
/// with "opened" answers each 'didOpen', which clangd is not to see before.
constexpr llvm::StringLiteral NewCommands = "launchlint/commands";

/// All that is known of one "version" of the document at "uri":
///
///   text         a hash of its text
///   diagnostics  the findings
///   problem      a diagnostic for the case that clangd shows no error
///   dialect      the lines on which clangd's errors are false
///   actions      each a "range" and the "action" that is offered there
///   hovers       each a "range", and the "kind" and "value" of its text
///   parses       the text has no error as nvcc sees it, whatever clangd says
///   done         no lint of this text is still running
constexpr llvm::StringLiteral NewResults = "launchlint/results";

/// A process of the lint failed; "message" says how.
constexpr llvm::StringLiteral LintFailed = "launchlint/failed";

} // namespace launchlint

#endif // LAUNCHLINT_PROTOCOL_MESSAGES_H
