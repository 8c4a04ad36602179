// The sampled survivors by their objects, so that a trace can say which holder has each.
#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <utility>
#include <vector>

#include "format/attribution.h"
#include "recorder/memory/budget.h"
#include "recorder/memory/hash.h"
#include "recorder/sampling/random.h"

namespace pagescope::gc {

class HeldSamples {
 public:
  // `object` is as the tracer will know it.
  void add(uint64_t object, const format::Sampled& sample) {
    Entry entry{object,
                sample.page,
                sample.type,
                sample.stack,
                static_cast<float>(sample.count),
                static_cast<float>(sample.bytes)};
    if (survives(entry)) entries_.push_back(entry);
    while (entries_.size() > most_) {
      least_bytes_ = std::max(64.0F, 2 * least_bytes_);
      entries_.erase(std::remove_if(entries_.begin(), entries_.end(),
                                    [&](Entry& each) { return !survives(each); }),
                     entries_.end());
    }
  }
  // Whether some of the samples stand for others that did not fit.
  bool was_downsampled() const { return least_bytes_ > 0; }

  // After the last. Returns false if there are none.
  bool seal() {
    std::sort(entries_.begin(), entries_.end(),
              [](const Entry& a, const Entry& b) { return a.object < b.object; });
    filter_.assign(16 * entries_.size(), false);
    for (const Entry& entry : entries_) filter_[bit_of(entry.object)] = true;
    return !entries_.empty();
  }

  bool may_have(uint64_t object) const { return filter_[bit_of(object)]; }
  template <class Visit>
  void for_each_of(uint64_t object, Visit visit) const {
    auto next = std::partition_point(entries_.begin(), entries_.end(),
                                     [&](const Entry& entry) { return entry.object < object; });
    for (; next != entries_.end() && next->object == object; ++next)
      visit(format::HeldSample{next->page, next->type, next->stack, next->count, next->bytes, 0});
  }

 private:
  struct Entry {
    uint64_t object, page;
    uint32_t type, stack;
    float count, bytes;
  };

  size_t bit_of(uint64_t object) const { return hash_below(object, filter_.size()); }

  // A light sample stays by chance, and then weighs as much as those that it stands for.
  bool survives(Entry& entry) {
    if (entry.bytes >= least_bytes_) return true;
    if (uniform_from(random_ += kRandomStep) * least_bytes_ >= entry.bytes) return false;
    entry.count *= least_bytes_ / std::exchange(entry.bytes, least_bytes_);
    return true;
  }

  const size_t most_ = budget::for_detail() / 10 / sizeof(Entry);
  std::deque<Entry> entries_;
  std::vector<bool> filter_;
  float least_bytes_ = 0;
  uint64_t random_ = 0;
};

}  // namespace pagescope::gc
