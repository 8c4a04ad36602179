// Writes the sites of one snapshot, a piece at a time.
#pragma once

#include <memory>
#include <vector>

#include "recorder/output/chunk_batch.h"
#include "recorder/sampling/sampling.h"
#include "recorder/sampling/site_table.h"
#include "recorder/tracing/held_samples.h"

namespace pagescope::gc {

class SiteChunks {
 public:
  SiteChunks(std::shared_ptr<SiteTable> table, SnapshotWriter& snapshot, bool wants_holders);

  // In the pause. The first adds all the samples that are alive, and the second adds just one.
  void add_survivors(SampleLocator& locator);
  void add_survivor(uint64_t object, uint64_t page, pagescope_name type, StackId stack,
                    Weight weight);
  // Some survivors stand for more than the rate says.
  void note_downsampling() { was_downsampled_ = true; }

  // For the trace, if it has any. Call it after the last survivor.
  const HeldSamples* held_samples();
  void forget_held_samples() { held_.reset(); }

  // After the pause.
  void finish(CaptureWriter& capture, const ResolveFrames& resolve);

 private:
  void flush_survivor();
  void write_totals(uint32_t stack_end);
  void tell_what_is_missing();

  const std::shared_ptr<SiteTable> table_;
  SnapshotWriter& snapshot_;
  ChunkBatch<format::Sites> batch_;
  format::Sampled survivor_;  // neighbours that are alike are one entry
  std::optional<HeldSamples> held_;
  bool was_downsampled_;
};

}  // namespace pagescope::gc
