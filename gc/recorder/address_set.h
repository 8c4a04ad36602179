// A set of object addresses, at one bit for every 8 bytes of the megabytes that it touches.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <vector>

#include "recorder/address_map.h"

namespace pagescope::gc {

class AddressSet {
 public:
  // Both say whether they changed the set.
  bool insert(uint64_t address) {
    uint64_t& word = word_of(address);
    const uint64_t before = word;
    return (word |= bit_of(address)) != before;
  }
  bool erase(uint64_t address) {
    uint64_t& word = word_of(address);
    const uint64_t before = word;
    return (word &= ~bit_of(address)) != before;
  }
  bool contains(uint64_t address) { return word_of(address) & bit_of(address); }

  // The first member from `start` on, or `end` if there is none before that.
  uint64_t first_in(uint64_t start, uint64_t end) {
    for (; start < end; start = (start | (kBytesPerWord - 1)) + 1)
      if (const uint64_t bits = word_of(start) >> (start / 8 % 64))
        return std::min(end, start + uint64_t{8} * __builtin_ctzll(bits));
    return end;
  }

 private:
  static constexpr unsigned kSpanBits = 20;
  static constexpr uint64_t kBytesPerWord = uint64_t{8} * 64;
  static constexpr size_t kWordsPerSpan = (1U << kSpanBits) / kBytesPerWord;
  static constexpr size_t kSpansPerBlock = 16;  // enough that a block is mapped, not malloc'd

  static uint64_t bit_of(uint64_t address) { return uint64_t{1} << (address / 8 % 64); }

  uint64_t& word_of(uint64_t address) {
    const uint64_t span = (address >> kSpanBits) + 1;
    if (span != recent_span_) visit(span);
    return recent_words_[address / 8 / 64 % kWordsPerSpan];
  }

  void visit(uint64_t span) {
    uint64_t*& words = spans_[span];
    if (!words) {
      const size_t index = (spans_.size() - 1) % kSpansPerBlock;
      if (index == 0) blocks_.emplace_back(kWordsPerSpan * kSpansPerBlock);
      words = &blocks_.back()[index * kWordsPerSpan];
    }
    recent_span_ = span;
    recent_words_ = words;
  }

  AddressMap<uint64_t*> spans_;
  std::vector<std::vector<uint64_t>> blocks_;
  uint64_t recent_span_ = 0;
  uint64_t* recent_words_ = nullptr;
};

}  // namespace pagescope::gc
