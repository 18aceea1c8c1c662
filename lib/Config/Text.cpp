//===- Text.cpp - Text as people save it ----------------------------------===//
//
// UTF-16 is known by its byte order mark, which Windows tools write.
//
//===----------------------------------------------------------------------===//

#include "Config/Text.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace launchlint {

std::string toUtf8(StringRef Bytes) {
  std::string Text;
  Text.reserve(Bytes.size());
  while (!Bytes.empty()) {
    auto First = static_cast<UTF8>(Bytes.front());
    unsigned Size = 1;
    if (First < 0x80) {
      Text += Bytes.front();
    } else if (isLegalUTF8Sequence(Bytes.bytes_begin(), Bytes.bytes_end())) {
      Size = getNumBytesForUTF8(First);
      Text += Bytes.take_front(Size);
    } else {
      Text += static_cast<char>(0xC0 | (First >> 6));
      Text += static_cast<char>(0x80 | (First & 0x3F));
    }
    Bytes = Bytes.drop_front(Size);
  }
  return Text;
}

std::string decodeText(StringRef Bytes) {
  std::string Aligned = Bytes.str();
  ArrayRef<char> Units(Aligned.data(), Aligned.size());
  std::string Decoded;
  if (Units.size() % 2 || !hasUTF16ByteOrderMark(Units) ||
      !convertUTF16ToUTF8String(Units, Decoded))
    Decoded = toUtf8(Bytes);

  StringRef Rest = Decoded;
  Rest.consume_front("\xEF\xBB\xBF");
  std::string Text;
  Text.reserve(Rest.size());
  while (!Rest.empty()) {
    if (Rest.consume_front("\r\n") || Rest.consume_front("\r")) {
      Text += '\n';
    } else {
      Text += Rest.front();
      Rest = Rest.drop_front();
    }
  }
  return Text;
}

Expected<std::string> readWholeFile(StringRef Path, StringRef What) {
  // A mapped file that shrinks meanwhile would crash its reader.
  auto Buffer = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                      /*RequiresNullTerminator=*/true,
                                      /*IsVolatile=*/true);
  if (!Buffer)
    return createStringError("cannot read " + What + " '" + Path +
                             "': " + Buffer.getError().message());
  return (*Buffer)->getBuffer().str();
}

} // namespace launchlint
