// The references that a trace has met last, and not yet followed. While they wait here, the
// processor fetches their objects and their marks. Most of a trace's time would else go on that.
#pragma once

#include <array>
#include <cstdint>

#include "recorder/memory/prefetch.h"

namespace pagescope::gc {

// From a header that lies just before it, to the first few fields.
inline void prefetch_object(uint64_t object) {
  prefetch(object - 8);
  prefetch(object + 32);
}

class Lookahead {
 public:
  struct Reference {
    uint64_t object;
    uint64_t* marks;  // the word that has its mark
    uint32_t note;
  };

  bool is_empty() const { return first_ == end_; }

  // If it is full, the oldest makes room, and follow(oldest) is called.
  template <class Follow>
  [[gnu::always_inline]] void add(const Reference& reference, Follow follow) {
    if (end_ - first_ < kSize) return push(reference);
    const Reference oldest = take();
    push(reference);
    follow(oldest);
  }
  // The oldest.
  Reference take() {
    const uint32_t index = first_++ % kSize;
    return {objects_[index], marks_[index], notes_[index]};
  }
  void clear() { first_ = end_; }

 private:
  static constexpr uint32_t kSize = 16;

  [[gnu::always_inline]] void push(const Reference& reference) {
    prefetch_object(reference.object);
    prefetch_for_writing(reference.marks);
    const uint32_t index = end_++ % kSize;
    objects_[index] = reference.object;
    marks_[index] = reference.marks;
    notes_[index] = reference.note;
  }

  // Three arrays, not one of References: the compiler would copy a Reference with a vector load,
  // which stalls until the stores to its fields have finished.
  std::array<uint64_t, kSize> objects_{};
  std::array<uint64_t*, kSize> marks_{};
  std::array<uint32_t, kSize> notes_{};
  uint32_t first_ = 0, end_ = 0;
};

}  // namespace pagescope::gc
