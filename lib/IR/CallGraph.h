//===- CallGraph.h - What follows from who calls whom ---------------------===//
//
// The graph holds the host's functions, and the kernels that launch others. A
// function that it does not reach from the entries is added when asked about.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_IR_CALLGRAPH_H
#define LAUNCHLINT_IR_CALLGRAPH_H

#include "IR/Components.h"

namespace launchlint {

class CallGraph {
public:
  explicit CallGraph(const Program &Code);

  /// The functions that may lead to a launch, callers before their callees.
  llvm::ArrayRef<FunctionRef> launchers() const { return Launchers; }
  bool leadsToLaunch(FunctionRef F) { return infoOf(F).LeadsToLaunch; }
  /// Whether a function that the entries lead to mentions it.
  bool hasCallers(FunctionRef F) { return Infos[F].HasCallers; }
  bool inOneCycle(FunctionRef A, FunctionRef B) {
    return infoOf(A).Component == infoOf(B).Component;
  }
  /// An estimate of the steps that it takes to follow F and all it calls.
  uint32_t weight(FunctionRef F) { return infoOf(F).Weight; }
  /// Whether this unit, or one that calls connect it with, registers memory.
  bool registersMemory(uint32_t Unit) const { return RegistersMemory[Unit]; }
  void appendCallees(FunctionRef F, std::vector<FunctionRef> &List) const;

  /// Changes whenever anything changes that the analysis of F could read.
  uint64_t fingerprint(FunctionRef F);

private:
  struct Info {
    uint64_t Fingerprint = 0;
    /// Zero until it is visited.
    uint32_t Component = 0;
    uint32_t Weight = 0;
    bool LeadsToLaunch = false;
    bool HasCallers = false;
  };

  Info &infoOf(FunctionRef F);
  void describe(llvm::ArrayRef<FunctionRef> Component);
  void appendMentioned(FunctionRef F, std::vector<FunctionRef> &List) const;
  uint64_t hashOfUnit(uint32_t Unit);

  const Program &Code;
  FunctionMap<Info> Infos;
  ComponentWalk Calls, Mentions;
  uint32_t NumComponents = 0;
  std::vector<FunctionRef> Launchers;
  std::vector<bool> RegistersMemory;
  std::vector<uint64_t> UnitHashes;
};

} // namespace launchlint

#endif // LAUNCHLINT_IR_CALLGRAPH_H
