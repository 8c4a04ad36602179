// A snapshot while it is being recorded. Any thread may add to it.
#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <unordered_set>
#include <vector>

#include "format/records.h"
#include "malloc/owners/offers.h"
#include "recorder/ledger/ledger.h"
#include "recorder/output/capture_writer.h"

namespace pagescope::gc {

class SnapshotWriter {
 public:
  SnapshotWriter(std::shared_ptr<CaptureWriter> capture, std::string trigger);
  ~SnapshotWriter();

  // In a snapshot with many thousands of names, one text may get several ids.
  pagescope_name intern(std::string_view text);
  // If the disk is so far behind that the payload has no room to wait, the snapshot is dropped.
  void add(format::ChunkKind kind, std::string payload);
  // Takes the picture of memory, so call it before the collection changes anything.
  Ledger& open_ledger() { return ledger_.emplace(); }
  Ledger* ledger() { return ledger_ ? &*ledger_ : nullptr; }
  // For a snapshot that looks for the owners of malloc's blocks. Call it once the ledger is frozen.
  void open_offers();
  // Null before open_offers(), after close_offers(), and if malloc could not be surveyed.
  Offers* offers() { return offers_.get(); }
  void close_offers() { offers_.reset(); }
  // Gives up the snapshot, because a chunk that it needs found no room in the capture's queue.
  void drop();

  void add_heap(format::HeapTraits traits) { commit_.heaps.push_back(std::move(traits)); }
  void add_option(format::Option option) { commit_.options.push_back(std::move(option)); }
  void set_compaction(format::Compaction forecast) { commit_.compaction = std::move(forecast); }
  struct Weight {
    format::PageHeader page;
    uint64_t live_bytes;
  };
  void weigh_pages(const std::vector<Weight>& weights);
  // Tells the reader of detail that this snapshot lacks. Saying it again does nothing.
  void omit(std::string_view sentence);
  // For hooks, which cannot throw. hand_over() then throws the first reason that was given.
  void fail(const char* reason) noexcept;
  // Queues the commit. Returns false if the snapshot was dropped: then only its ledger is written.
  bool hand_over(bool exact);
  // The same, but waits until that is in the file.
  bool commit(bool exact);

 private:
  pagescope_name name_without_keeping(std::string_view text);
  void add_locked(format::ChunkKind kind, std::string payload);
  void flush_lists();
  void add_names();
  void drop_locked();

  const std::shared_ptr<CaptureWriter> capture_;
  const uint32_t number_;
  std::mutex mutex_;
  format::Commit commit_;
  std::optional<Ledger> ledger_;
  std::unique_ptr<Offers> offers_;
  std::unordered_set<pagescope_name> names_;  // each holds one reference
  size_t name_bytes_ = 0;                     // of those
  format::Names passing_names_;               // the rest, until they are written
  size_t passing_bytes_ = 0;
  uint32_t passing_count_ = 0;
  format::NotResident not_resident_;
  bool failed_ = false, is_dropped_ = false, is_handed_over_ = false;
  std::string failure_;
};

}  // namespace pagescope::gc
