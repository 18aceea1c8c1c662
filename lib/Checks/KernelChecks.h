//===- KernelChecks.h - The checks on kernel parameters -------------------===//
//
// param-size, param-copy, large-struct and divergent-read judge a kernel by
// its declarations and body.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_CHECKS_KERNELCHECKS_H
#define LAUNCHLINT_CHECKS_KERNELCHECKS_H

#include "Finding/Finding.h"
#include "Fix/DeviceBuffer.h"
#include "Fix/GridConstant.h"
#include "Kernel/Description.h"
#include "Kernel/ParamUse.h"
#include "llvm/ADT/ArrayRef.h"
#include <vector>

namespace launchlint {

struct LaunchReport;
struct ParsedUnit;

/// What one unit knows of one parameter of a kernel, over all its instances.
struct ParamRecord {
  /// A pack counts as one parameter.
  unsigned Index = 0;
  std::string Name;
  /// Why it cannot be const. Here and below, an empty message means no reason.
  Note NotReadOnly;
  /// Why the annotation would be wrong or could slow the kernel.
  Note Unsuited;
  /// The copy is so small that it may be faster than reads in place.
  bool MayBeSlower = false;
  bool Diverges = false;
  bool IsConst = false;
  /// Other units may instantiate the template with other types for it.
  bool IsOpen = false;
  AnnotationPart Annotation;
  std::optional<BufferPart> Buffer;

  template <class Archive> void fields(Archive &A) {
    A(Index, Name, NotReadOnly, Unsuited, MayBeSlower, Diverges, IsConst,
      IsOpen, Annotation, Buffer);
  }
};

struct KernelRecord {
  std::string Key;
  /// The specializations whose bodies this unit has analysed, and those that it
  /// only declares. The empty name stands for the function or template itself.
  std::vector<std::string> Defined;
  std::vector<std::string> Declared;
  std::vector<ParamRecord> Params;

  template <class Archive> void fields(Archive &A) {
    A(Key, Defined, Declared, Params);
  }
};

enum class RemedyKind : uint8_t {
  /// Nothing is added to the finding.
  None,
  /// The annotation, to remove a copy.
  Annotate,
  /// The annotation, without which the kernel is wrong.
  AnnotateTensorMap,
  Buffer,
  /// No fix, but notes on the remedies that may help.
  Advise,
};

/// What a finding needs once all units are known.
struct RemedyRequest {
  Check Id = Check::ParamSize;
  Location Where;
  std::string Subject;
  std::string Kernel;
  /// The finding stands at a declaration; one at the definition replaces it.
  bool AtDeclaration = false;
  RemedyKind Kind = RemedyKind::None;
  std::vector<unsigned> Params;
  bool Automatic = true;

  template <class Archive> void fields(Archive &A) {
    A(Id, Where, Subject, Kernel, AtDeclaration, Kind, Params, Automatic);
  }
};

/// What a divergent-read finding rests on in one instance of a kernel.
struct Divergence {
  Location Where;
  std::string Subject;
  /// As in LaunchReport.
  Location KernelLocation;
  Spread Index = Spread::EachThread;

  template <class Archive> void fields(Archive &A) {
    A(Where, Subject, KernelLocation, Index);
  }
};

/// What a unit knows of its kernels, beyond its findings.
struct KernelFacts {
  std::vector<KernelRecord> Kernels;
  std::vector<RemedyRequest> Requests;
  std::vector<Divergence> Divergences;
  /// Filled under Settings::DescribeKernels.
  std::vector<KernelDescription> Descriptions;

  template <class Archive> void fields(Archive &A) {
    A(Kernels, Requests, Divergences, Descriptions);
  }
};

/// Runs the enabled checks. Facts is null where no other unit will follow.
/// The result is for dropNarrowReads, and is in Facts too. Layouts, if given,
/// gets each kernel's parameters.
std::vector<Divergence>
checkKernels(const ParsedUnit &Unit, std::vector<Finding> &Findings,
             KernelFacts *Facts,
             std::vector<KernelDescription> *Layouts = nullptr);

/// Takes all units' findings, duplicates included, and completes or withholds
/// their fixes in the light of every unit.
void joinKernelFacts(llvm::ArrayRef<const KernelFacts *> Facts,
                     std::vector<Finding> &Findings);

/// Drops the divergent-read findings of kernels that are launched, and only
/// with blocks too narrow for the index to take many values in a warp.
void dropNarrowReads(llvm::ArrayRef<Divergence> Divergences,
                     llvm::ArrayRef<LaunchReport> Launches,
                     std::vector<Finding> &Findings);

} // namespace launchlint

#endif // LAUNCHLINT_CHECKS_KERNELCHECKS_H
