//===- Server.h - The lint behind launchlint-clangd -----------------------===//
//
// It keeps the open documents, and starts and stops the processes that lint
// them. Protocol/Messages.h says what it hears and tells.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_EDITOR_SERVER_H
#define LAUNCHLINT_EDITOR_SERVER_H

#include "Editor/Client.h"
#include "Protocol/Channel.h"

namespace launchlint {

/// Returns when the proxy has gone.
void serve(Client Editor, Channel &Proxy);

} // namespace launchlint

#endif // LAUNCHLINT_EDITOR_SERVER_H
