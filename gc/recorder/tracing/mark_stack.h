// What a trace has reached and not yet scanned, in bounded memory.
//
// When the stack is full, an object is deferred: it gets a second bit in the trace's own bitmap, 8
// bytes above its first. No other object can have that bit, as long as only objects of at least 16
// bytes are deferred.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "recorder/tracing/address_set.h"

namespace pagescope::gc {

class MarkStack {
 public:
  struct Item {
    uint64_t object;
    uint32_t note;   // whatever the trace carries along
    uint32_t piece;  // a long array is scanned a piece at a time
  };

  static size_t usual_limit() { return budget::for_detail() / 8 / sizeof(Item); }

  explicit MarkStack(AddressSet& reached, size_t limit = usual_limit())
      : reached_(reached), limit_(limit), memory_((limit + kSlack) * sizeof(Item)) {}

  bool is_empty() const { return size_ == first_; }
  bool has_deferred() const { return !spans_.empty() || !last_in_spans_.empty(); }
  bool is_full() const { return size_ >= limit_; }

  // If it is full, only in place of an item that was just popped.
  void push(Item item) {
    if (size_ == charged_) charge_more();
    items()[size_++] = item;
  }
  Item pop() {
    const Item item = items()[--size_];
    if (size_ == first_) size_ = first_ = 0;
    return item;
  }
  // The oldest, so that objects are found by their shortest paths; but the newest while so many
  // wait that the stack would soon be full.
  Item pop_nearest() {
    if (size_ - first_ > most_in_order_ || size_ - first_ == 1) return pop();
    const Item item = items()[first_++];
    if (first_ >= std::min(most_in_order_, kSlack + size_ - first_))
      size_ = std::copy(items() + std::exchange(first_, 0), items() + size_, items()) - items();
    return item;
  }

  void defer(uint64_t object) {
    const uint64_t span = object / AddressSet::kSpanBytes;
    if ((object + 8) / AddressSet::kSpanBytes != span) return last_in_spans_.push_back(object);
    reached_.insert(object + 8);
    if (!spans_.empty() && spans_.back() == span) return;  // as most of a long array's elements are
    if (!std::exchange(is_listed_[span + 1], true)) spans_.push_back(span);
  }

  // Pushes some deferred objects, each with note_for(object).
  // can_be_deferred(object) is false for an object of 8 bytes.
  template <class CanBeDeferred, class NoteFor>
  void refill(CanBeDeferred can_be_deferred, NoteFor note_for) {
    const auto has_room = [&] { return size_ <= limit_ / 2; };
    for (; !last_in_spans_.empty() && has_room(); last_in_spans_.pop_back())
      push({last_in_spans_.back(), note_for(last_in_spans_.back()), 0});
    for (; !spans_.empty(); spans_.pop_back()) {
      const uint64_t end = (spans_.back() + 1) * AddressSet::kSpanBytes;
      for (uint64_t at = end - AddressSet::kSpanBytes; (at = reached_.first_pair_in(at, end)) < end;
           at += 8) {
        if (!can_be_deferred(at)) continue;
        if (!has_room()) return;
        reached_.erase(at + 8);
        push({at, note_for(at), 0});
      }
      is_listed_[spans_.back() + 1] = false;
    }
  }

 private:
  static constexpr size_t kSlack = 1024;

  Item* items() const { return reinterpret_cast<Item*>(memory_.data()); }

  void charge_more() {
    charged_ += kSlack;
    memory_.charge(kSlack * sizeof(Item));
  }

  AddressSet& reached_;
  const size_t limit_;
  Reservation memory_;
  const size_t most_in_order_ = std::min<size_t>(limit_ / 3, 32768);
  size_t first_ = 0, size_ = 0, charged_ = 0;
  std::vector<uint64_t> spans_;  // that have deferred objects
  AddressMap<bool> is_listed_;
  std::vector<uint64_t> last_in_spans_;  // their second bit would be in the next
};

}  // namespace pagescope::gc
