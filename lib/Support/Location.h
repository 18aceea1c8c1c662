//===- Location.h - A place in a source file ------------------------------===//
//
// Locations outlive the compiler that found them, so they are plain data.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_SUPPORT_LOCATION_H
#define LAUNCHLINT_SUPPORT_LOCATION_H

#include <string>
#include <tuple>

namespace launchlint {

struct Location {
  /// Absolute, without dots or symbolic links.
  std::string File;
  /// Both count from 1; the column counts bytes. #line has no effect.
  unsigned Line = 0;
  unsigned Column = 0;

  bool isValid() const { return Line != 0; }
  auto key() const { return std::tie(File, Line, Column); }
  bool operator==(const Location &Other) const { return key() == Other.key(); }
  bool operator!=(const Location &Other) const { return key() != Other.key(); }
  bool operator<(const Location &Other) const { return key() < Other.key(); }
  template <class Archive> void fields(Archive &A) { A(File, Line, Column); }
};

} // namespace launchlint

#endif // LAUNCHLINT_SUPPORT_LOCATION_H
