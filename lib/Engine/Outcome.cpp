//===- Outcome.cpp - What the analysis of one function yields -------------===//
//
// Notes and explain describe an origin in the same words.
//
//===----------------------------------------------------------------------===//

#include "Engine/Outcome.h"
#include "llvm/Support/ErrorHandling.h"

namespace launchlint {

std::string Origin::describe(llvm::StringRef Adverb) const {
  std::string Here = Adverb.empty() ? "" : " " + Adverb.str();
  std::string Quoted = "'" + Name + "'";
  switch (Kind) {
  case OriginKind::None:
    return "";
  case OriginKind::Variable:
    return Quoted + " is a local variable, declared" +
           (Here.empty() ? " on the stack" : Here);
  case OriginKind::Temporary:
    return "a temporary object is made on the stack" + Here;
  case OriginKind::Global:
    return Quoted +
           (IsOnDevice ? " is a variable of the device"
                       : " is a static variable") +
           (Here.empty() ? "" : ", declared" + Here);
  case OriginKind::Literal:
    return "a string literal is used" + Here;
  case OriginKind::CommandLine:
    return "the program's arguments arrive" +
           (Here.empty() ? " in main" : Here);
  case OriginKind::Allocation:
    return "allocated" + Here + " by " + Quoted;
  case OriginKind::Container:
    return (Here.empty() ? "the elements of a "
                         : "the memory belongs to this ") +
           Quoted;
  case OriginKind::Null:
    return "set to null" + Here;
  case OriginKind::Unset:
    return Name.empty() ? "left without a value" + Here
                        : Quoted + " is declared" + Here + " without a value";
  case OriginKind::Symbol:
    return "host code names the device variable " + Quoted + Here;
  case OriginKind::Function:
    return "host code takes the address of " + Quoted + Here;
  }
  llvm_unreachable("unknown origin");
}

} // namespace launchlint
