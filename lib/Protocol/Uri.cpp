//===- Uri.cpp - File names as the protocol spells them -------------------===//
//
// A path is bytes, and so is what an escape stands for.
//
//===----------------------------------------------------------------------===//

#include "Protocol/Uri.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace launchlint {

std::string decodeUri(StringRef Uri) {
  std::string Text;
  for (; !Uri.empty(); Uri = Uri.drop_front()) {
    uint8_t Byte = Uri.front();
    if (Byte == '%' && Uri.size() > 2 &&
        tryGetHexFromNibbles(Uri[1], Uri[2], Byte))
      Uri = Uri.drop_front(2);
    Text += static_cast<char>(Byte);
  }
  return Text;
}

std::string pathOfUri(StringRef Uri) {
  if (!Uri.consume_front("file:"))
    return {};
  if (Uri.consume_front("//"))
    Uri = Uri.substr(Uri.find('/'));
  return decodeUri(Uri);
}

std::string uriOfPath(StringRef Path) {
  std::string Uri = "file://";
  for (char C : Path)
    if (isAlnum(C) || StringRef("/-._~").contains(C))
      Uri += C;
    else
      Uri += "%" + toHex(static_cast<uint8_t>(C));
  return Uri;
}

} // namespace launchlint
