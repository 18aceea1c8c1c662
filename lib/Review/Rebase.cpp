//===- Rebase.cpp - Moves a shard to another checkout ---------------------===//
//
// Paths also stand within flags, messages and the keys of local functions. So
// this visits every string, by the same lists of members that store them.
//
//===----------------------------------------------------------------------===//

#include "Review/Rebase.h"
#include "IR/UnitIR.h"
#include "Support/Archive.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace launchlint {
namespace {

class PathMover {
public:
  PathMover(StringRef From, StringRef To)
      : From(From.rtrim('/')), To(To.rtrim('/')) {}

  template <class... Ts> void operator()(Ts &...Values) { (move(Values), ...); }

private:
  void move(std::string &Text) {
    for (size_t At = 0; (At = Text.find(From, At)) != std::string::npos;) {
      size_t End = At + From.size();
      // Within a longer path, as "/src" in "/usr/src/x", it is not the root.
      StringRef Before = StringRef(Text).take_front(At);
      StringRef Word = Before.substr(Before.find_last_of(" '\"(,:=@<") + 1);
      if (Word.contains('/') || (End < Text.size() && Text[End] != '/')) {
        ++At;
        continue;
      }
      Text.replace(At, From.size(), To);
      At += To.size();
    }
  }
  /// Packed instructions hold no text.
  static void move(StringRef &) {}
  template <class T> void move(std::vector<T> &Items) {
    for (T &Item : Items)
      move(Item);
  }
  template <class T> void move(std::deque<T> &Items) {
    for (T &Item : Items)
      move(Item);
  }
  template <class T, size_t N> void move(std::array<T, N> &Items) {
    for (T &Item : Items)
      move(Item);
  }
  template <class K, class V> void move(std::map<K, V> &Items) {
    std::map<K, V> Moved;
    for (auto &[Key, Item] : Items) {
      K NewKey = Key;
      (*this)(NewKey, Item);
      Moved.emplace(std::move(NewKey), std::move(Item));
    }
    Items = std::move(Moved);
  }
  template <class A, class B> void move(std::pair<A, B> &Both) {
    (*this)(Both.first, Both.second);
  }
  template <class T> void move(std::optional<T> &Item) {
    if (Item)
      move(*Item);
  }
  /// The summaries are bytes, which hold the length of each string.
  void move(UnitResult &Unit) {
    std::string Host = std::exchange(Unit.HostIR, "");
    std::string Device = std::exchange(Unit.DeviceIR, "");
    Unit.fields(*this);
    Unit.HostIR = moveIR(Host);
    Unit.DeviceIR = moveIR(Device);
  }
  template <class T> void move(T &Value) {
    if constexpr (!std::is_integral_v<T> && !std::is_enum_v<T>)
      Value.fields(*this);
  }

  std::string moveIR(const std::string &Bytes) {
    std::optional<UnitIR> Decoded = fromBytes<UnitIR>(Bytes);
    if (!Decoded)
      return Bytes;
    move(*Decoded);
    return toBytes(*Decoded);
  }

  std::string From;
  std::string To;
};

} // namespace

void rebase(Shard &Part, StringRef Root) {
  if (Part.Root == Root || StringRef(Part.Root).rtrim('/').empty())
    return;
  PathMover Move(Part.Root, Root);
  // The text of a source stays as it is.
  std::map<std::string, std::string> Sources = std::exchange(Part.Sources, {});
  Move(Part);
  for (auto &[File, Text] : Sources) {
    std::string Moved = File;
    Move(Moved);
    Part.Sources.emplace(std::move(Moved), std::move(Text));
  }
}

} // namespace launchlint
