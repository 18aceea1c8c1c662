//===- Identity.h - Knowing a finding again -------------------------------===//
//
// A finding keeps its identity while lines move and code is reformatted.
// Matching pairs old findings with new ones, one to one, so a second copy of
// an old bug finds no partner and is new.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_FINDING_IDENTITY_H
#define LAUNCHLINT_FINDING_IDENTITY_H

#include "Finding/Outline.h"
#include "Finding/SourceFiles.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace launchlint {

struct Identity {
  /// Relative to the repository. All members are valid UTF-8.
  std::string File;
  std::string Function;
  std::string Check;
  std::string Subject;
  /// The statement where the finding stands.
  std::string Code;
  /// The statements around it, which only break ties. Baselines lack them.
  std::string Neighbours;

  auto key() const { return std::tie(File, Function, Check, Subject, Code); }
};

class Identifier {
public:
  explicit Identifier(SourceFiles &Files) : Files(Files) {}

  /// Name is the path that the identity holds in place of Where's.
  Identity identify(llvm::StringRef Check, llvm::StringRef Subject,
                    const Location &Where, llvm::StringRef Name);

private:
  SourceFiles &Files;
  std::map<std::string, Outline> Outlines;
};

/// For each of New, the index of its partner in Old. A partner may differ in
/// its statement or in its function; or in its file, if MayHaveMoved says so.
std::vector<std::optional<size_t>>
matchIdentities(llvm::ArrayRef<Identity> Old, llvm::ArrayRef<Identity> New,
                llvm::function_ref<bool(const Identity &)> MayHaveMoved);

/// 32 hexadecimal digits for each identity. Equal ones are numbered in order,
/// so that no two fingerprints are the same.
std::vector<std::string> fingerprints(llvm::ArrayRef<Identity> Identities);

} // namespace launchlint

#endif // LAUNCHLINT_FINDING_IDENTITY_H
