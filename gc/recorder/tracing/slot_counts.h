// Counts by key, in one word each. A heap of small pages has so many that their size decides
// whether they fit the budget, and nearly every one that is touched is a cache miss.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "recorder/memory/bucket_sort.h"
#include "recorder/memory/budget.h"
#include "recorder/memory/hash.h"
#include "recorder/memory/prefetch.h"

namespace pagescope::gc {

// Each method that takes `write` may hand it counts that are then forgotten, as write(key, count).
class SlotCounts {
 public:
  // A key is a multiple of this, other than 0. A count is below it.
  static constexpr uint64_t kUnit = 4096;

  template <class Write>
  void add(uint64_t key, uint64_t count, Write write) {
    prefetch(&words_[home_of(key)]);
    if (const uint64_t oldest = std::exchange(waiting_[next_++ % waiting_.size()], key + count))
      insert(oldest, write);
  }

  // Keys that are close come in order, so that they compress well.
  template <class Write>
  void drain(Write write) {
    for (uint64_t& word : waiting_)
      if (word) insert(std::exchange(word, 0), write);
    write_all(write);
  }

 private:
  static constexpr size_t kAlwaysAllowed = 8192;

  size_t home_of(uint64_t word) const { return hash_below(word / kUnit, words_.size()); }

  uint64_t& find(uint64_t word) {
    size_t index = home_of(word);
    while (words_[index] && (words_[index] ^ word) >= kUnit)
      if (++index == words_.size()) index = 0;
    return words_[index];
  }

  template <class Write>
  void insert(uint64_t word, Write& write) {
    uint64_t& known = find(word);
    if (known % kUnit + word % kUnit >= kUnit) return write(word - word % kUnit, word % kUnit);
    if (known) return void(known += word % kUnit);
    known = word;
    if (++size_ < words_.size() / 4 * 3) return;
    words_.size() < kAlwaysAllowed || budget::allows(words_.size() * sizeof word)
        ? grow()
        : write_all(write);
  }

  void grow() {
    for (const uint64_t word : std::exchange(words_, std::vector<uint64_t>(words_.size() / 2 * 3)))
      if (word) find(word) = word;
  }

  static void sort_neighbours(uint64_t* words, size_t count) {
    constexpr unsigned kNearBits = 23;
    if (count < 4U << kBucketBits) return std::sort(words, words + count);
    const auto stretch_of = [](uint64_t word) { return hash_of(word >> kNearBits, kBucketBits); };
    uint32_t start = 0;
    for (const uint32_t end : sort_into_buckets(words, count, stretch_of))
      std::sort(words + std::exchange(start, end), words + end);
  }

  template <class Write>
  void write_all(Write& write) {
    if (!std::exchange(size_, 0)) return;
    const auto end = std::remove(words_.begin(), words_.end(), 0);
    sort_neighbours(words_.data(), end - words_.begin());
    std::for_each(words_.begin(), end,
                  [&](uint64_t word) { write(word - word % kUnit, word % kUnit); });
    std::fill(words_.begin(), words_.end(), 0);
  }

  std::vector<uint64_t> words_ = std::vector<uint64_t>(64);
  size_t size_ = 0;
  std::array<uint64_t, 8> waiting_{};  // while their words are fetched
  size_t next_ = 0;
};

}  // namespace pagescope::gc
