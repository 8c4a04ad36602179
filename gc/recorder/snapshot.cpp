#include "recorder/snapshot.h"

#include <algorithm>

#include "recorder/chunk_batch.h"
#include "recorder/process_memory.h"

namespace pagescope::gc {
namespace {

constexpr size_t kMaxWaitingBytes = 3U << 20;

}  // namespace

Snapshot::Snapshot(std::shared_ptr<Capture> capture, std::string trigger)
    : capture_(std::move(capture)), number_(capture_->next_snapshot_number()) {
  commit_.trigger = std::move(trigger);
  commit_.time_us = capture_->elapsed_us();
  commit_.rss = resident_bytes();
}

Snapshot::~Snapshot() {
  for (const pagescope_name name : names_) capture_->names().release(name);
}

pagescope_name Snapshot::intern(std::string_view text) {
  const pagescope_name name = capture_->names().acquire(text);
  const std::lock_guard lock(mutex_);
  if (!names_.insert(name).second) capture_->names().release(name);
  return name;
}

void Snapshot::add(format::ChunkKind kind, std::string payload) {
  const std::lock_guard lock(mutex_);
  if (failed_) return;
  waiting_bytes_ += payload.size();
  waiting_.push_back({kind, std::move(payload)});
  if (waiting_bytes_ > kMaxWaitingBytes) write_waiting();
}

void Snapshot::weigh_page(const format::PageHeader& page, uint64_t live_bytes) {
  const std::lock_guard lock(mutex_);
  if (ledger_) ledger_->add_page(page, live_bytes);
}

void Snapshot::fail(const char* reason) noexcept {
  const std::lock_guard lock(mutex_);
  if (!std::exchange(failed_, true)) guarded([&] { failure_ = reason; }, [](const char*) {});
}

void Snapshot::write_waiting() {
  for (const Payload& payload : std::exchange(waiting_, {})) {
    capture_->write(payload.kind, number_, payload.bytes);
    ++commit_.chunks;
  }
  waiting_bytes_ = 0;
}

void Snapshot::add_names() {
  std::vector<pagescope_name> ids(names_.begin(), names_.end());
  std::sort(ids.begin(), ids.end());
  ChunkBatch<format::Names> batch(*this, format::ChunkKind::names);
  for (const pagescope_name id : ids) {
    const format::Name name{id, capture_->names().text(id)};
    batch.add(&format::Names::names, name, name.text.size());
  }
  batch.flush();
}

void Snapshot::commit(bool exact) {
  add_names();
  const std::lock_guard lock(mutex_);
  if (failed_) throw Failure(failure_);
  write_waiting();
  commit_.exact = exact;
  if (ledger_) commit_.rss = commit_.ledger.emplace(ledger_->finish()).rss;
  capture_->write(format::ChunkKind::commit, number_, format::encode(commit_));
  capture_->committed(number_, commit_.trigger);
}

}  // namespace pagescope::gc
