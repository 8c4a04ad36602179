#include "recorder/sampling/stack_store.h"

#include <algorithm>
#include <cstring>

#include "recorder/memory/budget.h"

namespace pagescope::gc {
namespace {

// Stacks share their outer calls, so they are cut into segments from the outermost call on.
constexpr size_t kSegmentCalls = 8;
using Segment = std::array<uint64_t, 1 + kSegmentCalls>;  // the caller's segment comes first

// How many calls a new stack keeps while the store is up to this full.
struct Tier {
  size_t calls;
  unsigned percent;
};
constexpr std::array kTiers{Tier{kDeepestStack, 70}, Tier{8, 85}, Tier{3, 97}, Tier{1, 100}};

size_t room_for_segments() { return std::min<size_t>(budget::for_detail() / 4, 8U << 20); }

}  // namespace

StackStore::StackStore() : by_id_((kMaxStacks + 1) * sizeof(uint32_t)) {}

std::atomic<uint32_t>* StackStore::last_segments() const {
  return reinterpret_cast<std::atomic<uint32_t>*>(by_id_.data());
}

uint32_t StackStore::end() const { return std::min(count_.load(), kMaxStacks) + 1; }

bool StackStore::is_filling_up() const {
  constexpr uint32_t kManyStacks = 10'000;  // each may bring a new location to be named
  return segments_.bytes() > room_for_segments() / 3 || count_ > kManyStacks;
}

StackId StackStore::add(const uint64_t* locations, size_t count) noexcept {
  if (count == 0) return StackId::unknown;
  for (const auto [calls, percent] : kTiers) {
    const StackId stack = add_within(locations, std::min(count, calls), percent);
    if (stack != StackId::unknown) return stack;
    if (count > 1 || percent == 100) has_cut_stacks_ = true;
  }
  return StackId::unknown;
}

StackId StackStore::add_within(const uint64_t* locations, size_t count, unsigned percent) noexcept {
  const size_t most_bytes = room_for_segments() / 100 * percent;
  uint32_t caller = 0;
  while (count) {
    const size_t calls = std::min(count, kSegmentCalls);
    count -= calls;
    Segment segment;
    segment[0] = caller;
    std::copy_n(locations + count, calls, &segment[1]);
    caller = segments_.add(
        {reinterpret_cast<const char*>(segment.data()), (1 + calls) * sizeof(uint64_t)},
        most_bytes);
    if (!caller) return StackId::unknown;
  }
  uint32_t id = segments_.value(caller);
  if (id || count_ >= kMaxStacks / 100 * percent) return static_cast<StackId>(id);
  // The stack is in its place before it is counted, since a capture takes each only once.
  uint32_t fresh = count_ + 1;
  for (uint32_t none = 0;
       fresh <= kMaxStacks && !last_segments()[fresh].compare_exchange_strong(none, caller);
       none = 0)
    ++fresh;
  if (fresh > kMaxStacks) return StackId::unknown;
  for (uint32_t seen = count_; seen < fresh && !count_.compare_exchange_weak(seen, fresh);) {
  }
  by_id_.charge(sizeof(uint32_t));
  return static_cast<StackId>(segments_.value(caller).compare_exchange_strong(id, fresh) ? fresh
                                                                                         : id);
}

size_t StackStore::read(StackId stack, DeepLocations& locations) const {
  size_t count = 0;
  for (uint32_t next = last_segments()[static_cast<size_t>(stack)]; next;) {
    const std::string_view bytes = segments_[next];
    Segment segment;
    std::memcpy(segment.data(), bytes.data(), bytes.size());
    const size_t calls = bytes.size() / sizeof(uint64_t) - 1;
    std::copy_n(&segment[1], calls, &locations[count]);
    count += calls;
    next = segment[0];
  }
  return count;
}

}  // namespace pagescope::gc
