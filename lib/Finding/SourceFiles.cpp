//===- SourceFiles.cpp - The text that findings point into ----------------===//
//
// Lines end as they do for Clang: at LF, CRLF or a lone CR.
//
//===----------------------------------------------------------------------===//

#include "Finding/SourceFiles.h"
#include "Config/Text.h"
#include "llvm/ADT/STLExtras.h"
#include <algorithm>

using namespace llvm;

namespace launchlint {

SourceText::SourceText(std::string Contents)
    : Bytes(std::move(Contents)), LineStarts{0} {
  for (size_t I = 0; I < Bytes.size(); ++I)
    if (Bytes[I] == '\n' || (Bytes[I] == '\r' && Bytes[I + 1] != '\n'))
      LineStarts.push_back(I + 1);
}

StringRef SourceText::line(unsigned Line) const {
  return bytes().slice(offset(Line, 1), offset(Line + 1, 1)).rtrim("\r\n");
}

unsigned SourceText::offset(unsigned Line, unsigned Column) const {
  if (Line == 0 || Line > LineStarts.size())
    return Bytes.size();
  return std::min(Bytes.size(),
                  size_t(LineStarts[Line - 1]) + std::max(Column, 1U) - 1);
}

std::pair<unsigned, unsigned> SourceText::lineAndColumn(unsigned Offset) const {
  Offset = std::min<size_t>(Offset, Bytes.size());
  unsigned Line = upper_bound(LineStarts, Offset) - LineStarts.begin();
  return {Line, Offset - LineStarts[Line - 1] + 1};
}

unsigned SourceText::utf16Column(unsigned Line, unsigned Column) const {
  StringRef Before = bytes().slice(offset(Line, 1), offset(Line, Column));
  if (Before.empty())
    return std::max(Column, 1U);
  Before.consume_front("\xEF\xBB\xBF");
  unsigned Units = 0;
  for (unsigned char Byte : toUtf8(Before))
    Units += ((Byte & 0xC0) != 0x80) + (Byte >= 0xF0);
  return Units + 1;
}

std::optional<std::string> readFile(StringRef Path) {
  return expectedToStdOptional(readWholeFile(Path, "the source"));
}

const SourceText &SourceFiles::get(StringRef Path) {
  auto Found = Files.find(Path);
  if (Found == Files.end()) {
    std::optional<std::string> Bytes = Read(Path);
    bool Exists = Bytes.has_value();
    Found = Files
                .try_emplace(Path, SourceText(std::move(Bytes).value_or("")),
                             Exists)
                .first;
  }
  return Found->second.first;
}

bool SourceFiles::exists(StringRef Path) {
  get(Path);
  return Files.find(Path)->second.second;
}

} // namespace launchlint
