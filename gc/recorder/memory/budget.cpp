#include "recorder/memory/budget.h"

#include <algorithm>

namespace pagescope::gc::budget {
namespace {

constexpr uint64_t kMiB = 1U << 20;
std::atomic<uint64_t> programs_peak = 0;

void raise_to(std::atomic<uint64_t>& highest, uint64_t value) {
  for (uint64_t seen = highest; seen < value && !highest.compare_exchange_weak(seen, value);) {
  }
}

}  // namespace

void take(uint64_t bytes) noexcept { raise_to(most_used, used += bytes); }

void note_rss(uint64_t rss) noexcept { raise_to(programs_peak, rss - std::min(rss, used.load())); }

uint64_t for_detail() noexcept { return 9 * kMiB + programs_peak / 80; }

uint64_t helpers() noexcept { return (programs_peak + 384 * kMiB) / (512 * kMiB); }

bool allows(uint64_t bytes) noexcept {
  return used + 2 * bytes <= for_detail() + in_bitmaps + spare;
}

bool is_spent() noexcept { return used > 12 * kMiB + programs_peak / 100 * 3; }

}  // namespace pagescope::gc::budget
