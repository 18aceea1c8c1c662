//===- Uri.h - File names as the protocol spells them ---------------------===//
//
// Editors differ in which characters they escape, so URIs are compared decoded.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_PROTOCOL_URI_H
#define LAUNCHLINT_PROTOCOL_URI_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace launchlint {

std::string decodeUri(llvm::StringRef Uri);
/// Empty for a URI that names no file.
std::string pathOfUri(llvm::StringRef Uri);
std::string uriOfPath(llvm::StringRef Path);

} // namespace launchlint

#endif // LAUNCHLINT_PROTOCOL_URI_H
