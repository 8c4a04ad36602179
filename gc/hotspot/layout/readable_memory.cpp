#include "hotspot/layout/readable_memory.h"

#include <algorithm>
#include <cstdlib>

#include "base/proc.h"
#include "recorder/guard.h"
#include "recorder/memory/hash.h"

namespace pagescope::gc::hotspot {

ReadableMemory::ReadableMemory() {
  for_each_mapping(own_proc("maps"), [&](const ProcMapping& mapping) {
    if (!mapping.is_readable) return;
    if (ranges_.empty() || ranges_.back().end < mapping.start)
      ranges_.push_back({mapping.start, 0});
    ranges_.back().end = std::max(ranges_.back().end, mapping.end);
  });
  if (ranges_.empty()) throw Error("cannot read /proc/self/maps; mount /proc");
}

bool ReadableMemory::contains(Range range) const {
  const auto is_in = [&](const Range& whole) {
    return whole.start <= range.start && range.start <= range.end && range.end <= whole.end;
  };
  uint32_t* const guess = &guesses_[hash_of(range.start >> kStretchBits, kGuessBits)];
  if (is_in(ranges_[__atomic_load_n(guess, __ATOMIC_RELAXED)])) return true;
  const auto around = std::partition_point(ranges_.begin(), ranges_.end(),
                                           [&](const Range& r) { return r.end <= range.start; });
  if (around == ranges_.end() || !is_in(*around)) return false;
  __atomic_store_n(guess, around - ranges_.begin(), __ATOMIC_RELAXED);
  return true;
}

std::string_view ReadableMemory::bytes(Address address, size_t size) const {
  if (!contains({address, address + size})) refuse_layout("a pointer leads nowhere");
  return {reinterpret_cast<const char*>(address), size};
}

void refuse_layout(const std::string& what) {
  throw Error("this JVM's layout is not the one that we know: " + what +
              "; use OpenJDK 17, 21 or 25");
}

}  // namespace pagescope::gc::hotspot
