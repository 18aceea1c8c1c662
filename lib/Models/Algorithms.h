//===- Algorithms.h - Thrust's and CUB's algorithms as launches -----------===//
//
// An algorithm runs on the device if its policy says so, or else if its
// iterators do. What the device does with an argument follows from the
// argument's type.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_MODELS_ALGORITHMS_H
#define LAUNCHLINT_MODELS_ALGORITHMS_H

#include "clang/AST/Type.h"

namespace clang {
class ASTContext;
class CallExpr;
class CXXMethodDecl;
class FunctionDecl;
} // namespace clang

namespace launchlint {

/// Whether F is an algorithm, whose body is too large to follow.
bool isAlgorithm(const clang::FunctionDecl &F);

/// A call that stands for a kernel, which dereferences some of its arguments
/// and calls others.
struct AlgorithmLaunch {
  /// The indices of the arguments that reach the device.
  llvm::SmallVector<unsigned> DeviceArguments;
  /// Those of them that are known to be written.
  llvm::SmallVector<unsigned, 2> Outputs;
  /// The argument that makes the call a size query when null.
  std::optional<unsigned> Storage;
  /// The count of its elements, or the end of its only range. An end follows
  /// its start.
  std::optional<unsigned> Extent;
  /// The outputs that are written even if there is no element.
  llvm::SmallVector<unsigned, 1> Totals;
  /// The last three that reach the device are arrays of sources, destinations
  /// and sizes.
  bool CopiesBatch = false;
};

/// The type of the pointer or number that an iterator begins with and is
/// ordered by; null if it has none.
clang::QualType positionType(clang::QualType Iterator,
                             const clang::ASTContext &Context);

std::optional<AlgorithmLaunch> findAlgorithmLaunch(const clang::CallExpr &Call);

/// The arguments that an algorithm of the standard library or of Thrust
/// dereferences on the calling side, each with whether it is an output.
llvm::SmallVector<std::pair<unsigned, bool>, 2>
findDirectRanges(const clang::CallExpr &Call);

/// The element type of a pointer, or of a class that merely wraps one; else
/// null.
clang::QualType contiguousElement(clang::QualType Type);

/// Whether a declared wrapper hands an argument of this type to the device.
bool reachesDevice(clang::QualType Type);

/// A pointer that is dereferenced, or a functor that is called, within a value.
struct DeviceUse {
  int64_t Offset = 0;
  /// Null for a pointer.
  const clang::CXXMethodDecl *Operator = nullptr;
  bool MayWrite = false;
};

llvm::SmallVector<DeviceUse> deviceUses(clang::QualType Type,
                                        clang::ASTContext &Context);

/// The call operators of a class and its bases; for a template, its instances.
llvm::SmallVector<const clang::CXXMethodDecl *>
callOperators(const clang::CXXRecordDecl &Class);

} // namespace launchlint

#endif // LAUNCHLINT_MODELS_ALGORITHMS_H
