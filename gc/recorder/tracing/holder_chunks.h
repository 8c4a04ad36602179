// Writes what a trace finds into a snapshot, as it comes.
#pragma once

#include "recorder/output/chunk_batch.h"
#include "recorder/tracing/holder_table.h"

namespace pagescope::gc {

class HolderChunks final : public HolderSink {
 public:
  HolderChunks(SnapshotWriter& snapshot, OwnedBytes& owned)
      : snapshot_(snapshot), owned_(owned), batch_(snapshot, format::ChunkKind::holders) {}

  void add(const format::Holder& holder) override {
    batch_.add(&format::Holders::holders, holder, 2 * holder.path.size());
    ++holders_;
  }
  void add(const format::Held& held) override {
    format::Held renumbered = held;
    renumbered.holder += of_earlier_traces_;
    batch_.add(&format::Holders::held, renumbered);
  }
  void omit(const char* sentence) override { snapshot_.omit(sentence); }
  OwnedBytes* owned() override { return &owned_; }
  // The next trace numbers its holders from 0 again.
  void end_trace() {
    batch_.flush();
    of_earlier_traces_ = holders_;
  }

 private:
  SnapshotWriter& snapshot_;
  OwnedBytes& owned_;
  ChunkBatch<format::Holders> batch_;
  uint32_t holders_ = 0, of_earlier_traces_ = 0;
};

}  // namespace pagescope::gc
