// Spreads a record with long lists over several chunks, so that none grows large.
#pragma once

#include <utility>

#include "format/message.h"
#include "recorder/output/snapshot_writer.h"

namespace pagescope::gc {

template <class Record>
class ChunkBatch {
 public:
  // Every chunk starts as a copy of `blank`.
  ChunkBatch(SnapshotWriter& snapshot, format::ChunkKind kind, Record blank = {})
      : snapshot_(snapshot), kind_(kind), blank_(blank), record_(std::move(blank)) {}

  // `extra_bytes` is what the item holds beyond its own size.
  template <class Item>
  void add(std::vector<Item> Record::*list, Item item, size_t extra_bytes = 0) {
    if (bytes_ >= kChunkBytes) flush();
    (record_.*list).push_back(std::move(item));
    bytes_ += sizeof(Item) + extra_bytes;
  }

  void flush() {
    snapshot_.add(kind_, format::encode(std::exchange(record_, blank_)));
    bytes_ = 0;
  }

 private:
  static constexpr size_t kChunkBytes = 384U << 10;

  SnapshotWriter& snapshot_;
  const format::ChunkKind kind_;
  const Record blank_;
  Record record_;
  size_t bytes_ = 0;
};

}  // namespace pagescope::gc
