// A hash map from non-zero addresses, quick enough to ask once per object.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "recorder/memory/budget.h"
#include "recorder/memory/hash.h"

namespace pagescope::gc {

template <class Value>
class AddressMap {
 public:
  Value* find(uint64_t key) {
    Entry& entry = entries_[position(key)];
    return entry.key ? &entry.value : nullptr;
  }

  // The reference lasts until the next insertion.
  Value& operator[](uint64_t key) {
    if (Value* value = find(key)) return *value;
    if (size_ == capacity()) grow();
    ++size_;
    Entry& entry = entries_[position(key)];
    entry.key = key;
    return entry.value;
  }

  size_t size() const { return size_; }

  // Whether one more key fits, or the budget lets the map grow.
  bool has_room() const {
    return size_ < capacity() || entries_.size() < kAlwaysAllowed ||
           budget::allows(entries_.size() * sizeof(Entry) * 3 / 2);
  }

  // For a cache: as operator[], but with no room it first forgets all that it had.
  Value& remember(uint64_t key) {
    if (!has_room()) clear();
    return (*this)[key];
  }

  // It keeps its memory.
  void clear() {
    std::fill(entries_.begin(), entries_.end(), Entry{});
    size_ = 0;
  }

  template <class Visit>
  void for_each(Visit&& visit) {
    for (Entry& entry : entries_)
      if (entry.key) visit(entry.key, entry.value);
  }

  // Visits in order of key, and leaves the map empty.
  template <class Visit>
  void drain(Visit&& visit) {
    const auto end = std::partition(entries_.begin(), entries_.end(),
                                    [](const Entry& entry) { return entry.key != 0; });
    std::sort(entries_.begin(), end, [](const Entry& a, const Entry& b) { return a.key < b.key; });
    std::for_each(entries_.begin(), end, [&](Entry& entry) { visit(entry.key, entry.value); });
    clear();
  }

 private:
  static constexpr size_t kAlwaysAllowed = 4096;
  static constexpr size_t kLarge = 32768;

  struct Entry {
    uint64_t key = 0;
    Value value{};
  };

  // A large map trades some speed for memory.
  size_t capacity() const { return entries_.size() / 4 * (entries_.size() < kLarge ? 2 : 3); }

  size_t position(uint64_t key) const {
    size_t index = hash_of(key, bits_);
    while (entries_[index].key != key && entries_[index].key) index = (index + 1) & mask_;
    return index;
  }

  void grow() {
    std::vector<Entry> old = std::exchange(entries_, std::vector<Entry>(entries_.size() * 2));
    ++bits_;
    mask_ = entries_.size() - 1;
    for (Entry& entry : old)
      if (entry.key) entries_[position(entry.key)] = std::move(entry);
  }

  std::vector<Entry> entries_ = std::vector<Entry>(4);
  unsigned bits_ = 2;
  size_t mask_ = 3;
  size_t size_ = 0;
};

}  // namespace pagescope::gc
