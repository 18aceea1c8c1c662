//===- ParamUse.h - What a kernel does with its parameters ----------------===//
//
// A by-value parameter lives in constant memory, which cannot be written and
// has no ordinary address. These are the uses, in the kernel and the functions
// it calls, that bear on whether it can stay there. Each member holds the
// first use of its kind, or nothing.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_KERNEL_PARAMUSE_H
#define LAUNCHLINT_KERNEL_PARAMUSE_H

#include "clang/Basic/SourceLocation.h"
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace clang {
class FunctionDecl;
class QualType;
class TagDecl;
class VarDecl;
} // namespace clang

namespace launchlint {

struct ParsedUnit;

struct UseSite {
  clang::SourceLocation Loc;
  /// Completes "it is ...": "passed by reference to 'f', which is recursive".
  std::string What;
  /// Where the kernel's own body starts the calls that lead to Loc, if any do.
  clang::SourceLocation Via;
};

/// How finely an index tells the threads of a block apart, the coarsest first.
enum class Spread : uint8_t {
  /// It depends on threadIdx.x alone, and changes with every fourth thread,
  /// every second, or each.
  FourthX,
  SecondX,
  EachX,
  /// It may depend on the other axes too.
  EachThread,
};

/// Fewer addresses than this cannot serialise a warp by much.
constexpr unsigned DivergentAddresses = 8;

struct ParamUse {
  /// False where code that uses the parameter is missing, has errors or is past
  /// the work budget. The uses below are real even so, but there may be more.
  bool Complete = false;
  /// Makes the compiler copy the parameter into each thread's local memory.
  std::optional<UseSite> Copy;
  /// The source asks for that copy, so no annotation can remove it.
  bool CopyIsExplicit = false;
  /// The local variable or temporary that Copy makes, where it makes one: its
  /// size, and the use that keeps it in memory.
  uint64_t LocalSize = 0;
  std::optional<UseSite> LocalUse;
  /// Hands on the address of a CUtensorMap within the parameter.
  std::optional<UseSite> TensorMap;
  /// Writes to the parameter, or may.
  std::optional<UseSite> Write;
  /// Would not compile, or not mean the same, if the parameter were const.
  std::optional<UseSite> NonConst;
  /// Reads an array at an index known only at run time.
  std::optional<UseSite> DynamicRead;
  /// Reads an array at an index that differs within a warp. A function that is
  /// not inlined does not count: it reads past the constant cache.
  std::optional<UseSite> DivergentRead;
  /// The finest of those indices, which is the one that DivergentRead shows.
  Spread DivergentSpread = Spread::FourthX;
  /// Some read may differ within a warp, though none is known to.
  bool MayDiverge = false;
  /// A long loop reads it through the address that needs the copy.
  bool ReadOften = false;

  /// Whether the kernel would do the same with a const parameter.
  bool isReadOnly() const { return Complete && !Write && !NonConst; }
};

/// One entry for each parameter. Only parameters of class type are followed;
/// the others are not Complete, nor is any of a template that is not
/// instantiated.
std::vector<ParamUse> analyzeParamUses(const clang::FunctionDecl &Kernel,
                                       const ParsedUnit &Unit);

/// Whether the body does nothing with a parameter but load its scalar members.
/// That is far quicker to learn than its uses, and none of those is a fault.
bool onlyLoadsMembers(const clang::FunctionDecl &Kernel, unsigned Index);

/// The local arrays and structs, of a kernel and of what it calls, that need an
/// address, each with the use that needs it.
std::vector<std::pair<const clang::VarDecl *, UseSite>>
findMemoryLocals(const clang::FunctionDecl &Kernel, const ParsedUnit &Unit);

/// Whether the type is CUtensorMap or an array of them.
bool isTensorMap(clang::QualType Type);
bool isTensorMap(const clang::TagDecl &Tag);

} // namespace launchlint

#endif // LAUNCHLINT_KERNEL_PARAMUSE_H
