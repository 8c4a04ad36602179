// How many objects one thread of a trace has found at each place on each page. Whenever that
// outgrows the budget it is written out, and the reader adds it up.
#pragma once

#include <vector>

#include "recorder/tracing/holder_table.h"
#include "recorder/tracing/slot_counts.h"

namespace pagescope::gc {

class PageCounts {
 public:
  explicit PageCounts(HolderTable& table) : table_(table) {}

  // `bytes` is 0 on a page with a slot size.
  void add(PlaceId place, uint64_t page, uint64_t objects, uint64_t bytes) {
    const auto index = static_cast<size_t>(place);
    if (index >= weights_.size()) weights_.resize(2 * index + 1);
    weights_[index] += bytes ? bytes : objects * kUsualObjectBytes;
    const uint64_t key = index << kPageBits | page;
    if (bytes || page % SlotCounts::kUnit || objects >= SlotCounts::kUnit)
      return add_sum(key, objects, bytes);
    slots_.add(key, objects, Writer(*this));
  }

  // How much is at a path decides whether it is shown, so this comes before any other thread
  // writes.
  void settle_weights() {
    const std::lock_guard lock(table_.mutex);
    for (size_t index = 0; index < weights_.size(); ++index)
      if (weights_[index])
        table_.add_weight(static_cast<PlaceId>(index), std::exchange(weights_[index], 0));
  }

  void write() {
    slots_.drain(Writer(*this));
    write_sums();
  }

 private:
  static constexpr unsigned kPageBits = 64 - PathTree::kIdBits;

  struct Sum {
    uint64_t objects : 24;
    uint64_t bytes : 40;
  };

  // It takes the lock at its first count, which is once they are sorted.
  class Writer {
   public:
    explicit Writer(PageCounts& counts) : counts_(counts) {}

    void operator()(uint64_t key, uint64_t objects, uint64_t bytes = 0) {
      if (!lock_) {
        counts_.settle_weights();
        lock_ = std::unique_lock(counts_.table_.mutex);
      }
      counts_.table_.write(static_cast<PlaceId>(key >> kPageBits), key % (uint64_t{1} << kPageBits),
                           objects, bytes);
    }

   private:
    PageCounts& counts_;
    std::unique_lock<std::mutex> lock_;
  };

  void add_sum(uint64_t key, uint64_t objects, uint64_t bytes) {
    if (!sums_.has_room()) write_sums();
    Sum& sum = sums_[key];
    objects += sum.objects;
    bytes += sum.bytes;
    sum = {objects, bytes};
    if (sum.objects == objects && sum.bytes == bytes) return;
    sum = {};
    Writer (*this)(key, objects, bytes);
  }

  void write_sums() {
    Writer writer(*this);
    sums_.drain([&](uint64_t key, Sum sum) { writer(key, sum.objects, sum.bytes); });
  }

  HolderTable& table_;
  // Both by place and page.
  SlotCounts slots_;
  AddressMap<Sum> sums_;
  std::vector<uint64_t> weights_;  // by place; not yet in the table
};

}  // namespace pagescope::gc
