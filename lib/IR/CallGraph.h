//===- CallGraph.h - What follows from who calls whom ---------------------===//
//
// The graph holds the host's functions, and the kernels that launch others. A
// function that it does not reach from the entries is added when asked about.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_IR_CALLGRAPH_H
#define LAUNCHLINT_IR_CALLGRAPH_H

#include "IR/Components.h"
#include <map>

namespace launchlint {

class CallGraph {
public:
  explicit CallGraph(const Program &Code);

  /// The functions that lead to the device, callers before their callees.
  llvm::ArrayRef<FunctionRef> deviceUsers() const { return DeviceUsers; }
  /// Whether it may launch, or use the device in another way.
  bool leadsToDevice(FunctionRef F) { return infoOf(F).Leads; }
  bool leadsToLaunch(FunctionRef F) {
    return infoOf(F).Leads & Function::Launches;
  }
  /// Whether a function that the entries lead to mentions it.
  bool hasCallers(FunctionRef F) { return Infos[F].HasCallers; }
  bool inOneCycle(FunctionRef A, FunctionRef B) {
    return infoOf(A).Component == infoOf(B).Component;
  }
  /// An estimate of the steps that it takes to follow F and all it calls.
  uint32_t weight(FunctionRef F) { return infoOf(F).Weight; }
  /// Whether this unit, or one that calls connect it with, registers memory.
  bool registersMemory(uint32_t Unit) const {
    return Nearby[Unit] & Function::Registers;
  }
  /// Likewise for setting a kernel's attributes.
  bool configuresKernels(uint32_t Unit) const {
    return Nearby[Unit] & Function::Configures;
  }
  /// Likewise for capturing a stream.
  bool capturesStreams(uint32_t Unit) const {
    return Nearby[Unit] & Function::Captures;
  }
  /// Likewise for giving a stream or a graph a callback.
  bool queuesCallbacks(uint32_t Unit) const {
    return Nearby[Unit] & Function::QueuesCallback;
  }
  /// Likewise for forking the process.
  bool forks(uint32_t Unit) const { return Nearby[Unit] & Function::Forks; }
  void appendCallees(FunctionRef F, std::vector<FunctionRef> &List) const;
  /// The variables whose pointers a kernel may read. Those of its callees count
  /// too, unless they would have to be lowered for it.
  llvm::ArrayRef<GlobalRef> devicePointersWithin(FunctionRef Kernel);

  /// Changes whenever anything changes that the analysis of F could read.
  uint64_t fingerprint(FunctionRef F);

private:
  struct Info {
    uint64_t Fingerprint = 0;
    /// Zero until it is visited.
    uint32_t Component = 0;
    uint32_t Weight = 0;
    /// Which of Launches and UsesDevice it or a callee has.
    uint32_t Leads = 0;
    bool HasCallers = false;
  };

  Info &infoOf(FunctionRef F);
  void describe(llvm::ArrayRef<FunctionRef> Component);
  void appendMentioned(FunctionRef F, std::vector<FunctionRef> &List) const;
  uint64_t hashOfUnit(uint32_t Unit);

  const Program &Code;
  FunctionMap<Info> Infos;
  std::map<uint64_t, std::vector<GlobalRef>> DevicePointers;
  ComponentWalk Calls, Mentions;
  uint32_t NumComponents = 0;
  std::vector<FunctionRef> DeviceUsers;
  /// For each unit, the flags of the functions that calls connect it with.
  std::vector<uint32_t> Nearby;
  std::vector<uint64_t> UnitHashes;
};

} // namespace launchlint

#endif // LAUNCHLINT_IR_CALLGRAPH_H
