// Finds the objects that more than one holder reaches. What is left of each holder's objects is its
// retained size. It takes two bits for each object, and visits none more than twice: once for the
// first holder, and once more when another meets it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "format/branches.h"
#include "recorder/tracing/address_set.h"

namespace pagescope::gc {

class Sharing {
 public:
  enum class State : uint8_t { unreached, of_this_holder, of_another, shared };

  // No two objects start within one aligned stretch of 2 to this power bytes.
  explicit Sharing(unsigned granule_bits) : granule_bits_(granule_bits) {}

  // While the holders are surveyed.
  void begin_holder(std::string_view name);
  State state_of(uint64_t object) {
    return static_cast<State>(states_.word_of(key_of(object)) >> shift_of(object) & 3);
  }
  // Returns the state that it had. One that was unreached or another's must now be scanned.
  State reach(uint64_t object) {
    uint64_t& word = states_.word_of(key_of(object));
    const auto state = static_cast<State>(word >> shift_of(object) & 3);
    if (state == State::unreached && !of_this_holder_in(word)) remember(word);
    word |= uint64_t{1} << shift_of(object);
    if (state == State::shared && samples_.size()) add_sharer(object);
    return state;
  }
  void set(uint64_t object, State state) {
    uint64_t& word = states_.word_of(key_of(object));
    word = (word & ~(uint64_t{3} << shift_of(object))) | static_cast<uint64_t>(state)
                                                             << shift_of(object);
  }
  // This holder points to `entry`, which was another's, and what is weighed next lies behind it.
  void enter(uint64_t entry) { entry_ = entry; }
  void weigh(uint64_t bytes) {
    if ((unsampled_ += bytes) >= sample_bytes_) take_sample();
  }
  // Keeps only the answers.
  void finish();
  void abandon() { states_.clear(), shared_.clear(), samples_ = {}; }

  // After that.
  bool is_shared(uint64_t object) { return shared_.peek(key_of(object) / 2); }
  // The later holders that reach it, if it is one of the samples.
  std::optional<format::Sharers> sharers_of(uint64_t object);

 private:
  struct Sample {
    uint64_t bytes = 0;
    std::vector<uint32_t> names;
    uint32_t more = 0, last_holder = 0;
  };

  static constexpr uint64_t kLowBits = 0x5555555555555555;

  static uint64_t of_this_holder_in(uint64_t word) { return word & ~(word >> 1) & kLowBits; }
  uint64_t key_of(uint64_t object) const { return (object >> granule_bits_) * 16; }
  unsigned shift_of(uint64_t object) const { return (object >> granule_bits_) % 32 * 2; }

  void remember(uint64_t& word);
  void take_sample();
  void add_sharer(uint64_t object);

  const unsigned granule_bits_;
  AddressSet states_, shared_;
  std::vector<uint64_t*> touched_;  // by this holder, unless they were too many
  bool has_touched_many_ = false;

  const uint64_t sample_bytes_ = budget::for_detail() / 128;
  AddressMap<Sample> samples_;
  std::vector<std::string> names_;
  std::string name_;  // of this holder
  uint32_t holders_ = 0;
  uint64_t entry_ = 0, unsampled_ = 0;
};

}  // namespace pagescope::gc
