//===- Archive.h - Plain data to bytes and back ---------------------------===//
//
// A struct becomes storable by listing its members once:
//
//   template <class Archive> void fields(Archive &A) { A(File, Line); }
//
// The bytes carry no names and no version. Whoever stores them adds the tool's
// version and a checksum. Damaged bytes fail to load; they never read out of
// bounds. A StringRef that was loaded refers into the bytes.
//
//===----------------------------------------------------------------------===//

#ifndef LAUNCHLINT_SUPPORT_ARCHIVE_H
#define LAUNCHLINT_SUPPORT_ARCHIVE_H

#include "llvm/ADT/StringRef.h"
#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace launchlint {

class ArchiveWriter {
public:
  template <class... Ts> void operator()(const Ts &...Values) {
    (put(Values), ...);
  }
  std::string take() { return std::move(Bytes); }

private:
  void putNumber(uint64_t N) {
    for (; N >= 0x80; N >>= 7)
      Bytes.push_back(static_cast<char>(N | 0x80));
    Bytes.push_back(static_cast<char>(N));
  }
  void put(const std::string &S) { put(llvm::StringRef(S)); }
  void put(llvm::StringRef S) {
    putNumber(S.size());
    Bytes += S;
  }
  template <class T> void put(const std::vector<T> &Items) { putAll(Items); }
  template <class T, size_t N> void put(const std::array<T, N> &Items) {
    for (const T &Item : Items)
      put(Item);
  }
  template <class T> void put(const std::deque<T> &Items) { putAll(Items); }
  template <class Sequence> void putAll(const Sequence &Items) {
    putNumber(Items.size());
    for (const auto &Item : Items)
      put(Item);
  }
  template <class K, class V> void put(const std::map<K, V> &Items) {
    putNumber(Items.size());
    for (const auto &[Key, Item] : Items)
      (*this)(Key, Item);
  }
  template <class A, class B> void put(const std::pair<A, B> &Both) {
    (*this)(Both.first, Both.second);
  }
  template <class T> void put(const std::optional<T> &Item) {
    putNumber(Item.has_value());
    if (Item)
      put(*Item);
  }
  template <class T> void put(const T &Value) {
    if constexpr (std::is_integral_v<T> || std::is_enum_v<T>)
      putNumber(static_cast<uint64_t>(Value));
    else
      const_cast<T &>(Value).fields(*this);
  }

  std::string Bytes;
};

class ArchiveReader {
public:
  explicit ArchiveReader(llvm::StringRef Bytes) : Rest(Bytes) {}
  template <class... Ts> void operator()(Ts &...Values) { (get(Values), ...); }
  bool succeeded() const { return !Failed && Rest.empty(); }

private:
  uint64_t getNumber() {
    uint64_t N = 0;
    for (unsigned Shift = 0; Shift < 64 && !Rest.empty(); Shift += 7) {
      auto Byte = static_cast<uint8_t>(Rest.front());
      Rest = Rest.drop_front();
      N |= static_cast<uint64_t>(Byte & 0x7f) << Shift;
      if (Byte < 0x80)
        return N;
    }
    Failed = true;
    return 0;
  }
  /// Every item takes a byte at least, which bounds what a bad count can cost.
  size_t getCount() {
    uint64_t N = getNumber();
    Failed |= N > Rest.size();
    return Failed ? 0 : N;
  }
  void get(llvm::StringRef &S) {
    size_t N = getCount();
    S = Rest.take_front(N);
    Rest = Rest.drop_front(N);
  }
  void get(std::string &S) {
    llvm::StringRef InPlace;
    get(InPlace);
    S = InPlace;
  }
  template <class T> void get(std::vector<T> &Items) { getAll(Items); }
  template <class T, size_t N> void get(std::array<T, N> &Items) {
    for (T &Item : Items)
      get(Item);
  }
  template <class T> void get(std::deque<T> &Items) { getAll(Items); }
  template <class Sequence> void getAll(Sequence &Items) {
    Items.clear();
    for (size_t N = getCount(); N && !Failed; --N)
      get(Items.emplace_back());
  }
  template <class K, class V> void get(std::map<K, V> &Items) {
    Items.clear();
    for (size_t N = getCount(); N && !Failed; --N) {
      K Key{};
      get(Key);
      get(Items[Key]);
    }
  }
  template <class A, class B> void get(std::pair<A, B> &Both) {
    (*this)(Both.first, Both.second);
  }
  template <class T> void get(std::optional<T> &Item) {
    Item.reset();
    if (getNumber())
      get(Item.emplace());
  }
  template <class T> void get(T &Value) {
    if constexpr (std::is_integral_v<T> || std::is_enum_v<T>)
      Value = static_cast<T>(getNumber());
    else
      Value.fields(*this);
  }

  llvm::StringRef Rest;
  bool Failed = false;
};

template <class T> std::string toBytes(const T &Value) {
  ArchiveWriter Writer;
  Writer(Value);
  return Writer.take();
}

template <class T> std::optional<T> fromBytes(llvm::StringRef Bytes) {
  T Value{};
  ArchiveReader Reader(Bytes);
  Reader(Value);
  if (!Reader.succeeded())
    return std::nullopt;
  return Value;
}

} // namespace launchlint

#endif // LAUNCHLINT_SUPPORT_ARCHIVE_H
