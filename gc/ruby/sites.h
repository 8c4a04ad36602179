// Samples allocations, and follows each sample until it dies, also when compaction moves it.
#pragma once

#include <memory>
#include <optional>

#include "recorder/site_chunks.h"
#include "ruby/heap_walk.h"

namespace pagescope::gc::ruby {

// Samples into `table` until this is called with another; null stops it.
void sample_into(std::shared_ptr<SiteTable> table);

// Takes no more samples, but leaves the tracepoint on, so a collection may call it.
void abandon_samples();
// Whether sample_into(table) would start something. A table that was given up is not taken again.
bool would_sample_into(const std::shared_ptr<SiteTable>& table);

// For the rest of the process's life. Returns whether anything was being sampled.
bool forbid_sampling();
// Which it is once there is a second Ractor.
bool is_sampling_forbidden();

// At the end of every marking. Returns false if one went by unseen, so that the samples are lost.
bool drop_dead_samples();

// The sites of one snapshot. Nothing is in them unless allocations are being sampled.
class SnapshotSites {
 public:
  // At the end of marking. Pass the result to the walk. `marked` may be null.
  OnBlock begin(Snapshot& snapshot, TypeNames& names, Marked* marked);

  // After the collection.
  void write();

 private:
  std::optional<SiteChunks> chunks_;
};

}  // namespace pagescope::gc::ruby
