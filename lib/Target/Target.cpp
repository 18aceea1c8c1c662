//===- Target.cpp - Compute capabilities and their limits -----------------===//
//
// The table is our own, not Clang's, because users also target GPUs that Clang
// cannot compile for.
//
//===----------------------------------------------------------------------===//

#include "Target/Target.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <cstdlib>
#include <optional>
#include <tuple>

using namespace llvm;

namespace launchlint {

static constexpr unsigned KnownArchs[] = {
    10, 11, 12, 13, 20, 21, 30, 32, 35, 37,  50,  52,  53,  60,  61,  62,
    70, 72, 75, 80, 86, 87, 88, 89, 90, 100, 101, 103, 107, 110, 120, 121};

static bool takesSuffix(unsigned Number, char Suffix) {
  return Suffix == 0 || (Suffix == 'a' && Number >= 90) ||
         (Suffix == 'f' && Number >= 100);
}

std::string Arch::name() const {
  std::string Name = "sm_" + utostr(Number);
  if (Suffix)
    Name += Suffix;
  return Name;
}

unsigned Arch::maxSharedBytes() const {
  constexpr std::pair<unsigned, unsigned> Kilobytes[] = {
      {70, 96},   {72, 96},   {75, 64},  {80, 163},  {86, 99},
      {87, 163},  {89, 99},   {90, 227}, {100, 227}, {101, 227},
      {103, 227}, {110, 227}, {120, 99}, {121, 99}};
  for (auto [Known, Size] : Kilobytes)
    if (Known == Number)
      return Size * 1024;
  return Number < 70 ? DefaultSharedBytes : 0;
}

unsigned Target::maxSharedBytes() const {
  constexpr Arch Roomiest = {110};
  unsigned Most = 0;
  for (Arch GPU : Archs) {
    if (!GPU.maxSharedBytes())
      return 0;
    // The driver compiles PTX for any later GPU.
    Most = std::max(
        Most, (GPU.Number < Roomiest.Number ? Roomiest : GPU).maxSharedBytes());
  }
  return Most;
}

/// Reads the spelling without asking whether such a GPU exists.
static std::optional<Arch> readArch(StringRef Spelling) {
  std::string Lower = Spelling.trim().lower();
  StringRef Text = Lower;
  for (StringRef Prefix : {"sm", "compute", "lto"})
    if (Text.consume_front(Prefix))
      Text = Text.ltrim("_- ");
  // CMake and PyTorch say what to generate after the number.
  for (StringRef Kind : {"-real", "-virtual", "+ptx"})
    Text.consume_back(Kind);

  Arch Result;
  if (Text.consumeInteger(10, Result.Number) || Result.Number > 9999)
    return std::nullopt;
  if (Text.size() >= 2 && Text[0] == '.' && isDigit(Text[1])) {
    Result.Number = (Result.Number * 10) + (Text[1] - '0');
    Text = Text.drop_front(2);
  }
  if (Text.size() == 1 && isAlpha(Text[0]))
    Result.Suffix = Text[0];
  else if (!Text.empty())
    return std::nullopt;
  return Result;
}

static Arch nearestArch(StringRef Text) {
  Arch Wanted;
  if (std::optional<Arch> Read = readArch(Text))
    Wanted = *Read;
  else if (Text.drop_until(isDigit).consumeInteger(10, Wanted.Number))
    Wanted.Number = 90;
  // "sm_9" lacks its minor version, and "sm_900" is how __CUDA_ARCH__ counts.
  if (Wanted.Number < 10)
    Wanted.Number *= 10;
  else if (Wanted.Number >= 200 && Wanted.Number % 10 == 0)
    Wanted.Number /= 10;

  auto Distance = [&](unsigned Number) {
    return std::pair(Number / 10 != Wanted.Number / 10,
                     std::abs(int64_t(Number) - int64_t(Wanted.Number)));
  };
  unsigned Number = *min_element(KnownArchs, [&](unsigned A, unsigned B) {
    return Distance(A) < Distance(B);
  });
  return {Number, takesSuffix(Number, Wanted.Suffix) ? Wanted.Suffix : '\0'};
}

Expected<Arch> parseArch(StringRef Text) {
  std::optional<Arch> Read = readArch(Text);
  if (Read && is_contained(KnownArchs, Read->Number) &&
      takesSuffix(Read->Number, Read->Suffix))
    return *Read;
  return createStringError("unknown architecture '" + Text +
                           "'; did you mean '" + nearestArch(Text).name() +
                           "'?");
}

Expected<Arch> parseCompilerArch(StringRef Text) {
  if (std::optional<Arch> Read = readArch(Text); Read && Read->Number > 100)
    return *Read;
  return parseArch(Text);
}

bool ToolkitVersion::atLeast(unsigned WantedMajor, unsigned WantedMinor) const {
  return Major == 0 ||
         std::tie(Major, Minor) >= std::tie(WantedMajor, WantedMinor);
}

Arch ToolkitVersion::defaultArch() const {
  if (atLeast(13, 0))
    return {75};
  if (atLeast(11, 0))
    return {52};
  if (atLeast(9, 0))
    return {30};
  return {atLeast(6, 5) ? 20U : 10U};
}

std::string ToolkitVersion::name() const {
  return Major ? utostr(Major) + "." + utostr(Minor) : "unknown";
}

Arch Target::oldest() const {
  if (Archs.empty())
    return Toolkit.defaultArch();
  return *min_element(Archs, [](Arch A, Arch B) {
    return std::tie(A.Number, A.Suffix) < std::tie(B.Number, B.Suffix);
  });
}

unsigned Target::paramLimit() const {
  unsigned Number = oldest().Number;
  if (Number < 20)
    return 256;
  return Number >= 70 && Toolkit.atLeast(12, 1) ? 32764 : 4096;
}

bool Target::supportsGridConstant() const {
  return oldest().Number >= 70 && Toolkit.atLeast(11, 7);
}

} // namespace launchlint
