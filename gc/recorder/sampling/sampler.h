// Chooses allocations without bias. An allocation has one unit for every 64 bytes, and at least
// one. Each unit has a chance of 1 in `rate`, so small objects are sampled at that rate, and large
// ones nearly always.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "recorder/sampling/random.h"

namespace pagescope::gc {

// Belongs to one thread. It has no constructor, so that it is free to keep in thread-local storage.
class Sampler {
 public:
  // The quick test. If it says yes, call draw().
  bool is_due(uint64_t size) { return (countdown_ -= units(size)) <= 0; }

  // The same test, but if the allocation is due, it is left for is_due() to count.
  bool passes_over(uint64_t size) {
    const int64_t left = countdown_ - units(size);
    if (left <= 0) return false;
    countdown_ = left;
    return true;
  }

  // The rate that the present gap was drawn for. After a change of rate, call restart().
  uint64_t rate() const { return rate_; }
  void restart(uint64_t rate) { countdown_ = next_gap(rate); }

  // How many allocations this one stands for; 0 if it is not a sample after all.
  double draw(uint64_t size, uint64_t rate) {
    if (rate == 1) {
      countdown_ = 0;
      return 1;
    }
    if (!random_) {  // this thread's first allocation, which has had no gap drawn for it
      countdown_ = next_gap(rate);
      if (!is_due(size)) return 0;
    }
    countdown_ = next_gap(rate);
    return weight(size, rate);
  }

 private:
  friend class ByteSampler;

  static int64_t units(uint64_t size) { return std::max<int64_t>(1, size / 64); }

  double log_of_miss(uint64_t rate) {
    if (rate != rate_) log_of_miss_ = std::log1p(-1 / static_cast<double>(rate));
    rate_ = rate;
    return log_of_miss_;
  }

  double weight(uint64_t size, uint64_t rate) {
    return -1 / std::expm1(static_cast<double>(units(size)) * log_of_miss(rate));
  }

  // Geometric, so that no rhythm of the program's can fall in step with it.
  int64_t next_gap(uint64_t rate) {
    if (!random_) random_ = reinterpret_cast<uintptr_t>(this);
    const double uniform = uniform_from(random_ += kRandomStep);
    return 1 + static_cast<int64_t>(std::log(uniform) / log_of_miss(rate));
  }

  int64_t countdown_ = 0;
  uint64_t random_ = 0;
  uint64_t rate_ = 0;
  double log_of_miss_ = 0;
};

// Gives the same chances as Sampler, for a hook whose quick test can only subtract the size (a
// multiple of 8). Every 8-byte word has a chance of 1 in `rate`, but in an allocation of N units
// only the first N words count.
class ByteSampler {
 public:
  // The caller subtracts each size. Until the first rearm() it is far below zero.
  int64_t countdown = INT64_MIN / 2;

  bool is_due() const { return countdown <= 0; }
  // Once it is due: whether subtracting `size` is what made it so.
  bool ran_out_in(uint64_t size) const { return countdown + static_cast<int64_t>(size) > 0; }
  // For that allocation, as Sampler::draw(). Call rearm() next.
  double weight(uint64_t size, uint64_t rate) {
    const int64_t word = (countdown + static_cast<int64_t>(size)) / kWord;
    return word <= Sampler::units(size) ? draws_.weight(size, rate) : 0;
  }
  void rearm(uint64_t rate) { countdown = kWord * draws_.next_gap(rate); }

 private:
  static constexpr int64_t kWord = 8;

  Sampler draws_;
};

}  // namespace pagescope::gc
