//===- FixObstacles.cpp - What speaks against editing a file --------------===//
//
// A file must be as it was read, and every unit that read it must be whole.
//
//===----------------------------------------------------------------------===//

#include "Apply/FixObstacles.h"
#include "Fix/UploadHeader.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"
#include <set>

using namespace llvm;

namespace launchlint {

/// "ns::step<3>/grid.cells" is about the kernel "step".
static StringRef kernelName(const Finding &F) {
  StringRef Name = F.Subject;
  Name = Name.take_front(Name.find_first_of("/<"));
  Name = Name.substr(Name.rfind(':') + 1);
  return Name.take_front(Name.find('('));
}

std::string fileName(StringRef Path) {
  return ("'" + sys::path::filename(Path) + "'").str();
}

void withhold(Finding &F, const std::string &Why) {
  F.Remedy.reset();
  F.Notes.push_back({F.Where, "the fix was withheld: " + Why});
}

std::string FixObstacles::findIn(const std::string &File) {
  auto [Known, IsNew] = InFiles.try_emplace(File);
  if (!IsNew)
    return Known->second;
  std::optional<StringRef> Text = TextOf(File);
  uint64_t Hash = xxh3_64bits(Text.value_or(""));
  bool Read = false;
  for (const UnitResult &Unit : Units) {
    auto Input = Unit.Inputs.find(File);
    if (Input == Unit.Inputs.end())
      continue;
    Read = true;
    if (!Text || Input->second != Hash)
      return Known->second = fileName(File) + " has changed since it was read";
    if (!Unit.Errors.empty())
      return Known->second = fileName(Unit.File) + " was not analysed whole";
  }
  if (!Read)
    Known->second = fileName(File) + " is a system header";
  return Known->second;
}

std::string FixObstacles::find(const Finding &F) {
  std::set<std::string> Files;
  for (const Edit &Change : F.Remedy->Edits)
    if (sys::path::filename(Change.File) != UploadHeaderName)
      Files.insert(Change.File);
  bool IsAnnotation = F.Id == Check::ParamCopy || F.Id == Check::LargeStruct;
  bool ChangesSignature =
      IsAnnotation || F.Id == Check::ParamSize || F.Id == Check::DivergentRead;
  for (const std::string &File : Files) {
    if (std::string Why = findIn(File); !Why.empty())
      return Why;
    if (!ChangesSignature || kernelName(F).empty() ||
        any_of(Jobs, [&](const Job &J) { return J.File == File; }))
      continue;
    if (std::optional<std::string> User =
            Unseen.findUser(File, kernelName(F), IsAnnotation))
      return fileName(*User) + " names the kernel too, and was not analysed";
  }
  return {};
}

} // namespace launchlint
