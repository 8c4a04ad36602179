// What a trace has reached and not yet scanned, in bounded memory.
//
// When the stack is full, an object is deferred: it gets a second bit in the trace's own bitmap, 8
// bytes above its first. No other object can have that bit, as long as only objects of at least 16
// bytes are deferred.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "recorder/marking/address_set.h"
#include "recorder/marking/lookahead.h"
#include "recorder/memory/address_map.h"

namespace pagescope::gc {

class MarkStack {
 public:
  // Two whole words, which are quicker to read back than their parts.
  class Item {
   public:
    static constexpr unsigned kNoteBits = 17;

    Item(uint64_t object, uint32_t note, uint32_t piece = 0, uint32_t pieces = 1)
        : object_and_note_(object << kNoteBits | note),
          pieces_(uint64_t{pieces - 1} << 32 | piece) {}

    uint64_t object() const { return object_and_note_ >> kNoteBits; }
    // Whatever the trace carries along.
    uint32_t note() const { return object_and_note_ % (1U << kNoteBits); }
    // A long array is scanned a piece at a time.
    uint32_t piece() const { return pieces_; }
    uint32_t later_pieces() const { return pieces_ >> 32; }
    Item rest() const { return {object(), note(), piece() + 1, later_pieces()}; }

    // A word at a time. The compiler would use one vector load, which stalls on an item that has
    // just been pushed.
    Item read() const volatile { return {Words{}, object_and_note_, pieces_}; }

   private:
    struct Words {};
    Item(Words /*tag*/, uint64_t first, uint64_t second)
        : object_and_note_(first), pieces_(second) {}

    uint64_t object_and_note_, pieces_;
  };

  static size_t usual_limit() { return budget::for_detail() / 8 / sizeof(Item); }

  explicit MarkStack(AddressSet& reached, size_t limit = usual_limit())
      : reached_(reached), limit_(limit), memory_((limit + kSlack) * sizeof(Item)) {}

  bool is_empty() const { return size_ == first_; }
  size_t size() const { return size_ - first_; }
  bool has_deferred() const { return !spans_.empty() || !last_in_spans_.empty(); }
  bool is_full() const { return size_ >= limit_; }

  Item top() const { return items()[size_ - 1]; }
  // If it is full, only in place of an item that was just popped.
  [[gnu::always_inline]] void push(Item item) {
    if (size_ == charged_) charge_more();
    items()[size_++] = item;
  }
  // Both leave the item's later pieces behind.
  [[gnu::always_inline]] Item pop() {
    const Item item = items()[size_ - 1].read();
    if (size() > kAhead) prefetch_object(items()[size_ - 1 - kAhead].object());
    if (item.later_pieces())
      items()[size_ - 1] = item.rest();
    else if (--size_ == first_)
      size_ = first_ = 0;
    return item;
  }
  // The oldest, so that objects are found by their shortest paths; but the newest while so many
  // wait that the stack would soon be full.
  [[gnu::always_inline]] Item pop_nearest() {
    if (size() > most_in_order_ || size() == 1) return pop();
    const Item item = items()[first_++].read();
    if (size() > kAhead) prefetch_object(items()[first_ + kAhead].object());
    close_gap();
    if (item.later_pieces()) push(item.rest());
    return item;
  }

  // For an item with later pieces, which has just been popped.
  void put_back(Item item) { items()[size_ - 1] = item; }

  // It keeps what has been deferred.
  void clear() { size_ = first_ = 0; }

  bool has_surplus() const { return size() > 1 || (size() == 1 && items()[first_].later_pieces()); }
  // Both are for an `other` that is empty. The oldest items tend to lead to the most.
  void give_half_to(MarkStack& other);
  void give_all_to(MarkStack& other);
  // Hands over the deferred objects, so that `other` is the one to refill() with them.
  void give_deferred_to(MarkStack& other);

  void defer(uint64_t object) {
    const uint64_t span = object / AddressSet::kSpanBytes;
    if ((object + 8) / AddressSet::kSpanBytes != span) return last_in_spans_.push_back(object);
    reached_.insert(object + 8);
    if (spans_.empty() || spans_.back() != span) list_span(span);  // not for most of an array
  }

  // Pushes some deferred objects, each with note_for(object).
  // can_be_deferred(object) is false for an object of 8 bytes.
  template <class CanBeDeferred, class NoteFor>
  void refill(CanBeDeferred can_be_deferred, NoteFor note_for) {
    const auto has_room = [&] { return size_ <= limit_ / 2; };
    for (; !last_in_spans_.empty() && has_room(); last_in_spans_.pop_back())
      push({last_in_spans_.back(), note_for(last_in_spans_.back())});
    for (; !spans_.empty(); spans_.pop_back()) {
      const uint64_t end = (spans_.back() + 1) * AddressSet::kSpanBytes;
      for (uint64_t at = end - AddressSet::kSpanBytes; (at = reached_.first_pair_in(at, end)) < end;
           at += 8) {
        if (!can_be_deferred(at)) continue;
        if (!has_room()) return;
        reached_.erase(at + 8);
        push({at, note_for(at)});
      }
      is_listed_[spans_.back() + 1] = false;
    }
  }

 private:
  static constexpr size_t kSlack = 1024, kAhead = 12;

  Item* items() const { return reinterpret_cast<Item*>(memory_.data()); }

  void close_gap() {
    if (first_ >= std::min(most_in_order_, kSlack + size()))
      size_ = std::copy(items() + std::exchange(first_, 0), items() + size_, items()) - items();
  }
  void list_span(uint64_t span) {
    if (!std::exchange(is_listed_[span + 1], true)) spans_.push_back(span);
  }
  [[gnu::noinline]] void charge_more() {
    charged_ += kSlack;
    memory_.charge(kSlack * sizeof(Item));
  }

  AddressSet& reached_;
  const size_t limit_;
  Reservation memory_;
  const size_t most_in_order_ = std::min<size_t>(limit_ / 3, 32768);
  size_t first_ = 0, size_ = 0, charged_ = 0;
  std::vector<uint64_t> spans_;          // that have deferred objects
  AddressMap<bool> is_listed_;           // in `spans_`; the key is the span plus 1
  std::vector<uint64_t> last_in_spans_;  // deferred objects whose second bit is in the next span
};

}  // namespace pagescope::gc
