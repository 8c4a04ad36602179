// A set of object addresses, at one bit for every 8 bytes of the spans that it touches.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "recorder/memory/own_heap.h"

namespace pagescope::gc {

// Any number of threads may read it at once. Before several write to it, call set_contended().
class AddressSet {
  using Entry = std::atomic<uint64_t*>;

 public:
  // Small, because a heap's pages may lie far apart, as between the stacks of many threads.
  static constexpr uint64_t kSpanBytes = 128U << 10;

  AddressSet() = default;
  AddressSet(const AddressSet&) = delete;
  ~AddressSet() { clear(); }

  // While it is contended, several threads may call insert() and set_bit(), which are then slower.
  void set_contended(bool is_contended) { is_contended_ = is_contended; }

  // These say whether they changed the set.
  bool insert(uint64_t address) { return insert(address, word_of(address)); }
  bool insert(uint64_t address, uint64_t& its_word) {
    return !(set_bit(its_word, bit_of(address)) & bit_of(address));
  }
  bool erase(uint64_t address) {
    uint64_t& word = word_of(address);
    const uint64_t before = word;
    return (word &= ~bit_of(address)) != before;
  }
  bool contains(uint64_t address) const { return bits_at(address) & bit_of(address); }

  // The word that holds the address's bit. It never moves.
  uint64_t& word_of(uint64_t address) {
    uint64_t* words = words_of(address);
    return (words ? words : add_span(address))[index_of(address)];
  }
  // A copy of that word. Unlike word_of(), this never allocates.
  uint64_t bits_at(uint64_t address) const {
    const uint64_t* words = words_of(address);
    return words ? __atomic_load_n(&words[index_of(address)], __ATOMIC_RELAXED) : 0;
  }
  // Returns the word as it was.
  uint64_t set_bit(uint64_t& word, uint64_t bit) const {
    const uint64_t before = __atomic_load_n(&word, __ATOMIC_RELAXED);
    if (is_contended_)
      return before & bit ? before : __atomic_fetch_or(&word, bit, __ATOMIC_RELAXED);
    word = before | bit;
    return before;
  }

  // One thread's quicker word_of(). It keeps the table at hand, since a heap seldom needs two.
  // It is no good after clear().
  class Cursor {
   public:
    explicit Cursor(AddressSet& set) : set_(&set) {}

    [[gnu::always_inline]] uint64_t& word_of(uint64_t address) {
      uint64_t* words = address / kTableBytes == number_
                            ? table_[entry_of(address)].load(std::memory_order_acquire)
                            : nullptr;
      return words ? words[index_of(address)] : move_to(address);
    }

   private:
    uint64_t& move_to(uint64_t address);

    AddressSet* set_;
    uint64_t number_ = UINT64_MAX;
    const Entry* table_ = nullptr;
  };

  size_t word_count() const { return span_count_.load(std::memory_order_relaxed) * kWordsPerSpan; }
  // Calls take(first address, word).
  template <class Take>
  void for_each_word(Take take) {
    for (size_t age = 0; age < starts_.size(); ++age) take_words(age, take);
  }
  // The same, and it gives its memory back as it goes.
  template <class Take>
  void drain_words(Take take) {
    for (size_t age = starts_.size(); age-- > 0;) {
      take_words(age, take);
      if (age % kSpansPerBlock == 0) drop_last_block();
    }
    clear();
  }

  // The first member from `start` on, or `end` if there is none before that.
  uint64_t first_in(uint64_t start, uint64_t end) const {
    return first_match(start, end, [&](uint64_t at) { return bits_at(at); });
  }
  // The same, but only of members for which address + 8 is a member too, in the same span.
  uint64_t first_pair_in(uint64_t start, uint64_t end) const {
    return first_match(start, end, [&](uint64_t at) {
      const uint64_t above = (at | (kBytesPerWord - 1)) + 1;
      const uint64_t carry = above % kSpanBytes ? bits_at(above) << 63 : 0;
      return bits_at(at) & (bits_at(at) >> 1 | carry);
    });
  }

  // In no order. `take` must not change this set.
  template <class Take>
  void for_each(Take take) const {
    for (const uint64_t start : starts_) {
      const uint64_t end = start + kSpanBytes;
      for (uint64_t at = start; (at = first_in(at, end)) < end; at += 8) take(at);
    }
  }

  // Gives its memory back.
  void clear();

 private:
  static constexpr uint64_t kBytesPerWord = uint64_t{8} * 64;
  static constexpr size_t kWordsPerSpan = kSpanBytes / kBytesPerWord;
  static constexpr size_t kBitmapBytes = kWordsPerSpan * sizeof(uint64_t);
  static constexpr size_t kSpansPerBlock = 512;

  // Two levels of tables lead from the 48 bits of an address to its span's words. Both are small,
  // since a process may be at its limit of address space.
  static constexpr size_t kTables = 32768;
  static constexpr uint64_t kTableBytes = (uint64_t{1} << 48) / kTables;  // that one covers

  static size_t table_of(uint64_t address) { return address / kTableBytes % kTables; }
  static size_t entry_of(uint64_t address) { return address % kTableBytes / kSpanBytes; }
  static uint64_t bit_of(uint64_t address) { return uint64_t{1} << (address / 8 % 64); }
  static size_t index_of(uint64_t address) { return address / kBytesPerWord % kWordsPerSpan; }

  uint64_t* words_of(uint64_t address) const {
    const Entry* table = tables_[table_of(address)].load(std::memory_order_acquire);
    return table ? table[entry_of(address)].load(std::memory_order_acquire) : nullptr;
  }

  template <class Bits>
  static uint64_t first_match(uint64_t start, uint64_t end, Bits bits_at) {
    for (; start < end; start = (start | (kBytesPerWord - 1)) + 1)
      if (const uint64_t bits = bits_at(start) >> (start / 8 % 64))
        return std::min(end, start + uint64_t{8} * __builtin_ctzll(bits));
    return end;
  }

  template <class Take>
  void take_words(size_t age, Take& take) {
    uint64_t* words = words_by_age(age);
    for (size_t i = 0; i < kWordsPerSpan; ++i) take(starts_[age] + i * kBytesPerWord, words[i]);
  }

  uint64_t* words_by_age(size_t age) const;
  uint64_t* add_span(uint64_t address);
  void drop_last_block();

  bool is_contended_ = false;
  Reservation top_{kTables * sizeof(Entry*)};
  std::atomic<Entry*>* const tables_ = reinterpret_cast<std::atomic<Entry*>*>(top_.data());

  std::mutex mutex_;  // for adding a span
  std::map<size_t, Reservation> table_memory_;
  std::vector<std::unique_ptr<Reservation>> blocks_;
  std::vector<uint64_t> starts_;  // of the spans, the oldest first
  std::atomic<size_t> span_count_ = 0;
};

}  // namespace pagescope::gc
