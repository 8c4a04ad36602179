// A hash map from non-zero addresses, quick enough to ask once per object.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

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
    if (++size_ * 2 > entries_.size()) grow();
    Entry& entry = entries_[position(key)];
    entry.key = key;
    return entry.value;
  }

  size_t size() const { return size_; }

  template <class Visit>
  void for_each(Visit&& visit) {
    for (Entry& entry : entries_)
      if (entry.key) visit(entry.key, entry.value);
  }

 private:
  struct Entry {
    uint64_t key = 0;
    Value value{};
  };

  size_t position(uint64_t key) const {
    size_t index = key * 0x9e3779b97f4a7c15 >> shift_;
    while (entries_[index].key != key && entries_[index].key) index = (index + 1) & mask_;
    return index;
  }

  void grow() {
    std::vector<Entry> old = std::exchange(entries_, std::vector<Entry>(entries_.size() * 2));
    --shift_;
    mask_ = entries_.size() - 1;
    for (Entry& entry : old)
      if (entry.key) entries_[position(entry.key)] = std::move(entry);
  }

  std::vector<Entry> entries_ = std::vector<Entry>(4);
  unsigned shift_ = 64 - 2;
  size_t mask_ = 3;
  size_t size_ = 0;
};

}  // namespace pagescope::gc
