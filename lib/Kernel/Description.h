//===- Description.h - A kernel as plain data -----------------------------===//
//
// What explain shows, and what --confirm compares with the compiler's output.
// It is made only on request, as it walks all that a kernel calls.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_KERNEL_DESCRIPTION_H
#define LAUNCHLINT_KERNEL_DESCRIPTION_H

#include "Support/Location.h"
#include <cstdint>
#include <string>
#include <vector>

namespace launchlint {

struct KernelFamily;
struct KernelInstance;
struct ParsedUnit;

/// A parameter, a member or capture of one, or a variable.
struct ValueDescription {
  std::string Name;
  std::string Type;
  Location Where;
  uint64_t Offset = 0;
  /// Zero for an 'extern __shared__' array, which the launch sizes.
  uint64_t Size = 0;
  uint64_t Alignment = 1;
  uint64_t Padding = 0;
  /// For a member: "field", "base", "copy" or "reference". For a local: why it
  /// needs memory.
  std::string Detail;

  template <class Archive> void fields(Archive &A) {
    A(Name, Type, Where, Offset, Size, Alignment, Padding, Detail);
  }
};

enum class Residence : uint8_t { InPlace, Copied, Unknown };

struct ParamDescription {
  ValueDescription Value;
  std::vector<ValueDescription> Members;
  /// Where the lambda stands, for a closure.
  Location Lambda;
  unsigned WrittenIndex = 0;
  bool IsAggregate = false;
  bool IsAnnotated = false;
  Residence Lives = Residence::Unknown;
  /// Completes "because it is ...".
  std::string Reason;
  Location ReasonWhere;
  /// Where a finding about it stands, and its subject.
  Location FindingWhere;
  std::string Subject;

  template <class Archive> void fields(Archive &A) {
    A(Value, Members, Lambda, WrittenIndex, IsAggregate, IsAnnotated, Lives,
      Reason, ReasonWhere, FindingWhere, Subject);
  }
};

struct KernelDescription {
  std::string FamilyKey;
  std::string Name;
  std::string InstanceName;
  /// As Clang mangles it. nvcc numbers closures in another way.
  std::string Symbol;
  Location Where;
  /// Where and its other declarations.
  std::vector<Location> Declarations;
  bool HasBody = false;
  bool FromDevicePass = false;
  uint64_t Total = 0;
  /// From __launch_bounds__; zero without.
  unsigned MaxThreads = 0;
  std::vector<ParamDescription> Params;
  std::vector<ValueDescription> Shared;
  /// The locals that cannot stay in registers.
  std::vector<ValueDescription> Locals;

  template <class Archive> void fields(Archive &A) {
    A(FamilyKey, Name, InstanceName, Symbol, Where, Declarations, HasBody,
      FromDevicePass, Total, MaxThreads, Params, Shared, Locals);
  }
};

/// The parameters alone, which takes no walk through what the kernel calls.
KernelDescription describeParameters(const KernelFamily &Family,
                                     const KernelInstance &Instance,
                                     const ParsedUnit &Unit);

/// Leaves FindingWhere and Subject to the checks.
KernelDescription describeKernel(const KernelFamily &Family,
                                 const KernelInstance &Instance,
                                 const ParsedUnit &Unit);

} // namespace launchlint

#endif // LAUNCHLINT_KERNEL_DESCRIPTION_H
