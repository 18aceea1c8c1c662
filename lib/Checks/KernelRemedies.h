//===- KernelRemedies.h - Fixes for kernel parameters ---------------------===//
//
// A fix changes a kernel for all its instances and in all units, so the checks
// only ask for one. Each unit records what speaks against it, and the request
// is granted or refused once every record is in.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_CHECKS_KERNELREMEDIES_H
#define LAUNCHLINT_CHECKS_KERNELREMEDIES_H

#include "Checks/KernelChecks.h"
#include "llvm/ADT/StringMap.h"

namespace launchlint {

struct KernelFamily;

/// Starts the note that says why a finding has no fix.
constexpr llvm::StringLiteral NoFix = "no fix is offered: ";

class KernelRecorder {
public:
  explicit KernelRecorder(const ParsedUnit &Unit)
      : Unit(Unit), Annotations(Unit), Buffers(Unit) {}

  /// Records the parameters that Requests name and, with ForOtherUnits, those
  /// that another unit's findings may.
  KernelRecord record(const KernelFamily &Family,
                      llvm::ArrayRef<RemedyRequest> Requests,
                      bool ForOtherUnits);

private:
  const ParsedUnit &Unit;
  AnnotationPlanner Annotations;
  BufferPlanner Buffers;
};

class KernelRemedies {
public:
  /// SawAllUnits is false in a compiler or editor, which sees one unit.
  KernelRemedies(llvm::ArrayRef<const KernelFacts *> Facts, bool SawAllUnits);

  /// Gives a finding its fix, or the note that says why it has none.
  void grant(const RemedyRequest &Request, Finding &Result) const;
  /// The annotation wherever it compiles, even if it may not pay.
  AnnotationFix trialAnnotation(const std::string &Kernel,
                                unsigned Index) const;
  bool isDefined(const std::string &Kernel) const;

private:
  std::vector<const ParamRecord *> recordsOf(const std::string &Kernel,
                                             unsigned Index) const;
  Note whyNotReadOnly(const std::string &Kernel, unsigned Index) const;
  void annotate(const RemedyRequest &Request, Finding &Result) const;
  void moveToBuffer(const RemedyRequest &Request, Finding &Result) const;
  void advise(const RemedyRequest &Request, Finding &Result) const;

  llvm::StringMap<std::vector<const KernelRecord *>> Kernels;
  bool SawAllUnits;
};

} // namespace launchlint

#endif // LAUNCHLINT_CHECKS_KERNELREMEDIES_H
