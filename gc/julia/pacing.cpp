#include "julia/pacing.h"

#include <algorithm>

namespace pagescope::gc::julia {
namespace {

uint64_t nanoseconds_of(std::chrono::nanoseconds time) { return time.count(); }

uint64_t& counter(const Runtime& julia, Field field) {
  return *reinterpret_cast<uint64_t*>(field.in(julia.symbol.counters));
}

}  // namespace

void hide_from_pacing(const Runtime& julia, std::chrono::microseconds ours) {
  auto* last_end = reinterpret_cast<uint64_t*>(julia.symbol.collection_end);
  if (last_end && *last_end)
    *last_end = std::min(*last_end + nanoseconds_of(ours), julia.call.now());
}

uint64_t interval_of(const Runtime& julia) {
  return julia.symbol.interval ? load(julia.symbol.interval) : 0;
}

void limit_interval(const Runtime& julia, uint64_t bytes) {
  if (interval_of(julia) > bytes) *reinterpret_cast<uint64_t*>(julia.symbol.interval) = bytes;
}

CollectorClock::CollectorClock(const Runtime& julia)
    : julia_(&julia),
      total_before_(counter(julia, julia.counters.total_time)),
      longest_before_(counter(julia, julia.counters.max_pause)) {}

std::chrono::microseconds CollectorClock::settle() {
  const Runtime& julia = *julia_;
  const uint64_t pause = counter(julia, julia.counters.total_time) - total_before_;
  const uint64_t ours = std::min(pause, nanoseconds_of(in_sweep));
  for (const Field field :
       {julia.counters.total_time, julia.counters.sweep_time, julia.counters.total_sweep_time})
    counter(julia, field) -= std::min(counter(julia, field), ours);
  uint64_t& longest = counter(julia, julia.counters.max_pause);
  longest = std::min(longest, std::max(longest_before_, pause - ours));
  return std::chrono::microseconds(pause / 1000);
}

}  // namespace pagescope::gc::julia
