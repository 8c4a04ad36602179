// One sweeping thread's buffers: the runs of the page at hand, and the pages encoded so far.
#pragma once

#include <memory>
#include <vector>

#include "format/pages.h"
#include "page_profiler.h"
#include "recorder/output/snapshot_writer.h"

namespace pagescope::gc {

inline pagescope_page for_hooks(const format::PageHeader& page) {
  return {page.address, page.length, page.kind, page.slot_size, page.first_slot};
}

class Serializer : public pagescope_serializer {
 public:
  explicit Serializer(SnapshotWriter& snapshot, uint32_t heap = 0);
  Serializer(const Serializer&) = delete;

  // It tells the ledger of its pages in batches, so flush it before the ledger is used.
  std::unique_ptr<Serializer> for_another_thread() const;

  // None of these throws: a failure is left with the snapshot.
  void grow() noexcept;
  void encode_page() noexcept;
  void encode_slots(const uint32_t* codes, size_t count) noexcept;
  void encode_palette(const format::PaletteSlots& slots) noexcept;
  // Hands the encoded pages to the snapshot.
  void flush() noexcept;

 private:
  template <class Encode>
  void add_page(Encode encode) noexcept;
  void weigh();

  format::PageHeader header() const {
    return {page.address, page.length, page.kind, page.slot_size, page.first_slot, heap_};
  }

  SnapshotWriter& snapshot_;
  const uint32_t heap_;
  std::vector<pagescope_run> storage_;
  format::PageEncoder encoder_;
  size_t pages_per_batch_ = 1;
  std::vector<SnapshotWriter::Weight> weights_;  // that the ledger has yet to hear of
};

}  // namespace pagescope::gc
