#include "recorder/tracing/sharing.h"

namespace pagescope::gc {
namespace {

constexpr size_t kMostSamples = 4096;
constexpr size_t kMostNames = 2048, kLongestName = 200;
constexpr size_t kMostNamesOfSample = 8;
constexpr size_t kLeastTouched = 16384;

}  // namespace

void Sharing::begin_holder(std::string_view name) {
  const auto hand_over = [](uint64_t& word) {
    if (const uint64_t own = of_this_holder_in(word)) word ^= own * 3;
  };
  bool has_touched_many = false;
  for (Lane& lane : lanes_) {
    for (uint64_t* word : lane.touched) hand_over(*word);
    lane.touched.clear();
    has_touched_many |= std::exchange(lane.has_touched_many, false);
    lane.entry = lane.unsampled = 0;
  }
  if (has_touched_many)
    states_.for_each_word([&](uint64_t /*key*/, uint64_t& word) { hand_over(word); });
  name_ = name.substr(0, kLongestName);
  ++holders_;
}

// A holder that touches many of the words can pay for a sweep over all of them.
void Sharing::remember(Lane& lane, uint64_t& word) const {
  if (lane.touched.size() < std::max(kLeastTouched, states_.word_count() / 64 / lanes_.size()))
    lane.touched.push_back(&word);
  else
    lane.has_touched_many = true;
}

void Sharing::take_sample(Lane& lane) {
  const uint64_t bytes = std::exchange(lane.unsampled, 0);
  const std::lock_guard lock(mutex_);
  if (!lane.entry || (samples_.size() >= kMostSamples && !samples_.find(lane.entry))) return;
  samples_[lane.entry].bytes += bytes;
  filter_of(lane.entry) = true;
  add_sharer(lane.entry);
}

void Sharing::meet(Lane& lane, uint64_t object) {
  const std::pair meeting(object, holders_);
  if (std::exchange(lane.met[object % lane.met.size()], meeting) == meeting) return;
  const std::lock_guard lock(mutex_);
  add_sharer(object);
}

void Sharing::add_sharer(uint64_t object) {
  Sample* sample = samples_.find(object);
  if (!sample || std::exchange(sample->last_holder, holders_) == holders_) return;
  if (sample->names.size() == kMostNamesOfSample || names_.size() == kMostNames) {
    ++sample->more;
    return;
  }
  if (names_.empty() || names_.back() != name_) names_.push_back(name_);
  sample->names.push_back(names_.size() - 1);
}

void Sharing::finish() {
  for (Lane& lane : lanes_) lane = {};
  states_.drain_words([&](uint64_t key, uint64_t word) {
    for (uint64_t bits = word & word >> 1 & kLowBits; bits; bits &= bits - 1)
      shared_.insert(key / 2 + uint64_t{4} * __builtin_ctzll(bits));
  });
}

std::optional<format::Sharers> Sharing::sharers_of(uint64_t object) {
  const Sample* sample = may_be_sample(object) ? samples_.find(object) : nullptr;
  if (!sample) return std::nullopt;
  format::Sharers sharers{0, sample->bytes, {}, sample->more};
  for (const uint32_t name : sample->names) sharers.roots.push_back(names_[name]);
  return sharers;
}

}  // namespace pagescope::gc
