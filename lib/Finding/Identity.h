//===- Identity.h - Knowing a finding again -------------------------------===//
//
// A finding keeps its identity while lines move and code is reformatted.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_FINDING_IDENTITY_H
#define LAUNCHLINT_FINDING_IDENTITY_H

#include "Finding/Outline.h"
#include "Finding/SourceFiles.h"
#include <map>
#include <string>
#include <tuple>
#include <vector>

namespace launchlint {

/// A statement, without its line. All members are valid UTF-8.
struct CodePlace {
  /// Relative to the repository.
  std::string File;
  std::string Function;
  std::string Code;

  auto key() const { return std::tie(File, Function, Code); }
};

/// The place is where the finding stands.
struct Identity : CodePlace {
  std::string Check;
  std::string Subject;
  /// Where the memory comes from. Empty if the finding has no such place, or
  /// the entry does not say.
  CodePlace Origin;
  /// The statements around it, which only break ties. Baselines lack them.
  std::string Neighbours;

  auto key() const {
    return std::tuple_cat(std::tie(File, Function, Check, Subject, Code),
                          Origin.key());
  }
};

class Identifier {
public:
  explicit Identifier(SourceFiles &Files) : Files(Files) {}

  /// In both, Name is the path that the result holds in place of Where's.
  /// @{
  CodePlace placeOf(const Location &Where, llvm::StringRef Name);
  Identity identify(llvm::StringRef Check, llvm::StringRef Subject,
                    const Location &Where, llvm::StringRef Name);
  /// @}
  /// Whether the file at Path has the place's function, or its statement too.
  /// @{
  bool hasFunction(llvm::StringRef Path, const CodePlace &Place);
  bool hasStatement(llvm::StringRef Path, const CodePlace &Place);
  /// @}

private:
  const Outline &outlineOf(llvm::StringRef Path);

  SourceFiles &Files;
  std::map<std::string, Outline> Outlines;
};

/// 32 hexadecimal digits for each identity. Equal ones are numbered in order,
/// so that no two fingerprints are the same.
std::vector<std::string> fingerprints(llvm::ArrayRef<Identity> Identities);

} // namespace launchlint

#endif // LAUNCHLINT_FINDING_IDENTITY_H
