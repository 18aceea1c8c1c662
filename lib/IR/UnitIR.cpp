//===- UnitIR.cpp - A translation unit as instructions --------------------===//
//
// Layouts are compared by what the bytes mean: names, offsets, sizes and kinds.
//
//===----------------------------------------------------------------------===//

#include "IR/UnitIR.h"
#include "Support/Archive.h"
#include <algorithm>

namespace launchlint {

std::optional<size_t> firstDifference(const Layout &A, const Layout &B) {
  auto Agree = [](const Member &X, const Member &Y) {
    return X.Path == Y.Path && X.Offset == Y.Offset && X.Size == Y.Size &&
           X.Kind == Y.Kind;
  };
  auto [Left, Right] = std::mismatch(A.Members.begin(), A.Members.end(),
                                     B.Members.begin(), B.Members.end(), Agree);
  if (Left == A.Members.end() && Right == B.Members.end() &&
      A.Type.Size == B.Type.Size)
    return std::nullopt;
  return Left - A.Members.begin();
}

void Function::pack(llvm::BumpPtrAllocator &Memory) {
  if (!Nodes.empty())
    Packed = llvm::StringRef(toBytes(std::pair(std::exchange(Nodes, {}),
                                               std::exchange(Operands, {}))))
                 .copy(Memory);
}

void Function::unpack() {
  using Tables = std::pair<std::vector<Node>, std::vector<uint32_t>>;
  if (!Packed.empty())
    std::tie(Nodes, Operands) = fromBytes<Tables>(std::exchange(Packed, {}))
                                    .value_or(Tables(Body + 1, 0));
}

void weigh(Function &F, llvm::ArrayRef<uint32_t> Mentioned) {
  // The analysis runs a loop about three times.
  constexpr uint64_t Rounds = 3, Most = 1 << 24;
  std::vector<uint64_t> Runs(F.Nodes.size());
  std::map<uint32_t, uint64_t> Calls;
  for (uint32_t Index : Mentioned)
    Calls[Index];
  uint64_t Total = 0;
  Runs[F.Body] = 1;
  // A node follows its operands.
  for (size_t I = F.Nodes.size(); I-- != 0;) {
    const Node &N = F.Nodes[I];
    uint64_t Times = std::min(Runs[I], Most);
    Total += Times;
    for (uint32_t Operand : F.operandsOf(N))
      Runs[Operand] += N.Code == Op::Loop ? Rounds * Times : Times;
    if (auto Found =
            N.Code == Op::Call ? Calls.find(N.function()) : Calls.end();
        Found != Calls.end())
      Found->second += Times;
  }
  F.Weight = std::min(Total, Most);
  for (auto [Index, Times] : Calls)
    F.Callees.push_back({Index, static_cast<uint32_t>(std::min(Times, Most))});
}

} // namespace launchlint
