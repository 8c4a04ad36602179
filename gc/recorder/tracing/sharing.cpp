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
  if (has_touched_many_)
    states_.for_each_word([&](uint64_t /*key*/, uint64_t& word) { hand_over(word); });
  else
    for (uint64_t* word : touched_) hand_over(*word);
  touched_.clear();
  has_touched_many_ = false;
  name_ = name.substr(0, kLongestName);
  ++holders_;
  entry_ = unsampled_ = 0;
}

// A holder that touches many of the words can pay for a sweep over all of them.
void Sharing::remember(uint64_t& word) {
  if (touched_.size() < std::max(kLeastTouched, states_.word_count() / 64))
    touched_.push_back(&word);
  else
    has_touched_many_ = true;
}

void Sharing::take_sample() {
  const uint64_t bytes = std::exchange(unsampled_, 0);
  if (!entry_ || (samples_.size() >= kMostSamples && !samples_.find(entry_))) return;
  samples_[entry_].bytes += bytes;
  add_sharer(entry_);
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
  touched_ = std::vector<uint64_t*>();
  states_.drain_words([&](uint64_t key, uint64_t word) {
    for (uint64_t bits = word & word >> 1 & kLowBits; bits; bits &= bits - 1)
      shared_.insert(key / 2 + uint64_t{4} * __builtin_ctzll(bits));
  });
}

std::optional<format::Sharers> Sharing::sharers_of(uint64_t object) {
  const Sample* sample = samples_.find(object);
  if (!sample) return std::nullopt;
  format::Sharers sharers{0, sample->bytes, {}, sample->more};
  for (const uint32_t name : sample->names) sharers.roots.push_back(names_[name]);
  return sharers;
}

}  // namespace pagescope::gc
