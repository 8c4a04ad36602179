// A set of object addresses, at one bit for every 8 bytes of the spans that it touches.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <vector>

#include "recorder/memory/address_map.h"
#include "recorder/memory/own_heap.h"

namespace pagescope::gc {

class AddressSet {
 public:
  // Small, because a heap's pages may lie far apart, as between the stacks of many threads.
  static constexpr uint64_t kSpanBytes = 128U << 10;

  AddressSet() = default;
  AddressSet(const AddressSet&) = delete;
  ~AddressSet() { clear(); }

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
  // The same, for a set that is sparse: it takes no memory for asking.
  bool peek(uint64_t address) {
    const uint64_t span = address / kSpanBytes + 1;
    if (span == absent_span_) return false;
    if (span == recent_span_ || spans_.find(span)) return contains(address);
    absent_span_ = span;
    return false;
  }

  // The 64 bits that have the address's among them. They never move.
  uint64_t& word_of(uint64_t address) {
    const uint64_t span = address / kSpanBytes + 1;
    if (span != recent_span_) visit(span);
    return recent_words_[address / 8 / 64 % kWordsPerSpan];
  }
  size_t word_count() const { return spans_.size() * kWordsPerSpan; }
  // Calls take(first address, word).
  template <class Take>
  void for_each_word(Take take) {
    spans_.for_each([&](uint64_t span, uint64_t* words) { take_words(span, words, take); });
  }
  // The same, and it gives its memory back as it goes.
  template <class Take>
  void drain_words(Take take) {
    std::vector<uint64_t> by_age(spans_.size());
    spans_.for_each([&](uint64_t span, uint64_t* words) { by_age[age_of(words)] = span; });
    for (size_t age = by_age.size(); age-- > 0;) {
      take_words(by_age[age], *spans_.find(by_age[age]), take);
      if (age % kSpansPerBlock) continue;
      budget::in_bitmaps -= blocks_.back()->charged();
      blocks_.pop_back();
    }
    clear();
  }

  // The first member from `start` on, or `end` if there is none before that.
  uint64_t first_in(uint64_t start, uint64_t end) {
    return first_match(start, end, [&](uint64_t at) { return word_of(at); });
  }
  // The same, of those members that have another 8 bytes above them, in the same span.
  uint64_t first_pair_in(uint64_t start, uint64_t end) {
    return first_match(start, end, [&](uint64_t at) {
      const uint64_t above = (at | (kBytesPerWord - 1)) + 1;
      const uint64_t carry = above % kSpanBytes ? word_of(above) << 63 : 0;
      return word_of(at) & (word_of(at) >> 1 | carry);
    });
  }

  // In no order. `take` must not use this set.
  template <class Take>
  void for_each(Take take) {
    spans_.for_each([&](uint64_t span, uint64_t* /*words*/) {
      const uint64_t end = span * kSpanBytes;
      for (uint64_t at = end - kSpanBytes; (at = first_in(at, end)) < end; at += 8) take(at);
    });
  }

  // Gives its memory back.
  void clear() {
    for (const auto& block : blocks_) budget::in_bitmaps -= block->charged();
    blocks_.clear();
    spans_ = {};
    recent_span_ = 0;
  }

 private:
  static constexpr uint64_t kBytesPerWord = uint64_t{8} * 64;
  static constexpr size_t kWordsPerSpan = kSpanBytes / kBytesPerWord;
  static constexpr size_t kBitmapBytes = kWordsPerSpan * sizeof(uint64_t);
  static constexpr size_t kSpansPerBlock = 512;

  static uint64_t bit_of(uint64_t address) { return uint64_t{1} << (address / 8 % 64); }

  template <class Bits>
  static uint64_t first_match(uint64_t start, uint64_t end, Bits bits_at) {
    for (; start < end; start = (start | (kBytesPerWord - 1)) + 1)
      if (const uint64_t bits = bits_at(start) >> (start / 8 % 64))
        return std::min(end, start + uint64_t{8} * __builtin_ctzll(bits));
    return end;
  }

  template <class Take>
  static void take_words(uint64_t span, uint64_t* words, Take& take) {
    for (size_t i = 0; i < kWordsPerSpan; ++i)
      take((span - 1) * kSpanBytes + i * kBytesPerWord, words[i]);
  }

  size_t age_of(const uint64_t* words) const {
    for (size_t block = 0;; ++block)
      if (const size_t offset = reinterpret_cast<uintptr_t>(words) -
                                reinterpret_cast<uintptr_t>(blocks_[block]->data());
          offset < kBitmapBytes * kSpansPerBlock)
        return block * kSpansPerBlock + offset / kBitmapBytes;
  }

  void visit(uint64_t span) {
    uint64_t* const* known = spans_.find(span);
    recent_words_ = known ? *known : add(span);
    recent_span_ = span;
  }

  uint64_t* add(uint64_t span) {
    absent_span_ = 0;
    const size_t index = spans_.size() % kSpansPerBlock;
    if (index == 0) blocks_.push_back(std::make_unique<Reservation>(kBitmapBytes * kSpansPerBlock));
    blocks_.back()->charge(kBitmapBytes);
    budget::in_bitmaps += kBitmapBytes;
    auto* words = reinterpret_cast<uint64_t*>(blocks_.back()->data() + index * kBitmapBytes);
    return spans_[span] = words;
  }

  AddressMap<uint64_t*> spans_;
  std::vector<std::unique_ptr<Reservation>> blocks_;
  uint64_t recent_span_ = 0, absent_span_ = 0;
  uint64_t* recent_words_ = nullptr;
};

}  // namespace pagescope::gc
