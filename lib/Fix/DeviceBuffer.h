//===- DeviceBuffer.h - Pass a parameter in a device buffer ---------------===//
//
// The kernel takes 'const T *__restrict__', and each launch uploads its
// argument into a temporary that is freed, in stream order, when the launch
// statement ends.
//
// A kernel's declarations, body and launches may lie in several units. Each
// unit plans the part that it sees, as plain data, and joinBufferParts makes
// one fix of the parts or says what stands in the way.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_FIX_DEVICEBUFFER_H
#define LAUNCHLINT_FIX_DEVICEBUFFER_H

#include "Finding/Finding.h"
#include "llvm/ADT/ArrayRef.h"
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace clang {
class FunctionDecl;
} // namespace clang

namespace launchlint {

class KernelUses;
struct ParsedUnit;

/// What one unit contributes to the rewrite of one parameter.
struct BufferPart {
  std::vector<Edit> Edits;
  /// Why this unit forbids the rewrite; the message is empty if it does not.
  Note Obstacle;
  /// The kernel's name in its first declaration.
  Location Kernel;
  std::string Parameter;
  bool HasBody = false;
  bool HasLaunch = false;
  /// The kernel is declared in a header, so other units may launch it.
  bool InHeader = false;
  /// The unit launches the kernel, and every launch is within the limit.
  bool Fits = false;

  template <class Archive> void fields(Archive &A) {
    A(Edits, Obstacle, Kernel, Parameter, HasBody, HasLaunch, InHeader, Fits);
  }
};

/// Costs nothing until the first plan, which walks the unit's bodies once.
class BufferPlanner {
public:
  explicit BufferPlanner(const ParsedUnit &Unit);
  ~BufferPlanner();

  /// Kernel is any declaration or instantiation; a template is rewritten for
  /// all its instantiations. The caller vouches that each of them only reads
  /// the parameter, and compiles and means the same once it is const.
  BufferPart plan(const clang::FunctionDecl &Kernel, unsigned ParamIndex);

private:
  const ParsedUnit &Unit;
  std::unique_ptr<KernelUses> Uses;
  /// The edits that bring the helper into each file with a launch.
  std::map<std::string, std::vector<Edit>> Includes;
};

struct BufferFix {
  /// Automatic unless some unit works as it is, and would only get slower.
  std::optional<Fix> Remedy;
  /// Where there is no remedy: a clause such as "the launch is in a macro".
  Note Obstacle;
};

/// Takes the parts for one kernel: one or more parameters, from one or more
/// units. SawAllUnits is false in a compiler or editor, which sees one unit.
BufferFix joinBufferParts(llvm::ArrayRef<BufferPart> Parts, bool SawAllUnits);

} // namespace launchlint

#endif // LAUNCHLINT_FIX_DEVICEBUFFER_H
