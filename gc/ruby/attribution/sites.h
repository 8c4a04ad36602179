// Samples allocations, and follows each sample until it dies, also when compaction moves it.
#pragma once

#include <memory>
#include <optional>

#include "recorder/sampling/site_chunks.h"
#include "ruby/heap/heap_walk.h"

namespace pagescope::gc::ruby {

// Samples into `table` until this is called with another; null stops it.
void sample_into(std::shared_ptr<SiteTable> table);

// Takes no more samples, but leaves the allocation hook on, so a collection may call it.
void abandon_samples();
// Whether sample_into(table) would start something. A table that was given up is not taken again.
bool would_sample_into(const std::shared_ptr<SiteTable>& table);

// Stops sampling for the rest of the process's life. Returns whether anything was being sampled.
bool forbid_sampling();
// Sampling is forbidden once there is a second Ractor, so this also serves as the test for one.
bool is_sampling_forbidden();

// At the end of every marking. Returns false if one went by unseen, so that the samples are lost.
bool follow_samples();

// Between marking and sweeping.
class RubySamples final : public SampleLocator {
 public:
  // Both are null outside a snapshot. `marked` may also be null in one.
  RubySamples(TypeNames* names, Marked* marked) : names_(names), marked_(marked) {}
  void locate(SampleLog& samples, const Found& found) override;
  std::string type_name(const Sample& sample, const Placement& /*place*/) override {
    return vm.type_name(sample.address);
  }

 private:
  TypeNames* const names_;
  Marked* const marked_;
};

}  // namespace pagescope::gc::ruby
