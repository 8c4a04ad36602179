#include "recorder/marking/mark_stack.h"

namespace pagescope::gc {

// Neighbours on the stack are often neighbours in the heap, and two threads that mark those would
// fight over one cache line of the bitmap. So if there are many items, `other` gets an unbroken
// stretch of them, and otherwise every second one.
void MarkStack::give_half_to(MarkStack& other) {
  constexpr size_t kMost = 8192, kMany = 256;
  const size_t count = std::min({size(), kMost, other.limit_});
  const size_t stretch = count >= kMany ? count / 2 : 1;
  size_t kept = first_ + count;
  for (size_t i = count; i-- > 0;) {
    Item item = items()[first_ + i];
    if (const uint32_t given = (item.later_pieces() + 1) / 2) {
      const uint32_t left = item.later_pieces() + 1 - given;
      other.push({item.object(), item.note(), item.piece() + left, given});
      item = {item.object(), item.note(), item.piece(), left};
    } else if (i / stretch % 2 == 0) {
      other.push(item);
      continue;
    }
    items()[--kept] = item;
  }
  std::reverse(other.items(), other.items() + other.size_);
  first_ = kept;
  close_gap();
}

void MarkStack::give_all_to(MarkStack& other) {
  for (size_t i = first_; i < size_; ++i) other.push(items()[i]);
  size_ = first_ = 0;
}

void MarkStack::give_deferred_to(MarkStack& other) {
  if (!has_deferred()) return;
  for (const uint64_t span : std::exchange(spans_, {})) other.list_span(span);
  for (const uint64_t object : std::exchange(last_in_spans_, {}))
    other.last_in_spans_.push_back(object);
  is_listed_ = {};
}

}  // namespace pagescope::gc
