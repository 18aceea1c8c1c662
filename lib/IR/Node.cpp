//===- Node.cpp - One instruction -----------------------------------------===//
//
// The table that the verifier and the printer read.
//
//===----------------------------------------------------------------------===//

#include "IR/Node.h"

namespace launchlint {

const OpInfo &infoOf(Op Code) {
  static constexpr OpInfo Table[] = {
#define LEAF(Name, Meaning) {#Name, Immediate::Meaning, "", 0, false},
#define ANY(Name, Meaning) {#Name, Immediate::Meaning, "", 0, true},
#define OP(Name, Meaning, ...)                                                 \
  {#Name, Immediate::Meaning, #__VA_ARGS__,                                    \
   sizeof(ops::Name) / sizeof(uint32_t), false},
#define LIST(Name, Meaning, ...)                                               \
  {#Name, Immediate::Meaning, #__VA_ARGS__,                                    \
   sizeof(ops::Name) / sizeof(uint32_t), true},
#include "IR/Ops.def"
  };
  return Table[static_cast<size_t>(Code)];
}

llvm::StringRef symbolOf(Operator Kind) {
  constexpr llvm::StringLiteral Symbols[] = {"+",   "-",   "*",  "/", "%",
                                             "<<",  ">>",  "&",  "|", "^",
                                             "min", "max", "==", "<"};
  return Symbols[static_cast<unsigned>(Kind)];
}

llvm::StringRef nameOf(Space Where) {
  constexpr llvm::StringLiteral Names[] = {
      "unknown", "host",   "device", "pinned", "managed",
      "local",   "shared", "freed",  "null",   "unset",
      "symbol",  "symbol", "handle", "handle", "arena"};
  return Names[static_cast<unsigned>(Where)];
}

} // namespace launchlint
