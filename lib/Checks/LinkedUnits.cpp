//===- LinkedUnits.cpp - The program that a run's files make --------------===//
//
// The device pass of a file follows its host pass.
//
//===----------------------------------------------------------------------===//

#include "Checks/LinkedUnits.h"
#include "Support/Archive.h"
#include "llvm/Support/xxhash.h"

namespace launchlint {

LinkedUnits::LinkedUnits(llvm::ArrayRef<UnitResult> Units)
    : Code(link(Units)) {}

std::vector<Program::Unit> LinkedUnits::link(llvm::ArrayRef<UnitResult> Units) {
  for (const UnitResult &Unit : Units)
    Sorted.push_back(&Unit);
  llvm::sort(Sorted, [](const UnitResult *A, const UnitResult *B) {
    return std::tie(A->File, A->HostIR) < std::tie(B->File, B->HostIR);
  });

  std::vector<Program::Unit> Linked;
  for (const UnitResult *Unit : Sorted) {
    size_t Number = Linked.size();
    auto Link = [&](const std::string &Bytes) {
      std::optional<UnitIR> Facts = fromBytes<UnitIR>(Bytes);
      if (!Facts)
        return false;
      // Only the two passes of its own file share a static variable.
      for (Global &G : Facts->Globals)
        if (G.Key && G.IsInternal)
          G.Key ^= uint64_t{Number} << 2;
      Linked.push_back({Unit->File, &Decoded.emplace_back(std::move(*Facts)),
                        &Unit->Options});
      Linked.back().Hash =
          llvm::xxh3_64bits(Bytes) + llvm::xxh3_64bits(toBytes(Unit->Options));
      return true;
    };
    if (Link(Unit->HostIR) && Link(Unit->DeviceIR)) {
      Linked.back().IsCompanion = true;
      Linked[Linked.size() - 2].DevicePass = Linked.size() - 1;
    }
  }
  return Linked;
}

} // namespace launchlint
