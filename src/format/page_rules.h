// What the encoder and the decoder of pages must agree on.
#pragma once

#include "format/chunk.h"
#include "format/pages.h"

namespace pagescope::format {

enum Encoding : uint8_t {
  kRuns = 0,       // (code, count)...
  kSizedRuns = 1,  // (code, count, size)...
  kPacked = 2,     // a palette of codes, then 1, 2 or 4 bits per slot
};

constexpr size_t kMaxPalette = 16;
constexpr unsigned kKindBits = 8;  // a page's heap is stored above its kind

constexpr unsigned bits_per_slot(size_t palette_size) {
  return palette_size <= 2 ? 1 : palette_size <= 4 ? 2 : 4;
}

inline void check_header(const PageHeader& page) {
  if (page.kind > page_kind::kFree) throw Malformed("a page has an unknown kind");
  if (page.length == 0 || page.length > kMaxPageBytes || page.first_slot > page.length ||
      page.address > UINT64_MAX - page.length || slot_count(page) > kMaxSlotsPerPage)
    throw Malformed("a page has an impossible size");
}

// Returns the number of slots that the runs cover.
inline uint64_t check_fit(const PageHeader& page, const Run* runs, size_t count) {
  uint64_t slots = 0;
  uint64_t room = page.length - page.first_slot;
  for (const Run* run = runs; run != runs + count; ++run) {
    uint64_t bytes = 0;
    if (__builtin_mul_overflow(page.slot_size ? page.slot_size : run->size, run->count, &bytes) ||
        bytes == 0 || bytes > room)
      throw Malformed("a page's objects do not fit in it");
    room -= bytes;
    slots += run->count;
  }
  return slots;
}

}  // namespace pagescope::format
