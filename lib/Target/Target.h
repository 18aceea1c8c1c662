//===- Target.h - Compute capabilities and their limits -------------------===//
//
// What a kernel may receive depends on the GPUs it is built for and on the
// toolkit that builds it.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_TARGET_TARGET_H
#define LAUNCHLINT_TARGET_TARGET_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace launchlint {

/// The limits of a launch that all supported GPUs share.
/// @{
constexpr int64_t MaxThreadsInBlock = 1024;
constexpr int64_t MaxBlockSize[] = {1024, 1024, 64};
constexpr int64_t MaxGridSize[] = {2147483647, 65535, 65535};
constexpr int64_t MaxBlocksInCluster = 16;
/// @}
/// Larger sizes need an attribute of the kernel.
/// @{
constexpr int64_t DefaultSharedBytes = 49152;
constexpr int64_t PortableBlocksInCluster = 8;
/// @}

/// A compute capability: sm_90a is {90, 'a'}.
struct Arch {
  unsigned Number = 0;
  char Suffix = 0;

  std::string name() const;
  /// The shared memory that a block can opt in to; zero where unknown.
  unsigned maxSharedBytes() const;
  template <class Archive> void fields(Archive &A) { A(Number, Suffix); }
};

/// Reads sm_90, SM_90, compute_90, 90, 9.0 and their suffixed forms. The error
/// names the nearest valid architecture.
llvm::Expected<Arch> parseArch(llvm::StringRef Text);
/// Like parseArch, but also takes architectures that are newer than this
/// release, as a compiler has already accepted them.
llvm::Expected<Arch> parseCompilerArch(llvm::StringRef Text);

struct ToolkitVersion {
  /// Zero where the version is unknown, which counts as the newest.
  unsigned Major = 0;
  unsigned Minor = 0;

  bool atLeast(unsigned WantedMajor, unsigned WantedMinor) const;
  /// What nvcc of this version compiles for when it is given no architecture.
  Arch defaultArch() const;
  std::string name() const;
  template <class Archive> void fields(Archive &A) { A(Major, Minor); }
};

struct Target {
  /// Never empty.
  std::vector<Arch> Archs;
  ToolkitVersion Toolkit;
  /// No architecture was given, so Archs holds the toolkit's default.
  bool Assumed = false;

  /// The architecture with the strictest limits.
  Arch oldest() const;
  /// Bytes that a kernel's parameters may fill on every architecture.
  unsigned paramLimit() const;
  /// The most shared memory that a block gets on any GPU that can run the code;
  /// zero where unknown.
  unsigned maxSharedBytes() const;
  bool supportsGridConstant() const;
  template <class Archive> void fields(Archive &A) {
    A(Archs, Toolkit, Assumed);
  }
};

} // namespace launchlint

#endif // LAUNCHLINT_TARGET_TARGET_H
