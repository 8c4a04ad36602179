// Finds the objects that more than one holder reaches. What is left of each holder's objects is its
// retained size. It takes two bits for each object, and visits none more than twice: once for the
// first holder, and once more when another meets it.
#pragma once

#include <array>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "format/branches.h"
#include "recorder/marking/address_set.h"
#include "recorder/memory/address_map.h"

namespace pagescope::gc {

class Sharing {
 public:
  enum class State : uint8_t { unreached, of_this_holder, of_another, shared };

  // No two objects start within one aligned stretch of 2 to this power bytes.
  explicit Sharing(unsigned granule_bits) : granule_bits_(granule_bits) {}

  // What one thread keeps of the survey.
  struct Lane {
    // The latest object of another holder's that this holder was found to point to. The bytes that
    // are weighed next are reached through it.
    uint64_t entry = 0;
    uint64_t unsampled = 0;
    std::vector<uint64_t*> touched;  // by this holder, unless they were too many
    bool has_touched_many = false;
    std::array<std::pair<uint64_t, uint32_t>, 61> met{};  // samples, and the holder that met each
  };
  Lane& add_lane() { return lanes_.emplace_back(); }
  // While it is contended, several threads may reach() and weigh().
  void set_contended(bool is_contended) { states_.set_contended(is_contended); }

  // While the holders are surveyed.
  void begin_holder(std::string_view name);
  State state_of(uint64_t object) const {
    return static_cast<State>(states_.bits_at(key_of(object)) >> shift_of(object) & 3);
  }
  // The word that has an object's state is the cursor's word_of(key_of(object)).
  AddressSet::Cursor cursor() { return AddressSet::Cursor(states_); }
  uint64_t key_of(uint64_t object) const { return (object >> granule_bits_) * 16; }
  // Returns the state that it had. One that was unreached or another's must now be scanned.
  [[gnu::always_inline]] State reach(Lane& lane, uint64_t object, uint64_t& its_word) {
    const uint64_t before = states_.set_bit(its_word, uint64_t{1} << shift_of(object));
    const auto state = static_cast<State>(before >> shift_of(object) & 3);
    if (state == State::unreached && !of_this_holder_in(before) && !lane.has_touched_many)
      remember(lane, its_word);
    if (state == State::shared && may_be_sample(object)) meet(lane, object);
    return state;
  }
  void set(uint64_t object, State state) {
    uint64_t& word = states_.word_of(key_of(object));
    word = (word & ~(uint64_t{3} << shift_of(object))) | static_cast<uint64_t>(state)
                                                             << shift_of(object);
  }
  void weigh(Lane& lane, uint64_t bytes) {
    if ((lane.unsampled += bytes) >= sample_bytes_) take_sample(lane);
  }
  // Keeps only the answers.
  void finish();
  void abandon() { states_.clear(), shared_.clear(), samples_ = {}; }

  // After finish().
  bool is_shared(uint64_t object) const { return shared_.contains(key_of(object) / 2); }
  // The later holders that reach it, if it is one of the samples.
  std::optional<format::Sharers> sharers_of(uint64_t object);

 private:
  struct Sample {
    uint64_t bytes = 0;
    std::vector<uint32_t> names;
    uint32_t more = 0, last_holder = 0;
  };

  static constexpr uint64_t kLowBits = 0x5555555555555555;
  static constexpr unsigned kFilterBits = 14;

  static uint64_t of_this_holder_in(uint64_t word) { return word & ~(word >> 1) & kLowBits; }
  unsigned shift_of(uint64_t object) const { return (object >> granule_bits_) % 32 * 2; }

  std::atomic<bool>& filter_of(uint64_t object) { return filter_[hash_of(object, kFilterBits)]; }
  bool may_be_sample(uint64_t object) { return filter_of(object).load(std::memory_order_relaxed); }
  void remember(Lane& lane, uint64_t& word) const;
  void take_sample(Lane& lane);
  void meet(Lane& lane, uint64_t object);
  void add_sharer(uint64_t object);

  const unsigned granule_bits_;
  AddressSet states_, shared_;
  std::deque<Lane> lanes_;

  std::vector<std::atomic<bool>> filter_ = std::vector<std::atomic<bool>>(1U << kFilterBits);
  std::mutex mutex_;  // for the samples and their names
  const uint64_t sample_bytes_ = budget::for_detail() / 128;
  AddressMap<Sample> samples_;
  std::vector<std::string> names_;
  std::string name_;  // of this holder
  uint32_t holders_ = 0;
};

}  // namespace pagescope::gc
