//===- Kernels.h - The kernels of a unit ----------------------------------===//
//
// A family is one kernel as its author sees it: a function or a template, with
// all its redeclarations and specializations. An instance is one kernel as the
// GPU sees it. Facts belong to instances; findings and fixes belong to
// families.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_KERNEL_KERNELS_H
#define LAUNCHLINT_KERNEL_KERNELS_H

#include "Kernel/ParamLayout.h"
#include "Kernel/ParamUse.h"
#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <string>
#include <vector>

namespace launchlint {

struct ParsedUnit;

struct KernelInstance {
  /// The definition, or else the first declaration.
  const clang::FunctionDecl *Decl = nullptr;
  ParamLayout Layout;
  /// One for each parameter; none for a kernel of a system header.
  std::vector<ParamUse> Uses;
  /// For a kernel of a system header, the user's call that leads to it.
  clang::SourceLocation UserCall;
};

struct KernelFamily {
  /// The function, or the primary template's pattern.
  const clang::FunctionDecl *Primary = nullptr;
  /// Those that are written in the source, explicit specializations included.
  std::vector<const clang::FunctionDecl *> Declarations;
  /// A template that is never instantiated stands for itself, if its parameters
  /// are not dependent.
  std::vector<KernelInstance> Instances;
  /// An instantiation was left out because it has errors.
  bool HasInvalidInstance = false;
};

/// The families declared outside system headers, in source order. With Matters,
/// only those that have an instance for which it holds.
std::vector<KernelFamily> findKernels(
    const ParsedUnit &Unit,
    llvm::function_ref<bool(const clang::FunctionDecl &, const ParamLayout &)>
        Matters);

/// Kernels of system headers that the user's code reaches with parameters of
/// more than Limit bytes.
std::vector<KernelInstance> findOversizedSystemKernels(const ParsedUnit &Unit,
                                                       uint64_t Limit);

/// Qualified, without template arguments.
std::string kernelName(const clang::FunctionDecl &Kernel);
/// Qualified, with template arguments.
std::string instanceName(const clang::FunctionDecl &Kernel);
/// A type as a message shows it. It holds no path, even for a closure.
std::string typeName(clang::QualType Type, const clang::ASTContext &Context);
/// The same for one family in every unit, and different for any other.
std::string familyKey(const KernelFamily &Family);

/// The declaration in the source from which an instance comes.
const clang::FunctionDecl &writtenDecl(const clang::FunctionDecl &Instance);
/// The place in the family's parameter list, where a pack counts as one, of the
/// parameter at Index of a declaration or an instance with Count parameters.
unsigned writtenIndex(const KernelFamily &Family, unsigned Index,
                      unsigned Count);

/// Calls Visit with each instance's index for the family's parameter Written.
void forEachParam(
    const KernelFamily &Family, unsigned Written,
    llvm::function_ref<void(const KernelInstance &, unsigned)> Visit);

/// The threads that __launch_bounds__ allows a block; zero without.
unsigned launchBoundOf(const clang::FunctionDecl &Kernel);
/// From __cluster_dims__; zeros without.
std::array<uint16_t, 3> clusterSizeOf(const clang::FunctionDecl &Kernel);

} // namespace launchlint

#endif // LAUNCHLINT_KERNEL_KERNELS_H
