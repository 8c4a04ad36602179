// Follows the elements of a long array in the order of their addresses. A hash table leads to its
// objects at random, and in a large heap each would then miss the processor's TLB.
//
// A lane (team.h) fills its batch from many pieces of an array at once. Until the batch is empty,
// any further piece of a long array is put back, and some of the batch is followed instead.
#pragma once

#include <cstdint>
#include <vector>

#include "recorder/marking/mark_stack.h"
#include "recorder/memory/bucket_sort.h"

namespace pagescope::gc {

class SortedBatch {
 public:
  using Item = MarkStack::Item;

  explicit SortedBatch(size_t capacity) : capacity_(capacity) {}

  bool is_empty() const { return next_ == words_.size(); }
  static bool is_for(const Item& item) { return item.piece() && item.later_pieces() >= kLong; }

  // For an item that has just been popped. While scan(item) runs, offer each reference to takes().
  template <class Scan, class Follow>
  void work_on(Item item, MarkStack& stack, Scan scan, Follow follow) {
    if (!is_empty()) {
      stack.put_back(item);
    } else if (pieces_to_pass_) {
      --pieces_to_pass_;
      return scan(item);
    } else {
      fill(item, stack, scan);
    }
    release_some(follow);
  }

  [[gnu::always_inline]] bool takes(uint64_t object, uint32_t note) {
    if (is_open_) add(object, note);
    return is_open_;
  }
  // For a scan that needs to know which references have been followed.
  void close() { is_open_ = false; }

  // Calls follow(object, note).
  template <class Follow>
  void release_some(Follow follow) {
    for (const size_t end = std::min(words_.size(), next_ + kReleased); next_ < end; ++next_)
      follow(words_[next_] >> Item::kNoteBits, words_[next_] % (1U << Item::kNoteBits));
  }

  // For an `other` that is empty.
  void give_all_to(SortedBatch& other) {
    words_.swap(other.words_);
    std::swap(next_, other.next_);
  }
  void clear() { next_ = words_.size(); }

 private:
  static constexpr uint32_t kLong = 64;  // pieces
  static constexpr size_t kReleased = 256, kEnoughToJudge = 64;
  static constexpr unsigned kNearBits = 16 + Item::kNoteBits;  // neighbours are within 64 KiB

  template <class Scan>
  void fill(Item item, MarkStack& stack, Scan scan) {
    const auto scan_until = [&](size_t size) {
      while (is_open_ && item.later_pieces() && words_.size() < size) scan(item = stack.pop());
    };
    words_.clear();
    next_ = 0;
    is_open_ = true;
    scan(item);
    scan_until(kEnoughToJudge);
    if (is_open_ && is_scattered() && make_room()) {
      scan_until(capacity_);
      sort_into_buckets(words_.data(), words_.size(),
                        [](uint64_t word) { return word >> kNearBits; });
    } else {
      pieces_to_pass_ = kLong;
    }
    is_open_ = false;
  }

  void add(uint64_t object, uint32_t note);
  bool is_scattered() const;
  bool make_room();

  const size_t capacity_;
  std::vector<uint64_t> words_;  // each an object and its note
  size_t next_ = 0;
  bool is_open_ = false;
  uint32_t pieces_to_pass_ = 0;  // after a look that found nothing to gain
};

}  // namespace pagescope::gc
