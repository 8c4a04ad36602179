// The process's one sampler of allocations: which table it fills, and how each sample is followed
// until it dies. An adapter's hook draws the samples and unwinds their stacks.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <string>

#include "page_profiler.h"
#include "recorder/sampling/site_table.h"

namespace pagescope::gc {

// What is now at a sample's address.
struct Placement {
  uint64_t page;
  uint64_t type;  // any number that is the same for all objects of a type
  uint64_t size;
  bool is_live;
  bool is_object = true;                   // else it is only the data of one
  pagescope_name name = 0;                 // the rest is needed only in a snapshot
  uint64_t data_page = 0, data_bytes = 0;  // what it keeps on another page
  uint64_t object = 0;                     // as the tracer knows it

  Weight weight_of(const Sample& sample) const {
    return {is_object ? sample.weight : 0, sample.weight * static_cast<double>(size)};
  }
};

class SampleLocator {
 public:
  using Found = std::function<void(Sample&, const Placement&)>;
  virtual ~SampleLocator() = default;
  // Calls `found` at most once for each sample. It may drop one that it knows to be gone.
  virtual void locate(SampleLog& samples, const Found& found) = 0;
  // For a sample that was not added to the totals when it was taken.
  virtual std::string type_name(const Sample& /*sample*/, const Placement& /*place*/) { return {}; }
};

// All that taking a sample reads, so that it needs no lock. Null if nothing is being sampled.
inline std::atomic<SiteTable*> sampled_table = nullptr;
std::shared_ptr<SiteTable> shared_sampled_table();
// Returns the table before it, which must be kept until no thread can be taking a sample.
std::shared_ptr<SiteTable> switch_sampling(std::shared_ptr<SiteTable> table);

// Adds the samples that are new to the table's totals, and passes each on to `found`.
void locate_samples(SiteTable& table, SampleLocator& locator, const SampleLocator::Found& found);
// Call it in every collection, before the dead are swept and their slots reused.
void drop_dead_samples(SampleLocator& locator);

}  // namespace pagescope::gc
