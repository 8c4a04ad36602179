// Writes what a trace finds into a snapshot, as it comes.
#pragma once

#include "recorder/chunk_batch.h"
#include "recorder/holder_table.h"

namespace pagescope::gc {

class HolderChunks final : public HolderSink {
 public:
  explicit HolderChunks(Snapshot& snapshot)
      : snapshot_(snapshot), batch_(snapshot, format::ChunkKind::holders) {}

  void add(const format::Holder& holder) override {
    batch_.add(&format::Holders::holders, holder, 2 * holder.path.size());
  }
  void add(const format::Held& held) override { batch_.add(&format::Holders::held, held); }
  void omit(const char* sentence) override { snapshot_.omit(sentence); }
  void flush() { batch_.flush(); }

 private:
  Snapshot& snapshot_;
  ChunkBatch<format::Holders> batch_;
};

}  // namespace pagescope::gc
