// Writes the sites of one snapshot, a piece at a time.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "recorder/chunk_batch.h"
#include "recorder/site_table.h"

namespace pagescope::gc {

class SiteChunks {
 public:
  // The frames at each location: more than one if calls were inlined, and none for C code. It is
  // asked about each location once in the table's life.
  using Frames = std::vector<format::Frame>;
  using Resolve = std::function<std::vector<Frames>(const std::vector<uint64_t>& locations)>;

  SiteChunks(std::shared_ptr<SiteTable> table, Snapshot& snapshot);

  // In the pause: a sample that is alive.
  void add_survivor(uint64_t page, pagescope_name type, StackId stack, Weight weight);
  // Some survivors stand for more than the rate says.
  void note_thinning() { was_thinned_ = true; }

  // After the pause. Without `resolve`, each location is a frame from the table's FrameNames.
  void finish(const Resolve& resolve = {});

 private:
  void flush_survivor();
  void resolve_new(uint32_t stack_end, const Resolve& resolve);
  void write_stacks(uint32_t stack_end, bool is_resolved);
  void write_totals(uint32_t stack_end);
  void tell_what_is_missing();

  const std::shared_ptr<SiteTable> table_;
  Snapshot& snapshot_;
  ChunkBatch<format::Sites> batch_;
  format::Sampled survivor_;  // neighbours that are alike are one entry
  bool was_thinned_;
};

}  // namespace pagescope::gc
