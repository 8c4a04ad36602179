// A snapshot while it is being recorded. Any thread may add to it.
#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <unordered_set>
#include <vector>

#include "format/records.h"
#include "recorder/capture.h"
#include "recorder/ledger.h"

namespace pagescope::gc {

class Snapshot {
 public:
  Snapshot(std::shared_ptr<Capture> capture, std::string trigger);
  ~Snapshot();

  // In a snapshot with many thousands of names, one text may get several ids.
  pagescope_name intern(std::string_view text);
  // Payloads wait for commit(), which runs after the pause, unless too many pile up.
  void add(format::ChunkKind kind, std::string payload);
  // Takes the picture of memory, so call it before the collection changes anything.
  Ledger& open_ledger() { return ledger_.emplace(); }
  Ledger* ledger() { return ledger_ ? &*ledger_ : nullptr; }
  void set_compaction(format::Compaction forecast) { commit_.compaction = std::move(forecast); }
  void weigh_page(const format::PageHeader& page, uint64_t live_bytes);
  // Tells the reader of detail that this snapshot lacks. Saying it again does nothing.
  void omit(std::string_view sentence);
  // For hooks, which cannot throw: commit() will, with the first reason given.
  void fail(const char* reason) noexcept;
  void commit(bool exact);

 private:
  struct Payload {
    format::ChunkKind kind;
    std::string bytes;
  };

  pagescope_name name_without_keeping(std::string_view text);
  void add_locked(format::ChunkKind kind, std::string payload);
  void flush_lists();
  void add_names();
  void write_waiting();

  const std::shared_ptr<Capture> capture_;
  const uint32_t number_;
  std::mutex mutex_;
  format::Commit commit_;
  std::optional<Ledger> ledger_;
  std::unordered_set<pagescope_name> names_;  // each holds one reference
  size_t name_bytes_ = 0;                     // of those
  format::Names passing_names_;               // the rest, until they are written
  size_t passing_bytes_ = 0;
  uint32_t passing_count_ = 0;
  format::NotResident not_resident_;
  std::vector<Payload> waiting_;
  size_t waiting_bytes_ = 0;
  bool failed_ = false;
  std::string failure_;
};

}  // namespace pagescope::gc
